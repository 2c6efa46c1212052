/* The tile kernel in doubles on a slope. One cliff can hide all other steps in a sum. */
enum { RADIUS = 1, RISING = 1 };
#define SLOPED 1

#include "search/tiles/kernel/doubles.h"
#include "search/tiles/kernel/relax.h"

const wf_tile_kernel WF_AT_LEVEL(wf_sloped_tiles) = {relax, clear, read_weights, read_costs};
