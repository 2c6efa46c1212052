/* Best-first branch and bound.
 *
 * Invariant: every siting is in an open node, or has a loss of at least `outside`.
 *
 * A node is split on a group of columns: either the group has a barn or it is closed. Closing a
 * single cell of a map would change nothing, as its neighbour would take its share. So a group is a
 * pivot with the columns that gain from the same farms, wherever on the map they are. */
#include "site/median/branch_and_bound.h"

#include <assert.h>
#include <string.h>

#include "site/median/interchange.h"
#include "site/tuning.h"

/* The pivot's similarity to itself. Any other column's is at most 1, so it can be taken alone. */
#define PIVOT_ALONE 2.0

/* Keeps a pivot that gains nothing from a division by 0. */
#define LEAST_PIVOT_GAIN 1e-300

typedef struct search {
    wf_master *master;
    wf_lagrangian *lagrangian;
    wf_subproblem **open; /* oldest first */
    size_t count;
    size_t capacity;
    size_t bytes;
    double outside;
    uint64_t random;
    double *pivot_gains; /* from each farm */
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

static size_t most_fractional(const wf_subproblem *node) {
    size_t pivot = 0;
    double best = -INFINITY;
    for (size_t j = 0; j < node->variable_count; j++) {
        double share = node->variables[j].share;
        double fraction = wf_min(share, 1 - share);
        if (fraction > best) {
            best = fraction;
            pivot = j;
        }
    }
    return pivot;
}

/* How much of the pivot's gain a column has in common with it. It takes the place of the column's
 * gain, which each child works out anew. */
static double similarity(const wf_variable *variable) {
    return variable->gain;
}

static void measure_similarity(search *state, wf_subproblem *node, size_t pivot) {
    const wf_master *master = state->master;
    const wf_column *pivot_column = &master->columns[node->variables[pivot].column];
    memset(state->pivot_gains, 0, master->problem->farm_count * sizeof *state->pivot_gains);
    double pivot_gain = 0;
    for (size_t k = 0; k < pivot_column->count; k++) {
        wf_entry entry = pivot_column->entries[k];
        state->pivot_gains[entry.index] = wf_max(node->multipliers[entry.index] - entry.loss, 0);
        pivot_gain += state->pivot_gains[entry.index];
    }
    pivot_gain = fmax(pivot_gain, LEAST_PIVOT_GAIN);
    for (size_t j = 0; j < node->variable_count; j++) {
        const wf_column *column = &master->columns[node->variables[j].column];
        double common = 0;
        for (size_t k = 0; k < column->count; k++) {
            wf_entry entry = column->entries[k];
            double gain = wf_max(node->multipliers[entry.index] - entry.loss, 0);
            common += wf_min(gain, state->pivot_gains[entry.index]);
        }
        node->variables[j].gain = j == pivot ? PIVOT_ALONE : common / pivot_gain;
        master->problem->context->work += (double)column->count;
    }
}

/* The least similarity at which the group's share stays well short of a whole barn. */
static double widest_group(const wf_subproblem *node) {
    double low = WF_LEAST_SIMILARITY;
    double high = PIVOT_ALONE;
    for (int halving = 0; halving < WF_GROUP_BISECTIONS; halving++) {
        double middle = (low + high) / 2;
        double share = 0;
        for (size_t j = 0; j < node->variable_count; j++) {
            share += similarity(&node->variables[j]) >= middle ? node->variables[j].share : 0;
        }
        if (share < WF_MOST_GROUP_SHARE) {
            high = middle;
        } else {
            low = middle;
        }
    }
    return high;
}

/* The least similarity of the group to branch on. */
static double choose_group(const wf_subproblem *node) {
    if (node->groups == UINT64_MAX) {
        return PIVOT_ALONE;
    }
    double least = widest_group(node);
    size_t members = 0;
    uint64_t reaching_outside = 0;
    for (size_t j = 0; j < node->variable_count; j++) {
        if (similarity(&node->variables[j]) >= least) {
            members++;
        } else {
            reaching_outside |= node->variables[j].groups;
        }
    }
    /* If an earlier group lies within it, demanding a barn again would not divide the node. */
    bool has_barn = (node->groups & ~reaching_outside) != 0;
    return members == 1 || has_barn ? PIVOT_ALONE : least;
}

/* Makes two equal nodes the one in which the group is closed and the one in which it has a barn. */
static void divide(wf_subproblem *without, wf_subproblem *with, size_t pivot) {
    double least = choose_group(without);
    if (least == PIVOT_ALONE) {
        wf_fix_closed(&without->variables[pivot]);
        wf_fix_open(with, &with->variables[pivot]);
    } else {
        uint64_t group = ~with->groups & (with->groups + 1); /* the lowest free bit */
        assert(group != 0);
        with->groups |= group;
        for (size_t j = 0; j < without->variable_count; j++) {
            if (similarity(&without->variables[j]) >= least) {
                wf_fix_closed(&without->variables[j]);
                with->variables[j].groups |= group;
            }
        }
    }
    wf_subproblem_compact(without);
    wf_subproblem_compact(with);
}

/* Queues the two children of a node, which it takes over. */
static bool branch(search *state, wf_subproblem *node) {
    size_t pivot = most_fractional(node);
    measure_similarity(state, node, pivot);
    wf_subproblem *with = wf_subproblem_copy(state->master, node);
    if (!with) {
        wf_subproblem_free(node);
        return false;
    }
    divide(node, with, pivot);
    if (!push(state, node)) {
        wf_subproblem_free(with);
        return false;
    }
    return push(state, with);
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
    if (!wf_lagrangian_solve(state->lagrangian, node, effort)) {
        return false;
    }
    /* What was fixed on the way lies past the cutoff of that moment. */
    state->outside = fmin(state->outside, wf_master_round_up(master, wf_cutoff(master->problem)));
    return is_pruned(state, node) || wf_interchange(master, node, 0, &state->random);
}

/* Takes over the node. */
static bool visit(search *state, wf_subproblem *node) {
    if (!is_pruned(state, node) && groups_can_be_served(node)) {
        if (!solve_node(state, node)) {
            wf_subproblem_free(node);
            return false;
        }
        if (!wf_is_leaf(node, state->master) && !is_pruned(state, node)) {
            return branch(state, node);
        }
    }
    if (is_pruned(state, node)) {
        state->outside = fmin(state->outside, node->bound);
    }
    wf_subproblem_free(node);
    return true;
}

bool wf_branch_and_bound(wf_master *master, wf_lagrangian *lagrangian, wf_subproblem *root,
                         double outside) {
    wf_problem *problem = master->problem;
    search state = {.master = master, .lagrangian = lagrangian, .outside = outside};
    state.pivot_gains = wf_context_allocate(problem->context, problem->farm_count, sizeof(double));
    bool ok = push(&state, root) && state.pivot_gains;
    while (ok) {
        size_t lowest = update_bound(&state);
        if (state.count == 0 || wf_finished(problem)) {
            break;
        }
        ok = visit(&state, pop(&state, lowest));
    }
    for (size_t k = 0; k < state.count; k++) {
        wf_subproblem_free(state.open[k]);
    }
    wf_free(state.open);
    wf_free(state.pivot_gains);
    return ok;
}
