/* Copies of many routes, to write and to draw. */
#ifndef CLI_ROUTE_LIST_H
#define CLI_ROUTE_LIST_H

#include "drawing.h"

typedef struct route_list {
    wf_route *routes;
    wf_line *lines; /* the same nodes, as trips */
    size_t count;
} route_list;

/* A list of `count` routes without nodes. */
route_list route_list_create(size_t count);
void route_list_free(route_list *list);

/* Copies a route. Different threads may fill different places at once. */
void route_list_set(route_list *list, size_t index, const wf_route *route);

/* Writes the routes to `path`, if there is one. `ids` may be NULL. */
void save_routes(const workspace *work, const char *path, const route_list *list,
                 const char *const *ids);

#endif
