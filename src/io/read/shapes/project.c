/* Bringing shapes from another coordinate system into a grid's.
 *
 * A segment is straight in its own system and bent in the grid's, so it is cut into short pieces
 * first. Before that, lines and rings are clipped to a window round the grid: that bounds the
 * number of pieces, and keeps them from the far side of the world, where a projection tears. */
#include "io/read/shapes/cover.h"

#include "io/frame.h"
#include "io/gis.h"

#include <math.h>

/* The window is found from so many points along each side of the grid, and across it. Its margin
 * is several times their spacing. */
enum { SAMPLES = 33 };
static const double margin = 0.1;

/* A piece is so many times shorter than the window. On a map of the whole Earth it then strays
 * some 50 m from its curve, and on one of 1,000 km, 3 cm. */
static const double pieces_across = 2048;

typedef struct projector {
    const wf_cover *cover;
    const wf_gdal *gdal;
    wf_projection *forward;
    wf_projection *back;
    wf_bounds window; /* in the shapes' system */
    int turns;        /* 1 if that is in degrees, so that the window recurs to either side */
    wf_shape_list *out;
    wf_shape_list path; /* one part, and room to clip it */
    wf_shape_list spare;
} projector;

static bool is_finite(wf_position at) {
    return fabs(at.x) <= WF_MAX_COST && fabs(at.y) <= WF_MAX_COST;
}

/* The same meridian, within half a turn of another. */
static double longitude_near(double longitude, double other) {
    return longitude - 360 * round((longitude - other) / 360);
}

/* ---- The window ---- */

/* Whether the shapes' system gives the same place for an x that is 360 more. */
static bool recurs(const projector *work, wf_position at) {
    wf_position both[] = {at, {at.x > 0 ? at.x - 360 : at.x + 360, at.y}};
    work->gdal->project(work->forward, both, 2);
    const wf_frame *frame = &work->cover->dataset->frame;
    both[1].x = frame->degrees ? longitude_near(both[1].x, both[0].x) : both[1].x;
    double apart = fabs(both[1].x - both[0].x) + fabs(both[1].y - both[0].y);
    return apart < 1e-6 * wf_frame_cell_width(frame);
}

/* False if no part of the grid has a place in the shapes' system. */
static bool find_window(projector *work) {
    const wf_cover *cover = work->cover;
    wf_position samples[SAMPLES * SAMPLES];
    size_t count = 0;
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        /* The centre comes first. The others reach a cell beyond the grid. */
        int place = (i + SAMPLES * SAMPLES / 2) % (SAMPLES * SAMPLES);
        int row = place / SAMPLES;
        int column = place % SAMPLES;
        samples[i] = wf_frame_to_world(&cover->dataset->frame,
                                       (cover->width + 2.0) * column / (SAMPLES - 1) - 1,
                                       (cover->height + 2.0) * row / (SAMPLES - 1) - 1);
    }
    work->gdal->project(work->back, samples, sizeof samples / sizeof *samples);
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        samples[count] = samples[i];
        count += is_finite(samples[i]);
    }
    if (!count) {
        return false;
    }
    work->turns = recurs(work, samples[0]);
    for (size_t i = 1; work->turns && i < count; i++) {
        samples[i].x = longitude_near(samples[i].x, samples[0].x);
    }
    wf_bounds box = wf_bounds_of(samples, count);
    double extra = margin * fmax(box.high.x - box.low.x, box.high.y - box.low.y);
    work->window = (wf_bounds){{box.low.x - extra, box.low.y - extra},
                               {box.high.x + extra, box.high.y + extra}};
    if (work->turns) {
        const double short_of_half = 180 - 1e-7; /* a world map may be cut at the half turn */
        work->window.low.x = fmax(work->window.low.x, samples[0].x - short_of_half);
        work->window.high.x = fmin(work->window.high.x, samples[0].x + short_of_half);
    }
    return extra > 0;
}

/* ---- Clipping ---- */

/* How far a position is inside one of the window's four sides. */
static double depth_inside(const wf_bounds *window, int side, wf_position at) {
    const double depths[] = {at.x - window->low.x, window->high.x - at.x, at.y - window->low.y,
                             window->high.y - at.y};
    return depths[side];
}

static wf_position between(wf_position a, wf_position b, double share) {
    return (wf_position){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)};
}

static bool restart(wf_shape_list *path) {
    path->part_count = 0;
    path->position_count = 0;
    return wf_add_part(path, WF_PART_LINE);
}

/* Sutherland and Hodgman's clipping by one side: what lies outside gives way to a stretch along the
 * side. The window's margin keeps such stretches off the grid, unless that is all of the world. */
static bool clip_by_side(const projector *work, int side, const wf_shape_list *path, bool closed,
                         wf_shape_list *clipped) {
    bool fits = restart(clipped);
    for (size_t i = 0; fits && i < path->position_count; i++) {
        wf_position to = path->positions[i];
        wf_position from = path->positions[i ? i - 1 : (closed ? path->position_count - 1 : 0)];
        double from_depth = depth_inside(&work->window, side, from);
        double to_depth = depth_inside(&work->window, side, to);
        if ((from_depth < 0) != (to_depth < 0)) {
            fits =
                wf_add_position(clipped, between(from, to, from_depth / (from_depth - to_depth)));
        }
        fits = fits && (to_depth < 0 || wf_add_position(clipped, to));
    }
    return fits;
}

/* Leaves in `path` what lies in the window of a ring, or of one segment. */
static bool clip(projector *work, const wf_position *positions, size_t count, bool closed,
                 double turn) {
    bool fits = restart(&work->path);
    for (size_t i = 0; fits && i < count; i++) {
        fits = wf_add_position(&work->path, (wf_position){positions[i].x + turn, positions[i].y});
    }
    for (int side = 0; fits && side < 4; side += 2) {
        fits = clip_by_side(work, side, &work->path, closed, &work->spare) &&
               clip_by_side(work, side + 1, &work->spare, closed, &work->path);
    }
    return fits;
}

/* ---- Cutting into pieces ---- */

/* Adds the ends of the pieces of a segment in the window, but for its start. */
static bool add_pieces(const projector *work, wf_position from, wf_position to) {
    const wf_bounds *window = &work->window;
    double across = fmax(window->high.x - window->low.x, window->high.y - window->low.y);
    double share = fmax(fabs(to.x - from.x), fabs(to.y - from.y)) / across;
    int pieces = (int)ceil(fmin(share, 1) * pieces_across);
    bool fits = true;
    for (int i = 1; fits && i < pieces; i++) {
        fits = wf_add_position(work->out, between(from, to, (double)i / pieces));
    }
    return fits && wf_add_position(work->out, to);
}

static bool add_line(projector *work, const wf_position *positions, size_t count, double turn) {
    wf_position end = {NAN, NAN};
    for (size_t i = count > 1; i < count; i++) {
        if (!clip(work, positions + i - (count > 1), 1 + (count > 1), false, turn)) {
            return false;
        }
        if (!work->path.position_count) {
            continue;
        }
        wf_position start = work->path.positions[0];
        bool goes_on = start.x == end.x && start.y == end.y;
        end = work->path.positions[work->path.position_count - 1];
        if (!(goes_on ||
              (wf_add_part(work->out, WF_PART_LINE) && wf_add_position(work->out, start))) ||
            !add_pieces(work, start, end)) {
            return false;
        }
    }
    return true;
}

static bool add_polygon(projector *work, const wf_position *positions, const wf_part *rings,
                        size_t count, double turn) {
    for (const wf_part *ring = rings; ring < rings + count; ring++) {
        if (!clip(work, positions + ring->first, ring->count, true, turn)) {
            return false;
        }
        size_t corners = work->path.position_count;
        if (!corners && ring == rings) {
            break;
        }
        bool fits = !corners || wf_add_part(work->out, ring->kind);
        for (size_t i = 0; fits && i < corners; i++) {
            fits = add_pieces(work, work->path.positions[i ? i - 1 : corners - 1],
                              work->path.positions[i]);
        }
        if (!fits) {
            return false;
        }
    }
    return true;
}

static bool add_figure(projector *work, const wf_position *positions, const wf_part *parts,
                       size_t count) {
    bool fits = true;
    if (parts->kind == WF_PART_POINT) {
        fits = wf_add_part(work->out, WF_PART_POINT);
        for (size_t i = 0; fits && i < parts->count; i++) {
            fits = wf_add_position(work->out, positions[parts->first + i]);
        }
        return fits;
    }
    for (int turn = -work->turns; fits && turn <= work->turns; turn++) {
        fits = parts->kind == WF_PART_LINE
                   ? add_line(work, positions + parts->first, parts->count, 360.0 * turn)
                   : add_polygon(work, positions, parts, count, 360.0 * turn);
    }
    return fits;
}

/* ---- Mending what the projection has torn ---- */

/* A ring round a pole ends a whole turn from its start, and is closed by way of the pole. */
static bool close_round_pole(wf_shape_list *out) {
    wf_position first = out->positions[out->parts[out->part_count - 1].first];
    wf_position last = out->positions[out->position_count - 1];
    double end = longitude_near(first.x, last.x);
    double pole = copysign(90, first.y);
    return end == first.x || (wf_add_position(out, (wf_position){end, first.y}) &&
                              wf_add_position(out, (wf_position){end, pole}) &&
                              wf_add_position(out, (wf_position){first.x, pole}));
}

/* Copies a part without the positions that have no place in the grid's system, at which a line
 * breaks. Longitudes run on from `longitude` without a jump; NaN says that x is none. */
static bool mend_part(const wf_shape_list *torn, const wf_part *part, double longitude,
                      wf_shape_list *out) {
    bool begun = false;
    for (size_t i = 0; i < part->count; i++) {
        wf_position at = torn->positions[part->first + i];
        if (!is_finite(at)) {
            begun &= part->kind != WF_PART_LINE;
            continue;
        }
        if (!isnan(longitude) && part->kind != WF_PART_POINT) {
            longitude = at.x = longitude_near(at.x, longitude);
        }
        if (!(begun || wf_add_part(out, part->kind)) || !wf_add_position(out, at)) {
            return false;
        }
        begun = true;
    }
    return !begun || isnan(longitude) || !wf_is_ring(part->kind) || close_round_pole(out);
}

static bool mend(const wf_cover *cover, const wf_shape_list *torn, wf_shape_list *out) {
    const wf_frame *frame = &cover->dataset->frame;
    double middle =
        frame->degrees ? wf_frame_to_world(frame, cover->width / 2.0, cover->height / 2.0).x : NAN;
    double shell_middle = middle;
    bool has_shell = false;
    for (const wf_part *part = torn->parts; part < torn->parts + torn->part_count; part++) {
        bool hole = part->kind == WF_PART_HOLE;
        size_t before = out->position_count;
        out->feature_count = part->feature;
        if ((!hole || has_shell) && !mend_part(torn, part, hole ? shell_middle : middle, out)) {
            return false;
        }
        has_shell = hole ? has_shell : out->position_count > before;
        if (!hole && has_shell && frame->degrees) {
            wf_bounds box = wf_bounds_of(out->positions + before, out->position_count - before);
            shell_middle = (box.low.x + box.high.x) / 2;
        }
    }
    return true;
}

static bool project(projector *work, const wf_shapes *shapes, wf_shape_list *projected) {
    wf_shape_list *cut = work->out;
    if (!find_window(work)) {
        return true;
    }
    for (size_t i = 0, size = 0; i < shapes->part_count; i += size) {
        size = wf_figure_size(shapes, i);
        cut->feature_count = shapes->parts[i].feature;
        if (!add_figure(work, shapes->positions, &shapes->parts[i], size)) {
            return false;
        }
    }
    work->gdal->project(work->forward, cut->positions, cut->position_count);
    return !cut->part_count || mend(work->cover, cut, projected);
}

wf_status wf_project_shapes(const wf_cover *cover, const wf_shapes *shapes, const char *crs,
                            wf_shape_list *projected) {
    const char *own = wf_dataset_crs(cover->dataset);
    wf_shape_list cut = {0};
    projector work = {.cover = cover, .out = &cut};
    WF_TRY(wf_load_gdal(&work.gdal, cover->error));
    WF_TRY(work.gdal->open_projection(crs, own, &work.forward, cover->error));
    wf_status status = work.gdal->open_projection(own, crs, &work.back, cover->error);
    if (!status && !project(&work, shapes, projected)) {
        status = wf_no_memory(cover->error);
    }
    projected->feature_count = shapes->feature_count;
    work.gdal->close_projection(work.forward);
    work.gdal->close_projection(work.back);
    wf_shape_list_free(&work.path);
    wf_shape_list_free(&work.spare);
    wf_shape_list_free(&cut);
    return status;
}
