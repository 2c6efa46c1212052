/* A sample for the siting, and ever finer clusters for the bound. */
#include "site/dense/dense.h"

#include "site/capacity/catchments.h"
#include "site/cover/cover.h"
#include "site/median/master.h"
#include "site/median/median.h"
#include "site/tuning.h"

/* ---- Stand-ins ---- */

bool wf_stand_ins_bound(const wf_problem *problem) {
    bool serves_all_alike = problem->objective->has_quota && problem->spare_weight == 0;
    for (size_t i = 0; problem->capacitated && !serves_all_alike && i < problem->farm_count; i++) {
        if (problem->farms[i].load != problem->farms[i].weight) {
            return false;
        }
    }
    return true;
}

/* Another problem's answer may miss a quota for the whole, and then it takes a few more barns. */
static bool try_on_whole(wf_problem *whole, const wf_problem *other) {
    const wf_objective_rules *objective = whole->objective;
    bool stopped = whole->context->stopped;
    if (!stopped && (objective->has_quota || (objective->minimax && whole->capacitated)) &&
        !wf_serve_greedily(whole, other->sites, other->site_count)) {
        return false;
    }
    if (whole->capacitated) {
        return objective->minimax || wf_assign_to_sites(whole, other->sites, other->site_count, 1);
    }
    return wf_try_sites(whole, other->sites, other->site_count);
}

/* Divisible farms start with a loss that is only a ceiling, as their assignment needs one. */
static bool start_stand_in(const wf_problem *whole, wf_problem *stand_in, double offset) {
    if (!whole->capacitated) {
        return wf_try_sites(stand_in, whole->sites, whole->site_count) &&
               (stand_in->loss < INFINITY || stand_in->objective->start(stand_in));
    }
    double margin = whole->objective->has_quota ? 1 : WF_PROHIBITIVE_LOSS;
    stand_in->divisible = true;
    wf_set_incumbent(stand_in, whole->sites, whole->site_count, margin * (whole->loss + offset));
    return wf_assign_to_sites(stand_in, whole->sites, whole->site_count, 1);
}

bool wf_solve_stand_in(wf_problem *whole, wf_problem *stand_in, double offset) {
    if (!start_stand_in(whole, stand_in, offset)) {
        return false;
    }
    stand_in->may_give_up = true;
    stand_in->work_limit =
        wf_work_done(whole->context) + stand_in->objective->default_work(stand_in);
    bool ended = stand_in->loss == INFINITY || wf_solve_by_columns(stand_in);
    return whole->context->status == WF_OK && try_on_whole(whole, stand_in) && ended;
}

/* ---- Without capacities ---- */

/* The standing barns become fallbacks. */
static bool lift_capacities(wf_problem *problem, wf_problem *relaxed) {
    if (!wf_measure_with_standing(problem, NULL, 0, problem->costs)) {
        return false;
    }
    relaxed->capacitated = false;
    relaxed->standing_count = 0;
    for (size_t i = 0; i < problem->farm_count; i++) {
        wf_farm farm = problem->farms[i];
        farm.load = 0;
        farm.fallback = problem->costs[i];
        relaxed->farms[relaxed->farm_count] = farm;
        relaxed->farm_count +=
            farm.weight > 0 && wf_farm_loss(problem->objective->shape, &farm, farm.fallback) > 0;
    }
    return true;
}

bool wf_solve_without_capacities(wf_problem *problem, wf_solver *solve) {
    wf_problem relaxed;
    bool ok = wf_problem_open_nested(&relaxed, problem) && lift_capacities(problem, &relaxed);
    relaxed.may_give_up = true;
    bool ended = ok && solve(&relaxed);
    if (ok && relaxed.loss < INFINITY && problem->context->status == WF_OK) {
        wf_raise_bound(problem, relaxed.bound);
        ok = try_on_whole(problem, &relaxed);
    }
    wf_problem_close(&relaxed);
    return ok && ended;
}

/* ---- Clusters ---- */

/* The offset comes from fields, and so has their error. */
static bool bound_by_clusters(wf_problem *problem, wf_clusters *clusters, wf_problem *nested) {
    double offset = wf_cluster_farms(clusters, nested) * (1 + 2 * WF_FIELD_ERROR);
    nested->enough = (wf_cutoff(problem) + offset) * (1 + WF_LOSS_ROUNDING);
    nested->target_gap = WF_CLUSTER_GAP;
    bool ended = wf_solve_stand_in(problem, nested, offset);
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
    ok = ok && (problem->oracle->direct || !wf_stand_ins_bound(problem) ||
                tighten(problem, &clusters, cluster_count));
    wf_clusters_close(&clusters);
    return ok;
}
