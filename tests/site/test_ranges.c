/* Ranges of the number of barns: each siting is as good as one asked for alone. */
#include "properties.h"

#include "failing.h"

enum { LONGEST = 5 };

static study *from_some_barns(study *given) {
    wf_objective objective = (wf_objective)below(WF_COVER + 1);
    constrain(given, objective, 1 + below(2));
    given->options.barns *= !given->options.existing_count || below(2);
    if (objective == WF_SUM && below(3) == 0) {
        add_opening_costs(given);
    }
    settle_cut_off(given, below(3) ? WF_SERVE_CUT_OFF : WF_SKIP_CUT_OFF);
    return given;
}

static study *few_farms(void) {
    return from_some_barns(small_study(8));
}

static study *few_sites(void) {
    study *given = from_some_barns(small_study(50));
    limit_land(given, 11);
    return given;
}

/* Too many for one master, so that all the numbers are priced together. */
static study *many_sites(void) {
    return from_some_barns(matrix_study(6 + (size_t)below(3), 12000, below(4)));
}

static study *with_capacities(void) {
    study *given = few_farms();
    add_capacities(given, 3);
    return given;
}

static wf_status solve_range(study *given, size_t most, wf_siting **sitings) {
    note_request(given);
    wf_site_options options = given->options;
    if (given->map) {
        wf_farms farms = farms_of(given, &options);
        return wf_site_range(given->map, &farms, &options, most, sitings, &given->error);
    }
    wf_cost_matrix matrix = matrix_of(given);
    return wf_site_matrix_range(&matrix, &options, most, sitings, &given->error);
}

static void free_sitings(wf_siting **sitings) {
    for (size_t k = 0; k < LONGEST; k++) {
        wf_siting_free(sitings[k]);
    }
}

static void check_range(study *given) {
    size_t least = given->options.barns;
    size_t count = 1 + below(LONGEST);
    wf_siting *sitings[LONGEST] = {NULL};
    wf_status status = solve_range(given, least + count - 1, sitings);
    assert_false(wf_failed(status));
    for (size_t k = 0; k < count; k++) {
        given->options.barns = least + k;
        assert_non_null(sitings[k]);
        wf_status own = sitings[k]->total < INFINITY ? WF_OK : WF_INFEASIBLE;
        check_siting(given, k + 1 < count ? own : status, sitings[k], best_total(given));
    }
    given->options.barns = least;
    free_sitings(sitings);
}

static void check_proved_range(study *given) {
    given->options.gap = 0;
    check_range(given);
}

static void check_hurried_ranges(study *given) {
    check_range(given);
    given->options.gap = 0.1;
    check_range(given);
    given->options.time_limit = 0;
    check_range(given);
}

static void check_same_range(wf_siting **one, wf_siting **other) {
    for (size_t k = 0; k < LONGEST; k++) {
        check_same(one[k], other[k]);
    }
}

static void check_range_threads(study *given) {
    size_t most = given->options.barns + LONGEST - 1;
    wf_siting *alone[LONGEST] = {NULL};
    wf_siting *together[LONGEST] = {NULL};
    wf_status status = solve_range(given, most, alone);
    assert_false(wf_failed(status));
    given->options.threads = 3;
    assert_int_equal(solve_range(given, most, together), status);
    check_same_range(alone, together);
    free_sitings(alone);
    free_sitings(together);
}

static void check_range_allocations(study *given) {
    size_t most = given->options.barns + LONGEST - 1;
    bool failed = true;
    for (long count = 0; failed; count += 1 + count / 100) {
        wf_siting *sitings[LONGEST] = {NULL};
        fail_allocation(count);
        wf_status status = solve_range(given, most, sitings);
        failed = allocation_failed();
        fail_allocation(-1);
        assert_true(failed ? status == WF_NO_MEMORY : !wf_failed(status));
        for (size_t k = 0; k < LONGEST; k++) {
            assert_int_equal(sitings[k] == NULL, failed);
        }
        free_sitings(sitings);
    }
}

static void check_bad_ranges(study *given) {
    wf_siting *sitings[LONGEST] = {NULL};
    given->options.barns = 2;
    assert_int_equal(solve_range(given, 1, sitings), WF_INVALID);
    assert_true(wf_failed(solve_range(given, WF_MAX_BARNS + 1, sitings)));
    aim(given, WF_FEWEST, WF_ANY_BARNS);
    given->options.barns = 2;
    assert_int_equal(solve_range(given, 3, sitings), WF_INVALID);
    assert_null(sitings[0]);
}

static void each_number_of_barns_gets_its_optimum(void **state) {
    (void)state;
    for_each_study(300, few_farms, check_proved_range);
    for_each_study(200, few_sites, check_proved_range);
    for_each_study(20, many_sites, check_proved_range);
}

static void each_number_gets_its_optimum_within_capacities(void **state) {
    (void)state;
    for_each_study(200, with_capacities, check_proved_range);
}

static void bounds_are_true_at_any_gap_and_after_a_stop(void **state) {
    (void)state;
    for_each_study(80, few_farms, check_hurried_ranges);
    for_each_study(80, few_sites, check_hurried_ranges);
    for_each_study(80, with_capacities, check_hurried_ranges);
    for_each_study(6, many_sites, check_hurried_ranges);
}

static void threads_agree(void **state) {
    (void)state;
    for_each_study(50, few_sites, check_range_threads);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    for_each_study(12, few_sites, check_range_allocations);
}

static void a_range_needs_two_numbers_in_order(void **state) {
    (void)state;
    for_each_study(4, few_farms, check_bad_ranges);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        seeded_test(each_number_of_barns_gets_its_optimum),
        seeded_test(each_number_gets_its_optimum_within_capacities),
        seeded_test(bounds_are_true_at_any_gap_and_after_a_stop),
        seeded_test(threads_agree),
        seeded_test(any_allocation_may_fail),
        seeded_test(a_range_needs_two_numbers_in_order),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
