/* Making, copying and narrowing subproblems. */
#include "site/median/subproblem.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "site/tuning.h"

static size_t multiplier_count(const wf_master *master) {
    return master->problem->farm_count + WF_GROUPS;
}

/* Gives a node that is otherwise set its own arrays, all zeros. */
static wf_subproblem *allocate_like(const wf_master *master, wf_subproblem pattern,
                                    size_t opened_capacity) {
    wf_context *context = master->problem->context;
    wf_subproblem *node = wf_context_allocate(context, 1, sizeof *node);
    if (!node) {
        return NULL;
    }
    *node = pattern;
    node->variable_capacity = node->variable_count;
    node->opened = wf_context_allocate(context, opened_capacity, sizeof *node->opened);
    node->rulings = wf_context_allocate(context, node->ruling_count + 1, sizeof *node->rulings);
    node->variables = wf_context_allocate(context, node->variable_count, sizeof *node->variables);
    node->multipliers = wf_context_allocate(context, multiplier_count(master), sizeof(double));
    if (!node->opened || !node->rulings || !node->variables || !node->multipliers) {
        wf_subproblem_free(node);
        return NULL;
    }
    return node;
}

wf_subproblem *wf_subproblem_root(const wf_master *master) {
    const wf_problem *problem = master->problem;
    wf_subproblem root = {
        .least_barns = problem->any_barns ? 0 : problem->barns,
        .most_barns = wf_most_barns(problem),
        .balance = WF_FIRST_BALANCE,
    };
    return allocate_like(master, root, root.most_barns);
}

wf_subproblem *wf_subproblem_copy(const wf_master *master, const wf_subproblem *node) {
    size_t most_opened = wf_min_size(node->opened_count + node->variable_count, node->most_barns);
    wf_subproblem *copy = allocate_like(master, *node, most_opened);
    if (!copy) {
        return NULL;
    }
    memcpy(copy->opened, node->opened, node->opened_count * sizeof *copy->opened);
    memcpy(copy->rulings, node->rulings, node->ruling_count * sizeof *copy->rulings);
    memcpy(copy->variables, node->variables, node->variable_count * sizeof *copy->variables);
    memcpy(copy->multipliers, node->multipliers, multiplier_count(master) * sizeof(double));
    return copy;
}

void wf_subproblem_free(wf_subproblem *node) {
    if (node) {
        wf_free(node->opened);
        wf_free(node->rulings);
        wf_free(node->variables);
        wf_free(node->multipliers);
        wf_free(node);
    }
}

size_t wf_subproblem_bytes(const wf_master *master, const wf_subproblem *node) {
    return node->variable_capacity * sizeof *node->variables +
           node->ruling_count * sizeof *node->rulings +
           multiplier_count(master) * sizeof *node->multipliers;
}

bool wf_subproblem_extend(wf_subproblem *node, const wf_master *master, size_t first) {
    assert(node->opened_count == 0 && first <= master->column_count);
    if (!wf_context_reserve(master->problem->context, node->variables, node->variable_capacity,
                            node->variable_count + master->column_count - first + 1)) {
        return false;
    }
    for (size_t j = first; j < master->column_count; j++) {
        node->variables[node->variable_count++] = (wf_variable){.column = (uint32_t)j};
    }
    node->bound = 0;
    return true;
}

void wf_fix_open(wf_subproblem *node, wf_variable *variable) {
    assert(variable->share >= 0 && node->opened_count < node->most_barns);
    node->opened[node->opened_count++] = variable->column;
    node->groups &= ~variable->groups;
    variable->share = -1;
}

void wf_subproblem_compact(wf_subproblem *node) {
    size_t kept = 0;
    for (size_t k = 0; k < node->variable_count; k++) {
        wf_variable variable = node->variables[k];
        variable.groups &= node->groups;
        node->variables[kept] = variable;
        kept += variable.share >= 0;
    }
    node->variable_count = kept;
}

/* ---- Rounding ---- */

double wf_open_shares(const wf_subproblem *node) {
    double sum = 0;
    for (size_t j = 0; j < node->variable_count; j++) {
        sum += node->variables[j].share;
    }
    return sum;
}

static int most_promising_first(const void *a, const void *b) {
    const wf_variable *left = a;
    const wf_variable *right = b;
    if (left->share != right->share) {
        return WF_ORDER(right->share, left->share);
    }
    if (left->gain != right->gain) {
        return WF_ORDER(right->gain, left->gain);
    }
    return WF_ORDER(left->column, right->column);
}

size_t wf_sort_variables(const wf_subproblem *node, wf_variable *sorted) {
    memcpy(sorted, node->variables, node->variable_count * sizeof *sorted);
    qsort(sorted, node->variable_count, sizeof *sorted, most_promising_first);
    size_t with_share = 0;
    while (with_share < node->variable_count && sorted[with_share].share > 0) {
        with_share++;
    }
    return with_share;
}

size_t wf_round_shares(const wf_subproblem *node, const wf_variable *sorted, uint32_t *columns) {
    size_t wanted = wf_max_size((size_t)round(wf_open_shares(node)), wf_barns_owed(node));
    wanted = wf_min_size(wanted, wf_barns_left(node));
    memcpy(columns, node->opened, node->opened_count * sizeof *columns);
    for (size_t k = 0; k < wanted; k++) {
        columns[node->opened_count + k] = sorted[k].column;
    }
    return node->opened_count + wanted;
}
