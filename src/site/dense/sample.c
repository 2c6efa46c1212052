/* Demand aggregation: solve for a sample of the farms, each of which represents those nearest it.
 *
 * By the triangle inequality a farm's cost to any site is at least its representative's, less the
 * cost from the representative to the farm. So a bound for the sample, less that error, bounds the
 * whole. Clusters do far better, where there are fields. */
#include "site/dense/dense.h"

#include "site/tuning.h"

typedef struct aggregation {
    wf_problem sample;
    wf_slot *slots;            /* of the representatives */
    uint32_t *representatives; /* of each farm */
    double error;              /* the weighted sum of the costs to all farms */
} aggregation;

static void add_farm(wf_problem *sample, wf_farm farm) {
    farm.weight = 0;
    farm.load = 0;
    sample->farms[sample->farm_count++] = farm;
}

/* Systematic sampling: takes farms at even steps of weight, so that a heavy one represents
 * itself. */
static void choose_sample(const wf_problem *problem, size_t wanted, aggregation *state) {
    wf_problem *sample = &state->sample;
    double weight = wf_weight_of_farms(problem);
    double credit = weight / 2;
    for (size_t i = 0; i < problem->farm_count; i++) {
        credit += problem->farms[i].weight * (double)wanted;
        if (credit >= weight) {
            credit = fmod(credit, weight);
            state->slots[sample->farm_count] = problem->farms[i].slot;
            add_farm(sample, problem->farms[i]);
        }
    }
}

static bool find_representatives(const wf_problem *problem, aggregation *state) {
    wf_voronoi voronoi;
    bool ok =
        wf_voronoi_open(&voronoi, problem->oracle->probes, state->slots, state->sample.farm_count);
    state->error = 0;
    for (size_t i = 0; ok && i < problem->farm_count; i++) {
        double cost = 0;
        state->representatives[i] = wf_voronoi_cell(&voronoi, problem->farms[i].slot, &cost);
        state->error += cost < INFINITY ? problem->farms[i].weight * cost : INFINITY;
    }
    wf_voronoi_close(&voronoi);
    return ok;
}

/* Farms that no representative reaches join the sample, in their places. */
static void add_unreached(const wf_problem *problem, aggregation *state) {
    wf_problem *sample = &state->sample;
    size_t chosen = sample->farm_count;
    size_t next = 0;
    sample->farm_count = 0;
    for (size_t i = 0; i < problem->farm_count; i++) {
        bool was_chosen = next < chosen && state->slots[next] == problem->farms[i].slot;
        next += was_chosen;
        if (was_chosen || state->representatives[i] == WF_NO_SITE) {
            add_farm(sample, problem->farms[i]);
        }
    }
    for (size_t k = 0; k < sample->farm_count; k++) {
        state->slots[k] = sample->farms[k].slot;
    }
}

static bool gather_weights(const wf_problem *problem, aggregation *state) {
    bool ok = find_representatives(problem, state);
    if (ok && state->error == INFINITY) {
        add_unreached(problem, state);
        ok = find_representatives(problem, state);
    }
    for (size_t i = 0; ok && i < problem->farm_count; i++) {
        wf_farm *representative = &state->sample.farms[state->representatives[i]];
        representative->weight += problem->farms[i].weight;
        representative->load += problem->farms[i].load;
    }
    return ok;
}

/* Solves the sample from the whole's incumbent, and hands back its own, even if it is stopped. */
static bool solve_sample(wf_problem *problem, aggregation *state) {
    wf_problem *sample = &state->sample;
    sample->target_gap = fmax(problem->target_gap, WF_SAMPLE_GAP);
    bool ended = wf_solve_stand_in(problem, sample, 0);
    if (problem->objective->shape == WF_LOSS_LINEAR && wf_stand_ins_bound(problem)) {
        wf_raise_bound(problem, sample->bound - state->error);
    }
    return ended;
}

bool wf_solve_sample(wf_problem *problem, size_t wanted, uint32_t *cluster_of, size_t *count) {
    aggregation state = {
        .slots = wf_context_allocate(problem->context, problem->farm_count, sizeof *state.slots)};
    state.representatives = cluster_of;
    bool ok = wf_problem_open_nested(&state.sample, problem) && state.slots;
    if (ok) {
        choose_sample(problem, wanted, &state);
        ok = gather_weights(problem, &state) && solve_sample(problem, &state);
    }
    *count = state.sample.farm_count;
    wf_problem_close(&state.sample);
    wf_free(state.slots);
    return ok;
}
