/* The files that were read through a dataset, which no output may replace. */
#include "io/dataset.h"

#include "base/memory.h"
#include "io/read/gis_files.h"

#include <string.h>

wf_inputs *wf_inputs_create(void) {
    wf_inputs *inputs = wf_calloc(1, sizeof *inputs);
    if (inputs) {
        wf_mutex_init(&inputs->lock);
    }
    return inputs;
}

void wf_inputs_free(wf_inputs *inputs) {
    if (inputs) {
        wf_mutex_destroy(&inputs->lock);
        wf_free(inputs->files);
        wf_free(inputs);
    }
}

/* The caller holds the lock. */
static bool holds(const wf_inputs *inputs, wf_file_identity file) {
    for (size_t i = 0; i < inputs->count; i++) {
        if (wf_same_file(inputs->files[i], file)) {
            return true;
        }
    }
    return false;
}

bool wf_is_input(const wf_dataset *dataset, wf_file_identity file) {
    wf_mutex_lock(&dataset->inputs->lock);
    bool held = holds(dataset->inputs, file);
    wf_mutex_unlock(&dataset->inputs->lock);
    return held;
}

static wf_status add_input(wf_dataset *dataset, wf_file_identity file, wf_error *error) {
    wf_inputs *inputs = dataset->inputs;
    wf_mutex_lock(&inputs->lock);
    bool held = holds(inputs, file);
    if (!held && wf_reserve(inputs->files, inputs->capacity, inputs->count + 1)) {
        inputs->files[inputs->count++] = file;
        held = true;
    }
    wf_mutex_unlock(&inputs->lock);
    return held ? WF_OK : wf_no_memory(error);
}

wf_status wf_note_input(wf_dataset *dataset, const char *path, wf_error *error) {
    wf_file_info file =
        strcmp(path, "-") ? wf_path_info(path) : wf_file_describe(wf_standard_input());
    return file.kind == WF_FILE_REGULAR ? add_input(dataset, file.identity, error) : WF_OK;
}

wf_status wf_note_inputs_of(wf_dataset *dataset, const wf_dataset *other, wf_error *error) {
    assert(dataset->inputs != other->inputs);
    wf_status status = WF_OK;
    wf_mutex_lock(&other->inputs->lock);
    for (size_t i = 0; !status && i < other->inputs->count; i++) {
        status = add_input(dataset, other->inputs->files[i], error);
    }
    wf_mutex_unlock(&other->inputs->lock);
    return status;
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
