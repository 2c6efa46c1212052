/* Replanning on a grid by a search that an earlier one guides.
 *
 * The guide is a tile search from the goal. Edits that make steps cheaper are passed through it,
 * and those that make steps dearer are ignored, so its values stay lower bounds on the weight to
 * the goal, and very sharp ones. A plan is a tile search from the start with that heuristic. It may
 * end on any cell of what is left of the previous route, so after a change near the start it does
 * not have to go far. Once staleness has cost more work than the guide did, it is built again. */
#ifndef WF_SEARCH_REPAIR_GUIDED_H
#define WF_SEARCH_REPAIR_GUIDED_H

#include "search/tiles/tiles.h"

/* A cell of the previous route from which that is still open. */
typedef struct wf_exit {
    wf_cell at;
    double rest;   /* the weight from here to the goal */
    uint32_t leg;  /* the index of the leg that it goes on by */
    uint32_t left; /* and the steps that are left of that */
} wf_exit;

/* Consecutive exits in one tile, up to but not including `end`. */
typedef struct wf_exit_run {
    uint32_t tile;
    uint32_t end;
    uint32_t earlier; /* 1 more than the index of the run before it in this tile, or 0 */
} wf_exit_run;

typedef struct wf_guided {
    wf_tiles guide;
    wf_node goal;
    wf_node guide_start;
    uint64_t version;
    uint64_t estimate_epoch;
    bool exact;          /* nothing has been edited since the guide began */
    uint64_t guide_work; /* of building it */
    uint64_t stale_work; /* that plans have since done beyond following their routes */

    wf_tiles ahead;
    bool paused;
    wf_node start;
    wf_exit *exits; /* from the goal back */
    size_t exit_count;
    size_t exit_capacity;
    wf_exit_run *runs;
    size_t run_count;
    size_t run_capacity;
    uint32_t *last_runs; /* for each tile, 1 more than the index of its last run, or 0 */
    size_t best_exit;
} wf_guided;

/* Start from zeros. Finds the best route lighter than `bound` between two passable cells.
 * `previous` is any earlier route to this goal, or empty, and stays the same while a plan is
 * paused. WF_OK, WF_NO_PATH, WF_OUT_OF_BUDGET or WF_NO_MEMORY. */
wf_status wf_guided_plan(wf_guided *search, const wf_map *map, wf_node start, wf_node goal,
                         double bound, const wf_path *previous, wf_work *work, wf_path *path);
void wf_guided_release(wf_guided *search);

/* Sets explored[node] to 1 for each cell that the last plan reached. */
void wf_guided_explored(const wf_guided *search, uint8_t *explored);

#endif
