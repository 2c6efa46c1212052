/* Corridors and matrices against the reference, on one thread and on several. */
#include "model.h"

static model map;

enum { MOST_ENDS = 6 };

typedef struct ends {
    size_t count;
    wf_node nodes[MOST_ENDS];
    double start_costs[MOST_ENDS];
    bool any_open;
} ends;

static ends random_ends(bool with_start_costs) {
    ends made = {.count = 1 + (size_t)below(MOST_ENDS)};
    for (size_t i = 0; i < made.count; i++) {
        made.nodes[i] = random_node(&map);
        made.start_costs[i] = with_start_costs ? random_start_cost(&map) : 0;
        made.any_open |= is_open(&map, made.nodes[i]);
    }
    return made;
}

static wf_map *edited_map(int side) {
    random_map(&map, side);
    wf_map *built = build(&map);
    for (int edits = below(6); edits > 0; edits--) {
        random_edit(&map, built, WF_NO_NODE);
    }
    return built;
}

static void a_corridor_is_the_cheapest_route_through_each_node(void **state) {
    (void)state;
    static double there[MODEL_NODES];
    static double onward[MODEL_NODES];
    static double costs[MODEL_NODES];
    for (int round = 0; round < rounds(300); round++) {
        seed((uint64_t)round);
        wf_map *built = edited_map(40);
        ends from = random_ends(below(3) == 0);
        ends to = random_ends(below(3) == 0);
        wf_corridor_options options = wf_corridor_defaults();
        options.field.direction = (wf_direction)below(2);
        options.field.max_cost = below(3) ? INFINITY : 100 * unit();
        options.field.start_costs = from.start_costs;
        options.target_costs = to.start_costs;
        options.threads = below(3);
        bool reverse = options.field.direction == WF_TO;
        dijkstra_with_starts(&map, from.nodes, from.start_costs, from.count, reverse, there);
        dijkstra_with_starts(&map, to.nodes, to.start_costs, to.count, !reverse, onward);
        wf_status status =
            wf_corridor(built, from.nodes, from.count, to.nodes, to.count, &options, costs, NULL);
        wf_status expected = WF_NO_PATH;
        for (wf_node node = 0; node < map.count; node++) {
            assert_close_within(costs[node], there[node] + onward[node], options.field.max_cost);
            expected = costs[node] < INFINITY ? WF_OK : expected;
        }
        expected = to.any_open ? expected : WF_GOAL_BLOCKED;
        assert_int_equal(status, from.any_open ? expected : WF_START_BLOCKED);
        wf_map_free(built);
    }
}

static void a_matrix_has_the_cost_of_each_pair_on_any_number_of_threads(void **state) {
    (void)state;
    static double expected[MODEL_NODES];
    for (int round = 0; round < rounds(300); round++) {
        seed((uint64_t)round);
        wf_map *built = edited_map(72);
        ends from = random_ends(false);
        ends to = random_ends(false);
        wf_matrix_options options = wf_matrix_defaults();
        options.max_cost = below(3) ? INFINITY : 100 * unit();
        double costs[2][MOST_ENDS * MOST_ENDS] = {0};
        for (int i = 0; i < 2; i++) {
            options.threads = 1 + 2 * i;
            assert_int_equal(wf_matrix(built, from.nodes, from.count, to.nodes, to.count, &options,
                                       costs[i], NULL),
                             WF_OK);
        }
        assert_memory_equal(costs[0], costs[1], sizeof costs[0]);
        for (size_t row = 0; row < from.count; row++) {
            dijkstra(&map, &from.nodes[row], 1, false, expected);
            for (size_t column = 0; column < to.count; column++) {
                assert_close_within(costs[0][row * to.count + column], expected[to.nodes[column]],
                                    options.max_cost);
            }
        }
        wf_map_free(built);
    }
}

/* Searches end early only on maps of many slices. A lattice of the same steps is a graph's turn. */
static void near_places_on_a_large_map_cost_what_their_fields_say(void **state) {
    (void)state;
    enum { SIDE = 300, NODES = SIDE * SIDE };
    static double cells[NODES];
    static wf_edge edges[2 * NODES];
    seed(1);
    for (wf_node node = 0; node < NODES; node++) {
        cells[node] = below(4) ? 1 + 30 * unit() : INFINITY;
        edges[node] = (wf_edge){node, (node + 1) % NODES, 1 + 30 * unit(), below(4) == 0};
        edges[NODES + node] = (wf_edge){node, (node + SIDE) % NODES, 30 * unit(), false};
    }
    wf_map *maps[2] = {NULL, NULL};
    wf_array array = {cells, WF_FLOAT64, SIDE, SIDE, 0};
    assert_int_equal(wf_grid_from_costs(&array, NULL, &maps[0], NULL), WF_OK);
    assert_int_equal(
        wf_graph_create(&(wf_nodes){.count = NODES}, edges, (size_t)2 * NODES, &maps[1], NULL),
        WF_OK);
    for (int round = 0; round < 8; round++) {
        wf_node places[MOST_ENDS];
        for (int i = 0; i < MOST_ENDS; i++) {
            places[i] = (wf_node)((100 + below(90)) * SIDE + 100 + below(90));
        }
        const wf_map *large = maps[round % 2];
        double costs[MOST_ENDS];
        wf_field *field = NULL;
        assert_int_equal(wf_matrix(large, places, 1, places, MOST_ENDS, NULL, costs, NULL), WF_OK);
        assert_int_equal(wf_field_create(large, &field, NULL), WF_OK);
        assert_false(wf_failed(wf_field_compute(field, places, 1, NULL, NULL)));
        for (int i = 0; i < MOST_ENDS; i++) {
            assert_true(costs[i] == wf_field_distance(field, places[i]));
        }
        wf_field_free(field);
    }
    wf_map_free(maps[0]);
    wf_map_free(maps[1]);
}

static bool stop(void *context, const wf_progress *progress) {
    (void)context, (void)progress;
    return false;
}

static void both_stop_when_told_and_name_a_place_off_the_map(void **state) {
    (void)state;
    enum { SIDE = 600 };
    static double costs[SIDE * SIDE];
    wf_map *grid = NULL;
    assert_int_equal(wf_grid_create(SIDE, SIDE, NULL, &grid, NULL), WF_OK);
    const wf_node places[] = {0, 5, SIDE * SIDE};
    wf_corridor_options corridor = wf_corridor_defaults();
    wf_matrix_options matrix = wf_matrix_defaults();
    corridor.threads = 1;
    corridor.field.monitor = matrix.monitor = (wf_monitor){stop, NULL};
    assert_int_equal(wf_corridor(grid, places, 1, places, 2, &corridor, costs, NULL),
                     WF_INTERRUPTED);
    assert_int_equal(wf_matrix(grid, places, 2, places, 2, &matrix, costs, NULL), WF_INTERRUPTED);
    assert_int_equal(wf_corridor(grid, places, 1, places, 3, NULL, costs, NULL), WF_INVALID);
    assert_int_equal(wf_matrix(grid, places, 2, places, 3, NULL, costs, NULL), WF_INVALID);
    wf_map_free(grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_corridor_is_the_cheapest_route_through_each_node),
        cmocka_unit_test(a_matrix_has_the_cost_of_each_pair_on_any_number_of_threads),
        cmocka_unit_test(near_places_on_a_large_map_cost_what_their_fields_say),
        cmocka_unit_test(both_stop_when_told_and_name_a_place_off_the_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
