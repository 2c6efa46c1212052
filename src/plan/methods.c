/* The searches behind a plan. */
#include "plan/replanner.h"

static wf_method choose_method(wf_replanner *replanner, wf_node goal) {
    if (replanner->options.algorithm != WF_REPLAN_AUTO) {
        return replanner->options.algorithm == WF_REPLAN_LPA ? WF_BY_LPA : WF_BY_FRESH;
    }
    const wf_incumbent *incumbent = &replanner->incumbent;
    wf_situation situation = {.follows_plan = incumbent->planned, .setbacks = replanner->setbacks};
    situation.is_new_task =
        incumbent->planned &&
        (incumbent->last.goal != goal || wf_too_much_changed(replanner->map, incumbent->version));
    return wf_choose_method(replanner->map, situation, &replanner->ledger);
}

void wf_replanner_learn(wf_replanner *replanner) {
    replanner->ledger.effort +=
        (uint64_t)wf_hierarchy_saving(replanner->map, (double)replanner->work.expanded);
    if (replanner->method == WF_BY_FRESH) {
        wf_note_fresh_plan(&replanner->ledger, wf_searcher_effort(replanner->searcher));
    } else if (replanner->method == WF_BY_GUIDED && !replanner->guided.exact) {
        wf_note_guided_plan(&replanner->ledger, replanner->work.expanded);
    }
}

static wf_status search_afresh(wf_replanner *replanner, wf_route *route) {
    wf_searcher *searcher = replanner->searcher;
    wf_work *work = &replanner->work;
    wf_route_options options = replanner->options.route;
    options.budget = work->limit > work->expanded ? work->limit - work->expanded : 1;
    if (replanner->ledger.has_hierarchy) {
        options.algorithm = WF_HIERARCHY;
    }
    bool going_on = replanner->paused && replanner->method == WF_BY_FRESH;
    uint64_t before = going_on ? searcher->work.expanded : 0;
    wf_status status = going_on ? wf_searcher_go_on(searcher, options.budget, route)
                                : wf_searcher_start(searcher, replanner->start, &replanner->goal, 1,
                                                    &options, route);
    work->expanded += searcher->work.expanded - before;
    replanner->method = WF_BY_FRESH;
    wf_path_swap(&replanner->found, &searcher->path);
    return status;
}

static wf_status repair(wf_replanner *replanner, const wf_route *ends) {
    const wf_map *map = replanner->map;
    wf_path *found = &replanner->found;
    const wf_route_options *options = &replanner->options.route;
    double bound = wf_scale_bound(&map->scale, wf_search_limit(map, options), WF_SEARCH_SLACK);
    wf_status status = WF_OK;
    if (replanner->method == WF_BY_LPA) {
        status =
            wf_lpa_plan(&replanner->lpa, map, ends->start, ends->goal, bound, &replanner->work);
        if (status == WF_OK) {
            status = wf_lpa_trace(&replanner->lpa, bound, found);
        }
        if (status == WF_OK) {
            wf_path_straighten(map, found, SIZE_MAX);
        }
    } else {
        const wf_path none = {0};
        bool reusable = replanner->incumbent.last.status == WF_OK &&
                        replanner->incumbent.last.goal == ends->goal;
        status =
            wf_guided_plan(&replanner->guided, map, ends->start, ends->goal, bound,
                           reusable ? &replanner->incumbent.path : &none, &replanner->work, found);
    }
    return status == WF_OK ? wf_check_limit(map, found, options) : status;
}

static bool may_wait_for_hierarchy(const wf_replan_options *options) {
    return options->algorithm == WF_REPLAN_AUTO && options->route.algorithm == WF_AUTO &&
           options->route.budget == 0;
}

/* The searcher takes whatever a repair cannot: blocked ends, ends that were snapped into a pocket,
 * partial routes, and sums past exact arithmetic. */
wf_status wf_replanner_search(wf_replanner *replanner, wf_route *route) {
    bool ends_open = route->start != WF_NO_NODE && route->goal != WF_NO_NODE;
    if (!ends_open || (replanner->paused && replanner->method == WF_BY_FRESH)) {
        return search_afresh(replanner, route);
    }
    replanner->paused = false;
    if (may_wait_for_hierarchy(&replanner->options) &&
        !wf_consider_hierarchy(replanner->map, &replanner->ledger)) {
        return WF_NO_MEMORY;
    }
    replanner->method = choose_method(replanner, route->goal);
    if (replanner->method == WF_BY_FRESH) {
        return search_afresh(replanner, route);
    }
    wf_status status = repair(replanner, route);
    const wf_ends *ends = &replanner->searcher->ends;
    bool goes_on = replanner->options.route.partial || (ends->moved && !ends->by_regions);
    if (status == WF_TOO_LARGE || (status == WF_NO_PATH && goes_on)) {
        return search_afresh(replanner, route);
    }
    return status;
}
