/* Tile search: A* whose nodes are tiles of 16x16 cells.
 *
 * Every cell's g is the weight of some route to it. Whenever a step from one tile would lower a
 * cell of another, that other tile is in the queue with a key of at most g + h of the step's first
 * cell. So every cell whose true g + h is below the least key is exact. Without a target h is 0,
 * and the search computes a field.
 *
 * The kernel follows the moves. Links are followed here, after each visit, by lowering the cells
 * that they lead to, which keeps the same invariant.
 *
 * It starts in 32-bit lanes where the grid allows, and goes on in doubles if those run out. */
#ifndef WF_SEARCH_TILES_TILES_H
#define WF_SEARCH_TILES_TILES_H

#include "base/queues/heap.h"
#include "search/tiles/visit.h"
#include "search/tree.h"

/* A goal, and the tile whose visits may lower it. */
typedef struct wf_tiled_goal {
    wf_node node;
    uint32_t tile;
} wf_tiled_goal;

typedef struct wf_tiles {
    wf_tree tree;
    int across; /* tiles in a row */
    int down;
    const struct wf_tiles *guide; /* a search from the goal whose values sharpen h, or NULL */
    bool odd_sources;             /* as in its plan */
    bool wide;
    const wf_tile_kernel *kernel;
    wf_heap queue;

    wf_tiled_goal *goals; /* in the order of their tiles */
    size_t goal_count;
    size_t goal_capacity;

    /* Tiles get a slot when first reached. Slot 0 is all infinity, and stands for the others. */
    uint32_t *slots;   /* for each tile */
    uint32_t *reached; /* for each slot, its tile */
    bool *stirred;     /* for each slot, whether a cell was lowered since the last visit */
    size_t slot_count;
    size_t slot_capacity;
    char *memory;
    size_t memory_size;
    char *cells; /* aligned within memory */
} wf_tiles;

/* Its work is counted in cells, of which a visit relaxes this many in the time of one expansion. */
extern const wf_tree_kind wf_tile_tree;
enum { WF_CELLS_PER_EFFORT = 16 };

/* As wf_tree_run, but in place of looking for goals it calls `visited` after each visit, which may
 * lower the tree's bound. */
wf_status wf_tiles_run(wf_tiles *tiles, wf_work *work,
                       void (*visited)(void *context, uint32_t tile), void *context);

WF_INLINE size_t wf_tile_bytes(bool wide) {
    return WF_TILE_CELLS * (wide ? sizeof(double) : sizeof(uint32_t));
}

WF_INLINE void *wf_tiles_cells(const wf_tiles *tiles, uint32_t slot) {
    return tiles->cells + slot * wf_tile_bytes(tiles->wide);
}

/* A cell's lane as it is. `wide` is that of the search, and may be a constant. */
WF_INLINE double wf_tiles_lane(const wf_tiles *tiles, uint32_t tile, uint32_t place, bool wide) {
    const void *cells = tiles->cells;
    size_t index = (size_t)tiles->slots[tile] * WF_TILE_CELLS + place;
    return wide ? ((const double *)cells)[index] : (double)((const int32_t *)cells)[index];
}

/* The g of a cell on the grid. */
WF_INLINE double wf_tiles_g(const wf_tiles *tiles, wf_cell at) {
    uint32_t tile = wf_tile_of(&tiles->tree.map->grid, at);
    if (tiles->wide) {
        return wf_tiles_lane(tiles, tile, wf_place_in_tile(at), true);
    }
    double g = wf_tiles_lane(tiles, tile, wf_place_in_tile(at), false);
    return g == WF_NARROW_INFINITY ? INFINITY : g;
}

/* ---- For tree.c in this folder. Those that give a bool give false when memory runs out. ---- */

bool wf_tiles_begin(wf_tiles *tiles, bool everywhere);
void wf_tiles_release(wf_tiles *tiles);
bool wf_tiles_set(wf_tiles *tiles, wf_cell at, double g);

#endif
