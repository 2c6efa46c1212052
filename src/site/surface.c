/* One barn the direct way: a field for each farm, added up in the farms' order. */
#include "site/solve.h"

#include <math.h>
#include <stdlib.h>

typedef struct survey {
    const wf_problem *problem;
    double *losses;
    wf_probe *probes; /* one for each farm in hand */
    size_t first;
} survey;

/* Past this cost a farm's loss no longer changes. */
static double horizon(const wf_problem *problem, const wf_farm *farm) {
    return problem->objective == WF_COVER ? farm->within : farm->fallback;
}

static bool measure_farm(void *context, size_t index, wf_probe *probe) {
    (void)probe;
    const survey *job = context;
    const wf_farm *farm = &job->problem->farms[job->first + index];
    return wf_probe_measure(&job->probes[index], WF_AT_FARMS, &farm->slot, 1,
                            horizon(job->problem, farm));
}

/* A farm whose loss stays finite takes what it saves off the patches in its reach, and its loss
 * elsewhere is added to all in the end. Returns that. */
static double add_farm(const wf_problem *problem, const wf_farm *farm, const wf_probe *probe,
                       double *losses) {
    wf_objective objective = problem->objective;
    double far = wf_farm_loss(objective, farm, INFINITY);
    bool everywhere = far == INFINITY || objective == WF_MAX;
    double base = everywhere ? 0 : far;
    size_t count = everywhere ? problem->space->patch_count : probe->patch_count;
    for (size_t k = 0; k < count; k++) {
        size_t patch = everywhere ? k : probe->patches[k];
        double costs[WF_PATCH];
        wf_probe_read(probe, patch, costs);
        double *sums = losses + patch * WF_PATCH;
        for (size_t i = 0; i < WF_PATCH; i++) {
            double loss = wf_farm_loss(objective, farm, costs[i]) - base;
            double worst = loss > sums[i] ? loss : sums[i];
            sums[i] = objective == WF_MAX ? worst : sums[i] + loss;
        }
    }
    return base;
}

bool wf_least_slot(const wf_space *space, const double *losses, wf_slot *slot) {
    double least = INFINITY;
    for (size_t k = 0; k < space->patch_count * WF_PATCH; k++) {
        if (losses[k] < least && space->allowed[k]) {
            least = losses[k];
            *slot = (wf_slot)k;
        }
    }
    return least < INFINITY;
}

bool wf_site_by_surface(wf_problem *problem, double *losses) {
    wf_space *space = problem->space;
    survey job = {problem, losses, space->probes, 0};
    size_t batch = space->map ? wf_team_size(space->team) : 1;
    double base = 0;
    for (; job.first < problem->farm_count; job.first += batch) {
        size_t left = problem->farm_count - job.first;
        size_t count = left < batch ? left : batch;
        if (!wf_each(space, count, measure_farm, &job)) {
            return false;
        }
        for (size_t k = 0; k < count; k++) {
            base += add_farm(problem, &problem->farms[job.first + k], &job.probes[k], losses);
        }
    }
    for (size_t slot = 0; slot < space->patch_count * WF_PATCH; slot++) {
        losses[slot] = losses[slot] + base > 0 ? losses[slot] + base : 0;
    }
    wf_slot best = 0;
    if (wf_least_slot(space, losses, &best)) {
        wf_accept(problem, &best, 1, losses[best]);
    }
    wf_raise_bound(problem, INFINITY);
    return true;
}
