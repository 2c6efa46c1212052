/* The rasteriser: the cells under a point, a line or a polygon, found row by row.
 *
 * Positions here are offsets in cells from the grid's outer corner. Only the grid's own rows are
 * scanned, so a figure takes no longer for reaching far beyond it. */
#include "io/read/shapes/cover.h"

#include "io/frame.h"
#include "io/nodes/nodes.h"

#include <math.h>

/* A side of a polygon, from its upper end. It crosses the centres of the rows from `first` up to
 * `end`. */
typedef struct edge {
    wf_position top;
    wf_position bottom;
    int first;
    int end;
} edge;

typedef struct scanner {
    wf_cover *cover;
    const wf_shapes *shapes;
    double turn; /* added to longitudes */
    edge *edges;
    size_t edge_count;
    size_t edge_capacity;
    double *crossings;
    size_t crossing_capacity;
} scanner;

/* What misses a border or a centre only by rounding is on it. */
static double without_rounding(double offset) {
    double half = round(2 * offset) / 2;
    return fabs(offset - half) < WF_CELL_ROUNDING ? half : offset;
}

/* Rows are counted from the bottom where a border belongs to the upper one. */
static wf_position offset_of(const scanner *scan, size_t index) {
    const wf_dataset *dataset = scan->cover->dataset;
    wf_position at = scan->shapes->positions[index];
    if (dataset->framed) {
        at = wf_frame_to_grid(&dataset->frame, (wf_position){at.x + scan->turn, at.y});
    } else {
        at = (wf_position){at.x + 0.5, at.y + 0.5};
    }
    at.y = dataset->frame.from_bottom ? scan->cover->height - at.y : at.y;
    return (wf_position){without_rounding(at.x), without_rounding(at.y)};
}

static int clamp(double whole, int most) {
    return (int)fmin(fmax(whole, 0), most);
}

static wf_status add_columns(const scanner *scan, int row, int first, int end) {
    wf_cover *cover = scan->cover;
    row = cover->dataset->frame.from_bottom ? cover->height - 1 - row : row;
    wf_node start = (wf_node)row * (wf_node)cover->width;
    return first < end ? wf_add_run(cover, start + (wf_node)first, start + (wf_node)end) : WF_OK;
}

static edge edge_between(wf_position a, wf_position b) {
    return a.y <= b.y ? (edge){.top = a, .bottom = b} : (edge){.top = b, .bottom = a};
}

static double x_at(const edge *side, double y) {
    double share = (y - side->top.y) / (side->bottom.y - side->top.y);
    return without_rounding(side->top.x + share * (side->bottom.x - side->top.x));
}

/* ---- Lines ---- */

/* The cell in which a line crosses into the next row is in the runs of both rows. That joins the
 * cells side to side, even through a corner. Both outer edges belong to the grid. */
static wf_status scan_segment(const scanner *scan, wf_position a, wf_position b) {
    int width = scan->cover->width;
    int height = scan->cover->height;
    edge side = edge_between(a, b);
    if (side.bottom.y < 0 || side.top.y > height || fmax(a.x, b.x) < 0 || fmin(a.x, b.x) > width) {
        return WF_OK;
    }
    int last = clamp(floor(side.bottom.y), height - 1);
    for (int row = clamp(floor(side.top.y), height - 1); row <= last; row++) {
        double enters = side.top.y >= row ? side.top.x : x_at(&side, row);
        double leaves = side.bottom.y <= row + 1 ? side.bottom.x : x_at(&side, row + 1);
        double left = fmin(enters, leaves);
        double right = fmax(enters, leaves);
        if (right >= 0 && left <= width) {
            WF_TRY(add_columns(scan, row, clamp(floor(left), width - 1),
                               clamp(floor(right), width - 1) + 1));
        }
    }
    return WF_OK;
}

static wf_status scan_line(const scanner *scan, const wf_part *part) {
    wf_position from = offset_of(scan, part->first);
    for (size_t i = part->count > 1; i < part->count; i++) {
        wf_position to = offset_of(scan, part->first + i);
        WF_TRY(scan_segment(scan, from, to));
        from = to;
    }
    return WF_OK;
}

/* ---- Polygons ---- */

/* The first of `count` rows or columns whose centre is not before an offset. So a centre on the
 * border of two polygons is in just one of them. */
static int centre_from(double offset, int count) {
    return clamp(ceil(offset - 0.5), count);
}

/* Lists the sides of a polygon, and gives their bounds. */
static wf_status list_edges(scanner *scan, const wf_part *rings, size_t count, wf_bounds *box) {
    *box = (wf_bounds){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    scan->edge_count = 0;
    for (const wf_part *ring = rings; ring < rings + count; ring++) {
        size_t needed = scan->edge_count + ring->count;
        if (!wf_reserve(scan->edges, scan->edge_capacity, needed) ||
            !wf_reserve(scan->crossings, scan->crossing_capacity, needed)) {
            return wf_no_memory(scan->cover->error);
        }
        wf_position from = offset_of(scan, ring->first + ring->count - 1);
        for (size_t i = 0; i < ring->count; i++) {
            wf_position to = offset_of(scan, ring->first + i);
            edge side = edge_between(from, to);
            side.first = centre_from(side.top.y, scan->cover->height);
            side.end = centre_from(side.bottom.y, scan->cover->height);
            scan->edges[scan->edge_count++] = side;
            box->low = (wf_position){fmin(box->low.x, to.x), fmin(box->low.y, to.y)};
            box->high = (wf_position){fmax(box->high.x, to.x), fmax(box->high.y, to.y)};
            from = to;
        }
    }
    return WF_OK;
}

static int compare_edges(const void *first, const void *second) {
    return ((const edge *)first)->first - ((const edge *)second)->first;
}

static int compare_numbers(const void *first, const void *second) {
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

/* Sorts the places where the edges from `first` up to `end` cross a level, and counts them. The
 * polygon is what lies between the first and the second, the third and the fourth, and so on. */
static size_t cross(const scanner *scan, size_t first, size_t end, double y) {
    size_t count = 0;
    for (const edge *side = scan->edges + first; side < scan->edges + end; side++) {
        if (side->top.y <= y && y < side->bottom.y) {
            scan->crossings[count++] = x_at(side, y);
        }
    }
    assert(count % 2 == 0);
    qsort(scan->crossings, count, sizeof *scan->crossings, compare_numbers);
    return count;
}

/* The edges before `done` end above the present row, and those from `next` on begin below it. */
static wf_status fill(const scanner *scan) {
    edge *edges = scan->edges;
    int width = scan->cover->width;
    qsort(edges, scan->edge_count, sizeof *edges, compare_edges);
    size_t done = 0;
    size_t next = 0;
    for (int row = edges[0].first; done < scan->edge_count; row++) {
        while (next < scan->edge_count && edges[next].first <= row) {
            next++;
        }
        for (size_t i = done; i < next; i++) {
            if (edges[i].end <= row) {
                edge ended = edges[i];
                edges[i] = edges[done];
                edges[done++] = ended;
            }
        }
        size_t count = cross(scan, done, next, row + 0.5);
        for (size_t i = 0; i < count; i += 2) {
            WF_TRY(add_columns(scan, row, centre_from(scan->crossings[i], width),
                               centre_from(scan->crossings[i + 1], width)));
        }
    }
    return WF_OK;
}

/* A point of the polygon: the middle of its widest stretch at half its height. */
static wf_position inner_point(const scanner *scan, wf_bounds box) {
    wf_position inner = {(box.low.x + box.high.x) / 2, (box.low.y + box.high.y) / 2};
    size_t count = cross(scan, 0, scan->edge_count, inner.y);
    double widest = -1;
    for (const double *x = scan->crossings; x < scan->crossings + count; x += 2) {
        if (x[1] - x[0] > widest) {
            widest = x[1] - x[0];
            inner.x = (x[0] + x[1]) / 2;
        }
    }
    return inner;
}

/* With `as_speck`, the polygon takes only the cell of a point inside it. */
static wf_status scan_polygon(scanner *scan, const wf_part *rings, size_t count, bool as_speck) {
    const wf_cover *cover = scan->cover;
    wf_bounds box;
    WF_TRY(list_edges(scan, rings, count, &box));
    if (box.high.x < 0 || box.low.x > cover->width || box.high.y < 0 || box.low.y > cover->height) {
        return WF_OK;
    }
    if (!as_speck) {
        return fill(scan);
    }
    wf_position inner = inner_point(scan, box);
    return scan_segment(scan, inner, inner);
}

/* ---- Figures ---- */

static wf_status scan_points(const scanner *scan, const wf_part *part) {
    wf_cover *cover = scan->cover;
    const wf_dataset *dataset = cover->dataset;
    wf_locate_options how = {dataset->framed ? WF_COORDS_WORLD : WF_COORDS_CELL, NAN};
    for (size_t i = part->first; i < part->first + part->count; i++) {
        wf_position at = scan->shapes->positions[i];
        wf_node node = WF_NO_NODE;
        WF_TRY(wf_grid_nodes.locate(dataset, how, &at, 1, &node, cover->error));
        wf_position offset = offset_of(scan, i);
        bool within =
            offset.x > 0 && offset.x < cover->width && offset.y > 0 && offset.y < cover->height;
        if (node != WF_NO_NODE) {
            WF_TRY(wf_add_run(cover, node, node + 1));
        } else if (within) { /* it is between whole numbers */
            wf_status status = wf_refuse_position(dataset, how, at, cover->error);
            wf_name_place("feature", (size_t)part->feature + 1, cover->error);
            return status;
        }
    }
    return WF_OK;
}

/* In degrees, the grid's longitudes may be a whole turn from the figure's, or some of them. */
static wf_status scan_each_turn(scanner *scan, const wf_part *parts, size_t count, bool as_speck) {
    int turns = scan->cover->dataset->frame.degrees;
    for (int turn = -turns; turn <= turns; turn++) {
        scan->turn = 360.0 * turn;
        WF_TRY(parts->kind == WF_PART_LINE ? scan_line(scan, parts)
                                           : scan_polygon(scan, parts, count, as_speck));
    }
    scan->turn = 0;
    return WF_OK;
}

static wf_status scan_figure(void *context, const wf_part *parts, size_t count) {
    scanner *scan = context;
    wf_cover *cover = scan->cover;
    if (parts->kind == WF_PART_POINT) {
        return scan_points(scan, parts);
    }
    size_t before = cover->run_count;
    WF_TRY(scan_each_turn(scan, parts, count, false));
    if (parts->kind == WF_PART_SHELL && cover->run_count == before) {
        WF_TRY(scan_each_turn(scan, parts, count, true));
        cover->specks += cover->run_count > before;
    }
    return WF_OK;
}

wf_status wf_scan_shapes(wf_cover *cover, const wf_shapes *shapes) {
    scanner scan = {.cover = cover, .shapes = shapes};
    wf_status status = wf_cover_features(cover, shapes, scan_figure, &scan);
    wf_free(scan.edges);
    wf_free(scan.crossings);
    return status;
}
