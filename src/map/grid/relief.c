/* Taking in a grid's heights. */
#include "map/grid/relief.h"

#include "base/error.h"
#include "base/memory.h"
#include "map/grid/rows.h"

static wf_status check_terrain(const wf_grid *grid, const wf_terrain *terrain, wf_error *error) {
    const wf_array *heights = &terrain->elevation;
    if (heights->width != grid->width || heights->height != grid->height) {
        return wf_fail(error, WF_INVALID,
                       "the elevation is %d wide and %d high, and the map %d wide and %d high",
                       heights->width, heights->height, grid->width, grid->height);
    }
    if (grid->options.step != WF_STEP_MEAN) {
        return wf_fail(error, WF_UNSUPPORTED, "--elevation and --slope need --step mean");
    }
    return wf_check_array(heights, error);
}

static wf_status copy_heights(wf_grid *grid, const wf_array *given, wf_error *error) {
    wf_relief *relief = grid->relief;
    void *origin = NULL;
    relief->height_memory = wf_allocate_layer(grid, sizeof(double), &origin);
    if (!relief->height_memory) {
        return wf_no_memory(error);
    }
    const wf_row_kernel *rows = WF_KERNEL(wf_rows, grid->options.cpu);
    for (int y = 0; y < grid->height; y++) {
        double *row = (double *)origin + y * grid->value_stride;
        rows->doubles(given, y, row);
        if (rows->are_within(row, grid->width, WF_MAX_HEIGHT)) {
            continue;
        }
        for (int x = 0; x < grid->width; x++) {
            if (!isfinite(row[x])) {
                row[x] = NAN;
                relief->has_holes = true;
            } else if (fabs(row[x]) > WF_MAX_HEIGHT) {
                return wf_fail(error, WF_TOO_LARGE,
                               "the height in column %d of row %d is past the limit of 1e15; if it "
                               "stands for no data, mark it as that",
                               x, y);
            }
        }
    }
    grid->heights = origin;
    relief->terrain.elevation = (wf_array){origin, WF_FLOAT64, grid->width, grid->height,
                                           grid->value_stride * (ptrdiff_t)sizeof(double)};
    return WF_OK;
}

static bool copy_table(wf_relief *relief) {
    wf_slope_table *table = &relief->terrain.table;
    if (relief->terrain.slope != WF_SLOPE_TABLE) {
        *table = (wf_slope_table){0};
        return true;
    }
    double *copy = relief->table_memory = wf_allocate(2 * table->count, sizeof *copy);
    if (copy) {
        table->grades = memcpy(copy, table->grades, table->count * sizeof *copy);
        table->factors = memcpy(copy + table->count, table->factors, table->count * sizeof *copy);
    }
    return copy;
}

wf_status wf_grid_set_relief(wf_grid *grid, wf_error *error) {
    const wf_terrain *given = grid->options.terrain;
    wf_status status = given ? check_terrain(grid, given, error) : WF_OK;
    if (!given || status != WF_OK) {
        return status;
    }
    wf_relief *relief = grid->relief = wf_calloc(1, sizeof *relief);
    if (!relief) {
        return wf_no_memory(error);
    }
    relief->terrain = *given;
    grid->options.terrain = &relief->terrain;
    grid->options.allow_zero |= given->slope == WF_SLOPE_LANGMUIR;
    if (given->slope != WF_SLOPE_NONE || given->max_grade < INFINITY) {
        grid->steps.slope = &relief->law;
    }
    status = wf_make_slope_law(&relief->law, given, error);
    if (status != WF_OK) {
        return status;
    }
    return copy_table(relief) ? copy_heights(grid, &given->elevation, error) : wf_no_memory(error);
}

void wf_relief_free(wf_relief *relief) {
    if (relief) {
        wf_release_slope_law(&relief->law);
        wf_free(relief->height_memory);
        wf_free(relief->table_memory);
        wf_free(relief);
    }
}

void wf_wall_holes(wf_grid *grid) {
    const wf_row_kernel *rows = WF_KERNEL(wf_rows, grid->options.cpu);
    for (int y = 0; grid->relief && grid->relief->has_holes && y < grid->height; y++) {
        rows->keep_numbers(grid->heights + y * grid->value_stride, grid->width,
                           wf_bits_row(&grid->open, y));
    }
}

bool wf_same_heights(const wf_grid *a, const wf_grid *b) {
    if (!a->heights || !b->heights) {
        return a->heights == b->heights;
    }
    bool same = true;
    for (int y = 0; same && y < a->height; y++) {
        for (wf_cell at = {0, y}; at.x < a->width; at.x++) {
            same &= wf_grid_height(a, at) == wf_grid_height(b, at) ||
                    (wf_is_hole(a, at) && wf_is_hole(b, at));
        }
    }
    return same;
}
