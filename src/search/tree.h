/* A search that leaves a value on every node that it reaches, by tiles or node by node. Paths,
 * fields and repairs are written once over this. */
#ifndef WF_SEARCH_TREE_H
#define WF_SEARCH_TREE_H

#include "search/node/astar.h"
#include "search/path/path.h"
#include "search/tiles/tiles.h"

/* A goal, and the tile whose visits may lower it. */
typedef struct wf_tiled_goal {
    wf_node node;
    uint32_t tile;
} wf_tiled_goal;

typedef struct wf_tree {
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
} wf_tree;

typedef struct wf_tree_plan {
    bool tiled;
    bool reverse;
    double bound;
    wf_target target;
    const wf_node *goals; /* the search ends at the nearest of these */
    size_t goal_count;
} wf_tree_plan;

/* Start from zeros. Each of the functions that give a bool gives false when memory runs out; begin
 * again after that. */
bool wf_tree_begin(wf_tree *tree, const wf_map *map, const wf_tree_plan *plan);
void wf_tree_release(wf_tree *tree);

/* Sets a node's g, reached from `parent`. If that is finite, the search goes on from there. */
bool wf_tree_set(wf_tree *tree, wf_node node, double g, wf_node parent);

/* Lowers a node to the best that its neighbours offer at present weights. */
bool wf_tree_pull(wf_tree *tree, wf_node node);

/* Whether a node with a finite g is a passable source, or a neighbour that is nearer the source
 * still accounts for that g. Such a neighbour becomes its parent. */
bool wf_tree_confirm(wf_tree *tree, wf_node node);

/* WF_OK when done, WF_OUT_OF_BUDGET or WF_NO_MEMORY. */
wf_status wf_tree_run(wf_tree *tree, wf_work *work);

static inline double wf_tree_g(const wf_tree *tree, wf_node node) {
    return tree->tiled ? wf_tiles_g(&tree->tiles, wf_cell_of(&tree->map->grid, node))
                       : wf_astar_g(&tree->nodes, node);
}

/* The node before a reached one: itself at a source. WF_NO_NODE if an edit has taken that step
 * away. */
wf_node wf_tree_previous(const wf_tree *tree, wf_node node);

/* Writes the path from a reached node back to its source. */
wf_status wf_tree_trace(const wf_tree *tree, wf_node node, wf_path *path);

/* Calls `visit` for each node with a finite g. */
typedef void wf_tree_visitor(void *context, wf_node node, double g);
void wf_tree_each(const wf_tree *tree, wf_tree_visitor *visit, void *context);

/* The same in parts, in the order that they were reached: tiles, or as many nodes as a tile has. */
size_t wf_tree_part_count(const wf_tree *tree);
void wf_tree_each_in(const wf_tree *tree, size_t part, wf_tree_visitor *visit, void *context);

/* Whether the edits since a version have changed no step from or to a node that has been reached.
 */
bool wf_tree_is_untouched(const wf_tree *tree, uint64_t version);

/* Sets explored[node] to 1 for each of those. */
void wf_tree_explored(const wf_tree *tree, uint8_t *explored);

#endif
