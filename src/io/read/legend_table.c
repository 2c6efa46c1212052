/* Legends as tables: a cost or a speed for each class. */
#include "io/read/legend.h"

#include "io/text/table.h"

#include <math.h>

static const wf_schema schema = {
    .roles = WF_ROLE(CLASS) | WF_ROLE(COST) | WF_ROLE(SPEED),
    .needs = {WF_ROLE(CLASS) | WF_ROLE(COST), WF_ROLE(CLASS) | WF_ROLE(SPEED)},
    .expected = "class or value, and cost or speed",
};

/* Such names of an edge's cost as "length" and "time" mean something else here. */
static wf_status choose_amount(wf_text_table *table, wf_role *role) {
    const char *title = wf_row_field(&table->header, table->columns[WF_ROLE_COST]);
    if (!wf_table_chose(table, WF_ROLE_COST) &&
        !wf_starts_with(wf_plain_name(title).whole.text, "cost")) {
        table->columns[WF_ROLE_COST] = -1;
    }
    WF_TRY(wf_table_either(table, WF_ROLE_COST, WF_ROLE_SPEED, role));
    if (*role == WF_ROLE_COST) {
        return WF_OK;
    }
    return wf_check_speed_unit(table);
}

static wf_status read_amount(wf_text_table *table, wf_role role, wf_legend_entry *entry) {
    const char *field = wf_table_field(table, role);
    bool is_other = wf_is_one_of(wf_table_field(table, WF_ROLE_CLASS), "other");
    if (is_other && wf_is_one_of(field, "keep")) {
        entry->cost = NAN;
        return WF_OK;
    }
    if (wf_is_one_of(field, role == WF_ROLE_COST ? "wall free" : "wall")) {
        wf_parse_cost(field, &entry->cost);
        return WF_OK;
    }
    if (role == WF_ROLE_COST) {
        return wf_table_amount(table, role, true, &entry->cost);
    }
    WF_TRY(wf_table_amount(table, role, false, &entry->speed));
    entry->cost = wf_cost_of_speed(entry->speed, 1);
    return WF_OK;
}

static wf_status read_rows(wf_legend *legend, wf_text_table *table, wf_dataset *dataset) {
    wf_role role = WF_ROLE_COST;
    WF_TRY(wf_table_start_with_header(table));
    WF_TRY(choose_amount(table, &role));
    wf_error columns;
    wf_table_describe(table, &columns);
    wf_note(dataset, "legend's columns", "%s", columns.text);
    while (table->row.count) {
        const char *key = NULL;
        wf_legend_entry entry = {0};
        WF_TRY(wf_table_text(table, WF_ROLE_CLASS, &key));
        WF_TRY(read_amount(table, role, &entry));
        if (!wf_table_number(table, key, &entry.number)) {
            entry.number = NAN;
        }
        wf_status status = wf_legend_add(legend, key, entry, table->error);
        if (status) {
            wf_name_line(table->source, table->error);
            return status;
        }
        WF_TRY(wf_table_next(table));
    }
    return WF_OK;
}

wf_status wf_read_legend_table(wf_legend *legend, wf_dataset *dataset, const char *path,
                               wf_error *error) {
    wf_source source;
    wf_text_table table = {&source, error, .schema = &schema};
    wf_status status = wf_open_input(dataset, path, &source, error);
    if (!status) {
        status = wf_table_finish(&table, read_rows(legend, &table, dataset));
    }
    wf_source_close(&source);
    return wf_name_file(status, path, error);
}
