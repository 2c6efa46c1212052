/* Small tools for ordering and drawing numbers. */
#ifndef WF_SITE_MODEL_NUMBERS_H
#define WF_SITE_MODEL_NUMBERS_H

#include <stddef.h>
#include <stdint.h>

#include "base/arithmetic.h"

static inline size_t wf_min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

/* A finite number, or 0 if it is negative. Unlike a comparison, this never becomes a branch. */
static inline double wf_positive_part(double value) {
    return (value + fabs(value)) / 2;
}

/* For qsort: negative if `a` is the less. */
#define WF_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* The value that is `rank` places from the greatest. Leaves the greater ones before it. */
double wf_nth_greatest(double *values, size_t count, size_t rank);

/* A repeatable stream of numbers from 0 up to 1. */
double wf_random(uint64_t *state);

#endif
