/* Points: between a map's nodes and what users call them. */
#include "io/frame.h"

#include "base/arithmetic.h"
#include "base/elementary.h"
#include "base/memory.h"
#include "io/gis.h"

#include <math.h>
#include <string.h>

wf_point_buffer wf_position_text(wf_position at) {
    wf_point_buffer pair;
    (void)snprintf(pair.text, sizeof pair.text, "%.30s,%.30s", wf_number_text(at.x).text,
                   wf_number_text(at.y).text);
    return pair;
}

wf_coords wf_resolve_coords(const wf_dataset *dataset, wf_coords coords) {
    coords = coords ? coords : dataset->coords;
    return coords ? coords : WF_COORDS_WORLD;
}

static const char *why_no_coords(const wf_dataset *dataset, wf_coords coords) {
    wf_map_info map = wf_map_describe(dataset->map);
    if ((unsigned)coords > WF_COORDS_LONLAT) {
        return "there is no such kind of coordinates";
    }
    if (map.kind == WF_GRID) {
        if (coords != WF_COORDS_CELL && !dataset->framed) {
            return "this grid has no world coordinates, only columns and rows";
        }
        return coords == WF_COORDS_LONLAT && !*dataset->frame.crs && !dataset->frame.degrees
                   ? "the map has no coordinate system, so longitude and latitude mean nothing on "
                     "it"
                   : NULL;
    }
    if (coords == WF_COORDS_CELL) {
        return "a graph has no cells";
    }
    if (!wf_graph_positions(dataset->map)) {
        return "the graph's nodes have no coordinates; give them with --nodes";
    }
    return coords == WF_COORDS_LONLAT && !map.lonlat && !wf_dataset_crs(dataset)
               ? "the graph's nodes are not known to be in degrees; if they are, say --coords "
                 "lonlat"
               : NULL;
}

wf_status wf_check_coords(const wf_dataset *dataset, wf_coords coords, wf_error *error) {
    const char *reason = why_no_coords(dataset, coords);
    return reason ? wf_fail(error, WF_INVALID, "%s", reason) : WF_OK;
}

/* The cell that holds an offset along one axis, or -1. Both outer edges belong to the grid, and an
 * offset that misses a border only by rounding is on it. */
static int cell_along(double offset, int size, bool backwards) {
    const double rounding = 1e-7;
    offset = backwards ? size - offset : offset;
    if (!(offset >= -rounding && offset <= size + rounding)) {
        return -1;
    }
    int cell = (int)fmin(offset + rounding, size - 1);
    return backwards ? size - 1 - cell : cell;
}

static wf_node node_at_world(const wf_dataset *dataset, const wf_map_info *map, wf_position world) {
    static const double turns[] = {0, 360, -360};
    wf_node node = WF_NO_NODE;
    for (int i = 0; node == WF_NO_NODE && i < (dataset->frame.degrees ? 3 : 1); i++) {
        wf_position at =
            wf_frame_to_grid(&dataset->frame, (wf_position){world.x + turns[i], world.y});
        node = wf_grid_node(dataset->map, cell_along(at.x, map->width, false),
                            cell_along(at.y, map->height, dataset->frame.from_bottom));
    }
    return node;
}

static bool is_whole(wf_position cell) {
    return cell.x == floor(cell.x) && cell.y == floor(cell.y);
}

static wf_node node_at_cell(const wf_dataset *dataset, wf_position cell) {
    bool fits = is_whole(cell) && fabs(cell.x) <= WF_MAX_SIDE && fabs(cell.y) <= WF_MAX_SIDE;
    return fits ? wf_grid_node(dataset->map, (int)cell.x, (int)cell.y) : WF_NO_NODE;
}

wf_bounds wf_bounds_of(const wf_position *positions, size_t count) {
    wf_bounds box = {positions[0], positions[0]};
    for (const wf_position *at = positions + 1; at < positions + count; at++) {
        box.low = (wf_position){fmin(box.low.x, at->x), fmin(box.low.y, at->y)};
        box.high = (wf_position){fmax(box.high.x, at->x), fmax(box.high.y, at->y)};
    }
    return box;
}

wf_bounds wf_graph_bounds(const wf_map *graph) {
    return wf_bounds_of(wf_graph_positions(graph), wf_map_describe(graph).node_count);
}

/* Any position has a nearest node, even one in another system or with its two numbers swapped. */
static double snap_limit(const wf_map *graph, double snap) {
    const double share_of_diagonal = 0.05;
    if (!isnan(snap)) {
        return snap;
    }
    wf_graph_span span = wf_graph_measure(graph);
    return fmax(span.longest_edge, share_of_diagonal * span.diagonal);
}

static bool is_position_on(const wf_map *graph, wf_position at) {
    return wf_map_describe(graph).lonlat ? wf_may_be_degrees(at)
                                         : fabs(at.x) <= WF_MAX_COST && fabs(at.y) <= WF_MAX_COST;
}

/* Takes positions in the map's own system, and spoils those that are none. */
static wf_status locate_on_graph(const wf_map *graph, double snap, wf_position *positions,
                                 size_t count, wf_node *nodes, wf_error *error) {
    const wf_position *own = wf_graph_positions(graph);
    bool lonlat = wf_map_describe(graph).lonlat;
    for (size_t i = 0; i < count; i++) {
        if (!is_position_on(graph, positions[i])) {
            positions[i] = (wf_position){NAN, NAN};
        }
    }
    wf_status status = wf_graph_nearest(graph, positions, count, nodes, error);
    double limit = wf_generous(snap_limit(graph, snap));
    for (size_t i = 0; !status && i < count; i++) {
        if (nodes[i] != WF_NO_NODE &&
            wf_straight_length(positions[i], own[nodes[i]], lonlat) > limit) {
            nodes[i] = WF_NO_NODE;
        }
    }
    return status;
}

/* Whether a map holds positions in another system than `coords`. */
static bool is_foreign(const wf_dataset *dataset, wf_coords coords) {
    return coords == (wf_map_describe(dataset->map).lonlat ? WF_COORDS_WORLD : WF_COORDS_LONLAT);
}

wf_status wf_to_own_system(const wf_dataset *dataset, wf_coords coords, wf_position *positions,
                           size_t count, wf_error *error) {
    coords = wf_resolve_coords(dataset, coords);
    wf_status status = wf_check_coords(dataset, coords, error);
    if (status || !is_foreign(dataset, coords)) {
        return status;
    }
    wf_direction direction = coords == WF_COORDS_LONLAT ? WF_FROM : WF_TO;
    return wf_project_lonlat(dataset, direction, positions, count, error);
}

wf_status wf_locate_each(const wf_dataset *dataset, wf_placing how, const wf_position *positions,
                         size_t count, wf_node *nodes, wf_error *error) {
    wf_position *own = wf_allocate(count, sizeof *own);
    if (!own) {
        return wf_no_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        own[i] = positions[i];
    }
    wf_map_info map = wf_map_describe(dataset->map);
    bool by_cell = wf_resolve_coords(dataset, how.coords) == WF_COORDS_CELL;
    wf_status status = wf_to_own_system(dataset, how.coords, own, count, error);
    if (!status && map.kind != WF_GRID) {
        status = locate_on_graph(dataset->map, how.snap, own, count, nodes, error);
    }
    for (size_t i = 0; !status && map.kind == WF_GRID && i < count; i++) {
        nodes[i] = by_cell ? node_at_cell(dataset, own[i]) : node_at_world(dataset, &map, own[i]);
    }
    wf_free(own);
    return status;
}

static wf_short_text length_text(double length, bool metres) {
    wf_short_text text = wf_number_text(length < 100 ? round(length * 1e6) / 1e6 : round(length));
    (void)snprintf(strchr(text.text, '\0'), 3, "%s", metres ? " m" : "");
    return text;
}

static wf_status refuse_far(const wf_dataset *dataset, wf_placing how, wf_position position,
                            wf_error *error) {
    const wf_map *graph = dataset->map;
    bool lonlat = wf_map_describe(graph).lonlat;
    wf_position own = position;
    wf_node node = WF_NO_NODE;
    wf_status status = wf_to_own_system(dataset, how.coords, &own, 1, error);
    if (!status && !is_position_on(graph, own)) {
        return wf_fail(error, WF_INVALID, "%s is not %s", wf_position_text(position).text,
                       lonlat ? "a longitude and latitude, as the nodes are"
                              : "a place on the map");
    }
    status = status ? status : wf_graph_nearest(graph, &own, 1, &node, error);
    if (status) {
        return status;
    }
    double length = wf_straight_length(own, wf_graph_positions(graph)[node], lonlat);
    wf_point_buffer buffer;
    wf_bounds box = wf_graph_bounds(graph);
    return wf_fail(error, WF_INVALID,
                   "%s is far from every node: %s from %s, past the limit of %s (see --snap); the "
                   "nodes lie from %s to %s%s",
                   wf_position_text(position).text, length_text(length, lonlat).text,
                   wf_quoted(wf_node_id(dataset, node, &buffer)).text,
                   length_text(snap_limit(graph, how.snap), lonlat).text,
                   wf_position_text(box.low).text, wf_position_text(box.high).text,
                   lonlat ? " (longitude comes first)" : "");
}

wf_status wf_refuse_position(const wf_dataset *dataset, wf_placing how, wf_position position,
                             wf_error *error) {
    wf_coords coords = wf_resolve_coords(dataset, how.coords);
    wf_map_info map = wf_map_describe(dataset->map);
    wf_point_buffer point = wf_position_text(position);
    if (coords == WF_COORDS_LONLAT && !wf_may_be_degrees(position)) {
        return wf_fail(error, WF_INVALID, "%s is not a longitude and latitude (see --coords)",
                       point.text);
    }
    if (map.kind != WF_GRID) {
        return refuse_far(dataset, how, position, error);
    }
    if (coords == WF_COORDS_CELL && !is_whole(position)) {
        return wf_fail(error, WF_INVALID, "%s is no cell: a column and a row are whole numbers",
                       point.text);
    }
    const char *hint = "";
    if (coords != WF_COORDS_CELL && dataset->frame.degrees) {
        hint = " (longitude comes first)";
    } else if (coords == WF_COORDS_WORLD) {
        hint = *dataset->frame.crs && wf_may_be_degrees(position)
                   ? " (see --coords lonlat and --coords cell)"
                   : " (see --coords)";
    } else if (coords == WF_COORDS_LONLAT) {
        hint = " in its own system (longitude comes first)";
    }
    const wf_frame *frame = coords == WF_COORDS_CELL ? NULL : &dataset->frame;
    return wf_fail(error, WF_INVALID, "%s is outside the map, which has %s%s", point.text,
                   wf_extent(frame, map.width, map.height).text, hint);
}

wf_status wf_dataset_locate_within(const wf_dataset *dataset, wf_coords coords, double snap,
                                   const wf_position *positions, size_t count, wf_node *nodes,
                                   wf_error *error) {
    wf_placing how = {coords, snap};
    wf_status status = wf_locate_each(dataset, how, positions, count, nodes, error);
    for (size_t i = 0; !status && i < count; i++) {
        if (nodes[i] == WF_NO_NODE) {
            status = wf_refuse_position(dataset, how, positions[i], error);
        }
    }
    return status;
}

wf_status wf_dataset_locate(const wf_dataset *dataset, wf_coords coords,
                            const wf_position *positions, size_t count, wf_node *nodes,
                            wf_error *error) {
    return wf_dataset_locate_within(dataset, coords, dataset->choices->snap, positions, count,
                                    nodes, error);
}

/* Drops digits that are only rounding noise, so that 0.025 does not print as 0.0250000000000004. */
static double round_to(double value, double scale) {
    return fabs(value * scale) < 1e15 ? round(value * scale) / scale + 0.0 : value;
}

static void round_positions(wf_position *positions, size_t count, double scale) {
    for (size_t i = 0; i < count; i++) {
        positions[i].x = round_to(positions[i].x, scale);
        positions[i].y = round_to(positions[i].y, scale);
    }
}

/* Keeps eight digits of a cell's size. */
static double scale_for_cells(const wf_frame *frame) {
    const double *t = frame->transform;
    double cell = fmin(wf_hypotenuse(t[1], t[4]), wf_hypotenuse(t[2], t[5]));
    double scale = 1;
    while (cell * scale < 1e7) {
        scale *= 10;
    }
    return scale;
}

wf_status wf_from_own_system(const wf_dataset *dataset, wf_coords coords, wf_position *positions,
                             size_t count, wf_error *error) {
    const double scales[] = {[WF_COORDS_WORLD] = 1e6, [WF_COORDS_LONLAT] = 1e9};
    if (is_foreign(dataset, coords) && wf_dataset_crs(dataset)) {
        wf_direction direction = coords == WF_COORDS_LONLAT ? WF_TO : WF_FROM;
        wf_status status = wf_project_lonlat(dataset, direction, positions, count, error);
        round_positions(positions, count, scales[coords]);
        return status;
    }
    if (dataset->framed && coords != WF_COORDS_CELL) {
        round_positions(positions, count, scale_for_cells(&dataset->frame));
    }
    return WF_OK;
}

wf_status wf_dataset_positions(const wf_dataset *dataset, wf_coords coords, const wf_node *nodes,
                               size_t count, wf_position *positions, wf_error *error) {
    coords = wf_resolve_coords(dataset, coords);
    wf_status status = wf_check_coords(dataset, coords, error);
    if (status) {
        return status;
    }
    size_t node_count = wf_map_describe(dataset->map).node_count;
    const wf_position *own = wf_graph_positions(dataset->map);
    for (size_t i = 0; i < count; i++) {
        if (nodes[i] >= node_count) {
            return wf_fail(error, WF_INVALID, "node %u is not on the map", nodes[i]);
        }
        if (own) {
            positions[i] = own[nodes[i]];
            continue;
        }
        wf_cell cell = wf_grid_cell(dataset->map, nodes[i]);
        positions[i] = coords == WF_COORDS_CELL
                           ? (wf_position){cell.x, cell.y}
                           : wf_frame_to_world(&dataset->frame, cell.x + 0.5, cell.y + 0.5);
    }
    return wf_from_own_system(dataset, coords, positions, count, error);
}

/* Reads "x,y", with any blanks and perhaps brackets around it. */
static bool parse_pair(const char *text, wf_position *position) {
    text = wf_scan_number(text + strspn(text, " \t(["), '.', &position->x);
    text = text ? text + strspn(text, " \t") : "";
    if (*text != ',') {
        return false;
    }
    text = wf_scan_number(text + 1 + strspn(text + 1, " \t"), '.', &position->y);
    return text && !text[strspn(text, " \t)]")] && isfinite(position->x) && isfinite(position->y);
}

wf_status wf_require_id(const wf_dataset *dataset, const char *id, wf_node *node, wf_error *error) {
    *node = wf_find_id(dataset, id);
    if (*node != WF_NO_NODE) {
        return WF_OK;
    }
    wf_point_buffer first;
    wf_point_buffer last;
    wf_position position;
    size_t count = wf_map_describe(dataset->map).node_count;
    bool hint = wf_graph_positions(dataset->map) && parse_pair(id, &position);
    return wf_fail(error, WF_INVALID, "no node has the id %s; the graph has %zu, from %s to %s%s",
                   wf_quoted(id).text, count, wf_quoted(wf_node_id(dataset, 0, &first)).text,
                   wf_quoted(wf_node_id(dataset, (wf_node)count - 1, &last)).text,
                   hint ? " (for coordinates, say --coords world)" : "");
}

wf_status wf_point_parse(const wf_dataset *dataset, const char *text, wf_node *node,
                         wf_error *error) {
    *node = WF_NO_NODE;
    if (!dataset->coords) {
        return wf_require_id(dataset, text, node, error);
    }
    wf_position position;
    if (parse_pair(text, &position)) {
        return wf_dataset_locate(dataset, dataset->coords, &position, 1, node, error);
    }
    bool grid = wf_map_describe(dataset->map).kind == WF_GRID;
    *node = grid ? WF_NO_NODE : wf_find_id(dataset, text);
    if (*node != WF_NO_NODE) {
        return WF_OK;
    }
    /* An edge list without a known header is taken for a grid. */
    bool may_be_id = !strcmp(dataset->format, "grid") && !strchr(text, ',');
    return wf_fail(error, WF_INVALID, "expected a point as x,y, found %s%s", wf_quoted(text).text,
                   may_be_id ? "; the map was read as a grid (see --format)" : "");
}

const char *wf_point_text(const wf_dataset *dataset, wf_node node, wf_point_buffer *buffer) {
    wf_position at;
    if (dataset->coords <= WF_COORDS_CELL ||
        wf_dataset_positions(dataset, dataset->coords, &node, 1, &at, NULL)) {
        return wf_node_id(dataset, node, buffer);
    }
    *buffer = wf_position_text(at);
    return buffer->text;
}
