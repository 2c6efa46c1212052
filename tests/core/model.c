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

double straight_line(const model *map, wf_node from, wf_node to) {
    if (map->kind != WF_GRID) {
        return hypot(map->positions[from].x - map->positions[to].x,
                     map->positions[from].y - map->positions[to].y);
    }
    int rows[2] = {(int)from / map->width, (int)to / map->width};
    int across = (int)to % map->width - (int)from % map->width;
    return hypot(across * (cell_size(map, rows[0], true) + cell_size(map, rows[1], true)) / 2,
                 (rows[1] - rows[0]) *
                     (cell_size(map, rows[0], false) + cell_size(map, rows[1], false)) / 2);
}

static double grid_step(const model *map, wf_node from, wf_node to) {
    int dx = (int)to % map->width - (int)from % map->width;
    int dy = (int)to / map->width - (int)from / map->width;
    if (abs(dx) > 1 || abs(dy) > 1) {
        return INFINITY;
    }
    double length = straight_line(map, from, to);
    if (dx && dy) {
        int free_sides = is_open(map, from + (wf_node)dx) + is_open(map, to - (wf_node)dx);
        int needed = map->rules.corners == WF_CORNERS_NEVER ? 2
                     : map->rules.corners == WF_CORNERS_ONE ? 1
                                                            : 0;
        if (map->rules.moves == 4 || free_sides < needed) {
            return INFINITY;
        }
        length *= map->rules.diagonal / sqrt(2);
    }
    double mean = (map->costs[from] + map->costs[to]) / 2;
    return length * (map->rules.step == WF_STEP_MEAN ? mean : map->costs[to]);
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
    for (int i = 0; map->kind == WF_GRID && i < 9; i++) {
        int x = (int)node % map->width + i % 3 - 1;
        int y = (int)node / map->width + i / 3 - 1;
        if (x >= 0 && y >= 0 && x < map->width && y < map->height) {
            near[count++] = (wf_node)(y * map->width + x);
        }
    }
    for (wf_node other = 0; map->kind != WF_GRID && other < map->count; other++) {
        near[count++] = other;
    }
    return count;
}

void dijkstra(const model *map, const wf_node *sources, size_t count, bool reverse, double *costs) {
    wf_node frontier[MODEL_NODES];
    size_t waiting = 0;
    for (size_t node = 0; node < map->count; node++) {
        costs[node] = INFINITY;
    }
    for (size_t i = 0; i < count; i++) {
        if (is_open(map, sources[i]) && costs[sources[i]] > 0) {
            costs[sources[i]] = 0;
            frontier[waiting++] = sources[i];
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
