/* Smooth shapes and lettering on an RGB bitmap. Whatever falls outside it is clipped, so painting
 * on a zeroed canvas only measures. */
#ifndef WF_DRAW_CANVAS_H
#define WF_DRAW_CANVAS_H

#include <math.h>
#include <wayfield/base.h>

typedef uint32_t wf_colour; /* 0xRRGGBB */

/* In pixels from the top left corner; the first pixel's centre is 0.5, 0.5. */
typedef struct wf_xy {
    double x;
    double y;
} wf_xy;

typedef struct wf_canvas {
    int width;
    int height;
    uint8_t *pixels; /* red, green and blue, row after row */
} wf_canvas;

/* Channel 0 is red, 1 green and 2 blue. */
static inline uint8_t wf_channel(wf_colour colour, int channel) {
    return (uint8_t)(colour >> (16 - 8 * channel));
}

/* The point that lies `share` of the way from a to b. */
static inline wf_xy wf_between(wf_xy a, wf_xy b, double share) {
    return (wf_xy){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

/* How far a point is from the nearest point of a segment. */
double wf_distance(wf_xy point, wf_xy from, wf_xy to);

/* The colour that lies `share` of the way from a to b. */
wf_colour wf_mix(wf_colour a, wf_colour b, double share);

/* Covers a share of one pixel. */
void wf_paint_pixel(wf_canvas *canvas, int x, int y, wf_colour colour, double share);

void wf_paint_box(wf_canvas *canvas, int x, int y, int width, int height, wf_colour colour);

/* A line with round ends; a disc if they coincide. */
void wf_paint_stroke(wf_canvas *canvas, wf_xy from, wf_xy to, double width, wf_colour colour);

/* A convex polygon of clockwise corners, with its sides moved outward by `grow`. */
void wf_paint_polygon(wf_canvas *canvas, const wf_xy *corners, int count, double grow,
                      wf_colour colour);

/* Text that starts at `at.x`, with capitals of `height` centred on `at.y`. Returns its width. */
double wf_paint_text(wf_canvas *canvas, wf_xy at, const char *text, double height,
                     wf_colour colour);
double wf_text_width(const char *text, double height);

/* The bytes of a PNG file, to be released with free. */
wf_status wf_encode_png(const wf_canvas *canvas, uint8_t **png, size_t *size, wf_error *error);

#endif
