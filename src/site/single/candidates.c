/* The candidates and landmarks of the search for one barn. */
#include "site/single/candidates.h"

#include <assert.h>

/* ---- Landmarks ---- */

static void free_values(wf_landmark *landmark) {
    if (landmark->high != landmark->low) {
        wf_free(landmark->high);
    }
    wf_free(landmark->low);
}

static void free_landmark(wf_landmark *landmark) {
    free_values(landmark);
    wf_free(landmark->farm_costs);
}

static void drop_stalest(wf_candidates *candidates) {
    wf_landmark *stalest = candidates->landmarks;
    for (size_t k = 1; k < candidates->landmark_count; k++) {
        if (candidates->landmarks[k].last_use < stalest->last_use) {
            stalest = &candidates->landmarks[k];
        }
    }
    candidates->landmark_count--;
    wf_landmark *last = &candidates->landmarks[candidates->landmark_count];
    free_landmark(stalest);
    *stalest = *last;
    *last = (wf_landmark){0};
}

static bool add_landmark(wf_candidates *candidates, wf_side side) {
    const wf_problem *problem = candidates->problem;
    wf_context *context = problem->context;
    wf_landmark *landmark = &candidates->landmarks[candidates->landmark_count++];
    landmark->inward = side == WF_AT_SITES;
    landmark->outward = side == WF_AT_FARMS || problem->oracle->symmetric;
    landmark->last_use = candidates->clock;
    landmark->farm_costs = wf_context_allocate(context, problem->farm_count, sizeof(double));
    landmark->low = wf_context_allocate(context, candidates->count, sizeof(double));
    landmark->high = landmark->low;
    if (landmark->inward && candidates->side > 1) {
        landmark->high = wf_context_allocate(context, candidates->count, sizeof(double));
    }
    return landmark->farm_costs && landmark->low && landmark->high;
}

wf_landmark *wf_add_landmarks(wf_candidates *candidates, size_t count, wf_side side) {
    size_t values_each = candidates->count + candidates->problem->farm_count;
    size_t affordable = WF_LANDMARK_VALUES / values_each + WF_LANDMARKS_ALWAYS_KEPT;
    size_t room = wf_min_size(affordable + count, WF_MOST_LANDMARKS);
    while (candidates->landmark_count + count > room) {
        drop_stalest(candidates);
    }
    wf_landmark *first = &candidates->landmarks[candidates->landmark_count];
    candidates->clock++;
    for (size_t k = 0; k < count; k++) {
        if (!add_landmark(candidates, side)) {
            return NULL;
        }
    }
    return first;
}

#ifndef NDEBUG
static bool reaches_all(const uint8_t viable[WF_PATCH], const double costs[WF_PATCH]) {
    for (size_t i = 0; i < WF_PATCH; i++) {
        if (viable[i] && costs[i] == INFINITY) {
            return false;
        }
    }
    return true;
}
#endif

void wf_read_landmark(const wf_candidates *candidates, const wf_probe *probe, double limit,
                      wf_landmark *landmark) {
    const wf_problem *problem = candidates->problem;
    for (size_t i = 0; i < problem->farm_count; i++) {
        landmark->farm_costs[i] = wf_min(wf_probe_cost(probe, problem->farms[i].slot), limit);
    }
    bool has_high = landmark->high != landmark->low;
    for (size_t k = 0; k < candidates->count;) {
        size_t patch = candidates->slots[k] / WF_PATCH;
        double low[WF_PATCH];
        double high[WF_PATCH];
        wf_probe_read(probe, patch, low);
        /* A block's greatest value leaves out the slots with no route, so none may be viable. */
        assert(!has_high || reaches_all(candidates->viable + patch * WF_PATCH, low));
        if (candidates->side > 1) {
            problem->oracle->kernels->span_blocks(low, high, candidates->side);
        }
        for (; k < candidates->count && candidates->slots[k] / WF_PATCH == patch; k++) {
            size_t place = candidates->slots[k] % WF_PATCH;
            if (has_high) {
                landmark->high[k] = high[place];
            }
            landmark->low[k] = wf_min(low[place], limit);
        }
    }
}

/* ---- Cuts ---- */

static double cut_at(const wf_cut *cut, size_t index) {
    double value = cut->constant;
    for (size_t k = 0; k < cut->count; k++) {
        value += cut->factors[k] * cut->columns[k][index];
    }
    return value;
}

/* Far from where it was made, a cut seldom helps. One look at a chunk's weakest bound tells. */
static bool is_useful(const wf_cut *cut, size_t weakest, double bound, double cutoff) {
    double lack = fmin(cutoff, WF_BOUND_GROWTH * bound) - bound;
    return bound < cutoff && cut_at(cut, weakest) > bound + WF_USEFUL_CHUNK_CUT * lack;
}

void wf_candidates_cut(wf_candidates *candidates, const wf_cut *cut) {
    wf_problem *problem = candidates->problem;
    const wf_site_kernels *kernels = problem->oracle->kernels;
    double *bounds = candidates->bounds;
    double cutoff = wf_candidates_cutoff(candidates);
    candidates->alive = 0;
    candidates->best = 0;
    for (size_t first = 0; first < candidates->count; first += WF_PATCH) {
        size_t count = wf_min_size(candidates->count - first, WF_PATCH);
        wf_chunk_summary *chunk = &candidates->chunks[first / WF_PATCH];
        size_t weakest = first + chunk->least;
        if (cut->count == 0 || is_useful(cut, weakest, bounds[weakest], cutoff)) {
            kernels->apply_cut(bounds, first, count, cut);
            *chunk = kernels->summarize_chunk(bounds + first, count, cutoff);
            weakest = first + chunk->least;
            size_t terms = count * (cut->count + WF_WORK_CUT_OVERHEAD);
            problem->context->work += WF_WORK_CUT_TERM * (double)terms;
        }
        candidates->alive += chunk->alive;
        if (bounds[weakest] < bounds[candidates->best]) {
            candidates->best = weakest;
        }
    }
    wf_raise_bound(problem, candidates->alive > 0 ? bounds[candidates->best] : INFINITY);
}

void wf_candidates_recount(wf_candidates *candidates) {
    wf_candidates_cut(candidates, &(wf_cut){0});
}

/* ---- Blocks ---- */

/* The first viable slot of a block from its middle on, or WF_NO_NODE. */
static wf_slot find_viable(const uint8_t *viable, wf_slot corner, size_t side) {
    size_t wrap = side - 1; /* a side is a power of two */
    for (size_t y = side / 2; y < side / 2 + side; y++) {
        for (size_t x = side / 2; x < side / 2 + side; x++) {
            size_t slot = corner + (y & wrap) * WF_PATCH_SIDE + (x & wrap);
            if (viable[slot]) {
                return (wf_slot)slot;
            }
        }
    }
    return WF_NO_NODE;
}

wf_slot wf_candidate_slot(const wf_candidates *candidates, size_t index) {
    wf_slot slot = find_viable(candidates->viable, candidates->slots[index], candidates->side);
    assert(slot != WF_NO_NODE);
    return slot;
}

/* A new array with each candidate's parent's value. */
static double *inherit(const wf_candidates *candidates, const double *values,
                       const uint32_t *parents) {
    double *copy =
        wf_context_allocate(candidates->problem->context, candidates->count, sizeof *copy);
    if (!copy) {
        return NULL;
    }
    for (size_t k = 0; k < candidates->count; k++) {
        copy[k] = values[parents[k]];
    }
    return copy;
}

static bool inherit_all(wf_candidates *candidates, const uint32_t *parents) {
    double *bounds = inherit(candidates, candidates->bounds, parents);
    wf_free(candidates->bounds);
    candidates->bounds = bounds;
    if (!bounds) {
        return false;
    }
    for (size_t k = 0; k < candidates->landmark_count; k++) {
        wf_landmark *landmark = &candidates->landmarks[k];
        double *low = inherit(candidates, landmark->low, parents);
        double *high = low;
        if (landmark->high != landmark->low) {
            high = inherit(candidates, landmark->high, parents);
        }
        free_values(landmark);
        landmark->low = low;
        landmark->high = high;
        if (!low || !high) {
            return false;
        }
    }
    return true;
}

/* Lists the viable blocks of this side within the live candidates, and returns their number. */
static size_t list_blocks(const wf_candidates *candidates, size_t side, wf_slot *slots,
                          uint32_t *parents) {
    double cutoff = wf_candidates_cutoff(candidates);
    size_t count = 0;
    for (size_t k = 0; k < candidates->count; k++) {
        if (candidates->bounds[k] >= cutoff) {
            continue;
        }
        for (size_t y = 0; y < candidates->side; y += side) {
            for (size_t x = 0; x < candidates->side; x += side) {
                slots[count] = (wf_slot)(candidates->slots[k] + y * WF_PATCH_SIDE + x);
                parents[count] = (uint32_t)k;
                count += find_viable(candidates->viable, slots[count], side) != WF_NO_NODE;
            }
        }
    }
    return count;
}

/* Replaces the candidates by those blocks. */
static bool rebuild(wf_candidates *candidates, size_t side) {
    wf_context *context = candidates->problem->context;
    size_t across = candidates->side / side;
    size_t most = candidates->alive * across * across;
    wf_slot *slots = wf_context_allocate(context, most, sizeof *slots);
    uint32_t *parents = wf_context_allocate(context, most, sizeof *parents);
    if (!slots || !parents) {
        wf_free(slots);
        wf_free(parents);
        return false;
    }
    size_t count = list_blocks(candidates, side, slots, parents);
    wf_free(candidates->slots);
    wf_free(candidates->chunks);
    candidates->slots = slots;
    candidates->count = count;
    candidates->side = side;
    candidates->chunks =
        wf_context_allocate(context, wf_patches_for(count), sizeof *candidates->chunks);
    bool ok = candidates->chunks && inherit_all(candidates, parents);
    wf_free(parents);
    if (ok) {
        wf_candidates_recount(candidates);
    }
    return ok;
}

static size_t choose_side(const wf_candidates *candidates, bool must_split) {
    if (!candidates->problem->oracle->blockwise) {
        return 1;
    }
    size_t side = candidates->side;
    size_t count = candidates->alive;
    while (side > 1 && (must_split || 4 * count <= WF_MOST_BLOCKS)) {
        side /= 2;
        count *= 4;
        must_split = false;
    }
    return side;
}

bool wf_candidates_refine(wf_candidates *candidates, bool must_split) {
    size_t side = choose_side(candidates, must_split);
    if (side == candidates->side && candidates->alive > candidates->count / 2) {
        return true;
    }
    return rebuild(candidates, side);
}

bool wf_candidates_open(wf_candidates *candidates, wf_problem *problem, const wf_probe *probe) {
    const wf_oracle *oracle = problem->oracle;
    size_t count = probe->patch_count;
    *candidates = (wf_candidates){problem, .side = WF_PATCH_SIDE, .count = count, .alive = count};
    candidates->viable = wf_context_allocate(problem->context, oracle->patch_count, WF_PATCH);
    candidates->slots = wf_context_allocate(problem->context, count, sizeof *candidates->slots);
    candidates->bounds = wf_context_allocate(problem->context, count, sizeof *candidates->bounds);
    if (!candidates->viable || !candidates->slots || !candidates->bounds) {
        return false;
    }
    for (size_t k = 0; k < count; k++) {
        wf_slot first = probe->patches[k] * WF_PATCH;
        candidates->slots[k] = first;
        uint8_t *restrict viable = candidates->viable + first;
        const uint8_t *allowed = oracle->allowed + first;
        double costs[WF_PATCH];
        wf_probe_read(probe, probe->patches[k], costs);
        for (size_t i = 0; i < WF_PATCH; i++) {
            viable[i] = allowed[i] & (costs[i] < INFINITY);
        }
    }
    return rebuild(candidates, WF_PATCH_SIDE) && wf_candidates_refine(candidates, false);
}

void wf_candidates_close(wf_candidates *candidates) {
    for (size_t k = 0; k < candidates->landmark_count; k++) {
        free_landmark(&candidates->landmarks[k]);
    }
    wf_free(candidates->viable);
    wf_free(candidates->slots);
    wf_free(candidates->bounds);
    wf_free(candidates->chunks);
}
