/* Point records from a layer of features, through GDAL. */
#include "io/read/places/record_reader.h"

#include "base/memory.h"

#include <math.h>

static wf_status on_names(void *context, char **names, size_t count) {
    wf_record_reader *from = context;
    wf_text_table *table = &from->table;
    if (!wf_row_copy(&table->header, names, count)) {
        return wf_no_memory(table->error);
    }
    table->width = table->header.count;
    from->position = WF_ROLE_GEOMETRY;
    WF_TRY(wf_table_match(table));
    return wf_prepare_record_columns(from);
}

/* Ends the shapes of a feature, and gives its last position. */
static wf_status end_shapes(wf_record_reader *from, const wf_layer_feature *feature,
                            wf_position *last) {
    wf_point_records *records = from->records;
    wf_shape_list *shapes = &from->layer.shapes;
    size_t number = ++shapes->feature_count;
    if (from->dataset->only_sites) { /* only its fields count */
        *last = (wf_position){0};
        return WF_OK;
    }
    if (!feature->shape) {
        return wf_fail(from->table.error, WF_INVALID, "feature %zu has no position", number);
    }
    records->only_points &=
        shapes->part_count == number && shapes->parts[number - 1].kind == WF_PART_POINT;
    bool any_shape = from->use == WF_RECORDS_SOURCES || from->use == WF_RECORDS_AREAS ||
                     from->use == WF_RECORDS_CANDIDATES;
    if (!records->only_points && !any_shape) {
        return wf_fail(from->table.error, WF_UNSUPPORTED,
                       "feature %zu is a %s, not a point; take centroids", number, feature->shape);
    }
    *last = shapes->positions[shapes->position_count - 1];
    return WF_OK;
}

static wf_status on_feature(void *context, const wf_layer_feature *feature) {
    wf_record_reader *from = context;
    int64_t id = feature->id;
    wf_position position;
    WF_TRY(end_shapes(from, feature, &position));
    if (!wf_row_copy(&from->table.row, feature->fields, feature->field_count)) {
        return wf_no_memory(from->table.error);
    }
    from->table.source->line++;
    /* GDAL takes a whole-number id of GeoJSON, or a GeoPackage's key, out of the fields. */
    if (!wf_table_has(&from->table, WF_ROLE_ID)) {
        char number[32];
        (void)snprintf(number, sizeof number, "%lld", (long long)id);
        from->counts_from[0] &= (size_t)id == from->records->count;
        from->counts_from[1] &= (size_t)id == from->records->count + 1;
        if (!wf_texts_add(&from->records->ids, number)) {
            return wf_no_memory(from->table.error);
        }
    }
    if (!isfinite(position.x) || !isfinite(position.y)) {
        return wf_bad_line(from->table.source, from->table.error, "the position is not finite");
    }
    return wf_add_record(from, &position);
}

wf_status wf_read_record_layer(wf_record_reader *from) {
    wf_set_record_schema(from, &(wf_schema){.roles = WF_RECORD_ROLES});
    from->table.source->counted = "feature";
    from->counts_from[0] = true;
    from->counts_from[1] = true;
    wf_point_records *records = from->records;
    wf_layer *layer = &from->layer;
    layer->error = from->table.error;
    wf_status status =
        wf_read_layer(from->dataset, from->table.source, layer, on_names, on_feature);
    records->shapes = layer->shapes;
    records->crs = layer->crs;
    records->surface = layer->surface;
    records->coords = wf_is_in_degrees(&layer->surface) ? WF_COORDS_LONLAT : WF_COORDS_AUTO;
    bool only_count = (from->counts_from[0] || from->counts_from[1]) && !from->dataset->only_sites;
    if (!wf_table_has(&from->table, WF_ROLE_ID) && only_count) {
        wf_texts_free(&records->ids);
    }
    return status;
}
