/* The geometry of a frame: its transform and its extent. */
#include "io/frame.h"

#include "base/elementary.h"
#include "io/gis.h"

#include <math.h>

wf_status wf_frame_check(const wf_frame *frame, wf_error *error) {
    const double *t = frame->transform;
    double width = wf_hypotenuse(t[1], t[4]);
    double height = wf_hypotenuse(t[2], t[5]);
    if (!isfinite(t[0]) || !isfinite(t[3]) || !(width >= WF_MIN_COST && width <= WF_MAX_COST) ||
        !(height >= WF_MIN_COST && height <= WF_MAX_COST)) {
        return wf_fail(error, WF_INVALID, "the origin or the cell size is 0 or out of range");
    }
    bool sheared = fabs(t[1] * t[2] + t[4] * t[5]) > 1e-7 * width * height;
    if (sheared) {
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

static wf_short_text rounded_text(double value) {
    return wf_number_text(fabs(value) < 1e6 ? round(value * 1e8) / 1e8 : value);
}

wf_extent_text wf_extent(const wf_frame *frame, int width, int height) {
    wf_position low = {0, 0};
    wf_position high = {width - 1, height - 1};
    for (int corner = 0; frame && corner < 4; corner++) {
        wf_position at = wf_frame_to_world(frame, corner & 1 ? width : 0, corner & 2 ? height : 0);
        low = corner ? (wf_position){fmin(low.x, at.x), fmin(low.y, at.y)} : at;
        high = corner ? (wf_position){fmax(high.x, at.x), fmax(high.y, at.y)} : at;
    }
    bool turned = frame && (frame->transform[2] != 0 || frame->transform[4] != 0);
    wf_extent_text extent;
    (void)snprintf(extent.text, sizeof extent.text,
                   "%d x %d cells, %sx from %.22s to %.22s and y from %.22s to %.22s", width,
                   height, turned ? "turned, within " : "", rounded_text(low.x).text,
                   rounded_text(high.x).text, rounded_text(low.y).text, rounded_text(high.y).text);
    return extent;
}

/* Whether the corners agree to a hundredth of a cell. */
static bool same_cells(const wf_frame *a, const wf_frame *b, int width, int height) {
    for (int corner = 0; corner < 3; corner++) {
        double column = corner == 1 ? width : 0;
        double row = corner == 2 ? height : 0;
        wf_position at = wf_frame_to_grid(a, wf_frame_to_world(b, column, row));
        if (!(wf_hypotenuse(at.x - column, at.y - row) < 0.01)) {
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
        wf_status status = wf_same_crs(ours->crs, theirs->crs, &same_system, error);
        if (status) {
            return status;
        }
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
