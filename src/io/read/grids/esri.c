/* The header of an ESRI ASCII grid: keys in any order and letter case, each with a number. */
#include "io/read/grids/ascii.h"

#include <math.h>
#include <string.h>

enum { COLUMNS, ROWS, X_CORNER, Y_CORNER, X_CENTRE, Y_CENTRE, SIZE, DX, DY, NO_DATA, KEYS };

static const char keys[] =
    "ncols nrows xllcorner yllcorner xllcenter yllcenter cellsize dx dy nodata_value";

static int key_at(const char *text) {
    wf_short_text word = {""};
    size_t length = strcspn(text, " \t\n");
    memcpy(word.text, text, length < sizeof word.text ? length : 0);
    return wf_word_index(word.text, keys);
}

bool wf_is_esri_header(const wf_source *source) {
    return key_at(wf_first_text(source)) >= 0;
}

/* GDAL writes "null" for no data in some files. */
static bool parse_value(const char *text, double *value) {
    const char *end = wf_scan_number(text, ',', value);
    return (end && !*end) || wf_is_one_of(text, "null");
}

static wf_status read_keys(wf_source *source, double *values, bool *given, wf_error *error) {
    while (wf_is_esri_header(source)) {
        char *line = wf_next_line(source);
        for (char *name; (name = wf_next_word(&line));) {
            int key = key_at(name);
            const char *value = wf_next_word(&line);
            if (key < 0 || given[key] || !value || !parse_value(value, &values[key])) {
                return wf_bad_line(source, error, "%s is not a new key followed by a number",
                                   wf_quoted(name).text);
            }
            given[key] = true;
        }
    }
    return WF_OK;
}

wf_status wf_read_esri_header(wf_source *source, wf_ascii_header *header, wf_error *error) {
    const double usual_no_data = -9999;
    double values[KEYS];
    bool given[KEYS] = {0};
    for (int key = 0; key < KEYS; key++) {
        values[key] = key == NO_DATA ? usual_no_data : NAN;
    }
    WF_TRY(read_keys(source, values, given, error));
    if ((given[SIZE] && (given[DX] || given[DY])) || (given[X_CORNER] && given[X_CENTRE]) ||
        (given[Y_CORNER] && given[Y_CENTRE])) {
        return wf_fail(error, WF_INVALID, "the header gives the cell size or the origin twice");
    }
    double dx = values[given[SIZE] ? SIZE : DX];
    double dy = values[given[SIZE] ? SIZE : DY];
    double left = given[X_CORNER] ? values[X_CORNER] : values[X_CENTRE] - dx / 2;
    double bottom = given[Y_CORNER] ? values[Y_CORNER] : values[Y_CENTRE] - dy / 2;
    if (!(dx > 0 && dy > 0) || isnan(left) || isnan(bottom)) {
        return wf_fail(error, WF_INVALID,
                       "the header needs xllcorner, yllcorner and a positive cellsize");
    }
    *header = (wf_ascii_header){.kind = "ESRI ASCII grid",
                                .columns = values[COLUMNS],
                                .rows = values[ROWS],
                                .transform = {left, dx, 0, bottom + values[ROWS] * dy, 0, -dy},
                                .no_data = values[NO_DATA],
                                .null = "null",
                                .multiplier = 1};
    return WF_OK;
}
