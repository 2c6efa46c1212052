/* The nodes of a grid: cells, named by column and row, and placed by the frame if there is one. */
#include "io/nodes/nodes.h"

#include "io/frame.h"

#include <math.h>

static void name(const wf_dataset *dataset, wf_node node, wf_point_buffer *buffer) {
    wf_cell cell = wf_grid_cell(dataset->map, node);
    (void)snprintf(buffer->text, sizeof buffer->text, "%d,%d", cell.x, cell.y);
}

static const char *lacks(const wf_dataset *dataset, wf_coords coords) {
    if (coords != WF_COORDS_CELL && !dataset->framed) {
        return "this grid has no world coordinates, only columns and rows";
    }
    if (coords == WF_COORDS_LONLAT && !*dataset->frame.crs && !dataset->frame.degrees) {
        return "the map has no coordinate system, so longitude and latitude mean nothing on it";
    }
    return NULL;
}

static wf_position position_of(const wf_dataset *dataset, wf_coords coords, wf_node node) {
    wf_cell cell = wf_grid_cell(dataset->map, node);
    if (coords == WF_COORDS_CELL) {
        return (wf_position){cell.x, cell.y};
    }
    return wf_frame_centre(&dataset->frame, cell);
}

/* The cell that holds an offset along one axis, or -1. Both outer edges belong to the grid, and an
 * offset that misses a border only by rounding is on it. */
static int cell_along(double offset, int size, bool backwards) {
    const double rounding = WF_CELL_ROUNDING;
    offset = backwards ? size - offset : offset;
    if (!(offset >= -rounding && offset <= size + rounding)) {
        return -1;
    }
    int cell = (int)fmin(offset + rounding, size - 1);
    return backwards ? size - 1 - cell : cell;
}

/* A rounded cell size leaves a gap at the seam of a globe, which goes to the cells beside it. */
static double close_gap(const wf_dataset *dataset, double column, int width) {
    double gap = width * fabs(360 / dataset->row_degrees - 1) + 0.5;
    return column >= -gap && column <= width + gap ? fmin(fmax(column, 0), width) : column;
}

/* In degrees, the grid's longitudes may be a whole turn from the user's. */
static wf_node node_at_world(const wf_dataset *dataset, const wf_map_info *map, wf_position world) {
    static const double turns[] = {0, 360, -360};
    size_t tries = dataset->frame.degrees ? sizeof turns / sizeof *turns : 1;
    wf_node node = WF_NO_NODE;
    for (size_t i = 0; node == WF_NO_NODE && i < (dataset->spans_globe ? 2 * tries : tries); i++) {
        wf_position at =
            wf_frame_to_grid(&dataset->frame, (wf_position){world.x + turns[i % tries], world.y});
        if (i >= tries) {
            at.x = close_gap(dataset, at.x, map->width);
        }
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

static wf_status locate(const wf_dataset *dataset, wf_locate_options how, wf_position *positions,
                        size_t count, wf_node *nodes, wf_error *error) {
    (void)error;
    wf_map_info map = wf_map_describe(dataset->map);
    for (size_t i = 0; i < count; i++) {
        nodes[i] = how.coords == WF_COORDS_CELL ? node_at_cell(dataset, positions[i])
                                                : node_at_world(dataset, &map, positions[i]);
    }
    return WF_OK;
}

/* At the likeliest mistake behind a position off the map. */
static const char *hint(const wf_frame *frame, wf_coords coords, wf_position position) {
    if (coords == WF_COORDS_CELL) {
        return "";
    }
    if (frame->degrees) {
        return " (longitude comes first)";
    }
    if (coords == WF_COORDS_LONLAT) {
        return " in its own system (longitude comes first)";
    }
    if (*frame->crs && wf_may_be_degrees(position)) {
        return " (see --coords lonlat and --coords cell)";
    }
    return " (see --coords)";
}

static wf_status refuse(const wf_dataset *dataset, wf_locate_options how, wf_position position,
                        wf_error *error) {
    wf_point_buffer point = wf_position_text(position);
    if (how.coords == WF_COORDS_CELL && !is_whole(position)) {
        return wf_fail(error, WF_INVALID, "%s is no cell: a column and a row are whole numbers",
                       point.text);
    }
    wf_map_info map = wf_map_describe(dataset->map);
    const wf_frame *frame = how.coords == WF_COORDS_CELL ? NULL : &dataset->frame;
    return wf_fail(error, WF_INVALID, "%s is outside the map, which has %s%s", point.text,
                   wf_extent(frame, map.width, map.height).text, hint(frame, how.coords, position));
}

const wf_node_kind wf_grid_nodes = {
    .has_cells = true,
    .name = name,
    .lacks = lacks,
    .position = position_of,
    .locate = locate,
    .refuse = refuse,
};
