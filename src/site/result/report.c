/* From a problem's incumbent to the caller's siting: every barn, each farm's service, the
 * totals. */
#include "site/result/result.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* ---- The barns ---- */

/* What the marks of allowed land come to mean, as barns are put on it. */
typedef enum land_use { UNAVAILABLE = 0, VACANT = 1, HAS_EXISTING } land_use;

typedef struct building {
    const wf_problem *problem;
    wf_siting *siting;
    size_t wanted;
    uint8_t *land;
} building;

static void build_if(land_use use, const building *job, wf_slot slot) {
    wf_siting *siting = job->siting;
    if (job->land[slot] == use && siting->new_count < job->wanted) {
        job->land[slot] = UNAVAILABLE;
        siting->sites[siting->new_count++] = wf_oracle_node(job->problem->oracle, slot);
    }
}

static void build_on_first(land_use use, const building *job) {
    size_t slots = wf_slot_count(job->problem->oracle);
    for (size_t slot = 0; slot < slots && job->siting->new_count < job->wanted; slot++) {
        build_if(use, job, (wf_slot)slot);
    }
}

/* A solver leaves out barns that would add nothing, and so may one that is stopped early. They go
 * on the cheapest land or on farms, then on the first vacant land, and if need be beside existing
 * ones. */
static void list_new_barns(const building *job, const wf_site_options *options) {
    const wf_problem *problem = job->problem;
    for (size_t k = 0; k < problem->site_count; k++) {
        build_if(VACANT, job, problem->sites[k]);
    }
    for (size_t k = 0; problem->cheapest && k < problem->barns; k++) {
        build_if(VACANT, job, problem->cheapest[k]);
    }
    for (size_t k = 0; k < options->existing_count; k++) {
        uint8_t *use = &job->land[wf_oracle_slot(problem->oracle, options->existing[k])];
        *use = *use == VACANT ? HAS_EXISTING : *use;
    }
    if (problem->oracle->metric) {
        size_t stride = problem->farm_count / (job->wanted + 1) + 1;
        for (size_t i = stride - 1; i < problem->farm_count; i += stride) {
            build_if(VACANT, job, problem->farms[i].slot);
        }
    }
    build_on_first(VACANT, job);
    build_on_first(HAS_EXISTING, job);
    assert(job->siting->new_count == job->wanted);
}

static int compare_nodes(const void *a, const void *b) {
    return WF_ORDER(*(const wf_node *)a, *(const wf_node *)b);
}

static bool list_sites(const wf_request *request, const wf_problem *problem, wf_siting *siting) {
    const wf_site_options *options = request->options;
    size_t slots = wf_slot_count(problem->oracle);
    building job = {problem, siting, problem->any_barns ? problem->site_count : problem->barns,
                    wf_context_allocate(problem->context, slots, sizeof *job.land)};
    siting->site_count = job.wanted + options->existing_count;
    siting->sites = wf_context_allocate(problem->context, siting->site_count, sizeof(wf_node));
    bool ok = job.land && siting->sites;
    if (ok) {
        memcpy(job.land, problem->oracle->allowed, slots);
        list_new_barns(&job, options);
        qsort(siting->sites, siting->new_count, sizeof *siting->sites, compare_nodes);
        for (size_t k = 0; k < options->existing_count; k++) {
            siting->sites[job.wanted + k] = options->existing[k];
        }
    }
    wf_free(job.land);
    return ok;
}

/* Sets the capacities and the opening total. */
static bool describe_sites(const wf_request *request, wf_siting *siting) {
    wf_context *context = request->oracle->context;
    siting->loads = wf_context_allocate(context, siting->site_count, sizeof *siting->loads);
    if (request->standing) {
        siting->capacities = wf_context_allocate(context, siting->site_count, sizeof(double));
    }
    if (!siting->loads || (request->standing && !siting->capacities)) {
        return false;
    }
    for (size_t k = 0; k < siting->new_count; k++) {
        wf_slot slot = wf_oracle_slot(request->oracle, siting->sites[k]);
        siting->opening_total += wf_term(&request->opening_costs, slot);
        if (siting->capacities) {
            siting->capacities[k] = wf_term(&request->capacities, slot);
        }
    }
    for (size_t k = siting->new_count; request->standing && k < siting->site_count; k++) {
        siting->capacities[k] = request->standing[k - siting->new_count].capacity;
    }
    return true;
}

/* ---- The farms ---- */

/* A farm is covered by the measure that the search used, which is the probe's. */
static wf_service service_of(const wf_request *request, wf_node farm) {
    if (request->objective->shape != WF_LOSS_STEP) {
        return WF_SERVED;
    }
    const wf_oracle *oracle = request->oracle;
    double cost = wf_probe_cost(oracle->probes, wf_oracle_slot(oracle, farm));
    return cost > request->within ? WF_UNCOVERED : WF_SERVED;
}

static bool serve_farms(const wf_request *request, const wf_problem *problem, wf_siting *siting) {
    siting->farm_count = request->farm_count;
    siting->farms =
        wf_context_allocate(problem->context, siting->farm_count, sizeof *siting->farms);
    if (!siting->farms) {
        return false;
    }
    memcpy(siting->farms, request->farms, siting->farm_count * sizeof *siting->farms);
    if (!wf_assign_nearest(problem->oracle, siting)) {
        return false;
    }
    for (size_t i = 0; i < siting->farm_count; i++) {
        wf_assignment *farm = &siting->farms[i];
        if (farm->service == WF_SKIPPED) {
            *farm = request->farms[i];
        } else if (farm->site != WF_NO_SITE) {
            farm->service = service_of(request, farm->node);
        }
    }
    return !problem->capacitated || wf_assign_by_room(request, problem, siting);
}

/* ---- The totals ---- */

/* Sets each barn's load, and returns the total of a feasible siting. */
static double add_up(const wf_request *request, wf_siting *siting) {
    const wf_objective_rules *objective = request->objective;
    double total = 0;
    for (size_t i = 0; i < siting->farm_count; i++) {
        const wf_assignment *farm = &siting->farms[i];
        if (farm->service != WF_SERVED) {
            continue;
        }
        siting->loads[farm->site] += request->loads[i];
        if (objective->minimax) {
            total = fmax(total, farm->cost);
        } else if (!objective->has_quota) {
            total += request->weights[i] * (objective->maximizes ? 1 : farm->cost);
        }
    }
    return total + siting->opening_total;
}

/* The search's costs are a field's and the total's are the routes'. Short of a proof, a bound on
 * costs allows for the difference. */
static double reported_bound(const wf_problem *problem, const wf_siting *siting) {
    double total = siting->total;
    if (problem->loss - problem->bound <= WF_OPTIMAL_GAP * wf_gap_base(problem)) {
        return total;
    }
    if (problem->objective->maximizes) {
        return fmax(wf_total_of_loss(problem, problem->bound), total);
    }
    if (problem->objective->has_quota) {
        return fmin(problem->bound, total);
    }
    double paid_by_all = problem->opening_costs.most > 0 ? 0 : siting->opening_total;
    return fmin(problem->bound * (1 - problem->oracle->cost_error) + paid_by_all, total);
}

static void report_gap(const wf_problem *problem, wf_siting *siting) {
    double total = siting->total;
    if (total == INFINITY) {
        siting->bound = INFINITY;
        siting->gap = NAN;
        return;
    }
    double bound = reported_bound(problem, siting);
    siting->bound = bound;
    siting->gap = bound == total ? 0 : fabs(total - bound) / fmax(total, bound);
    siting->optimal = siting->gap <= WF_OPTIMAL_GAP;
}

bool wf_report_siting(const wf_request *request, const wf_problem *problem, wf_siting **made) {
    wf_siting *siting = *made = wf_context_allocate(problem->context, 1, sizeof *siting);
    if (!siting) {
        return false;
    }
    siting->stopped = problem->context->stopped;
    siting->objective = request->options->objective;
    siting->within = request->options->within;
    siting->direction = request->options->direction;
    siting->skipped_farms = request->skipped_farms;
    siting->skipped_weight = request->skipped_weight;
    if (!list_sites(request, problem, siting) || !describe_sites(request, siting) ||
        !serve_farms(request, problem, siting)) {
        return false;
    }
    siting->total = add_up(request, siting);
    if (request->on_wall || problem->loss == INFINITY) {
        siting->total = INFINITY;
        wf_explain_infeasible(request, problem, siting);
    }
    report_gap(problem, siting);
    return wf_find_forced(request, siting);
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
            double unpaid = wf_term(&request->opening_costs, (wf_slot)slot) -
                            wf_term(&problem->opening_costs, (wf_slot)slot);
            totals[node] = surface[slot] + unpaid;
        }
    }
}
