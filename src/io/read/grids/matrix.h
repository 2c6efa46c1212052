/* Grids as a matrix of separated values, perhaps with the headings and labels of a data frame.
 * heading.c finds where the cells begin, and matrix.c reads them. */
#ifndef WF_IO_READ_GRIDS_MATRIX_H
#define WF_IO_READ_GRIDS_MATRIX_H

#include "io/read/grids/text.h"
#include "io/text/table.h"

/* With fewer cells than this, a row or column that counts from 0 is as likely to be chance. Without
 * a legend its 0 is suspect in itself, and one cell fewer will do. */
enum { WF_LEAST_COUNTING = 4 };

typedef struct wf_matrix_reading {
    wf_loading *loading;
    wf_text_table table;
    size_t labels; /* 1 if each row starts with its label, as data frames write them */
    size_t width;
    size_t zero_at; /* the first 0 without a cost, plus 1 */
    bool others;    /* there are values other than 0 and 1 */
    size_t counted; /* rows from the top whose first cell is their own number */
    bool may_be_labelled;
} wf_matrix_reading;

/* Whether so many cells that count from 0 are taken for labels. */
static inline bool wf_is_too_many_counting(const wf_matrix_reading *grid, size_t count) {
    size_t least = grid->loading->legend.given ? WF_LEAST_COUNTING : WF_LEAST_COUNTING - 1;
    return grid->may_be_labelled && count >= least;
}

/* Reads a line that is not blank. At the end, the row's `span` is 0. */
wf_status wf_matrix_next_row(wf_matrix_reading *grid);

/* Reads up to the first row of cells, sets `labels`, and refuses a table that is no grid. */
wf_status wf_matrix_skip_heading(wf_matrix_reading *grid);

#endif
