/* Replanning against a fresh search of the reference. */
#include "scenario.h"

static model map;

static void every_algorithm_stays_exact_through_edits_and_moves(void **state) {
    (void)state;
    long plans = 0;
    for (int round = 0; round < rounds(500); round++) {
        seed((uint64_t)round);
        plans += play_replanning(round % 5 == 0 ? 72 : round % 5 < 3 ? 36 : 12, 40, false);
    }
    print_message("%ld plans\n", plans);
}

static void partial_snapped_and_limited_plans_equal_a_fresh_search(void **state) {
    (void)state;
    for (int round = 0; round < rounds(200); round++) {
        seed((uint64_t)round);
        play_replanning(round % 2 ? 40 : 12, 30, true);
    }
}

typedef struct rig {
    wf_map *built;
    wf_replanner *replanner;
    wf_route route;
    bool changed;
} rig;

static rig open_rig_with(wf_node start, wf_node goal, wf_replan_options options) {
    rig made = {.built = build(&map)};
    assert_int_equal(wf_replanner_create(made.built, start, goal, &options, &made.replanner, NULL),
                     WF_OK);
    return made;
}

static rig open_rig(wf_node start, wf_node goal, wf_replan_algorithm algorithm, double margin) {
    wf_replan_options options = wf_replan_defaults();
    options.algorithm = algorithm;
    options.margin = margin;
    return open_rig_with(start, goal, options);
}

static void close_rig(rig *r) {
    wf_replanner_free(r->replanner);
    wf_map_free(r->built);
}

static double replan(rig *r) {
    assert_false(wf_failed(wf_replan(r->replanner, &r->route, &r->changed, NULL)));
    return r->route.cost;
}

static double after_setting(rig *r, wf_node node, double cost) {
    assert_int_equal(wf_map_set_cost(r->built, node, WF_NO_NODE, cost, NULL), WF_OK);
    return replan(r);
}

static void a_plateau_of_zero_cost_that_is_cut_off_keeps_no_stale_values(void **state) {
    (void)state;
    for (wf_replan_algorithm algorithm = WF_REPLAN_AUTO; algorithm <= WF_REPLAN_FRESH;
         algorithm++) {
        drawn_grid(&map, "1#000#1/1100011/1#000#1/");
        rig r = open_rig(7, 13, algorithm, 0);
        assert_close(replan(&r), 3);
        assert_close(after_setting(&r, 8, INFINITY), INFINITY);
        assert_close(after_setting(&r, 8, 1), 3);
        assert_close(after_setting(&r, 12, INFINITY), INFINITY);
        close_rig(&r);
    }
}

static void a_wall_that_only_forbids_a_diagonal_is_noticed(void **state) {
    (void)state;
    for (wf_replan_algorithm algorithm = WF_REPLAN_AUTO; algorithm <= WF_REPLAN_FRESH;
         algorithm++) {
        drawn_grid(&map, "../../");
        rig r = open_rig(0, 3, algorithm, 0);
        assert_close(replan(&r), sqrt(2));
        assert_close(after_setting(&r, 1, INFINITY), 2);
        assert_close(after_setting(&r, 1, 1), sqrt(2));
        close_rig(&r);
    }
}

static void a_repair_with_unit_diagonals_does_not_zigzag(void **state) {
    (void)state;
    for (wf_replan_algorithm algorithm = WF_REPLAN_AUTO; algorithm <= WF_REPLAN_FRESH;
         algorithm++) {
        drawn_grid(&map, "..../#.#./#.#./#.#./#.#./..../");
        map.rules.diagonal = 1;
        map.rules.corners = WF_CORNERS_ALWAYS;
        rig r = open_rig(3, 20, algorithm, 0);
        assert_close(replan(&r), 6);
        assert_close(after_setting(&r, 13, INFINITY), 7);
        assert_int_equal(r.route.nodes[6], 21);
        close_rig(&r);
    }
}

static void a_route_that_is_still_best_is_kept_without_a_search(void **state) {
    (void)state;
    drawn_grid(&map, "......../......../......../......../");
    rig r = open_rig(0, 7, WF_REPLAN_AUTO, 0);
    replan(&r);
    assert_true(r.changed);
    assert_int_equal(wf_replanner_set_start(r.replanner, 1, NULL), WF_OK);
    const double costs[] = {INFINITY, 1, 9};
    for (size_t i = 0; i < 3; i++) {
        assert_close(after_setting(&r, 28, costs[i]), 6);
        assert_false(r.changed);
        assert_int_equal(r.route.expanded, 0);
    }
    assert_close(after_setting(&r, 4, INFINITY), 4 + 2 * sqrt(2));
    assert_true(r.changed);
    close_rig(&r);
}

static void a_margin_keeps_a_route_until_another_is_better_by_that_much(void **state) {
    (void)state;
    drawn_grid(&map, ".../.#./.2./");
    rig r = open_rig(3, 5, WF_REPLAN_AUTO, 1.5);
    assert_close(replan(&r), 4);
    assert_close(after_setting(&r, 1, 3), 6);
    assert_int_equal(r.route.nodes[2], 1);
    assert_false(r.changed);
    assert_close(after_setting(&r, 1, 4), 5);
    assert_true(r.changed);
    close_rig(&r);
}

static void a_partial_route_stands_until_a_way_opens(void **state) {
    (void)state;
    drawn_grid(&map, "....#./....#./");
    wf_replan_options options = wf_replan_defaults();
    options.route.partial = true;
    rig r = open_rig_with(0, 5, options);
    assert_close(replan(&r), 3);
    assert_int_equal(wf_replanner_set_start(r.replanner, 1, NULL), WF_OK);
    assert_close(after_setting(&r, 6, INFINITY), 2);
    assert_true(r.route.status == WF_PARTIAL && !r.changed && r.route.expanded == 0);
    assert_close(after_setting(&r, 4, 1), 4);
    assert_true(r.route.status == WF_OK && r.changed);
    close_rig(&r);
}

static void a_smoothed_route_has_changed_exactly_when_its_segments_have(void **state) {
    (void)state;
    drawn_grid(&map, "........./........./........./........./........./");
    wf_replan_options options = wf_replan_defaults();
    options.route.shape = WF_SMOOTH;
    rig r = open_rig_with(0, 44, options);
    assert_close(replan(&r), hypot(8, 4));
    assert_int_equal(wf_replanner_set_start(r.replanner, 11, NULL), WF_OK);
    assert_close(replan(&r), hypot(6, 3));
    assert_false(r.changed);
    assert_true(after_setting(&r, 33, INFINITY) > hypot(6, 3));
    assert_true(r.changed);
    replan(&r);
    assert_false(r.changed);
    close_rig(&r);
}

static void a_plan_in_slices_finishes_though_edits_come_between_them(void **state) {
    (void)state;
    for (int dearest = 1; dearest <= 9; dearest += 8) {
        seed(1);
        map = (model){
            .width = 72, .height = 72, .count = (size_t)72 * 72, .rules = wf_grid_defaults()};
        for (wf_node node = 0; node < map.count; node++) {
            map.costs[node] = node % 72 != 40 || node > 72 * 70 ? 1.0 + below(dearest) : INFINITY;
        }
        wf_replan_options options = wf_replan_defaults();
        options.route.budget = 2;
        rig r = open_rig_with(0, 71, options);
        int slices = 0;
        do {
            map.costs[72 * 71] = slices % 2 ? 1 : INFINITY;
            after_setting(&r, 72 * 71, map.costs[72 * 71]);
        } while (r.route.status == WF_OUT_OF_BUDGET && ++slices < 72 * 72);
        assert_true(slices > 1);
        check_route(&map, &r.route, 0, 71);
        close_rig(&r);
    }
}

static void lpa_serves_a_long_chain_itself(void **state) {
    (void)state;
    enum { NODES = 20000 };
    static wf_edge edges[NODES - 1];
    for (wf_node i = 0; i < NODES - 1; i++) {
        edges[i] = (wf_edge){i, i + 1, 1, false};
    }
    rig r;
    wf_replan_options options = wf_replan_defaults();
    options.algorithm = WF_REPLAN_LPA;
    assert_int_equal(wf_graph_create(&(wf_nodes){.count = NODES}, edges, NODES - 1, &r.built, NULL),
                     WF_OK);
    assert_int_equal(wf_replanner_create(r.built, 0, NODES - 1, &options, &r.replanner, NULL),
                     WF_OK);
    replan(&r);
    wf_estimates estimates;
    assert_int_equal(wf_replanner_estimates(r.replanner, NODES - 1, &estimates, NULL), WF_OK);
    assert_close(estimates.g, NODES - 1);
    close_rig(&r);
}

static void lpa_shows_its_estimates_from_the_start_and_then_from_the_goal(void **state) {
    (void)state;
    drawn_grid(&map, "...../");
    rig r = open_rig(1, 3, WF_REPLAN_LPA, 0);
    replan(&r);
    wf_estimates estimates;
    assert_int_equal(wf_replanner_estimates(r.replanner, 3, &estimates, NULL), WF_OK);
    assert_true(estimates.g == 2 && estimates.rhs == 2 && !estimates.from_goal);
    assert_int_equal(wf_replanner_estimates(r.replanner, 0, &estimates, NULL), WF_OK);
    assert_true(estimates.g == INFINITY && estimates.rhs == 1);
    assert_int_equal(wf_replanner_set_start(r.replanner, 0, NULL), WF_OK);
    replan(&r);
    assert_int_equal(wf_replanner_estimates(r.replanner, 0, &estimates, NULL), WF_OK);
    assert_true(estimates.g == 3 && estimates.from_goal);
    close_rig(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_algorithm_stays_exact_through_edits_and_moves),
        cmocka_unit_test(a_plateau_of_zero_cost_that_is_cut_off_keeps_no_stale_values),
        cmocka_unit_test(a_wall_that_only_forbids_a_diagonal_is_noticed),
        cmocka_unit_test(a_repair_with_unit_diagonals_does_not_zigzag),
        cmocka_unit_test(a_route_that_is_still_best_is_kept_without_a_search),
        cmocka_unit_test(a_margin_keeps_a_route_until_another_is_better_by_that_much),
        cmocka_unit_test(partial_snapped_and_limited_plans_equal_a_fresh_search),
        cmocka_unit_test(a_partial_route_stands_until_a_way_opens),
        cmocka_unit_test(a_smoothed_route_has_changed_exactly_when_its_segments_have),
        cmocka_unit_test(a_plan_in_slices_finishes_though_edits_come_between_them),
        cmocka_unit_test(lpa_serves_a_long_chain_itself),
        cmocka_unit_test(lpa_shows_its_estimates_from_the_start_and_then_from_the_goal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
