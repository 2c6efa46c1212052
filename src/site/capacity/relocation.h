/* Good sitings from a master with capacities, by moving one barn at a time. */
#ifndef WF_SITE_CAPACITY_RELOCATION_H
#define WF_SITE_CAPACITY_RELOCATION_H

#include "site/capacity/volume.h"

/* Working memory for one master. */
typedef struct wf_relocation wf_relocation;

wf_relocation *wf_relocation_create(wf_master *master, const wf_volume *volume);
void wf_relocation_free(wf_relocation *state);

/* Rounds a subproblem's shares to barns and assigns the farms to them. Then moves the barns until
 * `shakes` shakes in a row have failed. Offers whatever beats the incumbent. */
bool wf_relocate(wf_relocation *state, const wf_subproblem *node, size_t shakes, uint64_t *random);

/* Assigns the farms to all of a filled master's columns, and offers that. */
bool wf_assign_to_columns(wf_master *master, size_t tries);

#endif
