/* Each allocation fails in turn while areas, matrices and GIS files are written. The sanitizer
 * build finds the leaks. */
#include "scratch.h"

#include "failing.h"

#include <wayfield/report.h>

/* A ring round a wall, a cell that touches it at a corner, and both across the antimeridian. */
enum { SIDE = 4 };
static const double costs[SIDE * SIDE] = {1, 1, 1, 9, 1, 9, 1, 9, 1, 1, 1, 9, 9, 9, 9, 2};
static const double levels[] = {1, 2};
static const wf_frame across = {{178.5, 1, 0, 4, 0, -1}, .degrees = true};

typedef wf_status writer(const wf_dataset *dataset, const char *path);

static wf_status write_areas(const wf_dataset *dataset, const char *path) {
    return wf_write_isochrones(dataset, path, (wf_reach){.from = costs}, levels, COUNT(levels),
                               &last_error);
}

static wf_status write_route(const wf_dataset *dataset, const char *path) {
    wf_route route = {.nodes = (wf_node[]){0, 3}, .count = 2};
    return wf_write_route(dataset, path, &route, &last_error);
}

static wf_status write_matrix(const wf_dataset *dataset, const char *path) {
    wf_places places = {.count = SIDE};
    return wf_write_matrix(dataset, path, &places, &places, costs, &last_error);
}

static wf_status write_values(const wf_dataset *dataset, const char *path) {
    return wf_write_values(dataset, path, "cost", costs, &last_error);
}

static wf_status trace_and_snap(const wf_dataset *dataset, const char *path) {
    (void)path;
    wf_shapes *areas = NULL;
    wf_status status = wf_isochrones_trace(dataset, (wf_reach){.from = costs}, levels,
                                           COUNT(levels), &areas, &last_error);
    assert_true(!status == (areas != NULL));
    wf_shapes_free(areas);
    wf_sources sources = {.count = 1, .nodes = (wf_node[]){0}, .feature_count = 1};
    const wf_map *map = wf_dataset_map(dataset);
    return status ? status : wf_sources_snap(map, &sources, NULL, 1, NULL, &last_error);
}

/* A failure must be reported as what it is, and leave the old file or a whole new one. */
static void fail_each_allocation(const wf_frame *frame, writer *write, const char *path) {
    wf_map *map = NULL;
    wf_dataset *dataset = NULL;
    assert_done(wf_grid_create(SIDE, SIDE, NULL, &map, &last_error));
    assert_done(wf_dataset_wrap(map, frame, NULL, &dataset, &last_error));
    static char whole[1 << 18];
    write_text(path, "old");
    assert_done(write(dataset, path));
    size_t size = read_bytes(path, whole, sizeof whole);
    size_t files = count_files();
    long count = 0;
    for (bool failed = true; failed; count++) {
        write_text(path, "old");
        fail_allocation(count);
        wf_status status = write(dataset, path);
        failed = allocation_failed();
        fail_allocation(-1);
        assert_done(failed && status == WF_NO_MEMORY ? WF_OK : status);
        size_t now = read_bytes(path, whole, sizeof whole);
        assert_true(now == size || (status && now == strlen("old")));
        assert_int_equal(count_files(), files);
    }
    assert_true(count > 1);
    wf_dataset_free(dataset);
    wf_map_free(map);
}

static void writers_of_our_own(void **state) {
    (void)state;
    fail_each_allocation(&across, trace_and_snap, "unused");
    fail_each_allocation(NULL, write_areas, "areas.geojson");
    fail_each_allocation(&across, write_route, "route.geojson");
    fail_each_allocation(NULL, write_matrix, "matrix.csv");
    fail_each_allocation(NULL, write_matrix, "matrix.npy");
}

static void writers_that_need_gdal(void **state) {
    (void)state;
    wf_dataset *dataset = load_text("..\n", NULL);
    wf_status status = wf_output_check(dataset, "a.gpkg", WF_OUTPUT_AREAS, &last_error);
    wf_dataset_free(dataset);
    if (status == WF_UNSUPPORTED) {
        assert_refused(status, "a.gpkg", "libgdal-dev"); /* it was left out of this build */
        return;
    }
    fail_each_allocation(&across, write_areas, "areas.geojson");
    fail_each_allocation(&across, write_areas, "areas.gpkg");
    fail_each_allocation(NULL, write_route, "route.gpkg");
    fail_each_allocation(&across, write_values, "cost.tif");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writers_of_our_own),
        cmocka_unit_test(writers_that_need_gdal),
    };
    return run_in_scratch(tests);
}
