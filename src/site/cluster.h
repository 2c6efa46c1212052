/* Sorting farms into herds that come to the same places the same way. */
#ifndef WF_SITE_CLUSTER_H
#define WF_SITE_CLUSTER_H

#include "site/problem.h"

enum { WF_HERDS = 64, WF_VIEWS = 12 };

typedef struct wf_views {
    const double *centre;           /* each farm's cost to one place, all finite */
    const double *others[WF_VIEWS]; /* and to some places around it */
    size_t count;
    const double *weights; /* how much each farm matters */
} wf_views;

/* Gives each farm a herd below `count`, so that within a herd the costs to the other places differ
 * from those to the centre by much the same. A farm of weight 0 gets WF_HERDS. */
bool wf_cluster(const wf_problem *problem, const wf_views *views, size_t count, uint8_t *herds);

#endif
