/* The solvers for one barn. Each ends at a proof, unless it says otherwise. */
#ifndef WF_SITE_SINGLE_SINGLE_H
#define WF_SITE_SINGLE_SINGLE_H

#include "site/model/problem.h"

/* The 1-median from fields, with no existing barns. Gives up, with a gap, where the surface would
 * be quicker. */
bool wf_solve_by_landmarks(wf_problem *problem);

/* The 1-median or covering, where the oracle has points. */
bool wf_solve_by_tangents(wf_problem *problem);

/* The 1-center, with any oracle. */
bool wf_solve_one_center(wf_problem *problem);

/* Any objective, from its loss at every slot, which is left in the zeroed `surface`. A loss in
 * steps is left as minus the weight covered, so that a small one is not the difference of large
 * sums. */
bool wf_solve_by_surface(wf_problem *problem, double *surface);

/* The allowed slot with the least of `values`, if that is finite. */
bool wf_least_slot(const wf_oracle *oracle, const double *values, wf_slot *slot);

#endif
