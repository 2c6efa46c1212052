/* A searcher's insides, for the replanner, which wants a trail and not yet a route. */
#ifndef WF_PLAN_SEARCHER_H
#define WF_PLAN_SEARCHER_H

#include "plan/answer.h"
#include "search/flood.h"
#include "search/jump.h"
#include "search/meet.h"
#include "search/reach.h"

/* The searches that one query may go through. */
typedef enum wf_stage {
    WF_STAGE_NEARBY, /* a few tiles, before jump search, for a goal that is close */
    WF_STAGE_JUMP,
    WF_STAGE_MEET,
    WF_STAGE_FLOOD,   /* tiles, or node by node */
    WF_STAGE_PARTIAL, /* everything within reach, to find what is nearest the goal */
} wf_stage;

struct wf_searcher {
    const wf_map *map;
    wf_flood flood;
    wf_jump_search jump;
    wf_meeting meeting;
    wf_reach reach;

    /* The query as it was asked. */
    wf_route_options options;
    wf_node asked_start;
    wf_node *asked_goals;
    size_t asked_count;
    size_t asked_capacity;

    /* Its passable ends, after snapping. */
    wf_node start;
    wf_node *goals;
    size_t goal_count;
    size_t goal_capacity;

    uint64_t version;
    wf_stage stage;
    bool searched; /* the stage has begun */
    bool paused;
    bool by_nodes; /* tiles were ruled out, by the options or by sums that hide a step */
    wf_work work;
    wf_trail trail;
    wf_answer answer;
};

/* As wf_find_nearest with checked arguments, and wf_searcher_resume, but these leave the route
 * without nodes and the searcher with its trail. */
wf_status wf_searcher_start(wf_searcher *searcher, wf_node start, const wf_node *goals,
                            size_t goal_count, const wf_route_options *options, wf_route *route);
wf_status wf_searcher_go_on(wf_searcher *searcher, uint64_t budget, wf_route *route);

/* The last query's work, in units of about one node's expansion. */
uint64_t wf_searcher_effort(const wf_searcher *searcher);

#endif
