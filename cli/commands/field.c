/* wayfield field: the cost between some sources and everywhere. */
#include "output/drawing.h"
#include "output/json.h"
#include "output/print.h"
#include "output/progress.h"
#include "system.h"

#include <math.h>
#include <stdlib.h>

/* Snaps the sources, and names those that move or stay blocked. */
static void settle_sources(const workspace *work, wf_node *sources, size_t count) {
    wf_node *asked = duplicate(sources, count, sizeof *asked);
    check(wf_map_snap_all(work->map, sources, count, work->given->route.snap, false, &last_error));
    for (size_t i = 0; i < count; i++) {
        if (isinf(wf_map_cost(work->map, sources[i]))) {
            complain("the source %s is blocked, and reaches nothing; --snap R would move it",
                     point_text(work, sources[i]).text);
        } else if (sources[i] != asked[i]) {
            complain("snapped: the source %s moved to %s", point_text(work, asked[i]).text,
                     point_text(work, sources[i]).text);
        }
    }
    free(asked);
}

static void save_layers(const workspace *work, const wf_field *field, const double *costs) {
    const settings *given = work->given;
    uint32_t *layer = NULL;
    if (given->directions || given->nearest) {
        layer = allocate(work->info.node_count, sizeof *layer);
    }
    if (given->out) {
        check(wf_write_values(work->dataset, given->out, "cost", costs, &last_error));
    }
    if (given->directions) {
        check(wf_field_directions(field, layer, &last_error));
        check(wf_write_directions(work->dataset, given->directions, layer, &last_error));
    }
    if (given->nearest) {
        check(wf_field_nearest(field, layer, &last_error));
        check(wf_write_labels(work->dataset, given->nearest, "source", layer, &last_error));
    }
    free(layer);
}

static void print_summary(const workspace *work, wf_field_summary summary, double seconds) {
    if (work->given->json) {
        json_t *object = json_object();
        put(object, "reached", count_json(summary.reached));
        put(object, "max", number_json(summary.max));
        put(object, "seconds", number_json(seconds));
        print_json(work, object, NULL);
        return;
    }
    print_reading(work);
    print_line("reached", "%zu of %zu %s", summary.reached, work->info.node_count,
               work->kind->places);
    if (summary.reached > 0) {
        print_line("max", "%s", number_text(summary.max).text);
    }
}

static int run(const settings *given) {
    workspace work = workspace_load(given);
    size_t count = given->from.count;
    wf_node *sources = parse_points(&work, "from", given->from);
    workspace_prepare(&work);
    settle_sources(&work, sources, count);

    progress bar;
    wf_field_options options = given->field;
    options.max_cost = given->route.max_cost;
    options.monitor = progress_begin(&bar, "field");
    wf_field *field;
    double started = now();
    check(wf_field_create(work.map, &field, &last_error));
    wf_status status = check(wf_field_compute(field, sources, count, &options, &last_error));
    double seconds = work.seconds + now() - started;
    progress_end();

    double *costs = NULL;
    if (given->out || draws(&work)) {
        costs = allocate(work.info.node_count, sizeof *costs);
        wf_field_distances(field, costs);
    }
    save_layers(&work, field, costs);

    wf_sketch *sketch = begin_sketch(&work);
    check(wf_sketch_field(sketch, costs, sources, count, options.direction, &last_error));
    save_picture(&work, sketch);
    print_summary(&work, wf_field_summarize(field), seconds);
    print_drawing(&work, sketch);

    wf_sketch_free(sketch);
    free(costs);
    free(sources);
    wf_field_free(field);
    workspace_free(&work);
    return status == WF_OK ? EXIT_ANSWERED : EXIT_FELL_SHORT;
}

const command field_command = {
    .bit = FIELD,
    .name = "field",
    .synopsis = "MAP --from P [--from P ...] --out FILE",
    .summary = "the cost from one or more sources to everywhere",
    .details = "Computes every cell's cost from its nearest source. A .npy holds float64, rows\n"
               "by columns, with inf where unreached; on a graph it has one value for each node.\n"
               "The exit status is 1 if every source is blocked.",
    .example = "examples/farm.txt --from 2,2 --out cost.npy --picture cost.png",
    .most_files = 1,
    .run = run,
};
