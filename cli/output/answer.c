/* One route as words, JSON, a file and a drawing. */
#include "output/answer.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { LINE_WIDTH = 80, MOST_LISTED_CELLS = 40, CELLS_AT_EACH_END = 2 };

static wf_node asked_goal(const answer *result) {
    return result->goals[result->route.goal_index];
}

static bool start_snapped(const answer *result) {
    return result->route.start != result->start && result->route.start != WF_NO_NODE;
}

static bool goal_snapped(const answer *result) {
    return result->route.goal != asked_goal(result) && result->route.goal != WF_NO_NODE;
}

static wf_sketch *sketch_answer(const workspace *work, const answer *result) {
    wf_sketch *sketch = begin_sketch(work);
    check(wf_sketch_line(sketch, result->earlier, &last_error));
    check(wf_sketch_route(sketch, &result->route, result->goals, result->goal_count, &last_error));
    wf_sketch_scene(sketch)->explored = result->explored;
    wf_sketch_scene(sketch)->closed = result->closed;
    return sketch;
}

void save_answer(const workspace *work, const answer *result) {
    const wf_route *route = &result->route;
    /* Without a route the file is written all the same, so that no stale route stays in it. */
    if (work->given->out) {
        check(wf_write_routes(work->dataset, work->given->out, route, NULL, route->count > 0,
                              &last_error));
    }
    if (work->given->picture) {
        wf_sketch *sketch = sketch_answer(work, result);
        save_picture(work, sketch);
        wf_sketch_free(sketch);
    }
}

json_t *answer_json(const workspace *work, const answer *result) {
    const wf_route *route = &result->route;
    json_t *object = json_object();
    put(object, "status",
        json_string(route->status == WF_OK ? "found" : wf_status_name(route->status)));
    put(object, "cost", number_json(route->cost));
    if (start_snapped(result)) {
        put(object, "snapped_start", point_json(work, route->start));
    }
    if (goal_snapped(result)) {
        put(object, "snapped_goal", point_json(work, route->goal));
    }
    put(object, "expanded", count_json(route->expanded));
    put(object, "seconds", number_json(result->seconds));
    return object;
}

static const char *obstacle(const workspace *work, wf_node node) {
    if (work->info.kind != WF_GRID) {
        return "blocked";
    }
    return isfinite(wf_map_cost(work->source, node)) ? "blocked: within --radius of a wall"
                                                     : "blocked: on a wall";
}

static void print_status(const workspace *work, const answer *result) {
    const wf_route *route = &result->route;
    short_text start = point_text(work, result->start);
    short_text goal = point_text(work, asked_goal(result));
    bool several = result->goal_count > 1;
    double limit = work->given->route.max_cost;
    switch (route->status) {
    case WF_OK:
        if (several) {
            print_line("goal", "%s is the nearest of %zu", goal.text, result->goal_count);
        }
        break;
    case WF_PARTIAL:
        print_line("partial", "%s is out of reach; the route ends at %s", goal.text,
                   point_text(work, route->nodes[route->count - 1]).text);
        break;
    case WF_START_BLOCKED:
        print_line("no route", "the start %s is %s", start.text, obstacle(work, result->start));
        break;
    case WF_GOAL_BLOCKED:
        if (several) {
            print_line("no route", "every goal is blocked");
        } else {
            print_line("no route", "the goal %s is %s", goal.text,
                       obstacle(work, asked_goal(result)));
        }
        break;
    case WF_OUT_OF_BUDGET:
        print_line("no route", "the budget ran out before one was found");
        break;
    default:
        print_line("no route", "%s cannot be reached from %s%s%s",
                   several ? "the goals" : goal.text, start.text,
                   isfinite(limit) ? " at a cost of up to " : "",
                   isfinite(limit) ? number_text(limit).text : "");
    }
}

/* A long run of cells tells a person nothing, so only its ends are listed. */
static void print_nodes(const workspace *work, const wf_route *route) {
    bool cut = work->info.kind == WF_GRID && work->given->route.shape == WF_CELLS &&
               route->count > MOST_LISTED_CELLS;
    int indent = print_label("route");
    int column = indent;
    for (size_t i = 0; i < route->count; i++) {
        wf_point_buffer buffer;
        const char *text = wf_point_text(work->dataset, route->nodes[i], &buffer);
        if (cut && i == CELLS_AT_EACH_END) {
            text = "...";
            i = route->count - CELLS_AT_EACH_END - 1;
        }
        if (column > indent && column + 1 + strlen(text) > LINE_WIDTH) {
            column = printf("\n%*s", indent, "") - 1;
        } else if (column > indent) {
            column += printf(" ");
        }
        print_safely(stdout, text);
        column += (int)strlen(text);
    }
    putchar('\n');
    if (cut) {
        print_line("", "%zu cells; --turns, --json and --out list them", route->count);
    }
}

void print_answer(const workspace *work, const answer *result) {
    const wf_route *route = &result->route;
    if (start_snapped(result)) {
        print_line("snapped", "the start moved from %s to %s", point_text(work, result->start).text,
                   point_text(work, route->start).text);
    }
    if (goal_snapped(result)) {
        print_line("snapped", "the goal moved from %s to %s",
                   point_text(work, asked_goal(result)).text, point_text(work, route->goal).text);
    }
    print_status(work, result);
    if (route->status == WF_NO_PATH || route->status == WF_PARTIAL) {
        bool parted = false;
        check(wf_grid_corners_part(work->map, route->start, route->goal, &parted, &last_error));
        if (parted) {
            print_line(
                "", "the only way squeezes between two walls' corners; --corners always allows it");
        }
    }
    if (route->count > 0) {
        print_line("cost", "%s", number_text(route->cost).text);
        print_nodes(work, route);
    }
    if (work->given->explored) {
        print_line("expanded", "%" PRIu64, route->expanded);
    }
    if (draws_text(work)) {
        wf_sketch *sketch = sketch_answer(work, result);
        print_drawing(work, sketch);
        wf_sketch_free(sketch);
    }
}

int answer_exit_status(const answer *result) {
    return result->route.status == WF_OK ? EXIT_ANSWERED : EXIT_FELL_SHORT;
}
