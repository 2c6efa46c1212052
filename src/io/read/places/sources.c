/* The sources or targets of a field: the nodes under places, shapes or a mask. */
#include "io/read/places/places.h"

#include "io/nodes/nodes.h"
#include "io/read/shapes/cover.h"

typedef struct owned_sources {
    wf_sources sources;
    size_t node_capacity;
    size_t feature_capacity;
    wf_texts ids;
    wf_error *error; /* while they are gathered */
} owned_sources;

void wf_sources_free(wf_sources *sources) {
    if (sources) {
        wf_texts_free(&((owned_sources *)sources)->ids);
        wf_free(sources->nodes);
        wf_free(sources->start_costs);
        wf_free(sources->features);
        wf_free((void *)sources->ids);
        wf_free(sources);
    }
}

static wf_status add_runs(void *context, uint32_t feature, const wf_run *runs, size_t count) {
    owned_sources *owned = context;
    wf_sources *sources = &owned->sources;
    size_t total = sources->count;
    for (size_t i = 0; i < count; i++) {
        total += runs[i].end - runs[i].first;
    }
    if (total > WF_MAX_NODES) {
        return wf_fail(owned->error, WF_TOO_LARGE,
                       "the features cover more than the limit of %d nodes in all", WF_MAX_NODES);
    }
    if (!wf_reserve(sources->nodes, owned->node_capacity, total) ||
        !wf_reserve(sources->features, owned->feature_capacity, total)) {
        return wf_no_memory(owned->error);
    }
    for (const wf_run *run = runs; run < runs + count; run++) {
        for (wf_node node = run->first; node < run->end; node++) {
            sources->nodes[sources->count] = node;
            sources->features[sources->count++] = feature;
        }
    }
    return WF_OK;
}

/* Gives the sources to the caller, or frees them after a failure. */
static wf_status hand_over(owned_sources *owned, wf_status status, wf_sources **sources) {
    *sources = status ? NULL : &owned->sources;
    if (status && owned) {
        wf_sources_free(&owned->sources);
    }
    return status;
}

static wf_status new_sources(owned_sources **owned, wf_error *error) {
    *owned = wf_calloc(1, sizeof **owned);
    if (!*owned) {
        return wf_no_memory(error);
    }
    (*owned)->error = error;
    return WF_OK;
}

wf_status wf_shapes_cover(const wf_dataset *dataset, const wf_shapes *shapes, wf_sources **covered,
                          wf_error *error) {
    owned_sources *owned = NULL;
    wf_status status = new_sources(&owned, error);
    if (!status) {
        wf_cover cover = wf_cover_of(dataset, add_runs, owned, error);
        status = wf_cover_shapes(&cover, shapes);
        owned->sources.feature_count = shapes->feature_count;
        owned->sources.missed = cover.missed;
    }
    return hand_over(owned, status, covered);
}

/* ---- From a file ---- */

static wf_status add_places(wf_dataset *dataset, wf_point_records *records, const char *path,
                            owned_sources *owned, bool *by_id) {
    wf_sources *sources = &owned->sources;
    sources->count = records->count;
    sources->nodes = wf_allocate(records->count, sizeof *sources->nodes);
    sources->features = wf_allocate(records->count, sizeof *sources->features);
    if (!sources->nodes || !sources->features) {
        return wf_no_memory(owned->error);
    }
    for (uint32_t i = 0; i < records->count; i++) {
        sources->features[i] = i;
    }
    wf_located found = {.nodes = sources->nodes};
    wf_status status =
        wf_locate_records(dataset, records, WF_STRAY_IS_REFUSED, &found, owned->error);
    if (!status) {
        wf_note_moves(dataset, path, found.moved, records->count);
    }
    wf_free(found.moved);
    *by_id = found.by_id;
    return status;
}

static wf_status add_start_costs(const wf_point_records *records, owned_sources *owned) {
    wf_sources *sources = &owned->sources;
    bool any = false;
    for (size_t i = 0; i < records->count; i++) {
        any |= records->weights[i] != 0;
    }
    if (!any) {
        return WF_OK;
    }
    sources->start_costs = wf_allocate(sources->count, sizeof *sources->start_costs);
    for (size_t i = 0; sources->start_costs && i < sources->count; i++) {
        sources->start_costs[i] = records->weights[sources->features[i]];
    }
    return sources->start_costs ? WF_OK : wf_no_memory(owned->error);
}

/* A layer is clipped to a grid, but each row of a table must be on it. */
static wf_status add_records(wf_dataset *dataset, wf_point_records *records, const char *path,
                             owned_sources *owned) {
    wf_sources *sources = &owned->sources;
    bool by_id = false;
    if (records->only_points && !(records->features && wf_has_cells(dataset))) {
        WF_TRY(add_places(dataset, records, path, owned, &by_id));
    } else {
        wf_cover cover = wf_cover_of(dataset, add_runs, owned, owned->error);
        WF_TRY(wf_cover_records(dataset, &cover, records, path));
        sources->missed = cover.missed;
    }
    sources->feature_count = records->count;
    sources->ids = wf_allocate(records->count, sizeof *sources->ids);
    if (!sources->ids) {
        return wf_no_memory(owned->error);
    }
    owned->ids = records->ids;
    records->ids = (wf_texts){0};
    wf_places named = {records->count, sources->nodes, .ids = sources->ids};
    WF_TRY(wf_name_places(dataset, &named, &owned->ids, by_id, owned->error));
    wf_note(dataset, "sources' columns", "%s", records->columns.text);
    return add_start_costs(records, owned);
}

/* The marked cells are one feature. A small mark of a finer mask is not lost between centres. */
static wf_status add_mask(wf_dataset *dataset, wf_loading *loading, owned_sources *owned) {
    WF_TRY(wf_read_mask(dataset, loading, WF_RESAMPLE_MOST));
    const uint8_t *marks = loading->cells.data;
    size_t count = wf_map_describe(dataset->map).node_count;
    for (wf_node node = 0; node < count; node++) {
        if (marks[node]) {
            WF_TRY(add_runs(owned, 0, &(wf_run){node, node + 1}, 1));
        }
    }
    owned->sources.feature_count = 1;
    return owned->sources.count ? WF_OK
                                : wf_fail(owned->error, WF_INVALID, "the mask marks no cell");
}

static wf_status read_sources(wf_dataset *dataset, const char *path, owned_sources *owned) {
    wf_loading loading;
    wf_point_records records = {0};
    bool is_mask = false;
    wf_status status = wf_open_places_or_mask(dataset, path, &loading, &is_mask, owned->error);
    if (!status && !is_mask) {
        status = wf_read_point_records(dataset, &loading.source, WF_RECORDS_SOURCES, &records,
                                       owned->error);
    }
    if (!status) {
        status = is_mask ? add_mask(dataset, &loading, owned)
                         : add_records(dataset, &records, path, owned);
    }
    wf_point_records_free(&records);
    wf_loading_free(&loading);
    wf_dataset_free(loading.dataset);
    return status;
}

wf_status wf_sources_read(wf_dataset *dataset, const char *path, wf_sources **sources,
                          wf_error *error) {
    owned_sources *owned = NULL;
    wf_status status = new_sources(&owned, error);
    if (!status) {
        status = read_sources(dataset, path, owned);
    }
    return wf_name_file(hand_over(owned, status, sources), path, error);
}
