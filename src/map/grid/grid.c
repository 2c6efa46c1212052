/* Making a grid from the caller's arrays, and reading it back. */
#include "base/error.h"
#include "base/memory.h"
#include "map/grid/relief.h"
#include "map/grid/rows.h"
#include "map/map.h"
#include "map/steps/links.h"

#include <stdio.h>
#include <stdlib.h>

wf_status wf_check_array(const wf_array *array, wf_error *error) {
    if (!array->data || (unsigned)array->type > WF_UINT8) {
        return wf_fail(error, WF_INVALID, "the array has no data, or an unknown type");
    }
    return WF_OK;
}

wf_status wf_check_row(const double *costs, int x, int y, wf_cost_range range, bool allow_zero,
                       wf_error *error) {
    if (wf_cost_is_valid(range.cheapest) && wf_cost_is_valid(range.dearest) &&
        (allow_zero || range.zeros == 0)) {
        return WF_OK;
    }
    int bad = 0;
    while (isnan(costs[bad]) || (wf_cost_is_valid(costs[bad]) && (allow_zero || costs[bad] != 0))) {
        bad++;
    }
    char place[64];
    (void)snprintf(place, sizeof place, "the cell in column %d of row %d", x + bad, y);
    return wf_refuse_cost(costs[bad], place, error);
}

wf_status wf_grid_begin(int width, int height, const wf_grid_options *options, wf_map **map,
                        wf_error *error) {
    *map = NULL;
    if (width < 1 || height < 1) {
        return wf_fail(error, WF_INVALID, "a grid of %dx%d has no cells", width, height);
    }
    if (width > WF_MAX_SIDE || height > WF_MAX_SIDE || (int64_t)width * height > WF_MAX_NODES) {
        return wf_fail(error, WF_TOO_LARGE,
                       "a grid of %dx%d is past the limits of %d a side and %d cells", width,
                       height, WF_MAX_SIDE, WF_MAX_NODES);
    }
    wf_map *made = wf_calloc(1, sizeof *made);
    if (!made) {
        return wf_no_memory(error);
    }
    made->kind = &wf_grid_kind;
    made->node_count = (size_t)width * (size_t)height;
    wf_grid *grid = &made->grid;
    *grid =
        (wf_grid){.width = width, .height = height, .usual_cost = NAN, .range.cheapest = INFINITY};
    grid->value_stride = (width + 2 * WF_GRID_MARGIN - 1) / WF_GRID_MARGIN * WF_GRID_MARGIN;
    wf_grid_options defaults = wf_grid_defaults();
    wf_status status = wf_grid_set_rules(made, options ? options : &defaults, error);
    if (status == WF_OK) {
        status = wf_grid_set_relief(grid, error);
    }
    if (status == WF_OK && !(wf_bits_init(&grid->open, width, height) &&
                             wf_bits_init(&grid->columns, height, width))) {
        status = wf_no_memory(error);
    }
    if (status != WF_OK) {
        wf_map_free(made);
        return status;
    }
    *map = made;
    return WF_OK;
}

/* False if the store cannot hold the row as it is. */
static bool store_row(wf_grid *grid, int y, const double *costs, wf_cost_range range) {
    ptrdiff_t at = y * grid->value_stride;
    if (grid->store == WF_STORE_LEVELS) {
        return WF_KERNEL(wf_rows, grid->options.cpu)
            ->levels(costs, grid->width, grid->divisor, (uint16_t *)grid->values + at);
    }
    if (grid->store == WF_STORE_REALS) {
        memcpy((double *)grid->values + at, costs, (size_t)grid->width * sizeof *costs);
        return true;
    }
    double least = range.zeros > 0 ? 0 : range.cheapest;
    return least == INFINITY || (least == grid->usual_cost && range.dearest == least);
}

wf_status wf_grid_load_row(wf_map *map, int y, const double *costs, wf_error *error) {
    wf_grid *grid = &map->grid;
    wf_cost_range range = WF_KERNEL(wf_rows, grid->options.cpu)
                              ->survey(costs, grid->width, wf_bits_row(&grid->open, y));
    wf_status status = wf_check_row(costs, 0, y, range, grid->options.allow_zero, error);
    if (status != WF_OK) {
        return status;
    }
    if (!store_row(grid, y, costs, range)) {
        for (int x = 0; x < grid->width; x++) {
            bool converted = false;
            double cost = costs[x] < INFINITY ? costs[x] : INFINITY;
            if (!wf_store_admit(grid, cost, y, &converted)) {
                return wf_no_memory(error);
            }
            wf_range_include(&grid->range, cost);
        }
        store_row(grid, y, costs, range);
    }
    wf_range_include(&grid->range, range.cheapest);
    grid->range.zeros += range.zeros;
    grid->range.dearest = wf_max(grid->range.dearest, range.dearest);
    return WF_OK;
}

void wf_grid_seal(wf_map *map) {
    wf_grid *grid = &map->grid;
    if (grid->store != WF_STORE_NONE) {
        grid->usual_cost = NAN;
    } else if (isnan(grid->usual_cost)) {
        grid->usual_cost = 1;
        wf_range_include(&grid->range, 1);
    }
    map->floor.value = grid->range.zeros > 0 ? 0 : grid->range.cheapest;
    wf_wall_holes(grid);
    wf_bits_transpose(&grid->open, grid->width, grid->height, &grid->columns);
    grid->outline = wf_bits_outline(&grid->open, grid->width, grid->height);
    wf_grid_rescale(map, true);
    wf_weigh_links(map);
}

static void fill_and_seal(wf_map *map, double cost) {
    wf_grid *grid = &map->grid;
    for (int y = 0; y < grid->height; y++) {
        uint64_t *row = wf_bits_row(&grid->open, y);
        memset(row, 0xFF, (size_t)grid->width / 64 * sizeof *row);
        row[grid->width / 64] = ((uint64_t)1 << grid->width % 64) - 1;
    }
    grid->usual_cost = cost;
    wf_range_include(&grid->range, cost);
    grid->range.zeros *= (double)map->node_count;
    wf_grid_seal(map);
}

wf_status wf_grid_create(int width, int height, const wf_grid_options *options, wf_map **map,
                         wf_error *error) {
    wf_status status = wf_grid_begin(width, height, options, map, error);
    if (status == WF_OK) {
        fill_and_seal(*map, 1);
    }
    return status;
}

wf_status wf_grid_from_terrain(const wf_grid_options *options, wf_map **map, wf_error *error) {
    *map = NULL;
    if (!options || !options->terrain) {
        return wf_fail(error, WF_INVALID, "the options have no terrain");
    }
    const wf_array *heights = &options->terrain->elevation;
    wf_status status = wf_grid_begin(heights->width, heights->height, options, map, error);
    if (status == WF_OK) {
        fill_and_seal(*map, wf_walking_cost(&(*map)->grid.relief->law));
    }
    return status;
}

static wf_status from_array(const wf_array *array, bool walls, const wf_grid_options *options,
                            wf_map **map, wf_error *error) {
    wf_status status = wf_grid_begin(array->width, array->height, options, map, error);
    if (status != WF_OK) {
        return status;
    }
    wf_grid *grid = &(*map)->grid;
    const wf_row_kernel *rows = WF_KERNEL(wf_rows, grid->options.cpu);
    double *scratch = wf_allocate((size_t)array->width, sizeof *scratch);
    status = scratch ? wf_check_array(array, error) : wf_no_memory(error);
    for (int y = 0; status == WF_OK && y < array->height; y++) {
        if (walls) {
            rows->zeros(array, y, scratch, wf_bits_row(&grid->open, y));
        } else {
            status = wf_grid_load_row(*map, y, rows->doubles(array, y, scratch), error);
        }
    }
    wf_free(scratch);
    if (status == WF_OK) {
        wf_grid_seal(*map);
    } else {
        wf_map_free(*map);
        *map = NULL;
    }
    return status;
}

wf_status wf_grid_from_walls(const wf_array *walls, const wf_grid_options *options, wf_map **map,
                             wf_error *error) {
    return from_array(walls, true, options, map, error);
}

wf_status wf_grid_from_costs(const wf_array *costs, const wf_grid_options *options, wf_map **map,
                             wf_error *error) {
    return from_array(costs, false, options, map, error);
}

wf_status wf_check_window(const wf_map *map, int x, int y, int width, int height, wf_error *error) {
    const wf_grid *grid = wf_map_grid(map);
    if (!grid) {
        return wf_fail(error, WF_UNSUPPORTED, "a graph has no cells");
    }
    if (x < 0 || y < 0 || width < 0 || height < 0 || width > grid->width - x ||
        height > grid->height - y) {
        return wf_fail(error, WF_INVALID,
                       "a window %d wide and %d high from column %d of row %d does not fit a grid "
                       "%d wide and %d high",
                       width, height, x, y, grid->width, grid->height);
    }
    return WF_OK;
}

wf_status wf_grid_read(const wf_map *grid, int x, int y, int width, int height, double *costs,
                       wf_error *error) {
    wf_status status = wf_check_window(grid, x, y, width, height, error);
    for (int row = 0; status == WF_OK && row < height; row++) {
        wf_store_read(&grid->grid, x, y + row, width, costs + (size_t)row * (size_t)width);
    }
    return status;
}
