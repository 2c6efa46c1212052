/* ESRI ASCII grids: keys in any order, then a stream of numbers. They are read here, in double
 * precision; GDAL is needed only for a .prj file beside them. */
#include "io/grids/raster.h"

#include "io/text/decimal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS, ROWS, X_CORNER, Y_CORNER, X_CENTRE, Y_CENTRE, SIZE, DX, DY, NO_DATA, KEYS };

static const char keys[] =
    "ncols nrows xllcorner yllcorner xllcenter yllcenter cellsize dx dy nodata_value";

typedef struct placing {
    wf_loading *loading;
    double transform[6];
} placing;

static int key_at(const char *text) {
    wf_short_text word = {""};
    size_t length = strcspn(text, " \t\n");
    memcpy(word.text, text, length < sizeof word.text ? length : 0);
    return wf_word_index(word.text, keys);
}

bool wf_is_esri_ascii(const wf_source *source) {
    return key_at(wf_first_text(source)) >= 0;
}

/* GDAL writes "null" for no data in some files. */
WF_INLINE const char *scan_value(const char *text, double *value) {
    int decimals = 0;
    const char *end = wf_scan_padded(text, ',', value, &decimals);
    if (!end && wf_starts_with(text, "null")) {
        *value = NAN;
        end = text + 4;
    }
    return end && (!*end || wf_is_blank(*end)) ? end : NULL;
}

static wf_status read_header(wf_source *source, double *header, wf_error *error) {
    for (int key = 0; key < KEYS; key++) {
        header[key] = NAN;
    }
    while (wf_is_esri_ascii(source)) {
        char *line = wf_next_line(source);
        for (char *name; (name = wf_next_word(&line));) {
            int key = key_at(name);
            const char *value = wf_next_word(&line);
            if (key < 0 || !isnan(header[key]) || !value || !scan_value(value, &header[key])) {
                return wf_bad_line(source, error, "%s is not a new key followed by a number",
                                   wf_quoted(name).text);
            }
        }
    }
    for (int key = COLUMNS; key <= ROWS; key++) {
        if (!(header[key] >= 0 && header[key] < 1e18) || header[key] != floor(header[key])) {
            return wf_fail(error, WF_INVALID, "the header needs ncols and nrows as whole numbers");
        }
    }
    return WF_OK;
}

static wf_status find_transform(const double *header, double *transform, wf_error *error) {
    double dx = isnan(header[SIZE]) ? header[DX] : header[SIZE];
    double dy = isnan(header[SIZE]) ? header[DY] : header[SIZE];
    double left = isnan(header[X_CORNER]) ? header[X_CENTRE] - dx / 2 : header[X_CORNER];
    double bottom = isnan(header[Y_CORNER]) ? header[Y_CENTRE] - dy / 2 : header[Y_CORNER];
    if (!(dx > 0 && dy > 0) || isnan(left) || isnan(bottom)) {
        return wf_fail(error, WF_INVALID,
                       "the header needs xllcorner, yllcorner and a positive cellsize");
    }
    memcpy(transform, (double[]){left, dx, 0, bottom + header[ROWS] * dy, 0, -dy},
           6 * sizeof *transform);
    return WF_OK;
}

static wf_status read_values(wf_source *source, double *cells, size_t count, double no_data,
                             wf_error *error) {
    size_t filled = 0;
    for (const char *text; (text = wf_next_line(source));) {
        for (text = wf_skip_blanks(text); *text; text = wf_skip_blanks(text)) {
            double value = 0;
            const char *end = scan_value(text, &value);
            if (!end || filled == count) {
                return end ? wf_bad_line(source, error, "more than the header's %zu values", count)
                           : wf_bad_line(source, error, "expected a number, found %s",
                                         wf_quoted(text).text);
            }
            /* Writers print the no-data value of a float raster with varying digits. */
            cells[filled++] = (float)value == (float)no_data ? no_data : value;
            text = end;
        }
    }
    return filled == count
               ? WF_OK
               : wf_bad_line(source, error, "the file ends after %zu of the header's %zu values",
                             filled, count);
}

static wf_status on_crs(void *context, const wf_crs *crs) {
    placing *place = context;
    return wf_place_raster(place->loading, place->transform, crs);
}

static wf_status read_prj(placing *place, const char *path) {
    wf_error *error = place->loading->error;
    wf_source text;
    const wf_gdal *gdal = NULL;
    wf_gis_visitor visitor = {.context = place, .crs = on_crs};
    wf_status status = wf_open_input(place->loading->dataset, path, &text, error);
    status = status ? status : wf_source_as_text(&text, error);
    status = status ? status : wf_load_gdal(&gdal, error);
    status = status ? status : gdal->read_prj(text.next, &visitor, error);
    wf_source_close(&text);
    return wf_name_file(status, path, error);
}

static wf_status place_grid(placing *place) {
    static const char *const endings[] = {".prj", ".PRJ"};
    for (int i = 0; i < 2 && strcmp(place->loading->source.path, "-") != 0; i++) {
        char *path = wf_path_with_ending(place->loading->source.path, endings[i]);
        if (!path) {
            return wf_no_memory(place->loading->error);
        }
        bool found = wf_is_file(path);
        wf_status status = found ? read_prj(place, path) : WF_OK;
        free(path);
        if (found) {
            return status;
        }
    }
    return on_crs(place, &(wf_crs){"", "", "", false});
}

wf_status wf_read_esri_ascii(wf_loading *loading) {
    wf_source *source = &loading->source;
    double header[KEYS];
    placing place = {.loading = loading};
    wf_status status = read_header(source, header, loading->error);
    if (status) {
        return status;
    }
    size_t width = (size_t)header[COLUMNS];
    size_t height = (size_t)header[ROWS];
    size_t held = source->size - (size_t)(source->next - source->bytes);
    status = wf_check_size(width, height, loading->error);
    status = status ? status : wf_check_holds(held, 2 * width * height - 1, loading->error);
    status = status ? status : find_transform(header, place.transform, loading->error);
    double *cells = status ? NULL : wf_new_cells(loading, width, height, WF_FLOAT64, &status);
    if (!cells) {
        return status;
    }
    wf_note(loading->dataset, "kind", "ESRI ASCII grid");
    wf_note_no_data(loading, header[NO_DATA]);
    status = read_values(source, cells, width * height, header[NO_DATA], loading->error);
    status = status ? status : place_grid(&place);
    return status ? status : wf_cells_from_numbers(loading, header[NO_DATA]);
}
