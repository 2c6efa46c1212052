/* Edge lists as tables, GMNS link files among them. */
#include "io/graphs/graph.h"

#include "io/text/table.h"

#include <stdlib.h>
#include <string.h>

enum { FROM, TO, COST, DIRECTED, LABEL, BACK_COST };

static const char from_names[] =
    "from fromnodeid fromnode fromid source sourceid src u start startnode origin tail node1";
static const char to_names[] =
    "to tonodeid tonode toid target targetid dst v end endnode destination dest head node2";
static const char cost_names[] = "cost weight length distance dist traveltime time w lengthm "
                                 "lengthkm distancem distancekm km miles minutes seconds";

static const wf_schema schema = {
    .names = {[FROM] = from_names,
              [TO] = to_names,
              [COST] = cost_names,
              [DIRECTED] = "directed oneway",
              [LABEL] = "id edgeid linkid osmid",
              [BACK_COST] = "reversecost"},
    .needs = {1 << FROM | 1 << TO},
    .expected = "from and to",
};

bool wf_is_edge_list(const wf_source *source) {
    return wf_has_header(source, &schema) || wf_source_is_named(source, ".edges") ||
           wf_source_is_named(source, ".edgelist");
}

typedef struct edge_list {
    wf_dataset *dataset;
    wf_table table;
    wf_draft *draft;
} edge_list;

static wf_status read_end(edge_list *list, int column, wf_node *node) {
    const wf_table *table = &list->table;
    const char *id = NULL;
    wf_status status = wf_table_id(table, column, &id);
    if (status) {
        return status;
    }
    bool listed = list->draft->positions != NULL;
    *node = listed ? wf_ids_find(&list->dataset->ids, id) : wf_ids_intern(&list->dataset->ids, id);
    if (*node == WF_NO_NODE) {
        return listed ? wf_bad_line(table->source, table->error,
                                    "node %s is not in the file of nodes", wf_quoted(id).text)
                      : wf_no_memory(table->error);
    }
    return WF_OK;
}

static wf_status read_direction(const wf_table *table, wf_edge_rule rule, wf_edge *edge) {
    const char *text = wf_table_field(table, DIRECTED);
    if (!*text) {
        edge->one_way = rule == WF_EDGES_DIRECTED;
        return rule || !wf_table_has(table, DIRECTED)
                   ? WF_OK
                   : wf_bad_line(table->source, table->error,
                                 "column %s is empty; say --directed or --undirected for such rows",
                                 wf_quoted(table->titles[DIRECTED]).text);
    }
    int word = wf_word_index(text, "0 1 false true no yes f t n y 0.0 1.0");
    if (word < 0 && wf_is_one_of(text, "-1 reverse")) { /* as in OpenStreetMap */
        *edge = (wf_edge){edge->to, edge->from, edge->cost, true};
        return WF_OK;
    }
    edge->one_way = word % 2;
    return word >= 0 ? WF_OK
                     : wf_bad_line(table->source, table->error,
                                   "%s in column %s is none of 1, 0, true, false, yes and no",
                                   wf_quoted(text).text, wf_quoted(table->titles[DIRECTED]).text);
}

static wf_status read_edge(edge_list *list) {
    wf_table *table = &list->table;
    wf_edge edge = {.cost = 1};
    wf_status status = read_end(list, FROM, &edge.from);
    status = status ? status : read_end(list, TO, &edge.to);
    if (!status && wf_table_has(table, COST)) {
        status = wf_table_amount(table, COST, true, &edge.cost);
        if (status && table->error) {
            wf_error cause = *table->error;
            wf_explain(table->error, "%s (the edge from %s to %s)", cause.text,
                       wf_quoted(wf_table_field(table, FROM)).text,
                       wf_quoted(wf_table_field(table, TO)).text);
        }
    }
    status = status ? status : read_direction(table, list->dataset->options.edges, &edge);
    return status ? status : wf_add_edge(list->draft, edge, table->error);
}

/* Looks at the first row. */
static wf_status choose_costs(wf_loading *loading, const wf_table *table) {
    if (wf_table_has(table, BACK_COST)) {
        return wf_fail(table->error, WF_INVALID,
                       "column %s gives the way back a cost of its own; give each way a row, and "
                       "say --directed",
                       wf_quoted(table->titles[BACK_COST]).text);
    }
    if (wf_table_has(table, COST)) {
        wf_note(loading->dataset, "costs from", "column %s", wf_quoted(table->titles[COST]).text);
        return WF_OK;
    }
    int spare = wf_table_spare_number(table);
    if (spare >= 0) {
        return wf_bad_line(table->source, table->error,
                           "column %d holds numbers, but none is called cost, weight or length; "
                           "rename it or remove it",
                           spare + 1);
    }
    wf_note_reading(loading->dataset, "every edge costs 1");
    return WF_OK;
}

/* Whether the first row of a table that has no known header is a header of other names: it has a
 * word where a cost belongs, or words above numbers. */
static bool is_strange_header(const wf_table *table) {
    double number = 0;
    if (table->count == 3) {
        return !wf_scan_number(table->fields[2], ',', &number);
    }
    const char *below = wf_first_text(table->source);
    size_t length = strcspn(below, "\n");
    return table->count == 2 && length && strspn(below, "0123456789,;| \t") == length &&
           !wf_scan_number(table->fields[0], ',', &number) &&
           !wf_scan_number(table->fields[1], ',', &number);
}

static wf_status read_edges(wf_loading *loading, wf_draft *draft) {
    static const int order[] = {FROM, TO, COST};
    edge_list list = {
        loading->dataset, {.source = &loading->source, .error = loading->error}, draft};
    wf_table *table = &list.table;
    wf_status status = wf_table_start(table, &schema);
    if (!status && !table->width) {
        status = is_strange_header(table) ? wf_refuse_header(table, &schema)
                                          : wf_table_assume(table, &schema, order, 2, 3, false);
    }
    status = status ? status : choose_costs(loading, table);
    while (!status && table->count) {
        status = read_edge(&list);
        status = status ? status : wf_table_next(table);
    }
    draft->node_count = loading->dataset->ids.texts.count;
    return wf_table_finish(table, status);
}

wf_status wf_read_edges(wf_loading *loading) {
    if (!wf_ids_expect_numbers(&loading->dataset->ids, 2 * loading->source.filled_lines)) {
        return wf_no_memory(loading->error);
    }
    const char *path = loading->source.path;
    const char *slash = strrchr(path, '/');
    bool gmns = !strcmp(slash ? slash + 1 : path, "link.csv");
    char *usual = gmns ? wf_path_beside(path, "node.csv") : NULL;
    wf_draft draft = {0};
    wf_status status = gmns && !usual ? wf_no_memory(loading->error)
                                      : wf_read_nodes(loading, usual, wf_read_node_table, &draft);
    free(usual);
    if (!status && draft.positions && !loading->dataset->ids.texts.count) {
        status = wf_fail(loading->error, WF_INVALID, "the file of nodes has no column called id");
    }
    return wf_finish_graph(loading, &draft, status ? status : read_edges(loading, &draft));
}
