/* A searcher's insides, for the replanner, which wants a path and not yet a route. */
#ifndef WF_PLAN_SEARCHER_H
#define WF_PLAN_SEARCHER_H

#include "plan/answer.h"
#include "plan/choose.h"
#include "plan/ends.h"
#include "search/partial.h"
#include "search/reachability.h"

struct wf_searcher {
    const wf_map *map;
    void *memories[WF_MOST_ENGINES]; /* of each engine in the table */
    wf_partial partial;
    wf_reachability reachability;

    wf_route_options options;
    wf_ends ends;
    uint64_t version; /* of the map, and of its heuristic, that the search is right for */
    wf_scale scale;
    bool edited; /* it has gone on past edits */
    bool paused;
    wf_work work;

    /* A query may go through several searches. This is the present one, or the last. */
    wf_engine_choice choice;
    void *search; /* the memory of choice.first; NULL if none has begun */
    double limit; /* as a cost */

    wf_path path;
    wf_answer answer;
};

/* As wf_find_nearest with checked arguments, and wf_searcher_resume, but these leave the route
 * without nodes and the searcher with its path. */
wf_status wf_searcher_start(wf_searcher *searcher, wf_node start, const wf_node *goals,
                            size_t goal_count, const wf_route_options *options, wf_route *route);
wf_status wf_searcher_go_on(wf_searcher *searcher, uint64_t budget, wf_route *route);

/* Whether edits have changed anything that a paused search has seen, so that it must start again.
 * False for an engine that cannot tell, from which another takes over. */
bool wf_searcher_is_overtaken(const wf_searcher *searcher);

/* The last query's work, in units of about one node's expansion. */
uint64_t wf_searcher_effort(const wf_searcher *searcher);

#endif
