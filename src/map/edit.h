/* What the edits of every kind of map share. */
#ifndef WF_MAP_EDIT_H
#define WF_MAP_EDIT_H

#include "map/map.h"

/* Opens a batch for undo, before anything can refuse the edit, and makes the journal ready. */
wf_status wf_begin_edit(wf_map *map, wf_error *error);

/* Ends an edit, also one that failed, by bringing the heuristic up to date. Passes `status` on. */
wf_status wf_end_edit(wf_map *map, wf_status status);

static inline wf_price wf_price_after(wf_price price, wf_edit edit) {
    if (edit.action == WF_SET_COST) {
        return (wf_price){edit.cost, false};
    }
    return (wf_price){price.cost, edit.action == WF_BLOCK && price.cost < INFINITY};
}

static inline bool wf_same_price(wf_price a, wf_price b) {
    return a.cost == b.cost && a.blocked == b.blocked;
}

/* Overwrites `count` cells of a grid's row with valid costs, as part of an edit that has begun. */
wf_status wf_edit_row(wf_map *map, int x, int y, int count, const double *costs, wf_error *error);

/* The edits in the tables of kinds. */
wf_status wf_edit_cells(wf_map *map, wf_node a, wf_node b, wf_edit edit, wf_error *error);
wf_status wf_assign_cells(wf_map *map, const wf_map *other, wf_error *error);
void wf_restore_cell(wf_map *map, wf_record record);

wf_status wf_edit_graph(wf_map *map, wf_node a, wf_node b, wf_edit edit, wf_error *error);
wf_status wf_assign_graph(wf_map *map, const wf_map *other, wf_error *error);
void wf_restore_item(wf_map *map, wf_record record);

/* wf_graph_admit for a node or a whole edge. */
bool wf_admit_item(wf_map *map, size_t item, bool is_edge, double cost);

#endif
