/* Paths whose folders are separated by slashes. */
#include "base/platform/io/paths.h"

#include "base/memory.h"

#include <string.h>

const char *wf_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *wf_path_beside(const char *path, const char *name) {
    if (*name == '/') {
        return wf_copy_text(name);
    }
    size_t folder_length = (size_t)(wf_base_name(path) - path);
    if (folder_length == 0 && strcmp(name, "-") == 0) {
        return wf_copy_text("./-");
    }
    return wf_join(path, folder_length, name);
}
