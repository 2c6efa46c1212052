/* wayfield site: where the barns should go. */
#include "route_list.h"
#include "site_report.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_DRAWN_TRIPS = 2000 }; /* more would hide the catchments */

static void check_objective(const settings *given) {
    bool cover = given->site.objective == WF_COVER;
    if (cover && !was_given(given, "within")) {
        misuse(given, "--objective cover needs --within");
    }
    if (!cover && was_given(given, "within")) {
        misuse(given, "--within needs --objective cover");
    }
}

static void snap_places(const workspace *work, wf_places *places, const char *noun) {
    for (size_t i = 0; places && i < places->count; i++) {
        wf_node snapped = wf_map_snap(work->map, places->nodes[i], work->given->route.snap);
        if (snapped == WF_NO_NODE || snapped == places->nodes[i]) {
            continue;
        }
        complain("snapped: %s '%s' moved from %s to %s", noun, places->ids[i],
                 point_text(work, places->nodes[i]).text, point_text(work, snapped).text);
        places->nodes[i] = snapped;
    }
}

static bool has_room(const workspace *work, const uint8_t *allowed) {
    for (wf_node node = 0; node < work->info.node_count; node++) {
        if (allowed[node] && isfinite(wf_map_cost(work->map, node))) {
            return true;
        }
    }
    return false;
}

static void solve(study *result, const wf_places *existing, const uint8_t *allowed) {
    const workspace *work = &result->work;
    const settings *given = work->given;
    wf_site_options options = given->site;
    if (!was_given(given, "barns") && work->about.barns > 0) {
        options.barns = work->about.barns;
    }
    options.allowed = allowed;
    options.existing = existing ? existing->nodes : NULL;
    options.existing_count = existing ? existing->count : 0;
    options.threads = given->threads;
    for (size_t i = 0; i < options.existing_count; i++) {
        if (isinf(wf_map_cost(work->map, existing->nodes[i]))) {
            die("%s: barn '%s' at %s is on a wall; --snap R would move it", given->existing,
                existing->ids[i], point_text(work, existing->nodes[i]).text);
        }
    }
    if (given->surface && options.barns != 1) {
        misuse(given, "--surface needs -p 1");
    }
    if (given->surface) {
        options.surface = result->surface = allocate(work->info.node_count, sizeof(double));
    }

    const wf_places *places = result->farms;
    wf_farms farms = {places->count, places->nodes, places->weights};
    progress bar;
    options.monitor = progress_begin(&bar, "siting");
    stop_gently();
    double started = now();
    wf_status status = wf_site(work->map, &farms, &options, &result->siting, &last_error);
    result->seconds = work->seconds + now() - started;
    progress_end();
    if (check(status) == WF_INTERRUPTED) {
        complain("interrupted before there was an answer");
        die_interrupted();
    }
    result->feasible = status == WF_OK;
    if (result->feasible && result->siting->new_count < options.barns) {
        complain("the allowed land has room for only %zu of the %zu new barns",
                 result->siting->new_count, options.barns);
    }
}

/* Under `cover`, a catchment ends where the cover does. */
static uint32_t *find_catchments(const study *result, const wf_field *field) {
    const workspace *work = &result->work;
    uint32_t *catchments = allocate(work->info.node_count, sizeof *catchments);
    check(wf_field_nearest(field, catchments, &last_error));
    if (work->given->site.objective == WF_COVER) {
        for (wf_node node = 0; node < work->info.node_count; node++) {
            if (wf_field_distance(field, node) > work->given->site.within) {
                catchments[node] = UINT32_MAX;
            }
        }
    }
    return catchments;
}

/* The barns' field holds nearly every route. Where two barns tie, it may lead to the one that the
 * farm was not given, and that route is searched for. */
static route_list find_routes(const study *result, wf_field *field) {
    const wf_siting *siting = result->siting;
    bool to_barn = result->work.given->site.direction == WF_TO;
    wf_route_options options = wf_route_defaults();
    options.shape = WF_TURNS;
    wf_searcher *searcher;
    check(wf_searcher_create(result->work.map, &searcher, &last_error));
    route_list list = route_list_create(siting->farm_count);
    for (size_t i = 0; i < siting->farm_count; i++) {
        if (siting->farms[i].site == WF_NO_SITE) {
            continue;
        }
        wf_node farm = siting->farms[i].node;
        wf_node barn = siting->sites[siting->farms[i].site];
        wf_route route;
        check(wf_field_route(field, farm, WF_TURNS, &route, &last_error));
        if (route.count == 0 || route.nodes[to_barn ? route.count - 1 : 0] != barn) {
            check(wf_find_route(searcher, to_barn ? farm : barn, to_barn ? barn : farm, &options,
                                &route, &last_error));
        }
        route_list_set(&list, i, &route);
    }
    wf_searcher_free(searcher);
    return list;
}

static void save_files(const study *result, const uint32_t *catchments) {
    const settings *given = result->work.given;
    const wf_dataset *dataset = result->work.dataset;
    if (given->out) {
        check(
            wf_write_assignments(dataset, given->out, result->farms, result->siting, &last_error));
    }
    if (given->sites) {
        check(wf_write_sites(dataset, given->sites, result->farms, result->siting, &last_error));
    }
    if (given->catchments) {
        check(wf_write_labels(dataset, given->catchments, "site", catchments, &last_error));
    }
    if (given->surface) {
        check(wf_write_values(dataset, given->surface, "total", result->surface, &last_error));
    }
}

/* Where every node of a graph is a farm, marks and trips would only hide the catchments. */
static bool draws_farms(const study *result) {
    return result->work.info.kind != WF_GRAPH || result->work.given->files.count > 1;
}

static bool draws_trips(const study *result) {
    return result->work.given->picture && draws_farms(result) &&
           result->farms->count <= MOST_DRAWN_TRIPS;
}

static drawing draw_siting(const study *result, const uint32_t *catchments, route_list *trips) {
    const wf_siting *siting = result->siting;
    drawing sketch = drawing_begin(&result->work, siting->farm_count + siting->site_count);
    for (size_t i = 0; draws_farms(result) && i < siting->farm_count; i++) {
        add_mark(&sketch, siting->farms[i].node, WF_MARK_FARM, result->farms->weights[i]);
    }
    if (!result->feasible) {
        return sketch;
    }
    for (size_t i = 0; i < siting->site_count; i++) {
        add_mark(&sketch, siting->sites[i],
                 i < siting->new_count ? WF_MARK_BARN : WF_MARK_EXISTING_BARN, 0);
    }
    if (siting->site_count > 1 || result->work.given->site.objective == WF_COVER) {
        sketch.scene.catchments = catchments;
    }
    sketch.scene.heat = result->surface;
    sketch.scene.heat_label = "total";
    sketch.scene.lines = trips->lines;
    sketch.scene.line_count = draws_trips(result) ? trips->count : 0;
    for (size_t i = 0; i < sketch.scene.line_count; i++) {
        if (siting->farms[i].service == WF_UNCOVERED) {
            trips->lines[i].count = 0;
        }
    }
    return sketch;
}

static void report(const study *result) {
    static const char *const totals[] = {
        [WF_SUM] = "total cost", [WF_MAX] = "worst cost", [WF_COVER] = "weight covered"};
    const workspace *work = &result->work;
    const settings *given = work->given;
    const wf_siting *siting = result->siting;
    wf_field *field;
    check(wf_field_create(work->map, &field, &last_error));
    wf_field_options options = wf_field_defaults();
    options.direction = given->site.direction;
    if (siting->site_count > 0 && (draws(work) || given->catchments || given->routes)) {
        check(wf_field_compute(field, siting->sites, siting->site_count, &options, &last_error));
    }
    uint32_t *catchments = draws(work) || given->catchments ? find_catchments(result, field) : NULL;
    route_list trips =
        given->routes || draws_trips(result) ? find_routes(result, field) : (route_list){0};
    wf_field_free(field);

    save_files(result, catchments);
    save_routes(work, given->routes, &trips, result->farms->ids);
    drawing sketch = draw_siting(result, catchments, &trips);
    if (result->feasible) {
        save_picture(&sketch, "%zu barn%s for %zu farm%s: %s %s", siting->site_count,
                     plural(siting->site_count), siting->farm_count, plural(siting->farm_count),
                     totals[given->site.objective], rounded_text(siting->total).text);
    } else {
        save_picture(&sketch, "No siting serves every farm");
    }

    name_unserved(result);
    if (given->json) {
        print_json(work, siting_json(result), NULL);
    } else {
        print_siting(result);
    }
    print_drawing(&sketch);
    drawing_free(&sketch);
    route_list_free(&trips);
    free(catchments);
}

static int run(const settings *given) {
    check_objective(given);
    study result = {.work = workspace_load(given)};
    workspace *work = &result.work;
    const char *farms = given->files.count > 1 ? given->files.items[1] : NULL;
    if (!farms && wf_map_describe(wf_dataset_map(work->dataset)).kind == WF_GRID) {
        misuse(given, "the farms are missing: a grid needs a FARMS file");
    }
    wf_places *existing = NULL;
    uint8_t *allowed = NULL;
    check(wf_farms_read(work->dataset, farms, &result.farms, &last_error));
    if (given->existing) {
        check(wf_barns_read(work->dataset, given->existing, &existing, &last_error));
    }
    if (given->allowed) {
        check(wf_allowed_read(work->dataset, given->allowed, &allowed, &last_error));
    }
    workspace_prepare(work);
    snap_places(work, result.farms, "farm");
    snap_places(work, existing, "barn");
    if (allowed && !has_room(work, allowed)) {
        complain("%s allows no place that is not a wall", given->allowed);
    }

    solve(&result, existing, allowed);
    report(&result);

    free(allowed);
    free(result.surface);
    wf_siting_free(result.siting);
    wf_places_free(existing);
    wf_places_free(result.farms);
    workspace_free(work);
    return result.feasible ? EXIT_ANSWERED : EXIT_FELL_SHORT;
}

const command site_command = {
    .bit = SITE,
    .name = "site",
    .synopsis = "MAP [FARMS] [-p N]",
    .summary = "where to put one barn or several, so that the farms travel least",
    .details = "Sites barns by true route cost, with every allowed cell a candidate. FARMS is a\n"
               "table of x,y or node, optionally with weight and id, or a GIS file of points. On\n"
               "a graph without FARMS every node is a farm. One barn is exact; several come with\n"
               "a proved bound. Ctrl-C gives the best so far. The exit status is 1 if no siting\n"
               "serves every farm.",
    .example = "examples/farm.txt examples/farms.csv -p 3 --picture barns.png",
    .most_files = 2,
    .run = run,
};
