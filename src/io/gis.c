/* The library's side of the GDAL module. */
#include "io/gis.h"

#include "base/memory.h"
#include "base/platform/io/module.h"

#include <string.h>

wf_status wf_load_gdal(const wf_gdal **gdal, wf_error *error) {
#ifdef WF_GDAL_MODULE
    static const wf_module module = {WF_GDAL_MODULE, WF_GDAL_SYMBOL, "GIS files need GDAL"};
    *gdal = wf_load_module(&module, error);
#else
    *gdal = NULL;
    (void)wf_missing_library("GIS files", "libgdal-dev", error);
#endif
    return *gdal ? WF_OK : WF_UNSUPPORTED;
}

wf_status wf_same_crs(const char *a, const char *b, bool *same, wf_error *error) {
    *same = !*a || !*b || !strcmp(a, b);
    if (*same) {
        return WF_OK;
    }
    const wf_gdal *gdal = NULL;
    WF_TRY(wf_load_gdal(&gdal, error));
    *same = gdal->same_crs(a, b);
    return WF_OK;
}

wf_status wf_project(const char *from, const char *to, wf_position *positions, size_t count,
                     wf_error *error) {
    const wf_gdal *gdal = NULL;
    wf_projection *projection = NULL;
    if (from && to && !strcmp(from, to)) {
        return WF_OK;
    }
    WF_TRY(wf_load_gdal(&gdal, error));
    WF_TRY(gdal->open_projection(from, to, &projection, error));
    gdal->project(projection, positions, count);
    gdal->close_projection(projection);
    return WF_OK;
}

/* The caller holds the lock. */
static wf_status project_kept(wf_projections *kept, const char *crs, wf_direction direction,
                              wf_position *positions, size_t count, wf_error *error) {
    bool to = direction == WF_TO;
    wf_projection **projection = to ? &kept->to_lonlat : &kept->from_lonlat;
    if (!*projection) {
        WF_TRY(wf_load_gdal(&kept->gdal, error));
        WF_TRY(kept->gdal->open_projection(to ? crs : NULL, to ? NULL : crs, projection, error));
    }
    kept->gdal->project(*projection, positions, count);
    return WF_OK;
}

wf_status wf_project_lonlat(const wf_dataset *dataset, wf_direction direction,
                            wf_position *positions, size_t count, wf_error *error) {
    const char *crs = wf_dataset_crs(dataset);
    if (!crs) {
        return WF_OK; /* degrees on no particular datum */
    }
    wf_projections *kept = dataset->projections;
    wf_mutex_lock(&kept->lock);
    wf_status status = project_kept(kept, crs, direction, positions, count, error);
    wf_mutex_unlock(&kept->lock);
    return status;
}

wf_projections *wf_projections_create(void) {
    wf_projections *projections = wf_calloc(1, sizeof *projections);
    if (projections) {
        wf_mutex_init(&projections->lock);
    }
    return projections;
}

void wf_projections_free(wf_projections *projections) {
    if (!projections) {
        return;
    }
    if (projections->gdal) {
        projections->gdal->close_projection(projections->from_lonlat);
        projections->gdal->close_projection(projections->to_lonlat);
    }
    wf_mutex_destroy(&projections->lock);
    wf_free(projections);
}
