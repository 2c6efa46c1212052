/* The functions that the program and Python share, as a C caller meets them. */
#include "failing.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <wayfield/io.h>
#include <wayfield/report.h>
#include <wayfield/words.h>

#include <cmocka.h>

enum { SIDE = 5, CELLS = SIDE * SIDE };

static int make_grid(void **state) {
    return wf_grid_create(SIDE, SIDE, NULL, (wf_map **)state, NULL);
}

static int free_grid(void **state) {
    wf_map_free(*state);
    return 0;
}

static int32_t code_of_step(const wf_map *grid, wf_cell from, wf_cell to) {
    wf_node next[CELLS];
    int32_t codes[CELLS];
    memset(next, 0xFF, sizeof next);
    wf_node node = wf_grid_node(grid, from.x, from.y);
    next[node] = wf_grid_node(grid, to.x, to.y);
    assert_int_equal(wf_direction_codes(grid, next, codes, NULL), WF_OK);
    return codes[node];
}

static void steps_are_coded_clockwise_from_the_right(void **state) {
    const wf_cell steps[] = {{0, 0},  {1, 0},   {1, 1},  {0, 1}, {-1, 1},
                             {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    for (int code = 0; code <= 8; code++) {
        wf_cell to = {2 + steps[code].x, 2 + steps[code].y};
        assert_int_equal(code_of_step(*state, (wf_cell){2, 2}, to), code);
    }
    assert_int_equal(code_of_step(*state, (wf_cell){2, 2}, (wf_cell){-1, -1}), -1);
    assert_int_equal(code_of_step(*state, (wf_cell){2, 2}, (wf_cell){4, 3}), -1);
}

static void a_graph_has_no_direction_codes(void **state) {
    (void)state;
    wf_map *graph = NULL;
    assert_int_equal(wf_graph_create(&(wf_nodes){.count = 1}, NULL, 0, &graph, NULL), WF_OK);
    int32_t code = 0;
    assert_int_equal(wf_direction_codes(graph, &(wf_node){0}, &code, NULL), WF_UNSUPPORTED);
    wf_map_free(graph);
}

static void a_tally_counts_only_the_farms_that_are_served(void **state) {
    (void)state;
    wf_assignment farms[] = {{.site = 1, .cost = 9, .service = WF_UNCOVERED},
                             {.site = 1, .cost = 4},
                             {.site = WF_NO_SITE, .cost = INFINITY, .service = WF_CUT_OFF},
                             {.site = 1, .cost = 3}};
    wf_siting siting = {.site_count = 2, .farms = farms, .farm_count = 4};
    wf_tally tallies[2] = {{.farms = 7}};
    wf_siting_tally(&siting, (double[]){1, 2, 1, 5}, tallies);
    assert_true(tallies[0].farms == 0 && tallies[1].farms == 2 && tallies[1].first == 1);
    assert_true(tallies[1].weight == 7 && tallies[1].total == 23 && tallies[1].furthest == 4);
    wf_siting_tally(&siting, NULL, tallies);
    assert_true(tallies[1].weight == 2 && tallies[1].total == 7);
}

static void places_stay_put_when_memory_runs_out(void **state) {
    assert_int_equal(wf_map_block(*state, 0, WF_NO_NODE, NULL), WF_OK);
    long turn = 0;
    for (bool failed = true; failed; turn++) {
        wf_node node = 0;
        wf_places barns = {.count = 1, .nodes = &node};
        fail_allocation(turn);
        wf_status status = wf_places_snap(*state, NULL, &barns, 1, NULL);
        failed = allocation_failed();
        fail_allocation(-1);
        assert_int_equal(status, failed ? WF_NO_MEMORY : WF_OK);
        assert_int_equal(node == 0, failed);
    }
    assert_true(turn > 2);
}

static void only_an_edit_is_done_to_a_map(void **state) {
    wf_command command = {.verb = WF_DO_COST, .a = 3, .b = WF_NO_NODE, .cost = 7};
    assert_int_equal(wf_command_edit(*state, &command, NULL), WF_OK);
    assert_true(wf_map_cost(*state, 3) == 7);
    command.verb = WF_DO_PLAN;
    assert_int_equal(wf_command_edit(*state, &command, NULL), WF_INVALID);
}

static bool note_cost(void *costs, size_t index, const wf_route *route) {
    ((double *)costs)[index] = route->cost;
    return true;
}

static void queries_keep_their_numbers_across_edits(void **state) {
    const double wall = INFINITY;
    wf_scenario_edit edits[] = {{1, 1, 0, {&wall, WF_FLOAT64, 1, 1, 0}},
                                {2, 0, 0, {&wall, WF_FLOAT64, 1, 1, 0}}};
    wf_queries queries = {.count = 3,
                          .starts = (wf_node[]){0, 0, 0},
                          .goals = (wf_node[]){2, 2, 2},
                          .edits = edits,
                          .edit_count = 2};
    double told[3] = {0};
    wf_status statuses[3];
    wf_batch_job job = {.statuses = statuses, .on_route = note_cost, .context = told};
    wf_batch *batch = NULL;
    assert_int_equal(wf_batch_create(*state, 1, &batch, NULL), WF_OK);
    assert_int_equal(wf_queries_answer(&queries, *state, *state, batch, &job, NULL, NULL), WF_OK);
    assert_true(told[0] == 2 && told[1] == 4 && isinf(told[2]));
    assert_true(statuses[1] == WF_OK && statuses[2] == WF_START_BLOCKED);
    wf_batch_free(batch);
}

static void the_words_for_processors_are_their_names(void **state) {
    (void)state;
    char words[64];
    snprintf(words, sizeof words, "%s|%s|%s|%s", wf_cpu_name(WF_CPU_BEST),
             wf_cpu_name(WF_CPU_BASELINE), wf_cpu_name(WF_CPU_AVX2), wf_cpu_name(WF_CPU_AVX512));
    assert_string_equal(words, WF_CPU_WORDS);
}

#define ON_A_GRID(test) cmocka_unit_test_setup_teardown(test, make_grid, free_grid)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_A_GRID(steps_are_coded_clockwise_from_the_right),
        cmocka_unit_test(a_graph_has_no_direction_codes),
        cmocka_unit_test(a_tally_counts_only_the_farms_that_are_served),
        ON_A_GRID(places_stay_put_when_memory_runs_out),
        ON_A_GRID(only_an_edit_is_done_to_a_map),
        ON_A_GRID(queries_keep_their_numbers_across_edits),
        cmocka_unit_test(the_words_for_processors_are_their_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
