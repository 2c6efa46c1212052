/* One barn on a point set, exactly, by branch and bound over regions of candidates.
 *
 * The straight line from a farm is a convex function of its other end, also on a sphere that is
 * seen as part of space. So its tangent at one candidate, the pivot, bounds it at all the others,
 * and the farms' tangents add up to one plane. Candidates at which that plane reaches the best loss
 * drop out, which near a smooth least is about half of them. Where few drop out, the region is
 * split (the "big square, small square" of Hansen, Peeters, Richard and Thisse, 1985).
 *
 * A farm whose loss is the same throughout a region is not handed on to its parts. That keeps the
 * work local under covering and beside existing barns. */
#include "site/single/single.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "map/graph/graph.h"
#include "site/tuning.h"

/* A length may be off by this share, which is the rounding of an arcsine near 1. */
#define LENGTH_ROUNDING 1e-7

/* Nearer the antipode than this, the slope of a great circle is too imprecise to use. */
#define LEAST_COSINE_SQUARED 1e-6

/* A loss in steps is reckoned as in wf_solve_by_surface, as minus the weight covered. */
typedef struct region {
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
} region;

typedef struct search {
    wf_problem *problem;
    const wf_graph *graph;
    double offset; /* the problem's loss less the search's */
    double best;   /* the incumbent's loss, as the search reckons it */
    region *waiting;
    size_t waiting_count;
    size_t waiting_capacity;
    region examined[WF_REGIONS_AT_ONCE];
} search;

/* A bound on a region's loss: `level` at the pivot, and linear from there. */
typedef struct plane {
    double level;
    wf_point slope;
} plane;

static double cutoff(const search *state) {
    bool steps = state->problem->objective->shape == WF_LOSS_STEP;
    return steps ? state->best : state->best * (1 - WF_LOSS_ROUNDING);
}

/* Takes out the candidate nearest the region's centroid, and returns the length from it to the
 * furthest. */
static double take_pivot(const wf_graph *graph, region *part) {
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
    part->count--;
    part->slots[nearest] = part->slots[part->count];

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
    double chord = length;
    if (graph->lonlat) {
        double squared = wf_chord_squared(farm, pivot);
        double cosine_squared = 1 - squared / (4 * wf_chord_squared(pivot, (wf_point){{0}}));
        chord = sqrt(squared * wf_max(cosine_squared, 0));
        if (cosine_squared < LEAST_COSINE_SQUARED) {
            return;
        }
    }
    bound->level += factor * length;
    double steepness = chord > 0 ? factor / chord : 0;
    for (int axis = 0; axis < 3; axis++) {
        bound->slope.axes[axis] += steepness * (pivot.axes[axis] - farm.axes[axis]);
    }
}

/* The straight lines from a farm to a region: to its pivot, and the least and most to any part. */
typedef struct lengths {
    double pivot;
    double low;
    double high;
} lengths;

/* Each of these two adds a farm to the region's settled loss and returns true, or else adds it to
 * the loss at the pivot and to the plane. */
static bool weigh_step(const wf_farm *farm, lengths length, region *part, plane *bound) {
    if (length.high <= farm->within) {
        part->settled -= farm->weight;
        return true;
    }
    if (length.low > farm->within) {
        return true;
    }
    part->loss -= length.pivot <= farm->within ? farm->weight : 0;
    bound->level -= farm->weight;
    return false;
}

static bool weigh_linear(const wf_graph *graph, const wf_farm *farm, lengths length, region *part,
                         plane *bound) {
    if (length.low >= farm->fallback) {
        part->settled += farm->weight * farm->fallback;
        return true;
    }
    /* Between the two lengths, a cost that stops at the fallback lies above its secant. */
    double slope = 1;
    if (length.high > farm->fallback) {
        slope = (farm->fallback - length.low) / (length.high - length.low);
    }
    part->loss += wf_farm_loss(WF_LOSS_LINEAR, farm, length.pivot);
    bound->level += farm->weight * (1 - slope) * length.low;
    add_tangent(graph, graph->points[farm->slot], graph->points[part->pivot], length.pivot,
                farm->weight * slope, bound);
    return false;
}

/* Finds the loss at the pivot and the plane, and keeps only the farms that are not settled. */
static plane weigh_farms(const search *state, region *part, double radius) {
    bool steps = state->problem->objective->shape == WF_LOSS_STEP;
    plane bound = {0};
    part->loss = 0;
    size_t kept = 0;
    for (size_t k = 0; k < part->farm_count; k++) {
        const wf_farm *farm = &state->problem->farms[part->farms[k]];
        lengths length = {.pivot = wf_graph_length(state->graph, farm->slot, part->pivot)};
        length.high = (length.pivot + radius) * (1 + LENGTH_ROUNDING);
        length.low = wf_positive_part(2 * length.pivot - length.high);
        bool settled = steps ? weigh_step(farm, length, part, &bound)
                             : weigh_linear(state->graph, farm, length, part, &bound);
        if (!settled) {
            part->farms[kept++] = part->farms[k];
        }
    }
    part->farm_count = kept;
    part->loss += part->settled;
    bound.level += part->settled;
    return bound;
}

static void drop_candidates(const search *state, region *part, plane bound) {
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

static bool examine(void *data, size_t index, wf_probe *probe) {
    (void)probe;
    search *state = data;
    region *part = &state->examined[index];
    size_t before = part->count;
    double radius = take_pivot(state->graph, part);
    drop_candidates(state, part, weigh_farms(state, part, radius));
    if (radius == 0) {
        part->count = 0; /* the rest are all where the pivot is */
    }
    bool stalled = (double)part->count > WF_STALLED_REGION * (double)before;
    part->lower = stalled ? halve(state->graph->points, part->slots, part->count) : part->count;
    return true;
}

/* Queues some of a region's candidates, with a copy of its farms. */
static bool queue(search *state, region part, size_t first, size_t count) {
    if (count == 0 || part.bound >= cutoff(state)) {
        return true;
    }
    uint32_t *farms = wf_allocate(part.farm_count, sizeof *farms);
    if (!farms || !wf_reserve(state->waiting, state->waiting_capacity, state->waiting_count + 1)) {
        wf_free(farms);
        wf_context_no_memory(state->problem->context);
        return false;
    }
    part.farms = memcpy(farms, part.farms, part.farm_count * sizeof *farms);
    part.slots += first;
    part.count = count;
    state->waiting[state->waiting_count++] = part;
    return true;
}

/* The most promising come last, to be taken first. */
static int best_last(const void *a, const void *b) {
    const region *left = a;
    const region *right = b;
    if (left->loss != right->loss) {
        return WF_ORDER(right->loss, left->loss);
    }
    return WF_ORDER(right->pivot, left->pivot);
}

/* Takes the best pivot of the examined regions, and queues what is left of them. */
static bool branch(search *state, size_t count) {
    qsort(state->examined, count, sizeof(region), best_last);
    const region *best = &state->examined[count - 1];
    if (best->loss < state->best) {
        state->best = best->loss;
        wf_set_incumbent(state->problem, &best->pivot, 1,
                         wf_positive_part(state->offset + best->loss));
    }
    for (const region *part = state->examined; part <= best; part++) {
        if (!queue(state, *part, 0, part->lower) ||
            !queue(state, *part, part->lower, part->count - part->lower)) {
            return false;
        }
    }
    double bound = INFINITY;
    for (size_t k = 0; k < state->waiting_count; k++) {
        bound = wf_min(state->waiting[k].bound, bound);
    }
    wf_raise_bound(state->problem, state->offset + bound);
    return true;
}

static bool examine_some(search *state) {
    size_t count = wf_min_size(state->waiting_count, WF_REGIONS_AT_ONCE);
    state->waiting_count -= count;
    memcpy(state->examined, state->waiting + state->waiting_count, count * sizeof(region));
    bool ok = wf_oracle_each(state->problem->oracle, count, examine, state) && branch(state, count);
    for (size_t k = 0; k < count; k++) {
        wf_free(state->examined[k].farms);
    }
    return ok;
}

/* Queues the region of all candidates and all farms, for which it has room. */
static bool queue_root(search *state, region root) {
    const wf_problem *problem = state->problem;
    for (wf_slot slot = 0; slot < problem->oracle->node_count; slot++) {
        if (problem->oracle->allowed[slot]) {
            root.slots[root.count++] = slot;
        }
    }
    for (size_t i = 0; i < problem->farm_count; i++) {
        root.farms[root.farm_count++] = (uint32_t)i;
        if (problem->objective->shape == WF_LOSS_STEP) {
            state->offset += problem->farms[i].weight;
        }
    }
    return queue(state, root, 0, root.count);
}

bool wf_solve_by_tangents(wf_problem *problem) {
    const wf_oracle *oracle = problem->oracle;
    assert(problem->barns == 1 && oracle->points && !problem->objective->minimax);
    search state = {problem, oracle->points, .best = INFINITY};
    region root = {
        .slots = wf_context_allocate(problem->context, oracle->allowed_count, sizeof *root.slots),
        .farms = wf_context_allocate(problem->context, problem->farm_count, sizeof *root.farms),
        .bound = -INFINITY,
    };
    bool ok = root.slots && root.farms && queue_root(&state, root);
    while (ok && state.waiting_count > 0) {
        ok = examine_some(&state);
    }
    for (size_t k = 0; k < state.waiting_count; k++) {
        wf_free(state.waiting[k].farms);
    }
    wf_free(state.waiting);
    wf_free(root.slots);
    wf_free(root.farms);
    return ok;
}
