/* Bringing a raster onto a grid. GDAL resamples it, unless it has the grid's cells already. */
#include "io/read/overlay.h"

#include "io/read/grids/cells.h"

#include <string.h>

/* The raster's cells beyond the grid's footprint that interpolation may reach. */
static const double reach = 2;

wf_status wf_refuse_overlay(const wf_loading *raster) {
    const wf_overlay *overlay = &raster->overlay;
    wf_map_info map = wf_map_describe(overlay->grid->map);
    return wf_fail(raster->error, WF_INVALID,
                   "the layer misses the map, or has no data there: it has %s%s; the map has %s",
                   overlay->extent.text, overlay->foreign ? ", in another coordinate system" : "",
                   wf_extent(&overlay->grid->frame, map.width, map.height).text);
}

/* The columns and rows of a raster that hold a box of its world, and perhaps none. */
static wf_bounds cells_round(const wf_frame *frame, wf_bounds box, int width, int height) {
    wf_position corners[] = {box.low, box.high, {box.low.x, box.high.y}, {box.high.x, box.low.y}};
    for (size_t i = 0; i < sizeof corners / sizeof *corners; i++) {
        corners[i] = wf_frame_to_grid(frame, corners[i]);
    }
    box = wf_bounds_of(corners, sizeof corners / sizeof *corners);
    return (wf_bounds){
        {fmax(floor(box.low.x) - reach, 0), fmax(floor(box.low.y) - reach, 0)},
        {fmin(ceil(box.high.x) + reach, width), fmin(ceil(box.high.y) + reach, height)}};
}

static wf_status find_window(wf_loading *raster, wf_window *needed) {
    wf_overlay *overlay = &raster->overlay;
    const wf_frame *frame = &raster->dataset->frame;
    wf_footprint footprint;
    WF_TRY(wf_is_foreign(overlay->grid, frame->crs, &overlay->foreign, raster->error));
    WF_TRY(wf_find_footprint(overlay->grid, overlay->foreign ? frame->crs : "", &footprint,
                             raster->error));
    const double clearly_less = 0.9;
    overlay->finer = wf_frame_cell_width(frame) * wf_frame_cell_height(frame) <
                     clearly_less * footprint.cell_area;
    wf_position corners[6];
    size_t count = 0;
    for (int turn = -footprint.turns; footprint.found && turn <= footprint.turns; turn++) {
        wf_bounds box = footprint.box;
        box.low.x += 360 * turn;
        box.high.x += 360 * turn;
        box = cells_round(frame, box, needed->width, needed->height);
        if (box.low.x < box.high.x && box.low.y < box.high.y) {
            corners[count++] = box.low;
            corners[count++] = box.high;
        }
    }
    if (!count) {
        return wf_refuse_overlay(raster);
    }
    wf_bounds all = wf_bounds_of(corners, count);
    *needed = (wf_window){(int)all.low.x, (int)all.low.y, (int)(all.high.x - all.low.x),
                          (int)(all.high.y - all.low.y)};
    return WF_OK;
}

wf_status wf_survey_overlay(wf_loading *raster, int width, int height, wf_window *needed) {
    wf_overlay *overlay = &raster->overlay;
    *needed = (wf_window){0, 0, width, height};
    overlay->surveyed = true;
    wf_error mismatch;
    wf_status status = wf_check_lines_up(overlay->grid, raster->dataset, width, height, &mismatch);
    overlay->lines_up = !status;
    if (status != WF_INVALID || !overlay->grid->framed || !raster->dataset->framed) {
        return status ? wf_fail(raster->error, status, "%s", mismatch.text) : WF_OK;
    }
    overlay->extent = wf_extent(&raster->dataset->frame, width, height);
    return find_window(raster, needed);
}

static wf_placed_cells placed(wf_array cells, const wf_dataset *dataset, bool with_system) {
    wf_placed_cells raster = {.cells = cells, .crs = with_system ? wf_dataset_crs(dataset) : ""};
    memcpy(raster.transform, dataset->frame.transform, sizeof raster.transform);
    return raster;
}

/* A projection finds longitudes that are a whole turn from the grid's. Without one, each turn is
 * tried. */
static wf_status warp(const wf_loading *raster, wf_array onto, wf_resampling how) {
    const wf_overlay *overlay = &raster->overlay;
    const wf_gdal *gdal = NULL;
    WF_TRY(wf_load_gdal(&gdal, raster->error));
    wf_placed_cells target = placed(onto, overlay->grid, overlay->foreign);
    int turns = !overlay->foreign && overlay->grid->frame.degrees;
    for (int turn = -turns; turn <= turns; turn++) {
        wf_placed_cells source = placed(raster->cells, raster->dataset, overlay->foreign);
        source.transform[0] += 360 * turn;
        WF_TRY(gdal->warp(&source, &target, how, raster->error));
    }
    return WF_OK;
}

wf_status wf_bring_onto_grid(wf_loading *raster, wf_resampling how) {
    const wf_overlay *overlay = &raster->overlay;
    if (!overlay->surveyed) {
        WF_TRY(
            wf_survey_overlay(raster, raster->cells.width, raster->cells.height, &(wf_window){0}));
    }
    if (overlay->lines_up) {
        return WF_OK;
    }
    wf_map_info map = wf_map_describe(overlay->grid->map);
    wf_type type = raster->cells.type;
    void *memory = wf_allocate(map.node_count, wf_type_size(type));
    if (!memory) {
        return wf_no_memory(raster->error);
    }
    /* A float or a double of nothing but ones is a NaN. */
    memset(memory, type == WF_UINT8 ? 0 : UINT8_MAX, map.node_count * wf_type_size(type));
    wf_array onto = {memory, type, map.width, map.height, 0};
    how = how == WF_RESAMPLE_MOST && !overlay->finer ? WF_RESAMPLE_NEAREST : how;
    wf_status status = warp(raster, onto, how);
    wf_replace_cells(raster, memory, type);
    raster->cells = onto;
    return status;
}
