/* A search tree: a search that leaves a value, g, on every node that it reaches, and a way back to
 * a source. The tile search and the node search both are one. Fields, their repair and partial
 * routes are written once over this. */
#ifndef WF_SEARCH_TREE_H
#define WF_SEARCH_TREE_H

#include "map/patches.h"
#include "search/path/path.h"
#include "search/work.h"

/* The first member of each kind's own struct, which starts from zeros. */
typedef struct wf_tree {
    const struct wf_tree_kind *kind;
    const wf_map *map;
    bool reverse; /* steps are followed against their direction */
    bool ready;   /* it has begun, and memory has not run out since */
    wf_target target;
    double bound; /* values from here on mean nothing; falls to the g of the best goal found */
    wf_node best; /* that goal, or WF_NO_NODE */
    wf_arc *scratch;
} wf_tree;

typedef struct wf_tree_plan {
    bool reverse;
    bool everywhere;  /* it is likely to cover the map */
    bool odd_sources; /* their g may be a fraction, or so large that it hides a step */
    double bound;
    wf_target target;
    const wf_node *goals; /* the search ends at the nearest of these */
    size_t goal_count;
} wf_tree_plan;

typedef void wf_tree_visitor(void *context, wf_node node, double g);

/* Each of the functions that give a bool, but `confirm`, gives false when memory runs out. Begin
 * again after that. */
typedef struct wf_tree_kind {
    uint64_t work_per_effort; /* of its count of work, so much takes as long as expanding a node */
    bool (*begin)(wf_tree *tree, const wf_tree_plan *plan);
    void (*release)(wf_tree *tree);

    /* Sets a node's g, reached from `parent`. If that is finite, the search goes on from there. */
    bool (*set)(wf_tree *tree, wf_node node, double g, wf_node parent);
    /* WF_OK when done, WF_OUT_OF_BUDGET or WF_NO_MEMORY. */
    wf_status (*run)(wf_tree *tree, wf_work *work);
    double (*g)(const wf_tree *tree, wf_node node);

    /* These three take a node whose g is finite. The first two need it to be above 0. */
    wf_node (*previous)(const wf_tree *tree, wf_node node);
    bool (*confirm)(wf_tree *tree, wf_node node);
    /* Writes the path from the node back to its source. */
    bool (*trace)(const wf_tree *tree, wf_node node, wf_path *path);

    /* What it has reached, in parts of WF_PATCH nodes, in the order that it reached them. */
    size_t (*reached_count)(const wf_tree *tree); /* of nodes, some of which have no finite g */
    void (*each_in_part)(const wf_tree *tree, size_t part, wf_tree_visitor *visit, void *context);
    wf_box (*box_of_part)(const wf_tree *tree, size_t part); /* NULL if parts are scattered */

    /* The same by patches. If there is a `list_patches`, it brings the list up to date.
     * Any can be read, as costs, with infinity where unreached, in rows `stride` apart. */
    bool (*list_patches)(wf_tree *tree);
    const uint32_t *(*patches)(const wf_tree *tree, size_t *count);
    void (*read_patch)(const wf_tree *tree, size_t patch, const wf_scale *scale, size_t stride,
                       double *costs);
} wf_tree_kind;

/* Forgets the last search, in time proportional to what that reached at most. The kind and the map
 * are the same each time. */
bool wf_tree_begin(wf_tree *tree, const wf_tree_kind *kind, const wf_map *map,
                   const wf_tree_plan *plan);
void wf_tree_release(wf_tree *tree);

static inline double wf_tree_g(const wf_tree *tree, wf_node node) {
    return tree->kind->g(tree, node);
}

static inline bool wf_tree_add_source(wf_tree *tree, wf_node node, double g) {
    return tree->kind->set(tree, node, g, WF_NO_NODE);
}

static inline wf_status wf_tree_run(wf_tree *tree, wf_work *work) {
    return tree->kind->run(tree, work);
}

/* The node before one with a finite g, in a tree that is up to date: itself at a source. */
static inline wf_node wf_tree_previous(const wf_tree *tree, wf_node node, double g) {
    wf_node before = g == 0 ? WF_NO_NODE : tree->kind->previous(tree, node);
    return before == WF_NO_NODE ? node : before;
}

/* Writes the path between a node and its source, in the direction of travel. WF_NO_PATH for
 * WF_NO_NODE, or WF_NO_MEMORY. */
wf_status wf_tree_path(const wf_tree *tree, wf_node node, wf_path *path);

/* Lowers a node to the best that its neighbours offer at present weights. */
bool wf_tree_pull(wf_tree *tree, wf_node node);

/* Whether a node with a finite g is a passable source, or a neighbour that is nearer the source
 * still accounts for that g. Such a neighbour becomes its parent. */
bool wf_tree_confirm(wf_tree *tree, wf_node node, double g);

static inline size_t wf_tree_part_count(const wf_tree *tree) {
    return tree->ready ? (tree->kind->reached_count(tree) + WF_PATCH - 1) / WF_PATCH : 0;
}

/* Reads a patch of which nothing is reached. */
static inline void wf_read_unreached(size_t stride, double *costs) {
    for (size_t row = 0; row < WF_PATCH_ROW; row++) {
        for (size_t i = 0; i < WF_PATCH_ROW; i++) {
            costs[row * stride + i] = INFINITY;
        }
    }
}

/* Calls `visit` for each node with a finite g. */
void wf_tree_each(const wf_tree *tree, wf_tree_visitor *visit, void *context);

/* Sets explored[node] to 1 for each of those. */
void wf_tree_explored(const wf_tree *tree, uint8_t *explored);

/* Whether the edits since a version have changed no step from or to any of those. */
bool wf_tree_is_untouched(const wf_tree *tree, uint64_t version);

#endif
