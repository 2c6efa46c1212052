/* The methods that only large studies call on, at sizes that can still be checked. */
#include "brute.h"
#include "site/request.h"
#include "site/solve.h"

static model map;

static void one_barn_is_the_least_of_the_surface(void **state) {
    (void)state;
    for (int round = 0; round < rounds(6); round++) {
        seed(round);
        wf_grid_options rules = wf_grid_defaults();
        rules.step = below(2) ? WF_STEP_MEAN : WF_STEP_ENTER;
        rules.moves = below(3) ? 8 : 4;
        int width = 280 + below(round % 3 ? 100 : 900);
        study *given = rough_study(width, 250, 120, &rules);
        given->options.direction = below(2) ? WF_TO : WF_FROM;
        uint8_t *allowed = malloc(given->site_count);
        for (size_t node = 0; node < given->site_count; node++) {
            allowed[node] = below(5) == 0;
        }
        given->options.allowed = round % 2 ? allowed : NULL;
        wf_siting *quick = NULL;
        wf_siting *plain = NULL;
        assert_int_equal(solve(given, &quick), WF_OK);
        given->options.surface = malloc(given->site_count * sizeof(double));
        assert_int_equal(solve(given, &plain), WF_OK);
        assert_true(quick->optimal && fabs(quick->total - plain->total) < 1e-7 * plain->total);
        wf_siting_free(quick);
        wf_siting_free(plain);
        free(given->options.surface);
        free(allowed);
        free_study(given);
    }
}

/* Solves through a sample of the farms, as wf_site does when they are tens of thousands. */
static void check_merged(const study *given, size_t sample) {
    wf_space space = {.map = given->map};
    wf_request request = {.space = &space, .options = &given->options};
    wf_farms farms = {given->farm_count, given->nodes, given->weights};
    wf_problem problem = {0};
    assert_true(wf_space_open(&space, &given->options) && wf_pose(&request, &farms, &problem));
    problem.work_limit = INFINITY;
    bool cover = problem.objective == WF_COVER;
    assert_true(cover ? wf_offer(&problem, problem.sites, 0) : wf_serve_all(&problem));
    if (problem.loss < INFINITY && !request.on_wall && problem.farm_count > sample &&
        problem.barns < space.allowed_count) {
        assert_true(wf_site_merged(&problem, sample) && wf_conclude(&request, &problem));
        check_siting(given, WF_OK, request.siting, best_total(given));
    }
    wf_siting_free(request.siting);
    free(request.weights);
    wf_problem_close(&problem);
    wf_space_close(&space);
}

static void a_sample_of_the_farms_gives_a_true_bound(void **state) {
    (void)state;
    for (int round = 0; round < rounds(200); round++) {
        seed(round);
        random_map(&map, 9);
        study *given = map_study(&map, 30 + below(40));
        constrain(given, round % 2 ? WF_SUM : WF_COVER, 2);
        check_merged(given, 3 + below(25));
        free_study(given);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_barn_is_the_least_of_the_surface),
        cmocka_unit_test(a_sample_of_the_farms_gives_a_true_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
