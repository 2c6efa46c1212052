/* wayfield field: the cost between some sources and everywhere, or the corridor to some targets. */
#include "ends.h"
#include "output/drawing.h"
#include "output/print.h"
#include "output/progress.h"
#include "system.h"

#include <math.h>
#include <stdlib.h>
#include <wayfield/report.h>

typedef struct field_run {
    workspace work;
    ends sources;
    ends targets;
    wf_status status;
    double *costs; /* NULL unless they are needed */
    wf_reach reach;
    double *halves; /* of a corridor along edges */
    wf_field_summary summary;
    double least; /* of a corridor: the cost of the best route */
    double seconds;
} field_run;

static bool is_corridor(const field_run *run) {
    return run->targets.all.count > 0;
}

static wf_field_options gather_options(const field_run *run, progress *bar) {
    const settings *given = run->work.given;
    wf_field_options options = given->field;
    options.algorithm = given->route.algorithm;
    options.max_cost = given->route.max_cost;
    options.start_costs = run->sources.all.start_costs;
    options.monitor = progress_begin(bar, is_corridor(run) ? "corridor" : "field");
    return options;
}

/* ---- Computing ---- */

static void save_steps_and_sources(const field_run *run, const wf_field *field) {
    const workspace *work = &run->work;
    const settings *given = work->given;
    uint32_t *layer = allocate(work->info.node_count, sizeof *layer);
    if (given->directions) {
        check(wf_field_directions(field, layer, &last_error));
        check(wf_write_directions(work->dataset, given->directions, layer, &last_error));
    }
    if (given->nearest) {
        check(wf_field_nearest(field, layer, &last_error));
        for (size_t i = 0; i < work->info.node_count; i++) {
            layer[i] = layer[i] == UINT32_MAX ? UINT32_MAX : run->sources.all.features[layer[i]];
        }
        wf_catchments nearest = {"source", layer, run->sources.all.feature_count, run->reach,
                                 given->route.max_cost};
        check(wf_write_catchments(work->dataset, given->nearest, &nearest, &last_error));
    }
    free(layer);
}

/* The field is freed here, so that its memory can serve the files that are made of the costs. */
static void compute_field(field_run *run) {
    const workspace *work = &run->work;
    const settings *given = work->given;
    const wf_sources *sources = &run->sources.all;
    progress bar;
    wf_field_options options = gather_options(run, &bar);
    wf_field *field;
    double started = now();
    check(wf_field_create(work->map, &field, &last_error));
    run->status =
        check(wf_field_compute(field, sources->nodes, sources->count, &options, &last_error));
    run->seconds = work->seconds + now() - started;
    progress_end();

    run->summary = wf_field_summarize(field);
    if (given->out || given->levels.count > 0 || draws(work) ||
        (given->nearest && work->kind->has_edges)) {
        run->costs = allocate(work->info.node_count, sizeof *run->costs);
        wf_field_distances(field, run->costs);
        run->reach = wf_reach_of(run->costs, given->field.direction);
    }
    if (given->directions || given->nearest) {
        save_steps_and_sources(run, field);
    }
    wf_field_free(field);
}

static void summarize_corridor(field_run *run) {
    run->summary = (wf_field_summary){0, NAN};
    run->least = INFINITY;
    for (size_t i = 0; i < run->work.info.node_count; i++) {
        if (isfinite(run->costs[i])) {
            run->summary.reached++;
            run->summary.max = fmax(run->summary.max, run->costs[i]);
            run->least = fmin(run->least, run->costs[i]);
        }
    }
}

static void compute_corridor(field_run *run) {
    const workspace *work = &run->work;
    const wf_sources *sources = &run->sources.all;
    const wf_sources *targets = &run->targets.all;
    progress bar;
    size_t count = work->info.node_count;
    run->costs = allocate(count, sizeof *run->costs);
    run->reach = (wf_reach){.from = run->costs};
    if (work->kind->has_edges) {
        run->halves = allocate(2 * count, sizeof *run->halves);
        run->reach = (wf_reach){run->halves, run->halves + count};
    }
    wf_corridor_options options = {gather_options(run, &bar), targets->start_costs,
                                   work->given->threads, run->halves};
    double started = now();
    run->status = check(wf_corridor(work->map, sources->nodes, sources->count, targets->nodes,
                                    targets->count, &options, run->costs, &last_error));
    run->seconds = work->seconds + now() - started;
    progress_end();
    summarize_corridor(run);
}

/* ---- Reporting ---- */

static size_t count_within(const field_run *run, double level) {
    size_t count = 0;
    for (size_t i = 0; i < run->work.info.node_count; i++) {
        count += run->costs[i] <= level;
    }
    return count;
}

static json_t *field_json(const field_run *run) {
    amounts levels = run->work.given->levels;
    json_t *object = json_object();
    if (is_corridor(run)) {
        put(object, "status", json_string(wf_route_status_name(run->status)));
        put(object, "cost", number_json(run->least));
    }
    put(object, "reached", count_json(run->summary.reached));
    put(object, "max", number_json(run->summary.max));
    if (levels.count > 0) {
        json_t *within = json_array();
        for (size_t i = 0; i < levels.count; i++) {
            append(within, count_json(count_within(run, levels.items[i])));
        }
        put(object, "within", within);
    }
    put_blocked(object, &run->sources, &run->targets);
    put(object, "seconds", number_json(run->seconds));
    return object;
}

static void print_best_route(const field_run *run) {
    const workspace *work = &run->work;
    double limit = work->given->route.max_cost;
    if (run->status == WF_OK) {
        print_line("cost", "%s by the best route", cost_text(work, run->least).text);
    } else if (run->status != WF_NO_PATH) {
        print_line("no route", "every %s is blocked",
                   run->status == WF_START_BLOCKED ? "source" : "target");
    } else if (isfinite(limit)) {
        print_line("no route", "none joins a source and a target at a cost of up to %s",
                   cost_text(work, limit).text);
    } else {
        print_line("no route", "none joins a source and a target");
    }
}

static void print_field(const field_run *run) {
    const workspace *work = &run->work;
    amounts levels = work->given->levels;
    print_reading(work);
    if (is_corridor(run)) {
        print_best_route(run);
    }
    print_line("reached", "%zu of %zu %s", run->summary.reached, work->info.node_count,
               work->kind->places);
    if (run->summary.reached > 0) {
        print_line("max", "%s", cost_text(work, run->summary.max).text);
    }
    for (size_t i = 0; i < levels.count; i++) {
        print_line("within", "%s: %zu of the %s", cost_text(work, levels.items[i]).text,
                   count_within(run, levels.items[i]), work->kind->places);
    }
}

static void report(const field_run *run) {
    const workspace *work = &run->work;
    const settings *given = work->given;
    amounts levels = given->levels;
    if (given->out) {
        check(wf_write_values(work->dataset, given->out, "cost", run->costs, &last_error));
    }
    if (given->isochrones) {
        check(wf_write_isochrones(work->dataset, given->isochrones, run->reach, levels.items,
                                  levels.count, &last_error));
    }
    wf_sketch *sketch = begin_sketch(work);
    if (draws(work)) {
        wf_travel travel = {.costs = run->costs,
                            .sources = &run->sources.all,
                            .targets = is_corridor(run) ? &run->targets.all : NULL,
                            .direction = given->field.direction,
                            .levels = levels.items,
                            .level_count = levels.count,
                            .reach = run->reach,
                            .max_cost = given->route.max_cost};
        check(wf_sketch_travel(sketch, &travel, &last_error));
    }
    save_picture(work, sketch);
    if (given->json) {
        print_json(work, field_json(run), NULL);
    } else {
        print_field(run);
    }
    print_drawing(work, sketch);
    wf_sketch_free(sketch);
}

static int run_field(const settings *given) {
    field_run run = {.work = workspace_load(given)};
    run.sources = read_ends(&run.work, "source", given->sources, "from", given->from);
    run.targets = read_ends(&run.work, "target", given->targets, "to", given->to);
    workspace_prepare(&run.work);
    settle_ends(&run.work, &run.sources, &run.targets);
    if (is_corridor(&run)) {
        compute_corridor(&run);
    } else {
        compute_field(&run);
    }
    report(&run);

    free(run.costs);
    free(run.halves);
    ends_free(&run.sources);
    ends_free(&run.targets);
    workspace_free(&run.work);
    return run.status == WF_OK ? EXIT_ANSWERED : EXIT_FELL_SHORT;
}

const command field_command = {
    .bit = FIELD,
    .name = "field",
    .synopsis = "MAP (--from P ... | --sources FILE) --out FILE",
    .summary = "the cost from sources to everywhere, isochrones and corridors",
    .details = "Computes every cell's cost from its nearest source. With targets it computes the\n"
               "corridor instead: the cost of the cheapest route through each cell. Unreached\n"
               "cells are inf, and in a GeoTIFF no data. The exit status is 1 if every source is\n"
               "blocked, or a corridor has no route.",
    .example = "examples/farm.txt --from 2,2 --out cost.npy --picture cost.png",
    .most_files = 1,
    .run = run_field,
};
