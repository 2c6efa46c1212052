/* The top of the search tree, while the master still lacks slots: branch and price.
 *
 * A relaxation with a gap of its own leaves so many slots in contention that they cannot all become
 * columns. A few splits close that gap. So they are made first, on groups of slots of the whole
 * map, and all their branches are priced at once, from the same fields.
 *
 * Invariant: every siting that beats the cutoff is in a branch, and uses no excluded slot. */
#ifndef WF_SITE_MEDIAN_FRONTIER_H
#define WF_SITE_MEDIAN_FRONTIER_H

#include "site/median/rounding.h"

/* A bit for each group. */
typedef uint32_t wf_slot_groups;

typedef struct wf_branch {
    wf_subproblem *node; /* has no column opened or closed but by its groups */
    wf_slot_groups closed;
    size_t columns_seen; /* later columns have no variable yet */
    double bound;        /* over all slots */
    double priced_value; /* the same from the last pricing alone, and not rounded */
} wf_branch;

typedef struct wf_frontier {
    wf_problem *problem;
    wf_branch *branches;
    size_t count;
    size_t capacity;
    wf_slot_groups *groups; /* that each slot is in; NULL while there are none */
    int group_count;
    double outside; /* the least loss of a siting in no branch */
} wf_frontier;

/* With one branch, the root, which has no variables yet. Close it whatever happens. */
bool wf_frontier_open(wf_frontier *frontier, const wf_master *master);
void wf_frontier_close(wf_frontier *frontier);

static inline wf_slot_groups wf_groups_of_slot(const wf_frontier *frontier, wf_slot slot) {
    return frontier->groups ? frontier->groups[slot] : 0;
}

/* Gives each branch a variable for each new column that it does not close. */
bool wf_frontier_extend(wf_frontier *frontier, const wf_master *master);

/* Splits the branches whose relaxation cannot reach the cutoff, and solves their parts, while they
 * are few enough. */
bool wf_frontier_grow(wf_frontier *frontier, wf_rounding *rounding, wf_effort effort);

/* Drops every branch. */
void wf_frontier_clear(wf_frontier *frontier);

/* Puts one root in place of the branches, once the slots that do not beat the cutoff are excluded.
 */
bool wf_frontier_merge(wf_frontier *frontier, const wf_master *master);

/* Renumbers the root's columns, for wf_master_retain. */
void wf_frontier_retain(wf_frontier *frontier, const bool *marks);

/* Drops the branches whose bound has reached the cutoff, and raises the problem's. */
void wf_frontier_prune(wf_frontier *frontier);

#endif
