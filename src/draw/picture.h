/* A picture being drawn, and the parts that draw it: the map, then lines and marks, then a legend
 * of whatever those parts have noted as shown. */
#ifndef WF_DRAW_PICTURE_H
#define WF_DRAW_PICTURE_H

#include "draw/canvas.h"
#include <wayfield/draw.h>

/* Hues are from Okabe and Ito's set for colour-blind readers. What must be told apart differs in
 * lightness or in shape as well. */
enum {
    WF_PAPER = 0xFFFFFF,
    WF_INK = 0x22262E,
    WF_FAINT_INK = 0x6B7280,
    WF_GROUND = 0xF8F7F2,
    WF_DEAR_GROUND = 0xA39070,
    WF_WALL = 0x3B4252,
    WF_CLEARANCE = 0xB9BEC8,
    WF_EDGE = 0xA9AFBA,
    WF_CLOSED = 0xB8508C,
    WF_EXPLORED = 0x56B4E9,
    WF_BLUE = 0x0072B2,
    WF_VERMILION = 0xD55E00,
    WF_YELLOW = 0xF0E442,
};

#define WF_TINT 0.36 /* how strongly a layer colours the cells of a grid */

enum { WF_LINE_KINDS = WF_LINE_ROUTE + 1, WF_MARK_KINDS = WF_MARK_BARN + 1 };

typedef struct wf_range {
    double low; /* above high when empty */
    double high;
} wf_range;

static inline void wf_widen(wf_range *range, double value) {
    if (isfinite(value)) {
        range->low = value < range->low ? value : range->low;
        range->high = value > range->high ? value : range->high;
    }
}

typedef struct wf_picture {
    const wf_scene *scene;
    wf_map_info info;
    wf_canvas canvas;

    int left; /* the map's frame on the canvas */
    int top;
    int width;
    int height;
    wf_xy origin; /* the cell or position at the frame's top left corner */
    wf_xy scale;  /* pixels for each cell, or for each unit of position */
    double pen;   /* sizes of text, lines and marks are multiples of this */

    wf_range heat;
    wf_range cost; /* of a grid's passable cells */
    bool has_walls;
    bool has_clearance;
    bool has_closed;
    bool has_unreached; /* passable, but without heat */
} wf_picture;

/* ---- colours.c ---- */

/* The colours of the two scales, from 0 to 1. */
wf_colour wf_heat_colour(double share);
wf_colour wf_ground_colour(double share);

/* Where a cost lies on the ground's scale, which is logarithmic, and the cost that lies there. */
double wf_cost_share(const wf_picture *picture, double cost);
double wf_cost_at(const wf_picture *picture, double share);

wf_colour wf_catchment_colour(uint32_t catchment);

/* The colour of a passable node, given what it would be without the scene's layers. */
wf_colour wf_layer_colour(const wf_picture *picture, wf_node node, wf_colour bare);

/* ---- grid.c and graph.c ---- */

/* Size the frame, and note what the map holds. */
wf_status wf_measure_grid(wf_picture *picture, wf_error *error);
wf_status wf_measure_graph(wf_picture *picture, wf_error *error);

wf_status wf_paint_grid(wf_picture *picture, wf_error *error);
void wf_paint_graph(wf_picture *picture);

/* A cell's width and height in the map's unit; at the middle row, if rows differ. */
wf_xy wf_cell_shape(const wf_picture *picture);

/* ---- overlay.c ---- */

/* Where a node is on the canvas. */
wf_xy wf_node_pixel(const wf_picture *picture, wf_node node);

void wf_paint_overlay(wf_picture *picture);

/* Samples for the legend. */
void wf_paint_line_sample(wf_picture *picture, wf_line_kind kind, wf_xy from, wf_xy to);
void wf_paint_mark(wf_picture *picture, wf_mark_kind kind, wf_xy at, double radius);

/* ---- legend.c ---- */

/* Paints the legend under the frame, no wider than `width`, and returns where it ends. */
int wf_paint_legend(wf_picture *picture, int width);

/* Undoes the caller's locale in a number that printf wrote. */
void wf_use_decimal_point(char *number);

/* Numbers a grid's columns and rows. */
void wf_paint_axes(wf_picture *picture);

#endif
