/* Rasters that are laid over a grid, such as heights and masks, and may be on another grid. */
#ifndef WF_IO_READ_OVERLAY_H
#define WF_IO_READ_OVERLAY_H

#include "io/read/footprint.h"
#include "modules/gdal/module.h"

struct wf_loading;

/* How a raster lies on a dataset's grid. Start from {grid}. */
typedef struct wf_overlay {
    const wf_dataset *grid;
    bool surveyed; /* the rest is known */
    bool lines_up; /* its cells are the grid's */
    bool foreign;  /* it is in another coordinate system */
    bool finer;    /* its cells are the smaller */
    wf_extent_text extent;
} wf_overlay;

/* Compares a raster of this size, whose frame is known, with the grid, and gives the part of it
 * that is needed. Refuses one that is far from the grid, or that cannot be placed on it. */
wf_status wf_survey_overlay(struct wf_loading *raster, int width, int height, wf_window *needed);

/* Makes the raster's cells those of the grid. Where it has nothing, floats and doubles become NaN,
 * and bytes 0. WF_RESAMPLE_MOST applies only to a finer raster, and is otherwise the nearest. */
wf_status wf_bring_onto_grid(struct wf_loading *raster, wf_resampling how);

/* Says, with both extents, that a raster which does not line up has nothing on the grid. */
wf_status wf_refuse_overlay(const struct wf_loading *raster);

#endif
