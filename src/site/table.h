/* The part of the farms-by-sites matrix that matters: a column for each candidate site, holding
 * only the farms that have it within their radius.
 *
 * A farm with no open column pays its cap, which is at most its loss at any site past its radius.
 * So the table never overstates a loss, and a bound for it is a bound for the same candidates at
 * their true costs. Radii widen where that understatement shows (Garcia, Labbe and Marin 2011). */
#ifndef WF_SITE_TABLE_H
#define WF_SITE_TABLE_H

#include "site/problem.h"

typedef struct __attribute__((packed)) wf_entry {
    double loss;
    uint32_t index; /* in a column the farm, in a row the column */
} wf_entry;

typedef struct wf_column {
    wf_entry *entries;
    size_t count;
    size_t capacity;
    wf_slot slot;
} wf_column;

typedef struct wf_reach {
    double radius; /* wanted */
    double filled; /* the radius that the columns hold; negative at first */
    double step;   /* of the next widening */
    bool whole;    /* the cap is the farm's true loss past its radius, or is past all interest */
} wf_reach;

typedef struct wf_table {
    wf_problem *problem;
    wf_reach *reaches; /* for each farm */
    double *caps;
    double *scales; /* the size of a farm's multiplier, roughly */

    wf_column *columns;
    size_t column_count;
    size_t column_capacity;
    size_t filled_count; /* later columns are still empty */
    size_t entry_count;
    bool whole_numbers; /* so is every loss and cap */
} wf_table;

/* The caller goes on to set each radius, step and scale. Close it whatever happens. */
bool wf_table_open(wf_table *table, wf_problem *problem);
void wf_table_close(wf_table *table);

/* Adds an empty column for a slot that has none. */
bool wf_table_add(wf_table *table, wf_slot slot);

/* Drops the columns of a filled table that are not marked. The rest keep their order. */
void wf_table_retain(wf_table *table, const bool *marked);

/* Widens a farm's radius by a step, and to at least `cost`. */
void wf_table_widen(wf_table *table, size_t farm, double cost);

/* Fills new columns and widened radii. */
bool wf_table_fill(wf_table *table);

/* Offers some columns to the problem, and widens the radii that understate their loss. */
bool wf_table_offer(wf_table *table, const uint32_t *columns, size_t count);

/* The least loss of the table that is not below `bound`. */
double wf_table_round_up(const wf_table *table, double bound);

/* The least bound that wf_table_round_up takes to the problem's cutoff. */
double wf_table_cutoff(const wf_table *table);

#endif
