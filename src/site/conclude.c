/* From a problem's answer to the caller's: every barn, each farm's route, and the totals. */
#include "site/request.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct barn {
    wf_slot slot;
    uint32_t index; /* among the siting's sites */
} barn;

static int compare_barns(const void *a, const void *b) {
    const barn *left = a;
    const barn *right = b;
    int order = wf_compare_slots(&left->slot, &right->slot);
    return order ? order : (left->index > right->index) - (left->index < right->index);
}

/* A solver leaves out barns that would add nothing. They go on the first free land, if need be
 * beside existing ones. */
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
    for (size_t k = 0; k < problem->site_count; k++) {
        if (land[problem->sites[k]] == FREE) {
            land[problem->sites[k]] = TAKEN;
            siting->sites[count++] = wf_space_node(space, problem->sites[k]);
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
    qsort(siting->sites, count, sizeof *siting->sites, wf_compare_slots);
    siting->new_count = count;
    for (size_t k = 0; k < options->existing_count; k++) {
        siting->sites[count++] = options->existing[k];
    }
    siting->site_count = count;
    return true;
}

static void assign_rows(const wf_cost_matrix *matrix, wf_siting *siting) {
    for (size_t i = 0; i < siting->farm_count; i++) {
        wf_assignment *farm = &siting->farms[i];
        for (size_t k = 0; k < siting->site_count; k++) {
            double cost = matrix->costs[i * matrix->site_count + siting->sites[k]];
            if (cost < farm->cost) {
                farm->cost = cost;
                farm->site = (uint32_t)k;
            }
        }
    }
}

/* Follows each farm's route in the field of all barns, for its end and its cost in the map's own
 * numbers. */
static bool follow_routes(const wf_request *request, const barn *barns) {
    wf_space *space = request->space;
    wf_siting *siting = request->siting;
    for (size_t i = 0; i < siting->farm_count; i++) {
        wf_assignment *farm = &siting->farms[i];
        wf_route route;
        wf_status status =
            wf_field_route(space->probes->field, farm->node, WF_TURNS, &route, space->error);
        if (wf_failed(status)) {
            space->status = status;
            return false;
        }
        if (status == WF_OK && farm->service != WF_ON_WALL) {
            wf_node end = route.nodes[space->direction == WF_TO ? route.count - 1 : 0];
            wf_slot slot = wf_space_slot(space, end);
            const barn *found =
                bsearch(&slot, barns, siting->site_count, sizeof *barns, wf_compare_slots);
            farm->site = found->index;
            farm->cost = route.cost;
        }
    }
    return true;
}

static bool assign_routes(const wf_request *request) {
    wf_space *space = request->space;
    const wf_siting *siting = request->siting;
    size_t count = siting->site_count;
    barn *barns = wf_take(space, count, sizeof *barns);
    wf_slot *slots = wf_take(space, count, sizeof *slots);
    bool ok = barns && slots;
    for (size_t k = 0; ok && k < count; k++) {
        slots[k] = wf_space_slot(space, siting->sites[k]);
        barns[k] = (barn){slots[k], (uint32_t)k};
    }
    if (ok && count > 0) {
        qsort(barns, count, sizeof *barns, compare_barns);
        ok = wf_probe_measure(space->probes, WF_AT_SITES, slots, count, INFINITY) &&
             follow_routes(request, barns);
    }
    free(barns);
    free(slots);
    return ok;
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
            double cost =
                space->map ? wf_field_distance(space->probes->field, farm->node) : farm->cost;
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
    } else if (!cover && problem->space->map) {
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
    if (!list_sites(request, problem)) {
        return false;
    }
    if (!space->map) {
        assign_rows(space->matrix, siting);
    } else if (!assign_routes(request)) {
        return false;
    }
    siting->total = add_up(request);
    if (siting->total < INFINITY) {
        state_bound(problem, siting);
    } else {
        siting->bound = INFINITY;
        siting->gap = NAN;
    }
    return true;
}
