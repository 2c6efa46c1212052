/* Status names and error messages. */
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *wf_status_name(wf_status status) {
    static const char *const names[] = {
        [WF_OK] = "ok",
        [WF_PARTIAL] = "partial",
        [WF_NO_PATH] = "no_path",
        [WF_START_BLOCKED] = "start_blocked",
        [WF_GOAL_BLOCKED] = "goal_blocked",
        [WF_OUT_OF_BUDGET] = "out_of_budget",
        [WF_INFEASIBLE] = "infeasible",
        [WF_INTERRUPTED] = "interrupted",
        [WF_INVALID] = "invalid",
        [WF_UNSUPPORTED] = "unsupported",
        [WF_TOO_LARGE] = "too_large",
        [WF_NO_MEMORY] = "no_memory",
        [WF_IO_ERROR] = "io_error",
    };
    return (size_t)status < sizeof names / sizeof *names ? names[status] : "unknown";
}

void wf_explain(wf_error *error, const char *format, ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(error->text, sizeof error->text, format, arguments);
        va_end(arguments);
    }
}

void wf_explain_more(wf_error *error, const char *format, ...) {
    if (error) {
        size_t used = strlen(error->text);
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(error->text + used, sizeof error->text - used, format, arguments);
        va_end(arguments);
    }
}
