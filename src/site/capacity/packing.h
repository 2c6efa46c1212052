/* Whether the farms can be fitted into barns at all. */
#ifndef WF_SITE_CAPACITY_PACKING_H
#define WF_SITE_CAPACITY_PACKING_H

#include "site/model/problem.h"

/* Finds a first incumbent, for any objective. If there is none it notes why, and the sites serve
 * what they can. */
bool wf_find_packing(wf_problem *problem);

/* Looks for barns with room for every farm within a cost, but for those that a quota can spare, and
 * tries them; or proves that there are none, and says so. Does neither if the work runs out. */
bool wf_pack_within(wf_problem *problem, double within, bool *impossible);

#endif
