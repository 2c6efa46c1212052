/* Every kind of file is read and written under a caller's allocator.
 *
 * Its blocks start past a header, so one that reaches free() crashes, as does a block of malloc's
 * that comes here. A count shows leaks, and the linker's wrapper shows a direct call of malloc. The
 * tests also run against the shared libraries, which have their own copies of the helpers. */
#include "scratch.h"

#include "../fuzz/files.h"
#include "failing.h"

#include <errno.h>
#include <glob.h>
#include <stdatomic.h>

#define WGS_84                                                                                     \
    "GEOGCS[\"WGS 84\",DATUM[\"WGS_1984\",SPHEROID[\"WGS 84\",6378137,298.257223563]],"            \
    "PRIMEM[\"Greenwich\",0],UNIT[\"degree\",0.0174532925199433]]"
#define PROJECTED(method)                                                                          \
    "PROJCS[\"Test\"," WGS_84 ",PROJECTION[\"" method "\"],PARAMETER[\"central_meridian\",0],"     \
    "PARAMETER[\"false_easting\",0],PARAMETER[\"false_northing\",0],UNIT[\"metre\",1]]"

typedef struct header {
    _Alignas(max_align_t) size_t size;
    const void *owner;
} header;

static atomic_long blocks; /* in use */
static atomic_long allocations;

static header *header_of(void *memory) {
    header *start = (header *)memory - 1;
    require(start->owner == &blocks);
    return start;
}

/* posix_memalign is not among the functions that the linker wraps. */
static void *allocate(void *context, size_t size) {
    void *block = NULL;
    require(size > 0 && !posix_memalign(&block, _Alignof(header), sizeof(header) + size));
    header *start = block;
    *start = (header){size, context};
    blocks++;
    allocations++;
    return memset(start + 1, 0xa5, size);
}

/* As any allocator may, it changes errno. */
static void release(void *context, void *memory) {
    (void)context;
    header *start = header_of(memory);
    start->owner = NULL;
    blocks--;
    free(start);
    errno = EDOM;
}

static void *reallocate(void *context, void *memory, size_t size) {
    size_t old_size = header_of(memory)->size;
    void *moved = memcpy(allocate(context, size), memory, size < old_size ? size : old_size);
    release(context, memory);
    return moved;
}

static void begin(void) {
    static const wf_allocator allocator = {allocate, reallocate, release, &blocks};
    blocks = 0;
    allocations = 0;
    wf_set_allocator(&allocator);
    fail_allocation(0);
}

static void end(void) {
    bool called_malloc = allocation_failed();
    fail_allocation(-1);
    wf_set_allocator(NULL);
    assert_false(called_malloc);
    assert_true(allocations > 0);
    assert_int_equal(blocks, 0);
}

/* Loads a map, and then again as its own update. */
static wf_dataset *load(const char *path, const wf_load_options *options) {
    wf_dataset *dataset = NULL;
    wf_map *update = NULL;
    assert_done(wf_dataset_load(path, options, &dataset, &last_error));
    assert_done(wf_dataset_read_update(dataset, path, &update, &last_error));
    wf_map_free(update);
    return dataset;
}

/* The mask is for free(), and so is the one thing that may come from malloc. */
static void read_allowed(wf_dataset *dataset, const char *path) {
    assert_false(allocation_failed());
    fail_allocation(1);
    uint8_t *mask = NULL;
    assert_done(wf_allowed_read(dataset, path, &mask, &last_error));
    free(mask);
    fail_allocation(0);
}

static void write_raster(const wf_dataset *dataset, const char *path) {
    enum { MOST_NODES = 16 };
    assert_in_range(wf_map_describe(wf_dataset_map(dataset)).node_count, 1, MOST_NODES);
    assert_done(wf_output_check(dataset, path, WF_OUTPUT_RASTER, &last_error));
    assert_done(wf_write_directions(dataset, path, (wf_node[MOST_NODES]){0}, &last_error));
    assert_done(wf_write_labels(dataset, path, "a", (uint32_t[MOST_NODES]){0}, &last_error));
    double values[MOST_NODES];
    for (size_t i = 0; i < MOST_NODES; i++) {
        values[i] = 2;
    }
    assert_done(wf_write_values(dataset, path, "a", values, &last_error));
}

/* Reads one farm, and writes every kind of feature in every format. */
static void write_features(wf_dataset *dataset, const char *farms_path) {
    wf_places *farms = NULL;
    assert_done(wf_farms_read(dataset, farms_path, &farms, &last_error));
    wf_node nodes[] = {0, 1};
    wf_siting siting = {
        .sites = nodes, .site_count = 1, .farms = &(wf_assignment){0}, .farm_count = 1};
    wf_route route = {.nodes = nodes, .count = 2};
    const char *const paths[] = {"features.csv", "features.geojson"};
    for (size_t i = 0; i < COUNT(paths); i++) {
        assert_done(wf_write_sites(dataset, paths[i], farms, &siting, &last_error));
        assert_done(wf_write_assignments(dataset, paths[i], farms, &siting, &last_error));
        assert_done(wf_write_routes(dataset, paths[i], &route, NULL, 1, &last_error));
    }
    wf_places_free(farms);
}

/* The fuzzers' seeds hold a sound file of each format. Cut short, most of them are refused. */
static void every_format_of_map(void **state) {
    (void)state;
    glob_t seeds;
    assert_false(glob(SEEDS "/gr*/*", 0, NULL, &seeds));
    for (size_t i = 0; i < seeds.gl_pathc; i++) {
        uint8_t bytes[1024];
        size_t size = read_bytes(seeds.gl_pathv[i], bytes, sizeof bytes);
        bool grid = strstr(seeds.gl_pathv[i], "seeds/grids/");
        const char *const *formats = grid ? grid_formats : graph_formats;
        fuzz_case test;
        begin();
        assert_true(open_case(&test, bytes, size, formats));
        wf_dataset_free(load(test.main, &test.options));
        for (size_t kept = 0; kept < size; kept += 7) {
            if (open_case(&test, bytes, kept, formats)) {
                load_twice(&test);
            }
        }
        end();
    }
    globfree(&seeds);
}

static void read_orders(wf_dataset *dataset, const char *queries_path) {
    wf_queries *queries = NULL;
    assert_done(wf_queries_read(dataset, queries_path, &queries, &last_error));
    wf_queries_free(queries);
    wf_script *script = NULL;
    wf_command command;
    assert_done(wf_script_open(dataset, write_text("script", "block 1,0\n"), &script, &last_error));
    assert_done(wf_script_next(script, &command, &last_error));
    wf_script_free(script);
}

static void a_study_of_a_grid(void **state) {
    (void)state;
    write_text("patches", "type patch\npatches 1\npatch 0\nheight 1\nwidth 1\nmap\n@\n");
    write_text("dynamic", "version 2\nheight 1\nwidth 3\ncost 1 octile\npatch patches\ncommands\n"
                          "P 0 0 1 0\nQ 0 0 0 2 0 -1\n");
    begin();
    wf_dataset *dataset = load("dynamic", NULL);
    read_orders(dataset, "dynamic");
    read_allowed(dataset, write_text("mask", "011\n"));
    wf_read_options options = wf_read_defaults();
    options.encodings = (const char *[]){"farms=windows-1252", NULL};
    options.columns = (const char *[]){"weight=cows", NULL};
    assert_done(wf_dataset_choose(dataset, &options, &last_error));
    write_features(dataset, write_text("farms", "id,x,y,cows\nM\xfchle,1,0,5\n"));
    write_raster(dataset, "raster.csv");
    write_raster(dataset, "raster.npy");
    assert_refused(wf_output_check(dataset, "none/a.csv", WF_OUTPUT_RASTER, &last_error),
                   "none/a.csv", strerror(ENOENT));
    wf_dataset_free(dataset);
    end();
}

static void a_study_of_a_point_set(void **state) {
    (void)state;
    begin();
    wf_dataset *dataset = load(write_text("points", "x,y,cows\n0,0,1\n1,0,2\n"), NULL);
    read_orders(dataset, write_text("queries", "0,0,1,0\n"));
    wf_dataset *borrower = NULL;
    assert_done(wf_dataset_borrow(dataset, &borrower, &last_error));
    read_allowed(borrower, write_text("others", "x,y\n7,7\n"));
    assert_int_equal(wf_map_describe(wf_dataset_map(borrower)).node_count, 3);
    assert_int_equal(wf_map_describe(wf_dataset_map(dataset)).node_count, 2);
    wf_dataset_free(borrower);
    wf_places *barns = NULL;
    assert_done(wf_barns_read(dataset, write_text("barns", "x,y\n2,0\n"), &barns, &last_error));
    wf_places_free(barns);
    read_allowed(dataset, write_text("candidates", "x,y\n5,5\n"));
    write_features(dataset, write_text("farms", "id,x,y\na,1,0\n"));
    write_raster(dataset, "raster.csv");
    write_raster(dataset, "raster.npy");
    wf_dataset_free(dataset);
    end();
}

static void files_that_gdal_reads_and_writes(void **state) {
    (void)state;
    if (!HAVE_GDAL) {
        skip();
    }
    write_text("costs.asc", "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 8e6\ncellsize 1000\n1 2\n");
    write_text("costs.prj", PROJECTED("Mercator_1SP"));
    write_text("costs.vrt",
               "<VRTDataset rasterXSize='2' rasterYSize='1'><VRTRasterBand band='1' "
               "dataType='Float32'><SimpleSource><SourceFilename relativeToVRT='1'>"
               "costs.tif</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>");
    write_text("farms.geojson",
               "{\"type\":\"FeatureCollection\",\"features\":[{\"type\":\"Feature\",\"properties\":"
               "{\"id\":\"a\"},\"geometry\":{\"type\":\"Point\",\"coordinates\":[0.004,58.33]}}]}");
    begin();
    wf_dataset *dataset = load("costs.asc", NULL);
    write_raster(dataset, "costs.tif");
    wf_dataset_free(dataset);
    dataset = load("costs.tif", NULL);
    read_allowed(dataset, "costs.vrt");
    write_features(dataset, "farms.geojson");
    wf_dataset_free(dataset);
    wf_dataset_free(load("farms.geojson", NULL));
    end();
}

/* GeoTIFF has no code for this projection, so the module hands over the text of a sidecar file. */
static void a_geotiff_with_a_sidecar(void **state) {
    (void)state;
    if (!HAVE_GDAL) {
        skip();
    }
    begin();
    wf_map *map = NULL;
    wf_dataset *dataset = NULL;
    wf_frame frame = {{0, 10, 0, 0, 0, -10}, .crs = PROJECTED("Equal Earth")};
    assert_done(wf_grid_create(2, 2, NULL, &map, &last_error));
    assert_done(wf_dataset_wrap(map, &frame, NULL, &dataset, &last_error));
    write_raster(dataset, "equal.tif");
    wf_dataset_free(dataset);
    wf_map_free(map);
    end();
    assert_non_null(strstr(read_text("equal.tif.aux.xml"), "Equal Earth"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_of_map),
        cmocka_unit_test(a_study_of_a_grid),
        cmocka_unit_test(a_study_of_a_point_set),
        cmocka_unit_test(files_that_gdal_reads_and_writes),
        cmocka_unit_test(a_geotiff_with_a_sidecar),
    };
    return run_in_scratch(tests);
}
