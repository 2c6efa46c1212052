/* Which columns of an edge list give the costs, the way back, the direction and the ids. */
#include "io/read/graphs/edges.h"

#include <string.h>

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
static wf_status pair_costs(wf_edge_list *list) {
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
static wf_status choose_direction(wf_edge_list *list) {
    const wf_text_table *table = &list->table;
    list->direction = WF_ROLES;
    for (wf_role role = WF_ROLE_TYPE; role >= WF_ROLE_DIRECTED; role--) {
        list->direction = wf_table_has(table, role) ? role : list->direction;
    }
    const char *const parts[] = {"direction", "oneway", "twoway", NULL};
    int unclear = wf_table_find(table, "dir dirflag dirtravel");
    unclear = unclear < 0 ? wf_table_find_unused(table, parts) : unclear;
    if (unclear < 0 || list->origin == WF_EDGES_OF_GRAPHML || list->signs[0] >= 0 ||
        list->direction < WF_ROLE_TYPE || list->dataset->options.edges ||
        table->chosen & WF_DIRECTION_ROLES || wf_table_has(table, WF_ROLE_REVERSE_COST)) {
        return WF_OK;
    }
    return wf_fail(table->error, WF_INVALID,
                   "column %s may tell which way edges run; say %s if 1 is one-way and 0 two-way, "
                   "or else --directed or --undirected",
                   wf_table_title(table, unclear).text,
                   wf_column_option(WF_ROLE_DIRECTED, table->header.fields[unclear]).text);
}

/* Ids are matched last and apart, so that they take no column from another role, even by a choice
 * that was meant for the farms. Of two columns with one name the first serves. */
static void choose_id(wf_edge_list *list) {
#define ID_NAMES "id edgeid linkid arcid segmentid gid osmid wayid objectid fid ogcfid"
    const char *names[WF_ROLES] = {
        [WF_ROLE_ID] = list->origin == WF_EDGES_OF_GRAPHML ? "osmid " ID_NAMES : ID_NAMES};
    wf_text_table *table = &list->table;
    wf_text_table apart = *table;
    wf_error twins;
    apart.error = &twins;
    apart.schema = &(wf_schema){.roles = WF_ROLE(ID), .names = names};
    (void)wf_table_match(&apart);
    table->chosen = apart.chosen;
    if (!wf_table_is_used(table, apart.columns[WF_ROLE_ID])) {
        table->columns[WF_ROLE_ID] = apart.columns[WF_ROLE_ID];
    }
}

wf_status wf_settle_edge_columns(wf_edge_list *list) {
    wf_text_table *table = &list->table;
    WF_TRY(pair_costs(list));
    WF_TRY(choose_direction(list));
    if (table->header.count) {
        choose_id(list);
    }
    list->length = wf_table_find(table, "lengthm distancem");
    list->length = list->length < 0 ? wf_table_find(table, "length distance") : list->length;
    list->length = list->length < 0 ? table->columns[WF_ROLE_COST] : list->length;
    return wf_table_watch(table);
}

wf_status wf_prepare_edge_columns(wf_edge_list *list) {
    static const wf_role order[] = {WF_ROLE_FROM, WF_ROLE_TO, WF_ROLE_COST};
    wf_text_table *table = &list->table;
    WF_TRY(wf_table_start(table));
    if (!table->width) {
        WF_TRY(is_strange_header(table) ? wf_refuse_header(table)
                                        : wf_table_assume(table, order, 2, 3));
    }
    list->numbered = wf_is_digit(*wf_table_field(table, WF_ROLE_FROM)) ||
                     wf_is_digit(*wf_table_field(table, WF_ROLE_TO));
    return wf_settle_edge_columns(list);
}

void wf_note_edge_columns(wf_edge_list *list) {
    wf_text_table *table = &list->table;
    if (list->direction != WF_ROLE_TYPE || list->ways[WF_UNSAID] == list->rows) {
        table->columns[WF_ROLE_TYPE] = -1; /* it told no direction, and so had no role */
    }
    wf_error columns;
    wf_table_describe(table, &columns);
    if (*columns.text) {
        wf_note(list->dataset, "columns", "%s", columns.text);
    }
    if (list->lettered) {
        wf_note_reading(list->dataset,
                        "in column %s, F or FT is forward, T or TF backward, and N closed",
                        wf_table_title(table, table->columns[WF_ROLE_DIRECTED]).text);
    }
    if (list->unnamed) {
        wf_note(list->dataset, "edges' ids",
                "%zu are empty or not UTF-8, and are their rows' numbers instead", list->unnamed);
    }
}
