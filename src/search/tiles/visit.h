/* One visit to one tile: the vector kernel's side of the tile search. */
#ifndef WF_SEARCH_TILES_VISIT_H
#define WF_SEARCH_TILES_VISIT_H

#include "map/arcs.h"
#include "map/grid/tiling.h"

enum { WF_TILE_ALIGNMENT = 64 };

/* Infinity in 32-bit lanes. It adds to the weight of any step, or of a wall, without overflow. */
#define WF_NARROW_INFINITY 0x7FFF0000U

/* A second heuristic: the values of an earlier search from the goal, which headed for `target` and
 * stopped at the key `reach`. No cell is nearer the goal than its value there or, if that is less,
 * than `reach` minus its estimate to `target`. */
typedef struct wf_tile_guide {
    double cells[WF_TILE_CELLS];
    wf_box target;
    double reach;
} wf_tile_guide;

typedef struct wf_visit {
    const wf_grid *grid;
    wf_cell corner;
    bool reverse;                   /* follow steps against their direction */
    bool stirred;                   /* cells were lowered from outside the kernel */
    void *cells;                    /* g, row after row */
    const void *around[WF_COMPASS]; /* the same of each neighbour */
    const wf_target *target;
    const wf_tile_guide *guide; /* or NULL */

    /* Out: for each neighbour, the least g + h of the cells that would lower one of its own, or
     * infinity. */
    double keys[WF_COMPASS];
} wf_visit;

typedef struct wf_tile_kernel {
    /* Lowers cells until no step within the tile or into it lowers another. False if values came so
     * near the lanes' limit that some step may not have fitted. */
    bool (*relax)(wf_visit *visit);

    /* Sets every cell to infinity. */
    void (*clear)(void *cells);

    /* Gives every cell as a double. */
    void (*read)(const void *cells, double *weights);

    /* Gives every cell as wf_scale_cost does, with infinity from the weight `bound` on, in rows
     * `stride` apart. */
    void (*read_costs)(const void *cells, const wf_scale *scale, double bound, size_t stride,
                       double *costs);
} wf_tile_kernel;

WF_DECLARE_KERNEL(wf_tile_kernel, wf_narrow_tiles); /* 32-bit whole numbers */
WF_DECLARE_KERNEL(wf_tile_kernel, wf_wide_tiles);   /* whole numbers in doubles */
WF_DECLARE_KERNEL(wf_tile_kernel, wf_rising_tiles); /* the same, added by wf_after_step */
WF_DECLARE_KERNEL(wf_tile_kernel, wf_far_tiles);    /* those two again, for a radius of 2 */
WF_DECLARE_KERNEL(wf_tile_kernel, wf_far_rising_tiles);
WF_DECLARE_KERNEL(wf_tile_kernel, wf_sloped_tiles); /* rising, on a slope, for each radius */
WF_DECLARE_KERNEL(wf_tile_kernel, wf_far_sloped_tiles);

#endif
