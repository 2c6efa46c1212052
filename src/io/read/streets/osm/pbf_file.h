/* A PBF file as a list of blocks, which are read one at a time and in any order. Only for builds
 * that have protobuf-c and zlib. */
#ifndef WF_IO_READ_STREETS_OSM_PBF_FILE_H
#define WF_IO_READ_STREETS_OSM_PBF_FILE_H

#include "io/read/streets/osm/pbf_messages.h"
#include "io/text/source.h"

typedef struct wf_pbf_place {
    size_t start; /* of the block with its header, for messages */
    size_t blob;
    size_t size;
    bool unpacked; /* before, so that it has been counted */
} wf_pbf_place;

typedef struct wf_pbf_file {
    const wf_source *source;
    FILE *stream; /* if the source is on disk, and holds only the start */
    size_t size;
    wf_error *error;
    wf_pbf_arena arena;
    size_t unpacked; /* bytes */

    wf_pbf_place *blocks; /* those of data */
    size_t count;
    size_t capacity;
} wf_pbf_file;

/* Finds the blocks, and checks the headers. Close the file even after a failure. */
wf_status wf_pbf_open(wf_pbf_file *file, const wf_source *source, wf_error *error);
void wf_pbf_close(wf_pbf_file *file);

/* The block lasts until the next is read. */
wf_status wf_pbf_read_block(wf_pbf_file *file, size_t index, wf_pbf_block **block);

/* Puts a block's place in front of the message, if `status` is a fault of it. Returns `status`. */
wf_status wf_pbf_name_block(const wf_pbf_file *file, const wf_pbf_place *place, wf_status status);

#endif
