/* A route query: its ends, the choice of engine, and what to do when there is no route. */
#include "plan/searcher.h"

#include "base/error.h"

enum {
    NEARBY_CELLS = 12,
    NEARBY_WORK = 12 * WF_TILE_CELLS,
    MOST_JUMP_GOALS = 16, /* each is checked at every stop near it */
};

wf_status wf_searcher_create(const wf_map *map, wf_searcher **searcher, wf_error *error) {
    *searcher = calloc(1, sizeof **searcher);
    if (!*searcher) {
        return wf_no_memory(error);
    }
    (*searcher)->map = map;
    return WF_OK;
}

void wf_searcher_free(wf_searcher *searcher) {
    if (searcher) {
        wf_flood_release(&searcher->flood);
        wf_jump_release(&searcher->jump);
        wf_meeting_release(&searcher->meeting);
        wf_reach_release(&searcher->reach);
        free(searcher->asked_goals);
        free(searcher->goals);
        free(searcher->trail.points);
        free(searcher->answer.nodes);
        free(searcher);
    }
}

uint64_t wf_searcher_effort(const wf_searcher *searcher) {
    bool by_tiles = searcher->stage != WF_STAGE_JUMP && !searcher->by_nodes;
    return by_tiles ? wf_tile_effort(searcher->work.expanded) : searcher->work.expanded;
}

/* ---- Stages ---- */

/* Depends on the map and the query alone, so that the route does too. */
static wf_stage first_stage(const wf_searcher *searcher) {
    const wf_map *map = searcher->map;
    if (searcher->options.algorithm != WF_AUTO) {
        return searcher->options.algorithm == WF_JUMP ? WF_STAGE_JUMP : WF_STAGE_FLOOD;
    }
    if (searcher->goal_count > MOST_JUMP_GOALS || wf_jump_objection(map)) {
        return wf_meeting_suits(map) ? WF_STAGE_MEET : WF_STAGE_FLOOD;
    }
    /* Jump search looks far in every direction before its first step, unless the way is clear. */
    wf_cell start = wf_cell_of(&map->grid, searcher->start);
    wf_cell goal = wf_cell_of(&map->grid, searcher->goals[0]);
    wf_stage stage = !wf_jump_suits(map)                         ? WF_STAGE_FLOOD
                     : wf_leg_steps(start, goal) <= NEARBY_CELLS ? WF_STAGE_NEARBY
                                                                 : WF_STAGE_JUMP;
    bool clear = stage != WF_STAGE_JUMP && searcher->goal_count == 1 &&
                 wf_way_is_open(&map->grid, start, goal);
    return clear ? WF_STAGE_JUMP : stage;
}

static bool begin_stage(wf_searcher *searcher, wf_stage stage) {
    const wf_map *map = searcher->map;
    double max_cost = searcher->options.max_cost;
    searcher->stage = stage;
    if (stage == WF_STAGE_JUMP) {
        searcher->searched = wf_jump_begin(&searcher->jump, map, searcher->start, searcher->goals,
                                           searcher->goal_count, max_cost * (1 + WF_SEARCH_SLACK));
        return searcher->searched;
    }
    bool partial = stage == WF_STAGE_PARTIAL;
    wf_flood_plan plan = {
        .tiled = !searcher->by_nodes,
        .bound = wf_scale_bound(&map->scale, max_cost, partial ? WF_VALUE_SLACK : WF_SEARCH_SLACK),
        .goals = searcher->goals,
        .goal_count = partial ? 0 : searcher->goal_count,
    };
    if (stage == WF_STAGE_MEET) {
        searcher->searched = wf_meeting_begin(&searcher->meeting, map, searcher->start, plan.goals,
                                              plan.goal_count, plan.bound);
        return searcher->searched;
    }
    if (searcher->options.algorithm != WF_DIJKSTRA) {
        plan.target = wf_target_around(map, plan.goals, plan.goal_count);
    }
    searcher->searched = wf_flood_begin(&searcher->flood, map, &plan) &&
                         wf_flood_set(&searcher->flood, searcher->start, 0, WF_NO_NODE);
    return searcher->searched;
}

static wf_status run_stage(wf_searcher *searcher) {
    wf_work *work = &searcher->work;
    if (searcher->stage == WF_STAGE_NEARBY) {
        wf_work brief = wf_work_until(work, NEARBY_WORK);
        wf_status status = wf_flood_run(&searcher->flood, &brief);
        work->expanded = brief.expanded;
        if (status != WF_OUT_OF_BUDGET || work->expanded < NEARBY_WORK) {
            return status;
        }
        if (!begin_stage(searcher, WF_STAGE_JUMP)) {
            return WF_NO_MEMORY;
        }
    }
    switch (searcher->stage) {
    case WF_STAGE_JUMP:
        return wf_jump_run(&searcher->jump, searcher->map, work);
    case WF_STAGE_MEET:
        return wf_meeting_run(&searcher->meeting, work);
    default:
        return wf_flood_run(&searcher->flood, work);
    }
}

typedef struct approach {
    const wf_searcher *searcher;
    wf_node node;
    double length;
    double g;
    size_t goal_index;
} approach;

static void consider_approach(void *context, wf_node node, double g) {
    approach *best = context;
    const wf_searcher *searcher = best->searcher;
    for (size_t i = 0; g < searcher->flood.bound && i < searcher->asked_count; i++) {
        double length = wf_map_length(searcher->map, node, searcher->asked_goals[i]);
        bool as_near = length <= best->length * (1 + 1e-12);
        if (length < best->length * (1 - 1e-12) ||
            (as_near && (g < best->g || (g == best->g && node < best->node)))) {
            *best = (approach){searcher, node, length, g, i};
        }
    }
}

static void name_goal(const wf_searcher *searcher, wf_node goal, wf_route *route) {
    route->goal = goal;
    while (route->goal_index + 1 < searcher->asked_count &&
           wf_map_snap(searcher->map, searcher->asked_goals[route->goal_index],
                       searcher->options.snap) != goal) {
        route->goal_index++;
    }
}

/* Writes the trail, from its end back, of a stage that has run. */
static wf_status trace_back(wf_searcher *searcher, wf_route *route) {
    wf_trail *trail = &searcher->trail;
    wf_node end = searcher->flood.best;
    if (searcher->stage == WF_STAGE_JUMP) {
        return wf_jump_trace(&searcher->jump, searcher->map, trail);
    }
    if (searcher->stage == WF_STAGE_MEET) {
        return wf_meeting_trace(&searcher->meeting, trail);
    }
    if (searcher->stage == WF_STAGE_PARTIAL) {
        approach nearest = {searcher, WF_NO_NODE, INFINITY, INFINITY, 0};
        wf_flood_each(&searcher->flood, consider_approach, &nearest);
        end = nearest.node;
        route->goal_index = nearest.goal_index;
        route->goal = searcher->asked_goals[nearest.goal_index];
    }
    return end == WF_NO_NODE ? WF_NO_PATH : wf_flood_trace(&searcher->flood, end, trail);
}

static wf_status trace_stage(wf_searcher *searcher, wf_route *route) {
    const wf_map *map = searcher->map;
    wf_trail *trail = &searcher->trail;
    wf_status status = trace_back(searcher, route);
    if (status == WF_NO_PATH) {
        const wf_meeting *meeting = &searcher->meeting;
        const wf_flood *flood =
            searcher->stage == WF_STAGE_MEET ? &meeting->sides[meeting->side] : &searcher->flood;
        wf_reach_note_failure(&searcher->reach, map, wf_searcher_effort(searcher),
                              searcher->options.max_cost == INFINITY ? flood : NULL);
    }
    if (status != WF_OK) {
        return status;
    }
    wf_trail_reverse(trail);
    wf_trail_straighten(map, trail, SIZE_MAX);
    if (searcher->stage == WF_STAGE_PARTIAL) {
        return WF_PARTIAL;
    }
    if (!wf_trail_is_within(map, trail, searcher->options.max_cost)) {
        return WF_NO_PATH;
    }
    name_goal(searcher, wf_node_of_point(map, trail->points[trail->count - 1]), route);
    return WF_OK;
}

/* Runs stages until one gives the answer or the budget is spent. `status` is that of the query so
 * far, WF_OK while a stage is under way. */
static wf_status advance(wf_searcher *searcher, wf_status status, wf_route *route) {
    wf_node goal = searcher->goal_count ? searcher->goals[0] : searcher->asked_goals[0];
    *route = wf_no_route(status, searcher->start,
                         searcher->asked_count > 1 ? searcher->asked_goals[0] : goal);
    for (;;) {
        status = status == WF_OK ? run_stage(searcher) : status;
        status = status == WF_OK ? trace_stage(searcher, route) : status;
        bool missed = status == WF_NO_PATH || status == WF_GOAL_BLOCKED;
        if (status != WF_TOO_LARGE && !(missed && searcher->options.partial)) {
            break;
        }
        searcher->by_nodes |= status == WF_TOO_LARGE;
        status = begin_stage(searcher, missed ? WF_STAGE_PARTIAL : searcher->stage) ? WF_OK
                                                                                    : WF_NO_MEMORY;
    }
    searcher->paused = status == WF_OUT_OF_BUDGET;
    route->expanded = searcher->work.expanded;
    return route->status = status;
}

/* Settles the ends of the query as asked, and begins its first stage. */
static wf_status begin_query(wf_searcher *searcher) {
    const wf_map *map = searcher->map;
    const wf_route_options *options = &searcher->options;
    searcher->version = map->journal.version;
    searcher->searched = false;
    searcher->by_nodes =
        map->kind != WF_GRID || options->algorithm == WF_ASTAR || options->algorithm == WF_DIJKSTRA;
    searcher->goal_count = 0;
    for (size_t i = 0; i < searcher->asked_count; i++) {
        wf_node goal = wf_map_snap(map, searcher->asked_goals[i], options->snap);
        searcher->goals[searcher->goal_count] = goal;
        searcher->goal_count += goal != WF_NO_NODE;
    }
    searcher->start = wf_map_snap(map, searcher->asked_start, options->snap);
    if (searcher->start == WF_NO_NODE) {
        searcher->start = searcher->asked_start;
        return WF_START_BLOCKED;
    }
    if (searcher->goal_count == 0) {
        return WF_GOAL_BLOCKED;
    }
    if (wf_reach_rules_out(&searcher->reach, map, searcher->start, searcher->goals,
                           searcher->goal_count)) {
        return WF_NO_PATH;
    }
    return begin_stage(searcher, first_stage(searcher)) ? WF_OK : WF_NO_MEMORY;
}

wf_status wf_searcher_start(wf_searcher *searcher, wf_node start, const wf_node *goals,
                            size_t goal_count, const wf_route_options *options, wf_route *route) {
    searcher->paused = false;
    if (!wf_reserve(searcher->asked_goals, searcher->asked_capacity, goal_count) ||
        !wf_reserve(searcher->goals, searcher->goal_capacity, goal_count)) {
        *route = wf_no_route(WF_NO_MEMORY, start, goals[0]);
        return WF_NO_MEMORY;
    }
    memcpy(searcher->asked_goals, goals, goal_count * sizeof *goals);
    searcher->asked_count = goal_count;
    searcher->asked_start = start;
    searcher->options = *options;
    searcher->work.expanded = 0;
    wf_work_allow(&searcher->work, options->budget);
    return advance(searcher, begin_query(searcher), route);
}

wf_status wf_searcher_go_on(wf_searcher *searcher, uint64_t budget, wf_route *route) {
    wf_work_allow(&searcher->work, budget);
    bool edited = searcher->version != searcher->map->journal.version;
    return advance(searcher, edited ? begin_query(searcher) : WF_OK, route);
}

/* ---- The public calls ---- */

static wf_status check_query(const wf_map *map, wf_node start, const wf_node *goals,
                             size_t goal_count, const wf_route_options *options, wf_error *error) {
    wf_status status = goal_count ? wf_check_node(map, start, "start", error)
                                  : wf_fail(error, WF_INVALID, "a route needs a goal");
    for (size_t i = 0; status == WF_OK && i < goal_count; i++) {
        status = wf_check_node(map, goals[i], "goal", error);
    }
    status = status == WF_OK ? wf_check_current(map, error) : status;
    return status == WF_OK ? wf_check_route_options(map, options, error) : status;
}

wf_status wf_find_nearest(wf_searcher *searcher, wf_node start, const wf_node *goals,
                          size_t goal_count, const wf_route_options *options, wf_route *route,
                          wf_error *error) {
    wf_route_options chosen = options ? *options : wf_route_defaults();
    wf_status status = check_query(searcher->map, start, goals, goal_count, &chosen, error);
    if (status != WF_OK) {
        searcher->paused = false;
        *route = wf_no_route(status, start, goal_count ? goals[0] : WF_NO_NODE);
        return status;
    }
    wf_searcher_start(searcher, start, goals, goal_count, &chosen, route);
    return wf_answer_with(&searcher->answer, searcher->map, &searcher->trail, chosen.shape, route,
                          error);
}

wf_status wf_find_route(wf_searcher *searcher, wf_node start, wf_node goal,
                        const wf_route_options *options, wf_route *route, wf_error *error) {
    return wf_find_nearest(searcher, start, &goal, 1, options, route, error);
}

wf_status wf_searcher_resume(wf_searcher *searcher, uint64_t budget, wf_route *route,
                             wf_error *error) {
    wf_status status = searcher->paused
                           ? check_query(searcher->map, searcher->asked_start,
                                         searcher->asked_goals, 1, &searcher->options, error)
                           : wf_fail(error, WF_INVALID, "there is no paused search to resume");
    if (status != WF_OK) {
        *route = wf_no_route(status, WF_NO_NODE, WF_NO_NODE);
        return status;
    }
    wf_searcher_go_on(searcher, budget, route);
    return wf_answer_with(&searcher->answer, searcher->map, &searcher->trail,
                          searcher->options.shape, route, error);
}

void wf_searcher_explored(const wf_searcher *searcher, uint8_t *explored) {
    if (searcher->searched && searcher->stage == WF_STAGE_JUMP) {
        wf_jump_explored(&searcher->jump, searcher->map, explored);
    } else if (searcher->searched && searcher->stage == WF_STAGE_MEET) {
        wf_flood_explored(&searcher->meeting.sides[0], explored);
        wf_flood_explored(&searcher->meeting.sides[1], explored);
    } else if (searcher->searched) {
        wf_flood_explored(&searcher->flood, explored);
    }
}
