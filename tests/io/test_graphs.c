/* Graphs and point sets. An edge is written a-b=cost, or a>b=cost if it is one-way. */
#include "scratch.h"

#define GMNS "link_id,from_node_,to_node_id,directed,length\n9,1,0,,5\n8,0,2,0,6\n"
#define TSPLIB "DIMENSION : 2\nEDGE_WEIGHT_TYPE : EUC_2D\nNODE_COORD_SECTION\n"

typedef struct example {
    const char *text;
    const char *outcome; /* the edges and then the placed nodes, or words of the refusal */
    const char *format;
    wf_edge_rule rule;
    const char *nodes;
} example;

static const example readable[] = {
    {.text = "from,to,cost\na,b,1.5\nb,b,0\na,b,inf\n", "a-b=1.5 b-b=0 a-b=inf"},
    {.text =
         "Roads from east to west\r\n\r\nLength (km);TARGET;Source\r\n1,5;\"b;\"\"c\";Ä\r\n;;\r\n",
     "Ä-b;\"c=1.5"},
    {.text = "u\tv\n01\t1\n", "01>1=1", .rule = WF_EDGES_DIRECTED},
    {.text = "u,v,w,oneway\na,b,1,yes\nb,c,2,False\nc,d,3,-1\n", "a>b=1 b-c=2 d>c=3"},
    {.text = "from,to,time_s\na,b,4\n", "a-b=4"},
    {.text = "from,to,length_ft,length\na,b,4,2\n", "a-b=2"},
    {.text = "from_km,to_km,from_node,to_node,cost\n0,1,a,b,2\n", "a-b=2"},
    {.text = "a,b\nb,7\n", "a-b=1 b-7=1", "edges"},
    {.text = "# roads\na b 2\nb c 3\n", "a-b=2 b-c=3", "edges"},
    {.text = GMNS,
     "1>0=5 0-2=6 0@0,0 1@1,0 2@1,1",
     .rule = WF_EDGES_DIRECTED,
     "node_id,name,x_coord,y_coord\n0,,0,0\n1,,1,0\n2,,1,1\n"},
    {.text = "c roads\np sp 2 2\na 1 2 5\na 2 2 0\n",
     "1>2=5 2>2=0 1@3,4 2@5,6",
     .nodes = "p aux sp co 2\nv 2 5 6\nv 1 3 4\n"},
    {.text = "a 2 0 5\n", "2-0=5", .rule = WF_EDGES_UNDIRECTED},
    {.text = "3 3 1\n1 2 5\n2 3 6\n2 1 7\n", "2-3=6 1-2=7", "orlib"},
    {.text = TSPLIB "1 1.5e+01 2\n7 3 4\nEOF\n", "1@15,2 7@3,4"},
    {.text = "Y;X\n1;2\n3,5;4\n", "1@2,1 2@4,3.5"},
};

static const example unreadable[] = {
    {.text = "from,to,cost\na,b,-1\n",
     "line 2: '-1' in column 'cost' is negative (the edge from 'a'"},
    {.text = "from,to,cost\na,b,\n", "line 2: column 'cost' is empty"},
    {.text = "from,to,cost\na,b,1,5\n", "line 2: 4 values in a table of 3 columns"},
    {.text = "source,target,length,reverse_cost\na,b,1,-1\n",
     "column 'reverse_cost' is the way back for another column"},
    {.text = "i,j\n1,2\n", "line 1: expected a header that names from and to", "edges"},
    {.text = "i,j,cost\na,b,2\n", "line 1: expected a header that names from and to", "edges"},
    {.text = "from,to,toll\na,b,1\n", "numbers in 'toll'; say --column cost=toll"},
    {.text = "from,to,cost\n\"a,b,1\n", "line 2: a quote"},
    {.text = "from,to,cost\n\xe4,b,1\n", "is not UTF-8"},
    {.text = "from,to,oneway\na,b,maybe\n", "'maybe' in column 'oneway'"},
    {.text = GMNS, "line 2: column 'directed' is empty; say --directed"},
    {.text = "from,to\na,b\n", "line 2: node 'b' is not in the file", .nodes = "id,x,y\na,0,0\n"},
    {.text = "from,to\na,b\n", "nodes: line 3: two nodes", .nodes = "id,x,y\na,0,0\na,1,1\n"},
    {.text = "p sp 2 2\na 1 2 5\n", "promises 2 edges, but the file holds 1"},
    {.text = "p sp 2 1\na 0 2 5\n", "line 2: '0' is no node from 1 to 2"},
    {.text = "p sp 2 1\na 1 2 -5\n", "the edge from 1 to 2 has the cost '-5', which is negative"},
    {.text = "p sp 2 1\na 1 2 5\n", "node 2 has no coordinates", .nodes = "v 1 0 0\n"},
    {.text = "a 1 999999999 5\n", "past the limit"},
    {.text = TSPLIB "1 1 2\n", "promises 2 points"},
    {.text = "EDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n1 1 2\n",
     "line 1: distances of type 'GEO'"},
    {.text = "..\n", "--directed does not apply", "grid", WF_EDGES_DIRECTED},
};

static wf_status load(const example *each, wf_dataset **dataset) {
    wf_load_options options = wf_load_defaults();
    options.format = each->format;
    options.edges = each->rule;
    options.nodes = each->nodes ? write_text("nodes", each->nodes) : NULL;
    return wf_dataset_load(write_text("map", each->text), &options, dataset, &last_error);
}

static void assert_graph(const wf_dataset *dataset, const char *expected) {
    const wf_map *map = wf_dataset_map(dataset);
    char text[256] = "";
    char *end = text;
    wf_point_buffer from;
    wf_point_buffer to;
    for (size_t i = 0; i < wf_map_describe(map).edge_count; i++) {
        wf_edge edge = wf_graph_edge(map, i);
        end += sprintf(end, " %s%c%s=%g", wf_node_id(dataset, edge.from, &from),
                       edge.one_way ? '>' : '-', wf_node_id(dataset, edge.to, &to), edge.cost);
    }
    const wf_position *at = wf_graph_positions(map);
    for (wf_node node = 0; at && node < wf_map_describe(map).node_count; node++) {
        end += sprintf(end, " %s@%g,%g", wf_node_id(dataset, node, &from), at[node].x, at[node].y);
    }
    assert_string_equal(text + 1, expected);
}

static void files_give_their_edges_and_nodes(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(readable); i++) {
        wf_dataset *dataset = NULL;
        assert_done(load(&readable[i], &dataset));
        assert_graph(dataset, readable[i].outcome);
        wf_dataset_free(dataset);
    }
}

static void bad_files_are_refused_with_place_and_cause(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(unreadable); i++) {
        wf_dataset *dataset = NULL;
        assert_refused(load(&unreadable[i], &dataset), "map", unreadable[i].outcome);
    }
}

static void candidates_become_new_points_but_no_farms(void **state) {
    (void)state;
    wf_dataset *dataset = load_text("id,x,y,weight\na,0,0,2\n3,4,0,5\n", NULL);
    uint8_t *mask = NULL;
    write_text("sites", "id,x,y\nb,4,0\nc,1,1\na,2,2\n");
    assert_done(wf_allowed_read(dataset, "sites", &mask, &last_error));
    assert_graph(dataset, "a@0,0 3@4,0 c@1,1 2,2@2,2");
    assert_memory_equal(mask, "\0\1\1\1", 4);
    wf_places *farms = NULL;
    assert_done(wf_farms_read(dataset, NULL, &farms, &last_error));
    assert_int_equal(farms->count, 2);
    assert_string_equal(farms->ids[1], "3");
    assert_true(farms->weights[1] == 5);
    wf_places_free(farms);
    free(mask);
    wf_dataset_free(dataset);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_give_their_edges_and_nodes),
        cmocka_unit_test(bad_files_are_refused_with_place_and_cause),
        cmocka_unit_test(candidates_become_new_points_but_no_farms),
    };
    return run_in_scratch(tests);
}
