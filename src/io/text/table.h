/* Tables as spreadsheets and scripts save them: rows of fields, and columns found by name. */
#ifndef WF_IO_TEXT_TABLE_H
#define WF_IO_TEXT_TABLE_H

#include "io/text/source.h"

enum { WF_MOST_COLUMNS = 12, WF_MOST_NEEDS = 6 };

/* The columns that one kind of table may have. */
typedef struct wf_schema {
    /* For each column its names, the preferred first, in lower case and without punctuation. */
    const char *names[WF_MOST_COLUMNS];
    unsigned needs[WF_MOST_NEEDS]; /* a header has all the columns of one of these sets of bits */
    const char *expected;          /* those needs in words */
} wf_schema;

/* What the numbers so far say about one decimal mark. */
typedef struct wf_mark_use {
    bool certain;         /* it stood where no thousands mark could */
    size_t doubtful_line; /* the first line on which it could be either */
    wf_short_text doubtful;
} wf_mark_use;

/* Start from {source, error} and a separator, or let wf_table_start find one. */
typedef struct wf_table {
    wf_source *source;
    wf_error *error;
    char separator; /* a space stands for any run of blanks */
    char **fields;  /* of the present row, trimmed, without the empty ones at its end */
    size_t count;
    size_t capacity;
    size_t width;                        /* the most fields that a row may have; 0 for any number */
    int columns[WF_MOST_COLUMNS];        /* the field of each column of the schema, or -1 */
    const char *titles[WF_MOST_COLUMNS]; /* their names as the file spells them */
    wf_mark_use point;
    wf_mark_use comma;
} wf_table;

/* Reads the next row that is not empty. At the end, `count` is 0. */
wf_status wf_table_next(wf_table *table);

/* Reads the next line if it is `count` plain numbers and nothing else, without cutting it into
 * fields. If not, it stays to be read and `values` is undefined. */
bool wf_table_next_numbers(wf_table *table, double *values, size_t count);

/* Frees the table. Passes on a failure; otherwise refuses numbers whose marks were ambiguous. */
wf_status wf_table_finish(wf_table *table, wf_status status);

/* The separator of a line of values that has no header to go by; 0 for a single value. */
char wf_guess_separator(const char *line);

/* Whether a field is a number, with either decimal mark. */
bool wf_table_number(wf_table *table, const char *field, double *value);

/* Whether one of the next lines is such a header. Changes nothing. */
bool wf_has_header(const wf_source *source, const wf_schema *schema);

/* Skips any title, and reads the header and the first row, which must exist. Without a header no
 * column is found and `width` stays 0: the caller then gives the columns with wf_table_assume. */
wf_status wf_table_start(wf_table *table, const wf_schema *schema);

/* Says that the present row is not the header that was expected. */
wf_status wf_refuse_header(const wf_table *table, const wf_schema *schema);

/* Finds the columns among the names in `fields`. */
wf_status wf_table_match(wf_table *table, const wf_schema *schema);

/* Takes the present row to be the first of a table without a header, whose columns are the first
 * `least` to `most` of `order`. If `numeric`, the first `least` fields must be numbers. */
wf_status wf_table_assume(wf_table *table, const wf_schema *schema, const int *order, size_t least,
                          size_t most, bool numeric);

static inline bool wf_table_has(const wf_table *table, int column) {
    return table->columns[column] >= 0;
}

/* A column's text in the present row; "" if there is none. */
static inline const char *wf_table_field(const wf_table *table, int column) {
    size_t field = (size_t)table->columns[column];
    return field < table->count ? table->fields[field] : "";
}

/* The first field of the present row that is a number in a column that the schema lacks, or -1. */
int wf_table_spare_number(const wf_table *table);

/* A column as a cost or weight: 0 or more, and infinite only if `may_be_infinite`. */
wf_status wf_table_amount(wf_table *table, int column, bool may_be_infinite, double *value);

/* A column as a finite number, or as an id: UTF-8, and not empty. */
wf_status wf_table_finite(wf_table *table, int column, double *value);
wf_status wf_table_id(const wf_table *table, int column, const char **id);

#endif
