/* The choice of solver. The objective narrows it, and the oracle and the problem's size decide. */
#ifndef WF_SITE_SOLVE_H
#define WF_SITE_SOLVE_H

#include "site/model/problem.h"

/* Any problem, with an incumbent or without. Its loss stays infinite if it is infeasible, and its
 * sites then serve what they can. */
bool wf_solve(wf_problem *problem);

/* How many of the next numbers of barns, from the problem's own and no more than `wanted`, are best
 * solved together. It may give the problem an incumbent. */
bool wf_count_together(wf_problem *problem, size_t wanted, size_t *count);

/* Opens and solves so many problems, with one more barn each, from the incumbent of the first of
 * them. Close them whatever happens. */
bool wf_solve_together(const wf_problem *first, wf_problem *problems, size_t count);

/* The entries of the table of objectives that have a choice to make. */
bool wf_solve_one_median(wf_problem *problem);
bool wf_solve_one_cover(wf_problem *problem);
bool wf_solve_p_median(wf_problem *problem);
bool wf_solve_fewest(wf_problem *problem);

/* The work that a search for several barns may take, if it may give up. */
double wf_p_median_work(const wf_problem *problem);
double wf_p_center_work(const wf_problem *problem);

#endif
