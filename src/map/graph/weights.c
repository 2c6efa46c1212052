/* The weights of a graph's arcs and the scale of its heuristic, kept true through edits. */
#include "base/memory.h"
#include "map/map.h"

#include <string.h>

static double arc_cost(const wf_graph *graph, size_t edge, wf_node from, wf_node to) {
    return wf_with_toll(graph, wf_price_now(wf_edge_price(graph, edge)), from, to);
}

static void weigh_arc(const wf_map *map, wf_node node, bool reverse, wf_arc *arc) {
    double cost = reverse ? arc_cost(&map->graph, arc->edge, arc->head, node)
                          : arc_cost(&map->graph, arc->edge, node, arc->head);
    arc->weight = arc->head == node ? INFINITY : wf_weigh(cost * map->scale.per_cost);
}

static void weigh_all_arcs(wf_map *map) {
    for (int reverse = 0; reverse <= !map->graph.symmetric; reverse++) {
        const wf_adjacency *side = &map->graph.sides[reverse];
        for (wf_node node = 0; node < map->node_count; node++) {
            for (uint32_t i = side->first[node]; i < side->first[node + 1]; i++) {
                weigh_arc(map, node, reverse, &side->arcs[i]);
            }
        }
    }
}

static int by_edge(const void *edge, const void *arc) {
    uint32_t wanted = *(const uint32_t *)edge;
    uint32_t found = ((const wf_arc *)arc)->edge;
    return (wanted > found) - (wanted < found);
}

static void weigh_edge(wf_map *map, uint32_t edge) {
    const wf_graph *graph = &map->graph;
    for (int reverse = 0; reverse <= !graph->symmetric; reverse++) {
        const wf_adjacency *side = &graph->sides[reverse];
        for (int end = 0; end < 2; end++) {
            wf_node node = end ? graph->edges[edge].to : graph->edges[edge].from;
            wf_arc *arc = bsearch(&edge, side->arcs + side->first[node],
                                  side->first[node + 1] - side->first[node], sizeof *arc, by_edge);
            if (arc) {
                weigh_arc(map, node, reverse, arc);
            }
        }
    }
}

/* A route across a graph that lies in a plane has about this many edges for each along its side. */
static const double usual_detour = 8;

void wf_graph_rescale(wf_map *map) {
    wf_graph *graph = &map->graph;
    wf_scale *scale = &map->scale;
    if (wf_scale_fit(scale, graph->range, usual_detour * sqrt((double)map->node_count))) {
        scale->epoch++;
        if (wf_map_has_adjacency(map)) {
            weigh_all_arcs(map);
        }
    }
    if (wf_map_is_complete(map)) {
        /* Points may share a place, and each step between those weighs two quanta. */
        scale->zero_below = wf_max(scale->zero_below, wf_min(2 * (double)map->node_count, 0x1p20));
    }
    bool has_least =
        wf_map_has_adjacency(map) && graph->range.zeros == 0 && graph->range.cheapest < INFINITY;
    scale->least_weight = has_least ? wf_weigh(graph->range.cheapest * scale->per_cost) : 1;
    /* The margin covers the rounding of weights, so that the heuristic stays consistent. */
    double rate = map->floor.value < INFINITY ? map->floor.value : 0;
    rate = wf_map_is_complete(map) ? wf_min(map->floor.value, 1) : rate;
    double factor = rate * scale->per_cost * (1 - 0x1p-20);
    scale->estimate_epoch += factor != graph->estimate_factor;
    graph->estimate_factor = factor;
}

static double chord_of(const wf_graph *graph, const wf_edge *edge) {
    const wf_point *points = graph->points;
    return points ? sqrt(wf_chord_squared(points[edge->from], points[edge->to])) : 0;
}

double wf_edge_rate(const wf_map *map, size_t edge) {
    double chord = chord_of(&map->graph, &map->graph.edges[edge]);
    return chord > 0 ? map->graph.edges[edge].cost / chord : INFINITY;
}

bool wf_graph_seal(wf_map *map) {
    wf_graph *graph = &map->graph;
    graph->range.cheapest = INFINITY;
    map->floor.value = INFINITY;
    double exponents = 0;
    double counted = 0;
    double chords = 0;
    for (size_t i = 0; i < graph->edge_count; i++) {
        const wf_edge *edge = &graph->edges[i];
        if (edge->from != edge->to && edge->cost < INFINITY) {
            wf_range_include(&graph->range, edge->cost);
            map->floor.value = wf_min(map->floor.value, wf_edge_rate(map, i));
            exponents += edge->cost > 0 ? ilogb(edge->cost) : 0;
            chords += edge->cost > 0 ? chord_of(graph, edge) / edge->cost : 0;
            counted += edge->cost > 0;
        }
    }
    graph->typical_cost = counted > 0 ? ldexp(1, (int)floor(exponents / counted)) : 0;
    graph->length_per_cost = counted > 0 ? chords / counted : 0;
    if (wf_map_is_complete(map)) {
        /* Quanta follow the extent, unless two points are closer than this share of it. */
        double extent = WF_MIN_COST;
        for (wf_node node = 0; node < map->node_count; node++) {
            extent = wf_max(extent, wf_graph_length(graph, 0, node));
        }
        graph->range = (wf_cost_range){extent * 0x1p-23, extent, 0};
        if (!wf_find_closest_pair(map, &graph->range.cheapest)) {
            return false;
        }
    }
    wf_graph_rescale(map);
    return true;
}

bool wf_graph_admit(wf_map *map, double cost, bool toll) {
    wf_graph *graph = &map->graph;
    bool is_toll = toll && cost > 0 && cost < INFINITY;
    if (is_toll && graph->symmetric && wf_map_has_adjacency(map)) {
        size_t count = graph->sides[0].first[map->node_count] + (size_t)WF_ARC_CHUNK;
        wf_arc *copy = wf_allocate(count, sizeof *copy);
        if (!copy) {
            return false;
        }
        graph->sides[1].arcs = memcpy(copy, graph->sides[0].arcs, count * sizeof *copy);
    }
    graph->symmetric &= !is_toll;
    if ((is_toll || !toll) && wf_range_include(&graph->range, cost)) {
        wf_graph_rescale(map);
    }
    return true;
}

void wf_graph_put_node(wf_map *map, wf_node node, wf_price price) {
    wf_graph *graph = &map->graph;
    graph->nodes[node] = price;
    if (wf_map_is_complete(map)) {
        return;
    }
    for (int reverse = 0; reverse <= !graph->symmetric; reverse++) {
        const wf_adjacency *side = &graph->sides[reverse];
        for (uint32_t i = side->first[node]; i < side->first[node + 1]; i++) {
            weigh_edge(map, side->arcs[i].edge);
        }
    }
}

static bool is_bent(const wf_map *map, size_t edge) {
    const wf_graph *graph = &map->graph;
    const wf_edge *ends = &graph->edges[edge];
    return wf_map_is_complete(map) && (graph->edge_blocked[edge] ||
                                       ends->cost != wf_graph_length(graph, ends->from, ends->to));
}

void wf_graph_put_edge(wf_map *map, size_t edge, wf_price price) {
    wf_graph *graph = &map->graph;
    wf_edge *ends = &graph->edges[edge];
    double rate = wf_edge_rate(map, edge);
    graph->bent_pairs -= is_bent(map, edge);
    ends->cost = price.cost;
    graph->edge_blocked[edge] = price.blocked;
    graph->bent_pairs += is_bent(map, edge);
    if (wf_map_has_adjacency(map)) {
        weigh_edge(map, (uint32_t)edge);
    }
    wf_floor_note(&map->floor, edge, graph->edge_count, rate, wf_edge_rate(map, edge));
}

double wf_graph_step_cost(const wf_map *map, wf_node from, wf_node to) {
    const wf_graph *graph = &map->graph;
    const wf_adjacency *out = &graph->sides[0];
    double least = INFINITY;
    for (uint32_t i = out->first[from]; i < out->first[from + 1]; i++) {
        if (out->arcs[i].head == to) {
            least = wf_min(least, arc_cost(graph, out->arcs[i].edge, from, to));
        }
    }
    return least;
}
