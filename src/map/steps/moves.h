/* The step model's definitions: which moves there are, when one is legal, and what it pays for.
 *
 * A step is a move made from a cell. It depends on four cells, its stencil: its two ends, and the
 * two that it passes on the way. The rules here take those four as arguments, one at a time or many
 * at once in the bits of a word or the lanes of a vector, so every engine uses the same ones. */
#ifndef WF_MAP_STEPS_MOVES_H
#define WF_MAP_STEPS_MOVES_H

#include "base/cpu.h"
#include "map/box.h"

/* A grid has the first 4, 8 or 16 of these. Each four are one move turned clockwise, and diagonal
 * 4 + i lies between straight moves i and i + 1. */
enum { WF_EAST, WF_SOUTH, WF_WEST, WF_NORTH, WF_STRAIGHTS };
enum { WF_SOUTH_EAST = WF_STRAIGHTS, WF_SOUTH_WEST, WF_NORTH_WEST, WF_NORTH_EAST, WF_COMPASS };
enum { WF_WIDE_SOUTH_EAST = WF_COMPASS, WF_TALL_SOUTH_EAST = WF_COMPASS + 4, WF_MOVES = 16 };

/* In place of a move: a step that is none of them (see links.h), and no step at all. */
enum { WF_LINK = WF_MOVES, WF_NO_MOVE };

/* No stencil has a cell further than this from another, along either axis. */
enum { WF_MOST_RADIUS = 2 };

/* Hot loops are compiled for 4 moves, for the compass, and for the whole table. A fourth set needs
 * its own wherever a count is compared with WF_COMPASS, and a longer reach its own tile kernel. */
_Static_assert(WF_MOVES == 16 && WF_MOST_RADIUS == 2, "see the comment above");

/* Moves that span as many columns and rows have one length. */
typedef enum wf_span { WF_ACROSS, WF_DOWN, WF_SLANT, WF_WIDE, WF_TALL, WF_SPANS } wf_span;

/* How a move passes the two other cells of its stencil. */
typedef enum wf_passage {
    WF_DIRECT,  /* there are none */
    WF_BETWEEN, /* by their corners, if the corner rule allows */
    WF_THROUGH, /* both must be passable, and are paid for like the ends */
} wf_passage;

typedef struct wf_move {
    wf_cell to;
    wf_span span;
    wf_passage passage;
    wf_cell via[2];
} wf_move;

static const wf_move wf_moves[WF_MOVES] = {
    {{1, 0}, WF_ACROSS, WF_DIRECT, {{0, 0}, {0, 0}}},
    {{0, 1}, WF_DOWN, WF_DIRECT, {{0, 0}, {0, 0}}},
    {{-1, 0}, WF_ACROSS, WF_DIRECT, {{0, 0}, {0, 0}}},
    {{0, -1}, WF_DOWN, WF_DIRECT, {{0, 0}, {0, 0}}},

    {{1, 1}, WF_SLANT, WF_BETWEEN, {{1, 0}, {0, 1}}},
    {{-1, 1}, WF_SLANT, WF_BETWEEN, {{-1, 0}, {0, 1}}},
    {{-1, -1}, WF_SLANT, WF_BETWEEN, {{-1, 0}, {0, -1}}},
    {{1, -1}, WF_SLANT, WF_BETWEEN, {{1, 0}, {0, -1}}},

    {{2, 1}, WF_WIDE, WF_THROUGH, {{1, 0}, {1, 1}}},
    {{-1, 2}, WF_TALL, WF_THROUGH, {{0, 1}, {-1, 1}}},
    {{-2, -1}, WF_WIDE, WF_THROUGH, {{-1, 0}, {-1, -1}}},
    {{1, -2}, WF_TALL, WF_THROUGH, {{0, -1}, {1, -1}}},

    {{1, 2}, WF_TALL, WF_THROUGH, {{0, 1}, {1, 1}}},
    {{-2, 1}, WF_WIDE, WF_THROUGH, {{-1, 0}, {-1, 1}}},
    {{-1, -2}, WF_TALL, WF_THROUGH, {{0, -1}, {-1, -1}}},
    {{2, -1}, WF_WIDE, WF_THROUGH, {{1, 0}, {1, -1}}},
};

/* For each span, its move that heads neither left nor up. */
static const int wf_move_of_span[WF_SPANS] = {WF_EAST, WF_SOUTH, WF_SOUTH_EAST, WF_WIDE_SOUTH_EAST,
                                              WF_TALL_SOUTH_EAST};

/* And the span with columns and rows exchanged. */
static const wf_span wf_transposed_span[WF_SPANS] = {WF_DOWN, WF_ACROSS, WF_SLANT, WF_TALL,
                                                     WF_WIDE};

WF_INLINE int wf_opposite(int move) {
    return move < WF_MOVES ? move ^ 2 : move;
}

/* Where some steps of one move lead; a negative count goes back. */
WF_INLINE wf_cell wf_cell_after(wf_cell at, int move, int count) {
    return (wf_cell){at.x + count * wf_moves[move].to.x, at.y + count * wf_moves[move].to.y};
}

/* ---- Legality, with a bit for each step. A bit of an argument says that the cell is passable. */

WF_INLINE uint32_t wf_corner_rule(wf_corners corners, uint32_t one_side, uint32_t other_side) {
    if (corners == WF_CORNERS_NEVER) {
        return one_side & other_side;
    }
    return corners == WF_CORNERS_ONE ? one_side | other_side : UINT32_MAX;
}

WF_INLINE uint32_t wf_move_is_legal(const wf_move *move, wf_corners corners, uint32_t from,
                                    uint32_t to, uint32_t first_via, uint32_t second_via) {
    if (move->passage == WF_DIRECT) {
        return from & to;
    }
    wf_corners rule = move->passage == WF_THROUGH ? WF_CORNERS_NEVER : corners;
    return from & to & wf_corner_rule(rule, first_via, second_via);
}

/* The same along a row of cells, the first at bit x of rows[0]; the other rows lie around that. */
WF_INLINE uint32_t wf_legal_along(const uint32_t *rows, int x, int index, wf_corners corners) {
    const wf_move *move = &wf_moves[index];
    const wf_cell *via = move->via;
    return wf_move_is_legal(move, corners, rows[0] >> x, rows[move->to.y] >> (x + move->to.x),
                            rows[via[0].y] >> (x + via[0].x), rows[via[1].y] >> (x + via[1].x));
}

/* ---- Pricing. A step costs its length times the mean of the cells that it pays for. */

/* Each one's share of that mean. */
WF_INLINE double wf_paid_share(const wf_move *move) {
    return move->passage == WF_THROUGH ? 0.25 : 0.5;
}

/* The sum of their values, in doubles or in vectors. A step that pays only for the cell that it
 * enters counts that twice. The order of adding gives the opposite step the same bits. */
#define WF_PAID(move, pricing, from, to, first_via, second_via)                                    \
    ((move)->passage == WF_THROUGH ? ((from) + (to)) + ((first_via) + (second_via))                \
                                   : ((pricing) == WF_STEP_MEAN ? (from) : (to)) + (to))

#endif
