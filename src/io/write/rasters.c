/* The rasters that are written: values, labels and directions. */
#include "io/write/formats.h"

#include "base/memory.h"
#include "io/nodes/nodes.h"

static wf_status write_raster(const wf_dataset *dataset, const char *path, wf_raster raster,
                              wf_error *error) {
    const wf_output_format *format = NULL;
    WF_TRY(wf_find_output_format(dataset, path, WF_OUTPUT_RASTER, &format, error));
    return format->raster(dataset, path, &raster, error);
}

wf_status wf_write_values(const wf_dataset *dataset, const char *path, const char *name,
                          const double *values, wf_error *error) {
    return write_raster(dataset, path, (wf_raster){name, values, WF_FLOAT64, false}, error);
}

wf_status wf_write_labels(const wf_dataset *dataset, const char *path, const char *name,
                          const uint32_t *labels, wf_error *error) {
    return write_raster(dataset, path, (wf_raster){name, labels, WF_INT32, false}, error);
}

/* Of the step from `node`, which is in column `x`. Comparisons find the row without a division. */
static int32_t step_code(wf_node node, wf_node next, int x, int width) {
    static const int32_t codes[3][3] = {{6, 7, 8}, {5, 0, 1}, {4, 3, 2}};
    int64_t from_row_start = (int64_t)next - node + x;
    int dy = (from_row_start >= width) - (from_row_start < 0);
    int64_t dx = from_row_start - (int64_t)dy * width - x;
    return next == WF_NO_NODE || dx < -1 || dx > 1 ? -1 : codes[dy + 1][dx + 1];
}

wf_status wf_write_directions(const wf_dataset *dataset, const char *path, const wf_node *next,
                              wf_error *error) {
    if (!wf_has_cells(dataset)) {
        return write_raster(dataset, path, (wf_raster){"next", next, WF_INT32, true}, error);
    }
    wf_map_info map = wf_map_describe(dataset->map);
    int32_t *codes = wf_allocate(map.node_count, sizeof *codes);
    if (!codes) {
        return wf_no_memory(error);
    }
    for (wf_node node = 0; node < map.node_count;) {
        for (int x = 0; x < map.width; x++, node++) {
            codes[node] = step_code(node, next[node], x, map.width);
        }
    }
    wf_status status =
        write_raster(dataset, path, (wf_raster){"next", codes, WF_INT32, false}, error);
    wf_free(codes);
    return status;
}
