/* The module's table, and its shapes. */
#include "modules/cairo/parts.h"

static double level(wf_colour colour, int shift) {
    return (colour >> shift & 0xFF) / 255.0;
}

void wf_page_set_colour(wf_page *page, wf_colour colour) {
    cairo_set_source_rgb(page->cairo, level(colour, 16), level(colour, 8), level(colour, 0));
}

static void move_to(wf_page *page, wf_xy point) {
    cairo_move_to(page->cairo, point.x, point.y);
}

static void line_to(wf_page *page, wf_xy point) {
    cairo_line_to(page->cairo, point.x, point.y);
}

static void circle(wf_page *page, wf_xy centre, double radius) {
    cairo_new_sub_path(page->cairo);
    cairo_arc(page->cairo, centre.x, centre.y, radius, 0, 2 * G_PI);
}

void wf_page_stroke(wf_page *page, wf_brush brush) {
    double half = brush.dash / 2;
    wf_page_set_colour(page, brush.colour);
    cairo_set_line_width(page->cairo, brush.width);
    cairo_set_dash(page->cairo, &half, half > 0 ? 1 : 0, 0);
    cairo_stroke(page->cairo);
}

static void fill(wf_page *page, wf_colour colour) {
    wf_page_set_colour(page, colour);
    cairo_fill(page->cairo);
}

static void box(wf_page *page, wf_area area, wf_colour colour) {
    cairo_rectangle(page->cairo, area.left, area.top, area.width, area.height);
    fill(page, colour);
}

/* Takes over the pattern. */
static void fill_with(wf_page *page, wf_area area, cairo_pattern_t *pattern) {
    cairo_save(page->cairo);
    cairo_translate(page->cairo, area.left, area.top);
    cairo_set_source(page->cairo, pattern);
    cairo_rectangle(page->cairo, 0, 0, area.width, area.height);
    cairo_fill(page->cairo);
    cairo_restore(page->cairo);
    cairo_pattern_destroy(pattern);
}

static void gradient(wf_page *page, wf_area area, const wf_colour *colours, int count) {
    cairo_pattern_t *pattern = cairo_pattern_create_linear(0, 0, area.width, 0);
    for (int i = 0; i < count; i++) {
        cairo_pattern_add_color_stop_rgb(pattern, i / (count - 1.0), level(colours[i], 16),
                                         level(colours[i], 8), level(colours[i], 0));
    }
    fill_with(page, area, pattern);
}

static void image(wf_page *page, wf_area area, const wf_colour *pixels) {
    int width = (int)area.width;
    cairo_surface_t *surface =
        cairo_image_surface_create_for_data((unsigned char *)pixels, CAIRO_FORMAT_RGB24, width,
                                            (int)area.height, width * (int)sizeof *pixels);
    cairo_pattern_t *pattern = cairo_pattern_create_for_surface(surface);
    cairo_pattern_set_filter(pattern, CAIRO_FILTER_NEAREST);
    fill_with(page, area, pattern);
    cairo_surface_finish(surface); /* a vector page then takes its own copy of the pixels */
    cairo_surface_destroy(surface);
}

static void begin_clip(wf_page *page, wf_area area) {
    cairo_rectangle(page->cairo, area.left, area.top, area.width, area.height);
    cairo_clip(page->cairo);
}

static void end_clip(wf_page *page) {
    cairo_reset_clip(page->cairo);
}

__attribute__((visibility("default"))) const wf_cairo wf_cairo_module = {
    .version = WF_VERSION,
    .open = wf_page_open,
    .set_size = wf_page_set_size,
    .finish = wf_page_finish,
    .close = wf_page_close,
    .move_to = move_to,
    .line_to = line_to,
    .circle = circle,
    .stroke = wf_page_stroke,
    .fill = fill,
    .box = box,
    .gradient = gradient,
    .image = image,
    .text = wf_page_text,
    .text_width = wf_page_text_width,
    .begin_bitmap = wf_page_begin_bitmap,
    .end_bitmap = wf_page_end_bitmap,
    .begin_clip = begin_clip,
    .end_clip = end_clip,
};
