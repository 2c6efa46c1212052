/* A call as it came in: how it is checked, and how it becomes a problem. */
#ifndef WF_SITE_MODEL_REQUEST_H
#define WF_SITE_MODEL_REQUEST_H

#include "site/model/problem.h"

typedef struct wf_request {
    const wf_oracle *oracle;
    const wf_site_options *options;
    const wf_objective_rules *objective;

    /* The caller's farms, all still unserved. */
    wf_assignment *farms;
    size_t farm_count;
    double *weights;
    double *loads; /* the same array, unless the caller gave some */
    size_t skipped_farms;
    double skipped_weight;

    double within; /* the caller's, with room for the error of fields */
    wf_terms opening_costs;
    wf_terms capacities;
    wf_standing_barn *standing; /* NULL if no barn has a capacity */

    /* Set by wf_formulate. */
    double settled_weight; /* of the farms whose loss is 0 with the existing barns alone */
    bool on_wall;          /* some farm that must be served is */
    wf_slot *cheapest;
} wf_request;

/* Checks everything that the caller gave, before any work. Either `map` or `matrix` is NULL. `most`
 * is the last number of barns of a range, or else the options' own. */
wf_status wf_check_request(const wf_map *map, const wf_cost_matrix *matrix, const wf_farms *farms,
                           const wf_site_options *options, size_t most, wf_error *error);

/* Close it whatever happens. */
bool wf_request_open(wf_request *request, const wf_oracle *oracle, const wf_farms *farms,
                     const wf_site_options *options);
void wf_request_close(wf_request *request);

/* What a farm weighs in the objective. */
static inline double wf_counted_weight(const wf_request *request, size_t farm) {
    return request->objective->weighted ? request->weights[farm] : 1;
}

/* Whether it makes a difference that a farm is served. */
static inline bool wf_farm_matters(const wf_request *request, size_t farm) {
    bool needs_room = request->standing && request->objective->serves_all;
    return wf_counted_weight(request, farm) > 0 || (needs_room && request->loads[farm] > 0);
}

/* Marks the farms that are cut off as skipped, or fails, as the options say. */
bool wf_settle_cut_off(wf_request *request);

/* Sets up the problem for up to `most` barns, which may be WF_ANY_BARNS. Close it whatever
 * happens. */
bool wf_formulate(wf_request *request, size_t most, wf_problem *problem);

#endif
