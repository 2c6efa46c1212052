/* Small tools for ordering and drawing numbers. */
#ifndef WF_SITE_MODEL_NUMBERS_H
#define WF_SITE_MODEL_NUMBERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arithmetic.h"

static inline size_t wf_min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t wf_max_size(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline double wf_clamp(double value, double low, double high) {
    return wf_min(wf_max(value, low), high);
}

/* A finite number, or 0 if it is negative. Unlike a comparison, this never becomes a branch. */
static inline double wf_positive_part(double value) {
    return (value + fabs(value)) / 2;
}

/* For qsort: negative if `a` is the less. */
#define WF_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* The value that is `rank` places from the greatest. Leaves the greater ones before it. */
double wf_nth_greatest(double *values, size_t count, size_t rank);

typedef struct wf_ranked {
    double value;
    uint32_t index;
} wf_ranked;

/* The greatest value first, and of equals the least index. */
void wf_sort_ranked(wf_ranked *items, size_t count);

/* The choice of between `fewest` and `most` values that has the greatest sum. */
typedef struct wf_choice {
    size_t count;
    double sum;
    double threshold; /* what is given up to make room for another: the least chosen, or 0 */
    double runner_up; /* what is had in place of a chosen one: the greatest left out, or 0 */
} wf_choice;

/* Needs `fewest` values at least. Leaves the chosen ones first. */
wf_choice wf_choose_greatest(double *values, size_t count, size_t fewest, size_t most);

static inline bool wf_is_among(uint32_t value, const uint32_t *values, size_t count) {
    for (size_t k = 0; k < count; k++) {
        if (values[k] == value) {
            return true;
        }
    }
    return false;
}

/* A repeatable stream: SplitMix64 (Steele, Lea and Flood 2014). */
static inline uint64_t wf_random_bits(uint64_t *state) {
    *state += 0x9e3779b97f4a7c15U;
    uint64_t bits = *state;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* From 0 up to 1. */
static inline double wf_random(uint64_t *state) {
    return (double)(wf_random_bits(state) >> 11) * 0x1p-53;
}

/* One of the numbers below `count`. */
static inline size_t wf_random_below(uint64_t *state, size_t count) {
    return (size_t)(wf_random(state) * (double)count);
}

#endif
