/* Proofs that a route is still the best after edits, without a search. */
#ifndef WF_PLAN_KEEP_H
#define WF_PLAN_KEEP_H

#include "search/trail.h"

#include <wayfield/route.h>

/* Whether an edit since a version may have touched a trail. After many edits, always. */
bool wf_edits_touch(const wf_map *map, const wf_trail *trail, uint64_t version);

/* A lower bound on the cost of any route between a trail's ends that has become cheaper since a
 * version that the journal covers. */
double wf_least_rival(const wf_map *map, const wf_trail *trail, uint64_t version);

/* Whether a smoothed route is what is left of an earlier one, from a cell that its line passes. */
bool wf_segments_go_on(const wf_grid *grid, const wf_route *earlier, const wf_route *route);

#endif
