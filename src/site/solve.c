/* The choice of solver, and the default bound on work. */
#include "site/solve.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* The work of a farm's field, which spans about two catchments. */
static double farm_work(const wf_problem *problem) {
    const wf_space *space = problem->space;
    return wf_field_work(space) * (space->direct ? 1 : fmin(1, 2 / (double)problem->barns));
}

double wf_default_work(const wf_problem *problem) {
    double farms = (double)problem->farm_count;
    if (problem->objective == WF_MAX) {
        /* Dozens of cover problems, on a few critical farms for each barn. */
        return 1e10 + 2000 * (double)problem->barns * farm_work(problem);
    }
    double pairs = farms * (double)problem->space->allowed_count;
    return 3e8 + fmin(100 * pairs, 1e10) + 6 * farms * farm_work(problem);
}

/* How many farms can have fields of their own in a reasonable time. */
static size_t affordable_farms(const wf_problem *problem) {
    const double pass_work = 2e10;
    if (!problem->space->map) {
        return SIZE_MAX;
    }
    return (size_t)fmax(pass_work / farm_work(problem), 2000 + 10 * (double)problem->barns);
}

/* With no choice to make, opens every allowed slot. */
static bool open_everything(wf_problem *problem) {
    const wf_space *space = problem->space;
    size_t count = 0;
    for (size_t slot = 0; count < problem->barns; slot++) {
        if (space->allowed[slot]) {
            problem->sites[count++] = (wf_slot)slot;
        }
    }
    problem->site_count = count;
    bool ok = wf_offer(problem, problem->sites, count);
    wf_raise_bound(problem, INFINITY);
    return ok;
}

static bool site_directly(wf_problem *problem) {
    wf_space *space = problem->space;
    double *losses = wf_take(space, space->patch_count * WF_PATCH, sizeof *losses);
    bool ok = losses && wf_site_by_surface(problem, losses);
    wf_free(losses);
    return ok;
}

static bool has_fallbacks(const wf_problem *problem) {
    for (size_t i = 0; i < problem->farm_count; i++) {
        if (problem->farms[i].fallback < INFINITY) {
            return true;
        }
    }
    return false;
}

/* A first answer, so that there is one to stop with. */
static bool begin(wf_problem *problem) {
    if (problem->objective != WF_COVER) {
        return problem->loss < INFINITY || wf_serve_all(problem);
    }
    wf_slot site = 0;
    double cost = 0;
    return wf_nearest_site(problem->space, problem->farms[problem->farm_count / 2].slot, &site,
                           &cost) &&
           wf_offer(problem, &site, cost < INFINITY);
}

static bool solve_one(wf_problem *problem) {
    /* Landmarks take at least about this many fields. */
    const size_t few_farms = 24;
    bool ok = true;
    if (problem->objective == WF_MAX) {
        ok = wf_site_center(problem);
    } else if (problem->space->map && problem->space->direct) {
        ok = wf_site_by_tangents(problem);
    } else if (problem->objective == WF_SUM && problem->space->map &&
               problem->farm_count > few_farms && !has_fallbacks(problem)) {
        ok = wf_site_one(problem);
    } else {
        ok = begin(problem);
    }
    ok = ok && (problem->bound >= problem->loss || site_directly(problem));
    return ok && (problem->loss < INFINITY || wf_serve_all(problem));
}

bool wf_solve(wf_problem *problem) {
    wf_space *space = problem->space;
    if (problem->farm_count == 0) {
        wf_accept(problem, problem->sites, 0, 0);
        return true;
    }
    if (problem->barns == 0 || problem->barns == space->allowed_count) {
        return open_everything(problem);
    }
    if (problem->barns == 1) {
        return solve_one(problem);
    }
    if (!begin(problem)) {
        return false;
    }
    if (problem->loss == INFINITY) {
        return true;
    }
    if (problem->bounded) {
        problem->work_limit = wf_work_done(space) + wf_default_work(problem);
    }
    if (problem->objective == WF_MAX) {
        return wf_site_center(problem);
    }
    size_t affordable = affordable_farms(problem);
    if (problem->farm_count > affordable) {
        bool ok = wf_site_merged(problem, wf_fewer(affordable / 2, 6000 + 100 * problem->barns));
        if (!ok || problem->bounded) {
            return ok;
        }
    }
    return wf_finished(problem) || wf_site_several(problem);
}
