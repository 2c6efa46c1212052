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

    bool on_wall; /* some farm that must be served is */
} wf_request;

/* Checks everything that the caller gave, before any work. */
wf_status wf_check_request(const wf_space *space, const wf_farms *farms,
                           const wf_site_options *options, wf_error *error);

/* Starts the siting with its farms, and poses the problem. Close the problem whatever happens. */
bool wf_pose(wf_request *request, const wf_farms *farms, wf_problem *problem);

/* Completes the siting from the problem's answer. */
bool wf_conclude(wf_request *request, const wf_problem *problem);

#endif
