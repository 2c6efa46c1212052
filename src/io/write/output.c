/* Output files, which take the place of old ones only when they are whole and never of an input. */
#include "io/write/output.h"

#include "base/memory.h"
#include "base/platform/io/replacement.h"
#include "io/gis.h"

#include <string.h>

struct wf_output {
    wf_replacement file;
    char *path;   /* as given */
    char *target; /* with links followed */
};

/* As an output, "-" is a name like any other. */
static wf_status name_output(wf_status status, const char *path, wf_error *error) {
    return wf_name_file(status, strcmp(path, "-") ? path : "./-", error);
}

/* Describes what has the name so far, and refuses it if it may not be replaced. */
static wf_status check_old_file(const wf_dataset *dataset, const char *path, wf_file_info *old,
                                wf_error *error) {
    *old = wf_path_info(path);
    if (!wf_file_exists(*old)) {
        return old->kind == WF_FILE_ABSENT && *path ? WF_OK : wf_system_error(error);
    }
    if (dataset && wf_is_input(dataset, old->identity)) {
        return wf_fail(error, WF_INVALID, "is an input of this run; choose another name");
    }
    if (old->kind == WF_FILE_FOLDER) {
        return wf_fail(error, WF_IO_ERROR, "is a folder");
    }
    return wf_may_write(path) ? WF_OK : wf_system_error(error);
}

/* A link stays, and the file that it leads to is replaced. */
static const char *target_of(const char *path, wf_file_info old, wf_path_buffer *real) {
    return old.kind == WF_FILE_REGULAR && wf_real_path(path, real) ? real->text : path;
}

static wf_status open_stream(const wf_dataset *dataset, const char *path, wf_output *output,
                             wf_error *error) {
    wf_file_info old;
    WF_TRY(check_old_file(dataset, path, &old, error));
    wf_path_buffer real;
    output->path = wf_copy_text(path);
    output->target = wf_copy_text(target_of(path, old, &real));
    if (!output->path || !output->target) {
        return wf_no_memory(error);
    }
    return wf_replacement_open(&output->file, output->target, old) ? WF_OK : wf_system_error(error);
}

wf_status wf_output_open(const wf_dataset *dataset, const char *path, wf_output **output,
                         wf_error *error) {
    *output = wf_calloc(1, sizeof **output);
    wf_status status = *output ? open_stream(dataset, path, *output, error) : wf_no_memory(error);
    if (status) {
        wf_output_discard(*output);
        *output = NULL;
    }
    return name_output(status, path, error);
}

FILE *wf_output_stream(const wf_output *output) {
    return output->file.stream;
}

void wf_output_discard(wf_output *output) {
    if (output) {
        wf_replacement_release(&output->file);
        wf_free(output->path);
        wf_free(output->target);
        wf_free(output);
    }
}

wf_status wf_end_output(wf_output *output, wf_status status, wf_error *error) {
    if (!status && !wf_replacement_commit(&output->file)) {
        status = wf_system_error(error);
    }
    name_output(status, output->path, error);
    wf_output_discard(output);
    return status;
}

wf_status wf_output_commit(wf_output *output, wf_error *error) {
    return wf_end_output(output, WF_OK, error);
}

/* ---- Formats by ending ---- */

static wf_status find_ending(const wf_dataset *dataset, const char *path, wf_output_kind kind,
                             wf_ending *ending, wf_error *error) {
    bool grid = wf_map_describe(dataset->map).kind == WF_GRID;
    bool placed = grid || wf_graph_positions(dataset->map);
    const char *wanted = placed ? ".csv or .geojson" : ".csv, as the nodes have no coordinates";
    if (kind == WF_OUTPUT_RASTER) {
        wanted = grid ? ".npy, .csv or .tif" : ".npy or .csv";
    }
    const wf_gdal *gdal = NULL;
    if (wf_ends_with(path, ".csv")) {
        *ending = WF_CSV;
    } else if (kind == WF_OUTPUT_RASTER && wf_ends_with(path, ".npy")) {
        *ending = WF_NPY;
    } else if (kind == WF_OUTPUT_RASTER && grid &&
               (wf_ends_with(path, ".tif") || wf_ends_with(path, ".tiff"))) {
        *ending = WF_GEOTIFF;
        return wf_load_gdal(&gdal, error);
    } else if (kind == WF_OUTPUT_FEATURES && placed &&
               (wf_ends_with(path, ".geojson") || wf_ends_with(path, ".json"))) {
        *ending = WF_GEOJSON;
    } else {
        return wf_fail(error, WF_INVALID, "the name must end in %s", wanted);
    }
    return WF_OK;
}

wf_status wf_begin_output(const wf_dataset *dataset, const char *path, wf_output_kind kind,
                          wf_ending *ending, wf_output **output, wf_error *error) {
    wf_status status = name_output(find_ending(dataset, path, kind, ending, error), path, error);
    return status ? status : wf_output_open(dataset, path, output, error);
}

static wf_status check_place(const wf_dataset *dataset, const char *path, wf_error *error) {
    wf_file_info old;
    WF_TRY(check_old_file(dataset, path, &old, error));
    if (old.kind == WF_FILE_SPECIAL) {
        return WF_OK;
    }
    wf_path_buffer real;
    char *folder = wf_path_beside(target_of(path, old, &real), ".");
    if (!folder) {
        return wf_no_memory(error);
    }
    wf_status status = wf_may_create_in(folder) ? WF_OK : wf_system_error(error);
    wf_free(folder);
    return status;
}

wf_status wf_output_check(const wf_dataset *dataset, const char *path, wf_output_kind kind,
                          wf_error *error) {
    wf_ending ending = WF_CSV;
    if (kind != WF_OUTPUT_ANY) {
        WF_TRY(name_output(find_ending(dataset, path, kind, &ending, error), path, error));
    }
    return name_output(check_place(dataset, path, error), path, error);
}
