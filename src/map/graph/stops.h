/* A graph with stops. To searches it is a plain graph, whose edges are the pieces. Its user and its
 * undo history know only the whole edges. Without stops, the two are the same. */
#ifndef WF_MAP_GRAPH_STOPS_H
#define WF_MAP_GRAPH_STOPS_H

#include "map/map.h"

typedef struct wf_wholes {
    size_t count;
    size_t first_stop; /* the nodes from here on are stops */
    wf_edge *edges;
    uint32_t *first_piece; /* of each, and one more; a piece is blocked if its whole is */

    uint32_t *of_piece;
    double *ends; /* the share at each piece's `to` */
} wf_wholes;

void wf_wholes_free(wf_wholes *wholes);

static inline size_t wf_whole_count(const wf_graph *graph) {
    return graph->wholes ? graph->wholes->count : graph->edge_count;
}

static inline size_t wf_first_stop(const wf_map *map) {
    return map->graph.wholes ? map->graph.wholes->first_stop : map->node_count;
}

/* Its ends, and its cost as it would be without a block. */
static inline const wf_edge *wf_whole(const wf_graph *graph, size_t whole) {
    return graph->wholes ? &graph->wholes->edges[whole] : &graph->edges[whole];
}

static inline size_t wf_whole_of(const wf_graph *graph, size_t piece) {
    return graph->wholes ? graph->wholes->of_piece[piece] : piece;
}

static inline size_t wf_first_piece(const wf_graph *graph, size_t whole) {
    return graph->wholes ? graph->wholes->first_piece[whole] : whole;
}

static inline wf_price wf_whole_price(const wf_graph *graph, size_t whole) {
    return (wf_price){wf_whole(graph, whole)->cost,
                      graph->edge_blocked[wf_first_piece(graph, whole)]};
}

/* A piece's part of a cost of its whole. */
double wf_piece_cost(const wf_wholes *wholes, size_t piece, double cost);

#endif
