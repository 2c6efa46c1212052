/* From a problem's answer to the caller's: every barn, each farm's route, and the totals. */
#include "site/request.h"

#include <math.h>
#include <stdlib.h>

static int compare_nodes(const void *a, const void *b) {
    return WF_ORDER(*(const wf_node *)a, *(const wf_node *)b);
}

/* A solver leaves out barns that would add nothing, and so may one that is stopped early. They go
 * on farms, then on the first free land, and if need be beside existing ones. */
static bool list_sites(const wf_request *request, const wf_problem *problem) {
    enum { TAKEN = 0, FREE = 1, EXISTING = 2 };
    wf_space *space = request->space;
    const wf_site_options *options = request->options;
    wf_siting *siting = request->siting;
    siting->sites = wf_take(space, problem->barns + options->existing_count, sizeof *siting->sites);
    if (!siting->sites) {
        return false;
    }
    uint8_t *land = space->allowed;
    for (size_t k = 0; k < options->existing_count; k++) {
        wf_slot slot = wf_space_slot(space, options->existing[k]);
        land[slot] = land[slot] ? EXISTING : TAKEN;
    }
    size_t count = 0;
    size_t stride = problem->farm_count / (problem->barns + 1) + 1;
    size_t farms = space->map ? problem->farm_count / stride : 0;
    for (size_t k = 0; k < problem->site_count + farms && count < problem->barns; k++) {
        wf_slot slot = k < problem->site_count
                           ? problem->sites[k]
                           : problem->farms[(k - problem->site_count + 1) * stride - 1].slot;
        if (land[slot] == FREE) {
            land[slot] = TAKEN;
            siting->sites[count++] = wf_space_node(space, slot);
        }
    }
    for (int kind = FREE; kind <= EXISTING; kind++) {
        for (size_t slot = 0; count < problem->barns && slot < space->patch_count * WF_PATCH;
             slot++) {
            if (land[slot] == kind) {
                siting->sites[count++] = wf_space_node(space, (wf_slot)slot);
            }
        }
    }
    qsort(siting->sites, count, sizeof *siting->sites, compare_nodes);
    siting->new_count = count;
    for (size_t k = 0; k < options->existing_count; k++) {
        siting->sites[count++] = options->existing[k];
    }
    siting->site_count = count;
    return true;
}

static double add_up(const wf_request *request) {
    const wf_space *space = request->space;
    wf_objective objective = request->options->objective;
    double total = 0;
    for (size_t i = 0; i < request->siting->farm_count; i++) {
        wf_assignment *farm = &request->siting->farms[i];
        double weight = request->weights[i];
        if (farm->site != WF_NO_SITE) {
            /* Covered by the same measure that the search used. */
            double cost = wf_probe_cost(space->probes, wf_space_slot(space, farm->node));
            bool uncovered = objective == WF_COVER && cost > request->within;
            farm->service = uncovered ? WF_UNCOVERED : WF_SERVED;
        }
        if (objective == WF_COVER) {
            total += farm->service == WF_SERVED ? weight : 0;
        } else if (weight > 0) {
            total = objective == WF_MAX ? fmax(total, farm->cost) : total + weight * farm->cost;
        }
    }
    return total;
}

/* The search's costs are a field's and the total's are the routes'. Short of a proof, the bound
 * allows for the difference. */
static void state_bound(const wf_problem *problem, wf_siting *siting) {
    double total = siting->total;
    bool cover = problem->objective == WF_COVER;
    double bound = cover ? problem->total_weight - problem->bound : problem->bound;
    double size = cover ? bound : problem->loss;
    if (problem->loss - problem->bound <= WF_OPTIMAL_GAP * size) {
        bound = total;
    } else if (!cover && !problem->space->direct) {
        bound *= 1 - WF_FIELD_ERROR;
    }
    siting->bound = cover ? fmax(bound, total) : fmin(bound, total);
    siting->gap =
        siting->bound == total ? 0 : fabs(total - siting->bound) / fmax(total, siting->bound);
    siting->optimal = siting->gap <= WF_OPTIMAL_GAP;
}

bool wf_conclude(wf_request *request, const wf_problem *problem) {
    wf_space *space = request->space;
    wf_siting *siting = request->siting;
    siting->stopped = space->stopped;
    siting->objective = request->options->objective;
    siting->within = request->options->within;
    siting->direction = request->options->direction;
    if (!list_sites(request, problem) || !wf_assign(space, siting)) {
        return false;
    }
    siting->total = add_up(request);
    if (siting->total < INFINITY) {
        state_bound(problem, siting);
    } else {
        siting->bound = INFINITY;
        siting->gap = NAN;
    }
    return wf_find_forced(request);
}
