/* Interchange with capacities. A choice of barns is judged by its transportation problem, whose
 * prices also bound what each move could gain: a barn is worth what its farms would lose without
 * it, and a newcomer at most a knapsack of what they would gain. The most promising moves are
 * solved in turn. Every choice whose bound is below the incumbent gets its farms assigned whole. */
#include "site/capacity/relocation.h"

#include <string.h>

#include "site/capacity/allocation.h"
#include "site/capacity/assignment.h"
#include "site/tuning.h"

/* A farm's priced losses. */
typedef struct prospect {
    double best;
    double second; /* without the barn of the first */
    uint32_t barn;
} prospect;

typedef struct move {
    uint32_t opening; /* a column, or WF_NO_BARN */
    uint32_t closing; /* a place among the open ones; their count for none */
    double promise;
} move;

typedef struct siting {
    uint32_t *open; /* columns */
    size_t count;
    double bound; /* on its loss; under a quota, on the weight uncovered */
} siting;

struct wf_relocation {
    wf_master *master;
    const wf_volume *volume;
    wf_allocation plan;
    prospect *prospects;
    uint32_t *barn_of;
    uint64_t *seen; /* hashes of the choices whose farms have been assigned */

    /* For one search. */
    const wf_subproblem *node;
    uint64_t *random;
    double work_limit;
    wf_variable *variables; /* the subproblem's, the most promising first */
    size_t tried_count;     /* the first so many may come in */
    siting present;
    siting trial;
    siting best;
    double *worths;   /* for each barn, what its closing would add at least */
    double *overlaps; /* and how much of that the column in hand would spare */
    move moves[WF_MOVES_TRIED];
    size_t move_count;
};

wf_relocation *wf_relocation_create(wf_master *master, const wf_volume *volume) {
    wf_context *context = master->problem->context;
    size_t farms = master->problem->farm_count;
    wf_relocation *state = wf_context_allocate(context, 1, sizeof *state);
    if (!state) {
        return NULL;
    }
    state->master = master;
    state->volume = volume;
    state->prospects = wf_context_allocate(context, farms, sizeof *state->prospects);
    state->barn_of = wf_context_allocate(context, farms, sizeof *state->barn_of);
    state->seen = wf_context_allocate(context, WF_SITINGS_REMEMBERED, sizeof *state->seen);
    if (!wf_allocation_open(&state->plan, master) || !state->prospects || !state->barn_of ||
        !state->seen) {
        wf_relocation_free(state);
        return NULL;
    }
    return state;
}

void wf_relocation_free(wf_relocation *state) {
    if (state) {
        wf_allocation_close(&state->plan);
        wf_free(state->prospects);
        wf_free(state->barn_of);
        wf_free(state->seen);
        wf_free(state);
    }
}

/* ---- One choice of barns ---- */

static bool has_quota(const wf_relocation *state) {
    return state->master->problem->objective->has_quota;
}

static double opening_of(const wf_relocation *state, const siting *barns) {
    return wf_master_opening(state->master, barns->open, barns->count);
}

/* Under a quota, opening costs are held to a budget and are no part of the loss in hand. */
static double charge(const wf_relocation *state, double opening) {
    return has_quota(state) ? 0 : opening;
}

static double budget(const wf_relocation *state) {
    return has_quota(state) ? state->master->problem->loss * (1 - WF_LOSS_ROUNDING) : INFINITY;
}

/* The farms' loss with which some barns would just beat the incumbent. */
static double farms_limit(const wf_relocation *state, const siting *barns) {
    const wf_problem *problem = state->master->problem;
    double opening = opening_of(state, barns);
    if (!has_quota(state)) {
        return problem->loss * (1 - WF_LOSS_ROUNDING) - opening;
    }
    return opening < budget(state)
               ? problem->spare_weight + WF_LOSS_ROUNDING * problem->total_weight
               : -1;
}

/* Widens the radii of the farms that would rather pay their caps. False if none can be. */
static bool widen_unserved(wf_relocation *state) {
    wf_master *master = state->master;
    bool any = false;
    for (size_t i = 0; i < master->problem->farm_count; i++) {
        if (state->plan.options[state->plan.choices[i]].barn == state->plan.barn_count &&
            !master->radii[i].final) {
            wf_master_widen(master, i, 0);
            any = true;
        }
    }
    return any;
}

static bool offer_choices(wf_relocation *state, const siting *barns, double loss) {
    for (size_t i = 0; i < state->master->problem->farm_count; i++) {
        uint32_t barn = state->plan.options[state->plan.choices[i]].barn;
        state->barn_of[i] = barn < state->plan.barn_count ? barn : WF_NO_BARN;
    }
    return wf_offer_columns(state->master, barns->open, barns->count, state->barn_of, loss);
}

static bool is_new(wf_relocation *state, const siting *barns) {
    uint64_t hash = 1;
    for (size_t k = 0; k < barns->count; k++) {
        uint64_t seed = state->master->columns[barns->open[k]].slot;
        hash += wf_random_bits(&seed);
    }
    uint64_t *entry = &state->seen[hash % WF_SITINGS_REMEMBERED];
    bool fresh = *entry != hash;
    *entry = hash;
    return fresh;
}

/* A brief try, and a long one for new barns with which that comes near the limit. */
static bool assign_farms(wf_relocation *state, const siting *barns, const wf_leaning *leanings,
                         double bound, double *loss) {
    double limit = farms_limit(state, barns);
    bool fresh = is_new(state, barns);
    *loss = INFINITY;
    if (!fresh && !leanings) {
        return true;
    }
    if (!wf_anneal(&state->plan, leanings, bound, limit, WF_BRIEF_SWEEPS, state->random, loss)) {
        return false;
    }
    if (!fresh || *loss - limit > WF_NEAR_MISS * (limit - bound)) {
        return true;
    }
    if (*loss < limit && !offer_choices(state, barns, *loss)) {
        return false;
    }
    return wf_anneal(&state->plan, NULL, bound, limit, WF_LONG_SWEEPS, state->random, loss);
}

/* Sets the bound of some barns, and the plan to them, and offers them if they can win. Where that
 * rests on caps, radii widen and it starts again. */
static bool judge(wf_relocation *state, siting *barns, const wf_leaning *leanings) {
    for (;;) {
        double bound = 0;
        double loss = INFINITY;
        if (!wf_allocation_set(&state->plan, barns->open, barns->count) ||
            !wf_transport(&state->plan, farms_limit(state, barns), &bound)) {
            return false;
        }
        barns->bound = bound + charge(state, opening_of(state, barns));
        if (bound >= farms_limit(state, barns)) {
            return true;
        }
        if (!widen_unserved(state)) {
            if (state->master->problem->divisible) {
                return wf_offer_columns(state->master, barns->open, barns->count, NULL, bound);
            }
            if (!assign_farms(state, barns, leanings, bound, &loss)) {
                return false;
            }
            if (loss >= farms_limit(state, barns)) {
                return true;
            }
            if (!widen_unserved(state)) {
                return offer_choices(state, barns, loss);
            }
            memset(state->seen, 0, WF_SITINGS_REMEMBERED * sizeof *state->seen);
        }
        if (!wf_master_fill(state->master)) {
            return false;
        }
    }
}

/* ---- What moves promise, by the prices of the plan ---- */

static void find_prospects(wf_relocation *state) {
    const wf_allocation *plan = &state->plan;
    for (size_t k = 0; k <= plan->barn_count; k++) {
        const wf_barn *barn = &plan->barns[k];
        state->worths[k] = barn->price > 0 ? barn->price * barn->room : 0;
    }
    for (size_t i = 0; i < state->master->problem->farm_count; i++) {
        const wf_option *best = &plan->options[wf_best_option(plan, i, WF_NO_BARN)];
        const wf_option *second = &plan->options[wf_best_option(plan, i, best->barn)];
        state->prospects[i] =
            (prospect){wf_priced_loss(plan, best), wf_priced_loss(plan, second), best->barn};
        state->worths[best->barn] += state->prospects[i].second - state->prospects[i].best;
    }
    size_t standing = state->master->problem->standing_count;
    for (size_t k = standing; k < plan->barn_count; k++) {
        state->worths[k] -=
            charge(state, state->master->columns[plan->barns[k].column].opening_cost);
    }
}

/* Keeps the most promising moves, best first. */
static void propose(wf_relocation *state, move next) {
    if (next.promise <= WF_LOSS_ROUNDING * state->present.bound) {
        return;
    }
    size_t place = state->move_count;
    state->move_count = wf_min_size(state->move_count + 1, WF_MOVES_TRIED);
    for (; place > 0 && state->moves[place - 1].promise < next.promise; place--) {
        if (place < WF_MOVES_TRIED) {
            state->moves[place] = state->moves[place - 1];
        }
    }
    if (place < WF_MOVES_TRIED) {
        state->moves[place] = next;
    }
}

/* `closing` is a place among the open columns, or their count. */
static move weigh_move(wf_relocation *state, uint32_t opening, size_t closing) {
    const wf_problem *problem = state->master->problem;
    const wf_column *column = &state->master->columns[opening];
    size_t barn = problem->standing_count + closing;
    wf_item *items = state->plan.items;
    size_t count = 0;
    for (size_t k = 0; k < column->count; k++) {
        wf_entry entry = column->entries[k];
        const prospect *farm = &state->prospects[entry.index];
        items[count].profit = (farm->barn == barn ? farm->second : farm->best) - entry.loss;
        items[count].load = problem->farms[entry.index].load;
        count += items[count].profit > 0;
    }
    problem->context->work += WF_WORK_PACKED_ENTRY * (double)column->count;
    double gain =
        wf_pack_split(items, count, column->room).gain - charge(state, column->opening_cost);
    return (move){opening, (uint32_t)closing,
                  gain - (closing < state->present.count ? state->worths[barn] : 0)};
}

/* The barns that might make way for a column: the one that it is most like, and the one that is
 * worth least. Each is the count of open columns if none can. */
static void find_rivals(wf_relocation *state, uint32_t opening, double overdraft,
                        size_t rivals[2]) {
    const wf_master *master = state->master;
    const wf_column *column = &master->columns[opening];
    size_t standing = master->problem->standing_count;
    size_t none = state->present.count;
    memset(state->overlaps, 0, (standing + none + 1) * sizeof *state->overlaps);
    for (size_t k = 0; k < column->count; k++) {
        const prospect *farm = &state->prospects[column->entries[k].index];
        state->overlaps[farm->barn] += wf_positive_part(farm->second - column->entries[k].loss);
    }
    const double *overlaps = state->overlaps + standing;
    const double *worths = state->worths + standing;
    rivals[0] = rivals[1] = none;
    for (size_t k = state->node->opened_count; k < none; k++) {
        if (master->columns[state->present.open[k]].opening_cost > overdraft) {
            rivals[0] = rivals[0] == none || overlaps[k] > overlaps[rivals[0]] ? k : rivals[0];
            rivals[1] = rivals[1] == none || worths[k] < worths[rivals[1]] ? k : rivals[1];
        }
    }
}

static double overdraft_with(const wf_relocation *state, uint32_t column) {
    return opening_of(state, &state->present) + state->master->columns[column].opening_cost -
           budget(state);
}

static void propose_opening(wf_relocation *state, uint32_t column) {
    size_t none = state->present.count;
    double overdraft = overdraft_with(state, column);
    size_t rivals[2];
    find_rivals(state, column, overdraft, rivals);
    if (rivals[0] != none) {
        propose(state, weigh_move(state, column, rivals[0]));
    }
    if (rivals[1] != rivals[0]) {
        propose(state, weigh_move(state, column, rivals[1]));
    }
    if (none < state->node->most_barns && overdraft < 0) {
        propose(state, weigh_move(state, column, none));
    }
}

static bool is_open(const siting *barns, uint32_t column) {
    return wf_is_among(column, barns->open, barns->count);
}

static void list_moves(wf_relocation *state) {
    const wf_subproblem *node = state->node;
    find_prospects(state);
    state->move_count = 0;
    for (size_t j = 0; j < state->tried_count; j++) {
        if (!is_open(&state->present, state->variables[j].column)) {
            propose_opening(state, state->variables[j].column);
        }
    }
    const double *worths = state->worths + state->master->problem->standing_count;
    bool may_drop = state->present.count > node->opened_count + wf_barns_owed(node);
    for (size_t k = node->opened_count; may_drop && k < state->present.count; k++) {
        propose(state, (move){WF_NO_BARN, (uint32_t)k, -worths[k]});
    }
}

/* ---- The search ---- */

static void copy_siting(siting *to, const siting *from) {
    to->count = from->count;
    to->bound = from->bound;
    memcpy(to->open, from->open, from->count * sizeof *to->open);
}

static void apply(siting *barns, move next) {
    if (next.opening == WF_NO_BARN) {
        barns->open[next.closing] = barns->open[--barns->count];
    } else {
        barns->count += next.closing == barns->count;
        barns->open[next.closing] = next.opening;
    }
}

/* Under a quota, drops the barns that are worth least for their cost until the rest are within the
 * budget, if they can be. The plan must be that of the present barns, and stays so. */
static bool meet_budget(wf_relocation *state) {
    siting *barns = &state->present;
    const double *worths = state->worths + state->master->problem->standing_count;
    while (opening_of(state, barns) >= budget(state) && barns->count > state->node->opened_count) {
        find_prospects(state);
        move drop = {WF_NO_BARN, (uint32_t)barns->count - 1, INFINITY};
        for (size_t k = state->node->opened_count; k < barns->count; k++) {
            double worth = worths[k] / state->master->columns[barns->open[k]].opening_cost;
            drop = worth < drop.promise ? (move){WF_NO_BARN, (uint32_t)k, worth} : drop;
        }
        apply(barns, drop);
        if (!judge(state, barns, NULL)) {
            return false;
        }
    }
    return true;
}

static bool is_spent(const wf_relocation *state) {
    const wf_problem *problem = state->master->problem;
    return wf_finished(problem) || wf_work_done(problem->context) >= state->work_limit;
}

/* Makes the first of the listed moves that lowers the bound, if any does. */
static bool take_move(wf_relocation *state, bool *moved) {
    *moved = false;
    for (size_t k = 0; k < state->move_count && !*moved && !is_spent(state); k++) {
        copy_siting(&state->trial, &state->present);
        apply(&state->trial, state->moves[k]);
        if (!judge(state, &state->trial, NULL)) {
            return false;
        }
        *moved = state->trial.bound < state->present.bound * (1 - WF_RELOCATION_PROGRESS) &&
                 state->present.bound > 0;
    }
    if (*moved) {
        copy_siting(&state->present, &state->trial);
    }
    return wf_keep_going(state->master->problem->context);
}

/* The plan must be that of the present barns. */
static bool descend(wf_relocation *state) {
    for (bool moved = true; moved && !is_spent(state);) {
        if (!meet_budget(state)) {
            return false;
        }
        list_moves(state);
        if (!take_move(state, &moved)) {
            return false;
        }
    }
    return true;
}

/* Forces a few columns in, the more promising more often. */
static bool shake(wf_relocation *state) {
    siting *barns = &state->present;
    int moves = 1 + (int)(WF_RELOCATION_SHAKE_MOVES * wf_random(state->random));
    for (int k = 0; k < moves; k++) {
        if (!judge(state, barns, NULL)) {
            return false;
        }
        double draw = wf_random(state->random);
        uint32_t column =
            state->variables[(size_t)(draw * draw * (double)state->tried_count)].column;
        size_t rivals[2];
        find_prospects(state);
        find_rivals(state, column, overdraft_with(state, column), rivals);
        size_t closing = rivals[wf_random_below(state->random, 2)];
        if (closing < barns->count && !is_open(barns, column)) {
            barns->open[closing] = column;
        }
    }
    return judge(state, barns, NULL);
}

static bool search(wf_relocation *state, size_t shakes) {
    const wf_problem *problem = state->master->problem;
    if (!judge(state, &state->present, wf_volume_leanings(state->volume))) {
        return false;
    }
    if (shakes == 0 || wf_is_leaf(state->node)) {
        return true;
    }
    state->best.bound = INFINITY;
    for (size_t idle = 0; idle < shakes && !is_spent(state); idle++) {
        double incumbent = problem->loss;
        if ((state->best.bound < INFINITY && !shake(state)) || !descend(state)) {
            return false;
        }
        idle = problem->loss < incumbent ? 0 : idle;
        bool outdated =
            state->best.bound == INFINITY || opening_of(state, &state->best) >= budget(state);
        if (outdated || state->present.bound <= state->best.bound) {
            copy_siting(&state->best, &state->present);
        } else {
            copy_siting(&state->present, &state->best);
        }
    }
    return true;
}

static void start(wf_relocation *state, size_t most) {
    const wf_master *master = state->master;
    size_t with_share = wf_sort_variables(state->node, state->variables);
    size_t column_size = master->entry_count / (master->column_count + 1) + 1;
    size_t affordable = with_share + WF_RELOCATION_ENTRIES / column_size;
    state->tried_count = wf_min_size(wf_max_size(affordable, 1), state->node->variable_count);
    state->trial.open = state->present.open + most;
    state->best.open = state->trial.open + most;
    state->present.count = wf_round_shares(state->node, state->variables, state->present.open);
    state->work_limit = wf_work_done(master->problem->context) + WF_RELOCATION_BASE_WORK +
                        WF_RELOCATION_ENTRY_WORK * (double)master->entry_count;
}

bool wf_relocate(wf_relocation *state, const wf_subproblem *node, size_t shakes, uint64_t *random) {
    wf_context *context = state->master->problem->context;
    size_t most = wf_min_size(node->opened_count + node->variable_count, node->most_barns);
    size_t barns = state->master->problem->standing_count + most + 1;
    state->node = node;
    state->random = random;
    state->variables = wf_context_allocate(context, node->variable_count, sizeof *state->variables);
    state->present.open = wf_context_allocate(context, 3 * most, sizeof(uint32_t));
    state->worths = wf_context_allocate(context, 2 * barns, sizeof *state->worths);
    bool ok = state->variables && state->present.open && state->worths;
    if (ok) {
        state->overlaps = state->worths + barns;
        start(state, most);
        ok = search(state, shakes);
    }
    wf_free(state->variables);
    wf_free(state->present.open);
    wf_free(state->worths);
    return ok;
}

bool wf_assign_to_columns(wf_master *master, size_t tries) {
    size_t standing = master->problem->standing_count;
    uint64_t random = 0;
    siting barns = {.count = master->column_count - standing};
    barns.open = wf_context_allocate(master->problem->context, barns.count, sizeof *barns.open);
    wf_relocation *state = wf_relocation_create(master, NULL);
    bool ok = state && barns.open;
    if (ok) {
        for (size_t k = 0; k < barns.count; k++) {
            barns.open[k] = (uint32_t)(standing + k);
        }
        state->random = &random;
    }
    for (; ok && tries > 0; tries--) {
        memset(state->seen, 0, WF_SITINGS_REMEMBERED * sizeof *state->seen);
        ok = judge(state, &barns, NULL) && (tries == 1 || wf_keep_going(master->problem->context));
    }
    wf_relocation_free(state);
    wf_free(barns.open);
    return ok;
}
