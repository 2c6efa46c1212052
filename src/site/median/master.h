/* The restricted master problem: the part of the farms-by-sites matrix that matters. It has a
 * column for each candidate site, which holds only the farms that have the site within their
 * radius.
 *
 * Invariant: a farm with no open column pays its cap, which is at most its loss at any site past
 * its radius. So the master never overstates a loss, and a bound for it is a bound for the same
 * candidates at their true costs. Radii widen where that understatement shows (Garcia, Labbe and
 * Marin 2011). */
#ifndef WF_SITE_MEDIAN_MASTER_H
#define WF_SITE_MEDIAN_MASTER_H

#include "site/model/problem.h"

/* No farm's loss is of interest past this multiple of the incumbent's whole loss. Any multiple
 * above 1 keeps a siting that pays it clear of the cutoff. */
#define WF_PROHIBITIVE_LOSS 2

typedef struct __attribute__((packed)) wf_entry {
    double loss;
    uint32_t index; /* in a column the farm, in a row the column */
} wf_entry;

typedef struct wf_column {
    wf_entry *entries;
    size_t count;
    size_t capacity;
    wf_slot slot;
    double opening_cost;
    double room;  /* the load that its barn takes */
    double price; /* of a unit of that, when its gain was last worked out */
} wf_column;

typedef struct wf_farm_radius {
    double wanted;
    double filled; /* the radius that the columns hold; negative at first */
    double step;   /* of the next widening */
    bool final;    /* the cap is the farm's true loss past its radius, or is prohibitive */
} wf_farm_radius;

struct wf_master {
    wf_problem *problem;      /* the one in hand */
    const wf_problem *widest; /* of those that share it: no other's best loss is greater */
    wf_farm_radius *radii;    /* for each farm */
    double *caps;
    double *scales; /* the size of a farm's multiplier, roughly */

    wf_column *columns; /* first the problem's standing barns, which are always open */
    size_t column_count;
    size_t column_capacity;
    size_t filled_count; /* later columns are still empty */
    size_t entry_count;
    bool integral; /* the loss of every siting is a whole number */
};

/* The caller goes on to set each radius, step and scale. Close it whatever happens. */
bool wf_master_open(wf_master *master, wf_problem *problem);
void wf_master_close(wf_master *master);

/* Adds an empty column for a slot that has none. */
bool wf_master_add(wf_master *master, wf_slot slot);

/* Drops the columns that are not marked. The rest keep their order. */
void wf_master_retain(wf_master *master, const bool *marks);

/* Widens a farm's radius by a step, and to at least `cost`. */
void wf_master_widen(wf_master *master, size_t farm, double cost);

/* Fills new columns and widened radii, and sets the caps. */
bool wf_master_fill(wf_master *master);

/* A new array of the slots of some columns, or NULL and a failure. */
wf_slot *wf_master_slots(const wf_master *master, const uint32_t *columns, size_t count);

/* Tries some columns as the problem's sites, and widens the radii that understate their loss. */
bool wf_master_try(wf_master *master, const uint32_t *columns, size_t count);

/* What it costs to open some columns. */
double wf_master_opening(const wf_master *master, const uint32_t *columns, size_t count);

/* The least loss of the master that is not below `bound`. */
double wf_master_round_up(const wf_master *master, double bound);

/* The least bound that wf_master_round_up takes to the problem's cutoff. */
double wf_master_cutoff(const wf_master *master);

#endif
