/* Opening costs against brute force, with the number of barns given or chosen. */
#include "properties.h"

static study *with_opening_costs(study *given) {
    constrain(given, WF_SUM, below(2) ? WF_ANY_BARNS : 1 + (size_t)below(4));
    add_opening_costs(given);
    settle_cut_off(given, below(3) ? WF_SERVE_CUT_OFF : WF_SKIP_CUT_OFF);
    return given;
}

static study *few_farms(void) {
    return with_opening_costs(small_study(8));
}

static study *few_sites(void) {
    study *given = with_opening_costs(small_study(50));
    limit_land(given, 11);
    return given;
}

/* Too many candidates for a table of them all. */
static study *many_sites(void) {
    static model map;
    random_map(&map, MODEL_ROWS);
    return with_opening_costs(below(2) ? map_study(&map, 6) : matrix_study(5, 12000, true));
}

static void few_farms_get_the_cheapest_siting(void **state) {
    (void)state;
    for_each_study(600, few_farms, check_proof);
}

static void many_farms_get_the_cheapest_of_few_sites(void **state) {
    (void)state;
    for_each_study(300, few_sites, check_proof);
}

static void many_sites_are_priced_with_their_opening_costs(void **state) {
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
        seeded_test(few_farms_get_the_cheapest_siting),
        seeded_test(many_farms_get_the_cheapest_of_few_sites),
        seeded_test(many_sites_are_priced_with_their_opening_costs),
        seeded_test(bounds_are_true_at_any_gap),
        seeded_test(bounds_are_true_after_a_stop),
        seeded_test(threads_agree),
        seeded_test(any_allocation_may_fail),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
