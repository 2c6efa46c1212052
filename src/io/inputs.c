/* The files that were read through a dataset, which no output may replace. */
#include "io/dataset.h"

#include "base/memory.h"
#include "io/read/gis_files.h"

#include <string.h>

bool wf_is_input(const wf_dataset *dataset, wf_file_identity file) {
    for (size_t i = 0; i < dataset->input_count; i++) {
        if (wf_same_file(dataset->inputs[i], file)) {
            return true;
        }
    }
    return false;
}

static wf_status add_input(wf_dataset *dataset, wf_file_identity file, wf_error *error) {
    if (!wf_is_input(dataset, file)) {
        if (!wf_reserve(dataset->inputs, dataset->input_capacity, dataset->input_count + 1)) {
            return wf_no_memory(error);
        }
        dataset->inputs[dataset->input_count++] = file;
    }
    return WF_OK;
}

wf_status wf_note_input(wf_dataset *dataset, const char *path, wf_error *error) {
    wf_file_info file =
        strcmp(path, "-") ? wf_path_info(path) : wf_file_describe(wf_standard_input());
    return file.kind == WF_FILE_REGULAR ? add_input(dataset, file.identity, error) : WF_OK;
}

wf_status wf_note_inputs_of(wf_dataset *dataset, const wf_dataset *other, wf_error *error) {
    for (size_t i = 0; i < other->input_count; i++) {
        WF_TRY(add_input(dataset, other->inputs[i], error));
    }
    return WF_OK;
}

/* GDAL reads such a file by itself. Its 0 keeps it from being taken for a whole text. */
static bool is_binary_gis(const wf_source *source) {
    return strlen(source->bytes) < source->size && wf_gis_kind_of(source) != WF_NOT_GIS;
}

/* A PBF is read block by block, since it may be larger than the memory. */
static bool start_will_do(const wf_source *source) {
    return is_binary_gis(source) || wf_source_is_pbf(source);
}

wf_status wf_open_input(wf_dataset *dataset, const char *path, wf_source *source, wf_error *error) {
    WF_TRY(wf_source_open(source, path, start_will_do, error));
    source->choices = dataset->choices;
    return wf_note_input(dataset, path, error);
}

wf_status wf_open_named_input(wf_dataset *dataset, const wf_source *naming, const char *name,
                              char **path, wf_source *source, wf_error *error) {
    *source = (wf_source){0};
    *path = wf_path_beside(naming->path, name);
    if (!*path) {
        return wf_no_memory(error);
    }
    wf_file_info file = wf_path_info(*path);
    if (wf_file_exists(file) && file.kind != WF_FILE_REGULAR) {
        return wf_fail(error, WF_INVALID, "not a regular file");
    }
    return wf_open_input(dataset, *path, source, error);
}
