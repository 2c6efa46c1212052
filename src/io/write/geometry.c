/* A viewer joins two positions by a line that is straight in longitude and latitude. So a long
 * segment of a grid, which is straight in the grid, gets positions between its ends. Neighbours are
 * then less than half a turn apart, which shows where the line crosses the antimeridian. A line
 * is cut there, and also where it leaves a grid by a joined edge for another place. */
#include "io/write/geometry.h"

#include "base/memory.h"
#include "io/frame.h"
#include "io/nodes/nodes.h"
#include "io/strokes.h"

#include <assert.h>
#include <math.h>

typedef struct polyline {
    wf_position *points;
    size_t count;
    size_t capacity;
    size_t *cuts; /* the points that start a part after the first, in order */
    size_t cut_count;
    size_t cut_capacity;
} polyline;

/* Over 20 km, a line of UTM bends by 10 m at 50 degrees north. In degrees it does not bend. */
static double longest_piece(const wf_dataset *dataset) {
    return dataset->frame.degrees ? 90 : 20000;
}

static bool add_segment(polyline *line, wf_position from, wf_position to, size_t pieces) {
    if (!wf_reserve(line->points, line->capacity, line->count + pieces)) {
        return false;
    }
    for (size_t left = pieces; left-- > 0;) {
        double share = (double)left / (double)pieces;
        line->points[line->count++] =
            (wf_position){to.x + (from.x - to.x) * share, to.y + (from.y - to.y) * share};
    }
    return true;
}

static wf_position place_in(const wf_dataset *dataset, wf_coords coords, wf_position on_grid) {
    return coords == WF_COORDS_CELL ? (wf_position){on_grid.x - 0.5, on_grid.y - 0.5}
                                    : wf_frame_to_world(&dataset->frame, on_grid.x, on_grid.y);
}

/* Goes on from the opposite edge: in a new part, unless that is the same meridian. */
static bool cross_edge(const wf_dataset *dataset, wf_coords coords, wf_position opposite,
                       polyline *line) {
    const double rounding = 2; /* degrees; a rounded cell size leaves a gap */
    wf_position edge = line->points[line->count - 1];
    if (coords == WF_COORDS_LONLAT && dataset->frame.degrees && edge.y == opposite.y &&
        fabs(fabs(edge.x - opposite.x) - 360) < rounding) {
        line->count--;
        return true;
    }
    if (!wf_reserve(line->cuts, line->cut_capacity, line->cut_count + 1)) {
        return false;
    }
    line->cuts[line->cut_count++] = line->count;
    return add_segment(line, opposite, opposite, 1);
}

static bool add_stroke(const wf_dataset *dataset, wf_coords coords, wf_stroke stroke,
                       bool after_edge, polyline *line) {
    wf_position from = place_in(dataset, coords, stroke.from);
    wf_position to = place_in(dataset, coords, stroke.to);
    if (after_edge && !cross_edge(dataset, coords, from, line)) {
        return false;
    }
    double pieces = 1;
    if (coords == WF_COORDS_LONLAT) {
        double cells = fmax(fabs(stroke.to.x - stroke.from.x), fabs(stroke.to.y - stroke.from.y));
        pieces = fmin(ceil(wf_straight_length(from, to, false) / longest_piece(dataset)), cells);
    }
    return add_segment(line, from, to, (size_t)fmax(1, pieces));
}

/* The centres of a grid's cells, and as many positions between them as it takes. */
static bool trace_cells(const wf_dataset *dataset, wf_coords coords, const wf_node *nodes,
                        size_t count, polyline *line) {
    for (size_t i = 0; i < count; i++) {
        wf_stroke strokes[WF_MOST_STROKES];
        size_t parts = wf_strokes_between(dataset->map, nodes[i ? i - 1 : 0], nodes[i], strokes);
        for (size_t part = 0; part < parts; part++) {
            if (!add_stroke(dataset, coords, strokes[part], part > 0, line)) {
                return false;
            }
        }
    }
    return true;
}

static wf_status trace(const wf_dataset *dataset, wf_coords coords, const wf_node *nodes,
                       size_t count, polyline *line, wf_error *error) {
    if (!wf_has_cells(dataset)) {
        line->count = count;
        return wf_dataset_positions(dataset, coords, nodes, count, line->points, error);
    }
    /* This checks the nodes, and needs no projection. */
    WF_TRY(wf_dataset_positions(dataset, WF_COORDS_CELL, nodes, count, line->points, error));
    WF_TRY(wf_check_coords(dataset, coords, error));
    if (!trace_cells(dataset, coords, nodes, count, line)) {
        return wf_no_memory(error);
    }
    return wf_from_own_system(dataset, coords, line->points, line->count, error);
}

static void put_position(FILE *stream, const char *before, wf_position at) {
    fprintf(stream, "%s[%s,%s]", before, wf_number_text(at.x).text, wf_number_text(at.y).text);
}

/* From -180 to 180, without the noise that a subtraction leaves in the last digits. */
static double within_half_turn(double longitude) {
    return fabs(longitude) <= 180 ? longitude : round(remainder(longitude, 360) * 1e9) / 1e9;
}

static bool crosses(wf_position from, wf_position to) {
    return fabs(to.x - from.x) > 180;
}

/* Ends a part of a line at the antimeridian, and starts the next on its other side. */
static void put_crossing(FILE *stream, wf_position from, wf_position to) {
    double edge = copysign(180, from.x);
    double span = to.x + 2 * edge - from.x;
    double latitude = from.y + (span != 0 ? (to.y - from.y) * (edge - from.x) / span : 0);
    put_position(stream, ",", (wf_position){edge, latitude});
    put_position(stream, "],[", (wf_position){-edge, latitude});
}

/* An end on the antimeridian goes to the side of its neighbour, or it would be a part by itself. */
static void take_side(wf_position *end, wf_position neighbour) {
    if (fabs(end->x) == 180) {
        end->x = copysign(180, neighbour.x);
    }
}

static void put_line(FILE *stream, const polyline *line, bool lonlat) {
    const wf_position *points = line->points;
    bool cut = line->cut_count > 0;
    for (size_t i = 1; i < line->count; i++) {
        cut |= lonlat && crosses(points[i - 1], points[i]);
    }
    fprintf(stream, "{\"type\":\"%sLineString\",\"coordinates\":[%s", cut ? "Multi" : "",
            cut ? "[" : "");
    put_position(stream, "", points[0]);
    if (line->count == 1) {
        put_position(stream, ",", points[0]); /* a line needs two positions */
    }
    for (size_t i = 1, next_cut = 0; i < line->count; i++) {
        bool starts_part = next_cut < line->cut_count && line->cuts[next_cut] == i;
        next_cut += starts_part;
        if (!starts_part && lonlat && crosses(points[i - 1], points[i])) {
            put_crossing(stream, points[i - 1], points[i]);
        }
        put_position(stream, starts_part ? "],[" : ",", points[i]);
    }
    fputs(cut ? "]]}" : "]}", stream);
}

wf_status wf_put_geometry(FILE *stream, const wf_dataset *dataset, wf_coords coords,
                          const wf_node *nodes, size_t count, bool line, wf_error *error) {
    assert(count > 0);
    polyline shape = {wf_allocate(count, sizeof *shape.points), .capacity = count};
    if (!shape.points) {
        return wf_no_memory(error);
    }
    wf_status status = trace(dataset, coords, nodes, count, &shape, error);
    bool lonlat = coords == WF_COORDS_LONLAT;
    for (size_t i = 0; !status && i < shape.count; i++) {
        wf_position *at = &shape.points[i];
        if (!isfinite(at->x + at->y)) {
            status = wf_fail(error, WF_INVALID, "a place has no longitude and latitude");
        }
        at->x = lonlat ? within_half_turn(at->x) : at->x;
    }
    if (!status && lonlat && shape.count > 1) {
        take_side(&shape.points[0], shape.points[1]);
        take_side(&shape.points[shape.count - 1], shape.points[shape.count - 2]);
    }
    if (!status && line) {
        put_line(stream, &shape, lonlat);
    } else if (!status) {
        put_position(stream, "{\"type\":\"Point\",\"coordinates\":", shape.points[0]);
        fputs("}", stream);
    }
    wf_free(shape.points);
    wf_free(shape.cuts);
    return status;
}
