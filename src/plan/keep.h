/* Proofs that a route is still the best after edits, without a search. */
#ifndef WF_PLAN_KEEP_H
#define WF_PLAN_KEEP_H

#include "search/trail.h"

/* Whether a trail that was within `margin` of the best at a version still is: no edit since has
 * touched it, and none that made a step cheaper is near enough to matter. */
bool wf_still_best(const wf_map *map, const wf_trail *trail, uint64_t version, double margin);

#endif
