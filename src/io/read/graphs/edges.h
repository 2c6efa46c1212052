/* Rows of edges that are being read: those of an edge list, the features of a layer of lines, or
 * the edges of GraphML. edge_columns.c settles what the columns mean, edge_rows.c reads each row,
 * and edge_checks.c looks at what the rows show as a whole. */
#ifndef WF_IO_READ_GRAPHS_EDGES_H
#define WF_IO_READ_GRAPHS_EDGES_H

#include "io/read/graphs/graph.h"
#include "io/text/table.h"

/* The roles of a row beside its ends and its id. */
#define WF_EDGE_ROLES (WF_ROLE(COST) | WF_ROLE(REVERSE_COST) | WF_DIRECTION_ROLES)

/* Which way a row says that its edge runs. */
typedef enum wf_way { WF_UNSAID, WF_FORWARD, WF_BACKWARD, WF_BOTH_WAYS } wf_way;

/* What a row says of its edges. */
typedef struct wf_edge_terms {
    double cost;
    double reverse_cost;
    wf_way way;
    bool each_way; /* both costs count, and NaN is no edge that way */
} wf_edge_terms;

/* A link is the stretch between two nodes of which a row makes an edge, two, or none. */
typedef struct wf_link {
    wf_node from;
    wf_node to;
    const char *id; /* NULL for the number of its row */
    size_t row;     /* from 1 */
    bool street;
    const wf_position *bends;
    size_t bend_count;
} wf_link;

typedef enum wf_edge_origin {
    WF_EDGES_OF_TABLE,
    WF_EDGES_OF_LINES,
    WF_EDGES_OF_GRAPHML
} wf_edge_origin;

typedef struct wf_edge_list {
    wf_dataset *dataset;
    wf_text_table table;
    wf_graph_builder *builder;
    wf_edge_origin origin;
    wf_role direction; /* the role that tells it, or WF_ROLES */
    int length;        /* a column that may be in metres, or -1 */
    int signs[2];      /* pgRouting's two costs, where they only tell the direction; else -1 */
    bool numbered;     /* the first edge's ids are numbers */
    bool lettered;     /* see wf_is_way_letter */
    bool odd_way;      /* the last direction was refused */
    size_t rows;
    size_t unnamed;                /* rows whose ids are of no use */
    size_t ways[WF_BOTH_WAYS + 1]; /* how many rows say each */
    size_t zeros;                  /* how many cost 0, and 1 */
    size_t ones;
} wf_edge_list;

/* ---- Columns ---- */

/* Reads a table's header and its first row. */
wf_status wf_prepare_edge_columns(wf_edge_list *list);

/* The same for a header whose columns have been matched. */
wf_status wf_settle_edge_columns(wf_edge_list *list);

/* Notes how the columns were used and whether costs are seconds, once all rows are read. */
void wf_note_edge_columns(wf_edge_list *list);

/* ---- Rows ---- */

/* Whether a direction shows that its column is lettered, as ESRI's and Geofabrik's are. There F is
 * forward, T backward and N closed, and not false, true and no. */
bool wf_is_way_letter(const char *text);

/* Sets `lettered` if the present row shows it. */
void wf_notice_letters(wf_edge_list *list);

/* Sets the way of terms that have their costs. Returns what is wrong with the text, or NULL. An
 * `inverse` column says whether edges are two-way. */
const char *wf_parse_way(const char *text, bool lettered, bool inverse, wf_edge_terms *terms);

/* Whether a row's empty direction leaves a doubt. */
static inline bool wf_lacks_way(const wf_edge_terms *terms, wf_edge_rule rule) {
    return !terms->way && !rule && !terms->each_way;
}

/* Reads and counts the present row. Without a column of costs, the cost is 1. */
wf_status wf_read_edge_terms(wf_edge_list *list, wf_edge_terms *terms);

/* Its id, which may be in `buffer`, or NULL. */
const char *wf_read_edge_id(wf_edge_list *list, wf_short_text *buffer);

/* wf_compare_length for the present row. */
void wf_compare_row_length(const wf_edge_list *list, const wf_link *link);

/* Adds a link's edges. `rule` holds where the terms tell no direction. */
wf_status wf_add_link(wf_graph_builder *builder, const wf_link *link, const wf_edge_terms *terms,
                      wf_edge_rule rule, wf_error *error);

/* ---- All rows ---- */

/* Refuses costs and directions that are probably not what the user means. It may make edges that
 * are listed in both directions one-way. */
wf_status wf_check_edges(wf_edge_list *list);

#endif
