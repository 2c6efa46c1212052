/* Reading a file into memory, and unpacking it if it is gzipped. */
#include "io/text/source.h"

#include "base/memory.h"
#include "base/platform/strings.h"

#include <string.h>

#if WF_HAVE_ZLIB
#include <zlib.h>
#endif

/* The first room for input of unknown size, which doubles from there. */
enum { CHUNK = 1 << 16 };

/* Enough bytes for the mark at the start of any binary format. */
enum { GLIMPSE = 32 };

static wf_status check_stream(size_t size, wf_error *error) {
    if (size > WF_MAX_STREAM) {
        return wf_fail(error, WF_TOO_LARGE,
                       "more than %d MiB, the limit for gzipped or piped input; give a plain file",
                       WF_MAX_STREAM >> 20);
    }
    return WF_OK;
}

/* Makes room for more of a pipe, whose size nothing tells in advance. */
static wf_status make_room(wf_source *source, size_t *capacity, wf_error *error) {
    if (source->size + WF_PADDING < *capacity) {
        return WF_OK;
    }
    WF_TRY(check_stream(source->size, error));
    size_t wanted = 2 * *capacity < WF_MAX_STREAM ? 2 * *capacity : WF_MAX_STREAM + CHUNK;
    *capacity = 0; /* so that wf_grow takes no more than is wanted */
    return wf_grow(&source->bytes, capacity, wanted, 1) ? WF_OK : wf_no_memory(error);
}

/* Keeps only the first few bytes of a file on disk, if they pass the test. */
static wf_status try_start_alone(wf_source *source, wf_file file, wf_source_test *start_will_do,
                                 wf_error *error) {
    char start[GLIMPSE + WF_PADDING] = "";
    wf_source glimpse = {.path = source->path, .bytes = start, .size = GLIMPSE};
    if (!source->on_disk || !wf_file_peek(file, start, GLIMPSE) || !start_will_do(&glimpse)) {
        return WF_OK;
    }
    source->bytes = wf_allocate(sizeof start, 1);
    if (!source->bytes) {
        return wf_no_memory(error);
    }
    memcpy(source->bytes, start, sizeof start);
    source->size = GLIMPSE;
    return WF_OK;
}

static wf_status read_all(wf_source *source, wf_file file, wf_source_test *start_will_do,
                          wf_error *error) {
    wf_file_info about = wf_file_describe(file);
    if (!wf_file_exists(about)) {
        return wf_system_error(error);
    }
    bool regular = about.kind == WF_FILE_REGULAR;
    source->on_disk = regular && strcmp(source->path, "-") != 0;
    if (regular && about.size > WF_MAX_FILE) {
        return wf_fail(error, WF_TOO_LARGE, "larger than %d GiB, the limit for a file",
                       (int)(WF_MAX_FILE >> 30));
    }
    WF_TRY(try_start_alone(source, file, start_will_do, error));
    if (source->bytes) {
        return WF_OK;
    }
    /* With a byte to spare, the read that finds the end needs no more room. */
    size_t capacity = regular ? (size_t)about.size + 1 + WF_PADDING : CHUNK;
    source->bytes = wf_allocate(capacity, 1);
    if (!source->bytes) {
        return wf_no_memory(error);
    }
    for (;;) {
        size_t room = capacity - WF_PADDING - source->size;
        ptrdiff_t got = wf_file_read(file, source->bytes + source->size, room);
        if (got <= 0) {
            return got ? wf_system_error(error) : WF_OK;
        }
        source->size += (size_t)got;
        WF_TRY(make_room(source, &capacity, error));
    }
}

#if WF_HAVE_ZLIB
/* Unpacks into `room` bytes of new memory. What does not fit goes over what came before, so that
 * the size is learnt without the memory for it. */
static wf_status inflate_all(const wf_source *packed, size_t room, wf_source *plain,
                             wf_error *error) {
    enum { WITH_GZIP_HEADER = 16 }; /* as zlib wants it added to the window's bits */
    z_stream stream = {.next_in = (Bytef *)packed->bytes, .avail_in = (uInt)packed->size};
    plain->bytes = wf_allocate(room + WF_PADDING, 1);
    if (!plain->bytes || inflateInit2(&stream, MAX_WBITS + WITH_GZIP_HEADER) != Z_OK) {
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
    if (result == Z_MEM_ERROR) {
        return wf_no_memory(error);
    }
    return wf_fail(error, WF_INVALID, "the gzip data is damaged or cut short");
}

/* The last four bytes give the size, except in joined, huge or damaged files. */
static wf_status unpack(wf_source *source, wf_error *error) {
    size_t stated = source->size > 4 ? wf_little_endian(source, source->size - 4) : 0;
    size_t room = stated > CHUNK && stated <= WF_MAX_STREAM ? stated : CHUNK;
    wf_source plain = {.path = source->path};
    WF_TRY(check_stream(source->size, error));
    wf_status status = inflate_all(source, room, &plain, error);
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
    wf_file file = wf_standard_input();
    if (!piped && !wf_file_open(path, &file)) {
        return wf_system_error(error);
    }
    wf_status status = read_all(source, file, start_will_do, error);
    if (!piped) {
        wf_file_close(file);
    }
    if (status) {
        return status;
    }
    if (wf_source_starts_with(source, "\x1f\x8b", 2)) {
        WF_TRY(unpack(source, error));
    }
    memset(source->bytes + source->size, 0, WF_PADDING);
    return source->size ? WF_OK : wf_fail(error, WF_INVALID, "the file is empty");
}

void wf_source_close(wf_source *source) {
    wf_free(source->bytes);
    source->bytes = NULL;
    source->size = 0;
}

bool wf_source_starts_with(const wf_source *source, const char *magic, size_t length) {
    return source->size >= length && !memcmp(source->bytes, magic, length);
}

bool wf_source_start_holds(const wf_source *source, size_t searched, const char *text) {
    size_t size = source->size < searched ? source->size : searched;
    return wf_memmem(source->bytes, size, text, strlen(text)) != NULL;
}

bool wf_source_is_pbf(const wf_source *source) {
    enum { FIRST_BLOB_NAME_END = 16 };
    return !*source->bytes && wf_source_start_holds(source, FIRST_BLOB_NAME_END, "\x09OSMHeader");
}

uint32_t wf_little_endian(const wf_source *source, size_t at) {
    uint32_t value = 0;
    for (size_t i = at + 4; i > at; i--) {
        value = value << 8 | (i <= source->size ? (uint8_t)source->bytes[i - 1] : 0);
    }
    return value;
}

static size_t length_without_gz(const char *path) {
    return strlen(path) - (wf_ends_with(path, ".gz") ? strlen(".gz") : 0);
}

bool wf_source_is_named(const wf_source *source, const char *endings) {
    return wf_has_ending(source->path, length_without_gz(source->path), endings);
}

char *wf_path_with_ending(const char *path, const char *ending) {
    size_t length = length_without_gz(path);
    const char *dot = wf_memrchr(path, '.', length);
    return wf_join(path, dot && dot >= wf_base_name(path) ? (size_t)(dot - path) : length, ending);
}
