/* Stories of edits and moves. */
#include "scenario.h"

#include <string.h>

enum { FOLLOWERS = 5 };

typedef struct story {
    model map;
    model before; /* the latest batch of edits */
    wf_map *built;
    wf_node start;
    wf_node goal;
    wf_route_options options;
    wf_route route; /* the first follower's */
} story;

static story present;

static void edit_or_undo(story *s) {
    uint64_t version = wf_map_describe(s->built).version;
    bool preview = below(8) == 0;
    if (preview) {
        s->before = s->map;
    }
    wf_map_checkpoint(s->built);
    for (int edits = below(30) ? below(4) : 90; edits > 0; edits--) {
        int where = below(12);
        wf_node near = where == 0                    ? s->start
                       : where == 1                  ? s->goal
                       : where < 7 && s->route.count ? s->route.nodes[below((int)s->route.count)]
                                                     : WF_NO_NODE;
        random_edit(&s->map, s->built, near);
    }
    if (preview && wf_map_describe(s->built).version != version) {
        assert_int_equal(wf_map_undo(s->built, NULL), WF_OK);
        s->map = s->before;
    }
}

static void move_ends(story *s) {
    int move = below(20);
    if (move < 8 && s->route.count > 1) {
        s->start = s->route.nodes[1 + below(s->route.count > 3 ? 3 : 1)];
    } else if (move == 8 || (move < 12 && !is_open(&s->map, s->start))) {
        s->start = random_node(&s->map);
    } else if (move == 12 || (move < 16 && !is_open(&s->map, s->goal))) {
        s->goal = random_node(&s->map);
    }
}

static void check_same(const story *s, const wf_route *route, const wf_route *best, double margin) {
    assert_int_equal(route->status, best->status);
    assert_int_equal(route->start, best->start);
    assert_int_equal(route->goal, best->goal);
    if (route->count) {
        check_steps(&s->map, route);
        assert_close(fmax(route->cost - margin, best->cost), best->cost);
        assert_close(fmin(route->cost, best->cost), best->cost);
    }
}

/* The reference knows no options. With them a new searcher stands in, which has tests of its own.
 */
static void check_first(const story *s, const wf_route *route) {
    if (!s->options.partial && s->options.snap == 0 && s->options.max_cost == INFINITY) {
        check_route(&s->map, route, s->start, s->goal);
        return;
    }
    wf_searcher *searcher = NULL;
    wf_route best;
    assert_int_equal(wf_searcher_create(s->built, &searcher, NULL), WF_OK);
    wf_find_route(searcher, s->start, s->goal, &s->options, &best, NULL);
    check_same(s, route, &best, 0);
    wf_searcher_free(searcher);
}

static void check_follower(story *s, wf_replanner *follower, double margin, bool first) {
    assert_int_equal(wf_replanner_set_start(follower, s->start, NULL), WF_OK);
    assert_int_equal(wf_replanner_set_goal(follower, s->goal, NULL), WF_OK);
    wf_route route;
    /* Now and then a plan is left unfinished, to be taken up after the next edits. */
    while (wf_replan(follower, &route, NULL, NULL) == WF_OUT_OF_BUDGET) {
        if (below(50) == 0) {
            return;
        }
    }
    if (first) {
        check_first(s, &route);
        s->route = route;
    } else {
        check_same(s, &route, &s->route, margin);
    }
}

long play_replanning(int side, int turns, bool with_options) {
    story *s = &present;
    random_map(&s->map, side);
    s->built = build(&s->map);
    s->start = random_node(&s->map);
    s->goal = random_node(&s->map);
    s->route.count = 0;
    s->options = wf_route_defaults();
    if (with_options) {
        bool placed = s->map.kind == WF_GRID || s->map.has_positions;
        s->options.partial = placed && below(3);
        s->options.snap = placed && below(2) ? 4 * unit() : 0;
        s->options.max_cost = below(2) ? INFINITY : 100 * unit();
    }
    wf_replanner *followers[FOLLOWERS];
    double margins[FOLLOWERS];
    for (int i = 0; i < FOLLOWERS; i++) {
        wf_replan_options options = wf_replan_defaults();
        options.algorithm = (wf_replan_algorithm)(i % 3);
        options.route = s->options;
        options.from_goal = below(2) && options.algorithm == WF_REPLAN_LPA;
        options.route.budget = i >= 2 && below(2) ? 1 + (uint64_t)below(500) : 0;
        options.margin = margins[i] = i >= 3 && below(2) ? 3 : 0;
        assert_int_equal(
            wf_replanner_create(s->built, s->start, s->goal, &options, &followers[i], NULL), WF_OK);
    }
    for (int turn = 0; turn < turns; turn++) {
        for (int i = 0; i < FOLLOWERS; i++) {
            check_follower(s, followers[i], margins[i], i == 0);
        }
        move_ends(s);
        edit_or_undo(s);
    }
    for (int i = 0; i < FOLLOWERS; i++) {
        wf_replanner_free(followers[i]);
    }
    wf_map_free(s->built);
    return (long)turns * FOLLOWERS;
}

static void check_ways_back(const model *map, wf_field *field, const wf_node *sources,
                            const double *start_costs, bool reverse, const double *costs) {
    static wf_node next[MODEL_NODES];
    static uint32_t nearest[MODEL_NODES];
    if (wf_field_directions(field, next, NULL) == WF_TOO_LARGE) {
        assert_true(wf_field_summarize(field).max > 1e5);
        return;
    }
    assert_int_equal(wf_field_nearest(field, nearest, NULL), WF_OK);
    for (wf_node node = 0; node < map->count; node++) {
        assert_int_equal(next[node], wf_field_next(field, node));
        if (costs[node] == INFINITY) {
            assert_true(next[node] == WF_NO_NODE && nearest[node] == UINT32_MAX);
        } else if (next[node] == node) {
            assert_int_equal(sources[nearest[node]], node);
            assert_close(costs[node], start_costs[nearest[node]]);
        } else {
            double step =
                reverse ? step_cost(map, node, next[node]) : step_cost(map, next[node], node);
            assert_close(costs[next[node]] + step, costs[node]);
            assert_int_equal(nearest[node], nearest[next[node]]);
        }
    }
    wf_node node = random_node(map);
    wf_route route;
    if (wf_field_route(field, node, WF_CELLS, &route, NULL) == WF_OK) {
        assert_int_equal(reverse ? route.start : route.goal, node);
        assert_int_equal(reverse ? route.goal : route.start, sources[nearest[node]]);
        if (start_costs[nearest[node]] == 0) {
            check_steps(map, &route);
        }
    }
    assert_close(route.cost, costs[node]);
}

void play_field(int side, int turns) {
    static double expected[MODEL_NODES];
    static double costs[MODEL_NODES];
    story *s = &present;
    random_map(&s->map, side);
    s->built = build(&s->map);
    s->route.count = 0;
    wf_node sources[4] = {0};
    size_t count = 1 + (size_t)below(4);
    for (size_t i = 0; i < count; i++) {
        sources[i] = random_node(&s->map);
    }
    s->start = s->goal = sources[0];
    wf_field_options options = wf_field_defaults();
    options.direction = (wf_direction)below(2);
    options.max_cost = below(3) ? INFINITY : 100 * unit();
    double start_costs[4] = {0};
    if (below(2)) {
        sources[count - 1] = below(4) ? sources[count - 1] : sources[0];
        for (size_t i = 0; i < count; i++) {
            start_costs[i] = random_start_cost(&s->map);
        }
        options.start_costs = start_costs;
    }
    bool reverse = options.direction == WF_TO;
    wf_field *field = NULL;
    assert_int_equal(wf_field_create(s->built, &field, NULL), WF_OK);
    wf_status status = wf_field_compute(field, sources, count, &options, NULL);
    for (int turn = 0; turn < turns; turn++) {
        dijkstra_with_starts(&s->map, sources, start_costs, count, reverse, expected);
        wf_field_distances(field, costs);
        size_t reached = 0;
        for (wf_node node = 0; node < s->map.count; node++) {
            assert_close_within(costs[node], expected[node], options.max_cost);
            assert_true(costs[node] == wf_field_distance(field, node));
            reached += costs[node] < INFINITY;
        }
        assert_int_equal(wf_field_summarize(field).reached, reached);
        bool any_open = false;
        for (size_t i = 0; i < count; i++) {
            any_open |= is_open(&s->map, sources[i]);
        }
        assert_int_equal(status, any_open ? WF_OK : WF_START_BLOCKED);
        check_ways_back(&s->map, field, sources, start_costs, reverse, costs);
        edit_or_undo(s);
        status = wf_field_update(field, NULL);
    }
    wf_field_free(field);
    wf_map_free(s->built);
}
