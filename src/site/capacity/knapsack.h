/* The knapsack problem: the most profitable items whose loads fit in some room. */
#ifndef WF_SITE_CAPACITY_KNAPSACK_H
#define WF_SITE_CAPACITY_KNAPSACK_H

#include "site/model/problem.h"

typedef struct wf_item {
    double profit; /* above 0, unless items may be split */
    double load;
    double ratio; /* of the two; the solvers set it */
    uint32_t index;
} wf_item;

/* The items have been reordered, so that those taken come first. */
typedef struct wf_packing {
    double gain; /* no choice of whole items has more */
    size_t taken;
    double part;  /* of the next item, which is taken too */
    double price; /* of a unit of room, if items could be split; 0 if all fit */
} wf_packing;

/* Where an item may be split (Dantzig 1957), in linear time. */
wf_packing wf_pack_split(wf_item *items, size_t count, double room);

/* Whole items, none of which is larger than the room. Where they are many, or the search is long,
 * it splits one after all. */
wf_packing wf_pack_whole(wf_item *items, size_t count, double room);

static inline wf_packing wf_pack_farms(const wf_problem *problem, wf_item *items, size_t count,
                                       double room) {
    return problem->divisible ? wf_pack_split(items, count, room)
                              : wf_pack_whole(items, count, room);
}

/* The farms whose multipliers a quota had best spare. `items` has room for them all. */
wf_packing wf_spare_farms(const wf_problem *problem, const double *multipliers, wf_item *items);

#endif
