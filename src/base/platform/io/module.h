/* Modules: shared objects that are loaded on demand, so that only the runs that need a large
 * library pay for loading it. Each exports one table, whose first member is its WF_VERSION. */
#ifndef WF_BASE_PLATFORM_IO_MODULE_H
#define WF_BASE_PLATFORM_IO_MODULE_H

#include <wayfield/base.h>

typedef struct wf_module {
    const char *file;   /* without a folder */
    const char *symbol; /* of the table */
    const char *need;   /* opens the message if it cannot be loaded: "Pictures need Cairo" */
} wf_module;

/* The module's table, which stays loaded. NULL, with an explanation that suits WF_UNSUPPORTED, if
 * the module is missing or of another version. Any thread may call it. */
const void *wf_load_module(const wf_module *module, wf_error *error);

#endif
