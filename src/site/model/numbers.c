/* Sorting, and selection after Hoare (1961). */
#include "site/model/numbers.h"

#include <assert.h>
#include <stdlib.h>

double wf_nth_greatest(double *values, size_t count, size_t rank) {
    assert(rank < count);
    ptrdiff_t low = 0;
    ptrdiff_t high = (ptrdiff_t)count - 1;
    while (low < high) {
        double pivot = values[low + (high - low) / 2];
        ptrdiff_t left = low;
        ptrdiff_t right = high;
        while (left <= right) {
            while (values[left] > pivot) {
                left++;
            }
            while (values[right] < pivot) {
                right--;
            }
            if (left <= right) {
                double value = values[left];
                values[left++] = values[right];
                values[right--] = value;
            }
        }
        low = (ptrdiff_t)rank > right ? left : low;
        high = (ptrdiff_t)rank < left ? right : high;
    }
    return values[rank];
}

static int greatest_first(const void *a, const void *b) {
    const wf_ranked *left = a;
    const wf_ranked *right = b;
    if (left->value != right->value) {
        return WF_ORDER(right->value, left->value);
    }
    return WF_ORDER(left->index, right->index);
}

void wf_sort_ranked(wf_ranked *items, size_t count) {
    if (count > 1) {
        qsort(items, count, sizeof *items, greatest_first);
    }
}

wf_choice wf_choose_greatest(double *values, size_t count, size_t fewest, size_t most) {
    assert(fewest <= count && fewest <= most);
    size_t positive = 0;
    for (size_t k = 0; fewest < most && k < count; k++) {
        positive += values[k] > 0;
    }
    wf_choice choice = {.count = wf_min_size(wf_max_size(positive, fewest), most)};
    choice.threshold = choice.count < most ? 0 : INFINITY;
    choice.runner_up = choice.count > fewest ? 0 : -INFINITY;
    if (choice.count < count) {
        choice.runner_up = wf_max(wf_nth_greatest(values, count, choice.count), choice.runner_up);
    }
    for (size_t k = 0; k < choice.count; k++) {
        choice.sum += values[k];
        choice.threshold = wf_min(values[k], choice.threshold);
    }
    return choice;
}
