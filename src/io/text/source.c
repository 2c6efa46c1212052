/* Reading a file into memory, and its lines. */
#include "io/text/source.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#if WF_HAVE_ZLIB
#include <zlib.h>
#endif

enum { CHUNK = 1 << 16 };

static wf_status check_stream(size_t size, wf_error *error) {
    return size <= WF_MAX_STREAM
               ? WF_OK
               : wf_fail(
                     error, WF_TOO_LARGE,
                     "more than %d MiB, the limit for gzipped or piped input; give a plain file",
                     WF_MAX_STREAM >> 20);
}

/* Makes room for more of a pipe, whose size nothing tells in advance. */
static wf_status make_room(wf_source *source, size_t *capacity, wf_error *error) {
    if (source->size + WF_PADDING < *capacity) {
        return WF_OK;
    }
    if (check_stream(source->size, error)) {
        return WF_TOO_LARGE;
    }
    size_t wanted = 2 * *capacity < WF_MAX_STREAM ? 2 * *capacity : WF_MAX_STREAM + CHUNK;
    *capacity = 0; /* so that wf_grow takes no more than is wanted */
    return wf_grow(&source->bytes, capacity, wanted, 1) ? WF_OK : wf_no_memory(error);
}

static wf_status read_all(wf_source *source, int file, wf_source_test *start_will_do,
                          wf_error *error) {
    struct stat about;
    if (fstat(file, &about)) {
        return wf_system_error(error);
    }
    source->on_disk = S_ISREG(about.st_mode) && strcmp(source->path, "-") != 0;
    size_t capacity = S_ISREG(about.st_mode) ? (size_t)about.st_size + 1 + WF_PADDING : CHUNK;
    if (capacity > WF_MAX_FILE + 1 + WF_PADDING) {
        return wf_fail(error, WF_TOO_LARGE, "larger than %d GiB, the limit for a file",
                       (int)(WF_MAX_FILE >> 30));
    }
    char start[64] = "";
    wf_source glimpse = {.path = source->path, .bytes = start, .size = sizeof start / 2};
    if (source->on_disk && pread(file, start, glimpse.size, 0) == (ssize_t)glimpse.size &&
        start_will_do(&glimpse)) {
        source->bytes = malloc(sizeof start);
        source->size = glimpse.size;
        return source->bytes && memcpy(source->bytes, start, sizeof start) ? WF_OK
                                                                           : wf_no_memory(error);
    }
    source->bytes = wf_allocate(capacity, 1);
    wf_status status = source->bytes ? WF_OK : wf_no_memory(error);
    while (!status) {
        ssize_t got =
            read(file, source->bytes + source->size, capacity - WF_PADDING - source->size);
        if (got <= 0) {
            return got ? wf_system_error(error) : WF_OK;
        }
        source->size += (size_t)got;
        status = make_room(source, &capacity, error);
    }
    return status;
}

#if WF_HAVE_ZLIB
/* Unpacks into `room` bytes of new memory. What does not fit goes over what came before, so that
 * the size is learnt without the memory for it. */
static wf_status inflate_all(const wf_source *packed, size_t room, wf_source *plain,
                             wf_error *error) {
    z_stream stream = {.next_in = (Bytef *)packed->bytes, .avail_in = (uInt)packed->size};
    plain->bytes = wf_allocate(room + WF_PADDING, 1);
    if (!plain->bytes || inflateInit2(&stream, MAX_WBITS + 16) != Z_OK) {
        return wf_no_memory(error);
    }
    int result = Z_OK;
    while (result == Z_OK && plain->size <= WF_MAX_STREAM) {
        size_t at = plain->size % room;
        stream.next_out = (Bytef *)plain->bytes + at;
        stream.avail_out = (uInt)(room - at);
        result = inflate(&stream, Z_NO_FLUSH);
        plain->size += room - at - stream.avail_out;
        if (result == Z_STREAM_END && stream.avail_in && *stream.next_in) {
            result = inflateReset(&stream); /* gzip files may be joined end to end */
        }
    }
    inflateEnd(&stream);
    if (result == Z_OK || result == Z_STREAM_END) {
        return check_stream(plain->size, error);
    }
    return result == Z_MEM_ERROR
               ? wf_no_memory(error)
               : wf_fail(error, WF_INVALID, "the gzip data is damaged or cut short");
}

/* The last four bytes give the size, except in joined, huge or damaged files. */
static wf_status unpack(wf_source *source, wf_error *error) {
    size_t stated = source->size > 4 ? wf_little_endian(source, source->size - 4) : 0;
    size_t room = stated > CHUNK && stated <= WF_MAX_STREAM ? stated : CHUNK;
    wf_source plain = {.path = source->path};
    wf_status status = check_stream(source->size, error);
    status = status ? status : inflate_all(source, room, &plain, error);
    if (!status && plain.size > room) {
        room = plain.size;
        wf_source_close(&plain);
        status = inflate_all(source, room, &plain, error);
    }
    wf_source_close(source);
    *source = plain;
    return status;
}
#else
static wf_status unpack(wf_source *source, wf_error *error) {
    (void)source;
    return wf_missing_library("gzipped files", "zlib1g-dev", error);
}
#endif

wf_status wf_source_open(wf_source *source, const char *path, wf_source_test *start_will_do,
                         wf_error *error) {
    *source = (wf_source){.path = path};
    bool piped = !strcmp(path, "-");
    int file = piped ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return wf_system_error(error);
    }
    wf_status status = read_all(source, file, start_will_do, error);
    if (!piped) {
        close(file);
    }
    if (!status && wf_source_starts_with(source, "\x1f\x8b", 2)) {
        status = unpack(source, error);
    }
    if (status) {
        return status;
    }
    memset(source->bytes + source->size, 0, WF_PADDING);
    return source->size ? WF_OK : wf_fail(error, WF_INVALID, "the file is empty");
}

void wf_source_close(wf_source *source) {
    free(source->bytes);
    source->bytes = NULL;
    source->size = 0;
}

bool wf_source_starts_with(const wf_source *source, const char *magic, size_t length) {
    return source->size >= length && !memcmp(source->bytes, magic, length);
}

uint32_t wf_little_endian(const wf_source *source, size_t at) {
    uint32_t value = 0;
    for (size_t i = at + 4; i > at; i--) {
        value = value << 8 | (i <= source->size ? (uint8_t)source->bytes[i - 1] : 0);
    }
    return value;
}

static size_t length_without_gz(const char *path) {
    return strlen(path) - (wf_ends_with(path, ".gz") ? 3 : 0);
}

bool wf_source_is_named(const wf_source *source, const char *ending) {
    size_t length = length_without_gz(source->path);
    return length >= strlen(ending) &&
           wf_starts_with(source->path + length - strlen(ending), ending);
}

static void unify_line_ends(wf_source *source) {
    char *end = source->bytes + source->size;
    char *out = strchrnul(source->bytes, '\r');
    for (const char *in = out; in < end;) {
        in += in[1] == '\r' && in[2] == '\n' ? 3 : 1 + (in[1] == '\n');
        size_t length = (size_t)(strchrnul(in, '\r') - in);
        *out++ = '\n';
        memmove(out, in, length);
        out += length;
        in += length;
    }
    memset(out, 0, WF_PADDING);
    source->size = (size_t)(out - source->bytes);
}

wf_status wf_source_as_text(wf_source *source, wf_error *error) {
    if (source->next) {
        return WF_OK;
    }
    wf_status status = wf_refuse_foreign(source, error);
    if (status) {
        return status;
    }
    if (strlen(source->bytes) < source->size) {
        return wf_fail(error, WF_INVALID,
                       "byte %zu is 0, so this is not UTF-8 text; if it is UTF-16, say --encoding "
                       "utf-16, and if it is a GIS file, convert it to GeoTIFF or GeoPackage",
                       strlen(source->bytes) + 1);
    }
    unify_line_ends(source);
    source->next = source->bytes + (wf_source_starts_with(source, "\xef\xbb\xbf", 3) ? 3 : 0);
    size_t line = 1;
    for (const char *start = source->next; *start; line++) {
        const char *end = *start == '\n' ? start : strchrnul(start, '\n');
        source->filled_lines += end > start;
        if (end - start > WF_MAX_LINE) {
            return wf_fail(error, WF_TOO_LARGE, "line %zu: longer than the limit of %d MiB", line,
                           WF_MAX_LINE >> 20);
        }
        if (line > WF_MAX_ROWS) {
            return wf_fail(error, WF_TOO_LARGE, "more than the limit of %d lines", WF_MAX_ROWS);
        }
        start = end + (*end != '\0');
    }
    return WF_OK;
}

const char *wf_source_start(const wf_source *source) {
    const char *text = source->bytes + (wf_source_starts_with(source, "\xef\xbb\xbf", 3) ? 3 : 0);
    return text + strspn(text, " \t\r\n");
}

void wf_skip_line(wf_source *source) {
    char *end = strchrnul(source->next, '\n');
    source->length = (size_t)(end - source->next);
    source->next = end + (*end != '\0');
    source->line++;
}

char *wf_next_raw_line(wf_source *source) {
    char *line = source->next;
    if (!*line) {
        return NULL;
    }
    wf_skip_line(source);
    line[source->length] = '\0';
    return line;
}

char *wf_next_line(wf_source *source) {
    for (char *line; (line = wf_next_raw_line(source));) {
        if (*wf_skip_blanks(line)) {
            return line;
        }
    }
    return NULL;
}

void wf_name_place(const char *kind, size_t number, wf_error *error) {
    if (error && number) {
        wf_error cause = *error;
        wf_explain(error, "%s %zu: %s", kind, number, cause.text);
    }
}

void wf_name_line(const wf_source *source, wf_error *error) {
    wf_name_place(source->counted ? source->counted : "line", source->line, error);
}

wf_status wf_name_file(wf_status status, const char *path, wf_error *error) {
    if (error && path && wf_failed(status)) {
        wf_error cause = *error;
        const char *name = strcmp(path, "-") ? path : "standard input";
        const char *last = strrchr(name, '/');
        bool shorten = last && strlen(name) + strlen(cause.text) + 3 > sizeof cause.text;
        wf_explain(error, "%s%s: %s", shorten ? "..." : "", shorten ? last : name, cause.text);
    }
    return status;
}

wf_status wf_system_error(wf_error *error) {
    wf_status status = errno == ENOMEM ? WF_NO_MEMORY : WF_IO_ERROR;
    char buffer[128];
    return wf_fail(error, status, "%s", strerror_r(errno, buffer, sizeof buffer));
}

wf_status wf_missing_library(const char *what, const char *package, wf_error *error) {
    return wf_fail(error, WF_UNSUPPORTED,
                   "this build has no support for %s; install %s and build Wayfield again", what,
                   package);
}

const char *wf_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool wf_is_file(const char *path) {
    struct stat about;
    return !stat(path, &about) && S_ISREG(about.st_mode);
}

char *wf_join(const char *start, size_t length, const char *end) {
    size_t rest = strlen(end) + 1;
    char *joined = malloc(length + rest);
    if (joined) {
        memcpy(joined, start, length);
        memcpy(joined + length, end, rest);
    }
    return joined;
}

char *wf_path_beside(const char *path, const char *name) {
    const char *slash = strrchr(path, '/');
    if (*name == '/' || (!slash && strcmp(name, "-") != 0)) {
        return wf_join("", 0, name);
    }
    return slash ? wf_join(path, (size_t)(slash - path) + 1, name) : wf_join("./", 2, name);
}

char *wf_path_with_ending(const char *path, const char *ending) {
    size_t length = length_without_gz(path);
    const char *dot = memrchr(path, '.', length);
    return wf_join(path, dot && !strchr(dot, '/') ? (size_t)(dot - path) : length, ending);
}
