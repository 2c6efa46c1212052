/* Partial routes: to the node, of all that can be reached, that is nearest any goal in a straight
 * line. Of equals it is the cheapest to reach, and then the first.
 *
 * A search tree covers what it can. The goals are in a k-d tree, whose distances are never more
 * than the map's own. So a node, or a whole tile, is compared only with the goals that could beat
 * the best so far. */
#ifndef WF_SEARCH_PARTIAL_H
#define WF_SEARCH_PARTIAL_H

#include "map/graph/kd_tree.h"
#include "search/engine.h"

typedef struct wf_partial {
    /* Set these before each query. The tree is borrowed from an engine that is one. */
    wf_tree *tree;
    const wf_tree_kind *kind;

    wf_query query;
    bool covered;      /* the tree has run to its end */
    size_t parts_left; /* of it, to look through */
    wf_point *points;  /* for each goal, its images */
    size_t images;
    size_t capacity;
    wf_kd_tree index;

    wf_node node; /* the best so far, or WF_NO_NODE */
    double length;
    double g;
    size_t goal_index;
} wf_partial;

/* Not in the table, as it answers another question. Its goals may be blocked. */
extern const wf_engine wf_partial_engine;

#endif
