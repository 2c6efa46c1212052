/* The methods that only large studies call on, at sizes that can still be checked. */
#include "properties.h"
#include "site/capacity/packing.h"
#include "site/cover/cover.h"
#include "site/dense/dense.h"
#include "site/result/result.h"
#include "site/solve.h"

static model map;
static int checked;
static int improved;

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

/* Calls a method that wf_site keeps for thousands of farms, from a first incumbent. */
static void check_method(study *given, wf_solver *method) {
    wf_context context;
    wf_oracle oracle;
    wf_problem problem = {0};
    wf_request request;
    wf_siting *siting = NULL;
    wf_site_options options = given->options;
    wf_farms farms = farms_of(given, &options);
    note_request(given);
    assert_true(wf_context_open(&context, &options, NULL));
    wf_context_share_time(&context, 1);
    assert_true(wf_oracle_open(&oracle, &context, given->map, NULL, 0, &options));
    assert_true(wf_request_open(&request, &oracle, &farms, &options));
    assert_true(wf_measure_before(&request) && wf_formulate(&request, options.barns, &problem));
    if (!request.on_wall && problem.farm_count > 3 && problem.barns < oracle.allowed_count) {
        assert_true((problem.capacitated ? wf_find_packing : problem.objective->start)(&problem));
    }
    if (problem.loss < INFINITY && problem.loss > 0) {
        assert_true(method(&problem) && wf_report_siting(&request, &problem, &siting));
        check_siting(given, WF_OK, siting, best_total(given));
        checked++;
    }
    wf_siting_free(siting);
    wf_request_close(&request);
    wf_problem_close(&problem);
    wf_oracle_close(&oracle);
    wf_context_close(&context);
    free_study(given);
}

static void check_method_often(int count, study *(*draw)(void), wf_solver *method) {
    checked = 0;
    for (int round = 0; round < rounds(count); round++) {
        seed(round);
        random_map(&map, 9);
        check_method(draw(), method);
    }
    assert_true(checked >= rounds(count) / 8);
}

static study *many_farms(wf_objective objective) {
    study *given = map_study(&map, 30 + below(40));
    constrain(given, objective, 2);
    return given;
}

static study *under_sum_or_cover(void) {
    return many_farms(below(2) ? WF_SUM : WF_COVER);
}

static study *under_max(void) {
    return many_farms(WF_MAX);
}

static study *with_capacities(wf_objective objective) {
    study *given = map_study(&map, FEW_FARMS - 1);
    constrain(given, objective, objective == WF_FEWEST ? WF_ANY_BARNS : 2 + (size_t)below(2));
    add_capacities(given, 3);
    return given;
}

static study *summed_with_capacities(void) {
    return with_capacities((wf_objective[]){WF_SUM, WF_COVER, WF_FEWEST}[below(3)]);
}

static study *any_with_capacities(void) {
    return with_capacities((wf_objective)below(WF_FEWEST + 1));
}

static bool by_stand_ins(wf_problem *problem) {
    size_t clusters = 1 + (size_t)below((int)problem->farm_count / 3);
    return wf_solve_dense(problem, 1 + (size_t)below((int)clusters), clusters);
}

static bool without_capacities(wf_problem *problem) {
    return !problem->capacitated || wf_solve_without_capacities(problem, wf_solve);
}

static bool by_local_search(wf_problem *problem) {
    uint64_t random = 0;
    double before = problem->loss;
    bool ok = problem->site_count == 0 || wf_ease_worst_cost(problem, 4, &random);
    improved += problem->loss < before;
    return ok;
}

static void a_sample_and_clusters_give_a_true_bound(void **state) {
    (void)state;
    check_method_often(200, under_sum_or_cover, by_stand_ins);
}

static void divisible_clusters_bound_whole_farms(void **state) {
    (void)state;
    check_method_often(300, summed_with_capacities, by_stand_ins);
}

static void lifting_the_capacities_gives_a_true_bound(void **state) {
    (void)state;
    check_method_often(300, any_with_capacities, without_capacities);
}

static void local_search_lowers_the_true_worst_cost(void **state) {
    (void)state;
    check_method_often(100, under_max, by_local_search);
    assert_true(improved >= checked / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_barn_is_the_least_of_the_surface),
        cmocka_unit_test(one_barn_on_a_slope_is_the_least_of_the_surface),
        cmocka_unit_test(a_sample_and_clusters_give_a_true_bound),
        cmocka_unit_test(divisible_clusters_bound_whole_farms),
        cmocka_unit_test(lifting_the_capacities_gives_a_true_bound),
        cmocka_unit_test(local_search_lowers_the_true_worst_cost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
