/* Turning a path into the route that a caller sees. */
#ifndef WF_PLAN_ANSWER_H
#define WF_PLAN_ANSWER_H

#include "search/path/path.h"

#include <wayfield/route.h>

/* The memory behind a route's nodes. */
typedef struct wf_answer {
    wf_node *nodes;
    size_t capacity;
} wf_answer;

/* Refuses options that are out of range, or that this map cannot serve. */
wf_status wf_check_route_options(const wf_map *map, const wf_route_options *options,
                                 wf_error *error);

/* A route that has no nodes, between the given ends. */
static inline wf_route wf_no_route(wf_status status, wf_node start, wf_node goal) {
    return (wf_route){.status = status, .cost = INFINITY, .start = start, .goal = goal};
}

/* If the route's status says that there is one, fills in its nodes from the path, and its cost
 * unless that is known. Explains WF_NO_MEMORY. Returns route->status. */
wf_status wf_answer_with(wf_answer *answer, const wf_map *map, const wf_path *path, wf_shape shape,
                         wf_route *route, wf_error *error);

/* The cost up to which a search must look, for a route that is within the limit in its shape. */
double wf_search_limit(const wf_map *map, const wf_route_options *options);

/* WF_OK if the route that a path makes is within the cost limit, by the map's own numbers, and
 * else WF_NO_PATH or WF_NO_MEMORY. */
wf_status wf_check_limit(const wf_map *map, const wf_path *path, const wf_route_options *options);

#endif
