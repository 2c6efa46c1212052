/* A call as it came in: how it is checked, and how it becomes a problem. */
#ifndef WF_SITE_MODEL_REQUEST_H
#define WF_SITE_MODEL_REQUEST_H

#include "site/model/problem.h"

typedef struct wf_request {
    const wf_oracle *oracle;
    const wf_site_options *options;

    /* Set by wf_formulate. The siting and the weights are the caller's to free. */
    wf_siting *siting;
    double *weights;       /* for each of the siting's farms */
    double within;         /* the caller's, with room for the error of fields */
    double settled_weight; /* of the farms whose loss is 0 with the existing barns alone */
    bool on_wall;          /* some farm that must be served is */
} wf_request;

/* Checks everything that the caller gave, before any work. Either `map` or `matrix` is NULL. */
wf_status wf_check_request(const wf_map *map, const wf_cost_matrix *matrix, const wf_farms *farms,
                           const wf_site_options *options, wf_error *error);

/* Starts the siting with its farms, and sets up the problem. Close that whatever happens. */
bool wf_formulate(wf_request *request, const wf_farms *farms, wf_problem *problem);

#endif
