/* The choice of a quantum. */
#include "map/scale.h"

#include "base/error.h"

wf_status wf_refuse_cost(double cost, const char *place, wf_error *error) {
    if (cost < 0) {
        return wf_fail(error, WF_INVALID, "%s has a negative cost", place);
    }
    if (cost == 0) {
        return wf_fail(error, WF_INVALID,
                       "%s has cost 0, which is a wall in some tools and free in others: use "
                       "infinity for a wall, or set allow_zero",
                       place);
    }
    if (isnan(cost)) {
        return wf_fail(error, WF_INVALID, "%s has a cost that is not a number", place);
    }
    return wf_fail(error, WF_TOO_LARGE, "%s has a cost outside the limits of 1e-60 to 1e60", place);
}

bool wf_range_include(wf_cost_range *range, double cost) {
    if (cost == INFINITY) {
        return false;
    }
    bool moved = cost == 0 ? !range->has_zero
                           : cost < range->cheapest ||
                                 (cost > range->dearest && ilogb(cost) > ilogb(range->dearest));
    range->has_zero |= cost == 0;
    range->cheapest = cost == 0 ? range->cheapest : wf_min(range->cheapest, cost);
    range->dearest = wf_max(range->dearest, cost);
    return moved;
}

bool wf_scale_fit(wf_scale *scale, wf_cost_range steps, double length) {
    /* With 2^22 quanta in the cheapest step, rounding misjudges no route by more than 3e-7. Steps
     * of cost 0 weigh a whole quantum each, so they need finer ones. */
    const int fewest_bits = steps.has_zero ? 28 : 22;
    const int most_bits = 40;
    double cheapest = steps.cheapest < INFINITY ? steps.cheapest : 1;
    int spare_bits = 50 - ilogb(wf_max(steps.dearest / cheapest, 1) * length);
    int bits = wf_min_int(wf_max_int(spare_bits, fewest_bits + 1), most_bits);
    double quanta = cheapest * scale->per_cost;
    bool choose = quanta < ldexp(1, fewest_bits) || quanta >= ldexp(1, bits + 3);
    if (choose) {
        scale->per_cost = ldexp(1, bits - ilogb(cheapest));
    }
    scale->zero_below = steps.has_zero ? cheapest * scale->per_cost / 4 : 0;
    return choose;
}
