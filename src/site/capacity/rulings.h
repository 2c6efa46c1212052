/* Branching on where farms go, once a subproblem's barns are settled. */
#ifndef WF_SITE_CAPACITY_RULINGS_H
#define WF_SITE_CAPACITY_RULINGS_H

#include "site/capacity/volume.h"

/* The open columns of a subproblem: the standing ones, and those that it has opened. */
static inline size_t wf_open_count(const wf_master *master, const wf_subproblem *node) {
    return master->problem->standing_count + node->opened_count;
}

static inline uint32_t wf_open_column(const wf_master *master, const wf_subproblem *node,
                                      size_t k) {
    size_t standing = master->problem->standing_count;
    return k < standing ? (uint32_t)k : node->opened[k - standing];
}

/* Sets to 0 the values of the farms that are kept from an open column, and returns the room that it
 * has beside those that must go there. The second puts the values back. */
double wf_apply_rulings(const wf_master *master, const wf_subproblem *node, uint32_t column,
                        double *values);
void wf_lift_rulings(const wf_subproblem *node, const double *originals, double *values);

/* Finds a farm and a column on which to split a subproblem that has no variables. If there is none,
 * it holds one siting, which is tried. */
bool wf_next_ruling(wf_master *master, const wf_volume *volume, const wf_subproblem *node,
                    wf_ruling *ruling, bool *found);

/* Gives one of two new copies of a subproblem a ruling, and the other its opposite. */
void wf_split_by_ruling(wf_subproblem *without, wf_subproblem *with, wf_ruling ruling);

#endif
