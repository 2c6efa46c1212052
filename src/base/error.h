/* Filling in a wf_error. */
#ifndef WF_BASE_ERROR_H
#define WF_BASE_ERROR_H

#include <wayfield/base.h>

/* Writes the message, if there is a wf_error to take it. */
__attribute__((format(printf, 2, 3))) void wf_explain(wf_error *error, const char *format, ...);

/* Adds to the end of the message. */
__attribute__((format(printf, 2, 3))) void wf_explain_more(wf_error *error, const char *format,
                                                           ...);

/* Explains, and has the value `status`. */
#define wf_fail(error, status, ...) (wf_explain(error, __VA_ARGS__), (status))

/* Returns from the calling function, with the status of `call`, unless that is WF_OK. It suits a
 * function that holds nothing to release. */
#define WF_TRY(call)                                                                               \
    do {                                                                                           \
        wf_status tried_ = (call);                                                                 \
        if (tried_ != WF_OK) {                                                                     \
            return tried_;                                                                         \
        }                                                                                          \
    } while (0)

static inline wf_status wf_no_memory(wf_error *error) {
    return wf_fail(error, WF_NO_MEMORY, "out of memory");
}

#endif
