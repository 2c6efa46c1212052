/* Building and pricing paths. */
#include "search/path/path.h"

bool wf_path_begin(wf_path *path, wf_node start) {
    path->count = 0;
    if (!wf_reserve(path->legs, path->capacity, 1)) {
        return false;
    }
    path->legs[path->count++] = wf_leg_to(start, WF_NO_MOVE, 0);
    return true;
}

bool wf_path_append(wf_path *path, const wf_path *other, size_t first) {
    if (first >= other->count) {
        return true;
    }
    /* Only the first can lengthen a leg. */
    size_t rest = other->count - first - 1;
    if (!wf_path_add(path, other->legs[first]) ||
        !wf_reserve(path->legs, path->capacity, path->count + rest)) {
        return false;
    }
    memcpy(path->legs + path->count, other->legs + first + 1, rest * sizeof *path->legs);
    path->count += rest;
    return true;
}

void wf_path_reverse(wf_path *path) {
    wf_leg *legs = path->legs;
    wf_node end = wf_path_end(path);
    /* Each leg comes to lead where it began, and then they change places. */
    for (size_t i = path->count - 1; i > 0; i--) {
        legs[i] = wf_leg_to(legs[i - 1].to, wf_opposite(legs[i].move), legs[i].count);
    }
    legs[0].to = end;
    for (size_t low = 1, high = path->count - 1; low < high; low++, high--) {
        wf_leg leg = legs[low];
        legs[low] = legs[high];
        legs[high] = leg;
    }
}

/* The steps from a node to the end of a leg, if it lies between the leg's ends, and else 0. */
static int steps_left(const wf_map *map, wf_leg leg, wf_node node) {
    if (leg.count < 2) {
        return 0;
    }
    int32_t stride = (int32_t)wf_stride_of(&map->grid, leg.move);
    int32_t distance = (int32_t)(leg.to - node);
    int32_t steps = distance / stride;
    return steps > 0 && steps < leg.count && distance % stride == 0 ? steps : 0;
}

bool wf_path_start_at(const wf_map *map, wf_path *path, wf_node node) {
    wf_leg *legs = path->legs;
    for (size_t i = 0; i < path->count; i++) {
        int left = i + 1 < path->count ? steps_left(map, legs[i + 1], node) : 0;
        if (legs[i].to == node || left > 0) {
            path->count -= i;
            memmove(legs, legs + i, path->count * sizeof *legs);
            legs[0] = wf_leg_to(node, WF_NO_MOVE, 0);
            if (left > 0) {
                legs[1].count = (uint16_t)left;
            }
            return true;
        }
    }
    return false;
}

bool wf_same_path(const wf_path *a, const wf_path *b) {
    return a->count == b->count && memcmp(a->legs, b->legs, a->count * sizeof *a->legs) == 0;
}

double wf_path_cost(const wf_map *map, const wf_path *path) {
    const wf_grid *grid = wf_map_grid(map);
    const wf_leg *legs = path->legs;
    bool anywhere = grid && wf_grid_is_same_all_over(grid);
    double cost = 0;
    for (size_t i = 1; i < path->count; i++) {
        if (legs[i].move == WF_LINK) {
            cost += wf_map_step_cost(map, legs[i - 1].to, legs[i].to);
        } else if (anywhere) {
            cost += wf_leg_cost_anywhere(grid, wf_stretch_of(legs[i]));
        } else {
            cost += wf_leg_cost(grid, wf_cell_of(grid, legs[i - 1].to), wf_stretch_of(legs[i]));
        }
    }
    return cost;
}

/* A link that is closed says so by its cost. */
double wf_path_cost_now(const wf_map *map, const wf_path *path) {
    const wf_leg *legs = path->legs;
    bool open = path->count && wf_map_is_open(map, wf_path_start(path));
    for (size_t i = 1; open && i < path->count; i++) {
        open = legs[i].move == WF_LINK ||
               wf_leg_is_open(&map->grid, wf_cell_of(&map->grid, legs[i - 1].to),
                              wf_stretch_of(legs[i]));
    }
    return open ? wf_path_cost(map, path) : INFINITY;
}

static bool leg_meets(const wf_grid *grid, wf_node from, wf_leg leg, wf_box box) {
    if (leg.move != WF_LINK) {
        return wf_leg_meets(wf_cell_of(grid, from), wf_stretch_of(leg), box);
    }
    wf_cell gap = wf_grid_gap(grid, wf_box_of(wf_cell_of(grid, from)), box);
    return wf_max_int(gap.x, gap.y) <= grid->steps.radius;
}

static bool passes_box(const wf_grid *grid, const wf_path *path, wf_box box) {
    /* Most legs are wholly above or below the box, which their nodes tell. */
    wf_node first = wf_node_of(grid, (wf_cell){0, box.y0});
    wf_node end = wf_node_of(grid, (wf_cell){0, box.y1 + 1});
    const wf_leg *legs = path->legs;
    for (size_t i = 1; i < path->count; i++) {
        wf_node from = legs[i - 1].to;
        bool apart = (from < first && legs[i].to < first) || (from >= end && legs[i].to >= end);
        if ((!apart || legs[i].move == WF_LINK) && leg_meets(grid, from, legs[i], box)) {
            return true;
        }
    }
    return wf_boxes_meet(wf_box_of(wf_cell_of(grid, wf_path_start(path))), box);
}

/* Whether it passes the node `a` or, if `b` is a node too, goes between the two. */
static bool passes_nodes(const wf_path *path, wf_node a, wf_node b) {
    const wf_leg *legs = path->legs;
    for (size_t i = 0; i < path->count; i++) {
        if (legs[i].to == a && (b == WF_NO_NODE || (i > 0 && legs[i - 1].to == b) ||
                                (i + 1 < path->count && legs[i + 1].to == b))) {
            return true;
        }
    }
    return false;
}

bool wf_path_is_touched(const wf_map *map, const wf_path *path, const wf_change *change) {
    const wf_grid *grid = wf_map_grid(map);
    return grid ? passes_box(grid, path, change->box) : passes_nodes(path, change->a, change->b);
}
