/* Farms, barns and allowed land: records put on a map. */
#include "base/memory.h"
#include "io/frame.h"
#include "io/gis.h"
#include "io/read/graphs/graph.h"
#include "io/text/table.h"

#include <math.h>
#include <string.h>

enum { MOST_NAMED = 5 };

typedef struct owned_places {
    wf_places places;
    wf_texts ids;
} owned_places;

void wf_places_free(wf_places *places) {
    if (places) {
        wf_texts_free(&((owned_places *)places)->ids);
        wf_free(places->nodes);
        wf_free(places->weights);
        wf_free((void *)places->ids);
        wf_free(places);
    }
}

static wf_places *new_places(size_t count) {
    owned_places *owned = wf_calloc(1, sizeof *owned);
    if (!owned) {
        return NULL;
    }
    wf_places *places = &owned->places;
    *places = (wf_places){count, wf_allocate(count, sizeof *places->nodes),
                          wf_allocate(count, sizeof *places->weights),
                          wf_allocate(count, sizeof *places->ids)};
    if (!places->nodes || !places->weights || !places->ids) {
        wf_places_free(places);
        return NULL;
    }
    return places;
}

/* Takes over the `given` ids. Without any, a place is called after its node or else its row. */
static wf_status name_places(const wf_dataset *dataset, wf_places *places, wf_texts *given,
                             bool after_nodes, wf_error *error) {
    wf_texts *ids = &((owned_places *)places)->ids;
    *ids = *given;
    *given = (wf_texts){0};
    for (size_t i = ids->count; i < places->count; i++) {
        wf_point_buffer buffer;
        wf_short_text row = wf_number_text((double)i + 1);
        if (!wf_texts_add(ids, after_nodes ? wf_node_id(dataset, places->nodes[i], &buffer)
                                           : row.text)) {
            return wf_no_memory(error);
        }
    }
    for (size_t i = 0; i < places->count; i++) {
        places->ids[i] = wf_texts_get(ids, i);
    }
    return WF_OK;
}

/* The error for the first record off the map, and the ids or lines of the next few. */
static wf_status refuse_strays(const wf_dataset *dataset, const wf_point_records *records,
                               wf_placing how, const wf_node *nodes, wf_error *error) {
    char names[MOST_NAMED * sizeof(wf_short_text)] = "";
    size_t strays = 0;
    for (size_t i = 0; i < records->count; i++) {
        if (nodes[i] != WF_NO_NODE || strays++ >= MOST_NAMED) {
            continue;
        }
        if (strays == 1) {
            wf_name_record(wf_refuse_position(dataset, how, records->positions[i], error), records,
                           i, error);
        }
        wf_short_text name = records->ids.count ? wf_quoted(wf_texts_get(&records->ids, i))
                                                : wf_number_text((double)i + 1);
        size_t used = strlen(names);
        (void)snprintf(names + used, sizeof names - used, "%s%.50s", used ? ", " : "", name.text);
    }
    if (strays) {
        wf_explain_more(error, "; %zu of %zu points %s off the map: %s%s", strays, records->count,
                        strays > 1 ? "are" : "is", names, strays > MOST_NAMED ? ", ..." : "");
    }
    return strays ? WF_INVALID : WF_OK;
}

/* On a graph that does not know its system, degrees are refused where they fall outside nodes that
 * cannot be in degrees. */
static wf_status refuse_degrees(const wf_map *graph, const wf_point_records *records,
                                wf_error *error) {
    wf_bounds box = wf_graph_bounds(graph);
    bool among = wf_may_be_degrees(box.low) && wf_may_be_degrees(box.high);
    for (size_t i = 0; !among && i < records->count; i++) {
        wf_position at = records->positions[i];
        among = at.x >= box.low.x && at.x <= box.high.x && at.y >= box.low.y && at.y <= box.high.y;
    }
    return among ? WF_OK
                 : wf_fail(error, WF_INVALID,
                           "the points are in longitude and latitude, but the graph's nodes are "
                           "not; convert one of them, as with ogr2ogr -t_srs");
}

/* Converts a layer's positions where both it and the map have a system, and says what they are. */
static wf_status to_map_system(const wf_dataset *dataset, wf_point_records *records,
                               wf_coords *coords, wf_error *error) {
    *coords = records->features ? WF_COORDS_AUTO : records->coords;
    if (records->features && dataset->framed && dataset->coords == WF_COORDS_CELL) {
        *coords = WF_COORDS_WORLD; /* a geometry never counts columns and rows of a placed map */
    }
    bool lonlat = wf_map_describe(dataset->map).lonlat || dataset->frame.degrees;
    const char *crs = wf_dataset_crs(dataset);
    if (!records->crs || !(crs || lonlat)) {
        bool degrees = records->crs && records->coords == WF_COORDS_LONLAT;
        return degrees && wf_graph_positions(dataset->map)
                   ? refuse_degrees(dataset->map, records, error)
                   : WF_OK;
    }
    /* Nodes in degrees get them straight from the layer's own system. */
    bool in_degrees = wf_map_describe(dataset->map).lonlat;
    *coords = in_degrees ? WF_COORDS_LONLAT : WF_COORDS_WORLD;
    return wf_project(records->crs, in_degrees ? NULL : crs, records->positions, records->count,
                      error);
}

static wf_status locate_by_id(const wf_dataset *dataset, const wf_point_records *records,
                              wf_node *nodes, wf_error *error) {
    const wf_texts *ids = records->nodes.count ? &records->nodes : &records->ids;
    wf_status status = WF_OK;
    for (size_t i = 0; !status && i < records->count; i++) {
        status = wf_require_id(dataset, wf_texts_get(ids, i), &nodes[i], error);
        wf_name_record(status, records, i, error);
    }
    if (status && records->positions) {
        wf_explain_more(error, "; to go by the positions instead, say --column node=none");
    }
    return status;
}

/* On a point set, a barn that is not on a node becomes a new one. */
static wf_status locate_by_position(wf_dataset *dataset, wf_point_records *records, bool may_add,
                                    wf_node *nodes, wf_error *error) {
    wf_placing how = {WF_COORDS_AUTO, may_add ? INFINITY : dataset->choices->snap};
    wf_status status = to_map_system(dataset, records, &how.coords, error);
    if (!status) {
        status = wf_locate_each(dataset, how, records->positions, records->count, nodes, error);
    }
    status = status ? status : refuse_strays(dataset, records, how, nodes, error);
    if (status || !may_add) {
        return status;
    }
    status = wf_to_own_system(dataset, how.coords, records->positions, records->count, error);
    return status ? status : wf_extend_point_set(dataset, records, nodes, error);
}

typedef enum place_kind { FARMS, PLACES, BARNS } place_kind;

static wf_status locate_records(wf_dataset *dataset, wf_point_records *records, place_kind what,
                                wf_places *places, wf_error *error) {
    wf_map_kind kind = wf_map_describe(dataset->map).kind;
    bool by_id = !records->positions || (kind == WF_GRAPH && records->nodes.count);
    bool may_add = what == BARNS && kind == WF_POINTS;
    wf_status status = by_id ? locate_by_id(dataset, records, places->nodes, error)
                             : locate_by_position(dataset, records, may_add, places->nodes, error);
    for (size_t i = 0; i < records->count; i++) {
        places->weights[i] = what == FARMS ? records->weights[i] : 1;
    }
    return status ? status : name_places(dataset, places, &records->ids, by_id, error);
}

static wf_status read_places(wf_dataset *dataset, wf_source *source, place_kind what,
                             wf_places **places, wf_error *error) {
    wf_point_records records = {0};
    wf_status status = wf_read_point_records(
        dataset, source, what == FARMS ? WF_RECORDS_FARMS : WF_RECORDS_UNWEIGHED, &records, error);
    if (!status && what == FARMS && *records.doubt.text) {
        status = wf_fail(error, WF_INVALID, "%s", records.doubt.text);
    }
    if (!status) {
        *places = new_places(records.count);
        status =
            *places ? locate_records(dataset, &records, what, *places, error) : wf_no_memory(error);
    }
    if (!status && what == FARMS) {
        wf_note(dataset, "farms' columns", "%s", records.columns.text);
        wf_note_reading(dataset, "%s", records.remark.text);
    }
    wf_point_records_free(&records);
    return status;
}

static wf_status every_node(wf_dataset *dataset, wf_places **farms, wf_error *error) {
    if (wf_map_describe(dataset->map).kind == WF_GRID) {
        return wf_fail(error, WF_INVALID, "a grid needs a file of farms");
    }
    if (dataset->weights_doubt) {
        return wf_fail(error, WF_INVALID, "%s", dataset->weights_doubt);
    }
    *farms = new_places(dataset->file_nodes);
    if (!*farms) {
        return wf_no_memory(error);
    }
    bool weighed = false;
    for (wf_node node = 0; node < dataset->file_nodes; node++) {
        (*farms)->nodes[node] = node;
        (*farms)->weights[node] = dataset->weights ? dataset->weights[node] : 1;
        weighed |= (*farms)->weights[node] != 1;
    }
    if (weighed && wf_map_describe(dataset->map).kind == WF_GRAPH) {
        wf_note_reading(dataset, "weights are from the file of nodes");
    }
    return name_places(dataset, *farms, &(wf_texts){0}, true, error);
}

static wf_status open_places(wf_dataset *dataset, const char *path, place_kind what,
                             wf_places **places, wf_error *error) {
    *places = NULL;
    wf_source source = {0};
    wf_status status =
        path ? wf_open_input(dataset, path, &source, error) : every_node(dataset, places, error);
    status = status || !path ? status : read_places(dataset, &source, what, places, error);
    wf_source_close(&source);
    if (status) {
        wf_places_free(*places);
        *places = NULL;
    }
    return wf_name_file(status, path, error);
}

wf_status wf_farms_read(wf_dataset *dataset, const char *path, wf_places **farms, wf_error *error) {
    return open_places(dataset, path, FARMS, farms, error);
}

wf_status wf_places_read(wf_dataset *dataset, const char *path, wf_places **places,
                         wf_error *error) {
    return open_places(dataset, path, PLACES, places, error);
}

wf_status wf_barns_read(wf_dataset *dataset, const char *path, wf_places **barns, wf_error *error) {
    return open_places(dataset, path, BARNS, barns, error);
}

/* ---- Allowed land ---- */

static wf_status holds_points(wf_dataset *dataset, wf_loading *loading, bool *points) {
    wf_map_info map = wf_map_describe(dataset->map);
    *points = true;
    if (map.kind != WF_GRID) {
        return WF_OK;
    }
    wf_status status =
        wf_dataset_create_beside(NULL, dataset->choices, &loading->dataset, loading->error);
    status = status ? status : wf_find_format(loading);
    if (status || !strcmp(loading->dataset->format, "points")) {
        return status;
    }
    /* Without a header, rows of two numbers are points unless the grid is that narrow. */
    double number = 0;
    const char *end =
        strcmp(loading->dataset->format, "grid") ? "" : wf_first_text(&loading->source);
    end = wf_scan_number(end, '.', &number);
    end = end && *end != '\n' ? wf_scan_number(end + strspn(end, ",; \t"), '.', &number) : NULL;
    *points = end && map.width != 2 && strchr("\n", *wf_skip_blanks(end));
    return WF_OK;
}

static wf_status mask_of_points(wf_dataset *dataset, wf_source *source, uint8_t **mask,
                                wf_error *error) {
    wf_places *places = NULL;
    wf_status status = read_places(dataset, source, BARNS, &places, error);
    *mask = status ? NULL : calloc(wf_map_describe(dataset->map).node_count, 1);
    size_t walled = 0;
    for (size_t i = 0; *mask && i < places->count; i++) {
        (*mask)[places->nodes[i]] = 1;
        walled += isinf(wf_map_cost(dataset->map, places->nodes[i])) != 0;
    }
    if (walled > 0) {
        wf_note_reading(dataset, "candidates on walls are left out: %zu of %zu", walled,
                        places->count);
    }
    wf_places_free(places);
    return status || *mask ? status : wf_no_memory(error);
}

static wf_status mask_of_cells(wf_dataset *dataset, wf_loading *loading, uint8_t **mask) {
    wf_error *error = loading->error;
    const wf_array *cells = &loading->cells;
    wf_status status = wf_read_format(loading);
    if (!status && !cells->data) {
        return wf_fail(error, WF_INVALID, "is neither a mask nor a table of points");
    }
    status = status
                 ? status
                 : wf_check_lines_up(dataset, loading->dataset, cells->width, cells->height, error);
    status = status ? status : wf_note_inputs_of(dataset, loading->dataset, error);
    size_t count = (size_t)cells->width * (size_t)cells->height;
    uint8_t *allowed = status ? NULL : wf_allocate_for_free(count, 1);
    for (size_t i = 0; allowed && i < count; i++) {
        if (loading->walls) {
            allowed[i] = !((const uint8_t *)cells->data)[i];
        } else {
            allowed[i] = cells->type == WF_FLOAT32 ? ((const float *)cells->data)[i] < INFINITY
                                                   : ((const double *)cells->data)[i] < INFINITY;
        }
    }
    *mask = allowed;
    return status || allowed ? status : wf_no_memory(error);
}

wf_status wf_allowed_read(wf_dataset *dataset, const char *path, uint8_t **mask, wf_error *error) {
    *mask = NULL;
    wf_loading loading = {.error = error, .mask = true};
    bool points = false;
    wf_status status = wf_open_input(dataset, path, &loading.source, error);
    status = status ? status : holds_points(dataset, &loading, &points);
    if (!status) {
        status = points ? mask_of_points(dataset, &loading.source, mask, error)
                        : mask_of_cells(dataset, &loading, mask);
    }
    wf_loading_free(&loading);
    wf_dataset_free(loading.dataset);
    return wf_name_file(status, path, error);
}
