/* Sorting farms into clusters that come to the same places the same way. */
#ifndef WF_SITE_SINGLE_KMEANS_H
#define WF_SITE_SINGLE_KMEANS_H

#include "site/model/problem.h"
#include "site/tuning.h"

enum { WF_NO_CLUSTER = WF_MOST_CLUSTERS };

/* A farm's features are how much its costs to some places exceed its cost to an origin. */
typedef struct wf_features {
    const double *origin_costs;               /* each farm's, all finite */
    const double *costs[WF_CLUSTER_FEATURES]; /* the same to each of the other places */
    size_t count;
    const double *weights; /* how much each farm matters */
} wf_features;

/* Gives each farm a cluster below `count`, so that the features in a cluster are much the same. A
 * farm of weight 0 gets WF_NO_CLUSTER. */
bool wf_kmeans(const wf_problem *problem, const wf_features *features, size_t count,
               uint8_t *clusters);

#endif
