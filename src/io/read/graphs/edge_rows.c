/* What one row says of its edges: their costs, their direction and their id. */
#include "io/read/graphs/edges.h"

#include "base/cpu.h"

#include <math.h>

/* ---- Directions ---- */

/* Of the values that a column called "type" may have. */
static wf_way way_of_type(const char *text) {
    wf_column_name name = wf_plain_name(text);
    if (wf_is_one_of(name.whole.text, "directed oneway")) {
        return WF_FORWARD;
    }
    return wf_is_one_of(name.whole.text, "undirected mutual twoway") ? WF_BOTH_WAYS : WF_UNSAID;
}

bool wf_is_way_letter(const char *text) {
    return wf_is_one_of(text, "ft tf b");
}

static bool parse_letters(const char *text, wf_edge_terms *terms) {
    terms->way = WF_BOTH_WAYS;
    if (wf_is_one_of(text, "f ft")) {
        terms->way = WF_FORWARD;
    } else if (wf_is_one_of(text, "t tf")) {
        terms->way = WF_BACKWARD;
    } else if (wf_is_one_of(text, "n")) {
        terms->cost = isnan(terms->cost) ? NAN : INFINITY;
        terms->reverse_cost = isnan(terms->reverse_cost) ? NAN : INFINITY;
    } else {
        return wf_is_one_of(text, "b") || wf_is_blank_field(text);
    }
    return true;
}

static bool parse_words(const char *text, bool inverse, wf_way *said) {
    *said = wf_is_digit(*text) ? WF_UNSAID : way_of_type(text);
    if (*said) {
        return true;
    }
    if (wf_is_one_of(text, "1 true yes t y 1.0")) {
        *said = inverse ? WF_BOTH_WAYS : WF_FORWARD;
    } else if (wf_is_one_of(text, "0 false no f n 0.0")) {
        *said = inverse ? WF_FORWARD : WF_BOTH_WAYS;
    } else if (wf_is_one_of(text, "forward both")) {
        *said = wf_is_one_of(text, "both") ? WF_BOTH_WAYS : WF_FORWARD;
    } else if (!inverse && wf_is_one_of(text, "-1 -1.0 reverse reversed backward")) {
        *said = WF_BACKWARD;
    } else {
        return wf_is_blank_field(text) || wf_is_one_of(text, "unknown");
    }
    return true;
}

const char *wf_parse_way(const char *text, bool lettered, bool inverse, wf_edge_terms *terms) {
    if (lettered) {
        return parse_letters(text, terms) ? NULL : "is none of FT, TF, F, T, B and N";
    }
    return parse_words(text, inverse, &terms->way) ? NULL
                                                   : "is none of 1, 0, true, false, yes and no";
}

void wf_notice_letters(wf_edge_list *list) {
    list->lettered |= list->direction == WF_ROLE_DIRECTED &&
                      wf_is_way_letter(wf_table_field(&list->table, WF_ROLE_DIRECTED));
}

static wf_status read_way(wf_edge_list *list, wf_edge_terms *terms) {
    const wf_text_table *table = &list->table;
    if (list->direction == WF_ROLES) {
        return WF_OK;
    }
    const char *text = wf_table_field(table, list->direction);
    if (list->direction == WF_ROLE_TYPE) {
        terms->way = wf_is_digit(*text) ? WF_UNSAID : way_of_type(text);
        return WF_OK;
    }
    const char *fault =
        wf_parse_way(text, list->lettered, list->direction == WF_ROLE_TWO_WAY, terms);
    list->odd_way = fault || wf_lacks_way(terms, list->dataset->options.edges);
    if (!list->odd_way) {
        return WF_OK;
    }
    (void)wf_refuse_field(table, list->direction, fault ? fault : "tells no direction");
    if (!fault) {
        wf_explain_more(table->error, "; say --directed or --undirected for such rows");
    }
    return WF_INVALID;
}

/* A cost from another column runs the ways in which pgRouting's own are not negative. */
static wf_status read_signs(wf_edge_list *list, wf_edge_terms *terms) {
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
            wf_table_has(table, WF_ROLE_COST)
                ? wf_table_title(table, table->columns[WF_ROLE_COST]).text
                : "the length");
    }
    terms->way = there < 0 ? WF_BACKWARD : WF_BOTH_WAYS;
    terms->way = back < 0 ? WF_FORWARD : terms->way;
    terms->cost = there < 0 && back < 0 ? INFINITY : terms->cost;
    return WF_OK;
}

/* ---- Rows ---- */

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
    if (status && wf_table_has(table, WF_ROLE_FROM)) {
        wf_explain_more(table->error, " (the edge from %s to %s)",
                        wf_quoted(wf_table_field(table, WF_ROLE_FROM)).text,
                        wf_quoted(wf_table_field(table, WF_ROLE_TO)).text);
    }
    return status;
}

wf_status wf_read_edge_terms(wf_edge_list *list, wf_edge_terms *terms) {
    *terms = (wf_edge_terms){.each_way = wf_table_has(&list->table, WF_ROLE_REVERSE_COST)};
    WF_TRY(read_cost(list, WF_ROLE_COST, &terms->cost));
    list->zeros += terms->cost == 0;
    list->ones += terms->cost == 1;
    if (terms->each_way) {
        WF_TRY(read_cost(list, WF_ROLE_REVERSE_COST, &terms->reverse_cost));
    }
    WF_TRY(list->signs[0] < 0 ? read_way(list, terms) : read_signs(list, terms));
    list->rows++;
    list->ways[terms->way]++;
    wf_table_tally(&list->table);
    return WF_OK;
}

void wf_compare_row_length(const wf_edge_list *list, const wf_link *link) {
    double length = 0;
    if (list->builder->may_be_lonlat &&
        wf_scan_number(wf_row_field(&list->table.row, list->length), ',', &length)) {
        wf_compare_length(list->builder, (wf_edge){.from = link->from, .to = link->to}, length);
    }
}

/* An edge's id is only shown, so a bad one is no reason to refuse a map. */
const char *wf_read_edge_id(wf_edge_list *list, wf_short_text *buffer) {
    if (!wf_table_has(&list->table, WF_ROLE_ID)) {
        return NULL;
    }
    const char *id = wf_table_field(&list->table, WF_ROLE_ID);
    const char *end = id;
    while (wf_is_digit(*end)) {
        end++;
    }
    if (end > id && !*end) {
        return id;
    }
    if (!*id || !wf_is_utf8(id)) {
        list->unnamed++;
        return NULL;
    }
    const char *whole = wf_whole_id(id, buffer);
    return whole ? whole : id;
}

/* ---- Edges ---- */

WF_INLINE wf_status add_edge(wf_graph_builder *builder, const wf_link *link, bool backward,
                             double cost, bool one_way, wf_error *error) {
    wf_edge edge = {backward ? link->to : link->from, backward ? link->from : link->to, cost,
                    one_way};
    WF_TRY(wf_add_edge(builder, edge, error));
    if (link->street) {
        WF_TRY(wf_shape_edge(builder, link->bends, link->bend_count, error));
        wf_position *bends = builder->bends + builder->first_bend[builder->edge_count - 1];
        wf_reverse_positions(bends, backward ? link->bend_count : 0);
    }
    return wf_name_edge_by_row(builder, link->id, link->row, error);
}

wf_status wf_add_link(wf_graph_builder *builder, const wf_link *link, const wf_edge_terms *terms,
                      wf_edge_rule rule, wf_error *error) {
    wf_way way = terms->way;
    if (!terms->each_way) {
        bool one_way = way ? way != WF_BOTH_WAYS : rule == WF_EDGES_DIRECTED;
        return add_edge(builder, link, way == WF_BACKWARD, terms->cost, one_way, error);
    }
    /* As in pgRouting, each cost is an edge, which runs both ways only if the user says so. */
    bool one_way = rule != WF_EDGES_UNDIRECTED;
    if (!isnan(terms->cost) && way != WF_BACKWARD) {
        WF_TRY(add_edge(builder, link, false, terms->cost, one_way, error));
    }
    if (!isnan(terms->reverse_cost) && way != WF_FORWARD) {
        WF_TRY(add_edge(builder, link, true, terms->reverse_cost, one_way, error));
    }
    return WF_OK;
}
