/* Under WF_COVER a site is needless if another covers all the farms that it does. */
#ifndef WF_SITE_DOMINANCE_H
#define WF_SITE_DOMINANCE_H

#include "site/table.h"

/* Clears the marks of most needless slots, with one field for each farm. */
bool wf_thin_slots(const wf_problem *problem, uint8_t *marks);

/* Clears the marks of all columns that a marked one makes needless. */
bool wf_thin_columns(const wf_table *table, bool *marked);

#endif
