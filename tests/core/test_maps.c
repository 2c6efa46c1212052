/* Making maps, editing them wholesale, and asking about them. */
#include "model.h"

#include <string.h>

static model map;
static model other;

static void check_cells(const wf_map *built, const model *expected) {
    static double costs[MODEL_NODES];
    assert_int_equal(wf_grid_read(built, 0, 0, expected->width, expected->height, costs, NULL),
                     WF_OK);
    for (wf_node node = 0; node < expected->count; node++) {
        assert_true(costs[node] == (is_open(expected, node) ? expected->costs[node] : INFINITY));
        assert_true(wf_map_own_cost(built, node) == expected->costs[node]);
    }
}

static void every_type_of_array_gives_the_same_grid(void **state) {
    (void)state;
    /* Two rows of two, with a third column that the stride skips. */
    const void *data[] = {(double[]){1, 2, 0, 3, 9, 0},   (float[]){1, 2, 0, 3, 9, 0},
                          (int64_t[]){1, 2, 0, 3, 9, 0},  (int32_t[]){1, 2, 0, 3, 9, 0},
                          (uint16_t[]){1, 2, 0, 3, 9, 0}, (uint8_t[]){1, 2, 0, 3, 9, 0}};
    const ptrdiff_t sizes[] = {8, 4, 8, 4, 2, 1};
    for (wf_type type = WF_FLOAT64; type <= WF_UINT8; type++) {
        wf_map *built = NULL;
        wf_array array = {data[type], type, 2, 2, 3 * sizes[type]};
        assert_int_equal(wf_grid_from_costs(&array, NULL, &built, NULL), WF_OK);
        drawn_grid(&map, "12/39/");
        check_cells(built, &map);
        wf_map_free(built);
        array.width = 3;
        assert_int_equal(wf_grid_from_walls(&array, NULL, &built, NULL), WF_OK);
        drawn_grid(&map, "##./##./");
        check_cells(built, &map);
        wf_map_free(built);
    }
}

static void bad_costs_and_sizes_are_refused_with_their_place(void **state) {
    (void)state;
    wf_map *built = NULL;
    wf_error error;
    const double bad[] = {-1, 0, -INFINITY, 1e61, 1e-61};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        wf_array array = {(double[]){1, NAN, 1, 1, 1, bad[i]}, WF_FLOAT64, 3, 2, 0};
        assert_true(wf_failed(wf_grid_from_costs(&array, NULL, &built, &error)));
        assert_non_null(strstr(error.text, "column 2 of row 1"));
        assert_null(built);

        drawn_grid(&map, "222/222/");
        map.rules.allow_zero = false;
        built = build(&map);
        assert_true(wf_failed(wf_grid_write(built, 0, 0, &array, NULL)));
        check_cells(built, &map);
        wf_map_free(built);
    }
    assert_int_equal(wf_grid_create(0, 5, NULL, &built, NULL), WF_INVALID);
    assert_int_equal(wf_grid_create(WF_MAX_SIDE + 1, 1, NULL, &built, NULL), WF_TOO_LARGE);
    assert_int_equal(wf_grid_create(40000, 40000, NULL, &built, NULL), WF_TOO_LARGE);
    wf_nodes nodes = {.count = 2};
    assert_int_equal(wf_graph_create(&nodes, &(wf_edge){0, 1, -2, false}, 1, &built, &error),
                     WF_INVALID);
    assert_non_null(strstr(error.text, "negative"));
    assert_int_equal(wf_graph_create(&nodes, &(wf_edge){0, 2, 1, false}, 1, &built, NULL),
                     WF_INVALID);
}

static void a_new_map_changes_what_differs_and_can_be_undone(void **state) {
    (void)state;
    for (int round = 0; round < rounds(200); round++) {
        seed((uint64_t)round);
        random_grid(&map, 72);
        other = map;
        wf_map *built = build(&map);
        wf_map *edited = build(&other);
        for (int edits = 0; edits < 6; edits++) {
            random_edit(&other, edited, WF_NO_NODE);
        }
        for (wf_node node = 0; node < other.count; node++) {
            other.costs[node] = is_open(&other, node) ? other.costs[node] : INFINITY;
            other.blocked[node] = false;
        }
        wf_array array = {other.costs, WF_FLOAT64, other.width, other.height, 0};
        wf_map_checkpoint(built);
        assert_int_equal(round % 2 ? wf_map_assign(built, edited, NULL)
                                   : wf_grid_write(built, 0, 0, &array, NULL),
                         WF_OK);
        check_cells(built, &other);
        uint64_t version = wf_map_describe(built).version;
        assert_int_equal(wf_map_assign(built, edited, NULL), WF_OK);
        assert_int_equal(wf_map_describe(built).version, version);
        assert_int_equal(wf_map_undo(built, NULL), WF_OK);
        check_cells(built, &map);
        wf_map_free(edited);
        wf_map_free(built);
    }
}

static void undo_goes_back_through_the_latest_batches(void **state) {
    (void)state;
    drawn_grid(&map, "./");
    wf_map *built = build(&map);
    for (int cost = 2; cost <= 300; cost++) {
        wf_map_checkpoint(built);
        assert_int_equal(wf_map_set_cost(built, 0, WF_NO_NODE, cost, NULL), WF_OK);
    }
    wf_map_checkpoint(built);
    for (int back = 1; back <= WF_UNDO_DEPTH; back++) {
        assert_int_equal(wf_map_undo(built, NULL), WF_OK);
        assert_true(wf_map_cost(built, 0) == 300 - back);
    }
    assert_int_equal(wf_map_undo(built, NULL), WF_INVALID);
    wf_map_free(built);
}

static void a_survey_counts_walls_and_regions(void **state) {
    (void)state;
    for (int round = 0; round < rounds(100); round++) {
        seed((uint64_t)round);
        random_map(&map, round % 8 ? 16 : 72);
        for (size_t i = 0; map.kind == WF_GRAPH && i < map.edge_count; i++) {
            map.edges[i].one_way = false;
        }
        static bool counted[MODEL_NODES];
        memset(counted, 0, sizeof counted);
        wf_map_survey expected = {0};
        for (wf_node node = 0; node < map.count; node++) {
            expected.walls += !is_open(&map, node);
            if (is_open(&map, node) && !counted[node]) {
                static double costs[MODEL_NODES];
                dijkstra(&map, &node, 1, false, costs);
                for (wf_node reached = 0; reached < map.count; reached++) {
                    counted[reached] |= costs[reached] < INFINITY;
                }
                expected.regions++;
            }
        }
        wf_map *built = build(&map);
        wf_map_survey survey;
        assert_int_equal(wf_map_take_survey(built, &survey, NULL), WF_OK);
        assert_int_equal(survey.walls, expected.walls);
        assert_int_equal(survey.regions, expected.regions);
        wf_map_free(built);
    }
}

static void the_nearest_node_is_the_first_of_equals(void **state) {
    (void)state;
    for (int round = 0; round < rounds(200); round++) {
        seed((uint64_t)round);
        random_graph(&map);
        map.has_positions = true;
        wf_map *built = build(&map);
        wf_position at = {below(28) / 2.0 - 1, below(28) / 2.0 - 1};
        wf_node expected = 0;
        double least = INFINITY;
        for (wf_node node = 0; node < map.count; node++) {
            double squared =
                pow(map.positions[node].x - at.x, 2) + pow(map.positions[node].y - at.y, 2);
            expected = squared < least ? node : expected;
            least = fmin(least, squared);
        }
        wf_node nearest = WF_NO_NODE;
        assert_int_equal(wf_graph_nearest(built, &at, 1, &nearest, NULL), WF_OK);
        assert_int_equal(nearest, expected);
        wf_map_free(built);
    }
}

static void degrees_are_measured_in_metres_across_the_date_line(void **state) {
    (void)state;
    const wf_position positions[] = {{179.5, 0}, {-179.5, 0}, {170, 0}};
    wf_map *built = NULL;
    wf_searcher *searcher = NULL;
    assert_int_equal(wf_points_create(&(wf_nodes){3, positions, true}, &built, NULL), WF_OK);
    assert_int_equal(wf_searcher_create(built, &searcher, NULL), WF_OK);
    wf_route route;
    assert_int_equal(wf_find_route(searcher, 0, 1, NULL, &route, NULL), WF_OK);
    assert_in_range((long)route.cost, 111100, 111400);
    wf_node nearest = WF_NO_NODE;
    assert_int_equal(wf_graph_nearest(built, &(wf_position){-179.9, 1}, 1, &nearest, NULL), WF_OK);
    assert_int_equal(nearest, 1);
    wf_searcher_free(searcher);
    wf_map_free(built);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_of_array_gives_the_same_grid),
        cmocka_unit_test(bad_costs_and_sizes_are_refused_with_their_place),
        cmocka_unit_test(a_new_map_changes_what_differs_and_can_be_undone),
        cmocka_unit_test(undo_goes_back_through_the_latest_batches),
        cmocka_unit_test(a_survey_counts_walls_and_regions),
        cmocka_unit_test(the_nearest_node_is_the_first_of_equals),
        cmocka_unit_test(degrees_are_measured_in_metres_across_the_date_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
