/* Farms that are too many for a field each, such as the cells of a population raster.
 *
 *     sample     a few of them stand for all, which gives good sitings
 *     clusters   clusters that share one field each, which gives true bounds
 *     dense      ever finer clusters, until the gap is met
 *
 * All of it needs a metric oracle. */
#ifndef WF_SITE_DENSE_DENSE_H
#define WF_SITE_DENSE_DENSE_H

#include "site/model/problem.h"

/* From a first incumbent. It starts with about so many clusters, and leaves a gap where it would
 * take nearly as many as there are farms. */
bool wf_solve_dense(wf_problem *problem, size_t sample_size, size_t cluster_count);

/* Solves a problem that has capacities as if it had none. That bounds it, and the answer's barns
 * are tried. */
bool wf_solve_without_capacities(wf_problem *problem, wf_solver *solve);

/* ---- Its parts ---- */

/* Solves for about so many farms, each standing for those around it, and tries the answer. Leaves
 * each farm's representative in `cluster_of`, and their number in `*count`. */
bool wf_solve_sample(wf_problem *problem, size_t wanted, uint32_t *cluster_of, size_t *count);

/* Solves a nested problem that stands in for the whole, from that one's incumbent and within its
 * default work. Tries its answer on the whole, even if it is stopped. `offset` is about how much
 * more loss it has. */
bool wf_solve_stand_in(wf_problem *whole, wf_problem *stand_in, double offset);

/* Whether a stand-in's bound says anything of the whole. With capacities its farms are divisible,
 * and a part of one must have as much of its load as of its weight. */
bool wf_stand_ins_bound(const wf_problem *problem);

/* With room for the whole's farms, and no clusters yet. Close it whatever happens. */
bool wf_clusters_open(wf_clusters *clusters, const wf_problem *whole);
void wf_clusters_close(wf_clusters *clusters);

/* Delays each farm so that a cluster is exact at the whole's incumbent, and splits the clusters
 * that are furthest from exact at other sitings, until there are so many or all are exact. The
 * first such siting is `rival`'s incumbent, unless that is NULL. */
bool wf_refine_clusters(wf_clusters *clusters, size_t wanted, const wf_problem *rival);

/* Gives a nested problem the clusters as its farms. Returns the most by which its loss can exceed
 * the whole's. */
double wf_cluster_farms(wf_clusters *clusters, wf_problem *nested);

#endif
