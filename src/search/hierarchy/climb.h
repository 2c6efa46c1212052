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

    /* These two point to the root's entries. Deeper ones lie before, as the arcs to them do, and
     * each block is aligned. */
    double *g;
    double *came_from; /* the depth from which g was last lowered */
    double *memory;
} wf_climb;

typedef struct wf_climb_kernel {
    /* Follows the arcs of the ancestor at a depth, once those below it have had their turn. */
    void (*relax)(const wf_climb *climb, const wf_hierarchy *hierarchy, size_t depth);
} wf_climb_kernel;

WF_DECLARE_KERNEL(wf_climb_kernel, wf_climb_loops);

WF_INLINE double wf_climb_g(const wf_climb *climb, size_t depth) {
    return *(climb->g - depth);
}

/* Start from zeros. False when memory runs out. */
static inline bool wf_climb_reserve(wf_climb *climb, const wf_hierarchy *hierarchy) {
    size_t size = wf_blocks_above(hierarchy->height) * WF_BLOCK_DEPTHS;
    if (!climb->chain) {
        climb->chain = wf_allocate(hierarchy->height, sizeof *climb->chain);
    }
    if (!climb->memory) {
        climb->memory = wf_allocate_zeroed(2 * size + WF_BLOCK_DEPTHS, sizeof *climb->memory);
    }
    if (!climb->chain || !climb->memory) {
        return false;
    }
    size_t to_align = -((uintptr_t)climb->memory / sizeof(double)) % WF_BLOCK_DEPTHS;
    climb->g = climb->memory + to_align + size - 1;
    climb->came_from = climb->g + size;
    return true;
}

static inline void wf_climb_release(wf_climb *climb) {
    wf_free(climb->chain);
    wf_free(climb->memory);
}

static inline void wf_climb_begin(wf_climb *climb, const wf_hierarchy *hierarchy, wf_rank rank,
                                  wf_way way) {
    climb->way = way;
    climb->depth = hierarchy->tree[rank].depth;
    wf_list_chain(hierarchy, rank, climb->chain);
    double *g = climb->g - climb->depth;
    for (size_t depth = climb->depth + 1; depth > 0;) {
        const wf_tree_node *node = &hierarchy->tree[climb->chain[depth - 1]];
        __builtin_prefetch(hierarchy->weights[way] + node->first_arc);
        __builtin_prefetch(hierarchy->weights[way] + node->first_arc + WF_BLOCK_DEPTHS);
        if (node->first_mask == WF_NO_MASK) {
            __builtin_prefetch(hierarchy->head_depths + node->first_arc);
        } else {
            __builtin_prefetch(hierarchy->masks + node->first_mask);
        }
        depth -= node->run + 1U;
    }
    g[0] = 0;
    for (size_t i = 1; i <= climb->depth; i++) {
        g[i] = INFINITY;
    }
}

#endif
