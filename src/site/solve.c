/* The choice of solver, and the default limit on work. */
#include "site/solve.h"

#include <assert.h>

#include "site/capacity/packing.h"
#include "site/cover/cover.h"
#include "site/median/initial.h"
#include "site/median/median.h"
#include "site/single/single.h"
#include "site/tuning.h"

/* ---- Work ---- */

/* The work of a farm's field. */
static double farm_work(const wf_problem *problem) {
    double whole_map = wf_field_work(problem->oracle);
    if (problem->oracle->direct) {
        return whole_map;
    }
    return whole_map * fmin(1, WF_CATCHMENTS_SPANNED / (double)wf_likely_barns(problem));
}

double wf_p_median_work(const wf_problem *problem) {
    double farms = (double)problem->farm_count;
    double pairs = farms * (double)problem->oracle->allowed_count;
    return WF_MEDIAN_BASE_WORK + fmin(WF_MEDIAN_PAIR_WORK * pairs, WF_MEDIAN_MOST_PAIR_WORK) +
           WF_MEDIAN_PASSES * farms * farm_work(problem);
}

double wf_p_center_work(const wf_problem *problem) {
    double fields = WF_CENTER_FIELDS_PER_BARN * (double)wf_likely_barns(problem);
    return WF_CENTER_BASE_WORK + fields * farm_work(problem);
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
    problem->loss = INFINITY;
    /* The quick solvers know of no opening costs. */
    wf_solver *solve =
        problem->cheapest ? problem->objective->start : problem->objective->solve_one;
    if (!solve(problem)) {
        return false;
    }
    if (problem->bound < problem->loss && !finish_by_surface(problem)) {
        return false;
    }
    if (problem->loss == INFINITY) {
        /* The answer still has to serve what it can. */
        return wf_find_feasible(problem);
    }
    return true;
}

/* ---- Several barns ---- */

/* How many farms can have fields of their own in a reasonable time. */
static size_t affordable_farms(const wf_problem *problem) {
    double least =
        WF_AFFORDABLE_FARMS + WF_AFFORDABLE_FARMS_PER_BARN * (double)wf_likely_barns(problem);
    return (size_t)fmax(WF_AFFORDABLE_PASS_WORK / farm_work(problem), least);
}

bool wf_solve_p_median(wf_problem *problem) {
    size_t affordable = affordable_farms(problem);
    if (problem->oracle->metric && problem->farm_count > affordable && !problem->capacitated &&
        !problem->objective->has_quota) {
        size_t most = WF_SAMPLE_FARMS + WF_SAMPLE_FARMS_PER_BARN * wf_likely_barns(problem);
        if (!wf_solve_aggregated(problem, wf_min_size(affordable / WF_SAMPLE_DIVISOR, most))) {
            return false;
        }
        if (problem->may_give_up) {
            return true;
        }
    }
    return wf_finished(problem) || wf_solve_by_columns(problem);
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
    if (problem->may_give_up) {
        problem->work_limit = wf_work_done(problem->context) + objective->default_work(problem);
    }
    return objective->solve_several(problem);
}

/* ---- Any number ---- */

/* With no choice to make, there are no new barns or one on every allowed slot. */
static bool solve_without_choice(wf_problem *problem) {
    size_t count = 0;
    problem->loss = INFINITY;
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
