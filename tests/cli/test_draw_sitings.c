/* Sketches and charts of sitings that are written out by hand, so that each case is exactly so. */
#include "failing.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <wayfield/draw.h>

#include <cmocka.h>

enum { WIDTH = 100, HEIGHT = 30, CELLS = WIDTH * HEIGHT, EAST = WIDTH - 1 };

/* Open ground, with a new barn at the west end of the first row and an old one at the east end. */
typedef struct study {
    wf_map *map;
    wf_dataset *dataset;
    wf_sketch *sketch;
    wf_node sites[2];
    wf_assignment farms[CELLS];
    double weights[CELLS];
    double loads[2];
    double capacities[2];
    wf_siting siting;
} study;

static int set_up(void **state) {
    study *s = calloc(1, sizeof *s);
    *state = s;
    s->sites[1] = EAST;
    s->siting = (wf_siting){.total = 7,
                            .bound = 7,
                            .sites = s->sites,
                            .site_count = 2,
                            .new_count = 1,
                            .farms = s->farms,
                            .loads = s->loads,
                            .direction = WF_TO};
    assert_int_equal(wf_grid_create(WIDTH, HEIGHT, NULL, &s->map, NULL), WF_OK);
    return wf_dataset_wrap(s->map, NULL, NULL, &s->dataset, NULL) ||
           wf_sketch_create(s->dataset, NULL, &s->sketch, NULL);
}

static int tear_down(void **state) {
    study *s = *state;
    wf_sketch_free(s->sketch);
    wf_dataset_free(s->dataset);
    wf_map_free(s->map);
    free(s);
    return 0;
}

static void add_farm(study *s, wf_node node, uint32_t site, wf_service service, double weight) {
    size_t i = s->siting.farm_count++;
    s->farms[i] = (wf_assignment){node, site, site == WF_NO_SITE ? INFINITY : 1, service, INFINITY};
    s->weights[i] = weight;
}

/* A farm on every cell, of which the first `count` are in a plight. */
static void populate(study *s, wf_service plight, size_t count) {
    for (wf_node node = 0; node < CELLS; node++) {
        add_farm(s, node, node % WIDTH >= WIDTH / 2, node < count ? plight : WF_SERVED,
                 1 + node % 2);
    }
}

static void limit_barns(study *s) {
    s->loads[0] = 3;
    s->loads[1] = 4;
    s->capacities[0] = 3;
    s->capacities[1] = INFINITY;
    s->siting.capacities = s->capacities;
}

static const wf_scene *sketched(study *s) {
    assert_int_equal(wf_sketch_siting(s->sketch, &s->siting, s->weights, NULL, NULL), WF_OK);
    return wf_sketch_scene(s->sketch);
}

static size_t count_kind(const wf_mark *marks, size_t count, wf_mark_kind kind) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        found += marks[i].kind == kind;
    }
    return found;
}

static void each_service_has_its_mark_and_only_the_served_a_trip(void **state) {
    static const wf_mark_kind kinds[] = {
        [WF_SERVED] = WF_MARK_FARM,     [WF_UNCOVERED] = WF_MARK_UNCOVERED,
        [WF_CUT_OFF] = WF_MARK_CUT_OFF, [WF_ON_WALL] = WF_MARK_CUT_OFF,
        [WF_NO_ROOM] = WF_MARK_NO_ROOM, [WF_SKIPPED] = WF_MARK_SKIPPED};
    study *s = *state;
    s->siting.objective = WF_FEWEST;
    s->siting.within = 10;
    for (wf_service service = WF_SERVED; service <= WF_SKIPPED; service++) {
        add_farm(s, 5 + service, service <= WF_UNCOVERED ? 0 : WF_NO_SITE, service, 1);
    }
    const wf_scene *scene = sketched(s);
    for (wf_service service = WF_SERVED; service <= WF_SKIPPED; service++) {
        assert_int_equal(scene->marks[service].kind, kinds[service]);
    }
    assert_int_equal(scene->line_count, 1);
    assert_string_equal(scene->title,
                        "2 barns (1 new) for 5 farms: 20.0% of the weight within cost 10");
    assert_int_equal(wf_sketch_siting(s->sketch, &s->siting, NULL, NULL, NULL), WF_INVALID);
}

static void land_and_trips_follow_the_barn_that_a_farm_was_given(void **state) {
    study *s = *state;
    limit_barns(s);
    add_farm(s, 20, 1, WF_SERVED, 4);
    add_farm(s, 2, 0, WF_SERVED, 3);
    wf_sketch_ids(s->sketch, NULL, (const char *[]){"Old Mill"});
    wf_sketch_new_ids(s->sketch, (const char *[]){"1"});
    const wf_scene *scene = sketched(s);
    assert_int_equal(scene->catchments[20 + WIDTH], 1);
    assert_int_equal(scene->catchments[2 + WIDTH], 0);
    assert_int_equal(scene->lines[0].nodes[scene->lines[0].count - 1], EAST);
    assert_int_equal(scene->gauge_count, 2);
    assert_string_equal(scene->gauges[0].name, "1");
    assert_string_equal(scene->gauges[1].name, "Old Mill");
    assert_true(scene->gauges[1].load == 4 && scene->gauges[0].capacity == 3);
}

static void an_infeasible_siting_shows_who_is_left_out_and_no_new_barn(void **state) {
    study *s = *state;
    limit_barns(s);
    add_farm(s, 20, WF_NO_SITE, WF_NO_ROOM, 4);
    s->siting.total = INFINITY;
    const wf_scene *scene = sketched(s);
    assert_string_equal(scene->title, "No siting has room for every farm");
    assert_int_equal(scene->mark_count, 2);
    assert_int_equal(scene->marks[0].kind, WF_MARK_NO_ROOM);
    assert_int_equal(scene->marks[1].kind, WF_MARK_EXISTING_BARN);
    assert_int_equal(scene->gauge_count, 0);
}

static void a_population_has_bands_and_no_marks_or_trips(void **state) {
    study *s = *state;
    populate(s, WF_UNCOVERED, 500);
    s->siting.objective = WF_COVER;
    s->siting.within = 30;
    const wf_scene *scene = sketched(s);
    assert_int_equal(scene->mark_count, 2);
    assert_int_equal(scene->line_count, 0);
    assert_int_equal(scene->population_count, CELLS);
    assert_int_equal(count_kind(scene->population, CELLS, WF_MARK_UNCOVERED), 500);
    assert_true(scene->heat[7] == 7 && scene->heat[EAST - 3] == 3);
    assert_int_equal(scene->level_count, 3);
    assert_true(scene->levels[0] == 5 && scene->levels[1] == 10 && scene->levels[2] == 30);
}

static void a_few_unserved_among_a_population_keep_their_marks(void **state) {
    study *s = *state;
    populate(s, WF_SKIPPED, 3);
    const double levels[] = {4, 40};
    assert_int_equal(wf_sketch_levels(s->sketch, (double[]){4, 3}, 2, NULL), WF_INVALID);
    assert_int_equal(wf_sketch_levels(s->sketch, levels, 2, NULL), WF_OK);
    const wf_scene *scene = sketched(s);
    assert_int_equal(count_kind(scene->marks, scene->mark_count, WF_MARK_SKIPPED), 3);
    assert_int_equal(scene->population_count, CELLS - 3);
    assert_ptr_equal(scene->levels, levels);
}

static void bad_populations_and_gauges_are_refused(void **state) {
    const study *s = *state;
    const wf_mark farms[] = {{CELLS, WF_MARK_FARM, 1},
                             {0, WF_MARK_BARN, 1},
                             {0, (wf_mark_kind)99, 1},
                             {0, WF_MARK_FARM, -1},
                             {0, WF_MARK_FARM, NAN}};
    const wf_gauge gauges[] = {
        {CELLS, 1, 1, NULL}, {0, -1, 1, NULL}, {0, NAN, 1, NULL}, {0, 1, NAN, NULL}};
    uint8_t *png;
    size_t size;
    for (size_t i = 0; i < sizeof farms / sizeof *farms; i++) {
        wf_scene scene = {.map = s->map, .population = farms + i, .population_count = 1};
        assert_int_equal(wf_draw_to_memory(&scene, &png, &size, NULL), WF_INVALID);
    }
    for (size_t i = 0; i < sizeof gauges / sizeof *gauges; i++) {
        wf_scene scene = {.map = s->map, .gauges = gauges + i, .gauge_count = 1};
        assert_int_equal(wf_draw_to_memory(&scene, &png, &size, NULL), WF_INVALID);
    }
}

static wf_status sketch_and_draw(const study *s) {
    wf_sketch *sketch = NULL;
    uint8_t *png = NULL;
    size_t size;
    wf_status status = wf_sketch_create(s->dataset, NULL, &sketch, NULL);
    if (status == WF_OK) {
        status = wf_sketch_siting(sketch, &s->siting, s->weights, NULL, NULL);
    }
    if (status == WF_OK) {
        wf_sketch_scene(sketch)->size = WIDTH;
        status = wf_draw_to_memory(wf_sketch_scene(sketch), &png, &size, NULL);
    }
    free(png);
    wf_sketch_free(sketch);
    return status;
}

static void fail_each_allocation(const study *s) {
    long turn = 0;
    for (bool failed = true; failed; turn++) {
        fail_allocation(turn);
        wf_status status = sketch_and_draw(s);
        failed = allocation_failed();
        fail_allocation(-1);
        assert_int_equal(status, failed ? WF_NO_MEMORY : WF_OK);
    }
    assert_true(turn > 20);
}

static void each_failed_allocation_is_a_status(void **state) {
    study *s = *state;
    populate(s, WF_SKIPPED, 3);
    fail_each_allocation(s);
    limit_barns(s);
    fail_each_allocation(s);
}

/* ---- Charts ---- */

static void a_chart_comes_in_each_format_for_any_totals(void **state) {
    (void)state;
    static const char *const starts[] = {
        [WF_PICTURE_PNG] = "\x89PNG", [WF_PICTURE_SVG] = "<?xml", [WF_PICTURE_PDF] = "%PDF-"};
    static const double totals[][2] = {{0, 0},     {1e-120, 0},   {1e12, 1e12 - 1},
                                       {1e127, 1}, {INFINITY, 5}, {INFINITY, INFINITY}};
    for (size_t i = 0; i < sizeof totals / sizeof *totals; i++) {
        wf_picture_format format = i % 3;
        wf_siting first = {.total = totals[i][0], .gap = 1, .objective = i % 4};
        wf_siting second = {.total = totals[i][1], .bound = totals[i][1], .objective = i % 4};
        wf_curve curve = {
            .sitings = (const wf_siting *[]){&first, &second}, .count = 2, .seconds = i % 2};
        uint8_t *bytes;
        size_t size;
        assert_int_equal(wf_draw_curve_as(&curve, format, &bytes, &size, NULL), WF_OK);
        assert_true(size > 1000);
        assert_memory_equal(bytes, starts[format], strlen(starts[format]));
        free(bytes);
    }
}

static void assert_chart_refused(wf_curve curve, const char *words) {
    uint8_t *png;
    size_t size;
    wf_error error;
    assert_int_equal(wf_draw_curve_as(&curve, WF_PICTURE_PNG, &png, &size, &error), WF_INVALID);
    assert_null(png);
    assert_non_null(strstr(error.text, words));
}

static void a_bad_chart_is_refused_by_name(void **state) {
    (void)state;
    const wf_siting *sitings[] = {&(wf_siting){.objective = WF_SUM},
                                  &(wf_siting){.objective = WF_MAX}, NULL};
    assert_chart_refused((wf_curve){0}, "needs a siting");
    assert_chart_refused((wf_curve){.sitings = sitings, .count = 2}, "one objective");
    assert_chart_refused((wf_curve){.sitings = sitings + 1, .count = 2}, "siting 1");
    assert_chart_refused((wf_curve){.sitings = sitings, .count = 1, .size = -1}, "size");
    assert_int_equal(
        wf_draw_curve_to_file(&(wf_curve){.sitings = sitings, .count = 1}, "a.jpg", NULL),
        WF_INVALID);
}

#define STUDY_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDY_TEST(each_service_has_its_mark_and_only_the_served_a_trip),
        STUDY_TEST(land_and_trips_follow_the_barn_that_a_farm_was_given),
        STUDY_TEST(an_infeasible_siting_shows_who_is_left_out_and_no_new_barn),
        STUDY_TEST(a_population_has_bands_and_no_marks_or_trips),
        STUDY_TEST(a_few_unserved_among_a_population_keep_their_marks),
        STUDY_TEST(bad_populations_and_gauges_are_refused),
        STUDY_TEST(each_failed_allocation_is_a_status),
        cmocka_unit_test(a_chart_comes_in_each_format_for_any_totals),
        cmocka_unit_test(a_bad_chart_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
