/* The connected parts of a map, whatever the direction of its edges. */
#ifndef WF_MAP_DERIVED_REGIONS_H
#define WF_MAP_DERIVED_REGIONS_H

#include "map/map.h"

typedef struct wf_cell_run {
    uint16_t first;
    uint16_t last;
} wf_cell_run;

/* Labels belong to pieces: the runs of passable cells in a grid's rows or, on a graph and on a
 * grid with cliffs, the nodes. Start from zeros. */
typedef struct wf_regions {
    uint32_t *labels;
    wf_cell_run *runs;
    uint32_t *row_starts;
    size_t pieces; /* every label is below this */
    size_t count;
} wf_regions;

/* Labels the map as it is now. False when memory runs out. Where a slope bars only the rarest of
 * steps, the first, which is far quicker, takes them as open. */
bool wf_regions_label(wf_regions *regions, const wf_map *map);
bool wf_regions_label_exactly(wf_regions *regions, const wf_map *map);
void wf_regions_release(wf_regions *regions);

/* Whether a cell is walled in close by, which a search towards it would learn only by covering the
 * whole map. In the open this look takes a few dozen steps. False for WF_NO_NODE, on a graph, and
 * where steps may be one-way.
 */
bool wf_is_walled_in(const wf_map *map, wf_node node);

/* About what labelling takes, in expansions of single nodes. */
uint64_t wf_labelling_effort(const wf_map *map);

/* The label of a passable node. */
uint32_t wf_region_of(const wf_regions *regions, const wf_map *map, wf_node node);

#endif
