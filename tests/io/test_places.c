/* What is read against a map: farms, allowed land, queries and scripts. */
#include "scratch.h"

#define GRID "....\n....\n"
#define ROADS "from,to\na,New York\nNew York,7\n"
#define DYNAMIC "version 2\nheight 2\nwidth 4\ncost 2 other octile\npatch patches\ncommands\n"

typedef struct example {
    const char *map;
    const char *text;
    const char *outcome; /* what was read, or "!" and words of the refusal */
} example;

/* Reads the file "input" and describes what it holds. */
typedef wf_status reader(wf_dataset *dataset, FILE *out);

static void check_examples(const example *examples, size_t count, reader *read) {
    for (const example *each = examples; each < examples + count; each++) {
        wf_dataset *dataset = load_text(each->map, NULL);
        write_text("input", each->text);
        char text[512] = "";
        FILE *out = fmemopen(text, sizeof text, "w");
        wf_status status = read(dataset, out);
        (void)fclose(out);
        if (*each->outcome == '!') {
            assert_refused(status, "input", each->outcome + 1);
        } else {
            assert_done(status);
            assert_string_equal(text + 1, each->outcome);
        }
        wf_dataset_free(dataset);
    }
}

static wf_status read_farms(wf_dataset *dataset, FILE *out) {
    wf_places *farms = NULL;
    wf_status status = wf_farms_read(dataset, "input", &farms, &last_error);
    for (size_t i = 0; farms && i < farms->count; i++) {
        fprintf(out, " %s@%u*%g", farms->ids[i], farms->nodes[i], farms->weights[i]);
    }
    wf_places_free(farms);
    return status;
}

static void farms_are_read_as_spreadsheets_save_them(void **state) {
    (void)state;
    static const example examples[] = {
        {GRID, "id,x,y,weight\nÅs,1,0,2.5\n東,3,1,1\n", "Ås@1*2.5 東@7*1"},
        {GRID,
         "\xef\xbb\xbf"
         "Farms, by x and y;;\r\n\r\nWEIGHT;Y;X;Name\r\n2,5;0;1;\"Ås\"\r\n;;;\r\n1;1;3;東\r\n",
         "Ås@1*2.5 東@7*1"},
        {GRID, "x\ty\tid\n1\t0\t\"a\n\nb\"\n2\t0\t\n3\t0\t'=c\n", "a\n\nb@1*1 2@2*1 =c@3*1"},
        {GRID, "1,0,2\n3,1,4\n", "1@1*2 2@7*4"},
        {GRID, "x_m,y_m,weight_kg\n1,0,2\n", "1@1*2"},
        {GRID, "x,y,\"Weight, t\"\n1,0,2\n", "1@1*2"},
        {GRID, "0,0,2\n1,1,4\n3,1,1\n", "1@0*2 2@5*4 3@7*1"},
        {GRID, "1,0,0\n2,1,1\n3,1,0\n", "!the first column counts the rows"},
        {GRID, "x,y,breed\n1,0,Jersey\n", "1@1*1"},
        {ROADS, "node,weight\nNew York,2\n", "New York@1*2"},
        {ROADS, "7\na\n", "7@2*1 a@0*1"},
        {GRID, "id,x,y\na,1,0\nb,4,0\nc,0,9\n", "!2 of 3 points are off the map: 'b', 'c'"},
        {GRID, "x,y,weight\n1,0,-2\n", "!line 2: '-2' in column 'weight' is negative"},
        {GRID, "x,y,weight\n1,0,\"1,250\"\n", "!line 2: '1,250' may have a decimal mark"},
        {GRID, "x,y\n1.5,0\n", "!line 2: 1.5,0 is no cell"},
        {GRID, "lon,lat\n1,0\n", "!no world coordinates"},
        {GRID, "x,y,x\n1,0,2\n", "!two columns are called 'x'"},
        {GRID, "east,up\n1,0\n", "!line 1: expected a header that names x and y"},
        {GRID, "id,x,y\na,1,0\nb,2,1\nTotal,3,1\n", "!line 4: this looks like a row of totals"},
        {GRID, "x,y\n", "!holds no rows"},
        {ROADS, "node\nb\n", "!line 2: no node has the id 'b'"},
    };
    check_examples(examples, COUNT(examples), read_farms);
}

static wf_status read_allowed(wf_dataset *dataset, FILE *out) {
    uint8_t *mask = NULL;
    wf_status status = wf_allowed_read(dataset, "input", &mask, &last_error);
    for (size_t i = 0; mask && i < wf_map_describe(wf_dataset_map(dataset)).node_count; i++) {
        fprintf(out, i ? "%d" : " %d", mask[i]);
    }
    free(mask);
    return status;
}

static void allowed_land_is_a_mask_or_points(void **state) {
    (void)state;
    static const example examples[] = {
        {GRID, "0100\n0011\n", "01000011"},
        {GRID, "0,2.5,nan,0\n0,0,1,1\n", "01000011"},
        {GRID, "#.##\n##..\n", "01000011"},
        {GRID, "P2 4 2 1 0 1 0 0 0 0 1 1", "01000011"},
        {GRID, "y,x\n0,1\n1,2\n1,3\n", "01000011"},
        {GRID, "1,0\n2,1\n3,1\n", "01000011"},
        {ROADS, "node\n7\n", "001"},
        {GRID, "010\n001\n", "!it has 3 x 2 cells"},
    };
    check_examples(examples, COUNT(examples), read_allowed);
}

static wf_status read_queries(wf_dataset *dataset, FILE *out) {
    wf_queries *queries = NULL;
    wf_status status = wf_queries_read(dataset, "input", &queries, &last_error);
    for (size_t i = 0; queries && i < queries->count; i++) {
        fprintf(out, " %zu:%u>%u", queries->lines[i], queries->starts[i], queries->goals[i]);
        fputs(wf_queries_wrong(queries, i, 2 + sqrt(2)) ? "" : "=3.414", out);
        fputs(wf_queries_wrong(queries, i, INFINITY) ? "" : "=inf", out);
    }
    for (size_t i = 0; queries && i < queries->edit_count; i++) {
        const wf_scenario_edit *edit = &queries->edits[i];
        const float *costs = edit->costs.data;
        fprintf(out, " before %zu at %d,%d: %g %g", edit->before, edit->x, edit->y, costs[0],
                costs[1]);
    }
    wf_queries_free(queries);
    return status;
}

static void queries_are_tables_or_scenarios(void **state) {
    (void)state;
    static const example examples[] = {
        {GRID, "GX;gy;sx;sy\n\n3;1;0;0\n", "3:0>7=3.414=inf"},
        {GRID, "0,0,3,1\n", "1:0>7=3.414=inf"},
        {ROADS, "a,New York\n", "1:0>1=3.414=inf"},
        {GRID, "version 1\n0\ta b.map\t4\t2\t0\t0\t3\t1\t3.41\n", "2:0>7=3.414"},
        {GRID, "version 1.0\n0 m 4 2 0 0 3 1 3.41421386\n", "2:0>7=3.414"},
        {GRID, "version 1\n0 m 4 2 0 0 3 1 3.41423\n0 m 4 2 0 0 3 1 3\n", "2:0>7 3:0>7"},
        {GRID, "version 1\n0 m 4 2 0 0 3 1 0\n0 m 4 2 0 0 0 0 0\n", "2:0>7=inf 3:0>0"},
        {DYNAMIC, DYNAMIC "Q 0 0 0 3 1 9 3.414\nP 0 0 2 1\nQ 0 0 0 2 1 9 -1\n",
         "7:0>7=3.414 9:0>6=inf before 1 at 2,1: inf 1"},
        {GRID, "0,0,3,1\n0,0,4,1\n", "!line 2: 4,1 is outside the map"},
        {GRID, "version 1\n0 m 8 4 0 0 3 1 3.41\n", "!line 2: the scenario is for 8 x 4"},
        {GRID, DYNAMIC "P 0 1 0 0\n", "!line 7: there is no patch 1"},
        {GRID, DYNAMIC "P 0 0 3 0\n", "!line 7: patch 0 reaches off the map"},
    };
    write_text("patches", "type patch\npatches 1\npatch 0\nheight 1\nwidth 2\nmap\n@.\n");
    check_examples(examples, COUNT(examples), read_queries);
}

static wf_status read_script(wf_dataset *dataset, FILE *out) {
    wf_script *script = NULL;
    wf_command command;
    wf_status status = wf_script_open(dataset, "input", &script, &last_error);
    while (!status && !(status = wf_script_next(script, &command, &last_error)) && command.verb) {
        fprintf(out, " %zu:%c", command.line, "-bfcMmgup"[command.verb]);
        const wf_node points[] = {command.a, command.b, WF_NO_NODE};
        for (int i = 0; points[i] != WF_NO_NODE; i++) {
            fprintf(out, "%s%u", i ? "-" : "", points[i]);
        }
        if (command.verb == WF_DO_COST) {
            fprintf(out, "=%g", command.cost);
        }
        fputs(command.file ? command.file : "", out);
    }
    wf_script_free(script);
    return status;
}

static wf_status read_sources(wf_dataset *dataset, FILE *out) {
    wf_sources *sources = NULL;
    wf_status status = wf_sources_read(dataset, "input", &sources, &last_error);
    for (size_t i = 0; sources && i < sources->count; i++) {
        fprintf(out, " %s@%u+%g", sources->ids ? sources->ids[sources->features[i]] : "",
                sources->nodes[i], sources->start_costs ? sources->start_costs[i] : 0);
    }
    wf_sources_free(sources);
    return status;
}

static void sources_are_places_with_start_costs_or_a_mask(void **state) {
    (void)state;
    static const example examples[] = {
        {GRID, "name,x,y,beds\nMill,1,0,20\nFord,3,1,5\n", "Mill@1+0 Ford@7+0"},
        {GRID, "x;y;Start cost (s)\n1;0;2,5\n3;1;0\n", "1@1+2.5 2@7+0"},
        {GRID, "1,0\n3,1\n", "1@1+0 2@7+0"},
        {GRID, "x,y,from,to\n1,0,8:00,17:00\n", "1@1+0"},
        {GRID, "0 2 0 0\nnan 0 0 1\n", "@1+0 @7+0"},
        {ROADS, "node,start_cost\n7,4\na,0\n", "7@2+4 a@0+0"},
        {GRID, "x,y,start_cost\n1,0,-1\n", "!line 2: '-1' in column 'start_cost' is negative"},
        {GRID, "x,y,start_cost\n1,0,\n", "!line 2: column 'start_cost' is empty"},
        {GRID, "x,y\n1,0\n9,9\n", "!1 of 2 points is off the map"},
        {GRID, "east,north\n1,0\n", "!--column x=NAME"},
        {GRID, "0 0 0 0\n0 0 0 0\n", "!marks no cell"},
    };
    check_examples(examples, COUNT(examples), read_sources);
}

static void scripts_are_read_strictly(void **state) {
    (void)state;
    static const example examples[] = {
        {GRID, "# edits\r\nBlock 1,0 2, 1#shut\r\n\r\nfree 1,0\rcost 0,0 2.5 # mud\nplan",
         "2:b1-6 4:f1 5:c0=2.5 6:p"},
        {GRID, "map \"a b\"\nmap c#d\nmove 1,1\ngoal 3,0\nundo\n", "1:Ma b 2:Mc#d 3:m5 4:g3 5:u"},
        {ROADS, "cost a \"New York\" 7\nblock 7\n", "1:c0-1=7 2:b2"},
        {GRID, "plan\nblok 1,0\n", "!line 2: 'blok' is none of"},
        {GRID, "block\n", "!takes one point or two"},
        {GRID, "block 1 0\n", "!expected a point as x,y"},
        {GRID, "block 0,0 1,0 2,0\n", "!takes one point or two"},
        {GRID, "block 4,0\n", "!outside the map"},
        {GRID, "cost 1,0 2,1\n", "!a cost of 0 or more"},
        {GRID, "cost 1,0 -1\n", "!a cost of 0 or more"},
        {GRID, "plan now\n", "!takes nothing"},
        {GRID, "map\n", "!takes the name of one file"},
        {ROADS, "block \"New York\n", "!takes one point or two"},
    };
    check_examples(examples, COUNT(examples), read_script);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(farms_are_read_as_spreadsheets_save_them),
        cmocka_unit_test(allowed_land_is_a_mask_or_points),
        cmocka_unit_test(sources_are_places_with_start_costs_or_a_mask),
        cmocka_unit_test(queries_are_tables_or_scenarios),
        cmocka_unit_test(scripts_are_read_strictly),
    };
    return run_in_scratch(tests);
}
