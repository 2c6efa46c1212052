/* The incumbent, the bound and the gap between them. */
#include "site/model/problem.h"

#include <assert.h>
#include <string.h>

/* A bound of this much shows that a set cover leaves out a farm, as each weighs 1. */
#define SOME_LOSS 1e-6

/* The search aims below the target gap by more than the reported bound gives up to fields. */
#define GAP_MARGIN (3 * WF_FIELD_ERROR)

static bool open_incumbent(wf_problem *problem, size_t farm_capacity) {
    problem->site_count = 0;
    problem->loss = INFINITY;
    problem->bound = 0;
    problem->sites = wf_context_allocate(problem->context, problem->barns, sizeof *problem->sites);
    problem->costs = wf_context_allocate(problem->context, farm_capacity, sizeof *problem->costs);
    return problem->farms && problem->sites && problem->costs;
}

bool wf_problem_open(wf_problem *problem) {
    return open_incumbent(problem, problem->farm_count);
}

bool wf_problem_open_nested(wf_problem *inner, const wf_problem *outer) {
    *inner = *outer;
    inner->nested = true;
    inner->farm_count = 0;
    inner->farms = wf_context_allocate(outer->context, outer->farm_count, sizeof *inner->farms);
    return open_incumbent(inner, outer->farm_count);
}

void wf_problem_close(wf_problem *problem) {
    wf_free(problem->farms);
    wf_free(problem->sites);
    wf_free(problem->costs);
}

/* ---- Bounds ---- */

double wf_total_of_loss(const wf_problem *problem, double loss) {
    return problem->objective->maximizes ? problem->total_weight - loss : loss;
}

double wf_gap_base(const wf_problem *problem) {
    return problem->objective->maximizes ? problem->total_weight - problem->bound : problem->loss;
}

static void publish_gap(const wf_problem *problem) {
    assert(problem->bound >= 0 && problem->bound <= problem->loss);
    if (!problem->nested && problem->loss < INFINITY) {
        double excess = problem->loss - problem->bound;
        problem->context->gap = excess > 0 ? excess / wf_gap_base(problem) : 0;
    }
}

void wf_raise_bound(wf_problem *problem, double bound) {
    assert(!isnan(bound));
    problem->bound = fmax(problem->bound, fmin(bound, problem->loss));
    publish_gap(problem);
}

double wf_target_gap(const wf_problem *problem) {
    return wf_work_done(problem->context) < problem->proof_work ? 0 : problem->target_gap;
}

double wf_cutoff(const wf_problem *problem) {
    if (problem->set_cover) {
        return fmin(problem->loss, SOME_LOSS);
    }
    double gap = fmax(wf_target_gap(problem) - GAP_MARGIN, WF_OPTIMAL_GAP / 2);
    if (problem->objective->maximizes) {
        double total = wf_total_of_loss(problem, problem->loss);
        return gap < 1 ? problem->loss - total * gap / (1 - gap) : 0;
    }
    return problem->loss * (1 - gap);
}

bool wf_out_of_work(const wf_problem *problem) {
    return wf_work_done(problem->context) >= problem->work_limit;
}

bool wf_finished(const wf_problem *problem) {
    return problem->bound >= wf_cutoff(problem) || wf_out_of_work(problem);
}

/* ---- Sitings ---- */

double wf_loss(const wf_problem *problem, const double *costs) {
    wf_loss_shape shape = problem->objective->shape;
    bool minimax = problem->objective->minimax;
    double loss = 0;
    for (size_t i = 0; i < problem->farm_count; i++) {
        double term = wf_farm_loss(shape, &problem->farms[i], costs[i]);
        loss = minimax ? wf_max(loss, term) : loss + term;
    }
    return loss;
}

bool wf_measure_farms(const wf_problem *problem, wf_probe *probe, const wf_slot *sites,
                      size_t count, double *costs) {
    if (!wf_probe_measure(probe, WF_AT_SITES, sites, count, INFINITY)) {
        return false;
    }
    for (size_t i = 0; i < problem->farm_count; i++) {
        costs[i] = wf_probe_cost(probe, problem->farms[i].slot);
    }
    return true;
}

void wf_set_incumbent(wf_problem *problem, const wf_slot *sites, size_t count, double loss) {
    assert(count <= problem->barns);
    /* A siting that beats the bound by more than the error of fields shows a proof to be wrong. */
    assert(loss + WF_FIELD_ERROR * fmax(loss, wf_total_of_loss(problem, 0)) >= problem->bound);
    memmove(problem->sites, sites, count * sizeof *sites);
    problem->site_count = count;
    problem->loss = loss;
    problem->bound = fmin(problem->bound, loss);
    publish_gap(problem);
}

bool wf_try_sites(wf_problem *problem, const wf_slot *sites, size_t count) {
    if (!wf_measure_farms(problem, problem->oracle->probes, sites, count, problem->costs)) {
        return false;
    }
    double loss = wf_loss(problem, problem->costs);
    if (loss < problem->loss) {
        wf_set_incumbent(problem, sites, count, loss);
    }
    return true;
}

size_t wf_worst_farm(const wf_problem *problem) {
    size_t worst = 0;
    for (size_t i = 1; i < problem->farm_count; i++) {
        if (wf_served_cost(problem, i) > wf_served_cost(problem, worst)) {
            worst = i;
        }
    }
    return worst;
}

bool wf_nearest_site(const wf_oracle *oracle, wf_slot farm, wf_slot *site, double *cost) {
    *site = farm;
    *cost = 0;
    if (oracle->metric && oracle->allowed[farm]) {
        return true;
    }
    wf_probe *probe = oracle->probes;
    if (!wf_probe_measure(probe, WF_AT_FARMS, &farm, 1, INFINITY)) {
        return false;
    }
    *cost = INFINITY;
    for (size_t k = 0; k < probe->patch_count; k++) {
        size_t first = (size_t)probe->patches[k] * WF_PATCH;
        double costs[WF_PATCH];
        wf_probe_read(probe, probe->patches[k], costs);
        for (size_t i = 0; i < WF_PATCH; i++) {
            if (costs[i] < *cost && oracle->allowed[first + i]) {
                *cost = costs[i];
                *site = (wf_slot)(first + i);
            }
        }
    }
    return true;
}
