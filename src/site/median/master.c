/* The master's columns and radii, and the rounding of its bounds. Its entries come from fill.c. */
#include "site/median/master.h"

#include <assert.h>

#include "site/tuning.h"

/* More than a sum of multipliers is off by, so that no bound is rounded up by a whole unit. */
#define ABSOLUTE_ROUNDING 1e-7

static bool add_column(wf_master *master, wf_slot slot, double opening_cost, double capacity) {
    if (!wf_context_reserve(master->problem->context, master->columns, master->column_capacity,
                            master->column_count + 1)) {
        return false;
    }
    master->columns[master->column_count++] =
        (wf_column){.slot = slot, .opening_cost = opening_cost, .room = wf_room(capacity)};
    return true;
}

bool wf_master_open(wf_master *master, wf_problem *problem) {
    size_t count = problem->farm_count;
    *master = (wf_master){
        .problem = problem,
        .widest = problem,
        .radii = wf_context_allocate(problem->context, count, sizeof *master->radii),
        .caps = wf_context_allocate(problem->context, count, sizeof *master->caps),
        .scales = wf_context_allocate(problem->context, count, sizeof *master->scales),
        .integral = !problem->opening_costs.fractional,
    };
    if (!master->radii || !master->caps || !master->scales) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        master->radii[i].filled = -1;
    }
    for (size_t k = 0; k < problem->standing_count; k++) {
        if (!add_column(master, problem->standing[k].slot, 0, problem->standing[k].capacity)) {
            return false;
        }
    }
    return true;
}

void wf_master_close(wf_master *master) {
    for (size_t j = 0; j < master->column_count; j++) {
        wf_free(master->columns[j].entries);
    }
    wf_free(master->columns);
    wf_free(master->radii);
    wf_free(master->caps);
    wf_free(master->scales);
}

bool wf_master_add(wf_master *master, wf_slot slot) {
    const wf_problem *problem = master->problem;
    assert(problem->oracle->allowed[slot]);
    return add_column(master, slot, wf_term(&problem->opening_costs, slot),
                      wf_term(&problem->capacities, slot));
}

void wf_master_retain(wf_master *master, const bool *marks) {
    size_t kept = 0;
    size_t filled = 0;
    for (size_t j = 0; j < master->column_count; j++) {
        if (marks[j]) {
            filled += j < master->filled_count;
            master->columns[kept++] = master->columns[j];
        } else {
            master->entry_count -= master->columns[j].count;
            wf_free(master->columns[j].entries);
        }
    }
    master->column_count = kept;
    master->filled_count = filled;
}

void wf_master_widen(wf_master *master, size_t farm, double cost) {
    wf_farm_radius *radius = &master->radii[farm];
    assert(!radius->final);
    radius->wanted = fmax(radius->wanted + radius->step, cost);
    radius->step *= WF_WIDENING_GROWTH;
}

wf_slot *wf_master_slots(const wf_master *master, const uint32_t *columns, size_t count) {
    wf_slot *sites = wf_context_allocate(master->problem->context, count, sizeof *sites);
    for (size_t k = 0; sites && k < count; k++) {
        sites[k] = master->columns[columns[k]].slot;
    }
    return sites;
}

static bool try_columns(const wf_master *master, const uint32_t *columns, size_t count) {
    wf_slot *sites = wf_master_slots(master, columns, count);
    bool ok = sites && wf_try_sites(master->problem, sites, count);
    wf_free(sites);
    return ok;
}

bool wf_master_try(wf_master *master, const uint32_t *columns, size_t count) {
    const wf_problem *problem = master->problem;
    if (!try_columns(master, columns, count)) {
        return false;
    }
    bool widened = false;
    for (size_t i = 0; i < problem->farm_count; i++) {
        if (problem->costs[i] > master->radii[i].wanted && !master->radii[i].final) {
            wf_master_widen(master, i, problem->costs[i]);
            widened = true;
        }
    }
    return !widened || wf_master_fill(master);
}

double wf_master_opening(const wf_master *master, const uint32_t *columns, size_t count) {
    double total = 0;
    for (size_t k = 0; k < count; k++) {
        total += master->columns[columns[k]].opening_cost;
    }
    return total;
}

static double rounding_error(double bound) {
    return ABSOLUTE_ROUNDING + WF_LOSS_ROUNDING * fabs(bound);
}

double wf_master_round_up(const wf_master *master, double bound) {
    if (!master->integral) {
        return bound;
    }
    return fmax(bound, ceil(bound - rounding_error(bound)));
}

double wf_master_cutoff(const wf_master *master) {
    double cutoff = wf_cutoff(master->problem);
    if (!master->integral) {
        return cutoff;
    }
    return fmin(cutoff, ceil(cutoff) - 1 + 2 * rounding_error(cutoff));
}
