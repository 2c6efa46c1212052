/* Very many strokes as one image.
 *
 * A pixel's top byte tells how much of it is covered. That is the most that any one stroke covers,
 * and not their sum, so a street of many pieces to the pixel is no heavier than one of few. */
#include "draw/network.h"

/* In pixels. A longer stroke is laid in pieces, lest most of the box round it be empty. */
static const double longest_piece = 8;

static void cover(wf_colour *pixel, wf_colour colour, double share) {
    wf_colour covered = (wf_colour)(255 * share);
    wf_colour before = *pixel >> 24;
    if (covered >= before) {
        *pixel = covered << 24 | colour;
    } else if ((*pixel & WF_PAPER) != colour) {
        *pixel = before << 24 | wf_mix(*pixel, colour, share);
    }
}

static double clamp(double value, double low, double high) {
    double raised = value < low ? low : value;
    return raised > high ? high : raised;
}

/* The pixels whose centres lie within `reach` of what is between two coordinates. */
static wf_span pixels_near(double a, double b, double reach, int count) {
    return (wf_span){(int)clamp((a < b ? a : b) - reach + 0.5, 0, count),
                     (int)clamp((a < b ? b : a) + reach + 0.5, 0, count)};
}

/* From the frame's corner. */
static void lay_piece(const wf_raster *raster, wf_xy from, wf_xy to) {
    const wf_picture *picture = raster->picture;
    double reach = raster->brush.width / 2 + 0.5;
    wf_span columns = pixels_near(from.x, to.x, reach, picture->width);
    wf_span rows = pixels_near(from.y, to.y, reach, picture->height);
    wf_xy way = {to.x - from.x, to.y - from.y};
    double square = way.x * way.x + way.y * way.y;
    double inverse = square > WF_MIN_COST ? 1 / square : 0;
    for (int y = rows.first; y < rows.end; y++) {
        for (int x = columns.first; x < columns.end; x++) {
            wf_xy off = {x + 0.5 - from.x, y + 0.5 - from.y};
            double along = clamp((off.x * way.x + off.y * way.y) * inverse, 0, 1);
            off = (wf_xy){off.x - along * way.x, off.y - along * way.y};
            double apart = off.x * off.x + off.y * off.y;
            if (apart < reach * reach) {
                cover(&raster->pixels[(size_t)y * picture->width + x], raster->brush.colour,
                      clamp(reach - sqrt(apart), 0, 1));
            }
        }
    }
}

void wf_raster_stroke(void *raster, wf_xy from, wf_xy to) {
    const wf_picture *picture = ((const wf_raster *)raster)->picture;
    from = (wf_xy){from.x - picture->left, from.y - picture->top};
    to = (wf_xy){to.x - picture->left, to.y - picture->top};
    int pieces = 1 + (int)((fabs(to.x - from.x) + fabs(to.y - from.y)) / longest_piece);
    for (int left = pieces; left > 1; left--) {
        wf_xy joint = wf_between(from, to, 1.0 / left);
        lay_piece(raster, from, joint);
        from = joint;
    }
    lay_piece(raster, from, to);
}

void wf_paint_raster(const wf_raster *raster) {
    wf_picture *picture = raster->picture;
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i++) {
        wf_colour pixel = raster->pixels[i];
        raster->pixels[i] =
            pixel ? wf_mix(picture->ground, pixel, (pixel >> 24) / 255.0) : picture->ground;
    }
    picture->cairo->image(picture->page, wf_frame_area(picture, 0), raster->pixels);
}
