/* Making a grid of the cells that were read, the terrain under them and the burns over them. */
#include "io/read/burns.h"
#include "io/read/grids/cells.h"
#include "io/read/terrain.h"

/* Gives bare heights the cells that they would have without burns. */
static wf_status spread_walking_cost(wf_loading *loading, const wf_terrain *terrain) {
    wf_terrain level = *terrain;
    level.elevation = (wf_array){&(double){0}, WF_FLOAT64, 1, 1, 0};
    wf_grid_options options = wf_grid_defaults();
    options.terrain = &level;
    wf_map *one_cell = NULL;
    WF_TRY(wf_grid_from_terrain(&options, &one_cell, loading->error));
    double cost = wf_map_cost(one_cell, 0);
    wf_map_free(one_cell);
    const wf_array *heights = &terrain->elevation;
    WF_TRY(wf_new_cells(loading, (size_t)heights->width, (size_t)heights->height, WF_FLOAT64));
    double *cells = loading->memory;
    for (size_t i = 0; i < wf_cell_count(loading); i++) {
        cells[i] = isnan(wf_cell_value(heights->data, i, heights->type)) ? INFINITY : cost;
    }
    return WF_OK;
}

static wf_status settle_seconds(const wf_loading *loading) {
    wf_dataset *dataset = loading->dataset;
    bool by_slope = wf_slope_gives_seconds(dataset->slope, loading->heights);
    bool by_speeds = loading->legend.has_speeds;
    if (by_speeds && loading->heights && !by_slope) {
        return wf_fail(loading->error, WF_INVALID,
                       "the --legend has speeds, but with this --slope the land between the burns "
                       "has none; give a map of classes, and the heights as --elevation FILE");
    }
    if (by_speeds && dataset->slope == WF_SLOPE_LANGMUIR) {
        wf_note_reading(dataset, "langmuir adds its own time of walking to that of the speeds");
    }
    dataset->seconds = by_slope || by_speeds;
    bool has_grades = dataset->slope != WF_SLOPE_NONE || isfinite(dataset->options.max_grade);
    if (loading->seems_degrees && (has_grades || by_speeds)) {
        return wf_fail(
            loading->error, WF_INVALID,
            "has no coordinate system and looks like degrees, but grades and speeds need "
            "lengths; say --coords lonlat, or --planar if it is in metres");
    }
    if (dataset->seconds) {
        wf_note(dataset, "unit of costs", "seconds%s",
                dataset->metres > 0 ? "" : ", with lengths taken as metres");
    }
    return WF_OK;
}

static wf_status lay_layers(wf_loading *loading, wf_dataset *owner, const wf_terrain *kept,
                            wf_terrain_reading *reading) {
    bool first = owner == loading->dataset;
    WF_TRY(first ? wf_read_terrain(loading, reading) : wf_keep_terrain(loading, kept, reading));
    WF_TRY(settle_seconds(loading));
    if (owner->options.burns) {
        WF_TRY(loading->heights ? spread_walking_cost(loading, &reading->terrain) : WF_OK);
        WF_TRY(wf_lay_burns(loading, owner));
    }
    if (first && reading->heights.cells.data && loading->cells.data) {
        wf_note_gaps(loading, &reading->heights.cells);
    }
    return WF_OK;
}

/* Layers are placed by way of a dataset's map, so until the first is made an open one stands in. */
static wf_status lay_first_layers(wf_loading *loading, wf_terrain_reading *reading) {
    wf_dataset *dataset = loading->dataset;
    if (dataset->options.burns || dataset->options.elevation) {
        WF_TRY(wf_grid_create(loading->cells.width, loading->cells.height, NULL, &dataset->map,
                              loading->error));
    }
    wf_status status = lay_layers(loading, dataset, NULL, reading);
    wf_map_free(dataset->map);
    dataset->map = NULL;
    return status;
}

static wf_status create(wf_loading *loading, wf_grid_options options) {
    const wf_array *cells = &loading->cells;
    wf_map **map = &loading->dataset->map;
    options.allow_zero = true; /* any 0 that is left is meant as a cost */
    if (!cells->data) {
        return loading->heights
                   ? wf_grid_from_terrain(&options, map, loading->error)
                   : wf_grid_create(cells->width, cells->height, &options, map, loading->error);
    }
    if (loading->memory) {
        wf_source_close(&loading->source); /* before the grid takes its own memory */
    }
    if (loading->walls) {
        return wf_grid_from_walls(cells, &options, map, loading->error);
    }
    return wf_grid_from_costs(cells, &options, map, loading->error);
}

wf_status wf_make_grid(wf_loading *loading, wf_dataset *owner, wf_grid_options options) {
    wf_terrain_reading reading = {0};
    wf_status status = owner == loading->dataset
                           ? lay_first_layers(loading, &reading)
                           : lay_layers(loading, owner, options.terrain, &reading);
    if (!status) {
        options.terrain = reading.terrain.elevation.data ? &reading.terrain : NULL;
        status = create(loading, options);
    }
    wf_terrain_reading_free(&reading);
    return status;
}
