/* The best answer so far, its bound and the gap between them. */
#include "site/problem.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool open_answer(wf_problem *problem, size_t farm_capacity) {
    problem->site_count = 0;
    problem->loss = INFINITY;
    problem->bound = 0;
    problem->sites = wf_take(problem->space, problem->barns, sizeof *problem->sites);
    problem->costs = wf_take(problem->space, farm_capacity, sizeof *problem->costs);
    return problem->farms && problem->sites && problem->costs;
}

bool wf_problem_open(wf_problem *problem) {
    return open_answer(problem, problem->farm_count);
}

bool wf_problem_open_part(wf_problem *part, const wf_problem *whole, size_t capacity) {
    *part = *whole;
    part->is_part = true;
    part->farm_count = 0;
    part->farms = wf_take(whole->space, capacity, sizeof *part->farms);
    return open_answer(part, capacity);
}

void wf_problem_close(wf_problem *problem) {
    wf_free(problem->farms);
    wf_free(problem->sites);
    wf_free(problem->costs);
}

double wf_loss(const wf_problem *problem, const double *costs) {
    double loss = 0;
    for (size_t i = 0; i < problem->farm_count; i++) {
        double term = wf_farm_loss(problem->objective, &problem->farms[i], costs[i]);
        loss = problem->objective == WF_MAX ? fmax(loss, term) : loss + term;
    }
    return loss;
}

bool wf_measure_farms(const wf_problem *problem, wf_probe *probe, wf_side side,
                      const wf_slot *sites, size_t count, double *costs) {
    if (!wf_probe_measure(probe, side, sites, count, INFINITY)) {
        return false;
    }
    for (size_t i = 0; i < problem->farm_count; i++) {
        costs[i] = wf_probe_cost(probe, problem->farms[i].slot);
    }
    return true;
}

/* What a gap is a fraction of. */
static double gap_base(const wf_problem *problem) {
    return problem->objective == WF_COVER ? problem->total_weight - problem->bound : problem->loss;
}

static void tell_gap(const wf_problem *problem) {
    if (!problem->is_part && problem->loss < INFINITY) {
        double excess = problem->loss - problem->bound;
        problem->space->gap = excess > 0 ? excess / gap_base(problem) : 0;
    }
}

void wf_accept(wf_problem *problem, const wf_slot *sites, size_t count, double loss) {
    memmove(problem->sites, sites, count * sizeof *sites);
    problem->site_count = count;
    problem->loss = loss;
    problem->bound = fmin(problem->bound, loss);
    tell_gap(problem);
}

bool wf_offer(wf_problem *problem, const wf_slot *sites, size_t count) {
    if (!wf_measure_farms(problem, problem->space->probes, WF_AT_SITES, sites, count,
                          problem->costs)) {
        return false;
    }
    double loss = wf_loss(problem, problem->costs);
    if (loss < problem->loss) {
        wf_accept(problem, sites, count, loss);
    }
    return true;
}

void wf_raise_bound(wf_problem *problem, double bound) {
    problem->bound = fmax(problem->bound, fmin(bound, problem->loss));
    tell_gap(problem);
}

double wf_target_gap(const wf_problem *problem) {
    return wf_work_done(problem->space) < problem->eager_work ? 0 : problem->target_gap;
}

double wf_cutoff(const wf_problem *problem) {
    if (problem->all_or_none) {
        return fmin(problem->loss, 1e-6);
    }
    /* Leave room for the error of fields, which the reported bound allows for. */
    double gap = fmax(wf_target_gap(problem) - 3 * WF_FIELD_ERROR, WF_OPTIMAL_GAP / 2);
    if (problem->objective == WF_COVER) {
        double covered = problem->total_weight - problem->loss;
        return gap < 1 ? problem->loss - covered * gap / (1 - gap) : 0;
    }
    return problem->loss * (1 - gap);
}

bool wf_finished(const wf_problem *problem) {
    return problem->bound >= wf_cutoff(problem) ||
           wf_work_done(problem->space) >= problem->work_limit;
}

bool wf_nearest_site(wf_space *space, wf_slot farm, wf_slot *site, double *cost) {
    *site = farm;
    *cost = 0;
    if (space->map && space->allowed[farm]) {
        return true;
    }
    wf_probe *probe = space->probes;
    if (!wf_probe_measure(probe, WF_AT_FARMS, &farm, 1, INFINITY)) {
        return false;
    }
    *cost = INFINITY;
    for (size_t k = 0; k < probe->patch_count; k++) {
        size_t first = (size_t)probe->patches[k] * WF_PATCH;
        double costs[WF_PATCH];
        wf_probe_read(probe, probe->patches[k], costs);
        for (size_t i = 0; i < WF_PATCH; i++) {
            if (costs[i] < *cost && space->allowed[first + i]) {
                *cost = costs[i];
                *site = (wf_slot)(first + i);
            }
        }
    }
    return true;
}
