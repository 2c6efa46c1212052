/* The usual picture of each kind of answer: its marks, labels, lines, layers and title. */
#include <wayfield/draw.h>

#include "base/error.h"
#include "base/memory.h"
#include "draw/picture.h"
#include "io/frame.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

enum { MOST_DRAWN_TRIPS = 2000 }; /* more would hide the catchments */
enum { MOST_LABELLED = 30 };      /* marks of one kind, other than barns; more would hide the map */
enum { MOST_NAMED = 100 };        /* the same for sources that have names of their own */
enum { MOST_FEATURES = 1000 };    /* on a grid, more than these are drawn as one region */

struct wf_sketch {
    wf_scene scene;
    const wf_dataset *dataset;
    wf_mark *marks;
    size_t mark_capacity;
    char **labels; /* copies, for each mark */
    size_t label_capacity;
    const char *const *farm_ids; /* of the siting */
    const char *const *barn_ids;
    const char *const *new_ids;
    const double *levels;
    size_t level_count;
    wf_region *regions;
    size_t region_capacity;
    wf_line *lines;
    size_t line_capacity;
    const wf_places *shown_barns;
    uint32_t *catchments;
    wf_route *trips;
    size_t trip_count;
    char title[128];
};

/* A turned grid stays turned, but is never shown as its mirror image. */
static void put_north_up(wf_scene *scene, const wf_frame *frame) {
    const double *t = frame->transform;
    bool mirrored = t[1] * t[5] > t[2] * t[4];
    scene->east_left = t[1] < 0 && !wf_frame_is_turned(frame);
    scene->south_up = mirrored != scene->east_left;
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
                                  .no_data = dataset->no_data};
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
        wf_routes_free(sketch->trips, sketch->trip_count);
        wf_free(sketch);
    }
}

wf_scene *wf_sketch_scene(wf_sketch *sketch) {
    return &sketch->scene;
}

void wf_sketch_ids(wf_sketch *sketch, const char *const *farms, const char *const *barns) {
    sketch->farm_ids = farms;
    sketch->barn_ids = barns;
}

void wf_sketch_new_ids(wf_sketch *sketch, const char *const *barns) {
    sketch->new_ids = barns;
}

wf_status wf_sketch_levels(wf_sketch *sketch, const double *levels, size_t count, wf_error *error) {
    if (count > 0) {
        WF_TRY(wf_levels_check(levels, count, error));
    }
    sketch->levels = levels;
    sketch->level_count = count;
    return WF_OK;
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

/* `label` may be NULL. */
static bool add_mark(wf_sketch *sketch, wf_mark mark, const char *label) {
    /* A barn that is shown would hide the mark, which the legend would list all the same. */
    bool hidden =
        mark.kind != WF_MARK_BARN && mark.kind != WF_MARK_FARM && is_shown_barn(sketch, mark.node);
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

/* NULL on a grid, whose cells have no names. */
static const char *node_id(const wf_sketch *sketch, wf_node node, wf_point_buffer *buffer) {
    wf_map_info info = wf_map_describe(sketch->scene.map);
    if (info.kind == WF_GRID || node >= info.node_count) {
        return NULL;
    }
    return wf_node_id(sketch->dataset, node, buffer);
}

/* A start, goal or source, as one of `count`. */
static bool add_end(wf_sketch *sketch, wf_node node, wf_mark_kind kind, size_t count) {
    wf_point_buffer buffer;
    const char *label = count <= MOST_LABELLED ? node_id(sketch, node, &buffer) : NULL;
    return add_mark(sketch, (wf_mark){node, kind, 0}, label);
}

/* The readers number the rows of a file that has no ids. */
static bool are_own_ids(const char *const *ids, size_t count) {
    for (size_t i = 0; ids && i < count; i++) {
        if (strcmp(ids[i], wf_number_text((double)i + 1).text) != 0) {
            return true;
        }
    }
    return false;
}

/* Farm number `index` of `count`, whose `ids` may be NULL. */
static bool add_farm(wf_sketch *sketch, wf_mark farm, const char *const *ids, size_t index,
                     size_t count) {
    if (count > MOST_LABELLED) {
        return add_mark(sketch, farm, NULL);
    }
    wf_point_buffer buffer;
    const char *label = are_own_ids(ids, count) ? ids[index] : node_id(sketch, farm.node, &buffer);
    return add_mark(sketch, farm, label);
}

/* Without an `id`, it goes by its node's, or else by a word and a number. */
static bool add_barn(wf_sketch *sketch, wf_mark barn, const char *id, const char *word,
                     size_t number) {
    wf_point_buffer buffer;
    const char *label = id ? id : node_id(sketch, barn.node, &buffer);
    if (!label) {
        (void)snprintf(buffer.text, sizeof buffer.text, "%s %zu", word, number);
        label = buffer.text;
    }
    return add_mark(sketch, barn, label);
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

__attribute__((format(printf, 2, 3))) static void set_title(wf_sketch *sketch, const char *format,
                                                            ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(sketch->title, sizeof sketch->title, format, arguments);
    va_end(arguments);
    sketch->scene.title = sketch->title;
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static wf_short_text cost_text(const wf_sketch *sketch, double cost) {
    return wf_cost_text(cost, sketch->scene.seconds);
}

/* ---- Answers ---- */

wf_status wf_sketch_places(wf_sketch *sketch, const wf_places *farms, const wf_places *barns,
                           wf_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && farms && i < farms->count; i++) {
        wf_mark farm = {farms->nodes[i], WF_MARK_FARM, farms->weights[i]};
        ok = add_farm(sketch, farm, farms->ids, i, farms->count);
    }
    bool named = barns && are_own_ids(barns->ids, barns->count);
    for (size_t i = 0; ok && barns && i < barns->count; i++) {
        wf_mark barn = {barns->nodes[i], WF_MARK_BARN, 0};
        ok = add_barn(sketch, barn, named ? barns->ids[i] : NULL, "barn", i + 1);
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
    if (route->count == 0) {
        set_title(sketch, "No route");
    } else {
        set_title(sketch, "%s of %s%s", route->status == WF_OK ? "Route" : "Partial route",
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
    set_title(sketch, "%zu route%s", found, plural(found));
    return ok ? WF_OK : wf_no_memory(error);
}

static size_t count_features(const wf_sources *all) {
    return all->features ? all->feature_count : all->count;
}

/* A network's shortest pieces cover one cell each, but are no more points than the others are. */
static bool is_drawn_as_cells(const wf_sketch *sketch, const wf_sources *all, size_t node_count) {
    size_t features = count_features(all);
    bool network = features > MOST_LABELLED && all->count > 2 * features;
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
        ok = feature.label ? add_mark(sketch, mark, i == 0 ? feature.label : NULL)
                           : add_end(sketch, mark.node, mark.kind, all->count);
    }
    return ok;
}

static bool add_features(wf_sketch *sketch, const wf_sources *all, wf_mark_kind kind) {
    size_t count = count_features(all);
    if (count > MOST_FEATURES) {
        return add_feature(sketch, all, (wf_region){all->nodes, all->count, kind, NULL});
    }
    const char **names = count <= MOST_NAMED && are_own_ids(all->ids, count) ? all->ids : NULL;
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
    set_title(sketch, "%s %s the %s", sketch->scene.seconds ? "Travel time" : "Cost",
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
        set_title(sketch, "No route");
    } else {
        set_title(sketch, "Corridor: the best route %s %s",
                  sketch->scene.seconds ? "takes" : "costs", cost_text(sketch, costs.low).text);
    }
    bool back = corridor->direction == WF_TO;
    return add_features(sketch, corridor->sources, back ? WF_MARK_GOAL : WF_MARK_START) &&
           add_features(sketch, corridor->targets, back ? WF_MARK_START : WF_MARK_GOAL);
}

wf_status wf_sketch_travel(wf_sketch *sketch, const wf_travel *travel, wf_error *error) {
    if (!travel->costs || !travel->sources) {
        return wf_fail(error, WF_INVALID, "a sketch of travel needs costs and sources");
    }
    if (travel->level_count > 0) {
        WF_TRY(wf_levels_check(travel->levels, travel->level_count, error));
    }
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

/* Where every place of a grid or a network is a farm, marks and trips would hide all else. */
static bool shows_farms(const wf_map *map, const wf_siting *siting) {
    wf_map_info info = wf_map_describe(map);
    size_t open = 0;
    for (wf_node node = 0; node < info.node_count && open <= siting->farm_count; node++) {
        open += wf_map_cost(map, node) < INFINITY;
    }
    return info.kind == WF_POINTS || open != siting->farm_count;
}

static bool add_sites(wf_sketch *sketch, const wf_siting *siting) {
    bool named = are_own_ids(sketch->barn_ids, siting->site_count - siting->new_count);
    bool ok = true;
    for (size_t i = 0; ok && i < siting->site_count; i++) {
        bool existing = i >= siting->new_count;
        wf_mark barn = {siting->sites[i], existing ? WF_MARK_EXISTING_BARN : WF_MARK_BARN, 0};
        const char *id = existing && named ? sketch->barn_ids[i - siting->new_count] : NULL;
        ok = add_barn(sketch, barn, !existing && sketch->new_ids ? sketch->new_ids[i] : id, "site",
                      i);
    }
    return ok;
}

static wf_status add_catchments(wf_sketch *sketch, const wf_siting *siting, wf_error *error) {
    const wf_map *map = sketch->scene.map;
    wf_free(sketch->catchments);
    sketch->scene.catchments = sketch->catchments =
        wf_allocate(wf_map_describe(map).node_count, sizeof *sketch->catchments);
    return sketch->catchments ? wf_siting_catchments(map, siting, sketch->catchments, error)
                              : wf_no_memory(error);
}

static wf_status add_trips(wf_sketch *sketch, const wf_siting *siting, wf_error *error) {
    if (sketch->trips) {
        return wf_fail(error, WF_INVALID, "a sketch shows only one siting");
    }
    sketch->trip_count = siting->farm_count;
    wf_status status = wf_siting_routes(sketch->scene.map, siting, WF_TURNS, &sketch->trips, error);
    for (size_t i = 0; status == WF_OK && i < siting->farm_count; i++) {
        if (siting->farms[i].service == WF_SERVED) {
            wf_line trip = {sketch->trips[i].nodes, sketch->trips[i].count, WF_LINE_TRIP};
            status = wf_sketch_line(sketch, trip, error);
        }
    }
    return status;
}

static double mean_cost(const wf_siting *siting, const double *weights) {
    double total = 0;
    double all_weight = 0;
    for (size_t i = 0; i < siting->farm_count; i++) {
        double weight = weights ? weights[i] : 1;
        if (isfinite(siting->farms[i].cost)) {
            total += weight * siting->farms[i].cost;
            all_weight += weight;
        }
    }
    return all_weight > 0 ? total / all_weight : 0;
}

/* Weight times time is no time that anyone spends, so a sum of times is told as their mean. */
static void title_siting(wf_sketch *sketch, const wf_siting *siting, const double *weights) {
    static const char *const words[][2] = {[WF_SUM] = {"total cost", "mean time"},
                                           [WF_MAX] = {"worst cost", "worst time"},
                                           [WF_COVER] = {"weight covered", "weight covered"},
                                           [WF_FEWEST] = {"opening cost", "opening cost"}};
    bool time = sketch->scene.seconds && !wf_objective_covers(siting->objective);
    double figure =
        time && siting->objective == WF_SUM ? mean_cost(siting, weights) : siting->total;
    set_title(sketch, "%zu barn%s for %zu farm%s: %s %s", siting->site_count,
              plural(siting->site_count), siting->farm_count, plural(siting->farm_count),
              words[siting->objective][time], wf_cost_text(figure, time).text);
}

wf_status wf_sketch_siting(wf_sketch *sketch, const wf_siting *siting, const double *weights,
                           const double *surface, wf_error *error) {
    bool farms = shows_farms(sketch->scene.map, siting);
    bool feasible = siting->total < INFINITY;
    bool ok = true;
    for (size_t i = 0; ok && farms && i < siting->farm_count; i++) {
        wf_mark farm = {siting->farms[i].node, WF_MARK_FARM, weights ? weights[i] : 1};
        ok = add_farm(sketch, farm, sketch->farm_ids, i, siting->farm_count);
    }
    if (ok && feasible) {
        ok = add_sites(sketch, siting);
    }
    if (!ok || !feasible) {
        set_title(sketch, "No siting serves every farm");
        return ok ? WF_OK : wf_no_memory(error);
    }
    title_siting(sketch, siting, weights);
    sketch->scene.heat_kind = siting->objective == WF_COVER ? WF_HEAT_VALUES : WF_HEAT_COSTS;
    sketch->scene.heat = surface;
    sketch->scene.heat_label = "total";
    wf_status status = WF_OK;
    if (siting->site_count > 1 || siting->objective == WF_COVER) {
        status = add_catchments(sketch, siting, error);
    }
    bool trips = farms && siting->farm_count <= MOST_DRAWN_TRIPS;
    return status == WF_OK && trips ? add_trips(sketch, siting, error) : status;
}
