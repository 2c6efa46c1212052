/* Route options, and routes as callers see them. */
#include "plan/answer.h"

#include "base/error.h"
#include "base/memory.h"
#include "map/derived/snap.h"
#include "plan/choose.h"
#include "search/path/smooth.h"

wf_route_options wf_route_defaults(void) {
    return (wf_route_options){.max_cost = INFINITY};
}

wf_status wf_check_route_options(const wf_map *map, const wf_route_options *options,
                                 wf_error *error) {
    if ((unsigned)options->shape > WF_SMOOTH) {
        return wf_fail(error, WF_INVALID, "unknown shape of route");
    }
    if (!(options->max_cost >= 0)) {
        return wf_fail(error, WF_INVALID, "the cost limit must be 0 or more");
    }
    wf_status status = wf_check_algorithm(map, options->algorithm, error);
    if (status != WF_OK) {
        return status;
    }
    if (options->shape == WF_SMOOTH && wf_map_grid(map) && map->grid.steps.slope) {
        return wf_fail(error, WF_UNSUPPORTED,
                       "smoothing does not go with --slope or --max-grade, as only a step has a "
                       "grade; --moves 16 gives straighter routes");
    }
    if (options->shape == WF_SMOOTH && !wf_can_smooth(map)) {
        return wf_fail(
            error, WF_UNSUPPORTED,
            "smoothing needs a grid with 8 moves or 16, and diagonals of their true length");
    }
    if (options->partial && !wf_map_has_positions(map)) {
        return wf_fail(error, WF_UNSUPPORTED,
                       "--partial needs the coordinates of the graph's nodes");
    }
    return wf_check_snap(map, options->snap, error);
}

/* Each of these two gives the number of nodes, or 0 when memory runs out. */
static size_t list_every_node(wf_answer *answer, const wf_map *map, const wf_path *path) {
    /* Legs are written in whole chunks, which the next leg overwrites, to spare a branch. */
    enum { CHUNK = 8 };
    size_t count = 0;
    for (size_t i = 0; i < path->count; i++) {
        wf_leg leg = path->legs[i];
        if (!wf_reserve(answer->nodes, answer->capacity, count + leg.count + CHUNK)) {
            return 0;
        }
        if (leg.move >= WF_LINK) {
            answer->nodes[count++] = leg.to;
            continue;
        }
        wf_node stride = wf_stride_of(&map->grid, leg.move);
        wf_node node = path->legs[i - 1].to + stride;
        for (size_t done = 0; done < leg.count; done += CHUNK, node += CHUNK * stride) {
            for (wf_node k = 0; k < CHUNK; k++) {
                answer->nodes[count + done + k] = node + k * stride;
            }
        }
        count += leg.count;
    }
    return count;
}

static size_t list_turns(wf_answer *answer, const wf_map *map, const wf_path *path) {
    const wf_grid *grid = wf_map_grid(map);
    bool may_split = grid && grid->steps.wraps;
    /* No leg is longer than the way round, nor a part shorter than a third of that. */
    size_t most_nodes = may_split ? 3 * path->count : path->count;
    if (!wf_reserve(answer->nodes, answer->capacity, most_nodes)) {
        return 0;
    }
    assert(answer->nodes);
    if (!may_split) {
        for (size_t i = 0; i < path->count; i++) {
            answer->nodes[i] = path->legs[i].to;
        }
        return path->count;
    }
    size_t count = 0;
    for (size_t i = 0; i < path->count; i++) {
        wf_leg leg = path->legs[i];
        /* Two nodes of a route are joined the shorter way round, so a long leg goes in parts. */
        int most = leg.move < WF_LINK ? wf_most_steps_between(grid, leg.move) : leg.count;
        for (int done = most; done < leg.count; done += most) {
            answer->nodes[count++] =
                leg.to - (wf_node)(leg.count - done) * wf_stride_of(grid, leg.move);
        }
        answer->nodes[count++] = leg.to;
    }
    assert(count <= most_nodes);
    return count;
}

static bool list_nodes(wf_answer *answer, const wf_map *map, const wf_path *path, wf_shape shape,
                       wf_route *route) {
    double cost = route->cost < INFINITY ? route->cost : wf_path_cost(map, path);
    size_t count = shape == WF_TURNS || !wf_map_grid(map) ? list_turns(answer, map, path)
                                                          : list_every_node(answer, map, path);
    if (count == 0 || (shape == WF_SMOOTH && !wf_smooth(map, answer->nodes, &count, &cost))) {
        return false;
    }
    route->nodes = answer->nodes;
    route->count = count;
    route->cost = cost;
    return true;
}

wf_status wf_answer_with(wf_answer *answer, const wf_map *map, const wf_path *path, wf_shape shape,
                         wf_route *route, wf_error *error) {
    bool has_path = route->status == WF_OK || route->status == WF_PARTIAL;
    if (has_path && !list_nodes(answer, map, path, shape, route)) {
        route->status = WF_NO_MEMORY;
        route->cost = INFINITY;
    }
    return route->status == WF_NO_MEMORY ? wf_no_memory(error) : route->status;
}

/* The cells under a straight segment hold a route of at most the root of 2 times its length, and a
 * little more where rows differ. The segment may pass the dearest of them for almost nothing. */
double wf_search_limit(const wf_map *map, const wf_route_options *options) {
    const double longer = 1.5;
    if (options->shape != WF_SMOOTH) {
        return options->max_cost;
    }
    if (wf_grid_is_uniform(&map->grid)) {
        return longer * options->max_cost;
    }
    double floor = map->floor.value;
    return floor > 0 && floor < INFINITY
               ? longer * options->max_cost * (map->grid.range.dearest / floor)
               : INFINITY;
}

wf_status wf_check_limit(const wf_map *map, const wf_path *path, const wf_route_options *options) {
    double limit = wf_generous(options->max_cost);
    wf_route route = {.cost = limit < INFINITY ? wf_path_cost(map, path) : 0};
    if (route.cost > limit && options->shape == WF_SMOOTH) {
        wf_answer smoothed = {0};
        wf_answer_with(&smoothed, map, path, WF_SMOOTH, &route, NULL);
        wf_free(smoothed.nodes);
    }
    return route.status == WF_OK && route.cost > limit ? WF_NO_PATH : route.status;
}
