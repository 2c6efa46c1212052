/* A customizable contraction hierarchy of a graph (Dibbelt, Strasser and Wagner 2016).
 *
 * The nodes are eliminated one by one, and each leaves its neighbours joined to one another. An arc
 * leads from a node up to each neighbour that it had then. The first of those to go is its parent
 * in the elimination tree, and all of them are its ancestors. None of that depends on the weights.
 *
 * Invariant: an arc's weight, each way, is that of the lightest route between its ends that passes
 * only lower nodes. So some lightest route between any two nodes goes up arcs and then down them.
 *
 *     order       the elimination
 *     dissection  the separators that it leaves for last
 *     hierarchy   the tree and its arcs, and who builds them when
 *     customize   the weights, afresh or after edits */
#ifndef WF_MAP_HIERARCHY_HIERARCHY_H
#define WF_MAP_HIERARCHY_HIERARCHY_H

#include "base/platform/threads.h"
#include "base/queues/radix.h"
#include "map/arcs.h"

#include <stdatomic.h>

/* A node's place in postorder of the tree, so that each comes before its ancestors. */
typedef uint32_t wf_rank;

#define WF_NO_RANK UINT32_MAX

typedef enum wf_way { WF_UPWARD, WF_DOWNWARD } wf_way;

/* An arc that is taken one way. */
static inline uint32_t wf_crossing(uint32_t arc, wf_way way) {
    return 2 * arc + way;
}

/* What a crossing stands for: two others, down to a lower node and up from it, or else an edge. */
typedef union wf_halves {
    uint64_t crossings; /* the first in the high word, whose top bit is clear */
    double minus_cost;  /* of the edge, with its toll, in the map's own numbers */
} wf_halves;

static inline bool wf_is_edge(wf_halves halves) {
    return halves.crossings >> 63;
}

static inline uint32_t wf_first_half(wf_halves halves) {
    return (uint32_t)(halves.crossings >> 32);
}

/* All that unpacking reads of an arc. It is packed, as it is the largest part of a hierarchy. */
typedef struct __attribute__((packed)) wf_arc_contents {
    wf_halves halves[2]; /* each way */
    wf_node ends;        /* its two nodes in one, by exclusive or: either gives the other */
} wf_arc_contents;

/* A node with many arcs also has a mask of their heads: a byte for each block of so many depths,
 * from its parent's up to the root's. Within a byte too the deepest comes first, in the lowest bit,
 * so the bits are in the order of the arcs. */
enum { WF_BLOCK_DEPTHS = 8 };

#define WF_NO_MASK UINT32_MAX

static inline size_t wf_blocks_above(size_t depth) {
    return (depth + WF_BLOCK_DEPTHS - 1) / WF_BLOCK_DEPTHS;
}

typedef struct wf_tree_node {
    uint32_t first_arc; /* its arcs go to ever higher ancestors, and end at the next node's first */
    wf_rank parent;     /* or WF_NO_RANK */
    uint16_t depth;     /* its number of ancestors */
    uint16_t run;       /* of those, so many have the ranks that follow its own */
    uint32_t first_mask; /* or WF_NO_MASK */
} wf_tree_node;

typedef struct wf_hierarchy {
    size_t node_count;
    size_t arc_count;
    size_t height;  /* above every depth */
    char *memory;   /* of the lists from here to `lower_rests`, but for `masks` */
    wf_rank *ranks; /* of each node of the map */
    wf_node *nodes; /* of each rank */
    wf_tree_node *tree;
    wf_rank *subtrees; /* for each rank, the lowest that lies under it, or its own */
    uint8_t *masks;

    /* For each arc. Among one node's ancestors a depth names one, so a search needs only a number
     * for each depth. */
    uint16_t *head_depths;
    double *weights[2]; /* each way; a block more can be read */
    wf_arc_contents *contents;

    /* The arcs that come up to each rank, rising, and how many more each one's tail has after it.
     */
    uint32_t *first_lower;
    uint32_t *lower;
    uint16_t *lower_rests;

    /* Working memory. */
    uint32_t *arc_at_depth;
    wf_rank *chain;
    uint8_t *marks; /* for each arc */
    wf_radix stale; /* the arcs that have a mark, by their tails */
} wf_hierarchy;

/* What a graph keeps. Searches share a map without writing to it, so this is apart, and locked. */
struct wf_hierarchy_keeper {
    wf_mutex lock;
    _Atomic(wf_hierarchy *) hierarchy; /* NULL until it is built */
    uint64_t work;                     /* that it took, or that has proved too little */
    double seconds;

    _Atomic uint64_t next_version; /* 1 more than the map's that the weights are for, or 0 */
    _Atomic uint64_t epoch;
};

/* NULL when memory runs out. */
wf_hierarchy_keeper *wf_hierarchy_keeper_create(void);
void wf_hierarchy_keeper_free(wf_hierarchy_keeper *keeper);

/* Builds the hierarchy of a map that has adjacency, unless it has one. WF_TOO_LARGE if that takes
 * more than `allowance` in steps of a few nanoseconds, or if the graph has no small separators.
 * Earlier calls make no difference to the status. */
wf_status wf_hierarchy_build(const wf_map *map, uint64_t allowance);

/* The hierarchy that was built, with the weights of the map as it is now. NULL when memory runs
 * out. */
const wf_hierarchy *wf_hierarchy_of(const wf_map *map);

/* Fills in, for each depth down to a node's own, the rank that is there. */
static inline void wf_list_chain(const wf_hierarchy *hierarchy, wf_rank rank, wf_rank *chain) {
    while (rank != WF_NO_RANK) {
        wf_tree_node node = hierarchy->tree[rank];
        wf_rank *top = chain + node.depth - node.run;
        for (uint32_t k = 0; k <= node.run; k++) {
            top[k] = rank + node.run - k;
        }
        rank = hierarchy->tree[rank + node.run].parent;
    }
}

/* The arc from a node to one of the ancestors, or else the place where it would be. */
static inline uint32_t wf_arc_to_depth(const wf_hierarchy *hierarchy, wf_rank tail,
                                       uint32_t depth) {
    uint32_t arc = hierarchy->tree[tail].first_arc;
    for (uint32_t count = hierarchy->tree[tail + 1].first_arc - arc; count > 1;) {
        uint32_t half = count / 2;
        arc += hierarchy->head_depths[arc + half] >= depth ? half : 0;
        count -= half;
    }
    return arc;
}

/* ---- Its parts ---- */

/* The nodes in the order of their elimination, and the neighbours that each then had. */
typedef struct wf_elimination {
    wf_node *order;
    uint32_t
        *first; /* of each one's neighbours, in that order, and one more; in the block of `order` */
    wf_node *neighbours;
    size_t capacity;
    uint64_t work; /* including what the weights will take */
} wf_elimination;

/* Start from zeros, and release it whatever happens. WF_OK, WF_TOO_LARGE or WF_NO_MEMORY. */
wf_status wf_eliminate(const wf_map *map, uint64_t allowance, wf_elimination *elimination);
void wf_elimination_release(wf_elimination *elimination);

void wf_customize(wf_hierarchy *hierarchy, const wf_map *map);

/* Follows the edits since a version that the journal covers. False when memory runs out, after
 * which only wf_customize will do. */
bool wf_recustomize(wf_hierarchy *hierarchy, const wf_map *map, uint64_t version);

#endif
