/* wayfield path: the shortest route. */
#include "output/answer.h"
#include "system.h"

#include <stdlib.h>

static int run(const settings *given) {
    workspace work = workspace_load(given);
    wf_node *goals = allocate(given->to.count, sizeof *goals);
    double *goals_moved = allocate(given->to.count, sizeof *goals_moved);
    answer result = {.goals = goals, .goal_count = given->to.count, .goals_moved = goals_moved};
    result.start = parse_point(&work, "from", given->from.items[0], &result.start_moved);
    for (size_t i = 0; i < given->to.count; i++) {
        goals[i] = parse_point(&work, "to", given->to.items[i], &goals_moved[i]);
    }
    workspace_prepare(&work);

    wf_searcher *searcher;
    double started = now();
    check(wf_searcher_create(work.map, &searcher, &last_error));
    check(wf_find_nearest(searcher, result.start, goals, result.goal_count, &given->route,
                          &result.route, &last_error));
    result.seconds = work.seconds + now() - started;

    uint8_t *explored = NULL;
    if (given->explored && draws(&work)) {
        explored = allocate(work.info.node_count, 1);
        wf_searcher_explored(searcher, explored);
        result.explored = explored;
    }
    save_answer(&work, &result);
    if (given->json) {
        print_json(&work, answer_json(&work, &result), &result.route);
    } else {
        print_reading(&work);
        print_answer(&work, &result);
    }

    int status = answer_exit_status(&result);
    free(explored);
    free(goals);
    free(goals_moved);
    wf_searcher_free(searcher);
    workspace_free(&work);
    return status;
}

const command path_command = {
    .bit = PATH,
    .name = "path",
    .synopsis = "MAP --from P --to P [--to P ...]",
    .summary = "the shortest route to a goal, or to the nearest of several",
    .details = "Finds the cheapest route. A point P is x,y: column and row from 0 at the top\n"
               "left, or the map's own coordinates if it has them. On a graph it is a node's id,\n"
               "and on streets also any position. The exit status is 1 if there is no route, or\n"
               "only a partial one.",
    .example = "examples/farm.txt --from 2,2 --to 60,30 --picture route.png",
    .most_files = 1,
    .run = run,
};
