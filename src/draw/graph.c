/* A graph's edges and nodes, with north up. */
#include "base/error.h"
#include "draw/picture.h"

enum { MOST_DOTTED_NODES = 1000 }; /* beyond this, dots would hide the edges */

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

typedef enum coat { CASINGS, OPEN_EDGES, CLOSED_EDGES } coat;

/* Each half of an open edge has the colour of its end. */
static void paint_edges(wf_picture *picture, coat layer, double width) {
    bool closed = layer == CLOSED_EDGES;
    for (size_t i = 0; i < picture->info.edge_count; i++) {
        wf_edge edge = wf_graph_edge(picture->scene->map, i);
        if ((isinf(edge.cost) != 0) != closed) {
            continue;
        }
        wf_node ends[] = {edge.from, edge.to};
        wf_xy from = wf_node_pixel(picture, edge.from);
        wf_xy to = wf_node_pixel(picture, edge.to);
        if (layer != OPEN_EDGES) {
            wf_paint_stroke(&picture->canvas, from, to, width, closed ? WF_CLOSED : WF_FAINT_INK);
            continue;
        }
        for (int end = 0; end < 2; end++) {
            wf_paint_stroke(&picture->canvas, end ? to : from, wf_between(from, to, 0.5), width,
                            wf_layer_colour(picture, ends[end], WF_EDGE));
        }
    }
}

void wf_paint_graph(wf_picture *picture) {
    size_t count = picture->info.node_count;
    bool few = count <= MOST_DOTTED_NODES;
    double pen = picture->pen;
    double edge_width = pen * fmax(0.7, fmin(2.5, 90 / sqrt((double)count)));
    double dot_width = pen * fmax(1.5, fmin(10, 250 / sqrt((double)count)));
    wf_paint_box(&picture->canvas, picture->left, picture->top, picture->width, picture->height,
                 WF_GROUND);
    if (picture->scene->heat) { /* its palest colours would vanish on the ground */
        paint_edges(picture, CASINGS, 1.6 * edge_width);
    }
    paint_edges(picture, OPEN_EDGES, edge_width);
    if (picture->has_closed) {
        paint_edges(picture, CLOSED_EDGES, 5 * pen);
    }
    for (wf_node node = 0; node < count; node++) {
        wf_xy at = wf_node_pixel(picture, node);
        if (isinf(wf_map_cost(picture->scene->map, node))) {
            wf_paint_stroke(&picture->canvas, at, at, 13 * pen, WF_CLOSED);
        } else if (few || picture->info.kind == WF_POINTS) {
            if (few) {
                wf_paint_stroke(&picture->canvas, at, at, dot_width + 2 * pen, WF_FAINT_INK);
            }
            wf_paint_stroke(&picture->canvas, at, at, dot_width,
                            wf_layer_colour(picture, node, WF_EDGE));
        }
    }
}
