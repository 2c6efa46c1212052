/* The reading of one map: what every format's reader is given, and what it leaves.
 *
 * A grid's reader leaves `cells` (see grids/cells.h), and a frame in the dataset if the file has
 * one. A graph's reader leaves the dataset's map (see graphs/graph.h). */
#ifndef WF_IO_READ_LOADING_H
#define WF_IO_READ_LOADING_H

#include "io/dataset.h"
#include "io/read/gis_files.h"
#include "io/read/legend.h"
#include "io/read/overlay.h"

/* Start from {dataset, error}, and perhaps the four members after those. */
typedef struct wf_loading {
    wf_dataset *dataset;
    wf_error *error;
    bool mask;          /* numbers tell allowed from forbidden, which become free cells and walls */
    bool heights;       /* numbers are heights, and stay as they are; no legend applies to them */
    bool people;        /* they are read as heights are, but count people */
    wf_overlay overlay; /* has a grid if the file is to be laid over one */
    bool in_layer;      /* the error is not to be given the map's name */

    wf_source source;
    wf_legend legend;
    wf_gis_kind gis_kind; /* while the format is sought; never WF_GIS_PACKAGE */
    bool has_lines;       /* likewise, of a layer that is to be the map */

    wf_array cells; /* without gaps between rows; in `memory` or in the source */
    bool walls;     /* the cells are bytes, 1 for a wall; otherwise they are floats or doubles */
    void *memory;
    wf_surface surface; /* what the coordinate system of a raster says of lengths */
    bool seems_degrees; /* it has none, and its numbers could well be degrees */
    double height_unit; /* in metres, if the file states one; else 0 */
    bool marks_no_data; /* the heights come with a value for it */
} wf_loading;

/* Sets the dataset's format, once the source is open. */
wf_status wf_find_format(wf_loading *loading);

/* Runs the reader of that format. */
wf_status wf_read_format(wf_loading *loading);

/* Opens the source, and does both. */
wf_status wf_read_map_file(wf_loading *loading, const char *path);

/* Makes the dataset's map of the cells, the terrain and the burns. `owner` is that dataset, or the
 * one of whose map this is a later version. */
wf_status wf_make_grid(wf_loading *loading, wf_dataset *owner, wf_grid_options options);

/* Notes the extent of a grid that has a frame. */
void wf_note_frame(const wf_loading *loading);

/* As wf_name_file, for a file that goes with the map. */
static inline wf_status wf_name_layer(wf_loading *loading, wf_status status, const char *path) {
    loading->in_layer = status != WF_OK;
    return wf_name_file(status, path, loading->error);
}

/* Frees all but the dataset. */
void wf_loading_free(wf_loading *loading);

#endif
