/* Grids as a JSON array of rows, each an array of values or a string of characters.
 *
 * The rows are laid out as lines, in place, and then read as any text grid is. A JSON library would
 * take some forty bytes a cell, and refuse the NaN and Infinity that Python writes. */
#include "io/read/grids/text.h"

#include "base/platform/strings.h"

#include <math.h>
#include <string.h>

typedef struct rewriting {
    const char *in;
    char *out; /* never ahead of `in` */
    size_t rows;
} rewriting;

static const char *skip_space(const char *text) {
    return text + strspn(text, " \t\r\n");
}

bool wf_is_json_grid(const wf_loading *loading) {
    const wf_source *source = &loading->source;
    const char *text = wf_source_start(source);
    /* A legend may make the bracket a cell. */
    if (*text != '[' || !isnan(wf_legend_text(&loading->legend, "["))) {
        return false;
    }
    text = skip_space(text + 1);
    return *text == '[' || *text == '"';
}

/* Passes over this character, if it is the next. */
static bool take(rewriting *text, char wanted) {
    text->in = skip_space(text->in);
    bool found = *text->in == wanted;
    text->in += found;
    return found;
}

static void copy(rewriting *text, size_t length) {
    memmove(text->out, text->in, length);
    text->out += length;
    text->in += length;
}

/* Copies what is in the quotes, from after the first. No cell needs an escape. */
static bool copy_string(rewriting *text) {
    size_t length = strcspn(text->in, "\"\\\r\n");
    copy(text, length);
    if (length == 0 || *text->in != '"') {
        return false;
    }
    text->in++;
    return true;
}

static bool copy_value(rewriting *text) {
    if (take(text, '"')) {
        *text->out++ = '"';
        bool sound = copy_string(text);
        if (sound) {
            *text->out++ = '"';
        }
        return sound;
    }
    size_t length = strcspn(text->in, " \t\r\n,[]{}\"");
    if (length == strlen("null") && !strncmp(text->in, "null", length)) {
        text->in += length;
        text->out = wf_stpcpy(text->out, "nan");
    } else {
        copy(text, length);
    }
    return length > 0;
}

static bool copy_values(rewriting *text) {
    while (copy_value(text)) {
        if (!take(text, ',')) {
            return take(text, ']');
        }
        *text->out++ = ',';
    }
    return false;
}

static bool copy_rows(rewriting *text, bool strings) {
    do {
        text->rows++;
        bool copied =
            strings ? take(text, '"') && copy_string(text) : take(text, '[') && copy_values(text);
        if (!copied) {
            return false;
        }
        *text->out++ = '\n';
    } while (take(text, ','));
    return take(text, ']') && !*skip_space(text->in);
}

wf_status wf_read_json_grid(wf_loading *loading) {
    wf_source *source = &loading->source;
    rewriting text = {wf_source_start(source), source->bytes, 0};
    bool opened = take(&text, '[');
    bool strings = *skip_space(text.in) == '"';
    if (!opened || !copy_rows(&text, strings)) {
        return wf_fail(loading->error, WF_INVALID,
                       "byte %zu: a grid in JSON is an array of rows, each a string or an array of "
                       "single values",
                       (size_t)(text.in - source->bytes) + 1);
    }
    source->size = (size_t)(text.out - source->bytes);
    memset(text.out, 0, WF_PADDING);
    source->next = NULL;
    source->counted = "row";
    WF_TRY(wf_source_as_text(source, loading->error));
    return strings ? wf_read_characters(loading, strcspn(source->next, "\n"))
                   : wf_read_matrix(loading, ',', true);
}
