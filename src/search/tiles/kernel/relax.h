/* The tile kernel, for the `lanes` type and the `after_step` of the file that includes this.
 *
 * A sweep goes through the rows in turn and lowers each from the three cells before it, so it
 * follows every route within 45 degrees of its heading. Sweeps down and up alternate with the same
 * two on the transposed tile until nothing changes. Then every step within the tile has been
 * relaxed, whatever the order, so the result does not depend on the width of a vector. */
#ifndef WF_SEARCH_TILES_KERNEL_RELAX_H
#define WF_SEARCH_TILES_KERNEL_RELAX_H

#include "search/tiles/kernel/weights.h"

enum { LAST = WF_TILE - 1 };

/* A tile seen by rows, or transposed. Its end 0 is the first row, and end 1 the last. */
typedef struct view {
    lanes *cells;
    lane beyond[2][RIM];   /* the neighbours' cells along each end, from lane -1 */
    const gap *towards[2]; /* the weights of steps towards each end */
    gap gaps[2][GAPS];
} view;

/* The steps between the row at an end and the cells beyond it: to lane x - 1, x and x + 1. */
typedef struct crossing {
    const lanes *weights[3];
} crossing;

WF_INLINE crossing crossing_at(const gap *gaps, int end) {
    return end ? (crossing){{gaps[LAST_SHIFTED].rising, gaps[LAST_GAP].straight,
                             gaps[LAST_GAP].falling}}
               : (crossing){{gaps[FIRST_SHIFTED].falling, gaps[0].straight, gaps[0].rising}};
}

static void gather_surroundings(const wf_visit *visit, view *rows, view *columns) {
    const lane *around[WF_MOVES];
    for (int move = 0; move < WF_MOVES; move++) {
        around[move] = visit->around[move];
    }
    const int last_row = LAST * WF_TILE;
    memcpy(&rows->beyond[0][1], around[WF_NORTH] + last_row, WF_TILE * sizeof(lane));
    memcpy(&rows->beyond[1][1], around[WF_SOUTH], WF_TILE * sizeof(lane));
    rows->beyond[1][RIM - 1] = around[WF_SOUTH_EAST][0];
    rows->beyond[1][0] = around[WF_SOUTH_WEST][LAST];
    rows->beyond[0][0] = around[WF_NORTH_WEST][last_row + LAST];
    rows->beyond[0][RIM - 1] = around[WF_NORTH_EAST][last_row];
    for (int i = 0, first = 0; i < WF_TILE; i++, first += WF_TILE) {
        columns->beyond[0][i + 1] = around[WF_WEST][first + LAST];
        columns->beyond[1][i + 1] = around[WF_EAST][first];
    }
    for (int end = 0; end < 2; end++) {
        columns->beyond[end][0] = columns->beyond[end][RIM - 1] = UNREACHED;
    }
}

/* True if the tile is featureless: plain, and without a wall. */
static bool weigh_views(const wf_visit *visit, view views[2]) {
    const wf_grid *grid = visit->grid;
    bool mean = grid->options.step == WF_STEP_MEAN || grid->store == WF_STORE_NONE;
    for (int i = 0; i < 2; i++) {
        views[i].towards[0] = views[i].gaps[0];
        views[i].towards[1] = views[i].gaps[!mean];
    }
    uint32_t open[RIM];
    bool no_walls = read_bits(&grid->open, visit->x, visit->y, open);
    if (wf_grid_is_plain(grid)) {
        weigh_plain_gaps(grid, open, false, views[0].gaps[0]);
        if (no_walls && grid->square) {
            views[1].towards[0] = views[1].towards[1] = views[0].gaps[0];
            return true;
        }
        read_bits(&grid->columns, visit->y, visit->x, open);
        weigh_plain_gaps(grid, open, true, views[1].gaps[0]);
        return false;
    }
    tile_values values[2];
    load_tile(visit, open, values);
    wf_corners corners = no_walls ? WF_CORNERS_ALWAYS : grid->options.corners;
    for (int by_columns = 0; by_columns < 2; by_columns++) {
        for (int end = 0; end <= !mean; end++) {
            payer who = mean ? PAY_BOTH : end != visit->reverse ? PAY_LOWER : PAY_UPPER;
            weigh_gaps(visit, &values[by_columns], by_columns, who, corners,
                       views[by_columns].gaps[end]);
        }
    }
    return false;
}

/* Lowers the rows at both ends from the neighbours. True if anything changed. */
WF_INLINE bool pull(view *tile, bool slants) {
    wf_i64s changed = {0};
    for (int end = 0; end < 2; end++) {
        crossing inward = crossing_at(tile->towards[!end], end);
        lanes *row = &tile->cells[(ptrdiff_t)end * LAST * ROW];
        for (int i = 0; i < ROW; i++) {
            lanes least = row[i];
            for (int k = !slants; k <= 1 + slants; k++) {
                lanes outside = load(&tile->beyond[end][i * LANES + k]);
                least = lanes_min(least, after_step(outside, inward.weights[k][i]));
            }
            changed |= (wf_i64s)least ^ (wf_i64s)row[i];
            row[i] = least;
        }
    }
    return wf_any(changed);
}

/* Lowers `row` from `previous`, which it then replaces. Gives the bits that changed. */
WF_INLINE wf_i64s lower_row(lanes previous[ROW], lanes *row, const gap *steps, bool down,
                            bool slants) {
    const lanes *rightward = down ? steps->falling : steps->rising;
    const lanes *leftward = down ? steps->rising : steps->falling;
    wf_i64s changed = {0};
    lanes from_left = all(UNREACHED);
#pragma GCC unroll 8
    for (int i = 0; i < ROW; i++) {
        lanes least = lanes_min(row[i], after_step(previous[i], steps->straight[i]));
        if (slants) {
            lanes next = i + 1 < ROW ? previous[i + 1] : all(UNREACHED);
            lanes going_right = after_step(previous[i], rightward[i]);
            least =
                lanes_min(least, lanes_min(from_before(from_left, going_right),
                                           after_step(from_after(previous[i], next), leftward[i])));
            from_left = going_right;
        }
        changed |= (wf_i64s)least ^ (wf_i64s)row[i];
        previous[i] = row[i] = least;
    }
    return changed;
}

/* Sweeps down and up at once: each row waits for the one before it, and two chains of that keep the
 * processor busier than one. True if anything changed. */
WF_INLINE bool sweep(view *tile, bool slants) {
    const gap *upward = tile->towards[0];
    const gap *downward = tile->towards[1];
    lanes *cells = tile->cells;
    lanes above[ROW];
    lanes below[ROW];
    for (int i = 0; i < ROW; i++) {
        above[i] = cells[i];
        below[i] = cells[LAST * ROW + i];
    }
    wf_i64s changed = {0};
    for (ptrdiff_t row = 1; row < WF_TILE; row++) {
        changed |= lower_row(above, &cells[row * ROW], &downward[row], true, slants);
        changed |=
            lower_row(below, &cells[(LAST - row) * ROW], &upward[WF_TILE - row], false, slants);
    }
    return wf_any(changed);
}

/* A sweep can leave a step of its own view to relax only after a sharp turn. With square cells a
 * step across is never worse than such a turn, so only the other view has to follow a change. In a
 * featureless tile no route needs more than one sweep of each. */
WF_INLINE void settle(const wf_visit *visit, view views[2], bool featureless, bool slants) {
    const int after_change = visit->grid->square ? 1 : 2;
    int sweeps_due = pull(&views[0], slants) || visit->stirred ? 2 : 0;
    for (int turn = 0; turn < 2 || sweeps_due; turn++) {
        view *tile = &views[turn % 2];
        bool pulled = turn == 1 && pull(tile, slants);
        sweeps_due = pulled ? 2 : sweeps_due;
        bool changed = sweeps_due && sweep(tile, slants);
        sweeps_due = changed && !featureless ? after_change : sweeps_due - (sweeps_due > 0);
        if (turn == 0 || changed || pulled) {
            transpose(tile->cells, views[!(turn % 2)].cells, ROW);
        }
    }
}

/* The heuristic towards `box` along one end of the tile. */
WF_INLINE void estimate_end(const wf_visit *visit, wf_box box, bool by_columns, int end,
                            double estimates[WF_TILE]) {
    for (int i = 0; i < WF_TILE; i++) {
        int x = visit->x + (by_columns ? end * LAST : i);
        int y = visit->y + (by_columns ? i : end * LAST);
        estimates[i] = wf_grid_estimate_boxes(visit->grid, wf_box_of(x, y), box);
    }
}

WF_INLINE void find_estimates(const wf_visit *visit, bool by_columns, int end,
                              double estimates[WF_TILE]) {
    if (!visit->target->is_set) {
        memset(estimates, 0, WF_TILE * sizeof *estimates);
        return;
    }
    estimate_end(visit, visit->target->box, by_columns, end, estimates);
    const wf_tile_guide *guide = visit->guide;
    if (guide) {
        double back[WF_TILE];
        estimate_end(visit, guide->target, by_columns, end, back);
        for (int i = 0; i < WF_TILE; i++) {
            int cell = by_columns ? i * WF_TILE + end * LAST : end * LAST * WF_TILE + i;
            estimates[i] = wf_max(estimates[i], wf_min(guide->cells[cell], guide->reach - back[i]));
        }
    }
}

/* Sets the key of the neighbour beyond an end and, by rows, of the two at its corners. */
WF_INLINE void find_keys(wf_visit *visit, view *tile, bool by_columns, int end, bool slants) {
    static const int sides[2][2] = {{WF_NORTH, WF_SOUTH}, {WF_WEST, WF_EAST}};
    static const int corners[2][2] = {{WF_NORTH_WEST, WF_NORTH_EAST},
                                      {WF_SOUTH_WEST, WF_SOUTH_EAST}};
    crossing outward = crossing_at(tile->towards[end], end);
    const lanes *row = &tile->cells[(ptrdiff_t)end * LAST * ROW];
    const lane *beyond = tile->beyond[end];
    const lanes first_lane = from_before(all(UNREACHED), all(0));
    const lanes last_lane = from_after(all(0), all(UNREACHED));
    union {
        lanes vectors[ROW];
        lane cells[WF_TILE];
    } lowering;
    wf_i64s any = {0};
    for (int i = 0; i < ROW; i++) {
        wf_i64s lowers = {0};
        for (int k = !slants; k <= 1 + slants; k++) {
            lanes outside = load(&beyond[i * LANES + k]);
            wf_i64s lower =
                (wf_i64s)(lanes_min(after_step(row[i], outward.weights[k][i]), outside) != outside);
            lower &= k == 0 && i == 0 ? (wf_i64s)(first_lane == 0) : lower;
            lower &= k == 2 && i == ROW - 1 ? (wf_i64s)(last_lane == 0) : lower;
            lowers |= lower;
        }
        lowering.vectors[i] = wf_select(lowers, row[i], all(UNREACHED));
        any |= lowers;
    }
    lane left = row[0][0];
    lane right = row[ROW - 1][LANES - 1];
    bool corner = slants && !by_columns;
    bool to_left = corner && after_step(row[0], outward.weights[0][0])[0] < beyond[0];
    bool to_right = corner && after_step(row[ROW - 1], outward.weights[2][ROW - 1])[LANES - 1] <
                                  beyond[RIM - 1];
    if (!wf_any(any) && !to_left && !to_right) {
        return;
    }
    double estimates[WF_TILE];
    find_estimates(visit, by_columns, end, estimates);
    if (corner) {
        visit->keys[corners[end][0]] = to_left ? lane_weight(left) + estimates[0] : INFINITY;
        visit->keys[corners[end][1]] = to_right ? lane_weight(right) + estimates[LAST] : INFINITY;
    }
    for (int i = 0; i < WF_TILE; i++) {
        estimates[i] += lane_weight(lowering.cells[i]);
    }
    wf_f64s least = wf_f64_load(estimates);
    for (int i = WF_F64_LANES; i < WF_TILE; i += WF_F64_LANES) {
        least = wf_f64_min(least, wf_f64_load(estimates + i));
    }
    visit->keys[sides[by_columns][end]] = wf_f64_least(least);
}

WF_INLINE void settle_and_wake(wf_visit *visit, view views[2], bool featureless, bool slants) {
    settle(visit, views, featureless, slants);
    for (int move = 0; move < WF_MOVES; move++) {
        visit->keys[move] = INFINITY;
    }
    find_keys(visit, &views[0], false, 0, slants);
    find_keys(visit, &views[0], false, 1, slants);
    find_keys(visit, &views[1], true, 0, slants);
    find_keys(visit, &views[1], true, 1, slants);
}

static bool relax(wf_visit *visit) {
    lanes transposed[WF_TILE * ROW];
    view views[2];
    views[0].cells = visit->cells;
    views[1].cells = transposed;
    gather_surroundings(visit, &views[0], &views[1]);
    bool featureless = weigh_views(visit, views);
    if (visit->grid->options.moves == 8) {
        settle_and_wake(visit, views, featureless, true);
    } else {
        settle_and_wake(visit, views, featureless, false);
    }
    return has_room(visit->grid, visit->cells);
}

static void clear(void *cells) {
    for (int i = 0; i < WF_TILE * ROW; i++) {
        ((lanes *)cells)[i] = all(UNREACHED);
    }
}

static void read_weights(const void *cells, double *restrict weights) {
    for (int i = 0; i < WF_TILE_CELLS; i++) {
        weights[i] = lane_weight(((const lane *)cells)[i]);
    }
}

static void read_costs(const void *cells, const wf_scale *scale, double bound, size_t stride,
                       double *restrict costs) {
    const wf_scale copy = *scale; /* or the loop is not vectorised */
    for (const lane *row = cells, *end = row + WF_TILE_CELLS; row < end;
         row += WF_TILE, costs += stride) {
#pragma GCC unroll 1
        for (int i = 0; i < WF_TILE; i++) {
            double weight = lane_weight(row[i]);
            costs[i] = wf_scale_cost(&copy, weight < bound ? weight : INFINITY);
        }
    }
}

#endif
