/* For each pair of barns, the cheapest farm to move from one to the other. What a move costs does
 * not depend on the prices, so a heap for each pair keeps them in order (Tokuyama and Nakano 1995).
 */
#ifndef WF_SITE_CAPACITY_EXITS_H
#define WF_SITE_CAPACITY_EXITS_H

#include "site/capacity/allocation.h"

/* A move of a farm between two of its options. Number 0 stands for none. */
typedef struct wf_transfer {
    double cost; /* for a unit of load */
    uint32_t from;
    uint32_t to;
    uint32_t child; /* in a pairing heap */
    uint32_t sibling;
} wf_transfer;

/* The way from one barn to another. Number 0 stands for none. */
typedef struct wf_exit {
    uint32_t barn;
    uint32_t heap;
    uint32_t next; /* of the same barn's exits */
} wf_exit;

typedef struct wf_exits {
    const wf_allocation *plan;
    uint32_t *firsts; /* for each barn, its first exit, once it is listed */
    uint32_t *toward; /* for each barn, the exit to it from the one in hand; else 0 */
    wf_exit *exits;
    size_t exit_count;
    size_t exit_capacity;
    wf_transfer *transfers;
    size_t transfer_count;
    size_t transfer_capacity;
    uint32_t unused; /* a list of transfers, by their siblings */
} wf_exits;

/* Close it whatever happens. */
bool wf_exits_open(wf_exits *table, const wf_allocation *plan);
void wf_exits_close(wf_exits *table);

/* Lists a barn's exits, unless it has. */
bool wf_list_exits(wf_exits *table, uint32_t barn);

/* Takes note of an option that has come to have an amount. */
bool wf_note_arrival(wf_exits *table, uint32_t option);

/* The cheapest transfer of load that is still there, or NULL. */
const wf_transfer *wf_cheapest_transfer(wf_exits *table, wf_exit *way);

#endif
