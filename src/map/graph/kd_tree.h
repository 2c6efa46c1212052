/* A k-d tree without pointers (Bentley, 1975): the middle of each range of `order` splits it along
 * the axis of its depth. */
#ifndef WF_MAP_GRAPH_KD_TREE_H
#define WF_MAP_GRAPH_KD_TREE_H

#include "map/graph/graph.h"

typedef struct wf_kd_tree {
    const wf_point *points;
    uint32_t *order;
    size_t count;
    size_t capacity;
    int axes;
    wf_point low; /* the box round the points */
    wf_point high;
} wf_kd_tree;

/* Start from zeros, and free `order` in the end. The points must outlive the tree, and there is at
 * least one. False when memory runs out. */
bool wf_kd_build(wf_kd_tree *tree, const wf_point *points, size_t count, int axes);

/* Told of a point and its squared distance. Returns the squared distance that is still of interest.
 */
typedef double wf_kd_visitor(void *context, uint32_t index, double squared);

/* Visits the points within the root of `limit` from a target, roughly the nearest first. */
void wf_kd_search(const wf_kd_tree *tree, wf_point target, double limit, wf_kd_visitor *visit,
                  void *context);

#endif
