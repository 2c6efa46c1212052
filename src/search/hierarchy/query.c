/* Routes by the hierarchy. A search climbs from each end, and the route passes the common ancestor
 * with the least sum. Its arcs are then unpacked into edges. */
#include "search/engine.h"
#include "search/hierarchy/climb.h"

/* A crossing of the route, in a list that unpacking splices. */
typedef struct piece {
    uint32_t crossing;
    uint32_t next;
} piece;

typedef struct hierarchy_search {
    const wf_hierarchy *hierarchy;
    const wf_climb_kernel *kernel;
    wf_query query;
    wf_climb sides[2]; /* for each way */
    size_t goal;       /* the index of the one in hand */
    size_t depths_left;

    double bound;     /* falls to the weight of the best route found */
    size_t best_goal; /* or SIZE_MAX */
    size_t summit;    /* the depth at which its sides meet */

    piece *pieces; /* the first only starts the list */
    size_t piece_count;
    size_t piece_capacity;
    uint32_t *packed; /* the pieces that may have halves, in the order of their turn */
    size_t packed_capacity;
    double cost;
} hierarchy_search;

static const char *needs_edges(const wf_map *map) {
    return wf_map_has_adjacency(map) ? NULL : "a graph with edges";
}

static void release(void *memory) {
    hierarchy_search *search = memory;
    wf_climb_release(&search->sides[WF_UPWARD]);
    wf_climb_release(&search->sides[WF_DOWNWARD]);
    wf_free(search->pieces);
    wf_free(search->packed);
}

/* ---- Climbing ---- */

static void turn_to_goal(hierarchy_search *search, size_t goal) {
    wf_climb *sides = search->sides;
    const wf_hierarchy *hierarchy = search->hierarchy;
    wf_rank last = hierarchy->ranks[search->query.goals[goal]];
    __builtin_prefetch(&hierarchy->tree[last]);
    wf_climb_begin(&sides[WF_UPWARD], hierarchy, hierarchy->ranks[search->query.start], WF_UPWARD);
    wf_climb_begin(&sides[WF_DOWNWARD], hierarchy, last, WF_DOWNWARD);
    search->goal = goal;
    search->depths_left =
        1 + (size_t)sides[sides[WF_DOWNWARD].depth > sides[WF_UPWARD].depth].depth;
}

static bool begin(void *memory, const wf_query *query) {
    hierarchy_search *search = memory;
    search->hierarchy = wf_hierarchy_of(query->map);
    if (!search->hierarchy || !wf_climb_reserve(&search->sides[WF_UPWARD], search->hierarchy) ||
        !wf_climb_reserve(&search->sides[WF_DOWNWARD], search->hierarchy)) {
        return false;
    }
    search->kernel = WF_KERNEL(wf_climb_loops, query->map->graph.cpu);
    search->query = *query;
    search->bound = wf_query_bound(query);
    search->best_goal = SIZE_MAX;
    search->piece_count = 0;
    turn_to_goal(search, 0);
    return true;
}

/* Gives how many nodes it expanded. */
static unsigned visit_depth(hierarchy_search *search, size_t depth) {
    wf_climb *up = &search->sides[WF_UPWARD];
    wf_climb *down = &search->sides[WF_DOWNWARD];
    if (depth <= up->depth && depth <= down->depth && up->chain[depth] == down->chain[depth] &&
        wf_climb_g(up, depth) + wf_climb_g(down, depth) < search->bound) {
        search->bound = wf_climb_g(up, depth) + wf_climb_g(down, depth);
        search->best_goal = search->goal;
        search->summit = depth;
    }
    unsigned expanded = 0;
    for (wf_climb *side = up; side <= down; side++) {
        if (depth <= side->depth && wf_climb_g(side, depth) < search->bound) {
            search->kernel->relax(side, search->hierarchy, depth);
            expanded++;
        }
    }
    return expanded;
}

static wf_status run(void *memory, wf_work *work) {
    hierarchy_search *search = memory;
    for (;;) {
        while (search->depths_left > 0) {
            if (wf_work_is_spent(work)) {
                return WF_OUT_OF_BUDGET;
            }
            work->expanded += visit_depth(search, --search->depths_left);
        }
        if (search->goal + 1 == search->query.goal_count) {
            return WF_OK;
        }
        turn_to_goal(search, search->goal + 1);
    }
}

/* ---- The route ---- */

/* The arc by which a side came to an ancestor. `*depth` goes from that to the arc's tail. */
static uint32_t arc_before(const wf_hierarchy *hierarchy, const wf_climb *side, size_t *depth) {
    size_t head = *depth;
    *depth = (size_t) * (side->came_from - head);
    assert(*depth > head && *depth <= side->depth);
    return wf_arc_to_depth(hierarchy, side->chain[*depth], (uint32_t)head);
}

static bool reserve_pieces(hierarchy_search *search, size_t more, size_t packed) {
    return wf_reserve(search->pieces, search->piece_capacity, search->piece_count + more) &&
           wf_reserve(search->packed, search->packed_capacity, packed);
}

/* Lists the crossings from the start over the summit to the goal. */
static bool list_crossings(hierarchy_search *search) {
    size_t most = 2 * search->hierarchy->height + 1;
    if (!reserve_pieces(search, most, most)) {
        return false;
    }
    piece *pieces = search->pieces;
    uint32_t count = 1;
    pieces[0].next = 0;
    for (wf_way way = WF_DOWNWARD;; way = WF_UPWARD) {
        const wf_climb *side = &search->sides[way];
        uint32_t before = 0;
        for (size_t depth = search->summit; depth < side->depth; count++) {
            uint32_t crossing = wf_crossing(arc_before(search->hierarchy, side, &depth), way);
            pieces[count] = (piece){crossing, pieces[before].next};
            pieces[before].next = count;
            search->packed[count - 1] = count;
            before = way == WF_DOWNWARD ? count : 0;
        }
        if (way == WF_UPWARD) {
            search->piece_count = count;
            return true;
        }
    }
}

/* Splits all the pieces in turn, and not each to its end, so that their reads of memory overlap. */
static bool unpack(hierarchy_search *search) {
    const wf_arc_contents *contents = search->hierarchy->contents;
    size_t end = search->piece_count - 1;
    for (size_t at = 0; at < end;) {
        size_t level = end - at;
        if (!reserve_pieces(search, level, end + 2 * level)) {
            return false;
        }
        piece *pieces = search->pieces;
        uint32_t *packed = search->packed;
        uint32_t count = (uint32_t)search->piece_count;
        for (; level > 0; level--) {
            uint32_t index = packed[at++];
            piece whole = pieces[index];
            wf_halves halves = contents[whole.crossing / 2].halves[whole.crossing % 2];
            bool splits = !wf_is_edge(halves);
            /* A piece that stays whole is written to the spare place instead. */
            pieces[splits ? index : count] = (piece){wf_first_half(halves), count};
            pieces[count] = (piece){(uint32_t)halves.crossings, whole.next};
            __builtin_prefetch(&contents[splits ? wf_first_half(halves) / 2 : 0]);
            __builtin_prefetch(&contents[splits ? (uint32_t)halves.crossings / 2 : 0]);
            packed[end] = index;
            packed[end + 1] = count;
            end += 2 * (size_t)splits;
            count += splits;
        }
        search->piece_count = count;
    }
    return true;
}

/* Of several goals, the best may not be the last that was climbed from. */
static void climb_again(hierarchy_search *search) {
    turn_to_goal(search, search->best_goal);
    search->bound = INFINITY;
    while (search->depths_left > 0) {
        visit_depth(search, --search->depths_left);
    }
}

static wf_status route(void *memory, wf_path *path) {
    hierarchy_search *search = memory;
    if (search->best_goal == SIZE_MAX) {
        return WF_NO_PATH;
    }
    if (search->best_goal != search->goal) {
        climb_again(search);
    }
    search->piece_count = 0;
    if (!list_crossings(search) || !unpack(search) || !wf_path_begin(path, search->query.start) ||
        !wf_reserve(path->legs, path->capacity, search->piece_count)) {
        search->piece_count = 0;
        return WF_NO_MEMORY;
    }
    const piece *pieces = search->pieces;
    wf_leg *leg = path->legs;
    wf_node node = search->query.start;
    double sum = 0;
    for (uint32_t index = pieces[0].next; index != 0; index = pieces[index].next) {
        uint32_t crossing = pieces[index].crossing;
        const wf_arc_contents *edge = &search->hierarchy->contents[crossing / 2];
        node ^= edge->ends;
        *++leg = wf_leg_to(node, WF_LINK, 1);
        sum -= edge->halves[crossing % 2].minus_cost;
    }
    search->cost = sum;
    path->count = search->piece_count;
    return WF_OK;
}

static double cost(const void *memory) {
    const hierarchy_search *search = memory;
    return search->cost;
}

static void explored(const void *memory, uint8_t *nodes) {
    const hierarchy_search *search = memory;
    for (const wf_climb *side = search->sides; side < search->sides + 2; side++) {
        for (size_t depth = 0; depth <= side->depth; depth++) {
            nodes[search->hierarchy->nodes[side->chain[depth]]] |=
                wf_climb_g(side, depth) < INFINITY;
        }
    }
    wf_node node = search->query.start;
    for (size_t left = search->piece_count, index = 0; left > 1; left--) {
        index = search->pieces[index].next;
        node ^= search->hierarchy->contents[search->pieces[index].crossing / 2].ends;
        nodes[node] = 1;
    }
}

const wf_engine wf_hierarchy_engine = {
    .algorithm = WF_HIERARCHY,
    .name = "the hierarchy",
    .size = sizeof(hierarchy_search),
    .objection = needs_edges,
    .begin = begin,
    .run = run,
    .route = route,
    .explored = explored,
    .release = release,
    .cost = cost,
};
