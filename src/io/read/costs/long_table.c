/* Tables with a row for each pair of a farm and a site, by the conventions of QGIS, QNEAT3, ArcGIS,
 * pgRouting and r5. */
#include "io/read/costs/costs.h"

#include "io/nodes/spellings.h"
#include "io/read/places/record_reader.h"

#include <math.h>
#include <string.h>

#define ENDS (WF_ROLE(FROM) | WF_ROLE(TO))

/* An edge list does not know most of these. A farm and a site of one id are not one node, so such a
 * table must not pass for a graph. */
static const char from_names[] = "from fromid originoid originid inputid origin originname source "
                                 "sourceid startvid farm farmid";
static const char to_names[] = "to toid destinationoid destinationid destinatio targetid "
                               "destination destid dest destinationname target endvid site siteid";
static const char *const names[WF_ROLES] = {
    [WF_ROLE_FROM] = from_names,
    [WF_ROLE_TO] = to_names,
    [WF_ROLE_COST] = "cost totalcost aggcost",
};

static const wf_schema schema = {
    .roles = ENDS | WF_ROLE(COST) | WF_ROLE(WEIGHT) | WF_ROLE(LOAD),
    .needs = {ENDS},
    .expected = "from, to and cost",
    .names = names,
};

typedef struct pair {
    wf_node farm;
    wf_node site;
    double cost;
    size_t line;
} pair;

typedef struct long_table {
    wf_cost_reading *reading;
    wf_text_table table;
    pair *pairs;
    size_t count;
    size_t capacity;
} long_table;

wf_status wf_is_long_table(const wf_source *source, bool *found, wf_error *error) {
    return wf_has_header(source, &schema, found, error);
}

/* ---- Columns ---- */

/* ArcGIS has a Total_ column for each thing that it adds up along a route. */
static bool may_be_cost(const wf_column_name *name) {
    const char *text = name->whole.text;
    if (wf_role_rank(WF_ROLE_WEIGHT, name) >= 0) {
        return false;
    }
    if (wf_starts_with(text, "total")) {
        return !strstr(text, "pop") && !strstr(text, "demand") && !strstr(text, "weight");
    }
    return wf_role_rank(WF_ROLE_COST, name) >= 0 || wf_name_rank("duration", name) >= 0 ||
           wf_starts_with(text, "traveltime");
}

/* Without a column that is called the cost, there must be just one that could be. */
static wf_status find_cost(wf_text_table *table) {
    if (wf_table_has(table, WF_ROLE_COST)) {
        return WF_OK;
    }
    char **titles = table->header.fields;
    int found = -1;
    for (int column = 0; (size_t)column < table->header.count; column++) {
        wf_column_name name = wf_plain_name(titles[column]);
        if (wf_table_is_used(table, column) || !may_be_cost(&name)) {
            continue;
        }
        if (found >= 0) {
            return wf_fail(table->error, WF_INVALID, "two columns may hold the costs; say %s or %s",
                           wf_column_option(WF_ROLE_COST, titles[found]).text,
                           wf_column_option(WF_ROLE_COST, titles[column]).text);
        }
        found = column;
    }
    if (found < 0 || wf_table_chose(table, WF_ROLE_COST)) {
        wf_explain(table->error, "no column is known to hold the costs; say --column cost=NAME");
        wf_explain_missed_title(table, &table->header, WF_ROLE(COST), table->error);
        return WF_INVALID;
    }
    table->columns[WF_ROLE_COST] = found;
    return WF_OK;
}

/* What such tools write beside the cost, and is no farm's weight. */
static bool describes_pair(const wf_column_name *name) {
    const char *text = name->whole.text;
    return may_be_cost(name) || wf_ends_with(text, "cost") || wf_name_rank(from_names, name) >= 0 ||
           wf_name_rank(to_names, name) >= 0 ||
           wf_is_one_of(text + name->last_word, "x y lon lat") ||
           wf_is_one_of(text, "destinationrank destinat1 destinat2 rank shapelength shapeleng "
                              "name capacity openingcost");
}

static void note_columns(const long_table *list) {
    const wf_text_table *table = &list->table;
    wf_dataset *dataset = list->reading->dataset;
    wf_short_text from = wf_table_title(table, table->columns[WF_ROLE_FROM]);
    wf_short_text to = wf_table_title(table, table->columns[WF_ROLE_TO]);
    wf_short_text cost = wf_table_title(table, table->columns[WF_ROLE_COST]);
    wf_note_reading(dataset, "%zu farms in column %s, %zu sites in %s, and costs in %s",
                    wf_farm_count(list->reading), from.text, wf_site_count(list->reading), to.text,
                    cost.text);
    wf_note_idle_terms(dataset, table);
}

static wf_status prepare_columns(long_table *list) {
    wf_text_table *table = &list->table;
    WF_TRY(find_cost(table));
    wf_note_weight_column(list->reading, table);
    WF_TRY(wf_table_watch(table));
    for (int column = 0; (size_t)column < table->header.count; column++) {
        wf_column_name name = wf_plain_name(table->header.fields[column]);
        if (describes_pair(&name)) {
            wf_table_unwatch(table, column);
        }
    }
    return WF_OK;
}

/* ---- Rows ---- */

static wf_status read_end(const wf_text_table *table, wf_role role, wf_ids *ids, wf_node *number) {
    const char *id = NULL;
    WF_TRY(wf_table_text(table, role, &id));
    *number = wf_ids_intern(ids, id);
    return *number == WF_NO_NODE ? wf_no_memory(table->error) : WF_OK;
}

static wf_status read_pair(long_table *list) {
    wf_cost_reading *reading = list->reading;
    wf_text_table *table = &list->table;
    if (!wf_reserve(list->pairs, list->capacity, list->count + 1)) {
        return wf_no_memory(table->error);
    }
    pair *added = &list->pairs[list->count++];
    size_t known = wf_farm_count(reading);
    added->line = table->source->line;
    WF_TRY(read_end(table, WF_ROLE_FROM, &reading->farms, &added->farm));
    WF_TRY(read_end(table, WF_ROLE_TO, &reading->dataset->ids, &added->site));
    if ((size_t)table->columns[WF_ROLE_COST] >= table->row.span) {
        return wf_bad_line(table->source, table->error, "the row ends before its cost");
    }
    WF_TRY(wf_read_pair_cost(table, &added->cost));
    wf_table_tally(table);
    return wf_read_farm_amounts(reading, table, added->farm, added->farm == known);
}

static wf_status refuse_repeat(const long_table *list, const pair *later) {
    const wf_cost_reading *reading = list->reading;
    const pair *first = list->pairs;
    while (first->farm != later->farm || first->site != later->site) {
        first++;
    }
    wf_explain(reading->error, "the cost from %s to %s is %s, but %s on line %zu",
               wf_quoted(wf_texts_get(&reading->farms.texts, later->farm)).text,
               wf_quoted(wf_texts_get(&reading->dataset->ids.texts, later->site)).text,
               wf_number_text(later->cost).text, wf_number_text(first->cost).text, first->line);
    wf_name_place("line", later->line, reading->error);
    return WF_INVALID;
}

/* The cell of a farm's cost to the site of the same id, or NULL. */
static double *own_pair(const wf_cost_reading *reading, size_t farm) {
    wf_node site = wf_ids_find(&reading->dataset->ids, wf_texts_get(&reading->farms.texts, farm));
    return site == WF_NO_NODE ? NULL : &reading->costs[farm * wf_site_count(reading) + site];
}

/* Between the places of one layer, QGIS and pgRouting leave out each one's pair with itself. Where
 * other pairs are missing too, farms and sites may just as well be numbered alike. Missing pairs
 * are still NaN. */
static wf_status fill_diagonal(const wf_cost_reading *reading, size_t pair_count) {
    size_t count = wf_farm_count(reading);
    if (count != wf_site_count(reading)) {
        return WF_OK;
    }
    for (size_t farm = 0; farm < count; farm++) {
        const double *own = own_pair(reading, farm);
        if (!own || !isnan(*own)) {
            return WF_OK;
        }
    }
    if (pair_count < count * (count - 1)) {
        return wf_fail(reading->error, WF_INVALID,
                       "the farms and the sites have the same ids, but no id has a cost to itself; "
                       "add such rows, with 0 if they are the same places and with inf if not");
    }
    for (size_t farm = 0; farm < count; farm++) {
        *own_pair(reading, farm) = 0;
    }
    wf_note_reading(reading->dataset, "each place's cost to itself is left out, and counts as 0");
    return WF_OK;
}

static wf_status fill_matrix(const long_table *list) {
    wf_cost_reading *reading = list->reading;
    size_t sites = wf_site_count(reading);
    WF_TRY(wf_check_pairs(sites, wf_farm_count(reading), reading->error));
    size_t size = sites * wf_farm_count(reading);
    double *costs = wf_allocate(size, sizeof *costs);
    if (!costs) {
        return wf_no_memory(reading->error);
    }
    reading->costs = costs;
    for (size_t i = 0; i < size; i++) {
        costs[i] = NAN;
    }
    size_t given = 0;
    for (const pair *each = list->pairs; each < list->pairs + list->count; each++) {
        double *cost = &costs[each->farm * sites + each->site];
        if (!isnan(*cost) && *cost != each->cost) {
            return refuse_repeat(list, each);
        }
        given += isnan(*cost) != 0;
        *cost = each->cost;
    }
    WF_TRY(fill_diagonal(reading, given));
    for (size_t i = 0; i < size; i++) {
        costs[i] = isnan(costs[i]) ? INFINITY : costs[i];
    }
    return WF_OK;
}

/* A slip in one row would take a pair from its farm or site. Whoever names the column vouches for
 * its ids. */
static wf_status check_spellings(const wf_text_table *table, wf_role role, const char *kind,
                                 const wf_ids *ids) {
    if (wf_table_chose(table, role)) {
        return WF_OK;
    }
    const char *title = table->header.fields[table->columns[role]];
    return wf_check_spellings(ids, kind, wf_column_option(role, title).text, table->error);
}

static wf_status read_rows(long_table *list) {
    wf_text_table *table = &list->table;
    WF_TRY(wf_table_start_with_header(table));
    WF_TRY(prepare_columns(list));
    while (table->row.count) {
        WF_TRY(read_pair(list));
        WF_TRY(wf_table_next(table));
    }
    WF_TRY(check_spellings(table, WF_ROLE_FROM, "farm", &list->reading->farms));
    WF_TRY(check_spellings(table, WF_ROLE_TO, "site", &list->reading->dataset->ids));
    (void)wf_table_check_unassigned(table, WF_ROLE_WEIGHT, &list->reading->doubt);
    note_columns(list);
    return fill_matrix(list);
}

static bool is_farm_or_site(const void *context, const char *id) {
    const wf_cost_reading *reading = context;
    return wf_ids_find(&reading->farms, id) != WF_NO_NODE ||
           wf_ids_find(&reading->dataset->ids, id) != WF_NO_NODE;
}

wf_status wf_read_long_table(wf_cost_reading *reading) {
    long_table list = {.reading = reading,
                       .table = {&reading->source, reading->error, &schema,
                                 .is_node = is_farm_or_site, .context = reading}};
    wf_status status = wf_table_finish(&list.table, read_rows(&list));
    wf_free(list.pairs);
    return status;
}
