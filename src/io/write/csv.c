/* CSV: a grid's raster as rows by columns, a graph's as a table of nodes, a matrix as a row for
 * each pair, and features as rows. */
#include "io/write/formats.h"

#include "base/memory.h"
#include "io/nodes/nodes.h"
#include "io/write/pieces.h"

#include <math.h>
#include <string.h>

/* ---- Rasters ---- */

static double value_at(const wf_raster *values, size_t index) {
    return values->type == WF_FLOAT64 ? ((const double *)values->data)[index]
                                      : ((const int32_t *)values->data)[index];
}

static void write_cells(FILE *stream, const wf_map_info *map, const wf_raster *values) {
    wf_pieces text;
    wf_begin_pieces(&text, stream);
    size_t index = 0;
    for (int y = 0; y < map->height && !ferror(stream); y++) {
        for (int x = 0; x < map->width; x++) {
            wf_put_number(&text, value_at(values, index++), x + 1 < map->width ? ',' : '\n');
        }
    }
    wf_flush_pieces(&text);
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
            fputs(wf_number_text(value_at(values, node)).text, stream);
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
        write_cells(wf_output_stream(output), &map, raster);
    } else {
        write_table(wf_output_stream(output), dataset, raster);
    }
    return wf_output_commit(output, error);
}

/* ---- Matrices ---- */

/* A place's id and a comma, ready to be copied into every row. */
typedef struct label {
    char text[sizeof(wf_short_text)];
    size_t length;
    const char *unready; /* the id, if it is too long for that or needs escaping */
} label;

static label label_of(const wf_places *places, size_t index) {
    wf_short_text number = wf_number_text((double)index + 1);
    const char *id = places->ids ? places->ids[index] : number.text;
    label made = {.length = strlen(id) + 1};
    if (made.length > sizeof made.text || !wf_is_plain_csv_text(id)) {
        made.unready = id;
        return made;
    }
    *wf_stpcpy(made.text, id) = ',';
    return made;
}

static void put_label(wf_pieces *text, const label *place) {
    if (place->unready) {
        wf_flush_pieces(text);
        wf_put_csv_text(text->stream, place->unready);
        wf_put_piece(text, ",");
    } else {
        memcpy(text->end, place->text, sizeof place->text);
        wf_end_piece(text, text->end + place->length);
    }
}

wf_status wf_put_csv_matrix(FILE *stream, const wf_places *from, const wf_places *to,
                            const double *costs, wf_error *error) {
    label *targets = wf_allocate(to->count, sizeof *targets);
    if (!targets) {
        return wf_no_memory(error);
    }
    for (size_t column = 0; column < to->count; column++) {
        targets[column] = label_of(to, column);
    }
    wf_pieces text;
    wf_begin_pieces(&text, stream);
    wf_put_piece(&text, "from,to,cost\n");
    for (size_t row = 0; row < from->count && !ferror(stream); row++) {
        label source = label_of(from, row);
        for (size_t column = 0; column < to->count; column++) {
            put_label(&text, &source);
            put_label(&text, &targets[column]);
            wf_put_number(&text, *costs++, '\n');
        }
    }
    wf_flush_pieces(&text);
    wf_free(targets);
    return WF_OK;
}

/* ---- Features ---- */

static void end_field(FILE *stream, const wf_feature *feature, size_t index) {
    putc(index + 1 < feature->attribute_count ? ',' : '\n', stream);
}

static wf_status put_header(wf_feature_file *file, const wf_feature *blank) {
    for (size_t i = 0; i < blank->attribute_count; i++) {
        fputs(blank->attributes[i].name, file->stream);
        end_field(file->stream, blank, i);
    }
    return WF_OK;
}

static wf_status put_row(wf_feature_file *file, const wf_feature *feature) {
    for (size_t i = 0; i < feature->attribute_count; i++) {
        const wf_attribute *attribute = &feature->attributes[i];
        if (attribute->type == WF_TEXT) {
            wf_put_csv_text(file->stream, attribute->text);
        } else if (isfinite(attribute->number)) {
            fputs(wf_number_text(attribute->number).text, file->stream);
        }
        end_field(file->stream, feature, i);
    }
    return WF_OK;
}

const wf_feature_writer wf_csv_features = {WF_AS_COLUMNS, put_header, put_row, NULL};
