/* Routes and trips. A route has a white edge, so that it shows on any ground. */
#include "draw/picture.h"

#include "io/strokes.h"

/* In pixels. Leaving out joints that are nearer together keeps a long route cheap. */
static const double least_stroke = 1.5;

/* Whether a joint is too near the last one to see, or lies on the way to the next. */
static bool is_needless(wf_xy last, wf_xy joint, wf_xy next) {
    wf_xy in = {joint.x - last.x, joint.y - last.y};
    wf_xy out = {next.x - joint.x, next.y - joint.y};
    bool straight = fabs(in.x * out.y - in.y * out.x) < 1e-6 && in.x * out.x + in.y * out.y >= 0;
    return straight || fabs(in.x) + fabs(in.y) < least_stroke;
}

/* Goes on from the last joint to each joined edge between two nodes. Gives where that leaves it. */
static wf_xy cross_edges(const wf_picture *picture, wf_xy last, const wf_node ends[2],
                         wf_stroke_visitor *visit, void *context) {
    wf_stroke strokes[WF_MOST_STROKES];
    size_t count = wf_strokes_between(picture->scene->map, ends[0], ends[1], strokes);
    for (size_t i = 0; i + 1 < count; i++) {
        wf_xy joint = wf_pixel_at(picture, strokes[i].from);
        visit(context, last, joint);
        visit(context, joint, wf_pixel_at(picture, strokes[i].to));
        last = wf_pixel_at(picture, strokes[i + 1].from);
    }
    return last;
}

void wf_trace_line(const wf_picture *picture, const wf_line *line, wf_stroke_visitor *visit,
                   void *context) {
    if (line->count == 0) {
        return;
    }
    wf_xy from = wf_node_pixel(picture, line->nodes[0]);
    for (size_t i = 1; i < line->count; i++) {
        if (picture->info.grid.wrap > WF_WRAP_NONE) {
            from = cross_edges(picture, from, &line->nodes[i - 1], visit, context);
        }
        wf_xy to = wf_node_pixel(picture, line->nodes[i]);
        if (i + 1 < line->count &&
            is_needless(from, to, wf_node_pixel(picture, line->nodes[i + 1]))) {
            continue;
        }
        visit(context, from, to);
        from = to;
    }
}

wf_brush wf_line_brush(wf_line_kind kind, double size) {
    switch (kind) {
    case WF_LINE_EARLIER:
        return (wf_brush){WF_BLUE, 2.6 * size, 12 * size};
    case WF_LINE_TRIP:
        return (wf_brush){WF_WALL, 1.3 * size, 0};
    default:
        return (wf_brush){WF_VERMILION, 3.6 * size, 0};
    }
}

typedef struct path {
    wf_picture *picture;
    wf_xy end;
} path;

/* Strokes that meet are joined, so that dashes run on round a corner. */
static void extend_path(void *context, wf_xy from, wf_xy to) {
    path *so_far = context;
    wf_picture *picture = so_far->picture;
    if (from.x != so_far->end.x || from.y != so_far->end.y) {
        picture->cairo->move_to(picture->page, from);
    }
    picture->cairo->line_to(picture->page, to);
    so_far->end = to;
}

static void paint_coat(wf_picture *picture, wf_line_kind kind, wf_brush brush) {
    const wf_scene *scene = picture->scene;
    for (size_t i = 0; i < scene->line_count; i++) {
        if (scene->lines[i].kind == kind) {
            wf_trace_line(picture, &scene->lines[i], extend_path, &(path){picture, {NAN, NAN}});
            picture->cairo->stroke(picture->page, brush);
        }
    }
}

static void count_stroke(void *count, wf_xy from, wf_xy to) {
    (void)from, (void)to;
    ++*(size_t *)count;
}

static size_t count_strokes(const wf_picture *picture, wf_line_kind kind) {
    const wf_scene *scene = picture->scene;
    size_t count = 0;
    for (size_t i = 0; i < scene->line_count; i++) {
        if (scene->lines[i].kind == kind) {
            wf_trace_line(picture, &scene->lines[i], count_stroke, &count);
        }
    }
    return count;
}

void wf_paint_lines(wf_picture *picture) {
    for (int kind = 0; kind < WF_LINE_KINDS; kind++) {
        wf_brush brush = wf_line_brush(kind, picture->zoom);
        bool dense = wf_begin_layer(picture, count_strokes(picture, kind));
        if (kind != WF_LINE_TRIP) {
            paint_coat(picture, kind, (wf_brush){WF_PAPER, brush.width + 2.4 * picture->zoom, 0});
        }
        paint_coat(picture, kind, brush);
        wf_end_layer(picture, dense);
    }
}
