/* Streets from a layer of lines, whose fields are taken as the columns of an edge list. */
#include "io/read/streets/lines/network.h"

#include "io/read/shapes/layer.h"
#include "io/text/kept_rows.h"

/* A speed limit is no speed of travel, so speeds come only from a column that the user names. */
static const char *const names[WF_ROLES] = {[WF_ROLE_SPEED] = ""};
static const wf_schema schema = {.roles = WF_EDGE_ROLES | WF_ROLE(SPEED), .names = names};

typedef struct line_layer {
    wf_layer layer; /* first, as wf_read_layer needs */
    wf_edge_list list;
    wf_kept_rows rows; /* since the last may show that the directions are letters */
    wf_line_features features;
    wf_texts keys;       /* the numbers that GDAL gives the features, if no column has ids */
    bool counts_from[2]; /* those so far only count them, from 0 or from 1 */
} line_layer;

static wf_status choose_costs(line_layer *from) {
    wf_text_table *table = &from->list.table;
    if (wf_table_has(table, WF_ROLE_SPEED)) {
        wf_role role = WF_ROLE_SPEED;
        WF_TRY(wf_table_either(table, WF_ROLE_COST, WF_ROLE_SPEED, &role));
        WF_TRY(wf_check_speed_unit(table));
        from->features.costs = WF_COSTS_BY_SPEED;
    } else if (wf_table_has(table, WF_ROLE_COST)) {
        from->features.costs = WF_COSTS_BY_FEATURE;
    }
    WF_TRY(wf_settle_edge_columns(&from->list));
    if (wf_table_has(table, WF_ROLE_REVERSE_COST) && !wf_table_has(table, WF_ROLE_COST)) {
        return wf_fail(table->error, WF_INVALID, "a cost for the way back needs %s",
                       wf_column_option(WF_ROLE_COST, "NAME").text);
    }
    return WF_OK;
}

static wf_status on_names(void *context, char **titles, size_t count) {
    line_layer *from = context;
    wf_text_table *table = &from->list.table;
    if (!wf_row_copy(&table->header, titles, count)) {
        return wf_no_memory(table->error);
    }
    table->width = table->header.count;
    WF_TRY(wf_table_match(table));
    return choose_costs(from);
}

static bool keep_fields(line_layer *from, const wf_layer_feature *feature) {
    const wf_edge_list *list = &from->list;
    bool kept = wf_keep_row(&from->rows, from->layer.shapes.feature_count);
    for (int column = 0; kept && (size_t)column < feature->field_count; column++) {
        if (wf_table_is_used(&list->table, column) || column == list->signs[0] ||
            column == list->signs[1]) {
            kept = wf_keep_field(&from->rows, column, feature->fields[column]);
        }
    }
    return kept;
}

/* GDAL takes a whole-number id of GeoJSON, or a GeoPackage's key, out of the fields. */
static bool keep_key(line_layer *from, int64_t key) {
    const wf_text_table *table = &from->list.table;
    if (wf_table_has(table, WF_ROLE_ID) || wf_table_chose(table, WF_ROLE_ID)) {
        return true;
    }
    char number[32];
    (void)snprintf(number, sizeof number, "%lld", (long long)key);
    from->counts_from[0] &= (size_t)key == from->keys.count;
    from->counts_from[1] &= (size_t)key == from->keys.count + 1;
    return wf_texts_add(&from->keys, number);
}

static wf_status on_feature(void *context, const wf_layer_feature *feature) {
    line_layer *from = context;
    from->layer.shapes.feature_count++;
    int direction = from->list.table.columns[WF_ROLE_DIRECTED];
    const char *way = direction < 0 ? "" : feature->fields[direction];
    from->list.lettered |= wf_is_way_letter(way);
    from->features.true_or_false |= wf_is_one_of(way, "t f");
    bool kept = keep_fields(from, feature) && keep_key(from, feature->id);
    return kept ? WF_OK : wf_no_memory(from->layer.error);
}

static wf_status read_feature(line_layer *from, size_t index, bool has_line) {
    wf_edge_list *list = &from->list;
    wf_text_table *table = &list->table;
    wf_short_text buffer;
    const char *id = NULL;
    if (has_line) {
        WF_TRY(wf_recall_row(&from->rows, index, NULL, table));
        WF_TRY(wf_read_edge_terms(list, &from->features.terms[index]));
        id = wf_read_edge_id(list, &buffer);
    }
    if (has_line && wf_table_has(table, WF_ROLE_SPEED)) {
        double speed = 0;
        WF_TRY(wf_table_amount(table, WF_ROLE_SPEED, false, &speed));
        wf_set_line_speed(&from->features, index, speed);
    }
    if (wf_table_has(table, WF_ROLE_ID) && !wf_texts_add(&from->features.ids, id ? id : "")) {
        return wf_no_memory(table->error);
    }
    return WF_OK;
}

/* Geofabrik's layers are lettered even where no street is two-way, and so none has a B. */
static void settle_letters(line_layer *from) {
    const wf_text_table *table = &from->list.table;
    from->list.lettered |= from->features.true_or_false && wf_table_find(table, "fclass") >= 0;
    from->features.true_or_false &= !from->list.lettered;
}

static wf_status read_features(line_layer *from) {
    wf_line_features *features = &from->features;
    wf_layer *layer = &from->layer;
    features->shapes = wf_shapes_in(&layer->shapes, NULL);
    features->system = (wf_point_records){.crs = layer->crs, .surface = layer->surface};
    features->system.coords = wf_is_in_degrees(&layer->surface) ? WF_COORDS_LONLAT : WF_COORDS_AUTO;
    layer->crs = NULL;
    features->terms = wf_allocate(from->rows.count, sizeof *features->terms);
    if (!features->terms) {
        return wf_no_memory(layer->error);
    }
    size_t part = 0;
    for (size_t i = 0; i < from->rows.count; i++) {
        WF_TRY(read_feature(from, i, wf_has_line(&features->shapes, i, &part)));
    }
    if (!from->counts_from[0] && !from->counts_from[1]) {
        features->ids = from->keys;
        from->keys = (wf_texts){0};
    }
    return WF_OK;
}

static wf_status read_layer(wf_loading *loading, line_layer *from) {
    wf_edge_list *list = &from->list;
    WF_TRY(wf_read_layer(loading->dataset, &loading->source, &from->layer, on_names, on_feature));
    settle_letters(from);
    WF_TRY(read_features(from));
    WF_TRY(wf_join_lines(loading, &from->features, list->builder));
    if (from->features.costs == WF_COSTS_BY_LENGTH && list->table.width &&
        !wf_table_chose(&list->table, WF_ROLE_COST)) {
        wf_note_reading(loading->dataset, "for other costs say %s or %s",
                        wf_column_option(WF_ROLE_COST, "NAME").text,
                        wf_column_option(WF_ROLE_SPEED, "NAME").text);
    }
    WF_TRY(wf_check_edges(list));
    wf_note_edge_columns(list);
    return WF_OK;
}

wf_status wf_read_lines(wf_loading *loading) {
    wf_gis_kind kind = wf_gis_kind_of(&loading->source);
    if (kind != WF_GIS_LAYER && kind != WF_GIS_PACKAGE) {
        return wf_fail(loading->error, WF_INVALID, "is no GeoJSON, GeoPackage or shapefile");
    }
    wf_source place = {loading->source.path, .counted = "feature",
                       .choices = loading->source.choices};
    wf_graph_builder builder = {0};
    line_layer from = {
        .layer = {loading->error},
        .list = {loading->dataset, {&place, loading->error, &schema}, &builder, WF_EDGES_OF_LINES},
        .counts_from = {true, true}};
    wf_status status = wf_table_finish(&from.list.table, read_layer(loading, &from));
    wf_layer_free(&from.layer);
    wf_kept_rows_free(&from.rows);
    wf_line_features_free(&from.features);
    wf_texts_free(&from.keys);
    return wf_finish_graph(loading, &builder, status);
}
