/* wayfield site: where the barns should go. */
#include "output/drawing.h"
#include "output/progress.h"
#include "output/site_report.h"
#include "system.h"

#include <stdlib.h>

/* What the study points to. */
typedef struct site_files {
    wf_places *farms; /* NULL where a table of costs has them */
    wf_places *existing;
    wf_candidates *candidates;
} site_files;

/* ---- Before the search ---- */

static site_files read_files(const workspace *work) {
    const settings *given = work->given;
    const char *farms = given->files.count > 1 ? given->files.items[1] : NULL;
    if (!farms && work->kind->has_cells) {
        misuse(given, "the farms are missing: a grid needs a FARMS file");
    }
    site_files files = {0};
    if (!work->costs) {
        check(wf_farms_read_with(work->dataset, farms, given->site.cut_off, &files.farms,
                                 &last_error));
    }
    if (given->existing) {
        check(wf_barns_read(work->dataset, given->existing, &files.existing, &last_error));
    }
    if (given->allowed) {
        check(wf_candidates_read(work->dataset, given->allowed, &files.candidates, &last_error));
    }
    return files;
}

static wf_site_options gather_options(const site_run *run) {
    const settings *given = run->work.given;
    wf_site_options options = given->site;
    options.algorithm = given->route.algorithm;
    options.threads = given->threads;
    check(wf_study_apply(run->work.dataset, &run->study, &options, &last_error));
    options.barns = was_given(given, "barns") ? given->barns.first
                                              : wf_default_barns(&options, run->work.about.barns);
    if (run->study.farms->population && !was_given(given, "cut-off")) {
        options.cut_off = WF_REFUSE_CUT_OFF;
    }
    if (given->surface && options.barns != 1) {
        misuse(given, "--surface needs -p 1");
    }
    return options;
}

static void check_chart(const settings *given) {
    wf_picture_format format;
    wf_status status = wf_picture_check(given->curve, &format, &last_error);
    if (status == WF_INVALID) {
        misuse(given, "--curve %s: the name must end in .csv, .png, .svg or .pdf", given->curve);
    }
    check(status);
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

static void settle_on_map(const workspace *work, const site_files *files) {
    if (was_given(work->given, "snap")) {
        snap_places(work, files->farms, files->existing);
    }
    if (files->candidates && !has_room(work, files->candidates->allowed)) {
        complain("%s allows no place that is not a wall", work->given->allowed);
    }
    if (files->existing) {
        check_barns_stand(work, files->existing);
    }
}

/* ---- The search ---- */

static wf_status search(const site_run *run, const wf_site_options *options, wf_siting **sitings) {
    const workspace *work = &run->work;
    const wf_places *places = run->study.farms;
    wf_farms farms = {places->count, places->nodes, places->weights};
    size_t most = work->given->barns.last;
    if (work->costs) {
        const wf_cost_matrix *matrix = &work->costs->matrix;
        return run->study.range ? wf_site_matrix_range(matrix, options, most, sitings, &last_error)
                                : wf_site_matrix(matrix, options, sitings, &last_error);
    }
    return run->study.range ? wf_site_range(work->map, &farms, options, most, sitings, &last_error)
                            : wf_site(work->map, &farms, options, sitings, &last_error);
}

static void solve(site_run *run, wf_site_options options, wf_siting **sitings) {
    const workspace *work = &run->work;
    if (work->given->surface) {
        run->surface = allocate(work->info.node_count, sizeof *run->surface);
        options.surface = run->surface;
    }
    progress bar;
    options.monitor = progress_begin(&bar, "siting");
    catch_interrupts();
    double started = now();
    wf_status status = search(run, &options, sitings);
    run->seconds = work->seconds + now() - started;
    release_interrupts();
    progress_end();
    if (check(status) == WF_INTERRUPTED) {
        complain("interrupted before there was an answer");
        die_interrupted();
    }
    for (size_t i = 0; i < run->study.count; i++) {
        sitings[i]->skipped_farms += run->study.farms->outside_count;
        sitings[i]->skipped_weight += run->study.farms->outside_weight;
    }
    size_t asked = run->study.range ? work->given->barns.last : options.barns;
    size_t sited = sitings[run->study.count - 1]->new_count;
    if (status == WF_OK && asked != WF_ANY_BARNS && sited < asked) {
        complain("the allowed land has room for only %zu of the %zu new barns", sited, asked);
    }
}

/* ---- After the search ---- */

static void save_curve(const site_run *run) {
    const settings *given = run->work.given;
    const wf_study *study = &run->study;
    if (!charts_curve(given)) {
        check(wf_study_write_curve(run->work.dataset, given->curve, study, &last_error));
        return;
    }
    wf_curve curve = {.sitings = study->sitings,
                      .count = study->count,
                      .first_barns = study->first_barns,
                      .weights = study->farms->weights,
                      .seconds = run->work.about.seconds,
                      .title = given->title,
                      .size = given->picture_size};
    check(wf_draw_curve_to_file(&curve, given->curve, &last_error));
}

static void save_files(const site_run *run, const wf_siting *siting) {
    const workspace *work = &run->work;
    const settings *given = work->given;
    const wf_dataset *dataset = work->dataset;
    if (given->out) {
        check(wf_study_write_assignments(dataset, given->out, &run->study, &last_error));
    }
    if (given->sites) {
        check(wf_study_write_sites(dataset, given->sites, &run->study, &last_error));
    }
    if (given->curve) {
        save_curve(run);
    }
    if (given->catchments) {
        check(
            wf_write_siting_catchments(dataset, given->catchments, work->map, siting, &last_error));
    }
    if (given->surface) {
        check(wf_write_values(dataset, given->surface, "total", run->surface, &last_error));
    }
    if (given->routes) {
        check(wf_write_siting_routes(dataset, given->routes, work->map, run->study.farms->ids,
                                     siting, &last_error));
    }
}

/* `new_ids` has room for the new barns' ids, and must outlive the sketch. */
static wf_sketch *sketch_siting(const site_run *run, const wf_siting *siting,
                                const char **new_ids) {
    const wf_study *study = &run->study;
    wf_sketch *sketch = begin_sketch(&run->work);
    for (size_t i = 0; i < siting->new_count; i++) {
        new_ids[i] = wf_study_site_id(study, siting, i);
    }
    wf_sketch_ids(sketch, study->farms->ids, study->existing ? study->existing->ids : NULL);
    wf_sketch_new_ids(sketch, new_ids);
    if (study->level_count > 0) {
        check(wf_sketch_levels(sketch, study->levels, study->level_count, &last_error));
    }
    check(wf_sketch_siting(sketch, siting, study->farms->weights, run->surface, &last_error));
    return sketch;
}

/* Of a range, the notices are those of the siting with the most barns. */
static void report(const site_run *run) {
    const workspace *work = &run->work;
    const wf_siting *siting = run->study.sitings[run->study.count - 1];
    save_files(run, siting);
    const char **new_ids = (const char **)allocate(siting->new_count, sizeof *new_ids);
    wf_sketch *sketch = NULL;
    if (draws(work) && !run->study.range) {
        sketch = sketch_siting(run, siting, new_ids);
        save_picture(work, sketch);
    }

    name_unserved(run, siting);
    name_forced(run, siting);
    if (work->given->json) {
        print_sitings_json(run);
    } else {
        print_sitings(run);
    }
    if (sketch) {
        print_drawing(work, sketch);
    }
    wf_sketch_free(sketch);
    free((void *)new_ids);
}

static int run_site(const settings *given) {
    if (charts_curve(given)) {
        check_chart(given);
    }
    site_run run = {.work = workspace_load(given)};
    workspace *work = &run.work;
    site_files files = read_files(work);
    size_t count = given->barns.last - given->barns.first + 1;
    wf_siting **sitings = (wf_siting **)allocate(count, sizeof(wf_siting *));
    run.study = (wf_study){.farms = work->costs ? work->costs->farms : files.farms,
                           .existing = files.existing,
                           .candidates = files.candidates,
                           .sitings = (const wf_siting *const *)sitings,
                           .count = count,
                           .range = given->barns.is_range,
                           .first_barns = given->barns.first,
                           .levels = given->levels.items,
                           .level_count = given->levels.count};
    wf_site_options options = gather_options(&run);
    workspace_prepare(work);
    if (files.farms) {
        settle_on_map(work, &files);
    }

    solve(&run, options, sitings);
    report(&run);

    bool feasible = is_feasible(sitings[count - 1]);
    for (size_t i = 0; i < count; i++) {
        wf_siting_free(sitings[i]);
    }
    free((void *)sitings);
    free(run.surface);
    wf_candidates_free(files.candidates);
    wf_places_free(files.existing);
    wf_places_free(files.farms);
    workspace_free(work);
    return feasible ? EXIT_ANSWERED : EXIT_FELL_SHORT;
}

const command site_command = {
    .bit = SITE,
    .name = "site",
    .synopsis = "MAP [FARMS] [-p N]",
    .summary = "where to put one barn or several, so that the farms travel least",
    .details = "Sites barns by true route cost, with every allowed cell a candidate. FARMS is a\n"
               "table of x,y or node, optionally with weight, load and id, a GIS file of points,\n"
               "or a raster of people. On a graph without FARMS every node is a farm. One barn\n"
               "is exact; several come with a proved bound. Ctrl-C gives the best so far. The\n"
               "exit status is 1 if no siting serves every farm.\n\n"
               "With --format matrix, MAP is a table of costs: rows of from,to,cost, a labelled\n"
               "row for each farm and column for each site, or a .npy. Other files go by id.",
    .example = "examples/farm.txt examples/farms.csv -p 3 --picture barns.png",
    .most_files = 2,
    .run = run_site,
};
