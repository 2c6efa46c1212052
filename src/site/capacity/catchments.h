/* The catchments of given barns, within their capacities. */
#ifndef WF_SITE_CAPACITY_CATCHMENTS_H
#define WF_SITE_CAPACITY_CATCHMENTS_H

#include "site/model/problem.h"

/* As wf_try_sites, with capacities. The problem must have an incumbent, and its loss be a sum. More
 * tries find closer fits. */
bool wf_assign_to_sites(wf_problem *problem, const wf_slot *sites, size_t count, size_t tries);

#endif
