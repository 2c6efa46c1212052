/* The public entry points of siting. A call is checked and formulated (model/), solved (solve.c)
 * and reported (result/). */
#include <wayfield/site.h>

#include "site/cover/cover.h"
#include "site/result/result.h"
#include "site/single/single.h"
#include "site/solve.h"

wf_site_options wf_site_defaults(void) {
    return (wf_site_options){.barns = 1,
                             .within = NAN,
                             .direction = WF_TO,
                             .gap = NAN,
                             .time_limit = INFINITY,
                             .share = NAN,
                             .capacity = INFINITY,
                             .opening_cost = NAN};
}

void wf_siting_free(wf_siting *siting) {
    if (siting) {
        wf_free(siting->sites);
        wf_free(siting->farms);
        wf_free(siting->forced);
        wf_free(siting);
    }
}

/* Fills in the caller's surface, which also solves the problem. */
static bool solve_with_surface(const wf_request *request, wf_problem *problem) {
    wf_context *context = problem->context;
    context->deadline = INFINITY;
    double *surface = wf_context_allocate(context, wf_slot_count(problem->oracle), sizeof *surface);
    bool ok = surface && wf_solve_by_surface(problem, surface);
    if (ok) {
        wf_report_surface(request, problem, surface);
    }
    wf_free(surface);
    return ok;
}

/* Whether there is anything to report: an answer, even of a stopped search, or a proof of none. */
static bool search(const wf_request *request, wf_problem *problem) {
    if (request->options->surface && !solve_with_surface(request, problem)) {
        return false;
    }
    if (request->on_wall) {
        /* It is infeasible, and all that is left to find is which other farms are cut off. */
        return wf_find_feasible(problem);
    }
    if (problem->loss < INFINITY) {
        return true;
    }
    bool ended = wf_solve(problem);
    return ended || problem->loss < INFINITY;
}

static wf_status answer(const wf_oracle *oracle, const wf_farms *farms,
                        const wf_site_options *options, wf_siting **siting) {
    const wf_context *context = oracle->context;
    wf_request request = {.oracle = oracle, .options = options};
    wf_problem problem;
    bool answered = wf_formulate(&request, farms, &problem) && search(&request, &problem) &&
                    context->status == WF_OK && wf_report_siting(&request, &problem);
    wf_problem_close(&problem);
    wf_free(request.weights);
    if (!answered) {
        wf_siting_free(request.siting);
        return context->status == WF_OK ? WF_INTERRUPTED : context->status;
    }
    *siting = request.siting;
    return request.siting->total < INFINITY ? WF_OK : WF_INFEASIBLE;
}

static wf_status site(const wf_map *map, const wf_cost_matrix *matrix, const wf_farms *farms,
                      const wf_site_options *given, wf_siting **siting, wf_error *error) {
    *siting = NULL;
    wf_site_options options = given ? *given : wf_site_defaults();
    wf_status status = wf_check_request(map, matrix, farms, &options, error);
    if (status != WF_OK) {
        return status;
    }
    wf_context context;
    wf_oracle oracle = {0};
    if (wf_context_open(&context, &options, error) &&
        wf_oracle_open(&oracle, &context, map, matrix, &options)) {
        status = answer(&oracle, farms, &options, siting);
    } else {
        status = context.status;
    }
    wf_oracle_close(&oracle);
    wf_context_close(&context);
    return status;
}

wf_status wf_site(const wf_map *map, const wf_farms *farms, const wf_site_options *options,
                  wf_siting **siting, wf_error *error) {
    wf_farms given = farms ? *farms : (wf_farms){0};
    if (!given.nodes) {
        given.count = wf_map_describe(map).node_count;
    }
    return site(map, NULL, &given, options, siting, error);
}

wf_status wf_site_matrix(const wf_cost_matrix *matrix, const wf_site_options *options,
                         wf_siting **siting, wf_error *error) {
    wf_farms rows = {.count = matrix->farm_count, .weights = matrix->weights};
    return site(NULL, matrix, &rows, options, siting, error);
}

const char *wf_service_name(wf_service service) {
    static const char *const names[] = {
        [WF_SERVED] = "served",   [WF_UNCOVERED] = "uncovered", [WF_CUT_OFF] = "cut_off",
        [WF_ON_WALL] = "on_wall", [WF_NO_ROOM] = "no_room",     [WF_SKIPPED] = "skipped"};
    return (size_t)service < sizeof names / sizeof *names ? names[service] : "unknown";
}
