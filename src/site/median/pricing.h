/* The gain of every slot of a map, without a column for each. */
#ifndef WF_SITE_MEDIAN_PRICING_H
#define WF_SITE_MEDIAN_PRICING_H

#include "site/median/subproblem.h"

/* Sets `gains`, for each slot, from one field for each farm that reaches only as far as its
 * multiplier. `*error` is how far any of them may be off. With capacities, the gain of a slot that
 * has no column may be overstated. */
bool wf_price_slots(const wf_master *master, const wf_subproblem *root, double *gains,
                    double *error);

#endif
