/* Points and lines from nodes.
 *
 * A viewer joins two positions by a line that is straight in longitude and latitude. So in those a
 * long segment of a grid, which is straight in the grid, gets positions between its ends.
 * Neighbours are then less than half a turn apart, which shows where the line crosses the
 * antimeridian. */
#include "io/write/geometry.h"

#include "io/nodes/nodes.h"
#include "io/streets/streets.h"
#include "io/strokes.h"

#include <assert.h>
#include <math.h>
#include <wayfield/streets.h>

/* Over 20 km, a line of UTM bends by 10 m at 50 degrees north. In degrees it does not bend. */
static double longest_piece(const wf_dataset *dataset) {
    return dataset->frame.degrees ? 90 : 20000;
}

static bool add_segment(wf_shape_list *line, wf_position from, wf_position to, size_t pieces) {
    wf_position *at = wf_extend_part(line, pieces);
    if (!at) {
        return false;
    }
    for (size_t left = pieces; left-- > 0;) {
        double share = (double)left / (double)pieces;
        *at++ = (wf_position){to.x + (from.x - to.x) * share, to.y + (from.y - to.y) * share};
    }
    return true;
}

/* Goes on from the opposite edge: in a new part, unless that is the same meridian. */
static bool cross_edge(const wf_dataset *dataset, wf_coords coords, wf_position opposite,
                       wf_shape_list *line) {
    const double rounding = 2; /* degrees; a rounded cell size leaves a gap */
    wf_position edge = line->positions[line->position_count - 1];
    if (coords == WF_COORDS_LONLAT && dataset->frame.degrees && edge.y == opposite.y &&
        fabs(fabs(edge.x - opposite.x) - 360) < rounding) {
        line->position_count--;
        line->parts[line->part_count - 1].count--;
        return true;
    }
    return wf_add_part(line, WF_PART_LINE) && wf_add_position(line, opposite);
}

static bool add_stroke(const wf_dataset *dataset, wf_coords coords, wf_stroke stroke,
                       bool after_edge, wf_shape_list *line) {
    wf_position from = wf_place_on_grid(dataset, coords, stroke.from);
    wf_position to = wf_place_on_grid(dataset, coords, stroke.to);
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
                        size_t count, wf_shape_list *line) {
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

/* Nodes that no edge joins are joined by a straight line, as on any graph. */
static bool trace_streets(const wf_dataset *dataset, const wf_node *nodes, size_t count,
                          wf_shape_list *line) {
    const wf_position *positions = wf_graph_positions(dataset->map);
    bool added = wf_add_position(line, positions[nodes[0]]);
    for (size_t i = 1; added && i < count; i++) {
        wf_piece step = wf_graph_step(dataset->map, nodes[i - 1], nodes[i]);
        if (step.edge == SIZE_MAX) {
            added = wf_add_position(line, positions[nodes[i]]);
            continue;
        }
        added = wf_trace_edge(&dataset->streets->shapes, step.edge, step.begin, step.end, line);
        line->positions[line->position_count - 1] = positions[nodes[i]]; /* a stop's is rounded */
    }
    return added;
}

static wf_status trace(const wf_dataset *dataset, wf_coords coords, const wf_node *nodes,
                       size_t count, wf_part_kind kind, wf_shape_list *line, wf_error *error) {
    if (!wf_add_part(line, kind) || !wf_extend_part(line, count)) {
        return wf_no_memory(error);
    }
    bool has_cells = wf_has_cells(dataset);
    /* On a grid and on streets this only checks the nodes, and a grid's need no projection. */
    WF_TRY(wf_dataset_positions(dataset, has_cells ? WF_COORDS_CELL : coords, nodes, count,
                                line->positions, error));
    if (!has_cells && !dataset->streets) {
        return WF_OK;
    }
    WF_TRY(wf_check_coords(dataset, coords, error));
    line->position_count = line->parts->count = 0;
    if (has_cells ? !trace_cells(dataset, coords, nodes, count, line)
                  : !trace_streets(dataset, nodes, count, line)) {
        return wf_no_memory(error);
    }
    return wf_from_own_system(dataset, coords, line->positions, line->position_count, error);
}

wf_status wf_trace_nodes(const wf_dataset *dataset, wf_coords coords, const wf_node *nodes,
                         size_t count, wf_part_kind kind, wf_shape_list *geometry,
                         wf_error *error) {
    assert(count > 0 && geometry->part_count == 0);
    WF_TRY(trace(dataset, coords, nodes, count, kind, geometry, error));
    bool too_short = kind == WF_PART_LINE && geometry->position_count == 1;
    if (too_short && !wf_add_position(geometry, geometry->positions[0])) {
        return wf_no_memory(error);
    }
    return WF_OK;
}

wf_status wf_route_trace(const wf_dataset *dataset, wf_coords coords, const wf_node *nodes,
                         size_t count, wf_shapes **line, wf_error *error) {
    wf_shape_list traced = {0};
    coords = wf_resolve_coords(dataset, coords);
    wf_status status =
        count ? wf_trace_nodes(dataset, coords, nodes, count, WF_PART_LINE, &traced, error) : WF_OK;
    traced.feature_count = 1;
    return wf_hand_over_shapes(&traced, status, line, error);
}
