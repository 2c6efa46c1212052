/* A grid's own copy of its terrain. Heights never change, and a cell without one is a wall. */
#ifndef WF_MAP_GRID_RELIEF_H
#define WF_MAP_GRID_RELIEF_H

#include "map/grid/grid.h"

typedef struct wf_relief {
    wf_terrain terrain; /* what the grid's options point to */
    wf_slope_law law;
    void *height_memory;
    double *table_memory;
    bool has_holes; /* some cell has no height */
} wf_relief;

/* Copies the terrain of a grid that has its rules, if it has one. */
wf_status wf_grid_set_relief(wf_grid *grid, wf_error *error);
void wf_relief_free(wf_relief *relief);

/* Makes walls of the cells without a height, in a grid that is yet to be sealed. */
void wf_wall_holes(wf_grid *grid);

static inline bool wf_is_hole(const wf_grid *grid, wf_cell at) {
    return grid->heights && isnan(wf_grid_height(grid, at));
}

/* Of two grids of one size. */
bool wf_same_heights(const wf_grid *a, const wf_grid *b);

#endif
