/* GeoJSON (RFC 7946): a collection with a feature on each line. */
#include "io/write/formats.h"

#include "io/write/geometry.h"

#include <math.h>

static void begin_collection(wf_feature_file *file, const wf_feature *blank) {
    (void)blank;
    fputs("{\"type\":\"FeatureCollection\",\"features\":[", file->stream);
}

static void put_properties(FILE *stream, const wf_feature *feature) {
    for (size_t i = 0; i < feature->attribute_count; i++) {
        const wf_attribute *attribute = &feature->attributes[i];
        fprintf(stream, "%s\"%s\":", i > 0 ? "," : "", attribute->name);
        if (attribute->text) {
            wf_put_json_text(stream, attribute->text);
        } else if (isfinite(attribute->number)) {
            fputs(wf_number_text(attribute->number).text, stream);
        } else {
            fputs("null", stream);
        }
    }
}

static wf_status put_feature(wf_feature_file *file, const wf_feature *feature) {
    FILE *stream = file->stream;
    fputs(file->written > 0 ? ",\n" : "\n", stream);
    fputs("{\"type\":\"Feature\",\"properties\":{", stream);
    put_properties(stream, feature);
    fputs("},\"geometry\":", stream);
    if (feature->node_count > 0) {
        WF_TRY(wf_put_geometry(stream, file->dataset, file->coords, feature->nodes,
                               feature->node_count, feature->is_line, file->error));
    } else {
        fputs("null", stream);
    }
    fputs("}", stream);
    return WF_OK;
}

const wf_feature_writer wf_geojson_features = {
    .has_geometry = true, .begin = begin_collection, .put = put_feature, .closing = "\n]}\n"};
