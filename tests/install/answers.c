/* Prints routes, replans, fields and sitings on seeded maps, to the last bit, so that the output of
 * two processors can be compared. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <wayfield/wayfield.h>

enum { WIDTH = 83, HEIGHT = 61, NODES = WIDTH * HEIGHT, EDGES = 3 * NODES, FARMS = 40 };

static wf_error error;

static wf_status check(wf_status status) {
    if (wf_failed(status)) {
        fprintf(stderr, "%s\n", error.text);
        exit(1);
    }
    return status;
}

static uint32_t random_below(uint32_t limit) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 33) % limit;
}

static uint64_t digest(const void *data, size_t size) {
    uint64_t hash = 14695981039346656037U;
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t *)data)[i]) * 1099511628211U;
    }
    return hash;
}

static void print_route(const char *label, const wf_route *route) {
    printf("%s %s %a %016" PRIx64 "\n", label, wf_status_name(route->status), route->cost,
           digest(route->nodes, route->count * sizeof *route->nodes));
}

static void find_routes(const wf_map *map) {
    wf_searcher *searcher = NULL;
    check(wf_searcher_create(map, &searcher, &error));
    wf_route_options options = wf_route_defaults();
    for (int query = 0; query < 60; query++) {
        options.algorithm = (wf_algorithm)(query % (WF_HIERARCHY + 1));
        options.shape = (wf_shape)(query / (WF_HIERARCHY + 1) % (WF_SMOOTH + 1));
        wf_node start = random_below(NODES);
        wf_node goal = random_below(NODES);
        wf_route route;
        wf_status status = wf_find_route(searcher, start, goal, &options, &route, &error);
        if (status != WF_UNSUPPORTED) {
            check(status);
            print_route("route", &route);
        }
    }
    wf_searcher_free(searcher);
}

static void print_siting(wf_siting *siting) {
    printf("siting %a %a %016" PRIx64 " %016" PRIx64 "\n", siting->total, siting->bound,
           digest(siting->sites, siting->site_count * sizeof *siting->sites),
           digest(siting->loads, siting->site_count * sizeof *siting->loads));
    wf_siting_free(siting);
}

/* Returns the total. */
static double site(const wf_map *map, const wf_farms *farms, wf_site_options options) {
    wf_siting *siting = NULL;
    check(wf_site(map, farms, &options, &siting, &error));
    double total = siting->total;
    print_siting(siting);
    return total;
}

static void site_barns(const wf_map *map) {
    wf_node nodes[FARMS];
    for (int i = 0; i < FARMS; i++) {
        do {
            nodes[i] = random_below(NODES);
        } while (isinf(wf_map_cost(map, nodes[i])));
    }
    wf_site_options options = wf_site_defaults();
    for (options.barns = 1; options.barns <= 3; options.barns += 2) {
        site(map, &(wf_farms){FARMS, nodes, NULL}, options);
    }
}

/* Opening costs, the fewest barns, capacities, a range and a farm on every node. */
static void site_on_terms(wf_map *map) {
    wf_node nodes[FARMS];
    for (int i = 0; i < FARMS; i++) {
        nodes[i] = random_below(NODES);
    }
    wf_farms farms = {FARMS, nodes, NULL};
    wf_site_options usual = wf_site_defaults();
    usual.cut_off = WF_SKIP_CUT_OFF;
    usual.gap = 0.02;
    usual.barns = 3;
    double mean = site(map, &farms, usual) / FARMS;
    site(map, &(wf_farms){0}, usual);

    wf_site_options options = usual;
    options.capacity = FARMS / 3.0 + 1;
    site(map, &farms, options);

    options = usual;
    options.barns = WF_ANY_BARNS;
    options.opening_cost = 4 * mean;
    site(map, &farms, options);
    options.objective = WF_FEWEST;
    options.within = mean;
    options.share = 0.8;
    site(map, &farms, options);

    wf_siting *range[2];
    check(wf_site_range(map, &farms, &usual, usual.barns + 1, range, &error));
    print_siting(range[0]);
    print_siting(range[1]);
    wf_map_free(map);
}

static void follow_edits(wf_map *map) {
    static double distances[NODES];
    wf_node start = random_below(NODES);
    wf_node goal = random_below(NODES);
    wf_replanner *replanner = NULL;
    wf_field *field = NULL;
    check(wf_map_set_cost(map, start, WF_NO_NODE, 1, &error));
    check(wf_map_set_cost(map, goal, WF_NO_NODE, 1, &error));
    check(wf_replanner_create(map, start, goal, NULL, &replanner, &error));
    check(wf_field_create(map, &field, &error));
    check(wf_field_compute(field, &start, 1, NULL, &error));
    for (int round = 0; round < 10; round++) {
        wf_route route;
        check(wf_replan(replanner, &route, NULL, &error));
        print_route("replan", &route);
        wf_field_distances(field, distances);
        printf("field %016" PRIx64 "\n", digest(distances, sizeof distances));
        wf_node node = route.count ? route.nodes[route.count / 2] : random_below(NODES);
        check(wf_map_block(map, node, WF_NO_NODE, &error));
        check(wf_field_update(field, &error));
    }
    wf_field_free(field);
    wf_replanner_free(replanner);
}

static wf_map *make_grid(bool weighted, wf_corners corners, int moves, wf_wrap wrap) {
    static double costs[NODES];
    for (int i = 0; i < NODES; i++) {
        double cost = weighted ? 0.3 + random_below(1000) / 70.0 : 1;
        costs[i] = random_below(100) < 15 ? INFINITY : cost;
    }
    wf_grid_options options = wf_grid_defaults();
    options.corners = corners;
    options.moves = moves;
    options.wrap = wrap;
    wf_map *map = NULL;
    check(wf_grid_from_costs(&(wf_array){costs, WF_FLOAT64, WIDTH, HEIGHT, 0}, &options, &map,
                             &error));
    return map;
}

static wf_map *make_hills(wf_slope slope, int moves) {
    static double heights[NODES];
    for (int i = 0; i < NODES; i++) {
        heights[i] = abs(i % WIDTH - 40) * 0.21 + random_below(1000) / 1700.0;
    }
    wf_terrain terrain = wf_terrain_defaults();
    terrain.elevation = (wf_array){heights, WF_FLOAT64, WIDTH, HEIGHT, 0};
    terrain.slope = slope;
    terrain.table = (wf_slope_table){3, (double[]){-35, -3, 40}, (double[]){4, 0.9, 9}, true};
    wf_grid_options options = wf_grid_defaults();
    options.moves = moves;
    options.terrain = &terrain;
    wf_map *map = NULL;
    check(wf_grid_from_terrain(&options, &map, &error));
    return map;
}

static wf_map *make_graph(void) {
    static wf_position positions[NODES];
    static wf_edge edges[EDGES];
    for (int i = 0; i < NODES; i++) {
        wf_cell cell = {i % WIDTH, i / WIDTH};
        positions[i] = (wf_position){cell.x, cell.y};
    }
    const wf_node steps[] = {1, WIDTH, WIDTH + 1};
    for (wf_node i = 0; i < EDGES; i++) {
        edges[i] = (wf_edge){i / 3, (i / 3 + steps[i % 3]) % NODES, 1 + random_below(100) / 30.0,
                             i % 3 == 2};
    }
    wf_map *map = NULL;
    check(wf_graph_create(&(wf_nodes){NODES, positions, false}, edges, EDGES, &map, &error));
    return map;
}

static void answer(wf_map *map) {
    find_routes(map);
    site_barns(map);
    follow_edits(map);
    wf_map_free(map);
}

int main(void) {
    answer(make_grid(false, WF_CORNERS_NEVER, 8, WF_WRAP_NONE));
    answer(make_grid(false, WF_CORNERS_ALWAYS, 8, WF_WRAP_NONE));
    answer(make_grid(true, WF_CORNERS_NEVER, 8, WF_WRAP_NONE));
    answer(make_grid(true, WF_CORNERS_ONE, 8, WF_WRAP_NONE));
    answer(make_grid(true, WF_CORNERS_NEVER, 8, WF_WRAP_X));
    answer(make_grid(true, WF_CORNERS_NEVER, 16, WF_WRAP_XY));
    answer(make_graph());
    answer(make_hills(WF_SLOPE_TOBLER, 8));
    answer(make_hills(WF_SLOPE_LANGMUIR, 16));
    answer(make_hills(WF_SLOPE_TABLE, 8));
    site_on_terms(make_grid(true, WF_CORNERS_NEVER, 8, WF_WRAP_NONE));
    site_on_terms(make_hills(WF_SLOPE_TOBLER, 8));
    site_on_terms(make_graph());
    return 0;
}
