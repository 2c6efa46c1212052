/* A raster's rows go round the globe if they follow parallels, and span a whole turn. */
#include "io/read/globe.h"

#include "io/frame.h"
#include "io/gis.h"

#include <math.h>

/* A cell size that was typed to three digits, such as 0.167, misses the turn by up to this share.
 */
static const double rounded_size = 0.005;

/* A size goes evenly into a turn, and so was not rounded, if it misses by less of a column. */
static const double even_fit = 0.05;

/* Degrees within which two projected positions are on one parallel, or one meridian. */
static const double same_angle = 1e-4;

/* The parallel that a cylindrical projection keeps true is no shorter than this many radii, so a
 * narrower map need not be projected. */
static const double shortest_turn = 1;

/* The degrees that a projected raster's rows span, or 0 if they are not evenly along parallels. A
 * quarter of a row is measured, at the top, in the middle and at the bottom. */
static wf_status measure_projected(const wf_loading *loading, double *degrees) {
    const wf_frame *frame = &loading->dataset->frame;
    double quarter = loading->cells.width / 4.0;
    const double rows[3] = {0.5, loading->cells.height / 2.0, loading->cells.height - 0.5};
    wf_position ends[6];
    for (size_t i = 0; i < 3; i++) {
        ends[2 * i] = wf_frame_to_world(frame, quarter, rows[i]);
        ends[2 * i + 1] = wf_frame_to_world(frame, 2 * quarter, rows[i]);
    }
    WF_TRY(wf_project(frame->crs, WF_OWN_ANGLES, ends, 6, loading->error));
    double angle = loading->surface.angle;
    double spans[3];
    bool even = true;
    for (size_t i = 0; i < 3; i++) {
        const wf_position *row = &ends[2 * i];
        spans[i] = 4 * fabs(remainder((row[1].x - row[0].x) * angle, 360));
        even &= fabs(row[1].y - row[0].y) * angle < same_angle &&
                fabs(spans[i] - spans[0]) < same_angle;
    }
    *degrees = even ? spans[0] : 0;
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

static bool is_one_turn(int columns, double columns_in_turn) {
    bool was_rounded = fabs(columns_in_turn - round(columns_in_turn)) > even_fit;
    double leeway = was_rounded ? rounded_size * columns_in_turn : even_fit;
    return fabs(columns - columns_in_turn) <= leeway;
}

wf_status wf_settle_wrap(wf_loading *loading, wf_wrap *wrap) {
    const double nearly_a_turn = 350;
    wf_dataset *dataset = loading->dataset;
    WF_TRY(measure_rows(loading, &dataset->row_degrees));
    if (dataset->row_degrees < nearly_a_turn) {
        return WF_OK;
    }
    double columns_in_turn = loading->cells.width * 360 / dataset->row_degrees;
    dataset->spans_globe = is_one_turn(loading->cells.width, columns_in_turn);
    if (*wrap != WF_WRAP_AUTO) {
        return WF_OK;
    }
    if (dataset->spans_globe) {
        *wrap = WF_WRAP_X;
        wf_note_reading(dataset, "it spans the globe, so its east and west edges are joined");
    } else if (dataset->row_degrees < 360) {
        wf_note_reading(dataset, "it spans %s degrees, so its east and west edges are not joined",
                        wf_number_text(round(100 * dataset->row_degrees) / 100).text);
    } else {
        return wf_fail(loading->error, WF_UNSUPPORTED,
                       "it spans more than the globe, so its last columns repeat its first; keep "
                       "one turn with gdal_translate -srcwin 0 0 %.0f %d, or say --wrap none to "
                       "leave its edges apart",
                       columns_in_turn, loading->cells.height);
    }
    return WF_OK;
}
