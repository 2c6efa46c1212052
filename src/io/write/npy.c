/* NumPy's .npy files, version 1: rows by columns for a grid, and a vector for a graph. */
#include "io/write/formats.h"

#include "io/nodes/nodes.h"

/* The mark, the version and the header's length come first. The header is padded so that the
 * numbers start on a multiple of 64 bytes, as the format asks. */
enum { PREFIX = 10, HEADER = 128 - PREFIX };

wf_status wf_write_npy(const wf_dataset *dataset, const char *path, const wf_raster *raster,
                       wf_error *error) {
    wf_output *output = NULL;
    WF_TRY(wf_output_open(dataset, path, &output, error));
    FILE *stream = wf_output_stream(output);
    wf_map_info map = wf_map_describe(dataset->map);
    char shape[32];
    if (wf_has_cells(dataset)) {
        (void)snprintf(shape, sizeof shape, "%d, %d", map.height, map.width);
    } else {
        (void)snprintf(shape, sizeof shape, "%zu,", map.node_count);
    }
    bool real = raster->type == WF_FLOAT64;
    char order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';
    fwrite((char[]){'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER, 0}, 1, PREFIX, stream);
    int used = fprintf(stream, "{'descr': '%c%s', 'fortran_order': False, 'shape': (%s), }", order,
                       real ? "f8" : "i4", shape);
    fprintf(stream, "%*s", HEADER - used, "\n");
    fwrite(raster->data, real ? sizeof(double) : sizeof(int32_t), map.node_count, stream);
    return wf_output_commit(output, error);
}
