/* Keeping the floor exact through edits. */
#include "map/floor.h"

#include "base/arithmetic.h"
#include "base/memory.h"

/* The floor is a bound for any block that has none yet. */
static bool cover(wf_floor *floor, size_t count) {
    size_t blocks = (count + WF_FLOOR_BLOCK - 1) / WF_FLOOR_BLOCK;
    if (!wf_reserve(floor->bounds, floor->capacity, blocks)) {
        return false;
    }
    while (floor->block_count < blocks) {
        floor->bounds[floor->block_count++] = floor->value;
    }
    return true;
}

void wf_floor_lower(wf_floor *floor, size_t item, size_t count, double value) {
    (void)cover(floor, count);
    floor->value = value;
    floor->witness = item + 1;
    floor->doubted = false;
    floor->moved = true;
}

/* Makes a block's bound exact, unless it finds an item at `least` first and makes that the witness.
 */
static bool confirm(wf_floor *floor, const wf_map *map, size_t count, wf_rate_of *rate_of,
                    size_t block, double least) {
    double bound = INFINITY;
    for (size_t item = block * WF_FLOOR_BLOCK; item < count && item / WF_FLOOR_BLOCK == block;
         item++) {
        bound = wf_min(bound, rate_of(map, item));
        if (bound == least) {
            floor->witness = item + 1;
            return true;
        }
    }
    floor->bounds[block] = bound;
    return false;
}

bool wf_floor_settle(wf_floor *floor, const wf_map *map, size_t count, wf_rate_of *rate_of) {
    while (floor->doubted && cover(floor, count)) {
        double least = INFINITY;
        for (size_t block = 0; block < floor->block_count; block++) {
            least = wf_min(least, floor->bounds[block]);
        }
        floor->moved |= least != floor->value;
        floor->value = least;
        floor->witness = 0;
        floor->doubted = least < INFINITY;
        for (size_t block = 0; floor->doubted && block < floor->block_count; block++) {
            if (floor->bounds[block] == least &&
                confirm(floor, map, count, rate_of, block, least)) {
                floor->doubted = false;
            }
        }
    }
    bool moved = floor->moved;
    floor->moved = false;
    return moved;
}
