/* The successors of jump points, found by scanning bits and then remembered.
 *
 * On a uniform grid where no corner is cut, some shortest route goes diagonally as early as it can,
 * and turns otherwise only at a wall's corner (Harabor and Grastien, 2011 and 2014). A cell where
 * it may do so is a stop. The fan of a stop, for one heading of arrival, lists the stops that such
 * a route reaches next, by a diagonal leg and then a straight one.
 *
 * A fan depends on the map alone, so it serves every later query until an edit falls within its
 * box. Long scans end at stops of their own, which bounds the work of one fan on any map. */
#ifndef WF_SEARCH_JUMP_SUCCESSORS_H
#define WF_SEARCH_JUMP_SUCCESSORS_H

#include "map/map.h"
#include "search/jump/scan.h"

/* Fan number WF_FANS_A_STOP * stop + heading % 4. A stop is reached only straight, or only
 * diagonally; a cell can have one of each. Stop 0 is the start of the present query. */
enum { WF_FANS_A_STOP = 4 };

typedef struct wf_fan {
    uint32_t first; /* of its jumps */
    uint16_t count;
    uint16_t round;          /* when it was last known to be right; 0 before its first scan */
    uint16_t x0, y0, x1, y1; /* around the cells that its legs cross */
} wf_fan;

typedef struct wf_stop_entry {
    uint32_t key; /* the cell, and whether it is reached diagonally */
    uint32_t stop;
} wf_stop_entry;

typedef struct wf_fans {
    const wf_map *map;
    uint64_t version;
    uint16_t round;   /* counts the times that edits were caught up with */
    uint16_t *edited; /* for each block of cells, the round of its last edit */

    uint32_t *keys;   /* for each stop */
    uint64_t *labels; /* for each stop; the search's own */
    wf_fan *fans;
    size_t stop_count;
    size_t stop_capacity;
    size_t fan_capacity;
    wf_stop_entry *table; /* open addressing; stop 0 marks a free entry */
    int table_bits;

    wf_jump *jumps;
    size_t jump_count;
    size_t jump_capacity;
    size_t dead_jumps; /* of fans that were scanned again */
} wf_fans;

/* Start from zeros. Catches up with edits, and makes stop 0 the given cell, with fan 0 going every
 * way from it. New stops get the label UINT64_MAX. These give false when memory runs out. */
bool wf_fans_begin(wf_fans *fans, const wf_map *map, wf_cell start);
void wf_fans_release(wf_fans *fans);

/* Makes a fan whose round is not the present one right. May move every array. */
bool wf_fans_refresh(wf_fans *fans, uint32_t fan);

#endif
