/* Reading well-known text. */
#include "io/read/shapes/wkt.h"

#include <math.h>
#include <string.h>

/* The bracket after the name of this type, or NULL. */
static const char *find_opening(const char *text, const char *type) {
    return wf_starts_with(text, type) ? strchr(text, '(') : NULL;
}

/* Reads the x and y that follow a bracket or comma, and returns their end or NULL. */
static const char *scan_position(const char *before, wf_position *at) {
    const char *text = wf_scan_number(before + 1 + strspn(before + 1, " \t\n"), '.', &at->x);
    if (!text || !wf_is_blank(*text)) {
        return NULL;
    }
    text = wf_scan_number(wf_skip_blanks(text), '.', &at->y);
    return text && isfinite(at->x + at->y) ? text : NULL;
}

bool wf_parse_point(const char *text, wf_position *at) {
    text = find_opening(text, "point");
    text = text ? scan_position(text, at) : NULL;
    return text && (*text == ')' || *text == ' ');
}

wf_status wf_parse_line_string(const char *text, wf_shape_list *line) {
    text = find_opening(text, "linestring");
    line->position_count = line->part_count = 0;
    if (!wf_add_part(line, WF_PART_LINE)) {
        return WF_NO_MEMORY;
    }
    while (text && *text != ')') {
        wf_position at;
        text = scan_position(text, &at);
        if (!text || !strchr(",) \t\n", *text)) {
            return WF_INVALID;
        }
        if (!wf_add_position(line, at)) {
            return WF_NO_MEMORY;
        }
        text = strpbrk(text, ",)");
    }
    return text && !text[1] && line->position_count > 1 ? WF_OK : WF_INVALID;
}
