/* The tile kernel in doubles, for grids where no sum is large enough to hide a step. */
enum { RADIUS = 1, RISING = 0 };

#include "search/tiles/kernel/doubles.h"
#include "search/tiles/kernel/relax.h"

const wf_tile_kernel WF_AT_LEVEL(wf_wide_tiles) = {relax, clear, read_weights, read_costs};
