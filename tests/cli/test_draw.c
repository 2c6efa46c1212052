/* What the program never asks of the drawing library: bad scenes, memory that runs out, threads and
 * forks. */
#include "failing.h"

#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wayfield/draw.h>
#include <wayfield/streets.h>

#include <cmocka.h>

static int make_grid(void **state) {
    return wf_grid_create(3, 2, NULL, (wf_map **)state, NULL);
}

static int free_grid(void **state) {
    wf_map_free(*state);
    return 0;
}

static void assert_refused(wf_scene scene, const char *words) {
    uint8_t *png;
    size_t size;
    wf_error error;
    assert_int_equal(wf_draw_to_memory(&scene, &png, &size, &error), WF_INVALID);
    assert_null(png);
    assert_non_null(strstr(error.text, words));
}

static void a_bad_scene_is_refused_by_name(void **state) {
    const wf_node nodes[] = {0, 6};
    const wf_line line = {nodes, 2, WF_LINE_ROUTE};
    const wf_mark marks[] = {{WF_NO_NODE, WF_MARK_FARM, 1}, {0, (wf_mark_kind)99, 1}};
    assert_refused((wf_scene){0}, "needs a map");
    assert_refused((wf_scene){.map = *state, .size = WF_MAX_PICTURE_SIZE + 1}, "size");
    assert_refused((wf_scene){.map = *state, .lines = &line, .line_count = 1}, "node 6");
    assert_refused((wf_scene){.map = *state, .marks = marks, .mark_count = 1}, "has 6 nodes");
    assert_refused((wf_scene){.map = *state, .marks = marks + 1, .mark_count = 1}, "no known kind");
}

static void bad_levels_and_regions_are_refused(void **state) {
    const double heat[6] = {0};
    const double levels[][2] = {{2, 1}, {1, 1}, {-1, 1}, {1, INFINITY}, {NAN, 1}};
    wf_scene banded = {.map = *state, .heat = heat, .level_count = 2};
    for (size_t i = 0; i < sizeof levels / sizeof *levels; i++) {
        banded.levels = levels[i];
        assert_refused(banded, "levels must");
    }
    banded.level_count = WF_MAX_LEVELS + 1;
    assert_refused(banded, "1 to 256");
    assert_refused((wf_scene){.map = *state, .levels = heat, .level_count = 1}, "need heat");
    assert_refused((wf_scene){.map = *state, .heat_kind = (wf_heat_kind)9}, "no known kind");
    assert_refused((wf_scene){.map = *state, .south_up = true}, "unit");

    const wf_node nodes[] = {0, 6};
    const wf_region regions[] = {{nodes, 2, WF_MARK_SOURCE, NULL},
                                 {nodes, 1, (wf_mark_kind)99, NULL}};
    assert_refused((wf_scene){.map = *state, .regions = regions, .region_count = 1}, "node 6");
    assert_refused((wf_scene){.map = *state, .regions = regions + 1, .region_count = 1},
                   "no known kind");
}

static void a_sketch_marks_points_and_fills_longer_features(void **state) {
    const double costs[6] = {0};
    wf_sources sources = {.count = 4,
                          .nodes = (wf_node[]){5, 0, 1, 2},
                          .features = (uint32_t[]){0, 2, 2, 2},
                          .feature_count = 3,
                          .ids = (const char *[]){"well", "off the map", "road"}};
    wf_dataset *dataset;
    wf_sketch *sketch;
    assert_int_equal(wf_dataset_wrap(*state, NULL, NULL, &dataset, NULL), WF_OK);
    assert_int_equal(wf_sketch_create(dataset, NULL, &sketch, NULL), WF_OK);
    assert_int_equal(wf_sketch_travel(sketch, &(wf_travel){.costs = costs}, NULL), WF_INVALID);
    wf_travel travel = {.costs = costs, .sources = &sources};
    assert_int_equal(wf_sketch_travel(sketch, &travel, NULL), WF_OK);

    const wf_scene *scene = wf_sketch_scene(sketch);
    assert_int_equal(scene->mark_count, 1);
    assert_int_equal(scene->marks[0].node, 5);
    assert_string_equal(scene->labels[0], "well");
    assert_int_equal(scene->region_count, 1);
    assert_int_equal(scene->regions[0].count, 3);
    assert_ptr_equal(scene->regions[0].nodes, sources.nodes + 1);
    assert_string_equal(scene->regions[0].label, "road");
    wf_sketch_free(sketch);
    wf_dataset_free(dataset);
}

static wf_scene labelled_scene(const wf_map *map) {
    static const wf_mark marks[] = {{0, WF_MARK_BARN, 0}, {5, WF_MARK_FARM, 1}};
    static const char *const labels[] = {"谷仓 مخزن", NULL};
    return (wf_scene){.map = map,
                      .title = "Not UTF-8: \xFF\xC3",
                      .marks = marks,
                      .mark_count = 2,
                      .labels = labels,
                      .size = 240};
}

static void each_format_comes_in_memory(void **state) {
    static const char *const starts[] = {
        [WF_PICTURE_PNG] = "\x89PNG", [WF_PICTURE_SVG] = "<?xml", [WF_PICTURE_PDF] = "%PDF-"};
    wf_scene scene = labelled_scene(*state);
    uint8_t *bytes;
    size_t size;
    for (int format = WF_PICTURE_PNG; format <= WF_PICTURE_PDF; format++) {
        assert_int_equal(wf_draw_as(&scene, format, &bytes, &size, NULL), WF_OK);
        assert_true(size > 1000);
        assert_memory_equal(bytes, starts[format], strlen(starts[format]));
        free(bytes);
    }
    assert_int_equal(wf_draw_as(&scene, (wf_picture_format)3, &bytes, &size, NULL), WF_INVALID);
    assert_null(bytes);
}

static void the_ending_gives_the_format(void **state) {
    wf_picture_format format;
    wf_error error;
    assert_int_equal(wf_picture_check("map.pdf/a.Svg", &format, &error), WF_OK);
    assert_int_equal(format, WF_PICTURE_SVG);
    assert_int_equal(wf_picture_check("svg", &format, &error), WF_INVALID);
    assert_int_equal(wf_draw_to_file(&(wf_scene){.map = *state}, "a.jpg", &error), WF_INVALID);
    assert_non_null(strstr(error.text, "a.jpg"));
    assert_int_not_equal(access("a.jpg", F_OK), 0);
}

typedef struct drawing {
    wf_scene scene;
    uint8_t *png;
    size_t size;
} drawing;

/* Whether every format can be drawn, and the PNG comes out as it did. */
static bool repeats(const drawing *first) {
    bool same = true;
    for (int format = WF_PICTURE_PNG; same && format <= WF_PICTURE_PDF; format++) {
        uint8_t *bytes;
        size_t size;
        same = wf_draw_as(&first->scene, format, &bytes, &size, NULL) == WF_OK;
        if (same && format == WF_PICTURE_PNG) {
            same = size == first->size && memcmp(bytes, first->png, size) == 0;
        }
        free(bytes);
    }
    return same;
}

static void *repeat_often(void *first) {
    for (int i = 0; i < 5; i++) {
        if (!repeats(first)) {
            return NULL;
        }
    }
    return first;
}

static void threads_and_forked_children_draw_the_same(void **state) {
    enum { THREADS = 4, CHILDREN = 4, SECONDS_TO_HANG = 120 };
    drawing first = {.scene = labelled_scene(*state)};
    assert_int_equal(wf_draw_to_memory(&first.scene, &first.png, &first.size, NULL), WF_OK);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, repeat_often, &first), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        void *result;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
    for (int i = 0; i < CHILDREN; i++) {
        assert_true(repeats(&first));
        pid_t child = fork();
        if (child == 0) {
            alarm(SECONDS_TO_HANG);
            _exit(repeats(&first) ? 0 : 1);
        }
        int status;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_int_equal(status, 0);
    }
    free(first.png);
}

/* Returns the number of tries. */
static long fail_each_allocation(const wf_scene *scene) {
    long turn = 0;
    for (bool failed = true; failed; turn++) {
        uint8_t *png;
        size_t size;
        fail_allocation(turn);
        wf_status status = wf_draw_to_memory(scene, &png, &size, NULL);
        failed = allocation_failed();
        fail_allocation(-1);
        assert_int_equal(status, failed ? WF_NO_MEMORY : WF_OK);
        assert_int_equal(png == NULL, failed);
        free(png);
    }
    return turn;
}

static void each_failed_allocation_is_a_status(void **state) {
    (void)state;
    wf_terrain terrain = wf_terrain_defaults();
    terrain.elevation = (wf_array){(double[]){0, 1, 2, 1, NAN, 3}, WF_FLOAT64, 3, 2, 0};
    terrain.slope = WF_SLOPE_TOBLER;
    wf_grid_options options = wf_grid_defaults();
    options.terrain = &terrain;
    wf_map *hill;
    assert_int_equal(wf_grid_from_terrain(&options, &hill, NULL), WF_OK);
    wf_scene scene = labelled_scene(hill);
    scene.regions = &(wf_region){(wf_node[]){1, 2}, 2, WF_MARK_SOURCE, "road"};
    scene.region_count = 1;
    assert_true(fail_each_allocation(&scene) > 6);
    wf_map_free(hill);
}

/* ---- Streets ---- */

/* A square, one of whose sides is dear and bent. The best route from 0 to 3 takes the other three.
 */
enum { CORNERS = 4 };
static const double through_corners[CORNERS] = {3, 3, 3, 3};

static wf_dataset *square_of_streets(wf_map **map) {
    static const wf_position corners[CORNERS] = {{0, 0}, {0, 1}, {1, 1}, {1, 0}};
    static const wf_edge edges[] = {
        {0, 1, 1, false}, {1, 2, 1, false}, {2, 3, 1, false}, {0, 3, 9, false}};
    wf_edge_details details = {.streets = true,
                               .first_bend = (size_t[]){0, 0, 0, 0, 1},
                               .bends = &(wf_position){0.5, -0.5}};
    wf_nodes nodes = {CORNERS, corners, false};
    wf_dataset *dataset;
    assert_int_equal(wf_graph_create(&nodes, edges, 4, map, NULL), WF_OK);
    assert_int_equal(wf_dataset_wrap(*map, NULL, NULL, &dataset, NULL), WF_OK);
    assert_int_equal(wf_dataset_set_edges(dataset, &details, NULL), WF_OK);
    return dataset;
}

static wf_status draw_corridor(const wf_dataset *dataset, wf_reach reach, drawing *result) {
    wf_travel travel = {.costs = through_corners,
                        .sources = &(wf_sources){.count = 1, .nodes = (wf_node[]){0}},
                        .targets = &(wf_sources){.count = 1, .nodes = (wf_node[]){3}},
                        .direction = WF_FROM,
                        .reach = reach};
    wf_sketch *sketch;
    *result = (drawing){0};
    wf_status status = wf_sketch_create(dataset, NULL, &sketch, NULL);
    if (status == WF_OK) {
        status = wf_sketch_travel(sketch, &travel, NULL);
    }
    if (status == WF_OK) {
        wf_sketch_scene(sketch)->size = 200;
        status = wf_draw_to_memory(wf_sketch_scene(sketch), &result->png, &result->size, NULL);
    }
    wf_sketch_free(sketch);
    return status;
}

static void a_corridor_along_streets_is_drawn_or_runs_out_of_memory(void **state) {
    (void)state;
    wf_map *map;
    wf_dataset *dataset = square_of_streets(&map);
    drawing first;
    wf_reach halves = {(double[]){0, 1, 2, 3}, (double[]){3, 2, 1, 0}};
    assert_int_equal(draw_corridor(dataset, halves, &first), WF_OK);
    long turn = 0;
    for (bool failed = true; failed; turn++) {
        drawing again;
        fail_allocation(turn);
        wf_status status = draw_corridor(dataset, halves, &again);
        failed = allocation_failed();
        fail_allocation(-1);
        assert_int_equal(status, failed ? WF_NO_MEMORY : WF_OK);
        if (!failed) {
            assert_int_equal(again.size, first.size);
            assert_memory_equal(again.png, first.png, first.size);
        }
        free(again.png);
    }
    assert_true(turn > 3);
    free(first.png);
    wf_dataset_free(dataset);
    wf_map_free(map);
}

static void a_dataset_of_another_map_is_refused(void **state) {
    wf_map *map;
    wf_dataset *dataset = square_of_streets(&map);
    assert_refused((wf_scene){.map = *state, .dataset = dataset}, "not that of its map");
    wf_dataset_free(dataset);
    wf_map_free(map);
}

static void a_dense_graph_without_a_dataset_may_run_out_of_memory(void **state) {
    (void)state;
    enum { SIDE = 240, NODES = SIDE * SIDE };
    static wf_position positions[NODES];
    static wf_edge edges[NODES];
    for (wf_node node = 0; node < NODES; node++) {
        wf_node row = node / SIDE;
        positions[node] = (wf_position){node % SIDE, row};
        edges[node] = (wf_edge){node, (node + 1) % NODES, 1, false};
    }
    wf_nodes nodes = {NODES, positions, false};
    wf_map *map;
    assert_int_equal(wf_graph_create(&nodes, edges, NODES, &map, NULL), WF_OK);
    assert_true(fail_each_allocation(&(wf_scene){.map = map, .size = 100}) > 8);
    wf_map_free(map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_scene_is_refused_by_name),
        cmocka_unit_test(bad_levels_and_regions_are_refused),
        cmocka_unit_test(a_sketch_marks_points_and_fills_longer_features),
        cmocka_unit_test(each_format_comes_in_memory),
        cmocka_unit_test(the_ending_gives_the_format),
        cmocka_unit_test(threads_and_forked_children_draw_the_same),
        cmocka_unit_test(each_failed_allocation_is_a_status),
        cmocka_unit_test(a_corridor_along_streets_is_drawn_or_runs_out_of_memory),
        cmocka_unit_test(a_dataset_of_another_map_is_refused),
        cmocka_unit_test(a_dense_graph_without_a_dataset_may_run_out_of_memory),
    };
    return cmocka_run_group_tests(tests, make_grid, free_grid);
}
