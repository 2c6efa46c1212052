/* A sample for the siting, and ever finer clusters for the bound. */
#include "site/dense/dense.h"

#include "site/cover/cover.h"
#include "site/median/median.h"
#include "site/tuning.h"

/* The stand-in's answer may miss a quota for the whole, and then it takes a few more barns. */
static bool try_on_whole(wf_problem *whole, const wf_problem *stand_in) {
    if (whole->objective->has_quota && !whole->context->stopped) {
        return wf_serve_greedily(whole, stand_in->sites, stand_in->site_count);
    }
    return wf_try_sites(whole, stand_in->sites, stand_in->site_count);
}

bool wf_solve_stand_in(wf_problem *whole, wf_problem *stand_in) {
    if (!wf_try_sites(stand_in, whole->sites, whole->site_count) ||
        (stand_in->loss == INFINITY && !stand_in->objective->start(stand_in))) {
        return false;
    }
    stand_in->may_give_up = true;
    stand_in->work_limit =
        wf_work_done(whole->context) + stand_in->objective->default_work(stand_in);
    bool ended = stand_in->loss == INFINITY || wf_solve_by_columns(stand_in);
    return whole->context->status == WF_OK && try_on_whole(whole, stand_in) && ended;
}

/* The offset comes from fields, and so has their error. */
static bool bound_by_clusters(wf_problem *problem, wf_clusters *clusters, wf_problem *nested) {
    double offset = wf_cluster_farms(clusters, nested) * (1 + 2 * WF_FIELD_ERROR);
    nested->enough = (wf_cutoff(problem) + offset) * (1 + WF_LOSS_ROUNDING);
    nested->target_gap = WF_CLUSTER_GAP;
    bool ended = wf_solve_stand_in(problem, nested);
    wf_raise_bound(problem, nested->bound - offset);
    return ended;
}

static bool is_worth_clustering(const wf_problem *problem, size_t wanted) {
    return !wf_finished(problem) && wanted * WF_LEAST_CLUSTER_SIZE <= problem->farm_count;
}

static bool tighten(wf_problem *problem, wf_clusters *clusters, size_t wanted) {
    wf_problem rival = {0};
    bool ok = true;
    for (; ok && is_worth_clustering(problem, wanted); wanted *= WF_CLUSTER_GROWTH) {
        ok = wf_refine_clusters(clusters, wanted, rival.sites ? &rival : NULL);
        wf_problem_close(&rival);
        ok = wf_problem_open_nested(&rival, problem) && ok &&
             bound_by_clusters(problem, clusters, &rival);
        if (problem->may_give_up) {
            break;
        }
    }
    wf_problem_close(&rival);
    return ok;
}

bool wf_solve_dense(wf_problem *problem, size_t sample_size, size_t cluster_count) {
    wf_clusters clusters;
    bool ok = wf_clusters_open(&clusters, problem) &&
              wf_solve_sample(problem, sample_size, clusters.cluster_of, &clusters.count);
    ok = ok && (problem->oracle->direct || tighten(problem, &clusters, cluster_count));
    wf_clusters_close(&clusters);
    return ok;
}
