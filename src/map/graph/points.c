/* The arcs of a point set: straight lines, but for the pairs that were edited. */
#include "base/memory.h"
#include "map/map.h"

static uint32_t first_pair(const wf_graph *graph, wf_node node) {
    return graph->first_pair ? graph->first_pair[node] : 0;
}

static wf_node other_end(const wf_graph *graph, uint32_t entry) {
    const wf_edge *edge = &graph->edges[(entry - 1) / 2];
    return entry % 2 ? edge->to : edge->from;
}

/* Goes through the lists of both ends together, so that it takes as long as the shorter. */
static size_t find_pair(const wf_graph *graph, wf_node a, wf_node b) {
    for (uint32_t of_a = first_pair(graph, a), of_b = first_pair(graph, b); of_a && of_b;
         of_a = graph->next_pair[of_a], of_b = graph->next_pair[of_b]) {
        if (other_end(graph, of_a) == b || other_end(graph, of_b) == a) {
            return ((other_end(graph, of_a) == b ? of_a : of_b) - 1) / 2;
        }
    }
    return graph->edge_count;
}

size_t wf_points_edge(wf_map *map, wf_node a, wf_node b) {
    wf_graph *graph = &map->graph;
    size_t edge = find_pair(graph, a, b);
    if (edge < graph->edge_count) {
        return edge;
    }
    if (!graph->first_pair) {
        graph->first_pair = wf_calloc(map->node_count, sizeof *graph->first_pair);
    }
    if (!graph->first_pair || edge == WF_MAX_NODES ||
        !wf_reserve(graph->next_pair, graph->pair_capacity, 2 * edge + 3) ||
        !wf_reserve(graph->edges, graph->edge_capacity, edge + 1) ||
        !wf_reserve(graph->edge_blocked, graph->blocked_capacity, edge + 1)) {
        return SIZE_MAX;
    }
    graph->edges[edge] = (wf_edge){a, b, wf_graph_length(graph, a, b), false};
    graph->edge_blocked[edge] = false;
    graph->edge_count++;
    for (uint32_t end = 0; end < 2; end++) {
        uint32_t *first = &graph->first_pair[end ? b : a];
        graph->next_pair[2 * edge + 1 + end] = *first;
        *first = 2 * (uint32_t)edge + 1 + end;
    }
    wf_floor_note(&map->floor, edge, graph->edge_count, INFINITY, wf_edge_rate(map, edge));
    return edge;
}

/* Two quanta extra make a straight line lighter than any way through points that lie on it. */
static wf_arc point_arc(const wf_map *map, wf_node node, wf_node head, bool reverse, double cost) {
    const wf_graph *graph = &map->graph;
    cost = reverse ? wf_with_toll(graph, cost, head, node) : wf_with_toll(graph, cost, node, head);
    return (wf_arc){head == node ? INFINITY : WF_ROUND(cost * map->scale.per_cost) + 2, head, 0};
}

void wf_points_arcs(const wf_map *map, wf_node node, bool reverse, wf_arc *arcs) {
    const wf_graph *graph = &map->graph;
    for (wf_node head = 0; head < map->node_count; head++) {
        arcs[head] = point_arc(map, node, head, reverse, wf_graph_length(graph, node, head));
    }
    for (uint32_t entry = first_pair(graph, node); entry; entry = graph->next_pair[entry]) {
        wf_node head = other_end(graph, entry);
        double cost = wf_price_now(wf_edge_price(graph, (entry - 1) / 2));
        arcs[head] = point_arc(map, node, head, reverse, cost);
    }
}

double wf_points_step_cost(const wf_map *map, wf_node from, wf_node to) {
    const wf_graph *graph = &map->graph;
    size_t edge = find_pair(graph, from, to);
    double cost = edge < graph->edge_count ? wf_price_now(wf_edge_price(graph, edge))
                                           : wf_graph_length(graph, from, to);
    return wf_with_toll(graph, cost, from, to);
}
