/* The table of engines, and those of them that are simply a search tree grown from the start. */
#include "search/engine.h"

#include "search/node/astar.h"
#include "search/tiles/tiles.h"

const wf_engine *const wf_engines[WF_MOST_ENGINES + 1] = {
    &wf_tile_engine,          &wf_jump_engine,     &wf_astar_engine,
    &wf_bidirectional_engine, &wf_dijkstra_engine, &wf_hierarchy_engine,
};

const wf_engine *wf_engine_of(wf_algorithm algorithm) {
    for (size_t i = 0; algorithm != WF_AUTO && wf_engines[i]; i++) {
        if (wf_engines[i]->algorithm == algorithm) {
            return wf_engines[i];
        }
    }
    return NULL;
}

/* ---- Search trees as engines ---- */

static bool begin_tree(wf_tree *tree, const wf_tree_kind *kind, const wf_query *query,
                       bool informed) {
    wf_tree_plan plan = {
        .bound = wf_query_bound(query), .goals = query->goals, .goal_count = query->goal_count};
    if (informed) {
        plan.target = wf_target_around(query->map, query->goals, query->goal_count);
    }
    return wf_tree_begin(tree, kind, query->map, &plan) &&
           wf_tree_add_source(tree, query->start, 0);
}

static bool begin_astar(void *tree, const wf_query *query) {
    return begin_tree(tree, &wf_node_tree, query, true);
}

static bool begin_dijkstra(void *tree, const wf_query *query) {
    return begin_tree(tree, &wf_node_tree, query, false);
}

static bool begin_tiles(void *tree, const wf_query *query) {
    return begin_tree(tree, &wf_tile_tree, query, true);
}

static wf_status run(void *tree, wf_work *work) {
    return wf_tree_run(tree, work);
}

static wf_status route(void *search, wf_path *path) {
    const wf_tree *tree = search;
    return wf_tree_path(tree, tree->best, path);
}

static void explored(const void *tree, uint8_t *nodes) {
    wf_tree_explored(tree, nodes);
}

static void release(void *tree) {
    wf_tree_release(tree);
}

static bool is_untouched(const void *tree, uint64_t version) {
    return wf_tree_is_untouched(tree, version);
}

static const wf_tree *exhausted(const void *tree) {
    return tree;
}

static const char *needs_cells(const wf_map *map) {
    return wf_map_grid(map) ? NULL : "a grid";
}

#define TREE_FUNCTIONS                                                                             \
    .run = run, .route = route, .explored = explored, .release = release,                          \
    .is_untouched = is_untouched, .exhausted = exhausted

const wf_engine wf_astar_engine = {
    .algorithm = WF_ASTAR,
    .name = "A*",
    .size = sizeof(wf_astar),
    .begin = begin_astar,
    .tree = &wf_node_tree,
    TREE_FUNCTIONS,
};

const wf_engine wf_dijkstra_engine = {
    .algorithm = WF_DIJKSTRA,
    .name = "Dijkstra's algorithm",
    .size = sizeof(wf_astar),
    .begin = begin_dijkstra,
    .tree = &wf_node_tree,
    TREE_FUNCTIONS,
};

const wf_engine wf_tile_engine = {
    .algorithm = WF_TILES,
    .name = "the tile search",
    .size = sizeof(wf_tiles),
    .objection = needs_cells,
    .begin = begin_tiles,
    .tree = &wf_tile_tree,
    TREE_FUNCTIONS,
};
