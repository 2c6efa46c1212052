/* A graph's edges and nodes. A small graph is a diagram, with a dot for each node. Streets, and any
 * graph too large for dots, are a map of lines alone. */
#include "base/error.h"
#include "base/memory.h"
#include "draw/network.h"

#include <stdlib.h>

enum { MOST_DOTTED_NODES = 1000 }; /* beyond this, dots would hide the edges */

/* The usual street takes this share of the room between streets, within these widths in pens. */
static const double street_share = 0.085;
static const wf_range street_widths = {0.5, 2.2};

static const double rank_widths[WF_RANK_FASTEST + 1] = {0.7, 1, 1.5, 2.1}; /* in usual streets */
static const double coloured_width = 1.4; /* in bare streets: a thinner line has no clear colour */
static const double casing_width = 1.6;   /* in edges of a diagram */
static const double closed_width = 5;     /* in pens */

bool wf_is_drawn_as_streets(const wf_scene *scene) {
    wf_map_info info = wf_map_describe(scene->map);
    return info.kind == WF_GRAPH &&
           (info.node_count > MOST_DOTTED_NODES || (scene->dataset && scene->dataset->streets));
}

wf_status wf_measure_graph(wf_picture *picture, wf_error *error) {
    const wf_map *map = picture->scene->map;
    if (!wf_graph_positions(map) || picture->info.node_count == 0) {
        return wf_fail(error, WF_UNSUPPORTED, "a graph without coordinates cannot be drawn");
    }
    for (wf_node node = 0; node < picture->info.node_count; node++) {
        picture->has_closed |= isinf(wf_map_cost(map, node)) != 0;
    }
    picture->as_streets = wf_is_drawn_as_streets(picture->scene);
    WF_TRY(wf_open_network(picture, error));
    return wf_frame_graph(picture, error);
}

/* ---- Edges ---- */

static double usual_width(const wf_picture *picture) {
    double pen = picture->pen;
    if (!picture->as_streets) {
        return pen * fmax(0.7, fmin(2.5, 90 / sqrt((double)picture->info.node_count)));
    }
    double room = picture->width * (double)picture->height / fmax(1, picture->network->length);
    return fmax(street_widths.low * pen, fmin(street_widths.high * pen, street_share * room));
}

/* The strands are painted in coats, one over the other. */
typedef struct coat {
    wf_rank rank;
    bool bare;
    bool casing; /* a dark edge, without which a diagram's palest colours would vanish */
    double width;
} coat;

static double coat_width(const wf_picture *picture, wf_rank rank, bool bare) {
    if (rank == WF_RANK_CLOSED) {
        return closed_width * picture->pen;
    }
    if (rank == WF_RANK_BEST) {
        return wf_line_brush(WF_LINE_ROUTE, picture->pen).width;
    }
    bool coloured = picture->as_streets && !bare;
    return usual_width(picture) * rank_widths[rank] * (coloured ? coloured_width : 1);
}

static bool is_in_coat(const wf_strand *strand, coat layer) {
    return strand->rank == layer.rank && strand->bare == layer.bare;
}

static wf_brush brush_for(const wf_strand *strand, coat layer) {
    return (wf_brush){layer.casing ? WF_FAINT_INK : strand->colour, layer.width, 0};
}

static void lay_coat(wf_raster *raster, coat layer) {
    const wf_network *network = raster->picture->network;
    for (size_t i = 0; i < network->strand_count; i++) {
        const wf_strand *strand = &network->strands[i];
        if (is_in_coat(strand, layer)) {
            raster->brush = brush_for(strand, layer);
            wf_trace_strand(raster->picture, strand, wf_raster_stroke, raster);
        }
    }
}

/* Strands of one colour share a path, which keeps a vector file small. */
static void stroke_coat(wf_picture *picture, coat layer) {
    const wf_network *network = picture->network;
    wf_path_end path = wf_new_path(picture);
    wf_brush brush = {0};
    size_t waiting = 0;
    for (size_t i = 0; i < network->strand_count; i++) {
        const wf_strand *strand = &network->strands[i];
        if (!is_in_coat(strand, layer)) {
            continue;
        }
        wf_brush next = brush_for(strand, layer);
        if (waiting == WF_PARTS_PER_PATH || (waiting > 0 && next.colour != brush.colour)) {
            picture->cairo->stroke(picture->page, brush);
            path = wf_new_path(picture);
            waiting = 0;
        }
        brush = next;
        waiting++;
        wf_trace_strand(picture, strand, wf_extend_path, &path);
    }
    picture->cairo->stroke(picture->page, brush);
}

/* On the raster if there is one. */
static void paint_coat(wf_picture *picture, wf_raster *raster, coat layer) {
    if (raster) {
        lay_coat(raster, layer);
    } else {
        stroke_coat(picture, layer);
    }
}

static void paint_coats(wf_picture *picture, wf_raster *raster) {
    if (picture->scene->heat && !picture->as_streets) {
        paint_coat(picture, raster,
                   (coat){WF_RANK_USUAL, false, true, casing_width * usual_width(picture)});
    }
    for (int bare = 1; bare >= 0; bare--) {
        for (wf_rank rank = 0; rank < (bare ? WF_RANK_BEST : WF_RANKS); rank++) {
            paint_coat(picture, raster, (coat){rank, bare, false, coat_width(picture, rank, bare)});
        }
    }
}

/* Ties go by place, so that every system draws the same picture. */
static int by_colour(const void *first, const void *second) {
    const wf_strand *a = first;
    const wf_strand *b = second;
    if (a->colour != b->colour) {
        return a->colour > b->colour ? -1 : 1;
    }
    if (a->edge != b->edge) {
        return a->edge < b->edge ? -1 : 1;
    }
    return (a->begin > b->begin) - (a->begin < b->begin);
}

static void stroke_edges(wf_picture *picture) {
    wf_network *network = picture->network;
    wf_paint_box(picture, wf_frame_area(picture, 0), picture->ground);
    if (network->strand_count > 0) {
        qsort(network->strands, network->strand_count, sizeof *network->strands, by_colour);
        picture->cairo->begin_clip(picture->page, wf_frame_area(picture, 0));
        paint_coats(picture, NULL);
        picture->cairo->end_clip(picture->page);
    }
}

static wf_status lay_edges(wf_picture *picture, wf_error *error) {
    size_t count = (size_t)picture->width * picture->height;
    wf_raster raster = {.picture = picture, .pixels = wf_allocate_zeroed(count, sizeof(wf_colour))};
    if (!raster.pixels) {
        return wf_no_memory(error);
    }
    paint_coats(picture, &raster);
    wf_paint_raster(&raster);
    wf_free(raster.pixels);
    return WF_OK;
}

static bool has_dense_edges(const wf_picture *picture) {
    const wf_network *network = picture->network;
    size_t strokes = 0;
    for (size_t i = 0; i < network->strand_count && !wf_is_dense(strokes); i++) {
        wf_trace_strand(picture, &network->strands[i], wf_count_stroke, &strokes);
    }
    return wf_is_dense(strokes);
}

/* ---- Nodes ---- */

static void paint_nodes(wf_picture *picture) {
    size_t count = picture->info.node_count;
    double pen = picture->pen;
    double radius = pen * fmax(0.75, fmin(5, 125 / sqrt((double)count)));
    size_t dots = count;
    for (wf_node node = 0; picture->as_streets && node < count; node++) {
        dots -= wf_map_cost(picture->scene->map, node) < INFINITY;
    }
    bool dense = wf_begin_layer(picture, WF_STROKES_PER_MARK * dots);
    for (wf_node node = 0; dots > 0 && node < count; node++) {
        wf_xy at = wf_node_pixel(picture, node);
        if (isinf(wf_map_cost(picture->scene->map, node))) {
            wf_paint_disc(picture, at, 6.5 * pen, WF_CLOSED);
        } else if (!picture->as_streets) {
            if (count <= MOST_DOTTED_NODES) {
                wf_paint_disc(picture, at, radius + pen, WF_FAINT_INK);
            }
            wf_paint_disc(picture, at, radius, wf_layer_colour(picture, node, WF_EDGE));
        }
    }
    wf_end_layer(picture, dense);
}

wf_status wf_paint_graph(wf_picture *picture, wf_error *error) {
    if (has_dense_edges(picture)) {
        WF_TRY(lay_edges(picture, error));
    } else {
        stroke_edges(picture);
    }
    paint_nodes(picture);
    return WF_OK;
}
