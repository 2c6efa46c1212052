/* From an elimination to the tree and its arcs, and the keeping of those with the map. */
#include "map/hierarchy/hierarchy.h"

#include "base/memory.h"
#include "base/platform/clock.h"

#include <wayfield/route.h>

static void free_hierarchy(wf_hierarchy *hierarchy) {
    if (!hierarchy) {
        return;
    }
    wf_free(hierarchy->ranks);
    wf_free(hierarchy->nodes);
    wf_free(hierarchy->tree);
    wf_free(hierarchy->heads);
    wf_free(hierarchy->head_depths);
    wf_free(hierarchy->weights[WF_UPWARD]);
    wf_free(hierarchy->weights[WF_DOWNWARD]);
    wf_free(hierarchy->contents);
    wf_free(hierarchy->first_lower);
    wf_free(hierarchy->lower);
    wf_free(hierarchy->arc_at_depth);
    wf_heap_release(&hierarchy->stale);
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
        node->size = node->rank - 1;

        wf_tree_node *placed = &made->tree[node->rank];
        placed->parent = is_root ? WF_NO_RANK : turns[node->parent].rank;
        placed->depth = is_root ? 0 : made->tree[placed->parent].depth + 1;
        placed[1].first_arc = elimination->first[k + 1] - elimination->first[k];
        made->height = placed->depth < made->height ? made->height : placed->depth + 1;
        made->ranks[elimination->order[k]] = node->rank;
        made->nodes[node->rank] = elimination->order[k];
    }
}

/* ---- The arcs ---- */

/* Two counting sorts: by head, which gives the lower arcs, and back by tail. */
static void list_arcs(wf_hierarchy *made, const wf_elimination *elimination, const turn *turns,
                      uint32_t *cursors) {
    size_t count = made->node_count;
    for (size_t arc = 0; arc < made->arc_count; arc++) {
        elimination->neighbours[arc] = turns[elimination->neighbours[arc]].rank;
        made->first_lower[elimination->neighbours[arc] + 1]++;
    }
    for (size_t rank = 0; rank < count; rank++) {
        made->tree[rank + 1].first_arc += made->tree[rank].first_arc;
        made->first_lower[rank + 1] += made->first_lower[rank];
    }
    for (size_t k = 0; k < count; k++) {
        wf_rank *heads = made->heads + made->tree[turns[k].rank].first_arc;
        for (uint32_t arc = elimination->first[k]; arc < elimination->first[k + 1]; arc++) {
            *heads++ = elimination->neighbours[arc];
        }
    }
    memcpy(cursors, made->first_lower, count * sizeof *cursors);
    for (wf_rank tail = 0; tail < count; tail++) {
        for (uint32_t k = made->tree[tail].first_arc; k < made->tree[tail + 1].first_arc; k++) {
            made->lower[cursors[made->heads[k]]++].tail = tail;
        }
        cursors[tail] = made->tree[tail].first_arc;
    }
    for (wf_rank head = 0; head < count; head++) {
        for (uint32_t k = made->first_lower[head]; k < made->first_lower[head + 1]; k++) {
            uint32_t arc = made->lower[k].arc = cursors[made->lower[k].tail]++;
            made->heads[arc] = head;
            made->head_depths[arc] = (uint16_t)made->tree[head].depth;
        }
    }
}

static bool allocate_lists(wf_hierarchy *made) {
    made->ranks = wf_allocate(made->node_count, sizeof *made->ranks);
    made->nodes = wf_allocate(made->node_count, sizeof *made->nodes);
    made->tree = wf_allocate_zeroed(made->node_count + 1, sizeof *made->tree);
    made->first_lower = wf_allocate_zeroed(made->node_count + 1, sizeof *made->first_lower);
    made->heads = wf_allocate(made->arc_count, sizeof *made->heads);
    made->head_depths = wf_allocate(made->arc_count, sizeof *made->head_depths);
    made->lower = wf_allocate(made->arc_count, sizeof *made->lower);
    return made->ranks && made->nodes && made->tree && made->first_lower && made->heads &&
           made->head_depths && made->lower;
}

static bool allocate_weights(wf_hierarchy *made) {
    made->weights[WF_UPWARD] = wf_allocate(made->arc_count, sizeof(double));
    made->weights[WF_DOWNWARD] = wf_allocate(made->arc_count, sizeof(double));
    made->contents = wf_allocate(made->arc_count, sizeof *made->contents);
    made->arc_at_depth = wf_allocate(made->height, sizeof *made->arc_at_depth);
    return made->weights[WF_UPWARD] && made->weights[WF_DOWNWARD] && made->contents &&
           made->arc_at_depth && wf_heap_init(&made->stale, made->arc_count);
}

static wf_status lay_out(wf_hierarchy *made, wf_elimination *elimination) {
    made->arc_count = elimination->first[made->node_count];
    turn *turns = wf_allocate_zeroed(made->node_count, sizeof *turns);
    if (!turns || !allocate_lists(made)) {
        wf_free(turns);
        return WF_NO_MEMORY;
    }
    grow_tree(made, elimination, turns);
    rank_nodes(made, elimination, turns);
    list_arcs(made, elimination, turns, elimination->order);
    wf_free(turns);
    return made->height <= UINT16_MAX ? WF_OK : WF_TOO_LARGE;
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
    if (status == WF_OK && allocate_weights(made)) {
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
