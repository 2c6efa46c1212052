/* Proofs that a goal cannot be reached. */
#include "search/reachability.h"

#include "base/memory.h"

enum { TRAPS = 8 };

void wf_reachability_release(wf_reachability *reach) {
    wf_regions_release(&reach->regions);
    wf_free(reach->traps);
    memset(reach, 0, sizeof *reach);
}

static void catch_up(wf_reachability *reach, const wf_map *map) {
    const wf_journal *journal = &map->journal;
    bool learnt = reach->wasted || reach->labelled || reach->traps;
    if (learnt && wf_journal_may_open(journal, reach->version)) {
        wf_reachability_release(reach);
    }
    reach->version = journal->version;
}

bool wf_reachability_rules_out(wf_reachability *reach, const wf_map *map, wf_node start,
                               const wf_node *goals, size_t goal_count) {
    catch_up(reach, map);
    /* A grid is labelled 64 cells at a time. */
    if (reach->wasted > map->node_count / (map->kind == WF_GRID ? 64 : 4)) {
        reach->labelled = wf_regions_label(&reach->regions, map);
        reach->wasted = 0;
    }
    for (size_t i = 0; i < goal_count; i++) {
        bool apart = reach->labelled && wf_region_of(&reach->regions, map, start) !=
                                            wf_region_of(&reach->regions, map, goals[i]);
        if (!apart && !(reach->traps && reach->traps[start] & ~reach->traps[goals[i]])) {
            return false;
        }
    }
    return true;
}

static void mark_trapped(void *context, wf_node node, double g) {
    (void)g;
    wf_reachability *reach = context;
    reach->traps[node] ^= (uint8_t)(1U << reach->trap_count % TRAPS);
}

void wf_reachability_note_failure(wf_reachability *reach, const wf_map *map, uint64_t work,
                                  const wf_tree *tree) {
    reach->wasted += work;
    if (!tree || map->kind != WF_GRAPH || map->graph.symmetric || work < map->node_count / 16) {
        return;
    }
    reach->traps = reach->traps ? reach->traps : wf_calloc(map->node_count, 1);
    if (reach->traps) {
        /* What a search from the goals could not reach cannot be left either. */
        uint8_t bit = (uint8_t)(1U << reach->trap_count % TRAPS);
        for (size_t node = 0; node < map->node_count; node++) {
            reach->traps[node] = (uint8_t)((reach->traps[node] & ~bit) | (tree->reverse ? bit : 0));
        }
        wf_tree_each(tree, mark_trapped, reach);
        reach->trap_count++;
    }
}
