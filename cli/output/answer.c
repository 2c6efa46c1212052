/* One route as words, JSON, a file and a drawing. */
#include "output/answer.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <wayfield/report.h>

enum { MOST_LISTED_CELLS = 40, CELLS_AT_EACH_END = 2 };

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
    if (work->given->out) {
        check(wf_write_route(work->dataset, work->given->out, &result->route, &last_error));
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
    put(object, "status", json_string(wf_route_status_name(route->status)));
    put(object, "cost", number_json(route->cost));
    if (start_snapped(result)) {
        put(object, "snapped_start", point_json(work, route->start));
    }
    if (goal_snapped(result)) {
        put(object, "snapped_goal", point_json(work, route->goal));
    }
    if (work->about.streets) {
        put(object, "start_moved", number_json(result->start_moved));
        put(object, "goal_moved", number_json(result->goals_moved[route->goal_index]));
    }
    put(object, "expanded", count_json(route->expanded));
    put(object, "seconds", number_json(result->seconds));
    return object;
}

static void print_blocked(const char *end, const char *point, const char *hint) {
    if (hint) {
        print_line("no route", "the %s %s is blocked: %s", end, point, hint);
    } else {
        print_line("no route", "the %s %s is blocked", end, point);
    }
}

static void print_unreachable(const workspace *work, const char *start, const char *goal) {
    double limit = work->given->route.max_cost;
    if (isfinite(limit)) {
        print_line("no route", "%s cannot be reached from %s at a cost of up to %s", goal, start,
                   cost_text(work, limit).text);
    } else {
        print_line("no route", "%s cannot be reached from %s", goal, start);
    }
}

static void print_hint(const char *hint) {
    if (hint) {
        print_line("", "%s", hint);
    }
}

static void print_status(const workspace *work, const answer *result) {
    const wf_route *route = &result->route;
    short_text start = point_text(work, result->start);
    short_text goal = point_text(work, asked_goal(result));
    bool several = result->goal_count > 1;
    const char *hint = NULL;
    check(wf_route_hint(work->map, work->source, route, &hint, &last_error));
    switch (route->status) {
    case WF_OK:
        if (several) {
            print_line("goal", "%s is the nearest of %zu", goal.text, result->goal_count);
        }
        break;
    case WF_PARTIAL:
        print_line("partial", "%s is out of reach; the route ends at %s", goal.text,
                   point_text(work, route->nodes[route->count - 1]).text);
        print_hint(hint);
        break;
    case WF_START_BLOCKED:
        print_blocked("start", start.text, hint);
        break;
    case WF_GOAL_BLOCKED:
        if (several) {
            print_line("no route", "every goal is blocked");
        } else {
            print_blocked("goal", goal.text, hint);
        }
        break;
    case WF_OUT_OF_BUDGET:
        print_line("no route", "the budget ran out before one was found");
        break;
    default:
        print_unreachable(work, start.text, several ? "the goals" : goal.text);
        print_hint(hint);
    }
}

/* A list that goes on over as many lines as it needs. */
typedef struct listing {
    int indent;
    int column;
} listing;

static void list_text(listing *list, const char *text) {
    int length = (int)strlen(text);
    if (list->column > list->indent && list->column + 1 + length > LINE_WIDTH) {
        printf("\n%*s", list->indent, "");
        list->column = list->indent;
    } else if (list->column > list->indent) {
        putchar(' ');
        list->column++;
    }
    print_safely(stdout, text);
    list->column += length;
}

static void list_nodes(listing *list, const workspace *work, const wf_node *nodes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        wf_point_buffer buffer;
        list_text(list, wf_point_text(work->dataset, nodes[i], &buffer));
    }
}

/* A long run of cells tells a person nothing, so only its ends are listed. */
static void print_nodes(const workspace *work, const wf_route *route) {
    int indent = print_label("route");
    listing list = {indent, indent};
    bool every_cell = work->kind->has_cells && work->given->route.shape == WF_CELLS;
    if (!every_cell || route->count <= MOST_LISTED_CELLS) {
        list_nodes(&list, work, route->nodes, route->count);
        putchar('\n');
        return;
    }
    list_nodes(&list, work, route->nodes, CELLS_AT_EACH_END);
    list_text(&list, "...");
    list_nodes(&list, work, route->nodes + route->count - CELLS_AT_EACH_END, CELLS_AT_EACH_END);
    putchar('\n');
    print_line("", "%zu cells; --turns, --json and --out list them", route->count);
}

/* An id that is taken for several steps on end is listed once. */
static void print_edges(const workspace *work, const wf_route *route) {
    int indent = print_label("edges");
    listing list = {indent, indent};
    wf_point_buffer buffers[2];
    const char *last = NULL;
    for (size_t i = 1; i < route->count; i++) {
        size_t edge = wf_graph_step(work->map, route->nodes[i - 1], route->nodes[i]).edge;
        const char *id = wf_edge_id(work->dataset, edge, &buffers[i % 2]);
        if (!last || strcmp(id, last) != 0) {
            list_text(&list, id);
        }
        last = id;
    }
    putchar('\n');
}

static void print_move(const workspace *work, const char *end, wf_node stop, double moved) {
    if (!isnan(moved)) {
        print_line("snapped", "the %s moved %s onto a street, to %s", end,
                   length_text(work, moved).text, point_text(work, stop).text);
    }
}

void print_answer(const workspace *work, const answer *result) {
    const wf_route *route = &result->route;
    print_move(work, "start", result->start, result->start_moved);
    print_move(work, "goal", asked_goal(result), result->goals_moved[route->goal_index]);
    if (start_snapped(result)) {
        print_line("snapped", "the start moved from %s to %s", point_text(work, result->start).text,
                   point_text(work, route->start).text);
    }
    if (goal_snapped(result)) {
        print_line("snapped", "the goal moved from %s to %s",
                   point_text(work, asked_goal(result)).text, point_text(work, route->goal).text);
    }
    print_status(work, result);
    if (route->count > 0) {
        print_line("cost", "%s", cost_text(work, route->cost).text);
        print_nodes(work, route);
    }
    if (route->count > 0 && work->given->edges) {
        print_edges(work, route);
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
