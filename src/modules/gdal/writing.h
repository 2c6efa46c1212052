/* What the module's writers share. GDAL makes each file in memory, so that it reaches the disk as
 * any output does. */
#ifndef WF_MODULES_GDAL_WRITING_H
#define WF_MODULES_GDAL_WRITING_H

#include "modules/gdal/parts.h"

/* The system's WKT, or NULL if there is none. */
const char *wf_wkt_of(wf_written_crs crs);

/* Closes a dataset, which may be NULL. Then writes its file to the stream, if it is `whole` and
 * GDAL has met no error. */
wf_status wf_deliver(GDALDatasetH dataset, bool whole, const wf_scratch *scratch, FILE *stream,
                     wf_error *error);

/* A new geometry of one or more parts. NULL when memory runs out. */
OGRGeometryH wf_make_geometry(const wf_shapes *shapes, wf_geometry_type type);

OGRwkbGeometryType wf_ogr_type(wf_geometry_type type);

wf_status wf_gdal_write_geotiff(FILE *stream, const wf_geotiff *image, wf_text_maker *make_text,
                                char **sidecar, wf_error *error);
wf_status wf_gdal_open_package(wf_feature_class features, wf_written_crs crs,
                               const wf_feature *blank, wf_package **package, wf_error *error);
wf_status wf_gdal_put_feature(wf_package *package, const wf_feature *feature, wf_error *error);
wf_status wf_gdal_close_package(wf_package *package, FILE *stream, wf_error *error);
wf_status wf_gdal_cut_polygons(const wf_shapes *polygons, bool merge, wf_ring_maker *make_ring,
                               void *context, wf_error *error);

#endif
