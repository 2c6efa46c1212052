/* Pricing. Each term is rounded to a multiple of one power of two, so every sum is exact and the
 * order in which threads add to it makes no difference. */
#include "site/median/pricing.h"

#include <float.h>
#include <string.h>

typedef struct pricing {
    const wf_problem *problem;
    const double *multipliers;
    double *gains;
    double rounder;    /* a power of two above every sum, to whose last bit terms are rounded */
    atomic_bool *busy; /* for each patch */
    size_t parts;      /* of the list of farms, one for each thread */
    size_t part_size;
} pricing;

static bool price_farm(void *data, size_t task, wf_probe *probe) {
    const pricing *job = data;
    const wf_problem *problem = job->problem;
    /* Threads take farms from far-apart parts of the map, and so seldom want the same patch. */
    size_t index = task % job->parts * job->part_size + task / job->parts;
    if (index >= problem->farm_count || job->multipliers[index] <= 0) {
        return true;
    }
    const wf_farm *farm = &problem->farms[index];
    double multiplier = job->multipliers[index];
    double range = wf_farm_range(problem->objective->shape, farm, multiplier);
    double slope = wf_farm_slope(problem->objective->shape, farm);
    if (!wf_probe_measure(probe, WF_AT_FARMS, &farm->slot, 1, range)) {
        return false;
    }
    for (size_t k = 0; k < probe->patch_count; k++) {
        size_t patch = probe->patches[k];
        double costs[WF_PATCH];
        wf_probe_read(probe, patch, costs);
        wf_spin_lock(&job->busy[patch]);
        problem->oracle->kernels->add_gains(job->gains + patch * WF_PATCH, costs, probe->limit,
                                            multiplier, slope, job->rounder);
        wf_spin_unlock(&job->busy[patch]);
    }
    return true;
}

bool wf_price_slots(const wf_problem *problem, const double *multipliers, double *gains,
                    double *error) {
    const wf_oracle *oracle = problem->oracle;
    double greatest_gain = 0;
    for (size_t i = 0; i < problem->farm_count; i++) {
        greatest_gain += multipliers[i];
    }
    int exponent = 0;
    (void)frexp(greatest_gain, &exponent);
    size_t parts = wf_team_size(problem->context->team);
    pricing job = {
        .problem = problem,
        .multipliers = multipliers,
        .gains = gains,
        .rounder = ldexp(1, exponent),
        .busy = wf_context_allocate(problem->context, oracle->patch_count, sizeof *job.busy),
        .parts = parts,
        .part_size = (problem->farm_count + parts - 1) / parts,
    };
    *error = (double)problem->farm_count * (job.rounder * DBL_EPSILON);
    memset(gains, 0, wf_slot_count(oracle) * sizeof *gains);
    bool ok = job.busy && wf_oracle_each(oracle, job.part_size * parts, price_farm, &job);
    wf_free(job.busy);
    return ok;
}
