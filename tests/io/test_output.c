/* What is written, and that an old file gives way only to a whole new one. */
#include "scratch.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static void values_and_directions_are_matrices_on_a_grid(void **state) {
    (void)state;
    wf_dataset *dataset = load_text("...\n...\n...\n", NULL);
    const double values[] = {0,    0.1,        1.0 / 3, INFINITY,          1e-7,
                             1e20, 1234567.25, -2,      0.9999999999999999};
    assert_done(wf_write_values(dataset, "out.csv", "cost", values, &last_error));
    assert_string_equal(read_text("out.csv"),
                        "0,0.1,0.333333333333333\ninf,1e-07,1e+20\n1234567.25,-2,1\n");
    const wf_node next[] = {4, 4, 4, 4, 4, 4, 4, WF_NO_NODE, 4};
    assert_done(wf_write_directions(dataset, "out.csv", next, &last_error));
    assert_string_equal(read_text("out.csv"), "2,3,4\n1,0,5\n8,-1,6\n");
    wf_dataset_free(dataset);
}

static void ids_stay_text_and_read_back(void **state) {
    (void)state;
    wf_dataset *dataset = load_text("id,x,y\n=1+1,0,0\n\"a,\"\"b\",3,4\n-5,6,8\n", NULL);
    wf_places *farms = NULL;
    assert_done(wf_farms_read(dataset, NULL, &farms, &last_error));
    wf_assignment served[] = {
        {.cost = 5}, {.cost = 0}, {.site = WF_NO_SITE, .cost = INFINITY, .service = WF_CUT_OFF}};
    wf_siting siting = {.sites = (wf_node[]){1}, .site_count = 1, .farms = served, .farm_count = 3};
    assert_done(wf_write_sites(dataset, "out.csv", farms, &siting, &last_error));
    assert_string_equal(read_text("out.csv"),
                        "site,node,x,y,farms,weight,total\n0,\"a,\"\"b\",3,4,2,2,5\n");
    assert_done(wf_write_sites(dataset, "out.geojson", farms, &siting, &last_error));
    assert_non_null(strstr(read_text("out.geojson"), "\"node\":\"a,\\u0022b\""));
    assert_done(wf_write_assignments(dataset, "farms.csv", farms, &siting, &last_error));
    assert_string_equal(read_text("farms.csv"),
                        "id,node,x,y,weight,site,site_node,site_x,site_y,cost,service\n"
                        "'=1+1,'=1+1,0,0,1,0,\"a,\"\"b\",3,4,5,served\n"
                        "\"a,\"\"b\",\"a,\"\"b\",3,4,1,0,\"a,\"\"b\",3,4,0,served\n"
                        "-5,-5,6,8,1,,,,,,cut_off\n");
    wf_places *again = NULL;
    assert_done(wf_farms_read(dataset, "farms.csv", &again, &last_error));
    for (size_t i = 0; i < farms->count; i++) {
        assert_string_equal(again->ids[i], farms->ids[i]);
    }
    wf_places_free(again);
    wf_places_free(farms);
    wf_dataset_free(dataset);
}

static void every_route_is_written_however_short(void **state) {
    (void)state;
    wf_dataset *dataset = load_text("..\n", NULL);
    const wf_node nodes[] = {1, 0};
    const wf_route routes[] = {
        {.cost = 1, .nodes = nodes, .count = 2}, {.nodes = nodes, .count = 1}, {.cost = INFINITY}};
    assert_done(wf_write_routes(dataset, "out.csv", routes, NULL, 3, &last_error));
    assert_string_equal(read_text("out.csv"),
                        "route,step,x,y,cost\n1,0,1,0,1\n1,1,0,0,1\n2,0,1,0,0\n3,,,,\n");
    assert_done(wf_write_routes(dataset, "out.geojson", routes, NULL, 3, &last_error));
    assert_non_null(strstr(read_text("out.geojson"), "[[1,0],[1,0]]"));
    assert_non_null(strstr(read_text("out.geojson"), "\"cost\":null},\"geometry\":null}"));
    wf_dataset_free(dataset);
}

static void a_matrix_has_a_row_for_each_pair(void **state) {
    (void)state;
    wf_dataset *dataset = load_text("..\n", NULL);
#define LONG_ID "an id that is longer than any number and than the room that most ids get"
    wf_places named = {.count = 3, .ids = (const char *[]){"=1+1", "a,b", LONG_ID}};
    wf_places numbered = {.count = 2};
    const double costs[] = {0, 0.1, INFINITY, 3, 4, 5};
    assert_done(wf_write_matrix(dataset, "out.csv", &named, &numbered, costs, &last_error));
    assert_string_equal(read_text("out.csv"),
                        "from,to,cost\n'=1+1,1,0\n'=1+1,2,0.1\n\"a,b\",1,inf\n\"a,b\",2,3\n" LONG_ID
                        ",1,4\n" LONG_ID ",2,5\n");
    assert_refused(wf_write_matrix(dataset, "out.tif", &named, &named, costs, &last_error),
                   "out.tif", "must end in .npy or .csv");
    wf_dataset_free(dataset);
}

static void an_input_is_never_replaced_under_any_name(void **state) {
    (void)state;
    wf_dataset *dataset = load_text("..\n", NULL);
    assert_false(symlink("map", "soft.csv") || link("map", "hard.csv"));
    const char *const names[] = {"soft.csv", "hard.csv"};
    for (size_t i = 0; i < COUNT(names); i++) {
        assert_refused(wf_output_check(dataset, names[i], WF_OUTPUT_ANY, &last_error), names[i],
                       "is an input");
        assert_refused(wf_write_values(dataset, names[i], "cost", (double[2]){0}, &last_error),
                       names[i], "is an input");
    }
    assert_string_equal(read_text("map"), "..\n");
    assert_refused(wf_output_check(dataset, "a.txt", WF_OUTPUT_RASTER, &last_error), "a.txt",
                   "must end in .npy, .csv or .tif");
    assert_refused(wf_output_check(dataset, "no/a.csv", WF_OUTPUT_RASTER, &last_error), "no/a.csv",
                   "No such file");
    wf_dataset_free(dataset);
}

static wf_output *begin(const char *name) {
    wf_output *output = NULL;
    assert_done(wf_output_open(NULL, name, &output, &last_error));
    fputs("the new content", wf_output_stream(output));
    return output;
}

static void a_replaced_file_keeps_its_link_and_permissions(void **state) {
    (void)state;
    assert_false(chmod(write_text("private", "old"), 0600) || symlink("private", "link"));
    size_t files = count_files();
    wf_output_discard(begin("link"));
    wf_output *output = begin("link");
    fflush(wf_output_stream(output));
    assert_string_equal(read_text("private"), "old");
    assert_done(wf_output_commit(output, &last_error));
    assert_string_equal(read_text("private"), "the new content");
    struct stat about;
    assert_true(!stat("private", &about) && (about.st_mode & 0777) == 0600);
    assert_int_equal(count_files(), files);
}

static void a_full_disk_leaves_the_old_file(void **state) {
    (void)state;
    write_text("full", "old");
    size_t files = count_files();
    wf_output *output = begin("full");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    (void)signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
    wf_status status = wf_output_commit(output, &last_error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_refused(status, "full", "File too large");
    assert_string_equal(read_text("full"), "old");
    assert_int_equal(count_files(), files);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_and_directions_are_matrices_on_a_grid),
        cmocka_unit_test(ids_stay_text_and_read_back),
        cmocka_unit_test(every_route_is_written_however_short),
        cmocka_unit_test(a_matrix_has_a_row_for_each_pair),
        cmocka_unit_test(an_input_is_never_replaced_under_any_name),
        cmocka_unit_test(a_replaced_file_keeps_its_link_and_permissions),
        cmocka_unit_test(a_full_disk_leaves_the_old_file),
    };
    return run_in_scratch(tests);
}
