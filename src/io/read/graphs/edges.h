/* An edge list that is being read. edges.c reads the rows, after edge_columns.c has settled what
 * the columns mean and before edge_checks.c looks at what the rows show as a whole. */
#ifndef WF_IO_READ_GRAPHS_EDGES_H
#define WF_IO_READ_GRAPHS_EDGES_H

#include "io/read/graphs/graph.h"
#include "io/text/table.h"

/* Which way a row says that its edge runs. */
typedef enum wf_way { WF_UNSAID, WF_FORWARD, WF_BACKWARD, WF_BOTH_WAYS } wf_way;

typedef struct wf_edge_list {
    wf_dataset *dataset;
    wf_text_table table;
    wf_graph_builder *builder;
    wf_role direction; /* the role that tells it, or WF_ROLES */
    int length;        /* a column that may be in metres, or -1 */
    int signs[2];      /* pgRouting's two costs, where they only tell the direction; else -1 */
    bool numbered;     /* the first edge's ids are numbers */
    size_t rows;
    size_t ways[WF_BOTH_WAYS + 1]; /* how many rows say each */
    size_t zeros;                  /* how many cost 0, and 1 */
    size_t ones;
} wf_edge_list;

/* Reads the header and the first row. */
wf_status wf_prepare_edge_columns(wf_edge_list *list);

/* Refuses costs and directions that are probably not what the user means. It may make edges that
 * are listed in both directions one-way. */
wf_status wf_check_edges(wf_edge_list *list);

#endif
