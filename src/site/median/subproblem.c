/* Making, copying and narrowing subproblems. */
#include "site/median/subproblem.h"

#include <assert.h>
#include <string.h>

#include "site/tuning.h"

static size_t multiplier_count(const wf_master *master) {
    return master->problem->farm_count + WF_GROUPS;
}

wf_subproblem *wf_subproblem_create(const wf_master *master, size_t variable_capacity) {
    wf_context *context = master->problem->context;
    wf_subproblem *node = wf_context_allocate(context, 1, sizeof *node);
    if (!node) {
        return NULL;
    }
    node->opened = wf_context_allocate(context, master->problem->barns, sizeof *node->opened);
    node->variables = wf_context_allocate(context, variable_capacity, sizeof *node->variables);
    node->variable_capacity = variable_capacity;
    node->multipliers = wf_context_allocate(context, multiplier_count(master), sizeof(double));
    node->balance = WF_FIRST_BALANCE;
    if (!node->opened || !node->variables || !node->multipliers) {
        wf_subproblem_free(node);
        return NULL;
    }
    return node;
}

wf_subproblem *wf_subproblem_copy(const wf_master *master, const wf_subproblem *node) {
    wf_subproblem *copy = wf_subproblem_create(master, node->variable_count);
    if (!copy) {
        return NULL;
    }
    copy->bound = node->bound;
    copy->balance = node->balance;
    copy->groups = node->groups;
    copy->opened_count = node->opened_count;
    copy->variable_count = node->variable_count;
    memcpy(copy->opened, node->opened, node->opened_count * sizeof *copy->opened);
    memcpy(copy->variables, node->variables, node->variable_count * sizeof *copy->variables);
    memcpy(copy->multipliers, node->multipliers, multiplier_count(master) * sizeof(double));
    return copy;
}

void wf_subproblem_free(wf_subproblem *node) {
    if (node) {
        wf_free(node->opened);
        wf_free(node->variables);
        wf_free(node->multipliers);
        wf_free(node);
    }
}

size_t wf_subproblem_bytes(const wf_master *master, const wf_subproblem *node) {
    return node->variable_capacity * sizeof *node->variables +
           multiplier_count(master) * sizeof *node->multipliers;
}

bool wf_subproblem_extend(wf_subproblem *root, const wf_master *master) {
    assert(root->opened_count == 0 && root->variable_count <= master->column_count);
    if (!wf_context_reserve(master->problem->context, root->variables, root->variable_capacity,
                            master->column_count)) {
        return false;
    }
    for (size_t j = root->variable_count; j < master->column_count; j++) {
        root->variables[j] = (wf_variable){.column = (uint32_t)j};
    }
    root->variable_count = master->column_count;
    root->bound = 0;
    return true;
}

void wf_fix_open(wf_subproblem *node, wf_variable *variable) {
    assert(variable->share >= 0);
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
