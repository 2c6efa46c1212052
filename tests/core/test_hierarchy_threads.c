/* The hierarchy on graphs large enough for requests to choose it. Small ones, with every kind of
 * cost, are in the tests of routes. The reference is the library's own Dijkstra, which those check.
 */
#include "failing.h"
#include "model.h"

#include <string.h>

enum {
    SIDE = 36,
    NODES = SIDE * SIDE,
    MOST_EDGES = 3 * NODES,
    PLACES = 70,
    QUERIES = 200,
    MANY = 2000
};

static wf_edge edges[MOST_EDGES];
static size_t edge_count;
static wf_node starts[MANY];
static wf_node goals[MANY];

/* Whole costs give many ties. */
static double street_cost(bool whole) {
    return whole ? below(4) : 9 * unit();
}

/* A lattice with gaps, one-way streets, parallel edges, loops and a few tunnels. */
static void draw_streets(void) {
    bool whole = below(2);
    bool directed = below(3);
    edge_count = 0;
    for (wf_node node = 0; node < NODES; node++) {
        for (int k = 0; k < 3; k++) {
            wf_node far = below(30) ? node + (wf_node)below(2) : (wf_node)below(NODES);
            wf_node to = (wf_node[]){node + 1, node + SIDE, far}[k];
            edges[edge_count] = (wf_edge){node, to, street_cost(whole), directed && below(5) == 0};
            edge_count += to < NODES && below(10) < (k < 2 ? 8 : 2);
        }
    }
    for (size_t i = 0; i < MANY; i++) {
        starts[i] = (wf_node)below(NODES);
        goals[i] = i % 50 ? (wf_node)below(NODES) : starts[i];
    }
}

static wf_map *streets(void) {
    wf_map *map = NULL;
    assert_int_equal(wf_graph_create(&(wf_nodes){.count = NODES}, edges, edge_count, &map, NULL),
                     WF_OK);
    return map;
}

/* The same edit of each map, near a route if there is one. */
static void edit_all(wf_map *const *maps, size_t count, const wf_route *near) {
    wf_edge edge = edges[below((int)edge_count)];
    if (near->count > 1 && below(2)) {
        size_t step = (size_t)below((int)near->count - 1);
        edge = (wf_edge){.from = near->nodes[step], .to = near->nodes[step + 1]};
    }
    int kind = below(3);
    double cost = street_cost(true);
    wf_node other = below(3) ? edge.to : WF_NO_NODE;
    for (wf_map *const *map = maps; map < maps + count; map++) {
        if (kind == 0) {
            assert_int_equal(wf_map_set_cost(*map, edge.from, other, cost, NULL), WF_OK);
        } else {
            assert_int_equal(
                (kind == 1 ? wf_map_block : wf_map_unblock)(*map, edge.from, other, NULL), WF_OK);
        }
    }
}

static wf_route route_by(wf_searcher *searcher, wf_algorithm algorithm, size_t query) {
    wf_route_options options = wf_route_defaults();
    options.algorithm = algorithm;
    wf_route route;
    assert_false(
        wf_failed(wf_find_route(searcher, starts[query], goals[query], &options, &route, NULL)));
    return route;
}

static wf_searcher *searcher_on(const wf_map *map) {
    wf_searcher *searcher = NULL;
    assert_int_equal(wf_searcher_create(map, &searcher, NULL), WF_OK);
    return searcher;
}

static void assert_same_route(const wf_route *one, const wf_route *other) {
    assert_int_equal(one->count, other->count);
    if (one->count > 0) {
        assert_memory_equal(one->nodes, other->nodes, one->count * sizeof *one->nodes);
    }
}

static void
routes_are_right_through_edits_and_depend_neither_on_them_nor_on_the_level(void **state) {
    (void)state;
    for (int round = 0; round < rounds(6); round++) {
        seed((uint64_t)round);
        draw_streets();
        wf_map *maps[] = {streets(), streets()};
        wf_cpu level = (wf_cpu)(WF_CPU_BASELINE + round % wf_cpu_best());
        assert_int_equal(wf_graph_set_cpu(maps[0], level, NULL), WF_OK);
        wf_searcher *following = searcher_on(maps[0]);
        wf_searcher *late = searcher_on(maps[1]);
        for (size_t query = 0; query < QUERIES; query++) {
            double expected = route_by(late, WF_DIJKSTRA, query / 4).cost;
            wf_route route = route_by(following, WF_HIERARCHY, query / 4);
            assert_close(route.cost, expected);
            for (int edits = 1 + below(3); edits > 0; edits--) {
                edit_all(maps, 2, &route);
            }
        }
        for (size_t query = 0; query < QUERIES; query++) {
            wf_route repaired = route_by(following, WF_HIERARCHY, query);
            wf_route fresh = route_by(late, WF_HIERARCHY, query);
            assert_same_route(&repaired, &fresh);
        }
        wf_searcher_free(following);
        wf_searcher_free(late);
        wf_map_free(maps[0]);
        wf_map_free(maps[1]);
    }
}

static wf_status run_batch(const wf_map *map, int threads, size_t count, wf_route *routes) {
    wf_batch *batch = NULL;
    wf_batch_job job = {starts, goals, count, .on_route = routes ? wf_routes_keep : NULL, routes};
    wf_status status = wf_batch_create(map, threads, &batch, NULL);
    status = status == WF_OK ? wf_batch_run(batch, &job, NULL, NULL) : status;
    wf_batch_free(batch);
    return status;
}

static void check_batch(const wf_map *map, size_t count, wf_algorithm expected) {
    wf_route *routes = NULL;
    assert_int_equal(wf_routes_create(count, &routes, NULL), WF_OK);
    assert_int_equal(run_batch(map, 1 + below(3), count, routes), WF_OK);
    wf_searcher *searcher = searcher_on(map);
    for (size_t query = 0; query < count; query++) {
        wf_route alone = route_by(searcher, expected, query);
        assert_same_route(&routes[query], &alone);
    }
    wf_searcher_free(searcher);
    wf_routes_free(routes, count);
}

static void only_a_long_batch_takes_it_whatever_came_before(void **state) {
    (void)state;
    for (int round = 0; round < rounds(6); round++) {
        seed((uint64_t)round);
        draw_streets();
        wf_map *map = streets();
        check_batch(map, 16, WF_AUTO);
        assert_true(wf_graph_prepare_seconds(map) == 0);
        for (int again = 0; again < 2; again++) {
            check_batch(map, MANY, WF_HIERARCHY);
            check_batch(map, 16, WF_AUTO);
            edit_all(&map, 1, &(wf_route){0});
        }
        wf_map_free(map);
    }
}

static void short_hops_never_pay_for_it(void **state) {
    (void)state;
    enum { HOPS = 40 * NODES };
    static wf_node ends[HOPS + 1];
    for (wf_node node = 0; node + 1 < NODES; node++) {
        edges[node] = (wf_edge){node, node + 1, 1, false};
    }
    edge_count = NODES - 1;
    for (size_t i = 0; i <= HOPS; i++) {
        ends[i] = (wf_node)(SIDE + 2 * (i % 2));
    }
    wf_map *map = streets();
    wf_batch *batch = NULL;
    assert_int_equal(wf_batch_create(map, 1, &batch, NULL), WF_OK);
    wf_batch_job job = {.starts = ends, .goals = ends + 1, .count = HOPS};
    assert_int_equal(wf_batch_run(batch, &job, NULL, NULL), WF_OK);
    assert_true(wf_graph_prepare_seconds(map) == 0);
    wf_batch_free(batch);
    wf_map_free(map);
}

static void a_matrix_by_sweeps_has_the_bits_of_one_by_searches(void **state) {
    (void)state;
    static double costs[PLACES * QUERIES];
    double row[QUERIES];
    for (int round = 0; round < rounds(10); round++) {
        seed((uint64_t)round);
        draw_streets();
        wf_map *map = streets();
        for (int edits = 0; edits < 90; edits++) {
            edit_all(&map, 1, &(wf_route){0});
        }
        size_t sources = round % 2 ? PLACES : QUERIES;
        size_t targets = round % 2 ? QUERIES : PLACES;
        wf_matrix_options options = wf_matrix_defaults();
        options.threads = 1 + below(3);
        options.max_cost = round % 3 ? INFINITY : 150;
        assert_int_equal(wf_graph_set_cpu(map, (wf_cpu)below(wf_cpu_best() + 1), NULL), WF_OK);
        assert_int_equal(wf_matrix(map, starts, sources, goals, targets, &options, costs, NULL),
                         WF_OK);
        assert_true(wf_graph_prepare_seconds(map) > 0 || options.max_cost < INFINITY);
        for (size_t i = 0; i < sources; i++) {
            assert_int_equal(wf_matrix(map, &starts[i], 1, goals, targets, &options, row, NULL),
                             WF_OK);
            assert_memory_equal(row, costs + i * targets, targets * sizeof *row);
        }
        wf_map_free(map);
    }
}

static wf_field *field_by(const wf_map *map, wf_field_options options, wf_algorithm algorithm,
                          size_t sources) {
    wf_field *field = NULL;
    options.algorithm = algorithm;
    assert_int_equal(wf_field_create(map, &field, NULL), WF_OK);
    assert_false(wf_failed(wf_field_compute(field, goals, 1, &options, NULL)));
    assert_false(wf_failed(wf_field_compute(field, starts, sources, &options, NULL)));
    return field;
}

static void assert_same_field(wf_field *ours, const wf_field *plain) {
    static double costs[2][NODES];
    wf_field_distances(ours, costs[0]);
    wf_field_distances(plain, costs[1]);
    assert_memory_equal(costs[0], costs[1], sizeof costs[0]);
    for (size_t i = 0; i < PLACES; i++) {
        wf_route route;
        assert_false(wf_failed(wf_field_route(ours, goals[i], WF_CELLS, &route, NULL)));
        assert_close(route.cost, costs[1][goals[i]]);
    }
}

static void a_field_by_name_has_the_bits_of_dijkstras_through_edits(void **state) {
    (void)state;
    for (int round = 0; round < rounds(24); round++) {
        seed((uint64_t)round);
        draw_streets();
        wf_map *map = streets();
        double start_costs[PLACES];
        for (size_t i = 0; i < PLACES; i++) {
            start_costs[i] = street_cost(round % 4);
            edit_all(&map, 1, &(wf_route){0});
        }
        wf_field_options options = wf_field_defaults();
        options.direction = (wf_direction)below(2);
        options.max_cost = below(2) ? INFINITY : 60 * unit();
        options.start_costs = below(2) ? start_costs : NULL;
        size_t sources = below(2) ? 1 : PLACES;
        wf_field *ours = field_by(map, options, WF_HIERARCHY, sources);
        wf_field *plain = field_by(map, options, WF_DIJKSTRA, sources);
        assert_true(wf_graph_prepare_seconds(map) > 0);
        for (int edits = 0; edits < 4; edits++) {
            assert_same_field(ours, plain);
            edit_all(&map, 1, &(wf_route){0});
            assert_false(wf_failed(wf_field_update(ours, NULL)));
            assert_false(wf_failed(wf_field_update(plain, NULL)));
        }
        wf_field_free(ours);
        wf_field_free(plain);
        wf_map_free(map);
    }
}

static wf_status site_by(const wf_map *map, wf_site_options options, wf_algorithm algorithm,
                         size_t farms, double *total) {
    wf_siting *siting = NULL;
    options.algorithm = algorithm;
    wf_status status = wf_site(map, &(wf_farms){farms, starts, NULL}, &options, &siting, NULL);
    if (!wf_failed(status)) {
        assert_true(siting->optimal || siting->total == INFINITY);
        *total = siting->total;
    }
    wf_siting_free(siting);
    return status;
}

static void a_siting_by_name_has_the_total_of_one_by_searches(void **state) {
    (void)state;
    enum { FARMS = 24 };
    static uint8_t allowed[NODES];
    for (int round = 0; round < rounds(16); round++) {
        seed((uint64_t)round);
        draw_streets();
        wf_map *map = streets();
        for (size_t node = 0; node < NODES; node++) {
            allowed[node] = below(10) == 0;
        }
        wf_site_options options = wf_site_defaults();
        options.objective = (wf_objective)(round % 4);
        options.barns = options.objective == WF_FEWEST ? WF_ANY_BARNS : 1 + (size_t)below(3);
        options.within = wf_objective_covers(options.objective) ? 40.5 : options.within;
        options.direction = (wf_direction)below(2);
        options.allowed = below(2) ? allowed : NULL;
        options.existing = goals;
        options.existing_count = (size_t)below(2);
        options.cut_off = WF_SKIP_CUT_OFF;
        options.gap = 0;
        options.threads = 1 + below(3);
        double totals[2] = {0, 1};
        wf_status status = site_by(map, options, WF_DIJKSTRA, FARMS, &totals[0]);
        assert_true(!wf_failed(status) && wf_graph_prepare_seconds(map) == 0);
        assert_int_equal(site_by(map, options, WF_HIERARCHY, FARMS, &totals[1]), status);
        assert_true(wf_graph_prepare_seconds(map) > 0);
        assert_close(totals[1], totals[0]);
        wf_map_free(map);
    }
}

static void any_allocation_of_a_field_or_a_siting_may_fail(void **state) {
    (void)state;
    seed(2);
    draw_streets();
    wf_map *map = streets();
    wf_field_options options = wf_field_defaults();
    wf_field_free(field_by(map, options, WF_HIERARCHY, 1));
    options.algorithm = WF_HIERARCHY;
    wf_site_options siting = wf_site_defaults();
    siting.threads = 1;
    siting.cut_off = WF_SKIP_CUT_OFF;
    bool failed = true;
    for (long count = 0; failed; count++) {
        wf_field *field = NULL;
        double total = 0;
        fail_allocation(count);
        wf_status status = wf_field_create(map, &field, NULL);
        status = status ? status : wf_field_compute(field, starts, 3, &options, NULL);
        status = status ? status : site_by(map, siting, WF_HIERARCHY, 3, &total);
        failed = allocation_failed();
        fail_allocation(-1);
        assert_int_equal(status, failed ? WF_NO_MEMORY : WF_OK);
        wf_field_free(field);
    }
    wf_map_free(map);
}

static void a_replanner_takes_it_by_name_or_once_it_has_worked_enough(void **state) {
    (void)state;
    for (int round = 0; round < rounds(4); round++) {
        seed((uint64_t)round);
        draw_streets();
        wf_map *map = streets();
        wf_searcher *searcher = searcher_on(map);
        wf_replanner *replanner = NULL;
        wf_replan_options options = wf_replan_defaults();
        options.algorithm = round % 2 ? WF_REPLAN_HIERARCHY : WF_REPLAN_AUTO;
        assert_int_equal(wf_replanner_create(map, 0, 1, &options, &replanner, NULL), WF_OK);
        for (size_t plan = 0; plan < MANY; plan++) {
            wf_route route;
            assert_int_equal(wf_replanner_set_start(replanner, starts[plan / 2], NULL), WF_OK);
            assert_int_equal(wf_replanner_set_goal(replanner, goals[plan / 2], NULL), WF_OK);
            assert_false(wf_failed(wf_replan(replanner, &route, NULL, NULL)));
            assert_close(route.cost, route_by(searcher, WF_DIJKSTRA, plan / 2).cost);
            assert_true(plan > 3 || (wf_graph_prepare_seconds(map) > 0) == round % 2);
            edit_all(&map, plan % 2 == 0, &route);
        }
        assert_true(wf_graph_prepare_seconds(map) > 0);
        wf_replanner_free(replanner);
        wf_searcher_free(searcher);
        wf_map_free(map);
    }
}

static void a_graph_without_small_separators_is_refused_by_name_and_else_searched(void **state) {
    (void)state;
    enum { HUB_NODES = 6000, HUB_EDGES = 12 * HUB_NODES };
    static wf_edge tangle[HUB_EDGES];
    seed(0);
    draw_streets();
    for (size_t i = 0; i < HUB_EDGES; i++) {
        tangle[i] = (wf_edge){(wf_node)below(HUB_NODES), (wf_node)below(HUB_NODES), 1, false};
    }
    wf_map *map = NULL;
    assert_int_equal(
        wf_graph_create(&(wf_nodes){.count = HUB_NODES}, tangle, HUB_EDGES, &map, NULL), WF_OK);
    check_batch(map, QUERIES, WF_AUTO);
    wf_searcher *searcher = searcher_on(map);
    wf_route_options options = wf_route_defaults();
    options.algorithm = WF_HIERARCHY;
    wf_route route;
    wf_error error;
    assert_int_equal(wf_find_route(searcher, 0, 1, &options, &route, &error), WF_UNSUPPORTED);
    assert_non_null(strstr(error.text, "small separators"));
    wf_searcher_free(searcher);
    wf_map_free(map);
}

static void any_allocation_of_a_matrix_may_fail(void **state) {
    (void)state;
    static double costs[2][PLACES * PLACES];
    seed(1);
    draw_streets();
    wf_matrix_options options = wf_matrix_defaults();
    options.threads = 1;
    bool failed = true;
    for (long count = 0; failed; count++) {
        wf_map *map = streets();
        fail_allocation(count);
        wf_status status = wf_matrix(map, starts, PLACES, goals, PLACES, &options, costs[0], NULL);
        failed = allocation_failed();
        fail_allocation(-1);
        assert_int_equal(status, failed ? WF_NO_MEMORY : WF_OK);
        assert_int_equal(wf_matrix(map, starts, PLACES, goals, PLACES, &options, costs[1], NULL),
                         WF_OK);
        assert_true(wf_graph_prepare_seconds(map) > 0);
        wf_map_free(map);
    }
    assert_memory_equal(costs[0], costs[1], sizeof costs[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            routes_are_right_through_edits_and_depend_neither_on_them_nor_on_the_level),
        cmocka_unit_test(only_a_long_batch_takes_it_whatever_came_before),
        cmocka_unit_test(short_hops_never_pay_for_it),
        cmocka_unit_test(a_matrix_by_sweeps_has_the_bits_of_one_by_searches),
        cmocka_unit_test(a_field_by_name_has_the_bits_of_dijkstras_through_edits),
        cmocka_unit_test(a_siting_by_name_has_the_total_of_one_by_searches),
        cmocka_unit_test(any_allocation_of_a_field_or_a_siting_may_fail),
        cmocka_unit_test(a_replanner_takes_it_by_name_or_once_it_has_worked_enough),
        cmocka_unit_test(a_graph_without_small_separators_is_refused_by_name_and_else_searched),
        cmocka_unit_test(any_allocation_of_a_matrix_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
