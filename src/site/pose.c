/* From the caller's farms to a problem's: merged by slot, without those that nothing can change. */
#include "base/memory.h"
#include "site/request.h"

#include <math.h>
#include <stdlib.h>

static bool list_farms(wf_request *request, const wf_farms *farms) {
    wf_space *space = request->space;
    wf_siting *siting = request->siting = wf_take(space, 1, sizeof *siting);
    request->weights = wf_take(space, farms->count, sizeof *request->weights);
    if (!siting || !request->weights) {
        return false;
    }
    siting->farms = wf_take(space, farms->count, sizeof *siting->farms);
    for (size_t i = 0; siting->farms && i < farms->count; i++) {
        wf_node node = farms->nodes ? farms->nodes[i] : (wf_node)i;
        bool on_wall = space->map && wf_map_cost(space->map, node) == INFINITY;
        if (on_wall && !farms->nodes) {
            continue;
        }
        bool weighted = farms->weights && request->options->objective != WF_MAX;
        request->weights[siting->farm_count] = weighted ? farms->weights[i] : 1;
        siting->farms[siting->farm_count++] =
            (wf_assignment){node, WF_NO_SITE, INFINITY, on_wall ? WF_ON_WALL : WF_CUT_OFF};
    }
    return siting->farms != NULL;
}

static int compare_farms(const void *a, const void *b) {
    const wf_farm *left = a;
    const wf_farm *right = b;
    return left->slot != right->slot ? WF_ORDER(left->slot, right->slot)
                                     : WF_ORDER(left->weight, right->weight);
}

static void merge_farms(wf_problem *problem) {
    qsort(problem->farms, problem->farm_count, sizeof *problem->farms, compare_farms);
    size_t kept = 0;
    for (size_t i = 0; i < problem->farm_count; i++) {
        if (kept == 0 || problem->farms[kept - 1].slot != problem->farms[i].slot) {
            problem->farms[kept++] = problem->farms[i];
        } else if (problem->objective != WF_MAX) {
            problem->farms[kept - 1].weight += problem->farms[i].weight;
        }
    }
    problem->farm_count = kept;
}

bool wf_measure_nodes(wf_space *space, const wf_node *barns, size_t count) {
    wf_slot *slots = wf_take(space, count, sizeof *slots);
    for (size_t k = 0; slots && k < count; k++) {
        slots[k] = wf_space_slot(space, barns[k]);
    }
    bool ok = slots && wf_probe_measure(space->probes, WF_AT_SITES, slots, count, INFINITY);
    wf_free(slots);
    return ok;
}

bool wf_pose(wf_request *request, const wf_farms *farms, wf_problem *problem) {
    const double default_gap = 0.001;
    wf_space *space = request->space;
    const wf_site_options *options = request->options;
    *problem = (wf_problem){
        .space = space,
        .objective = options->objective,
        .barns = options->barns < space->allowed_count ? options->barns : space->allowed_count,
        .bounded = isnan(options->gap),
        .work_limit = INFINITY,
        .target_gap = isnan(options->gap) ? default_gap : options->gap,
    };
    request->within = options->within * (space->direct ? 1 : 1 + WF_FIELD_ERROR);
    problem->farms = wf_take(space, farms->count, sizeof *problem->farms);
    if (!problem->farms || !list_farms(request, farms) ||
        !wf_measure_nodes(space, options->existing, options->existing_count)) {
        return false;
    }
    bool cover = options->objective == WF_COVER;
    for (size_t i = 0; i < request->siting->farm_count; i++) {
        const wf_assignment *given = &request->siting->farms[i];
        wf_farm farm = {wf_space_slot(space, given->node), request->weights[i], INFINITY,
                        request->within};
        if (given->service == WF_ON_WALL || farm.weight == 0) {
            request->on_wall |= farm.weight > 0 && !cover;
            continue;
        }
        problem->total_weight += farm.weight;
        farm.fallback = wf_probe_cost(space->probes, farm.slot);
        if (wf_farm_loss(problem->objective, &farm, farm.fallback) > 0) {
            problem->farms[problem->farm_count++] = farm;
        } else {
            request->covered += farm.weight;
        }
    }
    merge_farms(problem);
    return wf_problem_open(problem);
}
