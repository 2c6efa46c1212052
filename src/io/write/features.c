/* The features that are written: sites, assignments and routes, with the same attributes in every
 * format. */
#include "io/write/formats.h"

#include "base/memory.h"
#include "io/nodes/nodes.h"

#include <assert.h>
#include <math.h>
#include <wayfield/report.h>

/* Features are made and written one at a time. The first is a blank, from which a format learns
 * the attributes' names. After a failure nothing more is written. */
typedef struct feature_output {
    const wf_feature_writer *writer;
    wf_output *output;
    wf_feature_file file;
    bool has_ids;
    bool has_positions;
    bool begun;
    wf_feature feature;
    wf_point_buffer id_buffers[WF_MOST_ATTRIBUTES];
    wf_status status;
} feature_output;

/* Geometries are in longitude and latitude wherever the map allows it, and never in cells of a map
 * that has a frame. Attributes are in the coordinates in force. */
static wf_coords coords_for(const wf_dataset *dataset, bool geometry) {
    bool lonlat = wf_dataset_crs(dataset) ? geometry : wf_map_describe(dataset->map).lonlat;
    if (lonlat) {
        return WF_COORDS_LONLAT;
    }
    if (geometry && dataset->framed) {
        return dataset->frame.degrees ? WF_COORDS_LONLAT : WF_COORDS_WORLD;
    }
    return wf_resolve_coords(dataset, WF_COORDS_AUTO);
}

static wf_status open_features(feature_output *out, const wf_dataset *dataset, const char *path,
                               wf_error *error) {
    const wf_output_format *format = NULL;
    wf_output *output = NULL;
    WF_TRY(wf_find_output_format(dataset, path, WF_OUTPUT_FEATURES, &format, error));
    WF_TRY(wf_output_open(dataset, path, &output, error));
    *out = (feature_output){
        .writer = format->features,
        .output = output,
        .file = {.dataset = dataset,
                 .stream = wf_output_stream(output),
                 .coords = coords_for(dataset, format->features->has_geometry),
                 .error = error},
        .has_ids = !wf_has_cells(dataset),
        .has_positions = wf_has_positions(dataset),
    };
    return WF_OK;
}

static wf_status close_features(feature_output *out) {
    fputs(out->writer->closing, out->file.stream);
    return wf_end_output(out->output, out->status, out->file.error);
}

static void add_attribute(feature_output *out, wf_attribute attribute) {
    assert(out->feature.attribute_count < WF_MOST_ATTRIBUTES);
    out->feature.attributes[out->feature.attribute_count++] = attribute;
}

static void add_number(feature_output *out, const char *name, double number) {
    add_attribute(out, (wf_attribute){name, NULL, number});
}

static void add_text(feature_output *out, const char *name, const char *text) {
    add_attribute(out, (wf_attribute){name, text, NAN});
}

static wf_position position_of(feature_output *out, wf_node node) {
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
static void add_place(feature_output *out, const place_names *names, wf_node node) {
    if (out->has_ids) {
        wf_point_buffer *buffer = &out->id_buffers[out->feature.attribute_count];
        add_text(out, names->node, wf_node_id(out->file.dataset, node, buffer));
    }
    bool in_geometry = out->writer->has_geometry && names == &own_place;
    if (out->has_positions && !in_geometry) {
        wf_position at = position_of(out, node);
        bool lonlat = out->file.coords == WF_COORDS_LONLAT;
        add_number(out, lonlat ? names->lon : names->x, at.x);
        add_number(out, lonlat ? names->lat : names->y, at.y);
    }
}

/* Writes the attributes that have been added, with this geometry. */
static void put_feature(feature_output *out, const wf_node *nodes, size_t count, bool is_line) {
    out->feature.nodes = nodes;
    out->feature.node_count = count;
    out->feature.is_line = is_line;
    if (!out->begun) {
        out->writer->begin(&out->file, &out->feature);
        out->begun = true;
    } else if (!out->status) {
        out->status = out->writer->put(&out->file, &out->feature);
        out->file.written++;
    }
    out->feature.attribute_count = 0;
    out->feature.nodes = NULL;
}

static wf_status check_farms(const wf_places *farms, const wf_siting *siting, wf_error *error) {
    if (farms->count != siting->farm_count) {
        return wf_fail(error, WF_INVALID, "the siting is for %zu farms, not for these %zu",
                       siting->farm_count, farms->count);
    }
    return WF_OK;
}

/* ---- Sites ---- */

static void put_site(feature_output *out, size_t index, wf_node node, wf_tally served) {
    add_number(out, "site", (double)index);
    add_place(out, &own_place, node);
    add_number(out, "farms", (double)served.farms);
    add_number(out, "weight", served.weight);
    add_number(out, "total", served.total);
    put_feature(out, &node, 1, false);
}

wf_status wf_write_sites(const wf_dataset *dataset, const char *path, const wf_places *farms,
                         const wf_siting *siting, wf_error *error) {
    WF_TRY(check_farms(farms, siting, error));
    wf_tally *served = wf_allocate(siting->site_count, sizeof *served);
    if (!served) {
        return wf_no_memory(error);
    }
    wf_siting_tally(siting, farms->weights, served);
    feature_output out;
    wf_status status = open_features(&out, dataset, path, error);
    if (!status) {
        put_site(&out, 0, WF_NO_NODE, (wf_tally){0});
        for (size_t i = 0; i < siting->site_count; i++) {
            put_site(&out, i, siting->sites[i], served[i]);
        }
        status = close_features(&out);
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

static void put_farm(feature_output *out, farm row) {
    add_text(out, "id", row.id);
    add_place(out, &own_place, row.node);
    add_number(out, "weight", row.weight);
    add_number(out, "site", row.site);
    add_place(out, &site_place, row.site_node);
    add_number(out, "cost", row.cost);
    add_text(out, "service", wf_service_name(row.service));
    put_feature(out, &row.node, 1, false);
}

wf_status wf_write_assignments(const wf_dataset *dataset, const char *path, const wf_places *farms,
                               const wf_siting *siting, wf_error *error) {
    feature_output out;
    WF_TRY(check_farms(farms, siting, error));
    WF_TRY(open_features(&out, dataset, path, error));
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
    return close_features(&out);
}

/* ---- Routes ---- */

static void put_step(feature_output *out, const char *id, double step, wf_node node, double cost) {
    add_text(out, "route", id);
    add_number(out, "step", step);
    add_place(out, &own_place, node);
    add_number(out, "cost", cost);
    put_feature(out, NULL, 0, false);
}

/* A route without nodes still gets one feature. */
static void put_route(feature_output *out, const char *id, const wf_route *route) {
    if (out->writer->has_geometry) {
        add_text(out, "route", id);
        add_number(out, "cost", route->cost);
        put_feature(out, route->nodes, route->count, true);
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
    feature_output out;
    WF_TRY(open_features(&out, dataset, path, error));
    put_route(&out, "", &(wf_route){0});
    for (size_t i = 0; i < count; i++) {
        wf_short_text number = wf_number_text((double)i + 1);
        put_route(&out, ids ? ids[i] : number.text, &routes[i]);
    }
    return close_features(&out);
}
