/* Snapping that looks at which region a node would land in. */
#ifndef WF_MAP_DERIVED_SNAP_H
#define WF_MAP_DERIVED_SNAP_H

#include "map/derived/regions.h"

/* Refuses a radius that is out of range, or that can have no effect on this map. */
wf_status wf_check_snap(const wf_map *map, double radius, wf_error *error);

/* As wf_map_snap, within one region, or the regions that are `marked` by their labels. */
wf_node wf_snap_to_region(const wf_map *map, const wf_regions *regions, uint32_t label,
                          wf_node node, double radius);
wf_node wf_snap_to_marked(const wf_map *map, const wf_regions *regions, const bool *marked,
                          wf_node node, double radius);

/* Marks every region that a node could be snapped to. */
void wf_mark_within(const wf_map *map, const wf_regions *regions, bool *marked, wf_node node,
                    double radius);

#endif
