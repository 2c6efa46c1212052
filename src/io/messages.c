/* Naming the file and the place in an error. */
#include "io/messages.h"

#include "base/platform/io/paths.h"

#include <string.h>

void wf_name_place(const char *kind, size_t number, wf_error *error) {
    if (error && number) {
        wf_error cause = *error;
        wf_explain(error, "%s %zu: %s", kind, number, cause.text);
    }
}

wf_status wf_name_file(wf_status status, const char *path, wf_error *error) {
    if (!error || !path || !wf_failed(status)) {
        return status;
    }
    wf_error cause = *error;
    const char *name = strcmp(path, "-") ? path : "standard input";
    const char *base = wf_base_name(name);
    bool fits = strlen(name) + strlen(cause.text) + sizeof ": " <= sizeof cause.text;
    if (fits || base == name) {
        wf_explain(error, "%s: %s", name, cause.text);
    } else {
        wf_explain(error, ".../%s: %s", base, cause.text);
    }
    return status;
}

wf_status wf_missing_library(const char *what, const char *package, wf_error *error) {
    return wf_fail(error, WF_UNSUPPORTED,
                   "this build has no support for %s; install %s and build Wayfield again", what,
                   package);
}
