/* wayfield matrix: the cost from each of some places to each of some others. */
#include "ends.h"
#include "output/print.h"
#include "output/progress.h"
#include "system.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_PAIRS = WF_MAX_PAIRS, /* 20,000 by 20,000, whose costs take 3.2 GB */
    MOST_PRINTED = 10000,
};

typedef struct matrix_run {
    workspace work;
    wf_places *from;
    wf_places *to; /* may be `from` */
    ends sources;
    ends targets; /* has no nodes if it is */
    double *costs;
    size_t without_route;
    double setup_seconds;
    double seconds;
} matrix_run;

/* As barns, since on a point set a place is then where it is, and not at the nearest point. */
static void read_places(matrix_run *run) {
    const settings *given = run->work.given;
    check(wf_barns_read(run->work.dataset, given->files.items[1], &run->from, &last_error));
    run->to = run->from;
    run->sources = ends_at("place", run->from);
    if (given->files.count > 2) {
        check(wf_barns_read(run->work.dataset, given->files.items[2], &run->to, &last_error));
        run->sources.noun = "source";
        run->targets = ends_at("target", run->to);
    }
    uint64_t pairs = (uint64_t)run->from->count * run->to->count;
    if (pairs > MOST_PAIRS) {
        die("%zu by %zu places are more than the limit of %d pairs; split %s", run->from->count,
            run->to->count, MOST_PAIRS, given->files.items[1]);
    }
    if (pairs > MOST_PRINTED && !given->out) {
        misuse(given, "more than %d pairs need --out", MOST_PRINTED);
    }
}

static void compute(matrix_run *run) {
    const settings *given = run->work.given;
    size_t pairs = run->from->count * run->to->count;
    run->costs = allocate(pairs, sizeof *run->costs);
    progress bar;
    wf_matrix_options options = wf_matrix_defaults();
    options.algorithm = given->route.algorithm;
    options.max_cost = given->route.max_cost;
    options.threads = given->threads;
    options.monitor = progress_begin(&bar, "matrix");
    double started = now();
    check(wf_matrix(run->work.map, run->from->nodes, run->from->count, run->to->nodes,
                    run->to->count, &options, run->costs, &last_error));
    run->seconds = now() - started - wf_graph_prepare_seconds(run->work.map);
    run->setup_seconds += wf_graph_prepare_seconds(run->work.map);
    progress_end();
    for (size_t i = 0; i < pairs; i++) {
        run->without_route += !isfinite(run->costs[i]);
    }
}

static json_t *costs_json(const matrix_run *run) {
    json_t *rows = json_array();
    for (size_t i = 0; i < run->from->count; i++) {
        append(rows, numbers_json(run->costs + i * run->to->count, run->to->count));
    }
    return rows;
}

static json_t *matrix_json(const matrix_run *run) {
    json_t *object = json_object();
    put(object, "rows", count_json(run->from->count));
    put(object, "columns", count_json(run->to->count));
    if (!run->work.given->out) {
        put(object, "costs", costs_json(run));
    }
    if (run->from->moved) {
        put(object, "sources_moved", numbers_json(run->from->moved, run->from->count));
    }
    if (run->to->moved) {
        put(object, "targets_moved", numbers_json(run->to->moved, run->to->count));
    }
    put(object, "without_route", count_json(run->without_route));
    put_blocked(object, &run->sources, &run->targets);
    put_times(object, &run->work, run->setup_seconds, run->seconds);
    return object;
}

static void print_matrix(const matrix_run *run) {
    const workspace *work = &run->work;
    print_reading(work);
    const double *cost = run->costs;
    for (size_t i = 0; !work->given->out && i < run->from->count; i++) {
        for (size_t j = 0; j < run->to->count; j++) {
            print_line(i + j == 0 ? "costs" : "", "%s to %s: %s", run->from->ids[i],
                       run->to->ids[j], cost_text(work, *cost++).text);
        }
    }
    print_line("pairs", "%zu x %zu, of which %zu without a route", run->from->count, run->to->count,
               run->without_route);
    if (work->about.seconds && work->given->out) {
        print_line("costs", "in seconds");
    }
    print_line("time", "%.3g s, after %.3g s of set-up", run->seconds, run->setup_seconds);
}

static int run_matrix(const settings *given) {
    if (given->files.count < 2) {
        misuse(given, "the places are missing");
    }
    double started = now();
    matrix_run run = {.work = workspace_load(given)};
    read_places(&run);
    workspace_prepare(&run.work);
    settle_ends(&run.work, &run.sources, &run.targets);
    run.setup_seconds = now() - started;
    compute(&run);
    if (given->out) {
        check(wf_write_matrix(run.work.dataset, given->out, run.from, run.to, run.costs,
                              &last_error));
    }
    if (given->json) {
        print_json(&run.work, matrix_json(&run), NULL);
    } else {
        print_matrix(&run);
    }

    bool answered = run.without_route < run.from->count * run.to->count;
    free(run.costs);
    if (run.to != run.from) {
        wf_places_free(run.to);
    }
    wf_places_free(run.from);
    workspace_free(&run.work);
    return answered ? EXIT_ANSWERED : EXIT_FELL_SHORT;
}

const command matrix_command = {
    .bit = MATRIX,
    .name = "matrix",
    .synopsis = "MAP FROM [TO] --out FILE",
    .summary = "the cost from each of some places to each of some others",
    .details = "Computes the cost of every pair, on all cores. FROM and TO are tables of x,y or\n"
               "node, optionally with id, or GIS files of points; TO defaults to FROM. A pair\n"
               "without a route costs inf. The exit status is 1 if no pair has a route.",
    .example = "examples/farm.txt examples/farms.csv --out costs.csv",
    .most_files = 3,
    .run = run_matrix,
};
