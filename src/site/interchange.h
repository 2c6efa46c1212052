/* Good sitings from a table, by swapping one barn at a time. */
#ifndef WF_SITE_INTERCHANGE_H
#define WF_SITE_INTERCHANGE_H

#include "site/relax.h"

/* Rounds a branch's shares to a siting and improves it, shaking it loose `shakes` times. Offers the
 * result if it promises to beat the best so far. Of a leaf it tries the one siting. */
bool wf_improve(wf_table *table, const wf_branch *branch, size_t shakes, uint64_t *random);

#endif
