/* Single steps on a grid, by the rules of moves.h. */
#ifndef WF_MAP_STEPS_STEP_H
#define WF_MAP_STEPS_STEP_H

#include "map/grid/grid.h"

#include <assert.h>

/* One step: its move, and the cells that it depends on. */
typedef struct wf_stencil {
    const wf_move *move;
    wf_cell from;
    wf_cell to;
    wf_cell via[2];
    int row; /* its entry in the tables of lengths and factors */
} wf_stencil;

/* A step in the plane of the grid, where all beyond the edges is wall. */
WF_INLINE wf_stencil wf_stencil_at(wf_cell at, int index) {
    const wf_move *move = &wf_moves[index];
    return (wf_stencil){move,
                        at,
                        wf_cell_plus(at, move->to),
                        {wf_cell_plus(at, move->via[0]), wf_cell_plus(at, move->via[1])},
                        at.y + wf_min_int(move->to.y, 0)};
}

/* A step that may cross a joined edge. */
WF_INLINE wf_stencil wf_folded_stencil_at(const wf_grid *grid, wf_cell at, int index) {
    wf_stencil step = wf_stencil_at(at, index);
    step.to = wf_fold(grid, step.to);
    step.via[0] = wf_fold(grid, step.via[0]);
    step.via[1] = wf_fold(grid, step.via[1]);
    return step;
}

WF_INLINE bool wf_step_is_legal(const wf_grid *grid, wf_stencil step) {
    return wf_move_is_legal(step.move, grid->steps.corners, wf_grid_is_open(grid, step.from),
                            wf_grid_is_open(grid, step.to), wf_grid_is_open(grid, step.via[0]),
                            wf_grid_is_open(grid, step.via[1]));
}

/* The sum of the values that a legal step pays for, given those of the cells that it leaves and
 * enters. */
WF_INLINE double wf_step_paid(const wf_grid *grid, wf_stencil step, double from, double to) {
    return WF_PAID(step.move, grid->steps.pricing, from, to, wf_grid_value(grid, step.via[0]),
                   wf_grid_value(grid, step.via[1]));
}

/* The weight of a legal step or, in reverse, of the opposite one: unrounded, on level ground. */
WF_INLINE double wf_level_weight(const wf_grid *grid, wf_stencil step, bool reverse) {
    double factor = grid->steps.factors[step.move->span][step.row];
    double here = wf_grid_value(grid, step.from);
    double there = wf_grid_value(grid, step.to);
    return wf_step_paid(grid, step, reverse ? there : here, reverse ? here : there) * factor;
}

/* What the grid's slope makes of a step's price on level ground, by slope.h. `per_cost` is the
 * price of a cost of 1. Infinity if the slope bars the step, which still counts as legal. */
double wf_sloped_price(const wf_grid *grid, wf_cell from, wf_cell to, double length, double level,
                       double per_cost);

/* The weight of a legal step or, in reverse, of the opposite one. */
WF_INLINE double wf_step_weight(const wf_grid *grid, wf_stencil step, bool reverse) {
    double weight = wf_level_weight(grid, step, reverse);
    if (grid->steps.slope) {
        weight = wf_sloped_price(grid, reverse ? step.to : step.from, reverse ? step.from : step.to,
                                 grid->steps.lengths[step.move->span][step.row], weight,
                                 grid->steps.per_cost);
    }
    return wf_weigh(weight);
}

/* wf_weigh_moves, on a grid that has a slope. */
void wf_weigh_sloped_moves(const wf_grid *grid, wf_cell at, int count, bool reverse,
                           double *weights);

WF_INLINE void wf_weigh_each_move(const wf_grid *grid, wf_cell at, int count, bool reverse,
                                  double *restrict weights) {
#pragma GCC unroll 16
    for (int move = 0; move < count; move++) {
        weights[move] = wf_weigh(wf_level_weight(grid, wf_stencil_at(at, move), reverse));
    }
}

/* The weights of the first moves from a cell; those of illegal ones mean nothing. `count` and
 * `plain` are constants. */
WF_INLINE void wf_weigh_moves(const wf_grid *grid, wf_cell at, int count, bool reverse, bool plain,
                              double *restrict weights) {
    if (plain) {
#pragma GCC unroll 16
        for (int move = 0; move < count; move++) {
            weights[move] = grid->steps.plain[wf_moves[move].span];
        }
        return;
    }
    if (grid->steps.slope) {
        wf_weigh_sloped_moves(grid, at, count, reverse, weights);
        return;
    }
    /* The commonest grids get a copy in which their store and pricing are known. */
    // NOLINTBEGIN(bugprone-branch-clone)
    if (grid->steps.pricing == WF_STEP_MEAN && grid->store == WF_STORE_LEVELS) {
        wf_weigh_each_move(grid, at, count, false, weights);
    } else if (grid->steps.pricing == WF_STEP_MEAN && grid->store == WF_STORE_REALS) {
        wf_weigh_each_move(grid, at, count, false, weights);
    } else {
        wf_weigh_each_move(grid, at, count, reverse, weights);
    }
    // NOLINTEND(bugprone-branch-clone)
}

/* The cells that have a step with a cell of the box in its stencil, as wf_grid_around has them. */
WF_INLINE wf_box wf_cells_touched_by(const wf_grid *grid, wf_box box) {
    return wf_grid_around(grid, box, grid->steps.radius, grid->steps.radius);
}

/* Whether every step costs what the opposite one does. */
WF_INLINE bool wf_grid_is_symmetric(const wf_grid *grid) {
    if (grid->steps.slope) {
        return grid->steps.slope->kind == WF_SLOPE_NONE;
    }
    return grid->steps.pricing == WF_STEP_MEAN || wf_grid_is_uniform(grid);
}

/* Whether steps that are legal may well be barred, so that walls do not tell what can be reached.
 */
static inline bool wf_grid_has_cliffs(const wf_grid *grid) {
    return grid->steps.slope && grid->steps.slope->parts;
}

/* Whether a move can join two cells that no straight steps join, by passing between two walls. */
static inline bool wf_grid_joins_corners(const wf_grid *grid) {
    return grid->steps.count > WF_SOUTH_EAST &&
           wf_move_is_legal(&wf_moves[WF_SOUTH_EAST], grid->steps.corners, 1, 1, 0, 0);
}

/* ---- All moves from a cell, a bit each. One that is legal is so in both directions. ---- */

/* Those from `first` up to `end` that are legal within the plane of the grid. */
WF_INLINE unsigned wf_legal_moves(const wf_grid *grid, wf_cell at, int first, int end) {
    uint32_t window[2 * WF_MOST_RADIUS + 1];
    for (int row = 0; row <= 2 * WF_MOST_RADIUS; row++) {
        window[row] =
            (uint32_t)wf_bits_from(&grid->open, at.x - WF_MOST_RADIUS, at.y - WF_MOST_RADIUS + row);
    }
    const uint32_t *rows = window + WF_MOST_RADIUS;
    unsigned moves = 0;
#pragma GCC unroll 16
    for (int move = first; move < end; move++) {
        uint32_t legal = wf_legal_along(rows, WF_MOST_RADIUS, move, grid->steps.corners);
        moves |= (legal & 1) << move;
    }
    return moves;
}

/* The legal ones among the compass moves. This judges four at once, and is checked against the
 * definition. */
WF_INLINE unsigned wf_compass_moves(const wf_grid *grid, wf_cell at) {
    unsigned above = (unsigned)wf_bits_from(&grid->open, at.x - 1, at.y - 1);
    unsigned level = (unsigned)wf_bits_from(&grid->open, at.x - 1, at.y);
    unsigned below = (unsigned)wf_bits_from(&grid->open, at.x - 1, at.y + 1);
    unsigned straight = (level >> 2 & 1) | (below & 2) | (level << 2 & 4) | (above << 2 & 8);
    unsigned slanted = (below >> 2 & 1) | (below << 1 & 2) | (above << 2 & 4) | (above << 1 & 8);
    slanted &= wf_corner_rule(grid->steps.corners, straight, straight >> 1 | straight << 3);
    unsigned moves =
        grid->steps.count > WF_STRAIGHTS ? straight | slanted << WF_STRAIGHTS : straight;
    moves = level & 2 ? moves : 0;
    assert(moves == wf_legal_moves(grid, at, 0, wf_min_int(grid->steps.count, WF_COMPASS)));
    return moves;
}

WF_INLINE unsigned wf_grid_moves(const wf_grid *grid, wf_cell at) {
    unsigned moves = wf_compass_moves(grid, at);
    if (grid->steps.count > WF_COMPASS) {
        moves |= wf_legal_moves(grid, at, WF_COMPASS, WF_MOVES);
    }
    return moves;
}

/* What a move adds to a node. */
WF_INLINE wf_node wf_stride_of(const wf_grid *grid, int move) {
    return (wf_node)(wf_moves[move].to.y * grid->width + wf_moves[move].to.x);
}

/* The grid's move that goes by an offset, or WF_NO_MOVE. */
static inline int wf_move_by(const wf_grid *grid, wf_cell offset) {
    for (int move = 0; move < grid->steps.count; move++) {
        if (wf_same_cell(wf_moves[move].to, offset)) {
            return move;
        }
    }
    return WF_NO_MOVE;
}

#endif
