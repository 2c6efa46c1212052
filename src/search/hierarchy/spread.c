/* The climb of all the sources, and the way down from there. */
#include "search/hierarchy/spread.h"

#include "search/node/astar.h"

void wf_spread_release(wf_spread *spread) {
    wf_free(spread->g);
    wf_free(spread->patches);
    wf_climb_release(&spread->climb);
    wf_free(spread->is_climbed);
    wf_free(spread->climbed);
    *spread = (wf_spread){0};
}

static void fill_with_infinity(double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        values[i] = INFINITY;
    }
}

static bool allocate(wf_spread *spread) {
    size_t patches = wf_patch_count(spread->map);
    spread->g = wf_allocate(patches * WF_PATCH, sizeof *spread->g);
    spread->patches = wf_allocate(patches + 1, sizeof *spread->patches);
    spread->is_climbed = wf_allocate_sparse(spread->map->node_count, sizeof *spread->is_climbed);
    if (!spread->g || !spread->patches || !spread->is_climbed ||
        !wf_climb_reserve(&spread->climb, spread->hierarchy)) {
        wf_spread_release(spread);
        return false;
    }
    fill_with_infinity(spread->g, patches * WF_PATCH);
    return true;
}

bool wf_spread_begin(wf_spread *spread, const wf_map *map) {
    spread->map = map;
    spread->hierarchy = wf_hierarchy_of(map);
    if (!spread->hierarchy || (!spread->g && !allocate(spread))) {
        return false;
    }
    for (; spread->patch_count > 0; spread->patch_count--) {
        fill_with_infinity(spread->g + (size_t)spread->patches[spread->patch_count - 1] * WF_PATCH,
                           WF_PATCH);
    }
    for (; spread->climbed_count > 0; spread->climbed_count--) {
        wf_rank rank = spread->climbed[spread->climbed_count - 1];
        spread->is_climbed[rank] = false;
        spread->g[rank] = INFINITY;
    }
    return true;
}

bool wf_spread_add_source(wf_spread *spread, wf_node node, double g) {
    const wf_hierarchy *hierarchy = spread->hierarchy;
    if (!wf_map_is_open(spread->map, node)) {
        return true;
    }
    if (!wf_reserve(spread->climbed, spread->climbed_capacity,
                    spread->climbed_count + hierarchy->height)) {
        return false;
    }
    wf_rank rank = hierarchy->ranks[node];
    spread->g[rank] = wf_min(g, spread->g[rank]);
    for (; rank != WF_NO_RANK && !spread->is_climbed[rank]; rank = hierarchy->tree[rank].parent) {
        spread->is_climbed[rank] = true;
        spread->climbed[spread->climbed_count++] = rank;
    }
    return true;
}

static int by_rank(const void *first, const void *second) {
    wf_rank a = *(const wf_rank *)first;
    wf_rank b = *(const wf_rank *)second;
    return (a > b) - (a < b);
}

/* In postorder, what has been offered to a depth is for the next node that has it. */
static void climb_up(wf_spread *spread, wf_way way, double bound) {
    const wf_hierarchy *hierarchy = spread->hierarchy;
    wf_climb *climb = &spread->climb;
    climb->way = way;
    fill_with_infinity(climb->g + 1 - hierarchy->height, hierarchy->height);
    if (spread->climbed_count > 0) {
        qsort(spread->climbed, spread->climbed_count, sizeof *spread->climbed, by_rank);
    }
    for (size_t i = 0; i < spread->climbed_count; i++) {
        wf_rank rank = spread->climbed[i];
        size_t depth = hierarchy->tree[rank].depth;
        double *offered = climb->g - depth;
        spread->g[rank] = *offered = wf_min(*offered, spread->g[rank]);
        if (*offered < bound) {
            climb->chain[depth] = rank;
            WF_KERNEL(wf_climb_loops, spread->map->graph.cpu)->relax(climb, hierarchy, depth);
        }
        *offered = INFINITY;
    }
}

/* `above` has the g of a node's ancestors, by depth. Most nodes have one arc or two, and which of
 * these cannot be foreseen. */
WF_INLINE double best_offer(const uint16_t *depths, const double *weights, size_t count,
                            const double *above) {
    if (count == 0) {
        return INFINITY;
    }
    double best =
        wf_min(above[depths[0]] + weights[0], above[depths[count - 1]] + weights[count - 1]);
    for (size_t i = 1; i + 1 < count; i++) {
        best = wf_min(above[depths[i]] + weights[i], best);
    }
    return best;
}

static bool any_within(const uint16_t *depths, size_t count, const double *above, double bound) {
    bool any = false;
    for (size_t i = 0; !any && i < count; i++) {
        any = above[depths[i]] < bound;
    }
    return any;
}

static void come_down(wf_spread *spread, wf_way way, double bound) {
    const wf_hierarchy *hierarchy = spread->hierarchy;
    const wf_tree_node *tree = hierarchy->tree;
    const uint16_t *head_depths = hierarchy->head_depths;
    const double *weights = hierarchy->weights[way];
    double *above = spread->climb.g + 1 - hierarchy->height;
    double *g = spread->g;
    size_t patch_end = SIZE_MAX; /* the ranks from here on are in patches that are listed */
    for (size_t rank = hierarchy->node_count; rank-- > 0;) {
        size_t first = tree[rank].first_arc;
        size_t count = tree[rank + 1].first_arc - first;
        double best =
            wf_min(best_offer(head_depths + first, weights + first, count, above), g[rank]);
        above[tree[rank].depth] = best;
        if (best < bound) {
            g[rank] = best;
            if (rank < patch_end) {
                spread->patches[spread->patch_count++] = (uint32_t)(rank / WF_PATCH);
                patch_end = rank - rank % WF_PATCH;
            }
        } else if (spread->is_climbed[rank]) {
            g[rank] = INFINITY;
        } else if (!any_within(head_depths + first, count, above, bound)) {
            rank = hierarchy->subtrees[rank];
        }
    }
}

void wf_spread_run(wf_spread *spread, bool reverse, double bound) {
    climb_up(spread, reverse ? WF_DOWNWARD : WF_UPWARD, bound);
    come_down(spread, reverse ? WF_UPWARD : WF_DOWNWARD, bound);
}

/* ---- As a search tree ---- */

static bool is_exact(const wf_spread *spread) {
    bool exact = true;
    for (size_t i = 0; i < spread->patch_count * WF_PATCH; i++) {
        double g = spread->g[(size_t)spread->patches[i / WF_PATCH] * WF_PATCH + i % WF_PATCH];
        exact &= g < WF_EXACT / 2 || g == INFINITY;
    }
    return exact;
}

/* The first neighbour that accounts for a node's g; WF_NO_NODE at a source. */
static wf_node parent_of(const wf_spread *spread, bool reverse, wf_node node, double g) {
    wf_arcs in = wf_stored_arcs(spread->map, node, !reverse);
    for (const wf_arc *arc = in.arcs; arc < in.arcs + in.count; arc++) {
        if (spread->g[spread->hierarchy->ranks[arc->head]] + arc->weight == g) {
            return arc->head;
        }
    }
    return WF_NO_NODE;
}

bool wf_spread_plant(const wf_spread *spread, wf_tree *tree) {
    size_t count = is_exact(spread) ? spread->patch_count * WF_PATCH : 0;
    bool planted = true;
    for (size_t i = 0; planted && i < count; i++) {
        size_t rank = (size_t)spread->patches[i / WF_PATCH] * WF_PATCH + i % WF_PATCH;
        double g = spread->g[rank];
        if (g < INFINITY) {
            wf_node node = spread->hierarchy->nodes[rank];
            planted = wf_astar_settle(tree, node, g, parent_of(spread, tree->reverse, node, g));
        }
    }
    return planted;
}
