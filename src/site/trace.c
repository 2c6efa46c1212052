/* A siting traced on its map: the barns' catchments, and the farms' routes. */
#include <wayfield/field.h>
#include <wayfield/site.h>

#include "base/error.h"
#include "plan/answer.h"
#include "site/space.h"

static wf_status spread_from_barns(const wf_map *map, const wf_siting *siting, wf_field **field,
                                   wf_error *error) {
    wf_field_options options = wf_field_defaults();
    options.direction = siting->direction;
    wf_status status = wf_field_create(map, field, error);
    if (status == WF_OK && siting->site_count > 0) {
        status = wf_field_compute(*field, siting->sites, siting->site_count, &options, error);
    }
    return wf_failed(status) ? status : WF_OK;
}

wf_status wf_siting_catchments(const wf_map *map, const wf_siting *siting, uint32_t *catchments,
                               wf_error *error) {
    wf_field *field = NULL;
    wf_status status = spread_from_barns(map, siting, &field, error);
    status = status == WF_OK ? wf_field_nearest(field, catchments, error) : status;
    if (status == WF_OK && siting->objective == WF_COVER) {
        double within = siting->within * (1 + WF_FIELD_ERROR);
        for (wf_node node = 0, count = (wf_node)wf_map_describe(map).node_count; node < count;
             node++) {
            catchments[node] =
                wf_field_distance(field, node) > within ? WF_NO_SITE : catchments[node];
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
    bool to_barn = job->siting->direction == WF_TO;
    wf_status status = wf_field_route(job->field, farm->node, job->options.shape, route, error);
    if (wf_failed(status) || route->count == 0) {
        return status;
    }
    if (farm->site >= job->siting->site_count) {
        *route = wf_no_route(WF_NO_PATH, farm->node, farm->node);
        return WF_OK;
    }
    wf_node barn = job->siting->sites[farm->site];
    if (route->nodes[to_barn ? route->count - 1 : 0] == barn) {
        return WF_OK;
    }
    return wf_find_route(job->searcher, to_barn ? farm->node : barn, to_barn ? barn : farm->node,
                         &job->options, route, error);
}

wf_status wf_siting_routes(const wf_map *map, const wf_siting *siting, wf_shape shape,
                           wf_route **routes, wf_error *error) {
    tracing job = {siting, .options = wf_route_defaults()};
    job.options.shape = shape;
    wf_status status = wf_routes_create(siting->farm_count, routes, error);
    status = status == WF_OK ? spread_from_barns(map, siting, &job.field, error) : status;
    status = status == WF_OK ? wf_searcher_create(map, &job.searcher, error) : status;
    for (size_t i = 0; !wf_failed(status) && i < siting->farm_count; i++) {
        wf_route route;
        status = trace_farm(&job, &siting->farms[i], &route, error);
        if (!wf_failed(status) && !wf_routes_keep(*routes, i, &route)) {
            status = wf_no_memory(error);
        }
    }
    wf_searcher_free(job.searcher);
    wf_field_free(job.field);
    if (wf_failed(status)) {
        wf_routes_free(*routes, siting->farm_count);
        *routes = NULL;
        return status;
    }
    return WF_OK;
}
