/* Streets: graphs whose edges have shapes, so that a place can be anywhere along them. Also the
 * ids of any graph's edges. The rules of <wayfield/io.h> hold.
 *
 * OpenStreetMap files, layers of lines and GraphML with positions are read as streets. */
#ifndef WAYFIELD_STREETS_H
#define WAYFIELD_STREETS_H

#include <wayfield/layers.h>
#include <wayfield/route.h>

/* ---- Edges ---- */

/* What the edges of a graph have beside their ends and costs. */
typedef struct wf_edge_details {
    const char *const *ids; /* for each edge, in UTF-8; several may share one. NULL: from 1 up */
    bool streets;           /* needs the nodes' positions */

    /* The positions between the two ends of edge e, from its `from`, are those of `bends` from
     * first_bend[e] up to first_bend[e + 1]. Both are NULL if every edge is straight. */
    const size_t *first_bend;
    const wf_position *bends;

    /* NULL, or for each street: it takes only the positions that lie on it, to within 1e-6, which
     * in degrees is a hand's breadth. */
    const bool *underground;
} wf_edge_details;

/* Gives a wrapped graph a copy of them. */
WF_API wf_status wf_dataset_set_edges(wf_dataset *dataset, const wf_edge_details *details,
                                      wf_error *error);

/* The result is in `buffer` or belongs to the dataset. "" if there is no such edge. */
WF_API const char *wf_edge_id(const wf_dataset *dataset, size_t edge, wf_point_buffer *buffer);

/* Points to the bends of an edge, which belong to the dataset, and gives their number. */
WF_API size_t wf_edge_bends(const wf_dataset *dataset, size_t edge, const wf_position **bends);

WF_API bool wf_edge_is_underground(const wf_dataset *dataset, size_t edge);

/* Has the files of routes name the edges that they take, as those of streets do anyway. */
WF_API void wf_dataset_list_edges(wf_dataset *dataset);

/* The positions that a route runs through, by the shapes of any streets, as one part of a line; no
 * part if it has no nodes. On a grid, a joined edge may start another. Release it with
 * wf_shapes_free. */
WF_API wf_status wf_route_trace(const wf_dataset *dataset, wf_coords coords, const wf_node *nodes,
                                size_t count, wf_shapes **line, wf_error *error);

/* ---- Places ----
 *
 * A position goes to the nearest point of the nearest street that is open, not stranded and
 * not underground, and a
 * stop is made there (see wf_graph_cut). The dataset then has a new map, in which old nodes and
 * edges keep their numbers and edits, and the old map is gone. So put all places, and read all
 * files of them, before using wf_dataset_map. A stop is named by its position.
 *
 * Functions that take a const dataset, such as wf_dataset_locate, make no stops: they give the
 * nearer end of that street. */

/* On streets, that; on any other map, as wf_dataset_locate_within. `moved` is NULL, or gets how far
 * each position is from its stop: in metres if the nodes are in degrees, and NaN off streets. */
WF_API wf_status wf_dataset_put(wf_dataset *dataset, wf_coords coords, double snap,
                                const wf_position *positions, size_t count, wf_node *nodes,
                                double *moved, wf_error *error);

/* Likewise for wf_point_parse. An id has moved NaN. */
WF_API wf_status wf_point_put(wf_dataset *dataset, const char *text, wf_node *node, double *moved,
                              wf_error *error);

/* Another dataset around streets or a point set, which can gain stops, or barns and candidates,
 * while this one stays as it is. It has the same ids, system and inputs. Until it has gained a node
 * it uses this one's map, which must last so long. Streets must outlive their borrower. */
WF_API wf_status wf_dataset_borrow(const wf_dataset *dataset, wf_dataset **borrower,
                                   wf_error *error);

#endif
