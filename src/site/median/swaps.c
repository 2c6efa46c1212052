/* Fast interchange. Each farm knows its nearest and second nearest barn, and each barn what its
 * closing would cost, so one pass down a column prices its swap with every barn (Whitaker 1983;
 * Resende and Werneck 2007). A swap that gains is made at once (Schubert and Rousseeuw 2021).
 * Shaking, a few swaps at random, leads out of a local optimum. */
#include "site/median/swaps.h"

#include <assert.h>
#include <string.h>

#include "site/tuning.h"

bool wf_swaps_open_empty(wf_swaps *state, wf_master *master, size_t most) {
    wf_context *context = master->problem->context;
    *state = (wf_swaps){
        .master = master,
        .open = wf_context_allocate(context, 2 * most, sizeof *state->open),
        .most = most,
        .budget = INFINITY,
        .services =
            wf_context_allocate(context, master->problem->farm_count, sizeof *state->services),
        .closings = wf_context_allocate(context, 2 * (most + 1), sizeof *state->closings),
    };
    if (!state->open || !state->services || !state->closings) {
        return false;
    }
    state->best = state->open + most;
    state->rebates = state->closings + most + 1;
    return true;
}

bool wf_swaps_open(wf_swaps *state, wf_master *master, const wf_subproblem *node, bool will_shake,
                   uint64_t *random) {
    size_t most = wf_min_size(node->opened_count + node->variable_count, node->most_barns);
    bool ok = wf_swaps_open_empty(state, master, most);
    state->variables = wf_context_allocate(master->problem->context, node->variable_count,
                                           sizeof *state->variables);
    if (!ok || !state->variables) {
        return false;
    }
    state->variable_count = node->variable_count;
    state->fixed = node->opened_count;
    state->least = node->opened_count + wf_barns_owed(node);
    state->random = random;
    size_t with_share = wf_sort_variables(node, state->variables);
    state->count = wf_round_shares(node, state->variables, state->open);
    size_t spare =
        will_shake ? WF_SPARE_COLUMNS_PER_BARN * wf_max_size(state->count - state->fixed, 1) : 0;
    state->core_count = wf_min_size(with_share + spare, node->variable_count);
    return true;
}

void wf_swaps_close(wf_swaps *state) {
    wf_free(state->variables);
    wf_free(state->open);
    wf_free(state->services);
    wf_free(state->closings);
}

/* ---- The siting in hand ---- */

static double opening_cost(const wf_swaps *state, uint32_t column) {
    return state->master->columns[column].opening_cost;
}

/* The part of that which counts in the loss. */
static double charge(const wf_swaps *state, uint32_t column) {
    return state->master->problem->objective->has_quota ? 0 : opening_cost(state, column);
}

static void find_services(wf_swaps *state) {
    const wf_master *master = state->master;
    size_t farm_count = master->problem->farm_count;
    for (size_t i = 0; i < farm_count; i++) {
        state->services[i] =
            (wf_service_of_farm){master->caps[i], master->caps[i], (uint32_t)state->count};
    }
    size_t work = WF_WORK_SWAP_FARM * farm_count;
    for (size_t barn = 0; barn < state->count; barn++) {
        const wf_column *column = &master->columns[state->open[barn]];
        for (size_t k = 0; k < column->count; k++) {
            double loss = column->entries[k].loss;
            wf_service_of_farm *farm = &state->services[column->entries[k].index];
            double further = wf_max(loss, farm->nearest);
            farm->barn = loss < farm->nearest ? (uint32_t)barn : farm->barn;
            farm->second = wf_min(further, farm->second);
            farm->nearest = wf_min(loss, farm->nearest);
        }
        work += WF_WORK_SWAP_ENTRY * column->count;
    }
    master->problem->context->work += (double)work;
}

void wf_swaps_evaluate(wf_swaps *state) {
    find_services(state);
    double loss = 0;
    for (size_t barn = 0; barn < state->count; barn++) {
        state->closings[barn] = -charge(state, state->open[barn]);
        loss -= state->closings[barn];
    }
    state->closings[state->count] = 0;
    state->rebates[state->count] = 0;
    for (size_t i = 0; i < state->master->problem->farm_count; i++) {
        const wf_service_of_farm *farm = &state->services[i];
        loss += farm->nearest;
        state->closings[farm->barn] += farm->second - farm->nearest;
    }
    state->loss = loss;
    state->opening = wf_master_opening(state->master, state->open, state->count);
    state->cheapest = state->fixed;
    for (size_t barn = state->fixed; barn < state->count; barn++) {
        state->rebates[barn] = 0;
        if (state->closings[barn] < state->closings[state->cheapest]) {
            state->cheapest = barn;
        }
    }
}

static bool is_open(const wf_swaps *state, uint32_t column) {
    return wf_is_among(column, state->open, state->count);
}

/* ---- Moves ---- */

double wf_swaps_gain(const wf_swaps *state, uint32_t column) {
    const wf_column *list = &state->master->columns[column];
    double gain = 0;
    for (size_t k = 0; k < list->count; k++) {
        wf_entry entry = list->entries[k];
        gain += wf_positive_part(state->services[entry.index].nearest - entry.loss);
    }
    state->master->problem->context->work += (double)list->count;
    return gain;
}

typedef struct swap {
    size_t closing; /* the barn that makes way; the count of barns if none does */
    double profit;  /* minus infinity if the column cannot come in */
} swap;

/* The barn that had best make way, given the rebates of a column, which it clears. */
static swap choose_closing(wf_swaps *state, const wf_column *column) {
    double overdraft = state->opening + column->opening_cost - state->budget;
    swap best = {state->count, state->count < state->most && overdraft < 0 ? 0 : -INFINITY};
    bool any_will_do = overdraft < state->master->problem->opening_costs.least;
    if (any_will_do && state->cheapest < state->count &&
        -state->closings[state->cheapest] > best.profit) {
        best = (swap){state->cheapest, -state->closings[state->cheapest]};
    }
    /* Only the barns of the column's farms have a rebate, so go through the shorter list. */
    bool by_barn = state->count <= column->count || !any_will_do;
    size_t count = by_barn ? state->count : column->count;
    for (size_t k = 0; k < count; k++) {
        size_t barn = by_barn ? k : state->services[column->entries[k].index].barn;
        double profit = state->rebates[barn] - state->closings[barn];
        state->rebates[barn] = 0;
        if (profit > best.profit && barn >= state->fixed && barn < state->count &&
            opening_cost(state, state->open[barn]) > overdraft) {
            best = (swap){barn, profit};
        }
    }
    state->master->problem->context->work += WF_WORK_SWAP_ENTRY * (double)(column->count + count);
    return best;
}

static swap best_swap(wf_swaps *state, uint32_t opening) {
    const wf_column *column = &state->master->columns[opening];
    double gain = -charge(state, opening);
    for (size_t k = 0; k < column->count; k++) {
        double loss = column->entries[k].loss;
        const wf_service_of_farm *farm = &state->services[column->entries[k].index];
        double saved = wf_positive_part(farm->nearest - loss);
        gain += saved;
        state->rebates[farm->barn] += wf_positive_part(farm->second - loss) - saved;
    }
    swap best = choose_closing(state, column);
    best.profit += gain;
    return best;
}

static void make_swap(wf_swaps *state, size_t closing, uint32_t opening) {
    assert(closing >= state->fixed && closing <= state->count && closing < state->most);
    state->open[closing] = opening;
    state->count += closing == state->count;
    wf_swaps_evaluate(state);
}

bool wf_swaps_try(wf_swaps *state, uint32_t column, double allowance) {
    swap best = best_swap(state, column);
    bool accepted = best.profit > WF_LOSS_ROUNDING * state->loss - allowance;
    if (accepted) {
        make_swap(state, best.closing, column);
    }
    return accepted;
}

void wf_swaps_add(wf_swaps *state, uint32_t column) {
    make_swap(state, state->count, column);
}

void wf_swaps_drop(wf_swaps *state, size_t barn) {
    assert(barn >= state->fixed && barn < state->count);
    state->open[barn] = state->open[--state->count];
    wf_swaps_evaluate(state);
}

static void drop_needless(wf_swaps *state) {
    while (state->count > state->least && state->closings[state->cheapest] < 0) {
        wf_swaps_drop(state, state->cheapest);
    }
}

/* Beside a huge cost a profit may be mere rounding, so only a new least loss counts as progress. */
bool wf_swaps_descend(wf_swaps *state, size_t count, size_t next) {
    drop_needless(state);
    double least = state->loss;
    for (size_t idle = 0; idle < count; idle++) {
        uint32_t column = state->variables[next].column;
        next = next + 1 < count ? next + 1 : 0;
        swap best = best_swap(state, column);
        if (best.profit > WF_LOSS_ROUNDING * state->loss && !is_open(state, column)) {
            make_swap(state, best.closing, column);
            drop_needless(state);
            if (state->loss < least) {
                least = state->loss;
                idle = 0;
            }
            if (!wf_keep_going(state->master->problem->context)) {
                return false;
            }
        }
    }
    return true;
}

/* ---- Shaking ---- */

/* Forces a few columns of the core in, the more promising more often. */
static void shake(wf_swaps *state) {
    int moves = 1 + (int)(WF_SHAKE_MOVES * wf_random(state->random));
    for (int move = 0; move < moves; move++) {
        double draw = wf_random(state->random);
        uint32_t column =
            state->variables[(size_t)(draw * draw * (double)state->core_count)].column;
        if (is_open(state, column)) {
            continue;
        }
        swap best = best_swap(state, column);
        if (best.profit > -INFINITY) {
            make_swap(state, best.closing, column);
        }
    }
}

/* Keeps each outcome unless it is worse. */
bool wf_swaps_shake(wf_swaps *state, size_t shakes, double enough) {
    const wf_master *master = state->master;
    const wf_problem *problem = master->problem;
    double allowance = WF_SHAKE_BASE_WORK + WF_SHAKE_ENTRY_WORK * (double)master->entry_count;
    double work_limit = fmin(problem->work_limit, wf_work_done(problem->context) + allowance);
    double least = state->loss;
    size_t best_count = state->count;
    memcpy(state->best, state->open, best_count * sizeof *state->open);
    for (size_t idle = 0; idle < shakes; idle++) {
        if (least <= enough || wf_work_done(problem->context) >= work_limit) {
            break;
        }
        shake(state);
        if (!wf_swaps_descend(state, state->core_count,
                              wf_random_below(state->random, state->core_count))) {
            return false;
        }
        if (state->loss > least) {
            state->count = best_count;
            memcpy(state->open, state->best, best_count * sizeof *state->open);
            wf_swaps_evaluate(state);
            continue;
        }
        if (state->loss < least * (1 - WF_LOSS_ROUNDING)) {
            idle = 0;
        }
        least = state->loss;
        best_count = state->count;
        memcpy(state->best, state->open, best_count * sizeof *state->open);
    }
    return true;
}
