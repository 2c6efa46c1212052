/* Each allocation fails in turn. The call that meets it says so, and succeeds when made again; the
 * answers are right in the end, and the address sanitizer finds no leak. */
#include "failing.h"
#include "model.h"

static model map;
static model edited;

static void check_failure(wf_status status) {
    assert_int_equal(status, WF_NO_MEMORY);
    assert_true(allocation_failed());
}

#define persist(call)                                                                              \
    for (wf_status status_ = (call); wf_failed(status_); status_ = WF_OK) {                        \
        check_failure(status_);                                                                    \
        assert_false(wf_failed(call));                                                             \
    }

static wf_status create(wf_map **built) {
    wf_array costs = {map.costs, WF_FLOAT64, map.width, map.height, 0};
    wf_nodes nodes = {map.count, map.has_positions ? map.positions : NULL, false};
    return map.kind == WF_GRID ? wf_grid_from_costs(&costs, &map.rules, built, NULL)
           : map.kind == WF_POINTS
               ? wf_points_create(&nodes, built, NULL)
               : wf_graph_create(&nodes, map.edges, map.edge_count, built, NULL);
}

typedef struct story {
    wf_map *built;
    wf_map *inflated;
    wf_batch *batch;
    wf_field *field;
    wf_replanner *replanners[WF_REPLAN_FRESH + 1];
    wf_node start;
    wf_node goal;
} story;

static void open_story(story *s) {
    persist(create(&s->built));
    if (map.kind == WF_GRID) {
        persist(wf_grid_inflate(s->built, NULL, &s->inflated, NULL));
    }
    persist(wf_batch_create(s->built, 1, &s->batch, NULL));
    persist(wf_field_create(s->built, &s->field, NULL));
    persist(wf_field_compute(s->field, &s->start, 1, NULL, NULL));
    for (int i = 0; i <= WF_REPLAN_FRESH; i++) {
        wf_replan_options options = wf_replan_defaults();
        options.algorithm = (wf_replan_algorithm)i;
        persist(
            wf_replanner_create(s->built, s->start, s->goal, &options, &s->replanners[i], NULL));
    }
}

static void check_answers(story *s, double expected) {
    wf_route route;
    for (int i = 0; i <= WF_REPLAN_FRESH; i++) {
        persist(wf_replan(s->replanners[i], &route, NULL, NULL));
        assert_close(route.cost, expected);
    }
    persist(wf_field_update(s->field, NULL));
    assert_close(wf_field_distance(s->field, s->goal), expected);
    if (expected < 1e5) {
        persist(wf_field_route(s->field, s->goal, WF_CELLS, &route, NULL));
        assert_close(route.cost, expected);
    }

    double cost = 0;
    wf_batch_job job = {.starts = &s->start, .goals = &s->goal, .count = 1, .costs = &cost};
    wf_route_options options = wf_route_defaults();
    for (; options.algorithm <= last_algorithm(); options.algorithm++) {
        wf_status status = wf_batch_run(s->batch, &job, &options, NULL);
        if (status != WF_UNSUPPORTED || options.algorithm <= WF_DIJKSTRA) {
            if (wf_failed(status)) {
                check_failure(status);
                assert_int_equal(wf_batch_run(s->batch, &job, &options, NULL), WF_OK);
            }
            assert_close(cost, expected);
        }
    }
    wf_matrix_options pairs = wf_matrix_defaults();
    pairs.threads = 1;
    persist(wf_matrix(s->built, &s->start, 1, &s->goal, 1, &pairs, &cost, NULL));
    assert_close(cost, expected);

    static double through[MODEL_NODES];
    wf_corridor_options corridor = wf_corridor_defaults();
    corridor.threads = 1;
    corridor.target_costs = &(double){0};
    persist(wf_corridor(s->built, &s->start, 1, &s->goal, 1, &corridor, through, NULL));
    assert_close(through[s->start], expected);

    wf_map_survey survey;
    persist(wf_map_take_survey(s->built, &survey, NULL));
    if (s->inflated) {
        persist(wf_grid_follow(s->inflated, NULL));
        assert_true(wf_map_cost(s->inflated, s->goal) == wf_map_cost(s->built, s->goal));
    }
}

static void close_story(story *s) {
    for (int i = 0; i <= WF_REPLAN_FRESH; i++) {
        wf_replanner_free(s->replanners[i]);
    }
    wf_field_free(s->field);
    wf_batch_free(s->batch);
    wf_map_free(s->inflated);
    wf_map_free(s->built);
}

static void every_call_survives_each_failed_allocation(void **state) {
    (void)state;
    long failures = 0;
    for (int round = 0; round < rounds(24); round++) {
        seed((uint64_t)round);
        random_map(&map, 36);
        const story first = {.start = random_node(&map), .goal = random_node(&map)};
        wf_node blocked = random_node(&map);
        edited = map;
        edited.blocked[blocked] = true;
        edited.blocked[first.goal] = false;
        edited.costs[first.goal] = 1.37;
        double before = shortest(&map, first.start, first.goal);
        double after = shortest(&edited, first.start, first.goal);
        for (long turn = 0; turn == 0 || allocation_failed(); turn++, failures++) {
            story s = first;
            fail_allocation(turn);
            open_story(&s);
            check_answers(&s, before);
            wf_map_checkpoint(s.built);
            persist(wf_map_block(s.built, blocked, WF_NO_NODE, NULL));
            persist(wf_map_set_cost(s.built, s.goal, WF_NO_NODE, 1.37, NULL));
            check_answers(&s, after);
            persist(wf_map_undo(s.built, NULL));
            check_answers(&s, before);
            close_story(&s);
        }
        fail_allocation(-1);
    }
    assert_true(failures > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_call_survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
