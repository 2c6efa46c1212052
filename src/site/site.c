/* The public entry points of siting. */
#include <wayfield/site.h>

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "site/request.h"
#include "site/solve.h"

wf_site_options wf_site_defaults(void) {
    return (wf_site_options){
        .barns = 1, .within = NAN, .direction = WF_TO, .gap = NAN, .time_limit = INFINITY};
}

void wf_siting_free(wf_siting *siting) {
    if (siting) {
        wf_free(siting->sites);
        wf_free(siting->farms);
        wf_free(siting->forced);
        wf_free(siting);
    }
}

static bool draw_surface(const wf_request *request, wf_problem *problem) {
    wf_space *space = request->space;
    size_t slots = space->patch_count * WF_PATCH;
    double *losses = wf_take(space, slots, sizeof *losses);
    space->deadline = INFINITY;
    bool ok = losses && wf_site_by_surface(problem, losses);
    for (size_t slot = 0; ok && slot < slots; slot++) {
        wf_node node = wf_space_node(space, (wf_slot)slot);
        if (node == WF_NO_NODE) {
            continue;
        }
        double total = request->on_wall ? INFINITY : losses[slot];
        total = problem->objective == WF_COVER ? request->covered - total : total;
        bool wall = space->map && wf_map_cost(space->map, node) == INFINITY;
        request->options->surface[node] = wall ? NAN : total;
    }
    wf_free(losses);
    return ok;
}

/* False only if there is nothing to report. */
static bool search(const wf_request *request, wf_problem *problem) {
    const wf_site_options *options = request->options;
    if (options->surface && !draw_surface(request, problem)) {
        return false;
    }
    if (request->on_wall) {
        return wf_serve_all(problem);
    }
    return problem->loss < INFINITY || wf_solve(problem) || problem->loss < INFINITY;
}

static wf_status run(wf_space *space, const wf_farms *farms, const wf_site_options *options,
                     wf_siting **siting) {
    wf_site_options defaults = wf_site_defaults();
    options = options ? options : &defaults;
    *siting = NULL;
    wf_status status = wf_check_request(space, farms, options, space->error);
    if (status != WF_OK) {
        return status;
    }
    wf_request request = {.space = space, .options = options};
    wf_problem problem = {0};
    bool answered = wf_space_open(space, options) && wf_pose(&request, farms, &problem) &&
                    search(&request, &problem) && wf_space_status(space) == WF_OK &&
                    wf_conclude(&request, &problem);
    if (answered) {
        *siting = request.siting;
        status = request.siting->total < INFINITY ? WF_OK : WF_INFEASIBLE;
    } else {
        wf_siting_free(request.siting);
        status = wf_space_status(space) == WF_OK ? WF_INTERRUPTED : space->status;
    }
    wf_free(request.weights);
    wf_problem_close(&problem);
    wf_space_close(space);
    return status;
}

wf_status wf_site(const wf_map *map, const wf_farms *farms, const wf_site_options *options,
                  wf_siting **siting, wf_error *error) {
    wf_farms given = farms ? *farms : (wf_farms){0};
    given.count = given.nodes ? given.count : wf_map_describe(map).node_count;
    return run(&(wf_space){.map = map, .error = error}, &given, options, siting);
}

wf_status wf_site_matrix(const wf_cost_matrix *matrix, const wf_site_options *options,
                         wf_siting **siting, wf_error *error) {
    wf_farms rows = {.count = matrix->farm_count, .weights = matrix->weights};
    return run(&(wf_space){.matrix = matrix, .error = error}, &rows, options, siting);
}

const char *wf_service_name(wf_service service) {
    static const char *const names[] = {[WF_SERVED] = "served",
                                        [WF_UNCOVERED] = "uncovered",
                                        [WF_CUT_OFF] = "cut_off",
                                        [WF_ON_WALL] = "on_wall"};
    return (size_t)service < sizeof names / sizeof *names ? names[service] : "unknown";
}
