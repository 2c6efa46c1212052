/* The survivors and landmarks of the search for one barn. */
#include "site/survivors.h"

#include "base/memory.h"

#include <stdlib.h>

static void free_values(wf_landmark *mark) {
    if (mark->high != mark->low) {
        wf_free(mark->high);
    }
    wf_free(mark->low);
}

static void free_landmark(wf_landmark *mark) {
    free_values(mark);
    wf_free(mark->farm_costs);
}

void wf_survivors_close(wf_survivors *survivors) {
    for (size_t k = 0; k < survivors->landmark_count; k++) {
        free_landmark(&survivors->landmarks[k]);
    }
    wf_free(survivors->viable);
    wf_free(survivors->slots);
    wf_free(survivors->bounds);
    wf_free(survivors->runs);
}

/* The first viable slot of a block from its middle on, or WF_NO_NODE. */
static wf_slot find_viable(const uint8_t *viable, wf_slot corner, size_t side) {
    for (size_t y = side / 2; y < side / 2 + side; y++) {
        for (size_t x = side / 2; x < side / 2 + side; x++) {
            size_t slot = corner + (y & (side - 1)) * WF_PATCH_SIDE + (x & (side - 1));
            if (viable[slot]) {
                return (wf_slot)slot;
            }
        }
    }
    return WF_NO_NODE;
}

wf_slot wf_survivor_slot(const wf_survivors *survivors, size_t index) {
    return find_viable(survivors->viable, survivors->slots[index], survivors->side);
}

static double *inherit(const wf_survivors *survivors, const double *values,
                       const uint32_t *parents) {
    double *heirs = wf_take(survivors->problem->space, survivors->count, sizeof *heirs);
    for (size_t k = 0; heirs && k < survivors->count; k++) {
        heirs[k] = values[parents[k]];
    }
    return heirs;
}

static bool inherit_all(wf_survivors *survivors, const uint32_t *parents) {
    double *bounds = inherit(survivors, survivors->bounds, parents);
    wf_free(survivors->bounds);
    survivors->bounds = bounds;
    bool ok = bounds != NULL;
    for (size_t k = 0; ok && k < survivors->landmark_count; k++) {
        wf_landmark *mark = &survivors->landmarks[k];
        double *low = inherit(survivors, mark->low, parents);
        double *high = mark->high == mark->low ? low : inherit(survivors, mark->high, parents);
        free_values(mark);
        mark->low = low;
        mark->high = high;
        ok = low && high;
    }
    return ok;
}

/* Replaces the survivors by the viable blocks of this side within those that are alive. */
static bool rebuild(wf_survivors *survivors, size_t side) {
    wf_space *space = survivors->problem->space;
    size_t most = survivors->alive * (survivors->side / side) * (survivors->side / side);
    wf_slot *slots = wf_take(space, most, sizeof *slots);
    uint32_t *parents = wf_take(space, most, sizeof *parents);
    double cutoff = wf_survivors_cutoff(survivors);
    size_t count = 0;
    for (size_t k = 0; slots && parents && k < survivors->count; k++) {
        for (size_t y = 0; survivors->bounds[k] < cutoff && y < survivors->side; y += side) {
            for (size_t x = 0; x < survivors->side; x += side) {
                slots[count] = (wf_slot)(survivors->slots[k] + y * WF_PATCH_SIDE + x);
                parents[count] = (uint32_t)k;
                count += find_viable(survivors->viable, slots[count], side) != WF_NO_NODE;
            }
        }
    }
    wf_free(survivors->slots);
    survivors->slots = slots;
    survivors->count = count;
    survivors->side = side;
    wf_free(survivors->runs);
    survivors->runs = wf_take(space, wf_patches_for(count), sizeof *survivors->runs);
    bool ok = slots && parents && survivors->runs && inherit_all(survivors, parents);
    wf_free(parents);
    if (ok) {
        wf_survivors_cut(survivors, &(wf_cut){0});
    }
    return ok;
}

bool wf_survivors_tidy(wf_survivors *survivors, bool force) {
    const size_t comfortable = 65536;
    bool grid = survivors->problem->space->info.kind == WF_GRID;
    size_t side = survivors->side;
    for (size_t count = 4 * survivors->alive; side > 1 && (count <= comfortable || force || !grid);
         count *= 4) {
        side /= 2;
        force = false;
    }
    return (side == survivors->side && survivors->alive > survivors->count / 2) ||
           rebuild(survivors, side);
}

bool wf_survivors_open(wf_survivors *survivors, wf_problem *problem, const wf_probe *probe) {
    wf_space *space = problem->space;
    size_t count = probe->patch_count;
    *survivors = (wf_survivors){problem, .side = WF_PATCH_SIDE, .count = count, .alive = count};
    survivors->viable = wf_take(space, space->patch_count, WF_PATCH);
    survivors->slots = wf_take(space, count, sizeof *survivors->slots);
    survivors->bounds = wf_take(space, count, sizeof *survivors->bounds);
    if (!survivors->viable || !survivors->slots || !survivors->bounds) {
        return false;
    }
    for (size_t k = 0; k < count; k++) {
        wf_slot first = survivors->slots[k] = probe->patches[k] * WF_PATCH;
        uint8_t *restrict viable = survivors->viable + first;
        const uint8_t *allowed = space->allowed + first;
        double costs[WF_PATCH];
        wf_probe_read(probe, probe->patches[k], costs);
        for (size_t i = 0; i < WF_PATCH; i++) {
            viable[i] = allowed[i] & (costs[i] < INFINITY);
        }
    }
    return rebuild(survivors, WF_PATCH_SIDE) && wf_survivors_tidy(survivors, false);
}

static double cut_at(const wf_cut *cut, size_t index) {
    double value = cut->constant;
    for (size_t k = 0; k < cut->count; k++) {
        value += cut->factors[k] * cut->columns[k][index];
    }
    return value;
}

void wf_survivors_cut(wf_survivors *survivors, const wf_cut *cut) {
    wf_space *space = survivors->problem->space;
    double *bounds = survivors->bounds;
    double cutoff = wf_survivors_cutoff(survivors);
    survivors->alive = 0;
    survivors->best = 0;
    for (size_t first = 0; first < survivors->count; first += WF_PATCH) {
        size_t count = wf_fewer(survivors->count - first, WF_PATCH);
        wf_run *run = &survivors->runs[first / WF_PATCH];
        double least = bounds[first + run->least];
        /* Far from where it was made, a cut seldom helps. One look at the weakest bound tells. */
        double worthy = least + 0.1 * (fmin(cutoff, 2 * least) - least);
        bool helps = least < cutoff && cut_at(cut, first + run->least) > worthy;
        if (helps || cut->count == 0) {
            space->kernels->apply_cut(bounds, first, count, cut);
            space->work += (double)(count * (cut->count + 2)) / 2;
            *run = space->kernels->survey_run(bounds + first, count, cutoff);
        }
        survivors->alive += run->alive;
        if (bounds[first + run->least] < bounds[survivors->best]) {
            survivors->best = first + run->least;
        }
    }
    wf_raise_bound(survivors->problem, survivors->alive > 0 ? bounds[survivors->best] : INFINITY);
}

static void drop_stalest(wf_survivors *survivors) {
    wf_landmark *stale = survivors->landmarks;
    for (size_t k = 1; k < survivors->landmark_count; k++) {
        wf_landmark *mark = &survivors->landmarks[k];
        stale = mark->last_use < stale->last_use ? mark : stale;
    }
    wf_landmark *last = &survivors->landmarks[--survivors->landmark_count];
    free_landmark(stale);
    *stale = *last;
    *last = (wf_landmark){0};
}

wf_landmark *wf_add_landmarks(wf_survivors *survivors, size_t count, wf_side side) {
    const size_t most_values = (size_t)1 << 24;
    const size_t always_kept = 16;
    wf_space *space = survivors->problem->space;
    size_t farm_count = survivors->problem->farm_count;
    size_t room =
        wf_fewer(most_values / (survivors->count + farm_count) + always_kept + count, WF_LANDMARKS);
    while (survivors->landmark_count + count > room) {
        drop_stalest(survivors);
    }
    wf_landmark *first = &survivors->landmarks[survivors->landmark_count];
    survivors->clock++;
    for (wf_landmark *mark = first; mark < first + count; mark++) {
        survivors->landmark_count++;
        mark->inward = side == WF_AT_SITES;
        mark->outward = side == WF_AT_FARMS || space->info.symmetric;
        mark->last_use = survivors->clock;
        mark->farm_costs = wf_take(space, farm_count, sizeof *mark->farm_costs);
        mark->high = mark->low = wf_take(space, survivors->count, sizeof *mark->low);
        if (mark->inward && survivors->side > 1) {
            mark->high = wf_take(space, survivors->count, sizeof *mark->high);
        }
        if (!mark->farm_costs || !mark->low || !mark->high) {
            return NULL;
        }
    }
    return first;
}

void wf_read_landmark(const wf_survivors *survivors, const wf_probe *probe, double limit,
                      wf_landmark *mark) {
    const wf_problem *problem = survivors->problem;
    for (size_t i = 0; i < problem->farm_count; i++) {
        mark->farm_costs[i] = wf_min(wf_probe_cost(probe, problem->farms[i].slot), limit);
    }
    for (size_t k = 0; k < survivors->count;) {
        size_t patch = survivors->slots[k] / WF_PATCH;
        double low[WF_PATCH];
        double high[WF_PATCH];
        wf_probe_read(probe, patch, low);
        if (survivors->side > 1) {
            problem->space->kernels->span_blocks(low, high, survivors->side);
        }
        for (; k < survivors->count && survivors->slots[k] / WF_PATCH == patch; k++) {
            size_t place = survivors->slots[k] % WF_PATCH;
            if (mark->high != mark->low) {
                mark->high[k] = high[place];
            }
            mark->low[k] = wf_min(low[place], limit);
        }
    }
}
