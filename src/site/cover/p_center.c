/* The p-center, by bisection over the radius. Each step is a set cover, which either finds a better
 * incumbent or raises the bound to its radius.
 *
 * Radii near the optimum are the hardest to decide. So a step's work is limited, and after one that
 * runs out the search closes in from both ends, in shorter strides. Local search (strain.c) gives
 * better incumbents than such steps do, so it goes first, and again whenever they have caught up
 * with its work. */
#include "site/cover/cover.h"

#include <assert.h>

#include "site/capacity/packing.h"
#include "site/tuning.h"

/* ---- Steps ---- */

static double choose_radius(const wf_problem *problem, bool from_below, double stride) {
    double width = problem->loss - problem->bound;
    double cutoff = wf_cutoff(problem);
    if (width < WF_FINAL_STEP_GAP * problem->loss) {
        return cutoff;
    }
    double radius = from_below ? problem->bound + stride * width : problem->loss - stride * width;
    return fmin(radius, cutoff);
}

static bool try_radius(wf_problem *problem, double radius, bool *critical, double work_at_start) {
    double work_limit = problem->work_limit;
    problem->work_limit = wf_step_work_limit(problem, work_at_start);
    bool impossible = false;
    bool ok = problem->capacitated ? wf_pack_within(problem, radius, &impossible)
                                   : wf_cover_all(problem, radius, critical);
    if (impossible) {
        wf_raise_bound(problem, radius);
    }
    problem->work_limit = work_limit;
    return ok;
}

/* ---- Local search ---- */

typedef struct restarts {
    size_t moves; /* of the next */
    double work;  /* of all so far */
    uint64_t random;
} restarts;

/* Lowers the problem's costs to those of one more site. */
static bool add_site(wf_problem *problem, wf_slot site, double worst, wf_ranked *reached) {
    wf_probe *probe = problem->oracle->probes;
    if (!wf_probe_measure(probe, WF_AT_SITES, &site, 1, worst)) {
        return false;
    }
    size_t count = wf_list_reached(problem, probe, reached);
    for (size_t k = 0; k < count; k++) {
        double *cost = &problem->costs[reached[k].index];
        *cost = wf_min(reached[k].value, *cost);
    }
    problem->sites[problem->site_count] = site;
    wf_set_incumbent(problem, problem->sites, problem->site_count + 1,
                     wf_farms_loss(problem, problem->costs));
    return wf_keep_going(problem->context);
}

/* Gives each barn that the incumbent lacks to the worst farm (Gonzalez 1985). */
static bool spread_barns(wf_problem *problem) {
    wf_ranked *reached =
        wf_context_allocate(problem->context, problem->farm_count, sizeof *reached);
    bool ok = reached && wf_try_sites(problem, problem->sites, problem->site_count);
    for (bool helps = true; ok && helps && problem->site_count < problem->barns;) {
        size_t farm = wf_worst_farm(problem);
        double worst = wf_served_cost(problem, farm);
        wf_slot site = 0;
        double cost = 0;
        ok = wf_nearest_site(problem->oracle, problem->farms[farm].slot, worst, &site, &cost);
        helps = cost < worst && !wf_is_among(site, problem->sites, problem->site_count);
        ok = ok && (!helps || add_site(problem, site, worst, reached));
    }
    wf_free(reached);
    return ok;
}

static bool search_locally(wf_problem *problem, restarts *local) {
    if (problem->capacitated || problem->site_count == 0) {
        return true;
    }
    double before = wf_work_done(problem->context);
    bool ok = wf_ease_worst_cost(problem, local->moves, &local->random);
    local->work += wf_work_done(problem->context) - before;
    local->moves *= 2;
    return ok;
}

/* ---- The search ---- */

static bool bisect(wf_problem *problem, bool *critical, restarts *local) {
    double work_at_start = wf_work_done(problem->context);
    double strides[2] = {WF_LONGEST_STRIDE, WF_LONGEST_STRIDE};
    for (bool from_below = false; !wf_finished(problem); from_below = !from_below) {
        double *stride = &strides[from_below];
        double radius = choose_radius(problem, from_below, *stride);
        if (!try_radius(problem, radius, critical, work_at_start)) {
            return false;
        }
        bool decided = problem->bound >= radius || problem->loss <= radius;
        *stride *= decided ? WF_STRIDE_GROWTH : WF_STRIDE_SHRINK;
        *stride = fmin(*stride, WF_LONGEST_STRIDE);
        bool is_due = wf_work_done(problem->context) > 2 * local->work;
        if (!decided && is_due && !search_locally(problem, local)) {
            return false;
        }
    }
    return true;
}

bool wf_solve_p_center(wf_problem *problem) {
    assert(problem->objective->minimax && problem->loss < INFINITY);
    size_t candidates = problem->oracle->allowed_count;
    bool is_small = (double)candidates * (double)problem->farm_count <= WF_SMALL_CENTER_PAIRS;
    if (is_small) {
        wf_try_for_proof(problem, candidates);
    }
    restarts local = {.moves = WF_EASING_MOVES};
    bool *critical = wf_context_allocate(problem->context, problem->farm_count, sizeof *critical);
    bool ok = critical && (problem->capacitated || spread_barns(problem)) &&
              (is_small || search_locally(problem, &local)) && bisect(problem, critical, &local);
    wf_free(critical);
    return ok;
}
