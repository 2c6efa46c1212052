/* Refusing bad requests, by name and place. */
#include "site/model/request.h"

#include <math.h>

#include "base/error.h"

static bool is_amount(double value) {
    return value == 0 || (value >= WF_MIN_COST && value <= WF_MAX_COST);
}

static wf_status check_options(const wf_site_options *options, wf_error *error) {
    const wf_objective_rules *objective = wf_rules_of_objective(options->objective);
    if (!objective || (unsigned)options->direction > WF_TO) {
        return wf_fail(error, WF_INVALID, "unknown objective or direction");
    }
    if (options->barns > WF_MAX_BARNS) {
        return wf_fail(error, WF_TOO_LARGE, "%zu barns are past the limit of %d", options->barns,
                       WF_MAX_BARNS);
    }
    if (options->barns == 0 && options->existing_count == 0) {
        return wf_fail(error, WF_INVALID, "there must be at least one barn, new or existing");
    }
    bool needs_within = objective->shape == WF_LOSS_STEP;
    if (needs_within && !(options->within >= 0)) {
        return wf_fail(error, WF_INVALID, "--objective cover needs --within, a cost of 0 or more");
    }
    if (!needs_within && !isnan(options->within)) {
        return wf_fail(error, WF_INVALID, "--within needs --objective cover");
    }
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
    if (options->surface && options->barns != 1) {
        return wf_fail(error, WF_INVALID, "a surface is the total for one new barn, not for %zu",
                       options->barns);
    }
    return WF_OK;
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

static wf_status check_farms(const wf_map *map, const wf_farms *farms, size_t node_count,
                             wf_error *error) {
    if (farms->count == 0) {
        return wf_fail(error, WF_INVALID, "there are no farms");
    }
    if (farms->count > WF_MAX_FARMS) {
        return wf_fail(error, WF_TOO_LARGE, "%zu farms are past the limit of %d", farms->count,
                       WF_MAX_FARMS);
    }
    for (size_t i = 0; i < farms->count; i++) {
        if (farms->nodes && farms->nodes[i] >= node_count) {
            return wf_fail(error, WF_INVALID, "farm %zu is off the map, which has %zu nodes", i,
                           node_count);
        }
        if (!farms->weights || is_amount(farms->weights[i])) {
            continue;
        }
        /* Where every passable node is a farm, a wall's weight is not read. */
        if (farms->nodes || !map || wf_map_cost(map, (wf_node)i) < INFINITY) {
            return wf_fail(error, WF_INVALID, "farm %zu has weight %g; it must be 0, or %g to %g",
                           i, farms->weights[i], WF_MIN_COST, WF_MAX_COST);
        }
    }
    return WF_OK;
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
                           const wf_site_options *options, wf_error *error) {
    size_t node_count = matrix ? matrix->site_count : wf_map_describe(map).node_count;
    wf_status status = check_options(options, error);
    if (status == WF_OK) {
        status = check_farms(map, farms, node_count, error);
    }
    if (status == WF_OK && matrix) {
        status = check_matrix(matrix, error);
    }
    if (status == WF_OK) {
        status = check_existing(map, options, node_count, error);
    }
    return status;
}
