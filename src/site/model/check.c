/* Refusing bad requests, by name and place. */
#include "site/model/request.h"

#include <math.h>

#include "base/error.h"

static bool is_amount(double value) {
    return value == 0 || (value >= WF_MIN_COST && value <= WF_MAX_COST);
}

static bool has_opening_costs(const wf_site_options *options) {
    return !isnan(options->opening_cost) || options->opening_costs;
}

static bool has_capacities(const wf_site_options *options) {
    return options->capacity != INFINITY || options->capacities || options->existing_capacities;
}

static wf_status check_objective(const wf_site_options *options,
                                 const wf_objective_rules *objective, wf_error *error) {
    bool needs_within = objective->shape == WF_LOSS_STEP;
    if (needs_within && !(options->within >= 0)) {
        return wf_fail(error, WF_INVALID, "--objective %s needs --within, a cost of 0 or more",
                       objective->has_quota ? "fewest" : "cover");
    }
    if (!needs_within && !isnan(options->within)) {
        return wf_fail(error, WF_INVALID, "--within needs --objective cover or fewest");
    }
    if (!objective->has_quota && !isnan(options->share)) {
        return wf_fail(error, WF_INVALID, "--share needs --objective fewest");
    }
    if (options->share <= 0 || options->share > 1) {
        return wf_fail(error, WF_INVALID, "--share is a fraction above 0 and up to 1, not %g",
                       options->share);
    }
    if (has_opening_costs(options) && !objective->pays_opening) {
        return wf_fail(error, WF_INVALID, "opening costs need --objective sum or fewest");
    }
    if (options->loads && !has_capacities(options)) {
        return wf_fail(error, WF_INVALID, "the farms have loads, which need --capacity");
    }
    return WF_OK;
}

static wf_status check_barns(const wf_site_options *options, const wf_objective_rules *objective,
                             size_t most, wf_error *error) {
    if (options->barns == WF_ANY_BARNS && most == WF_ANY_BARNS) {
        if (objective->has_quota || has_opening_costs(options)) {
            return WF_OK;
        }
        return wf_fail(error, WF_INVALID,
                       "the number of barns can be left open only with --opening-cost or "
                       "--objective fewest");
    }
    if (objective->has_quota) {
        return wf_fail(error, WF_INVALID,
                       "--objective fewest chooses the number of barns, so leave that open");
    }
    if (most < options->barns) {
        return wf_fail(error, WF_INVALID, "a range of barns must not end before it starts");
    }
    if (most > WF_MAX_BARNS) {
        return wf_fail(error, WF_TOO_LARGE, "%zu barns are past the limit of %d", most,
                       WF_MAX_BARNS);
    }
    if (options->barns == 0 && options->existing_count == 0) {
        return wf_fail(error, WF_INVALID, "there must be at least one barn, new or existing");
    }
    return WF_OK;
}

static wf_status check_surface(const wf_site_options *options, size_t most, wf_error *error) {
    if (options->barns != 1 || most != 1) {
        return wf_fail(error, WF_INVALID, "a surface is the total for exactly one new barn");
    }
    if (has_capacities(options)) {
        return wf_fail(error, WF_INVALID, "a surface cannot be had with capacities");
    }
    return WF_OK;
}

static wf_status check_options(const wf_site_options *options, size_t most, wf_error *error) {
    const wf_objective_rules *objective = wf_rules_of_objective(options->objective);
    if (!objective || (unsigned)options->direction > WF_TO ||
        (unsigned)options->cut_off > WF_REFUSE_CUT_OFF) {
        return wf_fail(error, WF_INVALID, "unknown objective, direction or rule for cut-off farms");
    }
    WF_TRY(check_barns(options, objective, most, error));
    WF_TRY(check_objective(options, objective, error));
    if (options->gap < 0 || options->gap > 1) {
        return wf_fail(error, WF_INVALID, "the gap is a fraction from 0 to 1, not %g",
                       options->gap);
    }
    if (!(options->time_limit >= 0)) {
        return wf_fail(error, WF_INVALID, "the time limit must be 0 or more seconds, not %g",
                       options->time_limit);
    }
    if (options->threads < 0) {
        return wf_fail(error, WF_INVALID, "threads must be 0 or more, not %d", options->threads);
    }
    return options->surface ? check_surface(options, most, error) : WF_OK;
}

/* Checks NULL or some numbers, of which those that are NaN are not given. */
static wf_status check_terms(const double *terms, size_t count, const char *name, const char *owner,
                             bool may_be_infinite, wf_error *error) {
    for (size_t k = 0; terms && k < count; k++) {
        if (isnan(terms[k]) || is_amount(terms[k]) || (may_be_infinite && terms[k] == INFINITY)) {
            continue;
        }
        wf_explain(error, "the %s", name);
        if (owner) {
            wf_explain_more(error, " of %s %zu", owner, k);
        }
        wf_explain_more(error, " is %g; it must be 0, or %g to %g", terms[k], WF_MIN_COST,
                        WF_MAX_COST);
        return WF_INVALID;
    }
    return WF_OK;
}

static wf_status check_land(const wf_site_options *options, size_t node_count, const char *node,
                            wf_error *error) {
    if (isnan(options->capacity)) {
        return wf_fail(error, WF_INVALID, "the capacity is not a number");
    }
    WF_TRY(check_terms(&options->capacity, 1, "capacity", NULL, true, error));
    WF_TRY(check_terms(options->capacities, node_count, "capacity", node, true, error));
    WF_TRY(check_terms(options->existing_capacities, options->existing_count, "capacity",
                       "existing barn", true, error));
    WF_TRY(check_terms(&options->opening_cost, 1, "opening cost", NULL, false, error));
    return check_terms(options->opening_costs, node_count, "opening cost", node, false, error);
}

static wf_status check_existing(const wf_map *map, const wf_site_options *options,
                                size_t node_count, wf_error *error) {
    if (options->existing_count > 0 && !options->existing) {
        return wf_fail(error, WF_INVALID, "the existing barns are missing");
    }
    for (size_t k = 0; k < options->existing_count; k++) {
        wf_node node = options->existing[k];
        if (node >= node_count) {
            return wf_fail(error, WF_INVALID,
                           "existing barn %zu is at %u, but there are only %zu %s", k, node,
                           node_count, map ? "nodes" : "columns");
        }
        if (map && wf_map_cost(map, node) == INFINITY) {
            return wf_fail(error, WF_INVALID, "existing barn %zu is on a wall", k);
        }
    }
    return WF_OK;
}

static wf_status check_amounts(const wf_map *map, const wf_farms *farms, const double *amounts,
                               const char *name, wf_error *error) {
    for (size_t i = 0; amounts && i < farms->count; i++) {
        if (is_amount(amounts[i])) {
            continue;
        }
        /* Where every passable node is a farm, a wall's amount is not read. */
        if (farms->nodes || !map || wf_map_cost(map, (wf_node)i) < INFINITY) {
            return wf_fail(error, WF_INVALID, "farm %zu has %s %g; it must be 0, or %g to %g", i,
                           name, amounts[i], WF_MIN_COST, WF_MAX_COST);
        }
    }
    return WF_OK;
}

static wf_status check_farms(const wf_map *map, const wf_farms *farms, const double *loads,
                             size_t node_count, wf_error *error) {
    if (farms->count == 0) {
        return wf_fail(error, WF_INVALID, "there are no farms");
    }
    if (farms->count > WF_MAX_FARMS) {
        return wf_fail(error, WF_TOO_LARGE, "%zu farms are past the limit of %d", farms->count,
                       WF_MAX_FARMS);
    }
    for (size_t i = 0; farms->nodes && i < farms->count; i++) {
        if (farms->nodes[i] >= node_count) {
            return wf_fail(error, WF_INVALID, "farm %zu is off the map, which has %zu nodes", i,
                           node_count);
        }
    }
    WF_TRY(check_amounts(map, farms, farms->weights, "weight", error));
    return check_amounts(map, farms, loads, "load", error);
}

static wf_status check_matrix(const wf_cost_matrix *matrix, wf_error *error) {
    if (matrix->site_count == 0 || !matrix->costs) {
        return wf_fail(error, WF_INVALID, "the cost matrix is empty");
    }
    if (matrix->site_count > WF_MAX_NODES) {
        return wf_fail(error, WF_TOO_LARGE, "%zu columns are past the limit of %d",
                       matrix->site_count, WF_MAX_NODES);
    }
    for (size_t k = 0; k < matrix->farm_count * matrix->site_count; k++) {
        double cost = matrix->costs[k];
        if (!is_amount(cost) && cost != INFINITY) {
            return wf_fail(error, WF_INVALID,
                           "the cost in row %zu, column %zu is %g; it must be 0, %g to %g, or "
                           "infinity for no route",
                           k / matrix->site_count, k % matrix->site_count, cost, WF_MIN_COST,
                           WF_MAX_COST);
        }
    }
    return WF_OK;
}

wf_status wf_check_request(const wf_map *map, const wf_cost_matrix *matrix, const wf_farms *farms,
                           const wf_site_options *options, size_t most, wf_error *error) {
    size_t node_count = matrix ? matrix->site_count : wf_map_describe(map).node_count;
    WF_TRY(check_options(options, most, error));
    WF_TRY(check_farms(map, farms, options->loads, node_count, error));
    if (matrix && options->algorithm != WF_AUTO) {
        return wf_fail(error, WF_INVALID,
                       "--algorithm is for maps: a matrix has its costs already");
    }
    if (matrix) {
        WF_TRY(check_matrix(matrix, error));
    }
    WF_TRY(check_existing(map, options, node_count, error));
    return check_land(options, node_count, matrix ? "column" : "node", error);
}
