/* Branch and bound over the columns of a table. */
#ifndef WF_SITE_BRANCH_H
#define WF_SITE_BRANCH_H

#include "site/relax.h"

/* Searches a branch, and frees it, until the problem is finished. No siting outside the branch may
 * have a loss below `outside`. */
bool wf_branch_and_bound(wf_table *table, wf_relaxer *relaxer, wf_branch *root, double outside);

#endif
