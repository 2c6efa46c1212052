/* Plain loops, shaped so that the compiler turns them into vector code at each level. */
#include "site/kernels.h"

#include <math.h>

static void add_gains(double gains[restrict WF_PATCH], const double costs[restrict WF_PATCH],
                      double limit, double level, double slope, double rounder) {
    for (size_t i = 0; i < WF_PATCH; i++) {
        double gain = costs[i] <= limit ? level - slope * costs[i] : 0;
        gains[i] += ((gain > 0 ? gain : 0) + rounder) - rounder;
    }
}

static void mark_within(uint64_t bits[WF_PATCH / 64], const double costs[WF_PATCH], double limit) {
    for (size_t word = 0; word < WF_PATCH / 64; word++) {
        uint64_t marks = 0;
        for (uint64_t i = 0; i < 64; i++) {
            marks |= (uint64_t)(costs[word * 64 + i] <= limit) << i;
        }
        bits[word] = marks;
    }
}

static void choose_terms(double *restrict best, double *restrict which,
                         const double *restrict costs, size_t count, double at, double sign,
                         double label) {
    for (size_t i = 0; i < count; i++) {
        double term = sign * (costs[i] - at);
        double old = best[i];
        double taken = term > old ? label : 0;
        which[i] = taken > which[i] ? taken : which[i];
        best[i] = term > old ? term : old;
    }
}

static double apply_cut(double *restrict bounds, size_t first, size_t count, const wf_cut *cut,
                        double cutoff, size_t *alive) {
    double values[WF_PATCH];
    for (size_t i = 0; i < count; i++) {
        values[i] = cut->constant;
    }
    for (size_t k = 0; k < cut->count; k++) {
        const double *restrict column = cut->columns[k] + first;
        double factor = cut->factors[k];
        for (size_t i = 0; i < count; i++) {
            values[i] += factor * column[i];
        }
    }
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        values[i] = values[i] > bounds[first + i] ? values[i] : bounds[first + i];
        bounds[first + i] = values[i];
        below += values[i] < cutoff;
    }
    *alive += below;
    for (size_t i = count; i < WF_PATCH; i++) {
        values[i] = INFINITY;
    }
    for (size_t half = WF_PATCH / 2; half > 0; half /= 2) {
        for (size_t i = 0; i < half; i++) {
            values[i] = values[half + i] < values[i] ? values[half + i] : values[i];
        }
    }
    return values[0];
}

const wf_site_kernels WF_AT_LEVEL(wf_site_loops) = {add_gains, mark_within, choose_terms,
                                                    apply_cut};
