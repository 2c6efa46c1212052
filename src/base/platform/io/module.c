/* dlopen searches the run path of the object that calls it. This file is therefore compiled into
 * the library for files, which is installed beside the modules, and never into the core. */
#include "base/platform/io/module.h"

#include "base/error.h"

#include <dlfcn.h>
#include <string.h>

const void *wf_load_module(const wf_module *module, wf_error *error) {
    void *handle = dlopen(module->file, RTLD_LAZY | RTLD_NODELETE);
    if (!handle) {
        wf_explain(error, "%s and Wayfield's module for it: %s", module->need,
                   dlerror()); /* NOLINT(concurrency-mt-unsafe): it is per thread */
        return NULL;
    }
    const char *const *table = dlsym(handle, module->symbol);
    dlclose(handle);
    if (!table || strcmp(table[0], WF_VERSION) != 0) {
        wf_explain(error, "%s is of another version of Wayfield", module->file);
        return NULL;
    }
    return table;
}
