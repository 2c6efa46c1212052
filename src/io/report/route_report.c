/* A route's outcome in words. */
#include <math.h>
#include <wayfield/report.h>

const char *wf_route_status_name(wf_status status) {
    return status == WF_OK ? "found" : wf_status_name(status);
}

/* A graph's node is simply blocked, but a cell may be a wall or only too near one. */
static const char *why_blocked(const wf_map *map, const wf_map *source, wf_node node) {
    wf_map_info info = wf_map_describe(map);
    if (info.kind != WF_GRID || node >= info.node_count || isfinite(wf_map_cost(map, node))) {
        return NULL;
    }
    if (source && isfinite(wf_map_cost(source, node))) {
        return "within --radius of a wall";
    }
    return "on a wall";
}

static wf_status why_apart(const wf_map *map, const wf_route *route, const char **hint,
                           wf_error *error) {
    bool parted = false;
    wf_status status = wf_grid_corners_part(map, route->start, route->goal, &parted, error);
    if (status == WF_OK && parted) {
        *hint = "the only way squeezes between two walls' corners; --corners always allows it";
    }
    return status;
}

wf_status wf_route_hint(const wf_map *map, const wf_map *source, const wf_route *route,
                        const char **hint, wf_error *error) {
    *hint = NULL;
    switch (route->status) {
    case WF_START_BLOCKED:
        *hint = why_blocked(map, source, route->start);
        return WF_OK;
    case WF_GOAL_BLOCKED:
        *hint = why_blocked(map, source, route->goal);
        return WF_OK;
    case WF_NO_PATH:
    case WF_PARTIAL:
        return why_apart(map, route, hint, error);
    default:
        return WF_OK;
    }
}
