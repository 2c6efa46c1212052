/* Places on streets, against a walk along every segment. */
#include "scratch.h"

#include "failing.h"

#include <wayfield/field.h>
#include <wayfield/isochrones.h>
#include <wayfield/output.h>
#include <wayfield/streets.h>

enum { MOST_NODES = 12, MOST_EDGES = 60, MOST_BENDS = 30, PLACES = 16 };

#define assert_near(actual, expected, slack) assert_true(fabs((actual) - (expected)) <= (slack))

typedef struct town {
    bool lonlat;
    size_t node_count;
    size_t edge_count;
    wf_position nodes[MOST_NODES];
    wf_edge edges[MOST_EDGES];
    size_t first_bend[MOST_EDGES + 1];
    wf_position bends[MOST_EDGES * MOST_BENDS];
    double length; /* of its streets, each counted once */

    wf_map *map;
    wf_dataset *dataset;
} town;

static town the;
static uint64_t random_state;

static double unit(void) {
    random_state = random_state * 6364136223846793005 + 1442695040888963407;
    return (double)(random_state >> 11) * 0x1p-53;
}

static size_t below(size_t limit) {
    return (size_t)(unit() * (double)limit);
}

/* ---- Geometry, flat around one latitude ---- */

static wf_position offset(wf_position from, wf_position to, double latitude) {
    const double radians = acos(-1) / 180;
    const double metres = 6371008.8 * radians;
    if (!the.lonlat) {
        return (wf_position){to.x - from.x, to.y - from.y};
    }
    return (wf_position){remainder(to.x - from.x, 360) * cos(latitude * radians) * metres,
                         (to.y - from.y) * metres};
}

static double apart(wf_position a, wf_position b) {
    wf_position way = offset(a, b, (a.y + b.y) / 2);
    return hypot(way.x, way.y);
}

static double to_segment(wf_position at, wf_position from, wf_position to) {
    wf_position a = offset(at, from, at.y);
    wf_position b = offset(at, to, at.y);
    wf_position way = {b.x - a.x, b.y - a.y};
    bool is_beside = a.x * way.x + a.y * way.y < 0 && b.x * way.x + b.y * way.y > 0;
    return is_beside ? fabs(a.x * b.y - a.y * b.x) / hypot(way.x, way.y)
                     : fmin(hypot(a.x, a.y), hypot(b.x, b.y));
}

static size_t segment_count(size_t edge) {
    return the.first_bend[edge + 1] - the.first_bend[edge] + 1;
}

static wf_position point_of(size_t edge, size_t index) {
    if (index == 0 || index == segment_count(edge)) {
        return the.nodes[index ? the.edges[edge].to : the.edges[edge].from];
    }
    return the.bends[the.first_bend[edge] + index - 1];
}

static double to_streets(wf_position at) {
    double least = INFINITY;
    for (size_t edge = 0; edge < the.edge_count; edge++) {
        for (size_t i = 0; i < segment_count(edge); i++) {
            least = fmin(least, to_segment(at, point_of(edge, i), point_of(edge, i + 1)));
        }
    }
    return least;
}

static double length_of(const wf_shapes *lines) {
    double length = 0;
    for (size_t number = 0; number < lines->part_count; number++) {
        const wf_part *part = &lines->parts[number];
        for (size_t i = part->first + 1; i < part->first + part->count; i++) {
            length += apart(lines->positions[i - 1], lines->positions[i]);
        }
    }
    return length;
}

/* ---- Towns, whose edges cost their lengths ---- */

static void add_edge(size_t from, size_t to, bool one_way, const wf_position *bends, size_t count) {
    size_t edge = the.edge_count++;
    the.first_bend[edge + 1] = the.first_bend[edge] + count;
    for (size_t i = 0; i < count; i++) {
        the.bends[the.first_bend[edge] + i] = bends[i];
    }
    the.edges[edge] = (wf_edge){(wf_node)from, (wf_node)to, 0, one_way};
    for (size_t i = 0; i <= count; i++) {
        the.edges[edge].cost += apart(point_of(edge, i), point_of(edge, i + 1));
    }
}

static void wrap_town(void) {
    wf_nodes nodes = {the.node_count, the.nodes, the.lonlat};
    assert_done(wf_graph_create(&nodes, the.edges, the.edge_count, &the.map, &last_error));
    assert_done(wf_dataset_wrap(the.map, NULL, NULL, &the.dataset, &last_error));
    wf_edge_details details = {NULL, true, the.first_bend, the.bends, NULL};
    assert_done(wf_dataset_set_edges(the.dataset, &details, &last_error));
}

static void close_town(void) {
    wf_dataset_free(the.dataset);
    wf_map_free(the.map);
}

typedef enum ground { PLANE, NORTH, ANTIMERIDIAN, GROUNDS } ground;

static wf_position random_position(ground where) {
    wf_position at = {unit() - 0.5, unit() - 0.5};
    if (where == PLANE) {
        return (wf_position){5e5 + 1000 * at.x, 1000 * at.y};
    }
    return (wf_position){remainder((where == NORTH ? 10 : 180) + at.x / 100, 360), 60 + at.y / 100};
}

/* Two-way, or else as two twins. */
static void add_random_street(size_t from, size_t to, ground where) {
    wf_position bends[MOST_BENDS];
    wf_position back[MOST_BENDS];
    size_t count = 2 + below(below(4) ? 2 : MOST_BENDS - 1);
    for (size_t i = 0; i < count; i++) {
        bool repeats = i > 1 && !below(8);
        back[count - 1 - i] = bends[i] = repeats ? bends[i - 1] : random_position(where);
    }
    bool twins = below(2);
    add_edge(from, to, twins, bends, count);
    the.length += the.edges[the.edge_count - 1].cost;
    if (twins) {
        add_edge(to, from, true, back, count);
    }
}

static ground open_random_town(int number) {
    random_state = (uint64_t)number;
    ground where = (ground)(number % GROUNDS);
    the = (town){.lonlat = where != PLANE, .node_count = 3 + below(MOST_NODES - 2)};
    the.nodes[0] = the.nodes[1] = random_position(where);
    add_edge(0, 1, false, NULL, 0);
    for (size_t node = 2; node < the.node_count; node++) {
        the.nodes[node] = random_position(where);
        add_random_street(below(node), node, where);
    }
    for (size_t more = below(8); more > 0; more--) {
        add_random_street(below(the.node_count), below(the.node_count), where);
    }
    wrap_town();
    return where;
}

static wf_node put(wf_dataset *dataset, wf_position at, double *moved) {
    wf_node node = WF_NO_NODE;
    assert_done(wf_dataset_put(dataset, WF_COORDS_AUTO, 1e9, &at, 1, &node, moved, &last_error));
    return node;
}

static wf_position position_of(wf_node node) {
    return wf_graph_positions(wf_dataset_map(the.dataset))[node];
}

static size_t node_count(const wf_dataset *dataset) {
    return wf_map_describe(wf_dataset_map(dataset)).node_count;
}

/* ---- Places ---- */

static void a_position_goes_to_the_nearest_point_of_any_street(void **state) {
    (void)state;
    for (int round = 0; round < 300; round++) {
        ground where = open_random_town(round / 2);
        wf_position at[PLACES];
        wf_node nodes[PLACES];
        double moved[PLACES];
        for (size_t i = 0; i < PLACES; i++) {
            at[i] = i < 2 ? the.nodes[i + 1] : random_position(where);
        }
        size_t batch = round % 2 ? 1 : PLACES;
        for (size_t i = 0; i < PLACES; i += batch) {
            assert_done(wf_dataset_put(the.dataset, WF_COORDS_AUTO, 1e9, at + i, batch, nodes + i,
                                       moved + i, &last_error));
        }
        for (size_t i = 0; i < PLACES; i++) {
            assert_near(moved[i], to_streets(at[i]), 1e-4 * moved[i] + 1e-6);
            assert_near(apart(at[i], position_of(nodes[i])), moved[i], 0.02);
            assert_near(to_streets(position_of(nodes[i])), 0, 1e-3);
        }
        assert_true(nodes[0] <= 1 && nodes[1] == 2);
        close_town();
    }
}

static void the_name_of_a_stop_leads_back_to_it(void **state) {
    (void)state;
    for (int round = 0; round < 60; round++) {
        ground where = open_random_town(round);
        for (size_t i = 0; i < PLACES; i++) {
            wf_node stop = put(the.dataset, random_position(where), NULL);
            wf_point_buffer name;
            wf_node again = WF_NO_NODE;
            assert_done(wf_point_put(the.dataset, wf_point_text(the.dataset, stop, &name), &again,
                                     NULL, &last_error));
            assert_int_equal(again, stop);
        }
        close_town();
    }
}

static void positions_that_fall_together_share_a_stop(void **state) {
    (void)state;
    the = (town){.node_count = 2, .nodes = {{0, 0}, {30, 70}}};
    add_edge(0, 1, false, NULL, 0);
    wrap_town();
    wf_position at[] = {{3.7, 6.7}, {15, 35}, {2.3, 7.3}, {3, 7}};
    wf_node nodes[COUNT(at)];
    assert_done(
        wf_dataset_put(the.dataset, WF_COORDS_AUTO, 1, at, COUNT(at), nodes, NULL, &last_error));
    assert_memory_equal(nodes, ((wf_node[]){2, 3, 2, 2}), sizeof nodes);
    assert_near(wf_graph_step(wf_dataset_map(the.dataset), 0, 2).cost, hypot(3, 7), 1e-13);
    close_town();
}

static void a_ring_with_one_node_takes_stops(void **state) {
    (void)state;
    the = (town){.node_count = 1};
    add_edge(0, 0, true, (wf_position[]){{1, 0}, {1, 1}, {0, 1}}, 3);
    wrap_town();
    wf_node stop = put(the.dataset, (wf_position){1.1, 0.25}, NULL);
    assert_near(apart(position_of(stop), (wf_position){1, 0.25}), 0, 1e-9);
    assert_near(wf_graph_step(wf_dataset_map(the.dataset), stop, 0).cost, 2.75, 1e-12);
    close_town();
}

static void fragments_dead_ends_and_closed_streets_take_no_places(void **state) {
    (void)state;
    the = (town){.node_count = 7,
                 .nodes = {{0, 0}, {100, 0}, {40, 9}, {50, 9}, {100, 10}, {0, 10}, {0, -10}}};
    add_edge(0, 1, false, NULL, 0);
    add_edge(2, 3, false, NULL, 0);
    add_edge(1, 4, true, NULL, 0);
    add_edge(5, 0, true, NULL, 0);
    add_edge(0, 6, false, NULL, 0);
    the.edges[4].cost = INFINITY;
    wrap_town();
    static const wf_position beside[] = {{45, 8}, {99, 8}, {1, 8}, {2, -8}};
    for (size_t i = 0; i < COUNT(beside); i++) {
        double moved = 0;
        wf_node stop = put(the.dataset, beside[i], &moved);
        assert_near(moved, 8, 1e-9);
        assert_near(apart(position_of(stop), (wf_position){beside[i].x, 0}), 0, 1e-6);
    }
    wf_node node = 0;
    assert_int_equal(
        wf_dataset_put(the.dataset, WF_COORDS_AUTO, 7, beside, 1, &node, NULL, &last_error),
        WF_INVALID);
    assert_non_null(strstr(last_error.text, "stranded"));
    close_town();
}

static void a_borrower_gains_stops_and_the_lender_does_not(void **state) {
    (void)state;
    ground where = open_random_town(3);
    wf_position first = random_position(where);
    wf_node stop = put(the.dataset, first, NULL);
    size_t count = node_count(the.dataset);
    assert_done(wf_graph_block_edge(wf_dataset_map(the.dataset), 1, &last_error));
    wf_dataset *borrower = NULL;
    assert_done(wf_dataset_borrow(the.dataset, &borrower, &last_error));
    assert_int_equal(put(borrower, first, NULL), stop);
    assert_ptr_equal(wf_dataset_map(borrower), wf_dataset_map(the.dataset));
    assert_int_equal(put(borrower, random_position(where), NULL), count);
    assert_true(isinf(wf_graph_edge(wf_dataset_map(borrower), 1).cost));
    wf_point_buffer names[2];
    assert_string_equal(wf_node_id(borrower, stop, names),
                        wf_node_id(the.dataset, stop, names + 1));
    wf_dataset_free(borrower);
    assert_int_equal(node_count(the.dataset), count);
    close_town();
}

/* ---- Lines ---- */

typedef struct spread {
    wf_field *field;
    wf_node sources[3];
    double costs[MOST_NODES + PLACES];
    uint32_t labels[MOST_NODES + PLACES];
    wf_catchments catchments;
    wf_route route; /* to or from node 0 */
} spread;

static void open_spread(spread *s, ground where, wf_direction direction) {
    for (size_t i = 0; i < PLACES; i++) {
        s->sources[i % COUNT(s->sources)] = put(the.dataset, random_position(where), NULL);
    }
    wf_field_options options = wf_field_defaults();
    options.direction = direction;
    assert_done(wf_field_create(wf_dataset_map(the.dataset), &s->field, &last_error));
    assert_done(wf_field_compute(s->field, s->sources, COUNT(s->sources), &options, &last_error));
    wf_field_distances(s->field, s->costs);
    assert_done(wf_field_nearest(s->field, s->labels, &last_error));
    assert_done(wf_field_route(s->field, 0, WF_CELLS, &s->route, &last_error));
    s->catchments = (wf_catchments){"source", s->labels, COUNT(s->sources),
                                    wf_reach_of(s->costs, direction), INFINITY};
}

static void check_lines(wf_shapes *lines, double length) {
    assert_near(length_of(lines), length, 1e-4 * length + 1e-3);
    for (size_t number = 0; number < lines->part_count; number++) {
        const wf_part *part = &lines->parts[number];
        for (size_t i = part->first; i < part->first + part->count; i++) {
            assert_near(to_streets(lines->positions[i]), 0, 1e-3);
        }
    }
    wf_shapes_free(lines);
}

static void lines_follow_the_streets_and_have_their_lengths(void **state) {
    (void)state;
    for (int round = 0; round < 60; round++) {
        spread s;
        open_spread(&s, open_random_town(round), round % 2 ? WF_TO : WF_FROM);
        wf_shapes *lines = NULL;
        assert_done(wf_route_trace(the.dataset, WF_COORDS_AUTO, s.route.nodes, s.route.count,
                                   &lines, &last_error));
        assert_int_equal(lines->part_count, 1);
        assert_true(apart(lines->positions[0], position_of(s.route.nodes[0])) == 0);
        check_lines(lines, s.route.cost);
        assert_done(wf_catchments_trace(the.dataset, &s.catchments, &lines, &last_error));
        check_lines(lines, the.length);
        assert_done(wf_isochrones_trace(the.dataset, s.catchments.reach, &the.length, 1, &lines,
                                        &last_error));
        check_lines(lines, the.length);
        wf_field_free(s.field);
        close_town();
    }
}

static void edges_without_length_give_no_lines_and_twins_give_one(void **state) {
    (void)state;
    the = (town){.node_count = 3, .nodes = {{0, 0}, {0, 0}, {8, 0}}};
    add_edge(0, 1, false, NULL, 0);
    add_edge(2, 2, false, NULL, 0);
    add_edge(1, 2, true, &(wf_position){4, 0.0}, 1);
    add_edge(2, 1, true, &(wf_position){4, -0.0}, 1);
    wrap_town();
    wf_shapes *lines = NULL;
    wf_reach reach = {.from = (double[]){0, 0, 8}};
    assert_done(wf_isochrones_trace(the.dataset, reach, &(double){99}, 1, &lines, &last_error));
    assert_int_equal(lines->part_count, 1);
    check_lines(lines, 8);
    close_town();
}

/* ---- Memory ---- */

static wf_status borrow_and_put(const spread *s, const char *path) {
    (void)s;
    (void)path;
    wf_dataset *borrower = NULL;
    wf_status status = wf_dataset_borrow(the.dataset, &borrower, &last_error);
    if (!status) {
        wf_position at[] = {{10.001, 60.001}, {10.002, 59.999}};
        wf_node nodes[COUNT(at)];
        status =
            wf_dataset_put(borrower, WF_COORDS_AUTO, 1e9, at, COUNT(at), nodes, NULL, &last_error);
        assert_int_equal(node_count(borrower), node_count(the.dataset) + (status ? 0 : COUNT(at)));
    }
    wf_dataset_free(borrower);
    return status;
}

static wf_status trace_all(const spread *s, const char *path) {
    (void)path;
    wf_shapes *lines[3] = {NULL};
    wf_status status = wf_catchments_trace(the.dataset, &s->catchments, lines, &last_error);
    if (!status) {
        status = wf_isochrones_trace(the.dataset, s->catchments.reach, &(double){900}, 1, lines + 1,
                                     &last_error);
    }
    if (!status) {
        status = wf_route_trace(the.dataset, WF_COORDS_AUTO, s->route.nodes, s->route.count,
                                lines + 2, &last_error);
    }
    wf_shapes_free(lines[0]);
    wf_shapes_free(lines[1]);
    wf_shapes_free(lines[2]);
    return status;
}

static wf_status write_route(const spread *s, const char *path) {
    return wf_write_route(the.dataset, path, &s->route, &last_error);
}

static wf_status write_isochrones(const spread *s, const char *path) {
    return wf_write_isochrones(the.dataset, path, s->catchments.reach, (double[]){90, 900}, 2,
                               &last_error);
}

static wf_status write_catchments(const spread *s, const char *path) {
    return wf_write_catchments(the.dataset, path, &s->catchments, &last_error);
}

/* A failure must be reported as what it is, and leave the file whole. */
static void fail_each_allocation(const spread *s, wf_status (*job)(const spread *, const char *),
                                 const char *path) {
    static char bytes[1 << 18];
    write_text(path, "old");
    assert_done(job(s, path));
    size_t size = read_bytes(path, bytes, sizeof bytes);
    long count = 0;
    for (bool failed = true; failed; count++) {
        fail_allocation(count);
        wf_status status = job(s, path);
        failed = allocation_failed();
        fail_allocation(-1);
        assert_done(failed && status == WF_NO_MEMORY ? WF_OK : status);
        assert_int_equal(read_bytes(path, bytes, sizeof bytes), size);
    }
    assert_true(count > 1);
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    for (int where = NORTH; where <= ANTIMERIDIAN; where++) {
        spread s;
        open_spread(&s, open_random_town(where), WF_FROM);
        if (where == NORTH) {
            fail_each_allocation(&s, borrow_and_put, "unused");
        }
        fail_each_allocation(&s, trace_all, "unused");
        fail_each_allocation(&s, write_route, "route.csv");
        fail_each_allocation(&s, write_route, "route.geojson");
        fail_each_allocation(&s, write_isochrones, "within.geojson");
        fail_each_allocation(&s, write_catchments, "nearest.geojson");
        wf_field_free(s.field);
        close_town();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_position_goes_to_the_nearest_point_of_any_street),
        cmocka_unit_test(the_name_of_a_stop_leads_back_to_it),
        cmocka_unit_test(positions_that_fall_together_share_a_stop),
        cmocka_unit_test(a_ring_with_one_node_takes_stops),
        cmocka_unit_test(fragments_dead_ends_and_closed_streets_take_no_places),
        cmocka_unit_test(a_borrower_gains_stops_and_the_lender_does_not),
        cmocka_unit_test(lines_follow_the_streets_and_have_their_lengths),
        cmocka_unit_test(edges_without_length_give_no_lines_and_twins_give_one),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return run_in_scratch(tests);
}
