/* A route query: its ends, the engines that it goes through, and what to do when there is no route.
 */
#include "plan/searcher.h"

#include "base/error.h"
#include "base/memory.h"

wf_status wf_searcher_create(const wf_map *map, wf_searcher **searcher, wf_error *error) {
    wf_searcher *made = wf_calloc(1, sizeof *made);
    bool whole = made;
    for (size_t i = 0; whole && wf_engines[i]; i++) {
        made->memories[i] = wf_calloc(1, wf_engines[i]->size);
        whole = made->memories[i];
    }
    if (!whole) {
        wf_searcher_free(made);
        *searcher = NULL;
        return wf_no_memory(error);
    }
    made->map = map;
    *searcher = made;
    return WF_OK;
}

void wf_searcher_free(wf_searcher *searcher) {
    if (!searcher) {
        return;
    }
    for (size_t i = 0; wf_engines[i]; i++) {
        if (searcher->memories[i]) {
            wf_engines[i]->release(searcher->memories[i]);
            wf_free(searcher->memories[i]);
        }
    }
    wf_partial_engine.release(&searcher->partial);
    wf_reachability_release(&searcher->reachability);
    wf_ends_release(&searcher->ends);
    wf_free(searcher->path.legs);
    wf_free(searcher->answer.nodes);
    wf_free(searcher);
}

static void *memory_of(const wf_searcher *searcher, const wf_engine *engine) {
    size_t index = 0;
    while (wf_engines[index] != engine) {
        assert(wf_engines[index]);
        index++;
    }
    return searcher->memories[index];
}

static bool is_partial(const wf_searcher *searcher) {
    return searcher->choice.first == &wf_partial_engine;
}

static const wf_engine *tree_engine(const wf_searcher *searcher) {
    return wf_choose_tree(searcher->map, searcher->options.algorithm);
}

uint64_t wf_searcher_effort(const wf_searcher *searcher) {
    const wf_engine *engine = is_partial(searcher) ? tree_engine(searcher) : searcher->choice.first;
    return engine ? wf_engine_effort(engine, searcher->work.expanded) : 0;
}

/* ---- One search ---- */

static wf_query query_of(const wf_searcher *searcher) {
    const wf_ends *ends = &searcher->ends;
    return (wf_query){searcher->map, ends->start, ends->goals, ends->goal_count,
                      wf_search_limit(searcher->map, &searcher->options)};
}

/* These give WF_OK or WF_NO_MEMORY. */
static wf_status begin_with(wf_searcher *searcher, wf_engine_choice choice, void *memory,
                            const wf_query *query) {
    searcher->choice = choice;
    searcher->limit = query->max_cost;
    searcher->search = choice.first->begin(memory, query) ? memory : NULL;
    return searcher->search ? WF_OK : WF_NO_MEMORY;
}

static wf_status switch_to(wf_searcher *searcher, const wf_engine *engine) {
    wf_query query = query_of(searcher);
    return begin_with(searcher, (wf_engine_choice){.first = engine}, memory_of(searcher, engine),
                      &query);
}

static wf_status begin_partial(wf_searcher *searcher) {
    const wf_ends *ends = &searcher->ends;
    wf_partial *partial = &searcher->partial;
    partial->kind = tree_engine(searcher)->tree;
    partial->tree = memory_of(searcher, tree_engine(searcher));
    wf_query query = {searcher->map, ends->start, ends->asked_goals, ends->asked_count,
                      searcher->options.max_cost};
    return begin_with(searcher, (wf_engine_choice){.first = &wf_partial_engine}, partial, &query);
}

static wf_status run_search(wf_searcher *searcher) {
    wf_engine_choice choice = searcher->choice;
    wf_work *work = &searcher->work;
    if (choice.second) {
        wf_work brief = wf_work_until(work, choice.first_work);
        wf_status status = choice.first->run(searcher->search, &brief);
        work->expanded = brief.expanded;
        if (status != WF_OUT_OF_BUDGET || work->expanded < choice.first_work) {
            return status;
        }
        if (switch_to(searcher, choice.second) != WF_OK) {
            return WF_NO_MEMORY;
        }
    }
    return searcher->choice.first->run(searcher->search, work);
}

static void note_failure(wf_searcher *searcher) {
    const wf_engine *engine = searcher->choice.first;
    bool complete = searcher->options.max_cost == INFINITY && !searcher->edited;
    const wf_tree *tree =
        complete && engine->exhausted ? engine->exhausted(searcher->search) : NULL;
    wf_reachability_note_failure(&searcher->reachability, searcher->map,
                                 wf_searcher_effort(searcher), tree);
}

/* Takes the path of a search that has run, and names the route's goal. */
static wf_status take_path(wf_searcher *searcher, wf_route *route) {
    const wf_ends *ends = &searcher->ends;
    wf_path *path = &searcher->path;
    wf_status status = searcher->choice.first->route(searcher->search, path);
    if (status == WF_NO_PATH) {
        note_failure(searcher);
    }
    if (status != WF_OK) {
        return status;
    }
    assert(wf_path_start(path) == ends->start);
    wf_path_straighten(searcher->map, path, SIZE_MAX);
    if (is_partial(searcher)) {
        route->goal_index = searcher->partial.goal_index;
        route->goal = ends->asked_goals[route->goal_index];
        return WF_PARTIAL;
    }
    status = wf_check_limit(searcher->map, path, &searcher->options);
    if (status == WF_OK && searcher->choice.first->cost) {
        route->cost = searcher->choice.first->cost(searcher->search);
        assert(route->cost == wf_path_cost(searcher->map, path));
    }
    if (status == WF_OK) {
        route->goal = wf_path_end(path);
        while (ends->snapped[route->goal_index] != route->goal) {
            route->goal_index++;
        }
    }
    return status;
}

/* ---- From search to search ---- */

/* Begins the first search between ends that are settled, unless the answer is plain without. */
static wf_status begin_query(wf_searcher *searcher) {
    const wf_map *map = searcher->map;
    const wf_ends *ends = &searcher->ends;
    searcher->version = map->journal.version;
    searcher->scale = map->scale;
    searcher->search = NULL;
    searcher->edited = false;
    if (ends->start == WF_NO_NODE) {
        return WF_START_BLOCKED;
    }
    if (ends->goal_count == 0) {
        return WF_GOAL_BLOCKED;
    }
    if (wf_reachability_rules_out(&searcher->reachability, map, ends->start, ends->goals,
                                  ends->goal_count)) {
        return WF_NO_PATH;
    }
    wf_query query = query_of(searcher);
    wf_engine_choice choice = wf_choose_engine(&query, searcher->options.algorithm);
    return begin_with(searcher, choice, memory_of(searcher, choice.first), &query);
}

/* An edit that a partial search went on past may have opened the way to a goal after all. */
static bool reaches_goal(const wf_searcher *searcher) {
    const wf_tree *tree = searcher->partial.tree;
    bool reached = false;
    for (size_t i = 0; searcher->edited && i < searcher->ends.goal_count; i++) {
        reached |= wf_tree_g(tree, searcher->ends.goals[i]) < tree->bound;
    }
    return reached;
}

/* Given how a search ended, begins the next and gives how that began. False if there is none. */
static bool begin_next(wf_searcher *searcher, wf_status *status) {
    bool again = *status == WF_PARTIAL && reaches_goal(searcher);
    if (*status == WF_NO_PATH && !wf_ends_reconsider(&searcher->ends, searcher->map, &again)) {
        *status = WF_NO_MEMORY;
        return false;
    }
    if (again) {
        *status = begin_query(searcher);
        return true;
    }
    if (searcher->options.partial && (*status == WF_NO_PATH || *status == WF_GOAL_BLOCKED)) {
        *status = begin_partial(searcher);
        return true;
    }
    return false;
}

/* Runs searches until one gives the answer or the budget is spent. `status` is that of the query so
 * far, WF_OK while a search is under way. */
static wf_status advance(wf_searcher *searcher, wf_status status, wf_route *route) {
    const wf_ends *ends = &searcher->ends;
    do {
        bool one_goal = ends->asked_count == 1 && ends->goal_count == 1;
        *route = wf_no_route(status, ends->start == WF_NO_NODE ? ends->asked_start : ends->start,
                             one_goal ? ends->goals[0] : ends->asked_goals[0]);
        if (status == WF_OK) {
            status = run_search(searcher);
        }
        if (status == WF_OK) {
            status = take_path(searcher, route);
        }
    } while (begin_next(searcher, &status));
    searcher->paused = status == WF_OUT_OF_BUDGET;
    route->expanded = searcher->work.expanded;
    route->status = status;
    return status;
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
    if (map->scale.epoch != searcher->scale.epoch) {
        return true;
    }
    /* A partial search has no heuristic, and its limit does not depend on the map. */
    if (!is_partial(searcher) && (map->scale.estimate_epoch != searcher->scale.estimate_epoch ||
                                  wf_search_limit(map, &searcher->options) > searcher->limit)) {
        return true;
    }
    const wf_engine *engine = searcher->choice.first;
    return engine->is_untouched && !engine->is_untouched(searcher->search, searcher->version);
}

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
    bool can_go_on = searcher->choice.first->is_untouched && !searcher->choice.second;
    return can_go_on ? WF_OK : switch_to(searcher, tree_engine(searcher));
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
    if (status == WF_OK) {
        status = wf_check_current(map, error);
    }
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
    if (searcher->search) {
        searcher->choice.first->explored(searcher->search, explored);
    }
}
