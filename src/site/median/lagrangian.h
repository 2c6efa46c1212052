/* The Lagrangian bound of a subproblem (Narula, Ogbu and Samuelsson 1977).
 *
 * Give each farm a multiplier no greater than its cap, and let a column's gain be the sum of what
 * the multipliers exceed its entries by. No siting has a loss below the sum of the multipliers less
 * the p greatest gains. That holds for any multipliers; how they were found only decides how tight
 * it is. The best ones belong to the linear relaxation, in which columns are open by shares.
 *
 * A column's opening cost comes off its gain, and where the number of barns is free every positive
 * gain counts. With capacities a gain is that of the best farms that fit, a knapsack, and the
 * multipliers come from capacity/volume.h. A quota is one more knapsack: of the farms spared. */
#ifndef WF_SITE_MEDIAN_LAGRANGIAN_H
#define WF_SITE_MEDIAN_LAGRANGIAN_H

#include "site/median/subproblem.h"

/* When to stop. With all of it 0, the multipliers are only evaluated. */
typedef struct wf_effort {
    double tolerance;  /* enough once the primal value is this near the dual value */
    double impatience; /* or within this many times what it falls short of the cutoff */
    int rounds;        /* at most */
    bool prune; /* fix the variables that the cutoff decides, and leave once the bound is there */
} wf_effort;

/* Working memory for one master. */
typedef struct wf_lagrangian wf_lagrangian;

wf_lagrangian *wf_lagrangian_create(wf_master *master);
void wf_lagrangian_free(wf_lagrangian *solver);

/* With capacities, what the last steps say of where each farm goes; else NULL. */
const struct wf_volume *wf_lagrangian_volume(const wf_lagrangian *solver);

/* Improves a subproblem's multipliers and shares, and raises its bound. Widens the radii that hold
 * the bound back. */
bool wf_lagrangian_solve(wf_lagrangian *solver, wf_subproblem *node, wf_effort effort);

#endif
