/* Writing sites, assignments and routes: as a table, or as GeoJSON with the same columns. */
#include "io/write/output.h"

#include "base/memory.h"
#include "io/frame.h"
#include "io/write/geometry.h"

#include <math.h>

/* The fields of a record are put one after another. A table starts with a record of no values,
 * which gives the header. After a failure the rest is written in vain. */
typedef struct sheet {
    const wf_dataset *dataset;
    wf_output *output;
    FILE *stream;
    bool geojson;
    bool graph;
    bool placed; /* nodes have positions */
    wf_coords coords;
    bool heading;
    size_t records;
    size_t fields;
    wf_status status;
    wf_error *error;
} sheet;

static wf_status open_sheet(sheet *out, const wf_dataset *dataset, const char *path,
                            wf_error *error) {
    *out = (sheet){.dataset = dataset, .error = error};
    wf_ending ending = WF_CSV;
    wf_status status =
        wf_begin_output(dataset, path, WF_OUTPUT_FEATURES, &ending, &out->output, error);
    if (status) {
        return status;
    }
    wf_map_info map = wf_map_describe(dataset->map);
    out->stream = wf_output_stream(out->output);
    out->geojson = ending == WF_GEOJSON;
    out->heading = !out->geojson;
    out->graph = map.kind != WF_GRID;
    out->placed = !out->graph || wf_graph_positions(dataset->map);
    out->coords = wf_resolve_coords(dataset, WF_COORDS_AUTO);
    if (wf_dataset_crs(dataset) ? out->geojson : map.lonlat) {
        out->coords = WF_COORDS_LONLAT;
    } else if (out->geojson && dataset->framed) {
        out->coords = dataset->frame.degrees ? WF_COORDS_LONLAT : WF_COORDS_WORLD;
    }
    fputs(out->geojson ? "{\"type\":\"FeatureCollection\",\"features\":[" : "", out->stream);
    return WF_OK;
}

static wf_status close_sheet(sheet *out) {
    fputs(out->geojson ? "\n]}\n" : "", out->stream);
    return wf_end_output(out->output, out->status, out->error);
}

/* Starts a field, and says whether its value is to follow. */
static bool put_name(sheet *out, const char *prefix, const char *name) {
    fputs(out->fields++ ? "," : "", out->stream);
    if (out->geojson || out->heading) {
        fprintf(out->stream, out->geojson ? "\"%s%s\":" : "%s%s", prefix, name);
    }
    return !out->heading;
}

/* NaN and infinity are left empty. */
static void put_number(sheet *out, const char *prefix, const char *name, double value) {
    if (put_name(out, prefix, name)) {
        const char *none = out->geojson ? "null" : "";
        fputs(isfinite(value) ? wf_number_text(value).text : none, out->stream);
    }
}

static void put_text(sheet *out, const char *prefix, const char *name, const char *text) {
    if (put_name(out, prefix, name)) {
        (out->geojson ? wf_put_json_text : wf_put_csv_text)(out->stream, text);
    }
}

static wf_position position_of(sheet *out, wf_node node) {
    wf_position at = {NAN, NAN};
    if (node != WF_NO_NODE && !out->status) {
        out->status = wf_dataset_positions(out->dataset, out->coords, &node, 1, &at, out->error);
        if (!out->status && !isfinite(at.x + at.y)) {
            out->status = wf_fail(out->error, WF_INVALID, "a cell has no longitude and latitude");
        }
    }
    return at;
}

/* A feature's own position, which has no prefix, is in its geometry instead. */
static void put_place(sheet *out, const char *prefix, wf_node node) {
    if (out->graph) {
        wf_point_buffer buffer;
        put_text(out, prefix, "node", wf_node_id(out->dataset, node, &buffer));
    }
    if (out->placed && (!out->geojson || *prefix)) {
        wf_position at = position_of(out, node);
        put_number(out, prefix, out->coords == WF_COORDS_LONLAT ? "lon" : "x", at.x);
        put_number(out, prefix, out->coords == WF_COORDS_LONLAT ? "lat" : "y", at.y);
    }
}

static void begin_record(sheet *out) {
    out->fields = 0;
    if (out->geojson) {
        fputs(out->records++ ? ",\n" : "\n", out->stream);
        fputs("{\"type\":\"Feature\",\"properties\":{", out->stream);
    }
}

static void end_record(sheet *out, const wf_node *nodes, size_t count, bool line) {
    if (!out->geojson || !count) {
        fputs(out->geojson ? "},\"geometry\":null}" : "\n", out->stream);
        return;
    }
    fputs("},\"geometry\":", out->stream);
    if (!out->status) {
        out->status =
            wf_put_geometry(out->stream, out->dataset, out->coords, nodes, count, line, out->error);
    }
    fputs("}", out->stream);
}

/* ---- Sites ---- */

typedef struct catchment {
    double farms;
    double weight;
    double total;
} catchment;

static void put_site(sheet *out, size_t index, wf_node node, catchment served) {
    begin_record(out);
    put_number(out, "", "site", (double)index);
    put_place(out, "", node);
    put_number(out, "", "farms", served.farms);
    put_number(out, "", "weight", served.weight);
    put_number(out, "", "total", served.total);
    end_record(out, &node, 1, false);
    out->heading = false;
}

static wf_status check_farms(const wf_places *farms, const wf_siting *siting, wf_error *error) {
    return farms->count == siting->farm_count
               ? WF_OK
               : wf_fail(error, WF_INVALID, "the siting is for %zu farms, not for these %zu",
                         siting->farm_count, farms->count);
}

wf_status wf_write_sites(const wf_dataset *dataset, const char *path, const wf_places *farms,
                         const wf_siting *siting, wf_error *error) {
    if (check_farms(farms, siting, error)) {
        return WF_INVALID;
    }
    catchment *served = wf_allocate_zeroed(siting->site_count, sizeof *served);
    if (!served) {
        return wf_no_memory(error);
    }
    for (size_t i = 0; i < farms->count; i++) {
        if (siting->farms[i].site < siting->site_count && siting->farms[i].service == WF_SERVED) {
            catchment *site = &served[siting->farms[i].site];
            site->farms++;
            site->weight += farms->weights[i];
            site->total += farms->weights[i] > 0 ? farms->weights[i] * siting->farms[i].cost : 0;
        }
    }
    sheet out;
    wf_status status = open_sheet(&out, dataset, path, error);
    if (!status && out.heading) {
        put_site(&out, 0, WF_NO_NODE, (catchment){0});
    }
    for (size_t i = 0; !status && i < siting->site_count; i++) {
        put_site(&out, i, siting->sites[i], served[i]);
    }
    wf_free(served);
    return status ? status : close_sheet(&out);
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

static void put_farm(sheet *out, farm row) {
    begin_record(out);
    put_text(out, "", "id", row.id);
    put_place(out, "", row.node);
    put_number(out, "", "weight", row.weight);
    put_number(out, "", "site", row.site);
    put_place(out, "site_", row.site_node);
    put_number(out, "", "cost", row.cost);
    put_text(out, "", "service", wf_service_name(row.service));
    end_record(out, &row.node, 1, false);
    out->heading = false;
}

wf_status wf_write_assignments(const wf_dataset *dataset, const char *path, const wf_places *farms,
                               const wf_siting *siting, wf_error *error) {
    sheet out;
    wf_status status = check_farms(farms, siting, error);
    status = status ? status : open_sheet(&out, dataset, path, error);
    if (status) {
        return status;
    }
    if (out.heading) {
        put_farm(&out, (farm){.node = WF_NO_NODE, .site_node = WF_NO_NODE});
    }

    for (size_t i = 0; i < farms->count; i++) {
        uint32_t site = siting->farms[i].site;
        bool served = site < siting->site_count;
        wf_short_text number = wf_number_text((double)i + 1);
        put_farm(&out, (farm){farms->ids ? farms->ids[i] : number.text, farms->nodes[i],
                              farms->weights[i], served ? (double)site : NAN,
                              served ? siting->sites[site] : WF_NO_NODE, siting->farms[i].cost,
                              siting->farms[i].service});
    }
    return close_sheet(&out);
}

/* ---- Routes ---- */

static void put_route(sheet *out, const char *id, const wf_route *route, size_t step) {
    begin_record(out);
    put_text(out, "", "route", id);
    if (!out->geojson) {
        put_number(out, "", "step", route->count ? (double)step : NAN);
        put_place(out, "", route->count ? route->nodes[step] : WF_NO_NODE);
    }
    put_number(out, "", "cost", route->cost);
    end_record(out, route->nodes, route->count, true);
    out->heading = false;
}

wf_status wf_write_routes(const wf_dataset *dataset, const char *path, const wf_route *routes,
                          const char *const *ids, size_t count, wf_error *error) {
    sheet out;
    wf_status status = open_sheet(&out, dataset, path, error);
    if (status) {
        return status;
    }
    if (out.heading) {
        put_route(&out, "", &(wf_route){0}, 0);
    }
    for (size_t i = 0; i < count; i++) {
        wf_short_text number = wf_number_text((double)i + 1);
        for (size_t step = 0; !step || (!out.geojson && step < routes[i].count); step++) {
            put_route(&out, ids ? ids[i] : number.text, &routes[i], step);
        }
    }
    return close_sheet(&out);
}
