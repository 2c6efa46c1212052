/* Several barns over all allowed slots, by column generation.
 *
 * The table starts with a sample of the slots. Its multipliers, priced on the whole map, bound
 * every siting and point to the slots that the table lacks. They also rule slots out: one whose
 * gain is further below the threshold than the bound is below the cutoff is in no siting worth
 * finding. Once the survivors fit in the table, branch and bound finishes on them. */
#include "site/solve.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "site/branch.h"
#include "site/dominance.h"
#include "site/interchange.h"
#include "site/price.h"
#include "site/seed.h"

typedef struct generation {
    wf_problem *problem;
    wf_table table;
    wf_relaxer *relaxer;
    wf_branch *root; /* has a choice for each column, in order */
    uint64_t random;
    uint8_t *standings; /* for each slot */
    size_t slot_count;
    bool complete;  /* the table has every slot that matters */
    double outside; /* the least loss of a siting that uses another */

    double *gains; /* for each slot, as last priced */
    double *values;
    size_t value_count;
    size_t value_capacity;
} generation;

/* Drops the columns whose slots have been barred, and those that others make needless. */
static bool tidy_table(generation *state) {
    wf_table *table = &state->table;
    wf_branch *root = state->root;
    bool *marked = wf_take(state->problem->space, table->column_count, sizeof *marked);
    for (size_t j = 0; marked && j < table->column_count; j++) {
        marked[j] = state->standings[table->columns[j].slot] != WF_BARRED;
    }
    bool thin = state->problem->objective == WF_COVER && state->complete &&
                table->filled_count == table->column_count;
    bool ok = marked && (!thin || wf_thin_columns(table, marked));
    if (ok) {
        size_t kept = 0;
        for (size_t j = 0; j < table->column_count; j++) {
            root->choices[kept] = root->choices[j];
            root->choices[kept].column = (uint32_t)kept;
            kept += marked[j];
        }
        root->choice_count = kept;
        wf_table_retain(table, marked);
    }
    wf_free(marked);
    return ok;
}

static bool fill_table(generation *state) {
    return wf_table_fill(&state->table) && wf_branch_extend(state->root, &state->table) &&
           tidy_table(state);
}

static bool start(generation *state) {
    wf_problem *problem = state->problem;
    wf_space *space = problem->space;
    state->standings = wf_take(space, state->slot_count, 1);
    state->relaxer = wf_relaxer_create(&state->table);
    state->root = wf_branch_create(&state->table, 0);
    if (!state->standings || !state->relaxer || !state->root) {
        return false;
    }
    memcpy(state->standings, space->allowed, state->slot_count);
    size_t eligible = space->allowed_count;
    if (problem->objective == WF_COVER) {
        if (!wf_thin_slots(problem, state->standings)) {
            return false;
        }
        eligible = 0;
        for (size_t slot = 0; slot < state->slot_count; slot++) {
            eligible += state->standings[slot];
        }
    }
    size_t budget = wf_column_budget(problem);
    state->complete = eligible <= 2 * budget;
    if (state->complete && problem->bounded && !problem->is_part) {
        /* The last 0.1% of a small problem is often cheap. */
        double pairs = (double)eligible * (double)problem->farm_count;
        problem->eager_work = wf_work_done(space) + fmin(100 * pairs, 1e9);
    }
    return (eligible == 0 || wf_seed_columns(&state->table, state->standings, eligible,
                                             state->complete ? eligible : budget)) &&
           wf_seed_radii(&state->table, state->root->multipliers) &&
           (wf_finished(problem) || fill_table(state));
}

/* Solves the table's relaxation about as closely as the target gap needs, and rounds it. */
static bool solve_table(generation *state) {
    wf_problem *problem = state->problem;
    wf_branch *root = state->root;
    /* A rough solution first, as its rounding shows which radii are too narrow. */
    for (int fine = 0; fine < 2 && problem->bound < problem->loss; fine++) {
        double size =
            problem->objective == WF_COVER ? problem->total_weight - problem->loss : problem->loss;
        wf_effort effort = {.tolerance = 0.005 * size, .rounds = 12};
        if (fine) {
            effort = (wf_effort){fmax(wf_target_gap(problem) * 0.1, 1e-4) * size,
                                 .haste = state->complete ? 0.2 : 0, .rounds = 40};
        }
        if (!wf_relax(state->relaxer, root, effort)) {
            return false;
        }
        if (state->complete && !wf_branch_is_leaf(root, &state->table)) {
            wf_raise_bound(problem, fmin(root->bound, state->outside));
        }
        if (!wf_improve(&state->table, root, fine ? 10 + 2 * problem->barns : 0, &state->random)) {
            return false;
        }
    }
    return true;
}

/* Lists the gains that reach a bar, of the slots that are not barred. */
static bool list_gains(generation *state, double bar) {
    state->value_count = 0;
    for (size_t slot = 0; slot < state->slot_count; slot++) {
        if (state->gains[slot] >= bar && state->standings[slot] != WF_BARRED) {
            if (!wf_got(state->problem->space,
                        wf_reserve(state->values, state->value_capacity, state->value_count + 1))) {
                return false;
            }
            state->values[state->value_count++] = state->gains[slot];
        }
    }
    return true;
}

/* Prices every slot and raises the bound. A slot whose gain is below `*bar` is ruled out. */
static bool price(generation *state, double *value, double *bar) {
    wf_problem *problem = state->problem;
    wf_branch *root = state->root;
    double error = 0;
    /* Rounding may have widened radii, so bring the root's threshold up to date first. */
    if (!wf_relax(state->relaxer, root, (wf_effort){0}) ||
        !wf_price(problem, root->multipliers, state->gains, &error) ||
        !list_gains(state, root->threshold * (1 - 1e-9) - error)) {
        return false;
    }
    size_t barns = problem->barns;
    double threshold = wf_nth_greatest(state->values, state->value_count, barns - 1);
    *value = -(double)barns * error;
    bool whole = problem->objective == WF_COVER;
    for (size_t i = 0; i < problem->farm_count; i++) {
        *value += root->multipliers[i];
        whole = whole && problem->farms[i].weight == floor(problem->farms[i].weight);
    }
    for (size_t k = 0; k < barns; k++) {
        *value -= state->values[k];
    }
    double bound = whole ? wf_table_round_up(&state->table, *value) : *value;
    wf_raise_bound(problem, fmin(bound, state->outside));
    double cutoff = whole ? wf_table_cutoff(&state->table) : wf_cutoff(problem);
    *bar = threshold - (cutoff - *value) - 2 * error;
    return true;
}

typedef struct nominee {
    double gain;
    wf_slot slot;
} nominee;

static int compare_nominees(const void *a, const void *b) {
    const nominee *left = a;
    const nominee *right = b;
    return left->gain != right->gain ? WF_ORDER(right->gain, left->gain)
                                     : WF_ORDER(left->slot, right->slot);
}

/* Lists up to `each` of a patch's slots with the greatest gains above the threshold. */
static size_t list_nominees(const generation *state, size_t patch, size_t each, nominee *list) {
    size_t first = patch * WF_PATCH;
    double gains[WF_PATCH];
    size_t count = 0;
    for (size_t slot = first; slot < first + WF_PATCH; slot++) {
        gains[count] = state->gains[slot];
        count += state->standings[slot] == WF_ELIGIBLE && gains[count] >= state->root->threshold;
    }
    size_t wanted = wf_fewer(count, each);
    double bar = wanted > 0 ? wf_nth_greatest(gains, count, wanted - 1) : 0;
    for (size_t slot = first, listed = 0; listed < wanted; slot++) {
        list[listed] = (nominee){state->gains[slot], (wf_slot)slot};
        listed += state->standings[slot] == WF_ELIGIBLE && state->gains[slot] >= bar;
    }
    return wanted;
}

/* Adds the slots that the table lacks most. The best are neighbours, so a patch may give only few.
 */
static bool add_best(generation *state, size_t limit) {
    wf_space *space = state->problem->space;
    size_t each = wf_fewer(1 + 8 * limit / space->patch_count, WF_PATCH);
    nominee *nominees = wf_take(space, each * space->patch_count, sizeof *nominees);
    if (!nominees) {
        return false;
    }
    size_t count = 0;
    for (size_t patch = 0; patch < space->patch_count; patch++) {
        count += list_nominees(state, patch, each, nominees + count);
    }
    qsort(nominees, count, sizeof *nominees, compare_nominees);
    bool ok = true;
    for (size_t k = 0; ok && k < wf_fewer(count, limit); k++) {
        ok = wf_nominate(&state->table, state->standings, nominees[k].slot);
    }
    wf_free(nominees);
    return ok;
}

/* Rules out the slots below the bar, and gives the table all the others. */
static bool complete_table(generation *state, double bar) {
    for (size_t slot = 0; slot < state->slot_count; slot++) {
        if (state->gains[slot] < bar) {
            state->standings[slot] = WF_BARRED;
        }
    }
    state->outside = wf_cutoff(state->problem);
    if (!tidy_table(state)) {
        return false;
    }
    for (size_t slot = 0; slot < state->slot_count; slot++) {
        if (!wf_nominate(&state->table, state->standings, (wf_slot)slot)) {
            return false;
        }
    }
    state->complete = true;
    return true;
}

/* One round of pricing, after which the table has more columns or is complete. */
static bool generate(generation *state, int round) {
    wf_problem *problem = state->problem;
    const wf_branch *root = state->root;
    double value = 0;
    double bar = 0;
    if (!state->gains) {
        state->gains = wf_take(problem->space, state->slot_count, sizeof *state->gains);
    }
    if (!state->gains || !price(state, &value, &bar)) {
        return false;
    }
    if (wf_finished(problem)) {
        return true;
    }
    size_t survivors = 0;
    for (size_t slot = 0; slot < state->slot_count; slot++) {
        survivors += (state->gains[slot] >= bar) & (state->standings[slot] != WF_BARRED);
    }
    size_t budget = wf_column_budget(problem);
    /* What is left of the gap is then the relaxation's own, which only branching closes. */
    bool spent = root->value - value <= 0.1 * (wf_cutoff(problem) - value) || round >= 30;
    if (survivors <= (spent ? 16 : 4) * budget || (spent && !problem->bounded)) {
        return complete_table(state, bar) && fill_table(state);
    }
    if (spent) {
        problem->work_limit = 0;
        return true;
    }
    /* Where farms are many, few enough to be filled by fields of their own. */
    bool many_farms = problem->farm_count >= 40 * problem->barns;
    size_t limit = wf_fewer(budget / 2, many_farms ? problem->farm_count / 6 : SIZE_MAX);
    return add_best(state, limit) && fill_table(state);
}

static bool search(generation *state) {
    wf_problem *problem = state->problem;
    if (!start(state)) {
        return false;
    }
    for (int round = 0; !wf_finished(problem); round++) {
        if (!solve_table(state)) {
            return false;
        }
        if (state->complete) {
            wf_branch *root = state->root;
            state->root = NULL;
            return wf_branch_and_bound(&state->table, state->relaxer, root, state->outside);
        }
        if (!wf_finished(problem) && !generate(state, round)) {
            return false;
        }
    }
    return true;
}

bool wf_site_several(wf_problem *problem) {
    generation state = {.problem = problem,
                        .slot_count = problem->space->patch_count * WF_PATCH,
                        .outside = INFINITY};
    bool ok = wf_table_open(&state.table, problem) && search(&state);
    wf_table_close(&state.table);
    wf_relaxer_free(state.relaxer);
    wf_branch_free(state.root);
    wf_free(state.standings);
    wf_free(state.gains);
    wf_free(state.values);
    return ok;
}
