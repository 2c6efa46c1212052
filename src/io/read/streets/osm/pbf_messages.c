/* Describing PBF's messages to protobuf-c, and giving it memory.
 *
 * ReadOSM would read the whole format, but it trusts a file's sizes and indices of strings, and
 * does not check its allocations, so a damaged file can crash it. Libosmium is C++. The tables here
 * take the place of generated code, so that the build needs no compiler of .proto files. */
#include "base/error.h"
#include "base/memory.h"

#if WF_HAVE_PROTOBUF_C
#include "io/read/streets/osm/pbf_messages.h"

#include <stdalign.h>

// NOLINTBEGIN(bugprone-macro-parentheses): members cannot stand in parentheses
#define REQUIRED(message, number, kind, member, inner)                                             \
    {                                                                                              \
        .name = #member, .id = number, .label = PROTOBUF_C_LABEL_REQUIRED,                         \
        .type = PROTOBUF_C_TYPE_##kind, .offset = offsetof(message, member), .descriptor = inner   \
    }
#define OPTIONAL(message, number, kind, member)                                                    \
    {                                                                                              \
        .name = #member, .id = number, .label = PROTOBUF_C_LABEL_OPTIONAL,                         \
        .type = PROTOBUF_C_TYPE_##kind, .quantifier_offset = offsetof(message, member.given),      \
        .offset = offsetof(message, member.value)                                                  \
    }
#define REPEATED(message, number, kind, member, inner)                                             \
    {                                                                                              \
        .name = #member, .id = number, .label = PROTOBUF_C_LABEL_REPEATED,                         \
        .type = PROTOBUF_C_TYPE_##kind, .quantifier_offset = offsetof(message, member.count),      \
        .offset = offsetof(message, member.items), .descriptor = inner                             \
    }
// NOLINTEND(bugprone-macro-parentheses)

/* The library finds a field by runs of consecutive numbers. Each run is its first number and that
 * field's index, and a last entry has the count of fields. */
#define MESSAGE(message, list, ...)                                                                \
    {                                                                                              \
        .magic = PROTOBUF_C__MESSAGE_DESCRIPTOR_MAGIC, .name = #message,                           \
        .sizeof_message = sizeof(message), .n_fields = sizeof(list) / sizeof *(list),              \
        .fields = (list),                                                                          \
        .n_field_ranges = sizeof((ProtobufCIntRange[]){__VA_ARGS__}) / sizeof(ProtobufCIntRange),  \
        .field_ranges = (const ProtobufCIntRange[]) {                                              \
            __VA_ARGS__, {                                                                         \
                0, sizeof(list) / sizeof *(list)                                                   \
            }                                                                                      \
        }                                                                                          \
    }

static const ProtobufCFieldDescriptor blob_header_fields[] = {
    REQUIRED(wf_pbf_blob_header, 1, STRING, type, NULL),
    REQUIRED(wf_pbf_blob_header, 3, INT32, datasize, NULL),
};
static const ProtobufCMessageDescriptor blob_header =
    MESSAGE(wf_pbf_blob_header, blob_header_fields, {1, 0}, {3, 1});

static const ProtobufCFieldDescriptor blob_fields[] = {
    OPTIONAL(wf_pbf_blob, 1, BYTES, raw),
    OPTIONAL(wf_pbf_blob, 2, INT32, raw_size),
    OPTIONAL(wf_pbf_blob, 3, BYTES, zlib_data),
};
static const ProtobufCMessageDescriptor blob = MESSAGE(wf_pbf_blob, blob_fields, {1, 0});

static const ProtobufCFieldDescriptor header_block_fields[] = {
    REPEATED(wf_pbf_header_block, 4, STRING, required_features, NULL),
};
static const ProtobufCMessageDescriptor header_block =
    MESSAGE(wf_pbf_header_block, header_block_fields, {4, 0});

static const ProtobufCFieldDescriptor node_fields[] = {
    REQUIRED(wf_pbf_node, 1, SINT64, id, NULL),   REPEATED(wf_pbf_node, 2, UINT32, keys, NULL),
    REPEATED(wf_pbf_node, 3, UINT32, vals, NULL), REQUIRED(wf_pbf_node, 8, SINT64, lat, NULL),
    REQUIRED(wf_pbf_node, 9, SINT64, lon, NULL),
};
static const ProtobufCMessageDescriptor node = MESSAGE(wf_pbf_node, node_fields, {1, 0}, {8, 3});

static const ProtobufCFieldDescriptor dense_fields[] = {
    REPEATED(wf_pbf_dense_nodes, 1, SINT64, id, NULL),
    REPEATED(wf_pbf_dense_nodes, 8, SINT64, lat, NULL),
    REPEATED(wf_pbf_dense_nodes, 9, SINT64, lon, NULL),
    REPEATED(wf_pbf_dense_nodes, 10, UINT32, keys_vals, NULL),
};
static const ProtobufCMessageDescriptor dense =
    MESSAGE(wf_pbf_dense_nodes, dense_fields, {1, 0}, {8, 1});

static const ProtobufCFieldDescriptor way_fields[] = {
    REQUIRED(wf_pbf_way, 1, INT64, id, NULL),    REPEATED(wf_pbf_way, 2, UINT32, keys, NULL),
    REPEATED(wf_pbf_way, 3, UINT32, vals, NULL), REPEATED(wf_pbf_way, 8, SINT64, refs, NULL),
    REPEATED(wf_pbf_way, 9, SINT64, lat, NULL),  REPEATED(wf_pbf_way, 10, SINT64, lon, NULL),
};
static const ProtobufCMessageDescriptor way = MESSAGE(wf_pbf_way, way_fields, {1, 0}, {8, 3});

static const ProtobufCFieldDescriptor group_fields[] = {
    REPEATED(wf_pbf_group, 1, MESSAGE, nodes, &node),
    REPEATED(wf_pbf_group, 2, MESSAGE, dense, &dense),
    REPEATED(wf_pbf_group, 3, MESSAGE, ways, &way),
};
static const ProtobufCMessageDescriptor group = MESSAGE(wf_pbf_group, group_fields, {1, 0});

static const ProtobufCFieldDescriptor string_table_fields[] = {
    REPEATED(wf_pbf_string_table, 1, STRING, s, NULL),
};
static const ProtobufCMessageDescriptor string_table =
    MESSAGE(wf_pbf_string_table, string_table_fields, {1, 0});

static const ProtobufCFieldDescriptor block_fields[] = {
    REQUIRED(wf_pbf_block, 1, MESSAGE, stringtable, &string_table),
    REPEATED(wf_pbf_block, 2, MESSAGE, groups, &group),
    OPTIONAL(wf_pbf_block, 17, INT32, granularity),
    OPTIONAL(wf_pbf_block, 19, INT64, lat_offset),
    OPTIONAL(wf_pbf_block, 20, INT64, lon_offset),
};
static const ProtobufCMessageDescriptor block =
    MESSAGE(wf_pbf_block, block_fields, {1, 0}, {17, 2}, {19, 3});

/* ---- Memory ---- */

/* A usual block takes a few MiB. The most is for a largest one of one-byte numbers. */
enum { FIRST_CHUNK = 1 << 16, MOST_ARENA = 384 << 20 };

struct wf_pbf_chunk {
    struct wf_pbf_chunk *next;
    size_t size;
    alignas(int64_t) char bytes[];
};

/* Each chunk is as large as all before it, as far as the limit allows. */
static bool add_chunk(wf_pbf_arena *arena, size_t needed) {
    size_t left = MOST_ARENA - arena->size;
    if (needed > left) {
        arena->failure = WF_TOO_LARGE;
        return false;
    }
    size_t size = arena->size ? arena->size : FIRST_CHUNK;
    size = size < left ? size : left;
    size = size > needed ? size : needed;
    struct wf_pbf_chunk *chunk = wf_allocate(sizeof *chunk + size, 1);
    if (!chunk) {
        arena->failure = WF_NO_MEMORY;
        return false;
    }
    chunk->next = arena->chunks;
    chunk->size = size;
    *arena = (wf_pbf_arena){.chunks = chunk, .size = arena->size + size};
    return true;
}

static void *take(void *context, size_t size) {
    wf_pbf_arena *arena = context;
    size = (size + alignof(int64_t) - 1) & ~(alignof(int64_t) - 1);
    if ((!arena->chunks || size > arena->chunks->size - arena->used) && !add_chunk(arena, size)) {
        return NULL;
    }
    arena->used += size;
    return arena->chunks->bytes + arena->used - size;
}

static void leave(void *context, void *memory) {
    (void)context, (void)memory;
}

static void free_chunks(struct wf_pbf_chunk *chunk) {
    while (chunk) {
        struct wf_pbf_chunk *next = chunk->next;
        wf_free(chunk);
        chunk = next;
    }
}

/* The last chunk stays, and soon is large enough for a whole block. One that an unusual block has
 * called for goes, so that it does not count against the next. */
void wf_pbf_clear(wf_pbf_arena *arena) {
    struct wf_pbf_chunk *kept = arena->chunks;
    if (!kept || kept->size > MOST_ARENA / 16) {
        wf_pbf_arena_free(arena);
        return;
    }
    free_chunks(kept->next);
    kept->next = NULL;
    *arena = (wf_pbf_arena){.chunks = kept, .size = kept->size};
}

void wf_pbf_arena_free(wf_pbf_arena *arena) {
    free_chunks(arena->chunks);
    *arena = (wf_pbf_arena){0};
}

static wf_status explain_failure(const wf_pbf_arena *arena, wf_error *error) {
    if (arena->failure == WF_NO_MEMORY) {
        return wf_no_memory(error);
    }
    if (arena->failure == WF_TOO_LARGE) {
        return wf_fail(error, WF_TOO_LARGE,
                       "it takes more than %d MiB to decode, the limit for a block",
                       MOST_ARENA >> 20);
    }
    return wf_fail(error, WF_INVALID, "its data is damaged");
}

wf_status wf_pbf_allocate(wf_pbf_arena *arena, size_t size, void **memory, wf_error *error) {
    *memory = take(arena, size);
    return *memory ? WF_OK : explain_failure(arena, error);
}

wf_status wf_pbf_decode(wf_pbf_arena *arena, wf_pbf_type type, ProtobufCBinaryData bytes,
                        void **message, wf_error *error) {
    static const ProtobufCMessageDescriptor *const types[] = {
        [WF_PBF_BLOB_HEADER] = &blob_header,
        [WF_PBF_BLOB] = &blob,
        [WF_PBF_HEADER_BLOCK] = &header_block,
        [WF_PBF_BLOCK] = &block,
    };
    ProtobufCAllocator allocator = {take, leave, arena};
    *message = protobuf_c_message_unpack(types[type], &allocator, bytes.len, bytes.data);
    return *message ? WF_OK : explain_failure(arena, error);
}
#endif
