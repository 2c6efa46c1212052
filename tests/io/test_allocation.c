/* Each allocation of every reader and writer fails in turn. The sanitizer build finds the leaks. */
#include "scratch.h"

#include "../fuzz/files.h"
#include "failing.h"

#include <glob.h>

typedef wf_status task(const void *context);

/* A failure must be reported as what it is, unless the work gets by without that memory. */
static void fail_each_allocation(task *run, const void *context) {
    long count = 0;
    for (bool failed = true; failed; count++) {
        fail_allocation(count);
        wf_status status = run(context);
        failed = allocation_failed();
        fail_allocation(-1);
        assert_done(failed && status == WF_NO_MEMORY ? WF_OK : status);
    }
    assert_true(count > 1);
}

static wf_status load_and_update(const void *context) {
    const fuzz_case *test = context;
    wf_dataset *dataset = NULL;
    wf_map *update = NULL;
    wf_status status = wf_dataset_load(test->main, &test->options, &dataset, &last_error);
    assert_true(!status == (dataset != NULL));
    status = status ? status : wf_dataset_read_update(dataset, test->main, &update, &last_error);
    wf_map_free(update);
    wf_dataset_free(dataset);
    return status;
}

/* The fuzzers' seeds hold a sound file of each format. */
static void every_format_of_map(void **state) {
    (void)state;
    glob_t seeds;
    assert_false(glob(SEEDS "/gr*/*", 0, NULL, &seeds));
    for (size_t i = 0; i < seeds.gl_pathc; i++) {
        uint8_t bytes[1024];
        size_t size = read_bytes(seeds.gl_pathv[i], bytes, sizeof bytes);
        fuzz_case test;
        bool grid = strstr(seeds.gl_pathv[i], "seeds/grids/");
        assert_true(open_case(&test, bytes, size, grid ? grid_formats : graph_formats));
        fail_each_allocation(load_and_update, &test);
    }
    globfree(&seeds);
}

static void every_kind_of_openstreetmap_file(void **state) {
    (void)state;
    glob_t seeds;
    assert_false(glob(SEEDS "/osm/*", 0, NULL, &seeds));
    for (size_t i = 0; i < seeds.gl_pathc; i++) {
        uint8_t bytes[2048];
        fuzz_case test = {.options = wf_load_defaults(), .main = "streets"};
        test.options.travel = WF_BY_CAR;
        write_bytes(test.main, bytes, read_bytes(seeds.gl_pathv[i], bytes, sizeof bytes));
        fail_each_allocation(load_and_update, &test);
    }
    globfree(&seeds);
}

static wf_status read_places(wf_dataset *dataset, wf_places **farms, const char *allowed) {
    wf_places *barns = NULL;
    uint8_t *mask = NULL;
    wf_status status = wf_farms_read(dataset, "farms", farms, &last_error);
    status = status ? status : wf_barns_read(dataset, "barns", &barns, &last_error);
    status = status ? status : wf_allowed_read(dataset, allowed, &mask, &last_error);
    wf_places_free(barns);
    free(mask);
    return status;
}

static wf_status read_orders(wf_dataset *dataset, const char *name) {
    wf_queries *queries = NULL;
    wf_script *script = NULL;
    wf_command command;
    wf_status status = wf_queries_read(dataset, name, &queries, &last_error);
    status = status ? status : wf_script_open(dataset, "script", &script, &last_error);
    status = status ? status : wf_script_next(script, &command, &last_error);
    wf_script_free(script);
    wf_queries_free(queries);
    return status;
}

static wf_status write_results(const wf_dataset *dataset, const wf_places *farms) {
    wf_node nodes[8] = {0};
    wf_siting siting = {
        .sites = nodes, .site_count = 1, .farms = &(wf_assignment){0}, .farm_count = 1};
    wf_route route = {.nodes = nodes, .count = 1};
    wf_error *error = &last_error;
    wf_status status = wf_output_check(dataset, "out.csv", WF_OUTPUT_RASTER, error);
    status = status ? status : wf_write_sites(dataset, "out.csv", farms, &siting, error);
    status = status ? status : wf_write_assignments(dataset, "out.csv", farms, &siting, error);
    status = status ? status : wf_write_routes(dataset, "out.geojson", &route, NULL, 1, error);
    return status ? status : wf_write_directions(dataset, "out.csv", nodes, error);
}

/* The context names a map, its allowed land and its queries. */
static wf_status study(const void *context) {
    const char *const *names = context;
    wf_dataset *dataset = NULL;
    wf_places *farms = NULL;
    wf_status status = wf_dataset_load(names[0], NULL, &dataset, &last_error);
    status = status ? status : read_places(dataset, &farms, names[1]);
    status = status ? status : read_orders(dataset, names[2]);
    status = status ? status : write_results(dataset, farms);
    if (dataset && status) { /* it is still usable */
        wf_node node = 0;
        assert_done(wf_point_parse(dataset, "0,0", &node, &last_error));
    }
    wf_places_free(farms);
    wf_dataset_free(dataset);
    return status;
}

static void whole_studies(void **state) {
    (void)state;
    write_text("farms", "id,x,y\na,1,0\n");
    write_text("barns", "x,y\n2,0\n");
    write_text("script", "block 1,0\n");
    write_text("patches", "type patch\npatches 1\npatch 0\nheight 1\nwidth 1\nmap\n@\n");
    write_text("dynamic", "version 2\nheight 1\nwidth 3\ncost 1 octile\npatch patches\ncommands\n"
                          "P 0 0 1 0\nQ 0 0 0 2 0 -1\n");
    write_text("out.csv", "");
    write_text("out.geojson", "");
    const char *grid[] = {"dynamic", write_text("mask", "011\n"), "dynamic"};
    const char *points[] = {write_text("points", "x,y\n0,0\n1,0\n"), write_text("more", "5,5\n"),
                            write_text("queries", "0,0,1,0\n")};
    size_t files = count_files();
    fail_each_allocation(study, grid);
    fail_each_allocation(study, points);
    assert_int_equal(count_files(), files);
}

#define FEATURE(type, coordinates)                                                                 \
    "{\"type\":\"Feature\",\"properties\":{\"kind\":1,\"start_cost\":2},\"geometry\":{\"type\":"   \
    "\"" type "\",\"coordinates\":" coordinates "}}"
#define ESRI(size) "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize " #size "\n1 1 1 1\n"

/* The context names a map, its sources, and its heights: "" for its own, and NULL for no layers. */
static wf_status read_layers(const void *context) {
    const char *const *names = context;
    wf_load_options options = wf_load_defaults();
    static const char *const burns[] = {"shapes=kind", "shapes=wall", NULL};
    if (names[2]) {
        options.burns = burns;
        options.elevation = *names[2] ? names[2] : NULL;
        options.slope = "tobler";
    }
    wf_dataset *dataset = NULL;
    wf_sources *sources = NULL;
    uint8_t *mask = NULL;
    wf_status status = wf_dataset_load(names[0], &options, &dataset, &last_error);
    status = status ? status : wf_sources_read(dataset, names[1], &sources, &last_error);
    status = status ? status : wf_allowed_read(dataset, names[1], &mask, &last_error);
    free(mask);
    wf_sources_free(sources);
    wf_dataset_free(dataset);
    return status;
}

static void layers(void **state) {
    (void)state;
    write_text("land.asc", ESRI(1000));
    const char *table = write_text("table", "name,x,y,start_cost\na,1,1,2\n");
    fail_each_allocation(read_layers, (const char *[]){"land.asc", table, NULL});
    fail_each_allocation(read_layers, (const char *[]){"land.asc", "land.asc", NULL});
    if (!HAVE_GDAL) {
        return;
    }
    write_text("land.prj",
               "PROJCS[\"Test\",GEOGCS[\"WGS 84\",DATUM[\"WGS_1984\",SPHEROID[\"WGS 84\","
               "6378137,298.257223563]],PRIMEM[\"Greenwich\",0],UNIT[\"degree\","
               "0.0174532925199433]],PROJECTION[\"Mercator_1SP\"],UNIT[\"metre\",1]]");
    write_text(
        "shapes",
        "{\"type\":\"FeatureCollection\",\"features\":[" FEATURE(
            "Point",
            "[0.001,0.001]") "," FEATURE("LineString",
                                         "[[0,0],[0.0001,0]]") "," FEATURE("Polygon",
                                                                           "[[[0,0],[0.0001,0],[0,"
                                                                           "0.0001],[0,0]]]") "]}");
    const char *coarse = write_text("coarse.asc", ESRI(1500));
    fail_each_allocation(read_layers, (const char *[]){"land.asc", "shapes", coarse});
    fail_each_allocation(read_layers, (const char *[]){"land.asc", coarse, ""});
    write_text("areas", FEATURE("Polygon", "[[[-1,-1],[3,-1],[-1,3],[-1,-1]]]"));
    write_text("points", "x,y\n0,0\n5,0\n");
    fail_each_allocation(read_layers, (const char *[]){"points", "areas", NULL});
}

static wf_status read_costs(const void *context) {
    const fuzz_case *test = context;
    wf_cost_table *table = NULL;
    wf_status status = wf_cost_table_read(test->main, has_letter(test, 'F') ? test->other : NULL,
                                          &test->options.read, &table, &last_error);
    assert_true(!status == (table != NULL));
    wf_cost_table_free(table);
    return status;
}

static void every_table_of_costs(void **state) {
    (void)state;
    glob_t seeds;
    assert_false(glob(SEEDS "/costs/*", 0, NULL, &seeds));
    for (size_t i = 0; i < seeds.gl_pathc; i++) {
        uint8_t bytes[1024];
        size_t size = read_bytes(seeds.gl_pathv[i], bytes, sizeof bytes);
        fuzz_case test;
        assert_true(open_case(&test, bytes, size, grid_formats));
        fail_each_allocation(read_costs, &test);
    }
    globfree(&seeds);
}

/* The context names a map and its farms. */
static wf_status read_terms(const void *context) {
    const char *const *names = context;
    wf_dataset *dataset = NULL;
    wf_places *farms = NULL;
    wf_candidates *candidates = NULL;
    wf_error *error = &last_error;
    wf_status status = wf_dataset_load(names[0], NULL, &dataset, error);
    status =
        status ? status : wf_farms_read_with(dataset, names[1], WF_SKIP_CUT_OFF, &farms, error);
    status = status ? status : wf_candidates_read(dataset, "candidates", &candidates, error);
    wf_candidates_free(candidates);
    wf_places_free(farms);
    wf_dataset_free(dataset);
    return status;
}

static void populations_and_terms(void **state) {
    (void)state;
    write_text("land.asc", ESRI(1000));
    write_text("people.asc", ESRI(1500));
    write_text("points", "x,y,weight,load\n0,0,1,2\n2000,2000,1,\n");
    write_text("candidates", "id,x,y,capacity,opening_cost\na,1,1,5,\nb,1,1,6,\n");
    fail_each_allocation(read_terms, (const char *[]){"land.asc", "people.asc"});
    fail_each_allocation(read_terms, (const char *[]){"land.asc", "points"});
    write_text("few.asc", ESRI(1));
    fail_each_allocation(read_terms, (const char *[]){"points", "few.asc"});
    fail_each_allocation(read_terms, (const char *[]){"points", NULL});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_of_map),  cmocka_unit_test(every_kind_of_openstreetmap_file),
        cmocka_unit_test(whole_studies),        cmocka_unit_test(layers),
        cmocka_unit_test(every_table_of_costs), cmocka_unit_test(populations_and_terms),
    };
    return run_in_scratch(tests);
}
