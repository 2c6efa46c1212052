/* From a solved problem to what the caller sees. */
#ifndef WF_SITE_RESULT_RESULT_H
#define WF_SITE_RESULT_RESULT_H

#include "site/model/request.h"

/* Sets the `before` of the request's farms. */
bool wf_measure_before(wf_request *request);

/* Makes a siting of the problem's incumbent. Free it whatever happens. */
bool wf_report_siting(const wf_request *request, const wf_problem *problem, wf_siting **siting);

/* Fills in the caller's surface from that of wf_solve_by_surface. */
void wf_report_surface(const wf_request *request, const wf_problem *problem, const double *surface);

/* ---- Its parts ---- */

/* Gives each of a siting's farms its nearest site and its cost. The first probe is left at the
 * sites. */
bool wf_assign_nearest(const wf_oracle *oracle, wf_siting *siting);

/* Moves a siting's farms from their nearest sites to where the incumbent has room for them. */
bool wf_assign_by_room(const wf_request *request, const wf_problem *problem, wf_siting *siting);

/* Fill in the `forced`, or the `reason` and `shortfall`, of a siting that is otherwise complete. */
bool wf_find_forced(const wf_request *request, wf_siting *siting);
void wf_explain_infeasible(const wf_request *request, const wf_problem *problem, wf_siting *siting);

#endif
