/* Files that hold either places or a mask of cells, as allowed land and sources may. */
#include "io/read/places/places.h"

#include "io/nodes/nodes.h"
#include "io/read/grids/cells.h"

#include <string.h>

static bool starts_with_two_numbers(const wf_source *source) {
    double number = 0;
    const char *end = wf_scan_number(wf_first_text(source), '.', &number);
    if (!end || *end == '\n') {
        return false;
    }
    end = wf_scan_number(end + strspn(end, ",; \t"), '.', &number);
    return end && strchr("\n", *wf_skip_blanks(end));
}

wf_status wf_open_places_or_mask(wf_dataset *dataset, const char *path, wf_loading *loading,
                                 bool *is_mask, wf_error *error) {
    *loading = (wf_loading){.error = error, .mask = true, .overlay = {.grid = dataset}};
    *is_mask = false;
    WF_TRY(wf_open_input(dataset, path, &loading->source, error));
    if (!wf_has_cells(dataset)) {
        return WF_OK;
    }
    WF_TRY(wf_dataset_create_beside(NULL, dataset->choices, &loading->dataset, error));
    WF_TRY(wf_find_format(loading));
    const char *format = loading->dataset->format;
    /* Without a header, rows of two numbers are points unless the grid is that narrow. */
    bool points = !strcmp(format, "points") ||
                  (!strcmp(format, "grid") && wf_map_describe(dataset->map).width != 2 &&
                   starts_with_two_numbers(&loading->source));
    if (!strcmp(format, "edges")) { /* places may have columns such as source and destination */
        WF_TRY(wf_is_point_table(&loading->source, &points, error));
    }
    *is_mask = !points;
    return WF_OK;
}

static wf_status read_mask(wf_dataset *dataset, wf_loading *loading, wf_resampling how) {
    WF_TRY(wf_read_format(loading));
    if (!loading->cells.data) {
        return wf_fail(loading->error, WF_INVALID, "is neither a mask nor a table of points");
    }
    WF_TRY(wf_note_inputs_of(dataset, loading->dataset, loading->error));
    uint8_t *marks = (uint8_t *)loading->cells.data;
    for (size_t i = 0, count = wf_cell_count(loading); i < count; i++) {
        marks[i] = wf_cell_is_free(loading, i); /* no later cell starts before it */
    }
    loading->cells.type = WF_UINT8;
    WF_TRY(wf_bring_onto_grid(loading, how));
    if (loading->overlay.lines_up) {
        return WF_OK;
    }
    wf_note_reading(dataset, "%s is on another grid, and was resampled",
                    wf_base_name(loading->source.path));
    return memchr(loading->cells.data, 1, wf_cell_count(loading)) ? WF_OK
                                                                  : wf_refuse_overlay(loading);
}

wf_status wf_read_mask(wf_dataset *dataset, wf_loading *loading, wf_resampling how) {
    wf_status status = read_mask(dataset, loading, how);
    if (status == WF_INVALID && !strcmp(loading->dataset->format, "grid")) {
        wf_explain_more(loading->error, "; a table of points needs a header that names x and y, or "
                                        "--column x=NAME and --column y=NAME");
    }
    return status;
}
