/* A siting traced on its map: the barns' catchments, and the farms' routes. */
#include <wayfield/field.h>
#include <wayfield/site.h>

#include "base/error.h"
#include "site/model/objective.h"

static wf_status compute_barn_field(const wf_map *map, const wf_siting *siting, wf_field **field,
                                    wf_error *error) {
    wf_field_options options = wf_field_defaults();
    options.direction = siting->direction;
    wf_status status = wf_field_create(map, field, error);
    if (status == WF_OK && siting->site_count > 0) {
        status = wf_field_compute(*field, siting->sites, siting->site_count, &options, error);
    }
    return wf_failed(status) ? status : WF_OK;
}

static void clip_catchments(const wf_map *map, const wf_field *field, double within,
                            uint32_t *catchments) {
    size_t count = wf_map_describe(map).node_count;
    for (wf_node node = 0; node < count; node++) {
        if (wf_field_distance(field, node) > within) {
            catchments[node] = WF_NO_SITE;
        }
    }
}

wf_status wf_siting_catchments(const wf_map *map, const wf_siting *siting, uint32_t *catchments,
                               wf_error *error) {
    wf_field *field = NULL;
    wf_status status = compute_barn_field(map, siting, &field, error);
    if (status == WF_OK) {
        status = wf_field_nearest(field, catchments, error);
    }
    const wf_objective_rules *objective = wf_rules_of_objective(siting->objective);
    if (status == WF_OK && objective && objective->shape == WF_LOSS_STEP) {
        clip_catchments(map, field, siting->within * (1 + WF_FIELD_ERROR), catchments);
    }
    for (size_t i = 0; status == WF_OK && siting->capacities && i < siting->farm_count; i++) {
        const wf_assignment *farm = &siting->farms[i];
        if (farm->node < wf_map_describe(map).node_count) {
            catchments[farm->node] = farm->service == WF_SERVED ? farm->site : WF_NO_SITE;
        }
    }
    wf_field_free(field);
    return status;
}

typedef struct tracing {
    const wf_siting *siting;
    wf_field *field;
    wf_searcher *searcher;
    wf_route_options options;
} tracing;

/* The barns' field holds nearly every route. Where two barns tie, or after an edit, it may lead to
 * one that the farm was not given, and then the route is searched for. */
static wf_status trace_farm(const tracing *job, const wf_assignment *farm, wf_route *route,
                            wf_error *error) {
    wf_status status = wf_field_route(job->field, farm->node, job->options.shape, route, error);
    if (wf_failed(status) || route->count == 0) {
        return status;
    }
    if (farm->site >= job->siting->site_count) {
        *route = (wf_route){
            .status = WF_NO_PATH, .cost = INFINITY, .start = farm->node, .goal = farm->node};
        return WF_OK;
    }
    bool to_barn = job->siting->direction == WF_TO;
    wf_node barn = job->siting->sites[farm->site];
    if (route->nodes[to_barn ? route->count - 1 : 0] == barn) {
        return WF_OK;
    }
    wf_node start = to_barn ? farm->node : barn;
    wf_node goal = to_barn ? barn : farm->node;
    return wf_find_route(job->searcher, start, goal, &job->options, route, error);
}

/* Leaves the job's field and searcher to be freed. */
static wf_status trace_farms(const wf_map *map, tracing *job, wf_route *routes, wf_error *error) {
    wf_status status = compute_barn_field(map, job->siting, &job->field, error);
    if (status != WF_OK) {
        return status;
    }
    status = wf_searcher_create(map, &job->searcher, error);
    if (status != WF_OK) {
        return status;
    }
    for (size_t i = 0; i < job->siting->farm_count; i++) {
        wf_route route;
        status = trace_farm(job, &job->siting->farms[i], &route, error);
        if (wf_failed(status)) {
            return status;
        }
        if (!wf_routes_keep(routes, i, &route)) {
            return wf_no_memory(error);
        }
    }
    return WF_OK;
}

wf_status wf_siting_routes(const wf_map *map, const wf_siting *siting, wf_shape shape,
                           wf_route **routes, wf_error *error) {
    wf_status status = wf_routes_create(siting->farm_count, routes, error);
    if (status != WF_OK) {
        return status;
    }
    tracing job = {siting, .options = wf_route_defaults()};
    job.options.shape = shape;
    status = trace_farms(map, &job, *routes, error);
    wf_searcher_free(job.searcher);
    wf_field_free(job.field);
    if (status != WF_OK) {
        wf_routes_free(*routes, siting->farm_count);
        *routes = NULL;
    }
    return status;
}
