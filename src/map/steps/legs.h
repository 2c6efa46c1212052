/* Legs: runs of steps by one move. A leg starts on the grid, and may cross a joined edge. */
#ifndef WF_MAP_STEPS_LEGS_H
#define WF_MAP_STEPS_LEGS_H

#include "map/steps/step.h"

/* So many steps of one move. */
typedef struct wf_stretch {
    int move;
    int count;
} wf_stretch;

/* Whether its first cell is passable and every step legal. It ends on the grid. */
bool wf_leg_is_open(const wf_grid *grid, wf_cell from, wf_stretch leg);

/* The cost of an open leg, from the map's own numbers. */
double wf_leg_cost(const wf_grid *grid, wf_cell from, wf_stretch leg);

/* Whether a leg costs the same wherever it lies, and that cost. */
WF_INLINE bool wf_grid_is_same_all_over(const wf_grid *grid) {
    return grid->steps.even && wf_grid_is_uniform(grid);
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

static inline bool wf_octile_way_is_open(const wf_grid *grid, wf_cell from, wf_cell to) {
    wf_octile_way way = wf_octile_way_between(from, to);
    wf_cell bend = wf_cell_after(from, way.slant.move, way.slant.count);
    return wf_leg_is_open(grid, bend, way.straight) && wf_leg_is_open(grid, from, way.slant);
}

#endif
