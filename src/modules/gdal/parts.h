/* The parts of the GDAL module. Each function of the interface runs between wf_enter_gdal and
 * wf_leave_gdal. */
#ifndef WF_MODULES_GDAL_PARTS_H
#define WF_MODULES_GDAL_PARTS_H

#include "base/error.h"
#include "modules/gdal/module.h"

#include <gdal.h>
#include <ogr_srs_api.h>

/* Silences GDAL, and takes the network away from it and from PROJ. wf_leave_gdal passes `status`
 * on. */
void wf_enter_gdal(void);
wf_status wf_leave_gdal(wf_status status);

/* Explains GDAL's latest error. */
wf_status wf_gdal_error(const char *doing, wf_error *error);

/* A file of GDAL's in memory, in a folder of its own that wf_remove_scratch removes. */
typedef struct wf_scratch {
    char path[64];
} wf_scratch;

void wf_name_scratch(wf_scratch *scratch);
void wf_remove_scratch(const wf_scratch *scratch);

/* A file that GDAL has opened, and the part of it to read. */
typedef struct wf_opened {
    const wf_gis_file *file;
    GDALDatasetH dataset;
    OGRLayerH layer; /* NULL for a raster */
    wf_error *error;

    /* Of a NetCDF variable's last two axes. */
    bool has_coordinates;
    bool uneven;
    bool in_kilometres;
    bool lonlat;
} wf_opened;

/* Fills those in for the variable `name`, and refuses one whose axes are in another order. */
wf_status wf_inspect_netcdf(wf_opened *opened, const char *path, const char *name);

/* Opens a file as GDAL_OF_RASTER, GDAL_OF_VECTOR or both, and has `reader` look at it. */
typedef wf_status wf_gdal_reader(const wf_opened *opened, void *context);
wf_status wf_with_dataset(const wf_gis_file *file, unsigned kinds, wf_gdal_reader *reader,
                          void *context, wf_error *error);

/* The names of the drivers that may open a file, ending with NULL. */
extern const char *const wf_gdal_drivers[];

/* Refuses a raster through which GDAL would reach anything but local rasters of those drivers. */
wf_status wf_vet_raster(const wf_gis_file *file, const char *path, wf_error *error);

/* Describes a system, which may be NULL. Returns what to release with CPLFree after use. */
char *wf_describe_crs(OGRSpatialReferenceH system, wf_crs *crs);

/* Hands such a description to the visitor. */
wf_status wf_visit_crs(OGRSpatialReferenceH system, const wf_gis_visitor *visitor);

/* GDAL's name for one of the types in which cells travel. */
GDALDataType wf_gdal_type(wf_type type);

wf_status wf_gdal_warp(const wf_placed_cells *from, const wf_placed_cells *onto, wf_resampling how,
                       wf_error *error);
wf_status wf_gdal_holds_raster(const wf_gis_file *file, bool *raster, wf_error *error);
wf_status wf_gdal_read_raster(const wf_gis_file *file, const wf_gis_visitor *visitor,
                              wf_error *error);
wf_status wf_gdal_read_features(const wf_gis_file *file, const wf_gis_visitor *visitor,
                                wf_error *error);
wf_status wf_gdal_read_prj(const char *text, const wf_gis_visitor *visitor, wf_error *error);
wf_status wf_gdal_read_crs(const char *text, const wf_gis_visitor *visitor, wf_error *error);
bool wf_gdal_same_crs(const char *a, const char *b);
wf_status wf_gdal_open_projection(const char *from, const char *to, wf_projection **projection,
                                  wf_error *error);
void wf_gdal_project(wf_projection *projection, wf_position *positions, size_t count);
void wf_gdal_close_projection(wf_projection *projection);

#endif
