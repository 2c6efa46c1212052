/* Places as attributes, and routes as features, the same in every format. */
#include "io/write/feature_output.h"

#include "io/nodes/nodes.h"

#include <math.h>

static wf_position position_of(wf_feature_output *out, wf_node node) {
    const wf_feature_file *file = &out->file;
    wf_position at = {NAN, NAN};
    if (node != WF_NO_NODE && !out->status) {
        out->status = wf_dataset_positions(file->dataset, file->coords, &node, 1, &at, file->error);
        if (!out->status && !isfinite(at.x + at.y)) {
            out->status = wf_fail(file->error, WF_INVALID, "a cell has no longitude and latitude");
        }
    }
    return at;
}

typedef struct place_names {
    const char *node, *x, *y, *lon, *lat;
} place_names;

static const place_names own_place = {"node", "x", "y", "lon", "lat"};
static const place_names site_place = {"site_node", "site_x", "site_y", "site_lon", "site_lat"};

/* A feature's own position is in its geometry, if it has one. */
static void add_place(wf_feature_output *out, const place_names *names, wf_node node) {
    if (!wf_has_cells(out->file.dataset)) {
        wf_point_buffer *buffer = &out->id_buffers[out->feature.attribute_count];
        wf_add_text(out, names->node, wf_node_id(out->file.dataset, node, buffer));
    }
    bool in_geometry = out->writer->geometries != WF_AS_COLUMNS && names == &own_place;
    if (wf_has_positions(out->file.dataset) && !in_geometry) {
        wf_position at = position_of(out, node);
        bool lonlat = out->file.coords == WF_COORDS_LONLAT;
        wf_add_real(out, lonlat ? names->lon : names->x, at.x);
        wf_add_real(out, lonlat ? names->lat : names->y, at.y);
    }
}

void wf_add_own_place(wf_feature_output *out, wf_node node) {
    add_place(out, &own_place, node);
}

void wf_add_site_place(wf_feature_output *out, wf_node node) {
    add_place(out, &site_place, node);
}

/* ---- Routes ---- */

static void put_step(wf_feature_output *out, const char *id, double step, wf_node node,
                     double cost) {
    wf_add_text(out, "route", id);
    wf_add_whole(out, "step", step);
    add_place(out, &own_place, node);
    wf_add_real(out, "cost", cost);
    wf_put_feature(out);
}

/* A route without nodes still gets one feature. */
static void put_route(wf_feature_output *out, const char *id, const wf_route *route) {
    if (out->writer->geometries != WF_AS_COLUMNS) {
        wf_add_text(out, "route", id);
        wf_add_real(out, "cost", route->cost);
        wf_add_nodes(out, route->nodes, route->count);
        wf_put_feature(out);
        return;
    }
    if (route->count == 0) {
        put_step(out, id, NAN, WF_NO_NODE, route->cost);
    }
    for (size_t step = 0; step < route->count; step++) {
        put_step(out, id, (double)step, route->nodes[step], route->cost);
    }
}

wf_status wf_write_routes(const wf_dataset *dataset, const char *path, const wf_route *routes,
                          const char *const *ids, size_t count, wf_error *error) {
    wf_feature_output out;
    bool may_be_cut =
        wf_has_cells(dataset) && wf_map_describe(dataset->map).grid.wrap > WF_WRAP_NONE;
    wf_geometry_type type = may_be_cut ? WF_MULTI_LINE_STRING : WF_LINE_STRING;
    WF_TRY(wf_open_features(&out, dataset, path, (wf_feature_class){"routes", type}, error));
    put_route(&out, "", &(wf_route){0});
    for (size_t i = 0; i < count; i++) {
        wf_short_text number = wf_number_text((double)i + 1);
        put_route(&out, ids ? ids[i] : number.text, &routes[i]);
    }
    return wf_close_features(&out);
}
