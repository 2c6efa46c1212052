/* Knight's moves and joined edges, where the answer is known, and every step against the model. */
#include "model.h"

#include <string.h>

static model map;

static wf_map *open_grid(int width, int height, int moves, wf_wrap wrap) {
    wf_grid_options rules = wf_grid_defaults();
    rules.moves = moves;
    rules.wrap = wrap;
    wf_map *grid = NULL;
    assert_int_equal(wf_grid_create(width, height, &rules, &grid, NULL), WF_OK);
    return grid;
}

/* Its nodes are gone, but their count stays. */
static wf_route route_on(const wf_map *grid, wf_node start, wf_node goal, wf_shape shape) {
    wf_route_options options = wf_route_defaults();
    options.shape = shape;
    wf_searcher *searcher = NULL;
    wf_route route;
    assert_int_equal(wf_searcher_create(grid, &searcher, NULL), WF_OK);
    wf_find_route(searcher, start, goal, &options, &route, NULL);
    wf_searcher_free(searcher);
    return route;
}

static void a_knight_pays_for_four_cells_and_needs_them_free(void **state) {
    (void)state;
    drawn_grid(&map, "129/934/");
    map.rules.moves = 16;
    wf_map *grid = build(&map);
    assert_close(route_on(grid, 0, 5, WF_CELLS).cost, sqrt(5) * (1 + 2 + 3 + 4) / 4);
    assert_int_equal(wf_map_block(grid, 2, WF_NO_NODE, NULL), WF_OK);
    assert_int_equal(wf_map_block(grid, 3, WF_NO_NODE, NULL), WF_OK);
    assert_int_equal(route_on(grid, 5, 0, WF_CELLS).count, 2);
    assert_int_equal(wf_map_block(grid, 4, WF_NO_NODE, NULL), WF_OK);
    assert_int_equal(route_on(grid, 0, 5, WF_CELLS).status, WF_NO_PATH);
    wf_map_free(grid);
}

static void routes_go_the_shorter_way_round(void **state) {
    (void)state;
    wf_map *grid = open_grid(100, 70, 8, WF_WRAP_X);
    wf_node west = wf_grid_node(grid, 10, 5);
    wf_node east = wf_grid_node(grid, 80, 65);
    assert_int_equal(wf_grid_offset(grid, west, east).x, -30);
    assert_int_equal(wf_grid_offset(grid, west, east).y, 60);
    assert_close(route_on(grid, west, east, WF_CELLS).cost, 30 * sqrt(2) + 30);
    wf_route smooth = route_on(grid, west, east, WF_SMOOTH);
    assert_close(smooth.cost, hypot(30, 60));
    assert_int_equal(smooth.count, 2);
    wf_map_free(grid);
}

static void a_leg_longer_than_half_the_way_round_is_listed_in_parts(void **state) {
    (void)state;
    wf_map *grid = open_grid(11, 1, 4, WF_WRAP_X);
    assert_int_equal(wf_map_block(grid, 10, WF_NO_NODE, NULL), WF_OK);
    wf_route route = route_on(grid, 0, 9, WF_TURNS);
    assert_close(route.cost, 9);
    assert_int_equal(route.count, 3);
    wf_map_free(grid);
}

static void rules_that_cannot_hold_together_are_refused_by_name(void **state) {
    (void)state;
    wf_grid_options rules = wf_grid_defaults();
    rules.moves = 16;
    rules.wrap = WF_WRAP_Y;
    wf_map *grid = NULL;
    wf_error error;
    assert_int_equal(wf_grid_create(9, 4, &rules, &grid, &error), WF_UNSUPPORTED);
    assert_non_null(strstr(error.text, "at least 5 cells"));
    rules.step = WF_STEP_ENTER;
    assert_int_equal(wf_grid_create(9, 9, &rules, &grid, &error), WF_UNSUPPORTED);
    assert_non_null(strstr(error.text, "--step mean"));

    grid = open_grid(9, 9, 8, WF_WRAP_X);
    wf_route_options options = wf_route_defaults();
    options.algorithm = WF_JUMP;
    wf_searcher *searcher = NULL;
    wf_route route;
    assert_int_equal(wf_searcher_create(grid, &searcher, NULL), WF_OK);
    assert_int_equal(wf_find_route(searcher, 0, 8, &options, &route, &error), WF_UNSUPPORTED);
    assert_non_null(strstr(error.text, "not joined"));
    wf_searcher_free(searcher);
    wf_map_free(grid);
}

static void snapping_finds_the_nearest_free_cell_across_any_edge(void **state) {
    (void)state;
    for (int round = 0; round < rounds(500); round++) {
        seed((uint64_t)round);
        random_level_grid(&map, 24);
        map.rules.row_widths = map.rules.row_heights = NULL;
        for (wf_node node = 0; node < map.count; node++) {
            map.costs[node] = below(40) ? INFINITY : 1;
        }
        wf_map *grid = build(&map);
        wf_node from = random_node(&map);
        double least = INFINITY;
        for (wf_node node = 0; node < map.count; node++) {
            least = is_open(&map, node) ? fmin(least, straight_line(&map, from, node)) : least;
        }
        wf_node snapped = wf_map_snap(grid, from, 1000);
        assert_close(snapped == WF_NO_NODE ? INFINITY : straight_line(&map, from, snapped), least);
        wf_map_free(grid);
    }
}

/* Every pattern of walls in a window of 3x3 that lies over the corner of four tiles, or over both
 * joined edges, under every rule and at every CPU level. */
static void every_pattern_of_walls_gives_the_field_of_the_model(void **state) {
    (void)state;
    enum { SIDE = 18, PATTERNS = 512 };
    static double expected[MODEL_NODES];
    for (int round = 0; round < 9 * PATTERNS; round++) {
        seed((uint64_t)round);
        map = (model){.width = SIDE, .height = SIDE, .count = (size_t)SIDE * SIDE};
        map.rules = wf_grid_defaults();
        map.rules.moves = 4 << round / PATTERNS % 3;
        map.rules.corners = (wf_corners)(round / PATTERNS / 3);
        map.rules.cpu = (wf_cpu)(1 + below((int)wf_cpu_best()));
        map.rules.wrap = WF_WRAP_XY;
        wf_node corner = (wf_node)((SIDE - 4 + below(4)) * (SIDE + 1));
        bool weighted = below(2);
        for (wf_node node = 0; node < map.count; node++) {
            map.costs[node] = INFINITY;
        }
        for (int i = 0; i < 9; i++) {
            double cost = weighted ? 1 + below(3) : 1;
            map.costs[node_from(&map, corner, i % 3, i / 3)] = round >> i & 1 ? cost : INFINITY;
        }
        wf_node source = node_from(&map, corner, below(3), below(3));
        dijkstra(&map, &source, 1, false, expected);
        wf_map *grid = build(&map);
        wf_field *field = NULL;
        assert_int_equal(wf_field_create(grid, &field, NULL), WF_OK);
        assert_false(wf_failed(wf_field_compute(field, &source, 1, NULL, NULL)));
        for (int i = 0; i < 9; i++) {
            wf_node node = node_from(&map, corner, i % 3, i / 3);
            assert_close(wf_field_distance(field, node), expected[node]);
        }
        wf_field_free(field);
        wf_map_free(grid);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_knight_pays_for_four_cells_and_needs_them_free),
        cmocka_unit_test(routes_go_the_shorter_way_round),
        cmocka_unit_test(a_leg_longer_than_half_the_way_round_is_listed_in_parts),
        cmocka_unit_test(rules_that_cannot_hold_together_are_refused_by_name),
        cmocka_unit_test(snapping_finds_the_nearest_free_cell_across_any_edge),
        cmocka_unit_test(every_pattern_of_walls_gives_the_field_of_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
