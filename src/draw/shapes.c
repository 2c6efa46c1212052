/* The shapes that several parts of a picture use. */
#include "draw/picture.h"

/* More strokes than this in one layer would make a vector file slow to open. */
enum { MOST_VECTORS = 50000 };

/* A disc of a smaller radius, in pixels, looks like the square of its area, which Cairo paints in
 * about a sixth of the time. */
static const double least_round_radius = 1.5;

double wf_usual_width(const wf_picture *picture, const char *text) {
    static const double digit_width = 8; /* in pens */
    size_t letters = 0;
    for (const char *c = text; *c; c++) {
        letters += (*c & 0xC0) != 0x80; /* the first byte of each, in UTF-8 */
    }
    return (double)letters * digit_width * picture->pen;
}

void wf_paint_stroke(wf_picture *picture, wf_xy from, wf_xy to, wf_brush brush) {
    picture->cairo->move_to(picture->page, from);
    picture->cairo->line_to(picture->page, to);
    picture->cairo->stroke(picture->page, brush);
}

void wf_paint_disc(wf_picture *picture, wf_xy centre, double radius, wf_colour colour) {
    if (radius < least_round_radius) {
        double side = sqrt(M_PI) * radius;
        wf_paint_box(picture, wf_area_around(centre, side, side), colour);
        return;
    }
    picture->cairo->circle(picture->page, centre, radius);
    picture->cairo->fill(picture->page, colour);
}

bool wf_is_dense(size_t stroke_count) {
    return stroke_count > MOST_VECTORS;
}

bool wf_begin_layer(wf_picture *picture, size_t stroke_count) {
    bool dense = wf_is_dense(stroke_count);
    if (dense) {
        picture->cairo->begin_bitmap(picture->page);
    }
    return dense;
}

void wf_end_layer(wf_picture *picture, bool dense) {
    if (dense) {
        picture->cairo->end_bitmap(picture->page);
    }
}

wf_xy wf_pixel_at(const wf_picture *picture, wf_position at) {
    if (picture->scene->east_left) {
        at.x = picture->info.width - at.x;
    }
    if (picture->scene->south_up) {
        at.y = picture->info.height - at.y;
    }
    return (wf_xy){picture->left + (at.x - picture->origin.x) * picture->scale.x,
                   picture->top + (at.y - picture->origin.y) * picture->scale.y};
}

wf_xy wf_node_pixel(const wf_picture *picture, wf_node node) {
    if (picture->info.kind != WF_GRID) {
        return wf_pixel_at(picture, wf_graph_positions(picture->scene->map)[node]);
    }
    wf_cell cell = wf_grid_cell(picture->scene->map, node);
    return wf_pixel_at(picture, (wf_position){cell.x + 0.5, cell.y + 0.5});
}
