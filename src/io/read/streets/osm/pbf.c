/* The nodes and ways in the blocks of a PBF file.
 *
 * Ways must be read before nodes, but nearly every file has them after. So the blocks are read from
 * the end until one has nodes, and then the rest from the start, which unpacks each but once. Only
 * if streets turn up among those are the nodes read a second time. */
#include "io/read/streets/osm/network.h"

#if WF_HAVE_PROTOBUF_C && WF_HAVE_ZLIB
#include "io/frame.h"
#include "io/read/streets/osm/pbf_file.h"

#include <inttypes.h>

/* OpenStreetMap allows 255 characters. Many ways can share one text, so a longer one would cost
 * time out of all proportion to the file. */
enum { LONGEST_TEXT = 1024 };

enum { NODES = 1, WAYS = 2 }; /* what to take from a block */

typedef struct pbf_reading {
    wf_osm_network *network;
    wf_error *error;
    wf_pbf_file file;
    wf_pbf_block *block;
    bool met_nodes;

    wf_osm_tag *tags;
    size_t tag_count;
    size_t tag_capacity;
} pbf_reading;

/* Damaged numbers wrap round, which unlike an overflow is defined. */
static void add_up(wf_pbf_deltas deltas) {
    for (size_t i = 1; i < deltas.count; i++) {
        deltas.items[i] = (int64_t)((uint64_t)deltas.items[i] + (uint64_t)deltas.items[i - 1]);
    }
}

/* Whole nanodegrees are exact in a double, so this gives the same bits as the decimals of XML. */
static wf_position position_of(const wf_pbf_block *block, int64_t lon, int64_t lat) {
    enum { USUAL_GRANULARITY = 100 };
    double unit = block->granularity.given ? block->granularity.value : USUAL_GRANULARITY;
    return (wf_position){((double)block->lon_offset.value + unit * (double)lon) / 1e9,
                         ((double)block->lat_offset.value + unit * (double)lat) / 1e9};
}

static wf_status uneven(const pbf_reading *reading, const char *what, int64_t id) {
    return wf_fail(reading->error, WF_INVALID, "the lists of %s %" PRId64 " differ in length", what,
                   id);
}

/* ---- Tags ---- */

static wf_status add_tag(pbf_reading *reading, uint32_t key, uint32_t value) {
    const wf_pbf_string_table *table = reading->block->stringtable;
    if (key >= table->s.count || value >= table->s.count) {
        return wf_fail(reading->error, WF_INVALID,
                       "a tag refers to string %" PRIu32 ", but there are %zu",
                       key > value ? key : value, table->s.count);
    }
    if (!wf_reserve(reading->tags, reading->tag_capacity, reading->tag_count + 1)) {
        return wf_no_memory(reading->error);
    }
    reading->tags[reading->tag_count++] = (wf_osm_tag){table->s.items[key], table->s.items[value]};
    return WF_OK;
}

static wf_status read_tags(pbf_reading *reading, wf_pbf_indices keys, wf_pbf_indices values) {
    assert(keys.count == values.count);
    reading->tag_count = 0;
    for (size_t i = 0; i < keys.count; i++) {
        WF_TRY(add_tag(reading, keys.items[i], values.items[i]));
    }
    return WF_OK;
}

/* Reads the tags of one dense node, from `*at` on. */
static wf_status read_dense_tags(pbf_reading *reading, wf_pbf_indices list, size_t *at) {
    reading->tag_count = 0;
    if (!list.count) {
        return WF_OK;
    }
    for (; *at + 1 < list.count && list.items[*at]; *at += 2) {
        WF_TRY(add_tag(reading, list.items[*at], list.items[*at + 1]));
    }
    if (*at == list.count || list.items[(*at)++]) {
        return wf_fail(reading->error, WF_INVALID, "the tags of its nodes end too soon");
    }
    return WF_OK;
}

static wf_osm_tags last_tags(const pbf_reading *reading) {
    return (wf_osm_tags){reading->tags, reading->tag_count};
}

/* ---- Nodes and ways ---- */

static wf_status offer_node(pbf_reading *reading, int64_t id, int64_t lon, int64_t lat) {
    wf_osm_network *network = reading->network;
    wf_osm_node *node = wf_osm_find_node(network, id);
    if (!node) {
        return WF_OK;
    }
    bool barrier = wf_osm_is_barrier(&network->profile, last_tags(reading));
    return wf_osm_place_node(network, node, position_of(reading->block, lon, lat), barrier);
}

static wf_status read_node(pbf_reading *reading, const wf_pbf_node *node) {
    if (node->keys.count != node->vals.count) {
        return uneven(reading, "node", node->id);
    }
    WF_TRY(read_tags(reading, node->keys, node->vals));
    return offer_node(reading, node->id, node->lon, node->lat);
}

static wf_status read_dense_nodes(pbf_reading *reading, const wf_pbf_dense_nodes *dense) {
    size_t count = dense->id.count;
    if (dense->lat.count != count || dense->lon.count != count) {
        return uneven(reading, "the nodes from", count ? dense->id.items[0] : 0);
    }
    add_up(dense->id);
    add_up(dense->lon);
    add_up(dense->lat);
    size_t at = 0;
    for (size_t i = 0; i < count; i++) {
        WF_TRY(read_dense_tags(reading, dense->keys_vals, &at));
        WF_TRY(offer_node(reading, dense->id.items[i], dense->lon.items[i], dense->lat.items[i]));
    }
    return WF_OK;
}

/* Osmium gives a node that it lacked a position off the globe. */
static wf_status read_locations(pbf_reading *reading, const wf_pbf_way *way) {
    add_up(way->lon);
    add_up(way->lat);
    for (size_t i = 0; i < way->lat.count; i++) {
        wf_position at = position_of(reading->block, way->lon.items[i], way->lat.items[i]);
        if (wf_may_be_degrees(at)) {
            WF_TRY(wf_osm_add_early_node(reading->network,
                                         (wf_osm_early_node){way->refs.items[i], at, false}));
        }
    }
    return WF_OK;
}

static wf_status read_way(pbf_reading *reading, const wf_pbf_way *way) {
    if (way->keys.count != way->vals.count || way->lat.count != way->lon.count ||
        (way->lat.count && way->lat.count != way->refs.count)) {
        return uneven(reading, "way", way->id);
    }
    WF_TRY(read_tags(reading, way->keys, way->vals));
    add_up(way->refs);
    bool kept = false;
    WF_TRY(wf_osm_add_way(reading->network, way->id, last_tags(reading), way->refs.items,
                          way->refs.count, &kept));
    return kept ? read_locations(reading, way) : WF_OK;
}

/* ---- Blocks ---- */

static wf_status read_group(pbf_reading *reading, const wf_pbf_group *group, int wanted) {
    reading->met_nodes |= group->nodes.count || group->dense.count;
    for (size_t i = 0; wanted & NODES && i < group->nodes.count; i++) {
        WF_TRY(read_node(reading, group->nodes.items[i]));
    }
    for (size_t i = 0; wanted & NODES && i < group->dense.count; i++) {
        WF_TRY(read_dense_nodes(reading, group->dense.items[i]));
    }
    for (size_t i = 0; wanted & WAYS && i < group->ways.count; i++) {
        WF_TRY(read_way(reading, group->ways.items[i]));
    }
    return WF_OK;
}

static wf_status check_block(const wf_pbf_block *block, wf_error *error) {
    if (block->granularity.given && block->granularity.value <= 0) {
        return wf_fail(error, WF_INVALID, "its granularity is not positive");
    }
    for (size_t i = 0; i < block->stringtable->s.count; i++) {
        if (strlen(block->stringtable->s.items[i]) > LONGEST_TEXT) {
            return wf_fail(error, WF_INVALID, "string %zu is longer than %d bytes", i,
                           LONGEST_TEXT);
        }
    }
    return WF_OK;
}

static wf_status read_block(pbf_reading *reading, size_t index, int wanted) {
    wf_status status = wf_pbf_read_block(&reading->file, index, &reading->block);
    status = status ? status : check_block(reading->block, reading->error);
    for (size_t i = 0; !status && i < reading->block->groups.count; i++) {
        status = read_group(reading, reading->block->groups.items[i], wanted);
    }
    return wf_pbf_name_block(&reading->file, &reading->file.blocks[index], status);
}

/* Reads the nodes of the blocks up to `last`, and what else is `wanted` of those before it. */
static wf_status read_front(pbf_reading *reading, size_t last, int wanted) {
    WF_TRY(wf_osm_list_nodes(reading->network));
    for (size_t i = 0; reading->met_nodes && i <= last; i++) {
        WF_TRY(read_block(reading, i, i < last ? wanted : NODES));
    }
    return WF_OK;
}

static wf_status read_blocks(pbf_reading *reading) {
    size_t last = reading->file.count;
    while (last > 0 && !reading->met_nodes) {
        WF_TRY(read_block(reading, --last, WAYS));
    }
    size_t streets = reading->network->way_count;
    WF_TRY(read_front(reading, last, NODES | WAYS));
    return reading->network->way_count > streets ? read_front(reading, last, NODES) : WF_OK;
}

wf_status wf_osm_read_pbf(wf_osm_network *network, const wf_source *source) {
    pbf_reading reading = {.network = network, .error = network->error};
    wf_status status = wf_pbf_open(&reading.file, source, network->error);
    status = status ? status : read_blocks(&reading);
    wf_pbf_close(&reading.file);
    wf_free(reading.tags);
    return status;
}
#else
wf_status wf_osm_read_pbf(wf_osm_network *network, const wf_source *source) {
    (void)source;
    return wf_missing_library("OpenStreetMap's PBF", "libprotobuf-c-dev and zlib1g-dev",
                              network->error);
}
#endif
