/* Every choice between engines. It goes by counts and never by a clock, so that answers repeat. */
#ifndef WF_PLAN_CHOOSE_H
#define WF_PLAN_CHOOSE_H

#include "search/engine.h"

/* Refuses an algorithm that is unknown, or whose engine cannot serve the map. Only building the
 * hierarchy can tell that of it. */
wf_status wf_check_algorithm(const wf_map *map, wf_algorithm algorithm, wf_error *error);

/* The same for a request that wants costs to many nodes, which only some algorithms give. */
wf_status wf_check_tree_algorithm(const wf_map *map, wf_algorithm algorithm, wf_error *error);

/* An engine to run. If there is a second, that takes over once the first has done so much work. */
typedef struct wf_engine_choice {
    const wf_engine *first;
    const wf_engine *second;
    uint64_t first_work;
} wf_engine_choice;

/* For a checked algorithm. It depends on the map and the query alone, so that the route does too.
 */
wf_engine_choice wf_choose_engine(const wf_query *query, wf_algorithm algorithm);

/* An engine that is a search tree: for fields and partial routes, and to go on past edits. */
const wf_engine *wf_choose_tree(const wf_map *map, wf_algorithm algorithm);

/* ---- The hierarchy ---- */

/* The least effort, in expansions of single nodes, that can pay for it. */
uint64_t wf_hierarchy_price(const wf_map *map);

/* What it saves of a search's effort. Its own grows about as the graph's separators do. */
static inline double wf_hierarchy_saving(const wf_map *map, double effort) {
    return wf_max(effort - floor(sqrt((double)map->node_count)), 0);
}

/* The effort after which a sampled search of a request with so many may stop, and be taken to cover
 * much of the map: it is clear by then that the hierarchy pays. */
static inline uint64_t wf_ample_effort(const wf_map *map, size_t searches) {
    enum { AMPLE = 4 };
    return AMPLE * (wf_hierarchy_price(map) / searches + (uint64_t)sqrt((double)map->node_count));
}

/* Whether it pays for a request of which it would save so much effort, and if so builds it. That
 * does not depend on whether the map has one already. False when memory runs out. */
bool wf_choose_hierarchy(const wf_map *map, double effort, bool *chosen);

/* The same for a request of about so many fields, each of a good part of the map. It is not chosen
 * if its own fields are no quicker. */
bool wf_choose_hierarchy_for_fields(const wf_map *map, size_t fields, bool *chosen);

/* ---- Replanning ---- */

typedef enum wf_method { WF_BY_PROOF, WF_BY_FRESH, WF_BY_GUIDED, WF_BY_LPA } wf_method;

/* What is known of a plan that is to be made. */
typedef struct wf_situation {
    bool follows_plan; /* an earlier one was finished */
    bool is_new_task;  /* since then the goal has moved, or much has changed */
    unsigned setbacks; /* times that an edit or a move has overtaken this one */
} wf_situation;

/* Where jump search serves, it often beats any repair. This decides between the two as one does
 * between renting and buying, in expansions of single nodes. Start from zeros. */
typedef struct wf_ledger {
    uint64_t fresh_effort; /* of the last fresh search */
    uint64_t regret;       /* what fresh searches for this goal have cost beyond a guided one */
    uint64_t guide_price;  /* the regret at which to build a guide */

    /* On a graph the same choice is about the hierarchy. */
    uint64_t effort; /* that it would have saved of all plans */
    uint64_t effort_at_try;
    bool has_hierarchy;
} wf_ledger;

/* Takes the hierarchy once the plans so far would have paid for it. False when memory runs out. */
bool wf_consider_hierarchy(const wf_map *map, wf_ledger *ledger);

wf_method wf_choose_method(const wf_map *map, wf_situation situation, wf_ledger *ledger);

/* Enter a finished plan: a fresh search's effort, or the work of one with a guide that was there.
 */
void wf_note_fresh_plan(wf_ledger *ledger, uint64_t effort);
void wf_note_guided_plan(wf_ledger *ledger, uint64_t work);

#endif
