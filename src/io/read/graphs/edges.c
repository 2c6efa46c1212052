/* Edge lists as tables, by the conventions of pgRouting, osmnx, Gephi, GMNS and networkx. */
#include "io/read/graphs/edges.h"

#include "base/cpu.h"
#include "base/platform/strings.h"
#include "io/nodes/nodes.h"
#include "io/nodes/spellings.h"

#include <math.h>
#include <string.h>

#define ENDS (WF_ROLE(FROM) | WF_ROLE(TO))

static const wf_schema schema = {
    .roles = ENDS | WF_ROLE(COST) | WF_ROLE(REVERSE_COST) | WF_DIRECTION_ROLES,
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

/* Of the values that a column called "type" may have. */
static wf_way way_of_type(const char *text) {
    wf_column_name name = wf_plain_name(text);
    if (wf_is_one_of(name.whole.text, "directed oneway")) {
        return WF_FORWARD;
    }
    return wf_is_one_of(name.whole.text, "undirected mutual twoway") ? WF_BOTH_WAYS : WF_UNSAID;
}

/* A cost from another column runs the ways in which pgRouting's own are not negative. */
static wf_status read_signs(wf_edge_list *list, wf_edge *edge, wf_way *said) {
    wf_text_table *table = &list->table;
    double there = 0;
    double back = 0;
    if (!wf_table_number(table, wf_row_field(&table->row, list->signs[0]), &there) ||
        !wf_table_number(table, wf_row_field(&table->row, list->signs[1]), &back) ||
        (there >= 0 && back >= 0 && there != back)) {
        return wf_bad_line(
            table->source, table->error,
            "column %s gives the way back a cost of its own, which %s lacks; say "
            "--column reverse_cost=NAME, or --column reverse_cost=none to make every "
            "edge two-way",
            wf_table_title(table, list->signs[1]).text,
            wf_table_title(table, table->columns[WF_ROLE_COST]).text);
    }
    *said = there < 0 ? WF_BACKWARD : WF_BOTH_WAYS;
    *said = back < 0 ? WF_FORWARD : *said;
    edge->cost = there < 0 && back < 0 ? INFINITY : edge->cost;
    return WF_OK;
}

static wf_status read_way(const wf_edge_list *list, wf_way *said) {
    const wf_text_table *table = &list->table;
    *said = WF_UNSAID;
    if (list->direction == WF_ROLES) {
        return WF_OK;
    }
    const char *text = wf_table_field(table, list->direction);
    bool inverse = list->direction == WF_ROLE_TWO_WAY;
    *said = wf_is_digit(*text) ? WF_UNSAID : way_of_type(text);
    if (*said || list->direction == WF_ROLE_TYPE) {
        return WF_OK;
    }
    if (wf_is_one_of(text, "1 true yes t y 1.0")) {
        *said = inverse ? WF_BOTH_WAYS : WF_FORWARD;
    } else if (wf_is_one_of(text, "0 false no f n 0.0")) {
        *said = inverse ? WF_FORWARD : WF_BOTH_WAYS;
    } else if (wf_is_one_of(text, "forward both")) {
        *said = wf_is_one_of(text, "both") ? WF_BOTH_WAYS : WF_FORWARD;
    } else if (!inverse && wf_is_one_of(text, "-1 -1.0 reverse reversed backward")) {
        *said = WF_BACKWARD;
    } else if (*text && !wf_is_missing(text) && !wf_is_one_of(text, "unknown")) {
        return wf_refuse_field(table, list->direction, "is none of 1, 0, true, false, yes and no");
    } else if (!list->dataset->options.edges && !wf_table_has(table, WF_ROLE_REVERSE_COST)) {
        (void)wf_refuse_field(table, list->direction, "tells no direction");
        wf_explain_more(table->error, "; say --directed or --undirected for such rows");
        return WF_INVALID;
    }
    return WF_OK;
}

/* Beside a cost for the way back, a negative cost means no edge that way, and gives NaN. */
static wf_status read_cost(wf_edge_list *list, wf_role role, double *cost) {
    wf_text_table *table = &list->table;
    *cost = 1;
    if (!wf_table_has(table, role)) {
        return WF_OK;
    }
    if (wf_table_has(table, WF_ROLE_REVERSE_COST) &&
        wf_table_number(table, wf_table_field(table, role), cost) && *cost < 0) {
        *cost = NAN;
        return WF_OK;
    }
    wf_status status = wf_table_amount(table, role, true, cost);
    if (status) {
        wf_explain_more(table->error, " (the edge from %s to %s)",
                        wf_quoted(wf_table_field(table, WF_ROLE_FROM)).text,
                        wf_quoted(wf_table_field(table, WF_ROLE_TO)).text);
    }
    return status;
}

/* As in pgRouting, each cost is an edge, which runs both ways only if the user says so. */
static wf_status add_each_way(wf_edge_list *list, wf_edge edge, wf_way said) {
    edge.one_way = list->dataset->options.edges != WF_EDGES_UNDIRECTED;
    wf_edge back = {edge.to, edge.from, 0, edge.one_way};
    WF_TRY(read_cost(list, WF_ROLE_REVERSE_COST, &back.cost));
    if (!isnan(edge.cost) && said != WF_BACKWARD) {
        WF_TRY(wf_add_edge(list->builder, edge, list->table.error));
    }
    if (!isnan(back.cost) && said != WF_FORWARD) {
        WF_TRY(wf_add_edge(list->builder, back, list->table.error));
    }
    return WF_OK;
}

static wf_status read_edge(wf_edge_list *list) {
    wf_text_table *table = &list->table;
    wf_edge edge = {0};
    wf_way said = WF_UNSAID;
    WF_TRY(read_end(list, WF_ROLE_FROM, &edge.from));
    WF_TRY(read_end(list, WF_ROLE_TO, &edge.to));
    WF_TRY(read_cost(list, WF_ROLE_COST, &edge.cost));
    WF_TRY(list->signs[0] < 0 ? read_way(list, &said) : read_signs(list, &edge, &said));
    list->rows++;
    list->ways[said]++;
    list->zeros += edge.cost == 0;
    list->ones += edge.cost == 1;
    wf_table_tally(table);
    double length = 0;
    if (list->builder->may_be_lonlat &&
        wf_scan_number(wf_row_field(&table->row, list->length), ',', &length)) {
        wf_compare_length(list->builder, edge, length);
    }
    if (wf_table_has(table, WF_ROLE_REVERSE_COST)) {
        return add_each_way(list, edge, said);
    }
    if (said == WF_BACKWARD) {
        edge = (wf_edge){edge.to, edge.from, edge.cost, true};
    }
    edge.one_way = said ? said != WF_BOTH_WAYS : list->dataset->options.edges == WF_EDGES_DIRECTED;
    return wf_add_edge(list->builder, edge, table->error);
}

static wf_status read_rows(wf_edge_list *list) {
    wf_text_table *table = &list->table;
    WF_TRY(wf_prepare_edge_columns(list));
    while (table->row.count) {
        WF_TRY(read_edge(list));
        WF_TRY(wf_table_next(table));
    }
    list->builder->node_count = list->dataset->ids.texts.count;
    WF_TRY(wf_check_edges(list));
    if (list->direction != WF_ROLE_TYPE || list->ways[WF_UNSAID] == list->rows) {
        table->columns[WF_ROLE_TYPE] = -1; /* it told no direction, and so had no role */
    }
    wf_error columns;
    wf_table_describe(table, &columns);
    wf_note(list->dataset, "columns", "%s", columns.text);
    return WF_OK;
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
    WF_TRY(wf_table_finish(&list.table, read_rows(&list)));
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
