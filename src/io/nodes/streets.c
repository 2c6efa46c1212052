/* The nodes of streets: those of a graph, and the stops that positions become. */
#include "io/nodes/nodes.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "io/streets/streets.h"

#include <wayfield/streets.h>

static void name(const wf_dataset *dataset, wf_node node, wf_point_buffer *buffer) {
    wf_position at = wf_graph_positions(dataset->map)[node];
    if (!wf_is_stop(dataset, node)) {
        wf_graph_nodes.name(dataset, node, buffer);
        return;
    }
    (void)wf_from_own_system(dataset, wf_resolve_coords(dataset, WF_COORDS_AUTO), &at, 1, NULL);
    *buffer = wf_position_text(at);
}

static const char *lacks(const wf_dataset *dataset, wf_coords coords) {
    return wf_graph_nodes.lacks(dataset, coords);
}

static wf_position position_of(const wf_dataset *dataset, wf_coords coords, wf_node node) {
    return wf_graph_nodes.position(dataset, coords, node);
}

/* It has no edge if that is further than `limit`, and then the length is NaN. */
static wf_street_point point_near(const wf_dataset *dataset, wf_position position, double limit,
                                  double *length) {
    const wf_edge_shapes *shapes = &dataset->streets->shapes;
    wf_street_point point = {.edge = SIZE_MAX};
    if (wf_is_position_on(dataset->map, position)) {
        point = wf_nearest_street(&dataset->streets->index, shapes, position);
    }
    if (point.edge != SIZE_MAX) {
        wf_position at = wf_point_at_share(shapes, point.edge, point.share);
        *length = wf_straight_length(position, at, shapes->lonlat);
        if (*length <= wf_generous(limit)) {
            return point;
        }
    }
    *length = NAN;
    return (wf_street_point){.edge = SIZE_MAX};
}

static wf_status locate(const wf_dataset *dataset, wf_locate_options how, wf_position *positions,
                        size_t count, wf_node *nodes, wf_error *error) {
    (void)error;
    double limit = wf_snap_limit(dataset->streets->span, how.snap);
    for (size_t i = 0; i < count; i++) {
        double length = 0;
        wf_street_point point = point_near(dataset, positions[i], limit, &length);
        wf_edge edge = wf_graph_edge(dataset->map, point.edge);
        nodes[i] = point.share <= 0.5 ? edge.from : edge.to;
    }
    return WF_OK;
}

wf_status wf_put_on_streets(wf_dataset *dataset, double snap, const wf_position *positions,
                            size_t count, wf_node *nodes, double *moved, wf_error *error) {
    wf_street_point *points = wf_allocate(count, sizeof *points);
    if (!points) {
        return wf_no_memory(error);
    }
    double limit = wf_snap_limit(dataset->streets->span, snap);
    size_t passed_over = 0;
    for (size_t i = 0; i < count; i++) {
        double length = 0;
        points[i] = point_near(dataset, positions[i], limit, moved ? &moved[i] : &length);
        passed_over += points[i].passed_over;
    }
    wf_status status = wf_make_stops(dataset, points, count, nodes, error);
    wf_free(points);
    if (passed_over == 1) {
        wf_note_reading(dataset, "a place passes over a nearer street that is stranded or closed");
    } else if (passed_over > 1) {
        wf_note_reading(dataset, "%zu places pass over nearer streets that are stranded or closed",
                        passed_over);
    }
    return status;
}

static wf_short_text rough_length(const wf_dataset *dataset, double length) {
    bool in_metres = wf_map_describe(dataset->map).lonlat;
    double scale = in_metres || length >= 1 ? 10 : 1e6;
    return wf_length_text(dataset, round(length * scale) / scale);
}

void wf_note_moves(wf_dataset *dataset, const char *path, const double *moved, size_t count) {
    double sum = 0;
    double most = 0;
    size_t counted = 0;
    for (size_t i = 0; moved && i < count; i++) {
        if (!isnan(moved[i])) {
            sum += moved[i];
            most = fmax(most, moved[i]);
            counted++;
        }
    }
    if (counted > 0) {
        wf_note_reading(dataset,
                        "the places of %s moved onto streets by %s on average and %s at most",
                        wf_base_name(path), rough_length(dataset, sum / (double)counted).text,
                        rough_length(dataset, most).text);
    }
}

static wf_status refuse(const wf_dataset *dataset, wf_locate_options how, wf_position position,
                        wf_error *error) {
    wf_position own = position;
    WF_TRY(wf_own_position(dataset, how.coords, &own, error));
    double length = 0;
    wf_street_point point = point_near(dataset, own, INFINITY, &length);
    if (point.edge == SIZE_MAX) {
        return wf_fail(error, WF_INVALID, "no street above ground is open");
    }
    wf_point_buffer buffer;
    return wf_refuse_far(dataset, position,
                         point.passed_over ? "street that is not stranded" : "street",
                         wf_edge_id(dataset, point.edge, &buffer), length,
                         wf_snap_limit(dataset->streets->span, how.snap), error);
}

const wf_node_kind wf_street_nodes = {
    .name = name,
    .lacks = lacks,
    .position = position_of,
    .locate = locate,
    .refuse = refuse,
};
