/* The farms of a table of costs, weighed by its own columns or by a file that is joined to it. */
#include "io/read/costs/costs.h"

#include <math.h>
#include <string.h>

typedef struct joining {
    wf_cost_reading *reading;
    wf_point_records records; /* empty without a file */
    wf_node *rows;            /* for each record */
    size_t own_rows;          /* that the table itself has */
} joining;

/* ---- Which row each record is ---- */

/* A number may have been saved as a float in one file and whole in the other. */
static wf_node find_row(const wf_ids *farms, const char *id) {
    wf_node row = wf_ids_find(farms, id);
    wf_short_text buffer;
    const char *whole = row == WF_NO_NODE ? wf_whole_id(id, &buffer) : NULL;
    return whole ? wf_ids_find(farms, whole) : row;
}

/* An array has no ids, so a file that has its own must be in the array's order. */
static wf_status join_in_order(joining *join) {
    wf_cost_reading *reading = join->reading;
    const wf_texts *ids = &join->records.ids;
    if (join->records.count != join->own_rows) {
        return wf_fail(reading->error, WF_INVALID,
                       "has %zu farms, but the array has %zu rows, one for each in the same order",
                       join->records.count, join->own_rows);
    }
    size_t numbers = 0;
    size_t in_place = 0;
    for (wf_node i = 0; i < join->own_rows; i++) {
        wf_node row = ids->count ? find_row(&reading->farms, wf_texts_get(ids, i)) : i;
        numbers += row != WF_NO_NODE;
        in_place += row == i;
        join->rows[i] = i;
    }
    if (numbers == join->own_rows && in_place < numbers) {
        return wf_fail(reading->error, WF_INVALID,
                       "the ids may be the numbers of the array's rows, but are in another order; "
                       "sort them, or say --column id=none to go by the file's order");
    }
    wf_note_reading(reading->dataset, "the rows are the farms in the order of their file");
    return WF_OK;
}

static wf_status refuse_absent(const joining *join, const uint8_t *seen) {
    const wf_cost_reading *reading = join->reading;
    size_t absent = 0;
    size_t first = 0;
    for (size_t row = join->own_rows; row-- > 0;) {
        absent += !seen[row];
        first = seen[row] ? first : row;
    }
    if (!absent) {
        return WF_OK;
    }
    wf_explain(reading->error, "lacks %zu of the %zu farms in the table of costs, such as %s",
               absent, join->own_rows, wf_quoted(wf_texts_get(&reading->farms.texts, first)).text);
    if (absent < join->own_rows) {
        wf_explain_more(reading->error, "; give a farm the weight 0 if it is not to count");
    } else {
        wf_explain_more(reading->error,
                        "; its own first id is %s, and --column id=NAME takes them from another "
                        "column",
                        wf_quoted(wf_texts_get(&join->records.ids, 0)).text);
    }
    return WF_INVALID;
}

static wf_status match_ids(joining *join, uint8_t *seen) {
    wf_cost_reading *reading = join->reading;
    const wf_texts *ids = &join->records.ids;
    for (size_t i = 0; i < ids->count; i++) {
        const char *id = wf_texts_get(ids, i);
        wf_node row = find_row(&reading->farms, id);
        row = row == WF_NO_NODE ? wf_ids_intern(&reading->farms, id) : row;
        if (row == WF_NO_NODE) {
            return wf_no_memory(reading->error);
        }
        if (seen[row]) {
            wf_explain(reading->error, "two farms have the id %s", wf_quoted(id).text);
            return wf_name_record(WF_INVALID, &join->records, i, reading->error);
        }
        seen[row] = 1;
        join->rows[i] = row;
    }
    return refuse_absent(join, seen);
}

/* Tools leave out the origins that reach nothing. */
static wf_status add_rows(const joining *join) {
    wf_cost_reading *reading = join->reading;
    size_t farms = wf_farm_count(reading);
    size_t sites = wf_site_count(reading);
    if (farms == join->own_rows) {
        return WF_OK;
    }
    WF_TRY(wf_check_pairs(sites, farms, reading->error));
    double *costs = wf_reallocate(reading->costs, farms * sites, sizeof *costs);
    if (!costs) {
        return wf_no_memory(reading->error);
    }
    reading->costs = costs;
    for (size_t i = join->own_rows * sites; i < farms * sites; i++) {
        costs[i] = INFINITY;
    }
    wf_note_reading(reading->dataset,
                    "farms that are not in the table of costs have no route: %zu, such as %s",
                    farms - join->own_rows,
                    wf_quoted(wf_texts_get(&reading->farms.texts, join->own_rows)).text);
    return WF_OK;
}

static wf_status join_by_id(joining *join) {
    wf_error *error = join->reading->error;
    if (!join->records.ids.count) {
        for (size_t i = 0; i < join->records.count; i++) {
            if (!wf_texts_add(&join->records.ids, wf_number_text((double)i + 1).text)) {
                return wf_no_memory(error);
            }
        }
        wf_note_reading(join->reading->dataset,
                        "the farms' file has no ids, so its rows count from 1");
    }
    uint8_t *seen = wf_calloc(join->own_rows + join->records.count, 1);
    wf_status status = seen ? match_ids(join, seen) : wf_no_memory(error);
    wf_free(seen);
    return status ? status : add_rows(join);
}

static wf_status join_file(joining *join, const char *path) {
    wf_cost_reading *reading = join->reading;
    wf_point_records *records = &join->records;
    wf_source source = {0};
    wf_status status = wf_open_input(reading->dataset, path, &source, reading->error);
    if (!status) {
        status = wf_read_point_records(reading->dataset, &source, WF_RECORDS_FARMS, records,
                                       reading->error);
    }
    wf_source_close(&source);
    WF_TRY(status);
    if (*records->doubt.text && !reading->weighed) {
        return wf_fail(reading->error, WF_INVALID, "%s", records->doubt.text);
    }
    join->rows = wf_allocate(records->count, sizeof *join->rows);
    if (!join->rows) {
        return wf_no_memory(reading->error);
    }
    /* As in a table that `wayfield matrix` wrote, a farm without an id goes by its node. */
    if (!records->ids.count && records->nodes.count) {
        records->ids = records->nodes;
        records->nodes = (wf_texts){0};
        if (reading->numbered && !records->weighed && !records->loads.values) {
            return wf_fail(reading->error, WF_INVALID, "expected a header that names weight or id");
        }
    }
    return reading->numbered ? join_in_order(join) : join_by_id(join);
}

/* ---- Weights and loads ---- */

static wf_status weigh(const joining *join, wf_places *farms) {
    const wf_cost_reading *reading = join->reading;
    const wf_point_records *records = &join->records;
    const double *own = reading->weights.values;
    if (!records->weighed && *reading->doubt.text) {
        return wf_fail(reading->error, WF_INVALID, "%s", reading->doubt.text);
    }
    if (own && !records->weighed && farms->count > join->own_rows) {
        return wf_fail(reading->error, WF_INVALID, "the farm %s has a weight in neither file",
                       wf_quoted(wf_texts_get(&reading->farms.texts, join->own_rows)).text);
    }
    for (size_t row = 0; row < farms->count; row++) {
        farms->weights[row] = own && row < join->own_rows ? own[row] : 1;
    }
    bool differ = false;
    for (size_t i = 0; records->weighed && i < records->count; i++) {
        wf_node row = join->rows[i];
        differ |= own && row < join->own_rows && own[row] != records->weights[i];
        farms->weights[row] = records->weights[i];
    }
    if (records->weighed) {
        wf_note_reading(reading->dataset, "%s", records->remark.text);
    } else if (own) {
        wf_note_reading(reading->dataset, "weights are from column %s", reading->weight_title.text);
    }
    if (differ) {
        wf_note_reading(reading->dataset, "the farms' own file overrules the weights in column %s",
                        reading->weight_title.text);
    }
    return WF_OK;
}

static wf_status load(const joining *join, wf_places *farms) {
    const wf_cost_reading *reading = join->reading;
    const wf_point_records *records = &join->records;
    const double *own = reading->loads.values;
    if (!own && !records->loads.values) {
        return WF_OK;
    }
    farms->loads = wf_allocate(farms->count, sizeof *farms->loads);
    if (!farms->loads) {
        return wf_no_memory(reading->error);
    }
    for (size_t row = 0; row < farms->count; row++) {
        farms->loads[row] = own && row < join->own_rows ? own[row] : NAN;
    }
    for (size_t i = 0; records->loads.values && i < records->count; i++) {
        if (!isnan(records->loads.values[i])) {
            farms->loads[join->rows[i]] = records->loads.values[i];
        }
    }
    wf_fill_loads(farms);
    farms->only_loads = !reading->weighed && !records->weighed;
    return WF_OK;
}

static wf_status make_farms(joining *join, wf_places **farms) {
    wf_cost_reading *reading = join->reading;
    *farms = wf_new_places(wf_farm_count(reading), true);
    if (!*farms) {
        return wf_no_memory(reading->error);
    }
    for (wf_node row = 0; row < (*farms)->count; row++) {
        (*farms)->nodes[row] = row;
    }
    WF_TRY(weigh(join, *farms));
    WF_TRY(load(join, *farms));
    bool file_names = reading->numbered && join->records.ids.count;
    (*farms)->named = file_names || !reading->numbered;
    wf_give_ids(*farms, file_names ? &join->records.ids : &reading->farms.texts);
    return WF_OK;
}

wf_status wf_make_matrix_farms(wf_cost_reading *reading, const char *path, const char *farms_path,
                               wf_places **farms) {
    joining join = {.reading = reading, .own_rows = wf_farm_count(reading)};
    wf_status status =
        farms_path ? wf_name_file(join_file(&join, farms_path), farms_path, reading->error) : WF_OK;
    if (!status) {
        status = wf_name_file(make_farms(&join, farms), path, reading->error);
    }
    wf_point_records_free(&join.records);
    wf_free(join.rows);
    return status;
}
