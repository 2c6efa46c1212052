/* Streets from lines in memory, and the ids of the edges of every kind of graph. */
#include "scratch.h"

#include "failing.h"

/* The first line bends and repeats a vertex, the second starts on it, and the last crosses it. */
static const wf_position positions[] = {{0, 0},  {3, 4},   {3, 4},   {6, 8},  {6, 18}, {6, 28},
                                        {6, 18}, {16, 18}, {16, 19}, {0, 25}, {9, 25}};
static const wf_part parts[] = {{WF_PART_LINE, 0, 0, 6},
                                {WF_PART_LINE, 1, 6, 3},
                                {WF_PART_POINT, 2, 0, 1},
                                {WF_PART_LINE, 4, 9, 2}};
static const wf_shapes shapes = {positions, parts, COUNT(parts), 5, NULL};

static wf_dataset *from_lines(wf_lines lines) {
    wf_dataset *dataset = NULL;
    assert_done(wf_dataset_from_lines(&lines, &dataset, &last_error));
    return dataset;
}

/* Each edge as "id:from>to=cost", with "-" for a two-way one and its bends in brackets. */
static void assert_edges(wf_dataset *dataset, const char *expected) {
    char text[1024] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    const wf_map *map = wf_dataset_map(dataset);
    for (size_t i = 0; i < wf_map_describe(map).edge_count; i++) {
        wf_point_buffer buffers[3];
        wf_edge edge = wf_graph_edge(map, i);
        (void)fprintf(out, "%s%s:%s%c%s=%g", i ? " " : "", wf_edge_id(dataset, i, &buffers[0]),
                      wf_node_id(dataset, edge.from, &buffers[1]), edge.one_way ? '>' : '-',
                      wf_node_id(dataset, edge.to, &buffers[2]), edge.cost);
        const wf_position *bends = NULL;
        for (size_t at = 0, count = wf_edge_bends(dataset, i, &bends); at < count; at++) {
            (void)fprintf(out, "(%g %g)", bends[at].x, bends[at].y);
        }
    }
    assert_false(fclose(out));
    assert_string_equal(text, expected);
    wf_dataset_free(dataset);
}

static void lines_meet_only_at_shared_vertices(void **state) {
    (void)state;
    wf_dataset *dataset = from_lines((wf_lines){.shapes = shapes});
    wf_dataset_info info = wf_dataset_describe(dataset);
    assert_true(info.streets && info.coords == WF_COORDS_WORLD && !info.seconds);
    assert_non_null(strstr(info.reading, "1 without a geometry (feature 4)"));
    assert_non_null(strstr(info.reading, "1 point or polygon (feature 3)"));
    assert_non_null(strstr(info.reading, "2 parts, the largest with 4 of 6 nodes"));
    assert_edges(dataset, "1:1-2=20(3 4)(6 8) 1:2-3=10 2:2-4=11(16 18) 5:5-6=9");
}

static void costs_are_spread_each_way(void **state) {
    (void)state;
    assert_edges(from_lines((wf_lines){shapes, .costs = (double[]){3, -1, NAN, NAN, INFINITY},
                                       .reverse_costs = (double[]){6, 5, NAN, NAN, -1},
                                       .ids = (const char *[]){"a", NULL, "c", "d", "e"}}),
                 "a:1>2=2(3 4)(6 8) a:2>1=4(6 8)(3 4) a:2>3=1 a:3>2=2 2:4>2=5(16 18) e:5>6=inf");
}

static void speeds_and_letters(void **state) {
    (void)state;
    wf_dataset *dataset = from_lines(
        (wf_lines){shapes, .speeds = (double[]){36, 3.6, 0, 0, 50},
                   .directions = (const char *[]){"T", "B", NULL, NULL, "N"}, .planar = true});
    assert_true(wf_dataset_describe(dataset).seconds);
    assert_edges(dataset, "1:2>1=2(6 8)(3 4) 1:3>2=1 2:2-4=11(16 18) 5:5-6=inf");
}

static void degrees_need_no_system(void **state) {
    (void)state;
    wf_dataset *dataset = from_lines((wf_lines){shapes, .lonlat = true});
    double metres = wf_straight_length(positions[9], positions[10], true);
    assert_true(wf_graph_edge(wf_dataset_map(dataset), 3).cost == metres);
    wf_dataset_free(dataset);
}

static void faulty_arrays_are_refused(void **state) {
    (void)state;
    const double ones[] = {1, 1, 1, 1, 1};
    const struct {
        wf_lines lines;
        const char *words;
    } faults[] = {
        {{shapes, .costs = (double[]){1, -1, 1, 1, 1}}, "feature 2: the cost -1"},
        {{shapes, .costs = ones, .speeds = ones}, "not both"},
        {{shapes, .reverse_costs = ones}, "need costs"},
        {{shapes, .speeds = ones}, "unit of lengths"},
        {{shapes, .directions = (const char *[5]){"yes"}}, "feature 2: has no direction"},
        {{shapes, .directions = (const char *[5]){"up"}}, "feature 1: the direction 'up'"},
        {{shapes, .ids = (const char *[5]){"\xff"}}, "UTF-8"},
        {{.shapes = {positions, parts + 2, 1, 3, NULL}}, "no lines"},
    };
    for (size_t i = 0; i < COUNT(faults); i++) {
        wf_dataset *dataset = NULL;
        assert_int_equal(wf_dataset_from_lines(&faults[i].lines, &dataset, &last_error),
                         WF_INVALID);
        assert_non_null(strstr(last_error.text, faults[i].words));
        assert_null(dataset);
    }
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    const wf_lines lines = {shapes, .ids = (const char *[]){"1", "b", "c", "d", NULL}};
    long count = 0;
    for (bool failed = true; failed; count++) {
        wf_dataset *dataset = NULL;
        fail_allocation(count);
        wf_status status = wf_dataset_from_lines(&lines, &dataset, &last_error);
        failed = allocation_failed();
        fail_allocation(-1);
        assert_done(failed && status == WF_NO_MEMORY ? WF_OK : status);
        assert_true(!status == (dataset != NULL));
        wf_dataset_free(dataset);
    }
    assert_true(count > 10);
}

static void edge_lists_keep_their_ids(void **state) {
    (void)state;
    assert_edges(load_text("from,to,link_id\na,b,1\nb,c,07\nc,d,5.0\nd,e,\ne,f,\xe9\n", NULL),
                 "1:a-b=1 07:b-c=1 5:c-d=1 4:d-e=1 5:e-f=1");
    assert_edges(load_text("ID,from,to,id\nx,a,b,y\n", NULL), "x:a-b=1");
    assert_edges(load_text("from,to,cost,reverse_cost\na,b,1,2\nb,c,-1,-1\n\nc,d,-1,3\n", NULL),
                 "1:a>b=1 1:b>a=2 3:d>c=3");
    assert_edges(load_text("id,from,to,oneway\np,a,b,F\nq,b,c,\nr,c,d,TF\n", NULL),
                 "p:a>b=1 q:b-c=1 r:d>c=1");
    wf_load_options options = wf_load_defaults();
    const char *text = "gid,from,to,road\n8,a,b,A1\n";
    options.read.columns = (const char *[]){"id=road", NULL};
    assert_edges(load_text(text, &options), "A1:a-b=1");
    options.read.columns = (const char *[]){"id=none", NULL};
    assert_edges(load_text(text, &options), "1:a-b=1");
    options.read.columns = (const char *[]){"id=from", NULL}; /* as for a file of farms */
    assert_edges(load_text(text, &options), "1:a-b=1");
}

static void numbered_formats_go_by_their_rows(void **state) {
    (void)state;
    assert_edges(load_text("p sp 2 2\na 1 2 5\nc no arc\na 2 1 5\n", NULL), "1:1>2=5 2:2>1=5");
    wf_load_options options = wf_load_defaults();
    options.format = "orlib";
    assert_edges(load_text("3 3 1\n1 2 5\n2 3 6\n2 1 7\n", &options), "2:2-3=6 3:1-2=7");
}

static wf_dataset *load_graphml(const char *edges) {
    char text[1024];
    (void)snprintf(text, sizeof text,
                   "<graphml><key id='x' for='node'/><key id='y' for='node'/>"
                   "<key id='geometry' for='edge'/>%s"
                   "<node id='a'><data key='x'>0</data><data key='y'>0</data></node>"
                   "<node id='b'><data key='x'>9</data><data key='y'>0</data></node>"
                   "</graph></graphml>",
                   edges);
    return load_text(text, NULL);
}

static void graphml_has_ids_and_bends(void **state) {
    (void)state;
    assert_edges(load_graphml("<graph><edge id='p' source='a' target='b'><data key='geometry'>"
                              "LINESTRING Z (9 0 1, 6 1 1, 3 2 1, 0 0 1)</data></edge>"
                              "<edge id='q' source='b' target='a' directed='true'/>"),
                 "p:a-b=1(3 2)(6 1) q:b>a=1");
    assert_edges(load_graphml("<graph><edge id='0' source='a' target='b'/>"
                              "<edge id='0' source='b' target='a'/>"),
                 "1:a-b=1 2:b-a=1");
    assert_edges(load_graphml("<key id='id' for='edge'/><key id='osmid' for='edge'/><graph>"
                              "<edge id='p' source='a' target='b'><data key='id'>3</data>"
                              "<data key='osmid'>[4, 5]</data></edge>"),
                 "[4, 5]:a-b=1");
}

static void features_have_ids(void **state) {
    (void)state;
#define LINE(id, x)                                                                                \
    "{\"type\":\"Feature\"," id ",\"geometry\":{\"type\":\"LineString\",\"coordinates\":[[" x      \
    ",1000],[1001,1000]]}}"
#define LAYER(a, b)                                                                                \
    "{\"type\":\"FeatureCollection\",\"features\":[" LINE(a, "1000") "," LINE(b, "1003") "]}"
    if (!HAVE_GDAL) {
        skip();
    }
    assert_edges(load_text(LAYER("\"id\":70", "\"id\":30"), NULL), "70:1-2=1 30:3-2=2");
    assert_edges(load_text(LAYER("\"properties\":{}", "\"properties\":{}"), NULL),
                 "1:1-2=1 2:3-2=2");
    assert_edges(load_text(LAYER("\"properties\":{\"osm_id\":\"w4\"}", "\"properties\":{}"), NULL),
                 "w4:1-2=1 2:3-2=2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_meet_only_at_shared_vertices),
        cmocka_unit_test(costs_are_spread_each_way),
        cmocka_unit_test(speeds_and_letters),
        cmocka_unit_test(degrees_need_no_system),
        cmocka_unit_test(faulty_arrays_are_refused),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(edge_lists_keep_their_ids),
        cmocka_unit_test(numbered_formats_go_by_their_rows),
        cmocka_unit_test(graphml_has_ids_and_bends),
        cmocka_unit_test(features_have_ids),
    };
    return run_in_scratch(tests);
}
