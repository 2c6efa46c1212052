/* A grid's movement rules: step lengths, and the weights that follow from them. */
#include "base/error.h"
#include "base/memory.h"
#include "map/map.h"

#include <stdlib.h>

/* The bounds on the whole-number step lengths that the 32-bit tile kernel relies on. */
static const double least_straight = 256;
static const double most_straight = 8000;

wf_grid_options wf_grid_defaults(void) {
    return (wf_grid_options){.moves = 8, .diagonal = M_SQRT2, .cell_width = 1, .cell_height = 1};
}

static bool is_size(double size) {
    return size >= WF_MIN_COST && size <= WF_MAX_COST;
}

static wf_status check_options(const wf_grid_options *options, int height, wf_error *error) {
    if (options->moves != 4 && options->moves != 8) {
        return wf_fail(error, WF_INVALID, "moves must be 4 or 8, not %d", options->moves);
    }
    if ((unsigned)options->corners > WF_CORNERS_ALWAYS || (unsigned)options->step > WF_STEP_ENTER) {
        return wf_fail(error, WF_INVALID, "unknown corner rule or step rule");
    }
    if (!(options->diagonal >= 1 && options->diagonal <= 2)) {
        return wf_fail(error, WF_INVALID, "the length of a diagonal step must be from 1 to 2");
    }
    if ((unsigned)options->cpu > (unsigned)wf_cpu_best()) {
        return wf_fail(error, WF_UNSUPPORTED, "this processor does not run %s code",
                       wf_cpu_name(options->cpu));
    }
    bool sized = is_size(options->cell_width) && is_size(options->cell_height) &&
                 !options->row_widths == !options->row_heights;
    for (int y = 0; sized && options->row_widths && y < height; y++) {
        sized = is_size(options->row_widths[y]) && is_size(options->row_heights[y]);
    }
    return sized ? WF_OK
                 : wf_fail(error, WF_INVALID, "cells need a width and a height of 1e-60 to 1e60");
}

/* The first fraction in the continued fraction of the diagonal that is within 1e-7 of it. For the
 * root of 2 that is 3363 / 2378. */
static void find_whole_steps(wf_grid *grid) {
    double target = grid->options.moves == 4 ? 2 : grid->options.diagonal;
    double before[2] = {1, 0};
    double fraction[2] = {floor(target), 1};
    double rest = target - floor(target);
    while (fraction[1] <= most_straight && fabs(fraction[0] / fraction[1] / target - 1) > 1e-7) {
        double term = floor(1 / rest);
        rest = 1 / rest - term;
        for (int i = 0; i < 2; i++) {
            double next = term * fraction[i] + before[i];
            before[i] = fraction[i];
            fraction[i] = next;
        }
    }
    if (fraction[1] <= most_straight) {
        double times = ceil(least_straight / fraction[1]);
        grid->diagonal = (uint32_t)(times * fraction[0]);
        grid->straight = (uint32_t)(times * fraction[1]);
    }
}

static void measure_steps(wf_grid *grid) {
    const wf_grid_options *options = &grid->options;
    for (int kind = 0; kind < WF_STEP_KINDS; kind++) {
        grid->shortest[kind] = INFINITY;
    }
    for (int y = -1; y < grid->height + WF_GRID_MARGIN; y++) {
        double across = options->cell_width;
        double width = across;
        double height = options->cell_height;
        if (!grid->even) {
            int row = wf_min_int(wf_max_int(y, 0), grid->height - 1);
            int next = wf_min_int(y + 1, grid->height - 1);
            across = options->row_widths[row];
            width = (across + options->row_widths[next]) / 2;
            height = (options->row_heights[row] + options->row_heights[next]) / 2;
        }
        double slant =
            grid->square ? width * options->diagonal : sqrt(width * width + height * height);
        const double lengths[WF_STEP_KINDS] = {across, height, slant};
        for (int kind = 0; kind < WF_STEP_KINDS; kind++) {
            grid->lengths[kind][y] = lengths[kind];
            grid->shortest[kind] = wf_min(grid->shortest[kind], lengths[kind]);
            grid->longest = wf_max(grid->longest, lengths[kind]);
        }
    }
}

wf_status wf_grid_set_rules(wf_grid *grid, const wf_grid_options *options, wf_error *error) {
    wf_status status = check_options(options, grid->height, error);
    if (status != WF_OK) {
        return status;
    }
    grid->options = *options;
    grid->options.cpu = options->cpu == WF_CPU_BEST ? wf_cpu_best() : options->cpu;
    grid->even = !options->row_widths;
    /* Georeferenced rasters carry rounding noise in their cell sizes. */
    grid->square = grid->even && fabs(options->cell_height / options->cell_width - 1) < 1e-9;
    if (!grid->square && options->moves == 8 && fabs(options->diagonal - M_SQRT2) > 1e-6) {
        return wf_fail(error, WF_UNSUPPORTED, "another diagonal length needs square cells");
    }

    size_t rows = (size_t)grid->height + WF_GRID_MARGIN + 1;
    grid->step_memory = wf_allocate((2 * WF_STEP_KINDS + 2) * rows, sizeof *grid->step_memory);
    if (!grid->step_memory) {
        return wf_no_memory(error);
    }
    double *table = grid->step_memory + 1;
    for (int kind = 0; kind < WF_STEP_KINDS; kind++, table += 2 * rows) {
        grid->lengths[kind] = table;
        grid->factors[kind] = table + rows;
    }
    if (!grid->even) {
        size_t bytes = (size_t)grid->height * sizeof *table;
        grid->options.row_widths = memcpy(table, options->row_widths, bytes);
        grid->options.row_heights = memcpy(table + rows, options->row_heights, bytes);
    }
    measure_steps(grid);
    if (grid->square) {
        find_whole_steps(grid);
    }
    return WF_OK;
}

static double factor_of(const wf_map *map, int kind, double length) {
    const wf_grid *grid = &map->grid;
    if (grid->whole) {
        return kind == WF_SLANT ? grid->diagonal : grid->straight;
    }
    /* Never 0, as a wall's infinite value times that would not be a number. */
    return wf_max(length * wf_grid_cost_of_value(grid, 1) * map->scale.per_cost / 2, 0x1p-1000);
}

/* Rounding keeps order, so the weight of the cheapest and shortest step is a true lower bound. */
static void set_heuristic(wf_map *map) {
    wf_grid *grid = &map->grid;
    double value = map->floor.value < INFINITY ? map->floor.value : 0;
    if (grid->store == WF_STORE_NONE) {
        value = value > 0;
    } else if (grid->store == WF_STORE_LEVELS) {
        value = WF_ROUND(value * grid->divisor);
    }
    double least[WF_STEP_KINDS];
    for (int kind = 0; kind < WF_STEP_KINDS; kind++) {
        least[kind] = wf_weigh(2 * value * factor_of(map, kind, grid->shortest[kind]));
    }
    double two_steps = least[WF_ACROSS] + least[WF_DOWN];
    least[WF_SLANT] = grid->options.moves == 4 ? two_steps : wf_min(least[WF_SLANT], two_steps);
    least[WF_ACROSS] = wf_min(least[WF_ACROSS], least[WF_SLANT]);
    least[WF_DOWN] = wf_min(least[WF_DOWN], least[WF_SLANT]);
    map->scale.least_weight = wf_min(least[WF_ACROSS], least[WF_DOWN]);
    for (int kind = 0; kind < WF_STEP_KINDS; kind++) {
        map->scale.estimate_epoch += grid->least[kind] != least[kind];
        grid->least[kind] = least[kind];
    }
}

/* Whether the longest route there could be is within a few bits of hiding the lightest step. */
static bool may_hide_steps(const wf_map *map) {
    const wf_grid *grid = &map->grid;
    double per_length = map->scale.per_cost;
    double shortest = wf_min(grid->shortest[WF_ACROSS], grid->shortest[WF_DOWN]);
    double lightest = grid->range.zeros > 0 ? 1 : grid->range.cheapest * shortest * per_length;
    double heaviest = 2 * grid->range.dearest * grid->longest * per_length;
    return !grid->whole && heaviest * (double)map->node_count > 0x1p51 * lightest;
}

void wf_grid_rescale(wf_map *map, bool store_changed) {
    wf_grid *grid = &map->grid;
    wf_scale *scale = &map->scale;
    bool whole = grid->straight && grid->store != WF_STORE_REALS && grid->range.zeros == 0;
    bool reweigh = store_changed || whole != grid->whole;
    grid->whole = whole;
    if (whole) {
        double unit = grid->options.cell_width * wf_grid_cost_of_value(grid, 1);
        scale->per_cost = 2.0 * grid->straight / unit;
        scale->zero_below = 0;
    } else {
        wf_cost_range steps = grid->range;
        steps.cheapest *= wf_min(grid->shortest[WF_ACROSS], grid->shortest[WF_DOWN]);
        steps.dearest *= grid->shortest[WF_SLANT];
        scale->per_cost = reweigh ? 0 : scale->per_cost;
        reweigh = wf_scale_fit(scale, steps, 4.0 * (grid->width + grid->height));
    }
    bool hides_steps = may_hide_steps(map);
    reweigh |= hides_steps != scale->hides_steps;
    scale->hides_steps = hides_steps;
    if (reweigh) {
        for (int kind = 0; kind < WF_STEP_KINDS; kind++) {
            for (int y = -1; y < grid->height + WF_GRID_MARGIN; y++) {
                grid->factors[kind][y] = factor_of(map, kind, grid->lengths[kind][y]);
            }
        }
        scale->epoch++;
        scale->estimate_epoch++;
    }
    set_heuristic(map);
}
