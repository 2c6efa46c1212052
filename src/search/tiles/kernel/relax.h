/* The tile kernel, for the `lanes` type, `after_step` and RADIUS of the file that includes this.
 *
 * A sweep goes through the rows in turn and lowers each from the rows before it, so it follows
 * every route within 45 degrees of its heading. Sweeps down and up alternate with the same two on
 * the transposed tile until nothing changes. Then every step within the tile has been relaxed,
 * whatever the order, so the result does not depend on the width of a vector. */
#ifndef WF_SEARCH_TILES_KERNEL_RELAX_H
#define WF_SEARCH_TILES_KERNEL_RELAX_H

#include "search/tiles/kernel/keys.h"

/* Lowers one row near an end by every step that enters there. Gives the bits that changed. */
WF_INLINE wf_i64s pull_row(view *tile, int end, int depth, int moves) {
    lanes *row = row_at(tile, end, depth);
    wf_i64s changed = {0};
    for (int i = 0; i < ROW; i++) {
        lanes least = row[i];
#pragma GCC unroll 16
        for (int move = 0; move < moves; move++) {
            if (wf_moves[move].to.y > depth) {
                lanes weight = tile->towards[!end]->crossing[end][pair_of(move)][depth][i];
                least = lanes_min(least, after_step(outside(tile, end, move, depth, i), weight));
            }
        }
        changed |= (wf_i64s)least ^ (wf_i64s)row[i];
        row[i] = least;
    }
    return changed;
}

/* Lowers both ends from the neighbours. True if anything changed. */
WF_INLINE bool pull(view *tile, int moves) {
    wf_i64s changed = {0};
#pragma GCC unroll 2
    for (int depth = 0; depth < RADIUS; depth++) {
        changed |= pull_row(tile, 0, depth, moves) | pull_row(tile, 1, depth, moves);
    }
    return wf_any(changed);
}

/* A sweep under way, with its latest rows in registers. */
typedef struct front {
    const step_weights *weights;
    bool down;
    lanes rows[RADIUS][ROW]; /* the nearest first */
} front;

/* What one move offers vector i of row y. `carry` holds its sums for the vector before. */
WF_INLINE lanes offer(const front *from, int move, ptrdiff_t y, int i, lanes *carry) {
    wf_cell to = wf_moves[move].to;
    const lanes *before = from->rows[to.y - 1];
    lanes weight = from->weights->inner[from->down ? y - to.y : y][swept_index(move)][i];
    int shift = from->down ? to.x : -to.x;
    if (shift < 0) {
        return after_step(from_after(before[i], i + 1 < ROW ? before[i + 1] : all(UNREACHED)),
                          weight);
    }
    lanes sums = after_step(before[i], weight);
    lanes offered = shift > 0 ? from_before(i > 0 ? *carry : all(UNREACHED), sums) : sums;
    *carry = sums;
    return offered;
}

/* Lowers vector i of row y from the row that is so far back. The two slanted offers are ready last,
 * and meet before they join the rest. */
WF_INLINE lanes lower_from_row(const front *from, int back, ptrdiff_t y, int i, lanes least,
                               lanes carries[MOVES], int moves) {
    lanes slanted[2];
    int count = 0;
#pragma GCC unroll 16
    for (int move = 0; move < moves; move++) {
        if (is_swept(move) && wf_moves[move].to.y == back) {
            lanes offered = offer(from, move, y, i, &carries[move]);
            if (wf_moves[move].to.x == 0) {
                least = lanes_min(least, offered);
            } else {
                slanted[count++] = offered;
            }
        }
    }
    if (count == 2) {
        least = lanes_min(least, lanes_min(slanted[0], slanted[1]));
    }
    return least;
}

/* Lowers the row that is `done` rows into a sweep. Gives the bits that changed. */
WF_INLINE wf_i64s lower_row(front *from, lanes *cells, ptrdiff_t done, int moves) {
    const ptrdiff_t y = from->down ? done : LAST - done;
    lanes *row = &cells[y * ROW];
    lanes carries[MOVES];
    wf_i64s changed = {0};
#pragma GCC unroll 8
    for (int i = 0; i < ROW; i++) {
        lanes least = row[i];
        /* The further rows go first, as they have been ready for longer. */
#pragma GCC unroll 2
        for (int back = RADIUS; back > 0; back--) {
            if (back <= done) {
                least = lower_from_row(from, back, y, i, least, carries, moves);
            }
        }
        changed |= (wf_i64s)least ^ (wf_i64s)row[i];
        from->rows[RADIUS - 1][i] = from->rows[0][i];
        from->rows[0][i] = row[i] = least;
    }
    return changed;
}

/* Sweeps down and up at once: each row waits for the one before it, and two chains of that keep the
 * processor busier than one. True if anything changed. */
WF_INLINE bool sweep(view *tile, int moves) {
    lanes *cells = tile->cells;
    front down = {.weights = tile->towards[1], .down = true};
    front up = {.weights = tile->towards[0], .down = false};
    for (int i = 0; i < ROW; i++) {
        down.rows[0][i] = cells[i];
        up.rows[0][i] = cells[LAST * ROW + i];
    }
    wf_i64s changed = {0};
    for (ptrdiff_t done = 1; done < WF_TILE; done++) {
        changed |= lower_row(&down, cells, done, moves);
        changed |= lower_row(&up, cells, done, moves);
    }
    return wf_any(changed);
}

/* A tile is settled when a sweep of each view has changed nothing. Two shortcuts hold for the
 * compass moves on level, square cells. A sweep can leave a step of its own view to relax only
 * after a sharp turn, and a step across is never worse than that, so only the other view has to
 * follow a change. And in a featureless tile no route needs more than one sweep of each. */
WF_INLINE void settle(const wf_visit *visit, view views[2], bool featureless, int moves) {
    const bool shortcuts = RADIUS == 1 && !SLOPED && visit->grid->steps.square;
    int sweeps_due = pull(&views[0], moves) || visit->stirred ? 2 : 0;
    for (int turn = 0; turn < 2 || sweeps_due; turn++) {
        view *tile = &views[turn % 2];
        bool pulled = turn == 1 && pull(tile, moves);
        if (pulled) {
            sweeps_due = 2;
        }
        bool changed = sweeps_due && sweep(tile, moves);
        if (changed && !(shortcuts && featureless)) {
            sweeps_due = shortcuts ? 1 : 2;
        } else if (sweeps_due) {
            sweeps_due--;
        }
        if (turn == 0 || changed || pulled) {
            transpose(tile->cells, views[!(turn % 2)].cells, ROW);
        }
    }
}

static bool relax(wf_visit *visit) {
    assert(visit->grid->steps.radius == RADIUS);
    lanes transposed[WF_TILE * ROW];
    view views[2];
    views[0].cells = visit->cells;
    views[1].cells = transposed;
    gather_surroundings(visit, views);
    bool featureless = weigh_views(visit, views);
    if (has_only_straights(&visit->grid->steps)) {
        settle(visit, views, featureless, WF_STRAIGHTS);
        find_keys(visit, views, WF_STRAIGHTS);
    } else {
        settle(visit, views, featureless, MOVES);
        find_keys(visit, views, MOVES);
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
