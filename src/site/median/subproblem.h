/* A node of branch and bound: the sitings that open some columns of the master and take the rest
 * from some free ones. It carries a solution of its relaxation, from which its children start. */
#ifndef WF_SITE_MEDIAN_SUBPROBLEM_H
#define WF_SITE_MEDIAN_SUBPROBLEM_H

#include "site/median/master.h"

/* A subproblem may demand a barn in each of this many groups of columns, one for each bit of a
 * word. A group acts as one more farm, which only its columns can serve, and has a multiplier after
 * those of the farms. */
enum { WF_GROUPS = 64 };

/* A column that is neither opened nor closed. */
typedef struct wf_variable {
    uint32_t column;
    uint64_t groups; /* a bit for each that it is in */
    double share;    /* its value in the linear relaxation, from 0 to 1; negative once fixed */
    double gain;     /* minus its Lagrangian reduced cost; see lagrangian.h */
} wf_variable;

typedef struct wf_subproblem {
    double bound; /* of the sitings in it that are below the cutoff */
    uint32_t *opened;
    size_t opened_count;
    wf_variable *variables;
    size_t variable_count;
    size_t variable_capacity;
    uint64_t groups; /* a bit for each that needs a barn */
    double *multipliers;
    double balance; /* between the steps of multipliers and of shares */

    /* Of the present multipliers and shares. */
    double dual_value;   /* the bound that the multipliers give */
    double primal_value; /* the loss of the shares; no multipliers give more */
    double threshold;    /* the least of the greatest gains, one for each barn left */
} wf_subproblem;

/* One with no variables yet, or NULL and a failure. */
wf_subproblem *wf_subproblem_create(const wf_master *master, size_t variable_capacity);
wf_subproblem *wf_subproblem_copy(const wf_master *master, const wf_subproblem *node);
void wf_subproblem_free(wf_subproblem *node);

/* Roughly the memory that it holds. */
size_t wf_subproblem_bytes(const wf_master *master, const wf_subproblem *node);

/* Gives the root a variable for each column past those that it has, which voids its bound. */
bool wf_subproblem_extend(wf_subproblem *root, const wf_master *master);

/* A variable that is fixed stays in place until wf_subproblem_compact. */
static inline void wf_fix_closed(wf_variable *variable) {
    variable->share = -1;
}

void wf_fix_open(wf_subproblem *node, wf_variable *variable);
void wf_subproblem_compact(wf_subproblem *node);

static inline size_t wf_barns_left(const wf_subproblem *node, const wf_master *master) {
    return master->problem->barns - node->opened_count;
}

/* Whether nothing is left to choose: no barns, or no more variables than barns. */
static inline bool wf_is_leaf(const wf_subproblem *node, const wf_master *master) {
    size_t left = wf_barns_left(node, master);
    return left == 0 || node->variable_count <= left;
}

#endif
