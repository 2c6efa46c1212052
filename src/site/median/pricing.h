/* The gain of every slot of a map, without a column for each. */
#ifndef WF_SITE_MEDIAN_PRICING_H
#define WF_SITE_MEDIAN_PRICING_H

#include "site/median/master.h"

/* What the farms bid for a barn, and what each slot would gain by that. */
typedef struct wf_bids {
    const double *multipliers;
    double price;  /* that they pay for a unit of their load */
    double *gains; /* for each slot, made by wf_price_slots; the caller frees it */
} wf_bids;

/* Adds up the gains of several bids from one field for each farm, which reaches only as far as its
 * greatest. `wanted` is NULL, or marks the patches to add up. `*error` is how far any gain may be
 * off. */
bool wf_price_slots(const wf_problem *problem, wf_bids *bids, size_t count, const bool *wanted,
                    double *error);

/* The same for one, with capacities. It may overstate a gain. */
bool wf_price_room(const wf_master *master, wf_bids *bids, const bool *wanted, double *error);

#endif
