/* What failed searches have taught about which goals cannot be reached.
 *
 * Once failures have cost as much as labelling the map's regions does, it is labelled. Edits that
 * only close steps leave every such proof standing. */
#ifndef WF_SEARCH_REACHABILITY_H
#define WF_SEARCH_REACHABILITY_H

#include "map/derived/regions.h"
#include "search/tree.h"

/* Start from zeros. Without memory it learns nothing, and searches run as before. */
typedef struct wf_reachability {
    uint64_t version;
    uint64_t wasted; /* work of failed searches since the last labelling */
    bool labelled;
    wf_regions regions;
    /* One-way edges hide traps within a region. For each node, a bit for each of the last few sets
     * of nodes that a search could not leave. */
    uint8_t *traps;
    unsigned trap_count;
} wf_reachability;

void wf_reachability_release(wf_reachability *known);

/* Whether no goal can be reached, as far as is known. All ends are passable. */
bool wf_reachability_rules_out(wf_reachability *known, const wf_map *map, wf_node start,
                               const wf_node *goals, size_t goal_count);

/* Notes a search that found no goal: its work in expansions of single nodes and, unless a cost
 * limit stopped it, the tree that ran out of nodes. */
void wf_reachability_note_failure(wf_reachability *known, const wf_map *map, uint64_t work,
                                  const wf_tree *tree);

#endif
