/* Gathering the traveller's ways, and the nodes that they need. */
#include "io/read/streets/osm/network.h"

#include "io/frame.h"

#include <inttypes.h>

wf_status wf_osm_add_way(wf_osm_network *network, int64_t id, wf_osm_tags tags, const int64_t *refs,
                         size_t count, bool *kept) {
    wf_osm_way way = {.id = id, .first = network->ref_count};
    wf_osm_verdict verdict = wf_osm_judge_way(&network->profile, tags, &way.passage);
    network->ways_seen++;
    network->closed_ways += verdict == WF_OSM_CLOSED;
    *kept = verdict == WF_OSM_OPEN;
    if (!*kept) {
        return WF_OK;
    }
    if (!wf_reserve(network->ways, network->way_capacity, network->way_count + 1) ||
        !wf_reserve(network->refs, network->ref_capacity, network->ref_count + count + 1)) {
        return wf_no_memory(network->error);
    }
    for (size_t i = 0; i < count; i++) {
        if (!i || refs[i] != refs[i - 1]) {
            network->refs[network->ref_count++] = refs[i];
        }
    }
    way.count = network->ref_count - way.first;
    network->ways[network->way_count++] = way;
    return WF_OK;
}

wf_status wf_osm_add_early_node(wf_osm_network *network, wf_osm_early_node node) {
    if (!wf_reserve(network->early, network->early_capacity, network->early_count + 1)) {
        return wf_no_memory(network->error);
    }
    network->early[network->early_count++] = node;
    return WF_OK;
}

/* ---- The list of nodes. It is sorted and not hashed, since files offer nodes in order. ---- */

/* Three digits of this size cover the ids in use, and their counts stay in the cache. */
enum { DIGIT_BITS = 12, DIGITS = 1 << DIGIT_BITS };

static size_t digit_of(int64_t id, int shift) {
    uint64_t from_least = (uint64_t)id ^ (uint64_t)1 << 63;
    return from_least >> shift & (DIGITS - 1);
}

static void sort_by_digit(const int64_t *from, int64_t *to, size_t count, int shift) {
    size_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        starts[digit_of(from[i], shift) + 1]++;
    }
    for (size_t digit = 1; digit < DIGITS; digit++) {
        starts[digit] += starts[digit - 1];
    }
    for (size_t i = 0; i < count; i++) {
        to[starts[digit_of(from[i], shift)]++] = from[i];
    }
}

/* A sorted copy, by radix sort, or NULL without memory. */
static int64_t *sorted_copy(const int64_t *ids, size_t count) {
    int64_t *sorted = wf_allocate(count, sizeof *sorted);
    int64_t *spare = wf_allocate(count, sizeof *spare);
    if (!sorted || !spare) {
        wf_free(sorted);
        wf_free(spare);
        return NULL;
    }
    uint64_t varying = 0;
    for (size_t i = 0; i < count; i++) {
        sorted[i] = ids[i];
        varying |= (uint64_t)(ids[i] ^ ids[0]);
    }
    for (int shift = 0; shift < 64 && varying >> shift; shift += DIGIT_BITS) {
        int64_t *before = sorted;
        sort_by_digit(before, spare, count, shift);
        sorted = spare;
        spare = before;
    }
    wf_free(spare);
    return sorted;
}

wf_status wf_osm_list_nodes(wf_osm_network *network) {
    wf_free(network->ids);
    wf_free(network->nodes);
    network->nodes = NULL;
    network->node_count = network->last_found = 0;
    int64_t *ids = network->ids = sorted_copy(network->refs, network->ref_count);
    size_t count = 0;
    for (size_t i = 0; ids && i < network->ref_count; i++) {
        if (!count || ids[i] != ids[count - 1]) {
            ids[count++] = ids[i];
        }
    }
    network->nodes = ids ? wf_allocate_zeroed(count, sizeof *network->nodes) : NULL;
    if (!network->nodes) {
        return wf_no_memory(network->error);
    }
    network->node_count = count;
    for (size_t i = 0; i < network->early_count; i++) {
        const wf_osm_early_node *early = &network->early[i];
        wf_osm_node *node = wf_osm_find_node(network, early->id);
        if (node) {
            WF_TRY(wf_osm_place_node(network, node, early->at, early->barrier));
        }
    }
    return WF_OK;
}

/* Gallops away from the last place, and then bisects for the first id that is not smaller. */
wf_osm_node *wf_osm_find_node(wf_osm_network *network, int64_t id) {
    const int64_t *ids = network->ids;
    size_t count = network->node_count;
    size_t low = network->last_found;
    size_t high = low;
    for (size_t step = 1; high < count && ids[high] < id; step *= 2) {
        low = high + 1;
        high = step < count - high ? high + step : count;
    }
    for (size_t step = 1; low > 0 && ids[low - 1] >= id; step *= 2) {
        high = low - 1;
        low = step < low ? low - step : 0;
    }
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ids[middle] < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    network->last_found = low;
    return low < count && ids[low] == id ? &network->nodes[low] : NULL;
}

wf_status wf_osm_place_node(wf_osm_network *network, wf_osm_node *node, wf_position at,
                            bool barrier) {
    int64_t id = network->ids[node - network->nodes];
    if (!wf_may_be_degrees(at)) {
        return wf_fail(network->error, WF_INVALID,
                       "node %" PRId64 " is off the globe, at longitude %s and latitude %s", id,
                       wf_number_text(at.x).text, wf_number_text(at.y).text);
    }
    if (node->placed && (node->at.x != at.x || node->at.y != at.y)) {
        return wf_fail(network->error, WF_INVALID,
                       "node %" PRId64 " has two positions; " WF_OSM_ONE_VERSION, id);
    }
    node->at = at;
    node->placed = true;
    node->barrier |= barrier;
    return WF_OK;
}

/* ---- Settling ---- */

static int compare_ways(const void *a, const void *b) {
    int64_t first = ((const wf_osm_way *)a)->id;
    int64_t second = ((const wf_osm_way *)b)->id;
    return (first > second) - (first < second);
}

static bool are_alike(const wf_osm_network *network, const wf_osm_way *a, const wf_osm_way *b) {
    return a->count == b->count && a->passage.duration == b->passage.duration &&
           a->passage.speeds[WF_OSM_FORWARD] == b->passage.speeds[WF_OSM_FORWARD] &&
           a->passage.speeds[WF_OSM_BACKWARD] == b->passage.speeds[WF_OSM_BACKWARD] &&
           !memcmp(network->refs + a->first, network->refs + b->first,
                   a->count * sizeof *network->refs);
}

/* Extracts that were joined both hold the ways across their border. */
static wf_status keep_each_way_once(wf_osm_network *network) {
    wf_osm_way *ways = network->ways;
    size_t count = 0;
    for (size_t i = 0; i < network->way_count; i++) {
        if (!count || ways[i].id != ways[count - 1].id) {
            ways[count++] = ways[i];
        } else if (!are_alike(network, &ways[i], &ways[count - 1])) {
            return wf_fail(network->error, WF_INVALID,
                           "way %" PRId64 " has two versions; " WF_OSM_ONE_VERSION, ways[i].id);
        }
    }
    network->way_count = count;
    return WF_OK;
}

wf_status wf_osm_settle(wf_osm_network *network) {
    if (network->way_count) {
        qsort(network->ways, network->way_count, sizeof *network->ways, compare_ways);
    }
    WF_TRY(keep_each_way_once(network));
    for (size_t i = 0; i < network->ref_count; i++) {
        const wf_osm_node *node = wf_osm_find_node(network, network->refs[i]);
        assert(node);
        network->refs[i] = node - network->nodes;
    }
    for (size_t i = 0; i < network->node_count; i++) {
        network->missing_nodes += !network->nodes[i].placed;
        network->barriers += network->nodes[i].barrier;
    }
    return WF_OK;
}

void wf_osm_network_free(wf_osm_network *network) {
    wf_free(network->ways);
    wf_free(network->refs);
    wf_free(network->ids);
    wf_free(network->nodes);
    wf_free(network->early);
}
