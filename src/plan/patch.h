/* A field's values in blocks, for code that reads many fields and cares about neither the map's
 * kind nor its layout.
 *
 * A map's nodes are dealt into patches of WF_PATCH slots: 16x16 cells of a grid, row after row, or
 * consecutive nodes of a graph. Slot `patch * WF_PATCH + i` is entry i of that patch. Slots past
 * the map's edge hold no node and are never reached. */
#ifndef WF_PLAN_PATCH_H
#define WF_PLAN_PATCH_H

#include <wayfield/field.h>

enum { WF_PATCH = 256 };

size_t wf_patch_count(const wf_map *map);
size_t wf_slot_of(const wf_map *map, wf_node node);

/* WF_NO_NODE for a slot past the edge. */
wf_node wf_node_at(const wf_map *map, size_t slot);

/* The patches that the field has touched, in a repeatable order. All others are unreached. */
const uint32_t *wf_field_patches(const wf_field *field, size_t *count);

/* The costs of any patch, infinity where unreached. */
void wf_field_read_patch(const wf_field *field, size_t patch, double costs[WF_PATCH]);

/* From now on source i starts at the cost delays[i], until this is called with NULL. The array is
 * read by each compute. Such a field has distances, but neither routes nor repairs. */
void wf_field_set_delays(wf_field *field, const double *delays);

#endif
