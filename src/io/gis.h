/* Loading the GDAL module, and the coordinate systems that need it. */
#ifndef WF_IO_GIS_H
#define WF_IO_GIS_H

#include "io/dataset.h"
#include "modules/gdal/module.h"

/* The module, which stays loaded. */
wf_status wf_load_gdal(const wf_gdal **gdal, wf_error *error);

wf_surface wf_surface_of(const wf_system *system);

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
