/* Capacities under every objective, against every way to share out the farms. */
#include "properties.h"

static study *with_capacities(study *given, wf_objective objective) {
    size_t barns = 1 + below(4);
    bool priced = (objective == WF_SUM || objective == WF_FEWEST) && below(3) == 0;
    bool open = objective == WF_FEWEST || (priced && below(2));
    constrain(given, objective, open ? WF_ANY_BARNS : barns);
    if (!open && given->options.existing_count && below(6) == 0) {
        barns = given->options.barns = 0;
    }
    if (priced) {
        add_opening_costs(given);
    }
    add_capacities(given, barns);
    settle_cut_off(given, below(3) ? WF_SERVE_CUT_OFF : WF_SKIP_CUT_OFF);
    return given;
}

static study *under_sum(void) {
    return with_capacities(small_study(8), WF_SUM);
}

static study *under_max(void) {
    return with_capacities(small_study(8), WF_MAX);
}

static study *under_cover(void) {
    return with_capacities(small_study(8), WF_COVER);
}

static study *under_fewest(void) {
    return with_capacities(small_study(8), WF_FEWEST);
}

static study *under_any(void) {
    study *given = small_study(FEW_FARMS - 1);
    return with_capacities(given, (wf_objective)below(WF_FEWEST + 1));
}

/* Too many candidates for a table of them all. */
static study *many_sites(void) {
    static model map;
    random_map(&map, MODEL_ROWS);
    study *given = below(2) ? map_study(&map, 6) : matrix_study(5, 12000, true);
    return with_capacities(given, (wf_objective)below(WF_FEWEST + 1));
}

static void the_sum_is_least_within_capacities(void **state) {
    (void)state;
    for_each_study(700, under_sum, check_proof);
}

static void the_worst_cost_is_least_within_capacities(void **state) {
    (void)state;
    for_each_study(400, under_max, check_proof);
}

static void the_most_is_covered_within_capacities(void **state) {
    (void)state;
    for_each_study(400, under_cover, check_proof);
}

static void the_fewest_barns_have_room_for_the_share(void **state) {
    (void)state;
    for_each_study(400, under_fewest, check_proof);
}

static void capacities_hold_among_many_sites(void **state) {
    (void)state;
    for_each_study(24, many_sites, check_proof);
}

static void bounds_are_true_at_any_gap(void **state) {
    (void)state;
    for_each_study(300, under_any, check_loose_gaps);
}

static void bounds_are_true_after_a_stop(void **state) {
    (void)state;
    for_each_study(300, under_any, check_early_stops);
}

static void threads_agree(void **state) {
    (void)state;
    for_each_study(100, under_any, check_thread_counts);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    for_each_study(20, under_any, check_failing_allocations);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        seeded_test(the_sum_is_least_within_capacities),
        seeded_test(the_worst_cost_is_least_within_capacities),
        seeded_test(the_most_is_covered_within_capacities),
        seeded_test(the_fewest_barns_have_room_for_the_share),
        seeded_test(capacities_hold_among_many_sites),
        seeded_test(bounds_are_true_at_any_gap),
        seeded_test(bounds_are_true_after_a_stop),
        seeded_test(threads_agree),
        seeded_test(any_allocation_may_fail),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
