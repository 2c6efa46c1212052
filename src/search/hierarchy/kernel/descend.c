/* The sweep down a hierarchy, with a root in each lane. */
#include "base/vector.h"
#include "search/hierarchy/sweep.h"

enum { VECTORS = WF_SWEEP_LANES / WF_F64_LANES };

WF_INLINE wf_f64s *vectors_of(wf_lanes *lanes) {
    return (wf_f64s *)(void *)lanes->of;
}

static void descend(const wf_sweep *sweep, const wf_descent *descent) {
    wf_lanes *row = sweep->rows;
    size_t arc = 0;
    for (size_t index = 0; index < descent->station_count; index++) {
        wf_station station = descent->stations[index];
        wf_f64s g[VECTORS];
#pragma GCC unroll 16
        for (int k = 0; k < VECTORS; k++) {
            g[k] = wf_select(vectors_of(&sweep->ancestors[station.depth])[k] ==
                                 wf_f64_all(station.rank),
                             vectors_of(&sweep->climbed[station.depth])[k], wf_f64_all(INFINITY));
        }
        for (; arc < station.end; arc++) {
            const wf_f64s *above = vectors_of(&sweep->g[descent->head_depths[arc]]);
            wf_f64s weight = wf_f64_all(descent->weights[arc]);
#pragma GCC unroll 16
            for (int k = 0; k < VECTORS; k++) {
                g[k] = wf_f64_min(above[k] + weight, g[k]);
            }
        }
#pragma GCC unroll 16
        for (int k = 0; k < VECTORS; k++) {
            vectors_of(&sweep->g[station.depth])[k] = g[k];
        }
        if (station.is_leaf) {
            *row++ = sweep->g[station.depth];
        }
    }
}

const wf_sweep_kernel WF_AT_LEVEL(wf_sweep_loops) = {.descend = descend};
