/* Best-first branch and bound.
 *
 * Every siting is in a waiting branch, or has a loss of at least `outside`. A branch is split on a
 * group of columns: either it has a barn or it is closed. Closing a single cell of a map would
 * change nothing, as its neighbour would take its share, so a group is a column with its like. */
#include "site/branch.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "site/interchange.h"

typedef struct tree {
    wf_table *table;
    wf_relaxer *relaxer;
    wf_branch **waiting; /* oldest first */
    size_t count;
    size_t capacity;
    size_t bytes;
    double outside;
    uint64_t random;
    double *profile; /* for each farm */
} tree;

static size_t branch_bytes(const tree *search, const wf_branch *branch) {
    return branch->choice_capacity * sizeof *branch->choices +
           (search->table->problem->farm_count + WF_GROUPS) * sizeof *branch->multipliers;
}

/* Frees the branch if it cannot be queued. */
static bool push(tree *search, wf_branch *branch) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    if (!wf_reserve(search->waiting, search->capacity, search->count + 1)) {
        wf_branch_free(branch);
        return wf_got(search->table->problem->space, false);
    }
    search->waiting[search->count++] = branch;
    search->bytes += branch_bytes(search, branch);
    return true;
}

/* Raises the problem's bound, and returns the place of the branch with the least. */
static size_t survey(const tree *search) {
    size_t lowest = 0;
    double least = INFINITY;
    for (size_t k = 0; k < search->count; k++) {
        if (search->waiting[k]->bound <= least) {
            least = search->waiting[k]->bound;
            lowest = k;
        }
    }
    wf_raise_bound(search->table->problem, fmin(least, search->outside));
    return lowest;
}

/* Depth first needs little room, so it takes over when the waiting branches grow large. */
static wf_branch *pop(tree *search, size_t lowest) {
    const size_t room = (size_t)32 << 20;
    const size_t most = 4096;
    bool crowded = search->bytes > room || search->count > most;
    size_t place = crowded || search->table->problem->all_or_none ? search->count - 1 : lowest;
    wf_branch *branch = search->waiting[place];
    for (search->count--; place < search->count; place++) {
        search->waiting[place] = search->waiting[place + 1];
    }
    search->bytes -= branch_bytes(search, branch);
    return branch;
}

static wf_branch *copy_branch(const wf_table *table, const wf_branch *branch) {
    wf_branch *copy = wf_branch_create(table, branch->choice_count);
    if (copy) {
        copy->bound = branch->bound;
        copy->balance = branch->balance;
        copy->groups = branch->groups;
        copy->opened_count = branch->opened_count;
        copy->choice_count = branch->choice_count;
        memcpy(copy->opened, branch->opened, branch->opened_count * sizeof *copy->opened);
        memcpy(copy->choices, branch->choices, branch->choice_count * sizeof *copy->choices);
        memcpy(copy->multipliers, branch->multipliers,
               (table->problem->farm_count + WF_GROUPS) * sizeof *copy->multipliers);
    }
    return copy;
}

static size_t choose_pivot(const wf_branch *branch) {
    size_t pivot = 0;
    double best = -INFINITY;
    for (size_t k = 0; k < branch->choice_count; k++) {
        double share = branch->choices[k].share;
        double score = fmin(share, 1 - share);
        if (score > best) {
            best = score;
            pivot = k;
        }
    }
    return pivot;
}

/* Sets each choice's gain to how much of it, from 0 to 1, the pivot has in common with it. */
static void measure_likeness(tree *search, wf_branch *branch, size_t pivot) {
    const wf_table *table = search->table;
    const wf_column *column = &table->columns[branch->choices[pivot].column];
    memset(search->profile, 0, table->problem->farm_count * sizeof *search->profile);
    double pivot_gain = 0;
    for (size_t e = 0; e < column->count; e++) {
        wf_entry entry = column->entries[e];
        search->profile[entry.index] = fmax(branch->multipliers[entry.index] - entry.loss, 0);
        pivot_gain += search->profile[entry.index];
    }
    for (size_t k = 0; k < branch->choice_count; k++) {
        wf_choice *choice = &branch->choices[k];
        column = &table->columns[choice->column];
        double common = 0;
        for (size_t e = 0; e < column->count; e++) {
            wf_entry entry = column->entries[e];
            double gain = branch->multipliers[entry.index] - entry.loss;
            double shared = search->profile[entry.index];
            gain = gain > 0 ? gain : 0;
            common += gain < shared ? gain : shared;
        }
        choice->gain = k == pivot ? 2 : common / fmax(pivot_gain, 1e-300);
        table->problem->space->work += (double)column->count;
    }
}

/* The least likeness of the pivot's group: as low as it can be while the group's share stays well
 * short of a whole barn. */
static double group_limit(const wf_branch *branch) {
    const double most_share = 0.75;
    double low = 0.6;
    double high = 2;
    for (int halving = 0; halving < 12; halving++) {
        double middle = (low + high) / 2;
        double share = 0;
        for (size_t k = 0; k < branch->choice_count; k++) {
            share += branch->choices[k].gain >= middle ? branch->choices[k].share : 0;
        }
        *(share < most_share ? &high : &low) = middle;
    }
    return high;
}

/* Queues the two halves of a branch, which it takes over. */
static bool split(tree *search, wf_branch *branch) {
    size_t pivot = choose_pivot(branch);
    measure_likeness(search, branch, pivot);
    double limit = ~branch->groups ? group_limit(branch) : 2;
    size_t members = 0;
    uint64_t beyond = 0; /* the groups that reach outside this one */
    for (size_t k = 0; k < branch->choice_count; k++) {
        members += branch->choices[k].gain >= limit;
        beyond |= branch->choices[k].gain >= limit ? 0 : branch->choices[k].groups;
    }
    if (branch->groups & ~beyond) {
        /* It is known to need a barn, so demanding one would not divide the branch. */
        limit = 2;
        members = 1;
    }
    wf_branch *with = copy_branch(search->table, branch);
    if (!with) {
        wf_branch_free(branch);
        return false;
    }
    uint64_t group = members > 1 ? ~branch->groups & (branch->groups + 1) : 0;
    with->groups |= group;
    for (size_t k = 0; k < branch->choice_count; k++) {
        if (branch->choices[k].gain >= limit) {
            branch->choices[k].share = -1;
            with->choices[k].groups |= group;
        }
    }
    if (members == 1) {
        wf_branch_open(with, &with->choices[pivot]);
    }
    wf_branch_compact(branch);
    wf_branch_compact(with);
    if (!push(search, branch)) {
        wf_branch_free(with);
        return false;
    }
    return push(search, with);
}

static bool groups_can_be_served(const wf_branch *branch) {
    uint64_t served = 0;
    for (size_t k = 0; k < branch->choice_count; k++) {
        served |= branch->choices[k].groups;
    }
    return served == branch->groups;
}

/* Takes over the branch. */
static bool visit(tree *search, wf_branch *branch) {
    wf_table *table = search->table;
    const wf_problem *problem = table->problem;
    bool ok = true;
    bool open = branch->bound < wf_cutoff(problem) && groups_can_be_served(branch);
    if (open) {
        ok = wf_relax(search->relaxer, branch, (wf_effort){.haste = 3, .rounds = 6, .prune = true});
        /* What was fixed on the way lies past the cutoff of that moment. */
        search->outside = fmin(search->outside, wf_table_round_up(table, wf_cutoff(problem)));
        ok = ok &&
             (branch->bound >= wf_cutoff(problem) || wf_improve(table, branch, 0, &search->random));
        open = !wf_branch_is_leaf(branch, table) && branch->bound < wf_cutoff(problem);
    }
    if (ok && open) {
        return split(search, branch);
    }
    if (branch->bound >= wf_cutoff(problem)) {
        search->outside = fmin(search->outside, branch->bound);
    }
    wf_branch_free(branch);
    return ok;
}

bool wf_branch_and_bound(wf_table *table, wf_relaxer *relaxer, wf_branch *root, double outside) {
    wf_problem *problem = table->problem;
    tree search = {.table = table, .relaxer = relaxer, .outside = outside};
    search.profile = wf_take(problem->space, problem->farm_count, sizeof *search.profile);
    bool ok = push(&search, root) && search.profile;
    while (ok) {
        size_t lowest = survey(&search);
        if (search.count == 0 || wf_finished(problem)) {
            break;
        }
        ok = visit(&search, pop(&search, lowest));
    }
    while (search.count > 0) {
        wf_branch_free(search.waiting[--search.count]);
    }
    wf_free(search.waiting);
    wf_free(search.profile);
    return ok;
}
