/* Shortest routes, one at a time or in batches. */
#ifndef WAYFIELD_ROUTE_H
#define WAYFIELD_ROUTE_H

#include <wayfield/map.h>

/* Every algorithm gives the same cost. One that cannot serve a map gives WF_UNSUPPORTED. */
typedef enum wf_algorithm {
    WF_AUTO,
    WF_ASTAR,
    WF_DIJKSTRA,
    WF_TILES, /* grids */
    WF_JUMP,  /* grids of one cost with square cells, 8 moves, no corner cutting or wrapping */
    /* Graphs with small separators, such as streets. The first query builds it, in about the time
     * of 20 fields and outside any budget. The map keeps it, threads share it, and it follows
     * edits. */
    WF_HIERARCHY,
} wf_algorithm;

/* Which nodes a route lists. Both ends are always among them. */
typedef enum wf_shape {
    WF_CELLS,  /* every node */
    WF_TURNS,  /* on a grid, the cells where it turns, and those that show its way round a wrap */
    WF_SMOOTH, /* the ends of straight segments at any angle; needs 8 or 16 moves, true diagonals */
} wf_shape;

typedef struct wf_route_options {
    wf_algorithm algorithm;
    wf_shape shape;
    bool partial; /* with no route, end at the reachable node nearest a goal in a straight line */
    /* Move a blocked end this far at most: to the nearest passable node that is in one region with
     * the other end or, failing that, to the nearest. Default 0. */
    double snap;
    double max_cost; /* routes that are dearer in their shape do not count; default infinity */
    uint64_t budget; /* pause once a call has expanded this many nodes; default 0, no limit */
} wf_route_options;

WF_API wf_route_options wf_route_defaults(void);

/* An answer. `nodes` belongs to whatever made the route, and lasts until its next call. */
typedef struct wf_route {
    wf_status status;
    double cost;          /* summed from the map's own numbers; infinity without a route */
    const wf_node *nodes; /* from start to goal */
    size_t count;         /* 0 without a route */
    wf_node start;        /* the ends that were used, after snapping */
    wf_node goal;         /* of several goals, the one reached or approached, else the first */
    size_t goal_index;    /* which of the caller's goals that is */
    uint64_t expanded;    /* cells, nodes or jump points expanded, over all slices of the search */
} wf_route;

/* The working memory of searches on one map, reused from query to query. It follows edits. */
typedef struct wf_searcher wf_searcher;

/* Constant time: memory is taken as searches need it. */
WF_API wf_status wf_searcher_create(const wf_map *map, wf_searcher **searcher, wf_error *error);
WF_API void wf_searcher_free(wf_searcher *searcher);

/* Finds a cheapest route, and returns route->status. The route depends only on the map and the
 * query, not on the processor or on earlier queries. */
WF_API wf_status wf_find_route(wf_searcher *searcher, wf_node start, wf_node goal,
                               const wf_route_options *options, wf_route *route, wf_error *error);

/* The same, to whichever of one or more goals is cheapest to reach. */
WF_API wf_status wf_find_nearest(wf_searcher *searcher, wf_node start, const wf_node *goals,
                                 size_t goal_count, const wf_route_options *options,
                                 wf_route *route, wf_error *error);

/* Goes on after WF_OUT_OF_BUDGET with a new budget, 0 for no limit. The answer is right for the map
 * as it is then, though of equal routes it may be another than a new search would give. An edit in
 * between starts the search again only if it changes a step that the search has seen, an end, or
 * the least cost on the map. Jump search cannot tell what it has seen, so at the first edit the
 * tile search starts in its place. */
WF_API wf_status wf_searcher_resume(wf_searcher *searcher, uint64_t budget, wf_route *route,
                                    wf_error *error);

/* Sets explored[node] to 1 for every node that the last search reached, and leaves the rest. */
WF_API void wf_searcher_explored(const wf_searcher *searcher, uint8_t *explored);

/* The seconds spent so far on building a graph's hierarchy and weighing it afresh; else 0. */
WF_API double wf_graph_prepare_seconds(const wf_map *graph);

/* ---- Lists of routes that own their nodes ---- */

/* Makes `count` routes without nodes. */
WF_API wf_status wf_routes_create(size_t count, wf_route **routes, wf_error *error);
WF_API void wf_routes_free(wf_route *routes, size_t count);

/* Copies a route into such a list; false if memory runs out. Different threads may fill different
 * places at once, so it serves as a batch's `on_route`. */
WF_API bool wf_routes_keep(void *routes, size_t index, const wf_route *route);

/* ---- Batches ---- */

/* A searcher for each of several threads. */
typedef struct wf_batch wf_batch;

typedef struct wf_batch_job {
    const wf_node *starts;
    const wf_node *goals;
    size_t count;
    double *costs;       /* out, or NULL: one for each query, infinity without a route */
    wf_status *statuses; /* out, or NULL */
    /* Optional. Called once for each query, from any thread, in any order; the route lasts until it
     * returns. Returning false stops the batch. */
    bool (*on_route)(void *context, size_t index, const wf_route *route);
    void *context;
    wf_monitor monitor;
} wf_batch_job;

/* `threads` 0 means one for each core. */
WF_API wf_status wf_batch_create(const wf_map *map, int threads, wf_batch **batch, wf_error *error);
WF_API void wf_batch_free(wf_batch *batch);

/* Answers every query as wf_find_route would. Under WF_AUTO, a batch on a graph that is long enough
 * to pay for it takes WF_HIERARCHY, and so perhaps another of equal routes. WF_OK even if some have
 * no route, WF_INTERRUPTED if stopped, or the error of the first query that fails. */
WF_API wf_status wf_batch_run(wf_batch *batch, const wf_batch_job *job,
                              const wf_route_options *options, wf_error *error);

#endif
