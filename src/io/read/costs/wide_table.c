/* Tables with a labelled row for each farm and a labelled column for each site. */
#include "io/read/costs/costs.h"

#include <string.h>

/* Short names, such as "w", may well be those of sites. */
static const char *const names[WF_ROLES] = {
    [WF_ROLE_FROM] = "from origin originid inputid id farm farmid name label node point zone",
    [WF_ROLE_WEIGHT] = "weight weights demand population",
    [WF_ROLE_LOAD] = "load loads",
};

static const wf_schema schema = {
    .roles = WF_ROLE(FROM) | WF_ROLE(WEIGHT) | WF_ROLE(LOAD),
    .names = names,
};

typedef struct wide_table {
    wf_cost_reading *reading;
    wf_text_table table;
    int *site_columns;
    size_t capacity; /* of the costs */
} wide_table;

/* Whatever is wrong here, the file may have been meant as a long table. */
static wf_status hint_at_long(wf_status status, wf_error *error) {
    if (status == WF_INVALID) {
        wf_explain_more(error,
                        ". If each row is one pair, say --column from=NAME, --column to=NAME "
                        "and --column cost=NAME");
    }
    return status;
}

/* ---- The header ---- */

static wf_status count_fields(const wf_text_table *table, const char *line, size_t *count) {
    wf_source rest = *table->source;
    rest.next = (char *)line;
    wf_text_table trial = {.source = &rest, .separator = table->separator};
    wf_status status = *line ? wf_table_next(&trial) : WF_OK;
    *count = status ? 0 : trial.row.count;
    wf_row_free(&trial.row);
    return status == WF_NO_MEMORY ? wf_no_memory(table->error) : WF_OK;
}

/* R's write.table has no title above the labels of the rows. */
static wf_status add_corner(wf_text_table *table) {
    wf_row *row = &table->row;
    if (!wf_reserve(row->fields, row->capacity, row->span + 1)) {
        return wf_no_memory(table->error);
    }
    memmove((void *)(row->fields + 1), (void *)row->fields, row->span * sizeof *row->fields);
    row->fields[0] = strchr(row->fields[1], '\0');
    row->span++;
    row->count++;
    return WF_OK;
}

/* The header is the first row that is about as long as the last. */
static wf_status read_header(wide_table *wide) {
    wf_text_table *table = &wide->table;
    const char *last = wf_last_row(table->source);
    table->separator = wf_guess_separator(last);
    size_t width = 0;
    size_t title = 0;
    WF_TRY(count_fields(table, last, &width));
    WF_TRY(table->separator ? wf_table_next(table) : WF_OK);
    while (table->row.count && (table->row.count < 2 || table->row.count + 1 < width)) {
        title = table->source->line;
        WF_TRY(wf_table_next(table));
    }
    if (!table->row.count) {
        return wf_fail(table->error, WF_INVALID, "holds no table of costs");
    }
    if (title) {
        wf_note_reading(wide->reading->dataset, "the text up to line %zu is a heading", title);
    }
    if (table->row.span + 1 == width && *table->source->next == '"') {
        WF_TRY(add_corner(table));
    }
    table->header = table->row;
    table->row = (wf_row){0};
    table->width = table->header.count;
    return wf_table_match(table);
}

static bool is_named(const char *title, wf_role role) {
    wf_column_name name = wf_plain_name(title);
    return wf_name_rank(names[role], &name) >= 0;
}

/* The labels are in the first column, or in the second after a data frame's index. */
static void find_labels(wf_text_table *table) {
    int *labels = &table->columns[WF_ROLE_FROM];
    bool after_index = *labels == 1 && !*table->header.fields[0];
    if (*labels < 0 || !(after_index || wf_table_chose(table, WF_ROLE_FROM))) {
        *labels = 0;
    }
    for (wf_role role = WF_ROLE_WEIGHT; role <= WF_ROLE_LOAD; role++) {
        table->columns[role] = table->columns[role] == *labels ? -1 : table->columns[role];
    }
}

/* Whether the title above the farms' labels shows that it is one, and not a site or a farm. */
static bool has_clear_corner(const wf_text_table *table) {
    const char *corner = table->header.fields[table->columns[WF_ROLE_FROM]];
    return !*corner || wf_table_chose(table, WF_ROLE_FROM) || strpbrk(corner, "/\\") ||
           is_named(corner, WF_ROLE_FROM) || wf_ends_with(corner, "id");
}

static wf_status refuse_corner(const wf_text_table *table, const char *expected) {
    const char *corner = table->header.fields[table->columns[WF_ROLE_FROM]];
    return hint_at_long(wf_bad_line(table->source, table->error,
                                    "expected %s; if these numbers are labels, say %s", expected,
                                    wf_column_option(WF_ROLE_FROM, corner).text),
                        table->error);
}

/* Sites may be numbered, but then the row could as well be the first farm's. */
static wf_status check_is_header(const wf_text_table *table) {
    const wf_row *header = &table->header;
    bool is_header = has_clear_corner(table);
    for (size_t i = 1; i < header->count; i++) {
        is_header |= !wf_is_number(header->fields[i]) && !wf_is_blank_field(header->fields[i]);
    }
    return is_header ? WF_OK : refuse_corner(table, "a header that labels the sites");
}

/* Likewise, the numbers of farms could be the first site's costs. */
static wf_status check_has_labels(const wf_text_table *table) {
    const char *label = wf_table_field(table, WF_ROLE_FROM);
    if (has_clear_corner(table) || !(wf_is_number(label) || wf_is_missing(label))) {
        return WF_OK;
    }
    int other = wf_table_rival(table, WF_ROLE_FROM);
    if (other >= 0) {
        wf_explain(table->error,
                   "the farms' labels may be in column %s; if all the others are sites, say %s",
                   wf_table_title(table, other).text,
                   wf_column_option(WF_ROLE_FROM, table->header.fields[other]).text);
        return hint_at_long(WF_INVALID, table->error);
    }
    return refuse_corner(table, "a first column that labels the farms");
}

wf_cost_label wf_cost_label_of(const char *label) {
    wf_column_name name = wf_plain_name(label);
    if (wf_says_total(label) ||
        wf_name_rank("capacity openingcost longitude latitude lon lat", &name) >= 0) {
        return WF_LABEL_NO_COSTS;
    }
    if (is_named(label, WF_ROLE_WEIGHT)) {
        return WF_LABEL_WEIGHT;
    }
    return is_named(label, WF_ROLE_LOAD) ? WF_LABEL_LOAD : WF_LABEL_PLACE;
}

/* Such rows and columns are often added to a table of costs. */
static wf_status check_label(const wf_text_table *table, const char *kind, const char *label) {
    if (wf_cost_label_of(label) != WF_LABEL_PLACE) {
        return wf_bad_line(table->source, table->error,
                           "the %s %s seems to hold no costs; remove it, or give it another name",
                           kind, wf_quoted(label).text);
    }
    return WF_OK;
}

static wf_status add_label(wf_text_table *table, const char *kind, const char *label, wf_ids *ids) {
    size_t known = ids->texts.count;
    WF_TRY(check_label(table, kind, label));
    wf_node number = wf_ids_intern(ids, label);
    if (number == WF_NO_NODE) {
        return wf_no_memory(table->error);
    }
    if (number < known) {
        return hint_at_long(wf_bad_line(table->source, table->error, "two %ss are called %s", kind,
                                        wf_quoted(label).text),
                            table->error);
    }
    return WF_OK;
}

static wf_status find_sites(wide_table *wide) {
    wf_text_table *table = &wide->table;
    wide->site_columns = wf_allocate(table->width, sizeof *wide->site_columns);
    if (!wide->site_columns) {
        return wf_no_memory(table->error);
    }
    for (int column = 0; (size_t)column < table->width; column++) {
        const char *title = table->header.fields[column];
        if (wf_table_is_used(table, column) || (column == 0 && !*title) ||
            is_named(title, WF_ROLE_WEIGHT) || is_named(title, WF_ROLE_LOAD)) {
            continue;
        }
        if (!*title || !wf_is_utf8(title)) {
            return wf_bad_line(table->source, table->error, "the label of column %d is %s",
                               column + 1, *title ? "not UTF-8 (see --encoding)" : "empty");
        }
        wide->site_columns[wf_site_count(wide->reading)] = column;
        WF_TRY(add_label(table, "column", title, &wide->reading->dataset->ids));
    }
    return wf_check_pairs(wf_site_count(wide->reading), 1, table->error);
}

/* ---- Rows ---- */

static wf_status read_row(wide_table *wide) {
    wf_cost_reading *reading = wide->reading;
    wf_text_table *table = &wide->table;
    size_t farm = wf_farm_count(reading);
    size_t sites = wf_site_count(reading);
    if (table->row.span < table->width) {
        return wf_bad_line(table->source, table->error, "%zu values in a table of %zu columns",
                           table->row.span, table->width);
    }
    WF_TRY(wf_check_pairs(sites, farm + 1, table->error));
    if (!wf_reserve(reading->costs, wide->capacity, (farm + 1) * sites)) {
        return wf_no_memory(table->error);
    }
    const char *label = NULL;
    WF_TRY(wf_table_text(table, WF_ROLE_FROM, &label));
    WF_TRY(add_label(table, "row", label, &reading->farms));
    for (size_t site = 0; site < sites; site++) {
        table->columns[WF_ROLE_COST] = wide->site_columns[site];
        wf_status status = wf_read_pair_cost(table, &reading->costs[farm * sites + site]);
        WF_TRY(farm == 0 ? hint_at_long(status, table->error) : status);
    }
    return wf_read_farm_amounts(reading, table, (wf_node)farm, true);
}

static wf_status read_rows(wide_table *wide) {
    wf_cost_reading *reading = wide->reading;
    wf_text_table *table = &wide->table;
    WF_TRY(read_header(wide));
    find_labels(table);
    WF_TRY(check_is_header(table));
    WF_TRY(find_sites(wide));
    wf_note_weight_column(reading, table);
    WF_TRY(wf_table_next(table));
    WF_TRY(check_has_labels(table));
    while (table->row.count) {
        WF_TRY(read_row(wide));
        WF_TRY(wf_table_next(table));
    }
    size_t sites = wf_site_count(reading);
    const wf_texts *labels = &reading->dataset->ids.texts;
    wf_note_reading(reading->dataset, "%zu farms in rows, and %zu sites in the columns %s to %s",
                    wf_farm_count(reading), sites, wf_quoted(wf_texts_get(labels, 0)).text,
                    wf_quoted(wf_texts_get(labels, sites - 1)).text);
    WF_TRY(wf_check_pairs(sites, wf_farm_count(reading), table->error));
    wf_cost_matrix matrix = {reading->costs, wf_farm_count(reading), sites, NULL};
    return hint_at_long(wf_check_site_columns(reading->dataset, &matrix, table->error),
                        table->error);
}

wf_status wf_read_wide_table(wf_cost_reading *reading) {
    wide_table wide = {.reading = reading,
                       .table = {&reading->source, reading->error, .schema = &schema}};
    wf_status status = wf_table_finish(&wide.table, read_rows(&wide));
    wf_free(wide.site_columns);
    return status;
}
