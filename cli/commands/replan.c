/* wayfield replan: the best route again after each batch of a script's edits. */
#include "output/answer.h"
#include "system.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SCRIPT_HELP                                                                                \
    "  block P [P]    a cell or rectangle; on a graph, a node or the edge between two\n"           \
    "  free P [P]     lift earlier blocks; the map's own walls stay\n"                             \
    "  cost P [P] C   set the cost, and make it passable\n"                                        \
    "  map FILE       a whole new map of the same size\n"                                          \
    "  move P         the start is now here\n"                                                     \
    "  goal P         the goal is now here\n"                                                      \
    "  undo           take back the latest batch of edits; a plan ends a batch\n"                  \
    "  plan           print the route\n"

typedef struct replanning {
    workspace work;
    wf_replanner *replanner;
    wf_node start;
    wf_node goal;
    double start_moved; /* onto a street, or NaN */
    double goal_moved;
    double seconds;   /* of computation since the last plan */
    size_t unplanned; /* the line of the first command since then, or 0 */
    bool new_map;     /* one was read since then */
    size_t plans;
    answer last;
    wf_node last_goal;
    double last_goal_moved;

    /* Kept only for drawings. */
    uint8_t *explored;
    uint8_t *first_open; /* a wall that appears on one of these cells was made by an edit */
    wf_node *present;    /* copies of the present route and of the one that it replaced */
    size_t present_count;
    wf_node *earlier;
} replanning;

/* Makes room for the nodes from `first` on. */
static void prepare_drawings(replanning *state, size_t first) {
    const workspace *work = &state->work;
    size_t more = work->info.node_count - first;
    if (work->given->explored) {
        uint8_t *explored = lengthen(state->explored, first, more, 1);
        free(state->explored);
        state->last.explored = state->explored = explored;
    }
    uint8_t *first_open = lengthen(state->first_open, first, more, 1);
    free(state->first_open);
    state->last.closed = state->first_open = first_open;
    for (size_t node = first; node < work->info.node_count; node++) {
        first_open[node] = wf_map_cost(work->source, (wf_node)node) < INFINITY;
    }
}

/* A position in a script may have given streets a stop, and so a new map. */
static void follow_stops(replanning *state) {
    workspace *work = &state->work;
    size_t known = work->info.node_count;
    if (wf_map_describe(wf_dataset_map(work->dataset)).node_count > known) {
        workspace_take_map(work);
        check(wf_replanner_carry_over(state->replanner, work->map, &last_error));
        if (draws(work)) {
            prepare_drawings(state, known);
        }
    }
}

static void remember_route(replanning *state, bool changed) {
    const wf_route *route = &state->last.route;
    if (changed && state->present_count > 0) {
        free(state->earlier);
        state->earlier = state->present;
        state->last.earlier = (wf_line){state->earlier, state->present_count, WF_LINE_EARLIER};
    } else {
        free(state->present);
    }
    state->present = duplicate(route->nodes, route->count, sizeof(wf_node));
    state->present_count = route->count;
}

static void print_plan(const replanning *state, bool changed) {
    const workspace *work = &state->work;
    if (work->given->json) {
        json_t *object = answer_json(work, &state->last);
        put(object, "changed", json_boolean(changed));
        print_json(work, object, &state->last.route);
        return;
    }
    if (state->plans > 1) {
        putchar('\n');
    }
    if (state->plans == 1 || state->new_map) {
        print_reading(work);
    }
    if (state->plans == 1) {
        print_line("plan", "1");
    } else {
        print_line("plan", "%zu, %s", state->plans, changed ? "changed" : "unchanged");
    }
    print_answer(work, &state->last);
    flush_results();
}

static void plan(replanning *state) {
    workspace *work = &state->work;
    bool changed;
    double started = now();
    wf_map_checkpoint(work->source);
    check(wf_grid_follow(work->map, &last_error));
    check(wf_replan(state->replanner, &state->last.route, &changed, &last_error));
    state->last.seconds = state->seconds + now() - started;
    state->last.start = state->start;
    state->last.start_moved = state->start_moved;
    state->last_goal = state->goal;
    state->last_goal_moved = state->goal_moved;
    state->seconds = 0;
    state->unplanned = 0;
    state->plans++;

    if (state->explored) {
        memset(state->explored, 0, work->info.node_count);
        wf_replanner_explored(state->replanner, state->explored);
    }
    if (work->given->picture) {
        remember_route(state, changed);
    }
    print_plan(state, changed);
    state->new_map = false;
}

/* `other` is the map that a `map` command names. */
static wf_status apply(replanning *state, const wf_command *order, const wf_map *other) {
    wf_map *map = state->work.source;
    switch (order->verb) {
    case WF_DO_MAP:
        return wf_map_assign(map, other, &last_error);
    case WF_DO_MOVE:
        state->start = order->a;
        state->start_moved = order->moved;
        return wf_replanner_set_start(state->replanner, order->a, &last_error);
    case WF_DO_GOAL:
        state->goal = order->a;
        state->goal_moved = order->moved;
        return wf_replanner_set_goal(state->replanner, order->a, &last_error);
    default:
        return wf_command_edit(map, order, &last_error);
    }
}

static wf_status edit(replanning *state, const wf_command *order) {
    wf_map *other = NULL;
    wf_status status = WF_OK;
    if (order->verb == WF_DO_MAP) {
        status = wf_dataset_read_update(state->work.dataset, order->file, &other, &last_error);
        state->work.about = wf_dataset_describe(state->work.dataset);
        state->new_map = true;
    }
    if (status == WF_OK) {
        double started = now();
        status = apply(state, order, other);
        state->seconds += now() - started;
    }
    if (status == WF_OK && state->unplanned == 0) {
        state->unplanned = order->line;
    }
    wf_map_free(other);
    return status;
}

/* A mistyped `block` must never yield a route through the obstacle, so a bad line ends the run,
 * unless a person is there to read the complaint. False once the script is over. */
static bool follow_line(replanning *state, wf_script *script, const char *name, bool at_prompt) {
    void (*refuse)(const char *, ...) = at_prompt ? complain : die;
    wf_command order;
    wf_status status = wf_script_next(script, &order, &last_error);
    follow_stops(state);
    if (status == WF_INVALID) {
        refuse("%s", last_error.text);
        return true;
    }
    check(status);
    if (order.verb == WF_DO_END) {
        return false;
    }
    if (order.verb == WF_DO_PLAN) {
        plan(state);
        return true;
    }
    status = edit(state, &order);
    if (wf_failed(status)) {
        refuse("%s: line %zu: %s", name, order.line, last_error.text);
    }
    return true;
}

static void follow_script(replanning *state, wf_script *script, const char *path) {
    bool from_input = strcmp(path, "-") == 0;
    bool at_prompt = from_input && is_terminal(stdin);
    const char *name = from_input ? "standard input" : path;
    if (at_prompt) {
        fputs("\nType commands, and Ctrl-D to finish:\n" SCRIPT_HELP, stderr);
    }
    bool more = true;
    while (more) {
        if (at_prompt) {
            fputs("> ", stderr);
            fflush(stderr);
        }
        more = follow_line(state, script, name, at_prompt);
    }
    if (at_prompt) {
        fputc('\n', stderr);
    }
    if (state->unplanned) {
        complain("%s: no 'plan' follows line %zu, so the last route does not reflect it", name,
                 state->unplanned);
    }
}

static int run(const settings *given) {
    replanning state = {.work = workspace_load(given)};
    workspace *work = &state.work;
    state.start = parse_point(work, "from", given->from.items[0], &state.start_moved);
    state.goal = parse_point(work, "to", given->to.items[0], &state.goal_moved);
    const char *path = given->files.count > 1 ? given->files.items[1] : "-";
    wf_script *script;
    check(wf_script_open(work->dataset, path, &script, &last_error));
    workspace_prepare(work);

    state.seconds = work->seconds;
    state.last =
        (answer){.goals = &state.last_goal, .goal_count = 1, .goals_moved = &state.last_goal_moved};
    wf_replan_options options = given->replan;
    options.route = given->route;
    check(wf_replanner_create(work->map, state.start, state.goal, &options, &state.replanner,
                              &last_error));
    if (draws(work)) {
        prepare_drawings(&state, 0);
    }

    plan(&state);
    follow_script(&state, script, path);
    check_outputs(work); /* again, as the script may have read more files */
    save_answer(work, &state.last);

    int status = answer_exit_status(&state.last);
    free(state.explored);
    free(state.first_open);
    free(state.present);
    free(state.earlier);
    wf_replanner_free(state.replanner);
    wf_script_free(script);
    workspace_free(work);
    return status;
}

const command replan_command = {
    .bit = REPLAN,
    .name = "replan",
    .synopsis = "MAP --from P --to P [SCRIPT]",
    .summary = "the best route again, as a script changes the map and moves the ends",
    .details = "Prints a first plan, then follows SCRIPT or standard input: one command a line,\n"
               "with # for comments. Every answer is flushed, so a program can drive it through\n"
               "a pipe.\n\n" SCRIPT_HELP "\n"
               "A bad line stops the run with status 2, except at a terminal. Otherwise the exit\n"
               "status, --out and --picture go by the last plan.",
    .example = "examples/farm.txt --from 8,6 --to 80,20 examples/bridge.script",
    .most_files = 2,
    .run = run,
};
