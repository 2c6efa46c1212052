/* The tile kernel in 32-bit lanes, for grids whose weights are whole without rounding. */
#include "base/vector.h"
#include "search/tiles/visit.h"

typedef uint32_t lane;
typedef wf_u32s lanes;
enum { LANES = WF_U32_LANES, RADIUS = 1 };
#define EACH_LANE WF_EACH_U32
#define UNREACHED WF_NARROW_INFINITY
#define lanes_min wf_u32_min
#define where_set wf_u32_where_set
#define after_step(g, weight) ((g) + (weight))

/* Above any sum of two values, and yet a few of them add without overflow. */
#define WALL 0x1000000U

/* A factor, and the sum of values from which a step with that factor weighs infinity. */
typedef struct factor {
    lanes times;
    lanes most;
} factor;

WF_INLINE lanes all(lane value) {
    return (lanes){0} + value;
}

WF_INLINE double lane_weight(lane value) {
    return value == UNREACHED ? INFINITY : (double)(int32_t)value;
}

WF_INLINE lanes walls_only(lanes values) {
    return values & ~(WALL - 1);
}

WF_INLINE lanes load_values(const wf_grid *grid, wf_store store, int x, int y) {
    lanes values = all(1);
    if (store == WF_STORE_LEVELS) {
        values = wf_u32_widen((const uint16_t *)grid->values + y * grid->value_stride + x);
    }
    return values;
}

WF_INLINE factor load_factor(const wf_steps *steps, wf_span span, int y, bool by_lane) {
    (void)y, (void)by_lane;
    uint32_t times = span == WF_SLANT ? steps->diagonal : steps->straight;
    return (factor){all(times), all(UNREACHED / times + 1)};
}

WF_INLINE lanes weigh(lanes values, factor by) {
    return lanes_min(values, by.most) * by.times;
}

WF_INLINE bool has_room(const wf_grid *grid, const lanes *cells) {
    lanes highest = {0};
    for (int i = 0; i < WF_TILE_CELLS / LANES; i++) {
        highest = wf_u32_max(highest, cells[i] - UNREACHED); /* infinity wraps to the bottom */
    }
    double value = grid->store == WF_STORE_NONE ? 1 : grid->range.dearest * grid->divisor + 1;
    lane heaviest_step = 2 * (lane)value * grid->steps.diagonal;
    return !wf_any((wf_i64s)(highest >= 0 - heaviest_step));
}

#include "search/tiles/kernel/relax.h"

const wf_tile_kernel WF_AT_LEVEL(wf_narrow_tiles) = {relax, clear, read_weights, read_costs};
