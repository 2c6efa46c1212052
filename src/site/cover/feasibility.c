/* First incumbents, and whether every farm can be served at all.
 *
 * Take a farm that nothing serves yet, open its nearest site, and repeat. Where routes run both
 * ways this greedy cover has one site for each region, and no fewer will do. Elsewhere too many
 * sites prove nothing, and the question is a set cover. */
#include "site/cover/cover.h"

#include <stdlib.h>

bool wf_cover_one_farm(wf_problem *problem) {
    wf_slot farm = problem->farms[problem->farm_count / 2].slot;
    wf_slot site = 0;
    double cost = 0;
    if (!wf_nearest_site(problem->oracle, farm, INFINITY, &site, &cost)) {
        return false;
    }
    return wf_try_sites(problem, &site, cost < INFINITY ? 1 : 0);
}

typedef struct greedy_site {
    wf_slot slot;
    double weight; /* of the farms that it was the first to serve */
} greedy_site;

typedef struct greedy_cover {
    greedy_site *sites;
    size_t count;
    size_t capacity;
    wf_ranked *reached; /* working room, for every farm */
    bool stranded;      /* some farm reaches no site at all */
} greedy_cover;

/* Notes the costs of the farms that the probe reaches, and returns the weight of the new ones. */
static double serve_reached(wf_problem *problem, const wf_probe *probe, wf_ranked *reached) {
    double weight = 0;
    size_t count = wf_list_reached(problem, probe, reached);
    for (const wf_ranked *farm = reached; farm < reached + count; farm++) {
        if (wf_served_cost(problem, farm->index) == INFINITY) {
            weight += problem->farms[farm->index].weight;
        }
        problem->costs[farm->index] = fmin(problem->costs[farm->index], farm->value);
    }
    return weight;
}

static bool serve_farm(wf_problem *problem, wf_slot farm, greedy_cover *cover) {
    wf_probe *probe = problem->oracle->probes;
    wf_slot site = 0;
    double cost = 0;
    if (!wf_nearest_site(problem->oracle, farm, INFINITY, &site, &cost)) {
        return false;
    }
    if (cost == INFINITY) {
        cover->stranded = true;
        if (problem->oracle->metric) {
            /* The farms that this one reaches are no better off, and need no probe. */
            serve_reached(problem, probe, cover->reached);
        }
        return true;
    }
    if (!wf_context_reserve(problem->context, cover->sites, cover->capacity, cover->count + 1) ||
        !wf_probe_measure(probe, WF_AT_SITES, &site, 1, INFINITY)) {
        return false;
    }
    cover->sites[cover->count++] =
        (greedy_site){site, serve_reached(problem, probe, cover->reached)};
    return true;
}

static bool cover_greedily(wf_problem *problem, greedy_cover *cover) {
    for (size_t i = 0; i < problem->farm_count; i++) {
        problem->costs[i] = INFINITY;
    }
    for (size_t i = 0; i < problem->farm_count; i++) {
        if (wf_served_cost(problem, i) < INFINITY) {
            continue;
        }
        if (!wf_keep_going(problem->context) ||
            !serve_farm(problem, problem->farms[i].slot, cover)) {
            return false;
        }
    }
    return true;
}

static int heaviest_first(const void *a, const void *b) {
    const greedy_site *left = a;
    const greedy_site *right = b;
    if (left->weight != right->weight) {
        return WF_ORDER(right->weight, left->weight);
    }
    return WF_ORDER(left->slot, right->slot);
}

static void keep_heaviest(wf_problem *problem, greedy_cover *cover) {
    if (cover->count > problem->barns) {
        qsort(cover->sites, cover->count, sizeof *cover->sites, heaviest_first);
    }
    problem->site_count = wf_min_size(cover->count, problem->barns);
    for (size_t k = 0; k < problem->site_count; k++) {
        problem->sites[k] = cover->sites[k].slot;
    }
}

/* "Infeasible" is never a guess, so this search may not give up. */
static bool cover_exactly(wf_problem *problem) {
    bool may_give_up = problem->may_give_up;
    problem->may_give_up = false;
    bool *critical = wf_context_allocate(problem->context, problem->farm_count, sizeof *critical);
    bool ok = critical && wf_cover_all(problem, INFINITY, critical);
    wf_free(critical);
    problem->may_give_up = may_give_up;
    return ok;
}

bool wf_find_feasible(wf_problem *problem) {
    greedy_cover cover = {
        .reached = wf_context_allocate(problem->context, problem->farm_count, sizeof(wf_ranked))};
    bool ok = cover.reached && cover_greedily(problem, &cover);
    if (ok) {
        keep_heaviest(problem, &cover);
    }
    wf_free(cover.sites);
    wf_free(cover.reached);
    if (!ok || cover.stranded) {
        return ok;
    }
    if (cover.count <= problem->barns) {
        double loss = wf_farms_loss(problem, problem->costs);
        wf_set_incumbent(problem, problem->sites, cover.count,
                         wf_siting_loss(problem, problem->sites, cover.count, loss));
        return true;
    }
    bool proved_infeasible =
        problem->oracle->symmetric || problem->barns == 0 || problem->bound == INFINITY;
    return proved_infeasible || cover_exactly(problem);
}
