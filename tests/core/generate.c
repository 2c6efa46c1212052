/* Seeded random maps and edits. */
#include "model.h"

#include <string.h>
#include <wayfield/words.h>

static uint64_t state;
static const uint8_t *choices;
static size_t choice_count;

void seed(uint64_t value) {
    state = value * 0x9E3779B97F4A7C15U + 1;
}

double unit(void) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (double)((state ^ state >> 29) * 0xBF58476D1CE4E5B9U >> 11) / 0x1p53;
}

void steer(const uint8_t *bytes, size_t count) {
    choices = bytes;
    choice_count = count;
}

int below(int limit) {
    if (choice_count && limit > 0 && limit <= 256) {
        choice_count--;
        return *choices++ % limit;
    }
    return (int)(unit() * limit);
}

int rounds(int usual) {
    const char *times = getenv("WAYFIELD_ROUNDS"); // NOLINT(concurrency-mt-unsafe)
    return times ? usual * (int)strtol(times, NULL, 10) : usual;
}

wf_algorithm last_algorithm(void) {
    int last = 0;
    for (const char *letter = WF_ALGORITHM_WORDS; *letter; letter++) {
        last += *letter == '|';
    }
    return (wf_algorithm)last;
}

enum { UNIFORM, WHOLE, LARGE, TENTHS, REAL, NEARLY_EQUAL, BARRIERS, ZEROS, EXTREME, PALETTES };

static double random_cost(int palette) {
    switch (palette) {
    case UNIFORM:
        return 1;
    case WHOLE:
        return 1 + below(9);
    case LARGE: /* overflows 32-bit lanes within a few steps */
        return below(8) ? 60000 + below(5000) : 1;
    case TENTHS:
        return (1 + below(30)) / 10.0;
    case REAL:
        return 0.01 + 20 * unit() * unit();
    case NEARLY_EQUAL:
        return 1 + 1e-4 * unit();
    case BARRIERS:
        return below(4) ? 0.5 + unit() : below(2) ? 999999 : 1e9;
    case ZEROS:
        return below(2) ? 0 : 1 + below(3);
    default:
        return below(3) ? 1 + unit() : pow(10, below(40) - 9);
    }
}

static void fill_grid(model *map, int side) {
    map->kind = WF_GRID;
    map->width = 1 + below(side);
    map->height = 1 + below(side);
    map->count = (size_t)map->width * (size_t)map->height;
    double walls = below(4) ? 0.42 * unit() * unit() : 0;
    for (size_t i = 0; i < map->count; i++) {
        map->costs[i] = unit() < walls ? INFINITY : random_cost(map->palette);
        map->blocked[i] = false;
    }
    for (int lines = below(side / (walls > 0 ? 4 : 12)); lines > 0; lines--) {
        wf_node stride = below(2) ? 1 : (wf_node)map->width;
        wf_node at = random_node(map);
        for (int left = below(side); left > 0 && at < map->count; left--, at += stride) {
            map->costs[at] = INFINITY;
        }
    }
}

void random_plain_grid(model *map, int side) {
    map->rules = wf_grid_defaults();
    map->rules.cpu = (wf_cpu)(1 + below((int)wf_cpu_best()));
    map->rules.diagonal = below(5) ? map->rules.diagonal : (11 + below(9)) / 10.0;
    map->palette = UNIFORM;
    fill_grid(map, side);
}

void random_level_grid(model *map, int side) {
    wf_grid_options *rules = &map->rules;
    *rules = wf_grid_defaults();
    rules->allow_zero = true;
    rules->cpu = (wf_cpu)(1 + below((int)wf_cpu_best()));
    rules->moves = (int[]){4, 8, 8, 16}[below(4)];
    rules->corners = (wf_corners)below(3);
    rules->step = rules->moves == 16 || below(3) ? WF_STEP_MEAN : WF_STEP_ENTER;
    int shape = below(8);
    if (shape < 2) {
        const double diagonals[] = {1, 2, 1.5, 1 + unit()};
        rules->diagonal = diagonals[below(4)];
    } else if (shape == 2) {
        rules->cell_width = rules->cell_height = 0.05;
    } else if (shape == 3) {
        rules->cell_width = 0.2 + 5 * unit();
    } else if (shape == 4) {
        for (int y = 0; y < MODEL_ROWS; y++) {
            map->row_widths[y] = 30 * cos(y * 0.0215);
            map->row_heights[y] = 20 + 0.01 * y;
        }
        rules->row_widths = map->row_widths;
        rules->row_heights = map->row_heights;
    }
    map->palette = below(4) ? below(PALETTES) : UNIFORM;
    fill_grid(map, side);
    if (below(2) && (rules->moves < 16 || (map->width >= 5 && map->height >= 5))) {
        rules->wrap = (wf_wrap)(WF_WRAP_X + below(3));
    }
}

static void random_slope_table(model *map) {
    wf_slope_table *table = &map->terrain.table;
    *table = (wf_slope_table){2 + (size_t)below(MODEL_SLOPE_ROWS - 1), map->grades, map->factors,
                              below(2)};
    double width = (table->degrees ? 150 : 3) * (0.2 + 0.8 * unit());
    double first = -width * (0.4 + 0.2 * unit());
    for (size_t i = 0; i < table->count; i++) {
        double jitter = i == 0 || i + 1 == table->count ? 0 : 0.98 * (unit() - 0.5);
        map->grades[i] = first + width * ((double)i + jitter) / (double)(table->count - 1);
        map->factors[i] = below(8) ? 0.3 + 4 * unit() : 500;
    }
}

void add_random_terrain(model *map) {
    wf_terrain *terrain = &map->terrain;
    *terrain = wf_terrain_defaults();
    terrain->elevation = (wf_array){map->heights, WF_FLOAT64, map->width, map->height, 0};
    terrain->slope = (wf_slope)below(WF_SLOPE_TABLE + 1);
    terrain->max_grade = below(3) ? INFINITY : (1 + below(10)) / 10.0;
    terrain->unit = below(4) ? 1 : 0.3048;
    random_slope_table(map);
    map->rules.terrain = terrain;
    map->rules.step = WF_STEP_MEAN;

    /* Hills, with noise from none to crags, and on some maps in whole tenths of a cell. */
    double cell = (map->rules.row_widths ? 20 : map->rules.cell_width) * terrain->unit;
    double hills = 6 * unit();
    double noise = (double[]){0, 0.1, 0.5, 3, 45}[below(5)];
    bool terraced = below(3) == 0;
    double holes = below(3) ? 0 : 0.1 * unit();
    for (wf_node node = 0; node < map->count; node++) {
        wf_cell at = {(int)node % map->width, (int)node / map->width};
        double height = hills * sin(at.x / 5.0) * cos(at.y / 7.0) + noise * unit();
        map->heights[node] = cell * (terraced ? round(10 * height) / 10 : height);
        if (unit() < holes) {
            map->heights[node] = NAN;
            map->costs[node] = INFINITY;
        }
    }
}

void random_grid(model *map, int side) {
    random_level_grid(map, side);
    if (below(3) == 0) {
        add_random_terrain(map);
    }
}

void random_graph(model *map) {
    map->kind = below(5) ? WF_GRAPH : WF_POINTS;
    map->count = 1 + (size_t)below(map->kind == WF_POINTS ? 12 : below(3) ? 40 : MODEL_EDGES / 3);
    map->palette = below(map->kind == WF_GRAPH ? PALETTES : BARRIERS);
    map->has_positions = map->kind == WF_POINTS || below(3);
    for (size_t i = 0; i < map->count; i++) {
        map->costs[i] = 0;
        map->blocked[i] = false;
        map->positions[i] = (wf_position){below(12), below(12)};
    }
    bool directed = below(2);
    bool by_length = map->has_positions && below(2);
    map->edge_count = map->kind == WF_GRAPH ? (size_t)below(3 * (int)map->count) : 0;
    for (size_t i = 0; i < map->edge_count; i++) {
        wf_edge edge = {random_node(map), random_node(map), random_cost(map->palette),
                        directed && below(2)};
        edge.cost *= by_length ? straight_line(map, edge.from, edge.to) : 1;
        map->edges[i] = edge;
        map->edge_blocked[i] = false;
    }
}

void random_map(model *map, int side) {
    int kind = below(8);
    if (kind < 2) {
        random_graph(map);
    } else if (kind < 4) {
        random_plain_grid(map, side);
    } else {
        random_grid(map, side);
    }
}

void drawn_grid(model *map, const char *rows) {
    memset(map, 0, sizeof *map);
    map->rules = wf_grid_defaults();
    map->rules.allow_zero = true;
    map->width = (int)(strchr(rows, '/') - rows);
    for (; *rows; rows++) {
        if (*rows == '/') {
            map->height++;
        } else {
            map->costs[map->count++] = *rows == '#' ? INFINITY : *rows == '.' ? 1.0 : *rows - '0';
        }
    }
}

wf_map *build(const model *map) {
    wf_map *built = NULL;
    wf_array costs = {map->costs, WF_FLOAT64, map->width, map->height, 0};
    wf_nodes nodes = {map->count, map->has_positions ? map->positions : NULL, false};
    wf_status status = map->kind == WF_GRID ? wf_grid_from_costs(&costs, &map->rules, &built, NULL)
                       : map->kind == WF_POINTS
                           ? wf_points_create(&nodes, &built, NULL)
                           : wf_graph_create(&nodes, map->edges, map->edge_count, &built, NULL);
    assert_int_equal(status, WF_OK);
    return built;
}

wf_node random_node(const model *map) {
    return (wf_node)below((int)map->count);
}

double random_start_cost(const model *map) {
    wf_node start = random_node(map);
    double cost = shortest(map, start, random_node(map));
    const double factors[] = {1, 0.5 + unit(), 0.5 + unit(), 1e17};
    cost *= factors[below(below(4) ? 3 : 4)];
    return cost <= WF_MAX_COST ? cost : 0;
}

typedef enum action { BLOCK, UNBLOCK, SET_COST } action;

static void apply(action what, double cost, double *own_cost, bool *blocked) {
    *blocked = what == BLOCK;
    *own_cost = what == SET_COST ? cost : *own_cost;
}

static int clamp(int value, int size) {
    return value < 0 ? 0 : value < size ? value : size - 1;
}

static wf_node nudge(const model *map, wf_node node, int reach) {
    int x = clamp((int)node % map->width + below(2 * reach + 1) - reach, map->width);
    int y = clamp((int)node / map->width + below(2 * reach + 1) - reach, map->height);
    return (wf_node)(y * map->width + x);
}

static void edit_cells(model *map, wf_node a, wf_node b, action what, double cost) {
    int width = map->width;
    for (int cell = 0; cell < (int)map->count; cell++) {
        if ((cell % width - (int)a % width) * (cell % width - (int)b % width) <= 0 &&
            (cell / width - (int)a / width) * (cell / width - (int)b / width) <= 0 &&
            !(map->rules.terrain && isnan(map->heights[cell]))) {
            apply(what, cost, &map->costs[cell], &map->blocked[cell]);
        }
    }
}

static void edit_edges(model *map, wf_node a, wf_node b, action what, double cost) {
    for (bool found = false; !found;) {
        for (size_t i = 0; i < map->edge_count; i++) {
            wf_edge *edge = &map->edges[i];
            if ((edge->from == a && edge->to == b) ||
                (!edge->one_way && edge->from == b && edge->to == a)) {
                apply(what, cost, &edge->cost, &map->edge_blocked[i]);
                found = true;
            }
        }
        if (!found) {
            map->edge_blocked[map->edge_count] = false;
            map->edges[map->edge_count++] = (wf_edge){a, b, straight_line(map, a, b), false};
        }
    }
}

void random_edit(model *map, wf_map *built, wf_node around) {
    action what = (action)below(3);
    double cost = random_cost(map->palette);
    if (below(40) == 0) { /* another kind of cost, or one below the map's cheapest */
        cost =
            below(2) ? random_cost(below(map->kind == WF_POINTS ? BARRIERS : PALETTES)) : cost / 7;
    }
    cost = below(10) ? cost : INFINITY;
    wf_node a = around < map->count ? around : random_node(map);
    wf_node b = WF_NO_NODE;
    if (map->kind == WF_GRID) {
        a = nudge(map, a, below(2));
        b = below(2) ? nudge(map, a, below(8) ? 2 : 20) : b;
        edit_cells(map, a, b == WF_NO_NODE ? a : b, what, cost);
    } else if (below(3) == 0 || (map->kind == WF_GRAPH && !map->edge_count)) {
        apply(what, cost, &map->costs[a], &map->blocked[a]);
    } else {
        size_t edge = (size_t)below((int)map->edge_count);
        a = map->kind == WF_GRAPH ? map->edges[edge].from : a;
        b = map->kind == WF_GRAPH ? map->edges[edge].to : random_node(map);
        edit_edges(map, a, b, what, cost);
    }
    assert_int_equal(what == BLOCK     ? wf_map_block(built, a, b, NULL)
                     : what == UNBLOCK ? wf_map_unblock(built, a, b, NULL)
                                       : wf_map_set_cost(built, a, b, cost, NULL),
                     WF_OK);
}
