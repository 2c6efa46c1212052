/* Where a graph's nodes are: lengths between them, and the node nearest a position. */
#include "base/elementary.h"
#include "base/error.h"
#include "base/memory.h"
#include "map/graph/kd_tree.h"
#include "map/map.h"

/* The Earth's mean radius in metres. */
static const double earth_radius = 6371008.8;

static wf_point point_of(wf_position position, bool lonlat) {
    if (!lonlat) {
        return (wf_point){{position.x, position.y, 0}};
    }
    wf_angle longitude = wf_angle_of(position.x);
    wf_angle latitude = wf_angle_of(position.y);
    double ring = earth_radius * latitude.cosine;
    return (wf_point){
        {ring * longitude.cosine, ring * longitude.sine, earth_radius * latitude.sine}};
}

static double length_between(wf_point a, wf_point b, bool lonlat) {
    double chord = sqrt(wf_chord_squared(a, b));
    return lonlat ? 2 * earth_radius * wf_arcsine(wf_min(chord / (2 * earth_radius), 1)) : chord;
}

wf_point wf_graph_point(const wf_graph *graph, wf_position position) {
    return point_of(position, graph->lonlat);
}

double wf_graph_length(const wf_graph *graph, wf_node a, wf_node b) {
    return length_between(graph->points[a], graph->points[b], graph->lonlat);
}

double wf_straight_length(wf_position a, wf_position b, bool lonlat) {
    return length_between(point_of(a, lonlat), point_of(b, lonlat), lonlat);
}

wf_graph_span wf_graph_measure(const wf_map *graph) {
    const wf_graph *own = &graph->graph;
    if (!wf_graph_positions(graph)) {
        return (wf_graph_span){0, 0};
    }
    wf_point low = own->points[0];
    wf_point high = low;
    for (wf_node node = 1; node < graph->node_count; node++) {
        for (int axis = 0; axis < 3; axis++) {
            low.axes[axis] = wf_min(low.axes[axis], own->points[node].axes[axis]);
            high.axes[axis] = wf_max(high.axes[axis], own->points[node].axes[axis]);
        }
    }
    wf_graph_span span = {.diagonal = length_between(low, high, own->lonlat)};
    span.longest_edge = wf_map_is_complete(graph) ? span.diagonal : 0;
    for (size_t i = 0; i < own->edge_count; i++) {
        double length = wf_graph_length(own, own->edges[i].from, own->edges[i].to);
        span.longest_edge = wf_max(span.longest_edge, length);
    }
    return span;
}

static bool index_nodes(const wf_map *map, wf_kd_tree *tree) {
    return wf_kd_build(tree, map->graph.points, map->node_count, map->graph.lonlat ? 3 : 2);
}

typedef struct match {
    wf_node node;
    double squared;
} match;

static double keep_nearest(void *context, uint32_t node, double squared) {
    match *best = context;
    if (squared < best->squared || node < best->node) {
        *best = (match){node, squared};
    }
    return best->squared;
}

wf_status wf_graph_nearest(const wf_map *graph, const wf_position *positions, size_t count,
                           wf_node *nearest, wf_error *error) {
    wf_kd_tree tree = {0};
    if (wf_graph_positions(graph) && !index_nodes(graph, &tree)) {
        return wf_no_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        match best = {WF_NO_NODE, INFINITY};
        if (tree.count && isfinite(positions[i].x + positions[i].y)) {
            wf_kd_search(&tree, wf_graph_point(&graph->graph, positions[i]), INFINITY, keep_nearest,
                         &best);
        }
        nearest[i] = best.node;
    }
    wf_free(tree.order);
    return WF_OK;
}

typedef struct closest_pair {
    double squared;
    bool *done; /* the points in a place that has been searched from */
} closest_pair;

static double keep_closest(void *context, uint32_t node, double squared) {
    closest_pair *pair = context;
    pair->done[node] |= squared == 0;
    pair->squared = squared > 0 ? squared : pair->squared;
    return pair->squared;
}

bool wf_find_closest_pair(const wf_map *map, double *limit) {
    wf_kd_tree tree = {0};
    closest_pair pair = {*limit * *limit, wf_calloc(map->node_count, sizeof *pair.done)};
    bool indexed = pair.done && index_nodes(map, &tree);
    for (size_t i = 0; indexed && i < map->node_count; i++) {
        if (!pair.done[tree.order[i]]) {
            wf_kd_search(&tree, tree.points[tree.order[i]], pair.squared, keep_closest, &pair);
        }
    }
    *limit = wf_max(sqrt(pair.squared), WF_MIN_COST * 0x1p-23);
    wf_free(tree.order);
    wf_free(pair.done);
    return indexed;
}
