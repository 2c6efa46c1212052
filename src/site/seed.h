/* Where the search for several barns starts: candidates, radii and a first answer. */
#ifndef WF_SITE_SEED_H
#define WF_SITE_SEED_H

#include "site/relax.h"

/* What is known of each slot. */
enum { WF_BARRED, WF_ELIGIBLE, WF_IN_TABLE };

/* How many columns make a table of comfortable size. */
size_t wf_column_budget(const wf_problem *problem);

/* Adds a column for a slot, if it is eligible. */
bool wf_nominate(wf_table *table, uint8_t *standings, wf_slot slot);

/* Adds about `wanted` columns: at farms, and evenly over the `eligible` slots. */
bool wf_seed_columns(wf_table *table, uint8_t *standings, size_t eligible, size_t wanted);

/* Tries a few random sitings, keeps the best, and takes from them each farm's radius, scale and
 * first multiplier. */
bool wf_seed_radii(wf_table *table, double *multipliers);

#endif
