/* The solvers for several barns whose loss is a sum: the p-median, and covering as a case of it.
 *
 *     column_generation   the loop: relax, round, price; then branch
 *     initial             first columns, radii and multipliers
 *     master, fill        the restricted master problem, and its entries from fields
 *     subproblem          a node of the search, with its multipliers and shares
 *     lagrangian          the bound, variable fixing, and the core of columns
 *     primal_dual         steps on the linear relaxation of that core
 *     interchange, swaps  sitings, by local search
 *     pricing             the gain of every slot of the map
 *     contenders          the slots that a better siting could still have
 *     frontier, branching the few branches that are priced, and how a node is split
 *     branch_and_bound    the rest of the gap */
#ifndef WF_SITE_MEDIAN_MEDIAN_H
#define WF_SITE_MEDIAN_MEDIAN_H

#include "site/model/problem.h"

/* By column generation, from a first incumbent. Several problems must differ only in a rising
 * number of barns, and have no capacities. */
bool wf_solve_all_by_columns(wf_problem *problems, size_t count);

static inline bool wf_solve_by_columns(wf_problem *problem) {
    return wf_solve_all_by_columns(problem, 1);
}

#endif
