/* A* a node at a time (Hart, Nilsson and Raphael, 1968), on any map. Without a target it is
 * Dijkstra's algorithm.
 *
 * Every node whose g fell since it was last expanded is in the queue. The queue orders by g + h in
 * buckets of some width, so a node may be expanded again; the search ends only when no queued node
 * has g + h below the bound, which keeps it exact at any width. */
#ifndef WF_SEARCH_NODE_ASTAR_H
#define WF_SEARCH_NODE_ASTAR_H

#include "base/queues/radix.h"
#include "map/arcs.h"
#include "search/work.h"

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
    const wf_map *map;
    bool reverse;
    wf_target target;
    double bound; /* falls to the g of the best goal found */
    wf_node best; /* that goal, or WF_NO_NODE */

    wf_label *labels;
    uint32_t mark;
    wf_node *reached;
    size_t reached_count;
    size_t reached_capacity;
    wf_arc *scratch;
    wf_offer *offers;

    wf_radix queue;
    double per_bucket; /* 1 over the width */
    uint64_t expanded; /* since the width was set */
    uint64_t reopened;
} wf_astar;

/* Start from zeros. Takes constant time. Each of the functions that give a bool gives false when
 * memory runs out; begin again after that. */
bool wf_astar_begin(wf_astar *search, const wf_map *map, bool reverse, wf_target target,
                    double bound);
void wf_astar_release(wf_astar *search);

/* Call before any wf_astar_set. */
bool wf_astar_add_goal(wf_astar *search, wf_node goal);

/* Sets a node's g. If that is finite, the search goes on from there. */
bool wf_astar_set(wf_astar *search, wf_node node, double g, wf_node parent);

/* WF_OK when done, WF_OUT_OF_BUDGET or WF_NO_MEMORY. */
wf_status wf_astar_run(wf_astar *search, wf_work *work);

/* No queued node has a lower g + h. */
double wf_astar_least(wf_astar *search);

WF_INLINE double wf_astar_g(const wf_astar *search, wf_node node) {
    const wf_label *label = &search->labels[node];
    return label->mark >= search->mark ? label->g : INFINITY;
}

#endif
