/* Pricing. Each term is rounded to a multiple of one power of two, so every sum is exact and the
 * order in which threads add to it makes no difference. */
#include "site/price.h"

#include "base/memory.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct pricing {
    const wf_problem *problem;
    const double *multipliers;
    double *gains;
    double rounder;
    atomic_bool *busy; /* for each patch */
    size_t stride;
} pricing;

static bool price_farm(void *context, size_t index, wf_probe *probe) {
    const pricing *job = context;
    const wf_problem *problem = job->problem;
    /* Threads take farms from far-apart parts of the map, and so seldom want the same patch. */
    size_t parts = wf_team_size(problem->space->team);
    size_t i = index % parts * job->stride + index / parts;
    if (i >= problem->farm_count || job->multipliers[i] <= 0) {
        return true;
    }
    const wf_farm *farm = &problem->farms[i];
    bool cover = problem->objective == WF_COVER;
    double level = job->multipliers[i];
    double limit = cover ? farm->within : level / farm->weight;
    if (!wf_probe_measure(probe, WF_AT_FARMS, &farm->slot, 1, limit)) {
        return false;
    }
    for (size_t k = 0; k < probe->patch_count; k++) {
        size_t patch = probe->patches[k];
        double costs[WF_PATCH];
        wf_probe_read(probe, patch, costs);
        wf_lock(&job->busy[patch]);
        problem->space->kernels->add_gains(job->gains + patch * WF_PATCH, costs, probe->limit,
                                           level, cover ? 0 : farm->weight, job->rounder);
        wf_unlock(&job->busy[patch]);
    }
    return true;
}

bool wf_price(const wf_problem *problem, const double *multipliers, double *gains, double *error) {
    wf_space *space = problem->space;
    double most = 0;
    for (size_t i = 0; i < problem->farm_count; i++) {
        most += multipliers[i];
    }
    int exponent = 0;
    (void)frexp(most, &exponent);
    size_t parts = wf_team_size(space->team);
    pricing job = {problem, multipliers, gains, .rounder = ldexp(1, exponent),
                   .stride = (problem->farm_count + parts - 1) / parts};
    *error = (double)problem->farm_count * ldexp(1, exponent - 52);
    job.busy = wf_take(space, space->patch_count, sizeof *job.busy);
    memset(gains, 0, space->patch_count * WF_PATCH * sizeof *gains);
    bool ok = job.busy && wf_each(space, job.stride * parts, price_farm, &job);
    wf_free(job.busy);
    return ok;
}
