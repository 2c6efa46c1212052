/* Lanes of doubles for the tile kernel, which serve any grid. The file that includes this says in
 * RISING whether sums may be large enough to hide a step. */
#ifndef WF_SEARCH_TILES_KERNEL_DOUBLES_H
#define WF_SEARCH_TILES_KERNEL_DOUBLES_H

#include "base/vector.h"
#include "search/tiles/visit.h"

typedef double lane;
typedef wf_f64s lanes;
enum { LANES = WF_F64_LANES };
#define EACH_LANE WF_EACH_F64
#define UNREACHED ((double)INFINITY)
#define WALL UNREACHED
#define lanes_min wf_f64_min
#define where_set wf_f64_where_set
#define all wf_f64_all

typedef wf_f64s factor;

WF_INLINE double lane_weight(lane value) {
    return value;
}

WF_INLINE lanes walls_only(lanes values) {
    return (lanes)((wf_i64s)(values == UNREACHED) & (wf_i64s)values);
}

#define LANE_LEVEL(i, levels) (levels)[i]
WF_INLINE lanes load_values(const wf_grid *grid, wf_store store, int x, int y) {
    typedef int32_t whole __attribute__((vector_size(4 * LANES)));
    lanes values = all(1);
    ptrdiff_t at = y * grid->value_stride + x;
    if (store == WF_STORE_LEVELS) {
        const uint16_t *levels = (const uint16_t *)grid->values + at;
        values = __builtin_convertvector((whole){EACH_LANE(LANE_LEVEL, levels)}, lanes);
    } else if (store == WF_STORE_REALS) {
        values = wf_f64_load((const double *)grid->values + at);
    }
    return values;
}

/* That of row y, or of rows y, y + 1, ... lane by lane. */
WF_INLINE lanes load_by_row(const double *table, int y, bool by_lane) {
    return by_lane ? wf_f64_load(table + y) : all(table[y]);
}

WF_INLINE factor load_factor(const wf_steps *steps, wf_span span, int y, bool by_lane) {
    return load_by_row(steps->factors[span], y, by_lane);
}

/* As wf_after_step. */
WF_INLINE lanes after_step(lanes g, lanes weight) {
    if (RISING) {
        return wf_f64_max(g + weight, g * WF_NEXT_UP);
    }
    return g + weight;
}

/* As wf_weigh. */
WF_INLINE lanes to_weight(lanes quanta) {
    return wf_f64_max(WF_ROUND(quanta), all(1));
}

WF_INLINE lanes weigh(lanes values, factor by) {
    return to_weight(values * by);
}

WF_INLINE bool has_room(const wf_grid *grid, const lanes *cells) {
    (void)grid, (void)cells;
    return true;
}

#endif
