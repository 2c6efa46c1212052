/* Lines and marks. Each has a white edge, so that it shows on any ground. */
#include "draw/picture.h"

wf_xy wf_node_pixel(const wf_picture *picture, wf_node node) {
    wf_xy at;
    if (picture->info.kind == WF_GRID) {
        wf_cell cell = wf_grid_cell(picture->scene->map, node);
        at = (wf_xy){cell.x + 0.5, cell.y + 0.5};
    } else {
        wf_position position = wf_graph_positions(picture->scene->map)[node];
        at = (wf_xy){position.x, position.y};
    }
    return (wf_xy){picture->left + (at.x - picture->origin.x) * picture->scale.x,
                   picture->top + (at.y - picture->origin.y) * picture->scale.y};
}

/* Lines and marks grow with the cells of a tiny grid. */
static double zoom(const wf_picture *picture) {
    double cell = picture->info.kind == WF_GRID ? fmin(picture->scale.x, picture->scale.y) : 0;
    return fmax(picture->pen, fmin(cell / 32, 1.8 * picture->pen));
}

typedef struct brush {
    double width;
    wf_colour colour;
    double dash;      /* the length of a dash and its gap; 0 for a solid line */
    double travelled; /* along the line so far */
} brush;

static brush brush_for(wf_line_kind kind, double size) {
    switch (kind) {
    case WF_LINE_EARLIER:
        return (brush){2.6 * size, WF_BLUE, 12 * size, 0};
    case WF_LINE_TRIP:
        return (brush){1.3 * size, WF_WALL, 0, 0};
    default:
        return (brush){3.6 * size, WF_VERMILION, 0, 0};
    }
}

static void paint_segment(wf_picture *picture, brush *tip, wf_xy from, wf_xy to) {
    if (tip->dash == 0) {
        wf_paint_stroke(&picture->canvas, from, to, tip->width, tip->colour);
        return;
    }
    double length = hypot(to.x - from.x, to.y - from.y);
    for (int i = 0; length > 0 && i * tip->dash - tip->travelled < length; i++) {
        double begin = i * tip->dash - tip->travelled;
        double a = fmax(0, begin) / length;
        double b = fmin(length, begin + tip->dash / 2) / length;
        if (a < b) {
            wf_paint_stroke(&picture->canvas, wf_between(from, to, a), wf_between(from, to, b),
                            tip->width, tip->colour);
        }
    }
    tip->travelled = fmod(tip->travelled + length, tip->dash);
}

/* Whether a joint is too near the last one to see, or lies on the way to the next. */
static bool is_needless(wf_xy last, wf_xy joint, wf_xy next) {
    return fabs(joint.x - last.x) + fabs(joint.y - last.y) < 1.5 ||
           wf_distance(joint, last, next) < 1e-6;
}

static void paint_line(wf_picture *picture, const wf_line *line, brush tip) {
    if (line->count == 0) {
        return;
    }
    wf_xy from = wf_node_pixel(picture, line->nodes[0]);
    for (size_t i = 1; i < line->count; i++) {
        wf_xy to = wf_node_pixel(picture, line->nodes[i]);
        if (i + 1 < line->count &&
            is_needless(from, to, wf_node_pixel(picture, line->nodes[i + 1]))) {
            continue;
        }
        paint_segment(picture, &tip, from, to);
        from = to;
    }
}

static void paint_lines(wf_picture *picture, wf_line_kind kind, brush tip) {
    for (size_t i = 0; i < picture->scene->line_count; i++) {
        if (picture->scene->lines[i].kind == kind) {
            paint_line(picture, &picture->scene->lines[i], tip);
        }
    }
}

void wf_paint_line_sample(wf_picture *picture, wf_line_kind kind, wf_xy from, wf_xy to) {
    brush tip = brush_for(kind, picture->pen);
    paint_segment(picture, &tip, from, to);
}

enum { MOST_CORNERS = 5 };

typedef struct symbol {
    wf_colour fill;
    int corner_count; /* 0 for a disc */
    const wf_xy *corners;
} symbol;

static const wf_xy diamond[] = {{0, -1.25}, {1.25, 0}, {0, 1.25}, {-1.25, 0}};
static const wf_xy house[] = {{0, -1.3}, {1.1, -0.3}, {1.1, 1}, {-1.1, 1}, {-1.1, -0.3}};

static const symbol symbols[WF_MARK_KINDS] = {
    [WF_MARK_FARM] = {WF_PAPER, 0, NULL},           [WF_MARK_SOURCE] = {WF_VERMILION, 0, NULL},
    [WF_MARK_START] = {WF_BLUE, 0, NULL},           [WF_MARK_GOAL] = {WF_YELLOW, 4, diamond},
    [WF_MARK_EXISTING_BARN] = {WF_PAPER, 5, house}, [WF_MARK_BARN] = {WF_VERMILION, 5, house},
};

void wf_paint_mark(wf_picture *picture, wf_mark_kind kind, wf_xy at, double radius) {
    const symbol *shape = &symbols[kind];
    wf_xy corners[MOST_CORNERS];
    for (int i = 0; i < shape->corner_count; i++) {
        corners[i] =
            (wf_xy){at.x + shape->corners[i].x * radius, at.y + shape->corners[i].y * radius};
    }
    double outline = fmax(0.8, fmin(radius / 3, 1.6 * picture->pen));
    const wf_colour coats[] = {WF_PAPER, WF_INK, shape->fill};
    for (int coat = kind == WF_MARK_FARM; coat < 3; coat++) {
        double grow = (2 - coat) * outline;
        if (shape->corner_count) {
            wf_paint_polygon(&picture->canvas, corners, shape->corner_count, grow, coats[coat]);
        } else {
            wf_paint_stroke(&picture->canvas, at, at, 2 * (radius + grow), coats[coat]);
        }
    }
}

/* Marks of a kind shrink as they crowd, and a farm's area follows its weight. */
static void paint_marks(wf_picture *picture, wf_mark_kind kind) {
    const wf_scene *scene = picture->scene;
    double count = 0;
    wf_range weights = {INFINITY, 0};
    for (size_t i = 0; i < scene->mark_count; i++) {
        if (scene->marks[i].kind == kind) {
            count++;
            wf_widen(&weights, scene->marks[i].weight);
        }
    }
    bool farms = kind == WF_MARK_FARM;
    bool weighed = farms && weights.low < weights.high && weights.high > 0;
    double room = sqrt(picture->width * (double)picture->height / fmax(1, count));
    double radius = fmin((farms && !weighed ? 4 : 7) * zoom(picture), room / (farms ? 14 : 9));
    for (size_t i = 0; i < scene->mark_count; i++) {
        const wf_mark *mark = &scene->marks[i];
        if (mark->kind != kind) {
            continue;
        }
        double share = weighed ? sqrt(fmax(0.1, fmin(1, mark->weight / weights.high))) : 1;
        wf_paint_mark(picture, kind, wf_node_pixel(picture, mark->node),
                      fmax(farms ? 0.2 : 3, radius * share));
    }
}

void wf_paint_overlay(wf_picture *picture) {
    double size = zoom(picture);
    for (int kind = 0; kind < WF_LINE_KINDS; kind++) {
        brush tip = brush_for(kind, size);
        if (kind != WF_LINE_TRIP) {
            paint_lines(picture, kind, (brush){tip.width + 2.4 * size, WF_PAPER, 0, 0});
        }
        paint_lines(picture, kind, tip);
    }
    for (int kind = 0; kind < WF_MARK_KINDS; kind++) {
        paint_marks(picture, kind);
    }
}
