/* Splitting on groups of slots. */
#include "site/median/frontier.h"

#include <assert.h>
#include <limits.h>
#include <string.h>

#include "site/median/branching.h"
#include "site/median/pricing.h"
#include "site/tuning.h"

enum { MOST_GROUPS = sizeof(wf_slot_groups) * CHAR_BIT };

/* Takes over the branch's node, which may be NULL after a failure. */
static bool add_branch(wf_frontier *frontier, wf_branch branch) {
    if (!branch.node || !wf_context_reserve(frontier->problem->context, frontier->branches,
                                            frontier->capacity, frontier->count + 1)) {
        wf_subproblem_free(branch.node);
        return false;
    }
    frontier->branches[frontier->count++] = branch;
    return true;
}

bool wf_frontier_open(wf_frontier *frontier, const wf_master *master) {
    *frontier = (wf_frontier){.problem = master->problem, .outside = INFINITY};
    return add_branch(frontier, (wf_branch){wf_subproblem_root(master),
                                            .columns_seen = master->problem->standing_count});
}

void wf_frontier_clear(wf_frontier *frontier) {
    for (size_t k = 0; k < frontier->count; k++) {
        frontier->outside = fmin(frontier->outside, frontier->branches[k].bound);
        wf_subproblem_free(frontier->branches[k].node);
    }
    frontier->count = 0;
}

void wf_frontier_close(wf_frontier *frontier) {
    wf_frontier_clear(frontier);
    wf_free(frontier->branches);
    wf_free(frontier->groups);
}

/* Brings a branch's variables into line with its groups. */
static void apply_groups(const wf_frontier *frontier, const wf_master *master, wf_branch *branch) {
    wf_subproblem *node = branch->node;
    for (size_t j = 0; j < node->variable_count; j++) {
        wf_variable *variable = &node->variables[j];
        variable->groups = wf_groups_of_slot(frontier, master->columns[variable->column].slot);
        if (variable->groups & branch->closed) {
            wf_fix_closed(variable);
        }
    }
    wf_subproblem_compact(node);
}

bool wf_frontier_extend(wf_frontier *frontier, const wf_master *master) {
    for (wf_branch *branch = frontier->branches; branch < frontier->branches + frontier->count;
         branch++) {
        if (!wf_subproblem_extend(branch->node, master, branch->columns_seen)) {
            return false;
        }
        branch->columns_seen = master->column_count;
        apply_groups(frontier, master, branch);
    }
    return true;
}

void wf_frontier_prune(wf_frontier *frontier) {
    double least = INFINITY;
    size_t kept = 0;
    for (const wf_branch *branch = frontier->branches;
         branch < frontier->branches + frontier->count; branch++) {
        if (branch->bound >= wf_cutoff(frontier->problem)) {
            frontier->outside = fmin(frontier->outside, branch->bound);
            wf_subproblem_free(branch->node);
        } else {
            least = fmin(least, branch->bound);
            frontier->branches[kept++] = *branch;
        }
    }
    frontier->count = kept;
    wf_raise_bound(frontier->problem, fmin(least, frontier->outside));
}

/* The first branch lends it its solution. */
bool wf_frontier_merge(wf_frontier *frontier, const wf_master *master) {
    if (frontier->count == 0) {
        return true;
    }
    size_t first = frontier->problem->standing_count;
    wf_subproblem *root = wf_subproblem_root(master);
    if (!root || !wf_subproblem_extend(root, master, first)) {
        wf_subproblem_free(root);
        return false;
    }
    const wf_subproblem *lender = frontier->branches->node;
    for (const wf_variable *lent = lender->variables;
         lent < lender->variables + lender->variable_count; lent++) {
        root->variables[lent->column - first].share = lent->share;
    }
    memcpy(root->multipliers, lender->multipliers, frontier->problem->farm_count * sizeof(double));
    root->balance = lender->balance;
    double outside = fmin(frontier->outside, wf_cutoff(frontier->problem));
    wf_frontier_clear(frontier);
    frontier->outside = outside;
    return add_branch(frontier, (wf_branch){root, .columns_seen = master->column_count});
}

void wf_frontier_retain(wf_frontier *frontier, const bool *marks) {
    assert(frontier->count <= 1);
    if (frontier->count == 0) {
        return;
    }
    wf_subproblem *root = frontier->branches->node;
    size_t first = frontier->problem->standing_count;
    size_t kept = 0;
    for (size_t j = 0; j < root->variable_count; j++) {
        root->variables[kept] =
            (wf_variable){(uint32_t)(first + kept), .share = root->variables[j].share};
        kept += marks[first + j];
    }
    root->variable_count = kept;
    frontier->branches->columns_seen = first + kept;
}

/* ---- Splitting ---- */

/* What a slot's gain has in common with the pivot's is its gain from the pivot's farms, less what
 * it would gain if they bid only their losses there. `levels` starts as two zeros for each farm. */
static bool mark_similar(wf_frontier *frontier, const wf_column *pivot, const double *multipliers,
                         double least_similarity, wf_slot_groups bit, double *levels) {
    const wf_problem *problem = frontier->problem;
    double *losses = levels + problem->farm_count;
    double pivot_gain = 0;
    for (size_t place = 0; place < pivot->count; place++) {
        const wf_entry *entry = &pivot->entries[place];
        if (multipliers[entry->index] > entry->loss) {
            levels[entry->index] = multipliers[entry->index];
            losses[entry->index] = entry->loss;
            pivot_gain += multipliers[entry->index] - entry->loss;
        }
    }
    wf_bids bids[] = {{.multipliers = levels}, {.multipliers = losses}};
    double error = 0;
    bool ok = wf_price_slots(problem, bids, 2, NULL, &error);
    for (size_t slot = 0; ok && slot < wf_slot_count(problem->oracle); slot++) {
        if (bids[0].gains[slot] - bids[1].gains[slot] > least_similarity * pivot_gain) {
            frontier->groups[slot] |= bit;
        }
    }
    wf_free(bids[0].gains);
    wf_free(bids[1].gains);
    return ok;
}

static bool add_group(wf_frontier *frontier, const wf_master *master, const wf_subproblem *node,
                      wf_split split, wf_slot_groups bit) {
    const wf_problem *problem = frontier->problem;
    if (!frontier->groups) {
        frontier->groups =
            wf_context_allocate(problem->context, wf_slot_count(problem->oracle), sizeof bit);
    }
    const wf_column *pivot = &master->columns[node->variables[split.pivot].column];
    double *levels = wf_context_allocate(problem->context, 2 * problem->farm_count, sizeof *levels);
    bool ok = frontier->groups && levels &&
              mark_similar(frontier, pivot, node->multipliers, split.least_similarity, bit, levels);
    if (ok) {
        frontier->groups[pivot->slot] |= bit;
    }
    wf_free(levels);
    return ok;
}

/* The second part goes last. */
static bool split_branch(wf_frontier *frontier, const wf_master *master, size_t place,
                         wf_split split) {
    wf_branch copy = frontier->branches[place];
    copy.node = wf_subproblem_copy(master, copy.node);
    if (!add_branch(frontier, copy)) {
        return false;
    }
    wf_branch *without = &frontier->branches[place];
    wf_branch *with = &frontier->branches[frontier->count - 1];
    if (split.count != SIZE_MAX) {
        wf_split_by_count(split, without->node, with->node);
        return true;
    }
    wf_slot_groups bit = (wf_slot_groups)1 << frontier->group_count++;
    if (!add_group(frontier, master, with->node, split, bit)) {
        return false;
    }
    without->closed |= bit;
    with->node->groups |= bit;
    apply_groups(frontier, master, without);
    apply_groups(frontier, master, with);
    return true;
}

/* More columns only lower a relaxation, so it must be well clear of the cutoff. */
static bool falls_short(const wf_problem *problem, const wf_master *master,
                        const wf_subproblem *node) {
    double leeway =
        fmax(problem->loss - wf_master_cutoff(master), WF_LEAST_LEEWAY * wf_gap_base(problem));
    return !wf_is_leaf(node) && node->dual_value < problem->loss - WF_USABLE_LEEWAY * leeway;
}

static size_t lowest_branch(const wf_frontier *frontier) {
    size_t lowest = 0;
    for (size_t k = 1; k < frontier->count; k++) {
        if (frontier->branches[k].node->dual_value < frontier->branches[lowest].node->dual_value) {
            lowest = k;
        }
    }
    return lowest;
}

static bool solve_part(wf_rounding *rounding, wf_subproblem *node, wf_effort effort) {
    return wf_lagrangian_solve(rounding->lagrangian, node, effort) && wf_round(rounding, node, 0);
}

bool wf_frontier_grow(wf_frontier *frontier, wf_rounding *rounding, wf_effort effort) {
    const wf_problem *problem = frontier->problem;
    const wf_master *master = rounding->master;
    while (frontier->count < WF_MOST_BRANCHES && frontier->group_count < MOST_GROUPS &&
           !wf_finished(problem)) {
        size_t place = lowest_branch(frontier);
        wf_split split;
        if (!falls_short(problem, master, frontier->branches[place].node)) {
            return true;
        }
        if (!wf_choose_split(master, frontier->branches[place].node, &split)) {
            return false;
        }
        if (split.count == SIZE_MAX && split.least_similarity > 1) {
            return true;
        }
        if (!split_branch(frontier, master, place, split) ||
            !solve_part(rounding, frontier->branches[place].node, effort) ||
            !solve_part(rounding, frontier->branches[frontier->count - 1].node, effort)) {
            return false;
        }
    }
    return true;
}
