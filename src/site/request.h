/* A call as it came in, and the two translations: into a problem, and back into a siting. */
#ifndef WF_SITE_REQUEST_H
#define WF_SITE_REQUEST_H

#include "site/problem.h"

typedef struct wf_request {
    wf_space *space;
    const wf_site_options *options;
    double within; /* the caller's, with room for the error of fields */
    wf_siting *siting;
    double *weights; /* for each of the siting's farms */

    double covered; /* WF_COVER: the weight that existing barns cover */
    bool on_wall;   /* some farm that must be served is */
} wf_request;

/* Checks everything that the caller gave, before any work. */
wf_status wf_check_request(const wf_space *space, const wf_farms *farms,
                           const wf_site_options *options, wf_error *error);

/* Measures from some barns with the first probe. */
bool wf_measure_nodes(wf_space *space, const wf_node *barns, size_t count);

/* Starts the siting with its farms, and poses the problem. Close the problem whatever happens. */
bool wf_pose(wf_request *request, const wf_farms *farms, wf_problem *problem);

/* Gives each of a siting's farms its nearest site and its cost. The first probe is left at the
 * sites. */
bool wf_assign(wf_space *space, wf_siting *siting);

/* Fills in the `forced` of a siting that is otherwise complete. */
bool wf_find_forced(const wf_request *request);

/* Completes the siting from the problem's answer. */
bool wf_conclude(wf_request *request, const wf_problem *problem);

#endif
