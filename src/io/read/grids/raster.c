/* GIS rasters through the GDAL module. */
#include "io/read/grids/raster.h"

#include "io/frame.h"

#include <math.h>
#include <string.h>

/* Cells smaller than this, at an origin that could be in degrees, earn a warning. */
static const double suspect_cell_size = 0.1;

bool wf_is_gis_raster(const wf_loading *loading) {
    return loading->gis_kind == WF_GIS_RASTER;
}

wf_status wf_place_raster(wf_loading *loading, const double *transform, const wf_crs *crs) {
    wf_dataset *dataset = loading->dataset;
    loading->surface = crs->surface;
    bool unknown = !*crs->wkt && crs->surface.kind == WF_FLAT;
    if (unknown && dataset->options.coords == WF_COORDS_LONLAT) {
        loading->surface = wf_degrees_on_earth();
    } else if (unknown && !dataset->options.planar && fabs(transform[1]) < suspect_cell_size &&
               wf_may_be_degrees((wf_position){transform[0], transform[3]})) {
        loading->seems_degrees = true;
        wf_note_reading(dataset, "no coordinate system, so lengths are in the raster's own unit "
                                 "(if that is degrees, say --coords lonlat)");
    }
    wf_frame frame = {
        .crs = crs->wkt, .unit = crs->unit, .degrees = wf_is_in_degrees(&loading->surface)};
    memcpy(frame.transform, transform, sizeof frame.transform);
    if (loading->surface.kind == WF_GEOGRAPHIC && !dataset->options.planar) {
        frame.unit = "metre";
    } else if (frame.degrees) {
        frame.unit = "degree";
    }
    wf_note(dataset, "coordinate system", "%s", *crs->wkt ? crs->name : "none");
    if (loading->surface.kind == WF_GEOGRAPHIC) {
        dataset->metres = dataset->options.planar ? NAN : 1;
    } else if (loading->surface.length > 0) {
        dataset->metres = loading->surface.length;
    }
    WF_TRY(wf_legend_set_unit(&loading->legend, dataset, loading->error));
    return wf_dataset_set_frame(dataset, &frame, loading->error);
}

/* Such a raster's cells have lengths that only a warp would show. */
static wf_status leave_unplaced(wf_loading *loading, const wf_band *band) {
    if (band->warped && !loading->dataset->options.planar && !loading->overlay.grid) {
        return wf_fail(loading->error, WF_UNSUPPORTED,
                       "is placed by control points or uneven coordinates; resample it with "
                       "gdalwarp, or say --planar for lengths in cells");
    }
    wf_note_reading(loading->dataset, "the raster has no position, so lengths are in cells");
    return WF_OK;
}

void wf_note_no_data(wf_loading *loading, double no_data) {
    if (!isnan(no_data)) {
        wf_note(loading->dataset, "no-data value", "%s", wf_number_text(no_data).text);
    }
}

typedef struct raster {
    wf_loading *loading;
    double no_data;
} raster;

/* Of a raster that is laid over a grid, only the part round that grid is read, unless
 * the people beyond it are to be counted. */
static wf_status narrow(wf_loading *loading, wf_window *window) {
    WF_TRY(wf_survey_overlay(loading, window->width, window->height, window));
    wf_frame *frame = &loading->dataset->frame;
    wf_position corner = wf_frame_to_world(frame, window->x, window->y);
    frame->transform[0] = corner.x;
    frame->transform[3] = corner.y;
    return WF_OK;
}

static wf_status on_band(void *context, const wf_band *band, wf_window *window, void **cells) {
    raster *reading = context;
    wf_loading *loading = reading->loading;
    reading->no_data = band->no_data;
    wf_note(loading->dataset, "kind", "%s", band->driver);
    wf_note_no_data(loading, band->no_data);
    WF_TRY(band->placed ? wf_place_raster(loading, band->transform, &band->crs)
                        : leave_unplaced(loading, band));
    WF_TRY(wf_set_height_unit(loading, band->unit));
    WF_TRY(loading->overlay.grid && !loading->people ? narrow(loading, window) : WF_OK);
    WF_TRY(wf_new_cells(loading, (size_t)window->width, (size_t)window->height, band->type));
    *cells = loading->memory;
    return WF_OK;
}

wf_status wf_read_gis(wf_loading *loading) {
    if (wf_gis_kind_of(&loading->source) == WF_NOT_GIS && !wf_is_image(loading)) {
        WF_TRY(wf_source_as_text(&loading->source, loading->error));
        return wf_read_ascii_raster(loading);
    }
    raster reading = {loading, NAN};
    wf_gis_visitor visitor = {.context = &reading, .band = on_band};
    WF_TRY(wf_visit_gis(loading->dataset, &loading->source, &visitor, loading->error));
    return wf_cells_from_numbers(loading, reading.no_data);
}
