/* The geometry of a frame: its transform and its extent. */
#include "io/frame.h"

#include "base/elementary.h"
#include "io/gis.h"

#include <assert.h>
#include <math.h>

/* The most by which the cosine of a cell's angles may differ from 0, to allow for rounding. */
static const double most_shear = 1e-7;

/* Two grids line up if their corners agree to this share of a cell. */
static const double most_offset = 0.01;

double wf_frame_cell_width(const wf_frame *frame) {
    return wf_hypotenuse(frame->transform[1], frame->transform[4]);
}

double wf_frame_cell_height(const wf_frame *frame) {
    return wf_hypotenuse(frame->transform[2], frame->transform[5]);
}

static bool is_cell_size(double length) {
    return length >= WF_MIN_COST && length <= WF_MAX_COST;
}

wf_status wf_frame_check(const wf_frame *frame, wf_error *error) {
    const double *t = frame->transform;
    double width = wf_frame_cell_width(frame);
    double height = wf_frame_cell_height(frame);
    if (!isfinite(t[0]) || !isfinite(t[3]) || !is_cell_size(width) || !is_cell_size(height)) {
        return wf_fail(error, WF_INVALID, "the origin or the cell size is 0 or out of range");
    }
    if (fabs(t[1] * t[2] + t[4] * t[5]) > most_shear * width * height) {
        return wf_fail(error, WF_UNSUPPORTED,
                       "the cells are not rectangles on the ground; resample them with gdalwarp");
    }
    return WF_OK;
}

wf_position wf_frame_to_world(const wf_frame *frame, double column, double row) {
    const double *t = frame->transform;
    return (wf_position){t[0] + column * t[1] + row * t[2], t[3] + column * t[4] + row * t[5]};
}

wf_position wf_frame_to_grid(const wf_frame *frame, wf_position world) {
    const double *t = frame->transform;
    double x = world.x - t[0];
    double y = world.y - t[3];
    double area = t[1] * t[5] - t[2] * t[4];
    return (wf_position){(x * t[5] - y * t[2]) / area, (y * t[1] - x * t[4]) / area};
}

/* To eight decimals. From a million on, 15 digits show no more than that anyway. */
static wf_short_text rounded_text(double value) {
    return wf_number_text(fabs(value) < 1e6 ? round(value * 1e8) / 1e8 : value);
}

wf_extent_text wf_extent(const wf_frame *frame, int width, int height) {
    wf_bounds box = {{0, 0}, {width - 1, height - 1}};
    if (frame) {
        wf_position corners[] = {wf_frame_to_world(frame, 0, 0), wf_frame_to_world(frame, width, 0),
                                 wf_frame_to_world(frame, 0, height),
                                 wf_frame_to_world(frame, width, height)};
        box = wf_bounds_of(corners, sizeof corners / sizeof *corners);
    }
    bool turned = frame && wf_frame_is_turned(frame);
    wf_extent_text extent;
    (void)snprintf(extent.text, sizeof extent.text,
                   "%d x %d cells, %sx from %.22s to %.22s and y from %.22s to %.22s", width,
                   height, turned ? "turned, within " : "", rounded_text(box.low.x).text,
                   rounded_text(box.high.x).text, rounded_text(box.low.y).text,
                   rounded_text(box.high.y).text);
    return extent;
}

/* Three corners fix a frame. */
static bool same_cells(const wf_frame *a, const wf_frame *b, int width, int height) {
    const wf_position corners[] = {{0, 0}, {width, 0}, {0, height}};
    for (size_t i = 0; i < sizeof corners / sizeof *corners; i++) {
        wf_position at = wf_frame_to_grid(a, wf_frame_to_world(b, corners[i].x, corners[i].y));
        if (!(wf_hypotenuse(at.x - corners[i].x, at.y - corners[i].y) < most_offset)) {
            return false;
        }
    }
    return true;
}

wf_status wf_check_lines_up(const wf_dataset *dataset, const wf_dataset *layer, int width,
                            int height, wf_error *error) {
    wf_map_info map = wf_map_describe(dataset->map);
    const wf_frame *ours = dataset->framed ? &dataset->frame : NULL;
    const wf_frame *theirs = layer->framed ? &layer->frame : NULL;
    bool same_system = true;
    if (ours && theirs) {
        WF_TRY(wf_same_crs(ours->crs, theirs->crs, &same_system, error));
    }
    if (same_system && width == map.width && height == map.height &&
        (!ours || !theirs || same_cells(ours, theirs, width, height))) {
        return WF_OK;
    }
    return wf_fail(error, WF_INVALID, "does not line up with the map: it has %s%s; the map has %s",
                   wf_extent(theirs, width, height).text,
                   same_system ? "" : ", in another coordinate system",
                   wf_extent(ours, map.width, map.height).text);
}

wf_bounds wf_bounds_of(const wf_position *positions, size_t count) {
    assert(count > 0);
    wf_bounds box = {positions[0], positions[0]};
    for (const wf_position *at = positions + 1; at < positions + count; at++) {
        box.low = (wf_position){fmin(box.low.x, at->x), fmin(box.low.y, at->y)};
        box.high = (wf_position){fmax(box.high.x, at->x), fmax(box.high.y, at->y)};
    }
    return box;
}

wf_bounds wf_graph_bounds(const wf_map *graph) {
    return wf_bounds_of(wf_graph_positions(graph), wf_map_describe(graph).node_count);
}
