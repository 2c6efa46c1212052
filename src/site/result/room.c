/* With capacities: from the incumbent's assignment to each farm's barn and the cost of its route.
 *
 * Only a sum cares which of the barns in reach a farm has. So under any objective, farms then move
 * to nearer barns that have room left, and those without a barn take such room. */
#include "site/result/result.h"

typedef struct moving {
    const wf_request *request;
    wf_siting *siting;
    uint32_t *given; /* each farm's site */
    double *costs;   /* to that, as probes measure them */
    double limit;    /* of the cost at which a farm is served */
    wf_assignment *members;
} moving;

static bool needs_room(const moving *state, size_t farm) {
    wf_service service = state->siting->farms[farm].service;
    return service != WF_ON_WALL && service != WF_SKIPPED && service != WF_UNCOVERED &&
           state->siting->farms[farm].site != WF_NO_SITE;
}

static void give(moving *state, size_t farm, uint32_t site) {
    double load = state->request->loads[farm];
    if (state->given[farm] != WF_NO_SITE) {
        state->siting->loads[state->given[farm]] -= load;
    }
    state->siting->loads[site] += load;
    state->given[farm] = site;
}

static uint32_t place_of(const wf_siting *siting, wf_node node) {
    uint32_t low = 0;
    uint32_t high = (uint32_t)siting->new_count - 1;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (siting->sites[middle] < node) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void follow_incumbent(moving *state, const wf_problem *problem) {
    const wf_siting *siting = state->siting;
    for (size_t i = 0; i < siting->farm_count; i++) {
        state->given[i] = WF_NO_SITE;
        state->costs[i] = INFINITY;
    }
    for (size_t i = 0; i < problem->farm_count; i++) {
        uint32_t barn = problem->barn_of[i];
        if (barn == WF_NO_BARN) {
            continue;
        }
        uint32_t site = (uint32_t)siting->new_count + barn;
        if (barn >= problem->standing_count) {
            wf_slot slot = problem->sites[barn - problem->standing_count];
            site = place_of(siting, wf_oracle_node(problem->oracle, slot));
        }
        give(state, problem->farms[i].origin, site);
    }
}

static bool is_displaced(const moving *state, size_t farm) {
    return needs_room(state, farm) && state->given[farm] != state->siting->farms[farm].site;
}

static double cost_from(const moving *state, size_t farm) {
    const wf_oracle *oracle = state->request->oracle;
    return wf_probe_cost(oracle->probes, wf_oracle_slot(oracle, state->siting->farms[farm].node));
}

/* Measures the displaced farms that have a site, or else gives it those that it is better for and
 * has room for. Says whether it gave any. */
static bool visit_site(moving *state, uint32_t site, bool measures, bool *moved) {
    const wf_siting *siting = state->siting;
    bool probed = false;
    for (size_t i = 0; i < siting->farm_count; i++) {
        bool fits =
            siting->loads[site] + state->request->loads[i] <= wf_room(siting->capacities[site]);
        if (!is_displaced(state, i) || (measures ? state->given[i] != site : !fits)) {
            continue;
        }
        if (!probed && !wf_probe_measure_barns(state->request->oracle->probes, &siting->sites[site],
                                               1, state->limit)) {
            return false;
        }
        probed = true;
        double cost = cost_from(state, i);
        if (measures) {
            state->costs[i] = cost;
        } else if (cost < state->costs[i] && cost <= state->limit) {
            give(state, i, site);
            state->costs[i] = cost;
            *moved = true;
        }
    }
    return true;
}

static bool move_nearer(moving *state) {
    bool moved = true;
    for (bool measures = true; moved; measures = false) {
        moved = measures;
        for (uint32_t site = 0; site < state->siting->site_count; site++) {
            if (!visit_site(state, site, measures, &moved)) {
                return false;
            }
        }
    }
    return true;
}

/* Gives a site's displaced farms the costs of their routes to it. */
static bool route_to(moving *state, uint32_t site) {
    wf_siting *siting = state->siting;
    wf_siting alone = {.sites = &siting->sites[site], .site_count = 1, .farms = state->members};
    for (size_t i = 0; i < siting->farm_count; i++) {
        if (state->given[i] == site && is_displaced(state, i)) {
            alone.farms[alone.farm_count++] = siting->farms[i];
        }
    }
    if (alone.farm_count > 0 && !wf_assign_nearest(state->request->oracle, &alone)) {
        return false;
    }
    const wf_assignment *member = state->members;
    for (size_t i = 0; i < siting->farm_count; i++) {
        if (state->given[i] == site && is_displaced(state, i)) {
            siting->farms[i].site = site;
            siting->farms[i].cost = member++->cost;
        }
    }
    return true;
}

static bool assign(moving *state, const wf_problem *problem) {
    wf_siting *siting = state->siting;
    follow_incumbent(state, problem);
    bool ok = move_nearer(state);
    for (uint32_t site = 0; ok && site < siting->site_count; site++) {
        ok = route_to(state, site);
        siting->loads[site] = 0;
    }
    for (size_t i = 0; i < siting->farm_count; i++) {
        if (state->given[i] == WF_NO_SITE && needs_room(state, i)) {
            siting->farms[i].site = WF_NO_SITE;
            siting->farms[i].cost = INFINITY;
            siting->farms[i].service = WF_NO_ROOM;
        }
    }
    return ok;
}

bool wf_assign_by_room(const wf_request *request, const wf_problem *problem, wf_siting *siting) {
    wf_context *context = problem->context;
    moving state = {
        .request = request,
        .siting = siting,
        .given = wf_context_allocate(context, siting->farm_count, sizeof *state.given),
        .costs = wf_context_allocate(context, siting->farm_count, sizeof *state.costs),
        .limit = problem->objective->shape == WF_LOSS_STEP ? request->within : INFINITY,
        .members = wf_context_allocate(context, siting->farm_count, sizeof *state.members),
    };
    bool ok = state.given && state.costs && state.members && assign(&state, problem);
    wf_free(state.given);
    wf_free(state.costs);
    wf_free(state.members);
    return ok;
}
