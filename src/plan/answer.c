/* Route options, and routes as callers see them. */
#include "plan/answer.h"

#include "base/error.h"
#include "base/memory.h"
#include "map/derived/snap.h"
#include "search/jump/jump.h"
#include "search/path/smooth.h"

wf_route_options wf_route_defaults(void) {
    return (wf_route_options){.max_cost = INFINITY};
}

wf_status wf_check_route_options(const wf_map *map, const wf_route_options *options,
                                 wf_error *error) {
    bool is_grid = map->kind == WF_GRID;
    if ((unsigned)options->algorithm > WF_JUMP || (unsigned)options->shape > WF_SMOOTH) {
        return wf_fail(error, WF_INVALID, "unknown algorithm or shape of route");
    }
    if (!(options->max_cost >= 0)) {
        return wf_fail(error, WF_INVALID, "the cost limit must be 0 or more");
    }
    if (options->algorithm == WF_TILES && !is_grid) {
        return wf_fail(error, WF_UNSUPPORTED, "the tile search needs a grid");
    }
    if (options->algorithm == WF_JUMP && wf_jump_objection(map)) {
        return wf_fail(error, WF_UNSUPPORTED, "jump search needs %s", wf_jump_objection(map));
    }
    if (options->shape == WF_SMOOTH && !(is_grid && map->grid.options.moves == 8 &&
                                         fabs(map->grid.options.diagonal - M_SQRT2) <= 1e-6)) {
        return wf_fail(error, WF_UNSUPPORTED,
                       "smoothing needs a grid with 8 moves and diagonals of their true length");
    }
    if (options->partial && !wf_map_has_positions(map)) {
        return wf_fail(error, WF_UNSUPPORTED,
                       "--partial needs the coordinates of the graph's nodes");
    }
    return wf_check_snap(map, options->snap, error);
}

/* Gives their number, or 0 when memory runs out. */
static size_t list_cells(wf_answer *answer, const wf_grid *grid, const wf_path *path) {
    /* Legs are written in whole chunks, which the next leg overwrites, to spare a branch. */
    enum { CHUNK = 8 };
    size_t count = 0;
    for (size_t i = 0; i < path->count; i++) {
        wf_cell from = path->points[i];
        wf_cell to = path->points[i + (i + 1 < path->count)];
        size_t steps = (size_t)wf_max_int(wf_leg_steps(from, to), 1);
        if (!wf_reserve(answer->nodes, answer->capacity, count + steps + CHUNK)) {
            return 0;
        }
        wf_cell heading = wf_heading(from, to);
        wf_node step = (wf_node)(heading.y * grid->width + heading.x);
        wf_node node = wf_node_of(grid, from.x, from.y);
        for (size_t done = 0; done < steps; done += CHUNK, node += CHUNK * step) {
            for (wf_node k = 0; k < CHUNK; k++) {
                answer->nodes[count + done + k] = node + k * step;
            }
        }
        count += steps;
    }
    return count;
}

static size_t list_points(wf_answer *answer, const wf_map *map, const wf_path *path) {
    if (!wf_reserve(answer->nodes, answer->capacity, path->count)) {
        return 0;
    }
    for (size_t i = 0; i < path->count; i++) {
        answer->nodes[i] = wf_node_of_point(map, path->points[i]);
    }
    return path->count;
}

wf_status wf_answer_with(wf_answer *answer, const wf_map *map, const wf_path *path, wf_shape shape,
                         wf_route *route, wf_error *error) {
    if (route->status == WF_OK || route->status == WF_PARTIAL) {
        double cost = route->cost < INFINITY ? route->cost : wf_path_cost(map, path);
        size_t count = map->kind == WF_GRID && shape != WF_TURNS
                           ? list_cells(answer, &map->grid, path)
                           : list_points(answer, map, path);
        if (count && (shape != WF_SMOOTH || wf_smooth(map, answer->nodes, &count, &cost))) {
            route->nodes = answer->nodes;
            route->count = count;
            route->cost = cost;
        } else {
            route->status = WF_NO_MEMORY;
            route->cost = INFINITY;
        }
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
