/* Places as attributes, and routes as features, the same in every format. */
#include "io/write/feature_output.h"

#include "base/memory.h"
#include "io/nodes/nodes.h"
#include "io/streets/streets.h"

#include <math.h>
#include <string.h>
#include <wayfield/streets.h>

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

static bool lists_edges(const wf_dataset *dataset) {
    return dataset->streets || dataset->lists_edges;
}

/* Of the edge by which a route leaves its node number `step`; "" if it does not. */
static const char *edge_after(const wf_dataset *dataset, const wf_route *route, size_t step,
                              wf_point_buffer *buffer) {
    if (step + 1 >= route->count) {
        return "";
    }
    wf_piece piece = wf_graph_step(dataset->map, route->nodes[step], route->nodes[step + 1]);
    return wf_edge_id(dataset, piece.edge, buffer);
}

/* The ids with semicolons between, and one that is taken for several steps on end only once. */
static void add_edges(wf_feature_output *out, const wf_route *route, wf_texts *ids) {
    for (size_t step = 0; !out->status && step + 1 < route->count; step++) {
        wf_point_buffer buffer;
        const char *id = edge_after(out->file.dataset, route, step, &buffer);
        bool is_new = !ids->count || strcmp(id, wf_texts_get(ids, ids->count - 1)) != 0;
        if (is_new && !wf_texts_add(ids, id)) {
            out->status = wf_no_memory(out->file.error);
        }
    }
    for (size_t i = 1; i < ids->count; i++) {
        ids->bytes[ids->starts[i] - 1] = ';';
    }
    wf_add_text(out, "edges", ids->count ? ids->bytes : "");
}

static void put_line(wf_feature_output *out, const char *id, const wf_route *route) {
    wf_texts edges = {0};
    wf_add_text(out, "route", id);
    wf_add_real(out, "cost", route->cost);
    if (lists_edges(out->file.dataset)) {
        add_edges(out, route, &edges);
    }
    wf_add_nodes(out, route->nodes, route->count);
    wf_put_feature(out);
    wf_texts_free(&edges);
}

/* A route without nodes has one row, without a step. */
static void put_step(wf_feature_output *out, const char *id, const wf_route *route, size_t step,
                     size_t number) {
    wf_point_buffer buffer;
    wf_add_text(out, "route", id);
    wf_add_whole(out, "step", route->count ? (double)number : NAN);
    add_place(out, &own_place, route->count ? route->nodes[step] : WF_NO_NODE);
    wf_add_real(out, "cost", route->cost);
    if (lists_edges(out->file.dataset)) {
        wf_add_text(out, "edge", edge_after(out->file.dataset, route, step, &buffer));
    }
    wf_put_feature(out);
}

/* The stops that a route only passes are other places', and get no rows. */
static void put_route(wf_feature_output *out, const char *id, const wf_route *route) {
    if (out->writer->geometries != WF_AS_COLUMNS) {
        put_line(out, id, route);
        return;
    }
    put_step(out, id, route, 0, 0);
    for (size_t step = 1, number = 1; step < route->count; step++) {
        if (step + 1 == route->count || !wf_is_stop(out->file.dataset, route->nodes[step])) {
            put_step(out, id, route, step, number++);
        }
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
