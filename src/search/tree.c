/* What all search trees do alike. */
#include "search/tree.h"

bool wf_tree_begin(wf_tree *tree, const wf_tree_kind *kind, const wf_map *map,
                   const wf_tree_plan *plan) {
    assert(!tree->kind || (tree->kind == kind && tree->map == map));
    tree->kind = kind;
    tree->map = map;
    tree->reverse = plan->reverse;
    tree->target = plan->target;
    tree->bound = plan->bound;
    tree->best = WF_NO_NODE;
    if (!tree->scratch) {
        tree->scratch = wf_calloc(map->most_arcs + WF_ARC_CHUNK, sizeof *tree->scratch);
    }
    tree->ready = tree->scratch && kind->begin(tree, plan);
    return tree->ready;
}

void wf_tree_release(wf_tree *tree) {
    if (tree->kind) {
        tree->kind->release(tree);
        wf_free(tree->scratch);
    }
}

wf_status wf_tree_path(const wf_tree *tree, wf_node node, wf_path *path) {
    if (node == WF_NO_NODE) {
        return WF_NO_PATH;
    }
    assert(wf_tree_g(tree, node) < INFINITY);
    if (!tree->kind->trace(tree, node, path)) {
        return WF_NO_MEMORY;
    }
    if (!tree->reverse) {
        wf_path_reverse(path);
    }
    return WF_OK;
}

bool wf_tree_pull(wf_tree *tree, wf_node node) {
    wf_arcs in = wf_map_arcs(tree->map, node, !tree->reverse, tree->scratch);
    double least = wf_tree_g(tree, node);
    wf_node parent = WF_NO_NODE;
    for (size_t i = 0; i < in.count; i++) {
        double through = wf_after_step(wf_tree_g(tree, in.arcs[i].head), in.arcs[i].weight);
        parent = through < least ? in.arcs[i].head : parent;
        least = wf_min(least, through);
    }
    return parent == WF_NO_NODE || tree->kind->set(tree, node, least, parent);
}

bool wf_tree_confirm(wf_tree *tree, wf_node node, double g) {
    assert(g < INFINITY && g == wf_tree_g(tree, node));
    return g == 0 ? wf_map_is_open(tree->map, node) : tree->kind->confirm(tree, node);
}

void wf_tree_each(const wf_tree *tree, wf_tree_visitor *visit, void *context) {
    size_t parts = wf_tree_part_count(tree);
    for (size_t part = 0; part < parts; part++) {
        tree->kind->each_in_part(tree, part, visit, context);
    }
}

static void mark_explored(void *explored, wf_node node, double g) {
    (void)g;
    ((uint8_t *)explored)[node] = 1;
}

void wf_tree_explored(const wf_tree *tree, uint8_t *explored) {
    wf_tree_each(tree, mark_explored, explored);
}

static bool is_unreached(void *tree, wf_node node) {
    return wf_tree_g(tree, node) == INFINITY;
}

bool wf_tree_is_untouched(const wf_tree *tree, uint64_t version) {
    const wf_journal *journal = &tree->map->journal;
    bool untouched = wf_journal_covers(journal, version);
    for (; untouched && version < journal->version; version++) {
        untouched = wf_for_changed_nodes(tree->map, wf_journal_at(journal, version), is_unreached,
                                         (void *)tree);
    }
    return untouched;
}
