/* The successors of jump points, found by scanning bits and then remembered.
 *
 * On a uniform grid where no corner is cut, some shortest route goes diagonally as early as it can,
 * and turns otherwise only at a wall's corner (Harabor and Grastien, 2011 and 2014). A cell where
 * it may do so is a jump point. Its successors, for one heading of arrival, are the jump points
 * that such a route reaches next, by a diagonal leg and then a straight one.
 *
 * A list of successors depends on the map alone, so it serves every later query until an edit falls
 * within its box. Long scans end at jump points of their own, which bounds the work of one list on
 * any map. */
#ifndef WF_SEARCH_JUMP_SUCCESSORS_H
#define WF_SEARCH_JUMP_SUCCESSORS_H

#include "map/map.h"
#include "search/jump/scan.h"

/* A list's number is WF_HEADINGS * point + heading % 4. A jump point is reached only straight, or
 * only diagonally; a cell can have one of each. Point 0 is the start of the present query. */
enum { WF_HEADINGS = 4 };

typedef struct wf_successors {
    uint32_t first; /* of its jumps */
    uint16_t count;
    uint16_t stamp;          /* when it was last known to be right; 0 before its first scan */
    uint16_t x0, y0, x1, y1; /* around the cells that its legs cross */
} wf_successors;

typedef struct wf_point_entry {
    uint32_t key; /* the cell, and whether it is reached diagonally */
    uint32_t point;
} wf_point_entry;

typedef struct wf_jump_cache {
    const wf_map *map;
    uint64_t version;
    uint16_t stamp;   /* counts the times that edits were caught up with */
    uint16_t *edited; /* for each block of cells, the stamp of its last edit */

    uint32_t *keys;   /* for each jump point */
    uint64_t *labels; /* for each jump point; the search's own */
    wf_successors *lists;
    size_t point_count;
    size_t point_capacity;
    size_t list_capacity;
    wf_point_entry *table; /* open addressing; jump point 0 marks a free entry */
    int table_bits;

    wf_jump *jumps;
    size_t jump_count;
    size_t jump_capacity;
    size_t dead_jumps; /* of lists that were scanned again */
} wf_jump_cache;

/* Start from zeros. Catches up with edits, and makes jump point 0 the given cell, with list 0 going
 * every way from it. New jump points get the label UINT64_MAX. These give false when memory runs
 * out. */
bool wf_jump_cache_begin(wf_jump_cache *cache, const wf_map *map, wf_cell start);
void wf_jump_cache_release(wf_jump_cache *cache);

/* Makes a list whose stamp is not the present one right. May move every array. */
bool wf_jump_cache_refresh(wf_jump_cache *cache, uint32_t list);

#endif
