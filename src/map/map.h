/* What a map is inside, and what can be asked of any map. */
#ifndef WF_MAP_MAP_H
#define WF_MAP_MAP_H

#include "map/floor.h"
#include "map/grid/grid.h"
#include "map/kind.h"

struct wf_map {
    const wf_kind *kind;
    size_t node_count;
    size_t most_arcs; /* at any node, which is also enough scratch for wf_map_arcs */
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

/* ---- Abilities ---- */

/* Its cells, or NULL if it has none. */
WF_INLINE const wf_grid *wf_map_grid(const wf_map *map) {
    return map->kind == &wf_grid_kind ? &map->grid : NULL;
}

/* Whether its arcs are stored, node by node. */
WF_INLINE bool wf_map_has_adjacency(const wf_map *map) {
    return map->kind == &wf_graph_kind;
}

/* Whether an arc joins every two nodes, so that an edit of one node changes them all. */
WF_INLINE bool wf_map_is_complete(const wf_map *map) {
    return map->kind == &wf_points_kind;
}

/* Whether, besides, each arc costs its straight line and a toll, so that no detour is cheaper. */
WF_INLINE bool wf_map_is_direct(const wf_map *map) {
    return wf_map_is_complete(map) && map->graph.bent_pairs == 0;
}

/* Whether a node may be reached and yet have no way back. */
static inline bool wf_map_may_trap(const wf_map *map) {
    if (wf_map_grid(map)) {
        return map->grid.steps.slope && map->grid.steps.slope->kind == WF_SLOPE_TABLE;
    }
    return wf_map_has_adjacency(map) && !map->graph.symmetric;
}

static inline bool wf_map_has_positions(const wf_map *map) {
    return wf_map_grid(map) || map->graph.points;
}

static inline bool wf_map_is_open(const wf_map *map, wf_node node) {
    if (wf_map_grid(map)) {
        return wf_grid_is_open(&map->grid, wf_cell_of(&map->grid, node));
    }
    return wf_price_now(map->graph.nodes[node]) < INFINITY;
}

/* ---- Positions, on a map that has them ---- */

/* The straight line between two nodes, in the map's unit. */
static inline double wf_map_length(const wf_map *map, wf_node a, wf_node b) {
    return map->kind->length(map, a, b);
}

/* A node's point, and after it its images beyond joined edges. Gives their number, the same for
 * every node. The nearest to another node's point is no further than wf_map_length. */
enum { WF_MOST_IMAGES = 4 };

static inline size_t wf_map_images(const wf_map *map, wf_node node,
                                   wf_point points[WF_MOST_IMAGES]) {
    return map->kind->images(map, node, points);
}

/* The point of a place on a grid. Where rows differ, cells are taken to be as small as any. */
static inline wf_point wf_grid_point(const wf_grid *grid, double x, double y) {
    return (wf_point){{x * grid->steps.shortest[WF_ACROSS], y * grid->steps.shortest[WF_DOWN], 0}};
}

/* ---- Changes ---- */

/* Calls `visit` with every node that a change may have given other arcs, until it returns false. */
static inline bool wf_for_changed_nodes(const wf_map *map, const wf_change *change,
                                        wf_node_visitor *visit, void *context) {
    return map->kind->for_changed_nodes(map, change, visit, context);
}

/* The cells of a change; 0 for one of a graph. */
static inline double wf_change_area(const wf_map *map, const wf_change *change) {
    return wf_map_grid(map) ? wf_box_area(change->box) : 0;
}

/* Whether so much has changed since a version that no search from then is worth repairing. */
bool wf_too_much_changed(const wf_map *map, uint64_t version);

#endif
