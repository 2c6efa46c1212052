/* Geometries that grow, their winding and their coordinates. */
#include "io/write/geometry.h"

#include "base/memory.h"
#include "io/frame.h"

#include <assert.h>

wf_position *wf_extend_part(wf_shape_list *geometry, size_t count) {
    assert(geometry->part_count > 0 && count > 0);
    size_t first = geometry->position_count;
    if (!wf_reserve(geometry->positions, geometry->position_capacity, first + count)) {
        return NULL;
    }
    geometry->position_count += count;
    geometry->parts[geometry->part_count - 1].count += count;
    return geometry->positions + first;
}

wf_status wf_hand_over_shapes(wf_shape_list *geometry, wf_status status, wf_shapes **shapes,
                              wf_error *error) {
    *shapes = status ? NULL : wf_calloc(1, sizeof **shapes);
    if (!*shapes) {
        wf_shape_list_free(geometry);
        return status ? status : wf_no_memory(error);
    }
    **shapes = wf_shapes_in(geometry, NULL);
    return WF_OK;
}

void wf_shapes_free(wf_shapes *shapes) {
    if (shapes) {
        wf_free((void *)shapes->positions);
        wf_free((void *)shapes->parts);
        wf_free(shapes);
    }
}

/* Measured from the ring's first position, so that large coordinates lose no digits. */
static bool is_anticlockwise(const wf_position *ring, size_t count) {
    double twice_area = 0;
    for (size_t i = 2; i < count; i++) {
        twice_area += (ring[i - 1].x - ring->x) * (ring[i].y - ring->y) -
                      (ring[i].x - ring->x) * (ring[i - 1].y - ring->y);
    }
    return twice_area > 0;
}

static void reverse(wf_position *ring, size_t count) {
    for (wf_position *last = ring + count - 1; ring < last; ring++, last--) {
        wf_position kept = *ring;
        *ring = *last;
        *last = kept;
    }
}

void wf_wind_rings(wf_shape_list *geometry) {
    for (size_t i = 0; i < geometry->part_count; i++) {
        const wf_part *part = &geometry->parts[i];
        wf_position *ring = geometry->positions + part->first;
        if (is_anticlockwise(ring, part->count) != (part->kind == WF_PART_SHELL)) {
            reverse(ring, part->count);
        }
    }
}

wf_position wf_place_on_grid(const wf_dataset *dataset, wf_coords coords, wf_position on_grid) {
    return coords == WF_COORDS_CELL ? (wf_position){on_grid.x - 0.5, on_grid.y - 0.5}
                                    : wf_frame_to_world(&dataset->frame, on_grid.x, on_grid.y);
}
