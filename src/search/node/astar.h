/* A* a node at a time (Hart, Nilsson and Raphael, 1968), on any map. Without a target it is
 * Dijkstra's algorithm.
 *
 * Every node whose g fell since it was last expanded is in the queue. The queue orders by g + h in
 * buckets of some width, so a node may be expanded again; the search ends only when no queued node
 * has g + h below the bound, which keeps it exact at any width. */
#ifndef WF_SEARCH_NODE_ASTAR_H
#define WF_SEARCH_NODE_ASTAR_H

#include "base/queues/radix.h"
#include "search/tree.h"

typedef struct wf_label {
    double g;
    wf_node parent; /* WF_NO_NODE at a source */
    uint32_t mark;  /* the number of the search that wrote this, and the flags below */
} wf_label;

/* A way to a node that may be better than its label. */
typedef struct wf_offer {
    double g;
    wf_node node;
    wf_node parent;
} wf_offer;

enum { WF_MARK_OPEN = 1, WF_MARK_GOAL = 2, WF_MARK_STEP = 4 };

typedef struct wf_astar {
    wf_tree tree;
    wf_label *labels;
    uint32_t mark;
    wf_node *reached;
    size_t reached_count;
    size_t reached_capacity;
    wf_offer *offers;

    wf_radix queue;
    double per_bucket; /* 1 over the width */
    uint64_t expanded; /* since the width was set */
    uint64_t reopened;

    uint32_t *patches; /* those of the first `listed` nodes that were reached */
    bool *patch_listed;
    size_t patch_count;
    size_t listed;
} wf_astar;

extern const wf_tree_kind wf_node_tree;

/* No queued node has a lower g + h. */
double wf_astar_least(wf_astar *search);

WF_INLINE double wf_astar_g(const wf_astar *search, wf_node node) {
    const wf_label *label = &search->labels[node];
    return label->mark >= search->mark ? label->g : INFINITY;
}

/* Gives a node its final g and parent, as if it had been expanded. False when memory runs out. */
bool wf_astar_settle(wf_tree *tree, wf_node node, double g, wf_node parent);

/* ---- For tree.c in this folder, as in wf_tree_kind ---- */

bool wf_astar_begin(wf_tree *tree, const wf_tree_plan *plan);
bool wf_astar_set(wf_tree *tree, wf_node node, double g, wf_node parent);
wf_status wf_astar_run(wf_tree *tree, wf_work *work);

#endif
