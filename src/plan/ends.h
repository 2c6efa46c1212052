/* A query's ends: as they were asked for, and where they stand after snapping.
 *
 * A blocked end goes to the nearest passable node from which the other end can be reached, and to
 * the nearest of all if there is none. That takes the map's regions, so they are consulted only
 * where an end is plainly walled in, or once the nearest nodes have failed, and then for the rest
 * of the searcher's life. */
#ifndef WF_PLAN_ENDS_H
#define WF_PLAN_ENDS_H

#include "map/derived/snap.h"

/* Start from zeros. */
typedef struct wf_ends {
    wf_node asked_start;
    wf_node *asked_goals;
    size_t asked_count;
    double radius;

    wf_node start;    /* WF_NO_NODE if it is blocked */
    wf_node *snapped; /* for each goal, likewise */
    wf_node *goals;   /* those of them that are passable */
    size_t goal_count;
    size_t capacity;
    bool moved; /* any of them */

    bool by_regions;
    wf_regions regions;
    bool labelled;
    uint64_t version; /* of the map that was labelled */
} wf_ends;

/* The functions that give a bool give false when memory runs out. */
bool wf_ends_ask(wf_ends *ends, wf_node start, const wf_node *goals, size_t goal_count,
                 double radius);
void wf_ends_release(wf_ends *ends);

/* Snaps the ends on the map as it is now. `*changed` tells whether any is elsewhere than before. */
bool wf_ends_settle(wf_ends *ends, const wf_map *map, bool *changed);

/* The same after a search between them has failed. */
bool wf_ends_reconsider(wf_ends *ends, const wf_map *map, bool *changed);

#endif
