/* The messages of OpenStreetMap's PBF, as far as streets need them, decoded by protobuf-c. Their
 * names are those of the format's fileformat.proto and osmformat.proto. Only for builds that have
 * the library. */
#ifndef WF_IO_READ_STREETS_OSM_PBF_MESSAGES_H
#define WF_IO_READ_STREETS_OSM_PBF_MESSAGES_H

#include <protobuf-c/protobuf-c.h>
#include <wayfield/base.h>

// NOLINTBEGIN(bugprone-macro-parentheses): types cannot stand in parentheses
#define WF_PBF_OPTIONAL(type)                                                                      \
    struct {                                                                                       \
        protobuf_c_boolean given;                                                                  \
        type value;                                                                                \
    }
#define WF_PBF_REPEATED(type)                                                                      \
    struct {                                                                                       \
        size_t count;                                                                              \
        type *items;                                                                               \
    }
// NOLINTEND(bugprone-macro-parentheses)

typedef WF_PBF_OPTIONAL(ProtobufCBinaryData) wf_pbf_bytes;
typedef WF_PBF_REPEATED(uint32_t) wf_pbf_indices; /* in the block's table of strings */
typedef WF_PBF_REPEATED(int64_t) wf_pbf_deltas;   /* each from the number before */

typedef struct wf_pbf_blob_header {
    ProtobufCMessage base;
    char *type;
    int32_t datasize;
} wf_pbf_blob_header;

typedef struct wf_pbf_blob {
    ProtobufCMessage base;
    wf_pbf_bytes raw;
    WF_PBF_OPTIONAL(int32_t) raw_size;
    wf_pbf_bytes zlib_data;
} wf_pbf_blob;

typedef struct wf_pbf_header_block {
    ProtobufCMessage base;
    WF_PBF_REPEATED(char *) required_features;
} wf_pbf_header_block;

typedef struct wf_pbf_node {
    ProtobufCMessage base;
    int64_t id;
    wf_pbf_indices keys;
    wf_pbf_indices vals;
    int64_t lat;
    int64_t lon;
} wf_pbf_node;

typedef struct wf_pbf_dense_nodes {
    ProtobufCMessage base;
    wf_pbf_deltas id;
    wf_pbf_deltas lat;
    wf_pbf_deltas lon;
    wf_pbf_indices keys_vals; /* keys and values in turn, and a 0 after each node's; or none */
} wf_pbf_dense_nodes;

typedef struct wf_pbf_way {
    ProtobufCMessage base;
    int64_t id;
    wf_pbf_indices keys;
    wf_pbf_indices vals;
    wf_pbf_deltas refs;
    wf_pbf_deltas lat; /* only with the feature LocationsOnWays */
    wf_pbf_deltas lon;
} wf_pbf_way;

typedef struct wf_pbf_group {
    ProtobufCMessage base;
    WF_PBF_REPEATED(wf_pbf_node *) nodes;
    WF_PBF_REPEATED(wf_pbf_dense_nodes *) dense;
    WF_PBF_REPEATED(wf_pbf_way *) ways;
} wf_pbf_group;

typedef struct wf_pbf_string_table {
    ProtobufCMessage base;
    WF_PBF_REPEATED(char *) s;
} wf_pbf_string_table;

typedef struct wf_pbf_block {
    ProtobufCMessage base;
    wf_pbf_string_table *stringtable;
    WF_PBF_REPEATED(wf_pbf_group *) groups;
    WF_PBF_OPTIONAL(int32_t) granularity; /* in nanodegrees, as are the offsets */
    WF_PBF_OPTIONAL(int64_t) lat_offset;
    WF_PBF_OPTIONAL(int64_t) lon_offset;
} wf_pbf_block;

typedef enum wf_pbf_type {
    WF_PBF_BLOB_HEADER,
    WF_PBF_BLOB,
    WF_PBF_HEADER_BLOCK,
    WF_PBF_BLOCK,
} wf_pbf_type;

/* The memory of one block's messages, which all goes at once. Start from {0}. */
typedef struct wf_pbf_arena {
    struct wf_pbf_chunk *chunks;
    size_t used; /* of the first chunk */
    size_t size; /* of all */
    wf_status failure;
} wf_pbf_arena;

/* Takes memory that lasts until the arena is cleared. */
wf_status wf_pbf_allocate(wf_pbf_arena *arena, size_t size, void **memory, wf_error *error);
void wf_pbf_clear(wf_pbf_arena *arena);
void wf_pbf_arena_free(wf_pbf_arena *arena);

/* Gives a message of this type, in the arena. */
wf_status wf_pbf_decode(wf_pbf_arena *arena, wf_pbf_type type, ProtobufCBinaryData bytes,
                        void **message, wf_error *error);

#endif
