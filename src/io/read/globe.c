/* A raster's rows go round the globe if they follow parallels, and span a whole turn. */
#include "io/read/globe.h"

#include "io/frame.h"
#include "io/gis.h"

#include <math.h>

/* A cell size that was typed to a few digits, such as 0.008333, misses the turn by this share. */
static const double rounding = 1e-4;

/* Whole columns too few or too many are no rounding, though. */
static const double nearly_a_column = 0.99;

/* The parallel that a cylindrical projection keeps true is no shorter than this many radii, so a
 * narrower map need not be projected. */
static const double shortest_turn = 1;

/* The degrees that a projected raster's rows span, or 0 if they are not evenly along parallels. A
 * quarter of a row is measured, at the top and at the bottom. */
static wf_status measure_projected(const wf_loading *loading, double *degrees) {
    const wf_frame *frame = &loading->dataset->frame;
    double quarter = loading->cells.width / 4.0;
    const double rows[2] = {0.5, loading->cells.height - 0.5};
    wf_position ends[2][2];
    for (int i = 0; i < 2; i++) {
        ends[i][0] = wf_frame_to_world(frame, quarter, rows[i]);
        ends[i][1] = wf_frame_to_world(frame, 2 * quarter, rows[i]);
    }
    WF_TRY(wf_project(frame->crs, WF_OWN_ANGLES, &ends[0][0], 4, loading->error));
    double angle = loading->surface.angle;
    double spans[2];
    bool level = true;
    for (int i = 0; i < 2; i++) {
        spans[i] = 4 * fabs(remainder((ends[i][1].x - ends[i][0].x) * angle, 360));
        level &= fabs(ends[i][1].y - ends[i][0].y) * angle < rounding;
    }
    *degrees = level && fabs(spans[0] - spans[1]) < rounding ? spans[0] : 0;
    return WF_OK;
}

static wf_status measure_rows(const wf_loading *loading, double *degrees) {
    const wf_surface *surface = &loading->surface;
    const wf_frame *frame = &loading->dataset->frame;
    double width = loading->cells.width * wf_frame_cell_width(frame);
    *degrees = 0;
    if (surface->kind == WF_GEOGRAPHIC && !wf_frame_is_turned(frame)) {
        *degrees = width * surface->angle;
    } else if (surface->kind == WF_PROJECTED &&
               width * surface->length >= shortest_turn * surface->major_axis) {
        return measure_projected(loading, degrees);
    }
    return WF_OK;
}

wf_status wf_settle_wrap(wf_loading *loading, wf_wrap *wrap) {
    if (*wrap != WF_WRAP_AUTO) {
        return WF_OK;
    }
    double degrees = 0;
    WF_TRY(measure_rows(loading, &degrees));
    if (degrees < 180) {
        return WF_OK;
    }
    double columns_in_turn = loading->cells.width * 360 / degrees;
    double extra = loading->cells.width - columns_in_turn;
    if (extra > nearly_a_column) {
        return wf_fail(loading->error, WF_UNSUPPORTED,
                       "it spans more than the globe, so its last columns repeat its first; keep "
                       "one turn with gdal_translate -srcwin 0 0 %.0f %d, or say --wrap none to "
                       "leave its edges apart",
                       columns_in_turn, loading->cells.height);
    }
    if (-extra < fmax(nearly_a_column, rounding * columns_in_turn)) {
        *wrap = WF_WRAP_X;
        wf_note_reading(loading->dataset,
                        "it spans the globe, so its east and west edges are joined");
    }
    return WF_OK;
}
