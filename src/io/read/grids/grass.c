/* The header of a GRASS ASCII grid, as r.out.ascii writes it and r.in.ascii reads it. */
#include "io/read/grids/ascii.h"

#include <math.h>
#include <string.h>

enum { NORTH, SOUTH, EAST, WEST, ROWS, COLUMNS, MULTIPLIER, NULL_WORD, TYPE, KEYS };

static int key_at(const char *text) {
    wf_short_text word = {""};
    size_t length = strcspn(text, ":\n");
    memcpy(word.text, text, text[length] == ':' && length < sizeof word.text ? length : 0);
    return wf_word_index(wf_trim(word.text),
                         "north south east west rows cols multiplier null type");
}

bool wf_is_grass_header(const wf_source *source) {
    int key = key_at(wf_first_text(source));
    return key >= 0 && key <= COLUMNS;
}

/* A plain number, or degrees with any minutes and seconds and then a hemisphere: 47:30:15.5N. */
static bool parse_edge(const char *text, const char *hemispheres, double *value, bool *degrees) {
    static const int parts_in_degree[] = {1, 60, 3600};
    if (wf_parse_finite(text, value)) {
        return true;
    }
    *degrees = true;
    *value = 0;
    for (size_t i = 0; i < sizeof parts_in_degree / sizeof *parts_in_degree; i++) {
        if (!wf_is_digit(*text)) {
            return false;
        }
        double part = 0;
        text = wf_scan_number(text, '.', &part);
        *value += part / parts_in_degree[i];
        if (*text != ':') {
            char side = wf_lower(*text);
            *value *= side == hemispheres[0] ? 1 : -1;
            return (side == hemispheres[0] || side == hemispheres[1]) && !text[1];
        }
        text++;
    }
    return false;
}

static bool parse_value(int key, char *text, double *value, wf_ascii_header *header) {
    if (key == NULL_WORD) {
        header->null = wf_parse_number(text, &header->no_data) ? header->null : text;
        return *text;
    }
    if (key == TYPE) {
        return wf_is_one_of(text, "int float double");
    }
    if (key <= WEST) {
        return parse_edge(text, key <= SOUTH ? "ns" : "ew", value, &header->degrees);
    }
    return wf_parse_finite(text, value);
}

wf_status wf_read_grass_header(wf_source *source, wf_ascii_header *header, wf_error *error) {
    *header = (wf_ascii_header){.kind = "GRASS ASCII grid", .no_data = NAN, .null = "*"};
    double values[KEYS] = {NAN, NAN, NAN, NAN, NAN, NAN, [MULTIPLIER] = 1};
    bool given[KEYS] = {0};
    for (int key = key_at(wf_first_text(source)); key >= 0; key = key_at(wf_first_text(source))) {
        char *line = wf_next_line(source);
        wf_short_text quoted = wf_quoted(line);
        if (given[key] || !parse_value(key, wf_trim(strchr(line, ':') + 1), &values[key], header)) {
            return wf_bad_line(source, error, "%s is not a new key with a value that suits it",
                               quoted.text);
        }
        given[key] = true;
    }
    /* A region in degrees may lie across the antimeridian. */
    values[EAST] += header->degrees && values[EAST] <= values[WEST] ? 360 : 0;
    if (!(values[NORTH] > values[SOUTH] && values[EAST] > values[WEST])) {
        return wf_fail(error, WF_INVALID, "the header needs north above south, and east of west");
    }
    header->columns = values[COLUMNS];
    header->rows = values[ROWS];
    header->multiplier = values[MULTIPLIER];
    header->transform[0] = values[WEST];
    header->transform[1] = (values[EAST] - values[WEST]) / values[COLUMNS];
    header->transform[3] = values[NORTH];
    header->transform[5] = (values[SOUTH] - values[NORTH]) / values[ROWS];
    return WF_OK;
}
