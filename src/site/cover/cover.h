/* Covering, and the questions that come down to it. Maximal covering itself is solved as a
 * p-median problem (median/), with the reductions of dominance.h. */
#ifndef WF_SITE_COVER_COVER_H
#define WF_SITE_COVER_COVER_H

#include "site/model/problem.h"

/* A first incumbent for maximal covering: the site nearest one farm. */
bool wf_cover_one_farm(wf_problem *problem);

/* Finds an incumbent that serves every farm. If there is none, the sites serve what they can. */
bool wf_find_feasible(wf_problem *problem);

/* Adds barns to some sites until the farms are served or no more may be. That becomes the incumbent
 * if it is better, or if there is none: then its loss may be infinite. Without capacities it meets
 * a quota if anything does. */
bool wf_serve_greedily(wf_problem *problem, const wf_slot *given, size_t given_count);
bool wf_meet_quota(wf_problem *problem);

/* Looks for sites that put every farm within a cost, and tries them; or proves that there are
 * none, and raises the bound to that cost. Does neither if the work runs out. `critical` marks the
 * farms that have proved hard to serve, and carries over from call to call. */
bool wf_cover_all(wf_problem *problem, double within, bool *critical);

/* The fewest barns that cover every farm, from a first incumbent. Not with capacities. */
bool wf_solve_by_critical_farms(wf_problem *problem);

/* Improves the p-center's incumbent by local search, with so many moves for each barn in each
 * stage. Not with capacities. */
bool wf_ease_worst_cost(wf_problem *problem, size_t moves, uint64_t *random);

/* The p-center for several barns, from a first incumbent. */
bool wf_solve_p_center(wf_problem *problem);

#endif
