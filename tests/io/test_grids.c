/* Grids in text and in small images. Cells are written as their costs, row after row. */
#include "scratch.h"

#define MOVINGAI "type octile\nheight 2\nwidth 3\nmap\n"
#define ESRI "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n"
#define ROS "image: grey.pgm\nresolution: 0.5\norigin: [1, 2, 0]\n"
#define THRESHOLDS "occupied_thresh: 0.8\nfree_thresh: 0.2\n"

typedef struct example {
    const char *text;
    const char *outcome; /* the cells, or words of the refusal */
    const char *legend;
    const char *format;
} example;

static const example readable[] = {
    {MOVINGAI ".G@\nSTW", "1 1 inf/1 inf inf", NULL, NULL},
    {"Type octile\r\nwidth 3\r\nheight 1\r\nmap\r\n.T. \r\n\r\n", "1 5 1", "T=5", NULL},
    {"\xef\xbb\xbf.#\r9.\r", "1 inf/9 1", NULL, NULL},
    {"The lower field\n\n..#\n#..\n", "1 1 inf/inf 1 1", NULL, NULL},
    {"下の畑です\n..#\n", "1 1 inf", NULL, NULL},
    {"█ .\n. █\n", "inf 1/1 inf", "█=wall", NULL},
    {"# #\n   \n", "inf 1 inf/1 1 1", " =1", NULL},
    {"01\n00\n", "1 inf/1 1", NULL, NULL},
    {"11\n11\n", "1 1/1 1", NULL, NULL},
    {"01\n00\n", "inf 1/inf inf", "0=wall", NULL},
    {"1,1\n1,0\n0,0\n", "inf inf/inf 1/1 1", NULL, NULL},
    {"1, 2.5\ninf,nan\n1e2, .5\n", "1 2.5/inf inf/100 0.5", NULL, NULL},
    {"Costs;\n;\n1,5;2\n\"3\";0,25\n4;1,75\n;\n", "1.5 2/3 0.25/4 1.75", NULL, NULL},
    {"# from savetxt, 2 by 2\n1 2\n 3  4 \n", "1 2/3 4", NULL, NULL},
    {",0,1\n0,5,6\n1,7,8\n", "5 6/7 8", NULL, NULL},
    {"\"\",\"V1\",\"V2\"\n\"1\",5,NA\n", "5 inf", NULL, NULL},
    {"41,-1,\n7,0,\n7,41\n", "2.5 inf/9 0/9 2.5", "41=2.5,-1=wall,0=0,other=9", NULL},
    {"grass\twater\nroad\tgrass\n", "2 inf/1 2", "grass=2, water=wall, road=free", NULL},
    {ESRI "NODATA_value -3.4028234663852886e+38\n1 -3.402823466e+38 2,5\nnull", "1 inf/2.5 inf",
     NULL, NULL},
    {"P2 3 1 1000\n# dark is wall\n0 499 502", "inf inf 1", NULL, "image"},
    {"P5 2 1 65535\n\x01\xff\xff\x01", "inf 1", NULL, "image"},
    {"P3 3 1 255 255 0 0  9 9 9  200 200 200", "3 inf 1", "#FF0000=3", "image"},
    {"P2 6 1 255 0 126 252 253 254 255", "1 2 3 inf inf inf", NULL, "costmap"},
    /* The image's greys are 255, 204 (just free), 153, 51 (just occupied) and 0. */
    {ROS THRESHOLDS, "1 1 inf inf inf", NULL, NULL},
    {ROS THRESHOLDS "negate: true\nother: {image: [a, b]}\n", "inf inf inf 1 1", NULL, NULL},
    {ROS THRESHOLDS "mode: Scale\n", "1 1 1.66 inf inf", NULL, NULL},
    {ROS THRESHOLDS "mode: raw\n", "inf inf inf 2.02 1", NULL, NULL},
    {ROS, "inf 2.61905 2.21429 1.40476 1", NULL, "costmap"},
};

static const example unreadable[] = {
    {"", "empty", NULL, NULL},
    {MOVINGAI "...\n", "line 5: the file ends after 1 of the header's 2 rows", NULL, NULL},
    {MOVINGAI "...\n..\n", "line 6: a row of 2 cells", NULL, NULL},
    {MOVINGAI "...\n...\n...\n", "line 7: more rows", NULL, NULL},
    {"type octile-corner\n", "line 1: expected 'type octile'", NULL, NULL},
    {"type octile\nheight 65536\nwidth 1\nmap\n", "past the limit", NULL, NULL},
    {"..\n.x\n", "cell 1,1 is 'x'", NULL, NULL},
    {"...\n..\n...\n", "line 2: a row of 2 cells", NULL, NULL},
    {"1,2\n3,4\n5\n6,7\n", "line 3: a row of 1 cells", NULL, NULL},
    {"1,2\n3,4\n5,6,7\n", "line 3: a row of 3 cells", NULL, NULL},
    {"1,1\n1,0\n2,1\n", "cell 1,1 is '0', which means different things", NULL, NULL},
    {"1,2\n3,-1\n", "--legend '-1=wall'", NULL, NULL},
    {"1,abc\n3,4\n", "line 1: cell 1,0 is 'abc'", NULL, NULL},
    {"#REF!,#REF!\n3,4\n", "line 1: cell 0,0 is '#REF!'", NULL, NULL},
    {"sand,road\nroad,sand\n", "words need a --legend", NULL, NULL},
    {"███\n...\n", "line 1: cells that are not ASCII need", "█=wall", NULL},
    {" \n\n \t", "the grid has no cells", NULL, "grid"},
    {"#REF!,1\n3,4\n", "line 1: cell 0,0 is '#REF!'", NULL, NULL},
    {"1,2,3\n4,,6\n", "cell 1,1 is empty", NULL, NULL},
    {"sand,sand\nroad,road\n", "cell 0,0 is 'sand'", "road=1", NULL},
    {"1;2\n1.250;3\n", "line 2: '1.250' may have a decimal mark or a thousands", NULL, NULL},
    {"..\n", "needs a cost", "T=-1", NULL},
    {"..\n", "given twice", "1=2,1.0=3", NULL},
    {"..\n", "is none of", NULL, "jpeg"},
    {ESRI "1 2 3    ", "ends after 3 of the header's 4", NULL, NULL},
    {ESRI "1 2 3 4 5", "more than the header's 4", NULL, NULL},
    {ESRI "1 2\n3 4x", "line 7: expected a number", NULL, NULL},
    {"P2 1 1 255 0", "--format costmap", NULL, NULL},
    {"P5 2 2 255\nabc", "cut short", NULL, "image"},
    {"P2 2 1 9 1 10", "pixel 1,0", NULL, "image"},
    {"P3 1 1 255 0 0 255", "cell 0,0 is '#0000ff'", "#ff0000=3", "image"},
    {ROS "free_thresh: 0.2\n", "'occupied_thresh' is missing", NULL, NULL},
    {ROS THRESHOLDS "mode: binary\n", "line 6: 'mode' must be", NULL, NULL},
    {ROS THRESHOLDS "resolution: 1\n", "line 6: 'resolution' is given twice", NULL, NULL},
    {"image: map\nresolution: 1\n" THRESHOLDS, "not a PGM, PNG or BMP", NULL, NULL},
    {"image: .\nresolution: 1\n" THRESHOLDS, "not a regular file", NULL, NULL},
};

static wf_status load(const example *each, wf_dataset **dataset) {
    write_text("grey.pgm", "P2 5 1 255 255 204 153 51 0");
    wf_load_options options = wf_load_defaults();
    options.legend = each->legend;
    options.format = each->format;
    return wf_dataset_load(write_text("map", each->text), &options, dataset, &last_error);
}

static void assert_cells(const wf_map *map, const char *expected) {
    char text[256] = "";
    wf_map_info info = wf_map_describe(map);
    for (wf_node node = 0; node < info.node_count; node++) {
        size_t used = strlen(text);
        (void)snprintf(text + used, sizeof text - used, "%c%g", node % info.width ? ' ' : '/',
                       wf_map_cost(map, node));
    }
    assert_string_equal(text + 1, expected);
}

static void files_give_their_cells(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(readable); i++) {
        wf_dataset *dataset = NULL;
        assert_done(load(&readable[i], &dataset));
        assert_cells(wf_dataset_map(dataset), readable[i].outcome);
        wf_dataset_free(dataset);
    }
}

static void bad_files_are_refused_with_place_and_cause(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(unreadable); i++) {
        wf_dataset *dataset = NULL;
        assert_refused(load(&unreadable[i], &dataset), "map", unreadable[i].outcome);
        assert_null(dataset);
    }
}

static void numbers_of_every_length_equal_strtod(void **state) {
    (void)state;
    enum { SIDE = 200 };
    static char text[SIDE * SIDE * 32];
    static double expected[SIDE * SIDE];
    unsigned seed = 1;
    char *end = text;
    for (int i = 0; i < SIDE * SIDE; i++) {
        const char *start = end;
        int digits = 1 + rand_r(&seed) % (i % 2 ? 9 : 24);
        int point = rand_r(&seed) % (digits + 2);
        for (int place = 0; place < digits; place++) {
            end = stpcpy(end, place == point ? "." : "");
            *end++ = (char)(place + 1 < digits ? '0' + rand_r(&seed) % 10 : '1' + i % 9);
        }
        end += i % 7 ? 0 : sprintf(end, "e%d", rand_r(&seed) % 60 - 30);
        *end++ = (i + 1) % SIDE ? ',' : '\n';
        expected[i] = strtod(start, NULL);
    }
    wf_dataset *dataset = load_text(text, NULL);
    for (wf_node node = 0; node < SIDE * SIDE; node++) {
        assert_true(wf_map_cost(wf_dataset_map(dataset), node) == expected[node]);
    }
    wf_dataset_free(dataset);
}

static wf_node node_at(const wf_dataset *dataset, const char *text) {
    wf_node node = 0;
    assert_done(wf_point_parse(dataset, text, &node, &last_error));
    return node;
}

static void a_ros_map_turns_about_its_lower_left_corner(void **state) {
    (void)state;
    write_text("six.pgm", "P2 3 2 255 255 255 255 255 255 255");
    wf_dataset *dataset = load_text(
        "image: six.pgm\nresolution: 2\norigin: [10, 20, 1.5707963267948966]\n" THRESHOLDS, NULL);
    wf_point_buffer buffer;
    assert_string_equal(wf_point_text(dataset, 3, &buffer), "9,21");
    assert_string_equal(wf_point_text(dataset, 2, &buffer), "7,25");
    assert_int_equal(node_at(dataset, "10,20"), 3);
    assert_int_equal(node_at(dataset, "(8, 22)"), 1);
    wf_node node = 0;
    assert_refused(wf_point_parse(dataset, "11,21", &node, &last_error), "11,21",
                   "x from 6 to 10 and y from 20 to 26");
    wf_dataset_free(dataset);
}

static void an_update_is_read_like_the_first_map(void **state) {
    (void)state;
    wf_dataset *dataset = load_text("00\n01\n", NULL);
    wf_map *update = NULL;
    assert_done(wf_dataset_read_update(dataset, write_text("new", "11\n11\n"), &update, NULL));
    assert_cells(update, "inf inf/inf inf");
    wf_map_free(update);
    assert_refused(wf_dataset_read_update(dataset, write_text("new", "0\n"), &update, &last_error),
                   "new", "does not line up");
    assert_null(update);
    wf_dataset_free(dataset);
}

/* The table of readers is private, and the list of their names is public. */
static void every_named_format_has_a_reader(void **state) {
    (void)state;
    char names[] = WF_FORMATS ", unheard";
    wf_load_options options = wf_load_defaults();
    for (char *name = strtok(names, ", "); name; name = strtok(NULL, ", ")) {
        options.format = name;
        wf_dataset *dataset = NULL;
        wf_status status =
            wf_dataset_load(write_text("map", "?\n"), &options, &dataset, &last_error);
        bool unknown = status && strstr(last_error.text, "is none of");
        assert_int_equal(unknown, !strcmp(name, "unheard"));
        wf_dataset_free(dataset);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_named_format_has_a_reader),
        cmocka_unit_test(files_give_their_cells),
        cmocka_unit_test(bad_files_are_refused_with_place_and_cause),
        cmocka_unit_test(numbers_of_every_length_equal_strtod),
        cmocka_unit_test(a_ros_map_turns_about_its_lower_left_corner),
        cmocka_unit_test(an_update_is_read_like_the_first_map),
    };
    return run_in_scratch(tests);
}
