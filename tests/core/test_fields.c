/* Distance fields against the reference. */
#include "scenario.h"

static void fields_are_exact_and_stay_so_through_repairs(void **state) {
    (void)state;
    for (int round = 0; round < rounds(500); round++) {
        seed((uint64_t)round);
        play_field(round % 3 ? 36 : 72, 8);
    }
}

static void points_in_one_place_are_no_distance_apart_by_any_way(void **state) {
    (void)state;
    const wf_position positions[] = {{1, 1}, {1, 1}, {1, 1}, {5, 4}};
    wf_map *map = NULL;
    wf_field *field = NULL;
    assert_int_equal(wf_points_create(&(wf_nodes){4, positions, false}, &map, NULL), WF_OK);
    assert_int_equal(wf_map_block(map, 0, 2, NULL), WF_OK);
    assert_int_equal(wf_field_create(map, &field, NULL), WF_OK);
    assert_int_equal(wf_field_compute(field, &(wf_node){0}, 1, NULL, NULL), WF_OK);
    assert_true(wf_field_distance(field, 2) == 0);
    assert_close(wf_field_distance(field, 3), 5);
    wf_field_free(field);
    wf_map_free(map);
}

static void a_start_cost_is_not_rounded_and_must_be_a_cost(void **state) {
    (void)state;
    wf_map *map = NULL;
    wf_field *field = NULL;
    assert_int_equal(wf_grid_create(40, 1, NULL, &map, NULL), WF_OK);
    assert_int_equal(wf_field_create(map, &field, NULL), WF_OK);
    double start_cost = 1e-7;
    wf_field_options options = wf_field_defaults();
    options.start_costs = &start_cost;
    options.max_cost = 3 - 1e-5;
    assert_int_equal(wf_field_compute(field, &(wf_node){0}, 1, &options, NULL), WF_OK);
    assert_close(wf_field_distance(field, 0), 1e-7);
    assert_int_equal(wf_field_summarize(field).reached, 3);
    const double bad[] = {-1, NAN, INFINITY};
    for (int i = 0; i < 3; i++) {
        start_cost = bad[i];
        assert_int_equal(wf_field_compute(field, &(wf_node){0}, 1, &options, NULL), WF_INVALID);
    }
    wf_field_free(field);
    wf_map_free(map);
}

static bool stop_at_once(void *calls, const wf_progress *progress) {
    assert_true(progress->done > 0 && progress->done <= progress->total);
    ++*(int *)calls;
    return false;
}

static void a_field_that_is_stopped_or_behind_gives_no_wrong_answer(void **state) {
    (void)state;
    wf_map *map = NULL;
    wf_field *field = NULL;
    assert_int_equal(wf_grid_create(600, 600, NULL, &map, NULL), WF_OK);
    assert_int_equal(wf_field_create(map, &field, NULL), WF_OK);
    int calls = 0;
    wf_node source = 0;
    wf_field_options options = wf_field_defaults();
    options.monitor = (wf_monitor){stop_at_once, &calls};
    assert_int_equal(wf_field_compute(field, &source, 1, &options, NULL), WF_INTERRUPTED);
    assert_int_equal(calls, 1);
    assert_close(wf_field_distance(field, 1), INFINITY);

    options = wf_field_defaults();
    options.max_cost = 5;
    assert_int_equal(wf_field_compute(field, &source, 1, &options, NULL), WF_OK);
    assert_true(wf_field_distance(field, 5) == 5 && wf_field_distance(field, 6) == INFINITY);
    assert_int_equal(wf_map_block(map, 1, WF_NO_NODE, NULL), WF_OK);
    wf_route route;
    assert_int_equal(wf_field_next(field, 2), WF_NO_NODE);
    assert_int_equal(wf_field_route(field, 2, WF_CELLS, &route, NULL), WF_INVALID);
    assert_int_equal(wf_field_update(field, NULL), WF_OK);
    assert_int_equal(wf_field_route(field, 2, WF_CELLS, &route, NULL), WF_OK);
    assert_close(route.cost, 4);
    wf_field_free(field);
    wf_map_free(map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_are_exact_and_stay_so_through_repairs),
        cmocka_unit_test(points_in_one_place_are_no_distance_apart_by_any_way),
        cmocka_unit_test(a_start_cost_is_not_rounded_and_must_be_a_cost),
        cmocka_unit_test(a_field_that_is_stopped_or_behind_gives_no_wrong_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
