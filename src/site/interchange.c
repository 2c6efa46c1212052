/* Fast interchange. Each farm knows its nearest and second nearest barn, and each barn what its
 * closing would cost, so one pass down a column prices its swap with every barn (Whitaker 1983;
 * Resende and Werneck 2007). A swap that gains is made at once (Schubert and Rousseeuw 2021). */
#include "site/interchange.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

typedef struct service {
    double nearest; /* losses; the cap where there is no such barn */
    double second;
    uint32_t barn; /* the nearest; the count of barns where there is none */
} service;

typedef struct search {
    wf_table *table;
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

static void assign(search *state) {
    const wf_table *table = state->table;
    size_t farm_count = table->problem->farm_count;
    for (size_t i = 0; i < farm_count; i++) {
        state->services[i] = (service){table->caps[i], table->caps[i], (uint32_t)state->count};
    }
    size_t work = 4 * farm_count;
    for (size_t barn = 0; barn < state->count; barn++) {
        const wf_column *column = &table->columns[state->open[barn]];
        for (size_t e = 0; e < column->count; e++) {
            double loss = column->entries[e].loss;
            service *farm = &state->services[column->entries[e].index];
            double further = loss > farm->nearest ? loss : farm->nearest;
            farm->barn = loss < farm->nearest ? (uint32_t)barn : farm->barn;
            farm->second = further < farm->second ? further : farm->second;
            farm->nearest = loss < farm->nearest ? loss : farm->nearest;
        }
        work += 2 * column->count;
    }
    memset(state->closings, 0, (state->count + 1) * sizeof *state->closings);
    double total = 0;
    for (size_t i = 0; i < farm_count; i++) {
        const service *farm = &state->services[i];
        total += farm->nearest;
        state->closings[farm->barn] += farm->second - farm->nearest;
    }
    state->loss = total;
    state->cheapest = state->fixed;
    for (size_t barn = state->fixed; barn < state->count; barn++) {
        if (state->closings[barn] < state->closings[state->cheapest]) {
            state->cheapest = barn;
        }
    }
    table->problem->space->work += (double)work;
}

/* What the best swap with a column would gain, and the barn that would close. */
static double price_swap(search *state, uint32_t index, size_t *closing) {
    const wf_column *column = &state->table->columns[index];
    double gain = 0;
    for (size_t e = 0; e < column->count; e++) {
        double loss = column->entries[e].loss;
        const service *farm = &state->services[column->entries[e].index];
        double saved = wf_positive(farm->nearest - loss);
        gain += saved;
        state->rebates[farm->barn] += wf_positive(farm->second - loss) - saved;
    }
    *closing = state->cheapest;
    double least = state->closings[state->cheapest];
    bool by_barn = state->count <= column->count;
    size_t count = by_barn ? state->count : column->count;
    for (size_t k = 0; k < count; k++) {
        size_t barn = by_barn ? k : state->services[column->entries[k].index].barn;
        double added = state->closings[barn] - state->rebates[barn];
        state->rebates[barn] = 0;
        if (added < least && barn >= state->fixed && barn < state->count) {
            least = added;
            *closing = barn;
        }
    }
    state->table->problem->space->work += 2 * (double)(column->count + count);
    return gain - least;
}

static bool is_open(const search *state, uint32_t column) {
    for (size_t barn = 0; barn < state->count; barn++) {
        if (state->open[barn] == column) {
            return true;
        }
    }
    return false;
}

/* Swaps until none of the choices gains. */
static bool descend(search *state, const wf_choice *choices, size_t count, size_t first) {
    for (size_t k = first, idle = 0; idle < count; k = k + 1 < count ? k + 1 : 0, idle++) {
        size_t closing = 0;
        if (price_swap(state, choices[k].column, &closing) > 1e-12 * state->loss) {
            double before = state->loss;
            state->open[closing] = choices[k].column;
            assign(state);
            idle = state->loss < before ? 0 : idle;
            if (!wf_go_on(state->table->problem->space)) {
                return false;
            }
        }
    }
    return true;
}

/* Forces a few choices in, descends, and keeps the outcome unless it is worse. */
static bool shake(search *state, const wf_choice *core, size_t count, size_t shakes,
                  uint64_t *random) {
    const wf_table *table = state->table;
    const wf_problem *problem = table->problem;
    /* On a large table, no more work than a few rounds of the relaxation. */
    double allowance = 1e8 + 30 * (double)table->entry_count;
    double work_limit = fmin(problem->work_limit, wf_work_done(problem->space) + allowance);
    size_t bytes = state->count * sizeof *state->open;
    double least = state->loss;
    memcpy(state->best, state->open, bytes);
    for (size_t idle = 0; idle < shakes && least > wf_table_round_up(table, problem->bound) &&
                          wf_work_done(problem->space) < work_limit;
         idle++) {
        int moves = 1 + (int)(4 * wf_random(random));
        for (int move = 0; move < moves; move++) {
            double draw = wf_random(random);
            uint32_t column = core[(size_t)(draw * draw * (double)count)].column;
            size_t closing = 0;
            if (!is_open(state, column)) {
                price_swap(state, column, &closing);
                state->open[closing] = column;
                assign(state);
            }
        }
        if (!descend(state, core, count, (size_t)(wf_random(random) * (double)count))) {
            return false;
        }
        if (state->loss > least) {
            memcpy(state->open, state->best, bytes);
            assign(state);
            continue;
        }
        idle = state->loss < least * (1 - 1e-12) ? 0 : idle;
        least = state->loss;
        memcpy(state->best, state->open, bytes);
    }
    return true;
}

static int compare_choices(const void *a, const void *b) {
    const wf_choice *left = a;
    const wf_choice *right = b;
    return left->share != right->share ? WF_ORDER(right->share, left->share)
           : left->gain != right->gain ? WF_ORDER(right->gain, left->gain)
                                       : WF_ORDER(left->column, right->column);
}

static bool run_search(search *state, const wf_branch *branch, wf_choice *choices, size_t shakes,
                       uint64_t *random) {
    wf_table *table = state->table;
    size_t count = branch->choice_count;
    size_t left = state->count - state->fixed;
    memcpy(choices, branch->choices, count * sizeof *choices);
    qsort(choices, count, sizeof *choices, compare_choices);
    memcpy(state->open, branch->opened, state->fixed * sizeof *state->open);
    for (size_t k = 0; k < left; k++) {
        state->open[state->fixed + k] = choices[k].column;
    }
    size_t core = 0;
    while (core < count && choices[core].share > 0) {
        core++;
    }
    core = shakes > 0 ? core + 2 * left : core;
    core = core < count ? core : count;
    for (;;) {
        assign(state);
        if (!wf_branch_is_leaf(branch, table) &&
            !(descend(state, choices, core, 0) && shake(state, choices, core, shakes, random) &&
              (shakes == 0 || descend(state, choices, count, 0)))) {
            return false;
        }
        double promised = state->loss;
        if (promised >= table->problem->loss * (1 - 1e-12)) {
            return true;
        }
        if (!wf_table_offer(table, state->open, state->count)) {
            return false;
        }
        /* If it was not as promised, the radii are wider now. */
        assign(state);
        if (state->loss <= promised) {
            return true;
        }
        shakes = shakes > 0;
    }
}

bool wf_improve(wf_table *table, const wf_branch *branch, size_t shakes, uint64_t *random) {
    const wf_problem *problem = table->problem;
    wf_space *space = problem->space;
    size_t most = branch->opened_count + branch->choice_count;
    size_t count = most < problem->barns ? most : problem->barns;
    search state = {.table = table, .count = count, .fixed = branch->opened_count};
    state.open = wf_take(space, 2 * count, sizeof *state.open);
    state.services = wf_take(space, problem->farm_count, sizeof *state.services);
    state.closings = wf_take(space, 2 * (count + 1), sizeof *state.closings);
    wf_choice *choices = wf_take(space, branch->choice_count, sizeof *choices);
    bool ok = state.open && state.services && state.closings && choices;
    if (ok) {
        state.best = state.open + count;
        state.rebates = state.closings + count + 1;
        ok = run_search(&state, branch, choices, shakes, random);
    }
    wf_free(state.open);
    wf_free(state.services);
    wf_free(state.closings);
    wf_free(choices);
    return ok;
}
