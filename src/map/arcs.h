/* Any map as a graph: the arcs at a node, and a consistent estimate of the weight still to go. */
#ifndef WF_MAP_ARCS_H
#define WF_MAP_ARCS_H

#include "map/map.h"

typedef struct wf_arcs {
    const wf_arc *arcs;
    size_t count;
} wf_arcs;

/* The most arcs at any node, which is also enough scratch for wf_map_arcs. */
static inline size_t wf_most_arcs(const wf_map *map) {
    return map->kind == WF_GRID ? WF_MOVES : map->graph.most_arcs;
}

WF_INLINE wf_arcs wf_graph_arcs(const wf_map *map, wf_node node, bool reverse, wf_arc *scratch) {
    if (map->kind == WF_POINTS) {
        wf_points_arcs(map, node, reverse, scratch);
        return (wf_arcs){scratch, map->node_count};
    }
    const wf_adjacency *side = &map->graph.sides[reverse];
    return (wf_arcs){side->arcs + side->first[node], side->first[node + 1] - side->first[node]};
}

/* The steps out of a node or, in reverse, into it. Closed ones may be there, infinitely heavy. */
wf_arcs wf_map_arcs(const wf_map *map, wf_node node, bool reverse, wf_arc *scratch);

/* The box around some nodes, which a search heads for. Zeroed, it is nowhere: estimates are 0. */
typedef struct wf_target {
    bool is_set;
    wf_box box;
    wf_point low;
    wf_point high;
} wf_target;

wf_target wf_target_around(const wf_map *map, const wf_node *nodes, size_t count);

WF_INLINE double wf_graph_estimate(const wf_graph *graph, const wf_target *target, wf_node node) {
    wf_point nearest = graph->points[node];
    for (int axis = 0; axis < 3; axis++) {
        nearest.axes[axis] =
            wf_min(wf_max(nearest.axes[axis], target->low.axes[axis]), target->high.axes[axis]);
    }
    return WF_ROUND(sqrt(wf_chord_squared(nearest, graph->points[node])) * graph->estimate_factor);
}

/* No route between the node and the target weighs less, in either direction. */
WF_INLINE double wf_estimate(const wf_map *map, const wf_target *target, wf_node node) {
    if (!target->is_set) {
        return 0;
    }
    if (map->kind != WF_GRID) {
        return wf_graph_estimate(&map->graph, target, node);
    }
    wf_cell at = wf_cell_of(&map->grid, node);
    return wf_grid_estimate_boxes(&map->grid, wf_box_of(at.x, at.y), target->box);
}

/* Calls `visit` with every node that a change may have given other arcs, until it returns false. */
bool wf_for_changed_nodes(const wf_map *map, const wf_change *change,
                          bool (*visit)(void *context, wf_node node), void *context);

#endif
