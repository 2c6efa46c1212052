/* Bad requests, memory that runs out, and searches that are stopped. */
#include "properties.h"

#include <string.h>

static model map;

static void check_refusal(const wf_cost_matrix *matrix, const wf_site_options *options,
                          const char *words) {
    wf_siting *siting = NULL;
    wf_error error;
    assert_true(wf_failed(wf_site_matrix(matrix, options, &siting, &error)));
    assert_null(siting);
    assert_non_null(strstr(error.text, words));
}

#define check_option(field, value, words)                                                          \
    do {                                                                                           \
        wf_site_options options_ = usual;                                                          \
        options_.field = value;                                                                    \
        check_refusal(&matrix, &options_, words);                                                  \
    } while (0)

static void bad_requests_are_refused_by_name(void **state) {
    (void)state;
    double costs[] = {1, 2, 3, 4, 5, 6};
    wf_cost_matrix matrix = {costs, 2, 3, NULL};
    wf_site_options usual = wf_site_defaults();
    check_option(barns, 0, "at least one barn");
    check_option(barns, WF_MAX_BARNS + 1, "past the limit");
    check_option(objective, WF_COVER, "within");
    check_option(gap, -0.1, "fraction");
    check_option(time_limit, NAN, "time limit");
    check_option(threads, -1, "threads");
    check_option(existing_count, 1, "missing");
    usual.existing_count = 1;
    check_option(existing, &(wf_node){3}, "only 3 columns");
    usual.existing_count = 0;
    usual.barns = 2;
    check_option(surface, costs, "one new barn");
    check_refusal(&(wf_cost_matrix){costs, 2, 3, (double[]){1, -1}}, NULL, "farm 1 has weight -1");
    check_refusal(&(wf_cost_matrix){costs, 0, 3, NULL}, NULL, "no farms");
    costs[5] = NAN;
    check_refusal(&matrix, NULL, "row 1, column 2");
}

static void options_that_have_no_meaning_together_are_refused(void **state) {
    (void)state;
    double costs[] = {1, 2, 3, 4, 5, 6};
    double surface[3];
    wf_cost_matrix matrix = {costs, 2, 3, NULL};
    wf_site_options usual = wf_site_defaults();
    check_option(share, 0.5, "share");
    check_option(loads, costs, "capacit");
    check_option(barns, WF_ANY_BARNS, "barns");
    for (usual.objective = WF_MAX; usual.objective <= WF_COVER; usual.objective++) {
        usual.within = usual.objective == WF_COVER ? 3 : NAN;
        check_option(opening_cost, 0, "opening");
        check_option(opening_costs, costs, "opening");
        check_option(share, 1, "share");
        check_option(barns, WF_ANY_BARNS, "barns");
    }
    check_option(barns, 2, "barns");
    usual.barns = WF_ANY_BARNS;
    check_option(within, NAN, "within");
    check_option(surface, surface, "surface");
    usual = wf_site_defaults();
    usual.surface = surface;
    check_option(capacity, 5, "surface");
    check_option(capacities, costs, "surface");
    usual.opening_cost = 1;
    check_option(barns, WF_ANY_BARNS, "surface");
}

static void bad_capacities_costs_and_shares_are_refused(void **state) {
    (void)state;
    double costs[] = {1, 2, 3, 4, 5, 6};
    double negative[] = {1, -1, 1};
    wf_cost_matrix matrix = {costs, 2, 3, NULL};
    wf_site_options usual = wf_site_defaults();
    usual.capacity = 9;
    check_option(capacity, -1, "capacit");
    check_option(capacities, negative, "capacit");
    check_option(loads, negative, "load");
    check_option(loads, ((double[]){1, INFINITY}), "load");
    check_option(opening_cost, -1, "opening");
    check_option(opening_costs, negative, "opening");
    check_option(cut_off, (wf_cut_off)(WF_REFUSE_CUT_OFF + 1), "cut"); // NOLINT: not a value
    usual.existing = (wf_node[]){0, 1};
    usual.existing_count = 2;
    check_option(existing_capacities, negative, "capacit");
    usual.objective = WF_FEWEST;
    usual.barns = WF_ANY_BARNS;
    usual.within = 3;
    check_option(share, 1.5, "share");
    check_option(share, -0.1, "share");
}

static void a_farm_off_the_map_is_named(void **state) {
    (void)state;
    drawn_grid(&map, "..#/");
    wf_map *grid = build(&map);
    wf_siting *siting = NULL;
    wf_error error;
    wf_farms farms = {2, (wf_node[]){0, 3}, NULL};
    assert_int_equal(wf_site(grid, &farms, NULL, &siting, &error), WF_INVALID);
    assert_non_null(strstr(error.text, "farm 1 is off the map"));
    wf_map_free(grid);
}

static void fail_in_turn(study *given) {
    check_failing_allocations(given);
    free_study(given);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    static double surface[MOST_SITES];
    for (int round = 0; round < rounds(30); round++) {
        seed(round);
        random_map(&map, 10);
        study *given = round % 5 ? map_study(&map, 20) : matrix_study(25, 14, false);
        constrain(given, (wf_objective)(round % 3), 1 + below(3));
        given->options.gap = 0;
        given->options.surface = given->options.barns == 1 && below(2) ? surface : NULL;
        fail_in_turn(given);
    }
    fail_in_turn(rough_study(40, 40, 150, NULL));
}

static void any_allocation_may_fail_while_pricing(void **state) {
    (void)state;
    seed(1);
    study *given = rough_study(90, 80, 5, NULL);
    given->options.barns = 2;
    given->options.gap = 0;
    fail_in_turn(given);
}

static void an_answer_in_no_time_is_true_to_its_bound(void **state) {
    (void)state;
    int stopped = 0;
    for (int round = 0; round < rounds(150); round++) {
        seed(round);
        random_map(&map, 20);
        size_t barns = 1 + below(4);
        study *given = map_study(&map, barns == 1 ? 30 : 9);
        constrain(given, (wf_objective)(round % 3), barns);
        given->options.time_limit = 0;
        wf_siting *siting = NULL;
        wf_status status = solve(given, &siting);
        check_siting(given, status, siting, best_total(given));
        stopped += siting->stopped;
        wf_siting_free(siting);
        free_study(given);
    }
    assert_true(stopped > 20);
}

/* Stops at the first gap that is at most the one in the context. */
static bool await_gap(void *context, const wf_progress *progress) {
    return progress->gap > *(double *)context || (isnan(progress->gap) && *(double *)context < 2);
}

static void a_monitor_stops_the_search_with_the_best_so_far(void **state) {
    (void)state;
    seed(1);
    study *given = matrix_study(400, 400, false);
    given->options.barns = 12;
    given->options.gap = 0; /* which would take days */
    double wanted = 2;
    given->options.monitor = (wf_monitor){await_gap, &wanted};
    wf_siting *siting = NULL;
    assert_int_equal(solve(given, &siting), WF_INTERRUPTED);
    assert_null(siting);
    wanted = 0.6;
    assert_int_equal(solve(given, &siting), WF_OK);
    assert_true(siting->stopped && siting->gap <= wanted && !siting->optimal);
    assert_close(siting->total, total_with(given, siting->sites, siting->new_count));
    wf_siting_free(siting);
    free_study(given);
}

static void the_default_gives_up_on_a_gap_that_is_out_of_reach(void **state) {
    (void)state;
    seed(1);
    study *given = matrix_study(200, 200, false);
    given->options.barns = 12;
    wf_siting *siting = NULL;
    assert_int_equal(solve(given, &siting), WF_OK);
    assert_true(!siting->stopped && siting->gap > 0.001 && siting->gap < 0.5);
    wf_siting_free(siting);
    free_study(given);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_requests_are_refused_by_name),
        cmocka_unit_test(options_that_have_no_meaning_together_are_refused),
        cmocka_unit_test(bad_capacities_costs_and_shares_are_refused),
        cmocka_unit_test(a_farm_off_the_map_is_named),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(any_allocation_may_fail_while_pricing),
        cmocka_unit_test(an_answer_in_no_time_is_true_to_its_bound),
        cmocka_unit_test(a_monitor_stops_the_search_with_the_best_so_far),
        cmocka_unit_test(the_default_gives_up_on_a_gap_that_is_out_of_reach),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
