/* Frames and coordinates: between a grid's cells and the world. */
#ifndef WF_IO_FRAME_H
#define WF_IO_FRAME_H

#include "io/dataset.h"

/* Refuses a frame whose cells are not rectangles. */
wf_status wf_frame_check(const wf_frame *frame, wf_error *error);

/* Between world coordinates and columns and rows, counted from the grid's outer corner. */
wf_position wf_frame_to_world(const wf_frame *frame, double column, double row);
wf_position wf_frame_to_grid(const wf_frame *frame, wf_position world);

typedef struct wf_extent_text {
    char text[160];
} wf_extent_text;

/* A grid's extent in words; in cells if `frame` is NULL. */
wf_extent_text wf_extent(const wf_frame *frame, int width, int height);

/* Refuses a layer of `width` by `height` cells unless they are those of the dataset's grid. A layer
 * without a frame needs only the same size. */
wf_status wf_check_lines_up(const wf_dataset *dataset, const wf_dataset *layer, int width,
                            int height, wf_error *error);

/* Refuses coordinates that the map does not have. */
wf_status wf_check_coords(const wf_dataset *dataset, wf_coords coords, wf_error *error);

/* What WF_COORDS_AUTO stands for where a point must be two numbers. */
wf_coords wf_resolve_coords(const wf_dataset *dataset, wf_coords coords);

typedef struct wf_bounds {
    wf_position low;
    wf_position high;
} wf_bounds;

/* The least box round one or more positions, or round the nodes of a graph that has them. */
wf_bounds wf_bounds_of(const wf_position *positions, size_t count);
wf_bounds wf_graph_bounds(const wf_map *graph);

/* Convert positions in place between `coords` and the system in which the map holds them. */
wf_status wf_to_own_system(const wf_dataset *dataset, wf_coords coords, wf_position *positions,
                           size_t count, wf_error *error);
wf_status wf_from_own_system(const wf_dataset *dataset, wf_coords coords, wf_position *positions,
                             size_t count, wf_error *error);

/* How positions are put on a map. */
typedef struct wf_placing {
    wf_coords coords;
    double snap; /* as in wf_read_options */
} wf_placing;

/* As wf_dataset_locate, but a position off the map gives WF_NO_NODE. */
wf_status wf_locate_each(const wf_dataset *dataset, wf_placing how, const wf_position *positions,
                         size_t count, wf_node *nodes, wf_error *error);

/* Says why `position` has no node. */
wf_status wf_refuse_position(const wf_dataset *dataset, wf_placing how, wf_position position,
                             wf_error *error);

/* The node of a graph that has this id, or an error that says what ids look like. */
wf_status wf_require_id(const wf_dataset *dataset, const char *id, wf_node *node, wf_error *error);

static inline bool wf_may_be_degrees(wf_position position) {
    return position.x >= -180 && position.x <= 360 && position.y >= -90 && position.y <= 90;
}

/* A position as "x,y". */
wf_point_buffer wf_position_text(wf_position at);

#endif
