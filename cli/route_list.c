/* Copies of many routes. */
#include "route_list.h"

#include <math.h>
#include <stdlib.h>

route_list route_list_create(size_t count) {
    route_list list = {allocate(count, sizeof(wf_route)), allocate(count, sizeof(wf_line)), count};
    for (size_t i = 0; i < count; i++) {
        list.routes[i] = (wf_route){.status = WF_NO_PATH, .cost = INFINITY};
    }
    return list;
}

void route_list_free(route_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free((void *)list->routes[i].nodes);
    }
    free(list->routes);
    free(list->lines);
}

void route_list_set(route_list *list, size_t index, const wf_route *route) {
    wf_node *nodes = allocate(route->count, sizeof *nodes);
    for (size_t i = 0; i < route->count; i++) {
        nodes[i] = route->nodes[i];
    }
    list->routes[index] = *route;
    list->routes[index].nodes = nodes;
    list->lines[index] = (wf_line){nodes, route->count, WF_LINE_TRIP};
}

void save_routes(const workspace *work, const char *path, const route_list *list,
                 const char *const *ids) {
    if (!path) {
        return;
    }
    check(wf_write_routes(work->dataset, path, list->routes, ids, list->count, &last_error));
}
