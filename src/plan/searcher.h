/* A searcher's insides, for the replanner, which wants a path and not yet a route. */
#ifndef WF_PLAN_SEARCHER_H
#define WF_PLAN_SEARCHER_H

#include "plan/answer.h"
#include "plan/ends.h"
#include "search/approach.h"
#include "search/jump/jump.h"
#include "search/node/bidirectional.h"
#include "search/reachability.h"
#include "search/tree.h"

/* The searches that one query may go through. */
typedef enum wf_stage {
    WF_STAGE_NEARBY, /* a few tiles, before jump search, for a goal that is close */
    WF_STAGE_JUMP,
    WF_STAGE_MEET,
    WF_STAGE_TREE,     /* tiles, or node by node */
    WF_STAGE_PARTIAL,  /* everything within reach, for a partial route */
    WF_STAGE_APPROACH, /* which of that is nearest a goal */
} wf_stage;

struct wf_searcher {
    const wf_map *map;
    wf_tree tree;
    wf_jump_search jump;
    wf_bidirectional meeting;
    wf_reachability reach;
    wf_approach approach;

    wf_route_options options;
    wf_ends ends;

    uint64_t version; /* of the map, and of its heuristic, that the search is right for */
    wf_scale scale;
    double limit; /* of the stage, as a cost */
    bool edited;  /* it has gone on past edits */
    wf_stage stage;
    bool searched; /* the stage has begun */
    bool paused;
    wf_work work;
    wf_path path;
    wf_answer answer;
};

/* As wf_find_nearest with checked arguments, and wf_searcher_resume, but these leave the route
 * without nodes and the searcher with its path. */
wf_status wf_searcher_start(wf_searcher *searcher, wf_node start, const wf_node *goals,
                            size_t goal_count, const wf_route_options *options, wf_route *route);
wf_status wf_searcher_go_on(wf_searcher *searcher, uint64_t budget, wf_route *route);

/* Whether edits have changed anything that a paused search has seen, so that it must start again.
 */
bool wf_searcher_is_overtaken(const wf_searcher *searcher);

/* The last query's work, in units of about one node's expansion. */
uint64_t wf_searcher_effort(const wf_searcher *searcher);

#endif
