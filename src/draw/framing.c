/* The part of a graph that the frame shows, with north up: all of it, or the surroundings of a
 * result that would be lost in a city. */
#include "base/error.h"
#include "draw/network.h"

/* A result that spans more of the map than this gains too little from a close-up. */
static const double widest_close_up = 0.6;

/* A close-up is so many times the size of the result, and shows enough streets round it to find
 * the place by: so many nodes from side to side, if they were spread evenly. */
static const double close_up_room = 1.2;
static const double least_nodes_across = 16;
static const double least_aspect = 0.65; /* its shorter side over its longer */

static const double inset_share = 0.04; /* of the frame: room for the marks at the map's edge */

typedef struct bounds {
    wf_range x;
    wf_range y;
} bounds;

static const bounds nothing = {{INFINITY, -INFINITY}, {INFINITY, -INFINITY}};

static void take_in(bounds *box, const wf_position *positions, size_t count) {
    for (size_t i = 0; i < count; i++) {
        wf_widen(&box->x, positions[i].x);
        wf_widen(&box->y, positions[i].y);
    }
}

static void take_in_node(bounds *box, const wf_picture *picture, wf_node node) {
    take_in(box, wf_graph_positions(picture->scene->map) + node, 1);
}

static bounds whole_map(const wf_picture *picture) {
    const wf_edge_shapes *shapes = picture->network->shapes;
    bounds box = nothing;
    take_in(&box, wf_graph_positions(picture->scene->map), picture->info.node_count);
    size_t points = shapes->first[shapes->count];
    if (points > 2 * shapes->count) { /* some are bends */
        take_in(&box, shapes->points, points);
    }
    return box;
}

static void take_in_line(bounds *box, const wf_picture *picture, const wf_line *line) {
    for (size_t i = 0; i < line->count; i++) {
        const wf_position *positions;
        size_t count =
            wf_positions_of_step(picture, line->nodes[i ? i - 1 : 0], line->nodes[i], &positions);
        take_in(box, positions, count);
    }
}

static void take_in_layers(bounds *box, const wf_picture *picture) {
    const wf_scene *scene = picture->scene;
    double hottest = wf_heat_of_interest(picture);
    for (wf_node node = 0; node < picture->info.node_count; node++) {
        if ((scene->heat && scene->heat[node] <= hottest) ||
            (scene->explored && scene->explored[node]) || isinf(wf_map_cost(scene->map, node))) {
            take_in_node(box, picture, node);
        }
    }
    for (size_t edge = 0; edge < picture->info.edge_count; edge++) {
        if (isinf(wf_graph_edge(scene->map, edge).cost)) {
            const wf_position *positions;
            size_t count = wf_positions_along(picture, edge, 0, 1, &positions);
            take_in(box, positions, count);
        }
    }
}

static bounds whole_result(const wf_picture *picture) {
    const wf_scene *scene = picture->scene;
    bounds box = nothing;
    for (size_t i = 0; i < scene->line_count; i++) {
        take_in_line(&box, picture, &scene->lines[i]);
    }
    for (size_t i = 0; i < scene->mark_count; i++) {
        take_in_node(&box, picture, scene->marks[i].node);
    }
    for (size_t i = 0; i < scene->population_count; i++) {
        take_in_node(&box, picture, scene->population[i].node);
    }
    take_in_layers(&box, picture);
    return box;
}

/* The length of a unit of x, in units of y. */
static double squeeze_of(const wf_picture *picture, bounds box) {
    return picture->info.lonlat ? fmax(0.01, cos((box.y.low + box.y.high) * M_PI / 360)) : 1;
}

static wf_xy extent_of(bounds box, double squeeze) {
    return (wf_xy){(box.x.high - box.x.low) * squeeze, box.y.high - box.y.low};
}

/* A range of this length round another, moved and cut so as to stay within the whole. */
static wf_range window_round(wf_range inner, double length, wf_range whole) {
    double low = fmax(whole.low, fmin((inner.low + inner.high - length) / 2, whole.high - length));
    return (wf_range){low, fmin(low + length, whole.high)};
}

static bounds close_up(const wf_picture *picture, bounds whole) {
    bounds result = whole_result(picture);
    if (result.x.low > result.x.high) {
        return whole;
    }
    double squeeze = squeeze_of(picture, result);
    wf_xy all = extent_of(whole, squeeze);
    wf_xy part = extent_of(result, squeeze);
    double spacing = sqrt(all.x * all.y / (double)picture->info.node_count);
    double longer = fmax(close_up_room * fmax(part.x, part.y), least_nodes_across * spacing);
    if (longer == 0 || longer > widest_close_up * fmax(all.x, all.y)) {
        return whole;
    }
    double width = fmax(close_up_room * part.x, part.x >= part.y ? longer : least_aspect * longer);
    double height = fmax(close_up_room * part.y, part.x < part.y ? longer : least_aspect * longer);
    return (bounds){window_round(result.x, width / squeeze, whole.x),
                    window_round(result.y, height, whole.y)};
}

wf_status wf_frame_graph(wf_picture *picture, wf_error *error) {
    bounds box = whole_map(picture);
    if (fmax(box.x.high - box.x.low, box.y.high - box.y.low) > WF_MAX_COST * 4) {
        return wf_fail(error, WF_TOO_LARGE, "the coordinates lie too far apart to be drawn");
    }
    if (picture->as_streets && picture->scene->close_up) {
        box = close_up(picture, box);
    }
    double squeeze = squeeze_of(picture, box);
    wf_xy extent = extent_of(box, squeeze);
    double longer = fmax(extent.x, extent.y);
    int suitable = picture->info.node_count <= 200 ? 640 : 1200;
    int size = picture->scene->size ? picture->scene->size : suitable;
    double inset = inset_share * size;
    double pixels = longer >= WF_MIN_COST ? (size - 2 * inset) / longer : 1;
    picture->width = (int)fmax(1, round(extent.x * pixels + 2 * inset));
    picture->height = (int)fmax(1, round(extent.y * pixels + 2 * inset));
    picture->scale = (wf_xy){pixels * squeeze, -pixels};
    picture->origin = (wf_xy){box.x.low - inset / picture->scale.x, box.y.high + inset / pixels};
    return WF_OK;
}
