/* The links across joined edges, which are worked out when asked for. */
#include "map/steps/links.h"

bool wf_for_linked_cells(const wf_grid *grid, wf_box box, bool (*visit)(void *context, wf_cell at),
                         void *context) {
    wf_box unlinked = wf_unlinked_box(grid);
    box = wf_box_overlap(box, wf_grid_box(grid));
    if (box.x0 >= unlinked.x0 && box.y0 >= unlinked.y0 && box.x1 <= unlinked.x1 &&
        box.y1 <= unlinked.y1) {
        return true;
    }
    for (int y = box.y0; y <= box.y1; y++) {
        for (int x = box.x0; x <= box.x1; x++) {
            if (wf_boxes_meet(unlinked, wf_box_of((wf_cell){x, y}))) {
                x = unlinked.x1;
            } else if (!visit(context, (wf_cell){x, y})) {
                return false;
            }
        }
    }
    return true;
}

size_t wf_list_links(const wf_grid *grid, wf_cell at, wf_link links[WF_MOVES]) {
    size_t count = 0;
    for (int move = 0; move < grid->steps.count; move++) {
        wf_cell beyond = wf_cell_after(at, move, 1);
        if (!wf_grid_holds(grid, beyond) && wf_grid_holds(grid, wf_fold(grid, beyond))) {
            links[count++] = (wf_link){wf_fold(grid, beyond), move};
        }
    }
    return count;
}

wf_link wf_link_between(const wf_grid *grid, wf_cell from, wf_cell to) {
    wf_cell offset = wf_cell_offset(grid, from, to);
    bool in_plane = wf_same_cell(wf_cell_plus(from, offset), to);
    return (wf_link){to, in_plane ? WF_NO_MOVE : wf_move_by(grid, offset)};
}

double wf_link_weight(const wf_grid *grid, wf_cell at, wf_link link, bool reverse) {
    assert(link.move < WF_MOVES);
    wf_stencil step = wf_folded_stencil_at(grid, at, link.move);
    return wf_step_is_legal(grid, step) ? wf_step_weight(grid, step, reverse) : INFINITY;
}
