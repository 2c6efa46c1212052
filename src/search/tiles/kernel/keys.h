/* The keys of the neighbours that a settled tile has something to offer. */
#ifndef WF_SEARCH_TILES_KERNEL_KEYS_H
#define WF_SEARCH_TILES_KERNEL_KEYS_H

#include "search/tiles/kernel/view.h"

/* The heuristic towards `box` along one row of a view. */
WF_INLINE void estimate_line(const wf_visit *visit, wf_box box, bool transposed, int line,
                             double estimates[WF_TILE]) {
    const wf_grid *grid = visit->grid;
    for (int i = 0; i < WF_TILE; i++) {
        wf_cell at =
            wf_cell_plus(visit->corner, (wf_cell){transposed ? line : i, transposed ? i : line});
        estimates[i] = wf_estimate_gap(&grid->steps, wf_grid_gap(grid, wf_box_of(at), box), RADIUS);
    }
}

WF_INLINE void find_estimates(const wf_visit *visit, bool transposed, int line,
                              double estimates[WF_TILE]) {
    if (!visit->target->is_set) {
        memset(estimates, 0, WF_TILE * sizeof *estimates);
        return;
    }
    estimate_line(visit, visit->target->box, transposed, line, estimates);
    const wf_tile_guide *guide = visit->guide;
    if (guide) {
        double back[WF_TILE];
        estimate_line(visit, guide->target, transposed, line, back);
        for (int i = 0; i < WF_TILE; i++) {
            int cell = transposed ? i * WF_TILE + line : line * WF_TILE + i;
            estimates[i] = wf_max(estimates[i], wf_min(guide->cells[cell], guide->reach - back[i]));
        }
    }
}

/* The cells of one row that would lower a cell beyond its end, by the tile that holds that. */
typedef struct offers {
    wf_i64s to_side[ROW];
    wf_i64s to_corner[2]; /* from the first vector, and from the last */
} offers;

#define LANE_NUMBER(i, unused) (i)

/* Adds the steps of one move from vector i. */
WF_INLINE void note_offers(offers *found, wf_i64s lowers, int i, int shift) {
    const lanes numbers = {EACH_LANE(LANE_NUMBER, )};
    wf_i64s past_side = {0};
    if (i == 0 && shift < 0) {
        past_side = (wf_i64s)(numbers < (lane)-shift);
        found->to_corner[0] |= lowers & past_side;
    } else if (i == ROW - 1 && shift > 0) {
        past_side = (wf_i64s)(numbers >= (lane)(LANES - shift));
        found->to_corner[1] |= lowers & past_side;
    }
    found->to_side[i] |= lowers & ~past_side;
}

WF_INLINE offers find_offers(const view *tile, int end, int depth, int moves) {
    const lanes *row = row_at(tile, end, depth);
    offers found = {0};
#pragma GCC unroll 8
    for (int i = 0; i < ROW; i++) {
#pragma GCC unroll 16
        for (int move = 0; move < moves; move++) {
            if (wf_moves[move].to.y > depth) {
                lanes weight = tile->towards[end]->crossing[end][pair_of(move)][depth][i];
                lanes now = outside(tile, end, move, depth, i);
                wf_i64s lowers = (wf_i64s)(lanes_min(after_step(row[i], weight), now) != now);
                note_offers(&found, lowers, i, outward_shift(end, move));
            }
        }
    }
    return found;
}

WF_INLINE void lower_key(wf_visit *visit, int neighbour, double key) {
    visit->keys[neighbour] = wf_min(visit->keys[neighbour], key);
}

WF_INLINE void lower_corner_keys(wf_visit *visit, const lanes *row, const offers *found, int end,
                                 const double estimates[WF_TILE]) {
    lanes left = wf_select(found->to_corner[0], row[0], all(UNREACHED));
    lanes right = wf_select(found->to_corner[1], row[ROW - 1], all(UNREACHED));
    for (int i = 0; i < RADIUS; i++) {
        lower_key(visit, corner_tiles[end][0], lane_weight(left[i]) + estimates[i]);
        lower_key(visit, corner_tiles[end][1],
                  lane_weight(right[LANES - 1 - i]) + estimates[LAST - i]);
    }
}

/* Lowers the key of the neighbour beyond an end and, by rows, of the two at its corners. */
WF_INLINE void find_keys_of_row(wf_visit *visit, const view *tile, bool transposed, int end,
                                int depth, int moves) {
    const lanes *row = row_at(tile, end, depth);
    offers found = find_offers(tile, end, depth, moves);
    bool has_corners = !transposed && moves > WF_STRAIGHTS;
    union {
        lanes vectors[ROW];
        lane cells[WF_TILE];
    } offered;
    wf_i64s any = {0};
    if (has_corners) {
        any = found.to_corner[0] | found.to_corner[1];
    }
    for (int i = 0; i < ROW; i++) {
        offered.vectors[i] = wf_select(found.to_side[i], row[i], all(UNREACHED));
        any |= found.to_side[i];
    }
    if (!wf_any(any)) {
        return;
    }
    double keys[WF_TILE];
    find_estimates(visit, transposed, line_at(end, depth), keys);
    if (has_corners) {
        lower_corner_keys(visit, row, &found, end, keys);
    }
    for (int i = 0; i < WF_TILE; i++) {
        keys[i] += lane_weight(offered.cells[i]);
    }
    wf_f64s least = wf_f64_load(keys);
    for (int i = WF_F64_LANES; i < WF_TILE; i += WF_F64_LANES) {
        least = wf_f64_min(least, wf_f64_load(keys + i));
    }
    lower_key(visit, side_tiles[transposed][end], wf_f64_least(least));
}

WF_INLINE void find_keys(wf_visit *visit, const view views[2], int moves) {
    for (int neighbour = 0; neighbour < WF_COMPASS; neighbour++) {
        visit->keys[neighbour] = INFINITY;
    }
#pragma GCC unroll 2
    for (int depth = 0; depth < RADIUS; depth++) {
        find_keys_of_row(visit, &views[0], false, 0, depth, moves);
        find_keys_of_row(visit, &views[0], false, 1, depth, moves);
        find_keys_of_row(visit, &views[1], true, 0, depth, moves);
        find_keys_of_row(visit, &views[1], true, 1, depth, moves);
    }
}

#endif
