/* Links: the steps that do not lie in the plane of the grid, which are those across joined edges.
 *
 * The loops over moves, and the tile kernel, take all beyond the edges for wall. Each engine
 * follows links apart from them, through these functions, and so works for a grid of any size. */
#ifndef WF_MAP_STEPS_LINKS_H
#define WF_MAP_STEPS_LINKS_H

#include "map/steps/step.h"

/* A link from some cell, whether or not walls allow it now. */
typedef struct wf_link {
    wf_cell to;
    int move;
} wf_link;

WF_INLINE bool wf_grid_has_links(const wf_grid *grid) {
    return grid->steps.wraps;
}

/* The cells that have no link. */
WF_INLINE wf_box wf_unlinked_box(const wf_grid *grid) {
    int x = grid->steps.period.x ? grid->steps.radius : 0;
    int y = grid->steps.period.y ? grid->steps.radius : 0;
    return (wf_box){x, y, grid->width - 1 - x, grid->height - 1 - y};
}

WF_INLINE bool wf_cell_has_links(const wf_grid *grid, wf_cell at) {
    return wf_grid_has_links(grid) && !wf_boxes_meet(wf_unlinked_box(grid), wf_box_of(at));
}

/* Calls `visit` for each cell of a box that has links, until that returns false. */
bool wf_for_linked_cells(const wf_grid *grid, wf_box box, bool (*visit)(void *context, wf_cell at),
                         void *context);

/* Lists a cell's links, and gives their number. With its moves they are no more than `most_arcs`.
 * Each has an opposite one. */
size_t wf_list_links(const wf_grid *grid, wf_cell at, wf_link links[WF_MOVES]);

/* The link from one cell to another; its move is WF_NO_MOVE if there is none. */
wf_link wf_link_between(const wf_grid *grid, wf_cell from, wf_cell to);

/* Its weight or, in reverse, that of the opposite link. Infinity if walls bar it. */
double wf_link_weight(const wf_grid *grid, wf_cell at, wf_link link, bool reverse);

#endif
