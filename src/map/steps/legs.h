/* Legs: runs of steps by one move. A leg starts on the grid, and may cross a joined edge. */
#ifndef WF_MAP_STEPS_LEGS_H
#define WF_MAP_STEPS_LEGS_H

#include "map/steps/step.h"

/* The way that a leg goes, wherever it starts: so many steps of one move. */
typedef struct wf_stretch {
    int move;
    int count;
} wf_stretch;

/* Whether its first cell is passable and every step legal. Its move is one of the grid's. */
bool wf_leg_is_open(const wf_grid *grid, wf_cell from, wf_stretch leg);

/* Costs of legs within this share of each other are equal, whatever the order of their sums. */
#define WF_SUM_ROUNDING 1e-13

/* The cost of an open leg, from the map's own numbers. Infinity if a slope bars it. */
double wf_leg_cost(const wf_grid *grid, wf_cell from, wf_stretch leg);

/* Whether a leg costs the same wherever it lies, and that cost. */
WF_INLINE bool wf_grid_is_same_all_over(const wf_grid *grid) {
    return grid->steps.even && !grid->steps.slope && wf_grid_is_uniform(grid);
}

WF_INLINE double wf_leg_cost_anywhere(const wf_grid *grid, wf_stretch leg) {
    return leg.count * grid->steps.shortest[wf_moves[leg.move].span] * grid->usual_cost;
}

/* Whether a cell of the box may be in the stencil of a step of a leg that crosses no edge. */
WF_INLINE bool wf_leg_meets(wf_cell from, wf_stretch leg, wf_box box) {
    if (!wf_boxes_meet(wf_box_between(from, wf_cell_after(from, leg.move, leg.count)), box)) {
        return false;
    }
    /* The cross product with the move is 0 along the leg, and 1 or -1 in the cells beside it. */
    wf_cell move = wf_moves[leg.move].to;
    int by_rows[2] = {move.x * (box.y0 - from.y), move.x * (box.y1 - from.y)};
    int by_columns[2] = {move.y * (box.x0 - from.x), move.y * (box.x1 - from.x)};
    return wf_min_int(by_rows[0], by_rows[1]) - wf_max_int(by_columns[0], by_columns[1]) <= 1 &&
           wf_max_int(by_rows[0], by_rows[1]) - wf_min_int(by_columns[0], by_columns[1]) >= -1;
}

/* The most steps of a move after which it is still the shorter way round to where they lead. */
int wf_most_steps_between(const wf_grid *grid, int move);

/* The leg that goes by an offset; its move is WF_NO_MOVE if the grid has none that way. */
wf_stretch wf_leg_by(const wf_grid *grid, wf_cell offset);

/* The way between two cells that goes diagonally and then straight. Either count may be 0. */
typedef struct wf_octile_way {
    wf_stretch slant;
    wf_stretch straight;
} wf_octile_way;

WF_INLINE wf_octile_way wf_octile_way_between(wf_cell from, wf_cell to) {
    static const int slants[2][2] = {{WF_SOUTH_EAST, WF_SOUTH_WEST},
                                     {WF_NORTH_EAST, WF_NORTH_WEST}};
    static const int straights[2][2] = {{WF_EAST, WF_WEST}, {WF_SOUTH, WF_NORTH}};
    const bool backward[2] = {to.x < from.x, to.y < from.y};
    int columns = abs(to.x - from.x);
    int rows = abs(to.y - from.y);
    int axis = rows > columns;
    return (wf_octile_way){{slants[backward[1]][backward[0]], wf_min_int(columns, rows)},
                           {straights[axis][backward[axis]], abs(columns - rows)}};
}

/* ---- The commonest legs are judged many cells at a time. wf_leg_is_open checks these. ---- */

/* Along a row or a column. */
WF_INLINE bool wf_straight_is_open(const wf_grid *grid, wf_cell from, wf_cell to) {
    wf_box box = wf_box_between(from, to);
    return from.y == to.y ? wf_bits_all(&grid->open, box.x0, box.x1, to.y)
                          : wf_bits_all(&grid->columns, box.y0, box.y1, to.x);
}

/* Along a diagonal that may cut no corner. Each row between the ends needs three cells, and theirs
 * need two. */
WF_INLINE bool wf_slant_is_open(const wf_grid *grid, wf_cell from, wf_cell to) {
    const wf_bits *open = &grid->open;
    bool leftward = to.x < from.x;
    wf_cell step = {leftward ? -1 : 1, to.y < from.y ? -1 : 1};
    for (int x = from.x + step.x, y = from.y + step.y; y != to.y; x += step.x, y += step.y) {
        if (~wf_bits_from(open, x - 1, y) & 7) {
            return false;
        }
    }
    return (wf_bits_from(open, from.x - leftward, from.y) &
            wf_bits_from(open, to.x - !leftward, to.y) & 3) == 3;
}

/* Where the way that goes diagonally and then straight makes its turn. */
WF_INLINE wf_cell wf_octile_bend(wf_cell from, wf_cell to) {
    int steps = wf_min_int(abs(to.x - from.x), abs(to.y - from.y));
    return (wf_cell){from.x + (to.x < from.x ? -steps : steps),
                     from.y + (to.y < from.y ? -steps : steps)};
}

/* Whether that way is open, on a grid that cuts no corner. */
static inline bool wf_octile_way_is_open(const wf_grid *grid, wf_cell from, wf_cell to) {
    assert(grid->steps.count >= WF_COMPASS && grid->steps.corners == WF_CORNERS_NEVER);
    wf_cell bend = wf_octile_bend(from, to);
    return wf_straight_is_open(grid, bend, to) &&
           (bend.x == from.x || wf_slant_is_open(grid, from, bend));
}

#endif
