/* The tile kernel in doubles, with sums that rise at every step however large they are. */
enum { RADIUS = 1, RISING = 1 };

#include "search/tiles/kernel/doubles.h"
#include "search/tiles/kernel/relax.h"

const wf_tile_kernel WF_AT_LEVEL(wf_rising_tiles) = {relax, clear, read_weights, read_costs};
