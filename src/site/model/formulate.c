/* From the caller's farms to a problem's: merged by slot, without those that nothing can change. */
#include "site/model/request.h"

#include <stdlib.h>

#include "site/tuning.h"

/* Gives the problem the farms that a new barn could help, and returns the weight on walls. The
 * probe is at the existing barns that have room for all. */
static double select_farms(wf_request *request, const wf_probe *probe, wf_problem *problem) {
    const wf_objective_rules *objective = problem->objective;
    double on_walls = 0;
    for (size_t i = 0; i < request->farm_count; i++) {
        const wf_assignment *given = &request->farms[i];
        if (!wf_farm_matters(request, i) || given->service == WF_SKIPPED) {
            continue;
        }
        double weight = wf_counted_weight(request, i);
        if (given->service == WF_ON_WALL) {
            request->on_wall |= objective->serves_all;
            on_walls += weight;
            continue;
        }
        wf_farm farm = {
            .slot = wf_oracle_slot(request->oracle, given->node),
            .origin = (uint32_t)i,
            .weight = weight,
            .load = problem->capacitated ? request->loads[i] : 0,
            .within = request->within,
        };
        farm.fallback = wf_probe_cost(probe, farm.slot);
        problem->total_weight += weight;
        if (wf_farm_loss(objective->shape, &farm, farm.fallback) > 0) {
            problem->farms[problem->farm_count++] = farm;
        } else {
            request->settled_weight += weight;
        }
    }
    return on_walls;
}

static int compare_farms(const void *a, const void *b) {
    const wf_farm *left = a;
    const wf_farm *right = b;
    if (left->slot != right->slot) {
        return WF_ORDER(left->slot, right->slot);
    }
    return WF_ORDER(left->origin, right->origin);
}

static void merge_farms(wf_problem *problem) {
    size_t kept = 0;
    for (size_t i = 0; i < problem->farm_count; i++) {
        if (kept == 0 || problem->farms[kept - 1].slot != problem->farms[i].slot) {
            problem->farms[kept++] = problem->farms[i];
        } else if (problem->objective->weighted) {
            problem->farms[kept - 1].weight += problem->farms[i].weight;
        }
    }
    problem->farm_count = kept;
}

/* The spare weight is negative if more than can be spared is on walls. Where there is none, what a
 * farm weighs makes no difference. */
static void set_quota(wf_problem *problem, double share, double on_walls) {
    double spare_share = share < 1 ? 1 - share + WF_LOSS_ROUNDING : 0;
    problem->spare_weight = spare_share * (problem->total_weight + on_walls) - on_walls;
    for (size_t i = 0; problem->spare_weight == 0 && i < problem->farm_count; i++) {
        problem->farms[i].weight = 1;
    }
}

/* Gives the problem the opening costs, unless every siting would pay the same. */
static bool charge_opening(wf_request *request, wf_problem *problem) {
    const wf_terms *costs = &request->opening_costs;
    if (problem->any_barns) {
        problem->opening_costs = *costs;
        problem->barns = wf_min_size(problem->barns, problem->farm_count);
        return true;
    }
    if (costs->least == costs->most) {
        return true;
    }
    problem->opening_costs = *costs;
    request->cheapest = wf_context_allocate(problem->context, problem->barns, sizeof(wf_slot));
    problem->cheapest = request->cheapest;
    return request->cheapest &&
           wf_rank_slots(costs, problem->oracle, false, problem->barns, request->cheapest);
}

bool wf_formulate(wf_request *request, size_t most, wf_problem *problem) {
    const wf_oracle *oracle = request->oracle;
    const wf_site_options *options = request->options;
    *problem = (wf_problem){
        .context = oracle->context,
        .oracle = oracle,
        .objective = request->objective,
        .farms = wf_context_allocate(oracle->context, request->farm_count, sizeof *problem->farms),
        .barns = wf_min_size(most, oracle->allowed_count),
        .any_barns = most == WF_ANY_BARNS,
        .capacitated = request->standing != NULL,
        .capacities = request->capacities,
        .standing = request->standing,
        .standing_count = request->standing ? options->existing_count : 0,
        .target_gap = isnan(options->gap) ? WF_DEFAULT_GAP : options->gap,
        .may_give_up = isnan(options->gap),
        .enough = INFINITY,
        .work_limit = INFINITY,
    };
    size_t fallbacks = options->existing_count - problem->standing_count;
    if (!problem->farms ||
        !wf_probe_measure_barns(oracle->probes, options->existing, fallbacks, INFINITY)) {
        return false;
    }
    double on_walls = select_farms(request, oracle->probes, problem);
    qsort(problem->farms, problem->farm_count, sizeof *problem->farms, compare_farms);
    if (!problem->capacitated) {
        merge_farms(problem);
    }
    if (problem->objective->has_quota) {
        set_quota(problem, options->share, on_walls);
    }
    return charge_opening(request, problem) && wf_problem_open(problem);
}
