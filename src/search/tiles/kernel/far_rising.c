/* The tile kernel in doubles, for moves that reach two cells, with sums that always rise. */
enum { RADIUS = 2, RISING = 1 };

#include "search/tiles/kernel/doubles.h"
#include "search/tiles/kernel/relax.h"

const wf_tile_kernel WF_AT_LEVEL(wf_far_rising_tiles) = {relax, clear, read_weights, read_costs};
