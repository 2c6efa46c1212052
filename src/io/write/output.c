/* Output files, which take the place of old ones only when they are whole and never of an input. */
#include "io/write/output.h"

#include "base/memory.h"
#include "base/platform/io/replacement.h"

#include <string.h>

struct wf_output {
    wf_replacement file;
    char *path;   /* as given */
    char *target; /* with links followed */
};

wf_status wf_name_output(wf_status status, const char *path, wf_error *error) {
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
    return wf_name_output(status, path, error);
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
    wf_name_output(status, output->path, error);
    wf_output_discard(output);
    return status;
}

wf_status wf_output_commit(wf_output *output, wf_error *error) {
    return wf_end_output(output, WF_OK, error);
}

wf_status wf_check_place(const wf_dataset *dataset, const char *path, wf_error *error) {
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
