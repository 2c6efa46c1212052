/* GraphML. Nodes, edges and the graph's own data may come in any order, so document.c first keeps
 * them all, as rows whose columns are the keys. nodes.c and edges.c then read those as tables. */
#ifndef WF_IO_READ_STREETS_GRAPHML_DOCUMENT_H
#define WF_IO_READ_STREETS_GRAPHML_DOCUMENT_H

#include "io/read/graphs/edges.h"
#include "io/text/kept_rows.h"

/* The nodes or the edges. */
typedef struct wf_graphml_items {
    const char *element;
    wf_ids titles;         /* of the columns */
    wf_kept_rows defaults; /* one row */
    wf_kept_rows rows;     /* whose lines are their numbers, from 1 */
    wf_ids ids;            /* of the elements; none unless each has one of its own */
} wf_graphml_items;

/* Start from {0}. */
typedef struct wf_graphml {
    wf_graphml_items nodes;
    wf_graphml_items edges;
    wf_texts ends; /* each edge's source and target */
    uint8_t *ways; /* the wf_way that each states */
    size_t way_capacity;
    bool directed; /* by default */
    char *crs;     /* or NULL */
} wf_graphml;

/* Free the document even after a failure. */
wf_status wf_parse_graphml(const wf_source *source, wf_graphml *document, wf_error *error);
void wf_graphml_free(wf_graphml *document);

/* Items that are being read through a table. Start from {loading, items, table}, with a table that
 * has only its schema, and do not move it. */
typedef struct wf_graphml_rows {
    const wf_loading *loading;
    const wf_graphml_items *items;
    wf_text_table *table;
    wf_source place; /* its line is the number of the present item, or 0 */
    wf_row defaults;
} wf_graphml_rows;

/* Gives the table its header, and the columns their roles. */
wf_status wf_open_graphml_rows(wf_graphml_rows *rows);

static inline wf_status wf_recall_graphml_row(wf_graphml_rows *rows, size_t index) {
    return wf_recall_row(&rows->items->rows, index, &rows->defaults, rows->table);
}

/* As wf_table_finish. A fault is given the line of the present item. */
wf_status wf_close_graphml_rows(wf_graphml_rows *rows, wf_status status);

/* Gives the builder its nodes, with any positions, and the dataset their weights and any names that
 * stand in for their ids. */
wf_status wf_read_graphml_nodes(wf_loading *loading, const wf_graphml *document,
                                wf_graph_builder *builder);

wf_status wf_read_graphml_edges(wf_loading *loading, const wf_graphml *document,
                                wf_graph_builder *builder);

/* Whether osmnx has had a hand in the graph. */
static inline bool wf_is_from_osmnx(const wf_graphml *document) {
    return wf_ids_find(&document->edges.titles, "osmid") != WF_NO_NODE ||
           wf_ids_find(&document->edges.titles, "speed_kph") != WF_NO_NODE;
}

#endif
