/* What GIS rasters share, whether GDAL reads them or not. */
#ifndef WF_IO_READ_GRIDS_RASTER_H
#define WF_IO_READ_GRIDS_RASTER_H

#include "io/gis.h"
#include "io/read/grids/cells.h"

/* Gives the dataset its frame, and notes the coordinate system. */
wf_status wf_place_raster(wf_loading *loading, const double *transform, const wf_crs *crs);

/* Does nothing for NaN. */
void wf_note_no_data(wf_loading *loading, double no_data);

wf_reader wf_read_ascii_raster;

#endif
