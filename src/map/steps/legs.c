/* Judging and pricing legs. */
#include "map/steps/legs.h"

static bool every_step_is_legal(const wf_grid *grid, wf_cell at, wf_stretch leg) {
    bool legal = wf_grid_is_open(grid, at);
    for (int i = 0; legal && i < leg.count; i++) {
        wf_stencil step = wf_folded_stencil_at(grid, at, leg.move);
        legal = wf_step_is_legal(grid, step);
        at = step.to;
    }
    return legal;
}

static bool is_open(const wf_grid *grid, wf_cell from, wf_stretch leg) {
    wf_cell to = wf_cell_after(from, leg.move, leg.count);
    if (wf_grid_holds(grid, to)) {
        if (from.x == to.x || from.y == to.y) {
            return wf_straight_is_open(grid, from, to);
        }
        if (leg.move < WF_COMPASS && grid->steps.corners == WF_CORNERS_NEVER) {
            return wf_slant_is_open(grid, from, to);
        }
    }
    return every_step_is_legal(grid, from, leg);
}

bool wf_leg_is_open(const wf_grid *grid, wf_cell from, wf_stretch leg) {
    assert(wf_grid_holds(grid, from) && (leg.move < grid->steps.count || leg.count == 0));
    bool open = is_open(grid, from, leg);
    assert(open == every_step_is_legal(grid, from, leg));
    return open;
}

WF_INLINE double sum_steps(const wf_grid *grid, wf_cell at, wf_stretch leg, bool may_cross) {
    const double *lengths = grid->steps.lengths[wf_moves[leg.move].span];
    double sum = 0;
    for (int i = 0; i < leg.count; i++) {
        wf_stencil step =
            may_cross ? wf_folded_stencil_at(grid, at, leg.move) : wf_stencil_at(at, leg.move);
        sum += wf_step_values(grid, step, false) * lengths[step.row];
        at = step.to;
    }
    return sum;
}

double wf_leg_cost(const wf_grid *grid, wf_cell from, wf_stretch leg) {
    if (wf_grid_is_same_all_over(grid)) {
        return wf_leg_cost_anywhere(grid, leg);
    }
    /* The commonest case gets a loop in which all this is known. */
    bool usual = wf_grid_holds(grid, wf_cell_after(from, leg.move, leg.count)) &&
                 wf_moves[leg.move].passage != WF_THROUGH && grid->steps.pricing == WF_STEP_MEAN &&
                 grid->store != WF_STORE_NONE;
    double sum = usual ? sum_steps(grid, from, leg, false) : sum_steps(grid, from, leg, true);
    return wf_grid_cost_of_value(grid, sum * wf_paid_share(&wf_moves[leg.move]));
}

static int most_steps_along(int cells, int period) {
    return cells && period ? period / 2 / abs(cells) : WF_MAX_SIDE;
}

int wf_most_steps_between(const wf_grid *grid, int move) {
    return wf_min_int(most_steps_along(wf_moves[move].to.x, grid->steps.period.x),
                      most_steps_along(wf_moves[move].to.y, grid->steps.period.y));
}

wf_stretch wf_leg_by(const wf_grid *grid, wf_cell offset) {
    /* Every move goes 1 along some axis, and no less along the other unless it is straight. */
    int columns = abs(offset.x);
    int rows = abs(offset.y);
    int count = columns && rows ? wf_min_int(columns, rows) : columns + rows;
    if (count == 0) {
        return (wf_stretch){WF_EAST, 0};
    }
    if (columns % count || rows % count) {
        return (wf_stretch){WF_NO_MOVE, 0};
    }
    return (wf_stretch){wf_move_by(grid, (wf_cell){offset.x / count, offset.y / count}), count};
}
