/* An input file, whole in memory. Readers cut it up in place. */
#ifndef WF_IO_TEXT_SOURCE_H
#define WF_IO_TEXT_SOURCE_H

#include "base/memory.h"
#include "base/platform/io/files.h"
#include "base/platform/io/paths.h"
#include "io/choices.h"
#include "io/messages.h"

#include <wayfield/io.h>

/* So that wf_scan_padded may load eight bytes from anywhere in a text. */
enum { WF_PADDING = 8 };

typedef struct wf_source {
    const char *path;
    char *bytes; /* followed by WF_PADDING zeros */
    size_t size;
    bool on_disk; /* `path` names a regular file that holds these very bytes */
    char *next;   /* the start of the next line */
    size_t line;  /* the number and the length of the line last returned */
    size_t length;
    size_t filled_lines;       /* how many lines are not empty */
    const char *counted;       /* what `line` counts, if not lines: "feature" or "row" */
    const wf_choices *choices; /* the user's, or NULL */
    const char *encoding;      /* that the text was converted from, or NULL */
} wf_source;

typedef bool wf_source_test(const wf_source *source);

/* Reads and unpacks a file; of one on disk only the first few bytes, if they pass the test. Close
 * the source even after a failure. */
wf_status wf_source_open(wf_source *source, const char *path, wf_source_test *start_will_do,
                         wf_error *error);
void wf_source_close(wf_source *source);

bool wf_source_starts_with(const wf_source *source, const char *magic, size_t length);

/* Whether a text stands anywhere among the first `searched` bytes. */
bool wf_source_start_holds(const wf_source *source, size_t searched, const char *text);

/* Whether it is in OpenStreetMap's PBF. */
bool wf_source_is_pbf(const wf_source *source);

/* As wf_next_choice, for this file. */
static inline wf_choice *wf_source_choice(const wf_source *source, wf_choice_kind kind,
                                          const wf_choice *after) {
    return wf_next_choice(source->choices, kind, source->path, after);
}

/* The number in the four bytes from `at` on. Those past the end count as 0. */
uint32_t wf_little_endian(const wf_source *source, size_t at);

/* Whether the name has one of these endings, as wf_has_ending takes them, before any ".gz". */
bool wf_source_is_named(const wf_source *source, const char *endings);

/* Prepares for reading lines: checks the limits, skips a byte-order mark, and turns every kind of
 * line end into a line feed. */
wf_status wf_source_as_text(wf_source *source, wf_error *error);

/* The same for a table, which is first converted to UTF-8 if the user has chosen an encoding. */
wf_status wf_source_as_table(wf_source *source, wf_error *error);

/* Refuses a file in a well-known format that Wayfield does not read, and says which it is. */
wf_status wf_refuse_unsupported(const wf_source *source, wf_error *error);

/* The text of a source that has not been cut up, from its first character that is neither white
 * space nor a byte-order mark. */
const char *wf_source_start(const wf_source *source);

/* The rest of a text from its next character that is not white space. */
const char *wf_first_text(const wf_source *source);

/* The start of the last line that holds more than blanks and separators. */
const char *wf_last_row(const wf_source *source);

/* Whether the first text starts with this word, which is in lower case. */
bool wf_first_word_is(const wf_source *source, const char *word);

/* Cut out the next line, or the next that holds more than blanks. NULL at the end. */
char *wf_next_raw_line(wf_source *source);
char *wf_next_line(wf_source *source);

/* Passes over the next line, and leaves its text as it is. */
void wf_skip_line(wf_source *source);

/* Explains a fault in the line last returned, and has the value WF_INVALID. */
#define wf_bad_line(source, error, ...)                                                            \
    (wf_explain(error, __VA_ARGS__), wf_name_line(source, error), WF_INVALID)

/* Puts that line's number in front of an error's message. */
void wf_name_line(const wf_source *source, wf_error *error);

/* A new string: `path` without any ".gz" and with another ending. NULL without memory. */
char *wf_path_with_ending(const char *path, const char *ending);

#endif
