/* The tile kernel in doubles, with sums that rise at every step however large they are. */
#include "search/tiles/kernel/doubles.h"

/* As wf_after_step. */
WF_INLINE lanes after_step(lanes g, lanes weight) {
    return wf_f64_max(g + weight, g * WF_NEXT_UP);
}

#include "search/tiles/kernel/relax.h"

const wf_tile_kernel WF_AT_LEVEL(wf_rising_tiles) = {relax, clear, read_weights, read_costs};
