/* Prints the cost of one route. Valid as both C and C++. */
#include <stdio.h>
#include <wayfield/wayfield.h>

int main(void) {
    wf_map *grid = NULL;
    wf_searcher *searcher = NULL;
    wf_route route;
    bool found = wf_grid_create(10, 10, NULL, &grid, NULL) == WF_OK &&
                 wf_searcher_create(grid, &searcher, NULL) == WF_OK &&
                 wf_find_route(searcher, wf_grid_node(grid, 2, 2), wf_grid_node(grid, 8, 7), NULL,
                               &route, NULL) == WF_OK;
    if (found) {
        printf("%.6f\n", route.cost);
    }
    wf_searcher_free(searcher);
    wf_map_free(grid);
    return found ? 0 : 1;
}
