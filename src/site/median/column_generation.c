/* Several barns over all allowed slots, by column generation.
 *
 * The master starts with a sample of the slots. Its multipliers, priced on the whole map, bound
 * every siting and point to the slots that the master lacks. They also rule slots out: one whose
 * gain is further below the threshold than the bound is below the cutoff is in no siting worth
 * finding. Once the rest fit in the master, branch and bound finishes on them. */
#include "site/median/median.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "site/median/branch_and_bound.h"
#include "site/median/initial.h"
#include "site/median/pricing.h"
#include "site/median/rounding.h"
#include "site/tuning.h"

/* A column's priced gain may be this share below the master's, which adds in another order. */
#define GAIN_ROUNDING 1e-9

typedef struct generation {
    wf_problem *problem;
    wf_master master;
    wf_lagrangian *lagrangian;
    wf_rounding rounding;
    wf_subproblem *root; /* has a variable for each column that may close, in order */
    uint8_t *states;     /* for each slot */
    size_t slot_count;
    bool complete;  /* the master has every slot that matters */
    double outside; /* the least loss of a siting that uses another */

    /* From the last pricing. */
    double *gains;     /* for each slot */
    double dual_value; /* over all slots */
    double least_gain; /* of a slot that can be in a siting below the cutoff */
    double *top_gains; /* some of the greatest */
    size_t top_count;
    size_t top_capacity;
} generation;

/* ---- The master ---- */

static void retain_columns(generation *state, const bool *marks) {
    wf_subproblem *root = state->root;
    size_t first = state->problem->standing_count;
    assert(first + root->variable_count == state->master.column_count);
    size_t kept = 0;
    for (size_t j = 0; j < root->variable_count; j++) {
        if (marks[first + j]) {
            root->variables[kept] = root->variables[j];
            root->variables[kept].column = (uint32_t)(first + kept);
            kept++;
        }
    }
    root->variable_count = kept;
    wf_master_retain(&state->master, marks);
}

/* Drops the columns whose slots have been excluded, and those that the objective does without. */
static bool drop_columns(generation *state) {
    const wf_master *master = &state->master;
    const wf_objective_rules *objective = state->problem->objective;
    bool *marks = wf_context_allocate(state->problem->context, master->column_count, sizeof *marks);
    if (!marks) {
        return false;
    }
    for (size_t j = 0; j < master->column_count; j++) {
        marks[j] = j < state->problem->standing_count ||
                   state->states[master->columns[j].slot] != WF_EXCLUDED;
    }
    bool ok = true;
    if (state->complete && objective->reduce_columns) {
        ok = objective->reduce_columns(master, marks);
    }
    if (ok) {
        retain_columns(state, marks);
    }
    wf_free(marks);
    return ok;
}

static bool fill_master(generation *state) {
    return wf_master_fill(&state->master) && wf_subproblem_extend(state->root, &state->master) &&
           drop_columns(state);
}

/* Sets the state of each slot, and counts the eligible ones. */
static bool find_eligible(generation *state, size_t *count) {
    const wf_problem *problem = state->problem;
    if (problem->barns == 0) {
        return true;
    }
    memcpy(state->states, problem->oracle->allowed, state->slot_count);
    if (!problem->objective->reduce_slots) {
        *count = problem->oracle->allowed_count;
        return true;
    }
    if (!problem->objective->reduce_slots(problem, state->states)) {
        return false;
    }
    size_t eligible = 0;
    for (size_t slot = 0; slot < state->slot_count; slot++) {
        eligible += state->states[slot];
    }
    *count = eligible;
    return true;
}

static bool start(generation *state) {
    wf_problem *problem = state->problem;
    state->states = wf_context_allocate(problem->context, state->slot_count, sizeof(uint8_t));
    state->lagrangian = wf_lagrangian_create(&state->master);
    state->root = wf_subproblem_root(&state->master);
    size_t eligible = 0;
    if (!state->states || !state->lagrangian || !state->root ||
        !wf_rounding_open(&state->rounding, &state->master, state->lagrangian) ||
        !find_eligible(state, &eligible)) {
        return false;
    }
    size_t budget = wf_column_budget(problem);
    state->complete = eligible <= WF_BUDGETS_AT_START * budget;
    if (state->complete && problem->may_give_up && !problem->nested) {
        double pairs = (double)eligible * (double)problem->farm_count;
        problem->proof_work =
            wf_work_done(problem->context) + fmin(WF_PROOF_PAIR_WORK * pairs, WF_PROOF_MOST_WORK);
    }
    size_t wanted = state->complete ? eligible : budget;
    if (!wf_add_initial_columns(&state->master, state->states, eligible, wanted) ||
        !problem->objective->start_master(&state->master, state->root->multipliers)) {
        return false;
    }
    return wf_finished(problem) || fill_master(state);
}

static bool relax_and_round(generation *state, wf_effort effort, size_t shakes) {
    wf_problem *problem = state->problem;
    if (problem->bound >= problem->loss) {
        return true;
    }
    if (!wf_lagrangian_solve(state->lagrangian, state->root, effort)) {
        return false;
    }
    if (state->complete && !wf_is_leaf(state->root)) {
        wf_raise_bound(problem, fmin(state->root->bound, state->outside));
    }
    return wf_round(&state->rounding, state->root, shakes);
}

/* Solves the master's relaxation roughly, then about as closely as the target gap needs. */
static bool solve_master(generation *state) {
    const wf_problem *problem = state->problem;
    wf_effort rough = {
        .tolerance = WF_ROUGH_TOLERANCE * wf_total_of_loss(problem, problem->loss),
        .rounds = WF_ROUGH_ROUNDS,
    };
    if (!relax_and_round(state, rough, 0)) {
        return false;
    }
    double tolerance = fmax(WF_FINE_SHARE_OF_GAP * wf_target_gap(problem), WF_FINE_TOLERANCE);
    wf_effort fine = {
        .tolerance = tolerance * wf_total_of_loss(problem, problem->loss),
        .impatience = state->complete ? WF_ROOT_IMPATIENCE : 0,
        .rounds = WF_FINE_ROUNDS,
    };
    return relax_and_round(state, fine, WF_SHAKES + WF_SHAKES_PER_BARN * wf_likely_barns(problem));
}

/* ---- Pricing ---- */

/* Lists the gains of at least `least`, of the slots that are not excluded. */
static bool list_top_gains(generation *state, double least) {
    state->top_count = 0;
    for (size_t slot = 0; slot < state->slot_count; slot++) {
        if (state->gains[slot] >= least && state->states[slot] != WF_EXCLUDED) {
            if (!wf_context_reserve(state->problem->context, state->top_gains, state->top_capacity,
                                    state->top_count + 1)) {
                return false;
            }
            state->top_gains[state->top_count++] = state->gains[slot];
        }
    }
    return true;
}

/* Whether every siting's loss is a whole number, also with the slots that the master lacks. */
static bool is_integral(const wf_problem *problem) {
    if (problem->objective->shape != WF_LOSS_STEP || problem->opening_costs.fractional) {
        return false;
    }
    if (problem->objective->has_quota) {
        return true;
    }
    for (size_t i = 0; i < problem->farm_count; i++) {
        if (problem->farms[i].weight != floor(problem->farms[i].weight)) {
            return false;
        }
    }
    return true;
}

/* The Lagrangian bound over all slots, from gains that may each be off by `error`. */
static void bound_by_gains(generation *state, double error) {
    wf_problem *problem = state->problem;
    const wf_subproblem *root = state->root;
    wf_choice chosen = wf_choose_greatest(state->top_gains, state->top_count, wf_barns_owed(root),
                                          wf_barns_left(root));
    double value =
        root->dual_value + root->chosen.sum - chosen.sum - (double)root->most_barns * error;
    bool integral = is_integral(problem);
    double bound = integral ? wf_master_round_up(&state->master, value) : value;
    wf_raise_bound(problem, fmin(bound, state->outside));
    double cutoff = integral ? wf_master_cutoff(&state->master) : wf_cutoff(problem);
    state->dual_value = value;
    state->least_gain = chosen.threshold - (cutoff - value) - 2 * error;
}

/* Prices every slot and raises the bound. */
static bool price(generation *state) {
    wf_problem *problem = state->problem;
    wf_subproblem *root = state->root;
    if (!state->gains) {
        state->gains = wf_context_allocate(problem->context, state->slot_count, sizeof(double));
    }
    double error = 0;
    /* Rounding may have widened radii, so bring the root's choice up to date first. */
    if (!state->gains || !wf_lagrangian_solve(state->lagrangian, root, (wf_effort){0}) ||
        !wf_price_slots(&state->master, root, state->gains, &error)) {
        return false;
    }
    double threshold = root->chosen.threshold;
    double rounding = GAIN_ROUNDING * (fabs(threshold) + problem->opening_costs.most) + error;
    if (!list_top_gains(state, threshold - rounding)) {
        return false;
    }
    bound_by_gains(state, error);
    return true;
}

/* ---- New columns ---- */

typedef struct priced_slot {
    double gain;
    wf_slot slot;
} priced_slot;

static int greatest_gain_first(const void *a, const void *b) {
    const priced_slot *left = a;
    const priced_slot *right = b;
    if (left->gain != right->gain) {
        return WF_ORDER(right->gain, left->gain);
    }
    return WF_ORDER(left->slot, right->slot);
}

/* Lists up to `quota` of a patch's slots with the greatest gains above the threshold. */
static size_t list_best_slots(const generation *state, size_t patch, size_t quota,
                              priced_slot *list) {
    size_t first = patch * WF_PATCH;
    double gains[WF_PATCH];
    size_t count = 0;
    for (size_t slot = first; slot < first + WF_PATCH; slot++) {
        gains[count] = state->gains[slot];
        count +=
            state->states[slot] == WF_ELIGIBLE && gains[count] >= state->root->chosen.threshold;
    }
    size_t wanted = wf_min_size(count, quota);
    if (wanted == 0) {
        return 0;
    }
    double least = wf_nth_greatest(gains, count, wanted - 1);
    size_t listed = 0;
    for (size_t slot = first; listed < wanted; slot++) {
        list[listed] = (priced_slot){state->gains[slot], (wf_slot)slot};
        listed += state->states[slot] == WF_ELIGIBLE && state->gains[slot] >= least;
    }
    return wanted;
}

static size_t most_entering(const wf_problem *problem) {
    size_t most = wf_column_budget(problem) / WF_ENTERING_DIVISOR;
    if (problem->farm_count >= WF_MANY_FARMS_PER_BARN * wf_likely_barns(problem)) {
        return wf_min_size(most, problem->farm_count / WF_FARMS_PER_ENTERING);
    }
    return most;
}

/* Adds the slots that the master lacks most. */
static bool add_best_slots(generation *state) {
    const wf_problem *problem = state->problem;
    size_t patches = problem->oracle->patch_count;
    size_t most = most_entering(problem);
    size_t quota = wf_min_size(1 + WF_PATCH_QUOTA * most / patches, WF_PATCH);
    priced_slot *best = wf_context_allocate(problem->context, quota * patches, sizeof *best);
    if (!best) {
        return false;
    }
    size_t count = 0;
    for (size_t patch = 0; patch < patches; patch++) {
        count += list_best_slots(state, patch, quota, best + count);
    }
    qsort(best, count, sizeof *best, greatest_gain_first);
    bool ok = true;
    for (size_t k = 0; ok && k < wf_min_size(count, most); k++) {
        ok = wf_add_if_eligible(&state->master, state->states, best[k].slot);
    }
    wf_free(best);
    return ok;
}

/* Excludes the slots whose gain is too low, and gives the master all the others. */
static bool complete_master(generation *state) {
    for (size_t slot = 0; slot < state->slot_count; slot++) {
        if (state->gains[slot] < state->least_gain) {
            state->states[slot] = WF_EXCLUDED;
        }
    }
    state->outside = wf_cutoff(state->problem);
    if (!drop_columns(state)) {
        return false;
    }
    for (size_t slot = 0; slot < state->slot_count; slot++) {
        if (!wf_add_if_eligible(&state->master, state->states, (wf_slot)slot)) {
            return false;
        }
    }
    state->complete = true;
    return true;
}

/* How many slots a complete master would have. */
static size_t count_contenders(const generation *state) {
    size_t count = 0;
    for (size_t slot = 0; slot < state->slot_count; slot++) {
        count += (state->gains[slot] >= state->least_gain) & (state->states[slot] != WF_EXCLUDED);
    }
    return count;
}

/* Whether what is left of the gap is the relaxation's own, which only branching closes. */
static bool has_tailed_off(const generation *state, int round) {
    double lacking_columns = state->root->dual_value - state->dual_value;
    double gap = wf_cutoff(state->problem) - state->dual_value;
    return lacking_columns <= WF_TAILING_OFF * gap || round >= WF_MOST_PRICINGS;
}

/* One round of pricing, after which the master has more columns, or the problem is finished. */
static bool generate(generation *state, int round) {
    wf_problem *problem = state->problem;
    if (!price(state)) {
        return false;
    }
    if (wf_finished(problem)) {
        return true;
    }
    bool tailed_off = has_tailed_off(state, round);
    size_t budgets = tailed_off ? WF_BUDGETS_AT_END : WF_BUDGETS_WHILE_PRICING;
    bool all_fit = count_contenders(state) <= budgets * wf_column_budget(problem);
    if (all_fit || (tailed_off && !problem->may_give_up)) {
        return complete_master(state) && fill_master(state);
    }
    if (tailed_off) {
        problem->work_limit = 0; /* gives up */
        return true;
    }
    return add_best_slots(state) && fill_master(state);
}

static bool search(generation *state) {
    wf_problem *problem = state->problem;
    for (int round = 0; !wf_finished(problem); round++) {
        if (!solve_master(state)) {
            return false;
        }
        if (state->complete) {
            wf_subproblem *root = state->root;
            state->root = NULL;
            return wf_branch_and_bound(&state->rounding, root, state->outside);
        }
        if (!wf_finished(problem) && !generate(state, round)) {
            return false;
        }
    }
    return true;
}

bool wf_solve_by_columns(wf_problem *problem) {
    assert(!problem->objective->minimax && problem->loss < INFINITY);
    generation state = {
        .problem = problem, .slot_count = wf_slot_count(problem->oracle), .outside = INFINITY};
    bool ok = wf_master_open(&state.master, problem) && start(&state) && search(&state);
    wf_master_close(&state.master);
    wf_lagrangian_free(state.lagrangian);
    wf_rounding_close(&state.rounding);
    wf_subproblem_free(state.root);
    wf_free(state.states);
    wf_free(state.gains);
    wf_free(state.top_gains);
    return ok;
}
