/* One step of a climb. Near the root a node has arcs to many of its ancestors, and they are
 * followed a vector of depths at a time. Sums and comparisons are the same either way. */
#include "search/hierarchy/climb.h"

#include "base/vector.h"

/* A parent's arcs mostly follow its child's, and are asked for so many beforehand. */
enum { AHEAD = 96 };

WF_INLINE void relax_arcs(const wf_climb *climb, const wf_hierarchy *hierarchy,
                          const wf_tree_node *node) {
    const double *weights = hierarchy->weights[climb->way];
    double here = wf_climb_g(climb, node->depth);
    for (size_t arc = node->first_arc, end = node[1].first_arc; arc < end; arc++) {
        size_t head = hierarchy->head_depths[arc];
        double *g = climb->g - head;
        double *came_from = climb->came_from - head;
        double offer = here + weights[arc];
        const double choices[2] = {*came_from, node->depth};
        *came_from = choices[offer < *g];
        *g = wf_min(offer, *g);
    }
}

WF_INLINE void relax_blocks(const wf_climb *climb, const wf_hierarchy *hierarchy,
                            const wf_tree_node *node) {
    const double *weights = hierarchy->weights[climb->way] + node->first_arc;
    const uint8_t *masks = hierarchy->masks + node->first_mask;
    size_t blocks = wf_blocks_above(node->depth);
    size_t deepest = blocks * WF_BLOCK_DEPTHS - 1;
    wf_f64s *g = (wf_f64s *)(void *)(climb->g - deepest);
    wf_f64s *came_from = (wf_f64s *)(void *)(climb->came_from - deepest);
    wf_f64s here = wf_f64_all(wf_climb_g(climb, node->depth));
    wf_f64s depth = wf_f64_all(node->depth);
    for (size_t block = 0; block < blocks; block++) {
        unsigned mask = masks[block];
        __builtin_prefetch(weights + AHEAD);
#pragma GCC unroll 4
        for (int first = 0; first < WF_BLOCK_DEPTHS; first += WF_F64_LANES, g++, came_from++) {
            unsigned bits = mask >> first & ((1U << WF_F64_LANES) - 1);
            wf_f64s offer = here + wf_f64_spread(weights, bits, wf_f64_all(INFINITY));
            *came_from = wf_f64_if_less(offer, *g, depth, *came_from);
            *g = wf_f64_min(offer, *g);
            weights += __builtin_popcount(bits);
        }
    }
}

static void relax(const wf_climb *climb, const wf_hierarchy *hierarchy, size_t depth) {
    const wf_tree_node *node = &hierarchy->tree[climb->chain[depth]];
    if (WF_F64_LANES > 2 && node->first_mask != WF_NO_MASK) {
        relax_blocks(climb, hierarchy, node);
    } else {
        relax_arcs(climb, hierarchy, node);
    }
}

const wf_climb_kernel WF_AT_LEVEL(wf_climb_loops) = {.relax = relax};
