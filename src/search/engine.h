/* An engine: one way to answer a route query. engines.c lists them, plan/choose.c picks among them,
 * and plan/searcher.c runs whichever it is given. */
#ifndef WF_SEARCH_ENGINE_H
#define WF_SEARCH_ENGINE_H

#include "search/tree.h"

#include <wayfield/route.h>

/* The ends are passable, and stay as they are while the search lasts. */
typedef struct wf_query {
    const wf_map *map;
    wf_node start;
    const wf_node *goals; /* the cheapest to reach is wanted */
    size_t goal_count;
    double max_cost; /* a route that is dearer need not be found */
} wf_query;

/* How far rounding to weights can move a cost, as a fraction, with room to spare. A search for a
 * route looks this far past a cost limit, and the true cost is checked afterwards. */
#define WF_SEARCH_SLACK 1e-6

/* The same for values that are reported as they are. */
#define WF_VALUE_SLACK 1e-7

/* The weight below which a search must find a route. */
static inline double wf_query_bound(const wf_query *query) {
    return wf_scale_bound(&query->map->scale, query->max_cost, WF_SEARCH_SLACK);
}

/* `search` is the engine's working memory: `size` bytes that start as zeros, and then serve query
 * after query on one map, which may be edited in between. */
typedef struct wf_engine {
    wf_algorithm algorithm; /* by which a caller asks for it; WF_AUTO if only the chooser can */
    const char *name;       /* as in "NAME needs OBJECTION" */
    size_t size;

    /* Why it cannot serve a map, or NULL if it can. Leave it out if it serves any. */
    const char *(*objection)(const wf_map *map);
    /* False when memory runs out. */
    bool (*begin)(void *search, const wf_query *query);
    /* WF_OK when done, WF_NO_MEMORY, or WF_OUT_OF_BUDGET, after which it goes on if run again. */
    wf_status (*run)(void *search, wf_work *work);
    /* After that WF_OK, writes the path from the start. WF_OK, WF_NO_PATH or WF_NO_MEMORY. */
    wf_status (*route)(void *search, wf_path *path);
    /* Sets explored[node] to 1 for each node that it has reached. */
    void (*explored)(const void *search, uint8_t *explored);
    /* Frees what the memory points to, even if it is still zeros. */
    void (*release)(void *search);

    /* ---- The rest may be left out ---- */

    /* Whether the edits since a version have changed no step that a paused search has seen.
     * Without this, another engine takes over after any edit. */
    bool (*is_untouched)(const void *search, uint64_t version);
    /* What wf_path_cost would say of the path that it gave, if it knows that sooner. */
    double (*cost)(const void *search);
    /* After WF_NO_PATH without a cost limit, a tree that has reached all that it can. */
    const wf_tree *(*exhausted)(const void *search);
    /* If its memory is a search tree, which fields and partial routes can then use too, the kind.
     */
    const wf_tree_kind *tree;
} wf_engine;

extern const wf_engine wf_astar_engine, wf_dijkstra_engine, wf_tile_engine, wf_jump_engine,
    wf_bidirectional_engine, wf_hierarchy_engine;

/* The table, which ends with NULL. */
enum { WF_MOST_ENGINES = 8 };
extern const wf_engine *const wf_engines[WF_MOST_ENGINES + 1];

/* The engine that a caller asks for, or NULL for WF_AUTO and for an unknown algorithm. */
const wf_engine *wf_engine_of(wf_algorithm algorithm);

static inline const char *wf_engine_objection(const wf_engine *engine, const wf_map *map) {
    return engine->objection ? engine->objection(map) : NULL;
}

/* An engine's count of work in expansions of single nodes, or what takes as long. */
static inline uint64_t wf_engine_effort(const wf_engine *engine, uint64_t work) {
    return engine->tree ? work / engine->tree->work_per_effort : work;
}

#endif
