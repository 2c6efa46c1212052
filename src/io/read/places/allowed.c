/* Allowed land: where barns may stand, from candidate points, from shapes or from a mask, and on
 * what terms. */
#include "io/read/places/places.h"

#include "io/nodes/nodes.h"

#include <math.h>
#include <string.h>

typedef struct owned_candidates {
    wf_candidates candidates;
    wf_places *points; /* behind the ids */
} owned_candidates;

typedef struct allowing {
    wf_dataset *dataset;
    wf_error *error;
    owned_candidates *owned;
    wf_point_records records;
    uint32_t *holders; /* for each allowed node, the record that counts; NULL if none matters */
    bool onto_nodes;   /* a point set gains none */
    bool contested;    /* some node has candidates whose terms differ */
} allowing;

/* The mask is from the C library, since wf_allowed_read hands it over. */
void wf_candidates_free(wf_candidates *candidates) {
    if (candidates) {
        wf_places_free(((owned_candidates *)candidates)->points);
        free(candidates->allowed);
        wf_free(candidates->capacities);
        wf_free(candidates->opening_costs);
        wf_free(candidates->named_nodes);
        wf_free((void *)candidates->ids);
        wf_free(candidates);
    }
}

static size_t node_count_of(const allowing *land) {
    return wf_map_describe(land->dataset->map).node_count;
}

static bool has_terms(const wf_point_records *records) {
    return records->capacities.values || records->opening_costs.values;
}

/* A point set may have gained nodes by now. */
static wf_status new_mask(allowing *land, bool with_holders) {
    uint8_t *mask = calloc(node_count_of(land), 1);
    land->owned->candidates.allowed = mask;
    if (with_holders) {
        land->holders = wf_allocate_sparse(node_count_of(land), sizeof *land->holders);
    }
    return mask && (land->holders || !with_holders) ? WF_OK : wf_no_memory(land->error);
}

/* ---- Candidates that share a node ---- */

/* A blank stands for an option, and so compares with no number. */
static bool is_at_least(const double *values, uint32_t high, uint32_t low) {
    return !values || values[high] >= values[low] || (isnan(values[high]) && isnan(values[low]));
}

static bool is_no_worse(const wf_point_records *records, uint32_t one, uint32_t other) {
    return is_at_least(records->capacities.values, one, other) &&
           is_at_least(records->opening_costs.values, other, one);
}

/* Features in memory are counted from 1. */
static wf_status refuse_rivals(const allowing *land, wf_node node, uint32_t later) {
    const size_t *lines = land->records.lines;
    uint32_t earlier = land->holders[node];
    wf_point_buffer buffer;
    return wf_fail(land->error, WF_INVALID,
                   "%s %zu and %zu are both at %s, which has room for one new barn, and neither is "
                   "as good as the other in both capacity and opening cost; remove one, or fill in "
                   "their blanks",
                   lines && !land->records.features ? "lines" : "features",
                   lines ? lines[earlier] : (size_t)earlier + 1,
                   lines ? lines[later] : (size_t)later + 1,
                   wf_point_text(land->dataset, node, &buffer));
}

static wf_status allow_node(allowing *land, wf_node node, uint32_t record) {
    uint8_t *allowed = &land->owned->candidates.allowed[node];
    if (!*allowed) {
        *allowed = 1;
        land->holders[node] = record;
        return WF_OK;
    }
    bool stays = is_no_worse(&land->records, land->holders[node], record);
    bool may_replace = is_no_worse(&land->records, record, land->holders[node]);
    if (!stays && !may_replace) {
        return refuse_rivals(land, node, record);
    }
    land->contested |= stays != may_replace;
    land->holders[node] = stays ? land->holders[node] : record;
    return WF_OK;
}

/* ---- Terms and names ---- */

static wf_status spread_term(const allowing *land, const double *values, double **terms) {
    size_t count = node_count_of(land);
    if (!values) {
        return WF_OK;
    }
    *terms = wf_allocate(count, sizeof **terms);
    for (size_t node = 0; *terms && node < count; node++) {
        (*terms)[node] = land->owned->candidates.allowed[node] ? values[land->holders[node]] : NAN;
    }
    return *terms ? WF_OK : wf_no_memory(land->error);
}

static wf_status spread_terms(const allowing *land) {
    wf_candidates *made = &land->owned->candidates;
    if (land->contested) {
        wf_note_reading(land->dataset, "of candidates in one place, the larger or cheaper counts");
    }
    WF_TRY(spread_term(land, land->records.capacities.values, &made->capacities));
    return spread_term(land, land->records.opening_costs.values, &made->opening_costs);
}

static wf_status list_names(const allowing *land, const char *const *ids, size_t most) {
    wf_candidates *made = &land->owned->candidates;
    made->named_nodes = wf_allocate(most, sizeof *made->named_nodes);
    made->ids = wf_allocate(most, sizeof *made->ids);
    if (!made->named_nodes || !made->ids) {
        return wf_no_memory(land->error);
    }
    size_t count = node_count_of(land);
    for (wf_node node = 0; node < count; node++) {
        if (made->allowed[node]) {
            made->named_nodes[made->named_count] = node;
            made->ids[made->named_count++] = ids[land->holders[node]];
        }
    }
    return WF_OK;
}

/* Gives the candidates to the caller, or frees them after a failure. */
static wf_status hand_over(allowing *land, wf_status status, wf_candidates **candidates) {
    wf_free(land->holders);
    if (status) {
        wf_candidates_free(&land->owned->candidates);
    } else {
        *candidates = &land->owned->candidates;
    }
    return status;
}

/* ---- Features in memory ---- */

static wf_status gather(allowing *land, const wf_sources *covered) {
    WF_TRY(new_mask(land, true));
    for (size_t i = 0; i < covered->count; i++) {
        if (covered->nodes[i] >= node_count_of(land)) {
            return wf_fail(land->error, WF_INVALID, "node %u is not on the map", covered->nodes[i]);
        }
        WF_TRY(allow_node(land, covered->nodes[i],
                          covered->features ? covered->features[i] : (uint32_t)i));
    }
    WF_TRY(covered->ids ? list_names(land, covered->ids, covered->count) : WF_OK);
    return spread_terms(land);
}

wf_status wf_candidates_gather(wf_dataset *dataset, const wf_sources *covered,
                               const double *capacities, const double *opening_costs,
                               wf_candidates **candidates, wf_error *error) {
    *candidates = NULL;
    allowing land = {.dataset = dataset, .error = error, .owned = wf_calloc(1, sizeof *land.owned)};
    if (!land.owned) {
        return wf_no_memory(error);
    }
    land.records.capacities.values = (double *)capacities;
    land.records.opening_costs.values = (double *)opening_costs;
    return hand_over(&land, gather(&land, covered), candidates);
}

/* ---- Files ---- */

static wf_status allow_points(allowing *land, const char *path) {
    WF_TRY(wf_make_barns(land->dataset, &land->records, land->onto_nodes, &land->owned->points,
                         land->error));
    WF_TRY(new_mask(land, true));
    const wf_places *points = land->owned->points;
    wf_note_moves(land->dataset, path, points->moved, points->count);
    size_t walled = 0;
    for (uint32_t i = 0; i < points->count; i++) {
        WF_TRY(allow_node(land, points->nodes[i], i));
        walled += isinf(wf_map_cost(land->dataset->map, points->nodes[i])) != 0;
    }
    if (walled > 0) {
        wf_note_reading(land->dataset, "candidates on walls are left out: %zu of %zu", walled,
                        points->count);
    }
    return points->named ? list_names(land, points->ids, points->count) : WF_OK;
}

static wf_status allow_runs(void *context, uint32_t feature, const wf_run *runs, size_t count) {
    allowing *land = context;
    for (const wf_run *run = runs; run < runs + count; run++) {
        for (wf_node node = run->first; land->holders && node < run->end; node++) {
            WF_TRY(allow_node(land, node, feature));
        }
        memset(land->owned->candidates.allowed + run->first, 1, run->end - run->first);
    }
    return WF_OK;
}

static wf_status allow_shapes(allowing *land, const char *path) {
    WF_TRY(new_mask(land, has_terms(&land->records)));
    wf_cover cover = wf_cover_of(land->dataset, allow_runs, land, land->error);
    return wf_cover_records(land->dataset, &cover, &land->records, path);
}

static wf_status allow_records(allowing *land, wf_source *source, wf_records_use use) {
    const char *path = source->path;
    wf_point_records *records = &land->records;
    WF_TRY(wf_read_point_records(land->dataset, source, use, records, land->error));
    WF_TRY(records->only_points ? allow_points(land, path) : allow_shapes(land, path));
    return spread_terms(land);
}

static wf_status allow(allowing *land, const char *path, wf_records_use use, wf_loading *loading) {
    bool is_mask = false;
    WF_TRY(wf_open_places_or_mask(land->dataset, path, loading, &is_mask, land->error));
    if (!is_mask) {
        return allow_records(land, &loading->source, use);
    }
    WF_TRY(wf_read_mask(land->dataset, loading, WF_RESAMPLE_NEAREST));
    WF_TRY(new_mask(land, false));
    memcpy(land->owned->candidates.allowed, loading->cells.data, node_count_of(land));
    return WF_OK;
}

static wf_status read_candidates(wf_dataset *dataset, const char *path, wf_records_use use,
                                 bool onto_nodes, wf_candidates **candidates, wf_error *error) {
    *candidates = NULL;
    allowing land = {.dataset = dataset, .error = error, .owned = wf_calloc(1, sizeof *land.owned)};
    if (!land.owned) {
        return wf_name_file(wf_no_memory(error), path, error);
    }
    land.onto_nodes = onto_nodes;
    wf_loading loading;
    wf_status status = allow(&land, path, use, &loading);
    wf_loading_free(&loading);
    wf_dataset_free(loading.dataset);
    wf_point_records_free(&land.records);
    return wf_name_file(hand_over(&land, status, candidates), path, error);
}

wf_status wf_candidates_read(wf_dataset *dataset, const char *path, wf_candidates **candidates,
                             wf_error *error) {
    return read_candidates(dataset, path, WF_RECORDS_CANDIDATES, false, candidates, error);
}

wf_status wf_candidates_read_onto_nodes(wf_dataset *dataset, const char *path,
                                        wf_candidates **candidates, wf_error *error) {
    return read_candidates(dataset, path, WF_RECORDS_CANDIDATES, true, candidates, error);
}

wf_status wf_allowed_read(wf_dataset *dataset, const char *path, uint8_t **mask, wf_error *error) {
    *mask = NULL;
    wf_candidates *candidates = NULL;
    wf_status status = read_candidates(dataset, path, WF_RECORDS_AREAS, false, &candidates, error);
    if (candidates) {
        *mask = candidates->allowed;
        candidates->allowed = NULL;
        wf_candidates_free(candidates);
    }
    return status;
}
