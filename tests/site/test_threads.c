/* The answer is the same to the last bit for any number of threads, and at every CPU level. */
#include "properties.h"

static model map;

static void threads_agree_on_any_map(void **state) {
    (void)state;
    for (int round = 0; round < rounds(45); round++) {
        seed(round);
        random_map(&map, 60);
        study *given = map_study(&map, 10 + below(60));
        constrain(given, (wf_objective)(round % 3), 1 + below(4));
        check_thread_counts(given);
        free_study(given);
    }
}

static void threads_agree_on_matrices(void **state) {
    (void)state;
    for (int round = 0; round < rounds(3); round++) {
        seed(round);
        study *given = matrix_study(100, 7000, true);
        constrain(given, (wf_objective)(round % 3), 2);
        check_thread_counts(given);
        free_study(given);
    }
}

static wf_siting *site_on_rough_grid(size_t barns, wf_cpu cpu, int threads, double *surface) {
    seed(barns);
    wf_grid_options rules = wf_grid_defaults();
    rules.cpu = cpu;
    study *given = rough_study(160, 150, 60, &rules);
    given->options.barns = barns;
    given->options.threads = threads;
    given->options.surface = surface;
    wf_siting *siting = NULL;
    assert_int_equal(solve(given, &siting), WF_OK);
    free_study(given);
    return siting;
}

static void threads_and_levels_agree_on_a_grid_of_many_tiles(void **state) {
    (void)state;
    static double surfaces[2][160 * 150];
    for (int job = 0; job < 3; job++) {
        size_t barns = job == 2 ? 4 : 1;
        wf_siting *first = site_on_rough_grid(barns, WF_CPU_BASELINE, 1, job ? NULL : surfaces[0]);
        for (wf_cpu cpu = WF_CPU_BASELINE; cpu <= wf_cpu_best(); cpu++) {
            wf_siting *other =
                site_on_rough_grid(barns, cpu, 1 + (int)cpu, job ? NULL : surfaces[1]);
            check_same(first, other);
            assert_memory_equal(surfaces[0], surfaces[1], sizeof surfaces[0]);
            wf_siting_free(other);
        }
        wf_siting_free(first);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_agree_on_any_map),
        cmocka_unit_test(threads_agree_on_matrices),
        cmocka_unit_test(threads_and_levels_agree_on_a_grid_of_many_tiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
