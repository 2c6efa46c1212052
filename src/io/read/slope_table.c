/* Tables of slopes: a factor for each grade, or for each angle. */
#include "io/read/terrain.h"

#include "io/text/table.h"

#include <math.h>
#include <string.h>

/* Those of wf_slope_table. */
static const double least_factor = 1e-6;
static const double most_factor = 1e12;

static const wf_schema schema = {
    .roles = WF_ROLE(GRADE) | WF_ROLE(DEGREES) | WF_ROLE(FACTOR),
    .needs = {WF_ROLE(GRADE) | WF_ROLE(FACTOR), WF_ROLE(DEGREES) | WF_ROLE(FACTOR)},
    .expected = "grade or degrees, and factor",
};

typedef struct owned_table {
    wf_slope_table table;
    double grades[WF_MAX_SLOPE_ROWS];
    double factors[WF_MAX_SLOPE_ROWS];
} owned_table;

void wf_slope_table_free(wf_slope_table *table) {
    wf_free(table);
}

/* Rows may come in any order, so each is put in its place. */
static wf_status add_row(wf_text_table *text, wf_role role, owned_table *owned) {
    double grade = 0;
    double factor = 0;
    WF_TRY(wf_table_finite(text, role, &grade));
    if (role == WF_ROLE_DEGREES && fabs(grade) > 90) {
        return wf_refuse_field(text, role, "is not from -90 to 90");
    }
    if (!wf_table_number(text, wf_table_field(text, WF_ROLE_FACTOR), &factor) ||
        !(factor >= least_factor && factor <= most_factor)) {
        return wf_refuse_field(text, WF_ROLE_FACTOR,
                               "is not a number from 1e-6 to 1e12; to bar steep steps, leave their "
                               "rows out");
    }
    if (owned->table.count == WF_MAX_SLOPE_ROWS) {
        return wf_fail(text->error, WF_TOO_LARGE, "more than the limit of %d rows",
                       WF_MAX_SLOPE_ROWS);
    }
    size_t at = owned->table.count++;
    for (; at > 0 && owned->grades[at - 1] >= grade; at--) {
        if (owned->grades[at - 1] == grade) {
            return wf_refuse_field(text, role, "is given twice");
        }
        owned->grades[at] = owned->grades[at - 1];
        owned->factors[at] = owned->factors[at - 1];
    }
    owned->grades[at] = grade;
    owned->factors[at] = factor;
    return WF_OK;
}

static wf_status read_rows(wf_text_table *text, owned_table *owned) {
    wf_role role = WF_ROLE_GRADE;
    WF_TRY(wf_table_start_with_header(text));
    WF_TRY(wf_table_either(text, WF_ROLE_GRADE, WF_ROLE_DEGREES, &role));
    if (role == WF_ROLE_GRADE) {
        WF_TRY(wf_table_check_unit(text, role, "% percent pct deg \xc2\xb0",
                                   "a grade is rise over run, such as 0.05; for angles call the "
                                   "column degrees"));
    }
    owned->table.degrees = role == WF_ROLE_DEGREES;
    while (text->row.count) {
        WF_TRY(add_row(text, role, owned));
        WF_TRY(wf_table_next(text));
    }
    return owned->table.count > 1 ? WF_OK
                                  : wf_fail(text->error, WF_INVALID, "needs two rows at least");
}

wf_status wf_read_slope_table(wf_dataset *dataset, const char *path, wf_slope_table **table,
                              wf_error *error) {
    *table = NULL;
    owned_table *owned = wf_allocate(1, sizeof *owned);
    if (!owned) {
        return wf_no_memory(error);
    }
    owned->table = (wf_slope_table){.grades = owned->grades, .factors = owned->factors};
    wf_source source;
    wf_text_table text = {&source, error, .schema = &schema};
    wf_status status = wf_open_input(dataset, path, &source, error);
    if (!status) {
        status = wf_table_finish(&text, read_rows(&text, owned));
    }
    wf_source_close(&source);
    if (status) {
        wf_free(owned);
        return status;
    }
    *table = &owned->table;
    return WF_OK;
}

wf_status wf_slope_table_read(const char *path, const wf_read_options *options,
                              wf_slope_table **table, wf_error *error) {
    *table = NULL;
    wf_dataset *dataset = NULL;
    wf_status status = wf_dataset_create(NULL, &dataset, error);
    if (!status) {
        status = wf_dataset_choose(dataset, options, error);
    }
    if (!status) {
        status = wf_name_file(wf_read_slope_table(dataset, path, table, error), path, error);
    }
    if (!status) {
        status = wf_dataset_check_choices(dataset, error);
    }
    wf_dataset_free(dataset);
    if (status) {
        wf_slope_table_free(*table);
        *table = NULL;
    }
    return status;
}
