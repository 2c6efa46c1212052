/* Reading a grid's heights and slope, and telling the user what they do. */
#include "io/read/terrain.h"

#include "base/elementary.h"
#include "io/read/burns.h"
#include "io/read/grids/cells.h"

#include <math.h>
#include <string.h>

wf_status wf_check_terrain_options(const wf_dataset *dataset, wf_error *error) {
    const wf_load_options *options = &dataset->options;
    bool has_slope = options->slope || options->grid.terrain;
    if (!(options->max_grade >= 0)) {
        return wf_fail(error, WF_INVALID, "--max-grade must be 0 or more");
    }
    if (options->elevation && !has_slope && isinf(options->max_grade)) {
        return wf_fail(error, WF_INVALID,
                       "--elevation needs --slope or --max-grade; --slope none asks only for its "
                       "walls and hill shading");
    }
    if (isfinite(options->max_grade) && !options->elevation && !has_slope) {
        return wf_fail(error, WF_INVALID,
                       "--max-grade needs --elevation, or --slope if the map holds the heights");
    }
    return WF_OK;
}

void wf_terrain_reading_free(wf_terrain_reading *reading) {
    wf_slope_table_free(reading->table);
    wf_loading_free(&reading->heights);
    wf_dataset_free(reading->heights.dataset);
}

wf_status wf_set_terrain_unit(const wf_loading *loading, wf_terrain *terrain) {
    double metres = loading->dataset->metres;
    if (isnan(metres) && (terrain->slope != WF_SLOPE_NONE || isfinite(terrain->max_grade))) {
        return wf_fail(loading->error, WF_INVALID,
                       "--planar measures this map in degrees, which give no grades; leave it out "
                       "with --slope and --max-grade");
    }
    if (isnan(metres)) { /* near enough for hill shading */
        metres = loading->surface.major_axis * loading->surface.angle * WF_DEGREE;
    }
    terrain->unit = metres > 0 ? metres : terrain->unit;
    return WF_OK;
}

/* ---- Heights ---- */

/* `heights` is the loading that has read them. */
static void note_heights(wf_dataset *dataset, const wf_loading *heights, const char *origin,
                         wf_height_range range) {
    bool resampled = heights->overlay.grid && !heights->overlay.lines_up;
    wf_note(dataset, "elevation", "%s%s", origin, resampled ? ", resampled bilinearly" : "");
    if (range.missing) {
        wf_note(dataset, "cells without a height", "%zu", range.missing);
    }
    double unit = heights->height_unit;
    if (unit > 0 && unit != 1) {
        wf_note_reading(dataset, "heights are converted to metres, from a unit of %s m",
                        wf_number_text(round(1e9 * unit) / 1e9).text);
    } else if (unit == 0 && heights->surface.length > 0 && heights->surface.length != 1) {
        wf_note_reading(dataset, "the heights state no unit, and are taken as metres (if they are "
                                 "feet, say so with gdal_edit.py -units ft)");
    }
}

static wf_status read_elevation(wf_dataset *dataset, wf_loading *heights, wf_error *error) {
    const char *path = dataset->options.elevation;
    *heights = (wf_loading){.error = error, .heights = true, .overlay = {.grid = dataset}};
    wf_height_range range;
    WF_TRY(wf_dataset_create_beside(NULL, dataset->choices, &heights->dataset, error));
    WF_TRY(wf_read_map_file(heights, path));
    WF_TRY(wf_note_inputs_of(dataset, heights->dataset, error));
    WF_TRY(wf_settle_heights(heights, &range));
    WF_TRY(wf_bring_onto_grid(heights, WF_RESAMPLE_BILINEAR));
    if (!heights->overlay.lines_up) {
        range = wf_measure_heights(heights);
    }
    if (range.missing == wf_cell_count(heights)) {
        return heights->overlay.lines_up ? wf_fail(error, WF_INVALID, "holds no heights")
                                         : wf_refuse_overlay(heights);
    }
    note_heights(dataset, heights, wf_base_name(path), range);
    return WF_OK;
}

/* With heights for a map, a legend prices the fields of burns or else names heights as walls. */
static wf_status apply_legend_to_heights(wf_loading *loading) {
    wf_legend *legend = &loading->legend;
    WF_TRY(wf_legend_read(legend, loading->dataset, loading->error));
    if (!legend->given || wf_burns_use_legend(&loading->dataset->options)) {
        return WF_OK;
    }
    for (size_t i = 0; i < legend->count; i++) {
        if (i >= legend->number_count || isfinite(legend->entries[i].cost)) {
            return wf_fail(loading->error, WF_INVALID,
                           "with --slope and no --elevation this map holds heights, of which "
                           "--legend can only make walls; give the heights as --elevation FILE");
        }
    }
    void *cells = (void *)loading->cells.data;
    wf_type type = loading->cells.type;
    if (type == WF_FLOAT32) {
        wf_legend_round_to_floats(legend);
    }
    for (size_t i = 0; i < wf_cell_count(loading); i++) {
        if (isinf(wf_legend_number(legend, wf_cell_value(cells, i, type)))) {
            wf_set_cell_value(cells, i, type, NAN);
        }
    }
    return WF_OK;
}

static wf_status take_own_heights(wf_loading *loading, wf_terrain_reading *reading) {
    wf_height_range range;
    WF_TRY(apply_legend_to_heights(loading));
    WF_TRY(wf_settle_heights(loading, &range));
    if (range.missing == wf_cell_count(loading)) {
        return wf_fail(loading->error, WF_INVALID, "holds no heights");
    }
    note_heights(loading->dataset, loading, "the map itself", range);
    wf_note_reading(loading->dataset, "the map holds heights");
    reading->terrain.elevation = loading->cells;
    reading->heights =
        (wf_loading){.source = loading->source, .cells = loading->cells, .memory = loading->memory};
    loading->source = (wf_source){0};
    loading->cells.data = loading->memory = NULL;
    return WF_OK;
}

void wf_note_gaps(wf_loading *loading, const wf_array *heights) {
    const wf_array *cells = &loading->cells;
    size_t lost = 0;
    for (size_t i = 0; i < wf_cell_count(loading); i++) {
        if (isnan(wf_cell_value(heights->data, i, heights->type))) {
            lost += wf_cell_is_free(loading, i);
        }
    }
    if (lost) {
        wf_note_reading(loading->dataset, "cells that are walls for want of a height: %zu of %d",
                        lost, cells->width * cells->height);
    }
}

/* ---- Slope ---- */

static void note_table(wf_dataset *dataset, const wf_slope_table *table) {
    double least = table->grades[0];
    double most = table->grades[table->count - 1];
    wf_note(dataset, "table of slopes", "%s, %zu rows", wf_base_name(dataset->options.slope),
            table->count);
    if (least >= 0 || most <= 0) {
        wf_note_reading(dataset, "the table of slopes bars every step %s",
                        least >= 0 ? "downhill" : "uphill");
    }
}

static wf_status read_slope(wf_loading *loading, wf_terrain_reading *reading) {
    wf_dataset *dataset = loading->dataset;
    wf_terrain *terrain = &reading->terrain;
    const char *text = dataset->options.slope;
    terrain->slope = dataset->slope;
    terrain->max_grade = fmin(terrain->max_grade, dataset->options.max_grade);
    if (text && terrain->slope == WF_SLOPE_TABLE) {
        if (wf_path_info(text).kind == WF_FILE_ABSENT && strcmp(text, "-") != 0) {
            loading->in_layer = true;
            return wf_fail(loading->error, WF_INVALID,
                           "--slope takes tobler, langmuir, none or a table's file, and there is "
                           "no file %s",
                           wf_quoted(text).text);
        }
        WF_TRY(wf_name_layer(
            loading, wf_read_slope_table(dataset, text, &reading->table, loading->error), text));
        terrain->table = *reading->table;
        note_table(dataset, reading->table);
    }
    return wf_set_terrain_unit(loading, terrain);
}

wf_status wf_read_terrain(wf_loading *loading, wf_terrain_reading *reading) {
    wf_dataset *dataset = loading->dataset;
    const wf_load_options *options = &dataset->options;
    if (!options->slope && !options->elevation && !options->grid.terrain) {
        return WF_OK;
    }
    reading->terrain = options->grid.terrain ? *options->grid.terrain : wf_terrain_defaults();
    WF_TRY(read_slope(loading, reading));
    if (loading->heights) {
        return take_own_heights(loading, reading);
    }
    if (options->elevation) {
        WF_TRY(wf_name_layer(loading, read_elevation(dataset, &reading->heights, loading->error),
                             options->elevation));
        reading->terrain.elevation = reading->heights.cells;
    }
    return WF_OK;
}

wf_status wf_keep_terrain(wf_loading *loading, const wf_terrain *terrain,
                          wf_terrain_reading *reading) {
    if (!terrain) {
        return WF_OK;
    }
    reading->terrain = *terrain;
    return loading->heights ? take_own_heights(loading, reading) : WF_OK;
}
