/* Legends from tables, and terrain, from files that need no GDAL. */
#include "scratch.h"

#define ESRI(left) "ncols 3\nnrows 1\nxllcorner " #left "\nyllcorner 0\ncellsize 10\n"
#define SPEEDS "class,label,speed\n1,Road,36\n2,Lake,0\n3,Bush,1.8\n"

typedef struct example {
    const char *map;
    const char *file;    /* the text of "file", which the options may name */
    const char *outcome; /* what was read, or "!" and words of the refusal */
    const char *legend;
    const char *elevation;
    const char *slope;
    double max_grade; /* 0 for none */
} example;

/* The first row's costs, each with its height if it has one, and "s" if they are seconds. */
static void describe(const wf_dataset *dataset, const wf_map *map, char *text, size_t size) {
    wf_map_info info = wf_map_describe(map);
    FILE *out = fmemopen(text, size, "w");
    for (int x = 0; x < info.width; x++) {
        fprintf(out, "%s%.4g", x ? " " : "", wf_map_cost(map, (wf_node)x));
        if (info.grid.terrain && isfinite(wf_map_cost(map, (wf_node)x))) {
            fprintf(out, "@%g", ((const double *)info.grid.terrain->elevation.data)[x]);
        }
    }
    fprintf(out, "%s", wf_dataset_describe(dataset).seconds ? " s" : "");
    (void)fclose(out);
}

/* A map that is read again as its own update must come out the same. */
static void check_example(const example *each) {
    wf_load_options options = wf_load_defaults();
    options.legend = each->legend;
    options.elevation = each->elevation;
    options.slope = each->slope;
    options.max_grade = each->max_grade > 0 ? each->max_grade : INFINITY;
    write_text("file", each->file);
    wf_dataset *dataset = NULL;
    wf_status status =
        wf_dataset_load(write_text("map", each->map), &options, &dataset, &last_error);
    if (*each->outcome == '!') {
        assert_refused(status, "", each->outcome + 1);
        return;
    }
    assert_done(status);
    wf_map *maps[] = {wf_dataset_map(dataset), NULL};
    assert_done(wf_dataset_read_update(dataset, "map", &maps[1], &last_error));
    for (size_t i = 0; i < 2; i++) {
        char text[256] = "";
        describe(dataset, maps[i], text, sizeof text);
        assert_string_equal(text, each->outcome);
    }
    assert_done(wf_map_assign(maps[0], maps[1], &last_error));
    wf_map_free(maps[1]);
    wf_dataset_free(dataset);
}

static void check_examples(const example *examples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        check_example(&examples[i]);
    }
}

static void a_legend_may_be_a_table_of_costs_or_speeds(void **state) {
    (void)state;
    static const example examples[] = {
        {"1 2 3", SPEEDS, "0.1 inf 2 s", .legend = "file"},
        {"1 2 3", "Speeds\r\n\r\nSpeed (km/h);Value\r\n1,8;3\r\n36;1,0\r\nwall;2\r\n",
         "0.1 inf 2 s", .legend = "file"},
        {"1 2 3", "value,time,cost\n1,9,4\n2,9,wall\nother,9,0.5\n", "4 inf 0.5", .legend = "file"},
        {"1 2 3", "class,speed,length\n1,36,7\nOther,3.6,7\n", "0.1 1 1 s", .legend = "file"},
        {"1 2 7", SPEEDS, "0.1 inf 7 s", .legend = "file,other=keep"},
        {"1 0 7", "class,cost\n1,2\nother,keep\n", "2 inf 7", .legend = "file,0=wall"},
        {"5 2 7", "class,speed\n2,0\n", "5 inf 7", .legend = "file"},
        {"mud,#,.", "class,cost\nmud,3\n#,2\n", "3 2 1", .legend = "file"},
        {"1 2 7", SPEEDS, "!'7', which the legend lacks; add a row", .legend = "file"},
        {"1.1", SPEEDS, "!'.', which the legend lacks", .legend = "file"},
        {"1 2 7", SPEEDS, "!'7' could be given a cost or a speed", .legend = "file,7=5"},
        {"1 2 3", SPEEDS, "!'2' is given twice", .legend = "file,2=wall"},
        {"1 2 3", SPEEDS, "!or a file that exists, found 'flie'", .legend = "flie"},
        {"1 2 3", "class,cost,speed\n1,2,3\n", "!say --column cost=none or --column speed=none",
         .legend = "file"},
        {"1 2 3", "class,length\n1,2\n", "!has no column of cost or of speed", .legend = "file"},
        {"1 2 3", "class,speed (mph)\n1,2\n", "!speeds must be in km/h", .legend = "file"},
        {"1 2 3", "class,speed [m/s]\n1,2\n", "!speeds must be in km/h", .legend = "file"},
        {"1 2 3", "class,speed\n1,5\n2,\n", "!file: line 3: column 'speed' is empty",
         .legend = "file"},
        {"1 2 3", "class,speed\n1,-5\n", "!line 2: '-5' in column 'speed' is negative",
         .legend = "file"},
        {"1 2 3", "class,speed\n1-3,5\n", "!line 2: '1-3' is a range", .legend = "file"},
        {"1 2 3", "1,5\n2,6\n", "!expected a header that names class", .legend = "file"},
        {ESRI(0) "1 2 3", "class,value,cost\nroad,1,2\n", "!--column class=NAME", .legend = "file"},
    };
    check_examples(examples, COUNT(examples));
}

static void heights_come_from_any_format_of_numbers(void **state) {
    (void)state;
    static const example examples[] = {
        {"1 2 3", "-5 0 2.5", "1@-5 2@0 3@2.5", .elevation = "file", .slope = "tobler"},
        {"1 2 3 4", "0,1,2,3", "1@0 2@1 3@2 4@3", .elevation = "file", .max_grade = 1},
        {"1 2 3 4\n1 1 1 1", "7,,NA,0\n0,1,0,1", "1@7 inf inf 4@0", .elevation = "file",
         .slope = "none"},
        {"...", "010", "1@0 1@1 1@0", .elevation = "file", .slope = "none"},
        {"...", "[[4, null, -1]]", "1@4 inf 1@-1", .elevation = "file", .slope = "none"},
        {"...", "P2 3 1 4000 0 3000 12\n", "1@0 1@3000 1@12", .elevation = "file", .slope = "none"},
        {"...", "P2 3 1 255 0 200 12\n", "1@0 1@200 1@12", .elevation = "file", .slope = "none"},
        {ESRI(0) "1 2 3", ESRI(0) "0 -9999 8", "1@0 inf 3@8", .elevation = "file", .slope = "none"},
        {ESRI(0) "1 2 3", "5 6 7", "1@5 2@6 3@7", .elevation = "file", .slope = "none"},
        {"0 1 0", "5 6 7", "0@5 1@6 0@7 s", .elevation = "file", .slope = "langmuir"},
        {"0 1 0", "5 6 7", "1@5 inf 1@7", .elevation = "file", .slope = "tobler"},
        {"0 2 0", "5 6 7", "!'0', which means different", .elevation = "file", .slope = "tobler"},
        {"0 2 0", "5 6 7", "!'0'", "2=1", "file", .slope = "langmuir"},
        {"...", "5 6", "!file: does not line up", .elevation = "file", .slope = "none"},
        {"...", "5 -9999 6", "!file: holds the height -9999", .elevation = "file", .slope = "none"},
        {"...", ESRI(0) "5 65535 6", "!the height 65535", .elevation = "file", .slope = "none"},
        {"...", "nan nan nan", "!file: holds no heights", .elevation = "file", .slope = "none"},
        {"...", "1.1", "!'.', which is no height", .elevation = "file", .slope = "none"},
        {"...", "x,y\n1,2\n", "!holds no heights", .elevation = "file", .slope = "none"},
        {ESRI(0) "1 2 3", ESRI(900) "1 2 3",
         "!x from 900 to 930 and y from 0 to 10; the map has 3 x 1 cells, x from 0 to 30",
         .elevation = "file", .slope = "none"},
        {"...", "1 2 3", "!--elevation needs --slope or --max-grade", .elevation = "file"},
        {"...", "", "!--max-grade needs --elevation", .max_grade = 1},
        {"from,to\na,b\n", "1 2", "!--elevation does not apply", .elevation = "file",
         .slope = "none"},
    };
    check_examples(examples, COUNT(examples));
}

static void with_a_slope_alone_the_map_holds_the_heights(void **state) {
    (void)state;
    static const example examples[] = {
        {"0 1 -3", "", "0.7147@0 0.7147@1 0.7147@-3 s", .slope = "tobler"},
        {"0 1 nan", "", "0@0 0@1 inf s", .slope = "langmuir"},
        {"0 1 2.5", "grade,factor\n-1,1\n1,2\n", "1@0 1@1 1@2.5", .slope = "file"},
        {"0 5 -9999", "", "inf 1@5 inf", "0=wall,-9999=wall", .slope = "none"},
        {"1 2 3", SPEEDS, "!--legend can only make walls", "file", .slope = "tobler"},
        {"1 2 3", "", "!--slope takes tobler, langmuir, none or a table's file", .slope = "toblr"},
        {"from,to\na,b\n", "", "!--slope without --elevation does not apply", .slope = "tobler"},
    };
    check_examples(examples, COUNT(examples));
}

static void terrain_from_memory_stands_in_for_files(void **state) {
    (void)state;
    wf_terrain terrain = wf_terrain_defaults();
    terrain.slope = WF_SLOPE_TABLE;
    terrain.table = (wf_slope_table){2, (double[]){-1, 1}, (double[]){1, 5}, false};
    wf_load_options options = wf_load_defaults();
    options.grid.terrain = &terrain;
    const char *const expected[] = {"1@2 1@3", "2@8 3@9"};
    for (size_t i = 0; i < COUNT(expected); i++) {
        wf_dataset *dataset = load_text("2 3", &options);
        char text[64] = "";
        describe(dataset, wf_dataset_map(dataset), text, sizeof text);
        assert_string_equal(text, expected[i]);
        assert_true(wf_map_describe(wf_dataset_map(dataset)).grid.terrain->table.factors[1] == 5);
        wf_dataset_free(dataset);
        static const double heights[] = {8, 9};
        terrain.elevation = (wf_array){heights, WF_FLOAT64, 2, 1, 0};
    }
}

static void no_output_may_replace_a_layer(void **state) {
    (void)state;
    wf_load_options options = wf_load_defaults();
    const char *const names[] = {write_text("legend.csv", SPEEDS), write_text("heights.csv", "1,2"),
                                 write_text("slope.csv", "grade,factor\n-1,1\n1,2\n")};
    options.legend = names[0];
    options.elevation = names[1];
    options.slope = names[2];
    wf_dataset *dataset = load_text("1 3", &options);
    for (size_t i = 0; i < COUNT(names); i++) {
        assert_refused(wf_output_check(dataset, names[i], WF_OUTPUT_RASTER, &last_error), names[i],
                       "input");
    }
    wf_dataset_free(dataset);
}

static void slope_tables_are_put_in_order(void **state) {
    (void)state;
    static const char *const examples[][2] = {
        {"grade,factor\n0.5,3\n-0.5,2\n0,1\n", "-0.5:2 0:1 0.5:3 "},
        {"note;Factor;Degrees\r\nup;2,5;30\r\ndown;1;-30\r\n", "-30:1 30:2.5 degrees"},
        {"grade,factor\n0,1\n", "!needs two rows"},
        {"grade,factor\n0,1\n1,2\n0.0,3\n", "!line 4: '0.0' in column 'grade' is given twice"},
        {"grade,factor\n0,1\n1,-1\n", "!line 3: '-1' in column 'factor' is not a number from"},
        {"degrees,factor\n0,1\n91,1\n", "!line 3: '91' in column 'degrees' is not from -90"},
        {"grade (%),factor\n0,1\n10,2\n", "!a grade is rise over run"},
        {"grade,degrees,factor\n0,0,1\n1,45,2\n", "!has both grade and degrees"},
        {"slope,factor\n0,1\n1,2\n", "!expected a header that names grade or degrees"},
    };
    for (size_t i = 0; i < COUNT(examples); i++) {
        wf_slope_table *table = NULL;
        wf_status status =
            wf_slope_table_read(write_text("file", examples[i][0]), NULL, &table, &last_error);
        if (*examples[i][1] == '!') {
            assert_refused(status, "file", examples[i][1] + 1);
            assert_null(table);
            continue;
        }
        assert_done(status);
        char text[128] = "";
        FILE *out = fmemopen(text, sizeof text, "w");
        for (size_t row = 0; row < table->count; row++) {
            fprintf(out, "%g:%g ", table->grades[row], table->factors[row]);
        }
        fprintf(out, "%s", table->degrees ? "degrees" : "");
        (void)fclose(out);
        assert_string_equal(text, examples[i][1]);
        wf_slope_table_free(table);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_legend_may_be_a_table_of_costs_or_speeds),
        cmocka_unit_test(heights_come_from_any_format_of_numbers),
        cmocka_unit_test(with_a_slope_alone_the_map_holds_the_heights),
        cmocka_unit_test(terrain_from_memory_stands_in_for_files),
        cmocka_unit_test(no_output_may_replace_a_layer),
        cmocka_unit_test(slope_tables_are_put_in_order),
    };
    return run_in_scratch(tests);
}
