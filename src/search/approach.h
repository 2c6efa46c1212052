/* The end of a partial route: of the nodes that a search has reached, the one nearest any goal in a
 * straight line. Of equals it is the cheapest to reach, and then the first.
 *
 * The goals are in a k-d tree, whose distances are never more than the map's own. So a node, or a
 * whole tile, is compared only with the goals that could beat the best so far. */
#ifndef WF_SEARCH_APPROACH_H
#define WF_SEARCH_APPROACH_H

#include "map/graph/kd_tree.h"
#include "search/tree.h"

typedef struct wf_approach {
    const wf_tree *tree;
    const wf_node *goals;
    wf_point *points;
    size_t capacity;
    wf_kd_tree index;
    size_t parts_left; /* of the tree */

    wf_node node; /* the best so far, or WF_NO_NODE */
    double length;
    double g;
    size_t goal_index;
} wf_approach;

/* Start from zeros. The tree has run to its end; it and the goals stay as they are meanwhile.
 * False when memory runs out. */
bool wf_approach_begin(wf_approach *approach, const wf_tree *tree, const wf_node *goals,
                       size_t goal_count);
void wf_approach_release(wf_approach *approach);

/* WF_OK when done, or WF_OUT_OF_BUDGET. */
wf_status wf_approach_run(wf_approach *approach, wf_work *work);

#endif
