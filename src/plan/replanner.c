/* The replanner: for each plan, the cheapest way to a right answer. */
#include "base/error.h"
#include "plan/keep.h"
#include "plan/searcher.h"
#include "search/guided.h"
#include "search/lpa.h"

#include <wayfield/replan.h>

enum {
    MOST_SETBACKS = 2,
    LARGEST_REPAIRED_HUB = 1024, /* LPA* looks at all of a node's arcs for each one that rises */
};

typedef enum method { NO_SEARCH, FRESH, GUIDED, LPA } method;

struct wf_replanner {
    const wf_map *map;
    wf_replan_options options;
    wf_node start;
    wf_node goal;

    /* The last plan that was finished, and what is left of its route. */
    bool planned;
    wf_route last;
    uint64_t version;
    wf_trail kept;
    double searched_cost; /* of the best route, when a search last found it */

    /* The plan under way, or else the last. */
    method method;
    bool paused;
    uint64_t paused_version;
    unsigned setbacks; /* times that an edit or a move has overtaken it */
    wf_work work;
    wf_trail found;

    /* The last answer that the caller saw, whose nodes are in one of the two. */
    wf_route shown;
    wf_answer answers[2];
    bool is_news; /* the plan has changed since */

    wf_searcher *searcher;
    wf_guided guided;
    wf_lpa lpa;

    /* Where jump search serves, it often beats any repair. These decide, in node expansions. */
    uint64_t fresh_effort; /* of the last fresh search */
    uint64_t regret;       /* what fresh searches for this goal have cost beyond a guided one */
    uint64_t guide_price;  /* the regret at which to build a guide */
};

wf_replan_options wf_replan_defaults(void) {
    return (wf_replan_options){.route = wf_route_defaults()};
}

wf_status wf_replanner_create(const wf_map *map, wf_node start, wf_node goal,
                              const wf_replan_options *options, wf_replanner **replanner,
                              wf_error *error) {
    *replanner = NULL;
    wf_replan_options chosen = options ? *options : wf_replan_defaults();
    if ((unsigned)chosen.algorithm > WF_REPLAN_FRESH || !(chosen.margin >= 0)) {
        return wf_fail(error, WF_INVALID, "unknown way to replan, or a margin below 0");
    }
    wf_status status = wf_check_node(map, start, "start", error);
    status = status == WF_OK ? wf_check_node(map, goal, "goal", error) : status;
    status = status == WF_OK ? wf_check_route_options(map, &chosen.route, error) : status;
    if (status != WF_OK) {
        return status;
    }
    wf_replanner *made = calloc(1, sizeof *made);
    if (!made || wf_searcher_create(map, &made->searcher, error) != WF_OK) {
        free(made);
        return wf_no_memory(error);
    }
    made->map = map;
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
        free(replanner->kept.points);
        free(replanner->found.points);
        free(replanner->answers[0].nodes);
        free(replanner->answers[1].nodes);
        free(replanner);
    }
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

/* ---- Choosing a method ---- */

/* About what a guided plan costs after a change near the start. */
static uint64_t usual_guided_effort(void) {
    return wf_tile_effort((uint64_t)16 * WF_TILE_CELLS);
}

static method choose_method(wf_replanner *replanner, wf_node goal) {
    const wf_map *map = replanner->map;
    if (replanner->options.algorithm != WF_REPLAN_AUTO) {
        return replanner->options.algorithm == WF_REPLAN_LPA ? LPA : FRESH;
    }
    /* Only LPA* loses none of its work to an edit. */
    if (replanner->setbacks >= MOST_SETBACKS) {
        return LPA;
    }
    if (replanner->planned &&
        (replanner->last.goal != goal || wf_was_storm(map, replanner->version))) {
        replanner->regret = 0;
        return FRESH;
    }
    if (map->kind != WF_GRID) {
        return map->kind == WF_GRAPH && replanner->planned &&
                       wf_most_arcs(map) <= LARGEST_REPAIRED_HUB
                   ? LPA
                   : FRESH;
    }
    if (!wf_jump_suits(map)) {
        return GUIDED;
    }
    /* A guide floods much of the map, which takes many jump searches to pay for. */
    replanner->guide_price =
        replanner->guide_price ? replanner->guide_price : wf_tile_effort(map->node_count) / 2 + 1;
    return replanner->regret >= replanner->guide_price ? GUIDED : FRESH;
}

/* Weighs a finished search, for the choice between jump search and a guide. */
static void learn(wf_replanner *replanner) {
    if (replanner->method == FRESH) {
        uint64_t effort = replanner->fresh_effort = wf_searcher_effort(replanner->searcher);
        replanner->regret += effort > usual_guided_effort() ? effort - usual_guided_effort() : 0;
    } else if (replanner->method == GUIDED && !replanner->guided.exact) {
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
    bool going_on = replanner->paused && replanner->method == FRESH;
    uint64_t before = going_on ? searcher->work.expanded : 0;
    wf_status status = going_on ? wf_searcher_go_on(searcher, options.budget, route)
                                : wf_searcher_start(searcher, replanner->start, &replanner->goal, 1,
                                                    &options, route);
    work->expanded += searcher->work.expanded - before;
    replanner->method = FRESH;
    wf_trail_swap(&replanner->found, &searcher->trail);
    return status;
}

static wf_status repair(wf_replanner *replanner, const wf_route *ends) {
    const wf_map *map = replanner->map;
    wf_trail *found = &replanner->found;
    double max_cost = replanner->options.route.max_cost;
    double bound = wf_scale_bound(&map->scale, max_cost, WF_SEARCH_SLACK);
    wf_status status = WF_OK;
    if (replanner->method == LPA) {
        status =
            wf_lpa_plan(&replanner->lpa, map, ends->start, ends->goal, bound, &replanner->work);
        status = status == WF_OK ? wf_lpa_trace(&replanner->lpa, bound, found) : status;
        if (status == WF_OK) {
            wf_trail_straighten(map, found, SIZE_MAX);
        }
    } else {
        const wf_trail none = {0};
        bool reusable = replanner->last.status == WF_OK && replanner->last.goal == ends->goal;
        status = wf_guided_plan(&replanner->guided, map, ends->start, ends->goal, bound,
                                reusable ? &replanner->kept : &none, &replanner->work, found);
    }
    return status == WF_OK && !wf_trail_is_within(map, found, max_cost) ? WF_NO_PATH : status;
}

/* Leaves any route in `found`. The searcher takes whatever a repair cannot: blocked ends, partial
 * routes, and sums past exact arithmetic. */
static wf_status search(wf_replanner *replanner, wf_route *route) {
    bool ends_open = route->start != WF_NO_NODE && route->goal != WF_NO_NODE;
    if (!ends_open || (replanner->paused && replanner->method == FRESH)) {
        return search_afresh(replanner, route);
    }
    replanner->paused = false;
    replanner->method = choose_method(replanner, route->goal);
    if (replanner->method == FRESH) {
        return search_afresh(replanner, route);
    }
    wf_status status = repair(replanner, route);
    if (status == WF_TOO_LARGE || (status == WF_NO_PATH && replanner->options.route.partial)) {
        return search_afresh(replanner, route);
    }
    return status;
}

/* ---- Planning ---- */

static bool same_end(const wf_trail *a, const wf_trail *b) {
    return wf_same_cell(a->points[a->count - 1], b->points[b->count - 1]);
}

static bool same_trail(const wf_trail *a, const wf_trail *b) {
    return a->count == b->count && memcmp(a->points, b->points, a->count * sizeof *a->points) == 0;
}

/* Whether what is left of a route that no edit has touched is still the best. If so, gives its
 * cost. */
static bool rest_stands(const wf_replanner *replanner, wf_route *route) {
    const wf_map *map = replanner->map;
    /* A route is the best to within a fraction of its whole cost, which says nothing of a last part
     * that is far cheaper, as after a barrier. */
    double cost = wf_trail_cost(map, &replanner->kept);
    bool stands = cost >= 1e-4 * replanner->searched_cost &&
                  cost <= wf_least_rival(map, &replanner->kept, replanner->version) +
                              replanner->options.margin;
    route->cost = stands ? cost : INFINITY;
    return stands;
}

/* Nothing nearer the goal can have come within reach, unless a way has opened or a cost limit now
 * counts from further on. */
static bool partial_stands(const wf_replanner *replanner, wf_route *route) {
    const wf_map *map = replanner->map;
    const wf_route *last = &replanner->last;
    const wf_route_options *options = &replanner->options.route;
    bool edited = replanner->version != map->journal.version;
    if (last->goal != replanner->goal ||
        (options->max_cost < INFINITY && last->start != route->start) ||
        (edited && options->snap > 0) || wf_journal_may_open(&map->journal, replanner->version) ||
        wf_edits_touch(map, &replanner->kept, replanner->version) ||
        !rest_stands(replanner, route)) {
        return false;
    }
    route->goal = last->goal;
    return true;
}

/* Whether the last answer is proved to stand without a search. If it is a route, gives its cost. */
static bool answer_stands(const wf_replanner *replanner, bool on_route, wf_route *route) {
    const wf_map *map = replanner->map;
    const wf_route *last = &replanner->last;
    if (replanner->options.algorithm != WF_REPLAN_AUTO || replanner->paused ||
        !replanner->planned) {
        return false;
    }
    if (last->status == WF_PARTIAL) {
        return on_route && partial_stands(replanner, route);
    }
    if (last->goal != route->goal) {
        return false;
    }
    if (last->status == WF_NO_PATH) {
        return last->start == route->start &&
               !wf_journal_may_open(&map->journal, replanner->version);
    }
    if (!on_route || last->status != WF_OK ||
        wf_edits_touch(map, &replanner->kept, replanner->version)) {
        return false;
    }
    return rest_stands(replanner, route);
}

/* Whether the present route is as good as the one just found, or within the margin of it. If so,
 * its cost replaces that one's. */
static bool prefer_kept(const wf_replanner *replanner, double *cost) {
    const wf_replan_options *options = &replanner->options;
    if (options->algorithm == WF_REPLAN_FRESH && options->margin == 0) {
        return false;
    }
    double kept = wf_trail_cost_now(replanner->map, &replanner->kept);
    bool prefer = kept < INFINITY && kept <= wf_generous(options->route.max_cost) &&
                  kept <= *cost * (1 + 1e-12) + options->margin;
    *cost = prefer ? kept : *cost;
    return prefer;
}

/* Sets the route's status, ends and cost, and leaves its trail in `kept`. Gives whether that
 * changed. */
static bool plan(wf_replanner *replanner, wf_route *route) {
    const wf_map *map = replanner->map;
    const wf_route *last = &replanner->last;
    double snap = replanner->options.route.snap;
    *route = wf_no_route(WF_OK, wf_map_snap(map, replanner->start, snap),
                         wf_map_snap(map, replanner->goal, snap));
    bool had_route = replanner->planned && (last->status == WF_OK || last->status == WF_PARTIAL);
    bool on_route = had_route && route->start != WF_NO_NODE &&
                    wf_trail_start_at(map, &replanner->kept, wf_point_of(map, route->start));
    if (answer_stands(replanner, on_route, route)) {
        replanner->method = NO_SEARCH;
        route->status = last->status;
        return false;
    }
    route->status = search(replanner, route);
    if (route->status != WF_OK && route->status != WF_PARTIAL) {
        return !replanner->planned || route->status != last->status;
    }
    route->cost = replanner->searched_cost = wf_trail_cost(map, &replanner->found);
    if (on_route && route->status == last->status &&
        (same_trail(&replanner->kept, &replanner->found) ||
         (same_end(&replanner->kept, &replanner->found) && prefer_kept(replanner, &route->cost)))) {
        return false;
    }
    wf_trail_swap(&replanner->kept, &replanner->found);
    return true;
}

/* Lists the nodes of a finished plan. Smoothing looks at cells that the trail does not pass, so it
 * is the segments that tell whether a smoothed route has changed. */
static wf_status show(wf_replanner *replanner, wf_route *route, wf_error *error) {
    const wf_route *shown = &replanner->shown;
    wf_shape shape = replanner->options.route.shape;
    wf_answer *answer = &replanner->answers[shown->nodes == replanner->answers[0].nodes];
    wf_status status =
        wf_answer_with(answer, replanner->map, &replanner->kept, shape, route, error);
    if (shape == WF_SMOOTH && route->count && status == shown->status) {
        replanner->is_news = !wf_segments_go_on(&replanner->map->grid, shown, route);
    }
    return status;
}

wf_status wf_replan(wf_replanner *replanner, wf_route *route, bool *changed, wf_error *error) {
    const wf_map *map = replanner->map;
    const wf_route_options *options = &replanner->options.route;
    wf_status status = wf_check_current(map, error);
    status = status == WF_OK ? wf_check_route_options(map, options, error) : status;
    *route = wf_no_route(status, replanner->start, replanner->goal);
    if (status == WF_OK) {
        if (replanner->paused_version != map->journal.version) {
            set_back(replanner);
        }
        replanner->work.expanded = 0;
        wf_work_allow(&replanner->work, options->budget);
        bool differs = plan(replanner, route);
        route->expanded = replanner->work.expanded;
        replanner->paused = route->status == WF_OUT_OF_BUDGET;
        replanner->paused_version = map->journal.version;
        if (!replanner->paused && !wf_failed(route->status)) {
            replanner->guided.paused = false;
            replanner->planned = true;
            replanner->setbacks = 0;
            replanner->is_news |= differs;
            replanner->last = *route;
            replanner->version = map->journal.version;
            learn(replanner);
        }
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
    const wf_guided *guided = &replanner->guided;
    if (replanner->method == FRESH) {
        wf_searcher_explored(replanner->searcher, explored);
    } else if (replanner->method == GUIDED) {
        wf_flood_explored(guided->ahead.ready ? &guided->ahead : &guided->guide, explored);
    }
    for (size_t i = 0; replanner->method == LPA && i < replanner->lpa.reached_count; i++) {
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
