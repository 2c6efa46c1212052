/* Gathering and checking shapes. */
#include "io/read/shapes/list.h"

#include "io/read/footprint.h"

void wf_shape_list_free(wf_shape_list *list) {
    wf_free(list->positions);
    wf_free(list->parts);
    *list = (wf_shape_list){0};
}

bool wf_add_part(wf_shape_list *list, wf_part_kind kind) {
    if (!wf_reserve(list->parts, list->part_capacity, list->part_count + 1)) {
        return false;
    }
    list->parts[list->part_count++] =
        (wf_part){kind, (uint32_t)list->feature_count, list->position_count, 0};
    return true;
}

bool wf_add_position(wf_shape_list *list, wf_position position) {
    assert(list->part_count > 0);
    if (!wf_reserve(list->positions, list->position_capacity, list->position_count + 1)) {
        return false;
    }
    list->positions[list->position_count++] = position;
    list->parts[list->part_count - 1].count++;
    return true;
}

void wf_reverse_positions(wf_position *positions, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        wf_position swapped = positions[i];
        positions[i] = positions[count - 1 - i];
        positions[count - 1 - i] = swapped;
    }
}

size_t wf_figure_size(const wf_shapes *shapes, size_t index) {
    size_t end = index + 1;
    while (end < shapes->part_count && shapes->parts[end].kind == WF_PART_HOLE) {
        end++;
    }
    return end - index;
}

/* `before` is NULL for the first part. */
static const char *fault_of(const wf_shapes *shapes, const wf_part *part, const wf_part *before) {
    if (part->feature >= shapes->feature_count || (before && part->feature < before->feature)) {
        return "its parts are out of order, or past the count of features";
    }
    if ((unsigned)part->kind > WF_PART_HOLE) {
        return "there is no such kind of part";
    }
    bool in_polygon = before && before->feature == part->feature && wf_is_ring(before->kind);
    if (part->kind == WF_PART_HOLE && !in_polygon) {
        return "a hole has no shell";
    }
    for (size_t i = part->first; i < part->first + part->count; i++) {
        if (!wf_is_in_range(shapes->positions[i])) {
            return "a position is not finite, or is out of range";
        }
    }
    return part->count ? NULL : "a part has no position";
}

wf_status wf_check_shapes(const wf_shapes *shapes, wf_error *error) {
    if (shapes->feature_count > WF_MAX_ROWS) {
        return wf_fail(error, WF_TOO_LARGE, "more than the limit of %d features", WF_MAX_ROWS);
    }
    for (size_t i = 0; i < shapes->part_count; i++) {
        const wf_part *part = &shapes->parts[i];
        const char *fault = fault_of(shapes, part, i ? part - 1 : NULL);
        if (fault) {
            return wf_fail(error, WF_INVALID, "feature %zu: %s", (size_t)part->feature + 1, fault);
        }
    }
    return shapes->part_count ? WF_OK : wf_fail(error, WF_INVALID, "no feature has a geometry");
}
