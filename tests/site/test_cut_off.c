/* Farms on walls and in regions of their own: served, skipped or refused. */
#include "properties.h"

#include <stdio.h>
#include <string.h>

static study *broken_up(wf_cut_off cut_off) {
    static model map;
    random_map(&map, 9);
    for (wf_node node = 0; node < map.count && map.kind == WF_GRID; node++) {
        map.costs[node] = below(4) ? map.costs[node] : INFINITY;
    }
    study *given = below(2) ? scattered_study(&map, 1 + below(FEW_FARMS)) : small_study(FEW_FARMS);
    wf_objective objective = (wf_objective)below(WF_COVER + 1);
    constrain(given, objective, 1 + below(3));
    given->options.barns *= !given->options.existing_count || below(4);
    settle_cut_off(given, cut_off);
    return given;
}

static study *serving(void) {
    return broken_up(WF_SERVE_CUT_OFF);
}

static study *skipping(void) {
    return broken_up(WF_SKIP_CUT_OFF);
}

static study *refusing(void) {
    return broken_up(WF_REFUSE_CUT_OFF);
}

static void check_refusal(study *given) {
    size_t count = 0;
    for (size_t i = 0; i < given->farm_count; i++) {
        count += given->cut_off[i] && matters(given, i);
    }
    if (count == 0) {
        check_proof(given);
        return;
    }
    wf_siting *siting = NULL;
    assert_int_equal(solve(given, &siting), WF_INVALID);
    assert_null(siting);
    char words[32];
    (void)snprintf(words, sizeof words, "%zu ", count);
    assert_non_null(strstr(given->error.text, words));
}

static void farms_that_are_cut_off_are_served_by_default(void **state) {
    (void)state;
    for_each_study(400, serving, check_proof);
}

static void skipped_farms_are_counted_and_left_out(void **state) {
    (void)state;
    for_each_study(800, skipping, check_proof);
}

static void farms_that_are_cut_off_can_be_refused(void **state) {
    (void)state;
    for_each_study(400, refusing, check_refusal);
}

static void bounds_are_true_at_any_gap(void **state) {
    (void)state;
    for_each_study(150, skipping, check_loose_gaps);
}

static void bounds_are_true_after_a_stop(void **state) {
    (void)state;
    for_each_study(150, skipping, check_early_stops);
}

static void threads_agree(void **state) {
    (void)state;
    for_each_study(50, skipping, check_thread_counts);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    for_each_study(10, skipping, check_failing_allocations);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        seeded_test(farms_that_are_cut_off_are_served_by_default),
        seeded_test(skipped_farms_are_counted_and_left_out),
        seeded_test(farms_that_are_cut_off_can_be_refused),
        seeded_test(bounds_are_true_at_any_gap),
        seeded_test(bounds_are_true_after_a_stop),
        seeded_test(threads_agree),
        seeded_test(any_allocation_may_fail),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
