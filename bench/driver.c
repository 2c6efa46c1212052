/* Times Wayfield on a job; see job.h.
 *
 *     task=path     a route's turning points for each ASK
 *     task=replan   a plan for each ASK; from_goal=1, laps=N to repeat the job
 *     task=field    a new field from each ASK, copied into an array; the answer is its value at b
 *     task=batch    all the routes at once; threads=
 *     task=matrix   the costs from every a to every b; threads=; the answers are its diagonal
 *     task=site     threads=, barns=; the answers are the total, the bound and the sites
 *
 * Grids take moves=, corners=, diagonal=, step=, wrap=, cell_width= and cell_height=, and any map
 * cpu=. With slope=, their cells are heights. Any task takes algorithm=; with `hierarchy`, a
 * graph's set-up and memory are those of the hierarchy alone. With threads=, time is elapsed time.
 */
#include "job.h"

#include <wayfield/wayfield.h>

enum { PATH, REPLAN, FIELD, BATCH, MATRIX, SITE };

typedef struct bench {
    job work;
    job_result result;
    wf_map *map;
    wf_route_options route;
    wf_searcher *searcher;
    wf_replanner *replanner;
    double *distances;
    double began; /* its set-up */
    double held;  /* the bytes that do not count as its memory */
    wf_error error;
} bench;

static void check(const bench *run, wf_status status) {
    job_require(!wf_failed(status), run->error.text);
}

/* An option's index among `words`, which end with NULL. The first is the default. */
static int choice(const bench *run, const char *name, const char *const *words) {
    const char *word = job_word(&run->work, name, words[0]);
    int index = 0;
    while (strcmp(words[index], word) != 0) {
        job_require(words[++index], "an option has an unknown value");
    }
    return index;
}

#define CHOICE(run, name, ...) choice(run, name, (const char *const[]){__VA_ARGS__, NULL})

/* The most bytes that the process has held, or 0 where the system does not say. */
static double peak_memory(void) {
    double bytes = 0;
    FILE *file = fopen("/proc/self/status", "r");
    if (file) {
        for (char line[256]; fgets(line, sizeof line, file);) {
            bytes = strncmp(line, "VmHWM:", 6) == 0 ? 1024 * strtod(line + 6, NULL) : bytes;
        }
        fclose(file);
    }
    return bytes;
}

/* From now on only what the process gains counts. */
static void forget_memory(bench *run) {
    FILE *file = fopen("/proc/self/clear_refs", "w");
    if (file) {
        fputs("5", file); /* resets the peak */
        fclose(file);
    }
    run->held = peak_memory();
}

/* ---- Maps ---- */

static wf_cpu level_of(const bench *run) {
    return CHOICE(run, "cpu", "best", "baseline", "avx2", "avx512");
}

static void build_grid(bench *run) {
    const job_array *cells = &run->work.cells;
    wf_grid_options rules = wf_grid_defaults();
    rules.moves = (int)job_number(&run->work, "moves", rules.moves);
    rules.diagonal = job_number(&run->work, "diagonal", rules.diagonal);
    rules.corners = CHOICE(run, "corners", "never", "one", "always");
    rules.step = CHOICE(run, "step", "mean", "enter");
    rules.wrap = CHOICE(run, "wrap", "auto", "none", "x", "y", "xy");
    rules.cpu = level_of(run);
    rules.cell_width = job_number(&run->work, "cell_width", 1);
    rules.cell_height = job_number(&run->work, "cell_height", 1);
    wf_terrain terrain = wf_terrain_defaults();
    terrain.slope = CHOICE(run, "slope", "none", "tobler", "langmuir");
    wf_array array = {cells->items, WF_UINT8, (int)cells->columns, (int)cells->rows, 0};
    if (cells->item_size == 1) {
        check(run, wf_grid_from_walls(&array, &rules, &run->map, &run->error));
        return;
    }
    array.type = cells->item_size == sizeof(float) ? WF_FLOAT32 : WF_FLOAT64;
    if (terrain.slope != WF_SLOPE_NONE) {
        terrain.elevation = array;
        rules.terrain = &terrain;
        check(run, wf_grid_from_terrain(&rules, &run->map, &run->error));
    } else {
        check(run, wf_grid_from_costs(&array, &rules, &run->map, &run->error));
    }
}

static void build_graph(bench *run) {
    const job_array *places = &run->work.positions;
    const job_arc *arcs = run->work.arcs.items;
    size_t count = run->work.arcs.rows;
    wf_edge *edges = job_allocate(count, sizeof *edges);
    for (size_t i = 0; i < count; i++) {
        edges[i] = (wf_edge){arcs[i].from, arcs[i].to, arcs[i].cost, true};
    }
    wf_nodes nodes = {places->rows, places->columns ? places->items : NULL, false};
    check(run, wf_graph_create(&nodes, edges, count, &run->map, &run->error));
    free(edges);
    check(run, wf_graph_set_cpu(run->map, level_of(run), &run->error));
    if (strcmp(job_word(&run->work, "algorithm", ""), "hierarchy") == 0) {
        forget_memory(run);
        run->began = job_processor_time();
        wf_route_options options = wf_route_defaults();
        options.algorithm = WF_HIERARCHY;
        wf_searcher *searcher = NULL;
        wf_route route;
        check(run, wf_searcher_create(run->map, &searcher, &run->error));
        check(run, wf_find_route(searcher, 0, 0, &options, &route, &run->error));
        wf_searcher_free(searcher);
    }
}

static wf_status edit(bench *run, const job_step *step) {
    switch (step->verb) {
    case BLOCK:
        return wf_map_block(run->map, step->a, step->b, &run->error);
    case FREE:
        return wf_map_unblock(run->map, step->a, step->b, &run->error);
    case COST:
        return wf_map_set_cost(run->map, step->a, step->b, step->value, &run->error);
    default: {
        wf_cell a = wf_grid_cell(run->map, step->a);
        wf_cell b = wf_grid_cell(run->map, step->b);
        const float *costs = (const float *)run->work.patches.items + (size_t)step->value;
        wf_array patch = {costs, WF_FLOAT32, b.x - a.x + 1, b.y - a.y + 1, 0};
        return wf_grid_write(run->map, a.x, a.y, &patch, &run->error);
    }
    }
}

/* ---- Tasks that go step by step ---- */

static double find_route(bench *run, const job_step *step) {
    wf_route route;
    check(run, wf_find_route(run->searcher, step->a, step->b, &run->route, &route, &run->error));
    return route.cost;
}

static double plan(bench *run, const job_step *step) {
    wf_route route;
    check(run, wf_replanner_set_start(run->replanner, step->a, &run->error));
    check(run, wf_replanner_set_goal(run->replanner, step->b, &run->error));
    check(run, wf_replan(run->replanner, &route, NULL, &run->error));
    return route.cost;
}

static double compute_field(bench *run, const job_step *step) {
    wf_field *field = NULL;
    check(run, wf_field_create(run->map, &field, &run->error));
    wf_field_options options = wf_field_defaults();
    options.algorithm = run->route.algorithm;
    check(run, wf_field_compute(field, &step->a, 1, &options, &run->error));
    wf_field_distances(field, run->distances);
    wf_field_free(field);
    return run->distances[step->b];
}

static double play(void *context, const job_step *step) {
    bench *run = context;
    if (step->verb != ASK) {
        check(run, edit(run, step));
        return 0;
    }
    return (run->searcher ? find_route : run->replanner ? plan : compute_field)(run, step);
}

static void time_paths(bench *run) {
    check(run, wf_searcher_create(run->map, &run->searcher, &run->error));
    job_play(&run->work, play, run, &run->result);
}

static void time_plans(bench *run) {
    wf_replan_options options = wf_replan_defaults();
    options.algorithm = CHOICE(run, "algorithm", "auto", "lpa", "fresh", "hierarchy");
    options.from_goal = job_number(&run->work, "from_goal", 0) != 0;
    check(run, wf_replanner_create(run->map, 0, 0, &options, &run->replanner, &run->error));
    for (int laps = (int)job_number(&run->work, "laps", 1); laps > 0; laps--) {
        job_play(&run->work, play, run, &run->result);
    }
}

/* ---- Tasks that are one call ---- */

static void run_batch(bench *run, const wf_node *starts, const wf_node *goals, int threads) {
    wf_batch *batch = NULL;
    wf_batch_job queries = {.starts = starts,
                            .goals = goals,
                            .count = run->work.steps.rows,
                            .costs = run->result.answers};
    check(run, wf_batch_create(run->map, threads, &batch, &run->error));
    check(run, wf_batch_run(batch, &queries, &run->route, &run->error));
    wf_batch_free(batch);
    run->result.count = queries.count;
}

static void run_matrix(bench *run, const wf_node *sources, const wf_node *targets, int threads) {
    size_t count = run->result.count = run->work.steps.rows;
    double *costs = run->distances;
    wf_matrix_options options = wf_matrix_defaults();
    options.threads = threads;
    options.algorithm = run->route.algorithm;
    check(run, wf_matrix(run->map, sources, count, targets, count, &options, costs, &run->error));
    for (size_t i = 0; i < count; i++) {
        run->result.answers[i] = costs[i * count + i];
    }
}

static void run_siting(bench *run, const wf_node *nodes, int threads) {
    wf_farms farms = {run->work.steps.rows, nodes, NULL};
    wf_site_options options = wf_site_defaults();
    options.barns = (size_t)job_number(&run->work, "barns", 1);
    options.threads = threads;
    options.algorithm = run->route.algorithm;
    options.time_limit = 60;
    job_require(options.barns <= farms.count, "more barns than farms");
    wf_siting *siting = NULL;
    check(run, wf_site(run->map, &farms, &options, &siting, &run->error));
    run->result.answers[0] = siting->total;
    run->result.answers[1] = siting->bound;
    for (size_t i = 0; i < siting->site_count; i++) {
        run->result.answers[2 + i] = siting->sites[i];
    }
    run->result.count = 2 + siting->site_count;
    wf_siting_free(siting);
}

static void time_call(bench *run, int task) {
    const job_step *steps = run->work.steps.items;
    size_t count = run->work.steps.rows;
    wf_node *ends = job_allocate(2 * count, sizeof *ends);
    for (size_t i = 0; i < count; i++) {
        ends[i] = steps[i].a;
        ends[count + i] = steps[i].b;
    }
    int threads = (int)job_number(&run->work, "threads", 1);
    bool elapsed = job_word(&run->work, "threads", NULL);
    clockid_t clock = elapsed ? CLOCK_MONOTONIC : CLOCK_PROCESS_CPUTIME_ID;
    double began = job_clock(clock);
    if (task == SITE) {
        run_siting(run, ends, threads);
    } else if (task == MATRIX) {
        run_matrix(run, ends, ends + count, threads);
    } else {
        run_batch(run, ends, ends + count, threads);
    }
    run->result.seconds = job_clock(clock) - began;
    free(ends);
}

int main(int argc, char **argv) {
    static bench run;
    run.work = job_read(argc, argv);
    run.result = job_new_result(&run.work);
    run.route = wf_route_defaults();
    run.route.shape = WF_TURNS;
    int task = CHOICE(&run, "task", "path", "replan", "field", "batch", "matrix", "site");
    if (task != REPLAN) {
        run.route.algorithm =
            CHOICE(&run, "algorithm", "auto", "astar", "dijkstra", "tiles", "jump", "hierarchy");
    }
    size_t cells = run.work.cells.rows * run.work.cells.columns;
    if (task == FIELD || task == MATRIX) {
        /* Filled now, so that the caller's array does not count as Wayfield's memory or time. */
        size_t places = run.work.steps.rows;
        size_t count = task == FIELD ? cells + run.work.positions.rows : places * places;
        run.distances = job_allocate(count, sizeof *run.distances);
        memset(run.distances, 1, count * sizeof *run.distances);
    }

    run.held = peak_memory();
    run.began = job_processor_time();
    (cells ? build_grid : build_graph)(&run);
    run.result.setup = job_processor_time() - run.began;
    if (task == PATH) {
        time_paths(&run);
    } else if (task == REPLAN) {
        time_plans(&run);
    } else if (task == FIELD) {
        job_play(&run.work, play, &run, &run.result);
    } else {
        time_call(&run, task);
    }
    run.result.memory = peak_memory() - run.held;
    job_print(&run.result);
    return 0;
}
