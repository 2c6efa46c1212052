/* The values of a raster as text. They are read here, in double precision; GDAL is needed only for
 * a .prj file beside them. */
#include "io/read/grids/ascii.h"

#include "base/platform/strings.h"
#include "io/read/grids/raster.h"
#include "io/text/decimal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct placing {
    wf_loading *loading;
    wf_ascii_header *header;
} placing;

bool wf_is_ascii_raster(const wf_source *source) {
    return wf_is_esri_header(source) || wf_is_grass_header(source);
}

WF_INLINE const char *scan_value(const char *text, const char *null, double *value) {
    int decimals = 0;
    const char *end = wf_scan_padded(text, ',', value, &decimals);
    if (!end && !wf_strncasecmp(text, null, strlen(null))) {
        *value = NAN;
        end = text + strlen(null);
    }
    return end && (!*end || wf_is_blank(*end)) ? end : NULL;
}

static wf_status read_values(wf_source *source, const wf_ascii_header *header, double *cells,
                             size_t count, wf_error *error) {
    double no_data = header->no_data;
    size_t filled = 0;
    for (const char *text; (text = wf_next_line(source));) {
        for (text = wf_skip_blanks(text); *text; text = wf_skip_blanks(text)) {
            double value = 0;
            const char *end = scan_value(text, header->null, &value);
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

/* A product may equal the no-data value by chance, so missing cells become NaN. */
static void multiply(double *cells, size_t count, wf_ascii_header *header) {
    for (size_t i = 0; i < count; i++) {
        cells[i] = cells[i] == header->no_data ? NAN : cells[i] * header->multiplier;
    }
    header->no_data = NAN;
}

static wf_status on_crs(void *context, const wf_crs *crs) {
    placing *place = context;
    return wf_place_raster(place->loading, place->header->transform, crs);
}

/* An old .prj of ArcInfo may have the line "Units DS", for seconds of arc. */
static bool is_in_seconds(const char *prj) {
    const char *line = wf_strcasestr(prj, "\nunits");
    return line && wf_starts_with(wf_skip_blanks(line + strlen("\nunits")), "ds");
}

static wf_status read_prj(placing *place, const char *path) {
    wf_error *error = place->loading->error;
    wf_source text;
    const wf_gdal *gdal = NULL;
    wf_gis_visitor visitor = {.context = place, .crs = on_crs};
    wf_status status = wf_open_input(place->loading->dataset, path, &text, error);
    status = status ? status : wf_source_as_text(&text, error);
    if (!status && is_in_seconds(text.next)) {
        for (int i = 0; i < 6; i++) {
            place->header->transform[i] /= 3600;
        }
    }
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
        wf_free(path);
        if (found) {
            return status;
        }
    }
    wf_crs none = {"", "", "", place->header->degrees ? wf_degrees_on_earth() : (wf_surface){0}};
    return on_crs(place, &none);
}

/* The format has no place for a scale or an offset, so GDAL keeps them in a file beside it. */
static wf_status check_unscaled(wf_loading *loading) {
    char *path = wf_join(loading->source.path, strlen(loading->source.path), ".aux.xml");
    wf_source notes = {0};
    wf_status status = path ? WF_OK : wf_no_memory(loading->error);
    if (path && wf_is_file(path)) {
        status = wf_open_input(loading->dataset, path, &notes, loading->error);
    }
    if (!status && notes.bytes &&
        (strstr(notes.bytes, "<Scale>") || strstr(notes.bytes, "<Offset>"))) {
        status = wf_fail(loading->error, WF_UNSUPPORTED,
                         "its .aux.xml gives a scale or an offset; apply that with gdal_translate "
                         "-unscale, or convert it to GeoTIFF");
    }
    wf_source_close(&notes);
    wf_free(path);
    return status;
}

static bool is_count(double number) {
    return number >= 0 && number < 1e18 && number == floor(number);
}

wf_status wf_read_ascii_raster(wf_loading *loading) {
    wf_source *source = &loading->source;
    wf_ascii_header header;
    wf_status status = wf_is_grass_header(source)
                           ? wf_read_grass_header(source, &header, loading->error)
                           : wf_read_esri_header(source, &header, loading->error);
    if (status) {
        return status;
    }
    if (!is_count(header.columns) || !is_count(header.rows)) {
        return wf_fail(loading->error, WF_INVALID,
                       "the header needs the counts of columns and rows, as whole numbers");
    }
    size_t width = (size_t)header.columns;
    size_t height = (size_t)header.rows;
    size_t held = source->size - (size_t)(source->next - source->bytes);
    int band = 1;
    status = wf_check_size(width, height, loading->error);
    status = status ? status : wf_check_holds(held, 2 * width * height - 1, loading->error);
    status = status ? status : wf_choose_band(loading->dataset, source, 1, &band, loading->error);
    double *cells = status ? NULL : wf_new_cells(loading, width, height, WF_FLOAT64, &status);
    if (!cells) {
        return status;
    }
    wf_note(loading->dataset, "kind", "%s", header.kind);
    wf_note_no_data(loading, header.no_data);
    status = read_values(source, &header, cells, width * height, loading->error);
    if (!status && header.multiplier != 1) {
        wf_note(loading->dataset, "multiplier", "%s", wf_number_text(header.multiplier).text);
        multiply(cells, width * height, &header);
    }
    status = status ? status : check_unscaled(loading);
    status = status ? status : place_grid(&(placing){loading, &header});
    return status ? status : wf_cells_from_numbers(loading, header.no_data);
}
