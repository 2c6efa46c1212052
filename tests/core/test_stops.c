/* Graphs that are cut at stops, against a model whose edges are cut by hand. */
#include "failing.h"
#include "model.h"

enum { MOST_NODES = 64, MOST_EDGES = 30, SHARES = 16, STEPS = 24, WAYS = WF_REPLAN_HIERARCHY + 1 };

/* What edits change, and undo puts back. */
typedef struct prices {
    double costs[MOST_EDGES];
    bool closed[MOST_EDGES];
    double tolls[MOST_NODES];
    bool blocked[MOST_NODES];
} prices;

typedef struct story {
    size_t first_stop;
    size_t node_count;
    size_t edge_count;
    wf_position positions[MOST_NODES];
    bool one_way[MOST_EDGES];
    wf_node along[MOST_EDGES][SHARES + 1]; /* the node at each share of an edge, or WF_NO_NODE */
    prices now;
    prices past[STEPS];
    size_t batches;

    wf_map *map;
    wf_replanner *replanners[WAYS];
    wf_node start;
    wf_node goal;
} story;

static model pieces;

/* An allocation may fail once, and the call must then succeed. */
#define persist(call)                                                                              \
    for (wf_status status_ = (call); wf_failed(status_); status_ = WF_OK) {                        \
        assert_int_equal(status_, WF_NO_MEMORY);                                                   \
        assert_true(allocation_failed());                                                          \
        assert_false(wf_failed(call));                                                             \
    }

static double random_cost(void) {
    static const double odd[] = {0, 0, INFINITY, 1e-3, 5e4};
    return below(5) ? 1 + 20 * unit() : odd[below(5)];
}

static wf_position random_position(void) {
    return (wf_position){below(20), below(20)};
}

static wf_map *build_whole(const story *s, const double *costs) {
    wf_edge edges[MOST_EDGES];
    for (size_t i = 0; i < s->edge_count; i++) {
        edges[i] = (wf_edge){s->along[i][0], s->along[i][SHARES], costs[i], s->one_way[i]};
    }
    wf_map *map = NULL;
    wf_nodes nodes = {s->first_stop, s->positions, false};
    persist(wf_graph_create(&nodes, edges, s->edge_count, &map, NULL));
    return map;
}

static void open_story(story *s, uint64_t budget) {
    int count = 2 + below(10);
    *s = (story){(size_t)count, (size_t)count, 1 + (size_t)below(MOST_EDGES), .map = NULL};
    for (int node = 0; node < count; node++) {
        s->positions[node] = random_position();
    }
    bool directed = below(3);
    for (size_t i = 0; i < s->edge_count; i++) {
        for (int share = 0; share <= SHARES; share++) {
            s->along[i][share] = share % SHARES ? WF_NO_NODE : (wf_node)below(count);
        }
        s->one_way[i] = directed && below(2);
        s->now.costs[i] = random_cost();
    }
    s->map = build_whole(s, s->now.costs);
    s->goal = 1;
    for (int way = 0; way < WAYS; way++) {
        wf_replan_options options = wf_replan_defaults();
        options.algorithm = (wf_replan_algorithm)way;
        options.route.budget = budget;
        persist(wf_replanner_create(s->map, 0, 1, &options, &s->replanners[way], NULL));
    }
}

static void close_story(story *s) {
    for (int way = 0; way < WAYS; way++) {
        wf_replanner_free(s->replanners[way]);
    }
    wf_map_free(s->map);
}

static wf_node any_node(const story *s) {
    return (wf_node)below((int)s->node_count);
}

/* ---- What happens in a story ---- */

static void cut(story *s) {
    wf_edge_cut cuts[6];
    size_t cut_count = 0;
    size_t stop_count = (size_t)below(3);
    for (size_t stop = 0; stop < stop_count; stop++) {
        s->positions[s->node_count + stop] = random_position();
        for (int tries = 1 + below(3); tries > 0; tries--) {
            size_t edge = (size_t)below((int)s->edge_count);
            int share = below(SHARES);
            if (s->along[edge][share] == WF_NO_NODE) {
                s->along[edge][share] = (wf_node)(s->node_count + stop);
                cuts[cut_count++] = (wf_edge_cut){edge, (double)share / (int)SHARES, stop};
            }
        }
    }
    wf_map *copy = NULL;
    const wf_position *stops = s->positions + s->node_count;
    persist(wf_graph_cut(s->map, stops, stop_count, cuts, cut_count, &copy, NULL));
    wf_map_free(s->map);
    s->map = copy;
    s->node_count += stop_count;
    for (int way = 0; way < WAYS; way++) {
        persist(wf_replanner_carry_over(s->replanners[way], copy, NULL));
    }
}

static void begin_batch(story *s) {
    wf_map_checkpoint(s->map);
    s->past[s->batches++] = s->now;
}

static bool leads(const story *s, size_t edge, wf_node a, wf_node b) {
    for (int i = 0; i <= SHARES; i++) {
        for (int j = s->one_way[edge] ? i : 0; s->along[edge][i] == a && j <= SHARES; j++) {
            if (j != i && s->along[edge][j] == b) {
                return true;
            }
        }
    }
    return false;
}

static wf_node node_along(const story *s, size_t edge) {
    wf_node node = WF_NO_NODE;
    while (node == WF_NO_NODE) {
        node = s->along[edge][below(SHARES + 1)];
    }
    return node;
}

typedef enum verb { BLOCK, UNBLOCK, SET_COST, VERBS } verb;

static wf_status edit_map(wf_map *map, verb what, wf_node a, wf_node b, double cost) {
    if (what == SET_COST) {
        return wf_map_set_cost(map, a, b, cost, NULL);
    }
    return what == BLOCK ? wf_map_block(map, a, b, NULL) : wf_map_unblock(map, a, b, NULL);
}

static void edit_edges(story *s) {
    begin_batch(s);
    size_t chosen = (size_t)below((int)s->edge_count);
    wf_node a = node_along(s, chosen);
    wf_node b = node_along(s, chosen);
    verb what = (verb)below(VERBS);
    double cost = random_cost();
    bool found = false;
    for (size_t edge = 0; edge < s->edge_count; edge++) {
        if (leads(s, edge, a, b)) {
            found = true;
            s->now.closed[edge] = what == BLOCK;
            s->now.costs[edge] = what == SET_COST ? cost : s->now.costs[edge];
        }
    }
    wf_status status = edit_map(s->map, what, a, b, cost);
    status = status == WF_NO_MEMORY ? edit_map(s->map, what, a, b, cost) : status;
    assert_int_equal(status, found ? WF_OK : WF_INVALID);
}

static void block_edge(story *s) {
    begin_batch(s);
    size_t edge = (size_t)below((int)s->edge_count);
    s->now.closed[edge] = true;
    persist(wf_graph_block_edge(s->map, edge, NULL));
}

static void edit_node(story *s) {
    begin_batch(s);
    wf_node node = any_node(s);
    verb what = (verb)below(VERBS);
    double cost = random_cost();
    s->now.blocked[node] = what == BLOCK;
    s->now.tolls[node] = what == SET_COST ? cost : s->now.tolls[node];
    persist(edit_map(s->map, what, node, WF_NO_NODE, cost));
}

static void assign(story *s) {
    begin_batch(s);
    s->now = (prices){.costs = {0}};
    for (size_t edge = 0; edge < s->edge_count; edge++) {
        s->now.costs[edge] = random_cost();
    }
    wf_map *other = build_whole(s, s->now.costs);
    persist(wf_map_assign(s->map, other, NULL));
    wf_map_free(other);
}

static void undo(story *s) {
    if (s->batches > 0) {
        s->now = s->past[--s->batches];
        persist(wf_map_undo(s->map, NULL));
    }
}

static void move_end(story *s) {
    *(below(2) ? &s->start : &s->goal) = any_node(s);
    for (int way = 0; way < WAYS; way++) {
        persist(wf_replanner_set_start(s->replanners[way], s->start, NULL));
        persist(wf_replanner_set_goal(s->replanners[way], s->goal, NULL));
    }
}

/* ---- Checks ---- */

static void check_piece(wf_piece piece, size_t edge, wf_edge ends, int begin, int end) {
    assert_int_equal(piece.edge, edge);
    assert_int_equal(piece.from, ends.from);
    assert_int_equal(piece.to, ends.to);
    assert_true(piece.begin * (int)SHARES == begin && piece.end * (int)SHARES == end);
    assert_close(piece.cost, ends.cost);
}

static void cut_edge_by_hand(const story *s, size_t edge) {
    double cost = s->now.closed[edge] ? INFINITY : s->now.costs[edge];
    const wf_node *along = s->along[edge];
    size_t count = 0;
    for (int begin = 0, end = 1; end <= SHARES; end++) {
        if (along[end] != WF_NO_NODE) {
            wf_edge piece = {along[begin], along[end], cost * (end - begin) / (int)SHARES,
                             s->one_way[edge]};
            pieces.edges[pieces.edge_count++] = piece;
            check_piece(wf_graph_piece(s->map, edge, count++), edge, piece, begin, end);
            begin = end;
        }
    }
    assert_int_equal(wf_graph_piece_count(s->map, edge), count);
    wf_edge whole = wf_graph_edge(s->map, edge);
    assert_true(whole.from == along[0] && whole.to == along[SHARES] && whole.cost == cost);
    assert_true(wf_graph_own_cost(s->map, edge) == s->now.costs[edge]);
}

static void cut_by_hand(const story *s) {
    pieces.kind = WF_GRAPH;
    pieces.count = s->node_count;
    pieces.edge_count = 0;
    for (size_t node = 0; node < s->node_count; node++) {
        pieces.costs[node] = s->now.tolls[node];
        pieces.blocked[node] = s->now.blocked[node];
    }
    for (size_t edge = 0; edge < s->edge_count; edge++) {
        cut_edge_by_hand(s, edge);
    }
    assert_int_equal(wf_map_describe(s->map).node_count, s->node_count);
    assert_int_equal(wf_map_describe(s->map).edge_count, s->edge_count);
}

static void check_steps_along_edges(const story *s, const wf_route *route) {
    double cost = 0;
    for (size_t i = 1; i < route->count; i++) {
        wf_piece step = wf_graph_step(s->map, route->nodes[i - 1], route->nodes[i]);
        assert_true(step.edge < s->edge_count);
        assert_true(step.begin < step.end || !s->one_way[step.edge]);
        assert_int_equal(s->along[step.edge][lround(step.begin * (int)SHARES)],
                         route->nodes[i - 1]);
        assert_int_equal(s->along[step.edge][lround(step.end * (int)SHARES)], route->nodes[i]);
        cost += step.cost + s->now.tolls[route->nodes[i]];
    }
    assert_close(route->count ? cost : INFINITY, route->cost);
}

static void check_searches(const story *s) {
    static const wf_algorithm algorithms[] = {WF_AUTO, WF_ASTAR, WF_DIJKSTRA, WF_HIERARCHY};
    wf_searcher *searcher = NULL;
    persist(wf_searcher_create(s->map, &searcher, NULL));
    wf_route_options options = wf_route_defaults();
    for (size_t i = 0; i < sizeof algorithms / sizeof *algorithms; i++) {
        options.algorithm = algorithms[i];
        wf_node start = any_node(s);
        wf_node goal = any_node(s);
        wf_route route;
        persist(wf_find_route(searcher, start, goal, &options, &route, NULL));
        check_route(&pieces, &route, start, goal);
        check_steps_along_edges(s, &route);
    }
    wf_searcher_free(searcher);
}

/* A plan that runs out of its budget may be left so, for the next cut or edit to find. */
static void check_plans(const story *s) {
    for (int way = 0; way < WAYS; way++) {
        wf_route route;
        do {
            persist(wf_replan(s->replanners[way], &route, NULL, NULL));
        } while (route.status == WF_OUT_OF_BUDGET && below(4));
        if (route.status != WF_OUT_OF_BUDGET) {
            check_route(&pieces, &route, s->start, s->goal);
        }
    }
}

static void tell_story(int number, uint64_t budget, int steps) {
    static void (*const events[])(story *) = {
        cut, cut, cut, edit_edges, edit_edges, block_edge, edit_node, assign, undo, undo, move_end};
    static story s;
    seed((uint64_t)number);
    open_story(&s, budget);
    for (int step = 0; step < steps; step++) {
        events[below(sizeof events / sizeof *events)](&s);
        cut_by_hand(&s);
        if (below(3)) {
            check_searches(&s);
            check_plans(&s);
        }
    }
    close_story(&s);
}

static void routes_stay_cheapest_through_cuts_edits_and_undos(void **state) {
    (void)state;
    for (int round = 0; round < rounds(400); round++) {
        tell_story(round, 0, STEPS);
    }
}

static void paused_plans_go_on_after_a_cut(void **state) {
    (void)state;
    for (int round = 0; round < rounds(200); round++) {
        tell_story(round, 1 + (uint64_t)round % 3, STEPS);
    }
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    for (int round = 0; round < 3; round++) {
        long count = 0;
        for (bool failed = true; failed; count++) {
            fail_allocation(count);
            tell_story(round, 0, STEPS / 3);
            failed = allocation_failed();
        }
        fail_allocation(-1);
        assert_true(count > 20);
    }
}

/* ---- By hand ---- */

static const wf_position corners[] = {{0, 0}, {1, 1}, {1, -1}, {2, 0}};

/* From node 0 to node 3 costs 4 by node 1, along edges that point back, and 6 by node 2. */
static wf_map *diamond(void) {
    static const wf_edge edges[] = {
        {1, 0, 2, false}, {3, 1, 2, false}, {0, 2, 3, false}, {2, 3, 3, false}};
    wf_map *map = NULL;
    assert_int_equal(wf_graph_create(&(wf_nodes){4, corners, false}, edges, 4, &map, NULL), WF_OK);
    return map;
}

static void add_stop(wf_map **map, const wf_edge_cut *cuts, size_t count, wf_replanner *replanner) {
    wf_map *copy = NULL;
    assert_int_equal(wf_graph_cut(*map, corners, 1, cuts, count, &copy, NULL), WF_OK);
    wf_map_free(*map);
    *map = copy;
    assert_int_equal(wf_replanner_carry_over(replanner, copy, NULL), WF_OK);
}

static wf_route expect_plan(wf_replanner *replanner, double cost, bool changes) {
    wf_route route;
    bool changed = !changes;
    assert_int_equal(wf_replan(replanner, &route, &changed, NULL), WF_OK);
    assert_close(route.cost, cost);
    assert_int_equal(changed, changes);
    return route;
}

static void a_carried_route_is_kept_under_its_margin(void **state) {
    (void)state;
    for (int way = 0; way < WAYS; way++) {
        wf_map *map = diamond();
        wf_replan_options options = wf_replan_defaults();
        options.algorithm = (wf_replan_algorithm)way;
        options.margin = 3;
        wf_replanner *replanner = NULL;
        assert_int_equal(wf_replanner_create(map, 0, 3, &options, &replanner, NULL), WF_OK);
        wf_route first = expect_plan(replanner, 4, true);
        assert_int_equal(wf_map_set_cost(map, 1, 3, 6, NULL), WF_OK);
        add_stop(&map, &(wf_edge_cut){0, 0.75, 0}, 1, replanner);
        assert_memory_equal(first.nodes, ((wf_node[]){0, 1, 3}), 3 * sizeof(wf_node));
        wf_route kept = expect_plan(replanner, 8, false);
        assert_memory_equal(kept.nodes, ((wf_node[]){0, 4, 1, 3}), 4 * sizeof(wf_node));

        /* A stop that cuts an edge twice is a short cut along it. */
        add_stop(&map, (wf_edge_cut[]){{1, 0.25, 0}, {1, 0.5, 0}}, 2, replanner);
        assert_int_equal(wf_replanner_set_start(replanner, 4, NULL), WF_OK);
        expect_plan(replanner, 6, false);
        assert_int_equal(wf_map_block(map, 5, WF_NO_NODE, NULL), WF_OK);
        expect_plan(replanner, 6.5, true);
        wf_replanner_free(replanner);
        wf_map_free(map);
    }
}

static void a_replanner_refuses_another_graph_and_goes_on(void **state) {
    (void)state;
    wf_map *map = diamond();
    wf_replanner *replanner = NULL;
    assert_int_equal(wf_replanner_create(map, 0, 3, NULL, &replanner, NULL), WF_OK);
    expect_plan(replanner, 4, true);
    for (size_t count = 3; count <= 5; count++) {
        wf_map *other = NULL;
        wf_nodes nodes = {count, NULL, false};
        assert_int_equal(wf_graph_create(&nodes, &(wf_edge){0, 2, 1, false}, 1, &other, NULL),
                         WF_OK);
        assert_int_equal(wf_replanner_carry_over(replanner, other, NULL), WF_INVALID);
        wf_map_free(other);
    }
    expect_plan(replanner, 4, false);
    wf_replanner_free(replanner);
    wf_map_free(map);
}

static void bad_cuts_are_refused(void **state) {
    (void)state;
    static const wf_edge_cut good = {0, 0.5, 0};
    static const wf_edge_cut bad[] = {{4, 0.5, 0}, {1, 0, 0},   {1, 1, 0},
                                      {1, NAN, 0}, {1, 0.5, 1}, {0, 0.5, 0}};
    wf_map *map = diamond();
    wf_map *copy = map;
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        wf_edge_cut cuts[] = {good, bad[i]};
        assert_int_equal(wf_graph_cut(map, corners, 1, cuts, 2, &copy, NULL), WF_INVALID);
        assert_null(copy);
    }
    wf_position nowhere = {NAN, 0};
    assert_int_equal(wf_graph_cut(map, &nowhere, 1, &good, 1, &copy, NULL), WF_INVALID);
    assert_int_equal(wf_graph_cut(map, corners, 1, &good, 1, &copy, NULL), WF_OK);
    wf_map_free(map);
    assert_int_equal(wf_graph_cut(copy, corners, 1, &good, 1, &map, NULL), WF_INVALID);
    assert_int_equal(wf_graph_piece_count(copy, 4), 0);
    assert_int_equal(wf_graph_piece(copy, 0, 2).edge, SIZE_MAX);
    assert_int_equal(wf_graph_step(copy, 0, 1).edge, SIZE_MAX);
    assert_int_equal(wf_graph_step(copy, WF_NO_NODE, 1).edge, SIZE_MAX);
    assert_int_equal(wf_graph_block_edge(copy, 4, NULL), WF_INVALID);
    wf_map_free(copy);
}

static void only_graphs_with_positions_take_stops(void **state) {
    (void)state;
    wf_map *maps[3];
    assert_int_equal(wf_grid_create(2, 2, NULL, &maps[0], NULL), WF_OK);
    assert_int_equal(wf_points_create(&(wf_nodes){4, corners, false}, &maps[1], NULL), WF_OK);
    assert_int_equal(wf_graph_create(&(wf_nodes){4, NULL, false}, NULL, 0, &maps[2], NULL), WF_OK);
    for (int i = 0; i < 3; i++) {
        wf_map *copy = NULL;
        assert_int_equal(wf_graph_cut(maps[i], NULL, 0, NULL, 0, &copy, NULL), WF_UNSUPPORTED);
        assert_int_equal(wf_graph_step(maps[i], 0, 1).edge, SIZE_MAX);
        wf_map_free(maps[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(routes_stay_cheapest_through_cuts_edits_and_undos),
        cmocka_unit_test(paused_plans_go_on_after_a_cut),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(a_carried_route_is_kept_under_its_margin),
        cmocka_unit_test(a_replanner_refuses_another_graph_and_goes_on),
        cmocka_unit_test(bad_cuts_are_refused),
        cmocka_unit_test(only_graphs_with_positions_take_stops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
