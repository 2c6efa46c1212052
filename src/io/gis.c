/* The library's side of the GDAL module. */
#include "io/gis.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

wf_status wf_load_gdal(const wf_gdal **gdal, wf_error *error) {
    *gdal = NULL;
#ifdef WF_GDAL_MODULE
    /* Found by the run path of the program or library that holds this code. */
    void *module = dlopen(WF_GDAL_MODULE, RTLD_LAZY | RTLD_NODELETE);
    if (!module) {
        return wf_fail(error, WF_UNSUPPORTED,
                       "GIS files need GDAL and Wayfield's module for it: %s",
                       dlerror()); /* NOLINT(concurrency-mt-unsafe): it is per thread */
    }
    *gdal = dlsym(module, WF_GDAL_SYMBOL);
    dlclose(module);
    return *gdal && !strcmp((*gdal)->version, WF_VERSION)
               ? WF_OK
               : wf_fail(error, WF_UNSUPPORTED,
                         WF_GDAL_MODULE " is of another version of Wayfield");
#else
    (void)wf_missing_library("GIS files", "libgdal-dev", error);
    return WF_UNSUPPORTED;
#endif
}

bool wf_is_gis_raster(const wf_source *source) {
    static const char *const tiff[] = {"II*\0", "MM\0*", "II+\0", "MM\0+"};
    for (size_t i = 0; i < sizeof tiff / sizeof *tiff; i++) {
        if (wf_source_starts_with(source, tiff[i], 4)) {
            return true;
        }
    }
    return wf_source_starts_with(source, "EHFA_HEADER_TAG", 15) ||
           wf_starts_with(source->bytes, "north:");
}

bool wf_is_gis_layer(const wf_source *source) {
    const char *text = source->bytes + (wf_source_starts_with(source, "\xef\xbb\xbf", 3) ? 3 : 0);
    text += strspn(text, " \t\r\n");
    return (*text == '{' && text[1 + strspn(text + 1, " \t\r\n")] == '"') ||
           wf_source_starts_with(source, "SQLite format 3", 15) ||
           wf_source_starts_with(source, "\0\0\x27\x0a", 4);
}

wf_status wf_visit_gis(wf_source *source, const wf_gis_visitor *visitor, wf_error *error) {
    const wf_gdal *gdal = NULL;
    wf_status status = wf_load_gdal(&gdal, error);
    if (status) {
        return status;
    }
    wf_gis_file file = {.bytes = source->bytes, .size = source->size};
    /* A file on disk is given by name, so that GDAL finds its companions. The name is absolute, so
     * that GDAL cannot take it for an address or a driver's prefix. */
    char absolute[PATH_MAX + 2] = "/.";
    if (source->on_disk) {
        if (!realpath(source->path, absolute + 2)) {
            return wf_system_error(error);
        }
        file = (wf_gis_file){.path = absolute + (wf_starts_with(absolute, "/./vsi") ? 0 : 2)};
        wf_source_close(source);
    }
    return (visitor->point ? gdal->read_points : gdal->read_raster)(file, visitor, error);
}

wf_status wf_same_crs(const char *a, const char *b, bool *same, wf_error *error) {
    *same = !*a || !*b || !strcmp(a, b);
    const wf_gdal *gdal = NULL;
    wf_status status = *same ? WF_OK : wf_load_gdal(&gdal, error);
    if (gdal && !status) {
        *same = gdal->same_crs(a, b);
    }
    return status;
}

wf_status wf_project(const char *from, const char *to, wf_position *positions, size_t count,
                     wf_error *error) {
    const wf_gdal *gdal = NULL;
    wf_projection *projection = NULL;
    wf_status status = wf_load_gdal(&gdal, error);
    status = status ? status : gdal->open_projection(from, to, &projection, error);
    if (!status) {
        gdal->project(projection, positions, count);
        gdal->close_projection(projection);
    }
    return status;
}

wf_status wf_project_lonlat(const wf_dataset *dataset, wf_direction direction,
                            wf_position *positions, size_t count, wf_error *error) {
    const char *crs = wf_dataset_crs(dataset);
    if (!crs) {
        return WF_OK; /* degrees on no particular datum */
    }
    wf_projections *kept = dataset->projections;
    bool to = direction == WF_TO;
    wf_projection **projection = to ? &kept->to_lonlat : &kept->from_lonlat;
    pthread_mutex_lock(&kept->lock);
    wf_status status = *projection ? WF_OK : wf_load_gdal(&kept->gdal, error);
    if (!status && !*projection) {
        status = kept->gdal->open_projection(to ? crs : NULL, to ? NULL : crs, projection, error);
    }
    if (!status) {
        kept->gdal->project(*projection, positions, count);
    }
    pthread_mutex_unlock(&kept->lock);
    return status;
}

wf_projections *wf_projections_create(void) {
    wf_projections *projections = calloc(1, sizeof *projections);
    if (projections) {
        pthread_mutex_init(&projections->lock, NULL);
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
    pthread_mutex_destroy(&projections->lock);
    free(projections);
}
