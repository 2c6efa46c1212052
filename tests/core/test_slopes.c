/* Slopes where the answer is known, and their limits. The seeded tests of every engine have them
 * too.
 */
#include "model.h"

#include <string.h>

static model map;
static wf_error error;

/* A row of cells 10 m apart. */
static wf_status make_row(const double *heights, int count, wf_terrain terrain, wf_map **grid) {
    terrain.elevation = (wf_array){heights, WF_FLOAT64, count, 1, 0};
    wf_grid_options rules = wf_grid_defaults();
    rules.cell_width = rules.cell_height = 10 / terrain.unit;
    rules.terrain = &terrain;
    return wf_grid_from_terrain(&rules, grid, &error);
}

static wf_terrain with_slope(wf_slope slope) {
    wf_terrain terrain = wf_terrain_defaults();
    terrain.slope = slope;
    return terrain;
}

static double cost_of_rise(wf_terrain terrain, double rise) {
    wf_map *grid = NULL;
    assert_int_equal(make_row((double[]){100, 100 + rise}, 2, terrain, &grid), WF_OK);
    double cost = 0;
    assert_int_equal(wf_matrix(grid, &(wf_node){0}, 1, &(wf_node){1}, 1, NULL, &cost, NULL), WF_OK);
    wf_map_free(grid);
    return cost;
}

static void toblers_walker_does_six_kilometres_an_hour_at_best_in_any_unit(void **state) {
    (void)state;
    wf_terrain terrain = with_slope(WF_SLOPE_TOBLER);
    for (int feet = 0; feet < 2; feet++) {
        terrain.unit = feet ? 0.3048 : 1;
        for (int rise = -390; rise <= 390; rise++) {
            double speed = 6 / 3.6 * exp(-3.5 * fabs(rise / 10.0 + 0.05));
            assert_close(cost_of_rise(terrain, rise), 10 / speed);
        }
        assert_close(cost_of_rise(terrain, -0.5), 6);
        assert_close(cost_of_rise(terrain, 391), INFINITY);
    }
}

static void langmuirs_walker_gains_downhill_until_it_is_steep(void **state) {
    (void)state;
    wf_terrain terrain = with_slope(WF_SLOPE_LANGMUIR);
    assert_close(cost_of_rise(terrain, 0), 7.2);
    assert_close(cost_of_rise(terrain, 2), 7.2 + 12);
    assert_close(cost_of_rise(terrain, -2.125), 7.2 - 1.9998 * 2.125);
    assert_close(cost_of_rise(terrain, -2.126), 7.2 + 1.9998 * 2.126);
}

static void a_step_at_a_limit_is_allowed_and_one_past_it_is_barred(void **state) {
    (void)state;
    wf_terrain terrain = with_slope(WF_SLOPE_NONE);
    for (int tenths = 0; tenths < 10; tenths++) {
        terrain.max_grade = tenths / 100.0;
        assert_close(cost_of_rise(terrain, -tenths / 10.0), 10);
        assert_close(cost_of_rise(terrain, tenths / 10.0 + 1e-6), INFINITY);
    }
    terrain = with_slope(WF_SLOPE_TABLE);
    terrain.table = (wf_slope_table){2, (double[]){0, 45}, (double[]){1, 4}, true};
    assert_close(cost_of_rise(terrain, 0), 10);
    assert_close(cost_of_rise(terrain, 10 / sqrt(3)), 30);
    assert_close(cost_of_rise(terrain, 10), 40);
    assert_close(cost_of_rise(terrain, 10.001), INFINITY);
    assert_close(cost_of_rise(terrain, -0.001), INFINITY);
}

static void cliffs_part_regions_and_a_cell_without_a_height_stays_a_wall(void **state) {
    (void)state;
    wf_terrain terrain = with_slope(WF_SLOPE_TOBLER);
    terrain.max_grade = 1;
    wf_map *grid = NULL;
    assert_int_equal(make_row((double[]){0, 5, 50, 55, NAN, 55}, 6, terrain, &grid), WF_OK);
    assert_int_equal(wf_map_set_cost(grid, 0, 5, 2, NULL), WF_OK);
    wf_map_survey survey;
    assert_int_equal(wf_map_take_survey(grid, &survey, NULL), WF_OK);
    assert_int_equal(survey.walls, 1);
    assert_int_equal(survey.regions, 3);
    assert_false(wf_map_describe(grid).symmetric);

    wf_map *other = NULL;
    assert_int_equal(make_row((double[]){0, 5, 50, 55, INFINITY, 55}, 6, terrain, &other), WF_OK);
    assert_int_equal(wf_map_assign(grid, other, NULL), WF_OK);
    wf_map_free(other);
    assert_int_equal(make_row((double[]){0, 6, 50, 55, NAN, 55}, 6, terrain, &other), WF_OK);
    assert_int_equal(wf_map_assign(grid, other, NULL), WF_UNSUPPORTED);
    wf_map_free(other);
    wf_map_free(grid);
}

static void assert_refused(wf_status status, const char *words) {
    assert_true(wf_failed(status));
    assert_non_null(strstr(error.text, words));
}

static void what_has_no_meaning_is_refused_by_name(void **state) {
    (void)state;
    const double level[] = {0, 0};
    wf_map *grid = NULL;
    wf_terrain terrain = with_slope(WF_SLOPE_TABLE);
    assert_refused(make_row(level, 2, terrain, &grid), "2 to 4096 rows");
    terrain.table = (wf_slope_table){2, (double[]){1, 1}, (double[]){1, 4}, false};
    assert_refused(make_row(level, 2, terrain, &grid), "row 2");
    terrain.table = (wf_slope_table){2, (double[]){0, 91}, (double[]){1, 4}, true};
    assert_refused(make_row(level, 2, terrain, &grid), "90 degrees");
    terrain.table = (wf_slope_table){2, (double[]){0, 1}, (double[]){0, 4}, true};
    assert_refused(make_row(level, 2, terrain, &grid), "factor in row 1");
    terrain = with_slope(WF_SLOPE_TOBLER);
    assert_refused(make_row((double[]){0, -3.4e38}, 2, terrain, &grid), "column 1 of row 0");

    assert_int_equal(make_row(level, 2, terrain, &grid), WF_OK);
    wf_grid_options rules = wf_map_describe(grid).grid;
    wf_map *other = NULL;
    assert_refused(wf_grid_create(3, 1, &rules, &other, &error), "2 wide");
    rules.step = WF_STEP_ENTER;
    assert_refused(wf_grid_create(2, 1, &rules, &other, &error), "--step mean");

    wf_searcher *searcher = NULL;
    wf_route route;
    assert_int_equal(wf_searcher_create(grid, &searcher, NULL), WF_OK);
    wf_route_options options = wf_route_defaults();
    options.shape = WF_SMOOTH;
    assert_refused(wf_find_route(searcher, 0, 1, &options, &route, &error), "--slope");
    options = wf_route_defaults();
    options.algorithm = WF_JUMP;
    assert_refused(wf_find_route(searcher, 0, 1, &options, &route, &error), "--slope");
    wf_searcher_free(searcher);
    wf_map_free(grid);
}

static void fields_on_slopes_have_the_same_bits_at_every_level(void **state) {
    (void)state;
    static double costs[2][MODEL_NODES];
    for (int round = 0; round < rounds(150); round++) {
        seed((uint64_t)round);
        random_level_grid(&map, 50);
        add_random_terrain(&map);
        wf_node source = random_node(&map);
        wf_field_options options = wf_field_defaults();
        options.direction = (wf_direction)below(2);
        for (wf_cpu cpu = WF_CPU_BASELINE; cpu <= wf_cpu_best(); cpu++) {
            map.rules.cpu = cpu;
            wf_map *grid = build(&map);
            wf_field *field = NULL;
            assert_int_equal(wf_field_create(grid, &field, NULL), WF_OK);
            assert_false(wf_failed(wf_field_compute(field, &source, 1, &options, NULL)));
            wf_field_distances(field, costs[cpu > WF_CPU_BASELINE]);
            assert_memory_equal(costs[0], costs[cpu > WF_CPU_BASELINE], map.count * sizeof(double));
            wf_field_free(field);
            wf_map_free(grid);
        }
        dijkstra(&map, &source, 1, options.direction == WF_TO, costs[1]);
        for (wf_node node = 0; node < map.count; node++) {
            assert_close(costs[0][node], costs[1][node]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(toblers_walker_does_six_kilometres_an_hour_at_best_in_any_unit),
        cmocka_unit_test(langmuirs_walker_gains_downhill_until_it_is_steep),
        cmocka_unit_test(a_step_at_a_limit_is_allowed_and_one_past_it_is_barred),
        cmocka_unit_test(cliffs_part_regions_and_a_cell_without_a_height_stays_a_wall),
        cmocka_unit_test(what_has_no_meaning_is_refused_by_name),
        cmocka_unit_test(fields_on_slopes_have_the_same_bits_at_every_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
