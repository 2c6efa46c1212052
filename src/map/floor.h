/* The least of a map's rates, on which its heuristic rests: the cells' costs, or the edges' costs
 * over their straight lengths. It falls with an edit at once, and rises again when the item that
 * held it down has been raised.
 *
 * Items are dealt into blocks, each with a lower bound of its own. Only a block whose bound is the
 * least is looked through, and that either confirms the floor or tightens the bound. */
#ifndef WF_MAP_FLOOR_H
#define WF_MAP_FLOOR_H

#include "base/arithmetic.h"

#include <wayfield/map.h>

/* Start from zeros, and set `value`. Without memory it only stays lower than it could be. */
typedef struct wf_floor {
    double value;
    size_t witness; /* an item at that value, plus 1; 0 if none is known */
    bool doubted;   /* an item that was at that value has risen */
    bool moved;     /* since it was last settled */
    double *bounds; /* made when the floor first has reason to move */
    size_t block_count;
    size_t capacity;
} wf_floor;

typedef double wf_rate_of(const wf_map *map, size_t item);

/* Looking through one block, or through the bounds of 4096x4096 cells, takes a few microseconds. */
enum { WF_FLOOR_BLOCK = 4096 };

/* For wf_floor_note, which every edit calls, and which is otherwise inline. */
void wf_floor_lower(wf_floor *floor, size_t item, size_t count, double value);

/* Tells it that an item, one of `count`, has changed its rate. */
static inline void wf_floor_note(wf_floor *floor, size_t item, size_t count, double before,
                                 double after) {
    if (after < floor->value) {
        wf_floor_lower(floor, item, count, after);
    } else if (before == floor->value && after > before) {
        floor->doubted |= !floor->witness || floor->witness == item + 1;
    }
    size_t block = item / WF_FLOOR_BLOCK;
    if (block < floor->block_count) {
        floor->bounds[block] = wf_min(floor->bounds[block], after);
    }
}

static inline bool wf_floor_is_unsettled(const wf_floor *floor) {
    return floor->doubted || floor->moved;
}

/* Makes the value exact, and says whether it has moved. */
bool wf_floor_settle(wf_floor *floor, const wf_map *map, size_t count, wf_rate_of *rate_of);

#endif
