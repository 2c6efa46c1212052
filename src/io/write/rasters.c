/* The rasters that are written: values, labels and directions. */
#include "io/write/formats.h"

#include "base/memory.h"
#include "io/nodes/nodes.h"

#include <wayfield/report.h>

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
wf_status wf_write_directions(const wf_dataset *dataset, const char *path, const wf_node *next,
                              wf_error *error) {
    if (!wf_has_cells(dataset)) {
        return write_raster(dataset, path, (wf_raster){"next", next, WF_INT32, true}, error);
    }
    int32_t *codes = wf_allocate(wf_map_describe(dataset->map).node_count, sizeof *codes);
    if (!codes) {
        return wf_no_memory(error);
    }
    wf_status status = wf_direction_codes(dataset->map, next, codes, error);
    if (status == WF_OK) {
        status = write_raster(dataset, path, (wf_raster){"next", codes, WF_INT32, false}, error);
    }
    wf_free(codes);
    return status;
}
