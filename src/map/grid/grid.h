/* A grid's cells and the rules for stepping between them. */
#ifndef WF_MAP_GRID_GRID_H
#define WF_MAP_GRID_GRID_H

#include "map/grid/bits.h"
#include "map/journal.h"
#include "map/scale.h"

#include <wayfield/map.h>

/* Cells hold values, in the smallest form that gives back the caller's costs exactly. */
typedef enum wf_store {
    WF_STORE_NONE,   /* every value is 1, and every cost is usual_cost */
    WF_STORE_LEVELS, /* 16-bit values; a cost is its value over the divisor */
    WF_STORE_REALS,  /* values are costs */
} wf_store;

/* The moves. Diagonal 4 + i lies between straight moves i and i + 1. */
enum { WF_EAST, WF_SOUTH, WF_WEST, WF_NORTH, WF_STRAIGHTS };
enum { WF_SOUTH_EAST = WF_STRAIGHTS, WF_SOUTH_WEST, WF_NORTH_WEST, WF_NORTH_EAST, WF_MOVES };
static const int wf_move_x[WF_MOVES] = {1, 0, -1, 0, 1, -1, -1, 1};
static const int wf_move_y[WF_MOVES] = {0, 1, 0, -1, 1, 1, -1, -1};

/* A step lies within row y, or joins rows y and y + 1. */
enum { WF_ACROSS, WF_DOWN, WF_SLANT, WF_STEP_KINDS };

/* Values and step tables can be read from one cell before the grid to this many past it. */
enum { WF_GRID_MARGIN = 32 };

typedef struct wf_grid {
    int width;
    int height;
    wf_grid_options options;
    bool even;   /* all rows have one cell size */
    bool square; /* and it is as wide as high */

    wf_bits open;    /* passable now */
    wf_bits columns; /* the same, transposed */
    wf_bits covered; /* passable but for a block; taken at the first block */

    wf_outline outline; /* of the passable cells */

    wf_store store;
    void *value_memory;
    void *values; /* that of cell 0,0; a wall's means nothing */
    ptrdiff_t value_stride;
    double divisor;
    double usual_cost; /* what every cell cost while they all did; NaN if they never did */
    size_t odd_cells;  /* cells, passable or covered, of another cost */
    wf_cost_range range;

    double *step_memory;
    double *lengths[WF_STEP_KINDS]; /* for each row */
    double *factors[WF_STEP_KINDS]; /* a step weighs this times the sum of two values */
    double shortest[WF_STEP_KINDS];
    double longest;              /* of any kind */
    double least[WF_STEP_KINDS]; /* weights that make a consistent heuristic */
    uint32_t straight;           /* whole numbers in the ratio of the two lengths, or 0 */
    uint32_t diagonal;
    bool whole; /* the factors are those two numbers, so weights fit 32 bits unrounded */
} wf_grid;

/* A grid of nothing but walls. Load each row once, in order, then seal it. */
wf_status wf_grid_begin(int width, int height, const wf_grid_options *options, wf_map **map,
                        wf_error *error);

/* Infinity and NaN are walls. */
wf_status wf_grid_load_row(wf_map *map, int y, const double *costs, wf_error *error);
void wf_grid_seal(wf_map *map);

void wf_grid_release(wf_grid *grid);

/* Checks the movement rules and works out the step lengths. */
wf_status wf_grid_set_rules(wf_grid *grid, const wf_grid_options *options, wf_error *error);

/* Sets the weights and the heuristic from the store and the range of costs. */
void wf_grid_rescale(wf_map *map, bool store_changed);

/* Makes the store able to hold a valid cost, converting its first `rows` rows if need be. */
bool wf_store_admit(wf_grid *grid, double cost, int rows, bool *converted);

/* Stores an admitted cost that is finite. */
void wf_store_put(wf_grid *grid, int x, int y, double cost);

/* The present costs of `count` cells of a row, infinity for walls. */
void wf_store_read(const wf_grid *grid, int x, int y, int count, double *costs);

WF_INLINE wf_cell wf_cell_of(const wf_grid *grid, wf_node node) {
    return (wf_cell){(int)(node % (uint32_t)grid->width), (int)(node / (uint32_t)grid->width)};
}

WF_INLINE wf_node wf_node_of(const wf_grid *grid, int x, int y) {
    return (wf_node)(y * grid->width + x);
}

WF_INLINE bool wf_grid_is_open(const wf_grid *grid, int x, int y) {
    return wf_bits_get(&grid->open, x, y);
}

WF_INLINE bool wf_grid_is_uniform(const wf_grid *grid) {
    return grid->store == WF_STORE_NONE || (grid->odd_cells == 0 && !isnan(grid->usual_cost));
}

/* A box with a margin around it, cut to the grid. */
static inline wf_box wf_grid_around(const wf_grid *grid, wf_box box, int margin_x, int margin_y) {
    return (wf_box){wf_max_int(box.x0 - margin_x, 0), wf_max_int(box.y0 - margin_y, 0),
                    wf_min_int(box.x1 + margin_x, grid->width - 1),
                    wf_min_int(box.y1 + margin_y, grid->height - 1)};
}

WF_INLINE double wf_grid_value(const wf_grid *grid, int x, int y) {
    ptrdiff_t at = y * grid->value_stride + x;
    return grid->store == WF_STORE_NONE     ? 1
           : grid->store == WF_STORE_LEVELS ? ((const uint16_t *)grid->values)[at]
                                            : ((const double *)grid->values)[at];
}

WF_INLINE double wf_grid_cost_of_value(const wf_grid *grid, double value) {
    return grid->store == WF_STORE_NONE ? value * grid->usual_cost : value / grid->divisor;
}

/* The cost of a cell that is passable or covered. */
WF_INLINE double wf_grid_cost(const wf_grid *grid, int x, int y) {
    return wf_grid_cost_of_value(grid, wf_grid_value(grid, x, y));
}

WF_INLINE wf_price wf_cell_price(const wf_grid *grid, int x, int y) {
    bool covered = grid->covered.words && wf_bits_get(&grid->covered, x, y);
    bool land = covered || wf_grid_is_open(grid, x, y);
    return (wf_price){land ? wf_grid_cost(grid, x, y) : INFINITY, covered};
}

/* Which diagonals the corner rule allows, given which of their two side cells are passable. */
WF_INLINE unsigned wf_corner_rule(const wf_grid *grid, unsigned one_side, unsigned other_side) {
    return grid->options.moves == 4                    ? 0
           : grid->options.corners == WF_CORNERS_NEVER ? one_side & other_side
           : grid->options.corners == WF_CORNERS_ONE   ? one_side | other_side
                                                       : ~0U;
}

/* A bit for each legal move from a cell. A move is legal in both directions or in neither. */
WF_INLINE unsigned wf_grid_moves(const wf_grid *grid, int x, int y) {
    unsigned above = (unsigned)wf_bits_from(&grid->open, x - 1, y - 1);
    unsigned level = (unsigned)wf_bits_from(&grid->open, x - 1, y);
    unsigned below = (unsigned)wf_bits_from(&grid->open, x - 1, y + 1);
    unsigned straight = (level >> 2 & 1) | (below & 2) | (level << 2 & 4) | (above << 2 & 8);
    unsigned slanted = (below >> 2 & 1) | (below << 1 & 2) | (above << 2 & 4) | (above << 1 & 8);
    slanted &= wf_corner_rule(grid, straight, straight >> 1 | straight << 3);
    return level & 2 ? straight | slanted << WF_STRAIGHTS : 0;
}

WF_INLINE int wf_step_kind(int dx, int dy) {
    return dy == 0 ? WF_ACROSS : dx == 0 ? WF_DOWN : WF_SLANT;
}

/* The entry of `lengths` or `factors` for a step from row y. */
WF_INLINE double wf_step_entry(double *const table[WF_STEP_KINDS], int y, int dx, int dy) {
    return table[wf_step_kind(dx, dy)][y - (dy < 0)];
}

/* Twice the value that a step between cells of two values pays for. */
WF_INLINE double wf_step_values(const wf_grid *grid, double from, double to) {
    return (grid->options.step == WF_STEP_MEAN ? from : to) + to;
}

/* The weight of a legal step from x,y or, in reverse, of the opposite step into it. */
WF_INLINE double wf_step_weight(const wf_grid *grid, int x, int y, int dx, int dy, bool reverse) {
    double here = wf_grid_value(grid, x, y);
    double there = wf_grid_value(grid, x + dx, y + dy);
    double values = reverse ? wf_step_values(grid, there, here) : wf_step_values(grid, here, there);
    return wf_weigh(values * wf_step_entry(grid->factors, y, dx, dy));
}

/* Whether all steps of one kind have one weight. */
WF_INLINE bool wf_grid_is_plain(const wf_grid *grid) {
    return grid->store == WF_STORE_NONE && grid->even;
}

/* As wf_step_weight, for loops that are compiled apart for plain grids. */
WF_INLINE double wf_move_weight(const wf_grid *grid, wf_cell at, int move, bool reverse,
                                bool plain) {
    int dx = wf_move_x[move];
    int dy = wf_move_y[move];
    return plain ? grid->least[wf_step_kind(dx, dy)]
                 : wf_step_weight(grid, at.x, at.y, dx, dy, reverse);
}

/* The least weight of going `dx` columns and `dy` rows. */
WF_INLINE double wf_grid_estimate(const wf_grid *grid, int dx, int dy) {
    int both = wf_min_int(dx, dy);
    return both * grid->least[WF_SLANT] + (dx - both) * grid->least[WF_ACROSS] +
           (dy - both) * grid->least[WF_DOWN];
}

/* The same, between the nearest cells of two boxes. */
WF_INLINE double wf_grid_estimate_boxes(const wf_grid *grid, wf_box a, wf_box b) {
    return wf_grid_estimate(grid, wf_max_int(wf_max_int(a.x0 - b.x1, b.x0 - a.x1), 0),
                            wf_max_int(wf_max_int(a.y0 - b.y1, b.y0 - a.y1), 0));
}

#endif
