/* The files of one route and of a siting's routes. */
#include <wayfield/io.h>

wf_status wf_write_route(const wf_dataset *dataset, const char *path, const wf_route *route,
                         wf_error *error) {
    size_t count = route->count > 0 ? 1 : 0;
    return wf_write_routes(dataset, path, route, NULL, count, error);
}

wf_status wf_write_siting_routes(const wf_dataset *dataset, const char *path, const wf_map *map,
                                 const char *const *ids, const wf_siting *siting, wf_error *error) {
    wf_route *routes = NULL;
    wf_status status = wf_siting_routes(map, siting, WF_TURNS, &routes, error);
    if (status != WF_OK) {
        return status;
    }
    status = wf_write_routes(dataset, path, routes, ids, siting->farm_count, error);
    wf_routes_free(routes, siting->farm_count);
    return status;
}
