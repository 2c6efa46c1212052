/* Checks a scene, lays out its picture and has the parts paint it. */
#include "base/error.h"
#include "draw/picture.h"

/* In pens. */
static const double margin = 20;
static const double title_size = 18;
static const double title_row = 30;
static const double axis_row = 14;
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

static wf_status check_marks(const wf_mark *marks, size_t count, size_t node_count,
                             wf_error *error) {
    for (size_t i = 0; i < count; i++) {
        if ((unsigned)marks[i].kind >= WF_MARK_KINDS) {
            return wf_fail(error, WF_INVALID, "mark %zu is of no known kind", i);
        }
        WF_TRY(check_nodes(&marks[i].node, 1, node_count, error));
    }
    return WF_OK;
}

static wf_status check_population(const wf_scene *scene, size_t node_count, wf_error *error) {
    WF_TRY(check_marks(scene->population, scene->population_count, node_count, error));
    for (size_t i = 0; i < scene->population_count; i++) {
        const wf_mark *farm = &scene->population[i];
        if (!wf_is_farm(farm->kind) || !(farm->weight >= 0 && farm->weight <= WF_MAX_COST)) {
            return wf_fail(error, WF_INVALID,
                           "entry %zu of the population must be a farm of weight 0 to %g", i,
                           WF_MAX_COST);
        }
    }
    return WF_OK;
}

static wf_status check_gauges(const wf_scene *scene, size_t node_count, wf_error *error) {
    for (size_t i = 0; i < scene->gauge_count; i++) {
        const wf_gauge *gauge = &scene->gauges[i];
        if (!(gauge->load >= 0 && gauge->load < INFINITY && gauge->capacity >= 0)) {
            return wf_fail(error, WF_INVALID, "gauge %zu needs a load and a capacity of 0 or more",
                           i);
        }
        WF_TRY(check_nodes(&gauge->node, 1, node_count, error));
    }
    return WF_OK;
}

static wf_status check_regions(const wf_scene *scene, wf_error *error) {
    wf_map_info info = wf_map_describe(scene->map);
    if (scene->region_count > 0 && info.kind != WF_GRID) {
        return wf_fail(error, WF_INVALID, "regions need a grid");
    }
    for (size_t i = 0; i < scene->region_count; i++) {
        const wf_region *region = &scene->regions[i];
        if ((unsigned)region->kind >= WF_MARK_KINDS) {
            return wf_fail(error, WF_INVALID, "region %zu is of no known kind", i);
        }
        WF_TRY(check_nodes(region->nodes, region->count, info.node_count, error));
    }
    return WF_OK;
}

static bool has_edges_of(const wf_map *map, const wf_dataset *dataset) {
    const wf_map *own = wf_dataset_map(dataset);
    return wf_map_describe(map).edge_count == wf_map_describe(own).edge_count &&
           !wf_graph_positions(map) == !wf_graph_positions(own);
}

static wf_status check_layers(const wf_scene *scene, wf_error *error) {
    bool grid = wf_map_describe(scene->map).kind == WF_GRID;
    if ((scene->south_up || scene->east_left) && !(grid && scene->unit)) {
        return wf_fail(error, WF_INVALID, "only a grid with a unit can be mirrored");
    }
    if (scene->no_data && !grid) {
        return wf_fail(error, WF_INVALID, "no_data needs a grid");
    }
    if (scene->dataset && !has_edges_of(scene->map, scene->dataset)) {
        return wf_fail(error, WF_INVALID, "the scene's dataset is not that of its map");
    }
    if ((unsigned)scene->heat_kind > WF_HEAT_COVERAGE) {
        return wf_fail(error, WF_INVALID, "the heat is of no known kind");
    }
    if (scene->level_count == 0) {
        return WF_OK;
    }
    return scene->heat ? wf_levels_check(scene->levels, scene->level_count, error)
                       : wf_fail(error, WF_INVALID, "levels need heat");
}

static wf_status check_scene(const wf_scene *scene, wf_error *error) {
    if (!scene->map) {
        return wf_fail(error, WF_INVALID, "a scene needs a map");
    }
    WF_TRY(wf_check_picture_size(scene->size, error));
    WF_TRY(check_layers(scene, error));
    WF_TRY(check_regions(scene, error));
    size_t nodes = wf_map_describe(scene->map).node_count;
    wf_status status = WF_OK;
    for (size_t i = 0; i < scene->line_count && status == WF_OK; i++) {
        if ((unsigned)scene->lines[i].kind >= WF_LINE_KINDS) {
            return wf_fail(error, WF_INVALID, "line %zu is of no known kind", i);
        }
        status = check_nodes(scene->lines[i].nodes, scene->lines[i].count, nodes, error);
    }
    WF_TRY(status);
    WF_TRY(check_marks(scene->marks, scene->mark_count, nodes, error));
    WF_TRY(check_population(scene, nodes, error));
    return check_gauges(scene, nodes, error);
}

static bool has_axes(const wf_picture *picture) {
    return picture->info.kind == WF_GRID && !picture->scene->unit;
}

static wf_lettering title_lettering(const wf_picture *picture) {
    return (wf_lettering){.text = picture->scene->title,
                          .size = title_size * picture->pen,
                          .colour = WF_INK,
                          .widest = widest_title * picture->pen};
}

/* Notes what the scene holds, and sizes the frame. */
static wf_status survey(wf_picture *picture, wf_error *error) {
    const wf_scene *scene = picture->scene;
    picture->info = wf_map_describe(scene->map);
    picture->heat = picture->cost = picture->farm_weights = (wf_range){INFINITY, -INFINITY};
    for (size_t node = 0; scene->heat && node < picture->info.node_count; node++) {
        wf_widen(&picture->heat, scene->heat[node]);
        if (isfinite(scene->heat[node])) {
            picture->reached++;
        } else if (!picture->has_unreached) {
            picture->has_unreached = isfinite(wf_map_cost(scene->map, (wf_node)node));
        }
    }
    wf_survey_marks(picture);
    picture->ground = WF_GROUND;
    WF_TRY(picture->info.kind == WF_GRID ? wf_measure_grid(picture, error)
                                         : wf_measure_graph(picture, error));
    wf_survey_population(picture);
    wf_survey_bands(picture);
    return picture->network ? wf_survey_strands(picture, error) : WF_OK;
}

/* Places the frame and starts a blank page. Returns the width that the legend may take. */
static int lay_out(wf_picture *picture) {
    double pen = fmax(1, fmax(picture->width, picture->height) / 1000.0);
    double cell = picture->info.kind == WF_GRID ? fmin(picture->scale.x, picture->scale.y) : 0;
    picture->pen = pen;
    picture->zoom = fmax(pen, fmin(cell / 32, 1.8 * pen));

    double left = margin * pen;
    double top = margin * pen;
    int width = (int)fmax(picture->width, least_width * pen);
    if (picture->scene->title) {
        top += title_row * pen;
        width = (int)fmax(width, wf_text_width(picture, title_lettering(picture)));
    }
    if (has_axes(picture)) {
        top += axis_row * pen;
        left = left / 2 + fmax(left, wf_axis_width(picture));
    }
    picture->left = (int)left;
    picture->top = (int)top;

    int page_width = picture->left + width + (int)(margin * pen);
    int page_height = wf_paint_legend(picture, width); /* only measures: the page has no size */
    picture->cairo->set_size(picture->page, page_width, page_height);
    wf_paint_box(picture, (wf_area){0, 0, page_width, page_height}, WF_PAPER);
    return width;
}

static wf_status paint(wf_picture *picture, const void *subject, wf_error *error) {
    (void)subject; /* the picture has it */
    int legend_width = lay_out(picture);
    if (picture->scene->title) {
        wf_paint_text(picture, (wf_xy){picture->left, (margin + 6) * picture->pen},
                      title_lettering(picture));
    }
    if (has_axes(picture)) {
        wf_paint_axes(picture);
    }
    wf_paint_legend(picture, legend_width);

    wf_paint_box(picture, wf_frame_area(picture, 1), WF_FAINT_INK);
    WF_TRY(picture->network ? wf_paint_graph(picture, error) : wf_paint_grid(picture, error));
    WF_TRY(wf_paint_population(picture, error));
    wf_paint_lines(picture);
    wf_paint_marks(picture);
    wf_paint_gauges(picture);
    return wf_paint_labels(picture, error);
}

wf_status wf_draw_as(const wf_scene *scene, wf_picture_format format, uint8_t **bytes, size_t *size,
                     wf_error *error) {
    *bytes = NULL;
    *size = 0;
    WF_TRY(check_scene(scene, error));
    wf_scene shown = *scene;
    shown.title = scene->title && *scene->title ? scene->title : NULL;
    wf_picture picture = {.scene = &shown};
    wf_status status = survey(&picture, error);
    if (status == WF_OK) {
        status = wf_render(&picture, paint, &shown, format, bytes, size, error);
    }
    wf_network_free(picture.network);
    return status;
}

wf_status wf_draw_to_memory(const wf_scene *scene, uint8_t **png, size_t *size, wf_error *error) {
    return wf_draw_as(scene, WF_PICTURE_PNG, png, size, error);
}

wf_status wf_draw_to_file(const wf_scene *scene, const char *path, wf_error *error) {
    wf_picture_format format = WF_PICTURE_PNG;
    uint8_t *bytes = NULL;
    size_t size = 0;
    WF_TRY(wf_picture_check(path, &format, error));
    WF_TRY(wf_draw_as(scene, format, &bytes, &size, error));
    return wf_save_picture(path, bytes, size, error);
}
