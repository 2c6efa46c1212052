/* Turning points, smoothing and inflation, against plain geometry. */
#include "model.h"

static model map;
static model grown;

static wf_cell cell_of(wf_node node) {
    return (wf_cell){(int)node % map.width, (int)node / map.width};
}

static double cost_at(const model *grid, int x, int y) {
    wf_node node = node_from(grid, 0, x, y);
    return is_open(grid, node) ? grid->costs[node] : INFINITY;
}

/* Narrows `times` to when a segment is between a cell's two borders along one axis. */
static void clip(int from, int to, int cell, double times[2]) {
    if (from == to) {
        times[1] = cell == from ? times[1] : -1;
        return;
    }
    double one = (cell - 0.5 - from) / (to - from);
    double other = (cell + 0.5 - from) / (to - from);
    times[0] = fmax(times[0], fmin(one, other));
    times[1] = fmin(times[1], fmax(one, other));
}

/* The cost of the cells under a segment. Fails if it crosses a wall, or touches one's corner where
 * the rules forbid that. */
static double segment_cost(const model *grid, wf_node a, wf_node b) {
    wf_cell from = cell_of(a);
    wf_cell way = way_between(grid, a, b);
    wf_cell to = {from.x + way.x, from.y + way.y};
    double mean = 0;
    for (int y = (int)fmin(from.y, to.y); y <= fmax(from.y, to.y); y++) {
        for (int x = (int)fmin(from.x, to.x); x <= fmax(from.x, to.x); x++) {
            double times[2] = {0, 1};
            clip(from.x, to.x, x, times);
            clip(from.y, to.y, y, times);
            double share = times[1] - times[0];
            if (share > 1e-12 || (share > -1e-12 && grid->rules.corners == WF_CORNERS_NEVER)) {
                assert_true(cost_at(grid, x, y) < INFINITY);
                mean += share > 1e-12 ? share * cost_at(grid, x, y) : 0;
            }
        }
    }
    return mean * straight_line(grid, a, b);
}

static void smoothable_grid(int side) {
    random_level_grid(&map, side);
    map.rules.moves = map.rules.moves == 16 ? 16 : 8;
    map.rules.diagonal = M_SQRT2;
    map.rules.step = WF_STEP_MEAN;
    map.rules.row_widths = map.rules.row_heights = NULL;
}

static wf_route find(wf_searcher *searcher, wf_node start, wf_node goal, wf_shape shape) {
    wf_route_options options = wf_route_defaults();
    options.shape = shape;
    wf_route route;
    assert_false(wf_failed(wf_find_route(searcher, start, goal, &options, &route, NULL)));
    return route;
}

static void turns_and_smooth_segments_are_legal_and_cost_what_they_say(void **state) {
    (void)state;
    int shortened = 0;
    for (int round = 0; round < rounds(600); round++) {
        seed((uint64_t)round);
        smoothable_grid(40);
        wf_map *built = build(&map);
        wf_searcher *searcher = NULL;
        assert_int_equal(wf_searcher_create(built, &searcher, NULL), WF_OK);
        wf_node start = random_node(&map);
        wf_node goal = random_node(&map);
        double best = shortest(&map, start, goal);
        for (wf_shape shape = WF_TURNS; best < INFINITY && shape <= WF_SMOOTH; shape++) {
            wf_route route = find(searcher, start, goal, shape);
            double cost = 0;
            for (size_t i = 1; i < route.count; i++) {
                cost += segment_cost(&map, route.nodes[i - 1], route.nodes[i]);
            }
            assert_true(route.nodes[0] == start && route.nodes[route.count - 1] == goal);
            assert_close(route.cost, cost);
            assert_close(shape == WF_SMOOTH ? fmax(cost, best) : cost, best);
            shortened += cost < 0.99 * best;
        }
        wf_searcher_free(searcher);
        wf_map_free(built);
    }
    assert_true(shortened > 100);
}

static void a_smoothed_route_is_pulled_tight_round_a_corner(void **state) {
    (void)state;
    map = (model){.width = 60, .height = 40, .count = 2400, .rules = wf_grid_defaults()};
    for (wf_node node = 0; node < map.count; node++) {
        map.costs[node] = cell_of(node).x == 40 && cell_of(node).y < 30 ? INFINITY : 1;
    }
    wf_map *built = build(&map);
    wf_searcher *searcher = NULL;
    assert_int_equal(wf_searcher_create(built, &searcher, NULL), WF_OK);
    for (wf_node goal = 45; goal < 60; goal++) {
        double by_the_end = hypot(40, 30) + hypot(goal - 40, 30);
        assert_true(find(searcher, 0, goal, WF_SMOOTH).cost < by_the_end + 1.5);
    }
    wf_searcher_free(searcher);
    wf_map_free(built);
}

static void grow_by_hand(const wf_inflation *size) {
    grown = map;
    for (wf_node node = 0; node < map.count; node++) {
        double distance = INFINITY;
        for (wf_node wall = 0; wall < map.count; wall++) {
            distance =
                is_open(&map, wall) ? distance : fmin(distance, straight_line(&map, node, wall));
        }
        double slope = size->penalty * exp(-size->decay * (distance - size->radius));
        grown.blocked[node] = false;
        grown.costs[node] = distance <= size->radius  ? INFINITY
                            : distance <= size->reach ? map.costs[node] * (1 + slope)
                                                      : map.costs[node];
    }
}

static void inflation_equals_the_distance_to_every_wall_and_follows_edits(void **state) {
    (void)state;
    for (int round = 0; round < rounds(150); round++) {
        seed((uint64_t)round);
        smoothable_grid(24);
        double cell = map.rules.cell_width;
        double radius = 2 * unit() * cell;
        wf_inflation size = {radius, below(2) * (radius + (0.1 + 4 * unit()) * cell), 3, 1 / cell};
        wf_map *built = build(&map);
        wf_map *inflated = NULL;
        assert_int_equal(wf_grid_inflate(built, &size, &inflated, NULL), WF_OK);
        for (int turn = 0; turn < 4; turn++) {
            grow_by_hand(&size);
            for (wf_node node = 0; node < map.count; node++) {
                assert_close(wf_map_cost(inflated, node), grown.costs[node]);
            }
            for (int edits = 1 + below(3); edits > 0; edits--) {
                random_edit(&map, built, WF_NO_NODE);
            }
            assert_int_equal(wf_grid_follow(inflated, NULL), WF_OK);
        }
        wf_map_free(inflated);
        wf_map_free(built);
    }
}

/* To a node's nearest copy, if the grid repeats. */
static double distance_to_segment(wf_node node, wf_node from, wf_node to) {
    wf_cell way = way_between(&map, from, to);
    int copies = map.rules.wrap == WF_WRAP_XY;
    double least = INFINITY;
    for (int across = -copies; across <= copies; across++) {
        for (int down = -copies; down <= copies; down++) {
            double x = cell_of(node).x + across * map.width - cell_of(from).x;
            double y = cell_of(node).y + down * map.height - cell_of(from).y;
            double time = (x * way.x + y * way.y) / (way.x * way.x + way.y * way.y);
            time = fmin(fmax(time, 0), 1);
            least = fmin(least, hypot(time * way.x - x, time * way.y - y));
        }
    }
    return least;
}

static void a_smoothed_route_keeps_the_clearance(void **state) {
    (void)state;
    int segments = 0;
    for (int round = 0; round < rounds(300); round++) {
        seed((uint64_t)round);
        map = (model){.width = 50, .height = 50, .count = 2500, .rules = wf_grid_defaults()};
        for (wf_node node = 0; node < map.count; node++) {
            map.costs[node] = below(120) ? 1 : INFINITY;
        }
        map.rules.wrap = round % 2 ? WF_WRAP_XY : WF_WRAP_NONE;
        map.rules.moves = round % 4 < 2 ? 8 : 16;
        wf_inflation size = {.radius = 1 + 2 * unit()};
        wf_map *built = build(&map);
        wf_map *inflated = NULL;
        wf_searcher *searcher = NULL;
        assert_int_equal(wf_grid_inflate(built, &size, &inflated, NULL), WF_OK);
        assert_int_equal(wf_searcher_create(inflated, &searcher, NULL), WF_OK);
        wf_route route = find(searcher, random_node(&map), random_node(&map), WF_SMOOTH);
        for (size_t i = 1; i < route.count; i++, segments++) {
            for (wf_node wall = 0; wall < map.count; wall++) {
                assert_true(is_open(&map, wall) ||
                            distance_to_segment(wall, route.nodes[i - 1], route.nodes[i]) >
                                size.radius - 1e-9);
            }
        }
        wf_searcher_free(searcher);
        wf_map_free(inflated);
        wf_map_free(built);
    }
    assert_true(segments > 300);
}

static void an_inflated_grid_that_is_behind_is_refused(void **state) {
    (void)state;
    drawn_grid(&map, "...../...../");
    wf_map *built = build(&map);
    wf_map *inflated = NULL;
    wf_searcher *searcher = NULL;
    assert_int_equal(wf_grid_inflate(built, &(wf_inflation){.radius = 1}, &inflated, NULL), WF_OK);
    assert_int_equal(wf_searcher_create(inflated, &searcher, NULL), WF_OK);
    assert_int_equal(wf_map_block(inflated, 2, WF_NO_NODE, NULL), WF_INVALID);
    assert_int_equal(wf_map_block(built, 2, WF_NO_NODE, NULL), WF_OK);
    wf_route route;
    assert_int_equal(wf_find_route(searcher, 0, 4, NULL, &route, NULL), WF_INVALID);
    assert_int_equal(wf_grid_follow(inflated, NULL), WF_OK);
    assert_int_equal(wf_find_route(searcher, 0, 4, NULL, &route, NULL), WF_NO_PATH);
    wf_searcher_free(searcher);
    wf_map_free(inflated);
    wf_map_free(built);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(turns_and_smooth_segments_are_legal_and_cost_what_they_say),
        cmocka_unit_test(a_smoothed_route_is_pulled_tight_round_a_corner),
        cmocka_unit_test(inflation_equals_the_distance_to_every_wall_and_follows_edits),
        cmocka_unit_test(a_smoothed_route_keeps_the_clearance),
        cmocka_unit_test(an_inflated_grid_that_is_behind_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
