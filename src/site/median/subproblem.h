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

/* What a column gains from its groups. */
static inline double wf_group_gain(uint64_t groups, const double *group_multipliers) {
    double gain = 0;
    for (; groups; groups &= groups - 1) {
        gain += group_multipliers[__builtin_ctzll(groups)];
    }
    return gain;
}

/* With capacities: that a farm goes to an open column, or that it does not. */
typedef struct wf_ruling {
    double loss; /* if it does */
    uint32_t farm;
    uint32_t column;
    bool goes;
} wf_ruling;

typedef struct wf_subproblem {
    double bound; /* of the sitings in it that are below the cutoff */
    size_t least_barns;
    size_t most_barns;
    uint32_t *opened;
    size_t opened_count;
    wf_ruling *rulings;
    size_t ruling_count;
    wf_variable *variables;
    size_t variable_count;
    size_t variable_capacity;
    uint64_t groups; /* a bit for each that needs a barn */
    double *multipliers;
    double balance; /* between the steps of multipliers and of shares */

    /* Of the present multipliers and shares. */
    double dual_value;   /* the bound that the multipliers give */
    double primal_value; /* the loss of the shares; no multipliers give more */
    wf_choice chosen;    /* the greatest gains, which the dual value has been lowered by */
} wf_subproblem;

/* These give NULL and a failure if memory runs out. The root has no variables yet, and a copy has
 * room for one more ruling. */
wf_subproblem *wf_subproblem_root(const wf_master *master);
wf_subproblem *wf_subproblem_copy(const wf_master *master, const wf_subproblem *node);
void wf_subproblem_free(wf_subproblem *node);

/* Roughly the memory that it holds. */
size_t wf_subproblem_bytes(const wf_master *master, const wf_subproblem *node);

/* Adds a variable for each column from `first` on, which voids the bound. */
bool wf_subproblem_extend(wf_subproblem *node, const wf_master *master, size_t first);

/* A variable that is fixed stays in place until wf_subproblem_compact. */
static inline void wf_fix_closed(wf_variable *variable) {
    variable->share = -1;
}

void wf_fix_open(wf_subproblem *node, wf_variable *variable);
void wf_subproblem_compact(wf_subproblem *node);

/* How many more barns it may open, and must. */
static inline size_t wf_barns_left(const wf_subproblem *node) {
    return node->most_barns - node->opened_count;
}

static inline size_t wf_barns_owed(const wf_subproblem *node) {
    size_t owed = node->least_barns - wf_min_size(node->opened_count, node->least_barns);
    return wf_min_size(owed, node->variable_count);
}

/* Whether no choice of barns is left. */
static inline bool wf_is_leaf(const wf_subproblem *node) {
    return wf_barns_left(node) == 0 || node->variable_count == wf_barns_owed(node);
}

/* The sum of the shares. */
double wf_open_shares(const wf_subproblem *node);

/* Copies the variables, the greatest share first and then the greatest gain, and returns how many
 * have a share. */
size_t wf_sort_variables(const wf_subproblem *node, wf_variable *sorted);

/* Lists the opened columns and as many of the sorted variables as the shares add up to. Returns
 * their number. */
size_t wf_round_shares(const wf_subproblem *node, const wf_variable *sorted, uint32_t *columns);

#endif
