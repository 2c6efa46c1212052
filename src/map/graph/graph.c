/* Making graphs and point sets. */
#include "base/error.h"
#include "base/memory.h"
#include "map/graph/stops.h"
#include "map/hierarchy/hierarchy.h"

#include <stdio.h>
#include <string.h>

static wf_status check_nodes(const wf_nodes *nodes, wf_error *error) {
    if (nodes->count == 0) {
        return wf_fail(error, WF_INVALID, "a graph needs at least one node");
    }
    if (nodes->count > WF_MAX_NODES) {
        return wf_fail(error, WF_TOO_LARGE, "%zu nodes are past the limit of %d", nodes->count,
                       WF_MAX_NODES);
    }
    for (size_t i = 0; nodes->positions && i < nodes->count; i++) {
        wf_position at = nodes->positions[i];
        if (!(fabs(at.x) <= (nodes->lonlat ? 360 : WF_MAX_COST) &&
              fabs(at.y) <= (nodes->lonlat ? 90 : WF_MAX_COST))) {
            return wf_fail(error, WF_INVALID, "the position of node %zu is not %s", i,
                           nodes->lonlat ? "a longitude and latitude" : "a pair of finite numbers");
        }
    }
    return WF_OK;
}

static wf_status check_edges(const wf_edge *edges, size_t count, size_t nodes, wf_error *error) {
    if (count > WF_MAX_NODES) {
        return wf_fail(error, WF_TOO_LARGE, "%zu edges are past the limit of %d", count,
                       WF_MAX_NODES);
    }
    for (size_t i = 0; i < count; i++) {
        wf_edge edge = edges[i];
        if (edge.from < nodes && edge.to < nodes && wf_cost_is_valid(edge.cost)) {
            continue;
        }
        char place[96];
        (void)snprintf(place, sizeof place, "edge %zu, from node %u to node %u,", i, edge.from,
                       edge.to);
        return wf_cost_is_valid(edge.cost)
                   ? wf_fail(error, WF_INVALID, "%s leaves the graph's %zu nodes", place, nodes)
                   : wf_refuse_cost(edge.cost, place, error);
    }
    return WF_OK;
}

static bool copy_nodes(wf_graph *graph, const wf_nodes *nodes) {
    graph->nodes = wf_calloc(nodes->count, sizeof *graph->nodes);
    if (!nodes->positions) {
        return graph->nodes;
    }
    graph->lonlat = nodes->lonlat;
    graph->positions = wf_allocate(nodes->count, sizeof *graph->positions);
    graph->points = wf_allocate(nodes->count, sizeof *graph->points);
    if (!graph->nodes || !graph->positions || !graph->points) {
        return false;
    }
    for (size_t i = 0; i < nodes->count; i++) {
        graph->positions[i] = nodes->positions[i];
        graph->points[i] = wf_graph_point(graph, nodes->positions[i]);
    }
    return true;
}

/* A counting sort of the arcs by the node that they leave or, in reverse, enter. */
static bool link_side(wf_map *map, bool reverse) {
    wf_graph *graph = &map->graph;
    wf_adjacency *side = &graph->sides[reverse];
    uint32_t *first = side->first = wf_allocate_zeroed(map->node_count + 1, sizeof *first);
    if (!first) {
        return false;
    }
    for (size_t i = 0; i < graph->edge_count; i++) {
        const wf_edge *edge = &graph->edges[i];
        first[edge->from] += !reverse || !edge->one_way;
        first[edge->to] += reverse || !edge->one_way;
    }
    for (size_t node = 0; node < map->node_count; node++) {
        size_t arcs = first[node] - (node ? first[node - 1] : 0);
        map->most_arcs = arcs > map->most_arcs ? arcs : map->most_arcs;
        first[node + 1] += first[node];
    }
    side->arcs =
        wf_allocate_zeroed((size_t)first[map->node_count] + WF_ARC_CHUNK, sizeof *side->arcs);
    for (size_t i = graph->edge_count; side->arcs && i-- > 0;) {
        const wf_edge *edge = &graph->edges[i];
        if (!reverse || !edge->one_way) {
            side->arcs[--first[edge->from]] = (wf_arc){0, edge->to, (uint32_t)i};
        }
        if (reverse || !edge->one_way) {
            side->arcs[--first[edge->to]] = (wf_arc){0, edge->from, (uint32_t)i};
        }
    }
    return side->arcs;
}

static bool link_edges(wf_map *map, const wf_edge *edges, size_t count) {
    wf_graph *graph = &map->graph;
    graph->edges = wf_allocate(count, sizeof *edges);
    graph->edge_blocked = wf_calloc(count + 1, sizeof *graph->edge_blocked);
    graph->keeper = wf_hierarchy_keeper_create();
    if (!graph->edges || !graph->edge_blocked || !graph->keeper) {
        return false;
    }
    graph->edge_count = count;
    for (size_t i = 0; i < count; i++) {
        graph->edges[i] = edges[i];
        graph->symmetric &= !edges[i].one_way;
    }
    if (!link_side(map, false)) {
        return false;
    }
    if (graph->symmetric) {
        graph->sides[1] = graph->sides[0];
        return true;
    }
    return link_side(map, true);
}

static wf_status create(const wf_kind *kind, const wf_nodes *nodes, const wf_edge *edges,
                        size_t edge_count, wf_map **map, wf_error *error) {
    *map = NULL;
    wf_status status = check_nodes(nodes, error);
    if (status == WF_OK) {
        status = check_edges(edges, edge_count, nodes->count, error);
    }
    if (status != WF_OK) {
        return status;
    }
    wf_map *made = wf_calloc(1, sizeof *made);
    if (!made) {
        return wf_no_memory(error);
    }
    made->kind = kind;
    made->node_count = nodes->count;
    made->most_arcs = wf_map_is_complete(made) ? nodes->count : 0;
    made->graph = (wf_graph){.symmetric = true, .cpu = wf_cpu_best()};
    if (!copy_nodes(&made->graph, nodes) ||
        (wf_map_has_adjacency(made) && !link_edges(made, edges, edge_count)) ||
        !wf_graph_seal(made)) {
        wf_map_free(made);
        return wf_no_memory(error);
    }
    *map = made;
    return WF_OK;
}

wf_status wf_graph_create(const wf_nodes *nodes, const wf_edge *edges, size_t edge_count,
                          wf_map **map, wf_error *error) {
    return create(&wf_graph_kind, nodes, edges, edge_count, map, error);
}

wf_status wf_points_create(const wf_nodes *nodes, wf_map **map, wf_error *error) {
    if (!nodes->positions) {
        *map = NULL;
        return wf_fail(error, WF_INVALID, "a point set needs positions");
    }
    return create(&wf_points_kind, nodes, NULL, 0, map, error);
}

wf_status wf_graph_set_cpu(wf_map *graph, wf_cpu cpu, wf_error *error) {
    if (wf_map_grid(graph)) {
        return wf_fail(error, WF_INVALID, "a grid takes its level from its options");
    }
    return wf_settle_cpu(cpu, &graph->graph.cpu, error);
}

const wf_position *wf_graph_positions(const wf_map *graph) {
    return wf_map_grid(graph) ? NULL : graph->graph.positions;
}

wf_edge wf_graph_edge(const wf_map *graph, size_t index) {
    if (wf_map_grid(graph) || index >= wf_whole_count(&graph->graph)) {
        return (wf_edge){WF_NO_NODE, WF_NO_NODE, INFINITY, false};
    }
    wf_edge edge = *wf_whole(&graph->graph, index);
    edge.cost = wf_price_now(wf_whole_price(&graph->graph, index));
    return edge;
}

double wf_graph_own_cost(const wf_map *graph, size_t edge) {
    bool exists = !wf_map_grid(graph) && edge < wf_whole_count(&graph->graph);
    return exists ? wf_whole(&graph->graph, edge)->cost : INFINITY;
}
