/* Any map as a graph: the arcs at a node, and a consistent estimate of the weight still to go. */
#ifndef WF_MAP_ARCS_H
#define WF_MAP_ARCS_H

#include "map/map.h"
#include "map/steps/heuristic.h"
#include "map/steps/step.h"

/* The steps out of a node or, in reverse, into it. Closed ones may be there, infinitely heavy. */
WF_INLINE wf_arcs wf_map_arcs(const wf_map *map, wf_node node, bool reverse, wf_arc *scratch) {
    return map->kind->arcs(map, node, reverse, scratch);
}

/* The same, quicker, on a map that has adjacency. */
WF_INLINE wf_arcs wf_stored_arcs(const wf_map *map, wf_node node, bool reverse) {
    const wf_adjacency *side = &map->graph.sides[reverse];
    return (wf_arcs){side->arcs + side->first[node], side->first[node + 1] - side->first[node]};
}

/* The move by which an arc leads to its head. Every arc of a graph counts as a link. */
WF_INLINE int wf_arc_move(const wf_map *map, const wf_arc *arc) {
    return wf_map_grid(map) ? (int)arc->edge : WF_LINK;
}

/* The same, between two nodes that an arc joins. */
static inline int wf_map_move(const wf_map *map, wf_node from, wf_node to) {
    const wf_grid *grid = wf_map_grid(map);
    if (!grid) {
        return WF_LINK;
    }
    wf_cell a = wf_cell_of(grid, from);
    wf_cell b = wf_cell_of(grid, to);
    int move = wf_move_by(grid, (wf_cell){b.x - a.x, b.y - a.y});
    return move == WF_NO_MOVE ? WF_LINK : move;
}

/* The cost of the cheapest step from one node to another, in the map's own numbers, with any toll.
 * Infinity if there is none now. */
static inline double wf_map_step_cost(const wf_map *map, wf_node from, wf_node to) {
    return map->kind->step_cost(map, from, to);
}

/* ---- Estimates ---- */

static inline wf_target wf_target_around(const wf_map *map, const wf_node *nodes, size_t count) {
    return count ? map->kind->target_around(map, nodes, count) : (wf_target){0};
}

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
    if (!wf_map_grid(map)) {
        return wf_graph_estimate(&map->graph, target, node);
    }
    return wf_grid_estimate(&map->grid, wf_box_of(wf_cell_of(&map->grid, node)), target->box);
}

/* The same for a node, one and the same for any target, of each step that a change has touched. */
static inline double wf_estimate_to_change(const wf_map *map, const wf_target *target,
                                           const wf_change *change) {
    return map->kind->estimate_to_change(map, target, change);
}

/* The share of a usual arc's cost that estimates foresee. */
static inline double wf_map_foresight(const wf_map *map) {
    const wf_graph *graph = &map->graph;
    return wf_map_has_adjacency(map)
               ? graph->estimate_factor * graph->length_per_cost / map->scale.per_cost
               : 1;
}

/* The weight of a usual arc, where that is known to be more than the least. */
static inline double wf_map_typical_weight(const wf_map *map) {
    return wf_map_has_adjacency(map) ? map->graph.typical_cost * map->scale.per_cost : 0;
}

#endif
