/* A graph's edges and nodes, with north up. */
#include "base/error.h"
#include "draw/picture.h"

enum { MOST_DOTTED_NODES = 1000 }; /* beyond this, dots would hide the edges */

/* In pixels. In a dense graph a shorter edge is painted as the box round it, which looks much the
 * same and takes Cairo about a fifth of the time. */
static const double least_stroked_edge = 3;

wf_status wf_measure_graph(wf_picture *picture, wf_error *error) {
    const wf_map *map = picture->scene->map;
    const wf_position *positions = wf_graph_positions(map);
    size_t count = picture->info.node_count;
    if (!positions || count == 0) {
        return wf_fail(error, WF_UNSUPPORTED, "a graph without coordinates cannot be drawn");
    }

    wf_range x = {INFINITY, -INFINITY};
    wf_range y = x;
    for (wf_node node = 0; node < count; node++) {
        wf_widen(&x, positions[node].x);
        wf_widen(&y, positions[node].y);
        picture->has_closed |= isinf(wf_map_cost(map, node)) != 0;
    }
    for (size_t i = 0; i < picture->info.edge_count; i++) {
        picture->has_closed |= isinf(wf_graph_edge(map, i).cost) != 0;
    }

    double squeeze = picture->info.lonlat ? fmax(0.01, cos((y.low + y.high) * M_PI / 360)) : 1;
    wf_xy extent = {(x.high - x.low) * squeeze, y.high - y.low};
    double longer = fmax(extent.x, extent.y);
    if (longer > WF_MAX_COST * 4) {
        return wf_fail(error, WF_TOO_LARGE, "the coordinates lie too far apart to be drawn");
    }
    int suitable = count <= 200 ? 640 : 1200;
    int size = picture->scene->size ? picture->scene->size : suitable;
    double inset = 0.04 * size;
    double pixels = longer >= WF_MIN_COST ? (size - 2 * inset) / longer : 1;
    picture->width = (int)fmax(1, round(extent.x * pixels + 2 * inset));
    picture->height = (int)fmax(1, round(extent.y * pixels + 2 * inset));
    picture->scale = (wf_xy){pixels * squeeze, -pixels};
    picture->origin = (wf_xy){x.low - inset / picture->scale.x, y.high + inset / pixels};
    return WF_OK;
}

/* The edges are painted in coats, one over the other. */
typedef struct coat {
    enum { CASINGS, OPEN_EDGES, CLOSED_EDGES } kind;
    double width;
    bool dense;
} coat;

static wf_colour end_colour(const wf_picture *picture, coat layer, wf_node end) {
    switch (layer.kind) {
    case CASINGS:
        return WF_FAINT_INK;
    case CLOSED_EDGES:
        return WF_CLOSED;
    default:
        return wf_layer_colour(picture, end, WF_EDGE);
    }
}

/* Each half of an edge has the colour of its end. */
static void paint_edge(wf_picture *picture, coat layer, wf_edge edge) {
    wf_xy from = wf_node_pixel(picture, edge.from);
    wf_xy to = wf_node_pixel(picture, edge.to);
    wf_xy middle = wf_between(from, to, 0.5);
    wf_xy extent = {fabs(to.x - from.x), fabs(to.y - from.y)};
    wf_colour first = end_colour(picture, layer, edge.from);
    if (layer.dense && extent.x + extent.y < least_stroked_edge) {
        wf_paint_box(picture,
                     wf_area_around(middle, extent.x + layer.width, extent.y + layer.width), first);
        return;
    }
    wf_colour second = end_colour(picture, layer, edge.to);
    if (first == second) {
        wf_paint_stroke(picture, from, to, (wf_brush){first, layer.width, 0});
    } else {
        wf_paint_stroke(picture, from, middle, (wf_brush){first, layer.width, 0});
        wf_paint_stroke(picture, middle, to, (wf_brush){second, layer.width, 0});
    }
}

static void paint_edges(wf_picture *picture, coat layer) {
    wf_edge last = {.from = WF_NO_NODE};
    for (size_t i = 0; i < picture->info.edge_count; i++) {
        wf_edge edge = wf_graph_edge(picture->scene->map, i);
        /* Road files list the two ways of a street together, and one stroke shows both. */
        bool way_back = edge.from == last.to && edge.to == last.from;
        if (!way_back && (isinf(edge.cost) != 0) == (layer.kind == CLOSED_EDGES)) {
            paint_edge(picture, layer, edge);
            last = edge;
        }
    }
}

static bool has_dots(const wf_picture *picture) {
    return picture->info.node_count <= MOST_DOTTED_NODES || picture->info.kind == WF_POINTS;
}

static void paint_nodes(wf_picture *picture) {
    size_t count = picture->info.node_count;
    double pen = picture->pen;
    double radius = pen * fmax(0.75, fmin(5, 125 / sqrt((double)count)));
    for (wf_node node = 0; node < count; node++) {
        wf_xy at = wf_node_pixel(picture, node);
        if (isinf(wf_map_cost(picture->scene->map, node))) {
            wf_paint_disc(picture, at, 6.5 * pen, WF_CLOSED);
        } else if (has_dots(picture)) {
            if (count <= MOST_DOTTED_NODES) {
                wf_paint_disc(picture, at, radius + pen, WF_FAINT_INK);
            }
            wf_paint_disc(picture, at, radius, wf_layer_colour(picture, node, WF_EDGE));
        }
    }
}

void wf_paint_graph(wf_picture *picture) {
    size_t count = picture->info.node_count;
    double width = picture->pen * fmax(0.7, fmin(2.5, 90 / sqrt((double)count)));
    size_t dots = has_dots(picture) ? count : 0;
    wf_paint_box(picture, wf_frame_area(picture, 0), WF_GROUND);
    bool dense = wf_begin_layer(picture, picture->info.edge_count + WF_STROKES_PER_MARK * dots);
    if (picture->scene->heat) { /* its palest colours would vanish on the ground */
        paint_edges(picture, (coat){CASINGS, 1.6 * width, dense});
    }
    paint_edges(picture, (coat){OPEN_EDGES, width, dense});
    if (picture->has_closed) {
        paint_edges(picture, (coat){CLOSED_EDGES, 5 * picture->pen, dense});
    }
    paint_nodes(picture);
    wf_end_layer(picture, dense);
}
