/* The cells of a matrix. Rows of plain numbers skip the tokeniser. */
#include "io/read/grids/matrix.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* A line of separators alone is a row of empty cells, except at the
 * end, where spreadsheets leave such rows and they would change nothing. */
wf_status wf_matrix_next_row(wf_matrix_reading *grid) {
    wf_text_table *table = &grid->table;
    bool wanted = !isnan(wf_cost_of_symbol(grid->loading, ""));
    while (*table->source->next) {
        if (!wanted && wf_table_rest_is_empty(table)) {
            break;
        }
        size_t spaces = strspn(table->source->next, " ");
        WF_TRY(wf_table_split(table));
        if (table->row.count || table->row.span > 1) {
            return WF_OK;
        }
        if (table->separator == ' ' && spaces > 0 && spaces + 1 == grid->width) {
            return wf_bad_line(table->source, table->error,
                               "this may be a blank line or a row of empty cells; remove it, or "
                               "write nan in each cell");
        }
        while (*table->source->next == '\n') {
            wf_skip_line(table->source);
        }
    }
    table->row.count = table->row.span = 0;
    return WF_OK;
}

static wf_status refuse_value(const wf_matrix_reading *grid, const char *value, size_t index) {
    wf_status status =
        wf_refuse_cell(grid->loading, value, index % grid->width, index / grid->width);
    if (index == 0 && !*value) {
        wf_explain_more(grid->loading->error, "; but if the first row and column are labels, save "
                                              "the grid without them");
    }
    wf_name_line(&grid->loading->source, grid->loading->error);
    return status;
}

/* A 0 without a cost stays in its cell until it is known whether this is an occupancy grid. */
static wf_status take_number(wf_matrix_reading *grid, double *cells, size_t index) {
    double number = cells[index];
    if (grid->loading->heights) {
        return WF_OK;
    }
    double cost = wf_cost_of_number(grid->loading, number);
    grid->others |= number != 0 && number != 1;
    if (!isnan(cost)) {
        cells[index] = cost;
    } else if (number != 0) {
        return refuse_value(grid, wf_number_text(number).text, index);
    } else if (!grid->zero_at) {
        grid->zero_at = index + 1;
    }
    return WF_OK;
}

/* Notes a cell that starts the next row to be counted, and holds that row's number. */
static void count_row(wf_matrix_reading *grid, const double *cells, size_t index) {
    if (index == grid->counted * grid->width && cells[index] == (double)grid->counted) {
        grid->counted++;
    }
}

/* Most rows are their own costs. */
static wf_status take_numbers(wf_matrix_reading *grid, double *cells, size_t first) {
    int64_t zeros = 0;
    int64_t ones = 0;
    int64_t negative = 0;
    for (size_t i = first; i < first + grid->width; i++) {
        zeros += cells[i] == 0;
        ones += cells[i] == 1;
        negative += cells[i] < 0;
    }
    count_row(grid, cells, first);
    bool plain = !grid->loading->legend.given && !grid->loading->mask;
    if (plain && !negative && (!zeros || grid->zero_at)) {
        grid->others |= (size_t)(zeros + ones) < grid->width;
        return WF_OK;
    }
    for (size_t i = first; i < first + grid->width; i++) {
        WF_TRY(take_number(grid, cells, i));
    }
    return WF_OK;
}

static wf_status take_fields(wf_matrix_reading *grid, double *cells, size_t first) {
    const wf_row *row = &grid->table.row;
    size_t wanted = grid->labels + grid->width;
    if (row->count > wanted || row->span < wanted) {
        return wf_refuse_width(grid->loading,
                               (row->count > wanted ? row->count : row->span) - grid->labels,
                               grid->width);
    }
    for (size_t i = first; i < first + grid->width; i++) {
        const char *field = row->fields[grid->labels + i - first];
        if (wf_table_number(&grid->table, field, &cells[i])) {
            count_row(grid, cells, i);
            WF_TRY(take_number(grid, cells, i));
            continue;
        }
        grid->others |= *field != '\0';
        bool no_height = grid->loading->heights && !*field;
        cells[i] = no_height ? INFINITY : wf_cost_of_symbol(grid->loading, field);
        if (isnan(cells[i])) {
            return refuse_value(grid, field, i);
        }
    }
    return WF_OK;
}

/* Empty fields at the end of the first row are cells if a later row has something there. */
static wf_status find_width(wf_matrix_reading *grid) {
    const wf_text_table *table = &grid->table;
    wf_source rest = *table->source;
    wf_text_table later = {.source = &rest, .error = table->error, .separator = table->separator};
    bool listed = !isnan(wf_cost_of_symbol(grid->loading, "")) && table->separator != ' ';
    size_t count = listed ? table->row.span : table->row.count;
    wf_status status = WF_OK;
    while (count < table->row.span && table->separator != ' ') {
        status = wf_table_next(&later);
        if (status || !later.row.count) {
            break;
        }
        if (later.row.count > count && later.row.count <= table->row.span) {
            count = later.row.count;
        }
    }
    wf_row_free(&later.row);
    if (status) {
        return status;
    }
    grid->width = count > grid->labels ? count - grid->labels : 0;
    return wf_check_size(grid->width, 1, table->error);
}

/* No more rows than the text can hold, so that a long first row cannot claim much memory. */
static size_t most_rows(const wf_source *source, size_t width) {
    assert(width > 0);
    const size_t limits[] = {(source->size + 1) / width, WF_MAX_SIDE, WF_MAX_NODES / width};
    size_t most = source->filled_lines;
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        most = limits[i] < most ? limits[i] : most;
    }
    return most;
}

static wf_status read_rows(wf_matrix_reading *grid) {
    wf_loading *loading = grid->loading;
    WF_TRY(find_width(grid));
    size_t width = grid->width;
    size_t most = most_rows(&loading->source, width);
    WF_TRY(wf_new_cells(loading, width, most, WF_FLOAT64));
    double *cells = loading->memory;
    size_t height = 0;
    while (grid->table.row.span) {
        WF_TRY(wf_check_size(width, height + 1, loading->error));
        WF_TRY(take_fields(grid, cells, height * width));
        height++;
        while (!grid->labels && height < most &&
               wf_table_next_numbers(&grid->table, cells + height * width, width)) {
            WF_TRY(take_numbers(grid, cells, height * width));
            height++;
        }
        WF_TRY(wf_matrix_next_row(grid));
    }
    assert(height <= most);
    loading->cells.height = (int)height;
    if (!grid->labels && grid->counted == height && wf_is_too_many_counting(grid, height)) {
        return wf_fail(loading->error, WF_INVALID,
                       "the first column counts the rows, as a data frame's index does; save with "
                       "index=False or, if these are cells, say --format grid");
    }
    return WF_OK;
}

/* Now that all cells are known, a 0 without a cost makes an occupancy grid or is refused. */
static wf_status settle_zeros(const wf_matrix_reading *grid, bool has_names) {
    wf_loading *loading = grid->loading;
    if (wf_is_occupancy(loading, grid->zero_at, grid->others)) {
        double *cells = loading->memory;
        size_t count = wf_cell_count(loading);
        for (size_t i = 0; i < count; i++) {
            cells[i] = cells[i] == 1 ? INFINITY : 1;
        }
        return WF_OK;
    }
    if (!grid->zero_at) {
        return WF_OK;
    }
    size_t at = grid->zero_at - 1;
    wf_status status = wf_refuse_cell(loading, "0", at % grid->width, at / grid->width);
    if (has_names) {
        wf_explain_more(loading->error, "; but if the rows are edges, say --column from=NAME "
                                        "and --column to=NAME");
    }
    return status;
}

wf_status wf_read_matrix(wf_loading *loading, char separator, bool bare) {
    wf_matrix_reading grid = {
        .loading = loading,
        .table = {.source = &loading->source, .error = loading->error, .separator = separator},
        .may_be_labelled = !bare && !loading->dataset->options.format && !loading->overlay.grid};
    wf_status status = bare ? wf_matrix_next_row(&grid) : wf_matrix_skip_heading(&grid);
    bool has_names = grid.table.header.count > 1 && !grid.labels &&
                     grid.table.header.count == grid.table.row.count;
    if (!status) {
        status = read_rows(&grid);
    }
    WF_TRY(wf_table_finish(&grid.table, status));
    return settle_zeros(&grid, has_names);
}
