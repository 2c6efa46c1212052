/* The gain of every slot of a map, without a column for each. */
#ifndef WF_SITE_MEDIAN_PRICING_H
#define WF_SITE_MEDIAN_PRICING_H

#include "site/model/problem.h"

/* Sets `gains`, for each slot, from one field for each farm that reaches only as far as its
 * multiplier. `*error` is how far any of them may be off. */
bool wf_price_slots(const wf_problem *problem, const double *multipliers, double *gains,
                    double *error);

#endif
