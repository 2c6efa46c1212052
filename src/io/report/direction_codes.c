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

/* How far a step goes along one axis. Cells that are further apart than any move reaches can only
 * be neighbours across joined edges. */
static int offset_along(int from, int to, int size, int reach) {
    int offset = to - from;
    if (offset > reach) {
        return offset - size;
    }
    if (offset < -reach) {
        return offset + size;
    }
    return offset;
}

static int32_t step_code(const wf_map_info *grid, wf_cell from, wf_node next) {
    if (next >= grid->node_count) {
        return NO_STEP;
    }
    int reach = grid->grid.moves == 16 ? LONGEST_MOVE : 1;
    wf_node width = (wf_node)grid->width;
    int dx = offset_along(from.x, (int)(next % width), grid->width, reach);
    int dy = offset_along(from.y, (int)(next / width), grid->height, reach);
    if (abs(dx) > reach || abs(dy) > reach) {
        return NO_STEP;
    }
    return code_of_step[LONGEST_MOVE + dy][LONGEST_MOVE + dx];
}

wf_status wf_direction_codes(const wf_map *grid, const wf_node *next, int32_t *codes,
                             wf_error *error) {
    const wf_map_info info = wf_map_describe(grid);
    if (info.kind != WF_GRID) {
        return wf_fail(error, WF_UNSUPPORTED, "only the steps on a grid have direction codes");
    }
    size_t node = 0;
    for (int y = 0; y < info.height; y++) {
        for (int x = 0; x < info.width; x++, node++) {
            codes[node] = step_code(&info, (wf_cell){x, y}, next[node]);
        }
    }
    return WF_OK;
}
