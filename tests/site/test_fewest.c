/* The fewest or cheapest barns that cover a share of the weight, against brute force. */
#include "properties.h"

static study *asking_for_fewest(study *given) {
    constrain(given, WF_FEWEST, WF_ANY_BARNS);
    if (below(2)) {
        add_opening_costs(given);
    }
    settle_cut_off(given, below(2) ? WF_SERVE_CUT_OFF : WF_SKIP_CUT_OFF);
    return given;
}

static study *few_farms(void) {
    return asking_for_fewest(small_study(8));
}

static study *few_sites(void) {
    study *given = asking_for_fewest(small_study(40));
    limit_land(given, 12);
    return given;
}

/* Too many candidates for a table of them all. */
static study *many_sites(void) {
    static model map;
    random_map(&map, MODEL_ROWS);
    return asking_for_fewest(below(2) ? map_study(&map, 7) : matrix_study(6, 12000, true));
}

static void few_farms_get_the_fewest_barns(void **state) {
    (void)state;
    for_each_study(800, few_farms, check_proof);
}

static void many_farms_get_the_fewest_of_few_sites(void **state) {
    (void)state;
    for_each_study(300, few_sites, check_proof);
}

static void the_fewest_are_found_among_many_sites(void **state) {
    (void)state;
    for_each_study(24, many_sites, check_proof);
}

static void bounds_are_true_at_any_gap(void **state) {
    (void)state;
    for_each_study(150, few_farms, check_loose_gaps);
    for_each_study(150, few_sites, check_loose_gaps);
}

static void bounds_are_true_after_a_stop(void **state) {
    (void)state;
    for_each_study(150, few_farms, check_early_stops);
    for_each_study(150, few_sites, check_early_stops);
}

static void threads_agree(void **state) {
    (void)state;
    for_each_study(50, few_farms, check_thread_counts);
    for_each_study(50, few_sites, check_thread_counts);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    for_each_study(10, few_farms, check_failing_allocations);
    for_each_study(10, few_sites, check_failing_allocations);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        seeded_test(few_farms_get_the_fewest_barns),
        seeded_test(many_farms_get_the_fewest_of_few_sites),
        seeded_test(the_fewest_are_found_among_many_sites),
        seeded_test(bounds_are_true_at_any_gap),
        seeded_test(bounds_are_true_after_a_stop),
        seeded_test(threads_agree),
        seeded_test(any_allocation_may_fail),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
