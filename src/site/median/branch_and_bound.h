/* Branch and bound over the columns of a master. */
#ifndef WF_SITE_MEDIAN_BRANCH_AND_BOUND_H
#define WF_SITE_MEDIAN_BRANCH_AND_BOUND_H

#include "site/median/rounding.h"

/* Searches a subproblem, and frees it, until the problem is finished. No siting outside it may have
 * a loss below `outside`. */
bool wf_branch_and_bound(wf_rounding *rounding, wf_subproblem *root, double outside);

#endif
