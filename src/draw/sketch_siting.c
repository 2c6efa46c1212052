/* The usual picture of a siting: its farms, its barns, the land that each serves, and a title. */
#include "base/error.h"
#include "base/memory.h"
#include "draw/sketch.h"

#include <stdio.h>
#include <wayfield/field.h>
#include <wayfield/report.h>

/* More farms than this would hide the map with their marks and trips, and so would fewer that fill
 * a grid as a small raster's do. */
enum { MOST_MARKED_FARMS = 2000, MOST_PACKED_FARMS = 200 };
static const double packed_share = 0.25;

/* So few of a population's farms in one plight keep their marks, where dots might miss them. */
enum { MOST_SINGLED_OUT = 100 };

enum { MOST_OUTLINED = 100 }; /* catchments over bands: the lines of more would hide the dots */

typedef enum farm_style {
    MARKED,     /* each has a mark and a trip */
    POPULATION, /* dots, on bands of cost */
    EVERYWHERE, /* every node is a farm like the others, so only the unserved are shown */
} farm_style;

typedef struct study {
    wf_sketch *sketch;
    const wf_siting *siting;
    const double *weights;
    farm_style style;
    size_t counts[WF_MARK_KINDS]; /* of farms */
} study;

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

static bool is_feasible(const wf_siting *siting) {
    return siting->total < INFINITY;
}

static bool has_capacities(const wf_siting *siting) {
    for (size_t i = 0; siting->capacities && siting->loads && i < siting->site_count; i++) {
        if (siting->capacities[i] < INFINITY) {
            return true;
        }
    }
    return false;
}

/* ---- Farms ---- */

static wf_mark_kind kind_of(wf_service service) {
    switch (service) {
    case WF_SERVED:
        return WF_MARK_FARM;
    case WF_UNCOVERED:
        return WF_MARK_UNCOVERED;
    case WF_NO_ROOM:
        return WF_MARK_NO_ROOM;
    case WF_SKIPPED:
        return WF_MARK_SKIPPED;
    case WF_CUT_OFF:
    case WF_ON_WALL:
        break;
    }
    return WF_MARK_CUT_OFF;
}

static wf_mark farm_mark(const study *job, size_t i) {
    const wf_assignment *farm = &job->siting->farms[i];
    return (wf_mark){farm->node, kind_of(farm->service), job->weights ? job->weights[i] : 1};
}

static bool weigh_alike(const double *weights, size_t count) {
    for (size_t i = 1; weights && i < count; i++) {
        if (weights[i] != weights[0]) {
            return false;
        }
    }
    return true;
}

static farm_style choose_style(const wf_map *map, size_t farms, const double *weights) {
    wf_map_info info = wf_map_describe(map);
    if (info.kind == WF_POINTS && farms <= MOST_MARKED_FARMS) {
        return MARKED;
    }
    size_t open = 0;
    for (wf_node node = 0; node < info.node_count && packed_share * (double)open <= (double)farms;
         node++) {
        open += wf_map_cost(map, node) < INFINITY;
    }
    bool packed = info.kind == WF_GRID && packed_share * (double)open <= (double)farms;
    bool many = farms > (packed ? MOST_PACKED_FARMS : MOST_MARKED_FARMS);
    if (open == farms && (!many || weigh_alike(weights, farms))) {
        return EVERYWHERE;
    }
    return many ? POPULATION : MARKED;
}

static bool is_marked(const study *job, wf_mark_kind kind) {
    if (kind == WF_MARK_FARM) {
        return job->style == MARKED;
    }
    return job->style == MARKED || job->counts[kind] <= MOST_SINGLED_OUT;
}

static bool add_farms(const study *job) {
    wf_sketch *sketch = job->sketch;
    size_t count = job->siting->farm_count;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        wf_mark farm = farm_mark(job, i);
        if (is_marked(job, farm.kind)) {
            ok = wf_sketch_farm(sketch, farm, sketch->farm_ids, i, count);
        } else if (job->style == POPULATION || farm.kind != WF_MARK_FARM) {
            ok = wf_sketch_inhabitant(sketch, farm);
        }
    }
    return ok;
}

static wf_status add_trips(const study *job, wf_error *error) {
    wf_sketch *sketch = job->sketch;
    const wf_siting *siting = job->siting;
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

/* ---- Barns ---- */

/* The user's name for it if there is one. `named` tells whether the existing barns have any. */
static const char *site_name(const study *job, size_t site, bool named, wf_point_buffer *buffer) {
    const wf_sketch *sketch = job->sketch;
    size_t new_count = job->siting->new_count;
    if (site < new_count && sketch->new_ids && sketch->new_ids[site]) {
        return sketch->new_ids[site];
    }
    if (site >= new_count && named) {
        return sketch->barn_ids[site - new_count];
    }
    return wf_barn_name(sketch, job->siting->sites[site], "site", site, buffer);
}

static bool names_existing(const study *job) {
    return wf_are_own_ids(job->sketch->barn_ids, job->siting->site_count - job->siting->new_count);
}

/* The new barns of an infeasible siting are no answer, and are left out. The labels of very many
 * barns would hide a population. */
static bool add_barns(const study *job) {
    const wf_siting *siting = job->siting;
    bool named = names_existing(job);
    bool ok = true;
    for (size_t i = is_feasible(siting) ? 0 : siting->new_count; ok && i < siting->site_count;
         i++) {
        bool existing = i >= siting->new_count;
        size_t alike = existing ? siting->site_count - siting->new_count : siting->new_count;
        bool labelled = job->style != POPULATION || alike <= WF_MOST_LABELLED;
        wf_mark barn = {siting->sites[i], existing ? WF_MARK_EXISTING_BARN : WF_MARK_BARN, 0};
        wf_point_buffer buffer;
        ok = wf_sketch_mark(job->sketch, barn, labelled ? site_name(job, i, named, &buffer) : NULL);
    }
    return ok;
}

static bool add_gauges(const study *job) {
    wf_sketch *sketch = job->sketch;
    const wf_siting *siting = job->siting;
    sketch->gauges = wf_allocate(siting->site_count, sizeof *sketch->gauges);
    sketch->gauge_names = wf_allocate(siting->site_count, sizeof *sketch->gauge_names);
    if (!sketch->gauges || !sketch->gauge_names) {
        return false;
    }
    bool named = names_existing(job);
    for (size_t i = 0; i < siting->site_count; i++) {
        sketch->gauges[i] = (wf_gauge){siting->sites[i], siting->loads[i], siting->capacities[i],
                                       site_name(job, i, named, &sketch->gauge_names[i])};
    }
    sketch->scene.gauges = sketch->gauges;
    sketch->scene.gauge_count = siting->site_count;
    return true;
}

/* ---- The land ---- */

/* The costs between each node and its nearest barn. */
static wf_status add_costs(const study *job, wf_error *error) {
    wf_sketch *sketch = job->sketch;
    const wf_siting *siting = job->siting;
    sketch->costs =
        wf_allocate(wf_map_describe(sketch->scene.map).node_count, sizeof *sketch->costs);
    if (!sketch->costs) {
        return wf_no_memory(error);
    }
    wf_sources barns = {.count = siting->site_count, .nodes = siting->sites};
    WF_TRY(wf_sketch_costs(sketch, &barns, siting->direction, sketch->costs, error));
    sketch->scene.reach = wf_reach_of(sketch->costs, siting->direction);
    return WF_OK;
}

/* The served farms and then the barns, each with its barn. Returns their number. */
static size_t list_members(const wf_siting *siting, wf_node *nodes, uint32_t *barns) {
    size_t count = 0;
    for (size_t i = 0; i < siting->farm_count; i++) {
        if (siting->farms[i].service == WF_SERVED) {
            nodes[count] = siting->farms[i].node;
            barns[count++] = siting->farms[i].site;
        }
    }
    for (size_t i = 0; i < siting->site_count; i++) {
        nodes[count] = siting->sites[i];
        barns[count++] = (uint32_t)i;
    }
    return count;
}

/* With capacities, the land round a farm that was sent to a further barn would still have the
 * colour of the nearest. So each node of a catchment follows the farm that is nearest to it. */
static wf_status follow_farms(const study *job, wf_error *error) {
    size_t node_count = wf_map_describe(job->sketch->scene.map).node_count;
    size_t most = job->siting->farm_count + job->siting->site_count;
    wf_node *members = wf_allocate(most, sizeof *members);
    uint32_t *barns = wf_allocate(most, sizeof *barns);
    uint32_t *nearest = wf_allocate(node_count, sizeof *nearest);
    wf_field *field = NULL;
    wf_status status = members && barns && nearest ? WF_OK : wf_no_memory(error);
    if (status == WF_OK) {
        wf_sources all = {.count = list_members(job->siting, members, barns), .nodes = members};
        status = wf_sketch_compute(job->sketch, &all, job->siting->direction, &field, error);
    }
    if (status == WF_OK) {
        status = wf_field_nearest(field, nearest, error);
    }
    uint32_t *catchments = job->sketch->catchments;
    for (size_t node = 0; status == WF_OK && node < node_count; node++) {
        if (catchments[node] != WF_NO_SITE && nearest[node] < most) {
            catchments[node] = barns[nearest[node]];
        }
    }
    wf_field_free(field);
    wf_free(members);
    wf_free(barns);
    wf_free(nearest);
    return status;
}

static wf_status add_catchments(const study *job, wf_error *error) {
    wf_sketch *sketch = job->sketch;
    const wf_map *map = sketch->scene.map;
    sketch->scene.catchments = sketch->catchments =
        wf_allocate(wf_map_describe(map).node_count, sizeof *sketch->catchments);
    if (!sketch->catchments) {
        return wf_no_memory(error);
    }
    WF_TRY(wf_siting_catchments(map, job->siting, sketch->catchments, error));
    return has_capacities(job->siting) ? follow_farms(job, error) : WF_OK;
}

/* Unless the user has levels, the bands of a cover end at the cost that covers. */
static void choose_levels(const study *job) {
    wf_sketch *sketch = job->sketch;
    wf_scene *scene = &sketch->scene;
    double within = job->siting->within;
    scene->levels = sketch->levels;
    scene->level_count = sketch->level_count;
    if (scene->level_count > 0 || !wf_objective_covers(job->siting->objective) ||
        !(within >= WF_MIN_COST && within <= WF_MAX_COST)) {
        return;
    }
    double *levels = sketch->cover_levels;
    size_t count = sizeof sketch->cover_levels / sizeof *levels;
    bool times = scene->seconds && within >= WF_MINUTE;
    levels[count - 1] = within;
    for (size_t i = count - 1; i > 0; i--) {
        levels[i - 1] = times ? wf_round_time(levels[i] / 2) : wf_round_number(levels[i] / 2);
    }
    scene->levels = levels;
    scene->level_count = count;
}

static wf_status add_bands(const study *job, wf_error *error) {
    static const char *const words[2][2] = {
        {"cost from the nearest barn", "cost to the nearest barn"},
        {"time from the nearest barn", "time to the nearest barn"}};
    wf_scene *scene = &job->sketch->scene;
    WF_TRY(add_costs(job, error));
    scene->heat = job->sketch->costs;
    scene->heat_kind =
        wf_objective_covers(job->siting->objective) ? WF_HEAT_COVERAGE : WF_HEAT_FIELD;
    scene->heat_label = words[scene->seconds][job->siting->direction == WF_TO];
    choose_levels(job);
    return WF_OK;
}

/* Streets have no room for lines between catchments, so they show either those or bands. */
static bool has_bands(const study *job) {
    const wf_siting *siting = job->siting;
    bool by_barn = wf_is_drawn_as_streets(&job->sketch->scene) && siting->site_count > 1 &&
                   job->sketch->level_count == 0 && !wf_objective_covers(siting->objective);
    return job->style == POPULATION && !has_capacities(siting) && !by_barn;
}

/* Lets catchments end part of the way along an edge. */
static wf_status divide_edges(const study *job, wf_error *error) {
    wf_scene *scene = &job->sketch->scene;
    if (scene->heat || has_capacities(job->siting) || wf_map_describe(scene->map).edge_count == 0) {
        return WF_OK;
    }
    if (wf_objective_covers(job->siting->objective)) {
        scene->max_cost = fmax(job->siting->within, WF_MIN_COST); /* 0 would be no limit */
    }
    return add_costs(job, error);
}

/* With capacities the nearest barn says little, and the catchments' colours say more. */
static wf_status add_land(const study *job, const double *surface, wf_error *error) {
    wf_scene *scene = &job->sketch->scene;
    const wf_siting *siting = job->siting;
    bool covers = wf_objective_covers(siting->objective);
    scene->heat_kind = covers ? WF_HEAT_VALUES : WF_HEAT_COSTS;
    scene->heat = surface;
    scene->heat_label = "total";
    if (!surface && has_bands(job)) {
        WF_TRY(add_bands(job, error));
        if (siting->site_count > MOST_OUTLINED) {
            return WF_OK;
        }
    }
    if (siting->site_count <= 1 && !covers) {
        return WF_OK;
    }
    WF_TRY(add_catchments(job, error));
    return divide_edges(job, error);
}

/* ---- The title ---- */

typedef struct phrase {
    char text[160];
} phrase;

static phrase say_coverage(const study *job, double weight) {
    const wf_siting *siting = job->siting;
    bool seconds = job->sketch->scene.seconds;
    double covered = 0;
    for (size_t i = 0; i < siting->farm_count; i++) {
        wf_mark farm = farm_mark(job, i);
        covered += farm.kind == WF_MARK_FARM ? farm.weight : 0;
    }
    phrase words;
    (void)snprintf(words.text, sizeof words.text, "%.16s of the weight within %s%s",
                   wf_share_text(weight > 0 ? covered / weight : 1).text, seconds ? "" : "cost ",
                   wf_cost_text(siting->within, seconds).text);
    return words;
}

/* Weight times time is no time that anyone spends, so a sum of times is told as their mean. */
static phrase say_outcome(const study *job) {
    const wf_siting *siting = job->siting;
    bool seconds = job->sketch->scene.seconds;
    wf_access access = wf_siting_access(siting, job->weights, WF_AFTER, NULL, 0, NULL);
    if (wf_objective_covers(siting->objective)) {
        return say_coverage(job, access.weight);
    }
    const char *measure = seconds ? "worst time" : "worst cost";
    double figure = siting->total;
    if (siting->objective == WF_SUM) {
        measure = seconds ? "mean time" : "total cost";
        figure = seconds ? fmax(0, access.mean) : figure;
    }
    phrase words;
    (void)snprintf(words.text, sizeof words.text, "%s %s", measure,
                   wf_cost_text(figure, seconds).text);
    return words;
}

static void add_title(const study *job) {
    const wf_siting *siting = job->siting;
    size_t farms = siting->farm_count - job->counts[WF_MARK_SKIPPED];
    wf_short_text fresh = {""};
    if (siting->new_count < siting->site_count) {
        (void)snprintf(fresh.text, sizeof fresh.text, " (%zu new)", siting->new_count);
    }
    wf_sketch_title(job->sketch, "%zu barn%s%s for %zu farm%s: %s", siting->site_count,
                    wf_plural(siting->site_count), fresh.text, farms, wf_plural(farms),
                    say_outcome(job).text);
}

static const char *infeasible_title(const study *job) {
    if (job->siting->objective == WF_FEWEST) {
        return "No siting covers enough of the weight";
    }
    return job->counts[WF_MARK_NO_ROOM] > 0 ? "No siting has room for every farm"
                                            : "No siting serves every farm";
}

wf_status wf_sketch_siting(wf_sketch *sketch, const wf_siting *siting, const double *weights,
                           const double *surface, wf_error *error) {
    if (sketch->has_siting) {
        return wf_fail(error, WF_INVALID, "a sketch shows only one siting");
    }
    sketch->has_siting = true;
    sketch->scene.close_up = true;
    study job = {
        sketch, siting, weights, choose_style(sketch->scene.map, siting->farm_count, weights), {0}};
    for (size_t i = 0; i < siting->farm_count; i++) {
        job.counts[kind_of(siting->farms[i].service)]++;
    }
    if (!add_farms(&job) || !add_barns(&job)) {
        return wf_no_memory(error);
    }
    if (!is_feasible(siting)) {
        wf_sketch_title(sketch, "%s", infeasible_title(&job));
        return WF_OK;
    }
    if (has_capacities(siting) && !add_gauges(&job)) {
        return wf_no_memory(error);
    }
    add_title(&job);
    WF_TRY(add_land(&job, surface, error));
    return job.style == MARKED ? add_trips(&job, error) : WF_OK;
}
