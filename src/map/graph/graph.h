/* A graph's edges, and the arcs that searches follow. A point set is a graph whose arcs are worked
 * out when asked for, and whose edges are only the pairs that were edited. */
#ifndef WF_MAP_GRAPH_GRAPH_H
#define WF_MAP_GRAPH_GRAPH_H

#include "base/cpu.h"
#include "map/scale.h"

#include <wayfield/map.h>

/* One step, to the node `head`. Its weight holds the toll, and is infinite if it is closed. */
typedef struct wf_arc {
    double weight;
    wf_node head;
    uint32_t edge; /* on a grid, its move */
} wf_arc;

/* This many arcs can be read past the last. */
enum { WF_ARC_CHUNK = 4 };

/* Arcs in the order of the node that they leave, and then of their edge: those of node v start
 * at first[v]. */
typedef struct wf_adjacency {
    uint32_t *first;
    wf_arc *arcs;
} wf_adjacency;

/* A position in space. Degrees go onto a sphere, where the chord is a cheap lower bound. */
typedef struct wf_point {
    double axes[3];
} wf_point;

typedef struct wf_hierarchy_keeper wf_hierarchy_keeper;

typedef struct wf_graph {
    wf_edge *edges; /* where there are stops, the pieces; see stops.h */
    struct wf_wholes *wholes;
    bool *edge_blocked;
    size_t edge_count;
    size_t bent_pairs; /* of a point set: the edges that do not cost their straight line */
    size_t edge_capacity;
    size_t blocked_capacity;
    wf_price *nodes;       /* tolls and blocks */
    wf_adjacency sides[2]; /* forward and reverse; one and the same while the graph is symmetric */
    bool symmetric;
    wf_hierarchy_keeper *keeper; /* if it has adjacency */
    wf_cpu cpu;

    wf_position *positions;
    wf_point *points;
    bool lonlat;
    wf_cost_range range;
    double typical_cost;    /* of an edge */
    double length_per_cost; /* of an edge, on average */
    double estimate_factor; /* the map's floor in quanta, with room for rounding */

    /* A point set lists each point's edited pairs: edge e is entry 2e + 1 of its first end's list
     * and 2e + 2 of the other's, and 0 ends a list. */
    uint32_t *first_pair;
    uint32_t *next_pair;
    size_t pair_capacity;
} wf_graph;

/* Works out the weights and the heuristic of a new graph. False when memory runs out. */
bool wf_graph_seal(wf_map *map);

/* Sets them again from the range of costs and the floor. */
void wf_graph_rescale(wf_map *map);

wf_point wf_graph_point(const wf_graph *graph, wf_position position);

/* An edge's cost over its straight length, for the map's floor. */
double wf_edge_rate(const wf_map *map, size_t edge);

/* The length of the straight line or great circle between two nodes. */
double wf_graph_length(const wf_graph *graph, wf_node a, wf_node b);

/* The least straight line above 0 between two points if that is under `limit`, else `limit`. False
 * when memory runs out. */
bool wf_find_closest_pair(const wf_map *map, double *limit);

/* Makes ready for an edge, or a node's toll, to take a cost. False when memory runs out. */
bool wf_graph_admit(wf_map *map, double cost, bool toll);

/* Change a node or an edge to an admitted cost, and the weights with it. */
void wf_graph_put_node(wf_map *map, wf_node node, wf_price price);
void wf_graph_put_edge(wf_map *map, size_t edge, wf_price price);

/* The index of the edge between two points, made if there is none; SIZE_MAX without memory. */
size_t wf_points_edge(wf_map *map, wf_node a, wf_node b);

/* Writes the arcs from a point, or into it, to each point in turn. */
void wf_points_arcs(const wf_map *map, wf_node node, bool reverse, wf_arc *arcs);

/* wf_map_step_cost, on a graph and on a point set. */
double wf_graph_step_cost(const wf_map *map, wf_node from, wf_node to);
double wf_points_step_cost(const wf_map *map, wf_node from, wf_node to);

/* The cost of a step with its toll, or infinity if either end is blocked. */
static inline double wf_with_toll(const wf_graph *graph, double cost, wf_node from, wf_node to) {
    bool can_leave = wf_price_now(graph->nodes[from]) < INFINITY;
    return can_leave ? cost + wf_price_now(graph->nodes[to]) : INFINITY;
}

static inline wf_price wf_edge_price(const wf_graph *graph, size_t edge) {
    return (wf_price){graph->edges[edge].cost, graph->edge_blocked[edge]};
}

WF_INLINE double wf_chord_squared(wf_point a, wf_point b) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        sum += (a.axes[axis] - b.axes[axis]) * (a.axes[axis] - b.axes[axis]);
    }
    return sum;
}

#endif
