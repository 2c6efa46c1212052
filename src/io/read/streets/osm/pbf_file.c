/* The frame of a PBF file: each block is the size of its header in four bytes, the header, and a
 * blob of the size that the header states. Nothing marks the last block. */
#include "io/read/streets/osm/network.h"

#if WF_HAVE_PROTOBUF_C && WF_HAVE_ZLIB
#include "io/read/streets/osm/pbf_file.h"

#include <zlib.h>

/* The format's own limits. */
enum { MOST_HEADER = 64 << 10, MOST_BLOB = 32 << 20 };

/* Maps pack to a half or a third, while zlib can reach a thousandth. Beyond an allowance for small
 * files, one that unpacks to so many times its size is no map. */
enum { MOST_EXPANSION = 100, ALLOWANCE = 2 * MOST_BLOB };

wf_status wf_pbf_name_block(const wf_pbf_file *file, const wf_pbf_place *place, wf_status status) {
    if (status && status != WF_NO_MEMORY && file->error) {
        wf_error cause = *file->error;
        wf_explain(file->error, "the block at byte %zu: %s", place->start, cause.text);
    }
    return status;
}

static wf_status cut_short(const wf_pbf_file *file) {
    return wf_fail(file->error, WF_INVALID, "the file is cut short, at %zu bytes", file->size);
}

static wf_status read_bytes(wf_pbf_file *file, size_t at, size_t size, ProtobufCBinaryData *bytes) {
    if (size > file->size - at) {
        return cut_short(file);
    }
    if (!file->stream) {
        *bytes = (ProtobufCBinaryData){size, (uint8_t *)file->source->bytes + at};
        return WF_OK;
    }
    void *room = NULL;
    WF_TRY(wf_pbf_allocate(&file->arena, size, &room, file->error));
    *bytes = (ProtobufCBinaryData){size, room};
    if (fseek(file->stream, (long)at, SEEK_SET) || fread(room, 1, size, file->stream) != size) {
        return feof(file->stream)
                   ? wf_fail(file->error, WF_INVALID, "the file shrank while it was read")
                   : wf_system_error(file->error);
    }
    return WF_OK;
}

static wf_status inflate_blob(wf_pbf_file *file, const wf_pbf_blob *blob,
                              ProtobufCBinaryData *plain) {
    int32_t stated = blob->raw_size.value;
    if (!blob->raw_size.given || stated < 0 || stated > MOST_BLOB) {
        return wf_fail(file->error, WF_INVALID, "its unpacked size is not stated as 0 to %d MiB",
                       MOST_BLOB >> 20);
    }
    void *room = NULL;
    WF_TRY(wf_pbf_allocate(&file->arena, (size_t)stated + 1, &room, file->error));
    uLongf size = (uLongf)stated + 1;
    int result = uncompress(room, &size, blob->zlib_data.value.data, blob->zlib_data.value.len);
    if (result == Z_MEM_ERROR) {
        return wf_no_memory(file->error);
    }
    if (result != Z_OK || size != (uLongf)stated) {
        return wf_fail(file->error, WF_INVALID,
                       "its zlib data is damaged, or not of the stated size");
    }
    *plain = (ProtobufCBinaryData){size, room};
    return WF_OK;
}

static wf_status unpack_blob(wf_pbf_file *file, const wf_pbf_blob *blob,
                             ProtobufCBinaryData *plain) {
    if (blob->zlib_data.given) {
        return inflate_blob(file, blob, plain);
    }
    if (blob->raw.given) {
        *plain = blob->raw.value;
        return WF_OK;
    }
    if (!blob->base.n_unknown_fields) {
        return wf_fail(file->error, WF_INVALID, "it holds no data");
    }
    return wf_fail(file->error, WF_UNSUPPORTED,
                   "it is packed with something other than zlib; rewrite the file with osmium cat");
}

static wf_status read_blob(wf_pbf_file *file, wf_pbf_place *place, wf_pbf_type type,
                           void **message) {
    ProtobufCBinaryData bytes = {0};
    void *blob = NULL;
    wf_pbf_clear(&file->arena);
    WF_TRY(read_bytes(file, place->blob, place->size, &bytes));
    WF_TRY(wf_pbf_decode(&file->arena, WF_PBF_BLOB, bytes, &blob, file->error));
    WF_TRY(unpack_blob(file, blob, &bytes));
    file->unpacked += place->unpacked ? 0 : bytes.len;
    place->unpacked = true;
    if (file->unpacked > ALLOWANCE + MOST_EXPANSION * file->size) {
        return wf_fail(file->error, WF_TOO_LARGE,
                       "the file unpacks to more than %d times its size, which is the limit",
                       MOST_EXPANSION);
    }
    return wf_pbf_decode(&file->arena, type, bytes, message, file->error);
}

wf_status wf_pbf_read_block(wf_pbf_file *file, size_t index, wf_pbf_block **block) {
    assert(index < file->count);
    void *message = NULL;
    WF_TRY(read_blob(file, &file->blocks[index], WF_PBF_BLOCK, &message));
    *block = message;
    return WF_OK;
}

static wf_status check_features(wf_pbf_file *file, wf_pbf_place *place) {
    void *message = NULL;
    WF_TRY(read_blob(file, place, WF_PBF_HEADER_BLOCK, &message));
    const wf_pbf_header_block *header = message;
    for (size_t i = 0; i < header->required_features.count; i++) {
        const char *feature = header->required_features.items[i];
        if (!strcmp(feature, "HistoricalInformation")) {
            return wf_fail(file->error, WF_UNSUPPORTED,
                           "the file is a history; " WF_OSM_ONE_VERSION);
        }
        if (!wf_is_one_of(feature, "osmschema-v0.6 densenodes locationsonways")) {
            return wf_fail(file->error, WF_UNSUPPORTED, "the file requires the unknown feature %s",
                           wf_quoted(feature).text);
        }
    }
    return WF_OK;
}

/* Completes a place of which the start is known. */
static wf_status read_header(wf_pbf_file *file, wf_pbf_place *place, const char **type) {
    enum { SIZE_BYTES = 4 };
    ProtobufCBinaryData bytes = {0};
    wf_pbf_clear(&file->arena);
    WF_TRY(read_bytes(file, place->start, SIZE_BYTES, &bytes));
    size_t size = 0;
    for (int i = 0; i < SIZE_BYTES; i++) {
        size = size << 8 | bytes.data[i];
    }
    if (size > MOST_HEADER) {
        return wf_fail(file->error, WF_INVALID,
                       "its header claims %zu bytes, past the limit of %d KiB", size,
                       MOST_HEADER >> 10);
    }
    void *message = NULL;
    WF_TRY(read_bytes(file, place->start + SIZE_BYTES, size, &bytes));
    WF_TRY(wf_pbf_decode(&file->arena, WF_PBF_BLOB_HEADER, bytes, &message, file->error));
    const wf_pbf_blob_header *header = message;
    if (header->datasize < 0 || header->datasize > MOST_BLOB) {
        return wf_fail(file->error, WF_INVALID, "its size is not stated as 0 to %d MiB",
                       MOST_BLOB >> 20);
    }
    *type = header->type;
    place->blob = place->start + SIZE_BYTES + size;
    place->size = (size_t)header->datasize;
    return place->size > file->size - place->blob ? cut_short(file) : WF_OK;
}

/* The format lets readers skip blocks of other types. But no checksum covers the type, and no
 * writer is known to use another, so skipping one would most likely lose streets in silence. */
static wf_status find_block(wf_pbf_file *file, wf_pbf_place *place) {
    const char *type = "";
    WF_TRY(read_header(file, place, &type));
    if (!strcmp(type, "OSMHeader")) {
        return check_features(file, place);
    }
    if (strcmp(type, "OSMData") != 0) {
        return wf_fail(file->error, WF_INVALID, "it has the unknown type %s", wf_quoted(type).text);
    }
    if (!wf_reserve(file->blocks, file->capacity, file->count + 1)) {
        return wf_no_memory(file->error);
    }
    file->blocks[file->count++] = *place;
    return WF_OK;
}

wf_status wf_pbf_open(wf_pbf_file *file, const wf_source *source, wf_error *error) {
    *file = (wf_pbf_file){.source = source, .size = source->size, .error = error};
    if (source->on_disk) {
        file->size = (size_t)wf_path_info(source->path).size;
        file->stream = wf_open_stream(source->path);
        if (!file->stream) {
            return wf_system_error(error);
        }
    }
    for (size_t at = 0; at < file->size;) {
        wf_pbf_place place = {.start = at};
        WF_TRY(wf_pbf_name_block(file, &place, find_block(file, &place)));
        at = place.blob + place.size;
    }
    return WF_OK;
}

void wf_pbf_close(wf_pbf_file *file) {
    if (file->stream) {
        (void)fclose(file->stream);
    }
    wf_pbf_arena_free(&file->arena);
    wf_free(file->blocks);
}
#endif
