/* One barn, exactly, from about a hundred fields however many farms there are.
 *
 * A field at any slot u, a landmark, gives the true loss there. By the triangle inequality it also
 * bounds each farm's cost to every other slot v:
 *
 *     d(f, v) >= d(f, u) - d(v, u)    and    d(f, v) >= d(u, v) - d(u, f).
 *
 * Choose for each farm the bound that is best at one slot, and add them up. The sum is linear in
 * the landmarks' fields, so this cut bounds all slots at a cost that does not depend on the farms.
 * The slot with the least bound gets the next cut or, once cuts stop helping, the next field. Slots
 * whose bound reaches the best loss drop out, and the search ends when none is left.
 *
 * On rough ground such bounds are weak, as few routes to u pass through v. But the second holds for
 * any field in place of d(u, .). So the farms are sorted into herds, and a herd's field starts from
 * all its farms, each timed to arrive at the best slot at once. That is exact there, and nearly so
 * wherever their routes have merged. Later herds take only the farms that are bounded worst. */
#include "base/memory.h"
#include "site/solve.h"

#include <stdlib.h>
#include <string.h>

#include "site/cluster.h"
#include "site/survivors.h"

/* Slots tried at once. It is the same for any number of threads, and so then is the answer. */
enum { TRIED = 2 };

typedef struct hunt {
    wf_survivors survivors;
    double *terms; /* for each farm */
    double *labels;
    double *shortfalls; /* of its bounds, weighted, at the slots tried since the last herds */

    wf_landmark *fresh; /* those being measured */
    wf_slot tried[TRIED];

    size_t stalls;  /* times that trying slots has not been enough */
    double *centre; /* each farm's cost to the best slot */
    uint8_t *herds;
    wf_slot *starts; /* the farms, herd after herd */
    double *delays;
    size_t ends[WF_HERDS + 1];
    double arrivals[WF_HERDS];
    double reach; /* how far a herd's field goes on past the best slot */
} hunt;

/* ---- Cuts ---- */

/* Labels each farm with its best bound at a survivor: 0 for none, else 1 + twice the landmark,
 * and 1 more if it is the outward one. Returns their sum. */
static double choose_terms(hunt *state, size_t survivor) {
    const wf_problem *problem = state->survivors.problem;
    size_t count = problem->farm_count;
    memset(state->terms, 0, count * sizeof *state->terms);
    memset(state->labels, 0, count * sizeof *state->labels);
    for (size_t term = 0; term < 2 * state->survivors.landmark_count; term++) {
        const wf_landmark *mark = &state->survivors.landmarks[term / 2];
        bool outward = term % 2;
        if (outward ? mark->outward : mark->inward) {
            problem->space->kernels->choose_terms(
                state->terms, state->labels, mark->farm_costs, count,
                (outward ? mark->low : mark->high)[survivor], outward ? -1 : 1, (double)term + 1);
        }
    }
    problem->space->work += (double)(count * (state->survivors.landmark_count + 4));
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += problem->farms[i].weight * state->terms[i];
    }
    return sum;
}

/* Adds up the chosen terms, each shrunk by more than its rounding, and applies them. */
static void cut_at_terms(hunt *state) {
    const double margin = 1e-14;
    const wf_problem *problem = state->survivors.problem;
    double weights[2 * WF_LANDMARKS] = {0};
    double sums[2 * WF_LANDMARKS] = {0};
    for (size_t i = 0; i < problem->farm_count; i++) {
        if (state->labels[i] > 0) {
            size_t term = (size_t)state->labels[i] - 1;
            weights[term] += problem->farms[i].weight;
            sums[term] +=
                problem->farms[i].weight * state->survivors.landmarks[term / 2].farm_costs[i];
        }
    }
    double factors[2 * WF_LANDMARKS];
    const double *columns[2 * WF_LANDMARKS];
    wf_cut cut = {.factors = factors, .columns = columns};
    for (size_t k = 0; k < state->survivors.landmark_count; k++) {
        wf_landmark *mark = &state->survivors.landmarks[k];
        double factor = weights[2 * k + 1] * (1 - margin) - weights[2 * k] * (1 + margin);
        cut.constant += sums[2 * k] * (1 - margin) - sums[2 * k + 1] * (1 + margin);
        if (factor != 0) {
            factors[cut.count] = factor;
            columns[cut.count++] = factor > 0 ? mark->low : mark->high;
            mark->last_use = state->survivors.clock;
        }
    }
    wf_survivors_cut(&state->survivors, &cut);
}

/* Cuts until the least bound is nearly all that the landmarks can give there. */
static bool refine(hunt *state) {
    wf_survivors *survivors = &state->survivors;
    for (int cuts = 0; survivors->alive > 0 && cuts < 30; cuts++) {
        double bound = survivors->bounds[survivors->best];
        double value = choose_terms(state, survivors->best);
        double cutoff = wf_survivors_cutoff(survivors);
        if (cuts > 0 && value < cutoff &&
            value - bound <= 0.3 * (fmin(cutoff, 2 * value) - bound)) {
            break;
        }
        cut_at_terms(state);
        if (!wf_go_on(survivors->problem->space) || !wf_survivors_tidy(survivors, false)) {
            return false;
        }
    }
    return true;
}

/* ---- Fields at slots ---- */

/* A survivor amid the others, which is where the best one tends to be: the least bound is usually
 * at their edge. The latest landmarks serve as coordinates. */
static size_t find_middle(const wf_survivors *survivors) {
    enum { AXES = 8 };
    size_t axes = wf_fewer(survivors->landmark_count, AXES);
    const wf_landmark *marks = survivors->landmarks + survivors->landmark_count - axes;
    double cutoff = wf_survivors_cutoff(survivors);
    size_t middle = survivors->best;
    double most = cutoff - survivors->bounds[middle];
    double sums[AXES] = {0};
    double total = 0;
    for (size_t k = 0; k < survivors->count; k++) {
        double promise = (cutoff - survivors->bounds[k]) / most;
        for (size_t axis = 0; promise > 0 && axis < axes; axis++) {
            sums[axis] += promise * promise * wf_min(marks[axis].low[k], WF_MAX_COST);
        }
        total += promise > 0 ? promise * promise : 0;
    }
    double least = INFINITY;
    for (size_t k = 0; k < survivors->count; k++) {
        double distance = cutoff - survivors->bounds[k] > 0.4 * most ? 0 : INFINITY;
        for (size_t axis = 0; distance < least && axis < axes; axis++) {
            distance += fabs(total * wf_min(marks[axis].low[k], WF_MAX_COST) - sums[axis]);
        }
        middle = distance < least ? k : middle;
        least = wf_min(distance, least);
    }
    return middle;
}

static bool measure_slot(void *context, size_t index, wf_probe *probe) {
    const hunt *state = context;
    if (!wf_probe_measure(probe, WF_AT_SITES, &state->tried[index], 1, INFINITY)) {
        return false;
    }
    wf_read_landmark(&state->survivors, probe, INFINITY, &state->fresh[index]);
    return true;
}

static void add_shortfalls(hunt *state, const double *costs, double sign) {
    const wf_problem *problem = state->survivors.problem;
    for (size_t i = 0; i < problem->farm_count; i++) {
        state->shortfalls[i] += sign * problem->farms[i].weight * wf_min(costs[i], WF_MAX_COST);
    }
}

static bool try_slots(hunt *state) {
    wf_survivors *survivors = &state->survivors;
    wf_problem *problem = survivors->problem;
    size_t chosen[TRIED] = {survivors->best, find_middle(survivors)};
    size_t count = chosen[0] == chosen[1] ? 1 : TRIED;
    for (size_t k = 0; k < count; k++) {
        state->tried[k] = wf_survivor_slot(survivors, chosen[k]);
        choose_terms(state, chosen[k]);
        add_shortfalls(state, state->terms, -1);
    }
    state->fresh = wf_add_landmarks(survivors, count, WF_AT_SITES);
    if (!state->fresh || !wf_each(problem->space, count, measure_slot, state)) {
        return false;
    }
    for (size_t k = 0; k < count; k++) {
        double loss = wf_loss(problem, state->fresh[k].farm_costs);
        add_shortfalls(state, state->fresh[k].farm_costs, 1);
        if (loss < problem->loss) {
            wf_accept(problem, &state->tried[k], 1, loss);
            memcpy(state->centre, state->fresh[k].farm_costs, problem->farm_count * sizeof loss);
        }
        if (survivors->side == 1) {
            survivors->bounds[chosen[k]] = INFINITY;
        }
    }
    wf_survivors_cut(survivors, &(wf_cut){0});
    return refine(state);
}

/* ---- Fields of herds ---- */

/* Takes the latest landmarks that every farm reaches, as they lie among the survivors. */
static wf_views choose_views(const hunt *state) {
    const wf_survivors *survivors = &state->survivors;
    wf_views views = {.centre = state->centre};
    for (size_t k = survivors->landmark_count; k-- > 0 && views.count < WF_VIEWS;) {
        const wf_landmark *mark = &survivors->landmarks[k];
        if (mark->inward && wf_loss(survivors->problem, mark->farm_costs) < INFINITY) {
            views.others[views.count++] = mark->farm_costs;
        }
    }
    return views;
}

/* The weights of about so many farms whose bounds fell furthest short, and 0 for the others. They
 * take the place of the terms. */
static const double *choose_farms(hunt *state, size_t wanted) {
    const wf_problem *problem = state->survivors.problem;
    size_t count = problem->farm_count;
    memcpy(state->terms, state->shortfalls, count * sizeof *state->terms);
    double bar = wf_nth_greatest(state->terms, count, wf_fewer(wanted, count) - 1);
    for (size_t i = 0; i < count; i++) {
        state->terms[i] = state->shortfalls[i] >= bar ? problem->farms[i].weight : 0;
    }
    return state->terms;
}

/* Lists each herd's farms, with the delays that bring them to the best slot together. */
static void line_up(hunt *state, size_t count) {
    const wf_problem *problem = state->survivors.problem;
    size_t place = 0;
    for (size_t herd = 0; herd < count; herd++) {
        double arrival = 0;
        for (size_t i = 0; i < problem->farm_count; i++) {
            if (state->herds[i] == herd) {
                state->starts[place] = problem->farms[i].slot;
                state->delays[place++] = state->centre[i];
                arrival = wf_max(arrival, state->centre[i]);
            }
        }
        /* No delay may be a sliver of a step, which a map with free steps would read as 0. */
        arrival *= 2;
        for (size_t k = state->ends[herd]; k < place; k++) {
            state->delays[k] = arrival - state->delays[k];
        }
        state->arrivals[herd] = arrival;
        state->ends[herd + 1] = place;
    }
}

/* Makes a landmark of the field out of some slot, and sets the reach to most survivors. */
static bool look_out(hunt *state, const wf_probe *probe) {
    wf_survivors *survivors = &state->survivors;
    wf_landmark *mark = wf_add_landmarks(survivors, 1, WF_AT_FARMS);
    if (mark) {
        wf_read_landmark(survivors, probe, INFINITY, mark);
        state->reach = 0;
        for (size_t k = 0; k < survivors->count; k++) {
            bool alive = survivors->bounds[k] < wf_survivors_cutoff(survivors);
            state->reach = wf_max(state->reach, alive ? 0.8 * mark->low[k] : 0);
        }
    }
    return mark != NULL;
}

static bool measure_herd(void *context, size_t herd, wf_probe *probe) {
    const hunt *state = context;
    size_t first = state->ends[herd];
    double limit = state->arrivals[herd] + state->reach;
    probe->delays = state->delays + first;
    bool ok = wf_probe_measure(probe, WF_AT_FARMS, state->starts + first,
                               state->ends[herd + 1] - first, limit);
    probe->delays = NULL;
    if (ok) {
        wf_read_landmark(&state->survivors, probe, limit, &state->fresh[herd]);
    }
    return ok;
}

static bool try_herds(hunt *state, size_t count) {
    wf_survivors *survivors = &state->survivors;
    const wf_problem *problem = survivors->problem;
    wf_probe *probe = problem->space->probes;
    wf_views views = choose_views(state);
    views.weights = choose_farms(state, problem->farm_count / (state->stalls + 1) + count);
    if (!wf_cluster(problem, &views, count, state->herds) ||
        !wf_probe_measure(probe, WF_AT_FARMS, problem->sites, 1, INFINITY) ||
        !look_out(state, probe)) {
        return false;
    }
    line_up(state, count);
    state->fresh = wf_add_landmarks(survivors, count, WF_AT_FARMS);
    return state->fresh && wf_each(problem->space, count, measure_herd, state) && refine(state);
}

/* ---- The search ---- */

static double area_alive(const wf_survivors *survivors) {
    return (double)(survivors->alive * survivors->side * survivors->side);
}

/* Whether the size of the blocks is much of what holds the least bound down. */
static bool is_blurred(const hunt *state) {
    const wf_problem *problem = state->survivors.problem;
    size_t best = state->survivors.best;
    double blur = (state->fresh->high[best] - state->fresh->low[best]) * problem->total_weight;
    return state->stalls > 0 && 2 * blur > problem->loss - problem->bound;
}

/* Tries slots while that thins the survivors quickly, and else ever more and smaller herds. */
static bool search(hunt *state) {
    const size_t fewest_herds = 12;
    wf_survivors *survivors = &state->survivors;
    wf_problem *problem = survivors->problem;
    wf_space *space = problem->space;
    double limit = wf_work_done(space) + wf_field_work(space) * (double)problem->farm_count;
    while (survivors->alive > 0 && wf_work_done(space) < limit) {
        double area = area_alive(survivors);
        memset(state->shortfalls, 0, problem->farm_count * sizeof *state->shortfalls);
        for (int round = 0; round < 3 && survivors->alive > 0; round++) {
            if (!try_slots(state)) {
                return false;
            }
        }
        if (area_alive(survivors) < 0.4 * area) {
            continue;
        }
        if (!wf_survivors_tidy(survivors, is_blurred(state))) {
            return false;
        }
        size_t herds = wf_fewer(14 + 5 * state->stalls, WF_HERDS);
        herds = wf_fewer(herds, survivors->alive / 4);
        if (herds >= fewest_herds && problem->loss < INFINITY && !try_herds(state, herds)) {
            return false;
        }
        state->stalls++;
    }
    return true;
}

bool wf_site_one(wf_problem *problem) {
    wf_space *space = problem->space;
    size_t count = problem->farm_count;
    hunt state = {.terms = wf_take(space, count, sizeof *state.terms),
                  .labels = wf_take(space, count, sizeof *state.labels),
                  .shortfalls = wf_take(space, count, sizeof *state.shortfalls),
                  .centre = wf_take(space, count, sizeof *state.centre),
                  .herds = wf_take(space, count, sizeof *state.herds),
                  .starts = wf_take(space, count, sizeof *state.starts),
                  .delays = wf_take(space, count, sizeof *state.delays)};
    bool ok = wf_space_status(space) == WF_OK &&
              wf_probe_measure(space->probes, WF_AT_FARMS, &problem->farms[0].slot, 1, INFINITY) &&
              wf_survivors_open(&state.survivors, problem, space->probes) &&
              look_out(&state, space->probes) && refine(&state) && search(&state);
    wf_survivors_close(&state.survivors);
    wf_free(state.terms);
    wf_free(state.labels);
    wf_free(state.shortfalls);
    wf_free(state.centre);
    wf_free(state.herds);
    wf_free(state.starts);
    wf_free(state.delays);
    return ok;
}
