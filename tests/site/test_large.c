/* The methods that only large studies call on, at sizes that can still be checked. */
#include "brute.h"
#include "site/dense/dense.h"
#include "site/result/result.h"

static model map;

static void check_against_surface(study *given) {
    wf_siting *quick = NULL;
    wf_siting *plain = NULL;
    assert_int_equal(solve(given, &quick), WF_OK);
    given->options.surface = malloc(given->site_count * sizeof(double));
    assert_int_equal(solve(given, &plain), WF_OK);
    assert_true(quick->optimal && fabs(quick->total - plain->total) < 1e-7 * plain->total);
    wf_siting_free(quick);
    wf_siting_free(plain);
    free(given->options.surface);
    free_study(given);
}

static void one_barn_is_the_least_of_the_surface(void **state) {
    (void)state;
    for (int round = 0; round < rounds(8); round++) {
        seed(round);
        wf_grid_options rules = wf_grid_defaults();
        rules.step = below(2) ? WF_STEP_MEAN : WF_STEP_ENTER;
        rules.moves = below(3) ? 8 : 4;
        /* Blocks of cells must bound their members whichever cells are neighbours. */
        if (round % 3 == 1) {
            rules.moves = 16;
            rules.step = WF_STEP_MEAN;
        }
        if (round % 4 >= 2) {
            rules.wrap = WF_WRAP_X + below(3);
        }
        int width = 280 + below(round % 3 ? 100 : 900);
        study *given = rough_study(width, 250, 120, &rules);
        given->options.direction = below(2) ? WF_TO : WF_FROM;
        uint8_t *allowed = malloc(given->site_count);
        for (size_t node = 0; node < given->site_count; node++) {
            allowed[node] = below(5) == 0;
        }
        given->options.allowed = round % 2 ? allowed : NULL;
        check_against_surface(given);
        free(allowed);
    }
}

/* Under the table, pits can be entered but not left. */
static void one_barn_on_a_slope_is_the_least_of_the_surface(void **state) {
    (void)state;
    enum { SIDE = 300 };
    static double heights[SIDE * SIDE];
    static uint8_t pits[SIDE * SIDE];
    for (int round = 0; round < rounds(4); round++) {
        seed(round);
        wf_terrain terrain = wf_terrain_defaults();
        terrain.elevation = (wf_array){heights, WF_FLOAT64, SIDE, SIDE, 0};
        terrain.slope = round % 2 ? WF_SLOPE_TABLE : WF_SLOPE_TOBLER;
        terrain.table = (wf_slope_table){3, (double[]){-9, 0, 1}, (double[]){1, 1, 5}, false};
        for (int node = 0; node < SIDE * SIDE; node++) {
            wf_cell at = {node % SIDE, node / SIDE};
            pits[node] = at.y % 3 == 2 && at.x % 3 == 0;
            heights[node] = 9 * sin(at.x / 31.0) * sin(at.y / 23.0) - 2 * pits[node];
        }
        wf_grid_options rules = wf_grid_defaults();
        rules.terrain = &terrain;
        study *given = rough_study(SIDE, SIDE, 60, &rules);
        given->options.allowed = round < 2 ? pits : NULL;
        check_against_surface(given);
    }
}

/* Solves through a sample of the farms, as wf_site does when they are tens of thousands. */
static void check_aggregated(const study *given, size_t sample) {
    wf_context context;
    wf_oracle oracle;
    wf_problem problem;
    wf_request request;
    wf_siting *siting = NULL;
    wf_farms farms = {given->farm_count, given->nodes, given->weights};
    assert_true(wf_context_open(&context, &given->options, NULL));
    assert_true(wf_oracle_open(&oracle, &context, given->map, NULL, &given->options));
    assert_true(wf_request_open(&request, &oracle, &farms, &given->options));
    assert_true(wf_measure_before(&request) &&
                wf_formulate(&request, given->options.barns, &problem));
    if (!request.on_wall && problem.farm_count > sample && problem.barns < oracle.allowed_count) {
        assert_true(problem.objective->start(&problem));
    }
    if (problem.loss < INFINITY) {
        assert_true(wf_solve_dense(&problem, sample, sample + 2) &&
                    wf_report_siting(&request, &problem, &siting));
        check_siting(given, WF_OK, siting, best_total(given));
    }
    wf_siting_free(siting);
    wf_request_close(&request);
    wf_problem_close(&problem);
    wf_oracle_close(&oracle);
    wf_context_close(&context);
}

static void a_sample_of_the_farms_gives_a_true_bound(void **state) {
    (void)state;
    for (int round = 0; round < rounds(200); round++) {
        seed(round);
        random_map(&map, 9);
        study *given = map_study(&map, 30 + below(40));
        constrain(given, round % 2 ? WF_SUM : WF_COVER, 2);
        check_aggregated(given, 3 + below(25));
        free_study(given);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_barn_is_the_least_of_the_surface),
        cmocka_unit_test(one_barn_on_a_slope_is_the_least_of_the_surface),
        cmocka_unit_test(a_sample_of_the_farms_gives_a_true_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
