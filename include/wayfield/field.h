/* Distance fields: the cost between every node and the nearest of some sources. */
#ifndef WAYFIELD_FIELD_H
#define WAYFIELD_FIELD_H

#include <wayfield/route.h>

typedef struct wf_field_options {
    wf_direction direction; /* travel runs WF_FROM the sources (default) or WF_TO them */
    double max_cost;        /* dearer nodes count as unreached; default infinity */
    wf_monitor monitor;     /* used only during wf_field_compute */

    /* For each source, the cost that it adds to its routes, 0 to WF_MAX_COST; default NULL, 0. One
     * that another source reaches more cheaply is then a node like any other. */
    const double *start_costs;

    /* WF_AUTO (default) is WF_TILES on a grid and WF_DIJKSTRA on a graph, as one field never pays
     * for WF_HIERARCHY. That gives the same bits, and so leaves a field to Dijkstra's algorithm if
     * its sums would be rounded, as most start costs make them. */
    wf_algorithm algorithm;
} wf_field_options;

WF_API wf_field_options wf_field_defaults(void);

/* Functions that take a const field may run on many threads at once. They describe the map as it
 * was at the last compute or update; those that need the map too refuse a field that is behind. */
typedef struct wf_field wf_field;

/* A field that reaches nothing yet. Constant time. */
WF_API wf_status wf_field_create(const wf_map *map, wf_field **field, wf_error *error);
WF_API void wf_field_free(wf_field *field);

/* Computes the field of one or more sources, in time proportional to what it reaches. A source on a
 * wall reaches nothing until it is freed; WF_START_BLOCKED says that all of them are. After an
 * error or WF_INTERRUPTED the field reaches nothing. */
WF_API wf_status wf_field_compute(wf_field *field, const wf_node *sources, size_t source_count,
                                  const wf_field_options *options, wf_error *error);

/* Repairs the field after edits, in time proportional to the part that changes and the number
 * of sources. Returns as wf_field_compute does. */
WF_API wf_status wf_field_update(wf_field *field, wf_error *error);

/* A node's cost; infinity where unreached. Constant time. */
WF_API double wf_field_distance(const wf_field *field, wf_node node);

/* The neighbour that is one step nearer the source. A source gives itself. WF_NO_NODE where
 * unreached, or if the field is behind its map. */
WF_API wf_node wf_field_next(const wf_field *field, wf_node node);

typedef struct wf_field_summary {
    size_t reached;
    double max; /* the greatest cost reached; NaN if nothing is */
} wf_field_summary;

WF_API wf_field_summary wf_field_summarize(const wf_field *field);

/* Fill one entry for each node of the map: its wf_field_distance, its wf_field_next, or the index
 * of its nearest source (UINT32_MAX where unreached). */
WF_API void wf_field_distances(const wf_field *field, double *distances);
WF_API wf_status wf_field_directions(const wf_field *field, wf_node *next, wf_error *error);
WF_API wf_status wf_field_nearest(const wf_field *field, uint32_t *nearest, wf_error *error);

/* The route between a node and its nearest source, in the direction of travel. Its cost includes
 * the start cost. Returns route->status. Takes time in proportion to the route's length. */
WF_API wf_status wf_field_route(wf_field *field, wf_node node, wf_shape shape, wf_route *route,
                                wf_error *error);

/* ---- Corridors ---- */

typedef struct wf_corridor_options {
    wf_field_options field;     /* WF_TO has travel run from the targets to the sources */
    const double *target_costs; /* as its start_costs, for each target */
    int threads;                /* default 0, one for each core; it can use two */

    /* Out, or NULL: for each node, the cost of travel up to it, and then for each that from it on.
     * An edge can be far off the best routes though both its ends are on them, which only these
     * tell. */
    double *halves;
} wf_corridor_options;

WF_API wf_corridor_options wf_corridor_defaults(void);

/* Fills in, for each node of the map, the cost of the cheapest route from a source through that
 * node to a target: infinity if there is none within max_cost. Takes the time of two fields.
 * Returns WF_OK, WF_START_BLOCKED, WF_GOAL_BLOCKED, WF_NO_PATH, WF_INTERRUPTED or an error. */
WF_API wf_status wf_corridor(const wf_map *map, const wf_node *sources, size_t source_count,
                             const wf_node *targets, size_t target_count,
                             const wf_corridor_options *options, double *costs, wf_error *error);

/* ---- Matrices ---- */

typedef struct wf_matrix_options {
    double max_cost; /* dearer pairs count as without a route; default infinity */
    int threads;     /* default 0, one for each core */
    wf_monitor monitor;
    wf_algorithm algorithm; /* as in wf_field_options, but WF_AUTO takes the hierarchy if it pays */
} wf_matrix_options;

WF_API wf_matrix_options wf_matrix_defaults(void);

/* Fills in a row for each source, of the cost to each target: infinity without a route. Takes a
 * field for each node of the shorter list, which ends at the furthest node of the other, or a
 * graph's hierarchy where that pays. The costs are the same for any number of threads. Returns
 * WF_OK, WF_INTERRUPTED or an error. */
WF_API wf_status wf_matrix(const wf_map *map, const wf_node *sources, size_t source_count,
                           const wf_node *targets, size_t target_count,
                           const wf_matrix_options *options, double *costs, wf_error *error);

#endif
