/* Whether every farm can be served at all.
 *
 * Take a farm that nothing serves yet, put an anchor at its nearest site, and repeat. Where routes
 * run both ways that is one anchor for each region, and no fewer will do. Elsewhere too many
 * anchors prove nothing, and the question is a cover problem. */
#include "site/solve.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

typedef struct anchor {
    wf_slot slot;
    double weight; /* of the farms that it was the first to serve */
} anchor;

typedef struct anchoring {
    anchor *anchors;
    size_t count;
    size_t capacity;
    bool stranded; /* some farm reaches no site at all */
} anchoring;

static int compare_anchors(const void *a, const void *b) {
    const anchor *left = a;
    const anchor *right = b;
    return left->weight != right->weight ? WF_ORDER(right->weight, left->weight)
                                         : WF_ORDER(left->slot, right->slot);
}

/* The first farm at or after a slot. */
static size_t find_farm(const wf_problem *problem, size_t slot) {
    size_t low = 0;
    size_t high = problem->farm_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (problem->farms[middle].slot < slot) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Notes the costs of the farms that the probe reaches, and returns the weight of the new ones. */
static double serve_reached(wf_problem *problem, const wf_probe *probe) {
    double weight = 0;
    for (size_t k = 0; k < probe->patch_count; k++) {
        size_t first = (size_t)probe->patches[k] * WF_PATCH;
        for (size_t i = find_farm(problem, first);
             i < problem->farm_count && problem->farms[i].slot < first + WF_PATCH; i++) {
            const wf_farm *farm = &problem->farms[i];
            double cost = wf_probe_cost(probe, farm->slot);
            bool is_new = cost < INFINITY && fmin(problem->costs[i], farm->fallback) == INFINITY;
            weight += is_new ? farm->weight : 0;
            problem->costs[i] = fmin(problem->costs[i], cost);
        }
    }
    return weight;
}

static bool drop_anchors(wf_problem *problem, anchoring *found) {
    wf_space *space = problem->space;
    for (size_t i = 0; i < problem->farm_count; i++) {
        problem->costs[i] = INFINITY;
    }
    for (size_t i = 0; i < problem->farm_count; i++) {
        const wf_farm *farm = &problem->farms[i];
        if (fmin(problem->costs[i], farm->fallback) < INFINITY) {
            continue;
        }
        wf_slot slot = 0;
        double cost = 0;
        if (!wf_go_on(space) || !wf_nearest_site(space, farm->slot, &slot, &cost)) {
            return false;
        }
        if (cost == INFINITY) {
            /* The probe is still at this farm. The farms that it reaches are no better off. */
            found->stranded = true;
            if (space->map) {
                serve_reached(problem, space->probes);
            }
            continue;
        }
        if (!wf_got(space, wf_reserve(found->anchors, found->capacity, found->count + 1)) ||
            !wf_probe_measure(space->probes, WF_AT_SITES, &slot, 1, INFINITY)) {
            return false;
        }
        found->anchors[found->count++] = (anchor){slot, serve_reached(problem, space->probes)};
    }
    return true;
}

bool wf_serve_all(wf_problem *problem) {
    wf_space *space = problem->space;
    anchoring found = {0};
    bool ok = drop_anchors(problem, &found);
    if (ok && found.count > problem->barns) {
        qsort(found.anchors, found.count, sizeof *found.anchors, compare_anchors);
    }
    problem->site_count = 0;
    for (size_t k = 0; ok && k < found.count && k < problem->barns; k++) {
        problem->sites[problem->site_count++] = found.anchors[k].slot;
    }
    wf_free(found.anchors);
    if (!ok || found.stranded) {
        return ok;
    }
    if (found.count <= problem->barns) {
        wf_accept(problem, problem->sites, found.count, wf_loss(problem, problem->costs));
        return true;
    }
    if ((space->map && space->info.symmetric) || problem->barns == 0 ||
        problem->bound == INFINITY) {
        return true;
    }
    /* "Infeasible" is never a guess. */
    bool bounded = problem->bounded;
    problem->bounded = false;
    bool *critical = wf_take(space, problem->farm_count, sizeof *critical);
    ok = critical && wf_serve_within(problem, INFINITY, critical);
    wf_free(critical);
    problem->bounded = bounded;
    return ok;
}
