/* A grid's costs, in the smallest form that holds them exactly. Smaller values mean less memory to
 * read, and whole ones let searches run in 32-bit lanes. */
#include "base/memory.h"
#include "map/grid/grid.h"

/* Costs typed with up to three decimals are levels. Each divisor up to this may be tried. */
enum { MOST_DIVISOR = 1000 };

static bool is_level(double cost, double divisor) {
    double level = WF_ROUND(cost * divisor);
    return level <= UINT16_MAX && level / divisor == cost;
}

/* The least divisor that makes levels of the stored costs and of `cost`, or 0. */
static double find_divisor(const wf_grid *grid, double cost) {
    bool stored = grid->store == WF_STORE_LEVELS;
    int step = stored ? (int)grid->divisor : 1;
    for (int divisor = step; divisor <= MOST_DIVISOR; divisor += step) {
        if (is_level(cost, divisor) &&
            is_level(stored ? grid->range.dearest : grid->usual_cost, divisor)) {
            return divisor;
        }
    }
    return 0;
}

void *wf_allocate_layer(const wf_grid *grid, size_t size, void **origin) {
    /* The last tile reaches less than half the margin past the last row, and its rim further. */
    size_t rows = (size_t)grid->height + WF_GRID_MARGIN / 2 + (size_t)2 * WF_MOST_RADIUS;
    char *memory = wf_allocate_zeroed((size_t)grid->value_stride * rows, size);
    *origin = memory ? memory + (grid->value_stride + 1) * WF_MOST_RADIUS * size : NULL;
    return memory;
}

static bool convert(wf_grid *grid, double divisor, int rows) {
    wf_grid next = *grid;
    next.store = divisor > 0 ? WF_STORE_LEVELS : WF_STORE_REALS;
    next.divisor = divisor > 0 ? divisor : 1;
    size_t size = divisor > 0 ? sizeof(uint16_t) : sizeof(double);
    next.value_memory = wf_allocate_layer(grid, size, &next.values);
    if (!next.value_memory) {
        return false;
    }
    for (int y = 0; y < rows; y++) {
        for (int x = 0; x < grid->width; x++) {
            wf_store_put(&next, (wf_cell){x, y}, wf_grid_cost(grid, (wf_cell){x, y}));
        }
    }
    wf_free(grid->value_memory);
    *grid = next;
    return true;
}

bool wf_store_admit(wf_grid *grid, double cost, int rows, bool *converted) {
    if (cost == INFINITY || grid->store == WF_STORE_REALS) {
        return true;
    }
    if (grid->store == WF_STORE_NONE && isnan(grid->usual_cost)) {
        grid->usual_cost = cost;
        *converted = true;
    }
    if (grid->store == WF_STORE_NONE ? cost == grid->usual_cost : is_level(cost, grid->divisor)) {
        return true;
    }
    *converted = true;
    return convert(grid, find_divisor(grid, cost), rows);
}

void wf_store_put(wf_grid *grid, wf_cell cell, double cost) {
    ptrdiff_t at = cell.y * grid->value_stride + cell.x;
    if (grid->store == WF_STORE_LEVELS) {
        ((uint16_t *)grid->values)[at] = (uint16_t)WF_ROUND(cost * grid->divisor);
    } else if (grid->store == WF_STORE_REALS) {
        ((double *)grid->values)[at] = cost;
    }
}

void wf_store_read(const wf_grid *grid, int x, int y, int count, double *restrict costs) {
    for (int i = 0; i < count; i++) {
        costs[i] = wf_grid_cost(grid, (wf_cell){x + i, y});
    }
    for (int first = 0; first < count; first += WF_BITS_READ) {
        int bits = wf_min_int(count - first, WF_BITS_READ);
        uint64_t walls = ~wf_bits_from(&grid->open, x + first, y) & (((uint64_t)1 << bits) - 1);
        for (; walls; walls &= walls - 1) {
            costs[first + __builtin_ctzll(walls)] = INFINITY;
        }
    }
}
