/* Grids as plain text: which kind a text is, and those with a character for each cell. */
#include "io/read/grids/text.h"

#include "io/text/table.h"

#include <math.h>
#include <string.h>

wf_status wf_refuse_width(const wf_loading *loading, size_t count, size_t width) {
    return wf_bad_line(&loading->source, loading->error,
                       "a row of %zu cells, but the first row has %zu", count, width);
}

void wf_note_title(wf_loading *loading, size_t last_line) {
    if (last_line) {
        wf_note_reading(loading->dataset, "the text up to line %zu is a heading", last_line);
    }
}

/* Characters, of which some take several bytes. */
static size_t count_characters(const char *text, size_t length) {
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        count += (text[i] & 0xc0) != 0x80;
    }
    return count;
}

/* A title has several letters that are no cells, and is not as long as the rows. */
static bool is_title(const wf_loading *loading, const char *line, size_t width) {
    enum { SEVERAL = 3 };
    size_t strangers = 0;
    for (const char *each = line; *each && strangers < SEVERAL; each++) {
        char symbol[2] = {*each};
        strangers += !wf_is_ascii(*each) ||
                     (wf_is_letter(*each) && isnan(wf_cost_of_symbol(loading, symbol)));
    }
    return strangers == SEVERAL && count_characters(line, strlen(line)) != width;
}

wf_status wf_read_characters(wf_loading *loading, size_t last_width) {
    wf_source *source = &loading->source;
    bool spaces_are_cells = !isnan(wf_legend_text(&loading->legend, " "));
    char *packed = source->next;
    size_t width = 0;
    size_t height = 0;
    size_t title = 0;
    for (char *line; (line = wf_next_raw_line(source));) {
        line = spaces_are_cells ? line : wf_trim(line);
        size_t length = strlen(line);
        if (!height && is_title(loading, line, last_width)) {
            title = source->line;
        } else if (length) {
            if (count_characters(line, length) < length) {
                return wf_bad_line(source, loading->error,
                                   "cells that are not ASCII need commas or spaces between them");
            }
            if (height && length != width) {
                return wf_refuse_width(loading, length, width);
            }
            width = length;
            memmove(packed + height * width, line, width);
            height++;
        }
    }
    WF_TRY(wf_check_size(width, height, loading->error));
    wf_note_title(loading, title);
    loading->cells = (wf_array){packed, WF_UINT8, (int)width, (int)height, 0};
    return wf_cells_from_characters(loading);
}

/* The last line tells how the cells are written, since the first may be a title. */
static const char *last_line(const wf_source *source, size_t *length) {
    const char *start = source->next;
    const char *end = source->bytes + source->size;
    while (end > start && (wf_is_blank(end[-1]) || end[-1] == '\n')) {
        end--;
    }
    const char *last = end;
    while (last > start && last[-1] != '\n') {
        last--;
    }
    last += last < end ? strspn(last, " \t") : 0; /* in a blank file, blanks lie past the end */
    *length = (size_t)(end - last);
    return last;
}

/* 0 where each character is a cell. */
static char separator_of(const wf_loading *loading) {
    size_t length = 0;
    char separator[2] = {wf_guess_separator(last_line(&loading->source, &length))};
    return (char)(isnan(wf_legend_text(&loading->legend, separator)) ? *separator : 0);
}

bool wf_is_character_grid(const wf_loading *loading) {
    return !separator_of(loading);
}

wf_status wf_read_text_grid(wf_loading *loading) {
    char separator = separator_of(loading);
    size_t length = 0;
    const char *last = last_line(&loading->source, &length);
    return separator ? wf_read_matrix(loading, separator, false)
                     : wf_read_characters(loading, count_characters(last, length));
}
