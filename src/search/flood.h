/* A search that leaves a value on every node that it reaches, by tiles or node by node. Paths,
 * fields and repairs are written once over this. */
#ifndef WF_SEARCH_FLOOD_H
#define WF_SEARCH_FLOOD_H

#include "search/astar.h"
#include "search/tiles.h"
#include "search/trail.h"

/* A goal, and the tile whose visits may lower it. */
typedef struct wf_tiled_goal {
    wf_node node;
    uint32_t tile;
} wf_tiled_goal;

typedef struct wf_flood {
    const wf_map *map;
    bool tiled;
    bool reverse;
    bool ready;   /* it has begun, and memory has not run out since */
    double bound; /* values from here on mean nothing; falls to the g of the best goal found */
    wf_node best; /* that goal, or WF_NO_NODE */
    wf_tiles tiles;
    wf_astar nodes;
    wf_tiled_goal *goals; /* for tiles, in their order */
    size_t goal_count;
    size_t goal_capacity;
    wf_arc *scratch;
} wf_flood;

typedef struct wf_flood_plan {
    bool tiled;
    bool reverse;
    double bound;
    wf_target target;
    const wf_node *goals; /* the search ends at the nearest of these */
    size_t goal_count;
} wf_flood_plan;

/* Start from zeros. Each of the functions that give a bool gives false when memory runs out; begin
 * again after that. */
bool wf_flood_begin(wf_flood *flood, const wf_map *map, const wf_flood_plan *plan);
void wf_flood_release(wf_flood *flood);

/* Sets a node's g, reached from `parent`. If that is finite, the search goes on from there. */
bool wf_flood_set(wf_flood *flood, wf_node node, double g, wf_node parent);

/* Lowers a node to the best that its neighbours offer at present weights. */
bool wf_flood_pull(wf_flood *flood, wf_node node);

/* Whether a node with a finite g is a passable source, or a neighbour that is nearer the source
 * still accounts for that g. Such a neighbour becomes its parent. */
bool wf_flood_confirm(wf_flood *flood, wf_node node);

/* WF_OK when done, WF_OUT_OF_BUDGET or WF_NO_MEMORY. */
wf_status wf_flood_run(wf_flood *flood, wf_work *work);

static inline double wf_flood_g(const wf_flood *flood, wf_node node) {
    return flood->tiled ? wf_tiles_g(&flood->tiles, wf_cell_of(&flood->map->grid, node))
                        : wf_astar_g(&flood->nodes, node);
}

/* The node before a reached one: itself at a source. WF_NO_NODE if an edit has taken that step
 * away. */
wf_node wf_flood_previous(const wf_flood *flood, wf_node node);

/* Writes the trail from a reached node back to its source. */
wf_status wf_flood_trace(const wf_flood *flood, wf_node node, wf_trail *trail);

/* Calls `visit` for each node with a finite g. */
typedef void wf_flood_visitor(void *context, wf_node node, double g);
void wf_flood_each(const wf_flood *flood, wf_flood_visitor *visit, void *context);

/* The same in parts, in the order that they were reached: tiles, or as many nodes as a tile has. */
size_t wf_flood_part_count(const wf_flood *flood);
void wf_flood_each_in(const wf_flood *flood, size_t part, wf_flood_visitor *visit, void *context);

/* Whether the edits since a version have changed no step from or to a node that has been reached.
 */
bool wf_flood_is_untouched(const wf_flood *flood, uint64_t version);

/* Sets explored[node] to 1 for each of those. */
void wf_flood_explored(const wf_flood *flood, uint8_t *explored);

#endif
