/* What a dataset of streets has beside its graph. Nothing in it changes once it is made. */
#ifndef WF_IO_STREETS_STREETS_H
#define WF_IO_STREETS_STREETS_H

#include "io/streets/index.h"

#include <wayfield/streets.h>

typedef struct wf_streets {
    wf_edge_shapes shapes;
    wf_street_index index;
    bool *underground;
    wf_graph_span span; /* before any stops */
} wf_streets;

/* Makes streets of the dataset's graph, which has positions. The details' ids are not read. */
wf_status wf_make_streets(wf_dataset *dataset, const wf_edge_details *details, wf_error *error);
void wf_streets_free(wf_streets *streets);

/* The shapes of any graph that has positions: its streets', or else straight ones, which are built
 * in `own`. Start that from zeros, and release it whatever happens. */
wf_status wf_shapes_of_edges(const wf_dataset *dataset, wf_edge_shapes *own,
                             const wf_edge_shapes **shapes, wf_error *error);

/* ---- stops.c ---- */

/* Gives the dataset a map with a stop at each point that needs one, and each point's node. Points
 * without an edge get WF_NO_NODE. A failure changes nothing. */
wf_status wf_make_stops(wf_dataset *dataset, const wf_street_point *points, size_t count,
                        wf_node *nodes, wf_error *error);

static inline bool wf_is_stop(const wf_dataset *dataset, wf_node node) {
    return dataset->streets && node >= dataset->file_nodes;
}

#endif
