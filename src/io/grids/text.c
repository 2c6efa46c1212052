/* Grids as plain text: a character for each cell, or a matrix of separated values. */
#include "io/loading.h"

#include "io/text/table.h"

#include <math.h>
#include <string.h>

static bool is_unknown_word(const wf_loading *loading, const char *word) {
    size_t letters = 0;
    for (const char *each = word; *each; each++) {
        letters += wf_is_letter(*each) || (unsigned char)*each >= 0x80;
    }
    double number = 0;
    return letters && word[1] && !wf_parse_number(word, &number) &&
           isnan(wf_cost_of_symbol(loading, word));
}

static wf_status refuse_width(const wf_loading *loading, size_t count, size_t width) {
    return wf_bad_line(&loading->source, loading->error,
                       "a row of %zu cells, but the first row has %zu", count, width);
}

static void note_title(wf_loading *loading, size_t last_line) {
    if (last_line) {
        wf_note_reading(loading->dataset, "the text up to line %zu is a heading", last_line);
    }
}

/* ---- A character for each cell ---- */

/* Characters, of which some take several bytes. */
static size_t count_characters(const char *text, size_t length) {
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        count += (text[i] & 0xc0) != 0x80;
    }
    return count;
}

/* A title has several letters that are no cells, and is not as long as the rows. */
static bool is_title(const wf_loading *loading, const char *line, size_t width) {
    size_t strangers = 0;
    for (const char *each = line; *each && strangers < 3; each++) {
        char symbol[2] = {*each};
        strangers += (unsigned char)*each >= 0x80 ||
                     (wf_is_letter(*each) && isnan(wf_cost_of_symbol(loading, symbol)));
    }
    return strangers == 3 && count_characters(line, strlen(line)) != width;
}

static wf_status read_characters(wf_loading *loading, size_t last_width) {
    wf_source *source = &loading->source;
    bool spaces_are_cells = !isnan(wf_legend_text(&loading->legend, " "));
    char *packed = source->next;
    size_t width = 0;
    size_t height = 0;
    size_t title = 0;
    for (char *line; (line = spaces_are_cells ? wf_next_raw_line(source) : wf_next_line(source));) {
        line = spaces_are_cells ? line : wf_trim(line);
        size_t length = strlen(line);
        if (!height && is_title(loading, line, last_width)) {
            title = source->line;
        } else if (length) {
            if (count_characters(line, length) < length) {
                return wf_bad_line(source, loading->error,
                                   "cells that are not ASCII need commas or spaces between them");
            }
            if (height && length != width) {
                return refuse_width(loading, length, width);
            }
            width = length;
            memmove(packed + height++ * width, line, width);
        }
    }
    wf_status status = wf_check_size(width, height, loading->error);
    if (status) {
        return status;
    }
    note_title(loading, title);
    loading->cells = (wf_array){packed, WF_UINT8, (int)width, (int)height, 0};
    return wf_cells_from_characters(loading, true);
}

/* ---- Separated values ---- */

typedef struct matrix {
    wf_loading *loading;
    wf_table table;
    size_t labels; /* 1 if each row starts with its label, as data frames write them */
    size_t width;
    size_t zero_at; /* the first 0 without a cost, plus 1 */
    bool others;    /* there are values other than 0 and 1 */
} matrix;

static bool is_heading(const matrix *grid) {
    const wf_table *table = &grid->table;
    const wf_legend *legend = &grid->loading->legend;
    bool words = false;
    bool numbers = false;
    bool repeats = false;
    const char *first = table->fields[0];
    bool counts = !*first; /* as the header ",0,1,2" of a data frame does */
    for (size_t i = 0; i < table->count; i++) {
        double number = 0;
        bool is_number = wf_parse_number(table->fields[i], &number);
        numbers |= is_number;
        repeats |= i && *table->fields[i] && !strcmp(table->fields[i - 1], table->fields[i]);
        words |= is_unknown_word(grid->loading, table->fields[i]);
        counts &= !i || (is_number && number == (double)(i - 1));
    }
    /* Unknown words are a gap in the legend where cells are words, or where they repeat. */
    bool may_be_cells = repeats || (legend->count > legend->number_count && table->count > 1);
    bool comment = first[0] == '#' && (!first[1] || first[1] == ' ');
    return counts || (words && !may_be_cells && (!numbers || comment));
}

static wf_status skip_heading(matrix *grid) {
    size_t last = 0;
    wf_status status = wf_table_next(&grid->table);
    while (!status && grid->table.count && is_heading(grid)) {
        last = grid->loading->source.line;
        grid->labels = !*grid->table.fields[0];
        status = wf_table_next(&grid->table);
    }
    if (!status && last && !grid->table.count) {
        return wf_fail(
            grid->loading->error, WF_INVALID,
            "no row holds cells; words need a --legend, and other kinds of map a --format");
    }
    note_title(grid->loading, last);
    return status;
}

static wf_status refuse_value(const matrix *grid, const char *value, size_t index) {
    wf_status status =
        wf_refuse_cell(grid->loading, value, index % grid->width, index / grid->width);
    wf_name_line(&grid->loading->source, grid->loading->error);
    return status;
}

/* A 0 without a cost stays in its cell until it is known whether this is an occupancy grid. */
static wf_status take_number(matrix *grid, double *cells, size_t index) {
    double number = cells[index];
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

/* Most rows are their own costs. */
static wf_status take_numbers(matrix *grid, double *cells, size_t first) {
    int64_t zeros = 0;
    int64_t ones = 0;
    int64_t negative = 0;
    for (size_t i = first; i < first + grid->width; i++) {
        zeros += cells[i] == 0;
        ones += cells[i] == 1;
        negative += cells[i] < 0;
    }
    bool plain = !grid->loading->legend.given && !grid->loading->mask;
    if (plain && !negative && (!zeros || grid->zero_at)) {
        grid->others |= (size_t)(zeros + ones) < grid->width;
        return WF_OK;
    }
    wf_status status = WF_OK;
    for (size_t i = first; !status && i < first + grid->width; i++) {
        status = take_number(grid, cells, i);
    }
    return status;
}

static wf_status take_fields(matrix *grid, double *cells, size_t first) {
    if (grid->table.count != grid->labels + grid->width) {
        return refuse_width(grid->loading, grid->table.count - grid->labels, grid->width);
    }
    wf_status status = WF_OK;
    for (size_t i = first; !status && i < first + grid->width; i++) {
        const char *field = grid->table.fields[grid->labels + i - first];
        if (wf_table_number(&grid->table, field, &cells[i])) {
            status = take_number(grid, cells, i);
        } else {
            grid->others = true;
            cells[i] = wf_cost_of_symbol(grid->loading, field);
            status = isnan(cells[i]) ? refuse_value(grid, field, i) : WF_OK;
        }
    }
    return status;
}

static wf_status read_rows(matrix *grid) {
    wf_loading *loading = grid->loading;
    grid->width = grid->table.count ? grid->table.count - grid->labels : 0;
    wf_status status = wf_check_size(grid->width, 1, loading->error);
    if (status) {
        return status;
    }
    /* No more rows than the text can hold, so that a long first row cannot claim much memory. */
    double most = fmin((double)loading->source.filled_lines,
                       (double)loading->source.size / (double)grid->width);
    most = fmin(most, fmin(WF_MAX_SIDE, WF_MAX_NODES / (double)grid->width));
    double *cells = wf_new_cells(loading, grid->width, (size_t)most, WF_FLOAT64, &status);
    size_t height = 0;
    while (!status && grid->table.count) {
        status = wf_check_size(grid->width, height + 1, loading->error);
        status = status ? status : take_fields(grid, cells, height++ * grid->width);
        while (!status && !grid->labels && height < (size_t)most &&
               wf_table_next_numbers(&grid->table, cells + height * grid->width, grid->width)) {
            status = take_numbers(grid, cells, height++ * grid->width);
        }
        status = status ? status : wf_table_next(&grid->table);
    }
    loading->cells.height = (int)height;
    return status;
}

static wf_status read_matrix(wf_loading *loading, char separator) {
    matrix grid = {
        loading, {.source = &loading->source, .error = loading->error, .separator = separator},
        0,       0,
        0,       false};
    wf_status status = skip_heading(&grid);
    status = wf_table_finish(&grid.table, status ? status : read_rows(&grid));
    if (status) {
        return status;
    }
    if (!wf_is_occupancy(loading, grid.zero_at, grid.others)) {
        size_t at = grid.zero_at - 1;
        return grid.zero_at ? wf_refuse_cell(loading, "0", at % grid.width, at / grid.width)
                            : WF_OK;
    }
    double *cells = loading->memory;
    for (size_t i = 0; i < grid.width * (size_t)loading->cells.height; i++) {
        cells[i] = cells[i] == 1 ? INFINITY : 1;
    }
    return WF_OK;
}

/* The last line tells how the cells are written, since the first may be a title. */
wf_status wf_read_text_grid(wf_loading *loading) {
    const char *start = loading->source.next;
    const char *end = loading->source.bytes + loading->source.size;
    while (end > start && (wf_is_blank(end[-1]) || end[-1] == '\n')) {
        end--;
    }
    const char *last = end;
    while (last > start && last[-1] != '\n') {
        last--;
    }
    last += last < end ? strspn(last, " \t") : 0; /* in a blank file, blanks lie past the end */
    char separator[2] = {wf_guess_separator(last)};
    bool separated = *separator && isnan(wf_legend_text(&loading->legend, separator));
    return separated ? read_matrix(loading, *separator)
                     : read_characters(loading, count_characters(last, (size_t)(end - last)));
}
