/* Keeping rows, and handing them to a table. */
#include "io/text/kept_rows.h"

struct wf_kept_row {
    size_t first; /* of its fields */
    size_t line;
};

bool wf_keep_row(wf_kept_rows *kept, size_t line) {
    if (!wf_reserve(kept->rows, kept->capacity, kept->count + 1)) {
        return false;
    }
    kept->rows[kept->count++] = (struct wf_kept_row){kept->fields.count, line};
    return true;
}

bool wf_keep_field(wf_kept_rows *kept, int column, const char *text) {
    assert(kept->count > 0 && column >= 0);
    if (!wf_reserve(kept->columns, kept->column_capacity, kept->fields.count + 1)) {
        return false;
    }
    kept->columns[kept->fields.count] = column;
    return wf_texts_add(&kept->fields, text);
}

wf_status wf_recall_row(const wf_kept_rows *kept, size_t index, const wf_row *defaults,
                        wf_text_table *table) {
    wf_row *row = &table->row;
    if (!wf_reserve(row->fields, row->capacity, table->width)) {
        return wf_no_memory(table->error);
    }
    row->count = row->span = table->width;
    for (int column = 0; (size_t)column < table->width; column++) {
        row->fields[column] = (char *)(defaults ? wf_row_field(defaults, column) : "");
    }
    size_t end = index + 1 < kept->count ? kept->rows[index + 1].first : kept->fields.count;
    for (size_t i = kept->rows[index].first; i < end; i++) {
        if ((size_t)kept->columns[i] < table->width) {
            row->fields[kept->columns[i]] = (char *)wf_texts_get(&kept->fields, i);
        }
    }
    table->source->line = kept->rows[index].line;
    return WF_OK;
}

void wf_kept_rows_free(wf_kept_rows *kept) {
    wf_texts_free(&kept->fields);
    wf_free(kept->columns);
    wf_free(kept->rows);
    *kept = (wf_kept_rows){0};
}
