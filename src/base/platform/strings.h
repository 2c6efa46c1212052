/* String functions that ISO C lacks, under their usual names. They are inline because readers call
 * some of them for every line. */
#ifndef WF_BASE_PLATFORM_STRINGS_H
#define WF_BASE_PLATFORM_STRINGS_H

#include <string.h>
#include <strings.h>

/* The first `character` of a text, or else its end. */
static inline char *wf_strchrnul(const char *text, int character) {
    return strchrnul(text, character);
}

/* The last `byte` of a block, or NULL. */
static inline void *wf_memrchr(const void *block, int byte, size_t size) {
    return memrchr(block, byte, size);
}

/* Where `part` first stands in a block, or NULL. */
static inline void *wf_memmem(const void *block, size_t size, const void *part, size_t part_size) {
    return memmem(block, size, part, part_size);
}

/* The length of a text, or `most` if that is less. */
static inline size_t wf_strnlen(const char *text, size_t most) {
    return strnlen(text, most);
}

/* Copies a text, and returns the end of the copy. */
static inline char *wf_stpcpy(char *out, const char *text) {
    return stpcpy(out, text);
}

/* As strcmp, strncmp and strstr, but blind to letter case. */
static inline int wf_strcasecmp(const char *a, const char *b) {
    return strcasecmp(a, b);
}

static inline int wf_strncasecmp(const char *a, const char *b, size_t most) {
    return strncasecmp(a, b, most);
}

static inline char *wf_strcasestr(const char *text, const char *part) {
    return strcasestr(text, part);
}

#endif
