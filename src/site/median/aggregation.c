/* Demand aggregation: solve for a sample of the farms, each of which represents those nearest it.
 *
 * By the triangle inequality a farm's cost to any site is at least its representative's, less the
 * cost from the representative to the farm. So a bound for the sample, less that error, bounds the
 * whole. */
#include "site/median/median.h"

#include "site/tuning.h"

typedef struct aggregation {
    wf_problem sample;
    wf_slot *slots;  /* of the representatives */
    double *spreads; /* for each of them, the cost to the furthest of its farms */
    double error;    /* the weighted sum of the costs to all farms */
} aggregation;

/* Systematic sampling: takes farms at even steps of weight, so that a heavy one represents
 * itself. */
static void choose_sample(const wf_problem *problem, size_t wanted, aggregation *state) {
    wf_problem *sample = &state->sample;
    double weight = 0;
    for (size_t i = 0; i < problem->farm_count; i++) {
        weight += problem->farms[i].weight;
    }
    double credit = weight / 2;
    for (size_t i = 0; i < problem->farm_count; i++) {
        credit += problem->farms[i].weight * (double)wanted;
        if (credit >= weight) {
            credit = fmod(credit, weight);
            state->slots[sample->farm_count] = problem->farms[i].slot;
            sample->farms[sample->farm_count] = problem->farms[i];
            sample->farms[sample->farm_count].weight = 0;
            sample->farm_count++;
        }
    }
}

/* Gives each farm's weight to its representative. One that has none joins the sample. */
static bool gather_weights(const wf_problem *problem, aggregation *state) {
    wf_problem *sample = &state->sample;
    wf_voronoi voronoi;
    bool ok = wf_voronoi_open(&voronoi, problem->oracle->probes, state->slots, sample->farm_count);
    for (size_t i = 0; ok && i < problem->farm_count; i++) {
        const wf_farm *farm = &problem->farms[i];
        double cost = 0;
        uint32_t nearest = wf_voronoi_cell(&voronoi, farm->slot, &cost);
        if (nearest == WF_NO_SITE) {
            sample->farms[sample->farm_count++] = *farm;
            continue;
        }
        sample->farms[nearest].weight += farm->weight;
        state->spreads[nearest] = fmax(state->spreads[nearest], cost);
        state->error += farm->weight * cost;
    }
    wf_voronoi_close(&voronoi);
    return ok;
}

/* Solves the sample from the whole's incumbent, and hands back its own, even if it is stopped. */
static bool solve_sample(wf_problem *problem, wf_problem *sample) {
    sample->loss = INFINITY;
    sample->bound = 0;
    sample->may_give_up = true;
    sample->target_gap = fmax(problem->target_gap, WF_SAMPLE_GAP);
    sample->work_limit = wf_work_done(problem->context) + sample->objective->default_work(sample);
    bool ended =
        wf_try_sites(sample, problem->sites, problem->site_count) && wf_solve_by_columns(sample);
    bool has_sites = sample->loss < INFINITY && problem->context->status == WF_OK;
    if (has_sites && !wf_try_sites(problem, sample->sites, sample->site_count)) {
        return false;
    }
    return ended;
}

static bool solve_linear(wf_problem *problem, aggregation *state) {
    bool ok = solve_sample(problem, &state->sample);
    wf_raise_bound(problem, state->sample.bound - state->error);
    return ok;
}

/* A step does not shift by the error, so the bound takes a second solution, with wider radii. */
static bool solve_steps(wf_problem *problem, aggregation *state) {
    wf_problem *sample = &state->sample;
    if (!solve_sample(problem, sample)) {
        return false;
    }
    /* A site that covers any farm is this near its representative. */
    for (size_t i = 0; i < sample->farm_count; i++) {
        wf_farm *farm = &sample->farms[i];
        farm->within = (farm->within + state->spreads[i]) * (1 + WF_LOSS_ROUNDING);
    }
    bool ok = solve_sample(problem, sample);
    wf_raise_bound(problem, sample->bound);
    return ok;
}

static bool aggregate_and_solve(wf_problem *problem, size_t sample_size, aggregation *state) {
    choose_sample(problem, sample_size, state);
    if (!gather_weights(problem, state)) {
        return false;
    }
    if (problem->objective->shape == WF_LOSS_STEP) {
        return solve_steps(problem, state);
    }
    return solve_linear(problem, state);
}

bool wf_solve_aggregated(wf_problem *problem, size_t sample_size) {
    aggregation state = {
        .slots = wf_context_allocate(problem->context, problem->farm_count, sizeof *state.slots),
        .spreads = wf_context_allocate(problem->context, problem->farm_count, sizeof(double)),
    };
    bool ok = wf_problem_open_nested(&state.sample, problem) && state.slots && state.spreads &&
              aggregate_and_solve(problem, sample_size, &state);
    wf_problem_close(&state.sample);
    wf_free(state.slots);
    wf_free(state.spreads);
    return ok;
}
