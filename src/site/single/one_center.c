/* The 1-center, by relaxation to the few farms that decide it.
 *
 * Invariant: each slot's bound is its greatest cost to a critical farm, which its true loss is at
 * least. The slot with the least bound is tried, and the farm that it serves worst becomes
 * critical. */
#include "site/single/single.h"

static bool add_critical_farm(const wf_oracle *oracle, const wf_farm *farm, double *bounds) {
    wf_probe *probe = oracle->probes;
    double fallback = farm->fallback;
    if (!wf_probe_measure(probe, WF_AT_FARMS, &farm->slot, 1, fallback)) {
        return false;
    }
    for (size_t patch = 0; patch < oracle->patch_count; patch++) {
        double costs[WF_PATCH];
        wf_probe_read(probe, patch, costs);
        double *patch_bounds = bounds + patch * WF_PATCH;
        for (size_t i = 0; i < WF_PATCH; i++) {
            patch_bounds[i] = wf_max(wf_min(costs[i], fallback), patch_bounds[i]);
        }
    }
    return true;
}

static bool search(wf_problem *problem, double *bounds) {
    for (;;) {
        wf_slot site = 0;
        bool any = wf_least_slot(problem->oracle, bounds, &site);
        if (!any || bounds[site] >= problem->loss) {
            wf_raise_bound(problem, INFINITY);
            return true;
        }
        wf_raise_bound(problem, bounds[site]);
        if (!wf_keep_going(problem->context) || !wf_try_sites(problem, &site, 1) ||
            !add_critical_farm(problem->oracle, &problem->farms[wf_worst_farm(problem)], bounds)) {
            return false;
        }
        bounds[site] = INFINITY;
    }
}

bool wf_solve_one_center(wf_problem *problem) {
    double *bounds =
        wf_context_allocate(problem->context, wf_slot_count(problem->oracle), sizeof *bounds);
    bool ok = bounds && search(problem, bounds);
    wf_free(bounds);
    return ok;
}
