/* Edge lists as tables, by the conventions of pgRouting, osmnx, Gephi, GMNS and networkx. */
#include "io/read/graphs/edges.h"

#include "base/cpu.h"
#include "base/platform/strings.h"
#include "io/nodes/nodes.h"
#include "io/nodes/spellings.h"

#include <string.h>

#define ENDS (WF_ROLE(FROM) | WF_ROLE(TO))

static const wf_schema schema = {
    .roles = ENDS | WF_EDGE_ROLES,
    .needs = {ENDS},
    .expected = "from and to",
};

/* By its header, or by the dictionary with which networkx ends a row. */
wf_status wf_is_edge_list(const wf_source *source, bool *found, wf_error *error) {
    WF_TRY(wf_has_header(source, &schema, found, error));
    const char *first = wf_first_text(source);
    size_t length = strcspn(first, "\n");
    *found |= wf_memmem(first, length, "{'", 2) || wf_memmem(first, length, " {}", 3);
    return WF_OK;
}

WF_INLINE wf_status read_end(wf_edge_list *list, wf_role role, wf_node *node) {
    const wf_text_table *table = &list->table;
    wf_short_text buffer;
    const char *id = NULL;
    WF_TRY(wf_table_id(table, role, &buffer, &id));
    if (list->numbered && !wf_is_digit(*id) && wf_is_missing(id)) {
        return wf_refuse_field(table, role, "is a missing value, not an id");
    }
    bool has_node_file = list->builder->positions != NULL;
    if (!has_node_file) {
        *node = wf_ids_intern(&list->dataset->ids, id);
        return *node == WF_NO_NODE ? wf_no_memory(table->error) : WF_OK;
    }
    *node = wf_ids_find(&list->dataset->ids, id);
    if (*node == WF_NO_NODE) {
        return wf_bad_line(table->source, table->error, "node %s is not in the file of nodes",
                           wf_quoted(id).text);
    }
    return WF_OK;
}

static wf_status read_edge(wf_edge_list *list) {
    wf_link link = {0};
    wf_edge_terms terms;
    wf_short_text buffer;
    WF_TRY(read_end(list, WF_ROLE_FROM, &link.from));
    WF_TRY(read_end(list, WF_ROLE_TO, &link.to));
    WF_TRY(wf_read_edge_terms(list, &terms));
    wf_compare_row_length(list, &link);
    link.id = wf_read_edge_id(list, &buffer);
    link.row = list->rows;
    return wf_add_link(list->builder, &link, &terms, list->dataset->options.edges,
                       list->table.error);
}

/* After a direction that could not be read, looks for letters from that row on. */
static void look_for_letters(wf_edge_list *list) {
    wf_text_table *table = &list->table;
    wf_error *error = table->error;
    wf_error later;
    table->error = &later;
    do {
        wf_notice_letters(list);
    } while (!list->lettered && !wf_table_next(table) && table->row.count);
    table->error = error;
}

static wf_status read_rows(wf_edge_list *list) {
    wf_text_table *table = &list->table;
    WF_TRY(wf_prepare_edge_columns(list));
    while (table->row.count) {
        wf_status status = read_edge(list);
        if (status) {
            if (list->odd_way) {
                look_for_letters(list);
            }
            return status;
        }
        WF_TRY(wf_table_next(table));
    }
    list->builder->node_count = list->dataset->ids.texts.count;
    WF_TRY(wf_check_edges(list));
    wf_note_edge_columns(list);
    return WF_OK;
}

/* Letters such as FT change what the rows above them meant, so such a list is read again. */
static wf_status read_list(const wf_edge_list *fresh) {
    wf_source start = *fresh->table.source;
    wf_edge_list list = *fresh;
    wf_status status = wf_table_finish(&list.table, read_rows(&list));
    if (!list.lettered) {
        return status;
    }
    list = *fresh;
    list.lettered = true;
    *list.table.source = start;
    list.builder->edge_count = 0;
    wf_texts_free(&list.builder->edge_ids);
    return wf_table_finish(&list.table, read_rows(&list));
}

/* GMNS keeps node.csv beside link.csv. */
static wf_status read_node_file(wf_loading *loading, wf_graph_builder *builder) {
    const char *path = loading->source.path;
    char *usual = NULL;
    if (!strcmp(wf_base_name(path), "link.csv")) {
        usual = wf_path_beside(path, "node.csv");
        if (!usual) {
            return wf_no_memory(loading->error);
        }
    }
    wf_status status = wf_read_nodes(loading, usual, wf_read_node_table, builder);
    wf_free(usual);
    if (!status && builder->positions && !loading->dataset->ids.texts.count) {
        return wf_fail(loading->error, WF_INVALID,
                       "the file of nodes has no column called id; say --column node=NAME");
    }
    return status;
}

static wf_status read_graph(wf_loading *loading, wf_graph_builder *builder) {
    wf_dataset *dataset = loading->dataset;
    /* A line brings at most two nodes, so that is as far as consecutive numbers can go. */
    if (!wf_ids_expect_numbers(&dataset->ids, 2 * loading->source.filled_lines)) {
        return wf_no_memory(loading->error);
    }
    WF_TRY(read_node_file(loading, builder));
    wf_edge_list list = {.dataset = dataset,
                         .table = {&loading->source, loading->error, &schema, .attributes = true,
                                   .is_node = wf_is_node_id, .context = dataset},
                         .builder = builder};
    WF_TRY(read_list(&list));
    if (builder->positions || dataset->options.format) {
        return WF_OK;
    }
    return wf_check_spellings(&dataset->ids, "node", "--format edges", loading->error);
}

wf_status wf_read_edges(wf_loading *loading) {
    wf_graph_builder builder = {0};
    wf_status status = read_graph(loading, &builder);
    return wf_finish_graph(loading, &builder, status);
}
