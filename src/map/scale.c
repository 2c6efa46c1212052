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

static bool doubles(double before, double after) {
    return after > before && (before == 0 || ilogb(after) > ilogb(before));
}

bool wf_range_include(wf_cost_range *range, double cost) {
    if (cost == INFINITY) {
        return false;
    }
    wf_cost_range before = *range;
    range->zeros += cost == 0;
    range->cheapest = cost == 0 ? range->cheapest : wf_min(range->cheapest, cost);
    range->dearest = wf_max(range->dearest, cost);
    return range->cheapest < before.cheapest || doubles(before.dearest, range->dearest) ||
           doubles(before.zeros, range->zeros);
}

/* Enough bits in the cheapest step that rounding misjudges no route by more than 5e-7, when the
 * route also has this many steps of cost 0, which weigh a whole quantum each. */
static int bits_needed(double free_steps) {
    return free_steps > 0 ? 23 + ilogb(free_steps) : 22;
}

enum {
    USUAL_BITS =
        30,        /* in the cheapest step: more than enough, with room for edits to undercut it */
    SUM_BITS = 50, /* in a long route's sum, which leaves three before doubles round */
    SURPLUS_BITS = 3, /* a quantum that is finer than need be by fewer is kept */
};

bool wf_scale_fit(wf_scale *scale, wf_cost_range steps, double length) {
    const int fewest_bits = bits_needed(steps.zeros);
    const int most_bits = wf_max_int(fewest_bits + 1, USUAL_BITS);
    double cheapest = steps.cheapest < INFINITY ? steps.cheapest : 1;
    int spare_bits = SUM_BITS - ilogb(wf_max(steps.dearest / cheapest, 1) * length);
    int bits = wf_min_int(wf_max_int(spare_bits, fewest_bits + 1), most_bits);
    double quanta = cheapest * scale->per_cost;
    bool choose = quanta < ldexp(1, fewest_bits) || quanta >= ldexp(1, bits + SURPLUS_BITS);
    if (choose) {
        scale->per_cost = ldexp(1, bits - ilogb(cheapest));
    }
    double zero_below = steps.zeros > 0 ? cheapest * scale->per_cost / 4 : 0;
    bool changed = choose || zero_below != scale->zero_below;
    scale->zero_below = zero_below;
    return changed;
}
