/* Any-angle smoothing. All geometry is in whole numbers, so a segment that grazes a corner is
 * judged exactly. */
#include "search/path/smooth.h"

#include "base/memory.h"
#include "search/path/path.h"

/* Whether every cell whose centre is less than a cell away, along both axes, is passable. The
 * segment then stays between centres that are clear of every wall, and so is as clear itself. */
static bool has_clearance(const wf_grid *grid, wf_cell from, wf_cell to) {
    wf_cell step = wf_heading(from, to);
    int64_t across = abs(to.x - from.x);
    int64_t down = abs(to.y - from.y);
    for (int64_t row = 0; row <= down; row++) {
        int64_t first = row ? (row - 1) * across / down : 0;
        int64_t last = row < down ? ((row + 1) * across + down - 1) / down : across;
        int ends[2] = {from.x + step.x * (int)first, from.x + step.x * (int)last};
        if (!wf_bits_all(&grid->open, ends[step.x < 0], ends[step.x > 0],
                         from.y + step.y * (int)row)) {
            return false;
        }
    }
    return true;
}

/* The cost of the cells along a segment, by its length in each; infinity if it is not legal. One
 * that runs in a direction of the grid is a leg, and costs what its steps do. */
static double segment_cost(const wf_map *map, wf_cell from, wf_cell to) {
    const wf_grid *grid = &map->grid;
    int64_t across = abs(to.x - from.x);
    int64_t down = abs(to.y - from.y);
    if (!across || !down || across == down) {
        return wf_leg_is_open(grid, from, to) ? wf_leg_cost(grid, from, to) : INFINITY;
    }
    if (map->source && !has_clearance(grid, from, to)) {
        return INFINITY;
    }
    /* Time runs to 2 * across * down. Column borders pass at odd multiples of down, and row borders
     * at odd multiples of across. */
    const int64_t end = 2 * across * down;
    wf_cell step = wf_heading(from, to);
    wf_cell at = from;
    double sum = 0;
    double length = 0;
    for (int64_t time = 0, column = down, row = across, measured = -1;;) {
        if (measured != at.y && (measured < 0 || !grid->even)) {
            measured = at.y;
            double width = (double)across * grid->lengths[WF_ACROSS][at.y];
            double height = (double)down * grid->lengths[WF_DOWN][at.y];
            length = sqrt(width * width + height * height);
        }
        int64_t leave = column < row ? column : row;
        sum +=
            (double)((leave < end ? leave : end) - time) * length * wf_grid_value(grid, at.x, at.y);
        if (leave > end) {
            return wf_grid_cost_of_value(grid, sum / (double)end);
        }
        wf_cell next = {at.x + (column == leave) * step.x, at.y + (row == leave) * step.y};
        if (!(column == row ? wf_leg_is_open(grid, at, next)
                            : wf_grid_is_open(grid, next.x, next.y))) {
            return INFINITY;
        }
        column += column == leave ? 2 * down : 0;
        row += row == leave ? 2 * across : 0;
        time = leave;
        at = next;
    }
}

enum { TIGHTENINGS = 2 };

typedef struct line {
    const wf_map *map;
    wf_node *cells;
    double *costs; /* of the segment that ends at each cell */
    size_t count;
} line;

/* Whether one segment can stand for all from `first` to `last`; if so, gives its cost. */
static bool can_cut(const line *route, size_t first, size_t last, double *cost) {
    const wf_grid *grid = &route->map->grid;
    double direct = segment_cost(route->map, wf_cell_of(grid, route->cells[first]),
                                 wf_cell_of(grid, route->cells[last]));
    double replaced = 0;
    for (size_t i = first + 1; direct < INFINITY && i <= last; i++) {
        replaced += route->costs[i];
    }
    bool can = direct <= replaced * (1 + 1e-13);
    *cost = can ? wf_min(direct, replaced) : *cost;
    return can;
}

/* A far point that `first` can cut to, by doubling and then halving the reach. */
static size_t far_cut(const line *route, size_t first, double *cost) {
    size_t good = first + 1;
    size_t bad = route->count;
    *cost = route->costs[good];
    for (bool growing = true; good + 1 < bad;) {
        size_t next = growing ? good + (good - first) : (good + bad) / 2;
        next = next < bad ? next : bad - 1;
        if (can_cut(route, first, next, cost)) {
            good = next;
        } else {
            bad = next;
            growing = false;
        }
    }
    return good;
}

/* False if nothing could be cut. */
static bool cut_once(line *route) {
    size_t kept = 1;
    for (size_t first = 0; first + 1 < route->count; kept++) {
        double cost = 0;
        first = far_cut(route, first, &cost);
        route->cells[kept] = route->cells[first];
        route->costs[kept] = cost;
    }
    bool cut = kept < route->count;
    route->count = kept;
    return cut;
}

/* Moves a corner by an offset, if that makes its two segments cheaper. */
static void shift_corner(line *route, size_t corner, int dx, int dy) {
    const wf_grid *grid = &route->map->grid;
    wf_cell at = wf_cell_of(grid, route->cells[corner]);
    at = (wf_cell){at.x + dx, at.y + dy};
    if (!wf_grid_is_open(grid, at.x, at.y)) {
        return;
    }
    double *costs = &route->costs[corner];
    double limit = (costs[0] + costs[1]) * (1 - 1e-9);
    double in = segment_cost(route->map, wf_cell_of(grid, route->cells[corner - 1]), at);
    double out =
        in < limit ? segment_cost(route->map, at, wf_cell_of(grid, route->cells[corner + 1])) : 0;
    if (in + out < limit) {
        route->cells[corner] = wf_node_of(grid, at.x, at.y);
        costs[0] = in;
        costs[1] = out;
    }
}

/* Slides each corner along its two segments in ever smaller strides, and then a cell any way. */
static void tighten(line *route) {
    const wf_grid *grid = &route->map->grid;
    for (size_t corner = 1; corner + 1 < route->count; corner++) {
        for (size_t other = corner - 1; other <= corner + 1; other += 2) {
            wf_cell from = wf_cell_of(grid, route->cells[corner]);
            wf_cell to = wf_cell_of(grid, route->cells[other]);
            for (int dx = (to.x - from.x) / 2, dy = (to.y - from.y) / 2; dx || dy;
                 dx /= 2, dy /= 2) {
                shift_corner(route, corner, dx, dy);
            }
        }
        for (int move = 0; move < WF_MOVES; move++) {
            shift_corner(route, corner, wf_move_x[move], wf_move_y[move]);
        }
    }
}

bool wf_smooth(const wf_map *map, wf_node *cells, size_t *count, double *cost) {
    line route = {map, cells, wf_allocate(*count, sizeof(double)), *count};
    if (!route.costs) {
        return false;
    }
    const wf_grid *grid = &map->grid;
    for (size_t i = 1; i < route.count; i++) {
        route.costs[i] =
            wf_leg_cost(grid, wf_cell_of(grid, cells[i - 1]), wf_cell_of(grid, cells[i]));
    }
    if (route.count > 2 && can_cut(&route, 0, route.count - 1, &route.costs[1])) {
        cells[1] = cells[route.count - 1];
        route.count = 2;
    }
    for (int round = 0; round <= TIGHTENINGS; round++) {
        if (round) {
            tighten(&route);
        }
        while (cut_once(&route)) {
        }
    }
    double sum = 0;
    for (size_t i = 1; i < route.count; i++) {
        sum += route.costs[i];
    }
    *cost = wf_min(sum, *cost);
    *count = route.count;
    wf_free(route.costs);
    return true;
}
