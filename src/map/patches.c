/* The layout of patches. */
#include "map/patches.h"

#include "map/grid/tiling.h"
#include "map/map.h"

_Static_assert((int)WF_PATCH == (int)WF_TILE_CELLS, "a grid's patches are its tiles");

size_t wf_patch_count(const wf_map *map) {
    const wf_grid *grid = wf_map_grid(map);
    return grid ? wf_tile_count(grid) : (map->node_count + WF_PATCH - 1) / WF_PATCH;
}

size_t wf_slot_of(const wf_map *map, wf_node node) {
    const wf_grid *grid = wf_map_grid(map);
    if (!grid) {
        return node;
    }
    wf_cell at = wf_cell_of(grid, node);
    return (size_t)wf_tile_of(grid, at) * WF_PATCH + wf_place_in_tile(at);
}

wf_node wf_node_at(const wf_map *map, size_t slot) {
    const wf_grid *grid = wf_map_grid(map);
    if (!grid) {
        return slot < map->node_count ? (wf_node)slot : WF_NO_NODE;
    }
    wf_cell corner = wf_tile_corner(grid, (uint32_t)(slot / WF_PATCH));
    wf_cell at = wf_cell_in_tile(corner, (int)(slot % WF_PATCH));
    return wf_grid_holds(grid, at) ? wf_node_of(grid, at) : WF_NO_NODE;
}

wf_patch_rows wf_rows_of_patch(const wf_map *map, size_t patch) {
    const wf_grid *grid = wf_map_grid(map);
    if (!grid) {
        size_t left = map->node_count - patch * WF_PATCH;
        return (wf_patch_rows){(wf_node)(patch * WF_PATCH), left < WF_PATCH ? left : WF_PATCH, 1,
                               WF_PATCH_ROW};
    }
    wf_cell corner = wf_tile_corner(grid, (uint32_t)patch);
    return (wf_patch_rows){
        wf_node_of(grid, corner), (size_t)wf_min_int(WF_TILE, grid->width - corner.x),
        (size_t)wf_min_int(WF_TILE, grid->height - corner.y), (size_t)grid->width};
}

void wf_store_patch(const wf_map *map, size_t patch, const double values[WF_PATCH], double *array) {
    wf_patch_rows rows = wf_rows_of_patch(map, patch);
    for (size_t row = 0; row < rows.count; row++) {
        memcpy(array + rows.first + row * rows.stride, values + row * WF_PATCH_ROW,
               rows.length * sizeof *array);
    }
}
