/* Finding the nodes that point records stand for, by their ids or by their positions. */
#include "io/read/places/places.h"

#include "base/memory.h"
#include "io/frame.h"
#include "io/gis.h"
#include "io/nodes/nodes.h"
#include "io/read/graphs/graph.h"

#include <math.h>
#include <string.h>

/* Of the records that are off the map, a message names so many. */
enum { MOST_NAMED = 5 };

/* A position this near a point of a set, as a share of the set's diagonal, is that point. */
static const double rounding = 1e-6;

/* The error for the first record off the map, and the ids or lines of the next few. */
static wf_status refuse_outside(const wf_dataset *dataset, const wf_point_records *records,
                                wf_locate_options how, const wf_node *nodes, wf_error *error) {
    char names[MOST_NAMED * sizeof(wf_short_text)] = "";
    size_t outside = 0;
    for (size_t i = 0; i < records->count; i++) {
        if (nodes[i] != WF_NO_NODE) {
            continue;
        }
        outside++;
        if (outside > MOST_NAMED) {
            continue;
        }
        if (outside == 1) {
            wf_name_record(wf_refuse_position(dataset, how, records->positions[i], error), records,
                           i, error);
        }
        wf_short_text name = records->ids.count ? wf_quoted(wf_texts_get(&records->ids, i))
                                                : wf_number_text((double)i + 1);
        size_t used = strlen(names);
        (void)snprintf(names + used, sizeof names - used, "%s%.50s", used ? ", " : "", name.text);
    }
    if (outside) {
        wf_explain_more(error, "; %zu of %zu points %s off the map: %s%s", outside, records->count,
                        outside > 1 ? "are" : "is", names, outside > MOST_NAMED ? ", ..." : "");
    }
    return outside ? WF_INVALID : WF_OK;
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
    if (!among) {
        return wf_fail(error, WF_INVALID,
                       "the points are in longitude and latitude, but the graph's nodes are "
                       "not; convert one of them, as with ogr2ogr -t_srs");
    }
    return WF_OK;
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
        if (degrees && wf_graph_positions(dataset->map)) {
            return refuse_degrees(dataset->map, records, error);
        }
        return WF_OK;
    }
    /* Nodes in degrees get them straight from the layer's own system. */
    bool in_degrees = wf_map_describe(dataset->map).lonlat;
    *coords = in_degrees ? WF_COORDS_LONLAT : WF_COORDS_WORLD;
    return wf_project(records->crs, in_degrees ? NULL : crs, records->positions, records->count,
                      error);
}

static wf_status locate_by_id(const wf_dataset *dataset, const wf_point_records *records,
                              wf_node *nodes, wf_error *error) {
    const wf_texts *ids = wf_record_node_ids(records);
    wf_status status = WF_OK;
    for (size_t i = 0; !status && i < records->count; i++) {
        status = wf_require_id(dataset, wf_texts_get(ids, i), &nodes[i], error);
        wf_name_record(status, records, i, error);
    }
    if (status && dataset->only_sites) {
        wf_explain_more(error, "; --column id=NAME takes the ids from another column");
    } else if (status && records->positions) {
        wf_explain_more(error, "; to go by the positions instead, say --column node=none");
    }
    return status;
}

wf_status wf_locate_positions(const wf_dataset *dataset, wf_point_records *records, wf_node *nodes,
                              wf_error *error) {
    wf_locate_options how = {WF_COORDS_AUTO, dataset->choices->snap};
    WF_TRY(to_map_system(dataset, records, &how.coords, error));
    return wf_locate_each(dataset, how, records->positions, records->count, nodes, error);
}

static wf_status put_on_streets(wf_dataset *dataset, wf_point_records *records, wf_located *found,
                                wf_error *error) {
    wf_locate_options how = {WF_COORDS_AUTO, dataset->choices->snap};
    found->moved = wf_allocate(records->count, sizeof *found->moved);
    if (!found->moved) {
        return wf_no_memory(error);
    }
    WF_TRY(to_map_system(dataset, records, &how.coords, error));
    WF_TRY(wf_put_each(dataset, how, records->positions, records->count, found->nodes, found->moved,
                       error));
    return refuse_outside(dataset, records, how, found->nodes, error);
}

static wf_status locate_by_position(wf_dataset *dataset, wf_point_records *records, wf_stray stray,
                                    wf_node *nodes, wf_error *error) {
    bool may_add = stray == WF_STRAY_IS_ADDED;
    wf_locate_options how = {WF_COORDS_AUTO, may_add ? INFINITY : dataset->choices->snap};
    if (stray == WF_STRAY_IS_REFUSED && isnan(how.snap)) {
        how.snap = rounding * wf_graph_measure(dataset->map).diagonal;
    }
    WF_TRY(to_map_system(dataset, records, &how.coords, error));
    WF_TRY(wf_locate_each(dataset, how, records->positions, records->count, nodes, error));
    WF_TRY(refuse_outside(dataset, records, how, nodes, error));
    if (!may_add) {
        return WF_OK;
    }
    WF_TRY(wf_to_own_system(dataset, how.coords, records->positions, records->count, error));
    return wf_extend_point_set(dataset, records, nodes, error);
}

/* A street's nodes depend on who travels, and a stop has no id. */
static bool names_other_nodes(wf_dataset *dataset, const wf_point_records *records) {
    for (size_t i = 0; dataset->streets && i < records->nodes.count; i++) {
        if (!wf_is_node_id(dataset, wf_texts_get(&records->nodes, i))) {
            wf_note_reading(
                dataset,
                "places go by their positions where their file names nodes that the streets lack");
            return true;
        }
    }
    return false;
}

wf_status wf_locate_records(wf_dataset *dataset, wf_point_records *records, wf_stray stray,
                            wf_located *found, wf_error *error) {
    /* Where a record has both, its node counts on a network, and its position on a point set. */
    bool point_set = wf_node_kind_of(dataset)->joins_all;
    found->by_id = !records->positions || dataset->only_sites ||
                   (records->nodes.count && !point_set && !names_other_nodes(dataset, records));
    if (found->by_id) {
        return locate_by_id(dataset, records, found->nodes, error);
    }
    if (dataset->streets && stray != WF_STRAY_ADDS_NOTHING) {
        return put_on_streets(dataset, records, found, error);
    }
    return locate_by_position(dataset, records, point_set ? stray : WF_STRAY_MOVES, found->nodes,
                              error);
}

wf_status wf_cover_records(wf_dataset *dataset, wf_cover *cover, const wf_point_records *records,
                           const char *path) {
    wf_shapes shapes = wf_shapes_in(&records->shapes, records->crs);
    cover->lonlat = dataset->coords == WF_COORDS_LONLAT;
    WF_TRY(wf_cover_shapes(cover, &shapes));
    if (cover->missed) {
        wf_note_reading(dataset, "features of %s that %s are left out: %zu of %zu",
                        wf_base_name(path), cover->width ? "miss the map" : "hold no node",
                        cover->missed, records->count);
    }
    wf_note_specks(dataset, cover, wf_base_name(path));
    return WF_OK;
}
