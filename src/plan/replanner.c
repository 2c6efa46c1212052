/* The replanner: for each plan, the cheapest way to a right answer. */
#include "plan/replanner.h"

#include "base/error.h"
#include "base/memory.h"
#include "map/graph/stops.h"

wf_replan_options wf_replan_defaults(void) {
    return (wf_replan_options){.route = wf_route_defaults()};
}

wf_status wf_replanner_create(const wf_map *map, wf_node start, wf_node goal,
                              const wf_replan_options *options, wf_replanner **replanner,
                              wf_error *error) {
    *replanner = NULL;
    wf_replan_options chosen = options ? *options : wf_replan_defaults();
    if ((unsigned)chosen.algorithm > WF_REPLAN_HIERARCHY || !(chosen.margin >= 0)) {
        return wf_fail(error, WF_INVALID, "unknown way to replan, or a margin below 0");
    }
    if (chosen.from_goal && chosen.algorithm != WF_REPLAN_LPA) {
        return wf_fail(error, WF_INVALID, "--from-goal needs --algorithm lpa");
    }
    if (chosen.algorithm == WF_REPLAN_HIERARCHY) {
        chosen.algorithm = WF_REPLAN_FRESH;
        chosen.route.algorithm = WF_HIERARCHY;
    }
    wf_status status = wf_check_node(map, start, "start", error);
    if (status == WF_OK) {
        status = wf_check_node(map, goal, "goal", error);
    }
    if (status == WF_OK) {
        status = wf_check_route_options(map, &chosen.route, error);
    }
    if (status != WF_OK) {
        return status;
    }
    wf_replanner *made = wf_calloc(1, sizeof *made);
    if (!made || wf_searcher_create(map, &made->searcher, error) != WF_OK) {
        wf_free(made);
        return wf_no_memory(error);
    }
    made->map = map;
    made->node_count = map->node_count;
    made->options = chosen;
    made->start = start;
    made->goal = goal;
    made->lpa.from_goal = chosen.from_goal || chosen.algorithm == WF_REPLAN_AUTO;
    *replanner = made;
    return WF_OK;
}

void wf_replanner_free(wf_replanner *replanner) {
    if (replanner) {
        wf_searcher_free(replanner->searcher);
        wf_guided_release(&replanner->guided);
        wf_lpa_release(&replanner->lpa);
        wf_free(replanner->incumbent.path.legs);
        wf_free(replanner->found.legs);
        wf_free(replanner->answers[0].nodes);
        wf_free(replanner->answers[1].nodes);
        wf_free(replanner);
    }
}

static wf_status refuse_graph(wf_error *error) {
    return wf_fail(error, WF_INVALID, "the graph is not the replanner's with more stops");
}

/* Exchanges the two, but for the answers, to which the caller's routes still point. */
static void take_over(wf_replanner *replanner, wf_replanner *made) {
    wf_replanner old = *replanner;
    *replanner = *made;
    *made = old;
    replanner->shown = old.shown;
    replanner->is_news = old.is_news;
    for (int i = 0; i < 2; i++) {
        replanner->answers[i] = old.answers[i];
        made->answers[i].nodes = NULL;
    }
}

wf_status wf_replanner_carry_over(wf_replanner *replanner, const wf_map *graph, wf_error *error) {
    if (!wf_map_has_adjacency(graph) || graph->node_count < replanner->node_count ||
        wf_first_stop(graph) > replanner->node_count) {
        return refuse_graph(error);
    }
    wf_replanner *made = NULL;
    wf_status status = wf_replanner_create(graph, replanner->start, replanner->goal,
                                           &replanner->options, &made, error);
    if (!made) {
        return status;
    }
    status = wf_incumbent_carry_over(&replanner->incumbent, graph, replanner->node_count,
                                     &made->incumbent);
    if (status == WF_OK) {
        take_over(replanner, made);
    } else {
        status = status == WF_INVALID ? refuse_graph(error) : wf_no_memory(error);
    }
    wf_replanner_free(made);
    return status;
}

static void set_back(wf_replanner *replanner) {
    replanner->setbacks += replanner->paused;
    replanner->paused = false;
}

static wf_status set_end(wf_replanner *replanner, wf_node *end, wf_node node, const char *role,
                         wf_error *error) {
    wf_status status = wf_check_node(replanner->map, node, role, error);
    if (status == WF_OK && *end != node) {
        *end = node;
        set_back(replanner);
    }
    return status;
}

wf_status wf_replanner_set_start(wf_replanner *replanner, wf_node start, wf_error *error) {
    return set_end(replanner, &replanner->start, start, "start", error);
}

wf_status wf_replanner_set_goal(wf_replanner *replanner, wf_node goal, wf_error *error) {
    return set_end(replanner, &replanner->goal, goal, "goal", error);
}

void wf_replanner_set_budget(wf_replanner *replanner, uint64_t budget) {
    replanner->options.route.budget = budget;
}

/* Sets the route's ends, with WF_NO_NODE for one that is blocked. False when memory runs out. */
static bool snap_ends(wf_replanner *replanner, wf_route *route) {
    wf_ends *ends = &replanner->searcher->ends;
    bool changed = false;
    /* A paused search looks after its own ends, and must see them change. */
    bool searching = replanner->paused && replanner->method == WF_BY_FRESH;
    bool settled = searching || (wf_ends_ask(ends, replanner->start, &replanner->goal, 1,
                                             replanner->options.route.snap) &&
                                 wf_ends_settle(ends, replanner->map, &changed));
    *route = settled ? wf_no_route(WF_OK, ends->start, ends->snapped[0])
                     : wf_no_route(WF_NO_MEMORY, replanner->start, replanner->goal);
    return settled;
}

/* Sets the route's status, ends and cost, and leaves its path in `incumbent`. Gives whether that
 * changed. */
static bool plan(wf_replanner *replanner, wf_route *route) {
    const wf_map *map = replanner->map;
    const wf_replan_options *options = &replanner->options;
    wf_incumbent *incumbent = &replanner->incumbent;
    if (!snap_ends(replanner, route)) {
        return false;
    }
    wf_node start = route->start;
    bool on_route = wf_incumbent_advance(incumbent, map, start);
    if (options->algorithm == WF_REPLAN_AUTO && !replanner->paused &&
        wf_incumbent_stands(incumbent, map, options, replanner->goal, on_route, route)) {
        replanner->method = WF_BY_PROOF;
        return false;
    }
    route->status = wf_replanner_search(replanner, route);
    if (route->status != WF_OK && route->status != WF_PARTIAL) {
        return !incumbent->planned || route->status != incumbent->last.status;
    }
    route->cost = incumbent->searched_cost = wf_path_cost(map, &replanner->found);
    if (on_route && route->start == start &&
        wf_incumbent_will_do(incumbent, map, options, &replanner->found, route)) {
        return false;
    }
    wf_path_swap(&incumbent->path, &replanner->found);
    return true;
}

/* Lists the nodes of a finished plan. Smoothing looks at cells that the path does not pass, so it
 * is the segments that tell whether a smoothed route has changed. */
static wf_status show(wf_replanner *replanner, wf_route *route, wf_error *error) {
    const wf_route *shown = &replanner->shown;
    wf_shape shape = replanner->options.route.shape;
    bool first_is_shown = shown->nodes == replanner->answers[0].nodes;
    wf_answer *answer = &replanner->answers[first_is_shown ? 1 : 0];
    wf_status status =
        wf_answer_with(answer, replanner->map, &replanner->incumbent.path, shape, route, error);
    if (shape == WF_SMOOTH && route->count && status == shown->status) {
        replanner->is_news = !wf_segments_go_on(&replanner->map->grid, shown, route);
    }
    return status;
}

/* Whether edits during a pause have undone the work of the plan under way. */
static bool is_overtaken(const wf_replanner *replanner) {
    return replanner->paused && replanner->paused_version != replanner->map->journal.version &&
           (replanner->method != WF_BY_FRESH || wf_searcher_is_overtaken(replanner->searcher));
}

/* Works on the plan for one budget, and makes it the incumbent if that finishes it. */
static void work_on_plan(wf_replanner *replanner, wf_route *route) {
    uint64_t version = replanner->map->journal.version;
    if (is_overtaken(replanner)) {
        set_back(replanner);
    }
    replanner->work.expanded = 0;
    wf_work_allow(&replanner->work, replanner->options.route.budget);
    bool differs = plan(replanner, route);
    route->expanded = replanner->work.expanded;
    replanner->paused = route->status == WF_OUT_OF_BUDGET;
    replanner->paused_version = version;
    if (replanner->paused || wf_failed(route->status)) {
        return;
    }
    replanner->guided.paused = false;
    replanner->setbacks = 0;
    replanner->is_news |= differs;
    replanner->incumbent.planned = true;
    replanner->incumbent.is_carried_over = false;
    replanner->incumbent.last = *route;
    replanner->incumbent.version = version;
    wf_replanner_learn(replanner);
}

wf_status wf_replan(wf_replanner *replanner, wf_route *route, bool *changed, wf_error *error) {
    wf_status status = wf_check_current(replanner->map, error);
    if (status == WF_OK) {
        status = wf_check_route_options(replanner->map, &replanner->options.route, error);
    }
    *route = wf_no_route(status, replanner->start, replanner->goal);
    if (status == WF_OK) {
        work_on_plan(replanner, route);
        status = show(replanner, route, error);
    }
    bool answered = status != WF_OUT_OF_BUDGET && !wf_failed(status);
    if (changed) {
        *changed = answered && replanner->is_news;
    }
    if (answered) {
        replanner->shown = *route;
        replanner->is_news = false;
    }
    return status;
}

void wf_replanner_explored(const wf_replanner *replanner, uint8_t *explored) {
    if (replanner->method == WF_BY_FRESH) {
        wf_searcher_explored(replanner->searcher, explored);
    } else if (replanner->method == WF_BY_GUIDED) {
        wf_guided_explored(&replanner->guided, explored);
    }
    for (size_t i = 0; replanner->method == WF_BY_LPA && i < replanner->lpa.reached_count; i++) {
        explored[replanner->lpa.reached[i]] = 1;
    }
}

wf_status wf_replanner_estimates(const wf_replanner *replanner, wf_node node,
                                 wf_estimates *estimates, wf_error *error) {
    if (replanner->options.algorithm != WF_REPLAN_LPA) {
        return wf_fail(error, WF_UNSUPPORTED, "only LPA* keeps g and rhs");
    }
    wf_status status = wf_check_node(replanner->map, node, "node", error);
    if (status == WF_OK) {
        const wf_lpa *lpa = &replanner->lpa;
        *estimates =
            (wf_estimates){wf_scale_cost(&lpa->scale, wf_lpa_g(lpa, node)),
                           wf_scale_cost(&lpa->scale, wf_lpa_rhs(lpa, node)), lpa->from_goal};
    }
    return status;
}
