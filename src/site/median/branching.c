/* A node is split on its number of barns if that is fractional, and else on a group of columns:
 * either the group has a barn or it is closed.
 *
 * Closing a single cell of a map would change nothing, as its neighbour would take its share. Nor
 * would parting two neighbours that share one whole barn. So a group is a pivot with the columns
 * that gain from the same farms, wherever on the map they are. It is chosen to hold about half a
 * barn, with its edge as far as can be from every column that has a share, on either side. */
#include "site/median/branching.h"

#include <string.h>

#include "site/tuning.h"

/* The pivot's similarity to itself. Any other column's is at most 1, so it can be taken alone. */
#define PIVOT_ALONE 2.0

/* Keeps a pivot that gains nothing from a division by 0. */
#define LEAST_PIVOT_GAIN 1e-300

typedef struct splitting {
    const wf_master *master;
    const wf_subproblem *node;
    double *pivot_gains; /* from each farm; all 0 between pivots */
    double pivot_gain;
    wf_ranked *holders; /* the variables with a share, the most fractional first */
    wf_ranked *near;    /* the same, by their similarity to the pivot */
    size_t holder_count;
} splitting;

typedef struct group {
    size_t pivot;
    double least_similarity;
    double promise;
} group;

/* ---- Similarity ---- */

static const wf_column *column_of(const splitting *state, size_t variable) {
    return &state->master->columns[state->node->variables[variable].column];
}

static void take_pivot(splitting *state, size_t pivot) {
    const wf_column *column = column_of(state, pivot);
    state->pivot_gain = LEAST_PIVOT_GAIN;
    for (size_t k = 0; k < column->count; k++) {
        wf_entry entry = column->entries[k];
        state->pivot_gains[entry.index] =
            wf_max(state->node->multipliers[entry.index] - entry.loss, 0);
        state->pivot_gain += state->pivot_gains[entry.index];
    }
}

static void drop_pivot(splitting *state, size_t pivot) {
    const wf_column *column = column_of(state, pivot);
    for (size_t k = 0; k < column->count; k++) {
        state->pivot_gains[column->entries[k].index] = 0;
    }
}

/* How much of the pivot's gain a variable has in common with it. */
static double similarity(const splitting *state, size_t variable) {
    const wf_column *column = column_of(state, variable);
    double common = 0;
    for (size_t k = 0; k < column->count; k++) {
        wf_entry entry = column->entries[k];
        double gain = wf_positive_part(state->node->multipliers[entry.index] - entry.loss);
        common += wf_min(gain, state->pivot_gains[entry.index]);
    }
    state->master->problem->context->work += (double)column->count;
    return common / state->pivot_gain;
}

/* ---- The choice of a group ---- */

/* A group with no promise is the pivot alone. The cost of moving a share to the edge grows as the
 * square of the way there. */
static group best_group_at(splitting *state, size_t pivot) {
    take_pivot(state, pivot);
    for (size_t k = 0; k < state->holder_count; k++) {
        uint32_t holder = state->holders[k].index;
        state->near[k] =
            (wf_ranked){holder == pivot ? PIVOT_ALONE : similarity(state, holder), holder};
    }
    drop_pivot(state, pivot);
    wf_sort_ranked(state->near, state->holder_count);
    group best = {pivot, PIVOT_ALONE, 0};
    double share = 0;
    for (size_t k = 0; k < state->holder_count && share < 1; k++) {
        share += state->node->variables[state->near[k].index].share;
        double inner = wf_min(state->near[k].value, 1);
        double outer = k + 1 < state->holder_count ? state->near[k + 1].value : 0;
        double promise =
            wf_min(share, 1 - share - WF_NEARLY_WHOLE) * (inner - outer) * (inner - outer);
        if (promise > best.promise) {
            best = (group){pivot, outer + WF_GROUP_EDGE * (inner - outer), promise};
        }
    }
    return best;
}

/* Where the shares are all but whole, only closing an open one changes anything, so those rank
 * above the smallest. */
static void list_holders(splitting *state) {
    for (uint32_t j = 0; j < state->node->variable_count; j++) {
        double share = state->node->variables[j].share;
        state->holders[state->holder_count] =
            (wf_ranked){wf_min(share, wf_max(1 - share, WF_NEARLY_WHOLE)), j};
        state->holder_count += share > 0;
    }
    wf_sort_ranked(state->holders, state->holder_count);
}

static group choose_group(splitting *state) {
    list_holders(state);
    group best = {state->holder_count > 0 ? state->holders[0].index : 0, PIVOT_ALONE, 0};
    for (size_t k = 0; k < wf_min_size(state->holder_count, WF_PIVOTS_TRIED); k++) {
        group next = best_group_at(state, state->holders[k].index);
        best = next.promise > best.promise ? next : best;
    }
    return best;
}

/* ---- Splitting ---- */

/* Closes a group's columns in one node, and gives them its bit in the other. Returns false if that
 * does not divide them: the group is one column, or an earlier group lies within it. */
static bool mark_group(splitting *state, wf_split chosen, uint64_t bit, wf_subproblem *without,
                       wf_subproblem *with) {
    size_t members = 0;
    uint64_t reaching_outside = 0;
    take_pivot(state, chosen.pivot);
    for (size_t j = 0; j < without->variable_count; j++) {
        if (j == chosen.pivot || similarity(state, j) >= chosen.least_similarity) {
            members++;
            wf_fix_closed(&without->variables[j]);
            with->variables[j].groups |= bit;
        } else {
            reaching_outside |= without->variables[j].groups;
        }
    }
    drop_pivot(state, chosen.pivot);
    return members > 1 && (without->groups & ~reaching_outside) == 0;
}

static void divide(splitting *state, wf_split chosen, wf_subproblem *without, wf_subproblem *with) {
    const wf_subproblem *node = state->node;
    uint64_t bit = ~node->groups & (node->groups + 1); /* the lowest that is free, if any */
    if (bit && chosen.least_similarity <= 1 && mark_group(state, chosen, bit, without, with)) {
        with->groups |= bit;
    } else {
        memcpy(without->variables, node->variables, node->variable_count * sizeof *node->variables);
        wf_fix_closed(&without->variables[chosen.pivot]);
        wf_fix_open(with, &with->variables[chosen.pivot]);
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

/* Close it whatever happens. */
static bool open_splitting(splitting *state, const wf_master *master, const wf_subproblem *node) {
    wf_context *context = master->problem->context;
    *state = (splitting){
        .master = master,
        .node = node,
        .pivot_gains = wf_context_allocate(context, master->problem->farm_count, sizeof(double)),
        .holders = wf_context_allocate(context, node->variable_count, sizeof *state->holders),
        .near = wf_context_allocate(context, node->variable_count, sizeof *state->near),
    };
    return state->pivot_gains && state->holders && state->near;
}

static void close_splitting(splitting *state) {
    wf_free(state->pivot_gains);
    wf_free(state->holders);
    wf_free(state->near);
}

static wf_split choose_split(splitting *state) {
    size_t count = choose_count(state->master, state->node);
    if (count != SIZE_MAX) {
        return (wf_split){.count = count};
    }
    group best = choose_group(state);
    return (wf_split){SIZE_MAX, best.pivot, best.least_similarity};
}

bool wf_choose_split(const wf_master *master, const wf_subproblem *node, wf_split *split) {
    splitting state;
    bool ok = open_splitting(&state, master, node);
    if (ok) {
        *split = choose_split(&state);
    }
    close_splitting(&state);
    return ok;
}

void wf_split_by_count(wf_split split, wf_subproblem *without, wf_subproblem *with) {
    without->most_barns = without->opened_count + split.count;
    with->least_barns = without->most_barns + 1;
}

bool wf_split_by_barns(const wf_master *master, const wf_subproblem *node, wf_subproblem *without,
                       wf_subproblem *with) {
    splitting state;
    bool ok = open_splitting(&state, master, node);
    if (ok) {
        wf_split split = choose_split(&state);
        if (split.count != SIZE_MAX) {
            wf_split_by_count(split, without, with);
        } else {
            divide(&state, split, without, with);
        }
    }
    close_splitting(&state);
    return ok;
}
