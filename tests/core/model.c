/* The reference: steps, Dijkstra's algorithm, and checks of routes. */
#include "model.h"

#include <string.h>

bool is_open(const model *map, wf_node node) {
    return !map->blocked[node] && map->costs[node] < INFINITY;
}

static double cell_size(const model *map, int row, bool width) {
    if (map->rules.row_widths) {
        return width ? map->row_widths[row] : map->row_heights[row];
    }
    return width ? map->rules.cell_width : map->rules.cell_height;
}

static int shorter_way(int cells, int side, bool wraps) {
    if (wraps && 2 * abs(cells) > side) {
        return cells > 0 ? cells - side : cells + side;
    }
    return cells;
}

static bool wraps(const model *map, wf_wrap axis) {
    return map->rules.wrap == axis || map->rules.wrap == WF_WRAP_XY;
}

wf_cell way_between(const model *map, wf_node from, wf_node to) {
    int across = (int)to % map->width - (int)from % map->width;
    int down = (int)to / map->width - (int)from / map->width;
    return (wf_cell){shorter_way(across, map->width, wraps(map, WF_WRAP_X)),
                     shorter_way(down, map->height, wraps(map, WF_WRAP_Y))};
}

wf_node node_from(const model *map, wf_node from, int dx, int dy) {
    int x = (int)from % map->width + dx;
    int y = (int)from / map->width + dy;
    x = wraps(map, WF_WRAP_X) ? (x % map->width + map->width) % map->width : x;
    y = wraps(map, WF_WRAP_Y) ? (y % map->height + map->height) % map->height : y;
    bool inside = x >= 0 && y >= 0 && x < map->width && y < map->height;
    return inside ? (wf_node)(y * map->width + x) : WF_NO_NODE;
}

double straight_line(const model *map, wf_node from, wf_node to) {
    if (map->kind != WF_GRID) {
        return hypot(map->positions[from].x - map->positions[to].x,
                     map->positions[from].y - map->positions[to].y);
    }
    wf_cell way = way_between(map, from, to);
    int rows[2] = {(int)from / map->width, (int)to / map->width};
    return hypot(way.x * (cell_size(map, rows[0], true) + cell_size(map, rows[1], true)) / 2,
                 way.y * (cell_size(map, rows[0], false) + cell_size(map, rows[1], false)) / 2);
}

static double factor_in_table(const model *map, double grade) {
    double at = map->terrain.table.degrees ? atan(grade) * 180 / M_PI : grade;
    for (size_t i = 1; i < map->terrain.table.count; i++) {
        double part = (at - map->grades[i - 1]) / (map->grades[i] - map->grades[i - 1]);
        if (part > -1e-13 && part < 1 + 1e-13) {
            return map->factors[i - 1] * (1 - part) + map->factors[i] * part;
        }
    }
    return INFINITY;
}

static double price(const model *map, wf_node from, wf_node to, double length, double cost) {
    if (!map->rules.terrain || isinf(cost)) {
        return length * cost;
    }
    double rise = map->heights[to] - map->heights[from];
    double metres = length * map->terrain.unit;
    double grade = rise / metres;
    if (fabs(grade) > map->terrain.max_grade * (1 + 1e-13)) {
        return INFINITY;
    }
    double factor = 1;
    if (map->terrain.slope == WF_SLOPE_TOBLER) {
        factor = fabs(grade) > 39 * (1 + 1e-13) ? INFINITY : exp(3.5 * fabs(grade + 0.05) - 0.175);
    } else if (map->terrain.slope == WF_SLOPE_TABLE) {
        factor = factor_in_table(map, grade);
    } else if (map->terrain.slope == WF_SLOPE_LANGMUIR) {
        double downhill = grade < -0.2125 * (1 + 1e-13) ? -1.9998 : 1.9998;
        return 0.72 * metres + (rise > 0 ? 6 : downhill) * rise + length * cost;
    }
    return isinf(factor) ? INFINITY : length * cost * factor;
}

/* The line is in each of four cells for a quarter of its length. */
static double knight_step(const model *map, wf_node from, wf_cell way) {
    double sum = 0;
    double width = 0;
    double height = 0;
    for (int eighths = 1; eighths < 8; eighths += 2) {
        wf_node cell = node_from(map, from, (int)lround(way.x * eighths / 8.0),
                                 (int)lround(way.y * eighths / 8.0));
        sum += is_open(map, cell) ? map->costs[cell] : INFINITY;
        width += cell_size(map, (int)cell / map->width, true) / 4;
        height += cell_size(map, (int)cell / map->width, false) / 4;
    }
    wf_node to = node_from(map, from, way.x, way.y);
    return price(map, from, to, hypot(way.x * width, way.y * height), sum / 4);
}

static double grid_step(const model *map, wf_node from, wf_node to) {
    wf_cell way = way_between(map, from, to);
    if (map->rules.moves == 16 && abs(way.x * way.y) == 2) {
        return knight_step(map, from, way);
    }
    if (abs(way.x) > 1 || abs(way.y) > 1) {
        return INFINITY;
    }
    double length = straight_line(map, from, to);
    if (way.x && way.y) {
        int free_sides = is_open(map, node_from(map, from, way.x, 0)) +
                         is_open(map, node_from(map, from, 0, way.y));
        const int needed[] = {
            [WF_CORNERS_NEVER] = 2, [WF_CORNERS_ONE] = 1, [WF_CORNERS_ALWAYS] = 0};
        if (map->rules.moves == 4 || free_sides < needed[map->rules.corners]) {
            return INFINITY;
        }
        length *= map->rules.diagonal / sqrt(2);
    }
    double mean = (map->costs[from] + map->costs[to]) / 2;
    return price(map, from, to, length, map->rules.step == WF_STEP_MEAN ? mean : map->costs[to]);
}

static double graph_step(const model *map, wf_node from, wf_node to) {
    double least = INFINITY;
    bool listed = false;
    for (size_t i = 0; i < map->edge_count; i++) {
        wf_edge edge = map->edges[i];
        if ((edge.from == from && edge.to == to) ||
            (!edge.one_way && edge.from == to && edge.to == from)) {
            listed = true;
            least = map->edge_blocked[i] ? least : fmin(least, edge.cost);
        }
    }
    return map->costs[to] +
           (map->kind == WF_POINTS && !listed ? straight_line(map, from, to) : least);
}

double step_cost(const model *map, wf_node from, wf_node to) {
    if (from == to || !is_open(map, from) || !is_open(map, to)) {
        return INFINITY;
    }
    return map->kind == WF_GRID ? grid_step(map, from, to) : graph_step(map, from, to);
}

/* Every node that might be one step away. */
static size_t neighbours(const model *map, wf_node node, wf_node *near) {
    size_t count = 0;
    int reach = map->rules.moves == 16 ? 2 : 1;
    for (int dy = -reach; map->kind == WF_GRID && dy <= reach; dy++) {
        for (int dx = -reach; dx <= reach; dx++) {
            near[count] = node_from(map, node, dx, dy);
            count += near[count] != WF_NO_NODE;
        }
    }
    for (wf_node other = 0; map->kind != WF_GRID && other < map->count; other++) {
        near[count++] = other;
    }
    return count;
}

void dijkstra(const model *map, const wf_node *sources, size_t count, bool reverse, double *costs) {
    dijkstra_with_starts(map, sources, NULL, count, reverse, costs);
}

void dijkstra_with_starts(const model *map, const wf_node *sources, const double *start_costs,
                          size_t count, bool reverse, double *costs) {
    wf_node frontier[MODEL_NODES];
    size_t waiting = 0;
    for (size_t node = 0; node < map->count; node++) {
        costs[node] = INFINITY;
    }
    for (size_t i = 0; i < count; i++) {
        if (is_open(map, sources[i])) {
            frontier[waiting] = sources[i];
            waiting += costs[sources[i]] == INFINITY;
            costs[sources[i]] = fmin(costs[sources[i]], start_costs ? start_costs[i] : 0);
        }
    }
    while (waiting) {
        size_t first = 0;
        for (size_t i = 1; i < waiting; i++) {
            first = costs[frontier[i]] < costs[frontier[first]] ? i : first;
        }
        wf_node node = frontier[first];
        frontier[first] = frontier[--waiting];
        wf_node near[MODEL_EDGES];
        for (size_t i = neighbours(map, node, near); i-- > 0;) {
            wf_node next = near[i];
            if (costs[next] <= costs[node]) {
                continue;
            }
            double cost =
                costs[node] + (reverse ? step_cost(map, next, node) : step_cost(map, node, next));
            if (cost < INFINITY && costs[next] == INFINITY) {
                frontier[waiting++] = next;
            }
            costs[next] = fmin(costs[next], cost);
        }
    }
}

double shortest(const model *map, wf_node start, wf_node goal) {
    double costs[MODEL_NODES];
    dijkstra(map, &start, 1, false, costs);
    return costs[goal];
}

void check_close(double actual, double expected, const char *file, int line) {
    if (actual != expected &&
        !(expected < INFINITY && fabs(actual - expected) <= 1e-6 * expected)) {
        print_error("%.12g is not %.12g\n", actual, expected);
        _fail(file, line);
    }
}

void check_close_within(double actual, double expected, double limit, const char *file, int line) {
    if (fabs(expected / limit - 1) > 1e-6 || isinf(expected)) {
        check_close(actual, expected < limit ? expected : INFINITY, file, line);
    }
}

void check_steps(const model *map, const wf_route *route) {
    assert_true(route->count > 0);
    assert_int_equal(route->nodes[0], route->start);
    assert_true(route->status == WF_PARTIAL || route->nodes[route->count - 1] == route->goal);
    double sum = 0;
    for (size_t i = 1; i < route->count; i++) {
        sum += step_cost(map, route->nodes[i - 1], route->nodes[i]);
    }
    assert_true(sum < INFINITY && fabs(sum - route->cost) <= 1e-11 * sum);
}

void check_route(const model *map, const wf_route *route, wf_node start, wf_node goal) {
    double best = shortest(map, start, goal);
    wf_status expected = !is_open(map, start)  ? WF_START_BLOCKED
                         : !is_open(map, goal) ? WF_GOAL_BLOCKED
                         : best == INFINITY    ? WF_NO_PATH
                                               : WF_OK;
    assert_int_equal(route->status, expected);
    assert_close(route->cost, best);
    assert_int_equal(route->start, start);
    assert_int_equal(route->goal, goal);
    if (expected == WF_OK) {
        check_steps(map, route);
    } else {
        assert_int_equal(route->count, 0);
    }
}
