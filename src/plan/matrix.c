/* Cost matrices. Each node of the shorter list is the root of a search, which ends once it has
 * settled every node of the other list, its leaves. Where a graph's hierarchy pays, sweeps take
 * the place of the searches. */
#include "base/error.h"
#include "base/memory.h"
#include "base/progress.h"
#include "base/team.h"
#include "plan/answer.h"
#include "plan/choose.h"
#include "search/hierarchy/sweep.h"

#include <stdatomic.h>
#include <wayfield/field.h>

/* A search looks at its leaves after this much work: 16 tiles. Less would end it hardly sooner. */
enum { SLICE = 1 << 12 };

/* So many searches show what the rest would take. */
enum { SAMPLED_ROOTS = 2 };

/* What a thread works with, made when it first needs it. */
typedef struct worker_memory {
    wf_tree *tree;
    wf_sweep sweep;
} worker_memory;

typedef struct matrix {
    const wf_map *map;
    wf_algorithm algorithm;
    const wf_engine *engine;
    worker_memory *workers;
    wf_descent descent;

    bool reverse; /* the roots are the targets */
    const wf_node *roots;
    size_t root_count;
    const wf_node *leaves;
    size_t leaf_count;
    double max_cost;
    double *costs;

    wf_pacer pacer;
    atomic_size_t done;
    _Atomic uint64_t effort;
    uint64_t most_effort; /* of one search, or 0 */
    size_t first_root;    /* that is left after the sample */
    atomic_bool stopped;
    atomic_bool out_of_memory;
} matrix;

wf_matrix_options wf_matrix_defaults(void) {
    return (wf_matrix_options){.max_cost = INFINITY};
}

static double *entry_of(const matrix *job, size_t root, size_t leaf) {
    return &job->costs[job->reverse ? leaf * job->root_count + root
                                    : root * job->leaf_count + leaf];
}

static bool may_go_on(matrix *job, int worker) {
    wf_progress progress = {(double)job->done, (double)job->root_count, NAN};
    if (worker == 0 && !wf_report(&job->pacer, progress)) {
        job->stopped = true;
    }
    return !job->stopped;
}

/* The leaves that have been reached, in their order, and the greatest g that one had then. */
typedef struct tally {
    size_t count;
    double furthest;
} tally;

/* No g rises, so once every leaf has one, nothing beyond the greatest matters. */
static void bound_by_leaves(const matrix *job, wf_tree *tree, tally *reached) {
    for (; reached->count < job->leaf_count; reached->count++) {
        wf_node leaf = job->leaves[reached->count];
        double g = wf_tree_g(tree, leaf);
        if (g < INFINITY) {
            reached->furthest = wf_max(reached->furthest, g);
        } else if (wf_map_is_open(job->map, leaf)) {
            return;
        }
    }
    tree->bound = wf_min(tree->bound, wf_after_step(reached->furthest, 1));
}

static wf_status search(matrix *job, wf_tree *tree, wf_node root, int worker) {
    wf_tree_plan plan = {.reverse = job->reverse,
                         .bound = wf_scale_bound(&job->map->scale, job->max_cost, WF_VALUE_SLACK)};
    if (!wf_tree_begin(tree, job->engine->tree, job->map, &plan) ||
        (wf_map_is_open(job->map, root) && !wf_tree_add_source(tree, root, 0))) {
        return WF_NO_MEMORY;
    }
    tally reached = {0};
    wf_work work = {0};
    wf_status status = WF_OUT_OF_BUDGET;
    while (status == WF_OUT_OF_BUDGET) {
        if (!may_go_on(job, worker)) {
            return WF_INTERRUPTED;
        }
        if (job->most_effort && work.expanded > job->most_effort) {
            return WF_OUT_OF_BUDGET;
        }
        bound_by_leaves(job, tree, &reached);
        wf_work_allow(&work, SLICE);
        status = wf_tree_run(tree, &work);
    }
    job->effort += work.expanded;
    return status;
}

static bool fill_by_search(void *context, size_t index, int worker) {
    matrix *job = context;
    size_t root = job->first_root + index;
    if (!job->workers[worker].tree) {
        job->workers[worker].tree = wf_calloc(1, job->engine->size);
    }
    wf_tree *tree = job->workers[worker].tree;
    wf_status status = tree ? search(job, tree, job->roots[root], worker) : WF_NO_MEMORY;
    if (status == WF_NO_MEMORY) {
        job->out_of_memory = true;
    }
    for (size_t leaf = 0; status == WF_OK && leaf < job->leaf_count; leaf++) {
        double g = wf_tree_g(tree, job->leaves[leaf]);
        *entry_of(job, root, leaf) =
            g < tree->bound ? wf_scale_cost(&job->map->scale, g) : INFINITY;
    }
    job->done += status == WF_OK;
    return status == WF_OK;
}

/* Where no detour is cheaper, a route is one step. */
static bool fill_directly(void *context, size_t root, int worker) {
    matrix *job = context;
    const wf_map *map = job->map;
    wf_node from = job->roots[root];
    bool open = wf_map_is_open(map, from);
    for (size_t leaf = 0; leaf < job->leaf_count; leaf++) {
        wf_node to = job->leaves[leaf];
        double cost = from == to ? 0 : wf_map_step_cost(map, from, to);
        *entry_of(job, root, leaf) = open && cost <= wf_generous(job->max_cost) ? cost : INFINITY;
    }
    job->done++;
    return may_go_on(job, worker);
}

static bool fill_by_sweep(void *context, size_t index, int worker) {
    matrix *job = context;
    const wf_scale scale = job->map->scale;
    size_t first = job->first_root + index * WF_SWEEP_LANES;
    size_t left = job->root_count - first;
    size_t count = left < WF_SWEEP_LANES ? left : WF_SWEEP_LANES;
    wf_sweep *sweep = &job->workers[worker].sweep;
    if (!wf_sweep_run(sweep, &job->descent, job->roots + first, count)) {
        job->out_of_memory = true;
        return false;
    }
    double bounds[WF_SWEEP_LANES];
    for (size_t lane = 0; lane < count; lane++) {
        bool open = wf_map_is_open(job->map, job->roots[first + lane]);
        bounds[lane] = open ? wf_scale_bound(&scale, job->max_cost, WF_VALUE_SLACK) : 0;
    }
    size_t stride = job->reverse ? 1 : job->leaf_count;
    for (size_t leaf = 0; leaf < job->leaf_count; leaf++) {
        const double *g = sweep->rows[job->descent.row_of[leaf]].of;
        double *entries = entry_of(job, first, leaf);
        for (size_t lane = 0; lane < count; lane++) {
            entries[lane * stride] =
                g[lane] < bounds[lane] ? wf_scale_cost(&scale, g[lane]) : INFINITY;
        }
    }
    job->done += count;
    return may_go_on(job, worker);
}

/* Searches from the first roots, which show whether the hierarchy pays. */
static bool sample(matrix *job, wf_team *team, bool *sweeps) {
    const wf_map *map = job->map;
    if (job->root_count <= SAMPLED_ROOTS ||
        (double)job->root_count * (double)map->node_count < (double)wf_hierarchy_price(map)) {
        return true;
    }
    job->most_effort = wf_ample_effort(map, job->root_count);
    bool ended = wf_team_run(team, SAMPLED_ROOTS, fill_by_search, job);
    if (job->stopped || job->out_of_memory) {
        return false;
    }
    job->most_effort = 0;
    job->done = job->first_root = ended ? SAMPLED_ROOTS : 0;
    double each = ended ? (double)job->effort / (int)SAMPLED_ROOTS : (double)map->node_count;
    double saving = wf_hierarchy_saving(map, each) * (double)(job->root_count - job->first_root);
    job->out_of_memory = !wf_choose_hierarchy(map, saving, sweeps);
    return !job->out_of_memory;
}

static bool fill_all(matrix *job, wf_team *team) {
    bool sweeps = job->algorithm == WF_HIERARCHY;
    /* The other threads might leave this one, which alone reports, nothing to do. */
    if (!may_go_on(job, 0) || (job->algorithm == WF_AUTO && !sample(job, team, &sweeps))) {
        return false;
    }
    size_t left = job->root_count - job->first_root;
    if (sweeps) {
        job->out_of_memory =
            !wf_descent_open(&job->descent, job->map, job->leaves, job->leaf_count, job->reverse);
        return !job->out_of_memory &&
               wf_team_run(team, (left + WF_SWEEP_LANES - 1) / WF_SWEEP_LANES, fill_by_sweep, job);
    }
    return wf_team_run(team, left, wf_map_is_direct(job->map) ? fill_directly : fill_by_search,
                       job);
}

static wf_status fill(matrix *job, int threads, wf_error *error) {
    wf_team *team = wf_team_create(threads);
    job->workers = team ? wf_calloc((size_t)wf_team_size(team), sizeof *job->workers) : NULL;
    if (!job->workers) {
        wf_team_free(team);
        return wf_no_memory(error);
    }
    bool finished = fill_all(job, team);
    for (int i = 0; i < wf_team_size(team); i++) {
        if (job->workers[i].tree) {
            wf_tree_release(job->workers[i].tree);
            wf_free(job->workers[i].tree);
        }
        wf_sweep_release(&job->workers[i].sweep);
    }
    wf_descent_release(&job->descent);
    wf_free(job->workers);
    wf_team_free(team);
    if (job->out_of_memory) {
        return wf_no_memory(error);
    }
    return finished ? WF_OK : WF_INTERRUPTED;
}

wf_status wf_matrix(const wf_map *map, const wf_node *sources, size_t source_count,
                    const wf_node *targets, size_t target_count, const wf_matrix_options *options,
                    double *costs, wf_error *error) {
    wf_matrix_options given = options ? *options : wf_matrix_defaults();
    if (!(given.max_cost >= 0) || given.threads < 0) {
        return wf_fail(error, WF_INVALID,
                       "the cost limit and the number of threads must be 0 or more");
    }
    wf_status status = wf_check_current(map, error);
    for (size_t i = 0; status == WF_OK && i < source_count; i++) {
        status = wf_check_node(map, sources[i], "source", error);
    }
    for (size_t i = 0; status == WF_OK && i < target_count; i++) {
        status = wf_check_node(map, targets[i], "target", error);
    }
    if (status == WF_OK) {
        status = wf_check_tree_algorithm(map, given.algorithm, error);
    }
    if (status != WF_OK) {
        return status;
    }
    bool reverse = target_count < source_count && !wf_map_is_direct(map);
    matrix job = {.map = map,
                  .algorithm = given.algorithm,
                  .engine = wf_choose_tree(map, WF_AUTO),
                  .reverse = reverse,
                  .roots = reverse ? targets : sources,
                  .root_count = reverse ? target_count : source_count,
                  .leaves = reverse ? sources : targets,
                  .leaf_count = reverse ? source_count : target_count,
                  .max_cost = given.max_cost,
                  .pacer = {given.monitor, 0}};
    job.costs = costs;
    return fill(&job, given.threads, error);
}
