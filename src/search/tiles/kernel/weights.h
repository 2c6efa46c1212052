/* The weights of all steps in and around a tile, for the `lanes` type and the RADIUS of the file
 * that includes this. They equal wf_step_weight, and are infinite for steps that are not legal.
 *
 * The kernel sees a tile in two views, by rows and transposed, and in each follows only the moves
 * that change rows. Loops over the moves are unrolled, so that each is compiled with its stencil as
 * constants. */
#ifndef WF_SEARCH_TILES_KERNEL_WEIGHTS_H
#define WF_SEARCH_TILES_KERNEL_WEIGHTS_H

#include "search/tiles/kernel/shuffle.h"

/* A kernel for slopes weighs both directions of a step at once, which share most of the work. */
#ifdef SLOPED
#include "map/steps/slope.h"
#else
#define SLOPED 0
#endif

enum {
    LAST = WF_TILE - 1,
    ROW = WF_TILE / LANES,      /* vectors in a row */
    RIM = WF_TILE + 2 * RADIUS, /* cells across a tile and the ring around it */
    RIM_ROW = (RIM + LANES - 1) / LANES,
    MOVES = RADIUS > 1 ? WF_MOVES : WF_COMPASS,
    SWEPT = 1 + 2 * RADIUS,
};

/* Of each pair of opposite moves, the one that goes down the rows stands for both. */
WF_INLINE bool descends(int move) {
    return wf_moves[move].to.y > 0;
}

WF_INLINE int pair_of(int move) {
    return move / 4 * 2 + move % 2;
}

/* A move that goes further across than one lane is swept in the other view. */
WF_INLINE bool is_swept(int move) {
    return descends(move) && abs(wf_moves[move].to.x) <= 1;
}

/* Its place among those: straight down, and then to the left and right for each row further. */
WF_INLINE int swept_index(int move) {
    wf_cell to = wf_moves[move].to;
    return to.x == 0 ? 0 : 2 * to.y - (to.x > 0);
}

/* The steps of a view that head for one of its ends. End 0 is the first row, and end 1 the last. */
typedef struct step_weights {
    /* Those within the tile, by their upper row and left lane. */
    lanes inner[LAST][SWEPT][ROW];
    /* Those across each end, by how far in their inner cell is, and its lane. */
    lanes crossing[2][MOVES / 2][RADIUS][ROW];
} step_weights;

/* The values of a tile and its ring. A wall's is infinite. */
typedef union tile_values {
    lanes vectors[RIM][RIM_ROW];
    lane cells[RIM][RIM_ROW * LANES];
} tile_values;

/* ---- Reading the tile ---- */

/* The bits of a tile and its ring. True if all are set. */
WF_INLINE bool read_bits(const wf_bits *bits, int x, int y, uint32_t rows[RIM]) {
    uint32_t common = UINT32_MAX;
    for (int row = 0; row < RIM; row++) {
        rows[row] = (uint32_t)wf_bits_from(bits, x - RADIUS, y + row - RADIUS);
        common &= rows[row];
    }
    return ~common % (1U << RIM) == 0;
}

WF_INLINE void load_rows(const wf_visit *visit, const uint32_t open[RIM], wf_store store,
                         tile_values *restrict values) {
    for (int row = 0; row < RIM; row++) {
        int y = visit->corner.y + row - RADIUS;
        for (int i = 0; i < RIM_ROW; i++) {
            int x = visit->corner.x - RADIUS + i * LANES;
            lanes stored = load_values(visit->grid, store, x, y);
            values->vectors[row][i] = where_set(open[row], i * LANES, stored, all(WALL));
        }
    }
}

WF_INLINE void transpose_values(tile_values values[2]) {
    transpose(values[0].vectors[0], values[1].vectors[0], RIM_ROW);
    for (int i = 0; i < RIM; i++) {
        for (int edge = WF_TILE; edge < RIM; edge++) {
            values[1].cells[i][edge] = values[0].cells[edge][i];
            values[1].cells[edge][i] = values[0].cells[i][edge];
        }
    }
}

/* Fills in the values of both views. */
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
    transpose_values(values);
}

#if SLOPED
/* The same for the heights. A search in reverse sees the land upside down. */
static void load_heights(const wf_visit *visit, tile_values heights[2]) {
    const wf_grid *grid = visit->grid;
    const double *first =
        grid->heights + (visit->corner.y - RADIUS) * grid->value_stride + visit->corner.x - RADIUS;
    const double sign = visit->reverse ? -1 : 1;
    for (int row = 0; row < RIM; row++) {
        for (int i = 0; i < RIM_ROW; i++) {
            heights[0].vectors[row][i] =
                sign * load(first + row * grid->value_stride + (ptrdiff_t)i * LANES);
        }
    }
    transpose_values(heights);
}
#endif

/* ---- Weighing ---- */

/* What one view is weighed from. */
typedef struct source {
    const wf_steps *steps;
    int top; /* the grid's row of the tile's corner */
    bool transposed;
    const uint32_t *open;      /* on a plain grid, where the bits are all that matters */
    const lanes *plain;        /* and there, the weight of each span */
    const tile_values *values; /* on any other */
    const tile_values *heights;
} source;

/* The rules that a loop is compiled for, as far as they are constants. */
typedef struct variant {
    bool plain;
    int moves;
    wf_corners corners;
    wf_step pricing;
    bool upward; /* steps that are not symmetric are travelled from their lower cell */
    wf_slope slope;
} variant;

/* Weights, in the order of a view's. Without a slope only the first is used. */
typedef struct ways {
    lanes towards[1 + SLOPED];
} ways;

/* wf_corner_rule in lanes: a wall where the two cells beside a move forbid it, and else 0. */
WF_INLINE lanes corner_toll(wf_corners corners, lanes one_side, lanes other_side) {
    if (corners == WF_CORNERS_NEVER) {
        return walls_only(one_side + other_side);
    }
    return corners == WF_CORNERS_ONE ? walls_only(lanes_min(one_side, other_side)) : all(0);
}

WF_INLINE lanes values_at(const tile_values *values, wf_cell at, wf_cell offset) {
    return load(&values->cells[RADIUS + at.y + offset.y][RADIUS + at.x + offset.x]);
}

/* The steps of a descending move from `at` and the cells to its right. A wall in any cell that is
 * paid for makes the sum infinite. */
WF_INLINE ways weigh_values(source from, variant rules, int index, wf_cell at) {
    const wf_move *move = &wf_moves[index];
    const wf_cell upper = {0, 0};
    lanes left = values_at(from.values, at, rules.upward ? move->to : upper);
    lanes entered = values_at(from.values, at, rules.upward ? upper : move->to);
    lanes via[2] = {values_at(from.values, at, move->via[0]),
                    values_at(from.values, at, move->via[1])};
    lanes paid = WF_PAID(move, rules.pricing, left, entered, via[0], via[1]);
    if (rules.pricing == WF_STEP_ENTER) {
        paid += walls_only(left);
    }
    if (move->passage == WF_BETWEEN && rules.corners != WF_CORNERS_ALWAYS) {
        paid += corner_toll(rules.corners, via[0], via[1]);
    }
    int row = from.top + (from.transposed ? at.x + wf_min_int(move->to.x, 0) : at.y);
    factor by = load_factor(from.steps, move->span, row, from.transposed);
#if SLOPED
    const wf_slope_law *law = from.steps->slope;
    wf_inclines steps = {
        .level = paid * by,
        .rise = values_at(from.heights, at, move->to) - values_at(from.heights, at, upper),
        .run = load_by_row(from.steps->lengths[move->span], row, from.transposed) * law->unit,
        .per_cost = from.steps->per_cost};
    wf_both_ways prices = wf_price_inclines(law, rules.slope, steps);
    return (ways){{to_weight(prices.against), to_weight(prices.along)}};
#else
    return (ways){{weigh(paid, by)}};
#endif
}

/* Vector i of the steps from a whole row, which starts at `at`. */
WF_INLINE ways weigh_steps(source from, variant rules, int move, wf_cell at, int i) {
    if (!rules.plain) {
        return weigh_values(from, rules, move, (wf_cell){at.x + i * LANES, at.y});
    }
    uint32_t legal = wf_legal_along(from.open + RADIUS + at.y, RADIUS + at.x, move, rules.corners);
    return (ways){{where_set(legal, i * LANES, from.plain[wf_moves[move].span], all(UNREACHED))}};
}

/* All moves are weighed before any is stored, so that they share their loads. */
WF_INLINE void weigh_inner_row(source from, variant rules, int y, step_weights *restrict weights) {
    for (int i = 0; i < ROW; i++) {
        ways found[SWEPT];
#pragma GCC unroll 16
        for (int move = 0; move < rules.moves; move++) {
            /* Both diagonals of a square weigh the same, if each needs all four cells and pays for
             * none. Weighing one twice lets the compiler see that. */
            bool twin = move == WF_SOUTH_WEST && rules.plain && rules.corners == WF_CORNERS_NEVER;
            int weighed = twin ? WF_SOUTH_EAST : move;
            if (is_swept(move)) {
                wf_cell at = {wf_moves[weighed].to.x < 0, y};
                found[swept_index(move)] = weigh_steps(from, rules, weighed, at, i);
            }
        }
        const int swept = rules.moves > WF_STRAIGHTS ? SWEPT : 1;
#pragma GCC unroll 8
        for (int index = 0; index < swept; index++) {
            for (int end = 0; end <= SLOPED; end++) {
                weights[end].inner[y][index][i] = found[index].towards[end];
            }
        }
    }
}

WF_INLINE void weigh_crossings(source from, variant rules, int move, step_weights *weights) {
    wf_cell to = wf_moves[move].to;
    for (int depth = 0; depth < to.y; depth++) {
        for (int i = 0; i < ROW; i++) {
            ways first = weigh_steps(from, rules, move, (wf_cell){-to.x, depth - to.y}, i);
            ways last = weigh_steps(from, rules, move, (wf_cell){0, LAST - depth}, i);
            for (int end = 0; end <= SLOPED; end++) {
                weights[end].crossing[0][pair_of(move)][depth][i] = first.towards[end];
                weights[end].crossing[1][pair_of(move)][depth][i] = last.towards[end];
            }
        }
    }
}

/* Copies the tables of the steps as a view has them. The copy can stay in registers, as no store to
 * the weights can change it. */
WF_INLINE void see_steps(source from, wf_steps *seen) {
    seen->straight = from.steps->straight;
    seen->diagonal = from.steps->diagonal;
    seen->slope = from.steps->slope;
    seen->per_cost = from.steps->per_cost;
#pragma GCC unroll 8
    for (int span = 0; span < WF_SPANS; span++) {
        int own = from.transposed ? (int)wf_transposed_span[span] : span;
        seen->factors[span] = from.steps->factors[own];
        seen->lengths[span] = from.steps->lengths[own];
    }
}

WF_INLINE void weigh_view_by(source from, variant rules, step_weights *restrict weights) {
    wf_steps steps;
    see_steps(from, &steps);
    from.steps = &steps;
    uint32_t open[RIM]; /* likewise */
    for (int row = 0; rules.plain && row < RIM; row++) {
        open[row] = from.open[row];
    }
    from.open = open;
    lanes plain[WF_SPANS];
#pragma GCC unroll 8
    for (int span = 0; span < WF_SPANS; span++) {
        const wf_move *move = &wf_moves[wf_move_of_span[span]];
        if (rules.plain && wf_move_of_span[span] < rules.moves) {
            lanes paid = all((lane)(1 / wf_paid_share(move))); /* its cells, each of cost 1 */
            plain[span] = weigh(paid, load_factor(&steps, move->span, 0, false));
        }
    }
    from.plain = plain;
    if (rules.plain && RADIUS == 1) {
#pragma GCC unroll 16
        for (int y = 0; y < LAST; y++) {
            weigh_inner_row(from, rules, y, weights);
        }
    } else {
        for (int y = 0; y < LAST; y++) {
            weigh_inner_row(from, rules, y, weights);
        }
    }
#pragma GCC unroll 16
    for (int move = 0; move < rules.moves; move++) {
        weigh_crossings(from, rules, move, weights);
    }
}

WF_INLINE bool has_only_straights(const wf_steps *steps) {
    return RADIUS == 1 && steps->count == WF_STRAIGHTS;
}

#if SLOPED

/* Weighs both directions. The slope is most of the work, so its laws are what gets loops of its
 * own.
 */
static void weigh_sloped_view(const source *from, wf_corners corners, step_weights weights[2]) {
    variant rules = {.moves = MOVES, .corners = corners, .slope = from->steps->slope->kind};
    if (has_only_straights(from->steps)) {
        rules.moves = WF_STRAIGHTS;
        weigh_view_by(*from, rules, weights);
    } else if (rules.slope == WF_SLOPE_TOBLER) {
        rules.slope = WF_SLOPE_TOBLER;
        weigh_view_by(*from, rules, weights);
    } else {
        weigh_view_by(*from, rules, weights);
    }
}

#else

/* The commonest rules get loops of their own. Beside knight's moves they would gain little. */
WF_INLINE void weigh_view_with(const source *from, variant rules, step_weights *weights) {
    const variant general = rules;
    if (has_only_straights(from->steps)) {
        rules.moves = WF_STRAIGHTS;
        weigh_view_by(*from, rules, weights);
    } else if (RADIUS == 1 && general.corners == WF_CORNERS_NEVER) {
        rules.corners = WF_CORNERS_NEVER;
        weigh_view_by(*from, rules, weights);
    } else if (!general.plain && general.corners == WF_CORNERS_ALWAYS) {
        rules.corners = WF_CORNERS_ALWAYS;
        weigh_view_by(*from, rules, weights);
    } else {
        weigh_view_by(*from, general, weights);
    }
}

static void weigh_plain_view(const source *from, step_weights *weights) {
    weigh_view_with(from, (variant){.plain = true, .moves = MOVES, .corners = from->steps->corners},
                    weights);
}

static void weigh_view(const source *from, wf_corners corners, bool upward, step_weights *weights) {
    variant rules = {.moves = MOVES, .corners = corners, .pricing = WF_STEP_ENTER};
    if (RADIUS > 1 || from->steps->pricing == WF_STEP_MEAN) {
        rules.pricing = WF_STEP_MEAN;
        weigh_view_with(from, rules, weights);
    } else if (upward) {
        rules.upward = true;
        weigh_view_with(from, rules, weights);
    } else {
        weigh_view_with(from, rules, weights);
    }
}

#endif

#endif
