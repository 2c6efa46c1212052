/* A replanner's insides. */
#ifndef WF_PLAN_REPLANNER_H
#define WF_PLAN_REPLANNER_H

#include "plan/incumbent.h"
#include "plan/searcher.h"
#include "search/repair/guided.h"
#include "search/repair/lpa.h"

struct wf_replanner {
    const wf_map *map;
    size_t node_count; /* of the map, which may be gone when it is asked for */
    wf_replan_options options;
    wf_node start;
    wf_node goal;

    wf_incumbent incumbent;

    /* The plan under way, or else the last. */
    wf_method method;
    bool paused;
    uint64_t paused_version;
    unsigned setbacks; /* times that an edit or a move has overtaken it */
    wf_work work;
    wf_path found;

    /* The last answer that the caller saw, whose nodes are in one of the two. */
    wf_route shown;
    wf_answer answers[2];
    bool is_news; /* the plan has changed since */

    wf_searcher *searcher;
    wf_guided guided;
    wf_lpa lpa;

    wf_ledger ledger;
};

/* Searches between the route's ends by whichever method suits, and leaves any path in `found`. */
wf_status wf_replanner_search(wf_replanner *replanner, wf_route *route);

/* Weighs a finished plan, for the choice of later methods. */
void wf_replanner_learn(wf_replanner *replanner);

#endif
