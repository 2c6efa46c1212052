/* A grid cut into square tiles, numbered row after row. */
#ifndef WF_MAP_GRID_TILING_H
#define WF_MAP_GRID_TILING_H

#include "map/grid/grid.h"

/* A row of a tile fills the widest vector of 32-bit lanes. The size is the same at every CPU level,
 * so that all give identical results. */
enum { WF_TILE = 16, WF_TILE_CELLS = WF_TILE * WF_TILE };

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

WF_INLINE wf_cell wf_cell_in_tile(wf_cell corner, int place) {
    return (wf_cell){corner.x + place % WF_TILE, corner.y + place / WF_TILE};
}

/* The tile with that corner, which may reach past the grid. */
WF_INLINE wf_box wf_tile_box(wf_cell corner) {
    return (wf_box){corner.x, corner.y, corner.x + WF_TILE - 1, corner.y + WF_TILE - 1};
}

#endif
