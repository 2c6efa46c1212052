/* From a solved problem to what the caller sees. */
#ifndef WF_SITE_RESULT_RESULT_H
#define WF_SITE_RESULT_RESULT_H

#include "site/model/request.h"

/* Completes the siting from the problem's incumbent. It uses up the oracle's allowed land. */
bool wf_report_siting(const wf_request *request, const wf_problem *problem);

/* Fills in the caller's surface from that of wf_solve_by_surface. */
void wf_report_surface(const wf_request *request, const wf_problem *problem, const double *surface);

/* Gives each of a siting's farms its nearest site and its cost. The first probe is left at the
 * sites. */
bool wf_assign_nearest(const wf_oracle *oracle, wf_siting *siting);

/* Fills in the `forced` of a siting that is otherwise complete. */
bool wf_find_forced(const wf_request *request, const wf_objective_rules *objective);

#endif
