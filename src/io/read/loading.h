/* The reading of one map: what every format's reader is given, and what it leaves.
 *
 * A grid's reader leaves `cells` (see grids/cells.h), and a frame in the dataset if the file has
 * one. A graph's reader leaves the dataset's map (see graphs/graph.h). */
#ifndef WF_IO_READ_LOADING_H
#define WF_IO_READ_LOADING_H

#include "io/dataset.h"
#include "io/read/gis_files.h"
#include "io/read/legend.h"

/* Start from {dataset, error}, and perhaps `mask`. */
typedef struct wf_loading {
    wf_dataset *dataset;
    wf_error *error;
    bool mask; /* numbers tell allowed from forbidden, which become free cells and walls */

    wf_source source;
    wf_legend legend;
    wf_gis_kind gis_kind; /* while the format is sought; never WF_GIS_PACKAGE */

    wf_array cells; /* without gaps between rows; in `memory` or in the source */
    bool walls;     /* the cells are bytes, 1 for a wall; otherwise they are floats or doubles */
    void *memory;
    wf_surface surface; /* what the coordinate system of a raster says of lengths */
} wf_loading;

/* Sets the dataset's format, once the source is open. */
wf_status wf_find_format(wf_loading *loading);

/* Runs the reader of that format. */
wf_status wf_read_format(wf_loading *loading);

/* Opens the source, and does both. */
wf_status wf_read_map_file(wf_loading *loading, const char *path);

/* Makes the dataset's map of the cells. */
wf_status wf_make_grid(wf_loading *loading, wf_grid_options options);

/* Frees all but the dataset. */
void wf_loading_free(wf_loading *loading);

#endif
