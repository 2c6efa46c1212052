/* The library's side of the GDAL module, and of the projector that stands in for it. */
#include "io/gis.h"

#include "base/memory.h"
#include "base/platform/io/module.h"

#include <stdlib.h>
#include <string.h>
#include <wayfield/placement.h>

/* NULL in a build with GDAL. */
static const wf_projector *stand_in;

void wf_set_projector(const wf_projector *projector) {
#ifdef WF_GDAL_MODULE
    projector = NULL;
#endif
    stand_in = projector;
}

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

typedef struct system_reading {
    wf_system *system;
    wf_error *error;
} system_reading;

static wf_status on_crs(void *context, const wf_crs *crs) {
    const system_reading *reading = context;
    const wf_surface *surface = &crs->surface;
    wf_system *system = reading->system;
    size_t size = strlen(crs->wkt) + 1;
    *system = (wf_system){.wkt = malloc(size),
                          .geographic = surface->kind == WF_GEOGRAPHIC,
                          .projected = surface->kind == WF_PROJECTED,
                          .length = surface->length,
                          .angle = surface->angle,
                          .major_axis = surface->major_axis,
                          .flattening = surface->flattening,
                          .height = surface->height};
    if (!system->wkt) {
        return wf_no_memory(reading->error);
    }
    memcpy(system->wkt, crs->wkt, size);
    (void)snprintf(system->name, sizeof system->name, "%s", crs->name);
    (void)snprintf(system->unit, sizeof system->unit, "%s", crs->unit);
    return WF_OK;
}

wf_status wf_system_read(const char *text, wf_system *system, wf_error *error) {
    *system = (wf_system){0};
    if (stand_in) {
        return stand_in->read(text, system, error);
    }
    const wf_gdal *gdal = NULL;
    system_reading reading = {system, error};
    WF_TRY(wf_load_gdal(&gdal, error));
    return gdal->read_crs(text, &(wf_gis_visitor){.context = &reading, .crs = on_crs}, error);
}

wf_surface wf_surface_of(const wf_system *system) {
    if (!system->geographic && !system->projected) {
        return (wf_surface){.length = system->length};
    }
    return (wf_surface){.kind = system->geographic ? WF_GEOGRAPHIC : WF_PROJECTED,
                        .length = system->length,
                        .angle = system->angle,
                        .major_axis = system->major_axis,
                        .flattening = system->flattening};
}

wf_status wf_system_convert(const char *from, const char *to, wf_position *positions, size_t count,
                            wf_error *error) {
    return wf_project(from, to, positions, count, error);
}

wf_status wf_same_crs(const char *a, const char *b, bool *same, wf_error *error) {
    *same = !*a || !*b || !strcmp(a, b);
    if (*same) {
        return WF_OK;
    }
    if (stand_in) {
        return stand_in->same(a, b, same, error);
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
    if (stand_in) {
        return stand_in->convert(from, to, positions, count, error);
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
    if (stand_in) {
        bool to = direction == WF_TO;
        return stand_in->convert(to ? crs : NULL, to ? NULL : crs, positions, count, error);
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
