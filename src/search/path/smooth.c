/* Any-angle smoothing. All geometry is in whole numbers, so a segment that grazes a corner is
 * judged exactly. */
#include "search/path/smooth.h"

#include "base/elementary.h"
#include "base/memory.h"
#include "map/arcs.h"
#include "map/steps/legs.h"

/* A straight line between two cells' centres. Its end may lie beyond a joined edge. */
typedef struct segment {
    wf_cell from;
    wf_cell step; /* the signs of its way */
    int64_t across;
    int64_t down;
} segment;

static bool row_is_open(const wf_grid *grid, int first, int last, int y) {
    wf_box pieces[4] = {{first, y, last, y}};
    int count = grid->steps.wraps ? wf_fold_box(grid, pieces[0], pieces) : 1;
    bool open = true;
    for (int i = 0; open && i < count; i++) {
        open = wf_bits_all(&grid->open, pieces[i].x0, pieces[i].x1, pieces[i].y0);
    }
    return open;
}

/* Whether every cell whose centre is less than a cell away, along both axes, is passable. The
 * segment then stays between centres that are clear of every wall, and so is as clear itself. */
static bool has_clearance(const wf_grid *grid, segment way) {
    for (int64_t row = 0; row <= way.down; row++) {
        int64_t first = row ? (row - 1) * way.across / way.down : 0;
        int64_t last =
            row < way.down ? ((row + 1) * way.across + way.down - 1) / way.down : way.across;
        int ends[2] = {way.from.x + way.step.x * (int)first, way.from.x + way.step.x * (int)last};
        if (!row_is_open(grid, ends[way.step.x < 0], ends[way.step.x > 0],
                         way.from.y + way.step.y * (int)row)) {
            return false;
        }
    }
    return true;
}

/* The segment's whole length, if all rows were like row y. */
static double length_in_row(const wf_grid *grid, segment way, int y) {
    return wf_hypotenuse((double)way.across * grid->steps.lengths[WF_ACROSS][y],
                         (double)way.down * grid->steps.lengths[WF_DOWN][y]);
}

/* The cost of the cells along a segment, by its length in each; infinity if it is not legal. Where
 * it passes through a corner, it must be a legal diagonal step. */
static double cost_along(const wf_grid *grid, segment way) {
    /* Time runs to 2 * across * down. Column borders pass at odd multiples of down, and row borders
     * at odd multiples of across. */
    const int64_t end = 2 * way.across * way.down;
    const wf_stretch diagonal = {wf_move_by(grid, way.step), 1};
    wf_cell at = way.from;
    double length = length_in_row(grid, way, at.y);
    double sum = 0;
    for (int64_t time = 0, column = way.down, row = way.across;;) {
        int64_t leave = column < row ? column : row;
        sum += (double)((leave < end ? leave : end) - time) * length * wf_grid_value(grid, at);
        if (leave > end) {
            return wf_grid_cost_of_value(grid, sum / (double)end);
        }
        wf_cell next = {at.x + (column == leave) * way.step.x, at.y + (row == leave) * way.step.y};
        if (grid->steps.wraps) {
            next = wf_fold(grid, next);
        }
        if (!(column == row ? wf_leg_is_open(grid, at, diagonal) : wf_grid_is_open(grid, next))) {
            return INFINITY;
        }
        if (row == leave && !grid->steps.even) {
            length = length_in_row(grid, way, next.y);
        }
        column += column == leave ? 2 * way.down : 0;
        row += row == leave ? 2 * way.across : 0;
        time = leave;
        at = next;
    }
}

/* One that runs in the direction of a move is a leg, and costs what its steps do. */
static double segment_cost(const wf_map *map, wf_cell from, wf_cell to) {
    const wf_grid *grid = &map->grid;
    wf_cell offset = wf_cell_offset(grid, from, to);
    wf_stretch leg = wf_leg_by(grid, offset);
    segment way = {from, {wf_sign(offset.x), wf_sign(offset.y)}, abs(offset.x), abs(offset.y)};
    if (map->source && leg.move >= WF_COMPASS && !has_clearance(grid, way)) {
        return INFINITY;
    }
    if (leg.move == WF_NO_MOVE) {
        return cost_along(grid, way);
    }
    return wf_leg_is_open(grid, from, leg) ? wf_leg_cost(grid, from, leg) : INFINITY;
}

/* A corner moves only for a gain of this share, which rounding cannot feign. */
static const double least_gain = 1e-9;

/* Rounds of moving the corners. Each costs as much as the cutting, and gains less than the last. */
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
    bool can = direct <= replaced * (1 + WF_SUM_ROUNDING);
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
static void shift_corner(line *route, size_t corner, wf_cell offset) {
    const wf_grid *grid = &route->map->grid;
    wf_cell at = wf_fold(grid, wf_cell_plus(wf_cell_of(grid, route->cells[corner]), offset));
    if (!wf_grid_holds(grid, at) || !wf_grid_is_open(grid, at)) {
        return;
    }
    double *costs = &route->costs[corner];
    double limit = (costs[0] + costs[1]) * (1 - least_gain);
    double in = segment_cost(route->map, wf_cell_of(grid, route->cells[corner - 1]), at);
    double out =
        in < limit ? segment_cost(route->map, at, wf_cell_of(grid, route->cells[corner + 1])) : 0;
    if (in + out < limit) {
        route->cells[corner] = wf_node_of(grid, at);
        costs[0] = in;
        costs[1] = out;
    }
}

/* Slides each corner along its two segments in ever smaller strides, and then a cell any way. */
static void tighten(line *route) {
    const wf_grid *grid = &route->map->grid;
    for (size_t corner = 1; corner + 1 < route->count; corner++) {
        for (size_t other = corner - 1; other <= corner + 1; other += 2) {
            wf_cell way = wf_cell_offset(grid, wf_cell_of(grid, route->cells[corner]),
                                         wf_cell_of(grid, route->cells[other]));
            for (int dx = way.x / 2, dy = way.y / 2; dx || dy; dx /= 2, dy /= 2) {
                shift_corner(route, corner, (wf_cell){dx, dy});
            }
        }
        for (int move = 0; move < WF_COMPASS; move++) {
            shift_corner(route, corner, wf_moves[move].to);
        }
    }
}

bool wf_smooth(const wf_map *map, wf_node *cells, size_t *count, double *cost) {
    line route = {map, cells, wf_allocate(*count, sizeof(double)), *count};
    if (!route.costs) {
        return false;
    }
    for (size_t i = 1; i < route.count; i++) {
        route.costs[i] = wf_map_step_cost(map, cells[i - 1], cells[i]);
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
