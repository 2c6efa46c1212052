/* What a map is inside. */
#ifndef WF_MAP_MAP_H
#define WF_MAP_MAP_H

#include "map/floor.h"
#include "map/graph/graph.h"
#include "map/grid/grid.h"
#include "map/history.h"

struct wf_map {
    wf_map_kind kind;
    size_t node_count;
    union {
        wf_grid grid;
        wf_graph graph;
    };
    wf_scale scale;
    wf_floor floor;
    wf_journal journal;
    wf_history history;

    const wf_map *source; /* of an inflated grid, with the version that it has followed to */
    uint64_t source_version;
    wf_inflation inflation;
};

/* Refuses a node that is not on the map, by its `role`. */
wf_status wf_check_node(const wf_map *map, wf_node node, const char *role, wf_error *error);

/* Refuses an inflated grid that is behind its source. */
wf_status wf_check_current(const wf_map *map, wf_error *error);

/* Refuses a window that does not lie within a grid. */
wf_status wf_check_window(const wf_map *map, int x, int y, int width, int height, wf_error *error);

/* The straight line between two nodes that have positions, in the map's unit. */
double wf_map_length(const wf_map *map, wf_node a, wf_node b);

/* Whether so much has changed since a version that no search from then is worth repairing. */
bool wf_was_storm(const wf_map *map, uint64_t version);

/* Ends an edit, also one that failed, by bringing the heuristic up to date. Passes `status` on. */
wf_status wf_end_edit(wf_map *map, wf_status status);

/* Overwrites `count` cells of a row with valid costs, as part of an edit that has begun. */
wf_status wf_edit_row(wf_map *map, int x, int y, int count, const double *costs, wf_error *error);

static inline bool wf_map_is_open(const wf_map *map, wf_node node) {
    if (map->kind == WF_GRID) {
        wf_cell cell = wf_cell_of(&map->grid, node);
        return wf_grid_is_open(&map->grid, cell.x, cell.y);
    }
    return wf_price_now(map->graph.nodes[node]) < INFINITY;
}

static inline bool wf_map_has_positions(const wf_map *map) {
    return map->kind == WF_GRID || map->graph.points;
}

#endif
