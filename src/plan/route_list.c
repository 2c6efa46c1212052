/* Lists of routes that own their nodes. */
#include <wayfield/route.h>

#include "base/error.h"
#include "base/memory.h"
#include "plan/answer.h"

#include <string.h>

wf_status wf_routes_create(size_t count, wf_route **routes, wf_error *error) {
    *routes = wf_allocate(count, sizeof **routes);
    for (size_t i = 0; *routes && i < count; i++) {
        (*routes)[i] = wf_no_route(WF_NO_PATH, WF_NO_NODE, WF_NO_NODE);
    }
    return *routes ? WF_OK : wf_no_memory(error);
}

bool wf_routes_keep(void *routes, size_t index, const wf_route *route) {
    wf_node *nodes = NULL;
    if (route->count > 0) {
        nodes = wf_allocate(route->count, sizeof *nodes);
        if (!nodes) {
            return false;
        }
        memcpy(nodes, route->nodes, route->count * sizeof *nodes);
    }
    wf_route *kept = (wf_route *)routes + index;
    wf_free((void *)kept->nodes);
    *kept = *route;
    kept->nodes = nodes;
    return true;
}

void wf_routes_free(wf_route *routes, size_t count) {
    for (size_t i = 0; routes && i < count; i++) {
        wf_free((void *)routes[i].nodes);
    }
    wf_free(routes);
}
