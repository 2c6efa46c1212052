/* Looking at files and reading them. After a failure, wf_system_error tells the cause.
 *
 * Nothing here allocates, so that a module can carry its own copy. */
#ifndef WF_BASE_PLATFORM_IO_FILES_H
#define WF_BASE_PLATFORM_IO_FILES_H

#include <wayfield/base.h>

#include <limits.h>
#include <stdio.h>

/* Explains the latest failure of the system or of a stream, on this thread. */
wf_status wf_system_error(wf_error *error);

/* The same for every name of one file. */
typedef struct wf_file_identity {
    uint64_t device;
    uint64_t number;
} wf_file_identity;

static inline bool wf_same_file(wf_file_identity a, wf_file_identity b) {
    return a.device == b.device && a.number == b.number;
}

typedef enum wf_file_kind {
    WF_FILE_ABSENT,
    WF_FILE_UNKNOWN, /* the system would not tell */
    WF_FILE_REGULAR,
    WF_FILE_FOLDER,
    WF_FILE_SPECIAL, /* such as a device or a pipe */
} wf_file_kind;

typedef struct wf_file_info {
    wf_file_kind kind;
    wf_file_identity identity;
    uint64_t size;
    unsigned permissions;
} wf_file_info;

static inline bool wf_file_exists(wf_file_info file) {
    return file.kind != WF_FILE_ABSENT && file.kind != WF_FILE_UNKNOWN;
}

/* Follows links. */
wf_file_info wf_path_info(const char *path);

static inline bool wf_is_file(const char *path) {
    return wf_path_info(path).kind == WF_FILE_REGULAR;
}

bool wf_may_write(const char *path);
bool wf_may_create_in(const char *folder);
bool wf_remove_file(const char *path);

typedef struct wf_path_buffer {
    char text[PATH_MAX];
} wf_path_buffer;

/* The absolute path, without links, of a file that exists. */
bool wf_real_path(const char *path, wf_path_buffer *real);

/* A file that is open for reading, without a buffer. Child processes do not inherit it. */
typedef struct wf_file {
    int descriptor;
} wf_file;

wf_file wf_standard_input(void);
bool wf_file_open(const char *path, wf_file *file);
void wf_file_close(wf_file file);
wf_file_info wf_file_describe(wf_file file);

/* Reads up to `most` bytes. Returns how many, 0 at the end, or -1 after a failure. */
ptrdiff_t wf_file_read(wf_file file, void *bytes, size_t most);

/* Reads the first bytes of a regular file, which stay to be read. False if it has fewer. */
bool wf_file_peek(wf_file file, void *bytes, size_t count);

/* A stream for reading, or NULL. */
FILE *wf_open_stream(const char *path);

/* A stream that writes to memory, or NULL. Once it is flushed or closed, `*bytes` and `*size` hold
 * what was written, for free(). */
static inline FILE *wf_open_memory_stream(char **bytes, size_t *size) {
    return open_memstream(bytes, size);
}

#endif
