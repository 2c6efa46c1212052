/* Checks a scene, lays out its picture and has the parts paint it. */
#include "base/error.h"
#include "base/memory.h"
#include "draw/picture.h"
#include <wayfield/io.h>

/* In pens. */
/* In pens. */
static const double margin = 20;
static const double axis_margin = 44;
static const double title_height = 15;
static const double least_width = 440;
static const double widest_title = 1400;

static wf_status check_nodes(const wf_node *nodes, size_t count, size_t node_count,
                             wf_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (nodes[i] >= node_count) {
            return wf_fail(error, WF_INVALID, "cannot draw node %u: the map has %zu nodes",
                           nodes[i], node_count);
        }
    }
    return WF_OK;
}

static wf_status check_scene(const wf_scene *scene, wf_error *error) {
    if (!scene->map) {
        return wf_fail(error, WF_INVALID, "a scene needs a map");
    }
    if (scene->size < 0 || scene->size > WF_MAX_PICTURE_SIZE) {
        return wf_fail(error, WF_INVALID, "a picture's size is 0 to %d pixels, not %d",
                       WF_MAX_PICTURE_SIZE, scene->size);
    }
    size_t nodes = wf_map_describe(scene->map).node_count;
    wf_status status = WF_OK;
    for (size_t i = 0; i < scene->line_count && status == WF_OK; i++) {
        if ((unsigned)scene->lines[i].kind >= WF_LINE_KINDS) {
            return wf_fail(error, WF_INVALID, "line %zu is of no known kind", i);
        }
        status = check_nodes(scene->lines[i].nodes, scene->lines[i].count, nodes, error);
    }
    for (size_t i = 0; i < scene->mark_count && status == WF_OK; i++) {
        if ((unsigned)scene->marks[i].kind >= WF_MARK_KINDS) {
            return wf_fail(error, WF_INVALID, "mark %zu is of no known kind", i);
        }
        status = check_nodes(&scene->marks[i].node, 1, nodes, error);
    }
    return status;
}

static bool has_axes(const wf_picture *picture) {
    return picture->info.kind == WF_GRID && !picture->scene->unit;
}

/* Places the frame and sizes the canvas. Returns the width that the legend may take. */
static int lay_out(wf_picture *picture) {
    const char *title = picture->scene->title;
    double pen = fmax(1, fmax(picture->width, picture->height) / 1000.0);
    picture->pen = pen;
    picture->left = (int)(pen * (has_axes(picture) ? axis_margin : margin));
    picture->top =
        (int)(pen * (margin + (title ? 2 * title_height : 0) + (has_axes(picture) ? 14 : 0)));

    double title_width =
        title ? fmin(wf_text_width(title, title_height * pen), widest_title * pen) : 0;
    int width = (int)fmax(picture->width, fmax(title_width, least_width * pen));
    int height = wf_paint_legend(picture, width); /* only measures, as there is no canvas yet */
    picture->canvas.width = picture->left + width + (int)(margin * pen);
    picture->canvas.height = height;
    return width;
}

static wf_status paint(wf_picture *picture, wf_error *error) {
    int legend_width = lay_out(picture);
    wf_canvas *canvas = &picture->canvas;
    canvas->pixels = wf_allocate((size_t)canvas->width * canvas->height, 3);
    if (!canvas->pixels) {
        return wf_no_memory(error);
    }
    wf_paint_box(canvas, 0, 0, canvas->width, canvas->height, WF_PAPER);
    wf_paint_box(canvas, picture->left - 1, picture->top - 1, picture->width + 2,
                 picture->height + 2, WF_FAINT_INK);

    wf_status status = WF_OK;
    if (picture->info.kind == WF_GRID) {
        status = wf_paint_grid(picture, error);
    } else {
        wf_paint_graph(picture);
    }
    if (has_axes(picture)) {
        wf_paint_axes(picture);
    }
    wf_paint_overlay(picture);
    wf_paint_legend(picture, legend_width);
    if (picture->scene->title) {
        wf_paint_text(canvas, (wf_xy){picture->left, (margin + 6) * picture->pen},
                      picture->scene->title, title_height * picture->pen, WF_INK);
    }
    return status;
}

wf_status wf_draw_to_memory(const wf_scene *scene, uint8_t **png, size_t *size, wf_error *error) {
    *png = NULL;
    *size = 0;
    wf_status status = check_scene(scene, error);
    if (status != WF_OK) {
        return status;
    }
    wf_scene shown = *scene;
    shown.title = scene->title && *scene->title ? scene->title : NULL;
    wf_picture picture = {.scene = &shown,
                          .info = wf_map_describe(scene->map),
                          .heat = {INFINITY, -INFINITY},
                          .cost = {INFINITY, -INFINITY}};
    for (size_t node = 0; scene->heat && node < picture.info.node_count; node++) {
        wf_widen(&picture.heat, scene->heat[node]);
        picture.has_unreached |=
            !isfinite(scene->heat[node]) && isfinite(wf_map_cost(scene->map, (wf_node)node));
    }
    status = picture.info.kind == WF_GRID ? wf_measure_grid(&picture, error)
                                          : wf_measure_graph(&picture, error);
    if (status == WF_OK) {
        status = paint(&picture, error);
    }
    if (status == WF_OK) {
        status = wf_encode_png(&picture.canvas, png, size, error);
    }
    free(picture.canvas.pixels);
    return status;
}

wf_status wf_draw_to_file(const wf_scene *scene, const char *path, wf_error *error) {
    uint8_t *png;
    size_t size;
    wf_output *output = NULL;
    wf_status status = wf_draw_to_memory(scene, &png, &size, error);
    if (status == WF_OK) {
        status = wf_output_open(NULL, path, &output, error);
    }
    if (status == WF_OK) {
        (void)fwrite(png, 1, size, wf_output_stream(output)); /* the commit sees a failure */
        status = wf_output_commit(output, error);
    }
    free(png);
    return status;
}
