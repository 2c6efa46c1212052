/* Bringing shapes from another coordinate system into a grid's.
 *
 * A segment is straight in its own system and bent in the grid's, so it is cut into short pieces
 * first. Before that, lines and rings are clipped to a window round the grid: that bounds the
 * number of pieces, and keeps them from the far side of the world, where a projection tears. */
#include "io/read/shapes/cover.h"

#include "io/frame.h"
#include "io/gis.h"
#include "io/read/footprint.h"

#include <math.h>

/* A piece is so many times shorter than the window. On a map of the whole Earth it then strays
 * some 50 m from its curve, and on one of 1,000 km, 3 cm. */
static const double pieces_across = 2048;

typedef struct projector {
    const wf_cover *cover;
    wf_footprint window;
    wf_shape_list *out;
    wf_shape_list path; /* one part, and room to clip it */
    wf_shape_list spare;
} projector;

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
        double from_depth = depth_inside(&work->window.box, side, from);
        double to_depth = depth_inside(&work->window.box, side, to);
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
    const wf_bounds *window = &work->window.box;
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
    for (int turn = -work->window.turns; fits && turn <= work->window.turns; turn++) {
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
    double end = wf_longitude_near(first.x, last.x);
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
        if (!wf_is_in_range(at)) {
            begun &= part->kind != WF_PART_LINE;
            continue;
        }
        if (!isnan(longitude) && part->kind != WF_PART_POINT) {
            longitude = at.x = wf_longitude_near(at.x, longitude);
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

static wf_status project(projector *work, const wf_shapes *shapes, const char *crs,
                         wf_shape_list *projected) {
    const wf_cover *cover = work->cover;
    wf_shape_list *pieces = work->out;
    WF_TRY(wf_find_footprint(cover->dataset, crs, &work->window, cover->error));
    for (size_t i = 0, size = 0; work->window.found && i < shapes->part_count; i += size) {
        size = wf_figure_size(shapes, i);
        pieces->feature_count = shapes->parts[i].feature;
        if (!add_figure(work, shapes->positions, &shapes->parts[i], size)) {
            return wf_no_memory(cover->error);
        }
    }
    if (!pieces->part_count) {
        return WF_OK;
    }
    WF_TRY(wf_project(crs, wf_dataset_crs(cover->dataset), pieces->positions,
                      pieces->position_count, cover->error));
    return mend(cover, pieces, projected) ? WF_OK : wf_no_memory(cover->error);
}

wf_status wf_project_shapes(const wf_cover *cover, const wf_shapes *shapes, const char *crs,
                            wf_shape_list *projected) {
    wf_shape_list cut = {0};
    projector work = {.cover = cover, .out = &cut};
    wf_status status = project(&work, shapes, crs, projected);
    projected->feature_count = shapes->feature_count;
    wf_shape_list_free(&work.path);
    wf_shape_list_free(&work.spare);
    wf_shape_list_free(&cut);
    return status;
}
