/* The tile kernel in doubles on a slope, for moves that reach two cells. One cliff can hide all
 * other steps in a sum. */
enum { RADIUS = 2, RISING = 1 };
#define SLOPED 1

#include "search/tiles/kernel/doubles.h"
#include "search/tiles/kernel/relax.h"

const wf_tile_kernel WF_AT_LEVEL(wf_far_sloped_tiles) = {relax, clear, read_weights, read_costs};
