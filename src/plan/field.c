/* Computing and repairing distance fields.
 *
 * A repair follows Ramalingam and Reps (1996). First every node that no neighbour accounts for any
 * more is set to infinity, which leaves only true upper bounds. Then the search goes on from those
 * nodes and from the edits, as it would have from a source. A source with a start cost may fall
 * too, and then starts again. */
#include "plan/field.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/progress.h"
#include "plan/choose.h"
#include "plan/patch.h"

enum {
    WORK_BETWEEN_REPORTS = 1 << 16,

    /* A repair is given up once its suspects have cost as much as computing afresh, and a few. */
    EFFORT_PER_SUSPECT = 2,
    FEW_SUSPECTS = 256,
};

wf_field_options wf_field_defaults(void) {
    return (wf_field_options){.direction = WF_FROM, .max_cost = INFINITY};
}

wf_status wf_field_create(const wf_map *map, wf_field **field, wf_error *error) {
    const wf_engine *engine = wf_choose_tree(map, WF_AUTO);
    wf_field *made = wf_calloc(1, sizeof *made);
    wf_tree *tree = wf_calloc(1, engine->size);
    if (!made || !tree) {
        wf_free(made);
        wf_free(tree);
        *field = NULL;
        return wf_no_memory(error);
    }
    *made = (wf_field){.map = map, .kind = engine->tree, .tree = tree};
    *field = made;
    return WF_OK;
}

void wf_field_free(wf_field *field) {
    if (field) {
        wf_tree_release(field->tree);
        wf_free(field->tree);
        wf_free(field->sources);
        wf_free(field->start_costs);
        wf_free(field->suspects);
        wf_free(field->path.legs);
        wf_free(field->answer.nodes);
        wf_spread_release(&field->spread);
        wf_free(field);
    }
}

/* A start cost is not rounded, as a quantum may be large beside it. But one that is another field's
 * value becomes the whole number again that it was. */
static double start_weight(const wf_field *field, size_t source) {
    if (!field->options.start_costs) {
        return 0;
    }
    const double round_trip = 0x1p-50;
    double weight = field->start_costs[source] * field->map->scale.per_cost;
    double whole = WF_ROUND(weight);
    return field->coarse_starts || fabs(whole - weight) <= weight * round_trip ? whole : weight;
}

/* Starts from every passable source that has not started yet, and runs to the end. */
static wf_status spread(wf_field *field, wf_monitor monitor) {
    wf_tree *tree = field->tree;
    bool any_source = false;
    for (size_t i = 0; i < field->source_count; i++) {
        wf_node source = field->sources[i];
        bool open = wf_map_is_open(field->map, source);
        any_source |= open;
        double g = start_weight(field, i);
        if (open && wf_tree_g(tree, source) > g && !wf_tree_add_source(tree, source, g)) {
            return WF_NO_MEMORY;
        }
    }
    wf_pacer pacer = {monitor, 0};
    wf_work work = {0};
    wf_status status = WF_OUT_OF_BUDGET;
    while (status == WF_OUT_OF_BUDGET) {
        wf_work_allow(&work, WORK_BETWEEN_REPORTS);
        status = wf_tree_run(tree, &work);
        double total = (double)field->map->node_count;
        double reached = (double)field->kind->reached_count(tree);
        if (status == WF_OUT_OF_BUDGET &&
            !wf_report(&pacer, (wf_progress){wf_min(reached, total), total, NAN})) {
            return WF_INTERRUPTED;
        }
    }
    if (status != WF_OK || (field->kind->list_patches && !field->kind->list_patches(tree))) {
        return WF_NO_MEMORY;
    }
    return any_source ? WF_OK : WF_START_BLOCKED;
}

static wf_status conclude(wf_field *field, wf_status status, wf_error *error) {
    field->version = field->map->journal.version;
    field->tree->ready = status == WF_OK || status == WF_START_BLOCKED;
    return status == WF_NO_MEMORY ? wf_no_memory(error) : status;
}

/* Sets the field's scale, and gives the plan of its search. */
static wf_tree_plan plan_search(wf_field *field) {
    double max_cost = field->options.max_cost;
    wf_tree_plan plan = {.reverse = field->options.direction == WF_TO,
                         .everywhere = max_cost == INFINITY};
    wf_scale *scale = &field->scale;
    *scale = field->map->scale;
    bool exact_starts = field->options.start_costs && !field->coarse_starts;
    for (size_t i = 0; exact_starts && i < field->source_count; i++) {
        double weight = start_weight(field, i);
        plan.odd_sources |= weight != WF_ROUND(weight) || weight > WF_EXACT / 8;
        if (weight > 0) {
            scale->zero_below = wf_min(scale->zero_below, weight);
        }
    }
    plan.bound = wf_scale_bound(scale, max_cost, WF_VALUE_SLACK);
    if (plan.odd_sources) {
        double limit = max_cost * scale->per_cost * (1 + WF_VALUE_SLACK);
        plan.bound = wf_max(nextafter(limit, INFINITY), scale->zero_below);
    }
    return plan;
}

/* Leaves the search nothing to do, if it can. */
static bool take_hierarchy(wf_field *field, const wf_tree_plan *plan) {
    bool ok = wf_spread_begin(&field->spread, field->map);
    for (size_t i = 0; ok && i < field->source_count; i++) {
        ok = wf_spread_add_source(&field->spread, field->sources[i], start_weight(field, i));
    }
    if (ok) {
        wf_spread_run(&field->spread, plan->reverse, plan->bound);
    }
    return ok && wf_spread_plant(&field->spread, field->tree);
}

static wf_status compute(wf_field *field, wf_monitor monitor) {
    wf_tree_plan plan = plan_search(field);
    if (!wf_tree_begin(field->tree, field->kind, field->map, &plan) ||
        (field->options.algorithm == WF_HIERARCHY && !plan.odd_sources &&
         !take_hierarchy(field, &plan))) {
        return WF_NO_MEMORY;
    }
    return spread(field, monitor);
}

static wf_status keep_start_costs(wf_field *field, size_t count, wf_error *error) {
    if (!wf_reserve(field->start_costs, field->start_capacity, count)) {
        return wf_no_memory(error);
    }
    field->options.start_costs =
        memcpy(field->start_costs, field->options.start_costs, count * sizeof(double));
    for (size_t i = 0; !field->coarse_starts && i < count; i++) {
        if (!(field->start_costs[i] >= 0 && field->start_costs[i] <= WF_MAX_COST)) {
            return wf_fail(error, WF_INVALID, "the start cost at index %zu is not from 0 to 1e60",
                           i);
        }
    }
    return WF_OK;
}

wf_status wf_field_compute(wf_field *field, const wf_node *sources, size_t source_count,
                           const wf_field_options *options, wf_error *error) {
    field->tree->ready = false;
    field->source_count = 0;
    field->options = options ? *options : wf_field_defaults();
    if (!source_count || !(field->options.max_cost >= 0) ||
        (unsigned)field->options.direction > WF_TO) {
        return wf_fail(error, WF_INVALID,
                       "a field needs a source, a direction and a cost limit of 0 or more");
    }
    wf_status status = wf_check_current(field->map, error);
    for (size_t i = 0; status == WF_OK && i < source_count; i++) {
        status = wf_check_node(field->map, sources[i], "source", error);
    }
    if (status == WF_OK) {
        status = wf_check_tree_algorithm(field->map, field->options.algorithm, error);
    }
    if (status == WF_OK && field->options.start_costs) {
        status = keep_start_costs(field, source_count, error);
    }
    if (status != WF_OK) {
        return status;
    }
    if (!wf_reserve(field->sources, field->source_capacity, source_count)) {
        return wf_no_memory(error);
    }
    memcpy(field->sources, sources, source_count * sizeof *sources);
    field->source_count = source_count;
    return conclude(field, compute(field, field->options.monitor), error);
}

void wf_field_coarsen_starts(wf_field *field) {
    field->coarse_starts = true;
}

/* ---- Repair ---- */

static bool suspect(void *context, wf_node node) {
    wf_field *field = context;
    if (!wf_reserve(field->suspects, field->suspect_capacity, field->suspect_count + 1)) {
        return false;
    }
    field->suspects[field->suspect_count++] = node;
    return true;
}

/* Goes through the suspects, to which each node that falls adds those that may have leant on it.
 * WF_OUT_OF_BUDGET once there are more than `most`. */
static wf_status drop_unsupported(wf_field *field, size_t most) {
    wf_tree *tree = field->tree;
    for (size_t i = 0; i < field->suspect_count; i++) {
        wf_node node = field->suspects[i];
        double g = wf_tree_g(tree, node);
        if (g == INFINITY || wf_tree_confirm(tree, node, g)) {
            continue;
        }
        if (!field->kind->set(tree, node, INFINITY, WF_NO_NODE)) {
            return WF_NO_MEMORY;
        }
        wf_arcs out = wf_map_arcs(field->map, node, tree->reverse, tree->scratch);
        for (size_t k = 0; k < out.count; k++) {
            double next = wf_tree_g(tree, out.arcs[k].head);
            if (next < INFINITY && g + out.arcs[k].weight <= next &&
                !suspect(field, out.arcs[k].head)) {
                return WF_NO_MEMORY;
            }
        }
        if (field->suspect_count > most) {
            return WF_OUT_OF_BUDGET;
        }
    }
    return WF_OK;
}

/* WF_OUT_OF_BUDGET if computing afresh is less work. */
static wf_status repair(wf_field *field) {
    const wf_map *map = field->map;
    wf_tree *tree = field->tree;
    if (!tree->ready || field->scale.epoch != map->scale.epoch ||
        !wf_journal_covers(&map->journal, field->version) ||
        (wf_map_is_complete(map) && field->version != map->journal.version)) {
        return WF_OUT_OF_BUDGET;
    }
    size_t effort = field->kind->reached_count(tree) / field->kind->work_per_effort;
    size_t most = FEW_SUSPECTS + effort / EFFORT_PER_SUSPECT;
    field->suspect_count = 0;
    for (uint64_t version = field->version; version < map->journal.version; version++) {
        const wf_change *change = wf_journal_at(&map->journal, version);
        double area = wf_change_area(map, change);
        if ((double)field->suspect_count + area > (double)most) {
            return WF_OUT_OF_BUDGET;
        }
        if (!wf_for_changed_nodes(map, change, suspect, field)) {
            return WF_NO_MEMORY;
        }
    }
    wf_status status = drop_unsupported(field, most);
    for (size_t i = 0; status == WF_OK && i < field->suspect_count; i++) {
        status = wf_tree_pull(tree, field->suspects[i]) ? WF_OK : WF_NO_MEMORY;
    }
    return status == WF_OK ? spread(field, (wf_monitor){0}) : status;
}

wf_status wf_field_update(wf_field *field, wf_error *error) {
    wf_status status = field->source_count
                           ? wf_check_current(field->map, error)
                           : wf_fail(error, WF_INVALID, "the field has not been computed");
    if (status != WF_OK) {
        return status;
    }
    status = repair(field);
    return conclude(field, status == WF_OUT_OF_BUDGET ? compute(field, (wf_monitor){0}) : status,
                    error);
}
