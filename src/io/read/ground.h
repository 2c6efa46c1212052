/* Lengths on the ground, of maps in degrees and of projections that stretch them. */
#ifndef WF_IO_READ_GROUND_H
#define WF_IO_READ_GROUND_H

#include "io/read/loading.h"

/* Sets the cell sizes of `options` for a grid that has a frame. Where they differ by row they point
 * into `*row_sizes`, which the caller frees. */
wf_status wf_measure_cells(wf_loading *loading, wf_grid_options *options, double **row_sizes);

/* Converts a layer's positions to longitude and latitude, and sets `*lonlat`, if they are angles in
 * another unit, or if they are `joined` by straight lines that their projection stretches. */
wf_status wf_settle_positions(wf_loading *loading, const char *crs, const wf_surface *surface,
                              bool joined, wf_position *positions, size_t count, bool *lonlat);

#endif
