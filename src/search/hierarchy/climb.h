/* A search up a hierarchy from one node. It can reach only that node's ancestors, so it takes them
 * in turn and needs no queue. */
#ifndef WF_SEARCH_HIERARCHY_CLIMB_H
#define WF_SEARCH_HIERARCHY_CLIMB_H

#include "base/memory.h"
#include "map/hierarchy/hierarchy.h"

typedef struct wf_climb {
    wf_way way;     /* of the weights: up for routes from the node, and down for routes to it */
    uint32_t depth; /* of the node */
    wf_rank *chain; /* for each depth down to that */
    double *g;
} wf_climb;

/* Start from zeros. False when memory runs out. */
static inline bool wf_climb_reserve(wf_climb *climb, const wf_hierarchy *hierarchy) {
    if (!climb->chain) {
        climb->chain = wf_allocate(hierarchy->height, sizeof *climb->chain);
    }
    if (!climb->g) {
        climb->g = wf_allocate(hierarchy->height, sizeof *climb->g);
    }
    return climb->chain && climb->g;
}

static inline void wf_climb_release(wf_climb *climb) {
    wf_free(climb->chain);
    wf_free(climb->g);
}

static inline void wf_climb_begin(wf_climb *climb, const wf_hierarchy *hierarchy, wf_node node,
                                  wf_way way) {
    wf_rank rank = hierarchy->ranks[node];
    climb->way = way;
    climb->depth = hierarchy->tree[rank].depth;
    for (size_t depth = climb->depth + 1; depth-- > 0; rank = hierarchy->tree[rank].parent) {
        climb->chain[depth] = rank;
        climb->g[depth] = INFINITY;
    }
    climb->g[climb->depth] = 0;
}

/* Follows the arcs of the ancestor at a depth, once those below it have had their turn. */
WF_INLINE void wf_climb_relax(wf_climb *climb, const wf_hierarchy *hierarchy, size_t depth) {
    const wf_tree_node *node = &hierarchy->tree[climb->chain[depth]];
    const double *weights = hierarchy->weights[climb->way];
    const uint16_t *head_depths = hierarchy->head_depths;
    double *g = climb->g;
    double here = g[depth];
    for (size_t arc = node->first_arc, end = node[1].first_arc; arc < end; arc++) {
        g[head_depths[arc]] = wf_min(here + weights[arc], g[head_depths[arc]]);
    }
}

#endif
