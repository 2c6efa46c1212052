/* The last plan, and when it can be kept. */
#ifndef WF_PLAN_KEEP_H
#define WF_PLAN_KEEP_H

#include "search/trail.h"

#include <wayfield/replan.h>

typedef struct wf_kept {
    bool planned; /* a plan has been finished */
    wf_route last;
    uint64_t version;
    wf_trail trail;       /* what is left of its route */
    double searched_cost; /* of the best route, when a search last found it */
} wf_kept;

/* Cuts off the route before a start, which may be WF_NO_NODE. False if it is not on a route. */
bool wf_kept_advance(wf_kept *kept, const wf_map *map, wf_node start);

/* Whether the last answer is proved, without a search, to stand between the snapped ends in
 * `route`. If so, fills in the rest of that. */
bool wf_kept_stands(const wf_kept *kept, const wf_map *map, const wf_replan_options *options,
                    wf_node asked_goal, bool on_route, wf_route *route);

/* Whether the kept route is as good as one just found, or within the margin of it. If so, its cost
 * replaces that one's. */
bool wf_kept_will_do(const wf_kept *kept, const wf_map *map, const wf_replan_options *options,
                     const wf_trail *found, wf_route *route);

/* Whether a smoothed route is what is left of an earlier one, from a cell that its line passes. */
bool wf_segments_go_on(const wf_grid *grid, const wf_route *earlier, const wf_route *route);

#endif
