/* Farms for barns that are given, by a master that has those columns alone. */
#include "site/capacity/catchments.h"

#include <assert.h>

#include "site/capacity/relocation.h"

/* A farm's radius goes past its nearest barn by the mean cost, which is about as far as a full barn
 * sends one. */
static bool set_radii(wf_master *master, const wf_slot *sites, size_t count) {
    wf_problem *problem = master->problem;
    if (!wf_measure_with_standing(problem, sites, count, problem->costs)) {
        return false;
    }
    double sum = 0;
    for (size_t i = 0; i < problem->farm_count; i++) {
        sum += problem->costs[i] < INFINITY ? problem->costs[i] : 0;
    }
    double mean = sum > 0 ? sum / (double)problem->farm_count : INFINITY;
    for (size_t i = 0; i < problem->farm_count; i++) {
        bool is_step = problem->objective->shape == WF_LOSS_STEP;
        master->radii[i].wanted = is_step ? problem->farms[i].within : problem->costs[i] + mean;
        master->radii[i].step = mean;
    }
    return true;
}

bool wf_assign_to_sites(wf_problem *problem, const wf_slot *sites, size_t count, size_t tries) {
    assert(problem->loss < INFINITY && !problem->objective->minimax);
    wf_master master;
    bool ok = wf_master_open(&master, problem);
    for (size_t k = 0; ok && k < count; k++) {
        ok = wf_master_add(&master, sites[k]);
    }
    ok = ok && set_radii(&master, sites, count) && wf_master_fill(&master) &&
         wf_assign_to_columns(&master, tries);
    wf_master_close(&master);
    return ok;
}
