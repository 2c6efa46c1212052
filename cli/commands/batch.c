/* wayfield batch: many routes on many threads, and the replay of scenarios. */
#include "output/drawing.h"
#include "output/json.h"
#include "output/print.h"
#include "output/progress.h"
#include "system.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED_MISMATCHES = 10 };

typedef struct batch_run {
    workspace work;
    wf_queries *queries;
    double *costs;
    wf_route *kept; /* NULL unless the routes are to be written or drawn */
    double setup_seconds;
    double seconds;
    atomic_size_t snapped;
    size_t wrong;
    size_t without_route;
} batch_run;

static bool note_route(void *context, size_t query, const wf_route *route) {
    batch_run *run = context;
    if (route->count > 0 && (route->start != run->queries->starts[query] ||
                             route->goal != run->queries->goals[query])) {
        run->snapped++;
    }
    return !run->kept || wf_routes_keep(run->kept, query, route);
}

static void answer_queries(batch_run *run, wf_batch *batch) {
    const workspace *work = &run->work;
    wf_route_options options = work->given->route;
    if (options.shape != WF_SMOOTH) {
        options.shape = WF_TURNS;
    }
    progress bar;
    wf_batch_job job = {.costs = run->costs,
                        .on_route = note_route,
                        .context = run,
                        .monitor = progress_begin(&bar, "routes")};
    wf_status status = check(wf_queries_answer(run->queries, work->source, work->map, batch, &job,
                                               &options, &last_error));
    progress_end();
    if (status == WF_INTERRUPTED) {
        die("out of memory"); /* only a route that cannot be kept stops this batch */
    }
}

static bool map_is_scenario(const workspace *work) {
    return strcmp(work->about.format, "scen") == 0;
}

static void name_mismatch(const batch_run *run, const char *path, size_t query) {
    const wf_queries *queries = run->queries;
    complain("%s: line %zu: from %s to %s the scenario has %s, but the answer is %s", path,
             queries->lines[query], point_text(&run->work, queries->starts[query]).text,
             point_text(&run->work, queries->goals[query]).text,
             cost_text(&run->work, queries->expected[query]).text,
             cost_text(&run->work, run->costs[query]).text);
}

static void judge(batch_run *run, const char *path) {
    const wf_queries *queries = run->queries;
    for (size_t i = 0; i < queries->count; i++) {
        if (isinf(run->costs[i])) {
            run->without_route++;
        }
        if (!wf_queries_wrong(queries, i, run->costs[i])) {
            continue;
        }
        run->wrong++;
        if (run->wrong <= MOST_NAMED_MISMATCHES) {
            name_mismatch(run, path, i);
        }
    }
    if (run->wrong > MOST_NAMED_MISMATCHES) {
        complain("%s: %zu more do not match", path, run->wrong - MOST_NAMED_MISMATCHES);
    }
    if (run->wrong > 0 && queries->edit_count > 0 && !map_is_scenario(&run->work)) {
        complain("%s: a version 2 scenario starts from an open grid, so leave out the map", path);
    }
    if (run->snapped > 0) {
        complain("snapped: an end moved in %zu of the queries", (size_t)run->snapped);
    }
}

static void save(const batch_run *run) {
    const workspace *work = &run->work;
    size_t count = run->queries->count;
    if (work->given->out) {
        check(
            wf_write_routes(work->dataset, work->given->out, run->kept, NULL, count, &last_error));
    }
    if (work->given->picture) {
        wf_sketch *sketch = begin_sketch(work);
        check(wf_sketch_routes(sketch, run->kept, count, &last_error));
        save_picture(work, sketch);
        wf_sketch_free(sketch);
    }
}

static json_t *batch_json(const batch_run *run) {
    const wf_queries *queries = run->queries;
    json_t *object = json_object();
    put(object, "queries", count_json(queries->count));
    put(object, "costs", numbers_json(run->costs, queries->count));
    if (queries->starts_moved) {
        put(object, "starts_moved", numbers_json(queries->starts_moved, queries->count));
        put(object, "goals_moved", numbers_json(queries->goals_moved, queries->count));
    }
    put(object, "wrong", count_json(run->wrong));
    put_times(object, &run->work, run->setup_seconds, run->seconds);
    return object;
}

/* A scenario knows its costs already, so only a table's are listed. */
static void print_batch(const batch_run *run) {
    const workspace *work = &run->work;
    const wf_queries *queries = run->queries;
    print_reading(work);
    for (size_t i = 0; !queries->expected && i < queries->count; i++) {
        print_line(number_text((double)i + 1).text, "%s to %s: %s",
                   point_text(work, queries->starts[i]).text,
                   point_text(work, queries->goals[i]).text, cost_text(work, run->costs[i]).text);
    }
    print_line("queries", "%zu, of which %zu without a route", queries->count, run->without_route);
    if (queries->expected) {
        print_line("wrong", "%zu against the scenario's lengths", run->wrong);
    }
    print_line("time", "%.3g s, %.1f microseconds a query, after %.3g s of set-up", run->seconds,
               1e6 * run->seconds / fmax(1, (double)queries->count), run->setup_seconds);
}

static int run_batch(const settings *given) {
    double started = now();
    const char *path = given->files.items[given->files.count - 1];
    batch_run run = {.work = workspace_load(given)};
    if (given->files.count == 1 && !map_is_scenario(&run.work)) {
        misuse(given, "the queries are missing");
    }
    if (given->files.count == 1 && strcmp(path, "-") == 0) {
        misuse(given, "a version 2 scenario names files beside it, so it cannot be piped in");
    }
    check(wf_queries_read(run.work.dataset, path, &run.queries, &last_error));
    workspace_prepare(&run.work);
    run.costs = allocate(run.queries->count, sizeof *run.costs);
    if (given->out || given->picture) {
        check(wf_routes_create(run.queries->count, &run.kept, &last_error));
    }
    wf_batch *batch;
    check(wf_batch_create(run.work.map, given->threads, &batch, &last_error));
    run.setup_seconds = now() - started;

    started = now();
    answer_queries(&run, batch);
    run.seconds = now() - started - wf_graph_prepare_seconds(run.work.map);
    run.setup_seconds += wf_graph_prepare_seconds(run.work.map);
    wf_batch_free(batch);

    judge(&run, path);
    save(&run);
    if (given->json) {
        print_json(&run.work, batch_json(&run), NULL);
    } else {
        print_batch(&run);
    }

    size_t misses = run.queries->expected ? run.wrong : run.without_route;
    wf_routes_free(run.kept, run.queries->count);
    free(run.costs);
    wf_queries_free(run.queries);
    workspace_free(&run.work);
    return misses ? EXIT_FELL_SHORT : EXIT_ANSWERED;
}

const command batch_command = {
    .bit = BATCH,
    .name = "batch",
    .synopsis = "MAP QUERIES",
    .summary = "many routes at once, from a table or a benchmark scenario",
    .details = "Answers every query, on all cores. QUERIES is a table of sx,sy,gx,gy (on a\n"
               "graph, from,to) or a Moving AI .scen. A version 2 .scen edits the map between\n"
               "queries, and needs no MAP. The exit status is 1 if a query of a table has no\n"
               "route, or a cost is not the scenario's.",
    .example = "examples/farm.txt examples/trips.csv --json",
    .most_files = 2,
    .run = run_batch,
};
