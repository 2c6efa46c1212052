/* The incumbent, the bound and the gap between them. */
#include "site/model/problem.h"

#include <assert.h>
#include <string.h>

#include "site/tuning.h"

/* A bound of this much shows that a set cover leaves out a farm, as each weighs 1. */
#define SOME_LOSS 1e-6

/* The search aims below the target gap by more than the reported bound gives up to fields. */
#define GAP_MARGIN (3 * WF_FIELD_ERROR)

static bool open_incumbent(wf_problem *problem, size_t farm_capacity) {
    problem->site_count = 0;
    problem->loss = INFINITY;
    problem->bound = 0;
    problem->sites = wf_context_allocate(problem->context, problem->barns, sizeof *problem->sites);
    problem->costs = wf_context_allocate(problem->context, farm_capacity, sizeof *problem->costs);
    problem->barn_of = wf_context_allocate(
        problem->context, problem->capacitated ? farm_capacity : 0, sizeof *problem->barn_of);
    return problem->farms && problem->sites && problem->costs && problem->barn_of;
}

bool wf_problem_open(wf_problem *problem) {
    return open_incumbent(problem, problem->farm_count);
}

bool wf_problem_open_nested(wf_problem *inner, const wf_problem *outer) {
    *inner = *outer;
    inner->nested = true;
    inner->enough = INFINITY;
    inner->farm_count = 0;
    inner->farms = wf_context_allocate(outer->context, outer->farm_count, sizeof *inner->farms);
    return open_incumbent(inner, outer->farm_count);
}

bool wf_problem_open_copy(wf_problem *copy, const wf_problem *problem, size_t barns) {
    *copy = *problem;
    copy->barns = barns;
    copy->farms = wf_context_allocate(problem->context, problem->farm_count, sizeof *copy->farms);
    if (!wf_problem_open(copy)) {
        return false;
    }
    memcpy(copy->farms, problem->farms, problem->farm_count * sizeof *copy->farms);
    return true;
}

bool wf_problem_open_set_cover(wf_problem *inner, const wf_problem *outer, double tolerated_loss) {
    bool ok = wf_problem_open_nested(inner, outer);
    inner->objective = wf_rules_of_objective(WF_COVER);
    inner->set_cover = true;
    inner->tolerated_loss = tolerated_loss;
    inner->any_barns = false;
    inner->spare_weight = 0;
    inner->opening_costs = (wf_terms){0};
    inner->cheapest = NULL;
    return ok;
}

void wf_problem_close(wf_problem *problem) {
    wf_free(problem->farms);
    wf_free(problem->sites);
    wf_free(problem->costs);
    wf_free(problem->barn_of);
}

/* ---- Bounds ---- */

double wf_total_of_loss(const wf_problem *problem, double loss) {
    return problem->objective->maximizes ? problem->total_weight - loss : loss;
}

double wf_gap_base(const wf_problem *problem) {
    return problem->objective->maximizes ? problem->total_weight - problem->bound : problem->loss;
}

static void publish_gap(const wf_problem *problem) {
    assert(problem->bound >= 0 && problem->bound <= problem->loss);
    if (!problem->nested && problem->loss < INFINITY) {
        double excess = problem->loss - problem->bound;
        problem->context->gap = excess > 0 ? fmin(excess / wf_gap_base(problem), 1) : 0;
    }
}

void wf_raise_bound(wf_problem *problem, double bound) {
    assert(!isnan(bound));
    problem->bound = fmax(problem->bound, fmin(bound, problem->loss));
    publish_gap(problem);
}

void wf_try_for_proof(wf_problem *problem, size_t candidates) {
    if (problem->may_give_up && !problem->nested) {
        double work = WF_PROOF_PAIR_WORK * (double)candidates * (double)problem->farm_count;
        problem->proof_work = wf_work_done(problem->context) +
                              wf_clamp(work, WF_PROOF_LEAST_WORK, WF_PROOF_MOST_WORK);
    }
}

double wf_target_gap(const wf_problem *problem) {
    return wf_work_done(problem->context) < problem->proof_work ? 0 : problem->target_gap;
}

static double cutoff_by_gap(const wf_problem *problem) {
    if (problem->set_cover) {
        double tolerated = problem->tolerated_loss;
        if (problem->loss <= tolerated) {
            return 0;
        }
        return fmin(problem->loss, tolerated > 0 ? tolerated * (1 + WF_OPTIMAL_GAP) : SOME_LOSS);
    }
    double gap = fmax(wf_target_gap(problem) - GAP_MARGIN, WF_OPTIMAL_GAP / 2);
    if (problem->objective->maximizes) {
        double total = wf_total_of_loss(problem, problem->loss);
        return gap < 1 ? problem->loss - total * gap / (1 - gap) : 0;
    }
    return problem->loss * (1 - gap);
}

double wf_cutoff(const wf_problem *problem) {
    double cutoff = cutoff_by_gap(problem);
    if (problem->enough == INFINITY) {
        return cutoff;
    }
    double shortfall = wf_positive_part(problem->enough - problem->loss);
    return fmin(fmin(cutoff, problem->enough), problem->loss - WF_SHARE_OF_SHORTFALL * shortfall);
}

bool wf_out_of_work(const wf_problem *problem) {
    return wf_work_done(problem->context) >= problem->work_limit;
}

double wf_step_work_limit(const wf_problem *problem, double work_at_start) {
    double work = wf_work_done(problem->context);
    double allowance = fmax(WF_STEP_LEAST_WORK, WF_STEP_WORK_SHARE * (work - work_at_start));
    return fmin(problem->work_limit, work + allowance);
}

bool wf_finished(const wf_problem *problem) {
    return problem->bound >= wf_cutoff(problem) || wf_out_of_work(problem);
}

/* ---- Sitings ---- */

double wf_weight_of_farms(const wf_problem *problem) {
    double weight = 0;
    for (size_t i = 0; i < problem->farm_count; i++) {
        weight += problem->farms[i].weight;
    }
    return weight;
}

size_t wf_first_farm_from(const wf_problem *problem, size_t slot) {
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

size_t wf_most_barns(const wf_problem *problem) {
    if (!problem->any_barns || problem->opening_costs.least == 0) {
        return problem->barns;
    }
    double affordable = problem->loss * (1 + WF_LOSS_ROUNDING) / problem->opening_costs.least;
    return (size_t)fmin(affordable, (double)problem->barns);
}

static double opening_total(const wf_problem *problem, const wf_slot *sites, size_t count) {
    double total = 0;
    for (size_t k = 0; k < count; k++) {
        total += wf_term(&problem->opening_costs, sites[k]);
    }
    for (size_t k = 0, made_up = count; problem->cheapest && made_up < problem->barns; k++) {
        if (!wf_is_among(problem->cheapest[k], sites, count)) {
            total += wf_term(&problem->opening_costs, problem->cheapest[k]);
            made_up++;
        }
    }
    return total;
}

double wf_siting_loss(const wf_problem *problem, const wf_slot *sites, size_t count,
                      double farms_loss) {
    if (problem->objective->has_quota) {
        farms_loss = farms_loss <= problem->spare_weight ? 0 : INFINITY;
    }
    return farms_loss + opening_total(problem, sites, count);
}

double wf_farms_loss(const wf_problem *problem, const double *costs) {
    wf_loss_shape shape = problem->objective->shape;
    bool minimax = problem->objective->minimax;
    double loss = 0;
    for (size_t i = 0; i < problem->farm_count; i++) {
        double term = wf_farm_loss(shape, &problem->farms[i], costs[i]);
        loss = minimax ? wf_max(loss, term) : loss + term;
    }
    return loss;
}

bool wf_probe_farm(const wf_problem *problem, wf_probe *probe, size_t farm, double limit) {
    const wf_clusters *clusters = problem->clusters;
    if (!clusters) {
        return wf_probe_measure(probe, WF_AT_FARMS, &problem->farms[farm].slot, 1, limit);
    }
    size_t first = clusters->starts[farm];
    return wf_probe_measure_delayed(probe, clusters->member_slots + first,
                                    clusters->member_delays + first,
                                    clusters->starts[farm + 1] - first, limit);
}

typedef void farm_visitor(void *data, size_t farm, double cost);

/* Visits each farm in the patches that a probe reaches. They must not be clusters. */
WF_INLINE void visit_farms(const wf_problem *problem, const wf_probe *probe, farm_visitor *visit,
                           void *data) {
    for (size_t k = 0; k < probe->patch_count; k++) {
        size_t first = wf_first_farm_from(problem, (size_t)probe->patches[k] * WF_PATCH);
        size_t end = wf_first_farm_from(problem, ((size_t)probe->patches[k] + 1) * WF_PATCH);
        double patch[WF_PATCH];
        bool many = end - first > problem->oracle->few_lookups;
        if (many) {
            wf_probe_read(probe, probe->patches[k], patch);
        }
        for (size_t i = first; i < end; i++) {
            wf_slot slot = problem->farms[i].slot;
            visit(data, i, many ? patch[slot % WF_PATCH] : wf_probe_cost(probe, slot));
        }
    }
}

typedef struct reading {
    const wf_clusters *clusters;
    double *costs;
} reading;

static void read_farm(void *data, size_t farm, double cost) {
    const reading *job = data;
    if (job->clusters) {
        double *least = &job->costs[job->clusters->cluster_of[farm]];
        *least = wf_min(cost + job->clusters->delays[farm], *least);
    } else {
        job->costs[farm] = cost;
    }
}

void wf_read_farms(const wf_problem *problem, const wf_probe *probe, double *costs) {
    for (size_t i = 0; i < problem->farm_count; i++) {
        costs[i] = INFINITY;
    }
    const wf_clusters *clusters = problem->clusters;
    visit_farms(clusters ? clusters->whole : problem, probe, read_farm,
                &(reading){clusters, costs});
}

typedef struct listing {
    wf_ranked *farms;
    size_t count;
    double limit;
} listing;

static void list_farm(void *data, size_t farm, double cost) {
    listing *list = data;
    list->farms[list->count] = (wf_ranked){cost, (uint32_t)farm};
    list->count += cost <= list->limit;
}

size_t wf_list_reached(const wf_problem *problem, const wf_probe *probe, wf_ranked *farms) {
    assert(!problem->clusters);
    listing list = {farms, .limit = probe->limit};
    visit_farms(problem, probe, list_farm, &list);
    return list.count;
}

bool wf_measure_farms(const wf_problem *problem, wf_probe *probe, const wf_slot *sites,
                      size_t count, double *costs) {
    if (!wf_probe_measure(probe, WF_AT_SITES, sites, count, INFINITY)) {
        return false;
    }
    wf_read_farms(problem, probe, costs);
    return true;
}

bool wf_measure_with_standing(const wf_problem *problem, const wf_slot *sites, size_t count,
                              double *costs) {
    size_t total = problem->standing_count + count;
    wf_slot *slots = wf_context_allocate(problem->context, total, sizeof *slots);
    for (size_t k = 0; slots && k < total; k++) {
        slots[k] = k < count ? sites[k] : problem->standing[k - count].slot;
    }
    bool ok = slots && wf_measure_farms(problem, problem->oracle->probes, slots, total, costs);
    wf_free(slots);
    return ok;
}

static bool probe_from_land(const wf_oracle *oracle, double limit) {
    wf_slot *land = wf_context_allocate(oracle->context, oracle->allowed_count, sizeof *land);
    size_t count = 0;
    for (wf_slot slot = 0; land && count < oracle->allowed_count; slot++) {
        land[count] = slot;
        count += oracle->allowed[slot];
    }
    bool ok = land && wf_probe_measure(oracle->probes, WF_AT_SITES, land, count, limit);
    wf_free(land);
    return ok;
}

bool wf_measure_from_land(wf_problem *problem, double limit) {
    const wf_oracle *oracle = problem->oracle;
    bool probed = false;
    for (size_t i = 0; i < problem->farm_count; i++) {
        wf_slot slot = problem->farms[i].slot;
        if (oracle->metric && oracle->allowed[slot]) {
            problem->costs[i] = 0;
            continue;
        }
        if (!probed && !probe_from_land(oracle, limit)) {
            return false;
        }
        probed = true;
        problem->costs[i] = wf_probe_cost(oracle->probes, slot);
    }
    return true;
}

void wf_set_incumbent(wf_problem *problem, const wf_slot *sites, size_t count, double loss) {
    assert(count <= problem->barns);
    /* A siting that beats the bound by more than the error of fields shows a proof to be wrong. */
    assert(loss + WF_FIELD_ERROR * fmax(loss, wf_total_of_loss(problem, 0)) >= problem->bound);
    memmove(problem->sites, sites, count * sizeof *sites);
    problem->site_count = count;
    problem->loss = loss;
    problem->bound = fmin(problem->bound, loss);
    publish_gap(problem);
}

void wf_drop_incumbent(wf_problem *problem) {
    problem->loss = INFINITY;
    if (!problem->nested) {
        problem->context->gap = NAN;
    }
}

void wf_problem_restart(wf_problem *problem, size_t barns) {
    double opening = opening_total(problem, problem->sites, problem->site_count);
    problem->barns = barns;
    problem->bound = 0;
    problem->proof_work = 0;
    problem->work_limit = INFINITY;
    problem->obstacle = WF_FARMS_CUT_OFF;
    problem->shortfall = 0;
    if (problem->loss < INFINITY) {
        double added = opening_total(problem, problem->sites, problem->site_count) - opening;
        wf_set_incumbent(problem, problem->sites, problem->site_count, problem->loss + added);
    }
}

bool wf_try_sites(wf_problem *problem, const wf_slot *sites, size_t count) {
    assert(!problem->capacitated);
    if (!wf_measure_farms(problem, problem->oracle->probes, sites, count, problem->costs)) {
        return false;
    }
    double loss = wf_siting_loss(problem, sites, count, wf_farms_loss(problem, problem->costs));
    if (loss < problem->loss) {
        wf_set_incumbent(problem, sites, count, loss);
    }
    return true;
}

size_t wf_worst_farm(const wf_problem *problem) {
    size_t worst = 0;
    for (size_t i = 1; i < problem->farm_count; i++) {
        if (wf_served_cost(problem, i) > wf_served_cost(problem, worst)) {
            worst = i;
        }
    }
    return worst;
}

bool wf_nearest_site(const wf_oracle *oracle, wf_slot farm, double limit, wf_slot *site,
                     double *cost) {
    *site = farm;
    *cost = 0;
    if (oracle->metric && oracle->allowed[farm]) {
        return true;
    }
    wf_probe *probe = oracle->probes;
    if (!wf_probe_measure(probe, WF_AT_FARMS, &farm, 1, limit)) {
        return false;
    }
    *cost = INFINITY;
    for (size_t k = 0; k < probe->patch_count; k++) {
        size_t first = (size_t)probe->patches[k] * WF_PATCH;
        double costs[WF_PATCH];
        wf_probe_read(probe, probe->patches[k], costs);
        for (size_t i = 0; i < WF_PATCH; i++) {
            if (costs[i] < *cost && costs[i] <= limit && oracle->allowed[first + i]) {
                *cost = costs[i];
                *site = (wf_slot)(first + i);
            }
        }
    }
    return true;
}
