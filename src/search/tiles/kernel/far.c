/* The tile kernel in doubles, for moves that reach two cells. */
enum { RADIUS = 2, RISING = 0 };

#include "search/tiles/kernel/doubles.h"
#include "search/tiles/kernel/relax.h"

const wf_tile_kernel WF_AT_LEVEL(wf_far_tiles) = {relax, clear, read_weights, read_costs};
