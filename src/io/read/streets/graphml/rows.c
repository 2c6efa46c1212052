/* A document's nodes or edges as the rows of a table. */
#include "io/read/streets/graphml/document.h"

#include "io/text/xml.h"

#include <string.h>

static bool copy_titles(const wf_texts *titles, wf_row *header) {
    char **texts = (char **)wf_allocate(titles->count, sizeof *texts);
    for (size_t i = 0; texts && i < titles->count; i++) {
        texts[i] = (char *)wf_texts_get(titles, i);
    }
    bool copied = texts && wf_row_copy(header, texts, titles->count);
    wf_free((void *)texts);
    return copied;
}

wf_status wf_open_graphml_rows(wf_graphml_rows *rows) {
    const wf_source *source = &rows->loading->source;
    wf_text_table *table = rows->table;
    rows->place =
        (wf_source){source->path, .counted = rows->items->element, .choices = source->choices};
    table->source = &rows->place;
    table->error = rows->loading->error;
    if (!copy_titles(&rows->items->titles.texts, &table->header)) {
        return wf_no_memory(table->error);
    }
    table->width = table->header.count;
    WF_TRY(wf_recall_row(&rows->items->defaults, 0, NULL, table));
    rows->defaults = table->row;
    table->row = (wf_row){0};
    return wf_table_match(table);
}

typedef struct item_search {
    const char *element;
    size_t left;
    wf_status status;
} item_search;

static wf_status fail_at_item(void *context, const char *name, const char **attributes,
                              size_t depth) {
    (void)attributes;
    item_search *search = context;
    search->left -= depth == 2 && !strcmp(name, search->element);
    return search->left ? WF_OK : search->status;
}

wf_status wf_close_graphml_rows(wf_graphml_rows *rows, wf_status status) {
    if (status && status != WF_NO_MEMORY && rows->place.line) {
        /* Lines cost time to count, so they are counted only now, by failing at the item. */
        item_search search = {rows->items->element, rows->place.line, status};
        status =
            wf_parse_xml(&rows->loading->source, &(wf_xml_handler){&search, .start = fail_at_item},
                         rows->table->error);
        assert(status);
    }
    wf_row_free(&rows->defaults);
    return wf_table_finish(rows->table, status);
}
