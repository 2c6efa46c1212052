/* From the caller's farms to a problem's: merged by slot, without those that nothing can change. */
#include "site/model/request.h"

#include <stdlib.h>

#include "site/tuning.h"

/* Starts the siting with every farm unserved, and notes their weights. */
static bool list_farms(wf_request *request, const wf_farms *farms, bool weighted) {
    wf_context *context = request->oracle->context;
    request->siting = wf_context_allocate(context, 1, sizeof *request->siting);
    request->weights = wf_context_allocate(context, farms->count, sizeof *request->weights);
    if (!request->siting || !request->weights) {
        return false;
    }
    wf_siting *siting = request->siting;
    siting->farms = wf_context_allocate(context, farms->count, sizeof *siting->farms);
    if (!siting->farms) {
        return false;
    }
    for (size_t i = 0; i < farms->count; i++) {
        wf_node node = farms->nodes ? farms->nodes[i] : (wf_node)i;
        bool on_wall = wf_oracle_is_wall(request->oracle, node);
        if (on_wall && !farms->nodes) {
            continue;
        }
        request->weights[siting->farm_count] = weighted && farms->weights ? farms->weights[i] : 1;
        siting->farms[siting->farm_count++] = (wf_assignment){
            node, WF_NO_SITE, INFINITY, on_wall ? WF_ON_WALL : WF_CUT_OFF, INFINITY};
    }
    return true;
}

/* Gives the problem the farms that a new barn could help. The probe is at the existing barns. */
static void select_farms(wf_request *request, const wf_probe *probe, wf_problem *problem) {
    const wf_objective_rules *objective = problem->objective;
    for (size_t i = 0; i < request->siting->farm_count; i++) {
        const wf_assignment *given = &request->siting->farms[i];
        double weight = request->weights[i];
        if (weight == 0) {
            continue;
        }
        if (given->service == WF_ON_WALL) {
            request->on_wall |= objective->serves_all;
            continue;
        }
        wf_slot slot = wf_oracle_slot(request->oracle, given->node);
        wf_farm farm = {slot, weight, wf_probe_cost(probe, slot), request->within};
        problem->total_weight += weight;
        if (wf_farm_loss(objective->shape, &farm, farm.fallback) > 0) {
            problem->farms[problem->farm_count++] = farm;
        } else {
            request->settled_weight += weight;
        }
    }
}

/* Weights break ties, so that their sum does not depend on how qsort orders equals. */
static int compare_farms(const void *a, const void *b) {
    const wf_farm *left = a;
    const wf_farm *right = b;
    if (left->slot != right->slot) {
        return WF_ORDER(left->slot, right->slot);
    }
    return WF_ORDER(left->weight, right->weight);
}

static void merge_farms(wf_problem *problem) {
    qsort(problem->farms, problem->farm_count, sizeof *problem->farms, compare_farms);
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

bool wf_formulate(wf_request *request, const wf_farms *farms, wf_problem *problem) {
    const wf_oracle *oracle = request->oracle;
    const wf_site_options *options = request->options;
    *problem = (wf_problem){
        .context = oracle->context,
        .oracle = oracle,
        .objective = wf_rules_of_objective(options->objective),
        .farms = wf_context_allocate(oracle->context, farms->count, sizeof *problem->farms),
        .barns = wf_min_size(options->barns, oracle->allowed_count),
        .target_gap = isnan(options->gap) ? WF_DEFAULT_GAP : options->gap,
        .may_give_up = isnan(options->gap),
        .work_limit = INFINITY,
    };
    request->within = options->within * (1 + oracle->cost_error);
    if (!problem->farms || !list_farms(request, farms, problem->objective->weighted) ||
        !wf_probe_measure_barns(oracle->probes, options->existing, options->existing_count)) {
        return false;
    }
    select_farms(request, oracle->probes, problem);
    merge_farms(problem);
    return wf_problem_open(problem);
}
