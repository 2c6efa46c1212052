/* What the messages about files share.
 *
 * A reader's message gives the place and the cause; the public function that called the reader
 * puts the file's name in front with wf_name_file. */
#ifndef WF_IO_MESSAGES_H
#define WF_IO_MESSAGES_H

#include "base/error.h"

/* Puts a place, such as "line" and 7, in front of an error's message, unless the number is 0. */
void wf_name_place(const char *kind, size_t number, wf_error *error);

/* Puts the file's name in front, if there is a `path` and `status` is an error. Returns `status`.
 */
wf_status wf_name_file(wf_status status, const char *path, wf_error *error);

/* Says that this build lacks the library for `what`, and which Debian package has it. */
wf_status wf_missing_library(const char *what, const char *package, wf_error *error);

#endif
