/* Proofs that a goal cannot be reached. */
#include "search/reachability.h"

#include "base/memory.h"

enum {
    TRAPS = 8, /* the bits of a byte */
    NODES_PER_MARKED =
        16, /* marking a trap goes over all nodes, so the search must have cost more */
};

void wf_reachability_release(wf_reachability *known) {
    wf_regions_release(&known->regions);
    wf_free(known->traps);
    memset(known, 0, sizeof *known);
}

static void catch_up(wf_reachability *known, const wf_map *map) {
    const wf_journal *journal = &map->journal;
    bool learnt = known->wasted || known->labelled || known->traps;
    if (learnt && wf_journal_may_open(journal, known->version)) {
        wf_reachability_release(known);
    }
    known->version = journal->version;
}

bool wf_reachability_rules_out(wf_reachability *known, const wf_map *map, wf_node start,
                               const wf_node *goals, size_t goal_count) {
    catch_up(known, map);
    if (known->wasted && known->wasted > wf_labelling_effort(map)) {
        known->labelled = wf_regions_label(&known->regions, map);
        known->wasted = 0;
    }
    for (size_t i = 0; i < goal_count; i++) {
        bool apart = known->labelled && wf_region_of(&known->regions, map, start) !=
                                            wf_region_of(&known->regions, map, goals[i]);
        if (!apart && !(known->traps && known->traps[start] & ~known->traps[goals[i]])) {
            return false;
        }
    }
    return true;
}

static void mark_trapped(void *context, wf_node node, double g) {
    (void)g;
    wf_reachability *known = context;
    known->traps[node] ^= (uint8_t)(1U << known->trap_count % TRAPS);
}

void wf_reachability_note_failure(wf_reachability *known, const wf_map *map, uint64_t work,
                                  const wf_tree *tree) {
    known->wasted += work;
    if (!tree || !wf_map_may_trap(map) || work < map->node_count / NODES_PER_MARKED) {
        return;
    }
    if (!known->traps) {
        known->traps = wf_calloc(map->node_count, 1);
    }
    if (known->traps) {
        /* What a search from the goals could not reach cannot be left either. */
        uint8_t bit = (uint8_t)(1U << known->trap_count % TRAPS);
        for (size_t node = 0; node < map->node_count; node++) {
            known->traps[node] = (uint8_t)((known->traps[node] & ~bit) | (tree->reverse ? bit : 0));
        }
        wf_tree_each(tree, mark_trapped, known);
        known->trap_count++;
    }
}
