/* Jump point search: A* over the stops of search/fans.h.
 *
 * Goals are no stops, which is what lets fans serve any query. Instead, each stop that is expanded
 * tries the way to any goal within its fan's box. The queue orders by g + h in buckets, and the
 * search ends only when no queued stop has g + h below the best route found.
 *
 * Stops are expanded a few at a time, in rounds, each part of the work in a loop of its own.
 * Whether a jump betters a label cannot be predicted, and this way no branch depends on it. */
#ifndef WF_SEARCH_JUMP_JUMP_H
#define WF_SEARCH_JUMP_JUMP_H

#include "base/queues/ring.h"
#include "map/arcs.h"
#include "search/jump/successors.h"
#include "search/path/path.h"
#include "search/work.h"

/* A way to a stop that was the best when it was found. */
typedef struct wf_arrival {
    uint64_t label; /* base + g */
    uint32_t fan;
    uint16_t x;
    uint16_t y;
    uint32_t parent;
    uint32_t next; /* in its bucket of the queue */
} wf_arrival;

typedef struct wf_jump_search {
    wf_fans fans;
    wf_ring queue;
    uint64_t base; /* added to every g; falls with each search, so older labels seem worse */
    int bucket_bits;
    wf_arrival *arrivals;
    size_t arrival_count;
    size_t arrival_capacity;
    uint64_t *tries; /* of a round: an arrival in the upper half, and one of its jumps */
    size_t try_capacity;

    wf_cell *goals;
    size_t goal_count;
    size_t goal_capacity;
    wf_box target;
    uint64_t bound; /* falls to the weight of the best route found */
    wf_node best;   /* its goal, or WF_NO_NODE */
    uint32_t last;  /* and the arrival before that */
} wf_jump_search;

/* Why jump search cannot serve a map, or NULL if it can. */
const char *wf_jump_objection(const wf_map *map);

/* Whether it serves a map and is likely to beat tiles there. */
bool wf_jump_suits(const wf_map *map);

/* Start from zeros. The start and the goals are passable. False when memory runs out. */
bool wf_jump_begin(wf_jump_search *search, const wf_map *map, wf_node start, const wf_node *goals,
                   size_t goal_count, double max_cost);
void wf_jump_release(wf_jump_search *search);

/* WF_OK when done, WF_OUT_OF_BUDGET or WF_NO_MEMORY. */
wf_status wf_jump_run(wf_jump_search *search, const wf_map *map, wf_work *work);

/* Writes the path from the best goal back to the start, or gives WF_NO_PATH. */
wf_status wf_jump_trace(const wf_jump_search *search, const wf_map *map, wf_path *path);

/* Sets explored[node] to 1 for each stop that was reached. */
void wf_jump_explored(const wf_jump_search *search, const wf_map *map, uint8_t *explored);

#endif
