/* One barn the direct way: a field for each farm, added up in the farms' order. */
#include "base/memory.h"
#include "site/solve.h"

#include <math.h>
#include <stdlib.h>

enum { CHUNK = 64 }; /* patches */

typedef struct survey {
    const wf_problem *problem;
    double *losses;
    double *bases;    /* for each patch, the loss of the farms that do not reach it */
    uint8_t *reached; /* for each farm in hand and each patch */
    size_t first;     /* of the farms in hand, each of which has a probe */
    size_t count;
} survey;

static bool measure_farm(void *context, size_t index, wf_probe *probe) {
    const survey *job = context;
    const wf_problem *problem = job->problem;
    const wf_farm *farm = &problem->farms[job->first + index];
    probe = &problem->space->probes[index];
    double horizon = problem->objective == WF_COVER ? farm->within : farm->fallback;
    if (!wf_probe_measure(probe, WF_AT_FARMS, &farm->slot, 1, horizon)) {
        return false;
    }
    for (size_t k = 0; k < probe->patch_count; k++) {
        job->reached[index * problem->space->patch_count + probe->patches[k]] = true;
    }
    return true;
}

WF_INLINE double add_farm(wf_objective objective, double total, const wf_farm *farm, double cost) {
    double loss = wf_farm_loss(objective, farm, cost);
    return objective == WF_MAX     ? wf_max(total, loss)
           : objective == WF_COVER ? total + (loss - farm->weight)
                                   : total + loss;
}

static bool add_chunk(void *context, size_t chunk, int worker) {
    (void)worker;
    const survey *job = context;
    const wf_space *space = job->problem->space;
    wf_objective objective = job->problem->objective;
    for (size_t k = 0; k < job->count; k++) {
        wf_farm farm = job->problem->farms[job->first + k];
        uint8_t *reached = job->reached + k * space->patch_count;
        for (size_t patch = chunk * CHUNK;
             patch < wf_fewer((chunk + 1) * CHUNK, space->patch_count); patch++) {
            if (!reached[patch]) {
                job->bases[patch] = add_farm(objective, job->bases[patch], &farm, INFINITY);
                continue;
            }
            reached[patch] = false;
            double costs[WF_PATCH];
            wf_probe_read(&space->probes[k], patch, costs);
            double *totals = job->losses + patch * WF_PATCH;
            for (size_t i = 0; i < WF_PATCH; i++) {
                totals[i] = add_farm(objective, totals[i], &farm, costs[i]);
            }
        }
    }
    return true;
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
    size_t patches = space->patch_count;
    size_t batch = space->map && patches > CHUNK ? wf_team_size(space->team) : 1;
    survey job = {problem, losses, .bases = wf_take(space, patches, sizeof *job.bases),
                  .reached = wf_take(space, patches, batch)};
    bool ok = job.bases && job.reached;
    for (; ok && job.first < problem->farm_count; job.first += batch) {
        job.count = wf_fewer(problem->farm_count - job.first, batch);
        ok = wf_each(space, job.count, measure_farm, &job) &&
             wf_team_run(space->team, (patches + CHUNK - 1) / CHUNK, add_chunk, &job);
    }
    for (size_t slot = 0; ok && slot < patches * WF_PATCH; slot++) {
        double base = job.bases[slot / WF_PATCH];
        losses[slot] =
            problem->objective == WF_MAX ? wf_max(losses[slot], base) : losses[slot] + base;
    }
    wf_free(job.bases);
    wf_free(job.reached);
    wf_slot best = 0;
    ok = ok && (!wf_least_slot(space, losses, &best) || wf_offer(problem, &best, 1));
    if (ok) {
        wf_raise_bound(problem, INFINITY);
    }
    return ok;
}
