/* A route query: its ends, the choice of engine, and what to do when there is no route. */
#include "plan/searcher.h"

#include "base/error.h"
#include "base/memory.h"

enum {
    NEARBY_CELLS = 12,
    NEARBY_WORK = 12 * WF_TILE_CELLS,
    MOST_JUMP_GOALS = 16, /* each is checked at every stop near it */
};

wf_status wf_searcher_create(const wf_map *map, wf_searcher **searcher, wf_error *error) {
    *searcher = wf_calloc(1, sizeof **searcher);
    if (!*searcher) {
        return wf_no_memory(error);
    }
    (*searcher)->map = map;
    return WF_OK;
}

void wf_searcher_free(wf_searcher *searcher) {
    if (searcher) {
        wf_tree_release(&searcher->tree);
        wf_jump_release(&searcher->jump);
        wf_bidirectional_release(&searcher->meeting);
        wf_reachability_release(&searcher->reach);
        wf_approach_release(&searcher->approach);
        wf_ends_release(&searcher->ends);
        wf_free(searcher->path.points);
        wf_free(searcher->answer.nodes);
        wf_free(searcher);
    }
}

static bool trees_by_tiles(const wf_searcher *searcher) {
    wf_algorithm algorithm = searcher->options.algorithm;
    return searcher->map->kind == WF_GRID && algorithm != WF_ASTAR && algorithm != WF_DIJKSTRA;
}

uint64_t wf_searcher_effort(const wf_searcher *searcher) {
    bool by_tiles = searcher->stage != WF_STAGE_JUMP && trees_by_tiles(searcher);
    return by_tiles ? wf_tile_effort(searcher->work.expanded) : searcher->work.expanded;
}

/* ---- Stages ---- */

/* Depends on the map and the query alone, so that the route does too. */
static wf_stage first_stage(const wf_searcher *searcher) {
    const wf_map *map = searcher->map;
    if (searcher->options.algorithm != WF_AUTO) {
        return searcher->options.algorithm == WF_JUMP ? WF_STAGE_JUMP : WF_STAGE_TREE;
    }
    if (searcher->ends.goal_count > MOST_JUMP_GOALS || wf_jump_objection(map)) {
        return wf_bidirectional_suits(map) ? WF_STAGE_MEET : WF_STAGE_TREE;
    }
    /* Jump search looks far in every direction before its first step, unless the way is clear. */
    wf_cell start = wf_cell_of(&map->grid, searcher->ends.start);
    wf_cell goal = wf_cell_of(&map->grid, searcher->ends.goals[0]);
    wf_stage stage = !wf_jump_suits(map)                         ? WF_STAGE_TREE
                     : wf_leg_steps(start, goal) <= NEARBY_CELLS ? WF_STAGE_NEARBY
                                                                 : WF_STAGE_JUMP;
    bool clear = stage != WF_STAGE_JUMP && searcher->ends.goal_count == 1 &&
                 wf_way_is_open(&map->grid, start, goal);
    return clear ? WF_STAGE_JUMP : stage;
}

static bool begin_stage(wf_searcher *searcher, wf_stage stage) {
    const wf_map *map = searcher->map;
    bool partial = stage == WF_STAGE_PARTIAL;
    double max_cost =
        partial ? searcher->options.max_cost : wf_search_limit(map, &searcher->options);
    searcher->stage = stage;
    searcher->limit = max_cost;
    if (stage == WF_STAGE_JUMP) {
        searcher->searched =
            wf_jump_begin(&searcher->jump, map, searcher->ends.start, searcher->ends.goals,
                          searcher->ends.goal_count, max_cost * (1 + WF_SEARCH_SLACK));
        return searcher->searched;
    }
    wf_tree_plan plan = {
        .tiled = trees_by_tiles(searcher),
        .bound = wf_scale_bound(&map->scale, max_cost, partial ? WF_VALUE_SLACK : WF_SEARCH_SLACK),
        .goals = searcher->ends.goals,
        .goal_count = partial ? 0 : searcher->ends.goal_count,
    };
    if (stage == WF_STAGE_MEET) {
        searcher->searched = wf_bidirectional_begin(&searcher->meeting, map, searcher->ends.start,
                                                    plan.goals, plan.goal_count, plan.bound);
        return searcher->searched;
    }
    if (searcher->options.algorithm != WF_DIJKSTRA) {
        plan.target = wf_target_around(map, plan.goals, plan.goal_count);
    }
    searcher->searched = wf_tree_begin(&searcher->tree, map, &plan) &&
                         wf_tree_set(&searcher->tree, searcher->ends.start, 0, WF_NO_NODE);
    return searcher->searched;
}

static wf_status run_stage(wf_searcher *searcher) {
    wf_work *work = &searcher->work;
    if (searcher->stage == WF_STAGE_NEARBY) {
        wf_work brief = wf_work_until(work, NEARBY_WORK);
        wf_status status = wf_tree_run(&searcher->tree, &brief);
        work->expanded = brief.expanded;
        if (status != WF_OUT_OF_BUDGET || work->expanded < NEARBY_WORK) {
            return status;
        }
        if (!begin_stage(searcher, WF_STAGE_JUMP)) {
            return WF_NO_MEMORY;
        }
    }
    if (searcher->stage == WF_STAGE_PARTIAL) {
        wf_status status = wf_tree_run(&searcher->tree, work);
        if (status != WF_OK) {
            return status;
        }
        searcher->stage = WF_STAGE_APPROACH;
        if (!wf_approach_begin(&searcher->approach, &searcher->tree, searcher->ends.asked_goals,
                               searcher->ends.asked_count)) {
            return WF_NO_MEMORY;
        }
    }
    switch (searcher->stage) {
    case WF_STAGE_APPROACH:
        return wf_approach_run(&searcher->approach, work);
    case WF_STAGE_JUMP:
        return wf_jump_run(&searcher->jump, searcher->map, work);
    case WF_STAGE_MEET:
        return wf_bidirectional_run(&searcher->meeting, work);
    default:
        return wf_tree_run(&searcher->tree, work);
    }
}

static void name_goal(const wf_searcher *searcher, wf_node goal, wf_route *route) {
    route->goal = goal;
    while (searcher->ends.snapped[route->goal_index] != goal) {
        route->goal_index++;
    }
}

/* Writes the path, from its end back, of a stage that has run. */
static wf_status trace_back(wf_searcher *searcher, wf_route *route) {
    wf_path *path = &searcher->path;
    wf_node end = searcher->tree.best;
    if (searcher->stage == WF_STAGE_JUMP) {
        return wf_jump_trace(&searcher->jump, searcher->map, path);
    }
    if (searcher->stage == WF_STAGE_MEET) {
        return wf_bidirectional_trace(&searcher->meeting, path);
    }
    if (searcher->stage == WF_STAGE_APPROACH) {
        end = searcher->approach.node;
        route->goal_index = searcher->approach.goal_index;
        route->goal = searcher->ends.asked_goals[route->goal_index];
    }
    return end == WF_NO_NODE ? WF_NO_PATH : wf_tree_trace(&searcher->tree, end, path);
}

static wf_status trace_stage(wf_searcher *searcher, wf_route *route) {
    const wf_map *map = searcher->map;
    wf_path *path = &searcher->path;
    wf_status status = trace_back(searcher, route);
    if (status == WF_NO_PATH) {
        const wf_bidirectional *meeting = &searcher->meeting;
        const wf_tree *tree =
            searcher->stage == WF_STAGE_MEET ? &meeting->sides[meeting->side] : &searcher->tree;
        wf_reachability_note_failure(
            &searcher->reach, map, wf_searcher_effort(searcher),
            searcher->options.max_cost == INFINITY && !searcher->edited ? tree : NULL);
    }
    if (status != WF_OK) {
        return status;
    }
    wf_path_reverse(path);
    wf_path_straighten(map, path, SIZE_MAX);
    if (searcher->stage == WF_STAGE_APPROACH) {
        return WF_PARTIAL;
    }
    status = wf_check_limit(map, path, &searcher->options);
    if (status == WF_OK) {
        name_goal(searcher, wf_node_of_point(map, path->points[path->count - 1]), route);
    }
    return status;
}

/* Begins the first stage between ends that are settled. */
static wf_status begin_query(wf_searcher *searcher) {
    const wf_map *map = searcher->map;
    const wf_ends *ends = &searcher->ends;
    searcher->version = map->journal.version;
    searcher->scale = map->scale;
    searcher->searched = searcher->edited = false;
    if (ends->start == WF_NO_NODE) {
        return WF_START_BLOCKED;
    }
    if (ends->goal_count == 0) {
        return WF_GOAL_BLOCKED;
    }
    if (wf_reachability_rules_out(&searcher->reach, map, ends->start, ends->goals,
                                  ends->goal_count)) {
        return WF_NO_PATH;
    }
    return begin_stage(searcher, first_stage(searcher)) ? WF_OK : WF_NO_MEMORY;
}

/* An edit that a partial search went on past may have opened the way to a goal after all. */
static bool reaches_goal(const wf_searcher *searcher) {
    bool reached = false;
    for (size_t i = 0; searcher->edited && i < searcher->ends.goal_count; i++) {
        reached |= wf_tree_g(&searcher->tree, searcher->ends.goals[i]) < searcher->tree.bound;
    }
    return reached;
}

/* Given how a stage ended, begins the next if there is one, and then gives WF_OK with `*over`
 * false. */
static wf_status follow_stage(wf_searcher *searcher, wf_status status, bool *over) {
    bool again = status == WF_PARTIAL && reaches_goal(searcher);
    if (status == WF_NO_PATH && !wf_ends_reconsider(&searcher->ends, searcher->map, &again)) {
        status = WF_NO_MEMORY;
    }
    bool missed = status == WF_NO_PATH || status == WF_GOAL_BLOCKED;
    *over = !again && !(missed && searcher->options.partial);
    if (*over) {
        return status;
    }
    if (again) {
        return begin_query(searcher);
    }
    return begin_stage(searcher, WF_STAGE_PARTIAL) ? WF_OK : WF_NO_MEMORY;
}

/* Runs stages until one gives the answer or the budget is spent. `status` is that of the query so
 * far, WF_OK while a stage is under way. */
static wf_status advance(wf_searcher *searcher, wf_status status, wf_route *route) {
    const wf_ends *ends = &searcher->ends;
    for (bool over = false; !over;) {
        bool one_goal = ends->asked_count == 1 && ends->goal_count == 1;
        *route = wf_no_route(status, ends->start == WF_NO_NODE ? ends->asked_start : ends->start,
                             one_goal ? ends->goals[0] : ends->asked_goals[0]);
        status = status == WF_OK ? run_stage(searcher) : status;
        status = status == WF_OK ? trace_stage(searcher, route) : status;
        status = follow_stage(searcher, status, &over);
    }
    searcher->paused = status == WF_OUT_OF_BUDGET;
    route->expanded = searcher->work.expanded;
    return route->status = status;
}

wf_status wf_searcher_start(wf_searcher *searcher, wf_node start, const wf_node *goals,
                            size_t goal_count, const wf_route_options *options, wf_route *route) {
    searcher->paused = false;
    bool changed = false;
    if (!wf_ends_ask(&searcher->ends, start, goals, goal_count, options->snap) ||
        !wf_ends_settle(&searcher->ends, searcher->map, &changed)) {
        *route = wf_no_route(WF_NO_MEMORY, start, goals[0]);
        return WF_NO_MEMORY;
    }
    searcher->options = *options;
    searcher->work.expanded = 0;
    wf_work_allow(&searcher->work, options->budget);
    return advance(searcher, begin_query(searcher), route);
}

/* ---- Edits during a pause ---- */

bool wf_searcher_is_overtaken(const wf_searcher *searcher) {
    const wf_map *map = searcher->map;
    bool partial = searcher->stage >= WF_STAGE_PARTIAL;
    if (map->scale.epoch != searcher->scale.epoch ||
        (!partial && (map->scale.estimate_epoch != searcher->scale.estimate_epoch ||
                      wf_search_limit(map, &searcher->options) > searcher->limit))) {
        return true;
    }
    if (searcher->stage == WF_STAGE_MEET) {
        return !wf_tree_is_untouched(&searcher->meeting.sides[0], searcher->version) ||
               !wf_tree_is_untouched(&searcher->meeting.sides[1], searcher->version);
    }
    return searcher->stage != WF_STAGE_JUMP &&
           !wf_tree_is_untouched(&searcher->tree, searcher->version);
}

/* What jump search has seen is not on record, so tiles take over from it. */
static wf_status catch_up(wf_searcher *searcher) {
    bool changed = false;
    if (!wf_ends_settle(&searcher->ends, searcher->map, &changed)) {
        return WF_NO_MEMORY;
    }
    if (changed || wf_searcher_is_overtaken(searcher)) {
        return begin_query(searcher);
    }
    searcher->version = searcher->map->journal.version;
    searcher->edited = true;
    bool jumps = searcher->stage == WF_STAGE_JUMP || searcher->stage == WF_STAGE_NEARBY;
    return !jumps || begin_stage(searcher, WF_STAGE_TREE) ? WF_OK : WF_NO_MEMORY;
}

wf_status wf_searcher_go_on(wf_searcher *searcher, uint64_t budget, wf_route *route) {
    wf_work_allow(&searcher->work, budget);
    bool edited = searcher->version != searcher->map->journal.version;
    return advance(searcher, edited ? catch_up(searcher) : WF_OK, route);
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
    return wf_answer_with(&searcher->answer, searcher->map, &searcher->path, chosen.shape, route,
                          error);
}

wf_status wf_find_route(wf_searcher *searcher, wf_node start, wf_node goal,
                        const wf_route_options *options, wf_route *route, wf_error *error) {
    return wf_find_nearest(searcher, start, &goal, 1, options, route, error);
}

wf_status wf_searcher_resume(wf_searcher *searcher, uint64_t budget, wf_route *route,
                             wf_error *error) {
    wf_status status = searcher->paused
                           ? check_query(searcher->map, searcher->ends.asked_start,
                                         searcher->ends.asked_goals, 1, &searcher->options, error)
                           : wf_fail(error, WF_INVALID, "there is no paused search to resume");
    if (status != WF_OK) {
        *route = wf_no_route(status, WF_NO_NODE, WF_NO_NODE);
        return status;
    }
    wf_searcher_go_on(searcher, budget, route);
    return wf_answer_with(&searcher->answer, searcher->map, &searcher->path,
                          searcher->options.shape, route, error);
}

void wf_searcher_explored(const wf_searcher *searcher, uint8_t *explored) {
    if (searcher->searched && searcher->stage == WF_STAGE_JUMP) {
        wf_jump_explored(&searcher->jump, searcher->map, explored);
    } else if (searcher->searched && searcher->stage == WF_STAGE_MEET) {
        wf_tree_explored(&searcher->meeting.sides[0], explored);
        wf_tree_explored(&searcher->meeting.sides[1], explored);
    } else if (searcher->searched) {
        wf_tree_explored(&searcher->tree, explored);
    }
}
