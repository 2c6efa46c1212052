/* Routes and trips. A route has a white edge, so that it shows on any ground. */
#include "draw/network.h"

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

/* Makes strokes of a graph's positions, one joint behind them. */
typedef struct tracer {
    const wf_picture *picture;
    wf_stroke_visitor *visit;
    void *context;
    wf_xy last;
    wf_xy joint;
} tracer;

static void go_through(tracer *pen, const wf_position *positions, size_t count) {
    for (size_t i = 0; i < count; i++) {
        wf_xy next = wf_pixel_at(pen->picture, positions[i]);
        if (!is_needless(pen->last, pen->joint, next)) {
            pen->visit(pen->context, pen->last, pen->joint);
            pen->last = pen->joint;
        }
        pen->joint = next;
    }
}

void wf_trace_strand(const wf_picture *picture, const wf_strand *strand, wf_stroke_visitor *visit,
                     void *context) {
    const wf_position *at;
    size_t count = wf_positions_along(picture, strand->edge, strand->begin, strand->end, &at);
    tracer pen = {picture, visit, context, wf_pixel_at(picture, at[0]),
                  wf_pixel_at(picture, at[1])};
    go_through(&pen, at + 2, count - 2);
    visit(context, pen.last, pen.joint);
}

static void trace_along_edges(const wf_picture *picture, const wf_line *line,
                              wf_stroke_visitor *visit, void *context) {
    wf_xy start = wf_node_pixel(picture, line->nodes[0]);
    tracer pen = {picture, visit, context, start, start};
    for (size_t i = 1; i < line->count; i++) {
        const wf_position *positions;
        size_t count =
            wf_positions_of_step(picture, line->nodes[i - 1], line->nodes[i], &positions);
        go_through(&pen, positions, count);
    }
    visit(context, pen.last, pen.joint);
}

void wf_trace_line(const wf_picture *picture, const wf_line *line, wf_stroke_visitor *visit,
                   void *context) {
    if (line->count < 2) {
        return;
    }
    if (picture->network) {
        trace_along_edges(picture, line, visit, context);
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

void wf_extend_path(void *path_end, wf_xy from, wf_xy to) {
    wf_path_end *so_far = path_end;
    wf_picture *picture = so_far->picture;
    if (from.x != so_far->at.x || from.y != so_far->at.y) {
        picture->cairo->move_to(picture->page, from);
    }
    picture->cairo->line_to(picture->page, to);
    so_far->at = to;
}

/* A thin grey trip would pass for a street, and would hide whose street it is on. */
wf_brush wf_trip_brush(const wf_picture *picture, uint32_t catchment, double size) {
    static const double darkening = 0.15;
    static const double widening = 1.7;
    wf_brush brush = wf_line_brush(WF_LINE_TRIP, size);
    if (!picture->as_streets || picture->scene->heat) {
        return brush;
    }
    bool by_barn = catchment != UINT32_MAX && picture->scene->catchments;
    wf_colour colour =
        by_barn ? wf_mix(wf_catchment_colour(catchment), WF_INK, darkening) : WF_BLUE;
    return (wf_brush){colour, widening * brush.width, 0};
}

static wf_brush brush_of(const wf_picture *picture, const wf_line *line, wf_brush usual) {
    const uint32_t *catchments = picture->scene->catchments;
    if (line->kind != WF_LINE_TRIP || line->count == 0) {
        return usual;
    }
    return wf_trip_brush(picture, catchments ? catchments[line->nodes[0]] : UINT32_MAX,
                         picture->zoom);
}

static void paint_coat(wf_picture *picture, wf_line_kind kind, wf_brush brush) {
    const wf_scene *scene = picture->scene;
    for (size_t i = 0; i < scene->line_count; i++) {
        if (scene->lines[i].kind == kind) {
            wf_path_end path = wf_new_path(picture);
            wf_trace_line(picture, &scene->lines[i], wf_extend_path, &path);
            picture->cairo->stroke(picture->page, brush_of(picture, &scene->lines[i], brush));
        }
    }
}

void wf_count_stroke(void *count, wf_xy from, wf_xy to) {
    (void)from, (void)to;
    ++*(size_t *)count;
}

static size_t count_strokes(const wf_picture *picture, wf_line_kind kind) {
    const wf_scene *scene = picture->scene;
    size_t count = 0;
    for (size_t i = 0; i < scene->line_count; i++) {
        if (scene->lines[i].kind == kind) {
            wf_trace_line(picture, &scene->lines[i], wf_count_stroke, &count);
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
