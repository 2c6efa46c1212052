/* Edge lists as tables, by the conventions of pgRouting, osmnx, Gephi, GMNS and networkx. */
#include "io/read/graphs/graph.h"

#include "base/cpu.h"
#include "base/platform/strings.h"
#include "io/text/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ENDS (WF_ROLE(FROM) | WF_ROLE(TO))

static const wf_schema schema = {
    .roles = ENDS | WF_ROLE(COST) | WF_ROLE(REVERSE_COST) | WF_DIRECTION_ROLES,
    .needs = {ENDS},
    .expected = "from and to",
};

/* By its header, its name, or the dictionary with which networkx ends a row. */
wf_status wf_is_edge_list(const wf_source *source, bool *found, wf_error *error) {
    wf_status status = wf_has_header(source, &schema, found, error);
    *found |= wf_source_is_named(source, ".edges") || wf_source_is_named(source, ".edgelist");
    const char *first = wf_first_text(source);
    size_t length = strcspn(first, "\n");
    *found |= wf_memmem(first, length, "{'", 2) || wf_memmem(first, length, " {}", 3);
    return status;
}

typedef enum way { UNSAID, FORWARD, BACKWARD, BOTH_WAYS } way;

typedef struct edge_list {
    wf_dataset *dataset;
    wf_text_table table;
    wf_draft *draft;
    wf_role direction; /* the role that tells it, or WF_ROLES */
    int length;        /* a column that may be in metres, or -1 */
    int signs[2];      /* pgRouting's two costs, where they only tell the direction; else -1 */
    bool numbered;     /* the first edge's ids are numbers */
    size_t rows;
    size_t ways[BOTH_WAYS + 1]; /* how many rows say each */
    size_t zeros;               /* how many cost 0, and 1 */
    size_t ones;
} edge_list;

/* ---- A row ---- */

WF_INLINE wf_status read_end(edge_list *list, wf_role role, wf_node *node) {
    const wf_text_table *table = &list->table;
    wf_short_text buffer;
    const char *id = NULL;
    wf_status status = wf_table_id(table, role, &buffer, &id);
    if (status) {
        return status;
    }
    if (list->numbered && !wf_is_digit(*id) && wf_is_missing(id)) {
        return wf_refuse_field(table, role, "is a missing value, not an id");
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

/* Of the values that a column called "type" may have. */
static way way_of_type(const char *text) {
    wf_column_name name = wf_plain_name(text);
    if (wf_is_one_of(name.whole.text, "directed oneway")) {
        return FORWARD;
    }
    return wf_is_one_of(name.whole.text, "undirected mutual twoway") ? BOTH_WAYS : UNSAID;
}

/* A cost from another column runs the ways in which pgRouting's own are not negative. */
static wf_status read_signs(edge_list *list, wf_edge *edge, way *said) {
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
    *said = there < 0 ? BACKWARD : BOTH_WAYS;
    *said = back < 0 ? FORWARD : *said;
    edge->cost = there < 0 && back < 0 ? INFINITY : edge->cost;
    return WF_OK;
}

static wf_status read_way(const edge_list *list, way *said) {
    const wf_text_table *table = &list->table;
    *said = UNSAID;
    if (list->direction == WF_ROLES) {
        return WF_OK;
    }
    const char *text = wf_table_field(table, list->direction);
    bool inverse = list->direction == WF_ROLE_TWO_WAY;
    *said = wf_is_digit(*text) ? UNSAID : way_of_type(text);
    if (*said || list->direction == WF_ROLE_TYPE) {
        return WF_OK;
    }
    if (wf_is_one_of(text, "1 true yes t y 1.0")) {
        *said = inverse ? BOTH_WAYS : FORWARD;
    } else if (wf_is_one_of(text, "0 false no f n 0.0")) {
        *said = inverse ? FORWARD : BOTH_WAYS;
    } else if (wf_is_one_of(text, "forward both")) {
        *said = wf_is_one_of(text, "both") ? BOTH_WAYS : FORWARD;
    } else if (!inverse && wf_is_one_of(text, "-1 -1.0 reverse reversed backward")) {
        *said = BACKWARD;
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
static wf_status read_cost(edge_list *list, wf_role role, double *cost) {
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
static wf_status add_each_way(edge_list *list, wf_edge edge, way said) {
    edge.one_way = list->dataset->options.edges != WF_EDGES_UNDIRECTED;
    wf_edge back = {edge.to, edge.from, 0, edge.one_way};
    wf_status status = read_cost(list, WF_ROLE_REVERSE_COST, &back.cost);
    if (!status && !isnan(edge.cost) && said != BACKWARD) {
        status = wf_add_edge(list->draft, edge, list->table.error);
    }
    if (!status && !isnan(back.cost) && said != FORWARD) {
        status = wf_add_edge(list->draft, back, list->table.error);
    }
    return status;
}

static wf_status read_edge(edge_list *list) {
    wf_text_table *table = &list->table;
    wf_edge edge = {0};
    way said = UNSAID;
    wf_status status = read_end(list, WF_ROLE_FROM, &edge.from);
    status = status ? status : read_end(list, WF_ROLE_TO, &edge.to);
    status = status ? status : read_cost(list, WF_ROLE_COST, &edge.cost);
    if (!status) {
        status = list->signs[0] < 0 ? read_way(list, &said) : read_signs(list, &edge, &said);
    }
    if (status) {
        return status;
    }
    list->rows++;
    list->ways[said]++;
    list->zeros += edge.cost == 0;
    list->ones += edge.cost == 1;
    wf_table_tally(table);
    double length = 0;
    if (list->draft->may_be_lonlat &&
        wf_scan_number(wf_row_field(&table->row, list->length), ',', &length)) {
        wf_compare_length(list->draft, edge, length);
    }
    if (wf_table_has(table, WF_ROLE_REVERSE_COST)) {
        return add_each_way(list, edge, said);
    }
    if (said == BACKWARD) {
        edge = (wf_edge){edge.to, edge.from, edge.cost, true};
    }
    edge.one_way = said ? said != BOTH_WAYS : list->dataset->options.edges == WF_EDGES_DIRECTED;
    return wf_add_edge(list->draft, edge, table->error);
}

/* ---- The columns ---- */

/* Whether the first row of a table that has no known header is a header of other names: it has
 * words above numbers. */
static bool is_strange_header(const wf_text_table *table) {
    const wf_row *row = &table->row;
    const char *below = wf_first_text(table->source);
    size_t length = strcspn(below, "\n");
    return row->count == 2 && length && strspn(below, "0123456789,;| \t") == length &&
           !wf_is_number(row->fields[0]) && !wf_is_number(row->fields[1]);
}

/* The way back is in the same unit: reverse_length goes with length, and cost with reverse_cost. */
static wf_status pair_costs(edge_list *list) {
    static const char *const words[] = {"reverse", "rev", "back", "backward", "return"};
    wf_text_table *table = &list->table;
    list->signs[0] = list->signs[1] = -1;
    if (wf_table_chose(table, WF_ROLE_REVERSE_COST)) {
        return WF_OK;
    }
    const char *title = wf_row_field(&table->header, table->columns[WF_ROLE_COST]);
    wf_column_name name = wf_plain_name(title);
    for (size_t i = 0; *title && i < sizeof words / sizeof *words; i++) {
        char partners[4 * sizeof name.whole];
        (void)snprintf(partners, sizeof partners, "%s%s %s%s", words[i], name.whole.text,
                       name.whole.text, words[i]);
        if (wf_table_find(table, partners) >= 0) {
            table->columns[WF_ROLE_REVERSE_COST] = wf_table_find(table, partners);
            return WF_OK;
        }
    }
    if (!wf_table_has(table, WF_ROLE_REVERSE_COST) ||
        wf_is_one_of(name.whole.text, "cost forwardcost")) {
        return WF_OK;
    }
    list->signs[0] = wf_table_find(table, "cost forwardcost");
    if (list->signs[0] < 0) {
        return wf_fail(table->error, WF_INVALID,
                       "column %s is the way back for another column than that of the costs; say "
                       "--column reverse_cost=NAME or --column reverse_cost=none",
                       wf_table_title(table, table->columns[WF_ROLE_REVERSE_COST]).text);
    }
    list->signs[1] = table->columns[WF_ROLE_REVERSE_COST];
    table->columns[WF_ROLE_REVERSE_COST] = -1;
    return WF_OK;
}

/* A column such as "direction" may hold a flag, a bearing or the order of a shape's points. */
static wf_status choose_direction(edge_list *list) {
    const wf_text_table *table = &list->table;
    list->direction = WF_ROLE_DIRECTED;
    while (list->direction < WF_ROLES && !wf_table_has(table, list->direction)) {
        list->direction++;
    }
    const char *const parts[] = {"direction", "oneway", "twoway", NULL};
    int unclear = wf_table_find(table, "dir dirflag dirtravel");
    unclear = unclear < 0 ? wf_table_find_unused(table, parts) : unclear;
    if (unclear < 0 || list->signs[0] >= 0 || list->direction < WF_ROLE_TYPE ||
        list->dataset->options.edges || table->chosen & WF_DIRECTION_ROLES ||
        wf_table_has(table, WF_ROLE_REVERSE_COST)) {
        return WF_OK;
    }
    return wf_fail(table->error, WF_INVALID,
                   "column %s may tell which way edges run; say %s if 1 is one-way and 0 two-way, "
                   "or else --directed or --undirected",
                   wf_table_title(table, unclear).text,
                   wf_column_option(WF_ROLE_DIRECTED, table->header.fields[unclear]).text);
}

static wf_status prepare_columns(edge_list *list) {
    static const wf_role order[] = {WF_ROLE_FROM, WF_ROLE_TO, WF_ROLE_COST};
    wf_text_table *table = &list->table;
    wf_status status = wf_table_start(table);
    if (!status && !table->width) {
        status = is_strange_header(table) ? wf_refuse_header(table)
                                          : wf_table_assume(table, order, 2, 3);
    }
    status = status ? status : pair_costs(list);
    status = status ? status : choose_direction(list);
    if (status) {
        return status;
    }
    list->numbered = wf_is_digit(*wf_table_field(table, WF_ROLE_FROM)) ||
                     wf_is_digit(*wf_table_field(table, WF_ROLE_TO));
    list->length = wf_table_find(table, "lengthm distancem");
    list->length = list->length < 0 ? wf_table_find(table, "length distance") : list->length;
    list->length = list->length < 0 ? table->columns[WF_ROLE_COST] : list->length;
    return wf_table_watch(table);
}

/* ---- What the rows show once they have all been read ---- */

/* GMNS tools write tolls as "cost", and Gephi gives every edge a "Weight" of 1. */
static bool costs_are_idle(const edge_list *list) {
    const wf_text_table *table = &list->table;
    const char *title = wf_row_field(&table->header, table->columns[WF_ROLE_COST]);
    bool gmns = wf_table_find(table, "fromnodeid") >= 0 && wf_is_one_of(title, "cost");
    return 2 * list->zeros > list->rows || (gmns && list->zeros) ||
           (list->ones == list->rows && wf_is_one_of(title, "weight") &&
            wf_table_rival(table, WF_ROLE_COST) >= 0);
}

static wf_status check_costs(const edge_list *list) {
    const wf_text_table *table = &list->table;
    if (!wf_table_has(table, WF_ROLE_COST)) {
        wf_note_reading(list->dataset, "every edge costs 1");
        return wf_table_check_spare(table, WF_ROLE_COST, table->error);
    }
    int cost = table->columns[WF_ROLE_COST];
    int rival = wf_table_rival(table, WF_ROLE_COST);
    int other = rival < 0 ? wf_table_spare(table, -1) : rival;
    if (wf_table_chose(table, WF_ROLE_COST) || other < 0) {
        return WF_OK;
    }
    if (costs_are_idle(list)) {
        return wf_fail(
            table->error, WF_INVALID,
            "column %s is %d in %zu of %zu rows, so it may not hold the costs; say %s or "
            "%s",
            wf_table_title(table, cost).text, !list->zeros, list->zeros ? list->zeros : list->ones,
            list->rows, wf_column_option(WF_ROLE_COST, table->header.fields[other]).text,
            wf_column_option(WF_ROLE_COST, table->header.fields[cost]).text);
    }
    if (rival >= 0) {
        wf_note_reading(list->dataset, "costs are from column %s",
                        wf_table_title(table, cost).text);
    }
    return WF_OK;
}

static wf_status refuse_uneven(const edge_list *list, const wf_opposites *found) {
    const wf_texts *ids = &list->dataset->ids.texts;
    return wf_fail(
        list->table.error, WF_INVALID,
        "the row from %s to %s costs %s, but the opposite row %s; say --directed if each "
        "goes one way, or --undirected if the cheaper serves both ways",
        wf_quoted(wf_texts_get(ids, found->uneven.from)).text,
        wf_quoted(wf_texts_get(ids, found->uneven.to)).text,
        wf_number_text(found->uneven.cost).text, wf_number_text(found->dearer).text);
}

/* osmnx writes a row for each direction, and its oneway=False says only that the other is there. */
static wf_status settle_opposites(edge_list *list) {
    const wf_text_table *table = &list->table;
    wf_edge_rule rule = list->dataset->options.edges;
    bool flagged = list->ways[BOTH_WAYS] && list->direction == WF_ROLE_DIRECTED &&
                   wf_table_find(table, "oneway isoneway") == table->columns[WF_ROLE_DIRECTED];
    bool unsaid = list->ways[UNSAID] == list->rows && !rule && wf_table_has(table, WF_ROLE_COST);
    if (!(flagged || unsaid) || rule == WF_EDGES_UNDIRECTED ||
        wf_table_has(table, WF_ROLE_REVERSE_COST)) {
        return WF_OK;
    }
    wf_opposites found;
    wf_status status =
        wf_find_opposites(list->draft, rule == WF_EDGES_DIRECTED, &found, table->error);
    bool osmnx = flagged && !found.single && wf_table_find(table, "osmid key reversed") >= 0;
    if (!status && osmnx && !rule) {
        status = wf_find_opposites(list->draft, true, &found, table->error);
    }
    if (osmnx || rule) {
        list->ways[BOTH_WAYS] = found.single;
        return status;
    }
    if (!status && unsaid && found.paired && found.single) {
        wf_note_reading(list->dataset,
                        "only some rows have an opposite (if the others are one-way, "
                        "say --directed)");
    }
    return status || isnan(found.uneven.cost) ? status : refuse_uneven(list, &found);
}

/* The user's rule is for the rows that tell no direction, and there may be none. */
static wf_status check_rule(const edge_list *list) {
    const wf_text_table *table = &list->table;
    wf_edge_rule rule = list->dataset->options.edges;
    size_t against = rule == WF_EDGES_DIRECTED ? list->ways[BOTH_WAYS]
                                               : list->ways[FORWARD] + list->ways[BACKWARD];
    if (!rule || list->ways[UNSAID] || !against || wf_table_has(table, WF_ROLE_REVERSE_COST)) {
        return WF_OK;
    }
    wf_error idle;
    wf_explain(
        &idle,
        "%s has no effect, as column %s gives every row's direction (to overrule it, "
        "add --column directed=none)",
        rule == WF_EDGES_DIRECTED ? "--directed" : "--undirected",
        wf_table_title(table, list->signs[0] < 0 ? table->columns[list->direction] : list->signs[1])
            .text);
    wf_note_reading(list->dataset, "%s", idle.text);
    return against < list->rows ? WF_OK : wf_fail(table->error, WF_INVALID, "%s", idle.text);
}

static wf_status read_edges(wf_loading *loading, wf_draft *draft) {
    wf_dataset *dataset = loading->dataset;
    edge_list list = {.dataset = dataset,
                      .table = {&loading->source, loading->error, &schema, .attributes = true,
                                .is_node = wf_is_node_id, .context = dataset},
                      .draft = draft};
    wf_text_table *table = &list.table;
    wf_status status = prepare_columns(&list);
    while (!status && table->row.count) {
        status = read_edge(&list);
        status = status ? status : wf_table_next(table);
    }
    draft->node_count = dataset->ids.texts.count;
    status = status ? status : check_costs(&list);
    status = status ? status : settle_opposites(&list);
    status = status ? status : check_rule(&list);
    if (!status) {
        if (list.direction != WF_ROLE_TYPE || list.ways[UNSAID] == list.rows) {
            table->columns[WF_ROLE_TYPE] = -1;
        }
        wf_error columns;
        wf_table_describe(table, &columns);
        wf_note(dataset, "columns", "%s", columns.text);
    }
    return wf_table_finish(table, status);
}

wf_status wf_read_edges(wf_loading *loading) {
    if (!wf_ids_expect_numbers(&loading->dataset->ids, 2 * loading->source.filled_lines)) {
        return wf_no_memory(loading->error);
    }
    const char *path = loading->source.path;
    bool gmns = !strcmp(wf_base_name(path), "link.csv");
    char *usual = gmns ? wf_path_beside(path, "node.csv") : NULL;
    wf_draft draft = {0};
    wf_status status = gmns && !usual ? wf_no_memory(loading->error)
                                      : wf_read_nodes(loading, usual, wf_read_node_table, &draft);
    wf_free(usual);
    if (!status && draft.positions && !loading->dataset->ids.texts.count) {
        status = wf_fail(loading->error, WF_INVALID,
                         "the file of nodes has no column called id; say --column node=NAME");
    }
    status = status ? status : read_edges(loading, &draft);
    if (!status && !draft.positions && !loading->dataset->options.format) {
        status = wf_check_spellings(&loading->dataset->ids, loading->error);
    }
    return wf_finish_graph(loading, &draft, status);
}
