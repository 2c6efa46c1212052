/* Where lines meet, and what they join. */
#include "io/read/streets/lines/network.h"

#include <string.h>

static uint64_t hash_of(wf_position at) {
    const uint64_t mixer = 0x9e3779b97f4a7c15U;
    const double numbers[2] = {at.x + 0.0, at.y + 0.0}; /* the sums turn -0 into 0 */
    uint64_t words[2];
    memcpy(words, numbers, sizeof words);
    uint64_t hash = (words[0] ^ words[0] >> 32) * mixer;
    hash = ((hash ^ hash >> 29) + (words[1] ^ words[1] >> 32)) * mixer;
    return hash ^ hash >> 32;
}

/* Gives each position that is shared the index of its first coming, and the others WF_NO_NODE. */
static bool find_shared(const wf_position *positions, size_t count, wf_node *firsts) {
    size_t slot_count = 2 * count + 1;
    uint32_t *slots = wf_allocate_zeroed(slot_count, sizeof *slots); /* an index plus 1, or 0 */
    if (!slots) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        wf_position at = positions[i];
        size_t slot = hash_of(at) % slot_count;
        while (slots[slot] &&
               (positions[slots[slot] - 1].x != at.x || positions[slots[slot] - 1].y != at.y)) {
            slot = (slot + 1) % slot_count;
        }
        if (slots[slot]) {
            firsts[i] = firsts[slots[slot] - 1] = slots[slot] - 1;
        } else {
            slots[slot] = i + 1;
            firsts[i] = WF_NO_NODE;
        }
    }
    wf_free(slots);
    return true;
}

bool wf_find_junctions(const wf_shape_list *lines, wf_node *nodes, size_t *node_count) {
    if (!find_shared(lines->positions, lines->position_count, nodes)) {
        return false;
    }
    wf_node count = 0;
    for (const wf_part *line = lines->parts; line < lines->parts + lines->part_count; line++) {
        size_t last = line->first + line->count - 1;
        for (size_t i = line->first; i <= last; i++) {
            if (nodes[i] < i) {
                nodes[i] = nodes[nodes[i]];
            } else if (nodes[i] == i || i == line->first || i == last) {
                nodes[i] = count++;
            }
        }
    }
    *node_count = count;
    return true;
}

/* Union-find with path halving. A root holds the size of its part, negated. */
static int32_t root_of(int32_t *parents, int32_t node) {
    while (parents[node] >= 0) {
        int32_t parent = parents[node];
        parents[node] = parents[parent] < 0 ? parent : parents[parent];
        node = parents[node];
    }
    return node;
}

bool wf_count_parts(const wf_graph_builder *builder, size_t *parts, size_t *largest) {
    int32_t *parents = wf_allocate(builder->node_count, sizeof *parents);
    if (!parents) {
        return false;
    }
    memset(parents, -1, builder->node_count * sizeof *parents);
    *parts = builder->node_count;
    *largest = 1;
    for (size_t i = 0; i < builder->edge_count; i++) {
        int32_t a = root_of(parents, (int32_t)builder->edges[i].from);
        int32_t b = root_of(parents, (int32_t)builder->edges[i].to);
        if (a != b) {
            int32_t root = parents[a] < parents[b] ? a : b;
            int32_t size = -(parents[a] + parents[b]);
            parents[a] = parents[b] = root;
            parents[root] = -size;
            *largest = (size_t)size > *largest ? (size_t)size : *largest;
            --*parts;
        }
    }
    wf_free(parents);
    return true;
}
