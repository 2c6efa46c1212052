/* Writing a value for each node: as .npy, CSV or GeoTIFF. */
#include "io/write/output.h"

#include "base/memory.h"
#include "base/platform/strings.h"
#include "io/gis.h"

#include <string.h>

typedef struct layer {
    const char *name;
    const void *data;
    wf_type type; /* WF_FLOAT64 or WF_INT32 */
    bool nodes;   /* the numbers are a graph's nodes, which a table gives by id */
} layer;

static void write_npy(FILE *stream, const wf_map_info *map, const layer *values) {
    enum { PREFIX = 10, HEADER = 128 - PREFIX };
    char shape[32];
    if (map->kind == WF_GRID) {
        (void)snprintf(shape, sizeof shape, "%d, %d", map->height, map->width);
    } else {
        (void)snprintf(shape, sizeof shape, "%zu,", map->node_count);
    }
    bool real = values->type == WF_FLOAT64;
    fwrite((char[]){'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER, 0}, 1, PREFIX, stream);
    int used =
        fprintf(stream, "{'descr': '%c%s', 'fortran_order': False, 'shape': (%s), }",
                __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>', real ? "f8" : "i4", shape);
    fprintf(stream, "%*s", HEADER - used, "\n");
    fwrite(values->data, real ? sizeof(double) : sizeof(int32_t), map->node_count, stream);
}

static wf_short_text text_at(const layer *values, size_t index) {
    return wf_number_text(values->type == WF_FLOAT64 ? ((const double *)values->data)[index]
                                                     : ((const int32_t *)values->data)[index]);
}

static void write_matrix(FILE *stream, const wf_map_info *map, const layer *values) {
    char buffer[1 << 16];
    char *end = buffer;
    size_t index = 0;
    for (int y = 0; y < map->height && !ferror(stream); y++) {
        for (int x = 0; x < map->width; x++) {
            end = wf_stpcpy(end, text_at(values, index++).text);
            *end++ = x + 1 < map->width ? ',' : '\n';
            if (end > buffer + sizeof buffer - sizeof(wf_short_text) || index == map->node_count) {
                fwrite(buffer, 1, (size_t)(end - buffer), stream);
                end = buffer;
            }
        }
    }
}

static void write_table(FILE *stream, const wf_dataset *dataset, const layer *values) {
    fputs("node,", stream);
    wf_put_csv_text(stream, values->name);
    size_t count = wf_map_describe(dataset->map).node_count;
    for (wf_node node = 0; node < count; node++) {
        wf_point_buffer buffer;
        putc('\n', stream);
        wf_put_csv_text(stream, wf_node_id(dataset, node, &buffer));
        putc(',', stream);
        if (values->nodes) {
            wf_node next = ((const wf_node *)values->data)[node];
            wf_put_csv_text(stream, wf_node_id(dataset, next, &buffer));
        } else {
            fputs(text_at(values, node).text, stream);
        }
    }
    putc('\n', stream);
}

static wf_status write_layer(const wf_dataset *dataset, const char *path, const layer *values,
                             wf_error *error) {
    wf_ending ending = WF_CSV;
    wf_output *output = NULL;
    wf_status status = wf_begin_output(dataset, path, WF_OUTPUT_RASTER, &ending, &output, error);
    if (status) {
        return status;
    }
    FILE *stream = wf_output_stream(output);
    wf_map_info map = wf_map_describe(dataset->map);
    if (ending == WF_GEOTIFF) {
        const wf_gdal *gdal = NULL;
        wf_array cells = {values->data, values->type, map.width, map.height, 0};
        const wf_frame *frame = wf_dataset_describe(dataset).frame;
        char *sidecar = NULL;
        status = wf_load_gdal(&gdal, error);
        status =
            status ? status : gdal->write_geotiff(stream, &cells, frame, wf_join, &sidecar, error);
        status = wf_end_geotiff(dataset, path, output, sidecar, status, error);
        wf_free(sidecar);
        return status;
    }
    if (ending == WF_NPY) {
        write_npy(stream, &map, values);
    } else if (map.kind == WF_GRID) {
        write_matrix(stream, &map, values);
    } else {
        write_table(stream, dataset, values);
    }
    return wf_end_output(output, status, error);
}

wf_status wf_write_values(const wf_dataset *dataset, const char *path, const char *name,
                          const double *values, wf_error *error) {
    return write_layer(dataset, path, &(layer){name, values, WF_FLOAT64, false}, error);
}

wf_status wf_write_labels(const wf_dataset *dataset, const char *path, const char *name,
                          const uint32_t *labels, wf_error *error) {
    return write_layer(dataset, path, &(layer){name, labels, WF_INT32, false}, error);
}

static int32_t step_code(wf_node node, wf_node next, int x, int width) {
    static const int32_t codes[3][3] = {{6, 7, 8}, {5, 0, 1}, {4, 3, 2}};
    int64_t from_row_start = (int64_t)next - node + x;
    int dy = (from_row_start >= width) - (from_row_start < 0);
    int64_t dx = from_row_start - (int64_t)dy * width - x;
    return next == WF_NO_NODE || dx < -1 || dx > 1 ? -1 : codes[dy + 1][dx + 1];
}

wf_status wf_write_directions(const wf_dataset *dataset, const char *path, const wf_node *next,
                              wf_error *error) {
    wf_map_info map = wf_map_describe(dataset->map);
    if (map.kind != WF_GRID) {
        return write_layer(dataset, path, &(layer){"next", next, WF_INT32, true}, error);
    }
    int32_t *codes = wf_allocate(map.node_count, sizeof *codes);
    if (!codes) {
        return wf_no_memory(error);
    }
    for (wf_node node = 0; node < map.node_count;) {
        for (int x = 0; x < map.width; x++, node++) {
            codes[node] = step_code(node, next[node], x, map.width);
        }
    }
    wf_status status = write_layer(dataset, path, &(layer){"next", codes, WF_INT32, false}, error);
    wf_free(codes);
    return status;
}
