/* The symbols of farms, barns and the ends of routes. All but served farms have a white edge, so
 * that they show on any ground. */
#include "draw/picture.h"

typedef struct symbol {
    wf_colour fill;
    int corner_count; /* 0 for a disc */
    const wf_xy *corners;
} symbol;

static const wf_xy diamond[] = {{0, -1.25}, {1.25, 0}, {0, 1.25}, {-1.25, 0}};
static const wf_xy house[] = {{0, -1.3}, {1.1, -0.3}, {1.1, 1}, {-1.1, 1}, {-1.1, -0.3}};
static const wf_xy triangle[] = {{0, -1.3}, {1.2, 0.9}, {-1.2, 0.9}};
static const wf_xy funnel[] = {{0, 1.3}, {1.2, -0.9}, {-1.2, -0.9}};
static const wf_xy square[] = {{-0.8, -0.8}, {0.8, -0.8}, {0.8, 0.8}, {-0.8, 0.8}};

const wf_mark_kind wf_mark_order[WF_MARK_KINDS] = {
    WF_MARK_FARM,   WF_MARK_SKIPPED, WF_MARK_UNCOVERED, WF_MARK_NO_ROOM,       WF_MARK_CUT_OFF,
    WF_MARK_SOURCE, WF_MARK_START,   WF_MARK_GOAL,      WF_MARK_EXISTING_BARN, WF_MARK_BARN};

static const symbol symbols[WF_MARK_KINDS] = {
    [WF_MARK_FARM] = {WF_PAPER, 0, NULL},           [WF_MARK_SOURCE] = {WF_VERMILION, 0, NULL},
    [WF_MARK_START] = {WF_BLUE, 0, NULL},           [WF_MARK_GOAL] = {WF_YELLOW, 4, diamond},
    [WF_MARK_EXISTING_BARN] = {WF_PAPER, 5, house}, [WF_MARK_BARN] = {WF_VERMILION, 5, house},
    [WF_MARK_UNCOVERED] = {WF_CRIMSON, 0, NULL},    [WF_MARK_NO_ROOM] = {0x7B2FBE, 3, triangle},
    [WF_MARK_CUT_OFF] = {WF_BLUE, 3, funnel},       [WF_MARK_SKIPPED] = {0x9AA1AD, 4, square},
};

static const double greatest_radius = 7;       /* in zooms */
static const double least_unserved_radius = 3; /* in pens: its colour must show */
static const double corner_reach = 1.3;        /* of the outermost corner above, in radii */

/* Among a population's dots and on streets, the new barns are this much larger than the existing
 * ones. */
static const double prominence = 1.35;

/* In radii: farms on streets keep so far apart on average, or they would hide the streets. */
static const double street_spacing = 24;

static double outline_width(const wf_picture *picture, double radius) {
    return fmax(0.8, fmin(radius / 3, 1.6 * picture->pen));
}

/* Paints a symbol in one colour, with its sides moved outward by `grow`. */
static void paint_coat(wf_picture *picture, const symbol *shape, wf_xy at, double radius,
                       double grow, wf_colour colour) {
    if (shape->corner_count == 0) {
        wf_paint_disc(picture, at, radius + grow, colour);
        return;
    }
    for (int i = 0; i <= shape->corner_count; i++) {
        wf_xy corner = shape->corners[i % shape->corner_count];
        /* On an empty path, this starts one. */
        picture->cairo->line_to(picture->page,
                                (wf_xy){at.x + corner.x * radius, at.y + corner.y * radius});
    }
    if (grow > 0) {
        picture->cairo->stroke(picture->page, (wf_brush){colour, 2 * grow, 0});
    } else {
        picture->cairo->fill(picture->page, colour);
    }
}

wf_colour wf_mark_colour(wf_mark_kind kind) {
    return symbols[kind].fill;
}

void wf_paint_mark(wf_picture *picture, wf_mark_kind kind, wf_xy at, double radius) {
    const symbol *shape = &symbols[kind];
    double outline = outline_width(picture, radius);
    if (kind != WF_MARK_FARM) {
        paint_coat(picture, shape, at, radius, 2 * outline, WF_PAPER);
    }
    paint_coat(picture, shape, at, radius, outline, WF_INK);
    paint_coat(picture, shape, at, radius, 0, shape->fill);
}

void wf_survey_marks(wf_picture *picture) {
    const wf_scene *scene = picture->scene;
    for (size_t i = 0; i < scene->mark_count; i++) {
        picture->mark_counts[scene->marks[i].kind]++;
        if (wf_is_farm(scene->marks[i].kind)) {
            wf_widen(&picture->farm_weights, scene->marks[i].weight);
        }
    }
}

static double largest_radius(const wf_picture *picture, wf_mark_kind kind) {
    bool prominent =
        kind == WF_MARK_BARN && (picture->scene->population_count > 0 || picture->as_streets);
    return (prominent ? prominence : 1) * greatest_radius * picture->zoom;
}

/* Farms of all kinds count as one, so that their sizes can be compared. */
static size_t count_alike(const wf_picture *picture, wf_mark_kind kind) {
    size_t count = 0;
    for (wf_mark_kind other = 0; (int)other < WF_MARK_KINDS; other++) {
        bool alike = other == kind || (wf_is_farm(other) && wf_is_farm(kind));
        count += alike ? picture->mark_counts[other] : 0;
    }
    return count;
}

/* Marks of a kind shrink as they crowd, and a farm's area follows its weight. */
static double mark_radius(const wf_picture *picture, const wf_mark *mark) {
    double area = picture->width * (double)picture->height;
    double room = sqrt(area / (double)count_alike(picture, mark->kind));
    if (!wf_is_farm(mark->kind)) {
        double spacing = picture->scene->population_count > 0 ? 14 : 9; /* in radii */
        return fmax(3, fmin(largest_radius(picture, mark->kind), room / spacing));
    }
    wf_range weights = picture->farm_weights;
    bool weighed =
        weights.low < weights.high && weights.high > 0 && picture->scene->population_count == 0;
    double share = weighed ? sqrt(fmax(0.1, fmin(1, mark->weight / weights.high))) : 1;
    double least = mark->kind == WF_MARK_FARM ? 0.2 : least_unserved_radius * picture->pen;
    double spacing = picture->as_streets ? street_spacing : 14; /* in radii */
    return fmax(least,
                share * fmin((weighed ? greatest_radius : 4) * picture->zoom, room / spacing));
}

double wf_mark_reach(const wf_picture *picture, const wf_mark *mark) {
    double radius = mark_radius(picture, mark);
    double corners = symbols[mark->kind].corner_count > 0 ? corner_reach : 1;
    return corners * radius + outline_width(picture, radius);
}

double wf_greatest_reach(const wf_picture *picture) {
    double radius = largest_radius(picture, WF_MARK_BARN);
    return corner_reach * radius + outline_width(picture, radius);
}

void wf_paint_marks(wf_picture *picture) {
    const wf_scene *scene = picture->scene;
    for (int layer = 0; layer < WF_MARK_KINDS; layer++) {
        wf_mark_kind kind = wf_mark_order[layer];
        bool dense = wf_begin_layer(picture, WF_STROKES_PER_MARK * picture->mark_counts[kind]);
        for (size_t i = 0; i < scene->mark_count; i++) {
            const wf_mark *mark = &scene->marks[i];
            if (mark->kind == kind) {
                wf_paint_mark(picture, kind, wf_node_pixel(picture, mark->node),
                              mark_radius(picture, mark));
            }
        }
        wf_end_layer(picture, dense);
    }
}
