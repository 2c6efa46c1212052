/* A grid's heuristic: the least weight of going so many columns and rows on open ground.
 *
 * It is the greatest of a few linear bounds, the facets, each of which every step respects. That
 * makes it consistent for any moves. For 4 it is the Manhattan distance, and for 8 the octile. */
#ifndef WF_MAP_STEPS_HEURISTIC_H
#define WF_MAP_STEPS_HEURISTIC_H

#include "map/grid/grid.h"

/* Derives the facets from the least weight of each of the first spans. True if they changed. */
bool wf_set_facets(wf_steps *steps, const double *least, int spans);

/* `radius` is the grid's, and a constant where the caller is compiled for one. */
WF_INLINE double wf_estimate_gap(const wf_steps *steps, wf_cell gap, int radius) {
    const wf_facet *facets = steps->facets;
    double most = wf_max(gap.x * facets[0].per_column + gap.y * facets[0].per_row,
                         gap.x * facets[1].per_column + gap.y * facets[1].per_row);
    for (int i = 2; radius > 1 && i < WF_FACETS; i++) {
        most = wf_max(most, gap.x * facets[i].per_column + gap.y * facets[i].per_row);
    }
    return most;
}

/* Between the nearest cells of two boxes. */
WF_INLINE double wf_grid_estimate(const wf_grid *grid, wf_box a, wf_box b) {
    return wf_estimate_gap(&grid->steps, wf_grid_gap(grid, a, b), grid->steps.radius);
}

#endif
