/* From some columns of a master to each farm's options. */
#include "site/capacity/allocation.h"

#include <string.h>

#include "site/tuning.h"

bool wf_allocation_open(wf_allocation *plan, wf_master *master) {
    wf_context *context = master->problem->context;
    size_t farms = master->problem->farm_count;
    *plan = (wf_allocation){
        .master = master,
        .starts = wf_context_allocate(context, farms + 2, sizeof *plan->starts),
        .choices = wf_context_allocate(context, farms, sizeof *plan->choices),
        .items = wf_context_allocate(context, farms + 1, sizeof *plan->items),
    };
    return plan->starts && plan->choices && plan->items;
}

void wf_allocation_close(wf_allocation *plan) {
    wf_free(plan->barns);
    wf_free(plan->options);
    wf_free(plan->starts);
    wf_free(plan->members);
    wf_free(plan->choices);
    wf_free(plan->items);
}

static bool list_barns(wf_allocation *plan, const uint32_t *columns, size_t count) {
    const wf_master *master = plan->master;
    size_t standing = master->problem->standing_count;
    plan->barn_count = standing + count;
    if (!wf_context_reserve(master->problem->context, plan->barns, plan->barn_capacity,
                            plan->barn_count + 1)) {
        return false;
    }
    for (size_t k = 0; k < plan->barn_count; k++) {
        uint32_t column = k < standing ? (uint32_t)k : columns[k - standing];
        plan->barns[k] = (wf_barn){column, .room = master->columns[column].room};
    }
    plan->barns[plan->barn_count] = (wf_barn){WF_NO_BARN, .room = INFINITY};
    return true;
}

static bool can_go(const wf_allocation *plan, wf_entry entry, const wf_barn *barn) {
    const wf_problem *problem = plan->master->problem;
    return wf_admits(problem, barn->room, problem->farms[entry.index].load);
}

/* Leaves the start of each farm's options one place further on than it belongs, and returns their
 * number. */
static size_t count_options(wf_allocation *plan) {
    size_t farms = plan->master->problem->farm_count;
    uint32_t *sizes = plan->starts + 2;
    memset(plan->starts, 0, (farms + 2) * sizeof *sizes);
    for (const wf_barn *barn = plan->barns; barn < plan->barns + plan->barn_count; barn++) {
        const wf_column *column = &plan->master->columns[barn->column];
        for (size_t k = 0; k < column->count; k++) {
            sizes[column->entries[k].index] += can_go(plan, column->entries[k], barn);
        }
    }
    size_t total = 0;
    for (size_t i = 0; i < farms; i++) {
        total += sizes[i] + 1;
        sizes[i] = (uint32_t)total;
    }
    return total;
}

bool wf_allocation_set(wf_allocation *plan, const uint32_t *columns, size_t count) {
    const wf_master *master = plan->master;
    wf_context *context = master->problem->context;
    if (!list_barns(plan, columns, count)) {
        return false;
    }
    size_t total = count_options(plan);
    if (!wf_context_allocated(context, total < UINT32_MAX) ||
        !wf_context_reserve(context, plan->options, plan->option_capacity, total) ||
        !wf_context_reserve(context, plan->members, plan->member_capacity, total)) {
        return false;
    }
    uint32_t *ends = plan->starts + 1;
    size_t listed = 0;
    for (uint32_t index = 0; index < plan->barn_count; index++) {
        wf_barn *barn = &plan->barns[index];
        const wf_column *column = &master->columns[barn->column];
        barn->first = listed;
        for (size_t k = 0; k < column->count; k++) {
            wf_entry entry = column->entries[k];
            if (can_go(plan, entry, barn)) {
                plan->members[listed++] = ends[entry.index];
                plan->options[ends[entry.index]++] = (wf_option){entry.loss, 0, entry.index, index};
            }
        }
        barn->end = listed;
    }
    for (uint32_t i = 0; i < master->problem->farm_count; i++) {
        plan->options[ends[i]++] = (wf_option){master->caps[i], 0, i, (uint32_t)plan->barn_count};
    }
    context->work += WF_WORK_OPTION * (double)total;
    return true;
}
