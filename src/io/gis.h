/* Loading the GDAL module, and the coordinate systems that need it. */
#ifndef WF_IO_GIS_H
#define WF_IO_GIS_H

#include "io/dataset.h"
#include "modules/gdal/module.h"

/* The module, which stays loaded. */
wf_status wf_load_gdal(const wf_gdal **gdal, wf_error *error);

/* A GeoPackage may hold either kind. */
typedef enum wf_gis_kind { WF_NOT_GIS, WF_GIS_RASTER, WF_GIS_LAYER, WF_GIS_PACKAGE } wf_gis_kind;

/* What GDAL would read from a source, going by its first bytes. */
wf_gis_kind wf_gis_kind_of(const wf_source *source);

/* Which kind the chosen layer of a GeoPackage is. */
wf_status wf_package_kind(wf_dataset *dataset, wf_source *source, wf_gis_kind *kind,
                          wf_error *error);

/* Has GDAL read a source, as points if the visitor takes them and otherwise as a raster. */
wf_status wf_visit_gis(wf_dataset *dataset, wf_source *source, const wf_gis_visitor *visitor,
                       wf_error *error);

/* Which of a raster's `count` bands to read, from 1. */
wf_status wf_choose_band(wf_dataset *dataset, const wf_source *source, int count, int *band,
                         wf_error *error);

/* A system that is not known counts as the same as any other. */
wf_status wf_same_crs(const char *a, const char *b, bool *same, wf_error *error);

/* Converts positions in place between two systems, of which NULL is WGS 84. */
wf_status wf_project(const char *from, const char *to, wf_position *positions, size_t count,
                     wf_error *error);

/* The same between a grid's system and longitude and latitude: WF_FROM those, or WF_TO them. */
wf_status wf_project_lonlat(const wf_dataset *dataset, wf_direction direction,
                            wf_position *positions, size_t count, wf_error *error);

/* NULL when memory runs out. */
wf_projections *wf_projections_create(void);
void wf_projections_free(wf_projections *projections);

#endif
