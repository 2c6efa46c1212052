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
} wf_edge_details;

/* Gives a wrapped graph a copy of them. */
WF_API wf_status wf_dataset_set_edges(wf_dataset *dataset, const wf_edge_details *details,
                                      wf_error *error);

/* The result is in `buffer` or belongs to the dataset. "" if there is no such edge. */
WF_API const char *wf_edge_id(const wf_dataset *dataset, size_t edge, wf_point_buffer *buffer);

/* Points to the bends of an edge, which belong to the dataset, and gives their number. */
WF_API size_t wf_edge_bends(const wf_dataset *dataset, size_t edge, const wf_position **bends);

#endif
