/* Single steps on a slope. */
#include "map/steps/slope.h"

#include "map/steps/step.h"

double wf_sloped_price(const wf_grid *grid, wf_cell from, wf_cell to, double length, double level,
                       double per_cost) {
    const wf_slope_law *law = grid->steps.slope;
    double rise = wf_grid_height(grid, to) - wf_grid_height(grid, from);
    wf_inclines step = {wf_f64_all(level), wf_f64_all(rise), wf_f64_all(length * law->unit),
                        per_cost};
    return wf_price_inclines(law, law->kind, step).along[0];
}

_Static_assert(WF_COMPASS % WF_F64_LANES == 0, "moves fill whole vectors");

void wf_weigh_sloped_moves(const wf_grid *grid, wf_cell at, int count, bool reverse,
                           double *weights) {
    const wf_slope_law *law = grid->steps.slope;
    double height = wf_grid_height(grid, at);
    for (int first = 0; first < count; first += WF_F64_LANES) {
        double levels[WF_F64_LANES];
        double rises[WF_F64_LANES];
        double runs[WF_F64_LANES];
#pragma GCC unroll 8
        for (int i = 0; i < WF_F64_LANES; i++) {
            wf_stencil step = wf_stencil_at(at, first + i);
            levels[i] = wf_level_weight(grid, step, false);
            rises[i] = wf_grid_height(grid, step.to) - height;
            runs[i] = grid->steps.lengths[step.move->span][step.row] * law->unit;
        }
        wf_inclines steps = {wf_f64_load(levels), wf_f64_load(rises), wf_f64_load(runs),
                             grid->steps.per_cost};
        wf_both_ways prices = wf_price_inclines(law, law->kind, steps);
        for (int i = 0; i < WF_F64_LANES; i++) {
            weights[first + i] = wf_weigh(reverse ? prices.against[i] : prices.along[i]);
        }
    }
}
