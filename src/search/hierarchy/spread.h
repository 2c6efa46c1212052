/* Weights from some sources to everywhere, by the hierarchy: PHAST (Delling, Goldberg, Nowatzyk and
 * Werneck 2013). The sources climb together, and then each node in preorder takes the best of its
 * heads. A route enters a subtree only through its root's heads, so one whose heads are all past
 * the bound is skipped, and the time is in proportion to what is reached. */
#ifndef WF_SEARCH_HIERARCHY_SPREAD_H
#define WF_SEARCH_HIERARCHY_SPREAD_H

#include "map/patches.h"
#include "search/hierarchy/climb.h"
#include "search/tree.h"

/* One thread's memory. Start from zeros. */
typedef struct wf_spread {
    const wf_map *map;
    const wf_hierarchy *hierarchy;

    /* The answer, for each rank; infinity from the bound on. Near ranks are near nodes, so few
     * patches of WF_PATCH ranks hold all that is finite. */
    double *g;
    uint32_t *patches;
    size_t patch_count;

    wf_climb climb;
    bool *is_climbed; /* for each rank: it is a source, or an ancestor of one */
    wf_rank *climbed;
    size_t climbed_count;
    size_t climbed_capacity;
} wf_spread;

/* Forgets the last answer. The map has a hierarchy, and is the same each time. These two give false
 * when memory runs out, after which it can begin again. */
bool wf_spread_begin(wf_spread *spread, const wf_map *map);

/* A source that is blocked reaches nothing. */
bool wf_spread_add_source(wf_spread *spread, wf_node node, double g);

/* In reverse, routes lead to the sources. */
void wf_spread_run(wf_spread *spread, bool reverse, double bound);

/* Makes a node search that has just begun the tree of the answer, whose sources had whole weights.
 * It leaves the search as it is if any sum has been rounded. False when memory runs out. */
bool wf_spread_plant(const wf_spread *spread, wf_tree *tree);

void wf_spread_release(wf_spread *spread);

#endif
