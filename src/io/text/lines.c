/* A source as text, and its lines. */
#include "io/text/source.h"

#include "base/platform/strings.h"

#include <assert.h>

/* Of the line end at a carriage return. A text that was converted twice has two before a line feed.
 */
static size_t line_end_length(const char *text) {
    if (text[1] == '\r' && text[2] == '\n') {
        return 3;
    }
    return text[1] == '\n' ? 2 : 1;
}

static void unify_line_ends(wf_source *source) {
    char *end = source->bytes + source->size;
    char *out = wf_strchrnul(source->bytes, '\r');
    for (const char *in = out; in < end;) {
        in += line_end_length(in);
        size_t length = (size_t)(wf_strchrnul(in, '\r') - in);
        *out++ = '\n';
        memmove(out, in, length);
        out += length;
        in += length;
    }
    memset(out, 0, WF_PADDING);
    source->size = (size_t)(out - source->bytes);
}

/* Counts the lines that are not empty, and refuses too long or too many lines. */
static wf_status count_lines(wf_source *source, wf_error *error) {
    size_t line = 1;
    for (const char *start = source->next; *start; line++) {
        const char *end = *start == '\n' ? start : wf_strchrnul(start, '\n');
        source->filled_lines += end > start;
        if (end - start > WF_MAX_LINE) {
            return wf_fail(error, WF_TOO_LARGE, "line %zu: longer than the limit of %d MiB", line,
                           WF_MAX_LINE >> 20);
        }
        if (line > WF_MAX_ROWS) {
            return wf_fail(error, WF_TOO_LARGE, "more than the limit of %d lines", WF_MAX_ROWS);
        }
        start = *end ? end + 1 : end;
    }
    return WF_OK;
}

wf_status wf_source_as_text(wf_source *source, wf_error *error) {
    if (source->next) {
        return WF_OK;
    }
    WF_TRY(wf_refuse_unsupported(source, error));
    if (strlen(source->bytes) < source->size) {
        return wf_fail(error, WF_INVALID,
                       "byte %zu is 0, so this is not UTF-8 text; if it is UTF-16, say --encoding "
                       "utf-16, and if it is a GIS file, convert it to GeoTIFF or GeoPackage",
                       strlen(source->bytes) + 1);
    }
    unify_line_ends(source);
    source->next = source->bytes + wf_byte_order_mark_length(source->bytes);
    return count_lines(source, error);
}

const char *wf_source_start(const wf_source *source) {
    const char *text = source->bytes + wf_byte_order_mark_length(source->bytes);
    return text + strspn(text, " \t\r\n");
}

const char *wf_last_row(const wf_source *source) {
    const char *last = source->bytes + source->size;
    while (last > source->next && strchr(",;|\" \t\n", last[-1])) {
        last--;
    }
    while (last > source->next && last[-1] != '\n') {
        last--;
    }
    return last;
}

void wf_skip_line(wf_source *source) {
    assert(source->next >= source->bytes && source->next <= source->bytes + source->size);
    char *end = wf_strchrnul(source->next, '\n');
    source->length = (size_t)(end - source->next);
    source->next = end + (*end != '\0');
    source->line++;
}

char *wf_next_raw_line(wf_source *source) {
    char *line = source->next;
    if (!*line) {
        return NULL;
    }
    wf_skip_line(source);
    line[source->length] = '\0';
    return line;
}

char *wf_next_line(wf_source *source) {
    char *line = wf_next_raw_line(source);
    while (line && !*wf_skip_blanks(line)) {
        line = wf_next_raw_line(source);
    }
    return line;
}

void wf_name_line(const wf_source *source, wf_error *error) {
    wf_name_place(source->counted ? source->counted : "line", source->line, error);
}

const char *wf_first_text(const wf_source *source) {
    return source->next + strspn(source->next, " \t\n");
}

bool wf_first_word_is(const wf_source *source, const char *word) {
    const char *text = wf_first_text(source);
    return wf_starts_with(text, word) && wf_is_blank(text[strlen(word)]);
}
