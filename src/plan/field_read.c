/* Reading a field: distances, next steps, nearest sources and routes. */
#include "base/error.h"
#include "plan/field.h"
#include "plan/patch.h"

static wf_status check_current(const wf_field *field, wf_error *error) {
    if (field->tree->ready && field->version != field->map->journal.version) {
        return wf_fail(error, WF_INVALID, "the field is behind its map: update it first");
    }
    return wf_check_current(field->map, error);
}

/* Infinity where unreached. */
static double weight_of(const wf_field *field, wf_node node) {
    if (!field->tree->ready || node >= field->map->node_count) {
        return INFINITY;
    }
    double g = wf_tree_g(field->tree, node);
    return g < field->tree->bound ? g : INFINITY;
}

/* ---- Patches ---- */

const uint32_t *wf_field_patches(const wf_field *field, size_t *count) {
    *count = 0;
    return field->tree->ready ? field->kind->patches(field->tree, count) : NULL;
}

static void read_patch(const wf_field *field, size_t patch, size_t stride, double *costs) {
    if (field->tree->ready) {
        field->kind->read_patch(field->tree, patch, &field->scale, stride, costs);
    } else {
        wf_read_unreached(stride, costs);
    }
}

void wf_field_read_patch(const wf_field *field, size_t patch, double costs[WF_PATCH]) {
    read_patch(field, patch, WF_PATCH_ROW, costs);
}

/* ---- Distances ---- */

double wf_field_distance(const wf_field *field, wf_node node) {
    return wf_scale_cost(&field->scale, weight_of(field, node));
}

void wf_field_distances(const wf_field *field, double *distances) {
    for (size_t patch = 0, count = wf_patch_count(field->map); patch < count; patch++) {
        wf_patch_rows rows = wf_rows_of_patch(field->map, patch);
        if (rows.length * rows.count == WF_PATCH) {
            read_patch(field, patch, rows.stride, distances + rows.first);
            continue;
        }
        double costs[WF_PATCH];
        wf_field_read_patch(field, patch, costs);
        wf_store_patch(field->map, patch, costs, distances);
    }
}

wf_field_summary wf_field_summarize(const wf_field *field) {
    wf_field_summary summary = {0};
    /* For each place in a patch, so that the inner loop is one of vectors. */
    double counts[WF_PATCH] = {0};
    double most[WF_PATCH] = {0};
    size_t count = 0;
    const uint32_t *patches = wf_field_patches(field, &count);
    for (size_t i = 0; i < count; i++) {
        double costs[WF_PATCH];
        wf_field_read_patch(field, patches[i], costs);
        for (size_t k = 0; k < WF_PATCH; k++) {
            counts[k] += costs[k] < INFINITY ? 1.0 : 0.0;
            most[k] = wf_max(most[k], costs[k] < INFINITY ? costs[k] : 0);
        }
    }
    for (size_t k = 0; k < WF_PATCH; k++) {
        summary.reached += (size_t)counts[k];
        summary.max = wf_max(summary.max, most[k]);
    }
    summary.max = summary.reached ? summary.max : NAN;
    return summary;
}

/* ---- Ways back ---- */

wf_node wf_field_next(const wf_field *field, wf_node node) {
    double g = weight_of(field, node);
    bool known = g < INFINITY && check_current(field, NULL) == WF_OK;
    return known ? wf_tree_previous(field->tree, node, g) : WF_NO_NODE;
}

typedef struct directions {
    const wf_tree *tree;
    wf_node *next;
} directions;

static void note_direction(void *context, wf_node node, double g) {
    directions *found = context;
    if (g < found->tree->bound) {
        found->next[node] = wf_tree_previous(found->tree, node, g);
    }
}

wf_status wf_field_directions(const wf_field *field, wf_node *next, wf_error *error) {
    wf_status status = check_current(field, error);
    if (status != WF_OK) {
        return status;
    }
    memset(next, 0xFF, field->map->node_count * sizeof *next);
    directions found = {field->tree, next};
    wf_tree_each(field->tree, note_direction, &found);
    return WF_OK;
}

wf_status wf_field_nearest(const wf_field *field, uint32_t *nearest, wf_error *error) {
    /* Entries start as next steps. Nodes leave the top bit free to mark those that are answers. */
    const uint32_t known = 1U << 31;
    wf_status status = wf_field_directions(field, nearest, error);
    if (status != WF_OK) {
        return status;
    }
    const double *start_costs = field->options.start_costs;
    for (size_t i = 0; i < field->source_count; i++) {
        wf_node source = field->sources[i];
        uint32_t entry = nearest[source];
        bool has_dearer_twin = start_costs && entry != UINT32_MAX && entry & known &&
                               start_costs[i] < start_costs[entry & ~known];
        if (entry == source || has_dearer_twin) {
            nearest[source] = known | (uint32_t)i;
        }
    }
    size_t count = field->map->node_count;
    for (wf_node first = 0; first < count; first++) {
        wf_node end = first;
        while (!(nearest[end] & known)) {
            end = nearest[end];
        }
        for (wf_node node = first, next = 0; node != end; node = next) {
            next = nearest[node];
            nearest[node] = nearest[end];
        }
    }
    for (size_t node = 0; node < count; node++) {
        nearest[node] &= nearest[node] == UINT32_MAX ? UINT32_MAX : ~known;
    }
    return WF_OK;
}

/* Takes the same steps as wf_field_next, so that a route ends at its node's nearest source also
 * where two are equally near. */
static bool follow_steps(wf_field *field, wf_node node) {
    bool done = wf_path_begin(&field->path, node);
    while (done) {
        wf_node next = wf_tree_previous(field->tree, node, wf_tree_g(field->tree, node));
        if (next == node) {
            break;
        }
        done = wf_path_step_to(field->map, &field->path, next);
        node = next;
    }
    return done;
}

static wf_status check_route(const wf_field *field, wf_node node, wf_shape shape, wf_error *error) {
    wf_route_options options = wf_route_defaults();
    options.shape = shape;
    wf_status status = wf_check_node(field->map, node, "end of the route", error);
    if (status == WF_OK) {
        status = wf_check_route_options(field->map, &options, error);
    }
    return status == WF_OK ? check_current(field, error) : status;
}

/* Leaves the path in the direction of travel, and gives the source at its other end. */
static wf_status find_path(wf_field *field, wf_node node, wf_node *source) {
    bool outward = field->options.direction == WF_FROM;
    if (!wf_map_is_open(field->map, node)) {
        return outward ? WF_GOAL_BLOCKED : WF_START_BLOCKED;
    }
    if (weight_of(field, node) == INFINITY) {
        return WF_NO_PATH;
    }
    if (!follow_steps(field, node)) {
        return WF_NO_MEMORY;
    }
    *source = wf_path_end(&field->path);
    if (outward) {
        wf_path_reverse(&field->path);
    }
    wf_path_straighten(field->map, &field->path, SIZE_MAX);
    return WF_OK;
}

wf_status wf_field_route(wf_field *field, wf_node node, wf_shape shape, wf_route *route,
                         wf_error *error) {
    wf_node source = WF_NO_NODE;
    wf_status status = check_route(field, node, shape, error);
    if (status == WF_OK) {
        status = find_path(field, node, &source);
    }
    *route = field->options.direction == WF_FROM ? wf_no_route(status, source, node)
                                                 : wf_no_route(status, node, source);
    status = wf_answer_with(&field->answer, field->map, &field->path, shape, route, error);
    if (status == WF_OK) {
        route->cost += wf_field_distance(field, source); /* its start cost */
    }
    return status;
}
