/* NumPy's .npy files, version 1: rows by columns for a grid or a matrix, and a vector for a graph.
 */
#include "io/write/formats.h"

#include "io/nodes/nodes.h"

/* The mark, the version and the header's length come first. The header is padded so that the
 * numbers start on a multiple of 64 bytes, as the format asks. */
enum { PREFIX = 10, HEADER = 128 - PREFIX };

/* `columns` is NULL for a vector. */
static void put_array(FILE *stream, const void *data, wf_type type, size_t rows,
                      const size_t *columns) {
    bool real = type == WF_FLOAT64;
    char order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';
    fwrite((char[]){'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER, 0}, 1, PREFIX, stream);
    int used = fprintf(stream, "{'descr': '%c%s', 'fortran_order': False, 'shape': (%zu,", order,
                       real ? "f8" : "i4", rows);
    used += columns ? fprintf(stream, " %zu), }", *columns) : fprintf(stream, "), }");
    fprintf(stream, "%*s", HEADER - used, "\n");
    size_t count = columns ? rows * *columns : rows;
    if (count > 0) {
        fwrite(data, real ? sizeof(double) : sizeof(int32_t), count, stream);
    }
}

wf_status wf_write_npy(const wf_dataset *dataset, const char *path, const wf_raster *raster,
                       wf_error *error) {
    wf_output *output = NULL;
    WF_TRY(wf_output_open(dataset, path, &output, error));
    FILE *stream = wf_output_stream(output);
    wf_map_info map = wf_map_describe(dataset->map);
    if (wf_has_cells(dataset)) {
        size_t columns = (size_t)map.width;
        put_array(stream, raster->data, raster->type, (size_t)map.height, &columns);
    } else {
        put_array(stream, raster->data, raster->type, map.node_count, NULL);
    }
    return wf_output_commit(output, error);
}

wf_status wf_put_npy_matrix(FILE *stream, const wf_places *from, const wf_places *to,
                            const double *costs, wf_error *error) {
    (void)error;
    put_array(stream, costs, WF_FLOAT64, from->count, &to->count);
    return WF_OK;
}
