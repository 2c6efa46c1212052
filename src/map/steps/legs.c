/* Judging and pricing legs. */
#include "map/steps/legs.h"

WF_INLINE wf_stencil step_from(const wf_grid *grid, wf_cell at, int move, bool may_cross) {
    return may_cross ? wf_folded_stencil_at(grid, at, move) : wf_stencil_at(at, move);
}

WF_INLINE bool every_step_is_legal(const wf_grid *grid, wf_cell at, wf_stretch leg,
                                   bool may_cross) {
    bool legal = wf_grid_is_open(grid, at);
    for (int i = 0; legal && i < leg.count; i++) {
        wf_stencil step = step_from(grid, at, leg.move, may_cross);
        legal = wf_step_is_legal(grid, step);
        at = step.to;
    }
    return legal;
}

static bool is_open(const wf_grid *grid, wf_cell from, wf_stretch leg) {
    wf_cell to = wf_cell_after(from, leg.move, leg.count);
    if (!wf_grid_holds(grid, to)) {
        return every_step_is_legal(grid, from, leg, true);
    }
    if (from.x == to.x || from.y == to.y) {
        return wf_straight_is_open(grid, from, to);
    }
    if (leg.move < WF_COMPASS && grid->steps.corners == WF_CORNERS_NEVER) {
        return wf_slant_is_open(grid, from, to);
    }
    return every_step_is_legal(grid, from, leg, false);
}

bool wf_leg_is_open(const wf_grid *grid, wf_cell from, wf_stretch leg) {
    assert(wf_grid_holds(grid, from) && (leg.move < grid->steps.count || leg.count == 0));
    bool open = is_open(grid, from, leg);
    assert(open == every_step_is_legal(grid, from, leg, true));
    return open;
}

/* Each step's end is the next one's start, and is read once. */
WF_INLINE double sum_steps(const wf_grid *grid, wf_cell at, wf_stretch leg, bool may_cross) {
    const double *lengths = grid->steps.lengths[wf_moves[leg.move].span];
    double sum = 0;
    double from = wf_grid_value(grid, at);
    for (int i = 0; i < leg.count; i++) {
        wf_stencil step = step_from(grid, at, leg.move, may_cross);
        double to = wf_grid_value(grid, step.to);
        sum += wf_step_paid(grid, step, from, to) * lengths[step.row];
        at = step.to;
        from = to;
    }
    return sum;
}

__attribute__((noinline)) static double sum_any_steps(const wf_grid *grid, wf_cell at,
                                                      wf_stretch leg) {
    return sum_steps(grid, at, leg, true);
}

__attribute__((noinline)) static double sum_sloped_steps(const wf_grid *grid, wf_cell at,
                                                         wf_stretch leg) {
    double sum = 0;
    for (int i = 0; i < leg.count; i++) {
        wf_stencil step = wf_folded_stencil_at(grid, at, leg.move);
        double length = grid->steps.lengths[step.move->span][step.row];
        double paid =
            wf_step_paid(grid, step, wf_grid_value(grid, at), wf_grid_value(grid, step.to));
        double level = wf_grid_cost_of_value(grid, paid * length * wf_paid_share(step.move));
        sum += wf_sloped_price(grid, at, step.to, length, level, 1);
        at = step.to;
    }
    return sum;
}

double wf_leg_cost(const wf_grid *grid, wf_cell from, wf_stretch leg) {
    if (wf_grid_is_same_all_over(grid)) {
        return wf_leg_cost_anywhere(grid, leg);
    }
    if (grid->steps.slope) {
        return sum_sloped_steps(grid, from, leg);
    }
    /* The commonest legs get a loop of their own, which the rest are kept out of. */
    bool usual =
        wf_moves[leg.move].passage != WF_THROUGH &&
        (!grid->steps.wraps || wf_grid_holds(grid, wf_cell_after(from, leg.move, leg.count)));
    double sum = usual ? sum_steps(grid, from, leg, false) : sum_any_steps(grid, from, leg);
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
