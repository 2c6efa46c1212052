#include <stdio.h>
#include <wayfield/wayfield.h>

int main(void) {
    wf_map *map = NULL;
    wf_searcher *searcher = NULL;
    wf_route route;
    bool found = wf_grid_create(10, 10, NULL, &map, NULL) == WF_OK &&
                 wf_searcher_create(map, &searcher, NULL) == WF_OK &&
                 wf_find_route(searcher, wf_grid_node(map, 2, 2), wf_grid_node(map, 8, 7), NULL,
                               &route, NULL) == WF_OK;
    if (found) {
        printf("cost %f over %zu cells\n", route.cost, route.count);
    }
    wf_searcher_free(searcher);
    wf_map_free(map);
    return found ? 0 : 1;
}
