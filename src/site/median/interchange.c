/* From a subproblem's shares to a siting that no few swaps improve. */
#include "site/median/interchange.h"

#include "site/median/swaps.h"

/* Without shakes, it stays within the core. */
static bool improve(wf_swaps *state, size_t shakes, double enough) {
    if (!wf_swaps_descend(state, state->core_count, 0)) {
        return false;
    }
    if (shakes == 0) {
        return true;
    }
    return wf_swaps_shake(state, shakes, enough) &&
           wf_swaps_descend(state, state->variable_count, 0);
}

/* The master may understate a siting's loss. Trying it widens the radii, and the search goes on
 * with a single shake, until a siting is as good as it promised. */
static bool seek_least_loss(wf_swaps *state, bool is_leaf, size_t shakes) {
    wf_master *master = state->master;
    for (;;) {
        if (!is_leaf &&
            !improve(state, shakes, wf_master_round_up(master, master->problem->bound))) {
            return false;
        }
        double promised = state->loss;
        if (promised >= master->problem->loss * (1 - WF_LOSS_ROUNDING)) {
            return true;
        }
        if (!wf_master_try(master, state->open, state->count)) {
            return false;
        }
        wf_swaps_evaluate(state);
        if (state->loss <= promised) {
            return true;
        }
        shakes = wf_min_size(shakes, 1);
    }
}

/* ---- Under a quota, where the loss in hand is the weight uncovered ---- */

/* Adds the columns that cover most of what is lacking for their cost (Chvatal 1979). */
static void complete_cover(wf_swaps *state, size_t candidates) {
    double spare = state->master->problem->spare_weight;
    while (state->loss > spare && state->count < state->most) {
        uint32_t best = 0;
        double least_price = INFINITY;
        for (size_t j = 0; j < candidates; j++) {
            uint32_t column = state->variables[j].column;
            double gain = wf_min(wf_swaps_gain(state, column), state->loss - spare);
            double price = gain > 0 ? state->master->columns[column].opening_cost / gain : INFINITY;
            best = price < least_price ? column : best;
            least_price = wf_min(price, least_price);
        }
        if (least_price == INFINITY) {
            return;
        }
        wf_swaps_add(state, best);
    }
}

/* Of the barns whose closing uncovers at most this weight, drops the one that covers least for its
 * cost. False if there is none. */
static bool drop_least_useful(wf_swaps *state, double most_uncovered) {
    size_t worst = state->count;
    double greatest_price = 0;
    for (size_t barn = state->fixed; barn < state->count; barn++) {
        double cost = state->master->columns[state->open[barn]].opening_cost;
        double price = cost / (state->closings[barn] +
                               WF_LOSS_ROUNDING * state->master->problem->total_weight);
        if (state->closings[barn] <= most_uncovered && price > greatest_price) {
            worst = barn;
            greatest_price = price;
        }
    }
    if (worst == state->count) {
        return false;
    }
    wf_swaps_drop(state, worst);
    return true;
}

/* Keeps the barns in hand if they meet the quota for less than the incumbent. */
static bool offer_cover(wf_swaps *state) {
    const wf_problem *problem = state->master->problem;
    if (state->loss > problem->spare_weight) {
        return true;
    }
    while (drop_least_useful(state, problem->spare_weight - state->loss)) {
    }
    return state->opening >= problem->loss ||
           wf_master_try(state->master, state->open, state->count);
}

/* Takes barns away until they cost less than the incumbent, and covers all that it can with that
 * budget, for as long as that meets the quota. */
static bool seek_cheapest_cover(wf_swaps *state, size_t shakes) {
    const wf_problem *problem = state->master->problem;
    complete_cover(state, state->core_count);
    complete_cover(state, shakes > 0 ? state->variable_count : 0);
    if (!offer_cover(state)) {
        return false;
    }
    for (double beaten = INFINITY; problem->loss < beaten && problem->bound < problem->loss;) {
        beaten = problem->loss;
        state->budget = beaten * (1 - WF_LOSS_ROUNDING);
        while (state->opening >= state->budget) {
            if (!drop_least_useful(state, INFINITY)) {
                return true;
            }
        }
        if (!improve(state, shakes, problem->spare_weight) || !offer_cover(state)) {
            return false;
        }
    }
    return true;
}

static bool search(wf_swaps *state, bool is_leaf, size_t shakes) {
    wf_swaps_evaluate(state);
    if (!state->master->problem->objective->has_quota) {
        return seek_least_loss(state, is_leaf, shakes);
    }
    return is_leaf ? offer_cover(state) : seek_cheapest_cover(state, shakes);
}

bool wf_interchange(wf_master *master, const wf_subproblem *node, size_t shakes, uint64_t *random) {
    wf_swaps state;
    bool ok = wf_swaps_open(&state, master, node, shakes > 0, random) &&
              search(&state, wf_is_leaf(node), shakes);
    wf_swaps_close(&state);
    return ok;
}
