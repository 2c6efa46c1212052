/* Lifelong Planning A*, cell by cell, on a maze whose two corridors close one after the other.
 *
 * Each cell has two estimates of its cost from the start. g is the one that the search has settled
 * on; rhs looks one step back, and is the least of the neighbours' g plus the step from there.
 * Where they differ the cell is inconsistent and waits in the queue. An edit disturbs rhs only
 * beside the edit, and a plan settles only the cells that could matter to the goal. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <wayfield/wayfield.h>

enum { WIDTH = 4, HEIGHT = 6 };

static const uint8_t maze[HEIGHT][WIDTH] = {
    {0, 0, 0, 0}, {1, 0, 1, 0}, {1, 0, 1, 0}, {1, 0, 1, 0}, {1, 0, 1, 0}, {0, 0, 0, 0},
};

static wf_error error;

static void check(wf_status status) {
    if (wf_failed(status)) {
        fprintf(stderr, "%s\n", error.text);
        exit(2);
    }
}

static void print_estimate(double value) {
    if (isinf(value)) {
        printf("-");
    } else {
        printf("%.0f", value);
    }
}

static void plan_and_show(const wf_map *map, wf_replanner *replanner, const char *title) {
    wf_route route;
    check(wf_replan(replanner, &route, NULL, &error));
    if (route.status == WF_OK) {
        printf("\n%s: cost %g\n", title, route.cost);
    } else {
        printf("\n%s: no route\n", title);
    }

    for (wf_node node = 0; node < WIDTH * HEIGHT; node++) {
        wf_estimates cell;
        check(wf_replanner_estimates(replanner, node, &cell, &error));
        if (isinf(wf_map_cost(map, node))) {
            printf("  ### ");
        } else {
            printf("  ");
            print_estimate(cell.g);
            printf("/");
            print_estimate(cell.rhs);
            printf("%c", cell.g == cell.rhs ? ' ' : '!');
        }
        if (node % WIDTH == WIDTH - 1) {
            printf("\n");
        }
    }
}

int main(void) {
    /* Diagonals of length 1 that may cut corners keep every number whole. */
    wf_grid_options rules = wf_grid_defaults();
    rules.diagonal = 1;
    rules.corners = WF_CORNERS_ALWAYS;
    wf_map *map;
    check(wf_grid_from_walls(&(wf_array){maze, WF_UINT8, WIDTH, HEIGHT, 0}, &rules, &map, &error));

    wf_replan_options options = wf_replan_defaults();
    options.algorithm = WF_REPLAN_LPA;
    wf_replanner *replanner;
    check(wf_replanner_create(map, wf_grid_node(map, 3, 0), wf_grid_node(map, 0, 5), &options,
                              &replanner, &error));

    printf("Each cell shows g/rhs: - is infinity, and ! marks a cell still in the queue.\n");
    plan_and_show(map, replanner, "From 3,0 to 0,5");
    check(wf_map_block(map, wf_grid_node(map, 1, 3), WF_NO_NODE, &error));
    plan_and_show(map, replanner, "With 1,3 blocked");
    check(wf_map_block(map, wf_grid_node(map, 3, 3), WF_NO_NODE, &error));
    plan_and_show(map, replanner, "With 3,3 blocked too");

    wf_replanner_free(replanner);
    wf_map_free(map);
    return 0;
}
