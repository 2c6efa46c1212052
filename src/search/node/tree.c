/* The node search as a search tree. */
#include "search/node/astar.h"

static const wf_astar *search_of(const wf_tree *tree) {
    return (const wf_astar *)tree;
}

static void release(wf_tree *tree) {
    wf_astar *search = (wf_astar *)tree;
    wf_free(search->offers);
    wf_free(search->labels);
    wf_free(search->reached);
    wf_free(search->queue.entries);
    wf_free(search->patches);
    wf_free(search->patch_listed);
}

static double g_of(const wf_tree *tree, wf_node node) {
    return wf_astar_g(search_of(tree), node);
}

/* ---- The way back ---- */

static wf_node previous(const wf_tree *tree, wf_node node) {
    return search_of(tree)->labels[node].parent;
}

static bool confirm(wf_tree *tree, wf_node node) {
    double g = g_of(tree, node);
    wf_arcs in = wf_map_arcs(tree->map, node, !tree->reverse, tree->scratch);
    for (size_t i = 0; i < in.count; i++) {
        double before = g_of(tree, in.arcs[i].head);
        if (before < g && before + in.arcs[i].weight <= g) {
            search_of(tree)->labels[node].parent = in.arcs[i].head;
            return true;
        }
    }
    return false;
}

static bool trace(const wf_tree *tree, wf_node node, wf_path *path) {
    bool done = wf_path_begin(path, node);
    for (node = previous(tree, node); done && node != WF_NO_NODE; node = previous(tree, node)) {
        done = wf_path_step_to(tree->map, path, node);
    }
    return done;
}

/* ---- What it has reached ---- */

static size_t reached_count(const wf_tree *tree) {
    return search_of(tree)->reached_count;
}

static void each_in_part(const wf_tree *tree, size_t part, wf_tree_visitor *visit, void *context) {
    const wf_astar *search = search_of(tree);
    for (size_t i = part * WF_PATCH; i < search->reached_count && i / WF_PATCH == part; i++) {
        wf_node node = search->reached[i];
        if (search->labels[node].g < INFINITY) {
            visit(context, node, search->labels[node].g);
        }
    }
}

/* Patches are read only on maps where they are consecutive nodes. */
static bool list_patches(wf_tree *tree) {
    assert(!wf_map_grid(tree->map));
    wf_astar *search = (wf_astar *)tree;
    size_t all = wf_patch_count(tree->map);
    if (!search->patches) {
        search->patches = wf_allocate(all, sizeof *search->patches);
    }
    if (!search->patch_listed) {
        search->patch_listed = wf_calloc(all, sizeof *search->patch_listed);
    }
    if (!search->patches || !search->patch_listed) {
        return false;
    }
    while (search->listed == 0 && search->patch_count) {
        search->patch_listed[search->patches[--search->patch_count]] = false;
    }
    for (size_t i = search->listed; i < search->reached_count && search->patch_count < all; i++) {
        uint32_t patch = search->reached[i] / WF_PATCH;
        if (!search->patch_listed[patch]) {
            search->patch_listed[patch] = true;
            search->patches[search->patch_count++] = patch;
        }
    }
    search->listed = search->reached_count;
    return true;
}

static const uint32_t *patches(const wf_tree *tree, size_t *count) {
    *count = search_of(tree)->patch_count;
    return search_of(tree)->patches;
}

/* Reached and unreached nodes are mixed, so nothing here branches on which a node is. */
static void read_patch(const wf_tree *tree, size_t patch, const wf_scale *scale, size_t stride,
                       double *restrict costs) {
    assert(stride == WF_PATCH_ROW);
    (void)stride;
    const wf_astar *search = search_of(tree);
    for (size_t i = 0, node = patch * WF_PATCH; i < WF_PATCH; i++, node++) {
        wf_label label =
            node < tree->map->node_count ? search->labels[node] : (wf_label){.g = INFINITY};
        double choices[2] = {INFINITY, wf_scale_cost(scale, label.g)};
        costs[i] = choices[(label.mark >= search->mark) & (label.g < tree->bound)];
    }
}

const wf_tree_kind wf_node_tree = {
    .work_per_effort = 1,
    .begin = wf_astar_begin,
    .release = release,
    .set = wf_astar_set,
    .run = wf_astar_run,
    .g = g_of,
    .previous = previous,
    .confirm = confirm,
    .trace = trace,
    .reached_count = reached_count,
    .each_in_part = each_in_part,
    .list_patches = list_patches,
    .patches = patches,
    .read_patch = read_patch,
};
