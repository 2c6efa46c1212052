/* The slots that may yet be in a siting worth finding, as pricing narrows them down. */
#ifndef WF_SITE_MEDIAN_CONTENDERS_H
#define WF_SITE_MEDIAN_CONTENDERS_H

#include "site/median/frontier.h"

typedef struct wf_contenders {
    wf_master *master;
    uint8_t *states; /* for each slot; see initial.h */

    /* From the last pricing. */
    uint8_t *merits;   /* for each slot */
    bool *patches;     /* those that had an eligible slot */
    size_t count;      /* of the slots that can be in a siting below the cutoff */
    wf_slot *entrants; /* the eligible ones that the master lacks most */
    size_t entrant_count;
    size_t entrant_capacity;

    wf_ranked *best; /* working room */
    size_t best_capacity;
    double *gains;
    size_t gain_capacity;
} wf_contenders;

/* Finds the eligible slots, and counts them. Close it whatever happens. */
bool wf_contenders_open(wf_contenders *contenders, wf_master *master);
void wf_contenders_close(wf_contenders *contenders);

/* Prices every slot for each branch of some frontiers, whose multipliers have just been evaluated,
 * and raises their bounds. Then excludes the slots that none has a use for. */
bool wf_contenders_price(wf_contenders *contenders, wf_frontier *frontiers, size_t count);

/* Gives the master empty columns: for the entrants, or for all that can be in a siting below the
 * cutoff. The second excludes the rest, also those in the master. */
bool wf_add_entrants(wf_contenders *contenders);
bool wf_add_all_contenders(wf_contenders *contenders);

#endif
