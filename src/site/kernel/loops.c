/* Plain loops, shaped so that the compiler turns them into vector code at each level. */
#include "site/kernel/loops.h"

#include "base/arithmetic.h"
#include "base/vector.h"

static void add_gains(double gains[restrict WF_PATCH], const double costs[restrict WF_PATCH],
                      double limit, double level, double slope, double rounder) {
    for (size_t i = 0; i < WF_PATCH; i++) {
        double gain = costs[i] <= limit ? level - slope * costs[i] : 0;
        gains[i] += ((gain > 0 ? gain : 0) + rounder) - rounder;
    }
}

static double least_of(const double costs[WF_PATCH]) {
    double values[WF_PATCH / 2];
    for (size_t i = 0; i < WF_PATCH / 2; i++) {
        values[i] = wf_min(costs[WF_PATCH / 2 + i], costs[i]);
    }
#pragma GCC unroll 8
    for (size_t half = WF_PATCH / 4; half > 0; half /= 2) {
        for (size_t i = 0; i < half; i++) {
            values[i] = wf_min(values[half + i], values[i]);
        }
    }
    return values[0];
}

static void lower_to_lengths(double costs[restrict WF_PATCH],
                             const wf_position positions[restrict WF_PATCH], wf_position source) {
    for (size_t i = 0; i < WF_PATCH; i++) {
        double dx = positions[i].x - source.x;
        double dy = positions[i].y - source.y;
        costs[i] = wf_min(sqrt(dx * dx + dy * dy), costs[i]);
    }
}

static void rank(const uint32_t keys[WF_PATCH], uint32_t ranks[WF_PATCH], size_t count) {
    for (size_t first = 0; first < count; first += WF_U32_LANES) {
        wf_u32s own;
        wf_u32s below = {0};
        memcpy(&own, keys + first, sizeof own);
        for (size_t k = 0; k < count; k++) {
            below -= (wf_u32s)(own > keys[k]);
        }
        memcpy(ranks + first, &below, sizeof below);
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

WF_INLINE void span_blocks_of(double *restrict low, double *restrict high, size_t side) {
    for (size_t top = 0; top < WF_PATCH; top += side * WF_PATCH_SIDE) {
        double least[WF_PATCH_SIDE];
        double most[WF_PATCH_SIDE];
#pragma GCC unroll 1
        for (size_t x = 0; x < WF_PATCH_SIDE; x++) {
            least[x] = INFINITY;
            most[x] = 0;
#pragma GCC unroll 16
            for (size_t y = 0; y < side; y++) {
                double cost = low[top + y * WF_PATCH_SIDE + x];
                least[x] = wf_min(least[x], cost);
                most[x] = wf_max(most[x], cost < INFINITY ? cost : 0);
            }
        }
        for (size_t left = 0; left < WF_PATCH_SIDE; left += side) {
            for (size_t x = left + 1; x < left + side; x++) {
                least[left] = wf_min(least[left], least[x]);
                most[left] = wf_max(most[left], most[x]);
            }
            low[top + left] = least[left];
            high[top + left] = most[left];
        }
    }
}

static void span_blocks(double low[WF_PATCH], double high[WF_PATCH], size_t side) {
    switch (side) {
    case 2:
        span_blocks_of(low, high, 2);
        break;
    case 4:
        span_blocks_of(low, high, 4);
        break;
    case 8:
        span_blocks_of(low, high, 8);
        break;
    default:
        span_blocks_of(low, high, WF_PATCH_SIDE);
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

static void apply_cut(double *restrict bounds, size_t first, size_t count, const wf_cut *cut) {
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
    for (size_t i = 0; i < count; i++) {
        bounds[first + i] = wf_max(values[i], bounds[first + i]);
    }
}

static wf_chunk_summary summarize_chunk(const double *bounds, size_t count, double cutoff) {
    double values[WF_PATCH];
    size_t alive = 0;
    for (size_t i = 0; i < count; i++) {
        values[i] = bounds[i];
        alive += bounds[i] < cutoff;
    }
    for (size_t i = count; i < WF_PATCH; i++) {
        values[i] = INFINITY;
    }
    double lowest = least_of(values);
    uint32_t least = 0;
    while (bounds[least] > lowest) {
        least++;
    }
    return (wf_chunk_summary){least, (uint32_t)alive};
}

const wf_site_kernels WF_AT_LEVEL(wf_site_loops) = {
    .add_gains = add_gains,
    .least = least_of,
    .lower_to_lengths = lower_to_lengths,
    .rank = rank,
    .mark_within = mark_within,
    .span_blocks = span_blocks,
    .choose_terms = choose_terms,
    .apply_cut = apply_cut,
    .summarize_chunk = summarize_chunk,
};
