/* A map written down as plainly as possible, with a Dijkstra of its own. It shares no code with the
 * library, and is what every engine is checked against. */
#ifndef TESTS_MODEL_H
#define TESTS_MODEL_H

#include <wayfield/wayfield.h>

// clang-format off
#include <setjmp.h>
#include <stdarg.h>
#include <cmocka.h>
// clang-format on

#include <math.h>
#include <stdlib.h>

enum { MODEL_NODES = 128 * 128, MODEL_EDGES = 400, MODEL_ROWS = 72, MODEL_SLOPE_ROWS = 9 };

typedef struct model {
    wf_map_kind kind;
    size_t count;
    double costs[MODEL_NODES]; /* of cells, or tolls of nodes */
    bool blocked[MODEL_NODES];

    int width;
    int height;
    wf_grid_options rules;
    double row_widths[MODEL_ROWS];
    double row_heights[MODEL_ROWS];
    wf_terrain terrain; /* if the rules point to it; cells without a height have an infinite cost */
    double heights[MODEL_NODES];
    double grades[MODEL_SLOPE_ROWS];
    double factors[MODEL_SLOPE_ROWS];
    int palette; /* which kind of costs it has */

    wf_edge edges[MODEL_EDGES];
    bool edge_blocked[MODEL_EDGES];
    size_t edge_count;
    wf_position positions[MODEL_EDGES];
    bool has_positions;
} model;

/* Seeded random numbers. */
void seed(uint64_t value);
int below(int limit);
double unit(void);

/* Lets a fuzzer's bytes make the next small choices of `below`. */
void steer(const uint8_t *bytes, size_t count);

/* How many rounds a property test runs: `usual`, times WAYFIELD_ROUNDS if that is set. */
int rounds(int usual);

/* The last of the algorithms that callers can name, so that tests take in a new one by themselves.
 */
wf_algorithm last_algorithm(void);

/* Random maps of every kind of cost, and for grids under every rule. Sides are at most `side`. */
void random_grid(model *map, int side);
void random_plain_grid(model *map, int side); /* one that jump search serves */
void random_level_grid(model *map, int side); /* one without terrain */
void add_random_terrain(model *map);
void random_graph(model *map);
void random_map(model *map, int side);

/* A grid from rows of '.', '#' and digits, each ended by '/', under the default rules. */
void drawn_grid(model *map, const char *rows);

wf_map *build(const model *map);
wf_node random_node(const model *map);
bool is_open(const model *map, wf_node node);

/* Makes the same random edit to both, near `around` if that is a node. */
void random_edit(model *map, wf_map *built, wf_node around);

/* 0, or a cost of the size of the map's routes, which may be that of one exactly. */
double random_start_cost(const model *map);

/* On a grid: the columns and rows between two nodes, the shorter way round, and the node that is so
 * many from another, or WF_NO_NODE. */
wf_cell way_between(const model *map, wf_node from, wf_node to);
wf_node node_from(const model *map, wf_node from, int dx, int dy);

/* The cost of a single step; infinity if it is not legal. */
double step_cost(const model *map, wf_node from, wf_node to);
double straight_line(const model *map, wf_node from, wf_node to);

/* The cost from the nearest source to every node or, in reverse, the other way. */
void dijkstra(const model *map, const wf_node *sources, size_t count, bool reverse, double *costs);
void dijkstra_with_starts(const model *map, const wf_node *sources, const double *start_costs,
                          size_t count, bool reverse, double *costs);
double shortest(const model *map, wf_node start, wf_node goal);

#define assert_close(actual, expected) check_close(actual, expected, __FILE__, __LINE__)
void check_close(double actual, double expected, const char *file, int line);

/* The same under a cost limit, at which a cost may fall on either side. */
#define assert_close_within(actual, expected, limit)                                               \
    check_close_within(actual, expected, limit, __FILE__, __LINE__)
void check_close_within(double actual, double expected, double limit, const char *file, int line);

/* Checks that a route of single steps joins its ends, is legal, and costs what it says. */
void check_steps(const model *map, const wf_route *route);

/* Checks a route's status and cost against the model, and its steps. */
void check_route(const model *map, const wf_route *route, wf_node start, wf_node goal);

#endif
