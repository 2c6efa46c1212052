/* Files of farms that are rasters: how they are told from tables, and read. */
#include "io/read/population/population.h"

#include "io/nodes/nodes.h"
#include "io/read/grids/cells.h"
#include "io/text/table.h"

#include <math.h>
#include <string.h>

/* A table without a header has at most x, y, weight and id. */
enum { MOST_BARE_COLUMNS = 4 };

/* The numbers in a line that has nothing else, or its digits if it has no separator; else 0. */
static wf_status count_cells(const wf_source *source, const char *line, size_t *count,
                             wf_error *error) {
    char separator = wf_guess_separator(line);
    if (!separator) {
        line = wf_skip_blanks(line);
        size_t digits = strspn(line, "0123456789#");
        *count = strchr("\n", *wf_skip_blanks(line + digits)) ? digits : 0;
        return WF_OK;
    }
    wf_source rest = *source;
    rest.next = (char *)line;
    wf_text_table table = {.source = &rest, .separator = separator};
    wf_status status = wf_table_split(&table);
    *count = status ? 0 : table.row.span - (table.row.span == table.row.count + 1);
    for (size_t i = 0; i < table.row.count; i++) {
        const char *field = table.row.fields[i];
        *count = wf_is_number(field) || wf_is_blank_field(field) ? *count : 0;
    }
    wf_row_free(&table.row);
    return status == WF_NO_MEMORY ? wf_no_memory(error) : WF_OK;
}

/* Rows of numbers are a raster if they are too long for a table without a header, and either start
 * the file or are as long as the map's. */
static wf_status is_text_raster(const wf_dataset *dataset, const wf_source *source, bool *is_raster,
                                wf_error *error) {
    size_t at_top = 0;
    size_t at_bottom = 0;
    WF_TRY(count_cells(source, wf_first_text(source), &at_top, error));
    WF_TRY(count_cells(source, wf_last_row(source), &at_bottom, error));
    size_t width = (size_t)wf_map_describe(dataset->map).width;
    *is_raster = at_top > MOST_BARE_COLUMNS || (at_bottom == width && width > MOST_BARE_COLUMNS);
    return WF_OK;
}

wf_status wf_open_farms(wf_dataset *dataset, const char *path, wf_loading *loading, bool *is_raster,
                        wf_error *error) {
    *loading = (wf_loading){.error = error, .overlay = {.grid = dataset}};
    *is_raster = false;
    WF_TRY(wf_open_input(dataset, path, &loading->source, error));
    WF_TRY(wf_dataset_create_beside(NULL, dataset->choices, &loading->dataset, error));
    WF_TRY(wf_find_format(loading));
    const char *format = loading->dataset->format;
    if (wf_is_one_of(format, "movingai ros")) {
        return wf_fail(error, WF_INVALID,
                       "is a map in the format %s, which holds no weights of farms", format);
    }
    if (wf_is_one_of(format, "grid") && wf_has_cells(dataset)) {
        return is_text_raster(dataset, &loading->source, is_raster, error);
    }
    *is_raster = wf_is_one_of(format, "gis npy image json");
    return WF_OK;
}

wf_status wf_read_population(wf_dataset *dataset, wf_loading *loading, wf_cut_off cut_off,
                             wf_places **farms) {
    loading->heights = true;
    loading->people = true;
    WF_TRY(wf_read_format(loading));
    WF_TRY(wf_note_inputs_of(dataset, loading->dataset, loading->error));
    /* Text has words and characters for walls, where nobody lives. */
    if (wf_is_one_of(loading->dataset->format, "grid json")) {
        (void)wf_measure_heights(loading);
    }
    return wf_make_population(dataset, loading, loading->cells, cut_off, farms);
}
