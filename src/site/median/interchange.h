/* Good sitings from a master, by swapping one barn at a time. */
#ifndef WF_SITE_MEDIAN_INTERCHANGE_H
#define WF_SITE_MEDIAN_INTERCHANGE_H

#include "site/median/subproblem.h"

/* Rounds a subproblem's shares to a siting and improves it, until `shakes` shakes in a row have
 * failed. Tries the result if it promises to beat the incumbent. Of a leaf it tries the one
 * siting. */
bool wf_interchange(wf_master *master, const wf_subproblem *node, size_t shakes, uint64_t *random);

#endif
