/* Tables of costs: which layout a file has, what the layouts share, and the dataset of sites. */
#include "io/read/costs/costs.h"

#include "io/read/grids/npy.h"

#include <math.h>

wf_status wf_check_pairs(size_t sites, size_t farms, wf_error *error) {
    if (!sites || !farms) {
        return wf_fail(error, WF_INVALID, "holds no costs");
    }
    if (farms > WF_MAX_FARMS || sites > WF_MAX_PAIRS / farms) {
        return wf_fail(error, WF_TOO_LARGE,
                       "%zu farms by %zu sites is past the limit of %d farms and %d pairs", farms,
                       sites, WF_MAX_FARMS, WF_MAX_PAIRS);
    }
    return WF_OK;
}

wf_status wf_read_pair_cost(wf_text_table *table, double *cost) {
    const char *field = wf_table_field(table, WF_ROLE_COST);
    if (wf_is_blank_field(field)) {
        *cost = INFINITY;
        return WF_OK;
    }
    wf_status status = wf_table_amount(table, WF_ROLE_COST, true, cost);
    if (status && (*field == '-' || wf_is_number(field))) {
        wf_explain_more(table->error, "; leave it blank where there is no route");
    }
    return status;
}

void wf_note_weight_column(wf_cost_reading *reading, const wf_text_table *table) {
    reading->weighed = wf_table_has(table, WF_ROLE_WEIGHT) || wf_table_chose(table, WF_ROLE_WEIGHT);
    reading->weight_title = wf_table_title(table, table->columns[WF_ROLE_WEIGHT]);
}

static wf_status read_amount(wf_text_table *table, wf_role role, wf_node farm, bool fresh,
                             wf_record_numbers *amounts) {
    if (!wf_table_has(table, role)) {
        return WF_OK;
    }
    if (!wf_reserve(amounts->values, amounts->capacity, (size_t)farm + 1)) {
        return wf_no_memory(table->error);
    }
    double amount = NAN;
    if (role != WF_ROLE_LOAD || !wf_is_blank_field(wf_table_field(table, role))) {
        WF_TRY(wf_table_amount(table, role, false, &amount));
    }
    double *kept = &amounts->values[farm];
    if (fresh || isnan(*kept)) {
        *kept = amount;
    } else if (!isnan(amount) && amount != *kept) {
        (void)wf_refuse_field(table, role, "differs from an earlier row");
        wf_explain_more(table->error,
                        ", where the farm %s has %s; if the farms are in another column, say "
                        "--column from=NAME and --column to=NAME",
                        wf_quoted(wf_table_field(table, WF_ROLE_FROM)).text,
                        wf_number_text(*kept).text);
        return WF_INVALID;
    }
    return WF_OK;
}

wf_status wf_read_farm_amounts(wf_cost_reading *reading, wf_text_table *table, wf_node farm,
                               bool fresh) {
    WF_TRY(read_amount(table, WF_ROLE_WEIGHT, farm, fresh, &reading->weights));
    return read_amount(table, WF_ROLE_LOAD, farm, fresh, &reading->loads);
}

/* ---- Arrays ---- */

static wf_status number_from_1(wf_ids *ids, size_t count, wf_error *error) {
    for (size_t i = 0; i < count; i++) {
        WF_TRY(wf_add_id(ids, wf_number_text((double)i + 1).text, error));
    }
    return WF_OK;
}

static wf_status read_array(wf_cost_reading *reading) {
    size_t sites = 0;
    size_t farms = 0;
    WF_TRY(wf_read_npy_numbers(&reading->source, wf_check_pairs, &sites, &farms, &reading->costs,
                               reading->error));
    for (size_t i = 0; i < farms * sites; i++) {
        double cost = reading->costs[i];
        if (cost < 0 || (cost > WF_MAX_COST && cost < INFINITY)) {
            return wf_fail(reading->error, WF_INVALID,
                           "the cost of farm %zu and site %zu, counted from 1, is %s; write inf "
                           "where there is no route",
                           i / sites + 1, i % sites + 1, wf_number_text(cost).text);
        }
        reading->costs[i] = isnan(cost) ? INFINITY : cost;
    }
    reading->numbered = true;
    wf_note_reading(reading->dataset, "%zu farms in rows and %zu sites in columns, numbered from 1",
                    farms, sites);
    WF_TRY(number_from_1(&reading->farms, farms, reading->error));
    return number_from_1(&reading->dataset->ids, sites, reading->error);
}

/* ---- Any file ---- */

static wf_status make_sites(wf_dataset *dataset, size_t count, wf_error *error) {
    dataset->owns_map = true;
    dataset->only_sites = true;
    WF_TRY(wf_graph_create(&(wf_nodes){.count = count}, NULL, 0, &dataset->map, error));
    return wf_dataset_settle(dataset, error);
}

wf_status wf_dataset_of_sites(size_t count, const char *const *ids, wf_dataset **dataset,
                              wf_error *error) {
    WF_TRY(wf_dataset_create(NULL, dataset, error));
    wf_status status = make_sites(*dataset, count, error);
    for (size_t i = 0; !status && ids && i < count; i++) {
        status = wf_add_id(&(*dataset)->ids, ids[i], error);
    }
    if (status) {
        wf_dataset_free(*dataset);
        *dataset = NULL;
    }
    return status;
}

static wf_status read_text(wf_cost_reading *reading) {
    if (wf_gis_kind_of(&reading->source) != WF_NOT_GIS) {
        return wf_fail(reading->error, WF_UNSUPPORTED,
                       "is a GIS file; save its table of costs as CSV, as with ogr2ogr -f CSV");
    }
    bool is_long = false;
    WF_TRY(wf_source_as_table(&reading->source, reading->error));
    WF_TRY(wf_is_long_table(&reading->source, &is_long, reading->error));
    return is_long ? wf_read_long_table(reading) : wf_read_wide_table(reading);
}

static wf_status read_costs(wf_cost_reading *reading, const char *path) {
    WF_TRY(wf_open_input(reading->dataset, path, &reading->source, reading->error));
    WF_TRY(wf_starts_as_npy(&reading->source) ? read_array(reading) : read_text(reading));
    reading->dataset->format = "matrix";
    if (*reading->doubt.text) {
        wf_name_file(WF_INVALID, path, &reading->doubt);
    }
    return make_sites(reading->dataset, wf_site_count(reading), reading->error);
}

void wf_cost_table_free(wf_cost_table *table) {
    if (table) {
        wf_dataset_free(table->dataset);
        wf_places_free(table->farms);
        wf_free((void *)table->matrix.costs);
        wf_free(table);
    }
}

static wf_status fill_table(wf_cost_table *table, const char *path, const char *farms,
                            wf_error *error) {
    wf_cost_reading reading = {.dataset = table->dataset, .error = error};
    wf_status status = wf_name_file(read_costs(&reading, path), path, error);
    wf_source_close(&reading.source);
    if (!status) {
        status = wf_make_matrix_farms(&reading, path, farms, &table->farms);
    }
    table->matrix.costs = reading.costs;
    if (!status) {
        table->matrix = (wf_cost_matrix){reading.costs, table->farms->count,
                                         wf_site_count(&reading), table->farms->weights};
    }
    wf_ids_free(&reading.farms);
    wf_free(reading.weights.values);
    wf_free(reading.loads.values);
    return status;
}

wf_status wf_cost_table_read(const char *path, const char *farms, const wf_read_options *options,
                             wf_cost_table **table, wf_error *error) {
    wf_load_options load = wf_load_defaults();
    load.read = options ? *options : load.read;
    *table = wf_calloc(1, sizeof **table);
    if (!*table) {
        return wf_no_memory(error);
    }
    wf_status status = wf_dataset_create(&load, &(*table)->dataset, error);
    if (!status) {
        status = fill_table(*table, path, farms, error);
    }
    if (status) {
        wf_cost_table_free(*table);
        *table = NULL;
    }
    return status;
}
