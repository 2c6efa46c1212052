/* The public entry points of siting. A call is checked and formulated (model/), solved (solve.c)
 * and reported (result/). */
#include <wayfield/site.h>

#include "base/error.h"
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
        wf_free(siting->loads);
        wf_free(siting->capacities);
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
        /* It is infeasible, and all that is left to find is which other farms are left out. */
        wf_drop_incumbent(problem);
        if (problem->farm_count == 0) {
            return true;
        }
        return problem->capacitated ? wf_serve_greedily(problem, NULL, 0)
                                    : wf_find_feasible(problem);
    }
    if (problem->loss < INFINITY && problem->bound >= problem->loss) {
        return true;
    }
    bool ended = wf_solve(problem);
    return ended || problem->loss < INFINITY;
}

/* One call: of a map or a matrix, for the options' number of barns and each one up to `most`. */
typedef struct call {
    const wf_map *map;
    const wf_cost_matrix *matrix;
    wf_farms farms;
    wf_site_options options;
    size_t most;
    size_t count; /* of sitings */
} call;

/* Leaves the problem with the last one's incumbent. */
static bool answer_together(const wf_request *request, wf_problem *problem, size_t count,
                            wf_siting **sitings) {
    wf_problem *problems = wf_context_allocate(problem->context, count, sizeof *problems);
    bool ok = problems && wf_solve_together(problem, problems, count);
    for (size_t k = 0; ok && k < count; k++) {
        ok = wf_report_siting(request, &problems[k], &sitings[k]);
    }
    if (ok) {
        const wf_problem *last = &problems[count - 1];
        wf_problem_restart(problem, last->barns);
        wf_set_incumbent(problem, last->sites, last->site_count, last->loss);
    }
    for (size_t k = 0; problems && k < count; k++) {
        wf_problem_close(&problems[k]);
    }
    wf_free(problems);
    return ok;
}

/* Each number of barns starts from the answer for the last, with an even part of the time left. */
static bool answer_each(const call *asked, const wf_request *request, wf_problem *problem,
                        wf_siting **sitings) {
    wf_context *context = problem->context;
    size_t most = problem->barns;
    for (size_t k = 0, count = 1; k < asked->count; k += count) {
        size_t left = asked->count - k;
        wf_context_share_time(context, 1 / (double)left);
        wf_problem_restart(problem, wf_min_size(asked->options.barns + k, most));
        bool counted = wf_count_together(problem, request->on_wall ? 1 : left, &count);
        if (counted && count > 1) {
            wf_context_share_time(context, (double)count / (double)left);
            if (!answer_together(request, problem, count, &sitings[k])) {
                return false;
            }
        } else if (!search(request, problem) || context->status != WF_OK ||
                   !wf_report_siting(request, problem, &sitings[k])) {
            return false;
        }
    }
    return true;
}

static bool answer(const call *asked, wf_context *context, wf_siting **sitings) {
    wf_oracle oracle = {0};
    wf_request request = {0};
    wf_problem problem = {0};
    size_t farm_count = asked->farms.nodes ? asked->farms.count : SIZE_MAX;
    bool answered =
        wf_oracle_open(&oracle, context, asked->map, asked->matrix, farm_count, &asked->options) &&
        wf_request_open(&request, &oracle, &asked->farms, &asked->options) &&
        wf_measure_before(&request) && wf_formulate(&request, asked->most, &problem) &&
        answer_each(asked, &request, &problem, sitings);
    wf_problem_close(&problem);
    wf_request_close(&request);
    wf_oracle_close(&oracle);
    return answered;
}

static wf_status site(call asked, wf_siting **sitings, wf_error *error) {
    bool is_range = asked.most > asked.options.barns && asked.most <= WF_MAX_BARNS;
    asked.count = is_range ? asked.most - asked.options.barns + 1 : 1;
    for (size_t k = 0; k < asked.count; k++) {
        sitings[k] = NULL;
    }
    WF_TRY(
        wf_check_request(asked.map, asked.matrix, &asked.farms, &asked.options, asked.most, error));
    wf_context context;
    bool answered =
        wf_context_open(&context, &asked.options, error) && answer(&asked, &context, sitings);
    wf_context_close(&context);
    if (answered) {
        return sitings[asked.count - 1]->total < INFINITY ? WF_OK : WF_INFEASIBLE;
    }
    for (size_t k = 0; k < asked.count; k++) {
        wf_siting_free(sitings[k]);
        sitings[k] = NULL;
    }
    return context.status == WF_OK ? WF_INTERRUPTED : context.status;
}

static wf_site_options options_or_defaults(const wf_site_options *options) {
    return options ? *options : wf_site_defaults();
}

wf_status wf_site_range(const wf_map *map, const wf_farms *farms, const wf_site_options *options,
                        size_t most, wf_siting **sitings, wf_error *error) {
    call asked = {.map = map, .options = options_or_defaults(options), .most = most};
    asked.farms = farms ? *farms : (wf_farms){0};
    if (!asked.farms.nodes) {
        asked.farms.count = wf_map_describe(map).node_count;
    }
    return site(asked, sitings, error);
}

wf_status wf_site(const wf_map *map, const wf_farms *farms, const wf_site_options *options,
                  wf_siting **siting, wf_error *error) {
    return wf_site_range(map, farms, options, options_or_defaults(options).barns, siting, error);
}

wf_status wf_site_matrix_range(const wf_cost_matrix *matrix, const wf_site_options *options,
                               size_t most, wf_siting **sitings, wf_error *error) {
    call asked = {.matrix = matrix, .options = options_or_defaults(options), .most = most};
    asked.farms = (wf_farms){.count = matrix->farm_count, .weights = matrix->weights};
    return site(asked, sitings, error);
}

wf_status wf_site_matrix(const wf_cost_matrix *matrix, const wf_site_options *options,
                         wf_siting **siting, wf_error *error) {
    return wf_site_matrix_range(matrix, options, options_or_defaults(options).barns, siting, error);
}

const char *wf_service_name(wf_service service) {
    static const char *const names[] = {
        [WF_SERVED] = "served",   [WF_UNCOVERED] = "uncovered", [WF_CUT_OFF] = "cut_off",
        [WF_ON_WALL] = "on_wall", [WF_NO_ROOM] = "no_room",     [WF_SKIPPED] = "skipped"};
    return (size_t)service < sizeof names / sizeof *names ? names[service] : "unknown";
}
