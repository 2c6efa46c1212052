/* Paths: building, pricing and straightening them. */
#include "search/path/path.h"

#include "base/memory.h"

/* Each row of a step gives two bits: the cell that it leaves or enters, and the one beside that. */
static bool slant_is_open(const wf_grid *grid, wf_cell from, wf_cell to) {
    wf_cell step = wf_heading(from, to);
    unsigned behind = step.x > 0 ? 0 : 1;
    for (int y = from.y, left = from.x - (int)behind; y != to.y; y += step.y, left += step.x) {
        unsigned near = (unsigned)wf_bits_from(&grid->open, left, y);
        unsigned far = (unsigned)wf_bits_from(&grid->open, left, y + step.y);
        if (!(far >> !behind & wf_corner_rule(grid, near >> !behind, far >> behind) & 1)) {
            return false;
        }
    }
    return true;
}

/* Where no corner is cut, each row between the ends needs three cells, which is one look a step. */
static bool wide_slant_is_open(const wf_bits *open, wf_cell from, wf_cell to) {
    wf_cell step = wf_heading(from, to);
    int x = from.x - 1 + step.x;
    for (int y = from.y + step.y; y != to.y; y += step.y, x += step.x) {
        if (~wf_bits_from(open, x, y) & 7) {
            return false;
        }
    }
    return wf_bits_get(open, from.x + step.x, from.y) && wf_bits_get(open, to.x - step.x, to.y) &&
           wf_bits_get(open, to.x, to.y);
}

bool wf_leg_is_open(const wf_grid *grid, wf_cell from, wf_cell to) {
    if (from.y == to.y) {
        return wf_bits_all(&grid->open, wf_min_int(from.x, to.x), wf_max_int(from.x, to.x), to.y);
    }
    if (from.x == to.x) {
        return wf_bits_all(&grid->columns, wf_min_int(from.y, to.y), wf_max_int(from.y, to.y),
                           to.x);
    }
    if (grid->options.corners == WF_CORNERS_NEVER && grid->options.moves == 8) {
        return wide_slant_is_open(&grid->open, from, to);
    }
    return slant_is_open(grid, from, to);
}

/* Whether a leg costs the same wherever it lies. */
static bool is_same_all_over(const wf_grid *grid) {
    return grid->even && wf_grid_is_uniform(grid);
}

double wf_leg_cost(const wf_grid *grid, wf_cell from, wf_cell to) {
    wf_cell step = wf_heading(from, to);
    int steps = wf_leg_steps(from, to);
    if (is_same_all_over(grid)) {
        return steps * wf_step_entry(grid->lengths, 0, step.x, step.y) * grid->usual_cost;
    }
    double sum = 0;
    double value = wf_grid_value(grid, from.x, from.y);
    for (wf_cell at = from; steps--; at.x += step.x, at.y += step.y) {
        double next = wf_grid_value(grid, at.x + step.x, at.y + step.y);
        sum +=
            wf_step_values(grid, value, next) * wf_step_entry(grid->lengths, at.y, step.x, step.y);
        value = next;
    }
    return wf_grid_cost_of_value(grid, sum / 2);
}

/* Adds to a grid's points, for which there is room, and gives their new count. */
WF_INLINE size_t extend(wf_cell *points, size_t count, wf_cell point) {
    if (count && wf_same_cell(points[count - 1], point)) {
        return count;
    }
    count -= count >= 2 && wf_same_cell(wf_heading(points[count - 2], points[count - 1]),
                                        wf_heading(points[count - 1], point));
    points[count] = point;
    return count + 1;
}

bool wf_path_add(const wf_map *map, wf_path *path, wf_cell point) {
    if (!wf_reserve(path->points, path->capacity, path->count + 1)) {
        return false;
    }
    if (map->kind == WF_GRID) {
        path->count = extend(path->points, path->count, point);
    } else {
        path->points[path->count++] = point;
    }
    return true;
}

bool wf_path_append(const wf_map *map, wf_path *path, const wf_path *other, size_t first) {
    /* Only the first two can lengthen a leg. */
    for (size_t end = first + 2; first < end && first < other->count; first++) {
        if (!wf_path_add(map, path, other->points[first])) {
            return false;
        }
    }
    if (first < other->count) {
        size_t rest = other->count - first;
        if (!wf_reserve(path->points, path->capacity, path->count + rest)) {
            return false;
        }
        memcpy(path->points + path->count, other->points + first, rest * sizeof *path->points);
        path->count += rest;
    }
    return true;
}

/* Whether a point is on a leg, short of its end. */
static bool is_within_leg(wf_cell from, wf_cell to, wf_cell point) {
    wf_cell step = wf_heading(from, to);
    int steps = wf_leg_steps(from, point);
    return steps < wf_leg_steps(from, to) &&
           wf_same_cell(point, (wf_cell){from.x + steps * step.x, from.y + steps * step.y});
}

bool wf_path_start_at(const wf_map *map, wf_path *path, wf_cell point) {
    wf_cell *points = path->points;
    for (size_t i = 0; i < path->count; i++) {
        if (wf_same_cell(points[i], point) || (map->kind == WF_GRID && i + 1 < path->count &&
                                               is_within_leg(points[i], points[i + 1], point))) {
            path->count -= i;
            memmove(points, points + i, path->count * sizeof *points);
            points[0] = point;
            return true;
        }
    }
    return false;
}

void wf_path_reverse(wf_path *path) {
    for (size_t i = 0; i < path->count / 2; i++) {
        wf_cell point = path->points[i];
        path->points[i] = path->points[path->count - 1 - i];
        path->points[path->count - 1 - i] = point;
    }
}

double wf_path_cost(const wf_map *map, const wf_path *path) {
    const wf_cell *points = path->points;
    double cost = 0;
    for (size_t i = 1; i < path->count; i++) {
        cost += map->kind == WF_GRID
                    ? wf_leg_cost(&map->grid, points[i - 1], points[i])
                    : wf_graph_step_cost(map, (wf_node)points[i - 1].x, (wf_node)points[i].x);
    }
    return cost;
}

double wf_path_cost_now(const wf_map *map, const wf_path *path) {
    bool open = path->count && wf_map_is_open(map, wf_node_of_point(map, path->points[0]));
    for (size_t i = 1; open && map->kind == WF_GRID && i < path->count; i++) {
        open = wf_leg_is_open(&map->grid, path->points[i - 1], path->points[i]);
    }
    return open ? wf_path_cost(map, path) : INFINITY;
}

/* Moves the bend between `from` and `to` to `other`, if that is open and costs no more. */
static bool move_bend(const wf_grid *grid, wf_cell from, wf_cell *bend, wf_cell to, wf_cell other) {
    if (other.x < 0 || other.y < 0 || other.x >= grid->width || other.y >= grid->height) {
        return false;
    }
    /* A straight leg is much quicker to check, so it goes first. */
    bool slants_first = from.x != other.x && from.y != other.y;
    if (!wf_leg_is_open(grid, slants_first ? to : from, other) ||
        !wf_leg_is_open(grid, slants_first ? from : to, other)) {
        return false;
    }
    if (!is_same_all_over(grid)) {
        double before = wf_leg_cost(grid, from, *bend) + wf_leg_cost(grid, *bend, to);
        if (wf_leg_cost(grid, from, other) + wf_leg_cost(grid, other, to) > before * (1 + 1e-13)) {
            return false;
        }
    }
    *bend = other;
    return true;
}

/* Takes two legs in the other order. */
static bool swap_legs(const wf_grid *grid, wf_cell from, wf_cell *bend, wf_cell to) {
    wf_cell other = {from.x + to.x - bend->x, from.y + to.y - bend->y};
    return move_bend(grid, from, bend, to, other);
}

/* Where a diagonal is as short as a straight step, two diagonal legs can stand for a straight one.
 */
static void flatten(const wf_grid *grid, wf_path *path) {
    wf_cell *points = path->points;
    size_t kept = 0;
    for (size_t i = 0; i < path->count; i++) {
        wf_cell next = points[i];
        if (kept >= 2) {
            wf_cell from = points[kept - 2];
            wf_cell bend = points[kept - 1];
            if (from.x != bend.x && from.y != bend.y && bend.x != next.x && bend.y != next.y &&
                (move_bend(grid, from, &bend, next, wf_elbow(from, next)) ||
                 move_bend(grid, from, &bend, next, wf_elbow(next, from)))) {
                kept = extend(points, kept - 1, bend);
            }
        }
        kept = extend(points, kept, next);
    }
    path->count = kept;
}

/* Where two legs go the same way with one between them, that one may be able to go first or last.
 * A pass leaves the legs that it has just joined alone, so that a staircase halves in each pass
 * instead of being checked again for each of its steps. */
static bool straighten_once(const wf_grid *grid, wf_path *path, size_t *count) {
    wf_cell *points = path->points;
    size_t kept = 0;
    size_t settled = 0;
    for (size_t i = 0; i < *count; i++) {
        wf_cell next = points[i];
        if (kept >= settled + 3) {
            wf_cell *last = &points[kept - 3];
            if (wf_same_cell(wf_heading(last[0], last[1]), wf_heading(last[2], next))) {
                if (swap_legs(grid, last[1], &last[2], next)) {
                    last[1] = last[2];
                    settled = --kept;
                } else if (swap_legs(grid, last[0], &last[1], last[2])) {
                    kept = extend(points, kept - 2, last[1]);
                    settled = kept;
                }
            }
        }
        kept = extend(points, kept, next);
    }
    if (kept == *count) {
        return false;
    }
    size_t rest = *count;
    *count = kept;
    for (; rest < path->count; rest++) {
        kept = extend(points, kept, points[rest]);
    }
    path->count = kept;
    return true;
}

void wf_path_straighten(const wf_map *map, wf_path *path, size_t count) {
    if (map->kind == WF_GRID && map->grid.options.diagonal == 1) {
        flatten(&map->grid, path);
    }
    count = count < path->count ? count : path->count;
    while (map->kind == WF_GRID && straighten_once(&map->grid, path, &count)) {
    }
}
