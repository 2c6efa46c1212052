/* Building and searching k-d trees. */
#include "map/graph/kd_tree.h"

#include "base/memory.h"

static double coordinate(const wf_kd_tree *index, ptrdiff_t at, int axis) {
    return index->points[index->order[at]].axes[axis];
}

/* Hoare's selection. Pivots come from a fixed sequence, so that sorted input is no worst case. */
static void place_middle(wf_kd_tree *index, ptrdiff_t low, ptrdiff_t high, ptrdiff_t middle,
                         int axis) {
    for (uint64_t draw = 1; low < high;) {
        draw = draw * 6364136223846793005U + 1442695040888963407U;
        double pivot = coordinate(index, low + (ptrdiff_t)(draw >> 33) % (high - low + 1), axis);
        ptrdiff_t left = low;
        ptrdiff_t right = high;
        while (left <= right) {
            while (coordinate(index, left, axis) < pivot) {
                left++;
            }
            while (coordinate(index, right, axis) > pivot) {
                right--;
            }
            if (left <= right) {
                uint32_t swapped = index->order[left];
                index->order[left++] = index->order[right];
                index->order[right--] = swapped;
            }
        }
        low = right < middle ? left : low;
        high = left > middle ? right : high;
    }
}

// NOLINTNEXTLINE(misc-no-recursion): each call halves the range
static void build(wf_kd_tree *index, ptrdiff_t low, ptrdiff_t end, int axis) {
    if (end - low > 1) {
        ptrdiff_t middle = (low + end) / 2;
        place_middle(index, low, end - 1, middle, axis);
        build(index, low, middle, (axis + 1) % index->axes);
        build(index, middle + 1, end, (axis + 1) % index->axes);
    }
}

bool wf_kd_build(wf_kd_tree *tree, const wf_point *points, size_t count, int axes) {
    if (!wf_reserve(tree->order, tree->capacity, count)) {
        return false;
    }
    *tree = (wf_kd_tree){points, tree->order, count, tree->capacity, axes, points[0], points[0]};
    for (uint32_t i = 0; i < count; i++) {
        tree->order[i] = i;
        for (int axis = 0; axis < axes; axis++) {
            tree->low.axes[axis] = wf_min(tree->low.axes[axis], points[i].axes[axis]);
            tree->high.axes[axis] = wf_max(tree->high.axes[axis], points[i].axes[axis]);
        }
    }
    build(tree, 0, (ptrdiff_t)count, 0);
    return true;
}

typedef struct search {
    const wf_kd_tree *tree;
    wf_point target;
    double limit;
    wf_kd_visitor *visit;
    void *context;
} search;

/* `nearest` is the place nearest the target in the box that holds the range. */
// NOLINTNEXTLINE(misc-no-recursion): each call halves the range
static void descend(search *state, ptrdiff_t low, ptrdiff_t end, int axis, wf_point nearest) {
    const wf_kd_tree *tree = state->tree;
    while (low < end && wf_chord_squared(nearest, state->target) <= state->limit) {
        ptrdiff_t middle = (low + end) / 2;
        double squared = wf_chord_squared(tree->points[tree->order[middle]], state->target);
        if (squared <= state->limit) {
            state->limit = state->visit(state->context, tree->order[middle], squared);
        }
        double split = coordinate(tree, middle, axis);
        bool below = state->target.axes[axis] < split;
        int next = (axis + 1) % tree->axes;
        descend(state, below ? low : middle + 1, below ? middle : end, next, nearest);
        nearest.axes[axis] = split;
        low = below ? middle + 1 : low;
        end = below ? end : middle;
        axis = next;
    }
}

void wf_kd_search(const wf_kd_tree *tree, wf_point target, double limit, wf_kd_visitor *visit,
                  void *context) {
    wf_point nearest = target;
    for (int axis = 0; axis < tree->axes; axis++) {
        nearest.axes[axis] =
            wf_min(wf_max(target.axes[axis], tree->low.axes[axis]), tree->high.axes[axis]);
    }
    descend(&(search){tree, target, limit, visit, context}, 0, (ptrdiff_t)tree->count, 0, nearest);
}
