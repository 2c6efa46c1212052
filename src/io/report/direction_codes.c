/* The codes by which files give the steps of a field on a grid. */
#include "base/error.h"

#include <stdlib.h>
#include <wayfield/report.h>

enum { LONGEST_MOVE = 2, SIDE = 2 * LONGEST_MOVE + 1, NO_STEP = -1 };

/* The code of the step from the middle to each cell round it. */
/* clang-format off */
static const int32_t code_of_step[SIDE][SIDE] = {
    {NO_STEP, 14, NO_STEP, 15, NO_STEP},
    {13,       6,       7,  8,      16},
    {NO_STEP,  5,       0,  1, NO_STEP},
    {12,       4,       3,  2,       9},
    {NO_STEP, 11, NO_STEP, 10, NO_STEP},
};
/* clang-format on */

static int32_t step_code(const wf_map *grid, wf_node from, wf_node next, int reach) {
    wf_cell step = wf_grid_offset(grid, from, next);
    if (abs(step.x) > reach || abs(step.y) > reach) {
        return NO_STEP;
    }
    return code_of_step[LONGEST_MOVE + step.y][LONGEST_MOVE + step.x];
}

wf_status wf_direction_codes(const wf_map *grid, const wf_node *next, int32_t *codes,
                             wf_error *error) {
    const wf_map_info info = wf_map_describe(grid);
    if (info.kind != WF_GRID) {
        return wf_fail(error, WF_UNSUPPORTED, "only the steps on a grid have direction codes");
    }
    int reach = info.grid.moves == 16 ? LONGEST_MOVE : 1;
    for (wf_node node = 0; node < info.node_count; node++) {
        codes[node] =
            next[node] < info.node_count ? step_code(grid, node, next[node], reach) : NO_STEP;
    }
    return WF_OK;
}
