/* The Lagrangian relaxation with capacities: the gains of columns, and steps of the multipliers. */
#ifndef WF_SITE_CAPACITY_VOLUME_H
#define WF_SITE_CAPACITY_VOLUME_H

#include "site/capacity/knapsack.h"
#include "site/median/primal_dual.h"

typedef struct wf_volume wf_volume;

/* It takes the rows and the columns from `core`, and tells that what is unserved. NULL and a
 * failure if memory runs out. */
wf_volume *wf_volume_create(wf_primal_dual *core, wf_master *master);
void wf_volume_free(wf_volume *volume);

/* The gain of a column that is not open yet, on any thread. Notes its price. */
double wf_packed_gain(wf_volume *volume, wf_column *column, const double *multipliers, int worker);

/* That of all a subproblem's open columns, the standing ones too, under its rulings. */
double wf_open_gain(wf_volume *volume, const wf_subproblem *node);

/* Moves a subproblem's multipliers and the shares of the core toward their best, and sets its
 * primal value to what more steps might reach. Rounds count from 1 for each subproblem. */
bool wf_volume_run(wf_volume *volume, wf_subproblem *node, bool prunes, int round);

/* What the last run says of a farm. */
typedef struct wf_leaning {
    uint32_t column; /* that took it most; WF_NO_BARN if none did */
    double loss;     /* there */
    double share;    /* of the steps in which it did */
} wf_leaning;

const wf_leaning *wf_volume_leanings(const wf_volume *volume);

#endif
