/* From an elimination to the tree and its arcs, and the keeping of those with the map. */
#include "map/hierarchy/hierarchy.h"

#include "base/memory.h"
#include "base/platform/clock.h"

#include <wayfield/route.h>

static void free_hierarchy(wf_hierarchy *hierarchy) {
    if (!hierarchy) {
        return;
    }
    wf_free(hierarchy->memory);
    wf_free(hierarchy->masks);
    wf_free(hierarchy->arc_at_depth);
    wf_free(hierarchy->chain);
    wf_free(hierarchy->marks);
    wf_free(hierarchy->stale.entries);
    wf_free(hierarchy);
}

/* ---- The tree ---- */

/* A node, by its turn in the elimination. */
typedef struct turn {
    uint32_t parent; /* or WF_NO_RANK */
    uint32_t size;   /* of its subtree; then the highest rank that is left for its children */
    wf_rank rank;
} turn;

/* Names the neighbours by their turns, and finds each turn's parent and size. */
static void grow_tree(wf_hierarchy *made, wf_elimination *elimination, turn *turns) {
    uint32_t *turn_of = made->ranks;
    for (uint32_t k = 0; k < made->node_count; k++) {
        turn_of[elimination->order[k]] = k;
    }
    for (uint32_t k = 0; k < made->node_count; k++) {
        uint32_t parent = WF_NO_RANK;
        for (uint32_t arc = elimination->first[k]; arc < elimination->first[k + 1]; arc++) {
            uint32_t other = elimination->neighbours[arc] = turn_of[elimination->neighbours[arc]];
            parent = other < parent ? other : parent;
        }
        turns[k].parent = parent;
        turns[k].size++;
        if (parent != WF_NO_RANK) {
            turns[parent].size += turns[k].size;
        }
    }
}

/* Leaves each rank's number of arcs as the next one's first. */
static void rank_nodes(wf_hierarchy *made, const wf_elimination *elimination, turn *turns) {
    uint32_t for_roots = (uint32_t)made->node_count - 1;
    for (size_t k = made->node_count; k-- > 0;) {
        turn *node = &turns[k];
        bool is_root = node->parent == WF_NO_RANK;
        uint32_t *highest = is_root ? &for_roots : &turns[node->parent].size;
        node->rank = *highest;
        *highest -= node->size;
        made->subtrees[node->rank] = *highest + 1;
        node->size = node->rank - 1;

        wf_tree_node *placed = &made->tree[node->rank];
        placed->parent = is_root ? WF_NO_RANK : turns[node->parent].rank;
        uint32_t depth = is_root ? 0 : made->tree[placed->parent].depth + 1U;
        placed->depth = (uint16_t)depth;
        placed->run = placed->parent == node->rank + 1 ? (uint16_t)(placed[1].run + 1) : 0;
        placed[1].first_arc = elimination->first[k + 1] - elimination->first[k];
        made->height = depth < made->height ? made->height : depth + 1;
        made->ranks[elimination->order[k]] = node->rank;
        made->nodes[node->rank] = elimination->order[k];
    }
}

/* ---- The arcs ---- */

static size_t arc_count_of(const wf_hierarchy *made, wf_rank rank) {
    return made->tree[rank + 1].first_arc - made->tree[rank].first_arc;
}

/* A node has few arcs, and a separator's come nearly in order. */
static void sort_ranks(wf_rank *ranks, size_t count) {
    for (size_t i = 1; i < count; i++) {
        wf_rank rank = ranks[i];
        size_t place = i;
        for (; place > 0 && ranks[place - 1] > rank; place--) {
            ranks[place] = ranks[place - 1];
        }
        ranks[place] = rank;
    }
}

/* Gives each rank its heads, in order, and counts each one's lower arcs. */
static void list_heads(wf_hierarchy *made, const wf_elimination *elimination, const turn *turns,
                       wf_rank *heads) {
    for (size_t rank = 0; rank < made->node_count; rank++) {
        made->tree[rank + 1].first_arc += made->tree[rank].first_arc;
    }
    for (size_t k = 0; k < made->node_count; k++) {
        wf_rank *own = heads + made->tree[turns[k].rank].first_arc;
        size_t count = elimination->first[k + 1] - elimination->first[k];
        for (size_t i = 0; i < count; i++) {
            own[i] = turns[elimination->neighbours[elimination->first[k] + i]].rank;
            made->first_lower[own[i]]++;
        }
        sort_ranks(own, count);
    }
    for (size_t rank = 0; rank < made->node_count; rank++) {
        made->first_lower[rank + 1] += made->first_lower[rank];
    }
}

static void list_arcs(wf_hierarchy *made, const wf_rank *heads) {
    for (wf_rank tail = (wf_rank)made->node_count; tail-- > 0;) {
        uint32_t end = made->tree[tail + 1].first_arc;
        for (uint32_t arc = made->tree[tail].first_arc; arc < end; arc++) {
            uint32_t place = --made->first_lower[heads[arc]];
            made->lower[place] = arc;
            made->lower_rests[place] = (uint16_t)(end - arc - 1);
            made->head_depths[arc] = made->tree[heads[arc]].depth;
            made->contents[arc].ends = made->nodes[heads[arc]] ^ made->nodes[tail];
        }
    }
}

/* A mask pays if the node has an arc for every other block, and these few more. */
enum { FEW_ARCS = 2 };

static bool make_masks(wf_hierarchy *made) {
    uint32_t size = 0;
    for (wf_rank rank = 0; rank < made->node_count; rank++) {
        size_t blocks = wf_blocks_above(made->tree[rank].depth);
        bool pays = arc_count_of(made, rank) > blocks / 2 + FEW_ARCS;
        made->tree[rank].first_mask = pays ? size : WF_NO_MASK;
        size += pays ? (uint32_t)blocks : 0;
    }
    made->masks = wf_allocate_zeroed(size, sizeof *made->masks);
    for (wf_rank rank = 0; made->masks && rank < made->node_count; rank++) {
        const wf_tree_node *node = &made->tree[rank];
        size_t last = wf_blocks_above(node->depth) * WF_BLOCK_DEPTHS - 1;
        for (uint32_t arc = node->first_arc;
             node->first_mask != WF_NO_MASK && arc < node[1].first_arc; arc++) {
            size_t bit = last - made->head_depths[arc];
            made->masks[node->first_mask + bit / WF_BLOCK_DEPTHS] |=
                (uint8_t)(1 << bit % WF_BLOCK_DEPTHS);
        }
    }
    return made->masks;
}

static void carve_lists(wf_hierarchy *made, wf_carving *block) {
    size_t nodes = made->node_count;
    size_t arcs = made->arc_count;
    made->ranks = wf_carve(block, nodes, sizeof *made->ranks);
    made->nodes = wf_carve(block, nodes, sizeof *made->nodes);
    made->tree = wf_carve(block, nodes + 1, sizeof *made->tree);
    made->subtrees = wf_carve(block, nodes, sizeof *made->subtrees);
    made->first_lower = wf_carve(block, nodes + 1, sizeof *made->first_lower);
    made->head_depths = wf_carve(block, arcs, sizeof *made->head_depths);
    made->contents = wf_carve(block, arcs, sizeof *made->contents);
    made->lower = wf_carve(block, arcs, sizeof *made->lower);
    made->lower_rests = wf_carve(block, arcs, sizeof *made->lower_rests);
    made->weights[WF_UPWARD] = wf_carve(block, arcs + WF_BLOCK_DEPTHS, sizeof(double));
    made->weights[WF_DOWNWARD] = wf_carve(block, arcs + WF_BLOCK_DEPTHS, sizeof(double));
}

static bool allocate_lists(wf_hierarchy *made) {
    wf_carving block = {0};
    carve_lists(made, &block);
    if (!wf_allocate_carving(&block)) {
        return false;
    }
    carve_lists(made, &block);
    made->memory = block.memory;
    memset(made->tree, 0, (made->node_count + 1) * sizeof *made->tree);
    memset(made->first_lower, 0, (made->node_count + 1) * sizeof *made->first_lower);
    for (wf_way way = WF_UPWARD; way <= WF_DOWNWARD; way++) {
        memset(made->weights[way] + made->arc_count, 0, WF_BLOCK_DEPTHS * sizeof(double));
    }
    return true;
}

static wf_status lay_out_tree(wf_hierarchy *made, wf_elimination *elimination, wf_rank *heads) {
    turn *turns = wf_calloc(made->node_count, sizeof *turns);
    if (!turns || !allocate_lists(made)) {
        wf_free(turns);
        return WF_NO_MEMORY;
    }
    grow_tree(made, elimination, turns);
    rank_nodes(made, elimination, turns);
    list_heads(made, elimination, turns, heads);
    wf_free(turns);
    return made->height <= UINT16_MAX ? WF_OK : WF_TOO_LARGE;
}

static bool lay_out_arcs(wf_hierarchy *made, const wf_rank *heads) {
    list_arcs(made, heads);
    made->arc_at_depth = wf_allocate(made->height, sizeof *made->arc_at_depth);
    made->chain = wf_allocate(made->height, sizeof *made->chain);
    made->marks = wf_calloc(made->arc_count, sizeof *made->marks);
    return made->arc_at_depth && made->chain && made->marks && make_masks(made);
}

/* The elimination goes before the arcs' lists are touched, which keeps the peak of memory low. */
static wf_status lay_out(wf_hierarchy *made, wf_elimination *elimination) {
    made->arc_count = elimination->first[made->node_count];
    wf_rank *heads = wf_calloc(made->arc_count, sizeof *heads);
    wf_status status = heads ? lay_out_tree(made, elimination, heads) : WF_NO_MEMORY;
    wf_elimination_release(elimination);
    wf_return_freed(made->node_count * sizeof(turn));
    if (status == WF_OK && !lay_out_arcs(made, heads)) {
        status = WF_NO_MEMORY;
    }
    wf_free(heads);
    wf_return_freed(made->arc_count * sizeof *heads);
    return status;
}

/* ---- Keeping it ---- */

wf_hierarchy_keeper *wf_hierarchy_keeper_create(void) {
    wf_hierarchy_keeper *keeper = wf_calloc(1, sizeof *keeper);
    if (keeper) {
        wf_mutex_init(&keeper->lock);
    }
    return keeper;
}

void wf_hierarchy_keeper_free(wf_hierarchy_keeper *keeper) {
    if (keeper) {
        free_hierarchy(keeper->hierarchy);
        wf_mutex_destroy(&keeper->lock);
        wf_free(keeper);
    }
}

static wf_status build(const wf_map *map, uint64_t allowance, wf_hierarchy_keeper *keeper) {
    wf_hierarchy *made = wf_calloc(1, sizeof *made);
    if (!made) {
        return WF_NO_MEMORY;
    }
    made->node_count = map->node_count;
    wf_elimination elimination = {0};
    wf_status status = wf_eliminate(map, allowance, &elimination);
    status = status == WF_OK ? lay_out(made, &elimination) : status;
    wf_elimination_release(&elimination);
    if (status == WF_OK) {
        keeper->work = elimination.work;
        keeper->hierarchy = made;
        return WF_OK;
    }
    free_hierarchy(made);
    if (status != WF_TOO_LARGE) {
        return WF_NO_MEMORY;
    }
    /* It has gone past either its allowance, or a limit that no allowance lifts. */
    keeper->work = elimination.work > allowance ? allowance : UINT64_MAX;
    return WF_TOO_LARGE;
}

wf_status wf_hierarchy_build(const wf_map *map, uint64_t allowance) {
    wf_hierarchy_keeper *keeper = map->graph.keeper;
    wf_status status = WF_TOO_LARGE;
    if (!keeper->hierarchy) {
        wf_mutex_lock(&keeper->lock);
        if (!keeper->hierarchy && allowance > keeper->work) {
            double began = wf_now();
            status = build(map, allowance, keeper);
            keeper->seconds += wf_now() - began;
        }
        wf_mutex_unlock(&keeper->lock);
    }
    return keeper->hierarchy && keeper->work <= allowance ? WF_OK : status;
}

static void catch_up(const wf_map *map, wf_hierarchy_keeper *keeper) {
    uint64_t version = keeper->next_version - 1;
    bool followed = true;
    if (keeper->next_version == 0 || keeper->epoch != map->scale.epoch ||
        wf_too_much_changed(map, version)) {
        double began = wf_now();
        wf_customize(keeper->hierarchy, map);
        keeper->seconds += wf_now() - began;
    } else {
        followed = wf_recustomize(keeper->hierarchy, map, version);
    }
    keeper->epoch = map->scale.epoch;
    keeper->next_version = followed ? map->journal.version + 1 : 0;
}

/* An edit that fails may have changed the scale without a version. */
static bool is_current(const wf_map *map, const wf_hierarchy_keeper *keeper) {
    return keeper->next_version == map->journal.version + 1 && keeper->epoch == map->scale.epoch;
}

const wf_hierarchy *wf_hierarchy_of(const wf_map *map) {
    wf_hierarchy_keeper *keeper = map->graph.keeper;
    assert(keeper->hierarchy);
    if (!is_current(map, keeper)) {
        wf_mutex_lock(&keeper->lock);
        if (!is_current(map, keeper)) {
            catch_up(map, keeper);
        }
        wf_mutex_unlock(&keeper->lock);
    }
    return is_current(map, keeper) ? keeper->hierarchy : NULL;
}

double wf_graph_prepare_seconds(const wf_map *graph) {
    if (!wf_map_has_adjacency(graph)) {
        return 0;
    }
    wf_hierarchy_keeper *keeper = graph->graph.keeper;
    wf_mutex_lock(&keeper->lock);
    double seconds = keeper->seconds;
    wf_mutex_unlock(&keeper->lock);
    return seconds;
}
