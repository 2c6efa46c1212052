/* One barn on a point set, exactly, by branch and bound over groups of candidates.
 *
 * The straight line from a farm is a convex function of its other end, also on a sphere that is
 * seen as part of space. So its tangent at one candidate, the pivot, bounds it at all the others,
 * and the farms' tangents add up to one plane. Candidates at which that plane reaches the best loss
 * drop out, which near a smooth least is about half of them. Where few drop out, the group is split
 * (the "big square, small square" of Hansen, Peeters, Richard and Thisse, 1985).
 *
 * A farm whose loss is the same throughout a group is not handed on to its parts. That keeps the
 * work local under WF_COVER and beside existing barns. */
#include "site/solve.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "map/map.h"

/* Groups examined at once. It is the same for any number of threads, and so then is the answer. */
enum { EXAMINED = 16 };

/* Losses are reckoned as in wf_site_by_surface: under WF_COVER, minus the weight covered. */
typedef struct group {
    wf_slot *slots; /* its candidates, a part of the search's list */
    size_t count;
    uint32_t *farms; /* those whose loss may differ between them; its own array */
    size_t farm_count;
    double settled; /* the loss of all other farms */
    double bound;

    /* Set by examine. */
    wf_slot pivot;
    double loss;  /* at the pivot */
    size_t lower; /* how many candidates go to the first part; all, if it is not split */
} group;

typedef struct search {
    wf_problem *problem;
    const wf_graph *graph;
    double offset; /* the problem's loss less the search's */
    double best;
    group *waiting;
    size_t waiting_count;
    size_t waiting_capacity;
    group examined[EXAMINED];
} search;

/* A bound on a group's loss: `level` at the pivot, and linear from there. */
typedef struct plane {
    double level;
    wf_point slope;
} plane;

static double cutoff(const search *state) {
    return state->problem->objective == WF_COVER ? state->best : state->best * (1 - 1e-12);
}

/* Takes out the candidate nearest the group's centroid, and returns the length from it to the
 * furthest, with room for rounding. */
static double take_pivot(const wf_graph *graph, group *part) {
    wf_point centroid = {{0}};
    for (size_t k = 0; k < part->count; k++) {
        for (int axis = 0; axis < 3; axis++) {
            centroid.axes[axis] += graph->points[part->slots[k]].axes[axis] / (double)part->count;
        }
    }
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t k = 0; k < part->count; k++) {
        double squared = wf_chord_squared(centroid, graph->points[part->slots[k]]);
        nearest = squared < least ? k : nearest;
        least = wf_min(squared, least);
    }
    part->pivot = part->slots[nearest];
    part->slots[nearest] = part->slots[--part->count];

    wf_slot furthest = part->pivot;
    double most = 0;
    for (size_t k = 0; k < part->count; k++) {
        double squared =
            wf_chord_squared(graph->points[part->pivot], graph->points[part->slots[k]]);
        furthest = squared > most ? part->slots[k] : furthest;
        most = wf_max(squared, most);
    }
    return wf_graph_length(graph, part->pivot, furthest);
}

/* Adds the tangent of a farm's straight line, which is `length` at the pivot, times a factor. */
static void add_tangent(const wf_graph *graph, wf_point farm, wf_point pivot, double length,
                        double factor, plane *bound) {
    const double least_cosine_squared = 1e-6; /* nearer the antipode the slope is imprecise */
    double chord = length;
    if (graph->lonlat) {
        double squared = wf_chord_squared(farm, pivot);
        double cosine_squared = 1 - squared / (4 * wf_chord_squared(pivot, (wf_point){{0}}));
        chord = sqrt(squared * wf_max(cosine_squared, 0));
        if (cosine_squared < least_cosine_squared) {
            return;
        }
    }
    bound->level += factor * length;
    double steepness = chord > 0 ? factor / chord : 0;
    for (int axis = 0; axis < 3; axis++) {
        bound->slope.axes[axis] += steepness * (pivot.axes[axis] - farm.axes[axis]);
    }
}

/* Finds the loss at the pivot and the plane, and keeps only the farms that are not settled. */
static plane weigh_farms(const search *state, group *part, double radius) {
    const double rounding = 1e-7; /* of an arcsine near 1 */
    const wf_graph *graph = state->graph;
    bool cover = state->problem->objective == WF_COVER;
    plane bound = {0};
    double loss = 0;
    size_t kept = 0;
    for (size_t k = 0; k < part->farm_count; k++) {
        const wf_farm *farm = &state->problem->farms[part->farms[k]];
        double length = wf_graph_length(graph, farm->slot, part->pivot);
        double high = (length + radius) * (1 + rounding);
        double low = wf_positive(2 * length - high);
        if (cover && (low > farm->within || high <= farm->within)) {
            part->settled -= high <= farm->within ? farm->weight : 0;
            continue;
        }
        if (!cover && low >= farm->fallback) {
            part->settled += farm->weight * farm->fallback;
            continue;
        }
        part->farms[kept++] = part->farms[k];
        if (cover) {
            loss -= length <= farm->within ? farm->weight : 0;
            bound.level -= farm->weight;
            continue;
        }
        /* Between the two lengths, a cost that stops at the fallback lies above its secant. */
        double share = high <= farm->fallback ? 1 : (farm->fallback - low) / (high - low);
        loss += farm->weight * wf_min(length, farm->fallback);
        bound.level += farm->weight * (1 - share) * low;
        add_tangent(graph, graph->points[farm->slot], graph->points[part->pivot], length,
                    farm->weight * share, &bound);
    }
    part->farm_count = kept;
    part->loss = part->settled + loss;
    bound.level += part->settled;
    return bound;
}

static void drop_candidates(const search *state, group *part, plane bound) {
    const wf_point *points = state->graph->points;
    double limit = wf_min(cutoff(state), part->loss);
    double least = INFINITY;
    size_t kept = 0;
    for (size_t k = 0; k < part->count; k++) {
        double value = bound.level;
        for (int axis = 0; axis < 3; axis++) {
            value += bound.slope.axes[axis] *
                     (points[part->slots[k]].axes[axis] - points[part->pivot].axes[axis]);
        }
        if (value < limit) {
            part->slots[kept++] = part->slots[k];
            least = wf_min(value, least);
        }
    }
    part->count = kept;
    part->bound = wf_max(part->bound, least);
}

/* Puts first the candidates below the middle of the longest side, and returns their number. */
static size_t halve(const wf_point *points, wf_slot *slots, size_t count) {
    int longest = 0;
    double side = 0;
    double middle = 0;
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (size_t k = 0; k < count; k++) {
            low = wf_min(low, points[slots[k]].axes[axis]);
            high = wf_max(high, points[slots[k]].axes[axis]);
        }
        if (high - low > side) {
            longest = axis;
            side = high - low;
            middle = low + side / 2;
        }
    }
    size_t lower = 0;
    for (size_t k = 0; k < count; k++) {
        wf_slot slot = slots[k];
        if (side == 0 || points[slot].axes[longest] <= middle) {
            slots[k] = slots[lower];
            slots[lower++] = slot;
        }
    }
    return lower;
}

static bool examine(void *context, size_t index, wf_probe *probe) {
    (void)probe;
    search *state = context;
    group *part = &state->examined[index];
    size_t before = part->count;
    double radius = take_pivot(state->graph, part);
    drop_candidates(state, part, weigh_farms(state, part, radius));
    part->count = radius > 0 ? part->count : 0;
    bool stalled = 4 * part->count > 3 * before;
    part->lower = stalled ? halve(state->graph->points, part->slots, part->count) : part->count;
    return true;
}

/* Queues some of a group's candidates, with a copy of its farms. */
static bool queue(search *state, group part, size_t first, size_t count) {
    wf_space *space = state->problem->space;
    if (count == 0 || part.bound >= cutoff(state)) {
        return true;
    }
    uint32_t *farms = wf_allocate(part.farm_count, sizeof *farms);
    if (!farms || !wf_reserve(state->waiting, state->waiting_capacity, state->waiting_count + 1)) {
        wf_free(farms);
        return wf_got(space, false);
    }
    part.farms = memcpy(farms, part.farms, part.farm_count * sizeof *farms);
    part.slots += first;
    part.count = count;
    state->waiting[state->waiting_count++] = part;
    return true;
}

/* The most promising come last, to be taken first. */
static int compare_groups(const void *a, const void *b) {
    const group *left = a;
    const group *right = b;
    return left->loss != right->loss ? WF_ORDER(right->loss, left->loss)
                                     : WF_ORDER(right->pivot, left->pivot);
}

static bool examine_some(search *state) {
    wf_problem *problem = state->problem;
    size_t count = wf_fewer(state->waiting_count, EXAMINED);
    state->waiting_count -= count;
    memcpy(state->examined, state->waiting + state->waiting_count, count * sizeof(group));
    bool ok = wf_each(problem->space, count, examine, state);
    qsort(state->examined, count, sizeof(group), compare_groups);
    const group *best = &state->examined[count - 1];
    if (ok && best->loss < state->best) {
        state->best = best->loss;
        wf_accept(problem, &best->pivot, 1, wf_positive(state->offset + best->loss));
    }
    for (const group *part = state->examined; part <= best; part++) {
        ok = ok && queue(state, *part, 0, part->lower) &&
             queue(state, *part, part->lower, part->count - part->lower);
        wf_free(part->farms);
    }
    double bound = INFINITY;
    for (size_t k = 0; k < state->waiting_count; k++) {
        bound = wf_min(state->waiting[k].bound, bound);
    }
    if (ok) {
        wf_raise_bound(problem, state->offset + bound);
    }
    return ok;
}

bool wf_site_by_tangents(wf_problem *problem) {
    wf_space *space = problem->space;
    search state = {problem, &space->map->graph, .best = INFINITY};
    group all = {.slots = wf_take(space, space->allowed_count, sizeof *all.slots),
                 .farms = wf_take(space, problem->farm_count, sizeof *all.farms),
                 .bound = -INFINITY};
    bool ok = all.slots && all.farms;
    for (wf_slot slot = 0; ok && slot < space->info.node_count; slot++) {
        if (space->allowed[slot]) {
            all.slots[all.count++] = slot;
        }
    }
    for (; ok && all.farm_count < problem->farm_count; all.farm_count++) {
        all.farms[all.farm_count] = (uint32_t)all.farm_count;
        state.offset += problem->objective == WF_COVER ? problem->farms[all.farm_count].weight : 0;
    }
    ok = ok && queue(&state, all, 0, all.count);
    while (ok && state.waiting_count > 0) {
        ok = examine_some(&state);
    }
    for (size_t k = 0; k < state.waiting_count; k++) {
        wf_free(state.waiting[k].farms);
    }
    wf_free(state.waiting);
    wf_free(all.slots);
    wf_free(all.farms);
    return ok;
}
