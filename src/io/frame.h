/* Frames and coordinates: between a grid's cells and the world. */
#ifndef WF_IO_FRAME_H
#define WF_IO_FRAME_H

#include "io/dataset.h"

/* The lengths of a cell's sides, in the frame's unit: along a row, and down a column. */
double wf_frame_cell_width(const wf_frame *frame);
double wf_frame_cell_height(const wf_frame *frame);

/* Whether the rows do not run along the x axis. */
static inline bool wf_frame_is_turned(const wf_frame *frame) {
    return frame->transform[2] != 0 || frame->transform[4] != 0;
}

/* Refuses a frame whose cells are not rectangles. */
wf_status wf_frame_check(const wf_frame *frame, wf_error *error);

/* Between world coordinates and columns and rows, counted from the grid's outer corner. */
wf_position wf_frame_to_world(const wf_frame *frame, double column, double row);
wf_position wf_frame_to_grid(const wf_frame *frame, wf_position world);

static inline wf_position wf_frame_centre(const wf_frame *frame, wf_cell cell) {
    return wf_frame_to_world(frame, cell.x + 0.5, cell.y + 0.5);
}

typedef struct wf_extent_text {
    char text[160];
} wf_extent_text;

/* A grid's extent in words; in cells if `frame` is NULL. */
wf_extent_text wf_extent(const wf_frame *frame, int width, int height);

/* Refuses a layer of `width` by `height` cells unless they are those of the dataset's grid. A layer
 * without a frame needs only the same size. */
wf_status wf_check_lines_up(const wf_dataset *dataset, const wf_dataset *layer, int width,
                            int height, wf_error *error);

typedef struct wf_bounds {
    wf_position low;
    wf_position high;
} wf_bounds;

/* The least rectangle round one or more positions, or round the nodes of a graph that has them. */
wf_bounds wf_bounds_of(const wf_position *positions, size_t count);
wf_bounds wf_graph_bounds(const wf_map *graph);

/* Longitudes may run from -180 to 180 or from 0 to 360. */
static inline bool wf_may_be_degrees(wf_position position) {
    return position.x >= -180 && position.x <= 360 && position.y >= -90 && position.y <= 90;
}

#endif
