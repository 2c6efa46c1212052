/* Tables as spreadsheets and scripts save them: rows of fields, and columns with roles.
 *
 * rows.c cuts the text into fields, header.c finds the header, columns.c gives the columns their
 * roles, amounts.c notices numbers without one, and fields.c reads numbers and ids. The text is
 * left as it is, so any part can be read again. A layer of features has no text, and hands over its
 * names and rows instead. */
#ifndef WF_IO_TEXT_TABLE_H
#define WF_IO_TEXT_TABLE_H

#include "io/text/source.h"

enum { WF_MOST_NEEDS = 7 };

/* One kind of table. */
typedef struct wf_schema {
    unsigned roles;                /* that its columns may have */
    unsigned needs[WF_MOST_NEEDS]; /* a header has all the roles of one of these sets */
    const char *expected;          /* those needs in words */
    const char *const *names; /* NULL, or for each role NULL or names in place of its usual ones */
} wf_schema;

/* Fields without their quotes and the blanks around them. */
typedef struct wf_row {
    char **fields;
    size_t count; /* without the empty fields at the end */
    size_t span;  /* with them */
    size_t capacity;
    char *text;
    size_t text_capacity;
} wf_row;

/* What the numbers so far say about one decimal mark. */
typedef struct wf_mark_use {
    bool certain;         /* it stood where no thousands mark could */
    size_t doubtful_line; /* the first line on which it could be either */
    wf_short_text doubtful;
} wf_mark_use;

/* Start from {source, error} and a schema, or from {source, error} and a separator. */
typedef struct wf_text_table {
    wf_source *source;
    wf_error *error;
    const wf_schema *schema;
    char separator;  /* a space stands for any run of blanks */
    bool attributes; /* a row may end in a Python dictionary, whose keys are columns */
    wf_row row;      /* the present one */
    wf_row header;   /* empty if there is none */
    size_t width;    /* the most fields that a row may have; 0 for any number */
    char *heading;   /* the text from its start, and where the rows begin in it */
    char *body;

    int columns[WF_ROLES]; /* the field of each role, or -1 */
    unsigned chosen;       /* the roles for which the user has named a column, or none */
    int *tallies;          /* see wf_table_watch */
    wf_mark_use point;
    wf_mark_use comma;

    /* Optional: whether a text is the id of one of the graph's nodes. See wf_table_finish. */
    bool (*is_node)(const void *context, const char *text);
    const void *context;
} wf_text_table;

/* ---- Rows ---- */

/* Reads the row that starts on the next line, of which there must be one. It may be empty. */
wf_status wf_table_split(wf_text_table *table);

/* Reads the next row that is neither empty nor a comment. At the end, `row.count` is 0. */
wf_status wf_table_next(wf_text_table *table);

/* Whether only empty rows are left. */
bool wf_table_rest_is_empty(const wf_text_table *table);

/* Reads the next line if it is `count` plain numbers and nothing else, without cutting it into
 * fields. If not, it stays to be read and `values` is undefined. */
bool wf_table_next_numbers(wf_text_table *table, double *values, size_t count);

/* The separator of a line of values that has no header to go by; 0 for a single value. */
char wf_guess_separator(const char *line);

void wf_row_free(wf_row *row);

/* Makes a row of these texts. False when memory runs out. */
bool wf_row_copy(wf_row *row, char *const *texts, size_t count);

/* Makes the header of a table whose rows end in dictionaries: from, to, and every key. */
wf_status wf_table_gather_keys(wf_text_table *table);

/* Moves the values of the present row's dictionary into their columns. */
wf_status wf_table_spread_values(wf_text_table *table);

/* ---- The header ---- */

/* Whether one of the next lines is a header of this schema. */
wf_status wf_has_header(const wf_source *source, const wf_schema *schema, bool *found,
                        wf_error *error);

/* Skips any title, and reads the header and the first row, which must exist. Without a header no
 * column has a role and `width` stays 0: the caller then gives the roles with wf_table_assume. */
wf_status wf_table_start(wf_text_table *table);

/* The same for a source that is yet to be made a table, and that must have a header. */
wf_status wf_table_start_with_header(wf_text_table *table);

/* Whether the present row, which began at `text`, is as R's write.table saves it below the header:
 * with a quoted label in front that the header has no name for. */
bool wf_has_label_of_r(const wf_text_table *table, const char *text);

/* Frees the table. Passes on a failure. Otherwise it refuses numbers whose marks were ambiguous,
 * and a title or header that could be a row, given the rows that followed. */
wf_status wf_table_finish(wf_text_table *table, wf_status status);

/* ---- Columns ---- */

/* The roles that these titles would have. */
unsigned wf_roles_among(const wf_text_table *table, const wf_row *titles, unsigned *chosen);

bool wf_meets_needs(const wf_schema *schema, unsigned roles);

/* Gives the header's columns their roles, by the user's choices and else by their names. */
wf_status wf_table_match(wf_text_table *table);

/* Takes the present row to be the first of a table without a header, whose columns have the first
 * `least` to `most` roles of `order`. */
wf_status wf_table_assume(wf_text_table *table, const wf_role *order, size_t least, size_t most);

/* Says that the present row is not the header that was expected. */
wf_status wf_refuse_header(const wf_text_table *table);

/* Adds to a refusal the likeliest reason why none of the titles has one of these roles. */
void wf_explain_missed_title(const wf_text_table *table, const wf_row *titles, unsigned roles,
                             wf_error *error);

/* Which of two roles that rule each other out has a column. The user's choice settles a doubt. */
wf_status wf_table_either(wf_text_table *table, wf_role first, wf_role second, wf_role *role);

/* Refuses a role's column if its title holds one of the space-separated `units`. */
wf_status wf_table_check_unit(const wf_text_table *table, wf_role role, const char *units,
                              const char *advice);

/* The same for speeds that are not in km/h. */
wf_status wf_check_speed_unit(const wf_text_table *table);

/* Whether a column has a role. */
bool wf_table_is_used(const wf_text_table *table, int column);

/* The column that has the first of these plain names, or -1. */
int wf_table_find(const wf_text_table *table, const char *names);

/* The first column without a role that has one of `parts`, which end with NULL, in its plain name;
 * or -1. */
int wf_table_find_unused(const wf_text_table *table, const char *const *parts);

/* Another column whose name would have suited a role, or -1. */
int wf_table_rival(const wf_text_table *table, wf_role role);

/* From now on counts, as wf_table_tally is shown each row, the numbers in the columns that have no
 * role and might hold a weight or a cost. */
wf_status wf_table_watch(wf_text_table *table);
void wf_table_tally(wf_text_table *table);

/* Stops watching a column that is known to hold something else. */
void wf_table_unwatch(wf_text_table *table, int column);

/* The first such column that has held numbers, or the next `after` one; -1 at the end. */
int wf_table_unassigned(const wf_text_table *table, int after);

/* Refuses a watched column of numbers, which may be what `role` lacks. */
wf_status wf_table_check_unassigned(const wf_text_table *table, wf_role role, wf_error *error);

/* Which column has which role, and which have none, in words. */
void wf_table_describe(const wf_text_table *table, wf_error *words);

static inline bool wf_table_has(const wf_text_table *table, wf_role role) {
    return table->columns[role] >= 0;
}

/* Whether each of a set of roles has a column. */
bool wf_table_has_all(const wf_text_table *table, unsigned roles);

static inline bool wf_table_chose(const wf_text_table *table, wf_role role) {
    return wf_role_in(table->chosen, role);
}

/* A column's name, or its number without a header, fit to be shown in a message. */
wf_short_text wf_table_title(const wf_text_table *table, int column);

/* ---- Fields ---- */

/* The text in a column; "" if there is none. */
static inline const char *wf_row_field(const wf_row *row, int column) {
    return (size_t)column < row->count ? row->fields[column] : "";
}

static inline const char *wf_table_field(const wf_text_table *table, wf_role role) {
    return wf_row_field(&table->row, table->columns[role]);
}

/* Whether a field is a number, with either decimal mark. */
bool wf_is_number(const char *field);

/* The same, but gives its value and notes its mark. */
bool wf_table_number(wf_text_table *table, const char *field, double *value);

/* Refuses numbers whose marks may have been thousands marks. */
wf_status wf_table_check_marks(const wf_text_table *table);

/* Explains a fault in a role's field, and returns WF_INVALID. */
wf_status wf_refuse_field(const wf_text_table *table, wf_role role, const char *fault);

/* A field as a cost or weight: 0 or more, and infinite only if `may_be_infinite`. */
wf_status wf_table_amount(wf_text_table *table, wf_role role, bool may_be_infinite, double *value);

/* Whether a field is empty, or is what some tool writes for a missing value. */
static inline bool wf_is_blank_field(const char *field) {
    return !*field || (!wf_is_digit(*field) && wf_is_missing(field));
}

/* A field as a finite number. */
wf_status wf_table_finite(wf_text_table *table, wf_role role, double *value);

/* A field as text: UTF-8, and not empty. It lasts until the next row is read. */
wf_status wf_table_text(const wf_text_table *table, wf_role role, const char **text);

/* The same for a node's id, in which a whole number that was saved as a float is whole again. Such
 * an id is in `buffer`. */
wf_status wf_table_id(const wf_text_table *table, wf_role role, wf_short_text *buffer,
                      const char **id);

#endif
