/* A siting among the columns of a master without capacities, and the moves of local search on it:
 * to swap a barn, to add one and to drop one. */
#ifndef WF_SITE_MEDIAN_SWAPS_H
#define WF_SITE_MEDIAN_SWAPS_H

#include "site/median/subproblem.h"

typedef struct wf_service_of_farm {
    double nearest; /* losses; the cap where there is no such barn */
    double second;
    uint32_t barn; /* the nearest; the count of barns where there is none */
} wf_service_of_farm;

typedef struct wf_swaps {
    wf_master *master;
    uint64_t *random;
    wf_variable *variables; /* the subproblem's, the most promising first */
    size_t variable_count;
    size_t core_count; /* the first so many are tried most */

    uint32_t *open; /* the barns' columns */
    size_t count;
    size_t fixed; /* the first ones stay */
    size_t least;
    size_t most;

    /* Under a quota opening costs are no part of the loss, but must stay below this. Otherwise it
     * is infinite. */
    double budget;

    /* Set by wf_swaps_evaluate. */
    double loss;
    double opening;
    wf_service_of_farm *services;
    double *closings; /* for each barn, and one more: what closing it would add to the loss */
    size_t cheapest;  /* the barn whose closing adds least */

    double *rebates; /* how much of each closing the column in hand would spare */
    uint32_t *best;  /* the open columns to come back to */
} wf_swaps;

/* Starts from the rounded shares of a subproblem. Close it whatever happens. */
bool wf_swaps_open(wf_swaps *state, wf_master *master, const wf_subproblem *node, bool will_shake,
                   uint64_t *random);

/* The same with no variables and no barns yet. */
bool wf_swaps_open_empty(wf_swaps *state, wf_master *master, size_t most);
void wf_swaps_close(wf_swaps *state);

/* Works out all that follows from the open columns. The moves do so themselves. */
void wf_swaps_evaluate(wf_swaps *state);

/* What the farms would gain from one more barn. */
double wf_swaps_gain(const wf_swaps *state, uint32_t column);

/* Makes a column's best move if that adds less than `allowance` to the loss, and says so. */
bool wf_swaps_try(wf_swaps *state, uint32_t column, double allowance);

void wf_swaps_add(wf_swaps *state, uint32_t column);
void wf_swaps_drop(wf_swaps *state, size_t barn);

/* Goes round the first `count` variables, from `next` on, until no move gains. */
bool wf_swaps_descend(wf_swaps *state, size_t count, size_t next);

/* Shakes and descends until so many shakes in a row have failed, or the loss is down to `enough`.
 */
bool wf_swaps_shake(wf_swaps *state, size_t shakes, double enough);

#endif
