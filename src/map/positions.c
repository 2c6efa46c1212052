/* Where a graph's nodes are: lengths between them, and the node nearest a position. */
#include "base/elementary.h"
#include "base/error.h"
#include "base/memory.h"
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
    span.longest_edge = graph->kind == WF_POINTS ? span.diagonal : 0;
    for (size_t i = 0; i < own->edge_count; i++) {
        double length = wf_graph_length(own, own->edges[i].from, own->edges[i].to);
        span.longest_edge = wf_max(span.longest_edge, length);
    }
    return span;
}

/* A k-d tree without pointers: the middle of each range splits it along the axis of its depth. */
typedef struct tree {
    const wf_point *points;
    wf_node *order;
    int axes;
} tree;

typedef struct match {
    wf_point target;
    wf_node node;
    double squared;
} match;

static double coordinate(const tree *index, ptrdiff_t at, int axis) {
    return index->points[index->order[at]].axes[axis];
}

/* Hoare's selection. Pivots come from a fixed sequence, so that sorted input is no worst case. */
static void place_middle(tree *index, ptrdiff_t low, ptrdiff_t high, ptrdiff_t middle, int axis) {
    for (uint64_t draw = 1; low < high;) {
        draw = draw * 6364136223846793005U + 1442695040888963407U;
        double pivot = coordinate(index, low + (ptrdiff_t)(draw >> 33) % (high - low + 1), axis);
        ptrdiff_t left = low;
        ptrdiff_t right = high;
        while (left <= right) {
            while (coordinate(index, left, axis) < pivot) {
                left++;
            }
            while (coordinate(index, right, axis) > pivot) {
                right--;
            }
            if (left <= right) {
                wf_node swapped = index->order[left];
                index->order[left++] = index->order[right];
                index->order[right--] = swapped;
            }
        }
        low = right < middle ? left : low;
        high = left > middle ? right : high;
    }
}

// NOLINTNEXTLINE(misc-no-recursion): each call halves the range
static void build(tree *index, ptrdiff_t low, ptrdiff_t end, int axis) {
    if (end - low > 1) {
        ptrdiff_t middle = (low + end) / 2;
        place_middle(index, low, end - 1, middle, axis);
        build(index, low, middle, (axis + 1) % index->axes);
        build(index, middle + 1, end, (axis + 1) % index->axes);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): each call halves the range
static void descend(const tree *index, ptrdiff_t low, ptrdiff_t end, int axis, match *best) {
    if (low >= end) {
        return;
    }
    ptrdiff_t middle = (low + end) / 2;
    wf_node node = index->order[middle];
    double squared = wf_chord_squared(index->points[node], best->target);
    if (squared < best->squared || (squared == best->squared && node < best->node)) {
        best->node = node;
        best->squared = squared;
    }
    double offset = best->target.axes[axis] - coordinate(index, middle, axis);
    int next = (axis + 1) % index->axes;
    descend(index, offset < 0 ? low : middle + 1, offset < 0 ? middle : end, next, best);
    if (offset * offset <= best->squared) {
        descend(index, offset < 0 ? middle + 1 : low, offset < 0 ? end : middle, next, best);
    }
}

wf_status wf_graph_nearest(const wf_map *graph, const wf_position *positions, size_t count,
                           wf_node *nearest, wf_error *error) {
    if (!wf_graph_positions(graph)) {
        for (size_t i = 0; i < count; i++) {
            nearest[i] = WF_NO_NODE;
        }
        return WF_OK;
    }
    tree index = {graph->graph.points, wf_allocate(graph->node_count, sizeof(wf_node)),
                  graph->graph.lonlat ? 3 : 2};
    if (!index.order) {
        return wf_no_memory(error);
    }
    for (wf_node node = 0; node < graph->node_count; node++) {
        index.order[node] = node;
    }
    build(&index, 0, (ptrdiff_t)graph->node_count, 0);
    for (size_t i = 0; i < count; i++) {
        match best = {wf_graph_point(&graph->graph, positions[i]), WF_NO_NODE, INFINITY};
        if (isfinite(positions[i].x + positions[i].y)) {
            descend(&index, 0, (ptrdiff_t)graph->node_count, 0, &best);
        }
        nearest[i] = best.node;
    }
    free(index.order);
    return WF_OK;
}
