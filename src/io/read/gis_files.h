/* Files that GDAL reads. */
#ifndef WF_IO_READ_GIS_FILES_H
#define WF_IO_READ_GIS_FILES_H

#include "io/gis.h"

/* A GeoPackage may hold either kind. */
typedef enum wf_gis_kind { WF_NOT_GIS, WF_GIS_RASTER, WF_GIS_LAYER, WF_GIS_PACKAGE } wf_gis_kind;

/* What GDAL would read from a source, going by its first bytes. */
wf_gis_kind wf_gis_kind_of(const wf_source *source);

/* Which kind the chosen layer of a GeoPackage is. */
wf_status wf_package_kind(wf_dataset *dataset, wf_source *source, wf_gis_kind *kind,
                          wf_error *error);

/* Has GDAL read a source, as features if the visitor takes them and otherwise as a raster. */
wf_status wf_visit_gis(wf_dataset *dataset, wf_source *source, const wf_gis_visitor *visitor,
                       wf_error *error);

/* Has GDAL read features as a trial, which leaves the source and the choices as they are. */
wf_status wf_peek_at_layer(wf_dataset *dataset, const wf_source *source,
                           const wf_gis_visitor *visitor, wf_error *error);

/* Which of a raster's `count` bands to read, from 1. */
wf_status wf_choose_band(wf_dataset *dataset, const wf_source *source, int count, int *band,
                         wf_error *error);

#endif
