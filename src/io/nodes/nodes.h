/* Between a map's nodes and what users call them: ids, columns and rows, and coordinates.
 *
 * Kinds of map differ in how a node is named and placed. grid.c and graph.c hold those differences,
 * and the rest of the library asks only what a map has. */
#ifndef WF_IO_NODES_NODES_H
#define WF_IO_NODES_NODES_H

#include "io/dataset.h"

/* How positions are put on a map. */
typedef struct wf_locate_options {
    wf_coords coords;
    double snap; /* as in wf_read_options */
} wf_locate_options;

/* What one kind of map does. No function here is given WF_COORDS_AUTO. */
typedef struct wf_node_kind {
    bool has_cells; /* nodes lie in rows and columns; otherwise they have ids */
    bool joins_all; /* no edges are listed, so any position can become a new node */

    /* Names a node that has no id of its own. */
    void (*name)(const wf_dataset *dataset, wf_node node, wf_point_buffer *buffer);

    /* Why the map does not have these coordinates, or NULL if it does. */
    const char *(*lacks)(const wf_dataset *dataset, wf_coords coords);

    /* Where a node is: in WF_COORDS_CELL if that is asked for, else in the map's own system. */
    wf_position (*position)(const wf_dataset *dataset, wf_coords coords, wf_node node);

    /* The way back, with WF_NO_NODE for a position off the map. It may spoil the positions. */
    wf_status (*locate)(const wf_dataset *dataset, wf_locate_options how, wf_position *positions,
                        size_t count, wf_node *nodes, wf_error *error);

    /* Says why a position, as its user gave it, is off the map. */
    wf_status (*refuse)(const wf_dataset *dataset, wf_locate_options how, wf_position position,
                        wf_error *error);
} wf_node_kind;

extern const wf_node_kind wf_grid_nodes, wf_graph_nodes, wf_point_set_nodes, wf_street_nodes;

static inline const wf_node_kind *wf_node_kind_of(const wf_dataset *dataset) {
    static const wf_node_kind *const kinds[] = {[WF_GRID] = &wf_grid_nodes,
                                                [WF_GRAPH] = &wf_graph_nodes,
                                                [WF_POINTS] = &wf_point_set_nodes};
    return dataset->streets ? &wf_street_nodes : kinds[wf_map_describe(dataset->map).kind];
}

static inline bool wf_has_cells(const wf_dataset *dataset) {
    return wf_node_kind_of(dataset)->has_cells;
}

static inline bool wf_has_positions(const wf_dataset *dataset) {
    return wf_has_cells(dataset) || wf_graph_positions(dataset->map);
}

/* Whether it has edges that can be drawn. */
static inline bool wf_has_edge_lines(const wf_dataset *dataset) {
    return wf_map_describe(dataset->map).kind == WF_GRAPH && wf_graph_positions(dataset->map);
}

/* The nodes that have ids: all but the stops of streets. */
static inline size_t wf_named_node_count(const wf_dataset *dataset) {
    return dataset->streets ? dataset->file_nodes : wf_map_describe(dataset->map).node_count;
}

/* ---- What streets have in common with other graphs ---- */

/* The limit that wf_read_options.snap stands for. */
double wf_snap_limit(wf_graph_span span, double snap);

bool wf_is_position_on(const wf_map *graph, wf_position at);

/* A length with any unit, rounded for a person. */
wf_short_text wf_length_text(const wf_dataset *dataset, double length);

/* Refuses a position that is `length` from the nearest of `what`, which is called `nearest`. */
wf_status wf_refuse_far(const wf_dataset *dataset, wf_position position, const char *what,
                        const char *nearest, double length, double limit, wf_error *error);

/* Converts a position that is to be refused, unless it is none at all, which is refused here. */
wf_status wf_own_position(const wf_dataset *dataset, wf_coords coords, wf_position *position,
                          wf_error *error);

/* ---- Names ---- */

/* As wf_point_parse, but a position is only read: it gives WF_NO_NODE. */
wf_status wf_point_read(const wf_dataset *dataset, const char *text, wf_node *node,
                        wf_position *position, wf_error *error);

/* Whether wf_find_id finds a node, for wf_text_table.is_node. */
bool wf_is_node_id(const void *dataset, const char *id);

/* The node of a graph that has this id, or an error that says what ids look like. */
wf_status wf_require_id(const wf_dataset *dataset, const char *id, wf_node *node, wf_error *error);

/* A position as "x,y". */
wf_point_buffer wf_position_text(wf_position at);

/* ---- Positions ---- */

/* The share of a cell by which a position may miss a border through rounding alone. */
#define WF_CELL_ROUNDING 1e-7

/* Refuses coordinates that the map does not have. */
wf_status wf_check_coords(const wf_dataset *dataset, wf_coords coords, wf_error *error);

/* What WF_COORDS_AUTO stands for where a point must be two numbers. */
wf_coords wf_resolve_coords(const wf_dataset *dataset, wf_coords coords);

/* Convert positions in place between `coords` and the system in which the map holds them. */
wf_status wf_to_own_system(const wf_dataset *dataset, wf_coords coords, wf_position *positions,
                           size_t count, wf_error *error);
wf_status wf_from_own_system(const wf_dataset *dataset, wf_coords coords, wf_position *positions,
                             size_t count, wf_error *error);

/* As wf_dataset_locate, but a position off the map gives WF_NO_NODE. */
wf_status wf_locate_each(const wf_dataset *dataset, wf_locate_options how,
                         const wf_position *positions, size_t count, wf_node *nodes,
                         wf_error *error);

/* The same for wf_dataset_put. */
wf_status wf_put_each(wf_dataset *dataset, wf_locate_options how, const wf_position *positions,
                      size_t count, wf_node *nodes, double *moved, wf_error *error);

/* That on streets, for positions in their own system. */
wf_status wf_put_on_streets(wf_dataset *dataset, double snap, const wf_position *positions,
                            size_t count, wf_node *nodes, double *moved, wf_error *error);

/* Has the dataset's reading say how far the places of a file have moved, NaN aside. */
void wf_note_moves(wf_dataset *dataset, const char *path, const double *moved, size_t count);

/* Says why `position` has no node. */
wf_status wf_refuse_position(const wf_dataset *dataset, wf_locate_options how, wf_position position,
                             wf_error *error);

/* Reads the two points of an edit. Longitudes are taken as typed, from the lesser to the greater,
 * wherever the grid's edge lies. */
wf_status wf_corners_parse(wf_dataset *dataset, char *const texts[2], wf_command *command,
                           wf_error *error);

#endif
