/* Best-first branch and bound.
 *
 * Invariant: every siting is in an open node, or has a loss of at least `outside`.
 */
#include "site/median/branch_and_bound.h"

#include "site/capacity/rulings.h"
#include "site/median/branching.h"
#include "site/tuning.h"

typedef struct search {
    wf_master *master;
    wf_rounding *rounding;
    wf_subproblem **open; /* oldest first */
    size_t count;
    size_t capacity;
    size_t bytes;
    double outside;
} search;

/* ---- The open nodes ---- */

/* Frees the node if it cannot be queued. */
static bool push(search *state, wf_subproblem *node) {
    wf_context *context = state->master->problem->context;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    if (!wf_context_reserve(context, state->open, state->capacity, state->count + 1)) {
        wf_subproblem_free(node);
        return false;
    }
    state->open[state->count++] = node;
    state->bytes += wf_subproblem_bytes(state->master, node);
    return true;
}

/* Raises the problem's bound, and returns the place of the latest node with the least. */
static size_t update_bound(const search *state) {
    size_t lowest = 0;
    double least = INFINITY;
    for (size_t k = 0; k < state->count; k++) {
        if (state->open[k]->bound <= least) {
            least = state->open[k]->bound;
            lowest = k;
        }
    }
    wf_raise_bound(state->master->problem, fmin(least, state->outside));
    return lowest;
}

/* Depth first needs little room, and a set cover has no use for a bound short of the cutoff. */
static wf_subproblem *pop(search *state, size_t lowest) {
    bool crowded = state->bytes > WF_OPEN_BYTES || state->count > WF_OPEN_NODES;
    bool depth_first = crowded || state->master->problem->set_cover;
    size_t place = depth_first ? state->count - 1 : lowest;
    wf_subproblem *node = state->open[place];
    state->count--;
    for (size_t k = place; k < state->count; k++) {
        state->open[k] = state->open[k + 1];
    }
    state->bytes -= wf_subproblem_bytes(state->master, node);
    return node;
}

/* ---- Branching ---- */

/* Queues the two children of a node: split by a ruling, or by its barns if that is NULL. */
static bool branch(search *state, const wf_subproblem *node, const wf_ruling *ruling) {
    wf_subproblem *without = wf_subproblem_copy(state->master, node);
    wf_subproblem *with = wf_subproblem_copy(state->master, node);
    if (!without || !with || (!ruling && !wf_split_by_barns(state->master, node, without, with))) {
        wf_subproblem_free(without);
        wf_subproblem_free(with);
        return false;
    }
    if (ruling) {
        wf_split_by_ruling(without, with, *ruling);
    }
    if (!push(state, without)) {
        wf_subproblem_free(with);
        return false;
    }
    return push(state, with);
}

/* With capacities, a node whose barns are settled goes on with its farms. */
static bool branch_on_farms(search *state, const wf_subproblem *node) {
    wf_ruling ruling;
    bool found = false;
    const struct wf_volume *volume = wf_lagrangian_volume(state->rounding->lagrangian);
    return wf_next_ruling(state->master, volume, node, &ruling, &found) &&
           (!found || branch(state, node, &ruling));
}

/* ---- Bounding ---- */

static bool groups_can_be_served(const wf_subproblem *node) {
    uint64_t served = 0;
    for (size_t j = 0; j < node->variable_count; j++) {
        served |= node->variables[j].groups;
    }
    return served == node->groups;
}

static bool is_pruned(const search *state, const wf_subproblem *node) {
    return node->bound >= wf_cutoff(state->master->problem);
}

/* Raises a node's bound and, unless that prunes it, looks for a siting in it. */
static bool solve_node(search *state, wf_subproblem *node) {
    wf_master *master = state->master;
    wf_effort effort = {.impatience = WF_NODE_IMPATIENCE, .rounds = WF_NODE_ROUNDS, .prune = true};
    if (!wf_lagrangian_solve(state->rounding->lagrangian, node, effort)) {
        return false;
    }
    /* What was fixed on the way lies past the cutoff of that moment. */
    state->outside = fmin(state->outside, wf_master_round_up(master, wf_cutoff(master->problem)));
    return is_pruned(state, node) || wf_round(state->rounding, node, 0);
}

static bool visit(search *state, wf_subproblem *node) {
    if (!groups_can_be_served(node)) {
        return true;
    }
    if (!is_pruned(state, node) && !solve_node(state, node)) {
        return false;
    }
    if (is_pruned(state, node)) {
        state->outside = fmin(state->outside, node->bound);
        return true;
    }
    if (!wf_is_leaf(node)) {
        return branch(state, node, NULL);
    }
    if (state->master->problem->divisible) {
        state->outside = fmin(state->outside, node->bound);
        return true;
    }
    return !state->master->problem->capacitated || branch_on_farms(state, node);
}

bool wf_branch_and_bound(wf_rounding *rounding, wf_subproblem *root, double outside) {
    wf_problem *problem = rounding->master->problem;
    search state = {.master = rounding->master, .rounding = rounding, .outside = outside};
    bool ok = push(&state, root);
    while (ok) {
        size_t lowest = update_bound(&state);
        if (state.count == 0 || wf_finished(problem)) {
            break;
        }
        wf_subproblem *node = pop(&state, lowest);
        ok = visit(&state, node);
        wf_subproblem_free(node);
    }
    for (size_t k = 0; k < state.count; k++) {
        wf_subproblem_free(state.open[k]);
    }
    wf_free(state.open);
    return ok;
}
