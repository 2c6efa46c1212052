/* The loops of siting that run over whole maps. None reorders a sum, so all levels agree. */
#ifndef WF_SITE_KERNEL_LOOPS_H
#define WF_SITE_KERNEL_LOOPS_H

#include "base/cpu.h"
#include "plan/patch.h"

enum { WF_PATCH_SIDE = 16 };

/* A linear function of columns of numbers. */
typedef struct wf_cut {
    double constant;
    size_t count;
    const double *factors;
    const double *const *columns;
} wf_cut;

/* Of a chunk of up to WF_PATCH bounds: the first of the least, and how many are below a cutoff. */
typedef struct wf_chunk_summary {
    uint32_t least;
    uint32_t alive;
} wf_chunk_summary;

typedef struct wf_site_kernels {
    /* Adds `level - slope * cost` where the cost is at most `limit` and that is positive, rounded
     * as it is by adding `rounder` and taking it away. */
    void (*add_gains)(double gains[WF_PATCH], const double costs[WF_PATCH], double limit,
                      double level, double slope, double rounder);

    double (*least)(const double costs[WF_PATCH]);

    /* Lowers each cost to the straight line from `source` to its position. */
    void (*lower_to_lengths)(double costs[WF_PATCH], const wf_position positions[WF_PATCH],
                             wf_position source);

    /* For each of up to WF_PATCH keys, how many are less. Later ranks may be overwritten. */
    void (*rank)(const uint32_t keys[WF_PATCH], uint32_t ranks[WF_PATCH], size_t count);

    /* Sets a bit for each cost that is at most `limit`. */
    void (*mark_within)(uint64_t bits[WF_PATCH / 64], const double costs[WF_PATCH], double limit);

    /* From a patch's costs in `low`, leaves at the top left of each block of this side its least
     * in `low` and its greatest finite one in `high`. */
    void (*span_blocks)(double low[WF_PATCH], double high[WF_PATCH], size_t side);

    /* Where `sign * (costs - at)` beats `best`, takes it and sets `which` to `label`, which must be
     * above all earlier ones. */
    void (*choose_terms)(double *best, double *which, const double *costs, size_t count, double at,
                         double sign, double label);

    /* Raises `count` bounds from `first` on, at most WF_PATCH, to the cut unless it is NaN. */
    void (*apply_cut)(double *bounds, size_t first, size_t count, const wf_cut *cut);

    wf_chunk_summary (*summarize_chunk)(const double *bounds, size_t count, double cutoff);
} wf_site_kernels;

WF_DECLARE_KERNEL(wf_site_kernels, wf_site_loops);

#endif
