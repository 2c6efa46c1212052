/* What stands above a matrix's cells: titles, a data frame's header, or the header of a table that
 * is no grid at all. */
#include "io/read/grids/matrix.h"

#include <math.h>
#include <string.h>

static bool is_unknown_word(const wf_loading *loading, const char *word) {
    size_t letters = 0;
    for (const char *each = word; *each; each++) {
        letters += wf_is_letter(*each) || !wf_is_ascii(*each);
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

static bool is_heading(const wf_matrix_reading *grid) {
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
static bool joins_places(const wf_matrix_reading *grid) {
    const wf_row *header = &grid->table.header;
    const wf_row *row = &grid->table.row;
    return header->count > 2 && row->count && !strcmp(header->fields[1], row->fields[0]) &&
           !counts_columns(header, 1) &&
           (!*header->fields[0] || is_unknown_word(grid->loading, header->fields[0]));
}

/* Refuses what only looks like a grid, going by the present row and the one above. */
static wf_status refuse_table(const wf_matrix_reading *grid) {
    const wf_text_table *table = &grid->table;
    if (joins_places(grid)) {
        return wf_fail(table->error, WF_UNSUPPORTED,
                       "is a matrix of costs between named places, which is no map; for site say "
                       "--format matrix, or else list each pair as a row of from, to and cost");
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

/* Looks at a first row that is about to be taken for cells. */
static wf_status check_first_row(const wf_matrix_reading *grid) {
    const wf_text_table *table = &grid->table;
    wf_source rest = *table->source;
    wf_matrix_reading below = {grid->loading, .table = {.source = &rest,
                                                        .error = table->error,
                                                        .separator = table->separator,
                                                        .header = table->row}};
    wf_status status = wf_table_next(&below.table);
    if (!status && joins_places(&below)) {
        status = refuse_table(&below);
    }
    wf_row_free(&below.table.row);
    if (!status && wf_is_too_many_counting(grid, table->row.count) &&
        counts_columns(&table->row, 0)) {
        return wf_bad_line(table->source, table->error,
                           "this row counts the columns, as a data frame's header does; save with "
                           "header=False or, if these are cells, say --format grid");
    }
    return status;
}

wf_status wf_matrix_skip_heading(wf_matrix_reading *grid) {
    wf_text_table *table = &grid->table;
    size_t last = 0;
    WF_TRY(wf_matrix_next_row(grid));
    while (table->row.count && is_heading(grid)) {
        last = table->source->line;
        const char *text = table->source->next;
        WF_TRY(step_down(table));
        grid->labels = is_labelled(table, text) ? 1 : 0;
        WF_TRY(refuse_table(grid));
    }
    if (last && !table->row.count) {
        return wf_fail(
            table->error, WF_INVALID,
            "no row holds cells; words need a --legend, and other kinds of map a --format");
    }
    wf_note_title(grid->loading, last);
    return grid->labels ? WF_OK : check_first_row(grid);
}
