/* Loading a map: running the reader of its format, and measuring the grid. */
#include "io/read/loading.h"

#include "base/memory.h"
#include "io/frame.h"
#include "io/read/globe.h"
#include "io/read/ground.h"
#include "io/read/terrain.h"

#include <math.h>
#include <string.h>

wf_status wf_read_map_file(wf_loading *loading, const char *path) {
    WF_TRY(wf_open_input(loading->dataset, path, &loading->source, loading->error));
    WF_TRY(wf_find_format(loading));
    return wf_read_format(loading);
}

void wf_loading_free(wf_loading *loading) {
    wf_source_close(&loading->source);
    wf_legend_free(&loading->legend);
    wf_free(loading->memory);
}

void wf_note_frame(const wf_loading *loading) {
    wf_dataset *dataset = loading->dataset;
    const wf_frame *frame = &dataset->frame;
    wf_extent_text extent = wf_extent(frame, loading->cells.width, loading->cells.height);
    wf_note(dataset, "extent", "%s",
            strchr(extent.text, ',') + strlen(", ")); /* without the size */
    if (frame->degrees) {
        wf_note(dataset, "cell in degrees", "%s x %s", wf_number_text(frame->transform[1]).text,
                wf_number_text(fabs(frame->transform[5])).text);
    }
}

static wf_status make_first_grid(wf_loading *loading) {
    wf_grid_options options = loading->dataset->options.grid;
    if (!loading->dataset->framed) {
        return wf_make_grid(loading, loading->dataset, options);
    }
    if (options.cell_width != 1 || options.cell_height != 1 || options.row_widths) {
        return wf_fail(loading->error, WF_INVALID,
                       "cell_size does not apply: the file has its own");
    }
    WF_TRY(wf_settle_wrap(loading, &options.wrap));
    double *row_sizes = NULL;
    wf_status status = wf_measure_cells(loading, &options, &row_sizes);
    if (!status) {
        status = wf_make_grid(loading, loading->dataset, options);
    }
    wf_free(row_sizes);
    wf_note_frame(loading);
    return status;
}

static wf_status load(wf_loading *loading, const char *path, const wf_load_options *options) {
    WF_TRY(wf_dataset_create(options, &loading->dataset, loading->error));
    loading->in_layer = true;
    WF_TRY(wf_check_terrain_options(loading->dataset, loading->error));
    loading->in_layer = false;
    loading->heights = loading->dataset->bare_heights;
    WF_TRY(wf_read_map_file(loading, path));
    wf_map *graph = loading->dataset->map;
    WF_TRY(graph ? wf_graph_set_cpu(graph, loading->dataset->options.grid.cpu, loading->error)
                 : make_first_grid(loading));
    return wf_dataset_settle(loading->dataset, loading->error);
}

wf_status wf_dataset_load(const char *path, const wf_load_options *options, wf_dataset **dataset,
                          wf_error *error) {
    *dataset = NULL;
    wf_loading loading = {.error = error};
    wf_status status = load(&loading, path, options);
    wf_loading_free(&loading);
    if (status) {
        wf_dataset_free(loading.dataset);
        return wf_name_file(status, loading.in_layer ? NULL : path, error);
    }
    *dataset = loading.dataset;
    return WF_OK;
}
