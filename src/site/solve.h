/* The solvers. Each improves a problem's answer and bound, and leaves them valid if it stops. */
#ifndef WF_SITE_SOLVE_H
#define WF_SITE_SOLVE_H

#include "site/problem.h"

/* Any problem. Its loss stays infinite if it is infeasible, and its sites then serve what they can.
 */
bool wf_solve(wf_problem *problem);

/* The work that a bounded search may take. */
double wf_default_work(const wf_problem *problem);

/* The allowed slot with the least of `losses`, if that is finite. */
bool wf_least_slot(const wf_space *space, const double *losses, wf_slot *slot);

/* WF_SUM on a map with one barn and no existing ones. Gives up, unfinished, where a field for each
 * farm would be quicker. */
bool wf_site_one(wf_problem *problem);

/* WF_SUM or WF_COVER with one barn, on a point set whose costs are direct. */
bool wf_site_by_tangents(wf_problem *problem);

/* One barn, from its loss at every slot, which is left in the zeroed `losses`. Under WF_COVER that
 * is minus the weight that it covers. */
bool wf_site_by_surface(wf_problem *problem, double *losses);

/* WF_COVER, or WF_SUM once there is an answer. */
bool wf_site_several(wf_problem *problem);

/* The same through fewer farms, each standing for those around it. Seldom meets a small gap. */
bool wf_site_merged(wf_problem *problem, size_t farm_count);

/* WF_MAX, once there is an answer. */
bool wf_site_center(wf_problem *problem);

/* Looks for sites that put every farm within a cost, and offers them; or proves that there are
 * none, and raises the bound to that cost. Does neither if the work runs out. `critical` marks the
 * farms that have proved hard to serve, and carries over from call to call. */
bool wf_serve_within(wf_problem *problem, double within, bool *critical);

/* Finds a first answer that serves every farm, if there is one. */
bool wf_serve_all(wf_problem *problem);

#endif
