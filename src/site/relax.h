/* The Lagrangian bound of a table (Narula, Ogbu and Samuelsson 1977).
 *
 * Give each farm a multiplier no greater than its cap, and let a column's gain be the sum of what
 * the multipliers exceed its entries by. No siting has a loss below the sum of the multipliers less
 * the p greatest gains. That holds for any multipliers; how they were found only decides how tight
 * it is. The best ones belong to the linear relaxation, in which columns are open by shares. */
#ifndef WF_SITE_RELAX_H
#define WF_SITE_RELAX_H

#include "site/table.h"

/* A branch may demand a barn in each of this many groups of columns. A group acts as one more farm,
 * which only its columns can serve, and has a multiplier after those of the farms. */
enum { WF_GROUPS = 64 };

/* A column that may still be opened. */
typedef struct wf_choice {
    uint32_t column;
    uint64_t groups; /* a bit for each that it is in */
    double share;
    double gain;
} wf_choice;

/* The sitings that open some columns and take the rest from some choices. */
typedef struct wf_branch {
    double bound; /* of the sitings in it that are below the cutoff */
    uint32_t *opened;
    size_t opened_count;
    wf_choice *choices;
    size_t choice_count;
    size_t choice_capacity;
    uint64_t groups; /* a bit for each that needs a barn */
    double *multipliers;
    double balance; /* between the steps of multipliers and of shares */

    /* Of the present multipliers and shares. */
    double value;     /* the bound that the multipliers give */
    double threshold; /* the least of the greatest gains, one for each barn left */
    double estimate;  /* the loss of the shares; no multipliers give more */
} wf_branch;

/* An empty branch, or NULL and a failure. */
wf_branch *wf_branch_create(const wf_table *table, size_t choice_capacity);
void wf_branch_free(wf_branch *branch);

/* Makes a choice of each column past those that the branch has. */
bool wf_branch_extend(wf_branch *branch, const wf_table *table);

/* Opens a choice. It stays in place with its share negative, until wf_branch_compact. */
void wf_branch_open(wf_branch *branch, wf_choice *choice);
void wf_branch_compact(wf_branch *branch);

/* Whether nothing is left to choose: no barns, or no more choices than barns. */
static inline bool wf_branch_is_leaf(const wf_branch *branch, const wf_table *table) {
    size_t left = table->problem->barns - branch->opened_count;
    return left == 0 || branch->choice_count <= left;
}

typedef struct wf_effort {
    double tolerance; /* enough once the estimate is this near the value */
    double haste;     /* or within this many times what the estimate falls short of the cutoff */
    int rounds;       /* at most */
    bool prune; /* fix the choices that the cutoff decides, and leave once it is out of reach */
} wf_effort;

/* Working memory for one table. */
typedef struct wf_relaxer wf_relaxer;

wf_relaxer *wf_relaxer_create(wf_table *table);
void wf_relaxer_free(wf_relaxer *relaxer);

/* Improves a branch's multipliers and shares, and raises its bound. Widens the radii that hold the
 * bound back. */
bool wf_relax(wf_relaxer *relaxer, wf_branch *branch, wf_effort effort);

#endif
