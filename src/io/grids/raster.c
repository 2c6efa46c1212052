/* GIS rasters through the GDAL module. */
#include "io/grids/raster.h"

#include "io/frame.h"

#include <math.h>
#include <string.h>

wf_status wf_place_raster(wf_loading *loading, const double *transform, const wf_crs *crs) {
    wf_dataset *dataset = loading->dataset;
    wf_frame frame = {.crs = crs->wkt, .unit = crs->unit, .degrees = crs->degrees};
    memcpy(frame.transform, transform, sizeof frame.transform);
    if (!*crs->wkt && dataset->options.coords == WF_COORDS_LONLAT) {
        frame.degrees = true;
    } else if (!*crs->wkt && fabs(transform[1]) < 0.1 &&
               wf_may_be_degrees((wf_position){transform[0], transform[3]})) {
        wf_note_reading(dataset, "no coordinate system, so lengths are in the raster's own unit "
                                 "(if that is degrees, say --coords lonlat)");
    }
    frame.unit = frame.degrees ? "metre" : frame.unit;
    wf_note(dataset, "coordinate system", "%s", *crs->wkt ? crs->name : "none");
    return wf_dataset_set_frame(dataset, &frame, loading->error);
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

static wf_status on_band(void *context, const wf_band *band, void **cells) {
    raster *reading = context;
    wf_loading *loading = reading->loading;
    reading->no_data = band->no_data;
    wf_note(loading->dataset, "kind", "%s", band->driver);
    wf_note_no_data(loading, band->no_data);
    wf_status status = band->placed ? wf_place_raster(loading, band->transform, &band->crs) : WF_OK;
    if (!status) {
        *cells = wf_new_cells(loading, (size_t)band->shape.width, (size_t)band->shape.height,
                              band->shape.type, &status);
    }
    return status;
}

wf_status wf_read_gis(wf_loading *loading) {
    wf_status status = WF_OK;
    if (!wf_is_gis_raster(&loading->source)) {
        status = wf_source_as_text(&loading->source, loading->error);
        return status ? status : wf_read_esri_ascii(loading);
    }
    raster reading = {loading, NAN};
    wf_gis_visitor visitor = {.context = &reading, .band = on_band};
    status = wf_visit_gis(&loading->source, &visitor, loading->error);
    return status ? status : wf_cells_from_numbers(loading, reading.no_data);
}
