/* A grid's cells: where they are and what they hold. map/steps/ has the steps between them. */
#ifndef WF_MAP_GRID_GRID_H
#define WF_MAP_GRID_GRID_H

#include "map/grid/bits.h"
#include "map/scale.h"
#include "map/steps/rules.h"

#include <stdlib.h>

/* Cells hold values, in the smallest form that gives back the caller's costs exactly. */
typedef enum wf_store {
    WF_STORE_NONE,   /* every value is 1, and every cost is usual_cost */
    WF_STORE_LEVELS, /* 16-bit values; a cost is its value over the divisor */
    WF_STORE_REALS,  /* values are costs */
} wf_store;

/* Values and step tables can be read from WF_MOST_RADIUS before the grid to this many past it. */
enum { WF_GRID_MARGIN = 32 };

_Static_assert((int)WF_BITS_MARGIN >= (int)WF_MOST_RADIUS, "stencils can be read at the edges");

typedef struct wf_grid {
    int width;
    int height;
    wf_grid_options options;
    wf_steps steps;

    wf_bits open;       /* passable now */
    wf_bits columns;    /* the same, transposed */
    wf_bits covered;    /* passable but for a block; taken at the first block */
    wf_outline outline; /* of the passable cells */

    wf_store store;
    void *value_memory;
    void *values; /* that of cell 0,0; a wall's means nothing */
    ptrdiff_t value_stride;
    double divisor;
    double usual_cost; /* what every cell cost while they all did; NaN if they never did */
    size_t odd_cells;  /* cells, passable or covered, of another cost */
    wf_cost_range range;

    struct wf_relief *relief; /* or NULL; see relief.h */
    const double *heights;    /* laid out as the values are; NaN where there is none */
} wf_grid;

/* A grid of nothing but walls. Load each row once, in order, then seal it. */
wf_status wf_grid_begin(int width, int height, const wf_grid_options *options, wf_map **map,
                        wf_error *error);

/* Infinity and NaN are walls. */
wf_status wf_grid_load_row(wf_map *map, int y, const double *costs, wf_error *error);
void wf_grid_seal(wf_map *map);

/* Refuses a window that does not lie within a grid. */
wf_status wf_check_window(const wf_map *map, int x, int y, int width, int height, wf_error *error);

/* ---- Places ---- */

WF_INLINE wf_cell wf_cell_of(const wf_grid *grid, wf_node node) {
    return (wf_cell){(int)(node % (uint32_t)grid->width), (int)(node / (uint32_t)grid->width)};
}

WF_INLINE wf_node wf_node_of(const wf_grid *grid, wf_cell at) {
    return (wf_node)(at.y * grid->width + at.x);
}

WF_INLINE bool wf_grid_holds(const wf_grid *grid, wf_cell at) {
    return (unsigned)at.x < (unsigned)grid->width && (unsigned)at.y < (unsigned)grid->height;
}

WF_INLINE wf_box wf_grid_box(const wf_grid *grid) {
    return (wf_box){0, 0, grid->width - 1, grid->height - 1};
}

/* The width or the height of a cell, whichever is least anywhere. */
static inline double wf_grid_least_size(const wf_grid *grid) {
    return wf_min(grid->steps.shortest[WF_ACROSS], grid->steps.shortest[WF_DOWN]);
}

/* Whether the length of a diagonal is the root of 2, to as many digits as people type. */
static inline bool wf_grid_has_true_diagonals(const wf_grid *grid) {
    return fabs(grid->options.diagonal - M_SQRT2) <= 1e-6;
}

/* ---- Joined edges ----
 *
 * Beyond one, the grid repeats. Code that measures or looks around with these functions needs to
 * know no more of it. */

/* The cell for which one stands that is at most a period beyond a joined edge. Others stay. */
WF_INLINE wf_cell wf_fold(const wf_grid *grid, wf_cell at) {
    wf_cell period = grid->steps.period;
    return (wf_cell){at.x + ((at.x < 0) - (at.x >= grid->width)) * period.x,
                     at.y + ((at.y < 0) - (at.y >= grid->height)) * period.y};
}

WF_INLINE int wf_shorter_way(int cells, int period) {
    return 2 * abs(cells) > period ? cells - wf_sign(cells) * period : cells;
}

/* From one cell to another, across a joined edge where that is shorter. */
WF_INLINE wf_cell wf_cell_offset(const wf_grid *grid, wf_cell from, wf_cell to) {
    return (wf_cell){wf_shorter_way(to.x - from.x, grid->steps.period.x),
                     wf_shorter_way(to.y - from.y, grid->steps.period.y)};
}

/* The columns and rows between the nearest cells of two boxes. */
WF_INLINE wf_cell wf_grid_gap(const wf_grid *grid, wf_box a, wf_box b) {
    wf_cell gap = {wf_max_int(a.x0 - b.x1, b.x0 - a.x1), wf_max_int(a.y0 - b.y1, b.y0 - a.y1)};
    if (grid->steps.wraps) {
        wf_cell period = grid->steps.period;
        wf_box both = wf_box_union(a, b);
        gap.x = wf_min_int(gap.x, period.x ? period.x - (both.x1 - both.x0) : gap.x);
        gap.y = wf_min_int(gap.y, period.y ? period.y - (both.y1 - both.y0) : gap.y);
    }
    return (wf_cell){wf_max_int(gap.x, 0), wf_max_int(gap.y, 0)};
}

/* A box of the grid with a margin around it. That ends at an edge, but goes on beyond a joined one
 * for up to half a period. */
WF_INLINE wf_box wf_grid_around(const wf_grid *grid, wf_box box, int margin_x, int margin_y) {
    wf_cell half = {grid->steps.period.x / 2, grid->steps.period.y / 2};
    wf_box wanted = {box.x0 - margin_x, box.y0 - margin_y, box.x1 + margin_x, box.y1 + margin_y};
    wf_box most = wf_grid_box(grid);
    if (half.x) {
        most.x0 = box.x0 - half.x;
        most.x1 = box.x1 + half.x;
    }
    if (half.y) {
        most.y0 = box.y0 - half.y;
        most.y1 = box.y1 + half.y;
    }
    return wf_box_overlap(wanted, most);
}

/* The cells for which such a box stands, as boxes of the grid. Gives their number. */
int wf_fold_box(const wf_grid *grid, wf_box box, wf_box pieces[4]);

/* ---- Contents ---- */

/* Zeroed memory for an entry of `size` bytes for each cell, and for the margins. `*origin` is that
 * of cell 0,0. */
void *wf_allocate_layer(const wf_grid *grid, size_t size, void **origin);

/* Makes the store able to hold a valid cost, converting its first `rows` rows if need be. */
bool wf_store_admit(wf_grid *grid, double cost, int rows, bool *converted);

/* Stores an admitted cost that is finite. */
void wf_store_put(wf_grid *grid, wf_cell cell, double cost);

/* The present costs of `count` cells of a row, infinity for walls. */
void wf_store_read(const wf_grid *grid, int x, int y, int count, double *costs);

/* False in the margin around the grid. */
WF_INLINE bool wf_grid_is_open(const wf_grid *grid, wf_cell at) {
    return wf_bits_get(&grid->open, at.x, at.y);
}

/* Whether it was made with one cost, and no cell has another now. */
WF_INLINE bool wf_grid_is_uniform(const wf_grid *grid) {
    return grid->store == WF_STORE_NONE || (grid->odd_cells == 0 && !isnan(grid->usual_cost));
}

/* Whether it stores no values, and all steps of one span have one weight. */
WF_INLINE bool wf_grid_is_plain(const wf_grid *grid) {
    return grid->store == WF_STORE_NONE && grid->steps.even && !grid->steps.slope;
}

WF_INLINE double wf_grid_value(const wf_grid *grid, wf_cell at) {
    ptrdiff_t index = at.y * grid->value_stride + at.x;
    if (grid->store == WF_STORE_NONE) {
        return 1;
    }
    return grid->store == WF_STORE_LEVELS ? ((const uint16_t *)grid->values)[index]
                                          : ((const double *)grid->values)[index];
}

WF_INLINE double wf_grid_height(const wf_grid *grid, wf_cell at) {
    return grid->heights[at.y * grid->value_stride + at.x];
}

WF_INLINE double wf_grid_cost_of_value(const wf_grid *grid, double value) {
    return grid->store == WF_STORE_NONE ? value * grid->usual_cost : value / grid->divisor;
}

/* The cost of a cell that is passable or covered. */
WF_INLINE double wf_grid_cost(const wf_grid *grid, wf_cell at) {
    return wf_grid_cost_of_value(grid, wf_grid_value(grid, at));
}

WF_INLINE wf_price wf_cell_price(const wf_grid *grid, wf_cell at) {
    bool covered = grid->covered.words && wf_bits_get(&grid->covered, at.x, at.y);
    bool land = covered || wf_grid_is_open(grid, at);
    return (wf_price){land ? wf_grid_cost(grid, at) : INFINITY, covered};
}

#endif
