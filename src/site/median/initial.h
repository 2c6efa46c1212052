/* Where column generation starts: first columns, radii and multipliers. */
#ifndef WF_SITE_MEDIAN_INITIAL_H
#define WF_SITE_MEDIAN_INITIAL_H

#include "site/median/master.h"

/* The state of a slot. The first two are also the marks of allowed land. */
enum { WF_EXCLUDED = 0, WF_ELIGIBLE = 1, WF_IN_MASTER };

/* How many columns make a master of comfortable size. */
size_t wf_column_budget(const wf_problem *problem);

/* Adds a column for a slot, if it is eligible. */
bool wf_add_if_eligible(wf_master *master, uint8_t *states, wf_slot slot);

/* Adds about `wanted` columns: at farms, and evenly over the `eligible` slots. */
bool wf_add_initial_columns(wf_master *master, uint8_t *states, size_t eligible, size_t wanted);

/* Where the number of barns is free, adds ever more of them near farms that are served badly, for
 * as long as that pays. It shows about how many there should be. */
bool wf_add_barns_while_they_pay(wf_problem *problem);

/* These set each farm's radius, scale and first multiplier, and try random sitings on the way. */
bool wf_start_median_master(wf_master *master, double *multipliers);
bool wf_start_cover_master(wf_master *master, double *multipliers);

#endif
