/* Removing the files that belong to the old file under an output's name. */
#include "io/write/output.h"

#include "base/memory.h"

#include <string.h>

/* Takes over `path`, which is NULL without memory. */
static wf_status remove_file(const wf_dataset *dataset, char *path, wf_error *error) {
    if (!path) {
        return wf_no_memory(error);
    }
    wf_file_info file = wf_path_info(path);
    bool stale = file.kind == WF_FILE_REGULAR && !wf_is_input(dataset, file.identity);
    wf_status status = WF_OK;
    if (stale && !wf_remove_file(path)) {
        status = wf_name_file(wf_system_error(error), path, error);
    }
    wf_free(path);
    return status;
}

static wf_status remove_by_name(const wf_dataset *dataset, const char *path,
                                const wf_sidecar *sidecars, size_t count, wf_error *error) {
    for (const wf_sidecar *each = sidecars; each < sidecars + count; each++) {
        char *name = each->instead ? wf_path_with_ending(path, each->ending)
                                   : wf_join(path, strlen(path), each->ending);
        WF_TRY(remove_file(dataset, name, error));
    }
    return WF_OK;
}

/* Through a link, the file has two names. */
wf_status wf_remove_sidecars(const wf_dataset *dataset, const char *path,
                             const wf_sidecar *sidecars, size_t count, wf_error *error) {
    WF_TRY(remove_by_name(dataset, path, sidecars, count, error));
    wf_path_buffer target;
    if (!wf_real_path(path, &target)) {
        return WF_OK;
    }
    return remove_by_name(dataset, target.text, sidecars, count, error);
}
