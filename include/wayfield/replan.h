/* The best route again after the map changes or an end moves.
 *
 * Edit the map with the functions of <wayfield/map.h>, then plan. A replanner finds out by itself
 * what has changed, so any number of them can follow one map. */
#ifndef WAYFIELD_REPLAN_H
#define WAYFIELD_REPLAN_H

#include <wayfield/route.h>

typedef enum wf_replan_algorithm {
    WF_REPLAN_AUTO,      /* keeps, repairs or searches afresh, whichever is least work */
    WF_REPLAN_LPA,       /* Lifelong Planning A*, and D* Lite once the start moves */
    WF_REPLAN_FRESH,     /* a new search for every plan */
    WF_REPLAN_HIERARCHY, /* the same by WF_HIERARCHY, whatever the route's algorithm */
} wf_replan_algorithm;

typedef struct wf_replan_options {
    wf_replan_algorithm algorithm;
    wf_route_options route; /* its algorithm serves fresh searches; its budget, each plan */
    double margin;  /* keep the present route until another is cheaper by more than this cost */
    bool from_goal; /* WF_REPLAN_LPA: be D* Lite from the first plan, not from the first move */
} wf_replan_options;

WF_API wf_replan_options wf_replan_defaults(void);

typedef struct wf_replanner wf_replanner;

/* Constant time, unless it is asked for the hierarchy: the first plan does the first search. */
WF_API wf_status wf_replanner_create(const wf_map *map, wf_node start, wf_node goal,
                                     const wf_replan_options *options, wf_replanner **replanner,
                                     wf_error *error);
WF_API void wf_replanner_free(wf_replanner *replanner);

/* Move an end to any node, passable or not. Constant time. */
WF_API wf_status wf_replanner_set_start(wf_replanner *replanner, wf_node start, wf_error *error);
WF_API wf_status wf_replanner_set_goal(wf_replanner *replanner, wf_node goal, wf_error *error);

/* Goes on with a graph that wf_graph_cut has made of the replanner's, which may be gone by now. The
 * route is kept, and the next plan searches afresh. */
WF_API wf_status wf_replanner_carry_over(wf_replanner *replanner, const wf_map *graph,
                                         wf_error *error);

/* Sets the budget of each later plan; 0 is no limit. */
WF_API void wf_replanner_set_budget(wf_replanner *replanner, uint64_t budget);

/* Plans, and returns route->status. After WF_OUT_OF_BUDGET the next call goes on from there,
 * also after edits and moves, except that a fresh or a partial search starts again after a move, or
 * after such an edit as would start wf_searcher_resume again.
 * `changed`, which may be NULL, tells whether the answer is other than what was left of the
 * previous route from the present start. `route->expanded` counts this call alone. */
WF_API wf_status wf_replan(wf_replanner *replanner, wf_route *route, bool *changed,
                           wf_error *error);

/* As wf_searcher_explored, for the searches behind the last plan. */
WF_API void wf_replanner_explored(const wf_replanner *replanner, uint8_t *explored);

/* LPA*'s two estimates of a node's cost from the start or, in D* Lite, to the goal. */
typedef struct wf_estimates {
    double g;
    double rhs;
    bool from_goal;
} wf_estimates;

/* The estimates as the last plan left them. WF_UNSUPPORTED unless the algorithm is LPA*. */
WF_API wf_status wf_replanner_estimates(const wf_replanner *replanner, wf_node node,
                                        wf_estimates *estimates, wf_error *error);

#endif
