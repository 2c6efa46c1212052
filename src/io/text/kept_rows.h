/* Rows that are kept until the last has come, and then read as a table's. Only the fields that
 * are given take memory. */
#ifndef WF_IO_TEXT_KEPT_ROWS_H
#define WF_IO_TEXT_KEPT_ROWS_H

#include "io/nodes/ids.h"
#include "io/text/table.h"

/* Start from {0}. */
typedef struct wf_kept_rows {
    wf_texts fields;
    int *columns; /* of each field */
    size_t column_capacity;
    struct wf_kept_row *rows;
    size_t count;
    size_t capacity;
} wf_kept_rows;

/* Begins a row, and adds a field to the last row. False when memory runs out. */
bool wf_keep_row(wf_kept_rows *kept, size_t line);
bool wf_keep_field(wf_kept_rows *kept, int column, const char *text);

/* Makes a row the table's present one, and its line that of the table's source. The fields that it
 * lacks are those of `defaults`, which may be NULL. */
wf_status wf_recall_row(const wf_kept_rows *kept, size_t index, const wf_row *defaults,
                        wf_text_table *table);

void wf_kept_rows_free(wf_kept_rows *kept);

#endif
