/* wayfield site: where the barns should go. */
#include "output/drawing.h"
#include "output/progress.h"
#include "output/site_report.h"
#include "system.h"

#include <math.h>
#include <stdlib.h>

static void name_moved(const workspace *work, const wf_places *places, const wf_node *before,
                       const char *noun) {
    for (size_t i = 0; i < places->count; i++) {
        if (places->nodes[i] != before[i]) {
            complain("snapped: %s '%s' moved from %s to %s", noun, places->ids[i],
                     point_text(work, before[i]).text, point_text(work, places->nodes[i]).text);
        }
    }
}

static void snap_places(const workspace *work, wf_places *farms, wf_places *barns) {
    wf_node *farms_before = duplicate(farms->nodes, farms->count, sizeof(wf_node));
    wf_node *barns_before = barns ? duplicate(barns->nodes, barns->count, sizeof(wf_node)) : NULL;
    check(wf_places_snap(work->map, farms, barns, work->given->route.snap, &last_error));
    name_moved(work, farms, farms_before, "farm");
    if (barns) {
        name_moved(work, barns, barns_before, "barn");
    }
    free(farms_before);
    free(barns_before);
}

/* The library would refuse such a barn too, but knows neither its id nor its file. */
static void check_barns_stand(const workspace *work, const wf_places *barns) {
    for (size_t i = 0; i < barns->count; i++) {
        if (isinf(wf_map_cost(work->map, barns->nodes[i]))) {
            die("%s: barn '%s' at %s is on a wall; --snap R would move it", work->given->existing,
                barns->ids[i], point_text(work, barns->nodes[i]).text);
        }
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

static wf_site_options gather_options(const workspace *work, const wf_places *existing,
                                      const uint8_t *allowed) {
    const settings *given = work->given;
    wf_site_options options = given->site;
    options.allowed = allowed;
    options.threads = given->threads;
    if (!was_given(given, "barns") && work->about.barns > 0) {
        options.barns = work->about.barns;
    }
    if (existing) {
        check_barns_stand(work, existing);
        options.existing = existing->nodes;
        options.existing_count = existing->count;
    }
    if (given->surface && options.barns != 1) {
        misuse(given, "--surface needs -p 1");
    }
    return options;
}

static void solve(study *result, wf_site_options options) {
    const workspace *work = &result->work;
    if (work->given->surface) {
        result->surface = allocate(work->info.node_count, sizeof *result->surface);
        options.surface = result->surface;
    }
    const wf_places *places = result->farms;
    wf_farms farms = {places->count, places->nodes, places->weights};
    progress bar;
    options.monitor = progress_begin(&bar, "siting");
    catch_interrupts();
    double started = now();
    wf_status status = wf_site(work->map, &farms, &options, &result->siting, &last_error);
    result->seconds = work->seconds + now() - started;
    release_interrupts();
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

static void save_files(const study *result) {
    const workspace *work = &result->work;
    const settings *given = work->given;
    const wf_dataset *dataset = work->dataset;
    const wf_siting *siting = result->siting;
    if (given->out) {
        check(wf_write_assignments(dataset, given->out, result->farms, siting, &last_error));
    }
    if (given->sites) {
        check(wf_write_sites(dataset, given->sites, result->farms, siting, &last_error));
    }
    if (given->catchments) {
        uint32_t *catchments = allocate(work->info.node_count, sizeof *catchments);
        check(wf_siting_catchments(work->map, siting, catchments, &last_error));
        check(wf_write_labels(dataset, given->catchments, "site", catchments, &last_error));
        free(catchments);
    }
    if (given->surface) {
        check(wf_write_values(dataset, given->surface, "total", result->surface, &last_error));
    }
    if (given->routes) {
        check(wf_write_siting_routes(dataset, given->routes, work->map, result->farms->ids, siting,
                                     &last_error));
    }
}

static void report(const study *result, const wf_places *existing) {
    const workspace *work = &result->work;
    save_files(result);
    wf_sketch *sketch = begin_sketch(work);
    if (draws(work)) {
        wf_sketch_ids(sketch, result->farms->ids, existing ? existing->ids : NULL);
        check(wf_sketch_siting(sketch, result->siting, result->farms->weights, result->surface,
                               &last_error));
    }
    save_picture(work, sketch);

    name_unserved(result);
    name_forced(result);
    if (work->given->json) {
        print_json(work, siting_json(result), NULL);
    } else {
        print_siting(result);
    }
    print_drawing(work, sketch);
    wf_sketch_free(sketch);
}

static int run(const settings *given) {
    study result = {.work = workspace_load(given)};
    workspace *work = &result.work;
    const char *farms = given->files.count > 1 ? given->files.items[1] : NULL;
    if (!farms && work->kind->has_cells) {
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
    snap_places(work, result.farms, existing);
    if (allowed && !has_room(work, allowed)) {
        complain("%s allows no place that is not a wall", given->allowed);
    }

    solve(&result, gather_options(work, existing, allowed));
    report(&result, existing);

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
