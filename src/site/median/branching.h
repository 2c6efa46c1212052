/* How a subproblem is split by its barns. */
#ifndef WF_SITE_MEDIAN_BRANCHING_H
#define WF_SITE_MEDIAN_BRANCHING_H

#include "site/median/subproblem.h"

typedef struct wf_split {
    size_t count; /* of further barns: at most so many, or more; SIZE_MAX to split on a group */
    size_t pivot; /* a variable */
    double least_similarity; /* of the group's other columns; above 1 if it has none */
} wf_split;

/* For a subproblem that is no leaf. A column's similarity is the share of the pivot's gain that it
 * has in common with it. */
bool wf_choose_split(const wf_master *master, const wf_subproblem *node, wf_split *split);

void wf_split_by_count(wf_split split, wf_subproblem *without, wf_subproblem *with);

/* Chooses a split, and narrows two copies of the subproblem by it. */
bool wf_split_by_barns(const wf_master *master, const wf_subproblem *node, wf_subproblem *without,
                       wf_subproblem *with);

#endif
