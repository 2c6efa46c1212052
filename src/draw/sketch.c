/* The usual picture of routes and fields, and the parts of any answer's: its marks, labels, lines,
 * layers and title. */
#include "draw/sketch.h"

#include "base/error.h"
#include "base/memory.h"
#include "io/frame.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

enum { MOST_NAMED = 100 };     /* sources that show names of their own */
enum { MOST_FEATURES = 1000 }; /* on a grid, more than these are drawn as one region */

/* A turned grid stays turned, but is never shown as its mirror image. */
static void put_north_up(wf_scene *scene, const wf_frame *frame) {
    const double *t = frame->transform;
    bool mirrored = t[1] * t[5] > t[2] * t[4];
    scene->east_left = t[1] < 0 && !wf_frame_is_turned(frame);
    scene->south_up = mirrored != scene->east_left;
}

/* OpenStreetMap's licence asks for this on whatever is made of its data. */
static const char *credit_for(const char *format) {
    return format && strcmp(format, "osm") == 0 ? "© OpenStreetMap contributors" : NULL;
}

wf_status wf_sketch_create(const wf_dataset *dataset, const wf_map *map, wf_sketch **sketch,
                           wf_error *error) {
    *sketch = wf_allocate_zeroed(1, sizeof **sketch);
    if (!*sketch) {
        return wf_no_memory(error);
    }
    const wf_map *own = wf_dataset_map(dataset);
    wf_dataset_info info = wf_dataset_describe(dataset);
    bool placed = info.frame && info.coords != WF_COORDS_CELL;
    (*sketch)->dataset = dataset;
    (*sketch)->scene = (wf_scene){.map = map ? map : own,
                                  .source = map && map != own ? own : NULL,
                                  .unit = placed ? wf_length_unit(dataset) : NULL,
                                  .seconds = info.seconds,
                                  .no_data = dataset->no_data,
                                  .dataset = dataset,
                                  .credit = credit_for(info.format)};
    if (wf_is_drawn_as_streets(&(*sketch)->scene)) { /* a diagram's lengths may mean nothing */
        (*sketch)->scene.unit = dataset->metres == 1 ? "m" : "map units";
    }
    if (placed) {
        put_north_up(&(*sketch)->scene, info.frame);
    }
    return WF_OK;
}

void wf_sketch_free(wf_sketch *sketch) {
    if (sketch) {
        for (size_t i = 0; i < sketch->scene.mark_count; i++) {
            wf_free(sketch->labels[i]);
        }
        wf_free((void *)sketch->labels);
        wf_free(sketch->marks);
        wf_free(sketch->regions);
        wf_free(sketch->lines);
        wf_free(sketch->catchments);
        wf_free(sketch->costs);
        wf_free(sketch->population);
        wf_free(sketch->gauges);
        wf_free(sketch->gauge_names);
        wf_routes_free(sketch->trips, sketch->trip_count);
        wf_free(sketch);
    }
}

wf_scene *wf_sketch_scene(wf_sketch *sketch) {
    return &sketch->scene;
}

/* ---- Parts. Each is false when memory runs out. ---- */

static bool is_shown_barn(const wf_sketch *sketch, wf_node node) {
    for (size_t i = 0; sketch->shown_barns && i < sketch->shown_barns->count; i++) {
        if (sketch->shown_barns->nodes[i] == node) {
            return true;
        }
    }
    return false;
}

bool wf_sketch_mark(wf_sketch *sketch, wf_mark mark, const char *label) {
    /* A barn that is shown would hide the mark, which the legend would list all the same. */
    bool hidden =
        mark.kind != WF_MARK_BARN && !wf_is_farm(mark.kind) && is_shown_barn(sketch, mark.node);
    if (hidden || mark.node == WF_NO_NODE) {
        return true;
    }
    wf_scene *scene = &sketch->scene;
    size_t index = scene->mark_count;
    bool room = wf_reserve(sketch->marks, sketch->mark_capacity, index + 1) &&
                wf_reserve(sketch->labels, sketch->label_capacity, index + 1);
    scene->marks = sketch->marks;
    if (label || scene->labels) {
        scene->labels = (const char *const *)sketch->labels;
    }
    if (!room) {
        return false;
    }
    size_t size = label ? strlen(label) + 1 : 0;
    char *copy = label ? wf_allocate(size, 1) : NULL;
    if (label && !copy) {
        return false;
    }
    sketch->marks[index] = mark;
    sketch->labels[index] = label ? memcpy(copy, label, size) : NULL;
    scene->mark_count++;
    return true;
}

/* NULL on a grid, whose cells have no names, and on streets, where those of nodes tell nothing. */
static const char *node_id(const wf_sketch *sketch, wf_node node, wf_point_buffer *buffer) {
    wf_map_info info = wf_map_describe(sketch->scene.map);
    if (info.kind == WF_GRID || node >= info.node_count || sketch->dataset->streets) {
        return NULL;
    }
    return wf_node_id(sketch->dataset, node, buffer);
}

/* A start, goal or source, as one of `count`. */
static bool add_end(wf_sketch *sketch, wf_node node, wf_mark_kind kind, size_t count) {
    wf_point_buffer buffer;
    const char *label = count <= WF_MOST_LABELLED ? node_id(sketch, node, &buffer) : NULL;
    return wf_sketch_mark(sketch, (wf_mark){node, kind, 0}, label);
}

bool wf_are_own_ids(const char *const *ids, size_t count) {
    for (size_t i = 0; ids && i < count; i++) {
        if (strcmp(ids[i], wf_number_text((double)i + 1).text) != 0) {
            return true;
        }
    }
    return false;
}

bool wf_sketch_farm(wf_sketch *sketch, wf_mark farm, const char *const *ids, size_t index,
                    size_t count) {
    if (count > WF_MOST_LABELLED) {
        return wf_sketch_mark(sketch, farm, NULL);
    }
    wf_point_buffer buffer;
    const char *label =
        wf_are_own_ids(ids, count) ? ids[index] : node_id(sketch, farm.node, &buffer);
    return wf_sketch_mark(sketch, farm, label);
}

bool wf_sketch_inhabitant(wf_sketch *sketch, wf_mark farm) {
    wf_scene *scene = &sketch->scene;
    if (!wf_reserve(sketch->population, sketch->population_capacity, scene->population_count + 1)) {
        return false;
    }
    sketch->population[scene->population_count++] = farm;
    scene->population = sketch->population;
    return true;
}

const char *wf_barn_name(const wf_sketch *sketch, wf_node node, const char *word, size_t number,
                         wf_point_buffer *buffer) {
    const char *id = node_id(sketch, node, buffer);
    if (id) {
        return id;
    }
    (void)snprintf(buffer->text, sizeof buffer->text, "%s %zu", word, number);
    return buffer->text;
}

static bool add_region(wf_sketch *sketch, wf_region region) {
    if (!wf_reserve(sketch->regions, sketch->region_capacity, sketch->scene.region_count + 1)) {
        return false;
    }
    sketch->regions[sketch->scene.region_count++] = region;
    sketch->scene.regions = sketch->regions;
    return true;
}

static bool add_line(wf_sketch *sketch, wf_line line) {
    if (!wf_reserve(sketch->lines, sketch->line_capacity, sketch->scene.line_count + 1)) {
        return false;
    }
    sketch->lines[sketch->scene.line_count++] = line;
    sketch->scene.lines = sketch->lines;
    return true;
}

void wf_sketch_title(wf_sketch *sketch, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(sketch->title, sizeof sketch->title, format, arguments);
    va_end(arguments);
    sketch->scene.title = sketch->title;
}

static wf_short_text cost_text(const wf_sketch *sketch, double cost) {
    return wf_cost_text(cost, sketch->scene.seconds);
}

wf_status wf_sketch_compute(const wf_sketch *sketch, const wf_sources *sources,
                            wf_direction direction, wf_field **field, wf_error *error) {
    wf_field_options options = wf_field_defaults();
    options.direction = direction;
    options.start_costs = sources->start_costs;
    WF_TRY(wf_field_create(sketch->scene.map, field, error));
    wf_status status = WF_OK;
    if (sources->count > 0) {
        status = wf_field_compute(*field, sources->nodes, sources->count, &options, error);
    }
    return wf_failed(status) ? status : WF_OK;
}

wf_status wf_sketch_costs(const wf_sketch *sketch, const wf_sources *sources,
                          wf_direction direction, double *costs, wf_error *error) {
    wf_field *field = NULL;
    wf_status status = wf_sketch_compute(sketch, sources, direction, &field, error);
    if (status == WF_OK) {
        wf_field_distances(field, costs);
    }
    wf_field_free(field);
    return status;
}

/* ---- Answers ---- */

wf_status wf_sketch_places(wf_sketch *sketch, const wf_places *farms, const wf_places *barns,
                           wf_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && farms && i < farms->count; i++) {
        wf_mark farm = {farms->nodes[i], WF_MARK_FARM, farms->weights[i]};
        ok = farms->population ? wf_sketch_inhabitant(sketch, farm)
                               : wf_sketch_farm(sketch, farm, farms->ids, i, farms->count);
    }
    bool named = barns && wf_are_own_ids(barns->ids, barns->count);
    for (size_t i = 0; ok && barns && i < barns->count; i++) {
        wf_mark barn = {barns->nodes[i], WF_MARK_BARN, 0};
        wf_point_buffer buffer;
        ok = wf_sketch_mark(sketch, barn,
                            named ? barns->ids[i]
                                  : wf_barn_name(sketch, barn.node, "barn", i + 1, &buffer));
    }
    sketch->shown_barns = barns;
    return ok ? WF_OK : wf_no_memory(error);
}

wf_status wf_sketch_line(wf_sketch *sketch, wf_line line, wf_error *error) {
    return add_line(sketch, line) ? WF_OK : wf_no_memory(error);
}

wf_status wf_sketch_route(wf_sketch *sketch, const wf_route *route, const wf_node *goals,
                          size_t goal_count, wf_error *error) {
    bool ok = add_line(sketch, (wf_line){route->nodes, route->count, WF_LINE_ROUTE}) &&
              add_end(sketch, route->start, WF_MARK_START, 1) &&
              add_end(sketch, route->goal, WF_MARK_GOAL, 1);
    for (size_t i = 0; ok && i < goal_count; i++) {
        ok = i == route->goal_index || add_end(sketch, goals[i], WF_MARK_GOAL, goal_count);
    }
    sketch->scene.close_up = true;
    if (route->count == 0) {
        wf_sketch_title(sketch, "No route");
    } else {
        wf_sketch_title(sketch, "%s of %s%s", route->status == WF_OK ? "Route" : "Partial route",
                        sketch->scene.seconds ? "" : "cost ", cost_text(sketch, route->cost).text);
    }
    return ok ? WF_OK : wf_no_memory(error);
}

wf_status wf_sketch_routes(wf_sketch *sketch, const wf_route *routes, size_t count,
                           wf_error *error) {
    size_t found = 0;
    bool ok = true;
    for (const wf_route *route = routes; ok && route < routes + count; route++) {
        ok = add_line(sketch, (wf_line){route->nodes, route->count, WF_LINE_TRIP}) &&
             add_end(sketch, route->start, WF_MARK_START, count) &&
             add_end(sketch, route->goal, WF_MARK_GOAL, count);
        found += route->count > 0;
    }
    sketch->scene.close_up = true;
    wf_sketch_title(sketch, "%zu route%s", found, wf_plural(found));
    return ok ? WF_OK : wf_no_memory(error);
}

static size_t count_features(const wf_sources *all) {
    return all->features ? all->feature_count : all->count;
}

/* A network's shortest pieces cover one cell each, but are no more points than the others are. */
static bool is_drawn_as_cells(const wf_sketch *sketch, const wf_sources *all, size_t node_count) {
    size_t features = count_features(all);
    bool network = features > WF_MOST_LABELLED && all->count > 2 * features;
    return (node_count > 1 || network) && wf_map_describe(sketch->scene.map).kind == WF_GRID;
}

/* One feature of `all`. On a graph each of its nodes is a mark, and the first has the label. */
static bool add_feature(wf_sketch *sketch, const wf_sources *all, wf_region feature) {
    if (is_drawn_as_cells(sketch, all, feature.count)) {
        return add_region(sketch, feature);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < feature.count; i++) {
        wf_mark mark = {feature.nodes[i], feature.kind, 0};
        ok = feature.label ? wf_sketch_mark(sketch, mark, i == 0 ? feature.label : NULL)
                           : add_end(sketch, mark.node, mark.kind, all->count);
    }
    return ok;
}

static bool add_features(wf_sketch *sketch, const wf_sources *all, wf_mark_kind kind) {
    size_t count = count_features(all);
    if (count > MOST_FEATURES) {
        return add_feature(sketch, all, (wf_region){all->nodes, all->count, kind, NULL});
    }
    const char **names = count <= MOST_NAMED && wf_are_own_ids(all->ids, count) ? all->ids : NULL;
    bool ok = true;
    for (size_t first = 0, end = 1; ok && first < all->count; first = end++) {
        size_t index = all->features ? all->features[first] : first;
        while (all->features && end < all->count && all->features[end] == index) {
            end++;
        }
        wf_region feature = {all->nodes + first, end - first, kind, names ? names[index] : NULL};
        ok = add_feature(sketch, all, feature);
    }
    return ok;
}

static bool add_field(wf_sketch *sketch, const wf_travel *field) {
    sketch->scene.heat_kind = WF_HEAT_FIELD;
    wf_sketch_title(sketch, "%s %s the %s", sketch->scene.seconds ? "Travel time" : "Cost",
                    field->direction == WF_TO ? "to" : "from",
                    count_features(field->sources) == 1 ? "source" : "nearest source");
    return add_features(sketch, field->sources, WF_MARK_SOURCE);
}

static bool add_corridor(wf_sketch *sketch, const wf_travel *corridor) {
    wf_range costs = {INFINITY, -INFINITY};
    size_t count = wf_map_describe(sketch->scene.map).node_count;
    for (size_t node = 0; node < count; node++) {
        wf_widen(&costs, corridor->costs[node]);
    }
    sketch->scene.heat_kind = WF_HEAT_CORRIDOR;
    if (isinf(costs.low)) {
        wf_sketch_title(sketch, "No route");
    } else {
        wf_sketch_title(sketch, "Corridor: the best route %s %s",
                        sketch->scene.seconds ? "takes" : "costs",
                        cost_text(sketch, costs.low).text);
    }
    bool back = corridor->direction == WF_TO;
    return add_features(sketch, corridor->sources, back ? WF_MARK_GOAL : WF_MARK_START) &&
           add_features(sketch, corridor->targets, back ? WF_MARK_START : WF_MARK_GOAL);
}

static void add_reach(wf_sketch *sketch, const wf_travel *travel) {
    wf_scene *scene = &sketch->scene;
    scene->max_cost = travel->max_cost;
    if (!travel->targets) {
        scene->reach = wf_reach_of(travel->costs, travel->direction);
    } else if (travel->reach.from && travel->reach.to) {
        scene->reach = travel->reach;
    } else {
        scene->reach = (wf_reach){0};
    }
}

wf_status wf_sketch_travel(wf_sketch *sketch, const wf_travel *travel, wf_error *error) {
    if (!travel->costs || !travel->sources) {
        return wf_fail(error, WF_INVALID, "a sketch of travel needs costs and sources");
    }
    if (travel->level_count > 0) {
        WF_TRY(wf_levels_check(travel->levels, travel->level_count, error));
    }
    add_reach(sketch, travel);
    sketch->scene.close_up = true;
    sketch->scene.heat = travel->costs;
    sketch->scene.levels = travel->levels;
    sketch->scene.level_count = travel->level_count;
    bool ok = travel->targets ? add_corridor(sketch, travel) : add_field(sketch, travel);
    return ok ? WF_OK : wf_no_memory(error);
}

wf_status wf_sketch_field(wf_sketch *sketch, const double *costs, const wf_node *sources,
                          size_t source_count, wf_direction direction, wf_error *error) {
    wf_sources places = {.count = source_count, .nodes = (wf_node *)sources};
    wf_travel travel = {.costs = costs, .sources = &places, .direction = direction};
    return wf_sketch_travel(sketch, &travel, error);
}
