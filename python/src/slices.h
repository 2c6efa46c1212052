/* A search runs in slices, so that Ctrl-C is seen between them. */
#ifndef WF_PYTHON_SLICES_H
#define WF_PYTHON_SLICES_H

#include "binding.h"

/* Tens of milliseconds for the slowest engine. */
#define SLICE ((uint64_t)1 << 19)

/* The work that a budget allows, where 0 is no limit. */
static inline uint64_t allow(uint64_t budget) {
    return budget ? budget : UINT64_MAX;
}

static inline uint64_t next_slice(uint64_t *left) {
    uint64_t slice = *left < SLICE ? *left : SLICE;
    *left -= slice;
    return slice;
}

static inline bool slice_follows(library_call *call, wf_status status, uint64_t left) {
    return status == WF_OUT_OF_BUDGET && left > 0 && call_goes_on(call);
}

#endif
