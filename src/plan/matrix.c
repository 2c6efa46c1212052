/* Cost matrices. Each node of the shorter list is the root of a search, which ends once it has
 * settled every node of the other list, its leaves. */
#include "base/error.h"
#include "base/memory.h"
#include "base/progress.h"
#include "base/team.h"
#include "plan/answer.h"
#include "plan/choose.h"

#include <stdatomic.h>
#include <wayfield/field.h>

/* A search looks at its leaves after this much work: 16 tiles. Less would end it hardly sooner. */
enum { SLICE = 1 << 12 };

typedef struct matrix {
    const wf_map *map;
    const wf_engine *engine;
    wf_tree **trees; /* for each worker, made when it first needs one */

    bool reverse; /* the roots are the targets */
    const wf_node *roots;
    size_t root_count;
    const wf_node *leaves;
    size_t leaf_count;
    double max_cost;
    double *costs;

    wf_pacer pacer;
    atomic_size_t done;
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
        bound_by_leaves(job, tree, &reached);
        wf_work_allow(&work, SLICE);
        status = wf_tree_run(tree, &work);
    }
    return status;
}

static bool fill_by_search(void *context, size_t root, int worker) {
    matrix *job = context;
    if (!job->trees[worker]) {
        job->trees[worker] = wf_calloc(1, job->engine->size);
    }
    wf_tree *tree = job->trees[worker];
    wf_status status = tree ? search(job, tree, job->roots[root], worker) : WF_NO_MEMORY;
    if (status == WF_NO_MEMORY) {
        job->out_of_memory = true;
    }
    for (size_t leaf = 0; status == WF_OK && leaf < job->leaf_count; leaf++) {
        double g = wf_tree_g(tree, job->leaves[leaf]);
        *entry_of(job, root, leaf) =
            g < tree->bound ? wf_scale_cost(&job->map->scale, g) : INFINITY;
    }
    job->done++;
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

static wf_status fill(matrix *job, int threads, wf_error *error) {
    wf_team *team = wf_team_create(threads);
    job->trees = team ? wf_calloc((size_t)wf_team_size(team), sizeof(wf_tree *)) : NULL;
    if (!job->trees) {
        wf_team_free(team);
        return wf_no_memory(error);
    }
    wf_task *task = wf_map_is_direct(job->map) ? fill_directly : fill_by_search;
    /* The other threads might leave this one, which alone reports, nothing to do. */
    bool finished = may_go_on(job, 0) && wf_team_run(team, job->root_count, task, job);
    for (int i = 0; i < wf_team_size(team); i++) {
        if (job->trees[i]) {
            wf_tree_release(job->trees[i]);
            wf_free(job->trees[i]);
        }
    }
    wf_free((void *)job->trees);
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
    if (status != WF_OK) {
        return status;
    }
    bool reverse = target_count < source_count && !wf_map_is_direct(map);
    matrix job = {.map = map,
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
