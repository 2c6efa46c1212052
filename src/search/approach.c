/* Finding the reached node that is nearest a goal. */
#include "search/approach.h"

#include "base/memory.h"

/* Lengths within this fraction of each other are equal, whatever the rounding. */
static const double tie = 1e-12;

/* On a grid whose rows differ, the cells are taken to be as small as any. */
static wf_point point_of_cell(const wf_grid *grid, double x, double y) {
    return (wf_point){{x * grid->shortest[WF_ACROSS], y * grid->shortest[WF_DOWN], 0}};
}

static wf_point point_of(const wf_map *map, wf_node node) {
    if (map->kind != WF_GRID) {
        return map->graph.points[node];
    }
    wf_cell cell = wf_cell_of(&map->grid, node);
    return point_of_cell(&map->grid, cell.x, cell.y);
}

bool wf_approach_begin(wf_approach *approach, const wf_tree *tree, const wf_node *goals,
                       size_t goal_count) {
    const wf_map *map = tree->map;
    if (!wf_reserve(approach->points, approach->capacity, goal_count)) {
        return false;
    }
    for (size_t i = 0; i < goal_count; i++) {
        approach->points[i] = point_of(map, goals[i]);
    }
    approach->tree = tree;
    approach->goals = goals;
    approach->parts_left = wf_tree_part_count(tree);
    approach->node = WF_NO_NODE;
    approach->length = approach->g = INFINITY;
    int axes = map->kind != WF_GRID && map->graph.lonlat ? 3 : 2;
    return wf_kd_build(&approach->index, approach->points, goal_count, axes);
}

void wf_approach_release(wf_approach *approach) {
    wf_free(approach->points);
    wf_free(approach->index.order);
}

/* The squared distance within which a goal may beat the best, from up to `margin` further away. */
static double of_interest(const wf_approach *approach, double margin) {
    double length = wf_generous(approach->length + margin);
    return length * length;
}

typedef struct candidate {
    wf_approach *best;
    wf_node node;
    double g;
} candidate;

static bool is_better(const candidate *next, double length, size_t goal_index) {
    const wf_approach *best = next->best;
    if (length < best->length * (1 - tie) || length > best->length * (1 + tie)) {
        return length < best->length;
    }
    if (next->g != best->g) {
        return next->g < best->g;
    }
    return next->node != best->node ? next->node < best->node : goal_index < best->goal_index;
}

static double try_goal(void *context, uint32_t index, double squared) {
    (void)squared;
    const candidate *next = context;
    wf_approach *best = next->best;
    double length = wf_map_length(best->tree->map, next->node, best->goals[index]);
    if (is_better(next, length, index)) {
        best->node = next->node;
        best->length = length;
        best->g = next->g;
        best->goal_index = index;
    }
    return of_interest(best, 0);
}

static void try_node(void *context, wf_node node, double g) {
    wf_approach *approach = context;
    if (g < approach->tree->bound) {
        wf_kd_search(&approach->index, point_of(approach->tree->map, node),
                     of_interest(approach, 0), try_goal, &(candidate){approach, node, g});
    }
}

static double stop_at_first(void *found, uint32_t index, double squared) {
    (void)index, (void)squared;
    *(bool *)found = true;
    return -1;
}

static bool may_hold_better(const wf_approach *approach, size_t part) {
    const wf_tree *tree = approach->tree;
    if (!tree->tiled) {
        return true;
    }
    const wf_grid *grid = &tree->map->grid;
    const double half = (WF_TILE - 1) / 2.0;
    wf_cell corner = wf_tile_corner(grid, tree->tiles.reached[part + 1]);
    double margin = sqrt(wf_chord_squared(point_of_cell(grid, half, half), (wf_point){{0}}));
    bool found = false;
    wf_kd_search(&approach->index, point_of_cell(grid, corner.x + half, corner.y + half),
                 of_interest(approach, margin), stop_at_first, &found);
    return found;
}

/* What was reached last tends to be nearest, and rules out the most. */
wf_status wf_approach_run(wf_approach *approach, wf_work *work) {
    for (; approach->parts_left > 0; approach->parts_left--) {
        if (wf_work_is_spent(work)) {
            return WF_OUT_OF_BUDGET;
        }
        work->expanded++;
        if (may_hold_better(approach, approach->parts_left - 1)) {
            wf_tree_each_in(approach->tree, approach->parts_left - 1, try_node, approach);
            work->expanded += WF_TILE_CELLS - 1;
        }
    }
    return WF_OK;
}
