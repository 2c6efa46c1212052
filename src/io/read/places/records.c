/* Gathering point records, whether from a table or from a layer. */
#include "io/read/places/record_reader.h"

#include "base/memory.h"
#include "io/nodes/nodes.h"
#include "io/read/gis_files.h"

#include <math.h>

void wf_point_records_free(wf_point_records *records) {
    wf_free(records->positions);
    wf_shape_list_free(&records->shapes);
    wf_free(records->weights);
    wf_free(records->loads.values);
    wf_free(records->capacities.values);
    wf_free(records->opening_costs.values);
    wf_free(records->lines);
    wf_free(records->crs);
    wf_texts_free(&records->ids);
    wf_texts_free(&records->nodes);
}

wf_status wf_name_record(wf_status status, const wf_point_records *records, size_t index,
                         wf_error *error) {
    if (status && status != WF_NO_MEMORY) {
        wf_name_place(records->features ? "feature" : "line", records->lines[index], error);
    }
    return status;
}

/* A farm's id is only shown, so it is kept as it is. One left empty becomes the row's number. Ids
 * that join a table of costs are text throughout. */
static wf_status add_text(wf_record_reader *from, wf_role role, wf_texts *texts) {
    const wf_text_table *table = &from->table;
    if (!wf_table_has(table, role)) {
        return WF_OK;
    }
    wf_short_text buffer;
    const char *text = buffer.text;
    bool filled = *wf_table_field(table, role) != '\0';
    if (from->dataset->only_sites) {
        WF_TRY(wf_table_text(table, role, &text));
    } else if (role == WF_ROLE_NODE || (from->use == WF_RECORDS_NODES && filled)) {
        WF_TRY(wf_table_id(table, role, &buffer, &text));
    } else if (filled) {
        WF_TRY(wf_table_text(table, role, &text));
    } else {
        buffer = wf_number_text((double)from->records->count + 1);
    }
    return wf_texts_add(texts, text) ? WF_OK : wf_no_memory(table->error);
}

static wf_status add_term(wf_record_reader *from, wf_role role, wf_record_numbers *numbers) {
    wf_text_table *table = &from->table;
    size_t at = from->records->count;
    if (!wf_table_has(table, role)) {
        return WF_OK;
    }
    if (!wf_reserve(numbers->values, numbers->capacity, at + 1)) {
        return wf_no_memory(table->error);
    }
    numbers->values[at] = NAN;
    if (wf_is_blank_field(wf_table_field(table, role))) {
        return WF_OK;
    }
    wf_error *error = table->error;
    wf_error fault;
    table->error = &fault;
    wf_status status = wf_table_amount(table, role, role == WF_ROLE_CAPACITY, &numbers->values[at]);
    table->error = error;
    if (!status) {
        return WF_OK;
    }
    wf_explain_more(&fault, "; %s leaves the column out", wf_column_option(role, "none").text);
    if (from->use != WF_RECORDS_NODES) {
        return wf_fail(table->error, WF_INVALID, "%s", fault.text);
    }
    /* It is no fault of a map unless its nodes are to be farms. */
    if (!*from->records->doubt.text) {
        from->records->doubt = fault;
    }
    return WF_OK;
}

void wf_set_record_schema(wf_record_reader *from, const wf_schema *schema) {
    static const unsigned amounts[] = {
        [WF_RECORDS_NODES] = WF_ROLE(WEIGHT) | WF_ROLE(LOAD),
        [WF_RECORDS_FARMS] = WF_ROLE(WEIGHT) | WF_ROLE(LOAD),
        [WF_RECORDS_BARNS] = WF_ROLE(CAPACITY),
        [WF_RECORDS_SOURCES] = WF_ROLE(START_COST),
        [WF_RECORDS_CANDIDATES] = WF_ROLE(CAPACITY) | WF_ROLE(OPENING_COST),
    };
    static const char joining_ids[] = "id farmid farm siteid site name farmname sitename label "
                                      "facilityid facility originid destinationid objectid fid";
    static const char *const joining_names[WF_ROLES] = {[WF_ROLE_ID] = joining_ids};
    from->schema = *schema;
    from->table.schema = &from->schema;
    from->schema.roles &= ~(WF_ROLE(WEIGHT) | WF_ROLE(START_COST) | WF_TERM_ROLES);
    from->schema.roles |= amounts[from->use];
    from->schema.names = from->dataset->only_sites ? joining_names : NULL;
    if (from->use != WF_RECORDS_NODES && !from->on_graph) {
        from->schema.roles &= ~WF_ROLE(NODE);
    }
}

static void note_idle_term(wf_dataset *dataset, const wf_text_table *table, wf_role role,
                           const char *title, const char *files) {
    int column = wf_table_find(table, title);
    if (column >= 0 && !(table->schema->roles & 1U << role) && !wf_table_is_used(table, column)) {
        wf_note_reading(dataset, "column %s counts only in the file of %s",
                        wf_table_title(table, column).text, files);
    }
}

void wf_note_idle_terms(wf_dataset *dataset, const wf_text_table *table) {
    note_idle_term(dataset, table, WF_ROLE_CAPACITY, "capacity", "--allowed or --existing");
    note_idle_term(dataset, table, WF_ROLE_OPENING_COST, "openingcost", "--allowed");
}

wf_status wf_prepare_record_columns(wf_record_reader *from) {
    wf_text_table *table = &from->table;
    wf_point_records *records = from->records;
    records->from_osm = wf_table_find(table, "osmid") >= 0;
    if (from->dataset->seconds && wf_table_has(table, WF_ROLE_START_COST)) {
        WF_TRY(wf_table_check_unit(table, WF_ROLE_START_COST, "min hour hr (h [h _h day",
                                   "the map's costs are seconds, and start costs must be too"));
    }
    if (from->use == WF_RECORDS_NODES || from->use == WF_RECORDS_FARMS ||
        from->use == WF_RECORDS_BARNS) {
        wf_note_idle_terms(from->dataset, table);
    }
    wf_table_describe(table, &records->columns);
    int weight = table->columns[WF_ROLE_WEIGHT];
    records->weighed = weight >= 0 || wf_table_chose(table, WF_ROLE_WEIGHT);
    records->only_loads = wf_table_has(table, WF_ROLE_LOAD) && !records->weighed;
    const char *title = wf_row_field(&table->header, weight);
    if (*title && !wf_is_one_of(title, "weight")) {
        wf_explain(&records->remark, "weights are from column %s",
                   wf_table_title(table, weight).text);
    }
    return weight < 0 || from->position == WF_ROLES ? wf_table_watch(table) : WF_OK;
}

wf_status wf_add_record(wf_record_reader *from, const wf_position *position) {
    wf_point_records *records = from->records;
    wf_text_table *table = &from->table;
    size_t at = records->count;
    if ((position && !wf_reserve(records->positions, records->position_capacity, at + 1)) ||
        !wf_reserve(records->weights, records->weight_capacity, at + 1) ||
        !wf_reserve(records->lines, records->line_capacity, at + 1)) {
        return wf_no_memory(table->error);
    }
    if (position) {
        records->positions[at] = *position;
    }
    wf_table_tally(table);
    records->lines[at] = table->source->line;
    wf_role amount = wf_amount_role(from);
    records->weights[at] = amount == WF_ROLE_WEIGHT ? 1 : 0;
    if (wf_table_has(table, amount)) {
        WF_TRY(wf_table_amount(table, amount, false, &records->weights[at]));
    }
    WF_TRY(add_term(from, WF_ROLE_LOAD, &records->loads));
    WF_TRY(add_term(from, WF_ROLE_CAPACITY, &records->capacities));
    WF_TRY(add_term(from, WF_ROLE_OPENING_COST, &records->opening_costs));
    WF_TRY(add_text(from, WF_ROLE_ID, &records->ids));
    WF_TRY(add_text(from, WF_ROLE_NODE, &records->nodes));
    records->count++;
    return WF_OK;
}

wf_status wf_read_point_records(wf_dataset *dataset, wf_source *source, wf_records_use use,
                                wf_point_records *records, wf_error *error) {
    wf_gis_kind kind = source->next ? WF_NOT_GIS : wf_gis_kind_of(source);
    if (kind == WF_GIS_RASTER) {
        return wf_fail(error, WF_UNSUPPORTED, "is a raster, not a table or a layer of points");
    }
    records->features = kind != WF_NOT_GIS;
    records->only_points = true;
    wf_record_reader from = {.dataset = dataset,
                             .use = use,
                             .records = records,
                             .on_graph = use != WF_RECORDS_NODES && !wf_has_cells(dataset),
                             .table = {source, error, .context = dataset},
                             .position = WF_ROLES};
    wf_status status =
        records->features ? wf_read_record_layer(&from) : wf_read_record_table(&from);
    if (!status) {
        (void)wf_table_check_unassigned(&from.table, WF_ROLE_WEIGHT, &records->doubt);
    }
    WF_TRY(wf_table_finish(&from.table, status));
    return records->count ? WF_OK : wf_fail(error, WF_INVALID, "holds no points");
}
