/* Rows that end in a Python dictionary, as networkx writes its edges: a b {'weight': 3}. Each key
 * that occurs in the file is a column. */
#include "io/text/table.h"

#include "base/memory.h"

#include <string.h>

enum { ENDS = 2, MOST_COLUMNS = 256 };

/* The first of `stops` that is outside any quotes and brackets, or else the end of the text. */
static char *find_outside(char *text, const char *stops) {
    int depth = 0;
    for (char quote = 0; *text; text++) {
        if (quote) {
            quote = (char)(*text == quote ? 0 : quote);
            text += *text == '\\' && text[1];
        } else if (!depth && strchr(stops, *text)) {
            break;
        } else if (*text == '\'' || *text == '"') {
            quote = *text;
        } else {
            depth += (strchr("([{", *text) != NULL) - (strchr(")]}", *text) != NULL);
        }
    }
    return text;
}

/* Takes off the np.float64( ) that NumPy prints round a number, and the quotes of a string. */
static char *unwrap(char *text) {
    text = wf_trim(text);
    char *bracket = strchr(text, '(');
    if (wf_starts_with(text, "np.") && bracket && wf_ends_with(bracket, ")")) {
        bracket[strlen(bracket) - 1] = '\0';
        text = bracket + 1;
    }
    size_t length = strlen(text);
    if (length > 1 && (*text == '\'' || *text == '"') && text[length - 1] == *text) {
        text[length - 1] = '\0';
        text++;
    }
    return text;
}

typedef struct entries {
    char *keys[MOST_COLUMNS];
    char *values[MOST_COLUMNS];
    size_t count;
} entries;

static wf_status cut_entries(const wf_text_table *table, entries *found) {
    char *text = table->row.count == ENDS + 1 ? table->row.fields[ENDS] : NULL;
    bool sound = text && *text++ == '{';
    found->count = 0;
    for (bool more = sound && strcmp(wf_trim(text), "}") != 0; more; found->count++) {
        char *colon = find_outside(text, ":");
        char *end = *colon ? find_outside(colon + 1, ",}") : colon;
        sound = (*end == ',' || (*end && !end[1])) && found->count < MOST_COLUMNS;
        if (!sound) {
            break;
        }
        more = *end == ',';
        *colon = *end = '\0';
        found->keys[found->count] = unwrap(text);
        found->values[found->count] = unwrap(colon + 1);
        text = end + 1;
    }
    return sound ? WF_OK
                 : wf_bad_line(table->source, table->error,
                               "expected two ids without spaces and then a dictionary, as in a b "
                               "{'weight': 3}");
}

/* The header's count if there is none. */
static size_t column_of(const wf_row *header, const char *key) {
    size_t column = ENDS;
    while (column < header->span && strcmp(header->fields[column], key) != 0) {
        column++;
    }
    return column;
}

static wf_status add_key(const wf_text_table *table, wf_row *header, char *key) {
    if (header->span == MOST_COLUMNS) {
        return wf_bad_line(table->source, table->error, "more than the limit of %d different keys",
                           MOST_COLUMNS - ENDS);
    }
    char *titles[MOST_COLUMNS];
    memcpy((void *)titles, (void *)header->fields, header->span * sizeof *titles);
    titles[header->span] = key;
    wf_row longer = {0};
    bool copied = wf_row_copy(&longer, titles, header->span + 1);
    wf_row_free(header);
    *header = longer;
    return copied ? WF_OK : wf_no_memory(table->error);
}

wf_status wf_table_gather_keys(wf_text_table *table) {
    wf_source start = *table->source;
    wf_row header = {0};
    wf_status status = wf_row_copy(&header, (char *[]){(char[]){"from"}, (char[]){"to"}}, ENDS)
                           ? WF_OK
                           : wf_no_memory(table->error);
    table->width = ENDS + 1;
    while (!status && !(status = wf_table_next(table)) && table->row.count) {
        entries found;
        status = cut_entries(table, &found);
        for (size_t i = 0; !status && i < found.count; i++) {
            if (column_of(&header, found.keys[i]) == header.span) {
                status = add_key(table, &header, found.keys[i]);
            }
        }
    }
    if (status == WF_INVALID && table->row.count > table->width) {
        status = cut_entries(table, &(entries){.count = 0});
    }
    table->header = header;
    table->width = header.span;
    if (status) {
        return status;
    }
    *table->source = start;
    return wf_table_match(table);
}

wf_status wf_table_spread_values(wf_text_table *table) {
    static char nothing[] = "";
    static char one[] = "1";
    wf_row *row = &table->row;
    entries found;
    wf_status status = cut_entries(table, &found);
    if (status || !wf_reserve(row->fields, row->capacity, table->width)) {
        return status ? status : wf_no_memory(table->error);
    }
    /* To networkx, an edge without a weight weighs 1. */
    for (size_t column = ENDS; column < table->width; column++) {
        row->fields[column] = strcmp(table->header.fields[column], "weight") ? nothing : one;
    }
    for (size_t i = 0; i < found.count; i++) {
        size_t column = column_of(&table->header, found.keys[i]);
        if (column < table->width) {
            row->fields[column] = found.values[i];
        }
    }
    row->count = row->span = table->width;
    return WF_OK;
}
