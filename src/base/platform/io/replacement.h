/* A new file that takes the place of an old one in one step, and only when it is whole. After a
 * failure, wf_system_error tells the cause. */
#ifndef WF_BASE_PLATFORM_IO_REPLACEMENT_H
#define WF_BASE_PLATFORM_IO_REPLACEMENT_H

#include "base/platform/io/files.h"

/* Start from {0}. */
typedef struct wf_replacement {
    FILE *stream;
    const char *target; /* NULL when writing in place */
    char *temporary;    /* the new file's name, once it has one */
} wf_replacement;

/* Opens the stream. `target` is no link and must outlast the replacement, and `old` describes it.
 * An old file passes on its permissions, and a device or a pipe is written in place. */
bool wf_replacement_open(wf_replacement *file, const char *target, wf_file_info old);

/* Closes the stream and, if every write succeeded, puts the file in place. */
bool wf_replacement_commit(wf_replacement *file);

/* Call it in any case. It removes a file that has not been put in place. */
void wf_replacement_release(wf_replacement *file);

#endif
