/* The geometry of a frame: its transform, its cells' sizes and its extent. */
#include "io/frame.h"

#include "base/memory.h"
#include "io/gis.h"

#include <math.h>

wf_status wf_frame_check(const wf_frame *frame, wf_error *error) {
    const double *t = frame->transform;
    double width = hypot(t[1], t[4]);
    double height = hypot(t[2], t[5]);
    if (!isfinite(t[0]) || !isfinite(t[3]) || !(width >= WF_MIN_COST && width <= WF_MAX_COST) ||
        !(height >= WF_MIN_COST && height <= WF_MAX_COST)) {
        return wf_fail(error, WF_INVALID, "the origin or the cell size is 0 or out of range");
    }
    bool sheared = fabs(t[1] * t[2] + t[4] * t[5]) > 1e-7 * width * height;
    if (sheared || (frame->degrees && (t[2] != 0 || t[4] != 0))) {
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

/* Each row's cell size on the WGS 84 ellipsoid, from its two radii of curvature there. */
static wf_status measure_rows(const wf_frame *frame, int height, double *widths, double *heights,
                              wf_error *error) {
    const double major_axis = 6378137;
    const double eccentricity_squared = 6.69437999014e-3;
    const double radian = M_PI / 180;
    for (int row = 0; row < height; row++) {
        double latitude = wf_frame_to_world(frame, 0, row + 0.5).y;
        if (fabs(latitude) > 90 + 1e-6) {
            return wf_fail(error, WF_INVALID,
                           "the coordinate system is in degrees, but row %d lies at latitude %s",
                           row, wf_number_text(latitude).text);
        }
        double sine = sin(latitude * radian);
        double squeeze = 1 - eccentricity_squared * sine * sine;
        double across = major_axis / sqrt(squeeze);
        /* A row centred on a pole still has a width a quarter of a cell away from it. */
        double nearest_pole = 90 - fabs(frame->transform[5]) / 4;
        double parallel = across * cos(fmin(fabs(latitude), nearest_pole) * radian);
        widths[row] = parallel * fabs(frame->transform[1]) * radian;
        heights[row] =
            across * (1 - eccentricity_squared) / squeeze * fabs(frame->transform[5]) * radian;
    }
    return WF_OK;
}

wf_status wf_frame_cell_sizes(const wf_frame *frame, int height, wf_grid_options *options,
                              double **row_sizes, wf_error *error) {
    const double *t = frame->transform;
    options->row_widths = NULL;
    options->row_heights = NULL;
    options->cell_width = hypot(t[1], t[4]);
    options->cell_height = hypot(t[2], t[5]);
    /* Cells that differ only by rounding are square, which the fastest engines need. */
    if (fabs(options->cell_width - options->cell_height) < 1e-9 * options->cell_width) {
        options->cell_height = options->cell_width;
    }
    if (!frame->degrees) {
        return WF_OK;
    }
    double *sizes = wf_allocate(2 * (size_t)height, sizeof *sizes);
    *row_sizes = sizes;
    if (!sizes) {
        return wf_no_memory(error);
    }
    wf_status status = measure_rows(frame, height, sizes, sizes + height, error);
    if (!status) {
        options->row_widths = sizes;
        options->row_heights = sizes + height;
        options->cell_width = sizes[height / 2];
        options->cell_height = sizes[height + height / 2];
    }
    return status;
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
        if (!(hypot(at.x - column, at.y - row) < 0.01)) {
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
