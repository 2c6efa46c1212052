/* GraphML's edges, whose attributes are taken as the columns of an edge list. */
#include "io/read/streets/graphml/document.h"

#include "io/read/shapes/wkt.h"

#include <string.h>

/* The graph itself says which way edges run, so an attribute does only if the user names it. */
static const char *const names[WF_ROLES] = {
    [WF_ROLE_DIRECTED] = "", [WF_ROLE_TWO_WAY] = "", [WF_ROLE_TYPE] = ""};
static const wf_schema schema = {.roles = WF_EDGE_ROLES | WF_ROLE(GEOMETRY), .names = names};

typedef struct edge_reader {
    const wf_graphml *document;
    wf_edge_list list;
    wf_graphml_rows rows;
    wf_shape_list line; /* of the present edge */
    size_t weightless;
} edge_reader;

static wf_status read_end(const edge_reader *reader, size_t index, wf_node *node) {
    const char *id = wf_texts_get(&reader->document->ends, index);
    *node = wf_ids_find(&reader->document->nodes.ids, id);
    if (*node == WF_NO_NODE) {
        return wf_bad_line(&reader->rows.place, reader->list.table.error, "no node has the id %s",
                           wf_quoted(id).text);
    }
    return WF_OK;
}

static double gap(wf_position a, wf_position b) {
    return wf_straight_length(a, b, false);
}

/* An undirected graph's lines may run either way. Ends that are not at the nodes stay as bends. */
static void fit_line(wf_shape_list *line, const wf_position *nodes, wf_link *link) {
    wf_position *at = line->positions;
    size_t count = line->position_count;
    wf_position from = nodes[link->from];
    wf_position to = nodes[link->to];
    if (gap(at[0], to) + gap(at[count - 1], from) < gap(at[0], from) + gap(at[count - 1], to)) {
        wf_reverse_positions(at, count);
    }
    size_t first = at[0].x == from.x && at[0].y == from.y;
    size_t end = count - (at[count - 1].x == to.x && at[count - 1].y == to.y);
    link->bends = at + first;
    link->bend_count = end - first;
}

static wf_status read_shape(edge_reader *reader, wf_link *link) {
    const wf_text_table *table = &reader->list.table;
    const char *text = wf_table_field(table, WF_ROLE_GEOMETRY);
    link->street = reader->list.builder->positions != NULL;
    if (wf_is_blank_field(text)) {
        return WF_OK;
    }
    wf_status status = wf_parse_line_string(text, &reader->line);
    if (status == WF_NO_MEMORY) {
        return wf_no_memory(table->error);
    }
    if (status) {
        (void)wf_refuse_field(table, WF_ROLE_GEOMETRY,
                              "is not a line, such as LINESTRING (0 0, 3 4)");
        wf_explain_more(table->error, "; %s makes edges straight",
                        wf_column_option(WF_ROLE_GEOMETRY, "none").text);
        return status;
    }
    /* The nodes have been converted from a system whose angles are not degrees. */
    if (reader->list.builder->lonlat && wf_dataset_crs(reader->list.dataset)) {
        WF_TRY(wf_project_lonlat(reader->list.dataset, WF_TO, reader->line.positions,
                                 reader->line.position_count, table->error));
    }
    fit_line(&reader->line, reader->list.builder->positions, link);
    return WF_OK;
}

/* To networkx and Gephi, an edge without a weight weighs 1. */
static void fill_weight(edge_reader *reader) {
    static char one[] = "1";
    wf_text_table *table = &reader->list.table;
    int column = table->columns[WF_ROLE_COST];
    if (!*wf_row_field(&table->row, column) &&
        wf_is_one_of(wf_row_field(&table->header, column), "weight")) {
        table->row.fields[column] = one;
        reader->weightless++;
    }
}

static wf_status read_edge(edge_reader *reader, size_t index) {
    const wf_graphml *document = reader->document;
    wf_edge_list *list = &reader->list;
    wf_link link = {.row = index + 1};
    wf_edge_terms terms;
    wf_short_text buffer;
    WF_TRY(wf_recall_graphml_row(&reader->rows, index));
    WF_TRY(read_end(reader, 2 * index, &link.from));
    WF_TRY(read_end(reader, 2 * index + 1, &link.to));
    fill_weight(reader);
    WF_TRY(wf_read_edge_terms(list, &terms));
    WF_TRY(read_shape(reader, &link));
    wf_compare_row_length(list, &link);
    link.id = wf_read_edge_id(list, &buffer);
    if (document->edges.ids.texts.count && !wf_table_has(&list->table, WF_ROLE_ID) &&
        !wf_table_chose(&list->table, WF_ROLE_ID)) {
        link.id = wf_texts_get(&document->edges.ids.texts, index);
    }
    wf_edge_rule rule = list->dataset->options.edges;
    if (!terms.way && !terms.each_way) {
        terms.way = document->ways[index];
        rule = !rule && document->directed ? WF_EDGES_DIRECTED : rule;
    }
    return wf_add_link(list->builder, &link, &terms, rule, list->table.error);
}

static void note_edges(edge_reader *reader) {
    wf_edge_list *list = &reader->list;
    const wf_text_table *table = &list->table;
    const char *cost = wf_row_field(&table->header, table->columns[WF_ROLE_COST]);
    list->dataset->seconds = !strcmp(cost, "travel_time") && wf_is_from_osmnx(reader->document);
    if (reader->weightless) {
        wf_note_reading(list->dataset, "%zu of %zu edges have no weight, and cost 1",
                        reader->weightless, list->rows);
    }
    int flag = wf_table_find(table, "oneway isoneway directed");
    if (flag >= 0 && !reader->document->directed && !list->dataset->options.edges &&
        !(table->chosen & WF_DIRECTION_ROLES)) {
        wf_note_reading(list->dataset, "the graph is undirected (if %s tells directions, say %s)",
                        wf_table_title(table, flag).text,
                        wf_column_option(WF_ROLE_DIRECTED, table->header.fields[flag]).text);
    }
    wf_note_edge_columns(list);
}

static wf_status read_edges(edge_reader *reader) {
    wf_edge_list *list = &reader->list;
    size_t count = reader->document->edges.rows.count;
    WF_TRY(wf_open_graphml_rows(&reader->rows));
    if (!list->builder->positions) {
        list->table.columns[WF_ROLE_GEOMETRY] = -1;
    }
    WF_TRY(wf_settle_edge_columns(list));
    for (size_t i = 0; list->direction == WF_ROLE_DIRECTED && i < count; i++) {
        WF_TRY(wf_recall_graphml_row(&reader->rows, i));
        wf_notice_letters(list);
    }
    for (size_t i = 0; i < count; i++) {
        WF_TRY(read_edge(reader, i));
    }
    reader->rows.place.line = 0;
    WF_TRY(wf_check_edges(list));
    note_edges(reader);
    return WF_OK;
}

wf_status wf_read_graphml_edges(wf_loading *loading, const wf_graphml *document,
                                wf_graph_builder *builder) {
    edge_reader reader = {
        document,
        .list = {loading->dataset, {.schema = &schema}, builder, .origin = WF_EDGES_OF_GRAPHML},
        .rows = {loading, &document->edges, .table = &reader.list.table}};
    wf_status status = wf_close_graphml_rows(&reader.rows, read_edges(&reader));
    wf_shape_list_free(&reader.line);
    return status;
}
