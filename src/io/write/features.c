/* The features that are written: sites, assignments and routes, with the same attributes in every
 * format. */
#include "io/write/feature_output.h"

#include "base/memory.h"
#include "io/nodes/nodes.h"

#include <math.h>
#include <wayfield/report.h>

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

static wf_status check_farms(const wf_places *farms, const wf_siting *siting, wf_error *error) {
    if (farms->count != siting->farm_count) {
        return wf_fail(error, WF_INVALID, "the siting is for %zu farms, not for these %zu",
                       siting->farm_count, farms->count);
    }
    return WF_OK;
}

/* ---- Sites ---- */

static void put_site(wf_feature_output *out, size_t index, wf_node node, wf_tally served) {
    wf_add_whole(out, "site", (double)index);
    add_place(out, &own_place, node);
    wf_add_whole(out, "farms", (double)served.farms);
    wf_add_real(out, "weight", served.weight);
    wf_add_real(out, "total", served.total);
    wf_add_nodes(out, &node, 1);
    wf_put_feature(out);
}

wf_status wf_write_sites(const wf_dataset *dataset, const char *path, const wf_places *farms,
                         const wf_siting *siting, wf_error *error) {
    WF_TRY(check_farms(farms, siting, error));
    wf_tally *served = wf_allocate(siting->site_count, sizeof *served);
    if (!served) {
        return wf_no_memory(error);
    }
    wf_siting_tally(siting, farms->weights, served);
    wf_feature_output out;
    wf_status status =
        wf_open_features(&out, dataset, path, (wf_feature_class){"sites", WF_POINT}, error);
    if (!status) {
        put_site(&out, 0, WF_NO_NODE, (wf_tally){0});
        for (size_t i = 0; i < siting->site_count; i++) {
            put_site(&out, i, siting->sites[i], served[i]);
        }
        status = wf_close_features(&out);
    }
    wf_free(served);
    return status;
}

/* ---- Farms ---- */

typedef struct farm {
    const char *id;
    wf_node node;
    double weight;
    double site;
    wf_node site_node;
    double cost;
    wf_service service;
} farm;

static void put_farm(wf_feature_output *out, farm row) {
    wf_add_text(out, "id", row.id);
    add_place(out, &own_place, row.node);
    wf_add_real(out, "weight", row.weight);
    wf_add_whole(out, "site", row.site);
    add_place(out, &site_place, row.site_node);
    wf_add_real(out, "cost", row.cost);
    wf_add_text(out, "service", wf_service_name(row.service));
    wf_add_nodes(out, &row.node, 1);
    wf_put_feature(out);
}

wf_status wf_write_assignments(const wf_dataset *dataset, const char *path, const wf_places *farms,
                               const wf_siting *siting, wf_error *error) {
    wf_feature_output out;
    WF_TRY(check_farms(farms, siting, error));
    WF_TRY(
        wf_open_features(&out, dataset, path, (wf_feature_class){"assignments", WF_POINT}, error));
    put_farm(&out, (farm){.id = "", .node = WF_NO_NODE, .site_node = WF_NO_NODE});
    for (size_t i = 0; i < farms->count; i++) {
        uint32_t site = siting->farms[i].site;
        bool served = site < siting->site_count;
        wf_short_text number = wf_number_text((double)i + 1);
        put_farm(&out, (farm){.id = farms->ids ? farms->ids[i] : number.text,
                              .node = farms->nodes[i],
                              .weight = farms->weights[i],
                              .site = served ? (double)site : NAN,
                              .site_node = served ? siting->sites[site] : WF_NO_NODE,
                              .cost = siting->farms[i].cost,
                              .service = siting->farms[i].service});
    }
    return wf_close_features(&out);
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
