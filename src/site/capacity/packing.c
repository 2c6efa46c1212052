/* Simple sums show most requests that cannot be met, and a greedy siting most that can. For the
 * rest the question is one of covering with capacities. */
#include "site/capacity/packing.h"

#include "site/capacity/assignment.h"
#include "site/capacity/catchments.h"
#include "site/cover/cover.h"
#include "site/median/median.h"

/* ---- As covering ---- */

static bool solve_cover(wf_problem *problem, wf_problem *cover, double within, bool *impossible) {
    for (size_t i = 0; i < problem->farm_count; i++) {
        wf_farm *farm = &cover->farms[cover->farm_count++];
        *farm = problem->farms[i];
        farm->within = within;
        farm->weight = cover->tolerated_loss > 0 ? farm->weight : 1;
    }
    cover->total_weight = wf_weight_of_farms(cover);
    bool has_barns = problem->objective->minimax && problem->loss < INFINITY;
    if (!wf_serve_greedily(cover, NULL, 0) ||
        (has_barns && cover->loss > 0 &&
         !wf_assign_to_sites(cover, problem->sites, problem->site_count, 1)) ||
        (!wf_finished(cover) && !wf_solve_by_columns(cover))) {
        return false;
    }
    bool fits = cover->loss <= cover->tolerated_loss;
    *impossible = !fits && cover->bound >= wf_cutoff(cover);
    return !(fits || problem->loss == INFINITY) || wf_try_assignment(problem, cover, within);
}

bool wf_pack_within(wf_problem *problem, double within, bool *impossible) {
    wf_problem cover;
    bool ok = wf_problem_open_set_cover(&cover, problem, problem->spare_weight) &&
              solve_cover(problem, &cover, within, impossible);
    wf_problem_close(&cover);
    return ok;
}

/* ---- By sums ---- */

typedef struct supply {
    double total;
    double largest;
} supply;

static void add_barn(supply *barns, double capacity) {
    barns->total += capacity;
    barns->largest = wf_max(capacity, barns->largest);
}

/* The capacity of the standing barns and of the largest new ones. */
static bool find_supply(const wf_problem *problem, supply *barns) {
    wf_slot *largest = wf_context_allocate(problem->context, problem->barns, sizeof *largest);
    bool ok = largest &&
              (!problem->capacities.by_slot ||
               wf_rank_slots(&problem->capacities, problem->oracle, true, problem->barns, largest));
    for (size_t k = 0; ok && k < problem->barns; k++) {
        add_barn(barns, wf_term(&problem->capacities, largest[k]));
    }
    for (size_t k = 0; k < problem->standing_count; k++) {
        add_barn(barns, problem->standing[k].capacity);
    }
    wf_free(largest);
    return ok;
}

/* Notes what falls short, where every farm must be served. */
static bool lacks_room(wf_problem *problem, supply barns) {
    supply farms = {0};
    for (size_t i = 0; i < problem->farm_count; i++) {
        add_barn(&farms, problem->farms[i].load);
    }
    if (farms.total > wf_room(wf_room(barns.total))) {
        problem->obstacle = WF_TOO_LITTLE_ROOM;
        problem->shortfall = farms.total - barns.total;
        return true;
    }
    if (farms.largest > wf_room(barns.largest)) {
        problem->obstacle = WF_FARM_TOO_LARGE;
        problem->shortfall = farms.largest - barns.largest;
        return true;
    }
    return false;
}

/* Whether more than can be spared is out of reach of any barn that could be. */
static bool lacks_reach(wf_problem *problem, double within, bool *lacks) {
    if (!wf_measure_from_land(problem, within)) {
        return false;
    }
    wf_probe *probe = problem->oracle->probes;
    for (size_t k = 0; k < problem->standing_count; k++) {
        if (!wf_probe_measure(probe, WF_AT_SITES, &problem->standing[k].slot, 1, within)) {
            return false;
        }
        for (size_t i = 0; i < problem->farm_count; i++) {
            problem->costs[i] =
                wf_min(wf_probe_cost(probe, problem->farms[i].slot), problem->costs[i]);
        }
    }
    double beyond = wf_farms_loss(problem, problem->costs);
    *lacks = problem->objective->has_quota ? beyond > problem->spare_weight : beyond == INFINITY;
    return true;
}

/* "Infeasible" is never a guess, so this search may not give up. */
static bool pack_exactly(wf_problem *problem, double within) {
    bool may_give_up = problem->may_give_up;
    bool impossible = false;
    problem->may_give_up = false;
    problem->obstacle = WF_FARMS_DO_NOT_FIT;
    bool ok = wf_pack_within(problem, within, &impossible);
    problem->may_give_up = may_give_up;
    return ok;
}

bool wf_find_packing(wf_problem *problem) {
    if (!wf_serve_greedily(problem, NULL, 0)) {
        return false;
    }
    if (problem->loss < INFINITY) {
        return true;
    }
    bool has_quota = problem->objective->has_quota;
    double within = has_quota ? problem->farms->within : INFINITY;
    supply barns = {0};
    bool lacks = false;
    if (!find_supply(problem, &barns) || !lacks_reach(problem, within, &lacks)) {
        return false;
    }
    return lacks || (problem->spare_weight == 0 && lacks_room(problem, barns)) ||
           pack_exactly(problem, within);
}
