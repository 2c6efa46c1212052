/* The searches behind a plan, and the choice between them. */
#include "plan/replanner.h"

enum {
    MOST_SETBACKS = 2,
    LARGEST_REPAIRED_HUB = 1024, /* LPA* looks at all of a node's arcs for each one that rises */
};

/* ---- Choosing a method ---- */

/* About what a guided plan costs after a change near the start. */
static uint64_t usual_guided_effort(void) {
    return wf_tile_effort((uint64_t)16 * WF_TILE_CELLS);
}

static wf_method choose_method(wf_replanner *replanner, wf_node goal) {
    const wf_map *map = replanner->map;
    if (replanner->options.algorithm != WF_REPLAN_AUTO) {
        return replanner->options.algorithm == WF_REPLAN_LPA ? WF_BY_LPA : WF_BY_FRESH;
    }
    /* Only LPA* loses none of its work to an edit. */
    if (replanner->setbacks >= MOST_SETBACKS) {
        return WF_BY_LPA;
    }
    if (replanner->kept.planned &&
        (replanner->kept.last.goal != goal || wf_was_storm(map, replanner->kept.version))) {
        replanner->regret = 0;
        return WF_BY_FRESH;
    }
    if (map->kind != WF_GRID) {
        bool repairs = map->kind == WF_GRAPH && wf_most_arcs(map) <= LARGEST_REPAIRED_HUB;
        return repairs && replanner->kept.planned ? WF_BY_LPA : WF_BY_FRESH;
    }
    if (!wf_jump_suits(map)) {
        return WF_BY_GUIDED;
    }
    /* A guide trees much of the map, which takes many jump searches to pay for. */
    replanner->guide_price =
        replanner->guide_price ? replanner->guide_price : wf_tile_effort(map->node_count) / 2 + 1;
    return replanner->regret >= replanner->guide_price ? WF_BY_GUIDED : WF_BY_FRESH;
}

void wf_replanner_learn(wf_replanner *replanner) {
    if (replanner->method == WF_BY_FRESH) {
        uint64_t effort = replanner->fresh_effort = wf_searcher_effort(replanner->searcher);
        replanner->regret += effort > usual_guided_effort() ? effort - usual_guided_effort() : 0;
    } else if (replanner->method == WF_BY_GUIDED && !replanner->guided.exact) {
        /* Savings build up to twice the price, and losses use them up. */
        uint64_t most = 2 * replanner->guide_price;
        uint64_t credit = replanner->regret + replanner->fresh_effort;
        uint64_t effort = wf_tile_effort(replanner->work.expanded);
        credit = credit > effort ? credit - effort : 0;
        replanner->regret = credit < most ? credit : most;
        if (replanner->regret < replanner->guide_price) {
            replanner->regret = 0;
            replanner->guide_price = most < UINT32_MAX ? 2 * most : most;
        }
    }
}

/* ---- Searching ---- */

static wf_status search_afresh(wf_replanner *replanner, wf_route *route) {
    wf_searcher *searcher = replanner->searcher;
    wf_work *work = &replanner->work;
    wf_route_options options = replanner->options.route;
    options.budget = work->limit > work->expanded ? work->limit - work->expanded : 1;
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
        status = status == WF_OK ? wf_lpa_trace(&replanner->lpa, bound, found) : status;
        if (status == WF_OK) {
            wf_path_straighten(map, found, SIZE_MAX);
        }
    } else {
        const wf_path none = {0};
        bool reusable =
            replanner->kept.last.status == WF_OK && replanner->kept.last.goal == ends->goal;
        status = wf_guided_plan(&replanner->guided, map, ends->start, ends->goal, bound,
                                reusable ? &replanner->kept.path : &none, &replanner->work, found);
    }
    return status == WF_OK ? wf_check_limit(map, found, options) : status;
}

/* The searcher takes whatever a repair cannot: blocked ends, ends that were snapped into a pocket,
 * partial routes, and sums past exact arithmetic. */
wf_status wf_replanner_search(wf_replanner *replanner, wf_route *route) {
    bool ends_open = route->start != WF_NO_NODE && route->goal != WF_NO_NODE;
    if (!ends_open || (replanner->paused && replanner->method == WF_BY_FRESH)) {
        return search_afresh(replanner, route);
    }
    replanner->paused = false;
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
