/* The 1-median, exactly, from about a hundred fields however many farms there are.
 *
 * A field at any slot u, a landmark, gives the true loss there. By the triangle inequality it also
 * bounds each farm's cost to every other slot v:
 *
 *     d(f, v) >= d(f, u) - d(v, u)    and    d(f, v) >= d(u, v) - d(u, f).
 *
 * Choose for each farm the bound that is best at one slot, and add them up. The sum is linear in
 * the landmarks' fields, so this cut bounds all slots at a cost that does not depend on the farms.
 * The slot with the least bound gets the next cut or, once cuts stop helping, the next field. Slots
 * whose bound reaches the incumbent's loss drop out, and the search ends when none is left.
 *
 * On rough ground such bounds are weak, as few routes to u pass through v. But the second holds for
 * any field in place of d(u, .). So the farms are sorted into clusters, and a cluster's field
 * starts from all its farms, each timed to arrive at the incumbent at once. That is exact there,
 * and nearly so wherever their routes have merged. Later clusters take only the farms that are
 * bounded worst. */
#include "site/single/single.h"

#include <assert.h>
#include <string.h>

#include "site/single/candidates.h"
#include "site/single/kmeans.h"

/* Each term of a cut is shrunk by this share, which is more than its rounding. */
#define CUT_MARGIN 1e-14

/* A round tries the candidate with the least bound and a central one, however many threads run. */
enum { TRIED = 2 };

typedef struct search {
    wf_problem *problem;
    wf_candidates candidates;
    size_t stalls; /* times that trying slots has not been enough */

    /* For each farm. */
    double *terms;           /* its best bound at one candidate */
    double *labels;          /* which that is: 0 for none, else 1 more than its term_index */
    double *shortfalls;      /* of its bounds, weighted, at the slots tried lately */
    double *incumbent_costs; /* its cost to the incumbent */
    uint8_t *clusters;

    /* The fields being measured. */
    wf_landmark *fresh;
    wf_slot tried[TRIED];
    wf_slot *members; /* the farms, cluster after cluster */
    double *delays;
    size_t starts[WF_MOST_CLUSTERS + 1];
    double arrivals[WF_MOST_CLUSTERS]; /* each cluster's value at the incumbent */
    double overrun;                    /* how far a cluster's field goes on past that */
} search;

/* ---- Cuts ---- */

static size_t term_index(size_t landmark, bool outward) {
    return 2 * landmark + outward;
}

/* Finds each farm's best bound at a candidate, and returns their weighted sum. */
static double choose_terms(search *state, size_t candidate) {
    const wf_problem *problem = state->problem;
    const wf_candidates *candidates = &state->candidates;
    const wf_site_kernels *kernels = problem->oracle->kernels;
    size_t count = problem->farm_count;
    memset(state->terms, 0, count * sizeof *state->terms);
    memset(state->labels, 0, count * sizeof *state->labels);
    for (size_t k = 0; k < candidates->landmark_count; k++) {
        const wf_landmark *landmark = &candidates->landmarks[k];
        if (landmark->inward) {
            kernels->choose_terms(state->terms, state->labels, landmark->farm_costs, count,
                                  landmark->high[candidate], 1, (double)term_index(k, false) + 1);
        }
        if (landmark->outward) {
            kernels->choose_terms(state->terms, state->labels, landmark->farm_costs, count,
                                  landmark->low[candidate], -1, (double)term_index(k, true) + 1);
        }
    }
    problem->context->work +=
        (double)(count * (candidates->landmark_count + WF_WORK_TERMS_OVERHEAD));
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += problem->farms[i].weight * state->terms[i];
    }
    return sum;
}

/* Adds up the chosen terms to a cut, and applies it. */
static void cut_at_terms(search *state) {
    const wf_problem *problem = state->problem;
    wf_candidates *candidates = &state->candidates;
    double weights[2 * WF_MOST_LANDMARKS] = {0};
    double sums[2 * WF_MOST_LANDMARKS] = {0};
    for (size_t i = 0; i < problem->farm_count; i++) {
        if (state->labels[i] > 0) {
            size_t term = (size_t)state->labels[i] - 1;
            double weight = problem->farms[i].weight;
            weights[term] += weight;
            sums[term] += weight * candidates->landmarks[term / 2].farm_costs[i];
        }
    }
    double factors[WF_MOST_LANDMARKS];
    const double *columns[WF_MOST_LANDMARKS];
    wf_cut cut = {.factors = factors, .columns = columns};
    for (size_t k = 0; k < candidates->landmark_count; k++) {
        wf_landmark *landmark = &candidates->landmarks[k];
        size_t inward = term_index(k, false);
        size_t outward = term_index(k, true);
        double factor = weights[outward] * (1 - CUT_MARGIN) - weights[inward] * (1 + CUT_MARGIN);
        cut.constant += sums[inward] * (1 - CUT_MARGIN) - sums[outward] * (1 + CUT_MARGIN);
        if (factor != 0) {
            factors[cut.count] = factor;
            columns[cut.count] = factor > 0 ? landmark->low : landmark->high;
            cut.count++;
            landmark->last_use = candidates->clock;
        }
    }
    wf_candidates_cut(candidates, &cut);
}

/* Cuts until the least bound is nearly all that the landmarks can give there. */
static bool add_cuts(search *state) {
    wf_candidates *candidates = &state->candidates;
    for (int cuts = 0; candidates->alive > 0 && cuts < WF_MOST_CUTS; cuts++) {
        double bound = candidates->bounds[candidates->best];
        double value = choose_terms(state, candidates->best);
        double cutoff = wf_candidates_cutoff(candidates);
        double lack = fmin(cutoff, WF_BOUND_GROWTH * value) - bound;
        if (cuts > 0 && value < cutoff && value - bound <= WF_USEFUL_CUT * lack) {
            break;
        }
        cut_at_terms(state);
        if (!wf_keep_going(state->problem->context) || !wf_candidates_refine(candidates, false)) {
            return false;
        }
    }
    return true;
}

/* ---- Fields at slots ---- */

static double coordinate(const wf_landmark *axis, size_t candidate) {
    return wf_min(axis->low[candidate], WF_MAX_COST);
}

/* A candidate amid the others, which is where the best one tends to be: the least bound is usually
 * at their edge. The latest landmarks serve as coordinates, so the map need have none. */
static size_t find_central(const wf_candidates *candidates) {
    size_t axis_count = wf_min_size(candidates->landmark_count, WF_CENTRAL_AXES);
    const wf_landmark *axes = candidates->landmarks + candidates->landmark_count - axis_count;
    double cutoff = wf_candidates_cutoff(candidates);
    double most_room = cutoff - candidates->bounds[candidates->best];

    /* Their centroid is `sums` over `total`, with more weight on the promising. */
    double sums[WF_CENTRAL_AXES] = {0};
    double total = 0;
    for (size_t k = 0; k < candidates->count; k++) {
        double promise = (cutoff - candidates->bounds[k]) / most_room;
        if (promise > 0) {
            for (size_t axis = 0; axis < axis_count; axis++) {
                sums[axis] += promise * promise * coordinate(&axes[axis], k);
            }
            total += promise * promise;
        }
    }

    size_t central = candidates->best;
    double least = INFINITY;
    for (size_t k = 0; k < candidates->count; k++) {
        bool promising = cutoff - candidates->bounds[k] > WF_CENTRAL_PROMISE * most_room;
        if (!promising) {
            continue;
        }
        double distance = 0;
        for (size_t axis = 0; distance < least && axis < axis_count; axis++) {
            distance += fabs(total * coordinate(&axes[axis], k) - sums[axis]);
        }
        if (distance < least) {
            least = distance;
            central = k;
        }
    }
    return central;
}

static bool measure_slot(void *data, size_t index, wf_probe *probe) {
    const search *state = data;
    if (!wf_probe_measure(probe, WF_AT_SITES, &state->tried[index], 1, INFINITY)) {
        return false;
    }
    wf_read_landmark(&state->candidates, probe, INFINITY, &state->fresh[index]);
    return true;
}

static void add_shortfalls(search *state, const double *costs, double sign) {
    const wf_problem *problem = state->problem;
    for (size_t i = 0; i < problem->farm_count; i++) {
        state->shortfalls[i] += sign * problem->farms[i].weight * wf_min(costs[i], WF_MAX_COST);
    }
}

static bool try_slots(search *state) {
    wf_problem *problem = state->problem;
    wf_candidates *candidates = &state->candidates;
    size_t chosen[TRIED] = {candidates->best, find_central(candidates)};
    size_t count = chosen[0] == chosen[1] ? 1 : TRIED;
    for (size_t k = 0; k < count; k++) {
        state->tried[k] = wf_candidate_slot(candidates, chosen[k]);
        choose_terms(state, chosen[k]);
        add_shortfalls(state, state->terms, -1);
    }
    state->fresh = wf_add_landmarks(candidates, count, WF_AT_SITES);
    if (!state->fresh || !wf_oracle_each(problem->oracle, count, measure_slot, state)) {
        return false;
    }
    for (size_t k = 0; k < count; k++) {
        const double *costs = state->fresh[k].farm_costs;
        double loss = wf_farms_loss(problem, costs);
        assert(candidates->bounds[chosen[k]] <= loss * (1 + WF_FIELD_ERROR));
        add_shortfalls(state, costs, 1);
        if (loss < problem->loss) {
            wf_set_incumbent(problem, &state->tried[k], 1, loss);
            memcpy(state->incumbent_costs, costs, problem->farm_count * sizeof *costs);
        }
        if (candidates->side == 1) {
            candidates->bounds[chosen[k]] = INFINITY;
        }
    }
    wf_candidates_recount(candidates);
    return add_cuts(state);
}

/* ---- Fields of clusters ---- */

/* Takes the latest landmarks that every farm reaches, as they lie among the candidates. */
static wf_features choose_features(const search *state) {
    const wf_candidates *candidates = &state->candidates;
    wf_features features = {.origin_costs = state->incumbent_costs};
    for (size_t k = candidates->landmark_count; k > 0 && features.count < WF_CLUSTER_FEATURES;
         k--) {
        const wf_landmark *landmark = &candidates->landmarks[k - 1];
        if (landmark->inward && wf_farms_loss(state->problem, landmark->farm_costs) < INFINITY) {
            features.costs[features.count++] = landmark->farm_costs;
        }
    }
    return features;
}

/* Gives their weights to about so many farms whose bounds fell furthest short, and 0 to the
 * rest. */
static void choose_farms(const search *state, size_t wanted, double *weights) {
    const wf_problem *problem = state->problem;
    size_t count = problem->farm_count;
    memcpy(weights, state->shortfalls, count * sizeof *weights);
    double least = wf_nth_greatest(weights, count, wf_min_size(wanted, count) - 1);
    for (size_t i = 0; i < count; i++) {
        weights[i] = state->shortfalls[i] >= least ? problem->farms[i].weight : 0;
    }
}

/* Lists each cluster's farms, with the delays that bring them to the incumbent together. */
static void list_members(search *state, size_t count) {
    const wf_problem *problem = state->problem;
    size_t end = 0;
    for (size_t cluster = 0; cluster < count; cluster++) {
        double furthest = 0;
        for (size_t i = 0; i < problem->farm_count; i++) {
            if (state->clusters[i] == cluster) {
                state->members[end] = problem->farms[i].slot;
                state->delays[end] = state->incumbent_costs[i];
                furthest = wf_max(furthest, state->incumbent_costs[i]);
                end++;
            }
        }
        /* No delay may be a sliver of a step, which a map with free steps would read as 0. */
        double arrival = 2 * furthest;
        for (size_t k = state->starts[cluster]; k < end; k++) {
            state->delays[k] = arrival - state->delays[k];
        }
        state->arrivals[cluster] = arrival;
        state->starts[cluster + 1] = end;
    }
}

/* Makes a landmark of a field out of some slot, and sets the overrun to reach most candidates. */
static bool add_outward_landmark(search *state, const wf_probe *probe) {
    wf_candidates *candidates = &state->candidates;
    wf_landmark *landmark = wf_add_landmarks(candidates, 1, WF_AT_FARMS);
    if (!landmark) {
        return false;
    }
    wf_read_landmark(candidates, probe, INFINITY, landmark);
    double cutoff = wf_candidates_cutoff(candidates);
    double furthest = 0;
    for (size_t k = 0; k < candidates->count; k++) {
        furthest = wf_max(furthest, candidates->bounds[k] < cutoff ? landmark->low[k] : 0);
    }
    state->overrun = WF_CLUSTER_OVERRUN * furthest;
    return true;
}

static bool measure_cluster(void *data, size_t cluster, wf_probe *probe) {
    const search *state = data;
    size_t first = state->starts[cluster];
    size_t count = state->starts[cluster + 1] - first;
    double limit = state->arrivals[cluster] + state->overrun;
    if (!wf_probe_measure_delayed(probe, state->members + first, state->delays + first, count,
                                  limit)) {
        return false;
    }
    wf_read_landmark(&state->candidates, probe, limit, &state->fresh[cluster]);
    return true;
}

static bool try_clusters(search *state, size_t count) {
    const wf_problem *problem = state->problem;
    wf_probe *probe = problem->oracle->probes;
    double *weights = state->terms; /* which are free between cuts */
    choose_farms(state, problem->farm_count / (state->stalls + 1) + count, weights);
    wf_features features = choose_features(state);
    features.weights = weights;
    if (!wf_kmeans(problem, &features, count, state->clusters) ||
        !wf_probe_measure(probe, WF_AT_FARMS, problem->sites, 1, INFINITY) ||
        !add_outward_landmark(state, probe)) {
        return false;
    }
    list_members(state, count);
    state->fresh = wf_add_landmarks(&state->candidates, count, WF_AT_FARMS);
    if (!state->fresh || !wf_oracle_each(problem->oracle, count, measure_cluster, state)) {
        return false;
    }
    return add_cuts(state);
}

/* ---- The search ---- */

static double area_alive(const wf_candidates *candidates) {
    return (double)(candidates->alive * candidates->side * candidates->side);
}

/* Whether the size of the blocks is much of what holds the least bound down. */
static bool blocks_are_coarse(const search *state) {
    const wf_problem *problem = state->problem;
    size_t best = state->candidates.best;
    double spread = (state->fresh->high[best] - state->fresh->low[best]) * problem->total_weight;
    return spread > WF_COARSE_SHARE * (problem->loss - problem->bound);
}

/* Turns to finer blocks, and to ever more and smaller clusters. */
static bool overcome_stall(search *state) {
    wf_candidates *candidates = &state->candidates;
    if (!wf_candidates_refine(candidates, state->stalls > 0 && blocks_are_coarse(state))) {
        return false;
    }
    size_t clusters = WF_FIRST_CLUSTERS + WF_MORE_CLUSTERS * state->stalls;
    clusters = wf_min_size(clusters, WF_MOST_CLUSTERS);
    clusters = wf_min_size(clusters, candidates->alive / WF_CANDIDATES_PER_CLUSTER);
    bool worthwhile = clusters >= WF_FEWEST_CLUSTERS && state->problem->loss < INFINITY;
    if (worthwhile && !try_clusters(state, clusters)) {
        return false;
    }
    state->stalls++;
    return true;
}

/* The best slot is one that the first farm reaches, and that field is the first landmark. */
static bool start(search *state) {
    wf_problem *problem = state->problem;
    wf_probe *probe = problem->oracle->probes;
    return wf_probe_measure(probe, WF_AT_FARMS, &problem->farms[0].slot, 1, INFINITY) &&
           wf_candidates_open(&state->candidates, problem, probe) &&
           add_outward_landmark(state, probe) && add_cuts(state);
}

/* Tries slots while that thins the candidates quickly, for no more work than the surface takes. */
static bool eliminate(search *state) {
    const wf_problem *problem = state->problem;
    const wf_candidates *candidates = &state->candidates;
    double surface_work = wf_field_work(problem->oracle) * (double)problem->farm_count;
    double limit = wf_work_done(problem->context) + surface_work;
    while (candidates->alive > 0 && wf_work_done(problem->context) < limit) {
        double area = area_alive(candidates);
        memset(state->shortfalls, 0, problem->farm_count * sizeof *state->shortfalls);
        for (int round = 0; round < WF_LANDMARK_ROUNDS && candidates->alive > 0; round++) {
            if (!try_slots(state)) {
                return false;
            }
        }
        bool stalled = area_alive(candidates) >= WF_STALLED_AREA * area;
        if (stalled && !overcome_stall(state)) {
            return false;
        }
    }
    return true;
}

bool wf_solve_by_landmarks(wf_problem *problem) {
    assert(problem->barns == 1 && problem->oracle->metric && !problem->oracle->direct);
    wf_context *context = problem->context;
    size_t count = problem->farm_count;
    search state = {
        .problem = problem,
        .terms = wf_context_allocate(context, count, sizeof *state.terms),
        .labels = wf_context_allocate(context, count, sizeof *state.labels),
        .shortfalls = wf_context_allocate(context, count, sizeof *state.shortfalls),
        .incumbent_costs = wf_context_allocate(context, count, sizeof *state.incumbent_costs),
        .clusters = wf_context_allocate(context, count, sizeof *state.clusters),
        .members = wf_context_allocate(context, count, sizeof *state.members),
        .delays = wf_context_allocate(context, count, sizeof *state.delays),
    };
    bool ok = context->status == WF_OK && start(&state) && eliminate(&state);
    wf_candidates_close(&state.candidates);
    wf_free(state.terms);
    wf_free(state.labels);
    wf_free(state.shortfalls);
    wf_free(state.incumbent_costs);
    wf_free(state.clusters);
    wf_free(state.members);
    wf_free(state.delays);
    return ok;
}
