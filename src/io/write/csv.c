/* CSV: a grid's raster as a matrix, a graph's as a table of nodes, and features as rows. */
#include "io/write/formats.h"

#include "base/platform/strings.h"
#include "io/nodes/nodes.h"

#include <math.h>

/* A matrix is gathered in pieces of this size, which saves a call of the stream for each cell. */
enum { PIECE = 1 << 16 };

static wf_short_text text_at(const wf_raster *values, size_t index) {
    return wf_number_text(values->type == WF_FLOAT64 ? ((const double *)values->data)[index]
                                                     : ((const int32_t *)values->data)[index]);
}

static void write_matrix(FILE *stream, const wf_map_info *map, const wf_raster *values) {
    char buffer[PIECE];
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

static void write_table(FILE *stream, const wf_dataset *dataset, const wf_raster *values) {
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

wf_status wf_write_csv_raster(const wf_dataset *dataset, const char *path, const wf_raster *raster,
                              wf_error *error) {
    wf_output *output = NULL;
    WF_TRY(wf_output_open(dataset, path, &output, error));
    if (wf_has_cells(dataset)) {
        wf_map_info map = wf_map_describe(dataset->map);
        write_matrix(wf_output_stream(output), &map, raster);
    } else {
        write_table(wf_output_stream(output), dataset, raster);
    }
    return wf_output_commit(output, error);
}

static void end_field(FILE *stream, const wf_feature *feature, size_t index) {
    putc(index + 1 < feature->attribute_count ? ',' : '\n', stream);
}

static void put_header(wf_feature_file *file, const wf_feature *blank) {
    for (size_t i = 0; i < blank->attribute_count; i++) {
        fputs(blank->attributes[i].name, file->stream);
        end_field(file->stream, blank, i);
    }
}

static wf_status put_row(wf_feature_file *file, const wf_feature *feature) {
    for (size_t i = 0; i < feature->attribute_count; i++) {
        const wf_attribute *attribute = &feature->attributes[i];
        if (attribute->text) {
            wf_put_csv_text(file->stream, attribute->text);
        } else if (isfinite(attribute->number)) {
            fputs(wf_number_text(attribute->number).text, file->stream);
        }
        end_field(file->stream, feature, i);
    }
    return WF_OK;
}

const wf_feature_writer wf_csv_features = {.begin = put_header, .put = put_row, .closing = ""};
