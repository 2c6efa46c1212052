/* The way of features into a file, whatever its format. */
#include "io/write/feature_output.h"

#include "io/nodes/nodes.h"

#include <assert.h>
#include <math.h>

/* Geometries are never in the cells of a map that has a frame. A table has the coordinates in
 * force. */
static wf_coords coords_for(const wf_dataset *dataset, wf_geometries geometries) {
    bool has_crs = wf_dataset_crs(dataset) != NULL;
    if (!has_crs && wf_map_describe(dataset->map).lonlat) {
        return WF_COORDS_LONLAT;
    }
    if (geometries == WF_IN_LONLAT && (has_crs || dataset->frame.degrees)) {
        return WF_COORDS_LONLAT;
    }
    if (geometries != WF_AS_COLUMNS && (has_crs || dataset->framed)) {
        return WF_COORDS_WORLD;
    }
    return wf_resolve_coords(dataset, WF_COORDS_AUTO);
}

wf_status wf_open_features(wf_feature_output *out, const wf_dataset *dataset, const char *path,
                           wf_feature_class features, wf_error *error) {
    const wf_output_format *format = NULL;
    wf_output *output = NULL;
    WF_TRY(wf_find_output_format(dataset, path, WF_OUTPUT_FEATURES, &format, error));
    WF_TRY(wf_output_open(dataset, path, &output, error));
    *out = (wf_feature_output){
        .writer = format->features,
        .output = output,
        .file = {.dataset = dataset,
                 .path = path,
                 .stream = wf_output_stream(output),
                 .features = features,
                 .coords = coords_for(dataset, format->features->geometries),
                 .error = error},
    };
    return WF_OK;
}

wf_status wf_close_features(wf_feature_output *out) {
    wf_shape_list_free(&out->geometry);
    wf_status status = out->writer->end ? out->writer->end(&out->file, out->status) : out->status;
    return wf_end_output(out->output, status, out->file.error);
}

static void add_attribute(wf_feature_output *out, wf_attribute attribute) {
    assert(out->feature.attribute_count < WF_MOST_ATTRIBUTES);
    out->feature.attributes[out->feature.attribute_count++] = attribute;
}

void wf_add_text(wf_feature_output *out, const char *name, const char *text) {
    add_attribute(out, (wf_attribute){name, WF_TEXT, text, NAN});
}

void wf_add_whole(wf_feature_output *out, const char *name, double number) {
    add_attribute(out, (wf_attribute){name, WF_WHOLE, NULL, number});
}

void wf_add_real(wf_feature_output *out, const char *name, double number) {
    add_attribute(out, (wf_attribute){name, WF_REAL, NULL, number});
}

wf_status wf_check_positions(const wf_feature_output *out) {
    const wf_shape_list *geometry = &out->geometry;
    for (size_t i = 0; i < geometry->position_count; i++) {
        if (!isfinite(geometry->positions[i].x + geometry->positions[i].y)) {
            return wf_fail(out->file.error, WF_INVALID, "a place has no longitude and latitude");
        }
    }
    return WF_OK;
}

wf_status wf_settle_lines(wf_feature_output *out) {
    WF_TRY(wf_check_positions(out));
    return wf_cuts_at_antimeridian(out) ? wf_cut_lines(&out->geometry, out->file.error) : WF_OK;
}

static wf_status trace_nodes(wf_feature_output *out, const wf_node *nodes, size_t count) {
    const wf_feature_file *file = &out->file;
    wf_part_kind kind = file->features.type == WF_POINT ? WF_PART_POINT : WF_PART_LINE;
    WF_TRY(wf_trace_nodes(file->dataset, file->coords, nodes, count, kind, &out->geometry,
                          file->error));
    return wf_settle_lines(out);
}

void wf_add_nodes(wf_feature_output *out, const wf_node *nodes, size_t count) {
    if (out->writer->geometries != WF_AS_COLUMNS && out->begun && !out->status && count > 0) {
        out->status = trace_nodes(out, nodes, count);
    }
}

void wf_put_feature(wf_feature_output *out) {
    out->feature.geometry = wf_shapes_in(&out->geometry, NULL);
    if (!out->begun) {
        out->status = out->writer->begin(&out->file, &out->feature);
        out->begun = true;
    } else if (!out->status) {
        out->status = out->writer->put(&out->file, &out->feature);
        out->file.written++;
    }
    out->feature.attribute_count = 0;
    out->geometry.position_count = out->geometry.part_count = 0;
}
