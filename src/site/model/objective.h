/* All that differs between objectives. The table of them is in site/objectives.c.
 *
 * An objective is data where solvers need it for each farm or slot, and a function only where it is
 * called for a whole problem. */
#ifndef WF_SITE_MODEL_OBJECTIVE_H
#define WF_SITE_MODEL_OBJECTIVE_H

#include "site/model/loss.h"

typedef struct wf_problem wf_problem;
typedef struct wf_master wf_master;

/* Improves a problem's incumbent and bound, and leaves them valid if it is stopped. */
typedef bool wf_solver(wf_problem *problem);

typedef struct wf_objective_rules {
    /* The loss. */
    wf_loss_shape shape;
    bool minimax;  /* it is the worst farm's, not the sum of all */
    bool weighted; /* else each slot with farms weighs 1 */

    /* The farms' loss is held to a quota, and only opening costs count. */
    bool has_quota;

    /* The total, bound and gap that the caller sees are of the weight that is not lost. */
    bool maximizes;

    bool serves_all;   /* a farm that has weight and no barn makes the siting infeasible */
    bool pays_opening; /* opening costs can be added to its loss */

    /* The solvers. */
    wf_solver *start;         /* finds a first incumbent, if there is one */
    wf_solver *solve_one;     /* for one barn without capacities; the surface closes any gap */
    wf_solver *solve_several; /* from a first incumbent */
    double (*default_work)(const wf_problem *problem);

    /* The parts of column generation, for the objectives that use it. The reductions may be NULL.
     * Each clears the marks of slots or columns that some best siting does without. */
    bool (*start_master)(wf_master *master, double *multipliers);
    bool (*reduce_slots)(const wf_problem *problem, uint8_t *marks);
    bool (*reduce_columns)(const wf_master *master, bool *marks);
} wf_objective_rules;

/* NULL if there is no such objective. */
const wf_objective_rules *wf_rules_of_objective(wf_objective objective);

#endif
