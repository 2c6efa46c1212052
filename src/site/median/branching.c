/* A node is split on its number of barns if that is fractional, and else on a group of columns:
 * either the group has a barn or it is closed. Closing a single cell of a map would change nothing,
 * as its neighbour would take its share. So a group is a pivot with the columns that gain from the
 * same farms, wherever on the map they are. */
#include "site/median/branching.h"

#include <assert.h>
#include <string.h>

#include "site/tuning.h"

/* The pivot's similarity to itself. Any other column's is at most 1, so it can be taken alone. */
#define PIVOT_ALONE 2.0

/* Keeps a pivot that gains nothing from a division by 0. */
#define LEAST_PIVOT_GAIN 1e-300

/* Where the shares are all but whole, only closing an open one changes anything. */
static size_t choose_pivot(const wf_subproblem *node) {
    size_t pivot = 0;
    double best = -INFINITY;
    for (size_t j = 0; j < node->variable_count; j++) {
        double share = node->variables[j].share;
        double fraction = wf_min(share, wf_max(1 - share, WF_NEARLY_WHOLE));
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

static void measure_similarity(const wf_master *master, wf_subproblem *node, size_t pivot,
                               double *pivot_gains) {
    const wf_column *pivot_column = &master->columns[node->variables[pivot].column];
    memset(pivot_gains, 0, master->problem->farm_count * sizeof *pivot_gains);
    double pivot_gain = 0;
    for (size_t k = 0; k < pivot_column->count; k++) {
        wf_entry entry = pivot_column->entries[k];
        pivot_gains[entry.index] = wf_max(node->multipliers[entry.index] - entry.loss, 0);
        pivot_gain += pivot_gains[entry.index];
    }
    pivot_gain = fmax(pivot_gain, LEAST_PIVOT_GAIN);
    for (size_t j = 0; j < node->variable_count; j++) {
        const wf_column *column = &master->columns[node->variables[j].column];
        double common = 0;
        for (size_t k = 0; k < column->count; k++) {
            wf_entry entry = column->entries[k];
            double gain = wf_max(node->multipliers[entry.index] - entry.loss, 0);
            common += wf_min(gain, pivot_gains[entry.index]);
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

/* The number of further barns to split after, or SIZE_MAX. With capacities a node can have a gap
 * though it wants no more, and then "one more" is ruled out sooner than each column in turn. */
static size_t choose_count(const wf_master *master, const wf_subproblem *node) {
    double shares = wf_open_shares(node);
    size_t below = (size_t)shares;
    double fraction = shares - (double)below;
    bool wants_none = master->problem->capacitated && shares < WF_NEARLY_WHOLE;
    bool fractional = fraction > WF_NEARLY_WHOLE && fraction < 1 - WF_NEARLY_WHOLE;
    bool divides = below >= wf_barns_owed(node) && below < wf_barns_left(node);
    return divides && (fractional || wants_none) ? below : SIZE_MAX;
}

void wf_split_by_barns(const wf_master *master, wf_subproblem *without, wf_subproblem *with,
                       double *scratch) {
    size_t count = choose_count(master, without);
    if (count != SIZE_MAX) {
        without->most_barns = without->opened_count + count;
        with->least_barns = without->most_barns + 1;
        return;
    }
    size_t pivot = choose_pivot(without);
    measure_similarity(master, without, pivot, scratch);
    divide(without, with, pivot);
}
