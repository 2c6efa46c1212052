/* Moving AI maps, and the blocks of rows that they share with patch files. */
#include "io/read/grids/text.h"

#include <string.h>

bool wf_is_movingai(const wf_loading *loading) {
    return wf_first_word_is(&loading->source, "type");
}

/* Without the blanks around it; NULL at the end. */
static char *next_trimmed_line(wf_source *source) {
    char *line = wf_next_line(source);
    return line ? wf_trim(line) : NULL;
}

static wf_status expect(const wf_source *source, const char *line, const char *wanted,
                        wf_error *error) {
    return line ? wf_bad_line(source, error, "expected %s, found %s", wanted, wf_quoted(line).text)
                : wf_bad_line(source, error, "the file ends where %s should follow", wanted);
}

wf_status wf_read_count_line(wf_source *source, const char *key, size_t *value, wf_error *error) {
    char *line = next_trimmed_line(source);
    if (line && wf_starts_with(line, key) &&
        wf_parse_count(wf_trim(line + strlen(key)), SIZE_MAX, value)) {
        return WF_OK;
    }
    wf_short_text wanted;
    (void)snprintf(wanted.text, sizeof wanted.text, "'%s' and a whole number", key);
    return expect(source, line, wanted.text, error);
}

static wf_status read_size(wf_source *source, size_t *width, size_t *height, wf_error *error) {
    if (wf_first_word_is(source, "width")) {
        WF_TRY(wf_read_count_line(source, "width", width, error));
        WF_TRY(wf_read_count_line(source, "height", height, error));
    } else {
        WF_TRY(wf_read_count_line(source, "height", height, error));
        WF_TRY(wf_read_count_line(source, "width", width, error));
    }
    WF_TRY(wf_check_size(*width, *height, error));
    char *line = wf_next_line(source);
    if (!line || !wf_is_one_of(wf_trim(line), "map")) {
        return expect(source, line, "'map'", error);
    }
    return WF_OK;
}

wf_status wf_read_movingai_block(wf_source *source, wf_array *rows, wf_error *error) {
    size_t width = 0;
    size_t height = 0;
    WF_TRY(read_size(source, &width, &height, error));
    char *packed = source->next;
    for (size_t y = 0; y < height; y++) {
        char *line = wf_next_line(source);
        if (!line) {
            return wf_bad_line(source, error, "the file ends after %zu of the header's %zu rows", y,
                               height);
        }
        line = source->length == width ? line : wf_trim(line);
        if (source->length != width && strlen(line) != width) {
            return wf_bad_line(source, error, "a row of %zu cells, but the header's width is %zu",
                               strlen(line), width);
        }
        memmove(packed + y * width, line, width);
    }
    *rows = (wf_array){packed, WF_UINT8, (int)width, (int)height, 0};
    return WF_OK;
}

wf_status wf_read_movingai(wf_loading *loading) {
    wf_source *source = &loading->source;
    char *line = next_trimmed_line(source);
    if (!line || !wf_starts_with(line, "type") ||
        !wf_is_one_of(wf_trim(line + strlen("type")), "octile")) {
        return expect(source, line, "'type octile'", loading->error);
    }
    WF_TRY(wf_read_movingai_block(source, &loading->cells, loading->error));
    if (wf_next_line(source)) {
        return wf_bad_line(source, loading->error, "more rows than the header's height of %d",
                           loading->cells.height);
    }
    return wf_cells_from_characters(loading);
}
