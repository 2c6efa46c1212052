/* The nodes of a graph or a point set: named by id, and found by being nearest to a position. */
#include "io/nodes/nodes.h"

#include "base/arithmetic.h"
#include "io/frame.h"

#include <math.h>
#include <string.h>

static void name(const wf_dataset *dataset, wf_node node, wf_point_buffer *buffer) {
    (void)snprintf(buffer->text, sizeof buffer->text, "%zu", dataset->first_id + node);
}

static const char *lacks(const wf_dataset *dataset, wf_coords coords) {
    if (coords == WF_COORDS_CELL) {
        return "a graph has no cells";
    }
    if (!wf_graph_positions(dataset->map)) {
        return "the graph's nodes have no coordinates; give them with --nodes";
    }
    if (coords == WF_COORDS_LONLAT && !wf_map_describe(dataset->map).lonlat &&
        !wf_dataset_crs(dataset)) {
        return "the graph's nodes are not known to be in degrees; if they are, say --coords lonlat";
    }
    return NULL;
}

static wf_position position_of(const wf_dataset *dataset, wf_coords coords, wf_node node) {
    (void)coords;
    return wf_graph_positions(dataset->map)[node];
}

/* Any position has a nearest node, even one in another system or with its two numbers swapped. */
double wf_snap_limit(wf_graph_span span, double snap) {
    const double share_of_diagonal = 0.05;
    return isnan(snap) ? fmax(span.longest_edge, share_of_diagonal * span.diagonal) : snap;
}

static double snap_limit(const wf_map *graph, double snap) {
    return isnan(snap) ? wf_snap_limit(wf_graph_measure(graph), snap) : snap;
}

bool wf_is_position_on(const wf_map *graph, wf_position at) {
    return wf_map_describe(graph).lonlat ? wf_may_be_degrees(at)
                                         : fabs(at.x) <= WF_MAX_COST && fabs(at.y) <= WF_MAX_COST;
}

static wf_status locate(const wf_dataset *dataset, wf_locate_options how, wf_position *positions,
                        size_t count, wf_node *nodes, wf_error *error) {
    const wf_map *graph = dataset->map;
    for (size_t i = 0; i < count; i++) {
        if (!wf_is_position_on(graph, positions[i])) {
            positions[i] = (wf_position){NAN, NAN};
        }
    }
    WF_TRY(wf_graph_nearest(graph, positions, count, nodes, error));
    const wf_position *own = wf_graph_positions(graph);
    bool lonlat = wf_map_describe(graph).lonlat;
    double limit = wf_generous(snap_limit(graph, how.snap));
    for (size_t i = 0; i < count; i++) {
        if (nodes[i] != WF_NO_NODE &&
            wf_straight_length(positions[i], own[nodes[i]], lonlat) > limit) {
            nodes[i] = WF_NO_NODE;
        }
    }
    return WF_OK;
}

/* Short lengths get six decimals, and others none. */
wf_short_text wf_length_text(const wf_dataset *dataset, double length) {
    wf_short_text text = wf_number_text(length < 100 ? round(length * 1e6) / 1e6 : round(length));
    bool metres = wf_map_describe(dataset->map).lonlat || dataset->metres == 1;
    (void)snprintf(strchr(text.text, '\0'), sizeof " m", "%s", metres ? " m" : "");
    return text;
}

wf_status wf_own_position(const wf_dataset *dataset, wf_coords coords, wf_position *position,
                          wf_error *error) {
    wf_position given = *position;
    WF_TRY(wf_to_own_system(dataset, coords, position, 1, error));
    if (!wf_is_position_on(dataset->map, *position)) {
        return wf_fail(error, WF_INVALID, "%s is not %s", wf_position_text(given).text,
                       wf_map_describe(dataset->map).lonlat
                           ? "a longitude and latitude, as the nodes are"
                           : "a place on the map");
    }
    return WF_OK;
}

wf_status wf_refuse_far(const wf_dataset *dataset, wf_position position, const char *what,
                        const char *nearest, double length, double limit, wf_error *error) {
    wf_bounds box = wf_graph_bounds(dataset->map);
    return wf_fail(error, WF_INVALID,
                   "%s is far from every %s: %s from %s, past the limit of %s (see --snap); the "
                   "nodes lie from %s to %s%s",
                   wf_position_text(position).text, what, wf_length_text(dataset, length).text,
                   wf_quoted(nearest).text, wf_length_text(dataset, limit).text,
                   wf_position_text(box.low).text, wf_position_text(box.high).text,
                   wf_map_describe(dataset->map).lonlat ? " (longitude comes first)" : "");
}

static wf_status refuse(const wf_dataset *dataset, wf_locate_options how, wf_position position,
                        wf_error *error) {
    const wf_map *graph = dataset->map;
    wf_position own = position;
    wf_node node = WF_NO_NODE;
    WF_TRY(wf_own_position(dataset, how.coords, &own, error));
    WF_TRY(wf_graph_nearest(graph, &own, 1, &node, error));
    double length =
        wf_straight_length(own, wf_graph_positions(graph)[node], wf_map_describe(graph).lonlat);
    wf_point_buffer buffer;
    return wf_refuse_far(dataset, position, "node", wf_node_id(dataset, node, &buffer), length,
                         snap_limit(graph, how.snap), error);
}

const wf_node_kind wf_graph_nodes = {
    .name = name,
    .lacks = lacks,
    .position = position_of,
    .locate = locate,
    .refuse = refuse,
};

const wf_node_kind wf_point_set_nodes = {
    .joins_all = true,
    .name = name,
    .lacks = lacks,
    .position = position_of,
    .locate = locate,
    .refuse = refuse,
};
