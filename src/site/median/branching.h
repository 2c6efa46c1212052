/* How a subproblem is split by its barns. */
#ifndef WF_SITE_MEDIAN_BRANCHING_H
#define WF_SITE_MEDIAN_BRANCHING_H

#include "site/median/subproblem.h"

/* Narrows two equal subproblems, which are no leaves, so that each siting stays in one of them.
 * `scratch` has room for a number for each farm. */
void wf_split_by_barns(const wf_master *master, wf_subproblem *without, wf_subproblem *with,
                       double *scratch);

#endif
