/* Batches: many threads over one map. */
#include "model.h"

enum { QUERIES = 120 };

static model map;

typedef struct queries {
    wf_node starts[QUERIES];
    wf_node goals[QUERIES];
    double costs[QUERIES];
    uint64_t digests[QUERIES];
} queries;

static bool digest_route(void *context, size_t index, const wf_route *route) {
    uint64_t digest = route->status;
    for (size_t i = 0; i < route->count; i++) {
        digest = 31 * digest + route->nodes[i];
    }
    ((queries *)context)->digests[index] = digest;
    return true;
}

static wf_batch_job job_for(queries *asked) {
    return (wf_batch_job){.starts = asked->starts,
                          .goals = asked->goals,
                          .count = QUERIES,
                          .costs = asked->costs,
                          .on_route = digest_route,
                          .context = asked};
}

static void routes_are_the_same_at_any_thread_count(void **state) {
    (void)state;
    for (int round = 0; round < rounds(25); round++) {
        seed((uint64_t)round);
        random_map(&map, 60);
        wf_map *built = build(&map);
        wf_batch *batches[2] = {NULL, NULL};
        assert_int_equal(wf_batch_create(built, 1, &batches[0], NULL), WF_OK);
        assert_int_equal(wf_batch_create(built, 2 + below(5), &batches[1], NULL), WF_OK);
        for (int turn = 0; turn < 2; turn++) {
            queries alone = {0};
            for (int i = 0; i < QUERIES; i++) {
                alone.starts[i] = random_node(&map);
                alone.goals[i] = random_node(&map);
            }
            queries shared = alone;
            const wf_batch_job jobs[2] = {job_for(&alone), job_for(&shared)};
            assert_int_equal(wf_batch_run(batches[0], &jobs[0], NULL, NULL), WF_OK);
            assert_int_equal(wf_batch_run(batches[1], &jobs[1], NULL, NULL), WF_OK);
            assert_memory_equal(&alone, &shared, sizeof alone);
            assert_close(shared.costs[7], shortest(&map, shared.starts[7], shared.goals[7]));
            random_edit(&map, built, WF_NO_NODE);
        }
        wf_batch_free(batches[0]);
        wf_batch_free(batches[1]);
        wf_map_free(built);
    }
}

static bool stop_at_fifty(void *context, size_t index, const wf_route *route) {
    (void)context, (void)route;
    return index != 50;
}

static void a_batch_names_its_first_bad_query_and_can_be_stopped(void **state) {
    (void)state;
    drawn_grid(&map, "../../");
    wf_map *built = build(&map);
    wf_batch *batch = NULL;
    assert_int_equal(wf_batch_create(built, 4, &batch, NULL), WF_OK);
    queries asked = {.goals = {[90] = 4, [91] = 4, [100] = 4}};
    wf_batch_job job = job_for(&asked);
    wf_error error;
    assert_int_equal(wf_batch_run(batch, &job, NULL, &error), WF_INVALID);
    assert_string_equal(error.text, "the query at index 90: the goal is off the 2x2 grid");
    job.count = 90;
    job.on_route = stop_at_fifty;
    assert_int_equal(wf_batch_run(batch, &job, NULL, NULL), WF_INTERRUPTED);
    job.count = 0;
    assert_int_equal(wf_batch_run(batch, &job, NULL, NULL), WF_OK);
    wf_batch_free(batch);
    wf_map_free(built);
}

static bool refuse(void *context, const wf_progress *progress) {
    (void)context, (void)progress;
    return false;
}

static void a_long_query_is_answered_whole_or_stopped_partway(void **state) {
    (void)state;
    enum { SIDE = 1100 };
    wf_map *built = NULL;
    wf_batch *batch = NULL;
    assert_int_equal(wf_grid_create(SIDE, SIDE, NULL, &built, NULL), WF_OK);
    assert_int_equal(wf_batch_create(built, 1, &batch, NULL), WF_OK);
    wf_route_options options = wf_route_defaults();
    options.algorithm = WF_DIJKSTRA;
    const wf_node ends[] = {0, SIDE * SIDE - 1};
    double cost = -1;
    wf_batch_job job = {.starts = &ends[0],
                        .goals = &ends[1],
                        .count = 1,
                        .costs = &cost,
                        .monitor = {refuse, NULL}};
    assert_int_equal(wf_batch_run(batch, &job, &options, NULL), WF_INTERRUPTED);
    assert_true(cost == -1);
    job.monitor = (wf_monitor){0};
    assert_int_equal(wf_batch_run(batch, &job, &options, NULL), WF_OK);
    assert_close(cost, (SIDE - 1) * sqrt(2));
    wf_batch_free(batch);
    wf_map_free(built);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(routes_are_the_same_at_any_thread_count),
        cmocka_unit_test(a_long_query_is_answered_whole_or_stopped_partway),
        cmocka_unit_test(a_batch_names_its_first_bad_query_and_can_be_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
