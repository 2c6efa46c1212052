/* Incumbents with capacities, which say where each farm goes. A farm's barn counts the standing
 * ones and then the sites, or is WF_NO_BARN. */
#ifndef WF_SITE_CAPACITY_ASSIGNMENT_H
#define WF_SITE_CAPACITY_ASSIGNMENT_H

#include "site/median/master.h"

/* Makes an assignment the incumbent if it fits the barns and is better. With no incumbent it is
 * kept even if it leaves out too much, to show the caller. `barn_of` is NULL where farms are
 * divisible and have been shared out. */
bool wf_offer_assignment(wf_problem *problem, const wf_slot *sites, size_t count,
                         const uint32_t *barn_of, double farms_loss);

/* The same for columns of a master. */
bool wf_offer_columns(const wf_master *master, const uint32_t *columns, size_t count,
                      const uint32_t *barn_of, double farms_loss);

/* The same for the incumbent of another problem with these farms, which it measures. No farm's barn
 * is further than `limit`. */
bool wf_try_assignment(wf_problem *problem, const wf_problem *other, double limit);

#endif
