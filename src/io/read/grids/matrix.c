/* Grids as a matrix of separated values, perhaps with the headings and labels of a data frame. */
#include "io/read/loading.h"

#include "io/text/table.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* With fewer cells than this, a row or column that counts from 0 is as likely to be chance. */
enum { LEAST_COUNTING = 4 };

typedef struct matrix {
    wf_loading *loading;
    wf_text_table table;
    size_t labels; /* 1 if each row starts with its label, as data frames write them */
    size_t width;
    size_t zero_at; /* the first 0 without a cost, plus 1 */
    bool others;    /* there are values other than 0 and 1 */
    size_t counted; /* rows from the top whose first cell is their own number */
    bool may_be_labelled;
} matrix;

static bool is_unknown_word(const wf_loading *loading, const char *word) {
    size_t letters = 0;
    for (const char *each = word; *each; each++) {
        letters += wf_is_letter(*each) || (unsigned char)*each >= 0x80;
    }
    double number = 0;
    /* "other" stands for words only in a legend that has some. */
    bool listed = !isnan(wf_cost_of_symbol(loading, word)) &&
                  (loading->legend.word_count || isnan(loading->legend.other) ||
                   wf_is_missing(word) || wf_is_one_of(word, "wall"));
    return letters && word[1] && !wf_parse_number(word, &number) && !listed;
}

/* Whether the fields from `first` on are 0, 1, 2 and so on. */
static bool counts_columns(const wf_row *row, size_t first) {
    for (size_t i = first; i < row->count; i++) {
        size_t number = 0;
        if (!wf_parse_count(row->fields[i], SIZE_MAX, &number) || number != i - first) {
            return false;
        }
    }
    return true;
}

static bool is_heading(const matrix *grid) {
    const wf_row *row = &grid->table.row;
    const wf_legend *legend = &grid->loading->legend;
    bool words = false;
    bool numbers = false;
    bool repeats = false;
    bool errors = false; /* of a spreadsheet's formulas */
    for (size_t i = 0; i < row->count; i++) {
        double number = 0;
        numbers |= wf_parse_number(row->fields[i], &number);
        repeats |= i && *row->fields[i] && !strcmp(row->fields[i - 1], row->fields[i]);
        words |= is_unknown_word(grid->loading, row->fields[i]);
        errors |= *row->fields[i] == '#' &&
                  (wf_ends_with(row->fields[i], "!") || wf_is_one_of(row->fields[i], "#name?"));
    }
    /* Unknown words are a gap in the legend where cells are words, or where they repeat. */
    bool takes_words = legend->word_count && row->count > 1 && *row->fields[0];
    bool may_be_cells = repeats || takes_words || errors;
    const char *first = row->fields[0];
    bool comment = first[0] == '#' && (!first[1] || first[1] == ' ');
    return (!*first && counts_columns(row, 1)) || (words && !may_be_cells && (!numbers || comment));
}

/* The rows of a table of costs between places are named as its columns are. Names that count from 0
 * are those of a data frame's cells. */
static bool joins_places(const matrix *grid) {
    const wf_row *header = &grid->table.header;
    const wf_row *row = &grid->table.row;
    return header->count > 2 && row->count && !strcmp(header->fields[1], row->fields[0]) &&
           !counts_columns(header, 1) &&
           (!*header->fields[0] || is_unknown_word(grid->loading, header->fields[0]));
}

/* Refuses what only looks like a grid, going by the present row and the one above. */
static wf_status refuse_table(const matrix *grid) {
    const wf_text_table *table = &grid->table;
    if (joins_places(grid)) {
        return wf_fail(table->error, WF_UNSUPPORTED,
                       "is a matrix of costs between named places, which is no map; list each pair "
                       "as a row of from, to and cost");
    }
    const wf_row *row = &table->row;
    bool named = table->header.count == row->count && row->count > 1 && *table->header.fields[0];
    bool numbers = false;
    for (size_t i = 0; i < row->count; i++) {
        numbers |= wf_is_number(row->fields[i]);
    }
    if (named && numbers && !grid->loading->legend.given && !wf_is_number(row->fields[0]) &&
        isnan(wf_cost_of_symbol(grid->loading, row->fields[0]))) {
        return wf_fail(table->error, WF_INVALID,
                       "is a table whose columns have no known names; for edges say --column "
                       "from=NAME and --column to=NAME");
    }
    return WF_OK;
}

/* Reads a line that is not blank. One of separators alone is a row of empty cells, except at the
 * end, where spreadsheets leave such rows and they would change nothing. */
static wf_status next_row(matrix *grid) {
    wf_text_table *table = &grid->table;
    bool wanted = !isnan(wf_cost_of_symbol(grid->loading, ""));
    for (const char *text; *(text = table->source->next);) {
        if (!wanted && wf_table_rest_is_empty(table)) {
            break;
        }
        size_t spaces = strspn(text, " ");
        wf_status status = wf_table_split(table);
        if (status || table->row.count || table->row.span > 1) {
            return status;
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

/* Keeps the present row as the header, and reads the next that holds anything. */
static wf_status step_down(wf_text_table *table) {
    wf_row spare = table->header;
    table->header = table->row;
    table->row = spare;
    return wf_table_next(table);
}

/* Whether the present row, which began at `text`, has a label, going by the header above it. */
static bool is_labelled(const wf_text_table *table, const char *text) {
    const char *corner = table->header.fields[0];
    bool has_more = table->row.count == table->header.count + 1;
    return !*corner || wf_has_label_of_r(table, text) || (has_more && wf_is_one_of(corner, "v1")) ||
           (table->row.count == table->header.count && wf_is_one_of(corner, "id index row"));
}

static wf_status skip_heading(matrix *grid) {
    wf_text_table *table = &grid->table;
    size_t last = 0;
    wf_status status = next_row(grid);
    while (!status && table->row.count && is_heading(grid)) {
        last = table->source->line;
        const char *text = table->source->next;
        status = step_down(table);
        grid->labels = !status && is_labelled(table, text);
        status = status ? status : refuse_table(grid);
    }
    if (!status && last && !table->row.count) {
        return wf_fail(
            table->error, WF_INVALID,
            "no row holds cells; words need a --legend, and other kinds of map a --format");
    }
    wf_note_title(grid->loading, last);
    return status;
}

/* Looks at a first row that is about to be taken for cells. */
static wf_status check_first_row(const matrix *grid) {
    const wf_text_table *table = &grid->table;
    wf_source rest = *table->source;
    matrix below = {grid->loading, .table = {.source = &rest,
                                             .error = table->error,
                                             .separator = table->separator,
                                             .header = table->row}};
    wf_status status = wf_table_next(&below.table);
    if (!status && joins_places(&below)) {
        status = refuse_table(&below);
    }
    wf_row_free(&below.table.row);
    size_t least = grid->loading->legend.given ? LEAST_COUNTING : LEAST_COUNTING - 1;
    if (!status && grid->may_be_labelled && table->row.count >= least &&
        counts_columns(&table->row, 0)) {
        return wf_bad_line(table->source, table->error,
                           "this row counts the columns, as a data frame's header does; save with "
                           "header=False or, if these are cells, say --format grid");
    }
    return status;
}

static wf_status refuse_value(const matrix *grid, const char *value, size_t index) {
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
    grid->counted += first == grid->counted * grid->width && cells[first] == (double)grid->counted;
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
    const wf_row *row = &grid->table.row;
    size_t wanted = grid->labels + grid->width;
    if (row->count > wanted || row->span < wanted) {
        return wf_refuse_width(grid->loading,
                               (row->count > wanted ? row->count : row->span) - grid->labels,
                               grid->width);
    }
    wf_status status = WF_OK;
    for (size_t i = first; !status && i < first + grid->width; i++) {
        const char *field = row->fields[grid->labels + i - first];
        if (wf_table_number(&grid->table, field, &cells[i])) {
            grid->counted += i == grid->counted * grid->width && cells[i] == (double)grid->counted;
            status = take_number(grid, cells, i);
        } else {
            grid->others |= *field != '\0';
            cells[i] = wf_cost_of_symbol(grid->loading, field);
            status = isnan(cells[i]) ? refuse_value(grid, field, i) : WF_OK;
        }
    }
    return status;
}

/* Empty fields at the end of the first row are cells if a later row has something there. */
static wf_status find_width(matrix *grid) {
    const wf_text_table *table = &grid->table;
    wf_source rest = *table->source;
    wf_text_table later = {.source = &rest, .error = table->error, .separator = table->separator};
    bool listed = !isnan(wf_cost_of_symbol(grid->loading, "")) && table->separator != ' ';
    size_t count = listed ? table->row.span : table->row.count;
    wf_status status = WF_OK;
    while (count < table->row.span && table->separator != ' ' &&
           !(status = wf_table_next(&later)) && later.row.count) {
        count =
            later.row.count > count && later.row.count <= table->row.span ? later.row.count : count;
    }
    wf_row_free(&later.row);
    grid->width = count > grid->labels ? count - grid->labels : 0;
    return status ? status : wf_check_size(grid->width, 1, table->error);
}

static wf_status read_rows(matrix *grid) {
    wf_loading *loading = grid->loading;
    wf_status status = find_width(grid);
    if (status) {
        return status;
    }
    /* No more rows than the text can hold, so that a long first row cannot claim much memory. */
    assert(grid->width > 0);
    size_t room = (loading->source.size + 1) / grid->width;
    double most = fmin((double)loading->source.filled_lines, (double)room);
    most = fmin(most, fmin(WF_MAX_SIDE, WF_MAX_NODES / (double)grid->width));
    double *cells = wf_new_cells(loading, grid->width, (size_t)most, WF_FLOAT64, &status);
    size_t height = 0;
    while (!status && grid->table.row.span) {
        status = wf_check_size(grid->width, height + 1, loading->error);
        status = status ? status : take_fields(grid, cells, height++ * grid->width);
        while (!status && !grid->labels && height < (size_t)most &&
               wf_table_next_numbers(&grid->table, cells + height * grid->width, grid->width)) {
            status = take_numbers(grid, cells, height++ * grid->width);
        }
        status = status ? status : next_row(grid);
    }
    loading->cells.height = (int)height;
    if (!status && grid->may_be_labelled && !grid->labels && grid->counted == height &&
        height + !loading->legend.given >= LEAST_COUNTING) {
        return wf_fail(loading->error, WF_INVALID,
                       "the first column counts the rows, as a data frame's index does; save with "
                       "index=False or, if these are cells, say --format grid");
    }
    return status;
}

wf_status wf_read_matrix(wf_loading *loading, char separator, bool bare) {
    matrix grid = {
        .loading = loading,
        .table = {.source = &loading->source, .error = loading->error, .separator = separator},
        .may_be_labelled = !bare && !loading->dataset->options.format && !loading->mask};
    wf_status status = bare ? next_row(&grid) : skip_heading(&grid);
    if (!status && !bare && !grid.labels) {
        status = check_first_row(&grid);
    }
    bool has_names = grid.table.header.count > 1 && !grid.labels &&
                     grid.table.header.count == grid.table.row.count;
    status = wf_table_finish(&grid.table, status ? status : read_rows(&grid));
    if (status) {
        return status;
    }
    if (!wf_is_occupancy(loading, grid.zero_at, grid.others)) {
        size_t at = grid.zero_at - 1;
        status =
            grid.zero_at ? wf_refuse_cell(loading, "0", at % grid.width, at / grid.width) : WF_OK;
        if (status && has_names) {
            wf_explain_more(loading->error, "; but if the rows are edges, say --column from=NAME "
                                            "and --column to=NAME");
        }
        return status;
    }
    double *cells = loading->memory;
    for (size_t i = 0; i < grid.width * (size_t)loading->cells.height; i++) {
        cells[i] = cells[i] == 1 ? INFINITY : 1;
    }
    return WF_OK;
}
