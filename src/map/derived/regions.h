/* The connected parts of a map, whatever the direction of its edges. */
#ifndef WF_MAP_DERIVED_REGIONS_H
#define WF_MAP_DERIVED_REGIONS_H

#include "map/map.h"

typedef struct wf_cell_run {
    uint16_t first;
    uint16_t last;
} wf_cell_run;

/* Labels belong to pieces: the nodes of a graph, or the runs of passable cells in a grid's rows.
 * Start from zeros. */
typedef struct wf_regions {
    uint32_t *labels;
    wf_cell_run *runs;
    uint32_t *row_starts;
    size_t pieces; /* every label is below this */
    size_t count;
} wf_regions;

/* Labels the map as it is now. False when memory runs out. */
bool wf_regions_label(wf_regions *regions, const wf_map *map);
void wf_regions_release(wf_regions *regions);

/* The label of a passable node. */
uint32_t wf_region_of(const wf_regions *regions, const wf_map *map, wf_node node);

#endif
