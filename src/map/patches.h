/* A map's nodes in blocks, for code that reads many fields and cares about neither the map's kind
 * nor its layout.
 *
 * Nodes are dealt into patches of WF_PATCH slots: the tiles of a grid, row after row, or
 * consecutive nodes of a graph. Slot `patch * WF_PATCH + i` is entry i of that patch. Slots past
 * the map's edge hold no node and are never reached. */
#ifndef WF_MAP_PATCHES_H
#define WF_MAP_PATCHES_H

#include <wayfield/map.h>

enum { WF_PATCH_ROW = 16, WF_PATCH = WF_PATCH_ROW * WF_PATCH_ROW };

size_t wf_patch_count(const wf_map *map);
size_t wf_slot_of(const wf_map *map, wf_node node);

/* WF_NO_NODE for a slot past the edge. */
wf_node wf_node_at(const wf_map *map, size_t slot);

/* Where a patch lies in an array with an entry for each node: in rows, `stride` apart. A graph's
 * patch is one long row, or as well 16 rows that follow each other. */
typedef struct wf_patch_rows {
    wf_node first;
    size_t length;
    size_t count;
    size_t stride;
} wf_patch_rows;

wf_patch_rows wf_rows_of_patch(const wf_map *map, size_t patch);

/* Copies the entries of a patch into such an array. */
void wf_store_patch(const wf_map *map, size_t patch, const double values[WF_PATCH], double *array);

#endif
