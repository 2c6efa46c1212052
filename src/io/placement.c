/* Grids from memory, placed by the steps that place a raster from a file. */
#include <wayfield/placement.h>

#include "base/memory.h"
#include "io/read/globe.h"
#include "io/read/grids/raster.h"
#include "io/read/ground.h"
#include "io/read/terrain.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct wf_placement {
    wf_dataset *dataset; /* without a map: the frame, and what was understood */
    int width;
    int height;
    wf_grid_options grid;
    wf_terrain terrain;
    double *row_sizes;
};

wf_placement_options wf_placement_defaults(void) {
    return (wf_placement_options){.transform = {0, 1, 0, 0, 0, 1}, .grid = wf_grid_defaults()};
}

static wf_status set_frame(wf_loading *loading, const wf_placement_options *options) {
    if (!options->crs || !*options->crs) {
        WF_TRY(wf_place_raster(loading, options->transform, &(wf_crs){"", "", "", {0}}));
        if (loading->seems_degrees) { /* a file's doubt is settled by another option */
            const wf_terrain *terrain = options->grid.terrain;
            if (terrain && (terrain->slope != WF_SLOPE_NONE || isfinite(terrain->max_grade))) {
                return wf_fail(loading->error, WF_INVALID,
                               "the transform looks like degrees, and grades need lengths; give "
                               "its system, as with crs=4326, or say --planar if it is in metres");
            }
            *loading->dataset->reading = '\0';
            wf_note_reading(loading->dataset, "no coordinate system, so lengths are in the "
                                              "transform's unit (if that is degrees, give a crs)");
        }
        return WF_OK;
    }
    wf_system system;
    WF_TRY(wf_system_read(options->crs, &system, loading->error));
    wf_crs crs = {system.wkt, system.name, system.unit, wf_surface_of(&system)};
    wf_status status = wf_place_raster(loading, options->transform, &crs);
    free(system.wkt);
    return status;
}

static wf_status measure(wf_placement *placement, const wf_placement_options *options,
                         wf_error *error) {
    wf_grid_options *grid = &placement->grid;
    if (placement->width < 1 || placement->height < 1) {
        return wf_fail(error, WF_INVALID, "a grid needs at least one row and one column");
    }
    if (grid->cell_width != 1 || grid->cell_height != 1 || grid->row_widths) {
        return wf_fail(error, WF_INVALID, "cell_size does not apply: the transform has its own");
    }
    wf_load_options reading = wf_load_defaults();
    reading.planar = options->planar;
    WF_TRY(wf_dataset_create(&reading, &placement->dataset, error));
    wf_loading loading = {.dataset = placement->dataset,
                          .error = error,
                          .cells = {.width = placement->width, .height = placement->height}};
    WF_TRY(set_frame(&loading, options));
    WF_TRY(wf_settle_wrap(&loading, &grid->wrap));
    WF_TRY(wf_measure_cells(&loading, grid, &placement->row_sizes));
    wf_note_frame(&loading);
    if (!grid->terrain) {
        return WF_OK;
    }
    placement->terrain = *grid->terrain;
    grid->terrain = &placement->terrain;
    return wf_set_terrain_unit(&loading, &placement->terrain);
}

wf_status wf_placement_create(int width, int height, const wf_placement_options *options,
                              wf_placement **placement, wf_error *error) {
    wf_placement_options defaults = wf_placement_defaults();
    options = options ? options : &defaults;
    wf_placement *made = wf_allocate(1, sizeof *made);
    *placement = NULL;
    if (!made) {
        return wf_no_memory(error);
    }
    *made = (wf_placement){.width = width, .height = height, .grid = options->grid};
    wf_status status = measure(made, options, error);
    if (status) {
        wf_placement_free(made);
        return status;
    }
    *placement = made;
    return WF_OK;
}

void wf_placement_free(wf_placement *placement) {
    if (!placement) {
        return;
    }
    wf_dataset_free(placement->dataset);
    wf_free(placement->row_sizes);
    wf_free(placement);
}

wf_grid_options wf_placement_grid(const wf_placement *placement) {
    return placement->grid;
}

const wf_frame *wf_placement_frame(const wf_placement *placement) {
    return &placement->dataset->frame;
}

static void set_lengths(wf_dataset *dataset, wf_raster_info raster) {
    dataset->metres = raster.metres;
    dataset->row_degrees = raster.row_degrees;
    dataset->spans_globe = raster.spans_globe;
}

wf_status wf_dataset_place(wf_map *grid, const wf_placement *placement, wf_dataset **dataset,
                           wf_error *error) {
    const wf_dataset *measured = placement->dataset;
    wf_map_info map = wf_map_describe(grid);
    *dataset = NULL;
    if (map.kind != WF_GRID || map.width != placement->width || map.height != placement->height) {
        return wf_fail(error, WF_INVALID, "the placement is for a grid of %d x %d cells",
                       placement->width, placement->height);
    }
    WF_TRY(wf_dataset_wrap(grid, &measured->frame, NULL, dataset, error));
    wf_dataset *placed = *dataset;
    placed->options.planar = measured->options.planar;
    set_lengths(placed, wf_dataset_raster(measured));
    memcpy(placed->reading, measured->reading, sizeof placed->reading);
    for (size_t i = 0; i < measured->fact_count; i++) {
        wf_note(placed, measured->facts[i].name, "%s", measured->facts[i].value);
    }
    return WF_OK;
}

wf_raster_info wf_dataset_raster(const wf_dataset *dataset) {
    return (wf_raster_info){dataset->metres, dataset->row_degrees, dataset->spans_globe,
                            dataset->no_data};
}

wf_status wf_dataset_set_raster(wf_dataset *dataset, const wf_raster_info *raster,
                                wf_error *error) {
    wf_map_info map = wf_map_describe(dataset->map);
    if (map.kind != WF_GRID) {
        return wf_fail(error, WF_INVALID, "only a grid is a raster");
    }
    uint8_t *bits = NULL;
    if (raster->no_data) {
        bits = wf_calloc(map.node_count / 8 + 1, 1);
        if (!bits) {
            return wf_no_memory(error);
        }
        memcpy(bits, raster->no_data, (map.node_count + 7) / 8);
    }
    wf_free(dataset->no_data);
    dataset->no_data = bits;
    set_lengths(dataset, *raster);
    return WF_OK;
}

double wf_speed_cost(const wf_dataset *dataset, double speed) {
    return wf_cost_of_speed(speed, dataset->metres > 0 ? dataset->metres : 1);
}

/* ---- Heights ---- */

wf_status wf_heights_unit(const char *unit, const char *crs, double *metres, wf_error *error) {
    wf_loading loading = {.error = error, .heights = true};
    wf_system system = {0};
    WF_TRY(wf_set_height_unit(&loading, unit));
    if (loading.height_unit == 0 && *crs) {
        WF_TRY(wf_system_read(crs, &system, error));
        free(system.wkt);
    }
    double stated = loading.height_unit > 0 ? loading.height_unit : system.height;
    *metres = stated > 0 ? stated : 1;
    return WF_OK;
}

wf_status wf_heights_check(double lowest, double highest, bool marked, bool placed,
                           wf_error *error) {
    double extremes[] = {lowest, highest};
    wf_dataset dataset = {.framed = placed};
    wf_loading loading = {.dataset = &dataset,
                          .error = error,
                          .heights = true,
                          .marks_no_data = marked,
                          .cells = {extremes, WF_FLOAT64, 2, 1, 0}};
    wf_height_range range;
    return wf_settle_heights(&loading, &range);
}

bool wf_gives_seconds(wf_slope slope, bool bare) {
    return wf_slope_gives_seconds(slope, bare);
}
