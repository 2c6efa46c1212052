/* A farm on every cell of a large grid, where the bound comes from clusters of farms. Few sites
 * are allowed, so that every choice can be tried. */
#include "properties.h"

enum { LEAST_SIDE = 100, SITES = 8 };

/* Hills of cost with noise, lakes, and on some an island. */
static void draw_country(model *map) {
    drawn_grid(map, "./");
    map->width = LEAST_SIDE + below(28);
    map->height = LEAST_SIDE + below(28);
    map->count = (size_t)map->width * map->height;
    map->rules.moves = (int[]){4, 8, 8, 16}[below(4)];
    map->rules.step = map->rules.moves == 16 || below(2) ? WF_STEP_MEAN : WF_STEP_ENTER;
    double noise = (double[]){0, 1, 20}[below(3)];
    double shore = 0.5 + unit();
    for (wf_node node = 0; node < map->count; node++) {
        wf_cell at = {(int)node % map->width, (int)node / map->width};
        double wave = sin(at.x / 11.0) * sin(at.y / 14.0);
        bool lake = wave > shore && wave < 0.97;
        map->costs[node] = lake ? INFINITY : 2 + wave + noise * unit() * unit();
    }
    if (below(2)) {
        add_random_terrain(map);
    }
}

/* Most people live in a few towns, and some cells are empty. */
static void settle_towns(study *given, const model *map) {
    for (int towns = 1 + below(4); towns > 0; towns--) {
        wf_node town = random_node(map);
        for (size_t i = 0; i < given->farm_count; i++) {
            double away = straight_line(map, town, given->nodes[i]);
            given->weights[i] *= 1 + 300 / (1 + away * away / 9);
        }
    }
}

static study *population(wf_objective objective) {
    static model map;
    draw_country(&map);
    study *given = dense_study(&map, SITES, below(MOST_EXISTING + 1));
    if (below(2)) {
        settle_towns(given, &map);
    }
    bool priced = (objective == WF_SUM || objective == WF_FEWEST) && below(3) == 0;
    bool open = objective == WF_FEWEST || (priced && below(2));
    aim(given, objective, open ? WF_ANY_BARNS : 1 + (size_t)below(4));
    if (priced) {
        add_opening_costs(given);
    }
    settle_cut_off(given, below(6) ? WF_SKIP_CUT_OFF : WF_SERVE_CUT_OFF);
    return given;
}

static study *under_sum(void) {
    return population(WF_SUM);
}

static study *under_cover(void) {
    return population(WF_COVER);
}

static study *under_fewest(void) {
    return population(WF_FEWEST);
}

static study *under_any(void) {
    return population((wf_objective)below(WF_FEWEST + 1));
}

static study *with_capacities(void) {
    study *given = under_any();
    add_capacities(given, given->options.barns == WF_ANY_BARNS ? 3 : given->options.barns);
    return given;
}

/* Brute force cannot share out so many farms, so it is the answer that the bound is held to. */
static void check_shared_out(study *given) {
    wf_siting *siting = NULL;
    wf_status status = solve(given, &siting);
    assert_false(wf_failed(status));
    check_siting(given, status, siting, siting->total);
    wf_siting_free(siting);
}

static void capacities_hold(void **state) {
    (void)state;
    for_each_study(4, with_capacities, check_shared_out);
}

static void the_sum_has_a_true_bound(void **state) {
    (void)state;
    for_each_study(6, under_sum, check_loose_gaps);
}

static void the_weight_covered_has_a_true_bound(void **state) {
    (void)state;
    for_each_study(4, under_cover, check_loose_gaps);
}

static void the_fewest_have_a_true_bound(void **state) {
    (void)state;
    for_each_study(4, under_fewest, check_loose_gaps);
}

static void a_proof_takes_in_every_farm(void **state) {
    (void)state;
    for_each_study(6, under_any, check_proof);
}

static void bounds_are_true_after_a_stop(void **state) {
    (void)state;
    for_each_study(4, under_any, check_early_stops);
}

static void threads_agree(void **state) {
    (void)state;
    for_each_study(3, under_any, check_thread_counts);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        seeded_test(the_sum_has_a_true_bound),
        seeded_test(the_weight_covered_has_a_true_bound),
        seeded_test(the_fewest_have_a_true_bound),
        seeded_test(a_proof_takes_in_every_farm),
        seeded_test(bounds_are_true_after_a_stop),
        seeded_test(threads_agree),
        seeded_test(capacities_hold),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
