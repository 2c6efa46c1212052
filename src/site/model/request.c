/* The caller's farms and terms, as the rest of siting reads them. */
#include "site/model/request.h"

static bool list_farms(wf_request *request, const wf_farms *farms) {
    wf_context *context = request->oracle->context;
    const double *loads = request->options->loads;
    request->farms = wf_context_allocate(context, farms->count, sizeof *request->farms);
    request->weights = wf_context_allocate(context, loads ? 2 * farms->count : farms->count,
                                           sizeof *request->weights);
    if (!request->farms || !request->weights) {
        return false;
    }
    request->loads = loads ? request->weights + farms->count : request->weights;
    for (size_t i = 0; i < farms->count; i++) {
        wf_node node = farms->nodes ? farms->nodes[i] : (wf_node)i;
        bool on_wall = wf_oracle_is_wall(request->oracle, node);
        if (on_wall && !farms->nodes) {
            continue;
        }
        size_t place = request->farm_count++;
        request->weights[place] = farms->weights ? farms->weights[i] : 1;
        if (loads) {
            request->loads[place] = loads[i];
        }
        request->farms[place] = (wf_assignment){
            .node = node,
            .site = WF_NO_SITE,
            .cost = INFINITY,
            .service = on_wall ? WF_ON_WALL : WF_CUT_OFF,
            .before = INFINITY,
        };
    }
    return true;
}

/* Leaves none listed if no barn, new or existing, has a capacity. */
static bool list_standing(wf_request *request) {
    const wf_site_options *options = request->options;
    wf_standing_barn *standing =
        wf_context_allocate(request->oracle->context, options->existing_count, sizeof *standing);
    if (!standing) {
        return false;
    }
    double least = request->capacities.least;
    for (size_t k = 0; k < options->existing_count; k++) {
        bool has_own = options->existing_capacities && !isnan(options->existing_capacities[k]);
        standing[k].slot = wf_oracle_slot(request->oracle, options->existing[k]);
        standing[k].capacity = has_own ? options->existing_capacities[k] : options->capacity;
        least = wf_min(standing[k].capacity, least);
    }
    if (least < INFINITY) {
        request->standing = standing;
    } else {
        wf_free(standing);
    }
    return true;
}

bool wf_request_open(wf_request *request, const wf_oracle *oracle, const wf_farms *farms,
                     const wf_site_options *options) {
    *request = (wf_request){
        .oracle = oracle,
        .options = options,
        .objective = wf_rules_of_objective(options->objective),
        .within = options->within * (1 + oracle->cost_error),
    };
    double opening_cost = options->opening_cost;
    if (isnan(opening_cost)) {
        opening_cost = request->objective->has_quota ? 1 : 0;
    }
    return list_farms(request, farms) &&
           wf_terms_open(&request->opening_costs, oracle, opening_cost, options->opening_costs) &&
           wf_terms_open(&request->capacities, oracle, options->capacity, options->capacities) &&
           list_standing(request) && wf_settle_cut_off(request);
}

void wf_request_close(wf_request *request) {
    wf_free(request->farms);
    wf_free(request->weights);
    wf_free(request->opening_costs.by_slot);
    wf_free(request->capacities.by_slot);
    wf_free(request->standing);
    wf_free(request->cheapest);
}
