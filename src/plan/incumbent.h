/* The incumbent: the last plan, which stands until something is shown to beat it. */
#ifndef WF_PLAN_INCUMBENT_H
#define WF_PLAN_INCUMBENT_H

#include "search/path/path.h"

#include <wayfield/replan.h>

typedef struct wf_incumbent {
    bool planned; /* a plan has been finished */
    wf_route last;
    uint64_t version;
    wf_path path;         /* what is left of its route */
    double searched_cost; /* of the best route, when a search last found it */
    bool is_carried_over; /* from another map, of whose edits the journal knows nothing */
} wf_incumbent;

/* Makes `carried`, which starts from zeros, the incumbent of a graph that has gained the stops from
 * `first_stop` on. WF_NO_MEMORY, or WF_INVALID if the graph lacks a step of the route. */
wf_status wf_incumbent_carry_over(const wf_incumbent *incumbent, const wf_map *graph,
                                  size_t first_stop, wf_incumbent *carried);

/* Cuts off the route before a start, which may be WF_NO_NODE. False if it is not on a route. */
bool wf_incumbent_advance(wf_incumbent *incumbent, const wf_map *map, wf_node start);

/* Whether the last answer is proved, without a search, to stand between the snapped ends in
 * `route`. If so, fills in the rest of that. */
bool wf_incumbent_stands(const wf_incumbent *incumbent, const wf_map *map,
                         const wf_replan_options *options, wf_node asked_goal, bool on_route,
                         wf_route *route);

/* Whether the incumbent route is as good as one just found, or within the margin of it. If so, its
 * cost replaces that one's. */
bool wf_incumbent_will_do(const wf_incumbent *incumbent, const wf_map *map,
                          const wf_replan_options *options, const wf_path *found, wf_route *route);

/* Whether a smoothed route is what is left of an earlier one, from a cell that its line passes. */
bool wf_segments_go_on(const wf_grid *grid, const wf_route *earlier, const wf_route *route);

#endif
