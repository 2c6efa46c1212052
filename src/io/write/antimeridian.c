/* Geometries in longitudes from -180 to 180. */
#include "io/write/geometry.h"

#include "io/frame.h"
#include "io/gis.h"

#include <math.h>

/* Without the noise that the sum leaves in the last digits. */
static double add_turns(double longitude, double turns) {
    return turns == 0 ? longitude : round((longitude + 360 * turns) * 1e9) / 1e9;
}

/* The whole turns that bring a longitude nearest to another. */
static double turns_toward(double longitude, double other) {
    return fabs(other - longitude) <= 180 ? 0 : round((other - longitude) / 360);
}

/* ---- Points and lines ---- */

static bool crosses(wf_position from, wf_position to) {
    return fabs(to.x - from.x) > 180;
}

/* An end on the antimeridian goes to the side of its neighbour, or it would be a part by itself. */
static void take_side(wf_position *end, wf_position neighbour) {
    if (fabs(end->x) == 180) {
        end->x = copysign(180, neighbour.x);
    }
}

/* Ends a part of a line at the antimeridian, and starts the next on its other side. */
static bool add_crossing(wf_shape_list *cut, wf_position from, wf_position to) {
    double edge = copysign(180, from.x);
    double span = to.x + 2 * edge - from.x;
    double latitude = from.y + (span != 0 ? (to.y - from.y) * (edge - from.x) / span : 0);
    return wf_add_position(cut, (wf_position){edge, latitude}) && wf_add_part(cut, WF_PART_LINE) &&
           wf_add_position(cut, (wf_position){-edge, latitude});
}

static bool add_cut_line(wf_shape_list *cut, const wf_position *line, size_t count) {
    bool added = wf_add_part(cut, WF_PART_LINE);
    for (size_t i = 0; added && i < count; i++) {
        if (i > 0 && crosses(line[i - 1], line[i])) {
            added = add_crossing(cut, line[i - 1], line[i]);
        }
        added = added && wf_add_position(cut, line[i]);
    }
    return added;
}

/* Puts `cut` in the place of `geometry` after WF_OK. */
static wf_status replace_geometry(wf_shape_list *geometry, wf_shape_list cut, wf_status status) {
    wf_shape_list_free(status ? &cut : geometry);
    if (!status) {
        *geometry = cut;
    }
    return status;
}

wf_status wf_cut_lines(wf_shape_list *geometry, wf_error *error) {
    wf_position *at = geometry->positions;
    size_t count = geometry->position_count;
    for (size_t i = 0; i < count; i++) {
        at[i].x = add_turns(at[i].x, turns_toward(at[i].x, 0));
    }
    if (count < 2) {
        return WF_OK;
    }
    take_side(&at[0], at[1]);
    take_side(&at[count - 1], at[count - 2]);
    wf_shape_list cut = {0};
    bool added = true;
    for (size_t i = 0; added && i < geometry->part_count; i++) {
        added = add_cut_line(&cut, at + geometry->parts[i].first, geometry->parts[i].count);
    }
    return replace_geometry(geometry, cut, added ? WF_OK : wf_no_memory(error));
}

/* ---- Polygons ---- */

/* Takes the jumps out of a ring's longitudes. False if it then ends a turn from its start. A cell
 * whose centre is on a pole ends there. */
static bool unwrap(wf_position *ring, size_t count) {
    for (size_t i = 0; i < count; i++) {
        ring[i].x = add_turns(ring[i].x, turns_toward(ring[i].x, ring[i ? i - 1 : 0].x));
        ring[i].y = fabs(ring[i].y) > 90 ? copysign(90, ring[i].y) : ring[i].y;
    }
    return !crosses(ring[0], ring[count - 1]);
}

/* Moves a ring by whole turns, to have its middle nearest a longitude. Gives its new bounds. */
static wf_bounds move_toward(wf_position *ring, size_t count, double longitude) {
    wf_bounds box = wf_bounds_of(ring, count);
    double turns = turns_toward((box.low.x + box.high.x) / 2, longitude);
    if (turns == 0) {
        return box;
    }
    for (size_t i = 0; i < count; i++) {
        ring[i].x = add_turns(ring[i].x, turns);
    }
    return wf_bounds_of(ring, count);
}

static wf_position *make_ring(void *geometry, wf_part_kind kind, size_t count) {
    return wf_add_part(geometry, kind) ? wf_extend_part(geometry, count) : NULL;
}

static wf_status cut_with_gdal(wf_shape_list *geometry, bool merge, wf_error *error) {
    const wf_gdal *gdal = NULL;
    wf_error cause;
    if (wf_load_gdal(&gdal, &cause)) {
        return wf_fail(error, WF_UNSUPPORTED, "an area has to be cut at the antimeridian, and %s",
                       cause.text);
    }
    wf_shapes polygons = wf_shapes_in(geometry, NULL);
    wf_shape_list cut = {0};
    wf_status status = gdal->writers->cut_polygons(&polygons, merge, make_ring, &cut, error);
    return replace_geometry(geometry, cut, status);
}

wf_status wf_cut_polygons(wf_shape_list *geometry, bool seam, wf_error *error) {
    bool crossing = false;
    double middle = 0; /* of the latest shell */
    for (size_t i = 0; i < geometry->part_count; i++) {
        const wf_part *part = &geometry->parts[i];
        wf_position *ring = geometry->positions + part->first;
        if (!unwrap(ring, part->count)) {
            return wf_fail(error, WF_UNSUPPORTED,
                           "an area goes round a pole, and so has no outline in longitude and "
                           "latitude; write a .gpkg");
        }
        wf_bounds box = move_toward(ring, part->count, part->kind == WF_PART_SHELL ? 0 : middle);
        middle = part->kind == WF_PART_SHELL ? (box.low.x + box.high.x) / 2 : middle;
        crossing |= box.low.x < -180 || box.high.x > 180;
    }
    return crossing || seam ? cut_with_gdal(geometry, seam, error) : WF_OK;
}
