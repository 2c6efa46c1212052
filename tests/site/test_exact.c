/* Sitings against brute force, under every objective and constraint. */
#include "brute.h"

static model map;

static void check_any_gap(study *given, int round, size_t barns) {
    const double gaps[] = {0, 0, NAN, 0.05};
    constrain(given, (wf_objective)(round % 3), barns);
    given->options.gap = gaps[below(4)];
    check_study(given);
    free_study(given);
}

static void few_farms_on_any_map_get_the_best_sites(void **state) {
    (void)state;
    for (int round = 0; round < rounds(600); round++) {
        seed(round);
        random_map(&map, 20);
        check_any_gap(map_study(&map, 1 + below(9)), round, 1 + below(5));
    }
}

static void many_farms_on_a_small_map_get_the_best_sites(void **state) {
    (void)state;
    for (int round = 0; round < rounds(200); round++) {
        seed(round);
        random_map(&map, 7);
        check_any_gap(map_study(&map, 11 + below(40)), round, 2 + below(2));
    }
}

static void one_barn_is_exact_for_many_farms(void **state) {
    (void)state;
    for (int round = 0; round < rounds(150); round++) {
        seed(round);
        random_map(&map, 36);
        study *given = map_study(&map, 25 + below(round % 4 ? 60 : 300));
        constrain(given, below(4) ? WF_SUM : WF_MAX, 1);
        wf_siting *siting = NULL;
        wf_status status = solve(given, &siting);
        check_siting(given, status, siting, best_total(given));
        assert_true(status == WF_INFEASIBLE || siting->optimal);
        wf_siting_free(siting);
        free_study(given);
    }
}

static void one_barn_is_exact_where_steps_are_free_or_nearly_equal(void **state) {
    (void)state;
    for (int round = 0; round < rounds(160); round++) {
        seed(round);
        random_plain_grid(&map, 40);
        map.rules.allow_zero = true;
        for (size_t cell = 0; cell < map.count; cell++) {
            map.costs[cell] = below(4) ? 1 + 0.1 * unit() : 0;
        }
        study *given = map_study(&map, 100);
        check_study(given);
        free_study(given);
    }
}

static void matrices_with_no_pattern_get_the_best_sites(void **state) {
    (void)state;
    for (int round = 0; round < rounds(300); round++) {
        seed(round);
        check_any_gap(matrix_study(1 + below(60), 1 + below(20), false), round, 1 + below(4));
    }
}

static void sites_too_many_for_a_table_are_priced(void **state) {
    (void)state;
    for (int round = 0; round < rounds(24); round++) {
        seed(round);
        study *given = matrix_study(6 + below(3), 12000, below(4));
        check_any_gap(given, below(2) ? WF_SUM : round, 2 + below(2));
    }
}

static void the_surface_holds_the_total_of_every_node(void **state) {
    (void)state;
    static double surface[MOST_SITES];
    for (int round = 0; round < rounds(150); round++) {
        seed(round);
        random_map(&map, 20);
        size_t farms = 1 + below(20);
        study *given = below(4) ? map_study(&map, farms) : matrix_study(farms, 300, false);
        constrain(given, (wf_objective)(round % 3), 1);
        given->options.surface = surface;
        check_study(given);
        for (wf_node node = 0; node < given->site_count; node++) {
            if (given->passable[node]) {
                assert_close(surface[node], total_with(given, &node, 1));
            } else {
                assert_true(isnan(surface[node]));
            }
        }
        free_study(given);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(few_farms_on_any_map_get_the_best_sites),
        cmocka_unit_test(many_farms_on_a_small_map_get_the_best_sites),
        cmocka_unit_test(one_barn_is_exact_for_many_farms),
        cmocka_unit_test(one_barn_is_exact_where_steps_are_free_or_nearly_equal),
        cmocka_unit_test(matrices_with_no_pattern_get_the_best_sites),
        cmocka_unit_test(sites_too_many_for_a_table_are_priced),
        cmocka_unit_test(the_surface_holds_the_total_of_every_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
