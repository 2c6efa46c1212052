/* The tokeniser: a table's text cut into rows of fields, with quotes as in RFC 4180.
 *
 * No CSV library also splits at runs of blanks, and they cost a call for each field. */
#include "io/text/table.h"

#include "base/cpu.h"
#include "base/memory.h"
#include "base/platform/strings.h"

#include <assert.h>
#include <string.h>

/* One row on its way from the text to its fields. */
typedef struct cursor {
    const char *in;
    char *out;
    const char *last; /* no field may open a new line from here on */
    size_t lines;     /* that quotes have run on to */
    char separator;
} cursor;

static bool is_padding(const cursor *at) {
    return *at->in == ' ' || (*at->in == '\t' && at->separator != '\t');
}

static void skip_padding(cursor *at) {
    while (is_padding(at)) {
        at->in++;
    }
}

static bool ends_field(char c, char separator) {
    return c == separator || c == '\n' || !c || (c == '\t' && separator == ' ');
}

static void copy_plain(cursor *at, char separator) {
    const char *in = at->in;
    char *out = at->out;
    while (!ends_field(*in, separator)) {
        *out++ = *in++;
    }
    at->in = in;
    at->out = out;
}

/* False if the quote is not closed, or not at the end of its field. */
static bool copy_quoted(cursor *at) {
    assert(*at->in == '"');
    for (at->in++;; at->in++) {
        if (*at->in == '"') {
            at->in++;
            if (*at->in != '"') { /* two stand for one */
                break;
            }
        }
        if (!*at->in || (*at->in == '\n' && at->in >= at->last)) {
            return false;
        }
        at->lines += *at->in == '\n';
        *at->out++ = *at->in;
    }
    if (at->separator != ' ') {
        skip_padding(at);
    }
    return ends_field(*at->in, at->separator);
}

WF_INLINE bool add_field(wf_row *row, char *field, char *end) {
    while (end > field && wf_is_blank(end[-1])) {
        end--;
    }
    *end = '\0';
    if (!wf_reserve(row->fields, row->capacity, row->span + 1)) {
        return false;
    }
    row->fields[row->span++] = (char *)wf_skip_blanks(field);
    row->count = end > field ? row->span : row->count;
    return true;
}

/* WF_INVALID for a bad quote, with the cursor where that was noticed. */
static wf_status cut_fields(wf_text_table *table, cursor *at) {
    wf_row *row = &table->row;
    size_t room = (size_t)(at->last - at->in) + 1;
    row->count = row->span = 0;
    if (!wf_reserve(row->text, row->text_capacity, room)) {
        return WF_NO_MEMORY;
    }
    for (at->out = row->text;; at->in++, at->out++) {
        skip_padding(at);
        char *field = at->out;
        if (*at->in != '"') {
            bool dictionary = *at->in == '{' && table->attributes;
            copy_plain(at, (char)(dictionary ? '\n' : at->separator));
        } else if (!copy_quoted(at)) {
            return WF_INVALID;
        }
        if (!add_field(row, field, at->out)) {
            return WF_NO_MEMORY;
        }
        if (!*at->in || *at->in == '\n') {
            return WF_OK;
        }
    }
}

wf_status wf_table_split(wf_text_table *table) {
    wf_source *source = table->source;
    const char *end = source->bytes + source->size;
    cursor at = {.last = source->next};
    wf_status status = WF_INVALID;
    /* A row is nearly always one line. While a quote is open, it gets twice the room. */
    for (size_t reach = 0; status == WF_INVALID; reach = 2 * (size_t)(at.last - source->next) + 1) {
        if (reach && (at.in < at.last || at.last == end || reach > 2 * (size_t)WF_MAX_LINE)) {
            source->line++;
            return wf_bad_line(source, table->error, "a quote is out of place or never closed");
        }
        const char *least = reach < (size_t)(end - source->next) ? source->next + reach : end;
        at = (cursor){source->next, NULL, wf_strchrnul(least, '\n'), 0, table->separator};
        status = cut_fields(table, &at);
    }
    if (status) {
        return wf_no_memory(table->error);
    }
    source->line += 1 + at.lines;
    source->next += at.in + (*at.in != '\0') - source->next;
    return WF_OK;
}

/* In a row of several fields "#12" may well be an id, and so may "# 12" unless spaces separate. */
static bool is_comment(const wf_text_table *table) {
    const char *text = wf_skip_blanks(table->source->next);
    if (*text != '#' || !table->width) {
        return false;
    }
    const char ends[] = {table->separator, '\n', '\0'};
    const char padding[] = {table->separator, ' ', '\0'};
    const char *rest = text + strcspn(text, ends);
    bool alone = ends_field(rest[strspn(rest, padding)], '\n');
    return wf_is_blank(text[1]) ? alone || table->separator == ' ' : alone && table->width > 1;
}

wf_status wf_table_next(wf_text_table *table) {
    wf_source *source = table->source;
    table->row.count = 0;
    while (!table->row.count && *source->next) {
        if (is_comment(table)) {
            wf_skip_line(source);
            continue;
        }
        WF_TRY(wf_table_split(table));
    }
    if (table->attributes && table->header.count && table->row.count) {
        return wf_table_spread_values(table);
    }
    if (table->width && table->row.count > table->width) {
        return wf_bad_line(
            source, table->error, "%zu values in a table of %zu columns%s", table->row.count,
            table->width,
            table->separator == ',' ? "; a decimal comma or a comma in a name needs quotes" : "");
    }
    return WF_OK;
}

bool wf_table_rest_is_empty(const wf_text_table *table) {
    const char nothing[] = {table->separator, ' ', '\t', '\n', '"', '\0'};
    return !table->source->next[strspn(table->source->next, nothing)];
}

/* Those in quotes, or in a dictionary at the end, do not count. */
char wf_guess_separator(const char *line) {
    static const char separators[] = ";\t|, "; /* the first that occurs wins */
    line += strspn(line, " ");
    size_t length = strcspn(line, "\n");
    while (length && wf_is_blank(line[length - 1])) {
        length--;
    }
    const char *brace = length && line[length - 1] == '}' ? memchr(line, '{', length) : NULL;
    const char *end = brace ? brace : line + length;
    const char *best = strchr(separators, '\0');
    bool quoted = false;
    for (const char *each = line; each < end; each++) {
        quoted ^= *each == '"';
        const char *found = quoted || wf_is_digit(*each) ? NULL : strchr(separators, *each);
        best = found && found < best ? found : best;
    }
    return *best;
}

void wf_row_free(wf_row *row) {
    wf_free((void *)row->fields);
    wf_free(row->text);
    *row = (wf_row){0};
}

bool wf_row_copy(wf_row *row, char *const *texts, size_t count) {
    size_t room = 0;
    for (size_t i = 0; i < count; i++) {
        room += strlen(texts[i]) + 1;
    }
    row->count = row->span = 0;
    bool copied = wf_reserve(row->text, row->text_capacity, room);
    for (char *out = row->text; copied && row->span < count;) {
        char *end = wf_stpcpy(out, texts[row->span]);
        copied = add_field(row, out, end);
        out = end + 1;
    }
    return copied;
}
