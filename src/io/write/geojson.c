/* GeoJSON (RFC 7946): a collection with a feature on each line. */
#include "io/write/formats.h"

#include "io/write/pieces.h"

#include <math.h>

static wf_status begin_collection(wf_feature_file *file, const wf_feature *blank) {
    (void)blank;
    fputs("{\"type\":\"FeatureCollection\",\"features\":[", file->stream);
    return WF_OK;
}

static void put_properties(FILE *stream, const wf_feature *feature) {
    for (size_t i = 0; i < feature->attribute_count; i++) {
        const wf_attribute *attribute = &feature->attributes[i];
        fprintf(stream, "%s\"%s\":", i > 0 ? "," : "", attribute->name);
        if (attribute->type == WF_TEXT) {
            wf_put_json_text(stream, attribute->text);
        } else if (isfinite(attribute->number)) {
            fputs(wf_number_text(attribute->number).text, stream);
        } else {
            fputs("null", stream);
        }
    }
}

static void put_positions(wf_pieces *text, const wf_position *at, size_t count) {
    for (size_t i = 0; i < count; i++) {
        wf_put_piece(text, i > 0 ? ",[" : "[");
        wf_put_number(text, at[i].x, ',');
        wf_put_number(text, at[i].y, ']');
    }
}

static void put_geometry(FILE *stream, const wf_shapes *shapes) {
    static const struct {
        const char *name, *opening, *between, *closing;
    } types[] = {
        [WF_POINT] = {"Point", "", "", ""},
        [WF_LINE_STRING] = {"LineString", "[", "", "]"},
        [WF_MULTI_LINE_STRING] = {"MultiLineString", "[[", "],[", "]]"},
        [WF_MULTI_POLYGON] = {"MultiPolygon", "[[[", "]],[[", "]]]"},
    };
    wf_geometry_type type = shapes->parts->kind == WF_PART_POINT ? WF_POINT : WF_MULTI_POLYGON;
    if (shapes->parts->kind == WF_PART_LINE) {
        type = shapes->part_count > 1 ? WF_MULTI_LINE_STRING : WF_LINE_STRING;
    }
    fprintf(stream, "{\"type\":\"%s\",\"coordinates\":%s", types[type].name, types[type].opening);
    wf_pieces text;
    wf_begin_pieces(&text, stream);
    for (size_t i = 0; i < shapes->part_count; i++) {
        const wf_part *part = &shapes->parts[i];
        if (i > 0) {
            wf_put_piece(&text, part->kind == WF_PART_HOLE ? "],[" : types[type].between);
        }
        put_positions(&text, shapes->positions + part->first, part->count);
    }
    wf_flush_pieces(&text);
    fprintf(stream, "%s}", types[type].closing);
}

static wf_status put_feature(wf_feature_file *file, const wf_feature *feature) {
    FILE *stream = file->stream;
    fputs(file->written > 0 ? ",\n" : "\n", stream);
    fputs("{\"type\":\"Feature\",\"properties\":{", stream);
    put_properties(stream, feature);
    fputs("},\"geometry\":", stream);
    if (feature->geometry.part_count > 0) {
        put_geometry(stream, &feature->geometry);
    } else {
        fputs("null", stream);
    }
    fputs("}", stream);
    return WF_OK;
}

static wf_status end_collection(wf_feature_file *file, wf_status status) {
    fputs("\n]}\n", file->stream);
    return status;
}

const wf_feature_writer wf_geojson_features = {WF_IN_LONLAT, begin_collection, put_feature,
                                               end_collection};
