/* The answers of graphs and point sets to the questions of map/kind.h. */
#include "base/memory.h"
#include "map/arcs.h"
#include "map/edit.h"
#include "map/graph/stops.h"
#include "map/hierarchy/hierarchy.h"

static void release(wf_map *map) {
    wf_graph *graph = &map->graph;
    if (graph->sides[1].first != graph->sides[0].first) {
        wf_free(graph->sides[1].first);
    }
    if (graph->sides[1].arcs != graph->sides[0].arcs) {
        wf_free(graph->sides[1].arcs);
    }
    wf_free(graph->sides[0].first);
    wf_free(graph->sides[0].arcs);
    wf_hierarchy_keeper_free(graph->keeper);
    wf_wholes_free(graph->wholes);
    wf_free(graph->edges);
    wf_free(graph->edge_blocked);
    wf_free(graph->first_pair);
    wf_free(graph->next_pair);
    wf_free(graph->nodes);
    wf_free(graph->positions);
    wf_free(graph->points);
}

static void describe(const wf_map *map, wf_map_info *info) {
    info->edge_count = wf_whole_count(&map->graph);
    info->lonlat = map->graph.lonlat;
    info->symmetric = map->graph.symmetric;
}

/* ---- Steps ---- */

static wf_arcs graph_arcs(const wf_map *map, wf_node node, bool reverse, wf_arc *scratch) {
    (void)scratch;
    return wf_stored_arcs(map, node, reverse);
}

static wf_arcs point_arcs(const wf_map *map, wf_node node, bool reverse, wf_arc *scratch) {
    wf_points_arcs(map, node, reverse, scratch);
    return (wf_arcs){scratch, map->node_count};
}

static wf_target target_around(const wf_map *map, const wf_node *nodes, size_t count) {
    const wf_graph *graph = &map->graph;
    if (!(graph->estimate_factor > 0)) {
        return (wf_target){0};
    }
    wf_point low = graph->points[nodes[0]];
    wf_point high = low;
    for (size_t i = 1; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            low.axes[axis] = wf_min(low.axes[axis], graph->points[nodes[i]].axes[axis]);
            high.axes[axis] = wf_max(high.axes[axis], graph->points[nodes[i]].axes[axis]);
        }
    }
    return (wf_target){.is_set = true, .low = low, .high = high};
}

/* ---- Positions ---- */

static double length(const wf_map *map, wf_node a, wf_node b) {
    return wf_graph_length(&map->graph, a, b);
}

static size_t images(const wf_map *map, wf_node node, wf_point *points) {
    points[0] = map->graph.points[node];
    return 1;
}

/* ---- Changes ---- */

static bool for_changed_nodes(const wf_map *map, const wf_change *change, wf_node_visitor *visit,
                              void *context) {
    if (change->b != WF_NO_NODE) {
        return visit(context, change->a) && visit(context, change->b);
    }
    bool go_on = true;
    if (wf_map_is_complete(map)) {
        for (wf_node node = 0; go_on && node < map->node_count; node++) {
            go_on = visit(context, node);
        }
        return go_on;
    }
    go_on = visit(context, change->a);
    for (int reverse = 0; reverse <= !map->graph.symmetric; reverse++) {
        wf_arcs near = wf_stored_arcs(map, change->a, reverse);
        for (size_t i = 0; go_on && i < near.count; i++) {
            go_on = visit(context, near.arcs[i].head);
        }
    }
    return go_on;
}

static double estimate_to_change(const wf_map *map, const wf_target *target,
                                 const wf_change *change) {
    return wf_estimate(map, target, change->a);
}

/* ---- Edits ---- */

static wf_cost_range *range(wf_map *map) {
    return &map->graph.range;
}

static void end_edit(wf_map *map, bool range_changed) {
    if (wf_floor_settle(&map->floor, map, map->graph.edge_count, wf_edge_rate) || range_changed) {
        wf_graph_rescale(map);
    }
}

#define SHARED_ANSWERS                                                                             \
    .release = release, .describe = describe, .target_around = target_around, .estimate_error = 2, \
    .length = length, .images = images, .for_changed_nodes = for_changed_nodes,                    \
    .estimate_to_change = estimate_to_change, .edit = wf_edit_graph, .assign = wf_assign_graph,    \
    .restore = wf_restore_item, .range = range, .end_edit = end_edit

const wf_kind wf_graph_kind = {
    .name = WF_GRAPH, .arcs = graph_arcs, .step_cost = wf_graph_step_cost, SHARED_ANSWERS};

const wf_kind wf_points_kind = {
    .name = WF_POINTS, .arcs = point_arcs, .step_cost = wf_points_step_cost, SHARED_ANSWERS};
