/* The p-center, by bisection over the radius. Each step is a set cover, which either finds a better
 * incumbent or raises the bound to its radius.
 *
 * Radii near the optimum are the hardest to decide. So a step's work is limited, and after one that
 * runs out the search closes in from both ends, in shorter strides. */
#include "site/cover/cover.h"

#include <assert.h>

#include "site/capacity/packing.h"
#include "site/tuning.h"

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
    double work = wf_work_done(problem->context);
    double allowance =
        fmax(WF_BISECTION_LEAST_WORK, WF_BISECTION_WORK_SHARE * (work - work_at_start));
    problem->work_limit = fmin(work_limit, work + allowance);
    bool impossible = false;
    bool ok = problem->capacitated ? wf_pack_within(problem, radius, &impossible)
                                   : wf_cover_all(problem, radius, critical);
    if (impossible) {
        wf_raise_bound(problem, radius);
    }
    problem->work_limit = work_limit;
    return ok;
}

static bool bisect(wf_problem *problem, bool *critical) {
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
    }
    return true;
}

bool wf_solve_p_center(wf_problem *problem) {
    assert(problem->objective->minimax && problem->loss < INFINITY);
    bool *critical = wf_context_allocate(problem->context, problem->farm_count, sizeof *critical);
    bool ok = critical && bisect(problem, critical);
    wf_free(critical);
    return ok;
}
