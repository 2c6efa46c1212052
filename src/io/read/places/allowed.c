/* Allowed land: where barns may stand, from candidate points, from shapes or from a mask. The
 * result is the caller's to release with free. */
#include "io/read/places/places.h"

#include <math.h>
#include <string.h>

/* A point set may have gained nodes by now. */
static wf_status new_mask(const wf_dataset *dataset, uint8_t **mask, wf_error *error) {
    *mask = calloc(wf_map_describe(dataset->map).node_count, 1);
    return *mask ? WF_OK : wf_no_memory(error);
}

static wf_status mask_of_places(wf_dataset *dataset, const wf_places *places, uint8_t **mask,
                                wf_error *error) {
    WF_TRY(new_mask(dataset, mask, error));
    size_t walled = 0;
    for (size_t i = 0; i < places->count; i++) {
        (*mask)[places->nodes[i]] = 1;
        walled += isinf(wf_map_cost(dataset->map, places->nodes[i])) != 0;
    }
    if (walled > 0) {
        wf_note_reading(dataset, "candidates on walls are left out: %zu of %zu", walled,
                        places->count);
    }
    return WF_OK;
}

static wf_status mask_of_points(wf_dataset *dataset, wf_point_records *records, uint8_t **mask,
                                wf_error *error) {
    wf_places *places = NULL;
    wf_status status = wf_make_barns(dataset, records, &places, error);
    if (!status) {
        status = mask_of_places(dataset, places, mask, error);
    }
    wf_places_free(places);
    return status;
}

static wf_status allow_runs(void *mask, uint32_t feature, const wf_run *runs, size_t count) {
    (void)feature;
    for (const wf_run *run = runs; run < runs + count; run++) {
        memset((uint8_t *)mask + run->first, 1, run->end - run->first);
    }
    return WF_OK;
}

static wf_status mask_of_shapes(wf_dataset *dataset, const wf_point_records *records,
                                const char *path, uint8_t **mask, wf_error *error) {
    WF_TRY(new_mask(dataset, mask, error));
    wf_cover cover = wf_cover_of(dataset, allow_runs, *mask, error);
    return wf_cover_records(dataset, &cover, records, path);
}

static wf_status mask_of_records(wf_dataset *dataset, wf_source *source, uint8_t **mask,
                                 wf_error *error) {
    const char *path = source->path;
    wf_point_records records = {0};
    wf_status status = wf_read_point_records(dataset, source, WF_RECORDS_AREAS, &records, error);
    if (!status) {
        status = records.only_points ? mask_of_points(dataset, &records, mask, error)
                                     : mask_of_shapes(dataset, &records, path, mask, error);
    }
    wf_point_records_free(&records);
    return status;
}

static wf_status read_allowed(wf_dataset *dataset, const char *path, wf_loading *loading,
                              uint8_t **mask, wf_error *error) {
    bool is_mask = false;
    WF_TRY(wf_open_places_or_mask(dataset, path, loading, &is_mask, error));
    if (!is_mask) {
        return mask_of_records(dataset, &loading->source, mask, error);
    }
    WF_TRY(wf_read_mask(dataset, loading, WF_RESAMPLE_NEAREST));
    WF_TRY(new_mask(dataset, mask, error));
    memcpy(*mask, loading->cells.data, wf_map_describe(dataset->map).node_count);
    return WF_OK;
}

wf_status wf_allowed_read(wf_dataset *dataset, const char *path, uint8_t **mask, wf_error *error) {
    *mask = NULL;
    wf_loading loading;
    wf_status status = read_allowed(dataset, path, &loading, mask, error);
    wf_loading_free(&loading);
    wf_dataset_free(loading.dataset);
    if (status) {
        free(*mask);
        *mask = NULL;
    }
    return wf_name_file(status, path, error);
}
