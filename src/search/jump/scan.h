/* The scans that find the successors of one jump point. */
#ifndef WF_SEARCH_JUMP_SCAN_H
#define WF_SEARCH_JUMP_SCAN_H

#include "map/steps/step.h"

enum {
    WF_LONGEST_SCAN = 680,     /* give or take one word of bits */
    WF_DIAGONAL_SPACING = 128, /* diagonal scans end in columns this far apart */
    /* The start's list: four straight scans, and two at each step of four diagonal ones. */
    WF_MOST_JUMPS = 4 + 4 * (2 * WF_DIAGONAL_SPACING + 1),
};

typedef struct wf_jump {
    uint32_t list;
    uint32_t weight;
    uint16_t x;
    uint16_t y;
} wf_jump;

typedef struct wf_scan_kernel {
    /* Lists the jump points that a cell reaches by those of `moves` that are legal, each with the
     * move of its arrival in `list`. Gives their number, and the box around the cells crossed. */
    size_t (*scan_successors)(const wf_grid *grid, wf_cell at, unsigned moves, wf_jump *jumps,
                              wf_box *box);
} wf_scan_kernel;

WF_DECLARE_KERNEL(wf_scan_kernel, wf_scans);

#endif
