/* The choice of solver, and the default limit on work. */
#include "site/solve.h"

#include <assert.h>

#include "site/capacity/catchments.h"
#include "site/capacity/packing.h"
#include "site/cover/cover.h"
#include "site/dense/dense.h"
#include "site/median/initial.h"
#include "site/median/median.h"
#include "site/single/single.h"
#include "site/tuning.h"

/* ---- Work ---- */

/* Estimates the work of a farm's field: by the number of barns or, where it has a horizon, by a
 * few. */
static bool measure_farm_work(wf_problem *problem) {
    const wf_oracle *oracle = problem->oracle;
    wf_loss_shape shape = problem->objective->shape;
    problem->farm_work = wf_field_work(oracle);
    if (oracle->direct) {
        return true;
    }
    size_t barns = wf_likely_barns(problem) + problem->standing_count;
    problem->farm_work *=
        shape == WF_LOSS_STEP ? 1 : fmin(1, WF_CATCHMENTS_SPANNED / (double)barns);
    if (problem->farm_count < WF_AFFORDABLE_FARMS ||
        wf_farm_horizon(shape, problem->farms) == INFINITY) {
        return true;
    }
    double before = wf_work_done(problem->context);
    for (size_t k = 1; k < 2 * WF_SAMPLED_FARMS; k += 2) {
        size_t farm = k * problem->farm_count / (2 * WF_SAMPLED_FARMS);
        if (!wf_probe_farm(problem, oracle->probes, farm,
                           wf_farm_horizon(shape, &problem->farms[farm]))) {
            return false;
        }
    }
    problem->farm_work =
        fmin(problem->farm_work, (wf_work_done(problem->context) - before) / WF_SAMPLED_FARMS);
    return true;
}

/* How many farms can have fields of their own in a reasonable time. With capacities it is their
 * knapsacks that take it. */
static size_t affordable_farms(const wf_problem *problem) {
    double least =
        WF_AFFORDABLE_FARMS + WF_AFFORDABLE_FARMS_PER_BARN * (double)wf_likely_barns(problem);
    if (problem->capacitated) {
        return (size_t)least + WF_AFFORDABLE_FARMS_PER_BARN * problem->standing_count;
    }
    return (size_t)fmax(WF_AFFORDABLE_PASS_WORK / fmax(problem->farm_work, 1), least);
}

double wf_p_median_work(const wf_problem *problem) {
    double farms = fmin((double)problem->farm_count, (double)affordable_farms(problem));
    double pairs = farms * (double)problem->oracle->allowed_count;
    double work = WF_MEDIAN_BASE_WORK +
                  fmin(WF_MEDIAN_PAIR_WORK * pairs, WF_MEDIAN_MOST_PAIR_WORK) +
                  WF_MEDIAN_PASSES * farms * problem->farm_work;
    return problem->capacitated && !problem->divisible ? WF_CAPACITY_WORK * work : work;
}

double wf_p_center_work(const wf_problem *problem) {
    double fields = WF_CENTER_FIELDS_PER_BARN * (double)wf_likely_barns(problem);
    return WF_CENTER_BASE_WORK + fields * problem->farm_work;
}

static bool is_dense(const wf_problem *problem) {
    return problem->oracle->metric && problem->farm_count > affordable_farms(problem);
}

/* With capacities, farms are dense long before fields within a radius take much time. */
static bool has_short_fields(const wf_problem *problem) {
    return problem->objective->shape == WF_LOSS_STEP &&
           (double)problem->farm_count * problem->farm_work < WF_AFFORDABLE_PASS_WORK;
}

/* A search that may give up does so after that, unless the farms themselves are quick to solve.
 * Under a quota those need no stand-ins, whose bounds are weak there. */
static bool solve_if_dense(wf_problem *problem) {
    if (!is_dense(problem) || wf_finished(problem) ||
        (problem->objective->has_quota && has_short_fields(problem))) {
        return true;
    }
    size_t affordable = affordable_farms(problem);
    size_t barns = wf_likely_barns(problem) + problem->standing_count;
    size_t sample = WF_SAMPLE_FARMS + WF_SAMPLE_FARMS_PER_BARN * barns;
    size_t clusters = WF_DENSE_CLUSTERS + WF_DENSE_CLUSTERS_PER_BARN * barns;
    clusters = wf_min_size(clusters, problem->farm_count / WF_LEAST_CLUSTER_SIZE);
    bool ok = wf_solve_dense(problem, wf_min_size(sample, affordable / WF_SAMPLE_DIVISOR),
                             wf_min_size(clusters, affordable));
    if (problem->may_give_up && !has_short_fields(problem)) {
        problem->work_limit = 0;
    }
    return ok;
}

/* ---- One barn ---- */

static bool has_fallbacks(const wf_problem *problem) {
    for (size_t i = 0; i < problem->farm_count; i++) {
        if (problem->farms[i].fallback < INFINITY) {
            return true;
        }
    }
    return false;
}

/* Where only the surface will do, these two find an incumbent first, to have one to stop with. */
bool wf_solve_one_median(wf_problem *problem) {
    if (problem->oracle->points) {
        return wf_solve_by_tangents(problem);
    }
    if (problem->oracle->metric && problem->farm_count > WF_FEW_FARMS && !has_fallbacks(problem)) {
        return wf_solve_by_landmarks(problem);
    }
    return problem->objective->start(problem);
}

bool wf_solve_one_cover(wf_problem *problem) {
    if (problem->oracle->points) {
        return wf_solve_by_tangents(problem);
    }
    return problem->objective->start(problem);
}

static bool finish_by_surface(wf_problem *problem) {
    double *surface =
        wf_context_allocate(problem->context, wf_slot_count(problem->oracle), sizeof *surface);
    bool ok = surface && wf_solve_by_surface(problem, surface);
    wf_free(surface);
    return ok;
}

static bool solve_one(wf_problem *problem) {
    wf_drop_incumbent(problem);
    /* The quick solvers know of no opening costs. */
    wf_solver *solve =
        problem->cheapest ? problem->objective->start : problem->objective->solve_one;
    if (!solve(problem)) {
        return false;
    }
    bool is_open = problem->bound < problem->loss;
    if (is_open && problem->loss < INFINITY && !problem->objective->minimax) {
        if (!measure_farm_work(problem) || !solve_if_dense(problem)) {
            return false;
        }
        is_open = !is_dense(problem) || !wf_finished(problem);
    }
    if (is_open && !finish_by_surface(problem)) {
        return false;
    }
    /* An infeasible answer still has to serve what it can. */
    return problem->loss < INFINITY || wf_find_feasible(problem);
}

/* ---- Several barns ---- */

bool wf_solve_p_median(wf_problem *problem) {
    return solve_if_dense(problem) && (wf_finished(problem) || wf_solve_by_columns(problem));
}

bool wf_solve_fewest(wf_problem *problem) {
    bool by_critical = problem->spare_weight == 0 && problem->oracle->metric &&
                       !problem->capacitated && problem->farm_count > WF_FARMS_COVERED_AT_ONCE;
    return by_critical ? wf_solve_by_critical_farms(problem) : wf_solve_p_median(problem);
}

/* A gap leaves room for closer fits of the farms, which are cheap to seek where they are few. */
static bool polish_assignment(wf_problem *problem) {
    if (!problem->capacitated || problem->objective->minimax || problem->objective->has_quota ||
        problem->bound >= problem->loss * (1 - WF_OPTIMAL_GAP) ||
        problem->farm_count > WF_AFFORDABLE_FARMS) {
        return true;
    }
    return wf_assign_to_sites(problem, problem->sites, problem->site_count, WF_LAST_FITTINGS);
}

static bool solve_several(wf_problem *problem) {
    const wf_objective_rules *objective = problem->objective;
    wf_solver *start = problem->capacitated ? wf_find_packing : objective->start;
    if (problem->loss == INFINITY && !start(problem)) {
        return false;
    }
    if (problem->loss == INFINITY) {
        return true;
    }
    if (problem->any_barns && !problem->capacitated) {
        if (wf_most_barns(problem) == 0) {
            wf_raise_bound(problem, INFINITY);
        } else if (!objective->has_quota && !wf_add_barns_while_they_pay(problem)) {
            return false;
        }
    }
    if (problem->bound >= problem->loss) {
        return true;
    }
    if (!measure_farm_work(problem)) {
        return false;
    }
    if (problem->capacitated && is_dense(problem) &&
        !wf_solve_without_capacities(problem, wf_solve)) {
        return false;
    }
    if (problem->may_give_up) {
        problem->work_limit = wf_work_done(problem->context) + objective->default_work(problem);
    }
    return objective->solve_several(problem) && polish_assignment(problem);
}

/* ---- A range of numbers ---- */

bool wf_count_together(wf_problem *problem, size_t wanted, size_t *count) {
    *count = 1;
    wanted = wf_min_size(wanted, problem->oracle->allowed_count - problem->barns);
    if (wanted < 2 || problem->barns < 2 || problem->farm_count == 0 || problem->capacitated ||
        problem->objective->solve_several != wf_solve_p_median) {
        return true;
    }
    if ((problem->loss == INFINITY && !problem->objective->start(problem)) ||
        !measure_farm_work(problem)) {
        return false;
    }
    if (problem->loss < INFINITY && problem->bound < problem->loss && !is_dense(problem)) {
        *count = wf_min_size(wanted, WF_SOLVED_TOGETHER);
    }
    return true;
}

/* Where the search left a gap, the siting with one barn less may be the better. */
static bool pass_on_sitings(wf_problem *problems, size_t count) {
    for (size_t k = 1; k < count; k++) {
        const wf_problem *fewer = &problems[k - 1];
        if (fewer->loss < problems[k].loss &&
            !wf_try_sites(&problems[k], fewer->sites, fewer->site_count)) {
            return false;
        }
    }
    return true;
}

bool wf_solve_together(const wf_problem *first, wf_problem *problems, size_t count) {
    double work_limit = wf_work_done(first->context);
    for (size_t k = 0; k < count; k++) {
        if (!wf_problem_open_copy(&problems[k], first, first->barns + k) ||
            !wf_try_sites(&problems[k], first->sites, first->site_count)) {
            return false;
        }
        work_limit += wf_p_median_work(&problems[k]);
    }
    for (size_t k = 0; first->may_give_up && k < count; k++) {
        problems[k].work_limit = work_limit;
    }
    wf_solve_all_by_columns(problems, count);
    return first->context->status == WF_OK && pass_on_sitings(problems, count);
}

/* ---- Any number ---- */

/* With no choice to make, there are no new barns or one on every allowed slot. */
static bool solve_without_choice(wf_problem *problem) {
    size_t count = 0;
    wf_drop_incumbent(problem);
    for (size_t slot = 0; count < problem->barns; slot++) {
        if (problem->oracle->allowed[slot]) {
            problem->sites[count++] = (wf_slot)slot;
        }
    }
    problem->site_count = count;
    bool ok = wf_try_sites(problem, problem->sites, count);
    wf_raise_bound(problem, INFINITY);
    return ok;
}

bool wf_solve(wf_problem *problem) {
    assert(problem->barns <= problem->oracle->allowed_count);
    if (problem->farm_count == 0) {
        wf_set_incumbent(problem, problem->sites, 0, wf_siting_loss(problem, NULL, 0, 0));
        wf_raise_bound(problem, INFINITY);
        return true;
    }
    if (problem->capacitated || problem->any_barns) {
        return solve_several(problem);
    }
    if (problem->barns == 0 || problem->barns == problem->oracle->allowed_count) {
        return solve_without_choice(problem);
    }
    return problem->barns == 1 ? solve_one(problem) : solve_several(problem);
}
