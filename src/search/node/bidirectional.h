/* Dijkstra's algorithm from both ends (Nicholson, 1966), for graphs whose positions give A* little
 * to go by.
 *
 * The sides take turns. Once the least keys of their queues add up to the lightest route through a
 * node that both have reached, no other route is lighter. */
#ifndef WF_SEARCH_NODE_BIDIRECTIONAL_H
#define WF_SEARCH_NODE_BIDIRECTIONAL_H

#include "search/tree.h"

typedef struct wf_bidirectional {
    wf_tree sides[2];  /* from the start, and from the goals */
    int side;          /* whose turn it is, or was last */
    uint64_t turn_end; /* in expansions */
    size_t checked[2]; /* how many of each side's nodes have been looked for in the other */
    wf_node *shared;
    size_t shared_count;
    size_t shared_capacity;
    double bound; /* falls to the weight of the best route found */
    wf_node best; /* a node of that route, or WF_NO_NODE */
    wf_path rest;
} wf_bidirectional;

/* Whether this beats A*: the heuristic foresees less than a third of the cost of an edge. */
static inline bool wf_bidirectional_suits(const wf_map *map) {
    return map->kind == WF_GRAPH &&
           map->graph.estimate_factor * map->graph.length_per_cost < map->scale.per_cost / 3;
}

/* Start from zeros. False when memory runs out. */
bool wf_bidirectional_begin(wf_bidirectional *search, const wf_map *map, wf_node start,
                            const wf_node *goals, size_t goal_count, double bound);
void wf_bidirectional_release(wf_bidirectional *search);

/* WF_OK when done, WF_OUT_OF_BUDGET or WF_NO_MEMORY. Without a route or a bound, the side whose
 * turn was last has reached all that it can. */
wf_status wf_bidirectional_run(wf_bidirectional *search, wf_work *work);

/* Writes the path from the best goal back to the start, or gives WF_NO_PATH. */
wf_status wf_bidirectional_trace(wf_bidirectional *search, wf_path *path);

#endif
