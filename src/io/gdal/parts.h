/* The parts of the GDAL module. Each function of the interface runs between wf_enter_gdal and
 * wf_leave_gdal, which affect only the calling thread. */
#ifndef WF_IO_GDAL_PARTS_H
#define WF_IO_GDAL_PARTS_H

#include "base/error.h"
#include "io/gdal/module.h"

#include <gdal.h>
#include <ogr_srs_api.h>

/* Silences GDAL and takes the network away from it. wf_leave_gdal passes `status` on. */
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

/* Opens a file as GDAL_OF_RASTER or GDAL_OF_VECTOR and has `read` look at it. */
typedef wf_status wf_gdal_reader(GDALDatasetH dataset, const wf_gis_visitor *visitor,
                                 wf_error *error);
wf_status wf_with_dataset(wf_gis_file file, unsigned kind, wf_gdal_reader *read,
                          const wf_gis_visitor *visitor, wf_error *error);

/* Describes a system, which may be NULL. Returns what to release with CPLFree after use. */
char *wf_describe_crs(OGRSpatialReferenceH system, wf_crs *crs);

wf_status wf_gdal_read_raster(wf_gis_file file, const wf_gis_visitor *visitor, wf_error *error);
wf_status wf_gdal_read_points(wf_gis_file file, const wf_gis_visitor *visitor, wf_error *error);
wf_status wf_gdal_read_prj(const char *text, const wf_gis_visitor *visitor, wf_error *error);
wf_status wf_gdal_write_geotiff(FILE *stream, const wf_array *cells, const wf_frame *frame,
                                wf_error *error);
bool wf_gdal_same_crs(const char *a, const char *b);
wf_status wf_gdal_open_projection(const char *from, const char *to, wf_projection **projection,
                                  wf_error *error);
void wf_gdal_project(wf_projection *projection, wf_position *positions, size_t count);
void wf_gdal_close_projection(wf_projection *projection);

#endif
