/* Exact arithmetic. Searches add weights: costs rounded once to a whole number of quanta, at least
 * one, and held in doubles. Equal routes then tie exactly, and no cycle is free. */
#ifndef WF_MAP_SCALE_H
#define WF_MAP_SCALE_H

#include "base/arithmetic.h"

#include <wayfield/map.h>

/* The editable state of a cell, a node or an edge. */
typedef struct wf_price {
    double cost;
    bool blocked;
} wf_price;

static inline double wf_price_now(wf_price price) {
    return price.blocked ? INFINITY : price.cost;
}

/* Bounds on the costs that a map holds, which edits may have left loose. */
typedef struct wf_cost_range {
    double cheapest; /* above 0; infinity while there is none */
    double dearest;
    double zeros; /* no more costs than this are 0 */
} wf_cost_range;

typedef struct wf_scale {
    double per_cost;         /* quanta in a cost of 1 */
    double least_weight;     /* no step weighs less */
    double zero_below;       /* a sum below this is made of steps that cost nothing */
    bool hides_steps;        /* a plain sum may be so large that a step does not change it */
    uint64_t epoch;          /* changes when unedited steps get other weights or meanings */
    uint64_t estimate_epoch; /* changes when the heuristic does */
} wf_scale;

static inline bool wf_cost_is_valid(double cost) {
    return cost == 0 || (cost >= WF_MIN_COST && cost <= WF_MAX_COST) || cost == INFINITY;
}

/* Explains why `cost`, found at `place`, is refused. */
wf_status wf_refuse_cost(double cost, const char *place, wf_error *error);

/* Whether a cost lies within the range as it is, as most edits' do. */
static inline bool wf_range_holds(const wf_cost_range *range, double cost) {
    return cost >= range->cheapest && cost <= range->dearest;
}

/* Widens the range to hold a valid cost. True if it grew enough to matter to the scale. */
bool wf_range_include(wf_cost_range *range, double cost);

/* Keeps the quantum while it is fine enough for steps in the range `steps` and leaves room for
 * exact sums of `length` of them, else chooses another. Where it cannot be both, it is fine enough.
 * True if sums have another meaning from now on. */
bool wf_scale_fit(wf_scale *scale, wf_cost_range steps, double length);

/* Times this, a sum from 2^52 up becomes one of the next two doubles; a smaller one gains under 1.
 */
#define WF_NEXT_UP (1 + 0x1p-52)

/* A sum after one more step. It is exact below 2^52, and above that it still rises, so that the
 * steps can be followed back. A step errs by at most 2^-51 of the sum, and no route has 2^30. */
static inline double wf_after_step(double g, double weight) {
    return wf_max(g + weight, g * WF_NEXT_UP);
}

static inline double wf_weigh(double quanta) {
    return wf_max(WF_ROUND(quanta), 1);
}

static inline double wf_scale_cost(const wf_scale *scale, double weight) {
    return weight < scale->zero_below ? 0 : weight / scale->per_cost;
}

/* A weight above that of every route within `max_cost`, give or take the fraction `slack`. */
static inline double wf_scale_bound(const wf_scale *scale, double max_cost, double slack) {
    return wf_max(floor(max_cost * scale->per_cost * (1 + slack)) + 1, scale->zero_below);
}

#endif
