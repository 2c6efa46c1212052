/* The values of a raster as text. They are read here, in double precision; GDAL is needed only for
 * a .prj file beside them. */
#include "io/read/grids/ascii.h"

#include "base/platform/strings.h"
#include "io/read/grids/raster.h"
#include "io/text/decimal.h"

#include <math.h>
#include <string.h>

typedef struct ascii_raster {
    wf_loading *loading;
    wf_ascii_header *header;
} ascii_raster;

bool wf_is_ascii_raster(const wf_loading *loading) {
    const wf_source *source = &loading->source;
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
            if (!end) {
                return wf_bad_line(source, error, "expected a number, found %s",
                                   wf_quoted(text).text);
            }
            if (filled == count) {
                return wf_bad_line(source, error, "more than the header's %zu values", count);
            }
            /* Writers print the no-data value of a float raster with varying digits. */
            cells[filled++] = (float)value == (float)no_data ? no_data : value;
            text = end;
        }
    }
    if (filled < count) {
        return wf_bad_line(source, error, "the file ends after %zu of the header's %zu values",
                           filled, count);
    }
    return WF_OK;
}

/* A product may equal the no-data value by chance, so missing cells become NaN. */
static void multiply(double *cells, size_t count, wf_ascii_header *header) {
    for (size_t i = 0; i < count; i++) {
        cells[i] = cells[i] == header->no_data ? NAN : cells[i] * header->multiplier;
    }
    header->no_data = NAN;
}

static wf_status on_crs(void *context, const wf_crs *crs) {
    ascii_raster *raster = context;
    return wf_place_raster(raster->loading, raster->header->transform, crs);
}

/* Takes the unit from the text that follows a key, in a file beside the raster. */
static wf_status take_unit(wf_loading *loading, const char *text, const char *key) {
    const char *found = wf_strcasestr(text, key);
    wf_short_text unit = {""};
    if (found) {
        found = wf_skip_blanks(found + strlen(key));
        (void)snprintf(unit.text, sizeof unit.text, "%.*s", (int)strcspn(found, "<\n"), found);
    }
    /* ArcInfo writes "Zunits NO" for none. */
    return wf_is_one_of(wf_trim(unit.text), "no") ? WF_OK : wf_set_height_unit(loading, unit.text);
}

/* An old .prj of ArcInfo may have the line "Units DS", for seconds of arc. */
static bool is_in_seconds(const char *prj) {
    const char *line = wf_strcasestr(prj, "\nunits");
    return line && wf_starts_with(wf_skip_blanks(line + strlen("\nunits")), "ds");
}

static wf_status place_by_prj(ascii_raster *raster, wf_source *prj) {
    const double seconds_in_degree = 3600;
    wf_error *error = raster->loading->error;
    WF_TRY(wf_source_as_text(prj, error));
    WF_TRY(take_unit(raster->loading, prj->next, "\nzunits"));
    if (is_in_seconds(prj->next)) {
        for (int i = 0; i < 6; i++) {
            raster->header->transform[i] /= seconds_in_degree;
        }
    }
    const wf_gdal *gdal = NULL;
    WF_TRY(wf_load_gdal(&gdal, error));
    return gdal->read_prj(prj->next, &(wf_gis_visitor){.context = raster, .crs = on_crs}, error);
}

static wf_status read_prj(ascii_raster *raster, const char *path) {
    wf_error *error = raster->loading->error;
    wf_source prj;
    wf_status status = wf_open_input(raster->loading->dataset, path, &prj, error);
    if (!status) {
        status = place_by_prj(raster, &prj);
    }
    wf_source_close(&prj);
    return wf_name_file(status, path, error);
}

static wf_status place_grid(ascii_raster *raster) {
    static const char *const endings[] = {".prj", ".PRJ"};
    for (int i = 0; i < 2 && strcmp(raster->loading->source.path, "-") != 0; i++) {
        char *path = wf_path_with_ending(raster->loading->source.path, endings[i]);
        if (!path) {
            return wf_no_memory(raster->loading->error);
        }
        bool found = wf_is_file(path);
        wf_status status = found ? read_prj(raster, path) : WF_OK;
        wf_free(path);
        if (found) {
            return status;
        }
    }
    wf_crs none = {"", "", "", raster->header->degrees ? wf_degrees_on_earth() : (wf_surface){0}};
    return on_crs(raster, &none);
}

/* The format has no place for a scale, an offset or a unit, so GDAL keeps them in a file beside it.
 */
static wf_status read_notes(wf_loading *loading) {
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
    if (!status && notes.bytes) {
        status = take_unit(loading, notes.bytes, "<UnitType>");
    }
    wf_source_close(&notes);
    wf_free(path);
    return status;
}

static bool is_count(double number) {
    return number >= 0 && number < WF_HUGE_COUNT && number == floor(number);
}

wf_status wf_read_ascii_raster(wf_loading *loading) {
    wf_source *source = &loading->source;
    wf_ascii_header header;
    WF_TRY(wf_is_grass_header(source) ? wf_read_grass_header(source, &header, loading->error)
                                      : wf_read_esri_header(source, &header, loading->error));
    if (!is_count(header.columns) || !is_count(header.rows)) {
        return wf_fail(loading->error, WF_INVALID,
                       "the header needs the counts of columns and rows, as whole numbers");
    }
    size_t width = (size_t)header.columns;
    size_t height = (size_t)header.rows;
    size_t held = source->size - (size_t)(source->next - source->bytes);
    int band = 1;
    WF_TRY(wf_check_size(width, height, loading->error));
    /* Each value takes a digit at least, and all but the last a blank. */
    WF_TRY(wf_check_holds(held, 2 * width * height - 1, loading->error));
    WF_TRY(wf_choose_band(loading->dataset, source, 1, &band, loading->error));
    WF_TRY(wf_new_cells(loading, width, height, WF_FLOAT64));
    wf_note(loading->dataset, "kind", "%s", header.kind);
    wf_note_no_data(loading, header.no_data);
    WF_TRY(read_values(source, &header, loading->memory, width * height, loading->error));
    if (header.multiplier != 1) {
        wf_note(loading->dataset, "multiplier", "%s", wf_number_text(header.multiplier).text);
        multiply(loading->memory, width * height, &header);
    }
    WF_TRY(read_notes(loading));
    WF_TRY(place_grid(&(ascii_raster){loading, &header}));
    return wf_cells_from_numbers(loading, header.no_data);
}
