/* Unpacking with libbz2. */
#include "io/text/bzip2.h"

#include <string.h>

#if WF_HAVE_BZIP2
#include <bzlib.h>
#endif

static wf_status too_large(wf_error *error) {
    return wf_fail(error, WF_TOO_LARGE,
                   "more than %d MiB, the limit for input packed with bzip2; give a plain file",
                   WF_MAX_STREAM >> 20);
}

/* The mark, a digit for the size of blocks, and the first block's own mark. */
bool wf_is_bzip2(const wf_source *source) {
    return wf_source_starts_with(source, "BZh", 3) && wf_is_digit(source->bytes[3]) &&
           !strncmp(source->bytes + 4, "1AY&SY", 6);
}

#if WF_HAVE_BZIP2
/* The first room for the output, which doubles from there. */
enum { FIRST_ROOM = 1 << 16 };

static void *allocate(void *context, int count, int size) {
    (void)context;
    return wf_allocate((size_t)count, (size_t)size);
}

static void release(void *context, void *memory) {
    (void)context;
    wf_free(memory);
}

static bool make_room(wf_source *plain, size_t *room, size_t most) {
    if (plain->size < *room) {
        return true;
    }
    size_t wanted = *room ? 2 * *room : FIRST_ROOM;
    wanted = wanted < most ? wanted : most;
    char *bytes = wf_reallocate(plain->bytes, wanted + WF_PADDING, 1);
    if (bytes) {
        plain->bytes = bytes;
        *room = wanted;
    }
    return bytes != NULL;
}

/* Gives BZ_STREAM_END, or BZ_OK if it stopped at `most` bytes, or an error. */
static int unpack_stream(bz_stream *stream, wf_source *plain, size_t *room, size_t most) {
    int result = BZ2_bzDecompressInit(stream, 0, 0);
    if (result != BZ_OK) {
        return result;
    }
    while (result == BZ_OK && plain->size < most) {
        if (!make_room(plain, room, most)) {
            result = BZ_MEM_ERROR;
            break;
        }
        stream->next_out = plain->bytes + plain->size;
        stream->avail_out = (unsigned)(*room - plain->size);
        result = BZ2_bzDecompress(stream);
        plain->size = *room - stream->avail_out;
        if (result == BZ_OK && stream->avail_out && !stream->avail_in) {
            result = BZ_UNEXPECTED_EOF;
        }
    }
    BZ2_bzDecompressEnd(stream);
    return result;
}

wf_status wf_bzip2_start(const wf_source *packed, size_t most, wf_source *plain, wf_error *error) {
    *plain = (wf_source){.path = packed->path, .choices = packed->choices};
    if (packed->size > WF_MAX_STREAM) {
        return too_large(error);
    }
    bz_stream stream = {.next_in = packed->bytes,
                        .avail_in = (unsigned)packed->size,
                        .bzalloc = allocate,
                        .bzfree = release};
    size_t room = 0;
    int result = BZ_OK;
    do { /* packers that work in parallel join many streams end to end */
        result = unpack_stream(&stream, plain, &room, most);
    } while (result == BZ_STREAM_END && stream.avail_in);
    if (result == BZ_MEM_ERROR) {
        return wf_no_memory(error);
    }
    if (result < 0 || !plain->size) {
        return wf_fail(error, WF_INVALID, "the bzip2 data is damaged or cut short, by byte %zu",
                       packed->size - stream.avail_in);
    }
    memset(plain->bytes + plain->size, 0, WF_PADDING);
    return WF_OK;
}
#else
wf_status wf_bzip2_start(const wf_source *packed, size_t most, wf_source *plain, wf_error *error) {
    (void)most;
    *plain = (wf_source){.path = packed->path};
    return wf_missing_library("files packed with bzip2", "libbz2-dev", error);
}
#endif

wf_status wf_bzip2_unpack(wf_source *source, wf_error *error) {
    wf_source plain;
    wf_status status = wf_bzip2_start(source, (size_t)WF_MAX_STREAM + 1, &plain, error);
    wf_source_close(source);
    *source = plain;
    return !status && plain.size > WF_MAX_STREAM ? too_large(error) : status;
}
