/* One barn, exactly, from a few dozen fields however many farms there are.
 *
 * A field at any slot u, a landmark, gives the true loss there. By the triangle inequality it also
 * bounds each farm's cost to every other slot v:
 *
 *     d(f, v) >= d(f, u) - d(v, u)    and    d(f, v) >= d(u, v) - d(u, f).
 *
 * Choose for each farm the bound that is best at one slot, and add them up. The sum is linear in
 * the landmarks' fields, so this cut bounds all slots at a cost that does not depend on the farms.
 * The slot with the least bound gets the next cut or, once cuts stop helping, the next field. Slots
 * whose bound reaches the best loss drop out, and the search ends when none is left. */
#include "site/solve.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { MAX_LANDMARKS = 48, MAX_TERMS = 2 * MAX_LANDMARKS };

typedef struct landmark {
    double *farm_costs; /* NaN where infinite */
    double *low;        /* for each survivor */
    double *high;       /* the same array once survivors are single slots */
    bool inward;        /* holds d(x, u), and so gives the first bound */
    bool outward;       /* holds d(u, x); both where costs are symmetric */
    size_t last_use;
} landmark;

typedef struct hunt {
    wf_problem *problem;
    landmark landmarks[MAX_LANDMARKS];
    size_t landmark_count;
    size_t clock;

    /* The survivors, in rising order. On a large grid they are whole patches at first. */
    bool coarse;
    wf_slot *slots;
    double *bounds;
    size_t count;
    size_t alive;
    size_t best; /* has the least bound */

    double *terms; /* for each farm */
    double *labels;
} hunt;

static double cutoff(const hunt *state) {
    return state->problem->loss * (1 - 1e-12);
}

static void free_landmark(landmark *mark) {
    if (mark->high != mark->low) {
        free(mark->high);
    }
    free(mark->low);
    free(mark->farm_costs);
}

static void drop_landmarks(hunt *state) {
    while (state->landmark_count > 0) {
        free_landmark(&state->landmarks[--state->landmark_count]);
    }
}

/* Keeps the entries whose bound is below the limit, and gives the rest of the memory back. */
static double *squeeze(double *values, const double *bounds, size_t count, double limit) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        bool alive = bounds[i] < limit;
        values[kept] = values[i];
        kept += alive;
    }
    return values;
}

static void compact(hunt *state) {
    double limit = cutoff(state);
    for (size_t k = 0; k < state->landmark_count; k++) {
        landmark *mark = &state->landmarks[k];
        squeeze(mark->low, state->bounds, state->count, limit);
        if (state->coarse) {
            squeeze(mark->high, state->bounds, state->count, limit);
        }
    }
    size_t kept = 0;
    size_t best = 0;
    for (size_t i = 0; i < state->count; i++) {
        best = i == state->best ? kept : best;
        state->slots[kept] = state->slots[i];
        kept += state->bounds[i] < limit;
    }
    squeeze(state->bounds, state->bounds, state->count, limit);
    state->count = kept;
    state->best = best;
}

/* Raises every bound to a cut, and finds the least. */
static void apply(hunt *state, const wf_cut *cut) {
    wf_space *space = state->problem->space;
    double least = INFINITY;
    state->alive = 0;
    state->best = 0;
    for (size_t first = 0; first < state->count; first += WF_PATCH) {
        size_t count = state->count - first < WF_PATCH ? state->count - first : WF_PATCH;
        double bound = space->kernels->apply_cut(state->bounds, first, count, cut, cutoff(state),
                                                 &state->alive);
        if (bound < least) {
            least = bound;
            state->best = first;
        }
    }
    while (state->alive > 0 && state->bounds[state->best] > least) {
        state->best++;
    }
    space->work += (double)(state->count * (cut->count + 2)) / 2;
    if (state->alive > 0) {
        wf_raise_bound(state->problem, least);
    }
    if (state->alive <= state->count / 2) {
        compact(state);
    }
}

/* Labels each farm with its best bound at a survivor: 0 for none, else 1 + twice the landmark,
 * and 1 more if it is the outward one. Returns their sum. */
static double choose_terms(hunt *state, size_t survivor) {
    const wf_problem *problem = state->problem;
    size_t count = problem->farm_count;
    memset(state->terms, 0, count * sizeof *state->terms);
    memset(state->labels, 0, count * sizeof *state->labels);
    for (size_t term = 0; term < 2 * state->landmark_count; term++) {
        const landmark *mark = &state->landmarks[term / 2];
        bool outward = term % 2;
        if (outward ? mark->outward : mark->inward) {
            problem->space->kernels->choose_terms(
                state->terms, state->labels, mark->farm_costs, count,
                (outward ? mark->low : mark->high)[survivor], outward ? -1 : 1, (double)term + 1);
        }
    }
    problem->space->work += (double)(count * (state->landmark_count + 4));
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += problem->farms[i].weight * state->terms[i];
    }
    return sum;
}

/* Adds up the chosen terms, each shrunk by more than its rounding, and applies them. */
static void cut_at_terms(hunt *state) {
    const double margin = 1e-14;
    const wf_problem *problem = state->problem;
    double weights[MAX_TERMS] = {0};
    double sums[MAX_TERMS] = {0};
    for (size_t i = 0; i < problem->farm_count; i++) {
        if (state->labels[i] > 0) {
            size_t term = (size_t)state->labels[i] - 1;
            weights[term] += problem->farms[i].weight;
            sums[term] += problem->farms[i].weight * state->landmarks[term / 2].farm_costs[i];
        }
    }
    double factors[MAX_TERMS];
    const double *columns[MAX_TERMS];
    wf_cut cut = {.factors = factors, .columns = columns};
    for (size_t k = 0; k < state->landmark_count; k++) {
        landmark *mark = &state->landmarks[k];
        double factor = weights[2 * k + 1] * (1 - margin) - weights[2 * k] * (1 + margin);
        cut.constant += sums[2 * k] * (1 - margin) - sums[2 * k + 1] * (1 + margin);
        if (factor != 0) {
            factors[cut.count] = factor;
            columns[cut.count++] = factor > 0 ? mark->low : mark->high;
            mark->last_use = state->clock;
        }
    }
    apply(state, &cut);
}

/* Cuts until the least bound is nearly all that the landmarks can give there. */
static bool refine(hunt *state) {
    for (int cuts = 0; state->alive > 0 && cuts < 30; cuts++) {
        double bound = state->bounds[state->best];
        double value = choose_terms(state, state->best);
        if (value - bound <= 0.3 * (fmin(cutoff(state), 2 * value) - bound)) {
            break;
        }
        cut_at_terms(state);
        if (!wf_go_on(state->problem->space)) {
            return false;
        }
    }
    return true;
}

static void read_survivors(const hunt *state, const wf_probe *probe, landmark *mark) {
    const uint8_t *allowed = state->problem->space->allowed;
    double costs[WF_PATCH];
    for (size_t k = 0; k < state->count;) {
        size_t patch = state->slots[k] / WF_PATCH;
        wf_probe_read(probe, patch, costs);
        for (; !state->coarse && k < state->count && state->slots[k] / WF_PATCH == patch; k++) {
            mark->low[k] = costs[state->slots[k] % WF_PATCH];
        }
        if (state->coarse) {
            double low = INFINITY;
            double high = 0;
            for (size_t i = 0; i < WF_PATCH; i++) {
                bool counts = allowed[patch * WF_PATCH + i];
                low = counts && costs[i] < low ? costs[i] : low;
                high = counts && costs[i] > high ? costs[i] : high;
            }
            mark->low[k] = low;
            mark->high[k++] = high;
        }
    }
}

/* A barn must be reached by every farm. So it cannot reach a landmark that some farm does not, and
 * a landmark that reaches some farm reaches it too. */
static void rule_out_unreachable(hunt *state, landmark *mark) {
    bool some_finite = false;
    bool some_infinite = false;
    for (size_t i = 0; i < state->problem->farm_count; i++) {
        bool finite = mark->farm_costs[i] < INFINITY;
        some_finite |= finite;
        some_infinite |= !finite;
        mark->farm_costs[i] = finite ? mark->farm_costs[i] : NAN;
    }
    for (size_t k = 0; k < state->count; k++) {
        if ((mark->inward && some_infinite && mark->high[k] < INFINITY) ||
            (mark->outward && some_finite && mark->low[k] == INFINITY)) {
            state->bounds[k] = INFINITY;
        }
    }
}

/* Makes room by forgetting the landmark that has gone unused the longest. */
static landmark *new_landmark(hunt *state) {
    const size_t most_values = (size_t)1 << 25;
    wf_space *space = state->problem->space;
    size_t size = state->count + state->problem->farm_count;
    if (state->landmark_count == MAX_LANDMARKS ||
        (state->landmark_count >= 8 && state->landmark_count * size > most_values)) {
        landmark *stale = state->landmarks;
        for (size_t k = 1; k < state->landmark_count; k++) {
            stale = state->landmarks[k].last_use < stale->last_use ? &state->landmarks[k] : stale;
        }
        free_landmark(stale);
        *stale = state->landmarks[--state->landmark_count];
    }
    landmark *mark = &state->landmarks[state->landmark_count++];
    *mark = (landmark){.last_use = ++state->clock};
    mark->farm_costs = wf_take(space, state->problem->farm_count, sizeof *mark->farm_costs);
    mark->low = wf_take(space, state->count, sizeof *mark->low);
    mark->high = state->coarse ? wf_take(space, state->count, sizeof *mark->high) : mark->low;
    return mark->farm_costs && mark->low && mark->high ? mark : NULL;
}

static bool add_landmark(hunt *state, wf_slot slot, wf_side side) {
    wf_problem *problem = state->problem;
    wf_probe *probe = problem->space->probes;
    landmark *mark = new_landmark(state);
    if (!mark || !wf_measure_farms(problem, probe, side, &slot, 1, mark->farm_costs)) {
        return false;
    }
    mark->inward = side == WF_AT_SITES;
    mark->outward = side == WF_AT_FARMS || problem->space->info.symmetric;
    double loss = mark->inward ? wf_loss(problem, mark->farm_costs) : INFINITY;
    if (loss < problem->loss) {
        wf_accept(problem, &slot, 1, loss);
    }
    read_survivors(state, probe, mark);
    rule_out_unreachable(state, mark);
    return true;
}

/* Lists the allowed slots of every patch, or of the surviving ones. A whole patch goes by the first
 * allowed slot from its middle on. */
static bool list_survivors(hunt *state, bool coarse) {
    wf_space *space = state->problem->space;
    size_t patches = state->slots ? state->count : space->patch_count;
    size_t most = coarse ? patches : patches * WF_PATCH;
    wf_slot *slots = wf_take(space, most + 1, sizeof *slots);
    double *bounds = wf_take(space, most + 1, sizeof *bounds);
    size_t count = 0;
    for (size_t k = 0; slots && bounds && k < patches; k++) {
        size_t first = (state->slots ? state->slots[k] / WF_PATCH : k) * WF_PATCH;
        size_t before = count;
        for (size_t i = 0; i < WF_PATCH && !(coarse && count > before); i++) {
            slots[count] = (wf_slot)(first + (coarse ? (i + 136) % WF_PATCH : i));
            bounds[count] = state->slots ? state->bounds[k] : 0;
            count += space->allowed[slots[count]];
        }
    }
    drop_landmarks(state);
    free(state->slots);
    free(state->bounds);
    state->coarse = coarse;
    state->slots = slots;
    state->bounds = bounds;
    state->count = state->alive = count;
    if (slots && bounds) {
        apply(state, &(wf_cut){0});
    }
    return slots && bounds;
}

static bool search(hunt *state) {
    const size_t most_patches = 4096;
    wf_problem *problem = state->problem;
    wf_space *space = problem->space;
    double field_work = (double)space->patch_count * WF_PATCH * space->slot_work;
    double limit = wf_work_done(space) + field_work * (double)problem->farm_count;
    if (!list_survivors(state, space->info.kind == WF_GRID && space->patch_count > most_patches)) {
        return false;
    }
    while (state->alive > 0 && wf_work_done(space) < limit) {
        wf_slot slot = state->slots[state->best];
        if (!wf_go_on(space) || !add_landmark(state, slot, WF_AT_SITES) ||
            (!space->info.symmetric && !add_landmark(state, slot, WF_AT_FARMS))) {
            return false;
        }
        if (!state->coarse) {
            state->bounds[state->best] = INFINITY;
        }
        choose_terms(state, state->best);
        cut_at_terms(state);
        if (!refine(state)) {
            return false;
        }
        bool stalled =
            state->alive > 0 && (state->slots[state->best] == slot || state->clock >= 32);
        if (state->coarse && (state->alive <= most_patches || stalled)) {
            compact(state);
            if (!list_survivors(state, false)) {
                return false;
            }
        }
    }
    if (state->alive == 0) {
        wf_raise_bound(problem, INFINITY);
    }
    return true;
}

bool wf_site_one(wf_problem *problem) {
    hunt state = {.problem = problem};
    state.terms = wf_take(problem->space, problem->farm_count, sizeof *state.terms);
    state.labels = wf_take(problem->space, problem->farm_count, sizeof *state.labels);
    bool ok = state.terms && state.labels && search(&state);
    drop_landmarks(&state);
    free(state.slots);
    free(state.bounds);
    free(state.terms);
    free(state.labels);
    return ok;
}
