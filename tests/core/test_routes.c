/* Every engine against the reference, and the options around a route. */
#include "model.h"

#include <string.h>

static model map;

typedef struct rig {
    wf_map *built;
    wf_searcher *searcher;
    wf_route_options options;
    wf_route route;
} rig;

static rig open_rig(void) {
    rig made = {.built = build(&map), .options = wf_route_defaults()};
    assert_int_equal(wf_searcher_create(made.built, &made.searcher, NULL), WF_OK);
    return made;
}

static void close_rig(rig *r) {
    wf_searcher_free(r->searcher);
    wf_map_free(r->built);
}

static wf_status find(rig *r, wf_node start, wf_node goal) {
    return wf_find_route(r->searcher, start, goal, &r->options, &r->route, NULL);
}

/* Picks an engine that serves the map. */
static void random_engine(rig *r) {
    do {
        r->options.algorithm = (wf_algorithm)below((int)last_algorithm() + 1);
    } while (find(r, 0, 0) == WF_UNSUPPORTED);
}

static void every_engine_finds_the_cheapest_route_through_edits(void **state) {
    (void)state;
    for (int round = 0; round < rounds(700); round++) {
        seed((uint64_t)round);
        random_map(&map, round % 4 ? 36 : 72);
        rig r = open_rig();
        for (int query = 0; query < 6; query++) {
            wf_node start = random_node(&map);
            wf_node goal = random_node(&map);
            r.options.algorithm = WF_AUTO;
            find(&r, start, goal);
            check_route(&map, &r.route, start, goal);
            wf_route first = r.route;
            for (wf_algorithm engine = WF_ASTAR; engine <= last_algorithm(); engine++) {
                r.options.algorithm = engine;
                if (find(&r, start, goal) == WF_UNSUPPORTED) {
                    assert_true(engine > WF_TILES || (engine == WF_TILES && map.kind != WF_GRID));
                    continue;
                }
                assert_int_equal(r.route.status, first.status);
                assert_close(r.route.cost, first.cost);
                if (first.status == WF_OK) {
                    check_steps(&map, &r.route);
                }
            }
            for (int edits = below(4); edits > 0; edits--) {
                random_edit(&map, r.built, WF_NO_NODE);
            }
        }
        close_rig(&r);
    }
}

static void a_route_depends_on_neither_cpu_nor_history_nor_budget(void **state) {
    (void)state;
    for (int round = 0; round < rounds(300); round++) {
        seed((uint64_t)round);
        random_map(&map, 72);
        rig used = open_rig();
        random_engine(&used);
        for (int query = 0; query < 8; query++) {
            wf_node start = random_node(&map);
            wf_node goal = random_node(&map);
            map.rules.cpu = (wf_cpu)(1 + below((int)wf_cpu_best()));
            rig fresh = open_rig();
            fresh.options = used.options;
            fresh.options.budget = 1 + (uint64_t)below(300);
            wf_status status = find(&fresh, start, goal);
            while (status == WF_OUT_OF_BUDGET) {
                assert_int_equal(fresh.route.count, 0);
                status =
                    wf_searcher_resume(fresh.searcher, fresh.options.budget, &fresh.route, NULL);
            }
            assert_int_equal(find(&used, start, goal), status);
            assert_int_equal(used.route.count, fresh.route.count);
            for (size_t i = 0; i < used.route.count; i++) {
                assert_int_equal(used.route.nodes[i], fresh.route.nodes[i]);
            }
            close_rig(&fresh);
        }
        close_rig(&used);
    }
}

static void the_nearest_of_several_goals_is_reached(void **state) {
    (void)state;
    for (int round = 0; round < rounds(400); round++) {
        seed((uint64_t)round);
        random_map(&map, 50);
        rig r = open_rig();
        random_engine(&r);
        wf_node start = random_node(&map);
        double costs[MODEL_NODES];
        dijkstra(&map, &start, 1, false, costs);
        wf_node goals[24];
        size_t count = 1 + (size_t)below(round % 2 ? 4 : 24);
        double best = INFINITY;
        for (size_t i = 0; i < count; i++) {
            goals[i] = random_node(&map);
            best = fmin(best, costs[goals[i]]);
        }
        wf_find_nearest(r.searcher, start, goals, count, &r.options, &r.route, NULL);
        assert_close(r.route.cost, best);
        assert_int_equal(r.route.goal, goals[r.route.goal_index]);
        if (best < INFINITY) {
            check_steps(&map, &r.route);
        }
        close_rig(&r);
    }
}

static void a_cost_limit_is_kept_and_a_partial_route_gets_nearest(void **state) {
    (void)state;
    for (int round = 0; round < rounds(600); round++) {
        seed((uint64_t)round);
        random_map(&map, 40);
        wf_node start = random_node(&map);
        wf_node goal = random_node(&map);
        if (!is_open(&map, start) ||
            (map.kind == WF_GRID ? map.rules.row_widths != NULL : !map.has_positions)) {
            continue;
        }
        rig r = open_rig();
        random_engine(&r);
        double costs[MODEL_NODES];
        dijkstra(&map, &start, 1, false, costs);
        r.options.max_cost = below(3) ? costs[random_node(&map)] * 1.01 : costs[goal];
        r.options.partial = true;
        double limit = r.options.max_cost;
        bool within = costs[goal] < INFINITY && costs[goal] <= limit;
        find(&r, start, goal);
        wf_node end = r.route.nodes[r.route.count - 1];
        assert_int_equal(r.route.status, within ? WF_OK : WF_PARTIAL);
        check_steps(&map, &r.route);
        assert_close(r.route.cost, costs[end]);
        assert_true(r.route.cost <= limit * (1 + 1e-6));
        for (wf_node node = 0; !within && node < map.count; node++) {
            double nearer = straight_line(&map, end, goal) - straight_line(&map, node, goal);
            assert_true(costs[node] == INFINITY || costs[node] > limit * (1 - 1e-6) ||
                        nearer < -1e-9 ||
                        (nearer < 1e-9 && costs[end] <= costs[node] * (1 + 1e-6)));
        }
        close_rig(&r);
    }
}

static void open_ground_is_crossed_with_one_turn(void **state) {
    (void)state;
    for (int round = 0; round < 200; round++) {
        seed((uint64_t)round);
        wf_grid_options rules = wf_grid_defaults();
        rules.moves = round % 3 ? 8 : 4;
        rig r = {.options = wf_route_defaults()};
        assert_int_equal(wf_grid_create(200, 150, &rules, &r.built, NULL), WF_OK);
        assert_int_equal(wf_searcher_create(r.built, &r.searcher, NULL), WF_OK);
        r.options.shape = WF_TURNS;
        random_engine(&r);
        assert_int_equal(find(&r, (wf_node)below(200 * 150), (wf_node)below(200 * 150)), WF_OK);
        assert_in_range(r.route.count, 1, 3);
        close_rig(&r);
    }
}

static void a_blocked_end_snaps_to_the_nearest_free_cell(void **state) {
    (void)state;
    drawn_grid(&map, "###../###../###../");
    rig r = open_rig();
    r.options.snap = 1.9;
    assert_int_equal(find(&r, 6, 9), WF_START_BLOCKED);
    assert_int_equal(find(&r, 9, 6), WF_GOAL_BLOCKED);
    r.options.snap = 2;
    assert_int_equal(find(&r, 6, 9), WF_OK);
    assert_int_equal(r.route.start, 8);
    assert_int_equal(find(&r, 9, 6), WF_OK);
    assert_int_equal(r.route.goal, 8);
    assert_close(r.route.cost, 1);
    close_rig(&r);
}

static void an_unreachable_goal_is_not_searched_for_again(void **state) {
    (void)state;
    for (wf_algorithm engine = WF_AUTO; engine <= WF_JUMP; engine++) {
        drawn_grid(&map, "......#./.#..#.#./......#./..#...#./");
        rig r = open_rig();
        r.options.algorithm = engine;
        r.options.max_cost = engine % 2 ? 1e9 : INFINITY;
        assert_int_equal(find(&r, 0, 7), WF_NO_PATH);
        assert_true(r.route.expanded > 0);
        assert_int_equal(wf_map_block(r.built, 2, WF_NO_NODE, NULL), WF_OK);
        assert_int_equal(find(&r, 1, 15), WF_NO_PATH);
        assert_int_equal(r.route.expanded, 0);
        assert_int_equal(wf_map_set_cost(r.built, 6, WF_NO_NODE, 1, NULL), WF_OK);
        assert_int_equal(find(&r, 0, 7), WF_OK);
        close_rig(&r);
    }
}

static void a_goal_behind_a_one_way_edge_is_not_searched_for_again(void **state) {
    (void)state;
    map = (model){.kind = WF_GRAPH,
                  .count = 4,
                  .edge_count = 3,
                  .edges = {{0, 1, 1, false}, {1, 2, 1, false}, {3, 2, 1, true}}};
    rig r = open_rig();
    assert_int_equal(find(&r, 0, 3), WF_NO_PATH);
    assert_int_equal(find(&r, 1, 3), WF_NO_PATH);
    assert_int_equal(r.route.expanded, 0);
    assert_int_equal(find(&r, 3, 0), WF_OK);
    close_rig(&r);
}

static void a_winding_route_of_over_a_million_steps_is_exact(void **state) {
    (void)state;
    enum { SIDE = 1501 };
    rig r = {.options = wf_route_defaults()};
    assert_int_equal(wf_grid_create(SIDE, SIDE, NULL, &r.built, NULL), WF_OK);
    for (int y = 1; y < SIDE; y += 2) {
        int gap_left = y / 2 % 2;
        assert_int_equal(wf_map_set_cost(r.built, wf_grid_node(r.built, gap_left, y),
                                         wf_grid_node(r.built, SIDE - 2 + gap_left, y), INFINITY,
                                         NULL),
                         WF_OK);
    }
    assert_int_equal(wf_searcher_create(r.built, &r.searcher, NULL), WF_OK);
    for (r.options.algorithm = WF_TILES; r.options.algorithm <= WF_JUMP; r.options.algorithm++) {
        assert_int_equal(find(&r, 0, SIDE * SIDE - 1), WF_OK);
        assert_true(r.route.cost == 751.0 * 1500 + 1500);
    }
    close_rig(&r);
}

/* Scans, diagonals and the queue's ring all have limits that only long open stretches reach. */
static void jump_search_agrees_with_tiles_on_wide_open_maps(void **state) {
    (void)state;
    for (int round = 0; round < rounds(6); round++) {
        seed((uint64_t)round);
        int width = round % 2 ? 6000 : 300;
        int height = 1800000 / width;
        rig r = {.options = wf_route_defaults()};
        assert_int_equal(wf_grid_create(width, height, NULL, &r.built, NULL), WF_OK);
        assert_int_equal(wf_searcher_create(r.built, &r.searcher, NULL), WF_OK);
        for (int query = 0; query < 12; query++) {
            wf_node corner = wf_grid_node(r.built, below(width - 200), below(height - 200));
            wf_node other = corner + (wf_node)(below(200) * width + below(200));
            assert_int_equal(wf_map_block(r.built, corner, other, NULL), WF_OK);
            wf_node start = (wf_node)below(width * height);
            wf_node goal = (wf_node)below(width * height);
            r.options.algorithm = WF_TILES;
            find(&r, start, goal);
            double expected = r.route.cost;
            r.options.algorithm = WF_JUMP;
            find(&r, start, goal);
            assert_close(r.route.cost, expected);
        }
        close_rig(&r);
    }
}

static void a_long_run_of_free_cells_adds_nothing(void **state) {
    (void)state;
    static double costs[WF_MAX_SIDE] = {[WF_MAX_SIDE - 2] = 1, [WF_MAX_SIDE - 1] = 1e9};
    wf_grid_options rules = wf_grid_defaults();
    rules.allow_zero = true;
    rig r = {.options = wf_route_defaults()};
    wf_array array = {costs, WF_FLOAT64, WF_MAX_SIDE, 1, 0};
    assert_int_equal(wf_grid_from_costs(&array, &rules, &r.built, NULL), WF_OK);
    assert_int_equal(wf_searcher_create(r.built, &r.searcher, NULL), WF_OK);
    r.options.max_cost = 0.5;
    assert_int_equal(find(&r, 0, WF_MAX_SIDE - 2), WF_OK);
    assert_true(r.route.cost == 0.5);
    close_rig(&r);
}

static void undoing_a_cheap_cell_brings_back_the_heuristic(void **state) {
    (void)state;
    for (int round = 0; round < rounds(100); round++) {
        seed((uint64_t)round);
        random_plain_grid(&map, 40);
        rig r = open_rig();
        r.options.algorithm = WF_ASTAR;
        wf_node start = random_node(&map);
        wf_node goal = random_node(&map);
        find(&r, start, goal);
        wf_route before = r.route;
        wf_map_checkpoint(r.built);
        assert_int_equal(wf_map_set_cost(r.built, 0, WF_NO_NODE, 0, NULL), WF_OK);
        assert_int_equal(wf_map_undo(r.built, NULL), WF_OK);
        find(&r, start, goal);
        assert_true(r.route.expanded <= before.expanded + before.expanded / 8);
        assert_close(r.route.cost, before.cost);
        close_rig(&r);
    }
}

static void points_on_a_lattice_are_joined_directly(void **state) {
    (void)state;
    map = (model){.kind = WF_POINTS, .count = 100, .has_positions = true};
    for (int i = 0; i < 100; i++) {
        map.positions[i] = (wf_position){i % 10, floor(i / 10.0)};
    }
    rig r = open_rig();
    assert_int_equal(wf_map_block(r.built, 90, WF_NO_NODE, NULL), WF_OK);
    for (wf_node goal = 1; goal < 90; goal++) {
        assert_int_equal(find(&r, 0, goal), WF_OK);
        assert_int_equal(r.route.count, 2);
    }
    assert_int_equal(find(&r, 22, 78), WF_OK);
    assert_close(r.route.cost, 7.810250);
    close_rig(&r);
}

static void bad_queries_are_refused_with_their_cause(void **state) {
    (void)state;
    drawn_grid(&map, ".2/../");
    rig r = open_rig();
    wf_error error;
    assert_int_equal(wf_find_route(r.searcher, 0, 4, NULL, &r.route, &error), WF_INVALID);
    assert_string_equal(error.text, "the goal is off the 2x2 grid");
    r.options.algorithm = WF_JUMP;
    assert_int_equal(wf_find_route(r.searcher, 0, 3, &r.options, &r.route, &error), WF_UNSUPPORTED);
    assert_non_null(strstr(error.text, "the same cost"));
    assert_int_equal(wf_searcher_resume(r.searcher, 0, &r.route, &error), WF_INVALID);
    close_rig(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_engine_finds_the_cheapest_route_through_edits),
        cmocka_unit_test(a_route_depends_on_neither_cpu_nor_history_nor_budget),
        cmocka_unit_test(the_nearest_of_several_goals_is_reached),
        cmocka_unit_test(a_cost_limit_is_kept_and_a_partial_route_gets_nearest),
        cmocka_unit_test(open_ground_is_crossed_with_one_turn),
        cmocka_unit_test(a_blocked_end_snaps_to_the_nearest_free_cell),
        cmocka_unit_test(an_unreachable_goal_is_not_searched_for_again),
        cmocka_unit_test(a_goal_behind_a_one_way_edge_is_not_searched_for_again),
        cmocka_unit_test(a_winding_route_of_over_a_million_steps_is_exact),
        cmocka_unit_test(jump_search_agrees_with_tiles_on_wide_open_maps),
        cmocka_unit_test(a_long_run_of_free_cells_adds_nothing),
        cmocka_unit_test(undoing_a_cheap_cell_brings_back_the_heuristic),
        cmocka_unit_test(points_on_a_lattice_are_joined_directly),
        cmocka_unit_test(bad_queries_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
