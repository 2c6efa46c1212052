/* Pulling a grid's route taut. */
#ifndef WF_SEARCH_PATH_SMOOTH_H
#define WF_SEARCH_PATH_SMOOTH_H

#include "map/map.h"

/* Whether a straight segment costs about what steps along it do, so that it can stand for them. */
static inline bool wf_can_smooth(const wf_map *map) {
    const wf_grid *grid = wf_map_grid(map);
    return grid && grid->steps.count >= WF_COMPASS && wf_grid_has_true_diagonals(grid);
}

/* Replaces a route's cells, in place, by the ends of straight segments that cross no wall, keep the
 * corner rule and cost no more. Gives the new cost in `cost`. False when memory runs out. */
bool wf_smooth(const wf_map *map, wf_node *cells, size_t *count, double *cost);

#endif
