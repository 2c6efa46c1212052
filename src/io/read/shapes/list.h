/* Shapes that are being gathered, from a layer or from other shapes. */
#ifndef WF_IO_READ_SHAPES_LIST_H
#define WF_IO_READ_SHAPES_LIST_H

#include "io/dataset.h"

/* Start from {0}. A new part belongs to the feature numbered `feature_count`. */
typedef struct wf_shape_list {
    wf_position *positions;
    size_t position_count;
    size_t position_capacity;
    wf_part *parts;
    size_t part_count;
    size_t part_capacity;
    size_t feature_count;
} wf_shape_list;

void wf_shape_list_free(wf_shape_list *list);

/* Begins a part, and adds a position to the last part. False when memory runs out. */
bool wf_add_part(wf_shape_list *list, wf_part_kind kind);
bool wf_add_position(wf_shape_list *list, wf_position position);

void wf_reverse_positions(wf_position *positions, size_t count);

/* A view that lasts until the list changes. */
static inline wf_shapes wf_shapes_in(const wf_shape_list *list, const char *crs) {
    return (wf_shapes){list->positions, list->parts, list->part_count, list->feature_count, crs};
}

static inline bool wf_is_ring(wf_part_kind kind) {
    return kind == WF_PART_SHELL || kind == WF_PART_HOLE;
}

/* How many parts from `index` on make one figure: a shell and its holes, or else one. */
size_t wf_figure_size(const wf_shapes *shapes, size_t index);

/* Refuses shapes that break the rules of <wayfield/layers.h>, or whose numbers are out of range. */
wf_status wf_check_shapes(const wf_shapes *shapes, wf_error *error);

#endif
