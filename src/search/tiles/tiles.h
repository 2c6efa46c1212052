/* Tile search: A* whose nodes are tiles of 16x16 cells.
 *
 * Every cell's g is the weight of some route to it. Whenever a step from one tile would lower a
 * cell of another, that other tile is in the queue with a key of at most g + h of the step's first
 * cell. So every cell whose true g + h is below the least key is exact. Without a target h is 0,
 * and the search computes a field.
 *
 * It starts in 32-bit lanes where the grid allows, and goes on in doubles if those run out. */
#ifndef WF_SEARCH_TILES_TILES_H
#define WF_SEARCH_TILES_TILES_H

#include "base/queues/heap.h"
#include "search/tiles/visit.h"
#include "search/work.h"

typedef struct wf_tiles {
    const wf_map *map;
    int across; /* tiles in a row */
    int down;
    bool reverse;
    wf_target target;
    const struct wf_tiles *guide; /* a search from the goal whose values sharpen h, or NULL */

    bool wide;
    const wf_tile_kernel *kernel;
    wf_heap queue;

    /* Tiles get a slot when first reached. Slot 0 is all infinity, and stands for the others. */
    uint32_t *slots;   /* for each tile */
    uint32_t *reached; /* for each slot, its tile */
    bool *stirred;     /* for each slot */
    size_t slot_count;
    size_t slot_capacity;
    char *memory;
    size_t memory_size;
    char *cells; /* aligned within memory */
} wf_tiles;

/* Start from zeros. Forgets the last search in time proportional to what that reached. Each of the
 * functions that give a bool gives false when memory runs out; begin again after that. */
bool wf_tiles_begin(wf_tiles *tiles, const wf_map *map, bool reverse, wf_target target);
void wf_tiles_release(wf_tiles *tiles);

/* Makes room for the whole grid at once, which is faster than growing to it. */
bool wf_tiles_reserve_all(wf_tiles *tiles);

/* Sets a cell's g. If that is finite, the search goes on from there. */
bool wf_tiles_set(wf_tiles *tiles, wf_cell at, double g);

/* Visits tiles while the least key is below `bound`, which `visited` may lower after each. Counts
 * their cells as work. WF_OK when done, WF_OUT_OF_BUDGET or WF_NO_MEMORY. */
wf_status wf_tiles_run(wf_tiles *tiles, const double *bound, wf_work *work,
                       void (*visited)(void *context, uint32_t tile), void *context);

static inline double wf_tiles_least(const wf_tiles *tiles) {
    return wf_heap_first(&tiles->queue).key;
}

/* Work on tiles in units of about one node's expansion, which is what 16 cells of a tile cost. */
static inline uint64_t wf_tile_effort(uint64_t cells) {
    return cells / 16;
}

static inline int wf_tiles_in(int cells) {
    return (cells + WF_TILE - 1) / WF_TILE;
}

static inline size_t wf_tile_count(const wf_grid *grid) {
    return (size_t)wf_tiles_in(grid->width) * (size_t)wf_tiles_in(grid->height);
}

WF_INLINE uint32_t wf_tile_of(const wf_grid *grid, wf_cell at) {
    return (uint32_t)at.y / WF_TILE * (uint32_t)wf_tiles_in(grid->width) + (uint32_t)at.x / WF_TILE;
}

WF_INLINE uint32_t wf_place_in_tile(wf_cell at) {
    return (uint32_t)at.y % WF_TILE * WF_TILE + (uint32_t)at.x % WF_TILE;
}

/* The top left cell of a tile. */
WF_INLINE wf_cell wf_tile_corner(const wf_grid *grid, uint32_t tile) {
    uint32_t across = (uint32_t)wf_tiles_in(grid->width);
    return (wf_cell){(int)(tile % across) * WF_TILE, (int)(tile / across) * WF_TILE};
}

WF_INLINE void *wf_tiles_cells(const wf_tiles *tiles, uint32_t slot) {
    return tiles->cells + (size_t)slot * WF_TILE_CELLS * (tiles->wide ? 8 : 4);
}

/* The g of a cell on the grid. */
WF_INLINE double wf_tiles_g(const wf_tiles *tiles, wf_cell at) {
    const void *cells = wf_tiles_cells(tiles, tiles->slots[wf_tile_of(&tiles->map->grid, at)]);
    if (tiles->wide) {
        return ((const double *)cells)[wf_place_in_tile(at)];
    }
    uint32_t g = ((const uint32_t *)cells)[wf_place_in_tile(at)];
    return g == WF_NARROW_INFINITY ? (double)INFINITY : (double)g;
}

/* A move to a neighbour that is nearer the source and accounts for a cell's g, `preferred` if that
 * is one; -1 if there is none. */
int wf_tiles_way_back(const wf_tiles *tiles, wf_cell at, int preferred);

#endif
