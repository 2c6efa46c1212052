/* What an edge list's rows show once they have all been read. */
#include "io/read/graphs/edges.h"

#include <math.h>

/* GMNS tools write tolls as "cost", and Gephi gives every edge a "Weight" of 1. */
static bool costs_are_idle(const wf_edge_list *list) {
    const wf_text_table *table = &list->table;
    const char *title = wf_row_field(&table->header, table->columns[WF_ROLE_COST]);
    bool gmns = wf_table_find(table, "fromnodeid") >= 0 && wf_is_one_of(title, "cost");
    return 2 * list->zeros > list->rows || (gmns && list->zeros) ||
           (list->ones == list->rows && wf_is_one_of(title, "weight") &&
            wf_table_rival(table, WF_ROLE_COST) >= 0);
}

/* `other` is the title of a column that may hold the costs instead, or "none". */
static wf_status refuse_idle_costs(const wf_edge_list *list, const char *other) {
    const wf_text_table *table = &list->table;
    int cost = table->columns[WF_ROLE_COST];
    return wf_fail(table->error, WF_INVALID,
                   "column %s is %d in %zu of %zu rows, so it may not hold the costs; say %s or %s",
                   wf_table_title(table, cost).text, !list->zeros,
                   list->zeros ? list->zeros : list->ones, list->rows,
                   wf_column_option(WF_ROLE_COST, other).text,
                   wf_column_option(WF_ROLE_COST, table->header.fields[cost]).text);
}

/* Lines have their lengths, which are a rival to any column. */
static wf_status check_line_costs(const wf_edge_list *list) {
    const wf_text_table *table = &list->table;
    if (wf_table_chose(table, WF_ROLE_COST) || !wf_table_has(table, WF_ROLE_COST)) {
        return WF_OK;
    }
    if (costs_are_idle(list)) {
        return refuse_idle_costs(list, "none");
    }
    wf_note_reading(list->dataset, "costs are from column %s (for lengths, say %s)",
                    wf_table_title(table, table->columns[WF_ROLE_COST]).text,
                    wf_column_option(WF_ROLE_COST, "none").text);
    return WF_OK;
}

static wf_status check_costs(const wf_edge_list *list) {
    const wf_text_table *table = &list->table;
    if (!wf_table_has(table, WF_ROLE_COST)) {
        wf_note_reading(list->dataset, "every edge costs 1");
        return wf_table_check_unassigned(table, WF_ROLE_COST, table->error);
    }
    int cost = table->columns[WF_ROLE_COST];
    int rival = wf_table_rival(table, WF_ROLE_COST);
    int other = rival < 0 ? wf_table_unassigned(table, -1) : rival;
    if (wf_table_chose(table, WF_ROLE_COST) || other < 0) {
        return WF_OK;
    }
    if (costs_are_idle(list)) {
        return refuse_idle_costs(list, table->header.fields[other]);
    }
    if (rival >= 0) {
        wf_note_reading(list->dataset, "costs are from column %s",
                        wf_table_title(table, cost).text);
    }
    return WF_OK;
}

static wf_status refuse_uneven(const wf_edge_list *list, const wf_opposites *found) {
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
static wf_status settle_opposites(wf_edge_list *list) {
    const wf_text_table *table = &list->table;
    wf_edge_rule rule = list->dataset->options.edges;
    bool flagged = list->ways[WF_BOTH_WAYS] && list->direction == WF_ROLE_DIRECTED &&
                   wf_table_find(table, "oneway isoneway") == table->columns[WF_ROLE_DIRECTED];
    bool unsaid = list->ways[WF_UNSAID] == list->rows && !rule && wf_table_has(table, WF_ROLE_COST);
    if (!(flagged || unsaid) || rule == WF_EDGES_UNDIRECTED ||
        wf_table_has(table, WF_ROLE_REVERSE_COST)) {
        return WF_OK;
    }
    /* Two lines between the same junctions are two streets, unless osmnx has written them. */
    bool lines = list->origin == WF_EDGES_OF_LINES;
    if (lines && !(flagged && wf_table_find(table, "reversed") >= 0)) {
        return WF_OK;
    }
    wf_opposites found;
    WF_TRY(wf_find_opposites(list->builder, rule == WF_EDGES_DIRECTED, &found, table->error));
    bool osmnx = flagged && !found.single && wf_table_find(table, "osmid key reversed") >= 0;
    if (osmnx && !rule) {
        WF_TRY(wf_find_opposites(list->builder, true, &found, table->error));
    }
    if (osmnx || rule) {
        list->ways[WF_BOTH_WAYS] = found.single;
        return WF_OK;
    }
    if (unsaid && found.paired && found.single) {
        wf_note_reading(list->dataset,
                        "only some rows have an opposite (if the others are one-way, "
                        "say --directed)");
    }
    return lines || isnan(found.uneven.cost) ? WF_OK : refuse_uneven(list, &found);
}

/* The user's rule is for the rows that tell no direction, and there may be none. */
static wf_status check_rule(const wf_edge_list *list) {
    const wf_text_table *table = &list->table;
    wf_edge_rule rule = list->dataset->options.edges;
    size_t against = rule == WF_EDGES_DIRECTED ? list->ways[WF_BOTH_WAYS]
                                               : list->ways[WF_FORWARD] + list->ways[WF_BACKWARD];
    if (!rule || list->ways[WF_UNSAID] || !against || wf_table_has(table, WF_ROLE_REVERSE_COST)) {
        return WF_OK;
    }
    int column = list->signs[0] < 0 ? table->columns[list->direction] : list->signs[1];
    wf_error idle;
    wf_explain(&idle,
               "%s has no effect, as column %s gives every row's direction (to overrule it, "
               "add --column directed=none)",
               rule == WF_EDGES_DIRECTED ? "--directed" : "--undirected",
               wf_table_title(table, column).text);
    wf_note_reading(list->dataset, "%s", idle.text);
    return against < list->rows ? WF_OK : wf_fail(table->error, WF_INVALID, "%s", idle.text);
}

wf_status wf_check_edges(wf_edge_list *list) {
    WF_TRY(list->origin == WF_EDGES_OF_LINES ? check_line_costs(list) : check_costs(list));
    if (list->origin == WF_EDGES_OF_GRAPHML) { /* which leaves no doubt about directions */
        return WF_OK;
    }
    WF_TRY(settle_opposites(list));
    return check_rule(list);
}
