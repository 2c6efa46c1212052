/* The weights of all steps in and around a tile, for the `lanes` type of the file that includes
 * this. They equal wf_step_weight, and are infinite for steps that are not legal. */
#ifndef WF_SEARCH_TILES_KERNEL_WEIGHTS_H
#define WF_SEARCH_TILES_KERNEL_WEIGHTS_H

#include "search/tiles/kernel/shuffle.h"

enum { ROW = WF_TILE / LANES, RIM = WF_TILE + 2 };

/* The values of a tile and of the ring of cells around it. */
typedef union tile_values {
    lanes vectors[RIM][ROW + 1];
    lane cells[RIM][WF_TILE + LANES];
} tile_values;

/* The steps between two rows. At lane x, `falling` joins upper x to lower x + 1, and `rising` joins
 * lower x to upper x + 1. */
typedef struct gap {
    lanes straight[ROW];
    lanes falling[ROW];
    lanes rising[ROW];
} gap;

/* Gap i lies above row i. The first and the last come again, shifted one lane to the left. */
enum { LAST_GAP = WF_TILE, FIRST_SHIFTED, LAST_SHIFTED, GAPS };

/* Whose values a step between two rows pays for. */
typedef enum payer { PAY_BOTH, PAY_UPPER, PAY_LOWER } payer;

/* The bits of a tile and its ring. True if all are set. */
WF_INLINE bool read_bits(const wf_bits *bits, int x, int y, uint32_t rows[RIM]) {
    uint32_t common = UINT32_MAX;
    for (int row = 0; row < RIM; row++) {
        rows[row] = (uint32_t)wf_bits_from(bits, x - 1, y + row - 1);
        common &= rows[row];
    }
    return ~common % (1U << RIM) == 0;
}

WF_INLINE void load_rows(const wf_visit *visit, const uint32_t open[RIM], wf_store store,
                         tile_values *restrict values) {
    for (int row = 0; row < RIM; row++) {
        int y = visit->y + row - 1;
        for (int i = 0; i <= ROW; i++) {
            values->vectors[row][i] = load_values(visit->grid, store, visit->x - 1 + i * LANES, y,
                                                  open[row] >> i * LANES);
        }
    }
}

/* Fills in the values by rows and, transposed, by columns. */
static void load_tile(const wf_visit *visit, const uint32_t open[RIM], tile_values values[2]) {
    switch (visit->grid->store) {
    case WF_STORE_NONE:
        load_rows(visit, open, WF_STORE_NONE, values);
        break;
    case WF_STORE_LEVELS:
        load_rows(visit, open, WF_STORE_LEVELS, values);
        break;
    default:
        load_rows(visit, open, WF_STORE_REALS, values);
    }
    transpose(values[0].vectors[0], values[1].vectors[0], ROW + 1);
    for (int i = 0; i < RIM; i++) {
        for (int edge = WF_TILE; edge < RIM; edge++) {
            values[1].cells[i][edge] = values[0].cells[edge][i];
            values[1].cells[edge][i] = values[0].cells[i][edge];
        }
    }
}

WF_INLINE lanes paid(lanes upper, lanes lower, payer who) {
    return who == PAY_BOTH    ? upper + lower
           : who == PAY_UPPER ? upper + upper + walls_only(lower)
                              : lower + lower + walls_only(upper);
}

/* A wall where the two cells beside a diagonal forbid it. */
WF_INLINE lanes squeeze(lanes one_side, lanes other_side, wf_corners corners) {
    return corners == WF_CORNERS_NEVER ? walls_only(one_side + other_side)
           : corners == WF_CORNERS_ONE ? walls_only(lanes_min(one_side, other_side))
                                       : all(0);
}

WF_INLINE int row_above(int index) {
    return index <= LAST_GAP ? index : index == FIRST_SHIFTED ? 0 : LAST_GAP;
}

/* On a plain grid the weights follow from the bits alone, which the grid holds both ways. */
static void weigh_plain_gaps(const wf_grid *grid, const uint32_t rows[RIM], bool by_columns,
                             gap *restrict gaps) {
    const lanes straight = all((lane)grid->least[by_columns ? WF_ACROSS : WF_DOWN]);
    const lanes slant = all((lane)grid->least[WF_SLANT]);
    const bool cuts = grid->options.corners != WF_CORNERS_NEVER;
#pragma GCC unroll 19
    for (int index = 0; index < GAPS; index++) {
        uint32_t upper = rows[row_above(index)] >> (index <= LAST_GAP);
        uint32_t lower = rows[row_above(index) + 1] >> (index <= LAST_GAP);
        uint32_t both = upper & lower;
        uint32_t falling = both & both >> 1;
        uint32_t rising = falling;
        if (cuts) {
            falling = upper & lower >> 1 & wf_corner_rule(grid, upper >> 1, lower);
            rising = upper >> 1 & lower & wf_corner_rule(grid, upper, lower >> 1);
        }
        for (int i = 0; i < ROW; i++) {
            gaps[index].straight[i] = where_set(both >> i * LANES, straight, all(UNREACHED));
            gaps[index].falling[i] = where_set(falling >> i * LANES, slant, all(UNREACHED));
            gaps[index].rising[i] = where_set(rising >> i * LANES, slant, all(UNREACHED));
        }
    }
}

WF_INLINE void weigh_gaps_by(const wf_visit *visit, const tile_values *values, bool by_columns,
                             payer who, wf_corners corners, bool slants, gap *restrict gaps) {
    const wf_grid grid = *visit->grid;
    for (int index = 0; index < GAPS; index++) {
        int row = row_above(index);
        int shift = index <= LAST_GAP ? 0 : -1;
        for (int i = 0; i < ROW; i++) {
            const lane *upper = &values->cells[row][1 + shift + i * LANES];
            const lane *lower = &values->cells[row + 1][1 + shift + i * LANES];
            int y = visit->y + (by_columns ? shift + i * LANES : row - 1);
            factor straight = load_factor(&grid, by_columns ? WF_ACROSS : WF_DOWN, y, by_columns);
            gaps[index].straight[i] = weigh(paid(load(upper), load(lower), who), straight);
            if (slants) {
                factor slant = load_factor(&grid, WF_SLANT, y, by_columns);
                lanes falling = paid(load(upper), load(lower + 1), who);
                lanes rising = paid(load(upper + 1), load(lower), who);
                gaps[index].falling[i] =
                    weigh(falling + squeeze(load(upper + 1), load(lower), corners), slant);
                gaps[index].rising[i] =
                    weigh(rising + squeeze(load(upper), load(lower + 1), corners), slant);
            }
        }
    }
}

static void weigh_gaps(const wf_visit *visit, const tile_values *values, bool by_columns, payer who,
                       wf_corners corners, gap *gaps) {
    if (visit->grid->options.moves == 4) {
        weigh_gaps_by(visit, values, by_columns, who, WF_CORNERS_NEVER, false, gaps);
    } else if (who == PAY_BOTH && corners == WF_CORNERS_NEVER) {
        weigh_gaps_by(visit, values, by_columns, PAY_BOTH, WF_CORNERS_NEVER, true, gaps);
    } else if (who == PAY_BOTH && corners == WF_CORNERS_ALWAYS) {
        weigh_gaps_by(visit, values, by_columns, PAY_BOTH, WF_CORNERS_ALWAYS, true, gaps);
    } else {
        weigh_gaps_by(visit, values, by_columns, who, corners, true, gaps);
    }
}

#endif
