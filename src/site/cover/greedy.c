/* A first siting under a quota or with capacities: take the largest farm that nothing serves, open
 * a barn near it, fill that with the nearest farms, and repeat. */
#include "site/cover/cover.h"

#include "site/capacity/assignment.h"

typedef struct greedy {
    wf_problem *problem;
    wf_slot *sites;
    size_t count;
    uint8_t *taken;    /* for each slot */
    uint32_t *barn_of; /* and the problem's `costs` are to that barn */
    wf_ranked *seeds;  /* the farms that some barn could serve, the largest first */
    size_t seed_count;
    wf_ranked *near;
    double unserved; /* weight */
} greedy;

static double horizon_of(const wf_problem *problem) {
    const wf_farm *farm = problem->farms;
    return problem->objective->shape == WF_LOSS_STEP ? farm->within : INFINITY;
}

/* Lists the unserved farms that the probe reaches, with minus their costs. */
static size_t list_near(const greedy *state, const wf_probe *probe) {
    size_t reached = wf_list_reached(state->problem, probe, state->near);
    size_t count = 0;
    for (size_t k = 0; k < reached; k++) {
        wf_ranked farm = state->near[k];
        state->near[count] = (wf_ranked){-farm.value, farm.index};
        count += state->barn_of[farm.index] == WF_NO_BARN;
    }
    return count;
}

/* Gives a barn the farm that it is for, if any, and then the nearest that fit. */
static bool fill_barn(greedy *state, size_t barn, wf_slot slot, double capacity, uint32_t seed) {
    wf_problem *problem = state->problem;
    wf_probe *probe = problem->oracle->probes;
    if (!wf_keep_going(problem->context) ||
        !wf_probe_measure(probe, WF_AT_SITES, &slot, 1, horizon_of(problem))) {
        return false;
    }
    size_t count = list_near(state, probe);
    for (size_t k = 0; k < count; k++) {
        state->near[k].value = state->near[k].index == seed ? INFINITY : state->near[k].value;
    }
    wf_sort_ranked(state->near, capacity < INFINITY ? count : 0);
    double load = 0;
    for (size_t k = 0; k < count; k++) {
        uint32_t i = state->near[k].index;
        if (load + problem->farms[i].load <= wf_room(capacity)) {
            load += problem->farms[i].load;
            state->unserved -= problem->farms[i].weight;
            state->barn_of[i] = (uint32_t)barn;
            problem->costs[i] = wf_probe_cost(probe, problem->farms[i].slot);
        }
    }
    return true;
}

static bool open_barn(greedy *state, wf_slot slot, uint32_t seed) {
    const wf_problem *problem = state->problem;
    state->taken[slot] = true;
    state->sites[state->count++] = slot;
    double capacity = problem->capacitated ? wf_term(&problem->capacities, slot) : INFINITY;
    return fill_barn(state, problem->standing_count + state->count - 1, slot, capacity, seed);
}

typedef struct offer {
    wf_slot slot;
    double capacity;
    double opening_cost;
    double cost;
} offer;

static bool is_better(offer one, offer other) {
    if (one.capacity != other.capacity) {
        return one.capacity > other.capacity;
    }
    if (one.opening_cost != other.opening_cost) {
        return one.opening_cost < other.opening_cost;
    }
    return one.cost < other.cost;
}

static offer offer_at(const wf_problem *problem, wf_slot slot, double cost) {
    return (offer){slot, wf_term(&problem->capacities, slot),
                   wf_term(&problem->opening_costs, slot), cost};
}

/* The largest vacant site that a farm reaches, and of those the cheapest and nearest. Its capacity
 * is negative if there is none. */
static bool find_site(const greedy *state, const wf_farm *farm, offer *best) {
    const wf_problem *problem = state->problem;
    const wf_oracle *oracle = problem->oracle;
    if (oracle->metric && oracle->allowed[farm->slot] && !state->taken[farm->slot]) {
        *best = offer_at(problem, farm->slot, 0);
        if (best->capacity == problem->capacities.most &&
            best->opening_cost == problem->opening_costs.least) {
            return true;
        }
    }
    wf_probe *probe = oracle->probes;
    if (!wf_probe_measure(probe, WF_AT_FARMS, &farm->slot, 1, horizon_of(problem))) {
        return false;
    }
    for (size_t k = 0; k < probe->patch_count; k++) {
        double costs[WF_PATCH];
        wf_probe_read(probe, probe->patches[k], costs);
        for (wf_slot i = 0; i < WF_PATCH; i++) {
            wf_slot slot = probe->patches[k] * WF_PATCH + i;
            if (costs[i] <= probe->limit && oracle->allowed[slot] && !state->taken[slot] &&
                is_better(offer_at(problem, slot, costs[i]), *best)) {
                *best = offer_at(problem, slot, costs[i]);
            }
        }
    }
    return true;
}

static bool has_enough(const greedy *state) {
    const wf_problem *problem = state->problem;
    /* The running sum of weights may be off, so stay clear of the quota. */
    return state->count == problem->barns ||
           state->unserved < problem->spare_weight - WF_LOSS_ROUNDING * problem->total_weight;
}

static bool serve_seeds(greedy *state) {
    const wf_problem *problem = state->problem;
    for (size_t k = 0; k < state->seed_count && !has_enough(state); k++) {
        uint32_t seed = state->seeds[k].index;
        if (state->barn_of[seed] != WF_NO_BARN) {
            continue;
        }
        offer best = {.capacity = -1};
        if (!wf_keep_going(problem->context) || !find_site(state, &problem->farms[seed], &best)) {
            return false;
        }
        if (problem->farms[seed].load <= wf_room(best.capacity) &&
            !open_barn(state, best.slot, seed)) {
            return false;
        }
    }
    return true;
}

static bool list_seeds(greedy *state) {
    wf_problem *problem = state->problem;
    if (!wf_measure_from_land(problem, horizon_of(problem))) {
        return false;
    }
    for (uint32_t i = 0; i < problem->farm_count; i++) {
        const wf_farm *farm = &problem->farms[i];
        state->seeds[state->seed_count] =
            (wf_ranked){problem->capacitated ? farm->load : farm->weight, i};
        state->seed_count += wf_is_within(problem->costs[i], horizon_of(problem)) &&
                             farm->load <= wf_room(problem->capacities.most);
        state->barn_of[i] = WF_NO_BARN;
        problem->costs[i] = INFINITY;
    }
    wf_sort_ranked(state->seeds, state->seed_count);
    return true;
}

static bool build(greedy *state, const wf_slot *given, size_t given_count) {
    wf_problem *problem = state->problem;
    bool ok = list_seeds(state);
    for (size_t k = 0; ok && k < problem->standing_count; k++) {
        ok = fill_barn(state, k, problem->standing[k].slot, problem->standing[k].capacity,
                       WF_NO_BARN);
    }
    for (size_t k = 0; ok && k < given_count; k++) {
        ok = open_barn(state, given[k], WF_NO_BARN);
    }
    if (!ok || !serve_seeds(state)) {
        return false;
    }
    double loss = wf_farms_loss(problem, problem->costs);
    if (problem->capacitated) {
        return wf_offer_assignment(problem, state->sites, state->count, state->barn_of, loss);
    }
    loss = wf_siting_loss(problem, state->sites, state->count, loss);
    if (loss < problem->loss || problem->loss == INFINITY) {
        wf_set_incumbent(problem, state->sites, state->count, loss);
    }
    return true;
}

bool wf_serve_greedily(wf_problem *problem, const wf_slot *given, size_t given_count) {
    wf_context *context = problem->context;
    greedy state = {
        .problem = problem,
        .sites = wf_context_allocate(context, problem->barns, sizeof *state.sites),
        .taken = wf_context_allocate(context, wf_slot_count(problem->oracle), sizeof *state.taken),
        .barn_of = wf_context_allocate(context, problem->farm_count, sizeof *state.barn_of),
        .seeds = wf_context_allocate(context, problem->farm_count, sizeof *state.seeds),
        .near = wf_context_allocate(context, problem->farm_count, sizeof *state.near),
        .unserved = wf_weight_of_farms(problem),
    };
    bool ok = context->status == WF_OK && build(&state, given, given_count);
    wf_free(state.sites);
    wf_free(state.taken);
    wf_free(state.barn_of);
    wf_free(state.seeds);
    wf_free(state.near);
    return ok;
}

bool wf_meet_quota(wf_problem *problem) {
    return wf_serve_greedily(problem, NULL, 0);
}
