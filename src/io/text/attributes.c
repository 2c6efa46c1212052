/* Rows that end in a Python dictionary, as networkx writes its edges: a b {'weight': 3}. Each key
 * that occurs in the file is a column. */
#include "io/text/table.h"

#include "base/memory.h"

#include <assert.h>
#include <string.h>

/* The first columns are the edge's two ends. The limit lets a row's entries live on the stack. */
enum { ENDS = 2, MOST_COLUMNS = 256 };

/* The first of `stops` that is outside any quotes and brackets, or else the end of the text. */
static char *find_outside(char *text, const char *stops) {
    int depth = 0;
    for (char quote = 0; *text; text++) {
        if (quote && *text == quote) {
            quote = 0;
        } else if (quote) {
            text += *text == '\\' && text[1]; /* past an escaped character */
        } else if (!depth && strchr(stops, *text)) {
            break;
        } else if (*text == '\'' || *text == '"') {
            quote = *text;
        } else if (strchr("([{", *text)) {
            depth++;
        } else if (strchr(")]}", *text)) {
            depth--;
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

/* Cuts up a text that should be a dictionary and nothing more. */
static bool cut_dictionary(char *text, entries *found) {
    found->count = 0;
    if (*text != '{') {
        return false;
    }
    text++;
    bool more = strcmp(wf_trim(text), "}") != 0;
    while (more) {
        char *colon = find_outside(text, ":");
        char *end = *colon ? find_outside(colon + 1, ",}") : colon;
        more = *end == ',';
        bool closed = *end == '}' && !end[1];
        if (!(more || closed) || found->count == MOST_COLUMNS) {
            return false;
        }
        *colon = '\0';
        *end = '\0';
        found->keys[found->count] = unwrap(text);
        found->values[found->count] = unwrap(colon + 1);
        found->count++;
        text = end + 1;
    }
    return true;
}

static wf_status refuse_row(const wf_text_table *table) {
    return wf_bad_line(table->source, table->error,
                       "expected two ids without spaces and then a dictionary, as in a b "
                       "{'weight': 3}");
}

static wf_status cut_entries(const wf_text_table *table, entries *found) {
    bool sound = table->row.count == ENDS + 1 && cut_dictionary(table->row.fields[ENDS], found);
    return sound ? WF_OK : refuse_row(table);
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

static wf_status read_keys(wf_text_table *table, wf_row *header) {
    if (!wf_row_copy(header, (char *[]){(char[]){"from"}, (char[]){"to"}}, ENDS)) {
        return wf_no_memory(table->error);
    }
    WF_TRY(wf_table_next(table));
    while (table->row.count) {
        entries found;
        WF_TRY(cut_entries(table, &found));
        for (size_t i = 0; i < found.count; i++) {
            if (column_of(header, found.keys[i]) == header->span) {
                WF_TRY(add_key(table, header, found.keys[i]));
            }
        }
        WF_TRY(wf_table_next(table));
    }
    return WF_OK;
}

wf_status wf_table_gather_keys(wf_text_table *table) {
    wf_source start = *table->source;
    wf_row header = {0};
    table->width = ENDS + 1;
    wf_status status = read_keys(table, &header);
    if (status == WF_INVALID && table->row.count > table->width) {
        status = refuse_row(table); /* which says more than that the row is too long */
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
    assert(table->width == table->header.span);
    WF_TRY(cut_entries(table, &found));
    if (!wf_reserve(row->fields, row->capacity, table->width)) {
        return wf_no_memory(table->error);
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
