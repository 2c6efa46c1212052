/* A graph's edges as a picture has them. A strand is a stretch of an edge that has one colour and
 * one width. The strands cover each street in the frame once, and closed ones once more. */
#ifndef WF_DRAW_NETWORK_H
#define WF_DRAW_NETWORK_H

#include "draw/picture.h"
#include "io/streets/shapes.h"

/* How strongly a strand is drawn. Each rank lies over those before it. */
typedef enum wf_rank {
    WF_RANK_SLOW,
    WF_RANK_USUAL,
    WF_RANK_FAST,
    WF_RANK_FASTEST,
    WF_RANK_BEST, /* on a corridor's best route */
    WF_RANK_CLOSED,
    WF_RANKS,
} wf_rank;

typedef struct wf_strand {
    float begin; /* shares of the edge */
    float end;
    uint32_t edge;
    wf_colour colour;
    uint8_t rank;
    bool bare; /* it shows nothing of the result */
} wf_strand;

struct wf_network {
    const wf_edge_shapes *shapes;
    wf_edge_shapes own_shapes;
    wf_shape_list trace; /* has room for the longest edge, so that tracing cannot fail */

    wf_strand *strands;
    size_t strand_count;
    size_t strand_capacity;
    double length; /* of the streets in the frame, in pixels */
};

/* ---- network.c ---- */

/* Gives the picture a network that has shapes, but no strands yet. */
wf_status wf_open_network(wf_picture *picture, wf_error *error);

/* The positions along an edge from one share to another. They last until the next call. */
size_t wf_positions_along(const wf_picture *picture, size_t edge, double begin, double end,
                          const wf_position **positions);

/* The same for a step of a line, without its start. */
size_t wf_positions_of_step(const wf_picture *picture, wf_node from, wf_node to,
                            const wf_position **positions);

/* ---- framing.c ---- */

/* Chooses what part of the graph the frame shows, and sizes it. */
wf_status wf_frame_graph(wf_picture *picture, wf_error *error);

/* ---- lines.c ---- */

void wf_trace_strand(const wf_picture *picture, const wf_strand *strand, wf_stroke_visitor *visit,
                     void *context);

/* ---- raster.c ---- */

/* An image of the frame for very many short strokes, over each of which Cairo would take several
 * times as long. Its pixels start as zeros. */
typedef struct wf_raster {
    wf_picture *picture;
    wf_colour *pixels;
    wf_brush brush;
} wf_raster;

/* A wf_stroke_visitor, whose context is a raster. */
void wf_raster_stroke(void *raster, wf_xy from, wf_xy to);

/* Lays the strokes on the ground, and paints the frame with that. */
void wf_paint_raster(const wf_raster *raster);

#endif
