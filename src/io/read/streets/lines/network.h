/* Joining lines into streets. layer.c takes the lines from a file and arrays.c from memory;
 * junctions.c finds where they meet, and network.c makes the edges. */
#ifndef WF_IO_READ_STREETS_LINES_NETWORK_H
#define WF_IO_READ_STREETS_LINES_NETWORK_H

#include "io/read/graphs/edges.h"

/* What the costs in a feature's terms are. */
typedef enum wf_line_costs {
    WF_COSTS_BY_LENGTH, /* for each unit of length */
    WF_COSTS_BY_SPEED,  /* seconds for each metre */
    WF_COSTS_BY_FEATURE,
} wf_line_costs;

/* Start from {0}. */
typedef struct wf_line_features {
    wf_shapes shapes;
    wf_point_records system; /* only its `crs`, `surface` and `coords` */
    wf_line_costs costs;
    wf_edge_terms *terms; /* for each feature */
    wf_texts ids;         /* none, or for each feature; "" stands for its number */
    bool true_or_false;   /* directions T and F were taken so, and might be letters */
    size_t standstills;   /* features whose speed is 0 */
} wf_line_features;

void wf_line_features_free(wf_line_features *features);

/* Whether a feature has a line. Ask of each in turn, with `*part` at 0 for the first. */
bool wf_has_line(const wf_shapes *shapes, size_t feature, size_t *part);

/* Turns the cost 1 of a feature's terms into that of its speed. */
void wf_set_line_speed(wf_line_features *features, size_t feature, double speed);

/* Fills the builder, and says in the dataset's reading what came of the features. */
wf_status wf_join_lines(wf_loading *loading, const wf_line_features *features,
                        wf_graph_builder *builder);

/* Gives each position of the lines its node, or WF_NO_NODE for a bend. Nodes are numbered as they
 * first come. False when memory runs out. */
bool wf_find_junctions(const wf_shape_list *lines, wf_node *nodes, size_t *node_count);

/* Into how many parts the edges fall, whatever their directions, and the nodes of the largest.
 * False when memory runs out. */
bool wf_count_parts(const wf_graph_builder *builder, size_t *parts, size_t *largest);

#endif
