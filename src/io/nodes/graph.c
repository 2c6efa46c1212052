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
static double snap_limit(const wf_map *graph, double snap) {
    const double share_of_diagonal = 0.05;
    if (!isnan(snap)) {
        return snap;
    }
    wf_graph_span span = wf_graph_measure(graph);
    return fmax(span.longest_edge, share_of_diagonal * span.diagonal);
}

static bool is_position_on(const wf_map *graph, wf_position at) {
    return wf_map_describe(graph).lonlat ? wf_may_be_degrees(at)
                                         : fabs(at.x) <= WF_MAX_COST && fabs(at.y) <= WF_MAX_COST;
}

static wf_status locate(const wf_dataset *dataset, wf_locate_options how, wf_position *positions,
                        size_t count, wf_node *nodes, wf_error *error) {
    const wf_map *graph = dataset->map;
    for (size_t i = 0; i < count; i++) {
        if (!is_position_on(graph, positions[i])) {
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
static wf_short_text length_text(double length, bool metres) {
    wf_short_text text = wf_number_text(length < 100 ? round(length * 1e6) / 1e6 : round(length));
    (void)snprintf(strchr(text.text, '\0'), sizeof " m", "%s", metres ? " m" : "");
    return text;
}

static wf_status refuse(const wf_dataset *dataset, wf_locate_options how, wf_position position,
                        wf_error *error) {
    const wf_map *graph = dataset->map;
    bool lonlat = wf_map_describe(graph).lonlat;
    wf_position own = position;
    wf_node node = WF_NO_NODE;
    WF_TRY(wf_to_own_system(dataset, how.coords, &own, 1, error));
    if (!is_position_on(graph, own)) {
        return wf_fail(error, WF_INVALID, "%s is not %s", wf_position_text(position).text,
                       lonlat ? "a longitude and latitude, as the nodes are"
                              : "a place on the map");
    }
    WF_TRY(wf_graph_nearest(graph, &own, 1, &node, error));
    double length = wf_straight_length(own, wf_graph_positions(graph)[node], lonlat);
    wf_point_buffer buffer;
    wf_bounds box = wf_graph_bounds(graph);
    return wf_fail(error, WF_INVALID,
                   "%s is far from every node: %s from %s, past the limit of %s (see --snap); the "
                   "nodes lie from %s to %s%s",
                   wf_position_text(position).text, length_text(length, lonlat).text,
                   wf_quoted(wf_node_id(dataset, node, &buffer)).text,
                   length_text(snap_limit(graph, how.snap), lonlat).text,
                   wf_position_text(box.low).text, wf_position_text(box.high).text,
                   lonlat ? " (longitude comes first)" : "");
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
