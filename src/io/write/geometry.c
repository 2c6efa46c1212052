/* A viewer joins two positions by a line that is straight in longitude and latitude. So a long
 * segment of a grid, which is straight in the grid, gets positions between its ends. Neighbours are
 * then less than half a turn apart, which shows where the line crosses the antimeridian. */
#include "io/write/geometry.h"

#include "base/memory.h"
#include "io/frame.h"
#include "io/nodes/nodes.h"

#include <assert.h>
#include <math.h>

typedef struct polyline {
    wf_position *points;
    size_t count;
    size_t capacity;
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

/* The centres of a placed grid's cells, and as many positions between them as it takes. */
static bool trace_cells(const wf_dataset *dataset, const wf_node *nodes, size_t count,
                        polyline *line) {
    wf_cell last = wf_grid_cell(dataset->map, nodes[0]);
    for (size_t i = 0; i < count; i++) {
        wf_cell cell = wf_grid_cell(dataset->map, nodes[i]);
        wf_position from = wf_frame_centre(&dataset->frame, last);
        wf_position to = wf_frame_centre(&dataset->frame, cell);
        double steps = fmax(abs(cell.x - last.x), abs(cell.y - last.y));
        double pieces = ceil(wf_straight_length(from, to, false) / longest_piece(dataset));
        if (!add_segment(line, from, to, (size_t)fmax(1, fmin(pieces, steps)))) {
            return false;
        }
        last = cell;
    }
    return true;
}

static wf_status trace(const wf_dataset *dataset, wf_coords coords, const wf_node *nodes,
                       size_t count, polyline *line, wf_error *error) {
    if (!dataset->framed || coords != WF_COORDS_LONLAT) {
        line->count = count;
        return wf_dataset_positions(dataset, coords, nodes, count, line->points, error);
    }
    /* This checks the nodes, and needs no projection. */
    WF_TRY(wf_dataset_positions(dataset, WF_COORDS_CELL, nodes, count, line->points, error));
    if (!trace_cells(dataset, nodes, count, line)) {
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

static void put_line(FILE *stream, const polyline *line, bool lonlat) {
    const wf_position *points = line->points;
    bool cut = false;
    for (size_t i = 1; i < line->count; i++) {
        cut |= lonlat && crosses(points[i - 1], points[i]);
    }
    fprintf(stream, "{\"type\":\"%sLineString\",\"coordinates\":[%s", cut ? "Multi" : "",
            cut ? "[" : "");
    put_position(stream, "", points[0]);
    if (line->count == 1) {
        put_position(stream, ",", points[0]); /* a line needs two positions */
    }
    for (size_t i = 1; i < line->count; i++) {
        if (cut && crosses(points[i - 1], points[i])) {
            put_crossing(stream, points[i - 1], points[i]);
        }
        put_position(stream, ",", points[i]);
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
    if (!status && line) {
        put_line(stream, &shape, lonlat);
    } else if (!status) {
        put_position(stream, "{\"type\":\"Point\",\"coordinates\":", shape.points[0]);
        fputs("}", stream);
    }
    wf_free(shape.points);
    return status;
}
