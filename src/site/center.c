/* The least cost for the worst-served farm.
 *
 * Few farms decide it, so the search works on a critical subset and adds to it whichever farms its
 * answer serves too badly (Chen and Chen 2009). What is impossible for the subset is impossible for
 * all. Several barns bisect over the cost, and each step is a cover problem. */
#include "base/memory.h"
#include "site/solve.h"

#include <math.h>
#include <stdlib.h>

static double served_cost(const wf_problem *problem, size_t farm) {
    return fmin(problem->costs[farm], problem->farms[farm].fallback);
}

/* The farm that the sites last offered serve worst. */
static size_t worst_farm(const wf_problem *problem) {
    size_t worst = 0;
    for (size_t i = 1; i < problem->farm_count; i++) {
        worst = served_cost(problem, i) > served_cost(problem, worst) ? i : worst;
    }
    return worst;
}

/* `worst` holds each slot's greatest cost to a critical farm, which its true loss is at least. */
static bool site_one(wf_problem *problem, double *worst) {
    wf_space *space = problem->space;
    wf_probe *probe = space->probes;
    wf_slot site = 0;
    while (wf_least_slot(space, worst, &site) && worst[site] < problem->loss) {
        wf_raise_bound(problem, worst[site]);
        if (!wf_go_on(space) || !wf_offer(problem, &site, 1)) {
            return false;
        }
        size_t index = worst_farm(problem);
        const wf_farm *farm = &problem->farms[index];
        if (!wf_probe_measure(probe, WF_AT_FARMS, &farm->slot, 1, farm->fallback)) {
            return false;
        }
        for (size_t patch = 0; patch < space->patch_count; patch++) {
            double costs[WF_PATCH];
            wf_probe_read(probe, patch, costs);
            for (size_t i = 0; i < WF_PATCH; i++) {
                double cost = costs[i] < farm->fallback ? costs[i] : farm->fallback;
                double *known = &worst[patch * WF_PATCH + i];
                *known = cost > *known ? cost : *known;
            }
        }
        worst[site] = INFINITY;
    }
    wf_raise_bound(problem, INFINITY);
    return true;
}

static bool is_within(double cost, double within) {
    return cost <= within && cost < INFINITY;
}

/* Marks the farms that are served worst, one from each patch of trouble. */
static bool add_critical(wf_problem *problem, double within, bool *critical) {
    double apart = 0.7 * within;
    wf_probe *probe = problem->space->probes;
    for (size_t added = 0; added < 2 * problem->barns; added++) {
        size_t worst = worst_farm(problem);
        if (is_within(served_cost(problem, worst), within)) {
            break;
        }
        critical[worst] = true;
        problem->costs[worst] = 0;
        if (!problem->space->map) {
            continue;
        }
        if (!wf_probe_measure(probe, WF_AT_FARMS, &problem->farms[worst].slot, 1, apart)) {
            return false;
        }
        for (size_t i = 0; i < problem->farm_count; i++) {
            if (problem->costs[i] > within &&
                wf_probe_cost(probe, problem->farms[i].slot) <= probe->limit) {
                problem->costs[i] = 0;
            }
        }
    }
    return true;
}

static bool pose_cover(const wf_problem *problem, double within, const bool *critical,
                       wf_problem *cover) {
    if (!wf_problem_open_part(cover, problem, problem->farm_count)) {
        return false;
    }
    for (size_t i = 0; i < problem->farm_count; i++) {
        if (critical[i] && !is_within(problem->farms[i].fallback, within)) {
            cover->farms[cover->farm_count++] =
                (wf_farm){problem->farms[i].slot, 1, INFINITY, within};
        }
    }
    cover->objective = WF_COVER;
    cover->total_weight = (double)cover->farm_count;
    cover->all_or_none = true;
    return true;
}

bool wf_serve_within(wf_problem *problem, double within, bool *critical) {
    for (;;) {
        wf_problem cover;
        bool ok = pose_cover(problem, within, critical, &cover) &&
                  wf_offer(&cover, problem->sites, problem->site_count) &&
                  (cover.loss == 0 || wf_site_several(&cover));
        bool open = ok && cover.loss == 0;
        if (open) {
            ok = wf_offer(problem, cover.sites, cover.site_count);
            open = ok && !is_within(served_cost(problem, worst_farm(problem)), within);
        } else if (ok && cover.bound >= wf_cutoff(&cover)) {
            wf_raise_bound(problem, within);
        }
        wf_problem_close(&cover);
        ok = ok && wf_go_on(problem->space) && (!open || add_critical(problem, within, critical));
        if (!ok || !open || wf_work_done(problem->space) >= problem->work_limit) {
            return ok;
        }
    }
}

/* Costs near the optimum are the hardest to decide. So a step may add only half to the work, and
 * after one that runs out the search closes in from both ends, in shorter strides. */
static bool bisect(wf_problem *problem, bool *critical) {
    const double least_work = 3e8;
    double work_limit = problem->work_limit;
    double begun = wf_work_done(problem->space);
    double strides[2] = {0.5, 0.5};
    for (int from_below = 0; !wf_finished(problem); from_below = !from_below) {
        double width = problem->loss - problem->bound;
        double within =
            from_below ? problem->bound + strides[1] * width : problem->loss - strides[0] * width;
        /* Close to the end, try the very cost whose failure would finish the search. */
        bool close = width < 0.004 * problem->loss;
        within = close ? wf_cutoff(problem) : fmin(within, wf_cutoff(problem));
        double now = wf_work_done(problem->space);
        problem->work_limit = fmin(work_limit, now + fmax(least_work, 0.5 * (now - begun)));
        bool ok = wf_serve_within(problem, within, critical);
        problem->work_limit = work_limit;
        if (!ok) {
            return false;
        }
        bool decided = problem->bound >= within || problem->loss <= within;
        strides[from_below] = fmin(strides[from_below] * (decided ? 1.2 : 0.5), 0.5);
    }
    return true;
}

bool wf_site_center(wf_problem *problem) {
    wf_space *space = problem->space;
    if (problem->barns == 1) {
        double *worst = wf_take(space, space->patch_count * WF_PATCH, sizeof *worst);
        bool ok = worst && site_one(problem, worst);
        wf_free(worst);
        return ok;
    }
    bool *critical = wf_take(space, problem->farm_count, sizeof *critical);
    bool ok = critical && bisect(problem, critical);
    wf_free(critical);
    return ok;
}
