/* What differs between grids, graphs and point sets. Code outside src/map asks a map for what it
 * needs, through map.h and arcs.h, and these tables answer. */
#ifndef WF_MAP_KIND_H
#define WF_MAP_KIND_H

#include "map/graph/graph.h"
#include "map/history.h"
#include "map/journal.h"

typedef struct wf_arcs {
    const wf_arc *arcs;
    size_t count;
} wf_arcs;

/* The box around some nodes, which a search heads for. Zeroed, it is nowhere: estimates are 0. */
typedef struct wf_target {
    bool is_set;
    wf_box box;
    wf_point low;
    wf_point high;
} wf_target;

typedef bool wf_node_visitor(void *context, wf_node node);

/* What an edit does to each cell, node or edge that it names. */
typedef struct wf_edit {
    enum { WF_BLOCK, WF_UNBLOCK, WF_SET_COST } action;
    double cost;
} wf_edit;

/* The functions are described where map.h and arcs.h call them, but for those of edits. */
typedef struct wf_kind {
    wf_map_kind name;
    void (*release)(wf_map *map);
    void (*describe)(const wf_map *map, wf_map_info *info);

    /* Steps */
    wf_arcs (*arcs)(const wf_map *map, wf_node node, bool reverse, wf_arc *scratch);
    double (*step_cost)(const wf_map *map, wf_node from, wf_node to);
    wf_target (*target_around)(const wf_map *map, const wf_node *nodes, size_t count);
    double estimate_error; /* in quanta: how far rounding can break the triangle inequality */

    /* Positions */
    double (*length)(const wf_map *map, wf_node a, wf_node b);
    size_t (*images)(const wf_map *map, wf_node node, wf_point *points);

    /* Changes */
    bool (*for_changed_nodes)(const wf_map *map, const wf_change *change, wf_node_visitor *visit,
                              void *context);
    double (*estimate_to_change)(const wf_map *map, const wf_target *target,
                                 const wf_change *change);

    /* Edits, which have begun and been checked. Each new price is remembered for undo and entered
     * in the journal. One that runs out of memory stops between two prices. */
    wf_status (*edit)(wf_map *map, wf_node a, wf_node b, wf_edit edit, wf_error *error);
    wf_status (*assign)(wf_map *map, const wf_map *other, wf_error *error);
    void (*restore)(wf_map *map, wf_record record); /* puts an old price back */
    wf_cost_range *(*range)(wf_map *map);
    void (*end_edit)(wf_map *map, bool range_changed); /* sets the weights and heuristic right */
} wf_kind;

extern const wf_kind wf_grid_kind, wf_graph_kind, wf_points_kind;

#endif
