/* Shapes. A pixel is covered in proportion to how far its centre lies inside the outline. */
#include "draw/canvas.h"

wf_colour wf_mix(wf_colour a, wf_colour b, double share) {
    wf_colour mixed = 0;
    for (int i = 0; i < 3; i++) {
        double level = wf_channel(a, i) + (wf_channel(b, i) - wf_channel(a, i)) * share;
        mixed = mixed << 8 | (wf_colour)lrint(level);
    }
    return mixed;
}

void wf_paint_pixel(wf_canvas *canvas, int x, int y, wf_colour colour, double share) {
    if (x < 0 || y < 0 || x >= canvas->width || y >= canvas->height || share <= 0) {
        return;
    }
    uint8_t *pixel = canvas->pixels + 3 * ((size_t)y * canvas->width + x);
    if (share < 1) {
        colour = wf_mix((wf_colour)pixel[0] << 16 | pixel[1] << 8 | pixel[2], colour, share);
    }
    for (int i = 0; i < 3; i++) {
        pixel[i] = wf_channel(colour, i);
    }
}

void wf_paint_box(wf_canvas *canvas, int x, int y, int width, int height, wf_colour colour) {
    for (int row = y; row < y + height; row++) {
        for (int column = x; column < x + width; column++) {
            wf_paint_pixel(canvas, column, row, colour, 1);
        }
    }
}

static double within_unit(double value) {
    double above = value > 0 ? value : 0;
    return above < 1 ? above : 1;
}

double wf_distance(wf_xy point, wf_xy from, wf_xy to) {
    wf_xy line = {to.x - from.x, to.y - from.y};
    wf_xy off = {point.x - from.x, point.y - from.y};
    double square = line.x * line.x + line.y * line.y;
    double along = square > 0 ? within_unit((off.x * line.x + off.y * line.y) / square) : 0;
    off = (wf_xy){off.x - along * line.x, off.y - along * line.y};
    return sqrt(off.x * off.x + off.y * off.y);
}

void wf_paint_stroke(wf_canvas *canvas, wf_xy from, wf_xy to, double width, wf_colour colour) {
    double dx = to.x - from.x;
    double dy = to.y - from.y;
    double reach = width / 2 + 0.5;
    for (int y = (int)(fmin(from.y, to.y) - reach); y < fmax(from.y, to.y) + reach; y++) {
        /* Only the stretch of the line near this row, so that a long one costs its length. */
        double down = y + 0.5 - from.y;
        double a = dy == 0 ? from.x : from.x + dx * within_unit((down - reach) / dy);
        double b = dy == 0 ? to.x : from.x + dx * within_unit((down + reach) / dy);
        for (int x = (int)(fmin(a, b) - reach); x < fmax(a, b) + reach; x++) {
            double distance = wf_distance((wf_xy){x + 0.5, y + 0.5}, from, to);
            wf_paint_pixel(canvas, x, y, colour, reach - distance);
        }
    }
}

static double distance_outside(const wf_xy *corners, int count, wf_xy point) {
    double distance = -INFINITY;
    for (int i = 0; i < count; i++) {
        wf_xy a = corners[i];
        wf_xy b = corners[(i + 1) % count];
        double cross = (point.x - a.x) * (b.y - a.y) - (point.y - a.y) * (b.x - a.x);
        distance = fmax(distance, cross / hypot(b.x - a.x, b.y - a.y));
    }
    return distance;
}

void wf_paint_polygon(wf_canvas *canvas, const wf_xy *corners, int count, double grow,
                      wf_colour colour) {
    wf_xy low = corners[0];
    wf_xy high = corners[0];
    for (int i = 1; i < count; i++) {
        low = (wf_xy){fmin(low.x, corners[i].x), fmin(low.y, corners[i].y)};
        high = (wf_xy){fmax(high.x, corners[i].x), fmax(high.y, corners[i].y)};
    }
    double reach = 2 * grow + 1;
    for (int y = (int)(low.y - reach); y < high.y + reach; y++) {
        for (int x = (int)(low.x - reach); x < high.x + reach; x++) {
            double outside = distance_outside(corners, count, (wf_xy){x + 0.5, y + 0.5});
            wf_paint_pixel(canvas, x, y, colour, grow + 0.5 - outside);
        }
    }
}
