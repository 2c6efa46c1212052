/* Choosing the stations of a sweep, and the climbs before it. */
#include "search/hierarchy/sweep.h"

/* ---- The descent ---- */

/* A rank's mark. */
enum { UNMARKED, ANCESTOR, LEAF };

/* Gives how many arcs the marked nodes have. */
static size_t mark_ancestors(wf_descent *descent, const wf_node *leaves, size_t leaf_count,
                             uint8_t *marks) {
    const wf_tree_node *tree = descent->hierarchy->tree;
    size_t arcs = 0;
    for (size_t k = 0; k < leaf_count; k++) {
        wf_rank leaf = descent->hierarchy->ranks[leaves[k]];
        for (wf_rank rank = leaf; rank != WF_NO_RANK && !marks[rank]; rank = tree[rank].parent) {
            marks[rank] = ANCESTOR;
            arcs += tree[rank + 1].first_arc - tree[rank].first_arc;
            descent->station_count++;
        }
        marks[leaf] = LEAF;
    }
    return arcs;
}

static void list_stations(wf_descent *descent, const uint8_t *marks) {
    const wf_hierarchy *hierarchy = descent->hierarchy;
    const double *weights =
        hierarchy->weights[descent->climbing == WF_UPWARD ? WF_DOWNWARD : WF_UPWARD];
    wf_station *station = descent->stations;
    uint32_t end = 0;
    for (wf_rank rank = (wf_rank)hierarchy->node_count; rank-- > 0;) {
        if (marks[rank] == UNMARKED) {
            rank = hierarchy->subtrees[rank];
            continue;
        }
        const wf_tree_node *node = &hierarchy->tree[rank];
        for (uint32_t arc = node->first_arc; arc < node[1].first_arc; arc++) {
            descent->head_depths[end] = hierarchy->head_depths[arc];
            descent->weights[end] = weights[arc];
            end += weights[arc] < INFINITY;
        }
        *station = (wf_station){rank, end, node->depth, marks[rank] == LEAF, 0};
        station->row = (uint32_t)descent->row_count;
        descent->row_count += station++->is_leaf;
    }
}

static const wf_station *station_at(const wf_descent *descent, wf_rank rank) {
    const wf_station *station = descent->stations;
    for (size_t count = descent->station_count; count > 1;) {
        size_t half = count / 2;
        station += station[half].rank >= rank ? half : 0;
        count -= half;
    }
    return station;
}

bool wf_descent_open(wf_descent *descent, const wf_map *map, const wf_node *leaves,
                     size_t leaf_count, bool reverse) {
    *descent = (wf_descent){.hierarchy = wf_hierarchy_of(map),
                            .cpu = map->graph.cpu,
                            .climbing = reverse ? WF_DOWNWARD : WF_UPWARD};
    const wf_hierarchy *hierarchy = descent->hierarchy;
    uint8_t *marks = hierarchy ? wf_calloc(hierarchy->node_count, sizeof *marks) : NULL;
    if (!marks) {
        return false;
    }
    size_t arcs = mark_ancestors(descent, leaves, leaf_count, marks);
    descent->stations = wf_allocate(descent->station_count, sizeof *descent->stations);
    descent->head_depths = wf_allocate(arcs, sizeof *descent->head_depths);
    descent->weights = wf_calloc(arcs, sizeof *descent->weights);
    descent->row_of = wf_allocate(leaf_count, sizeof *descent->row_of);
    bool ok = descent->stations && descent->head_depths && descent->weights && descent->row_of;
    if (ok) {
        list_stations(descent, marks);
        for (size_t k = 0; k < leaf_count; k++) {
            descent->row_of[k] = station_at(descent, hierarchy->ranks[leaves[k]])->row;
        }
    }
    wf_free(marks);
    return ok;
}

void wf_descent_release(wf_descent *descent) {
    wf_free(descent->stations);
    wf_free(descent->head_depths);
    wf_free(descent->weights);
    wf_free(descent->row_of);
}

/* ---- A sweep ---- */

static bool reserve(wf_sweep *sweep, const wf_descent *descent) {
    size_t height = descent->hierarchy->height;
    if (!sweep->memory) {
        sweep->memory = wf_allocate(3 * height + descent->row_count + 1, sizeof(wf_lanes));
    }
    if (!sweep->memory) {
        return false;
    }
    size_t to_align = -(uintptr_t)sweep->memory % sizeof(wf_lanes);
    sweep->ancestors = (wf_lanes *)(void *)(sweep->memory + to_align);
    sweep->climbed = sweep->ancestors + height;
    sweep->g = sweep->climbed + height;
    sweep->rows = sweep->g + height;
    return wf_climb_reserve(&sweep->climb, descent->hierarchy);
}

static void climb_in_lane(wf_sweep *sweep, const wf_descent *descent, wf_node root, size_t lane) {
    wf_climb *climb = &sweep->climb;
    wf_climb_begin(climb, descent->hierarchy, descent->hierarchy->ranks[root], descent->climbing);
    for (size_t depth = climb->depth + 1; depth-- > 0;) {
        if (wf_climb_g(climb, depth) < INFINITY) {
            WF_KERNEL(wf_climb_loops, descent->cpu)->relax(climb, descent->hierarchy, depth);
        }
        sweep->ancestors[depth].of[lane] = climb->chain[depth];
        sweep->climbed[depth].of[lane] = wf_climb_g(climb, depth);
    }
}

bool wf_sweep_run(wf_sweep *sweep, const wf_descent *descent, const wf_node *roots, size_t count) {
    assert(count <= WF_SWEEP_LANES);
    if (!reserve(sweep, descent)) {
        return false;
    }
    for (size_t depth = 0; depth < descent->hierarchy->height; depth++) {
        for (size_t lane = 0; lane < WF_SWEEP_LANES; lane++) {
            sweep->ancestors[depth].of[lane] = WF_NO_RANK;
            sweep->climbed[depth].of[lane] = INFINITY;
        }
    }
    for (size_t lane = 0; lane < count; lane++) {
        climb_in_lane(sweep, descent, roots[lane], lane);
    }
    WF_KERNEL(wf_sweep_loops, descent->cpu)->descend(sweep, descent);
    return true;
}

void wf_sweep_release(wf_sweep *sweep) {
    wf_climb_release(&sweep->climb);
    wf_free(sweep->memory);
}
