/* Fast interchange. Each farm knows its nearest and second nearest barn, and each barn what its
 * closing would cost, so one pass down a column prices its swap with every barn (Whitaker 1983;
 * Resende and Werneck 2007). A swap that gains is made at once (Schubert and Rousseeuw 2021).
 * Shaking, a few swaps at random, leads out of a local optimum. */
#include "site/median/interchange.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "site/tuning.h"

typedef struct service {
    double nearest; /* losses; the cap where there is no such barn */
    double second;
    uint32_t barn; /* the nearest; the count of barns where there is none */
} service;

typedef struct search {
    wf_master *master;
    uint64_t *random;
    wf_variable *variables; /* the subproblem's, the most promising first */
    size_t variable_count;
    size_t core_count; /* the first so many are tried most */

    size_t count;   /* of barns */
    size_t fixed;   /* the first ones stay */
    uint32_t *open; /* their columns */
    uint32_t *best;
    double loss;
    service *services;
    double *closings; /* for each barn, and one more: what closing it would add */
    double *rebates;  /* the same, how much of that the column in hand would spare */
    size_t cheapest;  /* the barn whose closing adds least */
} search;

static void find_services(search *state) {
    const wf_master *master = state->master;
    size_t farm_count = master->problem->farm_count;
    for (size_t i = 0; i < farm_count; i++) {
        state->services[i] = (service){master->caps[i], master->caps[i], (uint32_t)state->count};
    }
    size_t work = WF_WORK_SWAP_FARM * farm_count;
    for (size_t barn = 0; barn < state->count; barn++) {
        const wf_column *column = &master->columns[state->open[barn]];
        for (size_t k = 0; k < column->count; k++) {
            double loss = column->entries[k].loss;
            service *farm = &state->services[column->entries[k].index];
            double further = wf_max(loss, farm->nearest);
            farm->barn = loss < farm->nearest ? (uint32_t)barn : farm->barn;
            farm->second = wf_min(further, farm->second);
            farm->nearest = wf_min(loss, farm->nearest);
        }
        work += WF_WORK_SWAP_ENTRY * column->count;
    }
    master->problem->context->work += (double)work;
}

/* Works out all that follows from the open columns. */
static void evaluate(search *state) {
    find_services(state);
    memset(state->closings, 0, (state->count + 1) * sizeof *state->closings);
    double loss = 0;
    for (size_t i = 0; i < state->master->problem->farm_count; i++) {
        const service *farm = &state->services[i];
        loss += farm->nearest;
        state->closings[farm->barn] += farm->second - farm->nearest;
    }
    state->loss = loss;
    state->cheapest = state->fixed;
    for (size_t barn = state->fixed; barn < state->count; barn++) {
        if (state->closings[barn] < state->closings[state->cheapest]) {
            state->cheapest = barn;
        }
    }
}

typedef struct swap {
    size_t closing; /* the barn that makes way */
    double profit;
} swap;

static swap best_swap(search *state, uint32_t opening) {
    const wf_column *column = &state->master->columns[opening];
    double gain = 0;
    for (size_t k = 0; k < column->count; k++) {
        double loss = column->entries[k].loss;
        const service *farm = &state->services[column->entries[k].index];
        double saved = wf_positive_part(farm->nearest - loss);
        gain += saved;
        state->rebates[farm->barn] += wf_positive_part(farm->second - loss) - saved;
    }
    /* Only the barns of the column's farms have a rebate, so go through the shorter list. */
    size_t closing = state->cheapest;
    double least = state->closings[state->cheapest];
    bool by_barn = state->count <= column->count;
    size_t count = by_barn ? state->count : column->count;
    for (size_t k = 0; k < count; k++) {
        size_t barn = by_barn ? k : state->services[column->entries[k].index].barn;
        double added = state->closings[barn] - state->rebates[barn];
        state->rebates[barn] = 0;
        if (added < least && barn >= state->fixed && barn < state->count) {
            least = added;
            closing = barn;
        }
    }
    state->master->problem->context->work += WF_WORK_SWAP_ENTRY * (double)(column->count + count);
    return (swap){closing, gain - least};
}

static void make_swap(search *state, size_t closing, uint32_t opening) {
    assert(closing >= state->fixed && closing < state->count);
    state->open[closing] = opening;
    evaluate(state);
}

/* Goes round the first `count` variables, from `next` on, until none of them gains. */
static bool descend(search *state, size_t count, size_t next) {
    for (size_t idle = 0; idle < count; idle++) {
        uint32_t column = state->variables[next].column;
        next = next + 1 < count ? next + 1 : 0;
        swap best = best_swap(state, column);
        if (best.profit > WF_LOSS_ROUNDING * state->loss) {
            double before = state->loss;
            make_swap(state, best.closing, column);
            if (state->loss < before) {
                idle = 0;
            }
            if (!wf_keep_going(state->master->problem->context)) {
                return false;
            }
        }
    }
    return true;
}

static bool is_open(const search *state, uint32_t column) {
    for (size_t barn = 0; barn < state->count; barn++) {
        if (state->open[barn] == column) {
            return true;
        }
    }
    return false;
}

/* Forces a few columns of the core in, the more promising more often. */
static void shake(search *state) {
    int moves = 1 + (int)(WF_SHAKE_MOVES * wf_random(state->random));
    for (int move = 0; move < moves; move++) {
        double draw = wf_random(state->random);
        uint32_t column =
            state->variables[(size_t)(draw * draw * (double)state->core_count)].column;
        if (!is_open(state, column)) {
            make_swap(state, best_swap(state, column).closing, column);
        }
    }
}

/* Shakes and descends again and again, and keeps each outcome unless it is worse. */
static bool shake_repeatedly(search *state, size_t shakes) {
    const wf_master *master = state->master;
    const wf_problem *problem = master->problem;
    double allowance = WF_SHAKE_BASE_WORK + WF_SHAKE_ENTRY_WORK * (double)master->entry_count;
    double work_limit = fmin(problem->work_limit, wf_work_done(problem->context) + allowance);
    size_t bytes = state->count * sizeof *state->open;
    double least = state->loss;
    memcpy(state->best, state->open, bytes);
    for (size_t idle = 0; idle < shakes; idle++) {
        bool optimal = least <= wf_master_round_up(master, problem->bound);
        if (optimal || wf_work_done(problem->context) >= work_limit) {
            break;
        }
        shake(state);
        size_t first = (size_t)(wf_random(state->random) * (double)state->core_count);
        if (!descend(state, state->core_count, first)) {
            return false;
        }
        if (state->loss > least) {
            memcpy(state->open, state->best, bytes);
            evaluate(state);
            continue;
        }
        if (state->loss < least * (1 - WF_LOSS_ROUNDING)) {
            idle = 0;
        }
        least = state->loss;
        memcpy(state->best, state->open, bytes);
    }
    return true;
}

/* Without shakes, it stays within the core. */
static bool improve(search *state, size_t shakes) {
    if (!descend(state, state->core_count, 0)) {
        return false;
    }
    if (shakes == 0) {
        return true;
    }
    return shake_repeatedly(state, shakes) && descend(state, state->variable_count, 0);
}

static int most_promising_first(const void *a, const void *b) {
    const wf_variable *left = a;
    const wf_variable *right = b;
    if (left->share != right->share) {
        return WF_ORDER(right->share, left->share);
    }
    if (left->gain != right->gain) {
        return WF_ORDER(right->gain, left->gain);
    }
    return WF_ORDER(left->column, right->column);
}

/* Opens the columns with the greatest shares, and chooses the core. */
static void round_shares(search *state, const wf_subproblem *node, bool will_shake) {
    size_t count = state->variable_count;
    size_t left = state->count - state->fixed;
    memcpy(state->variables, node->variables, count * sizeof *state->variables);
    qsort(state->variables, count, sizeof *state->variables, most_promising_first);
    memcpy(state->open, node->opened, state->fixed * sizeof *state->open);
    for (size_t k = 0; k < left; k++) {
        state->open[state->fixed + k] = state->variables[k].column;
    }
    size_t with_share = 0;
    while (with_share < count && state->variables[with_share].share > 0) {
        with_share++;
    }
    size_t spare = will_shake ? WF_SPARE_COLUMNS_PER_BARN * left : 0;
    state->core_count = wf_min_size(with_share + spare, count);
}

/* The master may understate a siting's loss. Trying it widens the radii, and the search goes on
 * with a single shake, until a siting is as good as it promised. */
static bool run_search(search *state, const wf_subproblem *node, size_t shakes) {
    wf_master *master = state->master;
    round_shares(state, node, shakes > 0);
    for (;;) {
        evaluate(state);
        if (!wf_is_leaf(node, master) && !improve(state, shakes)) {
            return false;
        }
        double promised = state->loss;
        if (promised >= master->problem->loss * (1 - WF_LOSS_ROUNDING)) {
            return true;
        }
        if (!wf_master_try(master, state->open, state->count)) {
            return false;
        }
        evaluate(state);
        if (state->loss <= promised) {
            return true;
        }
        shakes = wf_min_size(shakes, 1);
    }
}

bool wf_interchange(wf_master *master, const wf_subproblem *node, size_t shakes, uint64_t *random) {
    const wf_problem *problem = master->problem;
    wf_context *context = problem->context;
    size_t count = wf_min_size(node->opened_count + node->variable_count, problem->barns);
    search state = {
        .master = master,
        .variables = wf_context_allocate(context, node->variable_count, sizeof *state.variables),
        .variable_count = node->variable_count,
        .count = count,
        .fixed = node->opened_count,
        .open = wf_context_allocate(context, 2 * count, sizeof *state.open),
        .services = wf_context_allocate(context, problem->farm_count, sizeof *state.services),
        .closings = wf_context_allocate(context, 2 * (count + 1), sizeof *state.closings),
    };
    bool ok = state.variables && state.open && state.services && state.closings;
    if (ok) {
        state.random = random;
        state.best = state.open + count;
        state.rebates = state.closings + count + 1;
        ok = run_search(&state, node, shakes);
    }
    wf_free(state.variables);
    wf_free(state.open);
    wf_free(state.services);
    wf_free(state.closings);
    return ok;
}
