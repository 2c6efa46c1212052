/* Traced areas against plain counts of their cells. tests/cli has GDAL judge the files. */
#include "scratch.h"

enum { SIDE = 4, CELLS = SIDE * SIDE };

static wf_dataset *wrap_grid(int width, int height, const wf_frame *frame, wf_map **map) {
    wf_dataset *dataset = NULL;
    assert_done(wf_grid_create(width, height, NULL, map, &last_error));
    assert_done(wf_dataset_wrap(*map, frame, NULL, &dataset, &last_error));
    return dataset;
}

/* How often a ring goes anticlockwise round a point. Its sides run along the axes. */
static int winding(const wf_shapes *shapes, const wf_part *ring, wf_position point) {
    const wf_position *at = shapes->positions + ring->first;
    int turns = 0;
    for (size_t i = 1; i < ring->count; i++) {
        if (at[i].x > point.x) {
            turns += (at[i].y > point.y) - (at[i - 1].y > point.y);
        }
    }
    return turns;
}

static bool same(wf_position a, wf_position b) {
    return a.x == b.x && a.y == b.y;
}

static void assert_closed_and_simple(const wf_shapes *shapes, const wf_part *ring) {
    const wf_position *at = shapes->positions + ring->first;
    assert_true(ring->count >= 5 && same(at[0], at[ring->count - 1]));
    for (size_t i = 1; i < ring->count; i++) {
        assert_true((at[i].x == at[i - 1].x) != (at[i].y == at[i - 1].y));
        for (size_t j = 1; j < i; j++) {
            assert_false(same(at[i], at[j]));
        }
    }
}

/* Each polygon as a bit for each cell that it holds. Gives their number. */
static size_t fill_polygons(const wf_shapes *shapes, unsigned polygons[CELLS]) {
    size_t count = 0;
    for (const wf_part *ring = shapes->parts; ring < shapes->parts + shapes->part_count; ring++) {
        assert_closed_and_simple(shapes, ring);
        bool shell = ring->kind == WF_PART_SHELL;
        if (shell) {
            polygons[count++] = 0;
        }
        for (int y = 0, cell = 0; y < SIDE; y++) {
            for (int x = 0; x < SIDE; x++, cell++) {
                int turns = winding(shapes, ring, (wf_position){x, y});
                if (turns) {
                    assert_int_equal(turns, shell ? 1 : -1);
                    assert_int_equal(polygons[count - 1] >> cell & 1, !shell);
                    polygons[count - 1] ^= 1U << cell;
                }
            }
        }
    }
    return count;
}

/* The cells that can be reached from the first by their sides. */
static unsigned first_region(unsigned cells) {
    unsigned region = cells & -cells;
    for (int i = 0; i < CELLS; i++) {
        region |=
            (region << SIDE | region >> SIDE | (region & 0x7777) << 1 | (region & 0xEEEE) >> 1) &
            cells;
    }
    return region;
}

static void every_small_area_has_a_valid_polygon_for_each_region(void **state) {
    (void)state;
    wf_map *map = NULL;
    wf_dataset *dataset = wrap_grid(SIDE, SIDE, NULL, &map);
    for (unsigned cells = 0; cells < 1U << CELLS; cells++) {
        double costs[CELLS];
        for (int i = 0; i < CELLS; i++) {
            costs[i] = cells >> i & 1 ? 1 : (double[]){1.5, INFINITY, NAN}[i % 3];
        }
        wf_shapes *areas = NULL;
        assert_done(wf_isochrones_trace(dataset, (wf_reach){.from = costs}, (double[]){1}, 1,
                                        &areas, &last_error));
        unsigned polygons[CELLS];
        unsigned left = cells;
        for (size_t i = 0, count = areas->part_count ? fill_polygons(areas, polygons) : 0;
             i < count; i++) {
            assert_int_equal(polygons[i], first_region(left));
            left ^= polygons[i];
        }
        assert_int_equal(left, 0);
        wf_shapes_free(areas);
    }
    wf_dataset_free(dataset);
    wf_map_free(map);
}

static void each_level_is_a_feature_in_world_coordinates(void **state) {
    (void)state;
    for (int down = -10; down <= 10; down += 20) {
        wf_map *map = NULL;
        wf_frame frame = {.transform = {100, 10, 0, 500, 0, down}};
        wf_dataset *dataset = wrap_grid(2, 1, &frame, &map);
        wf_shapes *areas = NULL;
        assert_done(wf_isochrones_trace(dataset, (wf_reach){.from = (double[]){1, 2}},
                                        (double[]){0, 1, 2}, 3, &areas, &last_error));
        assert_int_equal(areas->feature_count, 3);
        assert_int_equal(areas->part_count, 2);
        for (size_t i = 0; i < 2; i++) {
            const wf_part *ring = &areas->parts[i];
            assert_int_equal(ring->feature, i + 1);
            assert_int_equal(winding(areas, ring, (wf_position){101, 500 + 0.9 * down}), 1);
            assert_int_equal(winding(areas, ring, (wf_position){119, 500 + 0.1 * down}), i);
        }
        wf_shapes_free(areas);
        wf_dataset_free(dataset);
        wf_map_free(map);
    }
}

static void the_longest_row_is_traced_to_its_end(void **state) {
    (void)state;
    static const double costs[WF_MAX_SIDE];
    wf_map *map = NULL;
    wf_dataset *dataset = wrap_grid(WF_MAX_SIDE, 1, NULL, &map);
    wf_shapes *areas = NULL;
    assert_done(
        wf_isochrones_trace(dataset, (wf_reach){.from = costs}, costs, 1, &areas, &last_error));
    assert_int_equal(areas->parts->count, 5);
    assert_int_equal(winding(areas, areas->parts, (wf_position){WF_MAX_SIDE - 1, 0}), 1);
    wf_shapes_free(areas);
    wf_dataset_free(dataset);
    wf_map_free(map);
}

static void the_largest_area_is_written_first_and_times_have_minutes(void **state) {
    (void)state;
    wf_dataset *dataset = load_text("..\n", NULL);
    wf_dataset_set_seconds(dataset, true);
    assert_done(wf_write_isochrones(dataset, "areas.geojson",
                                    (wf_reach){.from = (double[]){60, INFINITY}},
                                    (double[]){30, 90}, 2, &last_error));
    assert_string_equal(
        read_text("areas.geojson"),
        "{\"type\":\"FeatureCollection\",\"features\":[\n"
        "{\"type\":\"Feature\",\"properties\":{\"level\":90,\"minutes\":1.5},\"geometry\":{"
        "\"type\":"
        "\"MultiPolygon\",\"coordinates\":"
        "[[[[-0.5,-0.5],[0.5,-0.5],[0.5,0.5],[-0.5,0.5],[-0.5,-0.5]]]]}},\n"
        "{\"type\":\"Feature\",\"properties\":{\"level\":30,\"minutes\":0.5},\"geometry\":null}\n"
        "]}\n");
    wf_dataset_free(dataset);
}

static void bad_levels_tables_and_graphs_are_refused(void **state) {
    (void)state;
    const double costs[] = {1, 1};
    assert_refused(wf_levels_check(costs, 2, &last_error), "--levels", "must rise");
    assert_refused(wf_levels_check(costs, 0, &last_error), "--levels", "1 to 256");
    assert_refused(wf_levels_check((double[]){INFINITY}, 1, &last_error), "--levels", "finite");
    wf_dataset *grid = load_text("..\n", NULL);
    assert_refused(
        wf_write_isochrones(grid, "a.csv", (wf_reach){.from = costs}, costs, 1, &last_error),
        "a.csv", "must end in .geojson or .gpkg");
    wf_dataset *graph = load_text("x,y\n0,0\n1,1\n", NULL);
    wf_shapes *areas = NULL;
    assert_int_equal(wf_isochrones_trace(graph, (wf_reach){.from = costs}, costs, 1, &areas, NULL),
                     WF_UNSUPPORTED);
    assert_int_equal(
        wf_write_isochrones(graph, "a.geojson", (wf_reach){.from = costs}, costs, 1, NULL),
        WF_UNSUPPORTED);
    wf_dataset_free(grid);
    wf_dataset_free(graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_small_area_has_a_valid_polygon_for_each_region),
        cmocka_unit_test(each_level_is_a_feature_in_world_coordinates),
        cmocka_unit_test(the_longest_row_is_traced_to_its_end),
        cmocka_unit_test(the_largest_area_is_written_first_and_times_have_minutes),
        cmocka_unit_test(bad_levels_tables_and_graphs_are_refused),
    };
    return run_in_scratch(tests);
}
