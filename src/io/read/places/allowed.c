/* Allowed land: where barns may stand, from candidate points or from a mask of cells. The result
 * is the caller's to release with free. */
#include "base/memory.h"
#include "io/frame.h"
#include "io/nodes/nodes.h"
#include "io/read/loading.h"
#include "io/read/places/places.h"

#include <math.h>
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

/* Finds the format of a file that may be a mask. */
static wf_status holds_points(wf_dataset *dataset, wf_loading *loading, bool *points) {
    *points = true;
    if (!wf_has_cells(dataset)) {
        return WF_OK;
    }
    WF_TRY(wf_dataset_create_beside(NULL, dataset->choices, &loading->dataset, loading->error));
    WF_TRY(wf_find_format(loading));
    const char *format = loading->dataset->format;
    /* Without a header, rows of two numbers are points unless the grid is that narrow. */
    *points = !strcmp(format, "points") ||
              (!strcmp(format, "grid") && wf_map_describe(dataset->map).width != 2 &&
               starts_with_two_numbers(&loading->source));
    return WF_OK;
}

static wf_status mask_of_places(wf_dataset *dataset, const wf_places *places, uint8_t **mask,
                                wf_error *error) {
    *mask = calloc(wf_map_describe(dataset->map).node_count, 1);
    if (!*mask) {
        return wf_no_memory(error);
    }
    size_t walled = 0;
    for (size_t i = 0; i < places->count; i++) {
        (*mask)[places->nodes[i]] = 1;
        walled += isinf(wf_map_cost(dataset->map, places->nodes[i])) != 0;
    }
    if (walled > 0) {
        wf_note_reading(dataset, "candidates on walls are left out: %zu of %zu", walled,
                        places->count);
    }
    return WF_OK;
}

static wf_status mask_of_points(wf_dataset *dataset, wf_loading *loading, uint8_t **mask) {
    wf_places *places = NULL;
    wf_status status = wf_read_barns(dataset, &loading->source, &places, loading->error);
    if (!status) {
        status = mask_of_places(dataset, places, mask, loading->error);
    }
    wf_places_free(places);
    return status;
}

static bool is_free(const wf_loading *loading, size_t cell) {
    const void *data = loading->cells.data;
    if (loading->walls) {
        return !((const uint8_t *)data)[cell];
    }
    if (loading->cells.type == WF_FLOAT32) {
        return ((const float *)data)[cell] < INFINITY;
    }
    return ((const double *)data)[cell] < INFINITY;
}

static wf_status mask_of_cells(wf_dataset *dataset, wf_loading *loading, uint8_t **mask) {
    wf_error *error = loading->error;
    const wf_array *cells = &loading->cells;
    WF_TRY(wf_read_format(loading));
    if (!cells->data) {
        return wf_fail(error, WF_INVALID, "is neither a mask nor a table of points");
    }
    WF_TRY(wf_check_lines_up(dataset, loading->dataset, cells->width, cells->height, error));
    WF_TRY(wf_note_inputs_of(dataset, loading->dataset, error));
    size_t count = (size_t)cells->width * (size_t)cells->height;
    uint8_t *allowed = wf_allocate_for_free(count, 1);
    if (!allowed) {
        return wf_no_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        allowed[i] = is_free(loading, i);
    }
    *mask = allowed;
    return WF_OK;
}

static wf_status read_mask(wf_dataset *dataset, const char *path, wf_loading *loading,
                           uint8_t **mask) {
    bool points = false;
    WF_TRY(wf_open_input(dataset, path, &loading->source, loading->error));
    WF_TRY(holds_points(dataset, loading, &points));
    return points ? mask_of_points(dataset, loading, mask) : mask_of_cells(dataset, loading, mask);
}

wf_status wf_allowed_read(wf_dataset *dataset, const char *path, uint8_t **mask, wf_error *error) {
    *mask = NULL;
    wf_loading loading = {.error = error, .mask = true};
    wf_status status = read_mask(dataset, path, &loading, mask);
    wf_loading_free(&loading);
    wf_dataset_free(loading.dataset);
    return wf_name_file(status, path, error);
}
