/* Links: the steps that do not lie in the plane of the grid, which are those across joined edges.
 *
 * The loops over moves, and the tile kernel, take all beyond the edges for wall. Each engine
 * follows links apart from them, and so works for a grid of any size. A grid lists its links with
 * their weights, by tile and then by the cell that they leave. Each has an opposite one. */
#ifndef WF_MAP_STEPS_LINKS_H
#define WF_MAP_STEPS_LINKS_H

#include "map/grid/tiling.h"
#include "map/steps/step.h"

typedef struct wf_link {
    double weights[2]; /* its own, and the opposite one's; infinite while walls bar them */
    wf_cell to;
    uint32_t to_tile;
    uint8_t to_place;
    uint8_t from_place;
    uint8_t move;
} wf_link;

typedef struct wf_links {
    const wf_link *first;
    const wf_link *end;
} wf_links;

/* Lists the links of a grid that has its rules. False when memory runs out. */
bool wf_make_links(wf_grid *grid);

/* Brings their weights up to date with the grid's edits and its scale. */
void wf_weigh_links(wf_map *map);

WF_INLINE bool wf_grid_has_links(const wf_grid *grid) {
    return grid->steps.links;
}

/* These take a grid that has links. A cell's moves and links together are at most `most_arcs`. */
WF_INLINE wf_links wf_links_of_tile(const wf_grid *grid, uint32_t tile) {
    const uint32_t *starts = grid->steps.link_starts;
    return (wf_links){grid->steps.links + starts[tile], grid->steps.links + starts[tile + 1]};
}

wf_links wf_links_of_cell(const wf_grid *grid, wf_cell at);

/* The weight of the link from one cell to another; infinity if there is none. */
double wf_weight_between(const wf_grid *grid, wf_cell from, wf_cell to);

WF_INLINE wf_stencil wf_stencil_of_link(const wf_grid *grid, uint32_t tile, const wf_link *link) {
    return wf_folded_stencil_at(grid, wf_cell_in_tile(wf_tile_corner(grid, tile), link->from_place),
                                link->move);
}

#endif
