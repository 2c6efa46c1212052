/* A farm, and what it adds to the loss.
 *
 * Every objective is a loss to be made least. Under covering that is the weight left uncovered,
 * which makes it a p-median problem with costs of 0 and 1. These functions are for inner loops, so
 * they take the shape as a value that a loop can hold, and not through the table of objectives. */
#ifndef WF_SITE_MODEL_LOSS_H
#define WF_SITE_MODEL_LOSS_H

#include "site/model/oracle.h"

/* A demand point: all the caller's farms that share a slot or, with capacities, one of them. */
typedef struct wf_farm {
    wf_slot slot;
    uint32_t origin; /* the index of the first of the caller's */
    double weight;   /* above 0, unless it has a load that must be served */
    double load;     /* 0 without capacities */
    double fallback; /* the cost to the nearest existing barn, or infinity */
    double within;   /* under WF_LOSS_STEP, the cost up to which it is covered */
} wf_farm;

/* How a farm's loss grows with the cost to its nearest new barn. */
typedef enum wf_loss_shape {
    WF_LOSS_LINEAR, /* its weight times that cost, or times its fallback if that is less */
    WF_LOSS_STEP,   /* 0 if it is covered, else its weight */
} wf_loss_shape;

/* A farm with no route is not covered, even within an infinite cost. */
static inline bool wf_is_within(double cost, double within) {
    return cost <= within && cost < INFINITY;
}

static inline double wf_farm_loss(wf_loss_shape shape, const wf_farm *farm, double cost) {
    if (shape == WF_LOSS_STEP) {
        return wf_is_within(cost, farm->within) ? 0 : farm->weight;
    }
    double served = wf_min(cost, farm->fallback);
    return served < INFINITY ? farm->weight * served : INFINITY;
}

/* The cost past which a new barn is of no use to a farm. */
static inline double wf_farm_horizon(wf_loss_shape shape, const wf_farm *farm) {
    return shape == WF_LOSS_STEP ? farm->within : farm->fallback;
}

/* How fast its loss grows with the cost, up to the horizon. */
static inline double wf_farm_slope(wf_loss_shape shape, const wf_farm *farm) {
    return shape == WF_LOSS_STEP ? 0 : farm->weight;
}

/* A cost past which its loss is at least `loss`, or grows no more. */
static inline double wf_farm_range(wf_loss_shape shape, const wf_farm *farm, double loss) {
    return shape == WF_LOSS_STEP ? farm->within : loss / farm->weight;
}

#endif
