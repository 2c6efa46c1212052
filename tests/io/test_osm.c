/* What the command line does not show of OpenStreetMap's streets: their ids and shapes. */
#include "scratch.h"

#include <wayfield/streets.h>

static const char town[] =
    "<osm><node id='10' lon='1' lat='50'/><node id='11' lon='2' lat='51'/>"
    "<node id='12' lon='3' lat='52'/><node id='13' lon='4' lat='53'/>"
    "<node id='9000000000' lon='5' lat='54'/>"
    "<way id='7'><nd ref='10'/><nd ref='11'/><nd ref='12'/><nd ref='13'/>"
    "<tag k='highway' v='road'/><tag k='oneway' v='-1'/></way>"
    "<way id='8'><nd ref='13'/><nd ref='9000000000'/><tag k='highway' v='road'/></way></osm>";

static void edges_keep_their_ways_ids_and_bend_in_their_own_direction(void **state) {
    (void)state;
    wf_load_options options = wf_load_defaults();
    options.travel = WF_BY_CAR;
    wf_dataset *dataset = load_text(town, &options);
    const wf_map *map = wf_dataset_map(dataset);
    wf_point_buffer buffer;
    const wf_position *bends = NULL;

    wf_edge edge = wf_graph_edge(map, 0);
    assert_true(edge.one_way);
    assert_string_equal(wf_edge_id(dataset, 0, &buffer), "7");
    assert_string_equal(wf_node_id(dataset, edge.from, &buffer), "13");
    assert_true(wf_graph_positions(map)[edge.from].x == 4);
    assert_int_equal(wf_edge_bends(dataset, 0, &bends), 2);
    assert_true(bends[0].x == 3 && bends[0].y == 52 && bends[1].x == 2 && bends[1].y == 51);

    edge = wf_graph_edge(map, 1);
    assert_false(edge.one_way);
    assert_string_equal(wf_edge_id(dataset, 1, &buffer), "8");
    assert_string_equal(wf_node_id(dataset, edge.to, &buffer), "9000000000");
    assert_int_equal(wf_edge_bends(dataset, 1, &bends), 0);
    wf_dataset_free(dataset);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edges_keep_their_ways_ids_and_bend_in_their_own_direction),
    };
    return run_in_scratch(tests);
}
