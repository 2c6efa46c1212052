/* An input file, whole in memory. Readers cut it up in place.
 *
 * A reader's message gives the place and the cause; the public function that called the reader
 * puts the file's name in front with wf_name_file. */
#ifndef WF_IO_TEXT_SOURCE_H
#define WF_IO_TEXT_SOURCE_H

#include "base/error.h"
#include "io/text/words.h"

#include <wayfield/io.h>

enum { WF_PADDING = 8 };

typedef struct wf_source {
    const char *path;
    char *bytes; /* followed by WF_PADDING zeros */
    size_t size;
    bool on_disk; /* `path` names a regular file that holds these very bytes */
    char *next;   /* the start of the next line */
    size_t line;  /* the number and the length of the line last returned */
    size_t length;
    size_t filled_lines; /* how many lines are not empty */
    bool features;       /* `line` counts the features of a layer instead */
} wf_source;

typedef bool wf_source_test(const wf_source *source);

/* Reads and unpacks a file; of one on disk only the first few bytes, if they pass the test. Close
 * the source even after a failure. */
wf_status wf_source_open(wf_source *source, const char *path, wf_source_test *start_will_do,
                         wf_error *error);
void wf_source_close(wf_source *source);

bool wf_source_starts_with(const wf_source *source, const char *magic, size_t length);

/* The number in the four bytes from `at` on. Those past the end count as 0. */
uint32_t wf_little_endian(const wf_source *source, size_t at);

/* Whether the name has this ending, in any letter case and before any ".gz". */
bool wf_source_is_named(const wf_source *source, const char *ending);

/* Prepares for reading lines: checks the limits, skips a byte-order mark, and turns every kind of
 * line end into a line feed. */
wf_status wf_source_as_text(wf_source *source, wf_error *error);

/* Cut out the next line, or the next that holds more than blanks. NULL at the end. */
char *wf_next_raw_line(wf_source *source);
char *wf_next_line(wf_source *source);

/* Explains a fault in the line last returned, and has the value WF_INVALID. */
#define wf_bad_line(source, error, ...)                                                            \
    (wf_explain(error, __VA_ARGS__), wf_name_line(source, error), WF_INVALID)

/* Put the place in front of an error's message. wf_name_file passes `status` on, and does
 * no more without a `path`. */
void wf_name_place(const char *kind, size_t number, wf_error *error);
void wf_name_line(const wf_source *source, wf_error *error);
wf_status wf_name_file(wf_status status, const char *path, wf_error *error);

/* Explains errno. */
wf_status wf_system_error(wf_error *error);

/* Says that this build lacks the library for `what`, and which Debian package has it. */
wf_status wf_missing_library(const char *what, const char *package, wf_error *error);

/* Whether `path` names a regular file. */
bool wf_is_file(const char *path);

/* A new string: the path of `name` as seen from the folder of `path`. NULL without memory. */
char *wf_path_beside(const char *path, const char *name);

/* A new string: `path` without any ".gz" and with another ending. NULL without memory. */
char *wf_path_with_ending(const char *path, const char *ending);

/* A new string of the first `length` bytes of `start`, then `end`. NULL without memory. */
char *wf_join(const char *start, size_t length, const char *end);

#endif
