/* From a problem's incumbent to the caller's siting: every barn, each farm's service, the
 * totals. */
#include "site/result/result.h"

#include <assert.h>
#include <stdlib.h>

/* ---- The barns ---- */

/* What the marks of allowed land come to mean, as barns are put on it. */
typedef enum land_use { UNAVAILABLE = 0, VACANT = 1, HAS_EXISTING } land_use;

static void build_if(land_use use, const wf_problem *problem, wf_slot slot, wf_siting *siting) {
    uint8_t *land = problem->oracle->allowed;
    if (land[slot] == use && siting->new_count < problem->barns) {
        land[slot] = UNAVAILABLE;
        siting->sites[siting->new_count++] = wf_oracle_node(problem->oracle, slot);
    }
}

static void build_on_first(land_use use, const wf_problem *problem, wf_siting *siting) {
    size_t slots = wf_slot_count(problem->oracle);
    for (size_t slot = 0; slot < slots && siting->new_count < problem->barns; slot++) {
        build_if(use, problem, (wf_slot)slot, siting);
    }
}

/* A solver leaves out barns that would add nothing, and so may one that is stopped early. They go
 * on farms, then on the first vacant land, and if need be beside existing ones. */
static void list_new_barns(const wf_problem *problem, wf_siting *siting) {
    for (size_t k = 0; k < problem->site_count; k++) {
        build_if(VACANT, problem, problem->sites[k], siting);
    }
    if (problem->oracle->metric) {
        size_t stride = problem->farm_count / (problem->barns + 1) + 1;
        for (size_t i = stride - 1; i < problem->farm_count; i += stride) {
            build_if(VACANT, problem, problem->farms[i].slot, siting);
        }
    }
    build_on_first(VACANT, problem, siting);
    build_on_first(HAS_EXISTING, problem, siting);
    assert(siting->new_count == problem->barns);
}

static int compare_nodes(const void *a, const void *b) {
    return WF_ORDER(*(const wf_node *)a, *(const wf_node *)b);
}

static bool list_sites(const wf_request *request, const wf_problem *problem) {
    const wf_site_options *options = request->options;
    wf_siting *siting = request->siting;
    siting->site_count = problem->barns + options->existing_count;
    siting->sites = wf_context_allocate(problem->context, siting->site_count, sizeof(wf_node));
    if (!siting->sites) {
        return false;
    }
    uint8_t *land = problem->oracle->allowed;
    for (size_t k = 0; k < options->existing_count; k++) {
        siting->sites[problem->barns + k] = options->existing[k];
        wf_slot slot = wf_oracle_slot(problem->oracle, options->existing[k]);
        if (land[slot] == VACANT) {
            land[slot] = HAS_EXISTING;
        }
    }
    list_new_barns(problem, siting);
    qsort(siting->sites, siting->new_count, sizeof *siting->sites, compare_nodes);
    return true;
}

/* ---- The totals ---- */

/* A farm is covered by the measure that the search used, which is the probe's. */
static wf_service service_of(const wf_request *request, wf_loss_shape shape, wf_node farm) {
    if (shape != WF_LOSS_STEP) {
        return WF_SERVED;
    }
    const wf_oracle *oracle = request->oracle;
    double cost = wf_probe_cost(oracle->probes, wf_oracle_slot(oracle, farm));
    return cost > request->within ? WF_UNCOVERED : WF_SERVED;
}

/* Sets each farm's service, and returns the total. */
static double add_up(const wf_request *request, const wf_objective_rules *objective) {
    double total = 0;
    for (size_t i = 0; i < request->siting->farm_count; i++) {
        wf_assignment *farm = &request->siting->farms[i];
        double weight = request->weights[i];
        if (farm->site != WF_NO_SITE) {
            farm->service = service_of(request, objective->shape, farm->node);
        }
        if (objective->maximizes) {
            total += farm->service == WF_SERVED ? weight : 0;
        } else if (objective->minimax) {
            total = fmax(total, farm->cost);
        } else if (weight > 0) {
            total += weight * farm->cost;
        }
    }
    return total;
}

/* The search's costs are a field's and the total's are the routes'. Short of a proof, a bound on
 * costs allows for the difference. */
static double reported_bound(const wf_problem *problem, double total) {
    if (problem->loss - problem->bound <= WF_OPTIMAL_GAP * wf_gap_base(problem)) {
        return total;
    }
    if (problem->objective->maximizes) {
        return fmax(wf_total_of_loss(problem, problem->bound), total);
    }
    return fmin(problem->bound * (1 - problem->oracle->cost_error), total);
}

static void report_gap(const wf_problem *problem, wf_siting *siting) {
    double total = siting->total;
    if (total == INFINITY) {
        siting->bound = INFINITY;
        siting->gap = NAN;
        return;
    }
    double bound = reported_bound(problem, total);
    siting->bound = bound;
    siting->gap = bound == total ? 0 : fabs(total - bound) / fmax(total, bound);
    siting->optimal = siting->gap <= WF_OPTIMAL_GAP;
}

bool wf_report_siting(const wf_request *request, const wf_problem *problem) {
    wf_siting *siting = request->siting;
    siting->stopped = problem->context->stopped;
    siting->objective = request->options->objective;
    siting->within = request->options->within;
    siting->direction = request->options->direction;
    if (!list_sites(request, problem) || !problem->objective->assign(problem->oracle, siting)) {
        return false;
    }
    siting->total = add_up(request, problem->objective);
    report_gap(problem, siting);
    return wf_find_forced(request, problem->objective);
}

void wf_report_surface(const wf_request *request, const wf_problem *problem,
                       const double *surface) {
    const wf_oracle *oracle = request->oracle;
    double *totals = request->options->surface;
    for (size_t slot = 0; slot < wf_slot_count(oracle); slot++) {
        wf_node node = wf_oracle_node(oracle, (wf_slot)slot);
        if (node == WF_NO_NODE) {
            continue;
        }
        if (wf_oracle_is_wall(oracle, node)) {
            totals[node] = NAN;
        } else if (request->on_wall) {
            totals[node] = INFINITY;
        } else if (problem->objective->maximizes) {
            totals[node] = request->settled_weight - surface[slot];
        } else {
            totals[node] = surface[slot];
        }
    }
}
