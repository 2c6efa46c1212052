/* From a grid's options to its moves and their lengths. */
#include "base/elementary.h"
#include "base/error.h"
#include "base/memory.h"
#include "map/map.h"
#include "map/steps/links.h"

/* The bounds on the whole-number step lengths that the 32-bit tile kernel relies on. */
static const double least_straight = 256;
static const double most_straight = 8000;

/* Georeferenced rasters carry rounding noise in their cell sizes. */
static const double size_noise = 1e-9;

wf_grid_options wf_grid_defaults(void) {
    return (wf_grid_options){.moves = 8, .diagonal = M_SQRT2, .cell_width = 1, .cell_height = 1};
}

/* ---- Checks ---- */

static bool is_size(double size) {
    return size >= WF_MIN_COST && size <= WF_MAX_COST;
}

static wf_status check_options(const wf_grid_options *options, int height, wf_error *error) {
    if (options->moves != 4 && options->moves != 8 && options->moves != 16) {
        return wf_fail(error, WF_INVALID, "moves must be 4, 8 or 16, not %d", options->moves);
    }
    if ((unsigned)options->corners > WF_CORNERS_ALWAYS || (unsigned)options->step > WF_STEP_ENTER ||
        (unsigned)options->wrap > WF_WRAP_XY) {
        return wf_fail(error, WF_INVALID, "unknown rule for corners, steps or wrapping");
    }
    if (options->moves == 16 && options->step != WF_STEP_MEAN) {
        return wf_fail(error, WF_UNSUPPORTED,
                       "--moves 16 needs --step mean, as a knight's move pays for four cells");
    }
    if (!(options->diagonal >= 1 && options->diagonal <= 2)) {
        return wf_fail(error, WF_INVALID, "the length of a diagonal step must be from 1 to 2");
    }
    wf_cpu level = WF_CPU_BEST;
    if (wf_settle_cpu(options->cpu, &level, error) != WF_OK) {
        return WF_UNSUPPORTED;
    }
    bool sized = is_size(options->cell_width) && is_size(options->cell_height) &&
                 !options->row_widths == !options->row_heights;
    for (int y = 0; sized && options->row_widths && y < height; y++) {
        sized = is_size(options->row_widths[y]) && is_size(options->row_heights[y]);
    }
    if (!sized) {
        return wf_fail(error, WF_INVALID, "cells need a width and a height of 1e-60 to 1e60");
    }
    return WF_OK;
}

/* Two cells must tell which step joins them, so a side that wraps is longer than two steps. One of
 * 1 or 2 cells gains no step from the compass moves by wrapping, and is left as it is. */
static wf_status join_ends(int side, int radius, int *period, wf_error *error) {
    if (side > 2 * radius) {
        *period = side;
    } else if (radius > 1) {
        return wf_fail(
            error, WF_UNSUPPORTED,
            "with --moves 16, a side that wraps needs at least 5 cells, not %d; see --wrap", side);
    }
    return WF_OK;
}

static wf_status join_edges(wf_grid *grid, wf_error *error) {
    wf_steps *steps = &grid->steps;
    wf_wrap wrap = grid->options.wrap;
    wf_status status = WF_OK;
    if (wrap == WF_WRAP_X || wrap == WF_WRAP_XY) {
        status = join_ends(grid->width, steps->radius, &steps->period.x, error);
    }
    if (status == WF_OK && (wrap == WF_WRAP_Y || wrap == WF_WRAP_XY)) {
        status = join_ends(grid->height, steps->radius, &steps->period.y, error);
    }
    steps->wraps = steps->period.x || steps->period.y;
    return status;
}

/* ---- Lengths ---- */

/* The first fraction in the continued fraction of the diagonal that is within 1e-7 of it. For the
 * root of 2 that is 3363 / 2378. */
static void find_whole_steps(wf_steps *steps, double diagonal) {
    double target = steps->count == WF_STRAIGHTS ? 2 : diagonal;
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
        steps->diagonal = (uint32_t)(times * fraction[0]);
        steps->straight = (uint32_t)(times * fraction[1]);
    }
}

/* The row whose cell size holds at y, which may be in the margin. */
static int row_at(const wf_grid *grid, int y) {
    if (grid->steps.period.y) {
        return (y + grid->height) % grid->height;
    }
    return wf_min_int(wf_max_int(y, 0), grid->height - 1);
}

/* A size between the centres of row y and of the row `rows` below it, on average. */
static double mean_size(const wf_grid *grid, const double *sizes, int y, int rows) {
    if (rows == 0) {
        return sizes[row_at(grid, y)];
    }
    double sum = 0;
    for (int row = y; row < y + rows; row++) {
        sum += (sizes[row_at(grid, row)] + sizes[row_at(grid, row + 1)]) / 2;
    }
    return sum / rows;
}

static double length_of(const wf_grid *grid, wf_span span, int y) {
    const wf_grid_options *options = &grid->options;
    wf_cell cells = wf_moves[wf_move_of_span[span]].to;
    double width = options->cell_width;
    double height = options->cell_height;
    if (!grid->steps.even) {
        width = mean_size(grid, options->row_widths, y, cells.y);
        height = mean_size(grid, options->row_heights, y, cells.y);
    }
    if (span == WF_SLANT && grid->steps.square) {
        return width * options->diagonal;
    }
    if (cells.x == 0 || cells.y == 0) {
        return cells.x * width + cells.y * height;
    }
    return wf_hypotenuse(cells.x * width, cells.y * height);
}

static void measure_span(wf_grid *grid, wf_span span) {
    wf_steps *steps = &grid->steps;
    double length = length_of(grid, span, 0);
    double shortest = length;
    double longest = wf_max(steps->longest, length);
    for (int y = -WF_MOST_RADIUS; y < grid->height + WF_GRID_MARGIN; y++) {
        if (!steps->even) {
            length = length_of(grid, span, y);
            shortest = wf_min(shortest, length);
            longest = wf_max(longest, length);
        }
        steps->lengths[span][y] = length;
    }
    steps->shortest[span] = shortest;
    steps->longest = longest;
}

/* One block holds both tables of each span, and the grid's copies of the rows' sizes. */
static bool make_tables(wf_grid *grid) {
    wf_steps *steps = &grid->steps;
    size_t rows = (size_t)grid->height + WF_GRID_MARGIN + WF_MOST_RADIUS;
    steps->memory = wf_allocate(2 * ((size_t)steps->spans + 1) * rows, sizeof *steps->memory);
    if (!steps->memory) {
        return false;
    }
    double *table = steps->memory + WF_MOST_RADIUS;
    for (int span = 0; span < steps->spans; span++, table += 2 * rows) {
        steps->lengths[span] = table;
        steps->factors[span] = table + rows;
    }
    if (!steps->even) {
        size_t bytes = (size_t)grid->height * sizeof *table;
        grid->options.row_widths = memcpy(table, grid->options.row_widths, bytes);
        grid->options.row_heights = memcpy(table + rows, grid->options.row_heights, bytes);
    }
    return true;
}

static wf_steps choose_moves(const wf_grid_options *options) {
    bool knights = options->moves > WF_COMPASS;
    bool even = !options->row_widths;
    return (wf_steps){
        .count = options->moves,
        .spans = knights ? WF_SPANS : WF_SLANT + 1,
        .radius = knights ? 2 : 1,
        .corners = options->corners,
        .pricing = options->step,
        .even = even,
        .square = even && fabs(options->cell_height / options->cell_width - 1) < size_noise,
    };
}

wf_status wf_grid_set_rules(wf_map *map, const wf_grid_options *options, wf_error *error) {
    wf_grid *grid = &map->grid;
    wf_steps *steps = &grid->steps;
    wf_status status = check_options(options, grid->height, error);
    if (status != WF_OK) {
        return status;
    }
    grid->options = *options;
    (void)wf_settle_cpu(options->cpu, &grid->options.cpu, NULL);
    grid->options.wrap = options->wrap == WF_WRAP_AUTO ? WF_WRAP_NONE : options->wrap;
    *steps = choose_moves(options);
    map->most_arcs = (size_t)wf_max_int(steps->count, WF_COMPASS);
    if (!steps->square && steps->count > WF_STRAIGHTS && !wf_grid_has_true_diagonals(grid)) {
        return wf_fail(error, WF_UNSUPPORTED, "another diagonal length needs square cells");
    }
    status = join_edges(grid, error);
    if (status != WF_OK) {
        return status;
    }
    if (!make_tables(grid) || !wf_make_links(grid)) {
        return wf_no_memory(error);
    }
    for (int span = 0; span < steps->spans; span++) {
        measure_span(grid, (wf_span)span);
    }
    /* No whole numbers that small fit a third length as well. */
    if (steps->square && steps->count <= WF_COMPASS) {
        find_whole_steps(steps, options->diagonal);
    }
    return WF_OK;
}
