/* Primal-dual steps on the linear relaxation of a core of a few columns. */
#ifndef WF_SITE_MEDIAN_PRIMAL_DUAL_H
#define WF_SITE_MEDIAN_PRIMAL_DUAL_H

#include "site/median/subproblem.h"

typedef struct wf_core_column {
    double mobility; /* how freely its share moves */
    double step;
    double opening_cost;
    double previous_gain;
    double target; /* its next share, before the projection */
    double share_sum;
    wf_variable *variable;
} wf_core_column;

typedef struct wf_primal_dual {
    const wf_master *master;
    size_t row_count; /* farms, then groups */
    double *caps;     /* for each row; the caller sets these */
    double *scales;

    size_t *starts; /* of each row, and one more */
    wf_entry *entries;
    size_t entry_capacity;
    double *steps; /* for each row */
    double *multiplier_sums;
    double *old_multipliers;
    double *unserved; /* out: the share of each row that no column serves */

    wf_core_column *columns; /* the caller lists these by their `variable` */
    size_t column_count;
    size_t column_capacity;
    double *shares; /* and, after them, the gains */
    size_t share_capacity;
    double price;    /* of a barn, at the last step: the multiplier of the sum of the shares */
    double rate;     /* under a quota, the price of a unit of the weight that is spared */
    double constant; /* the loss that the subproblem has settled; the caller sets it */
} wf_primal_dual;

/* Close it whatever happens. */
bool wf_primal_dual_open(wf_primal_dual *core, const wf_master *master);
void wf_primal_dual_close(wf_primal_dual *core);

/* Moves a subproblem's multipliers and the shares of the core toward their best, and sets its
 * primal value. The core must have at least as many columns as there are barns owed. */
bool wf_primal_dual_run(wf_primal_dual *core, wf_subproblem *node, int steps);

#endif
