/* Several barns over all allowed slots, by column generation.
 *
 * The master starts with a sample of the slots. Each round solves its relaxation, prices the whole
 * map and adds the slots that the master lacks most. Once all that are still in contention fit in
 * the master, branch and bound finishes on them.
 *
 * Problems that differ only in their number of barns share one master and the fields of each round.
 */
#include "site/median/median.h"

#include <assert.h>

#include "site/median/branch_and_bound.h"
#include "site/median/contenders.h"
#include "site/median/initial.h"
#include "site/tuning.h"

typedef struct generation {
    wf_master master; /* whose problem is the one in hand */
    wf_lagrangian *lagrangian;
    wf_rounding rounding;
    wf_contenders contenders;
    wf_frontier *frontiers; /* one for each problem; it has no branch once that is finished */
    size_t count;
    bool complete; /* the master has every slot that matters, and each frontier only its root */
} generation;

static wf_frontier *turn_to(generation *state, size_t index) {
    state->master.problem = state->frontiers[index].problem;
    return &state->frontiers[index];
}

/* Returns whether any problem is still open. */
static bool prune(generation *state) {
    bool any = false;
    for (wf_frontier *frontier = state->frontiers; frontier < state->frontiers + state->count;
         frontier++) {
        wf_frontier_prune(frontier);
        if (wf_finished(frontier->problem)) {
            wf_frontier_clear(frontier);
        }
        any |= frontier->count > 0;
    }
    return any;
}

/* ---- The master ---- */

/* Drops the filled columns whose slots have been excluded, and those that the objective does
 * without. */
static bool drop_columns(generation *state) {
    wf_master *master = &state->master;
    const wf_problem *problem = master->problem;
    bool *marks = wf_context_allocate(problem->context, master->column_count, sizeof *marks);
    if (!marks) {
        return false;
    }
    for (size_t j = 0; j < master->column_count; j++) {
        marks[j] = j < problem->standing_count ||
                   state->contenders.states[master->columns[j].slot] != WF_EXCLUDED;
    }
    bool ok = master->filled_count < master->column_count || !problem->objective->reduce_columns ||
              problem->objective->reduce_columns(master, marks);
    for (size_t k = 0; ok && k < state->count; k++) {
        wf_frontier_retain(&state->frontiers[k], marks);
    }
    if (ok) {
        wf_master_retain(master, marks);
    }
    wf_free(marks);
    return ok;
}

static bool fill_master(generation *state) {
    bool ok = wf_master_fill(&state->master) && (!state->complete || drop_columns(state));
    for (size_t k = 0; ok && k < state->count; k++) {
        ok = wf_frontier_extend(&state->frontiers[k], &state->master);
    }
    return ok;
}

static bool complete_master(generation *state) {
    for (size_t k = 0; k < state->count; k++) {
        if (!wf_frontier_merge(turn_to(state, k), &state->master)) {
            return false;
        }
    }
    state->complete = true;
    return wf_add_all_contenders(&state->contenders) && drop_columns(state) && fill_master(state);
}

/* The first problem has the fewest barns, and so the widest radii. It goes last, to set those. */
static bool start_problems(generation *state, wf_problem *problems, size_t count) {
    size_t eligible = state->contenders.count;
    for (state->count = 0; state->count < count; state->count++) {
        state->master.problem = &problems[state->count];
        if (!wf_frontier_open(&state->frontiers[state->count], &state->master)) {
            return false;
        }
    }
    for (size_t k = count; k-- > 0;) {
        const wf_frontier *frontier = turn_to(state, k);
        wf_problem *problem = frontier->problem;
        if (state->complete) {
            wf_try_for_proof(problem, eligible);
        }
        if (!problem->objective->start_master(&state->master,
                                              frontier->branches->node->multipliers)) {
            return false;
        }
    }
    return true;
}

static bool start(generation *state, wf_problem *problems, size_t count) {
    state->lagrangian = wf_lagrangian_create(&state->master);
    state->frontiers = wf_context_allocate(problems->context, count, sizeof *state->frontiers);
    if (!state->lagrangian || !state->frontiers ||
        !wf_rounding_open(&state->rounding, &state->master, state->lagrangian) ||
        !wf_contenders_open(&state->contenders, &state->master)) {
        return false;
    }
    size_t eligible = state->contenders.count;
    size_t budget = wf_column_budget(state->master.problem);
    state->complete = eligible <= WF_BUDGETS_AT_START * budget;
    if (!wf_add_initial_columns(&state->master, state->contenders.states, eligible,
                                state->complete ? eligible : budget) ||
        !start_problems(state, problems, count)) {
        return false;
    }
    return !prune(state) || fill_master(state);
}

/* ---- Relaxing and rounding ---- */

static bool relax_and_round(generation *state, const wf_frontier *frontier, wf_subproblem *node,
                            wf_effort effort, size_t shakes) {
    wf_problem *problem = frontier->problem;
    if (problem->bound >= problem->loss) {
        return true;
    }
    if (!wf_lagrangian_solve(state->lagrangian, node, effort)) {
        return false;
    }
    if (state->complete) {
        wf_raise_bound(problem, fmin(node->bound, frontier->outside));
    }
    return wf_round(&state->rounding, node, shakes);
}

/* About as closely as the target gap needs. */
static wf_effort fine_effort(const generation *state) {
    const wf_problem *problem = state->master.problem;
    double tolerance = fmax(WF_FINE_SHARE_OF_GAP * wf_target_gap(problem), WF_FINE_TOLERANCE);
    return (wf_effort){
        .tolerance = tolerance * wf_total_of_loss(problem, problem->loss),
        .impatience = state->complete ? WF_ROOT_IMPATIENCE : 0,
        .rounds = WF_FINE_ROUNDS,
    };
}

static bool solve_branches(generation *state, const wf_frontier *frontier) {
    const wf_problem *problem = frontier->problem;
    size_t shakes =
        frontier->count == 1 ? WF_SHAKES + WF_SHAKES_PER_BARN * wf_likely_barns(problem) : 0;
    for (size_t k = 0; k < frontier->count; k++) {
        wf_effort rough = {
            .tolerance = WF_ROUGH_TOLERANCE * wf_total_of_loss(problem, problem->loss),
            .rounds = WF_ROUGH_ROUNDS,
        };
        wf_subproblem *node = frontier->branches[k].node;
        if (!relax_and_round(state, frontier, node, rough, 0) ||
            !relax_and_round(state, frontier, node, fine_effort(state), shakes)) {
            return false;
        }
    }
    return true;
}

/* ---- Rounds ---- */

/* The first multipliers are too far from the last to branch on. With capacities no split of the
 * barns closes the gap. */
static bool solve_frontiers(generation *state, int round) {
    for (size_t k = 0; k < state->count; k++) {
        wf_frontier *frontier = turn_to(state, k);
        bool may_grow = round > 0 && frontier->count > 0 && !frontier->problem->capacitated;
        if (!solve_branches(state, frontier) ||
            (may_grow && !wf_frontier_grow(frontier, &state->rounding, fine_effort(state)))) {
            return false;
        }
    }
    return true;
}

/* Radii may have widened since a branch was solved, so its gains are brought up to date first. */
static bool price(generation *state) {
    for (size_t k = 0; k < state->count; k++) {
        const wf_frontier *frontier = turn_to(state, k);
        for (size_t place = 0; place < frontier->count; place++) {
            if (!wf_lagrangian_solve(state->lagrangian, frontier->branches[place].node,
                                     (wf_effort){0})) {
                return false;
            }
        }
    }
    return wf_contenders_price(&state->contenders, state->frontiers, state->count);
}

/* Whether what is left of each gap is the relaxation's own, which only branching closes. */
static bool has_tailed_off(const generation *state, int round) {
    for (const wf_frontier *frontier = state->frontiers; frontier < state->frontiers + state->count;
         frontier++) {
        for (const wf_branch *branch = frontier->branches;
             branch < frontier->branches + frontier->count; branch++) {
            double lacking_columns = branch->node->dual_value - branch->priced_value;
            double gap = wf_cutoff(frontier->problem) - branch->priced_value;
            if (round == 0 || lacking_columns > WF_TAILING_OFF * gap) {
                return round >= WF_MOST_PRICINGS;
            }
        }
    }
    return true;
}

/* After a round of pricing, gives the master more columns, or gives up. */
static bool generate(generation *state, int round) {
    const wf_problem *problem = state->master.widest;
    bool tailed_off = has_tailed_off(state, round);
    size_t budgets = tailed_off ? WF_BUDGETS_AT_END : WF_BUDGETS_WHILE_PRICING;
    bool all_fit = state->contenders.count <= budgets * wf_column_budget(problem);
    if (all_fit || (tailed_off && !problem->may_give_up)) {
        return complete_master(state);
    }
    if (!tailed_off) {
        return wf_add_entrants(&state->contenders) && fill_master(state);
    }
    for (size_t k = 0; k < state->count; k++) {
        state->frontiers[k].problem->work_limit = 0;
    }
    return true;
}

/* Limits a problem to its part of the work that is left for so many. */
static void share_work(wf_problem *problem, size_t problems) {
    double done = wf_work_done(problem->context);
    problem->work_limit = done + (problem->work_limit - done) / (double)problems;
}

static bool finish(generation *state) {
    for (size_t k = 0; k < state->count; k++) {
        if (!solve_branches(state, turn_to(state, k))) {
            return false;
        }
    }
    for (size_t k = 0; k < state->count; k++) {
        wf_frontier *frontier = turn_to(state, k);
        if (frontier->count > 0) {
            frontier->count = 0;
            share_work(frontier->problem, state->count - k);
            if (!wf_branch_and_bound(&state->rounding, frontier->branches->node,
                                     frontier->outside)) {
                return false;
            }
        }
    }
    return true;
}

/* The first pricing gives the first bound, so a search that is out of work still has that one. */
static bool is_worth_pricing(generation *state, int round) {
    const wf_problem *problem = state->master.widest;
    return (round == 0 && !problem->set_cover && problem->bound < wf_cutoff(problem)) ||
           prune(state);
}

static bool search(generation *state) {
    for (int round = 0; prune(state); round++) {
        if (state->complete) {
            return finish(state);
        }
        if (!solve_frontiers(state, round) || (is_worth_pricing(state, round) && !price(state))) {
            return false;
        }
        if (prune(state) && !generate(state, round)) {
            return false;
        }
    }
    return true;
}

bool wf_solve_all_by_columns(wf_problem *problems, size_t count) {
    assert(!problems->objective->minimax && problems->loss < INFINITY);
    generation state = {0};
    bool ok =
        wf_master_open(&state.master, problems) && start(&state, problems, count) && search(&state);
    for (size_t k = 0; state.frontiers && k < count; k++) {
        wf_frontier_close(&state.frontiers[k]);
    }
    wf_free(state.frontiers);
    wf_contenders_close(&state.contenders);
    wf_rounding_close(&state.rounding);
    wf_lagrangian_free(state.lagrangian);
    wf_master_close(&state.master);
    return ok;
}
