/* One barn by enumeration: a field for each farm, added up in the farms' order, so that the sums do
 * not depend on the threads. */
#include "site/single/single.h"

#include "site/tuning.h"

typedef struct summation {
    const wf_problem *problem;
    double *surface;
    double *bases;    /* for each patch, the loss of the farms that do not reach it */
    uint8_t *reached; /* for each farm in hand and each patch */
    size_t first;     /* of the farms in hand, each of which has a probe */
    size_t count;
} summation;

/* The costs must last until they are added, so this takes the farm's probe and not the thread's. */
static bool measure_farm(void *data, size_t index, wf_probe *thread_probe) {
    (void)thread_probe;
    const summation *job = data;
    const wf_problem *problem = job->problem;
    const wf_farm *farm = &problem->farms[job->first + index];
    wf_probe *probe = &problem->oracle->probes[index];
    double horizon = wf_farm_horizon(problem->objective->shape, farm);
    if (!wf_probe_farm(problem, probe, job->first + index, horizon)) {
        return false;
    }
    uint8_t *reached = job->reached + index * problem->oracle->patch_count;
    for (size_t k = 0; k < probe->patch_count; k++) {
        reached[probe->patches[k]] = true;
    }
    return true;
}

/* Adds a farm's losses at some costs to as many totals. */
WF_INLINE void add_losses(const wf_objective_rules *objective, wf_farm farm, const double *costs,
                          double *restrict totals, size_t count) {
    if (objective->shape == WF_LOSS_STEP) {
        for (size_t i = 0; i < count; i++) {
            totals[i] += wf_farm_loss(WF_LOSS_STEP, &farm, costs[i]) - farm.weight;
        }
    } else if (objective->minimax) {
        for (size_t i = 0; i < count; i++) {
            totals[i] = wf_max(totals[i], wf_farm_loss(WF_LOSS_LINEAR, &farm, costs[i]));
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            totals[i] += wf_farm_loss(WF_LOSS_LINEAR, &farm, costs[i]);
        }
    }
}

static bool add_to_patches(void *data, size_t task, int worker) {
    (void)worker;
    const summation *job = data;
    const wf_oracle *oracle = job->problem->oracle;
    const wf_objective_rules *objective = job->problem->objective;
    size_t first = task * WF_SURFACE_TASK_PATCHES;
    size_t end = wf_min_size(first + WF_SURFACE_TASK_PATCHES, oracle->patch_count);
    for (size_t k = 0; k < job->count; k++) {
        wf_farm farm = job->problem->farms[job->first + k];
        uint8_t *reached = job->reached + k * oracle->patch_count;
        for (size_t patch = first; patch < end; patch++) {
            if (reached[patch]) {
                double costs[WF_PATCH];
                wf_probe_read(&oracle->probes[k], patch, costs);
                add_losses(objective, farm, costs, job->surface + patch * WF_PATCH, WF_PATCH);
            }
        }
        for (size_t patch = first; patch < end; patch++) {
            if (!reached[patch]) {
                add_losses(objective, farm, &(double){INFINITY}, &job->bases[patch], 1);
            }
            reached[patch] = false;
        }
    }
    return true;
}

static void add_bases(const summation *job) {
    bool minimax = job->problem->objective->minimax;
    for (size_t patch = 0; patch < job->problem->oracle->patch_count; patch++) {
        double base = job->bases[patch];
        double *totals = job->surface + patch * WF_PATCH;
        for (size_t i = 0; i < WF_PATCH; i++) {
            totals[i] = minimax ? wf_max(totals[i], base) : totals[i] + base;
        }
    }
}

static bool add_farms(summation *job, size_t batch) {
    const wf_problem *problem = job->problem;
    size_t patches = problem->oracle->patch_count;
    size_t tasks = (patches + WF_SURFACE_TASK_PATCHES - 1) / WF_SURFACE_TASK_PATCHES;
    for (job->first = 0; job->first < problem->farm_count; job->first += batch) {
        job->count = wf_min_size(problem->farm_count - job->first, batch);
        if (!wf_oracle_each(problem->oracle, job->count, measure_farm, job)) {
            return false;
        }
        wf_team_run(problem->context->team, tasks, add_to_patches, job);
    }
    add_bases(job);
    return true;
}

bool wf_least_slot(const wf_oracle *oracle, const double *values, wf_slot *slot) {
    double least = INFINITY;
    for (size_t k = 0; k < wf_slot_count(oracle); k++) {
        if (values[k] < least && oracle->allowed[k]) {
            least = values[k];
            *slot = (wf_slot)k;
        }
    }
    return least < INFINITY;
}

bool wf_solve_by_surface(wf_problem *problem, double *surface) {
    const wf_oracle *oracle = problem->oracle;
    size_t patches = oracle->patch_count;
    bool worth_threads = oracle->metric && patches > WF_SURFACE_TASK_PATCHES;
    size_t batch = worth_threads ? wf_team_size(problem->context->team) : 1;
    summation job = {problem, surface,
                     .bases = wf_context_allocate(problem->context, patches, sizeof *job.bases),
                     .reached = wf_context_allocate(problem->context, patches, batch)};
    bool ok = job.bases && job.reached && add_farms(&job, batch);
    wf_free(job.bases);
    wf_free(job.reached);
    if (!ok) {
        return false;
    }
    if (problem->barns == 0) {
        return true; /* no land is allowed, so the surface proves nothing */
    }
    for (size_t slot = 0; problem->opening_costs.by_slot && slot < patches * WF_PATCH; slot++) {
        surface[slot] += problem->opening_costs.by_slot[slot];
    }
    wf_slot best = 0;
    bool feasible = wf_least_slot(oracle, surface, &best);
    if (feasible && !wf_try_sites(problem, &best, 1)) {
        return false;
    }
    wf_raise_bound(problem, INFINITY);
    return true;
}
