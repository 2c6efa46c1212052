/* The weights of a hierarchy's arcs.
 *
 * An arc's weight is the least of its edges' and of the ways round its lower triangles: down to a
 * node that has arcs to both its ends, and up from there. Of equals, an edge wins, and then the
 * lowest node. So the halves, and with them the routes, do not depend on the edits that led here.
 */
#include "map/hierarchy/hierarchy.h"

#include "base/memory.h"

static void clear_arc(wf_hierarchy *hierarchy, uint32_t arc) {
    for (wf_way way = WF_UPWARD; way <= WF_DOWNWARD; way++) {
        hierarchy->weights[way][arc] = INFINITY;
        hierarchy->contents[arc].halves[way].minus_cost = -INFINITY;
    }
}

/* Before any triangle. Edges of one weight may differ in cost. */
static void try_edge(wf_hierarchy *hierarchy, const wf_map *map, wf_node tail, uint32_t arc,
                     wf_way way, const wf_arc *edge) {
    wf_arc_contents *contents = &hierarchy->contents[arc];
    wf_node entered = way == WF_UPWARD ? edge->head : tail;
    double cost = map->graph.edges[edge->edge].cost + map->graph.nodes[entered].cost;
    if (edge->weight < INFINITY) {
        hierarchy->weights[way][arc] = wf_min(edge->weight, hierarchy->weights[way][arc]);
        contents->halves[way].minus_cost = -fabs(wf_min(cost, -contents->halves[way].minus_cost));
    }
}

/* Two arcs from one node, of which `low` has the lower head, and the arc between their heads. */
typedef struct triangle {
    uint32_t low;
    uint32_t high;
    uint32_t top;
} triangle;

/* The halves of the way round a triangle, for its top arc taken one way. */
WF_INLINE wf_halves halves_round(triangle sides, wf_way way) {
    uint64_t first = wf_crossing(way == WF_UPWARD ? sides.low : sides.high, WF_DOWNWARD);
    return (wf_halves){first << 32 |
                       wf_crossing(way == WF_UPWARD ? sides.high : sides.low, WF_UPWARD)};
}

WF_INLINE double weight_round(const wf_hierarchy *hierarchy, triangle sides, wf_way way) {
    return hierarchy->weights[WF_DOWNWARD][way == WF_UPWARD ? sides.low : sides.high] +
           hierarchy->weights[WF_UPWARD][way == WF_UPWARD ? sides.high : sides.low];
}

WF_INLINE void try_triangle(wf_hierarchy *hierarchy, triangle sides) {
    for (wf_way way = WF_UPWARD; way <= WF_DOWNWARD; way++) {
        double weight = weight_round(hierarchy, sides, way);
        if (weight < hierarchy->weights[way][sides.top]) {
            hierarchy->weights[way][sides.top] = weight;
            hierarchy->contents[sides.top].halves[way] = halves_round(sides, way);
        }
    }
}

/* ---- Afresh ---- */

static void weigh_edges(wf_hierarchy *hierarchy, const wf_map *map, wf_rank tail) {
    for (wf_way way = WF_UPWARD; way <= WF_DOWNWARD; way++) {
        wf_arcs edges = wf_stored_arcs(map, hierarchy->nodes[tail], way == WF_DOWNWARD);
        for (const wf_arc *edge = edges.arcs; edge < edges.arcs + edges.count; edge++) {
            wf_rank head = hierarchy->ranks[edge->head];
            if (head > tail) {
                uint32_t arc = hierarchy->arc_at_depth[hierarchy->tree[head].depth];
                try_edge(hierarchy, map, hierarchy->nodes[tail], arc, way, edge);
            }
        }
    }
}

void wf_customize(wf_hierarchy *hierarchy, const wf_map *map) {
    const wf_tree_node *tree = hierarchy->tree;
    for (wf_rank rank = 0; rank < hierarchy->node_count; rank++) {
        for (uint32_t arc = tree[rank].first_arc; arc < tree[rank + 1].first_arc; arc++) {
            hierarchy->arc_at_depth[hierarchy->head_depths[arc]] = arc;
            clear_arc(hierarchy, arc);
        }
        weigh_edges(hierarchy, map, rank);
        for (uint32_t k = hierarchy->first_lower[rank]; k < hierarchy->first_lower[rank + 1]; k++) {
            uint32_t low = hierarchy->lower[k];
            for (uint32_t high = low + 1, last = low + hierarchy->lower_rests[k]; high <= last;
                 high++) {
                uint32_t top = hierarchy->arc_at_depth[hierarchy->head_depths[high]];
                try_triangle(hierarchy, (triangle){low, high, top});
            }
        }
    }
}

/* ---- After edits ----
 *
 * Marked arcs have their turn in the order of their tails, so their lower triangles are right by
 * then. A triangle that has become lighter gives its top a new weight at once. Only a top whose own
 * triangle has become heavier has to try them all. */

enum { LOWERED = 1, IN_DOUBT = 2 };

/* The queue has room. */
WF_INLINE void mark_arc(wf_hierarchy *hierarchy, wf_rank tail, uint32_t arc, uint8_t mark) {
    if (!hierarchy->marks[arc]) {
        wf_radix_push(&hierarchy->stale, tail, arc);
    }
    hierarchy->marks[arc] |= mark;
}

static bool mark_edge(wf_hierarchy *hierarchy, wf_node a, wf_node b) {
    if (!wf_radix_reserve(&hierarchy->stale, 1)) {
        return false;
    }
    wf_rank ends[2] = {hierarchy->ranks[a], hierarchy->ranks[b]};
    wf_rank tail = ends[ends[1] < ends[0]];
    wf_rank head = ends[ends[1] > ends[0]];
    if (tail != head) {
        mark_arc(hierarchy, tail, wf_arc_to_depth(hierarchy, tail, hierarchy->tree[head].depth),
                 IN_DOUBT);
    }
    return true;
}

static bool mark_change(wf_hierarchy *hierarchy, const wf_map *map, const wf_change *change) {
    if (change->b != WF_NO_NODE) {
        return mark_edge(hierarchy, change->a, change->b);
    }
    bool marked = true;
    for (int reverse = 0; reverse < 2; reverse++) {
        wf_arcs edges = wf_stored_arcs(map, change->a, reverse);
        for (size_t i = 0; marked && i < edges.count; i++) {
            marked = mark_edge(hierarchy, change->a, edges.arcs[i].head);
        }
    }
    return marked;
}

/* The place of the last lower arc of a rank that is not past `arc`, or else of its first. */
static uint32_t lower_place(const wf_hierarchy *hierarchy, wf_rank rank, uint32_t arc) {
    uint32_t place = hierarchy->first_lower[rank];
    for (uint32_t count = hierarchy->first_lower[rank + 1] - place; count > 1;) {
        uint32_t half = count / 2;
        place += hierarchy->lower[place + half] <= arc ? half : 0;
        count -= half;
    }
    return place;
}

/* Merges the lower arcs of an arc's two ends: those of one node are the sides of a triangle. The
 * head's never run out, as the arc itself is among them. Gives the work that it took. */
static size_t try_lower_triangles(wf_hierarchy *hierarchy, wf_rank tail, wf_rank head,
                                  uint32_t arc) {
    enum { BATCH = 64 };
    const uint32_t *lower = hierarchy->lower;
    uint32_t first = hierarchy->first_lower[tail];
    uint32_t end = hierarchy->first_lower[tail + 1];
    uint32_t theirs = first < end ? lower_place(hierarchy, head, lower[first]) : 0;
    for (uint32_t ours = first; ours < end;) {
        triangle found[BATCH];
        size_t count = 0;
        while (ours < end && count < BATCH) {
            uint32_t low = lower[ours];
            uint32_t high = lower[theirs];
            uint32_t last = low + hierarchy->lower_rests[ours];
            found[count] = (triangle){low, high, arc};
            count += (high > low) & (high <= last);
            ours += high > low;
            theirs += high <= last;
        }
        for (size_t i = 0; i < count; i++) {
            try_triangle(hierarchy, found[i]);
        }
    }
    return end - first;
}

static size_t weigh_arc(wf_hierarchy *hierarchy, const wf_map *map, wf_rank tail, uint32_t arc) {
    wf_node node = hierarchy->nodes[tail];
    clear_arc(hierarchy, arc);
    for (wf_way way = WF_UPWARD; way <= WF_DOWNWARD; way++) {
        wf_arcs edges = wf_stored_arcs(map, node, way == WF_DOWNWARD);
        for (const wf_arc *edge = edges.arcs; edge < edges.arcs + edges.count; edge++) {
            if (edge->head == (node ^ hierarchy->contents[arc].ends)) {
                try_edge(hierarchy, map, node, arc, way, edge);
            }
        }
    }
    return try_lower_triangles(hierarchy, tail, hierarchy->chain[hierarchy->head_depths[arc]], arc);
}

/* Gives the mark that a triangle's top gets, one way, now that a side has changed. Halves of lower
 * nodes are lesser numbers. */
WF_INLINE uint8_t offer_triangle(wf_hierarchy *hierarchy, triangle sides, wf_way way,
                                 bool may_have_risen) {
    double weight = weight_round(hierarchy, sides, way);
    double *top = &hierarchy->weights[way][sides.top];
    wf_arc_contents *contents = &hierarchy->contents[sides.top];
    wf_halves round = halves_round(sides, way);
    if (weight > *top) {
        return may_have_risen && contents->halves[way].crossings == round.crossings ? IN_DOUBT : 0;
    }
    bool is_lighter = weight < *top;
    if (is_lighter ||
        (!wf_is_edge(contents->halves[way]) && round.crossings < contents->halves[way].crossings)) {
        *top = weight;
        contents->halves[way] = round;
    }
    return is_lighter ? LOWERED : 0;
}

WF_INLINE void offer_both_ways(wf_hierarchy *hierarchy, wf_rank middle, triangle sides,
                               bool may_have_risen) {
    uint8_t mark = offer_triangle(hierarchy, sides, WF_UPWARD, may_have_risen);
    mark |= offer_triangle(hierarchy, sides, WF_DOWNWARD, may_have_risen);
    if (mark) {
        mark_arc(hierarchy, middle, sides.top, mark);
    }
}

/* Offers the triangles that a changed arc is a side of. The queue has room. */
static void pass_on(wf_hierarchy *hierarchy, wf_rank tail, uint32_t arc, bool may_have_risen) {
    const uint16_t *depths = hierarchy->head_depths;
    uint32_t from_end = 1; /* the nodes of a separator mostly have the same highest heads */
    for (uint32_t low = hierarchy->tree[tail].first_arc; low < arc; low++) {
        wf_rank middle = hierarchy->chain[depths[low]];
        const wf_tree_node *node = &hierarchy->tree[middle];
        if (from_end > node[1].first_arc - node->first_arc ||
            depths[node[1].first_arc - from_end] != depths[arc]) {
            from_end = node[1].first_arc - wf_arc_to_depth(hierarchy, middle, depths[arc]);
        }
        offer_both_ways(hierarchy, middle, (triangle){low, arc, node[1].first_arc - from_end},
                        may_have_risen);
    }
    wf_rank middle = hierarchy->chain[depths[arc]];
    uint32_t top = hierarchy->tree[middle].first_arc;
    for (uint32_t high = arc + 1; high < hierarchy->tree[tail + 1].first_arc; high++, top++) {
        while (depths[top] != depths[high]) {
            top++;
        }
        offer_both_ways(hierarchy, middle, (triangle){arc, high, top}, may_have_risen);
    }
}

/* Gives the work that it took. */
static size_t take_turn(wf_hierarchy *hierarchy, const wf_map *map, wf_rank tail, uint32_t arc) {
    double up = hierarchy->weights[WF_UPWARD][arc];
    double down = hierarchy->weights[WF_DOWNWARD][arc];
    uint8_t mark = hierarchy->marks[arc];
    hierarchy->marks[arc] = 0;
    size_t work = mark & IN_DOUBT ? weigh_arc(hierarchy, map, tail, arc) : 0;
    if (mark & LOWERED || up != hierarchy->weights[WF_UPWARD][arc] ||
        down != hierarchy->weights[WF_DOWNWARD][arc]) {
        pass_on(hierarchy, tail, arc, mark & IN_DOUBT);
        work += hierarchy->tree[tail + 1].first_arc - hierarchy->tree[tail].first_arc;
    }
    return work;
}

bool wf_recustomize(wf_hierarchy *hierarchy, const wf_map *map, uint64_t version) {
    /* Past so many triangles for each arc of the hierarchy, it is quicker to start afresh. */
    enum { MOST_WORK_EACH = 8, BASE_WORK = 1 << 16 };
    size_t most_work = BASE_WORK + MOST_WORK_EACH * hierarchy->arc_count;
    wf_radix *stale = &hierarchy->stale;
    wf_radix_clear(stale);
    bool ok = true;
    for (; ok && version < map->journal.version; version++) {
        ok = mark_change(hierarchy, map, wf_journal_at(&map->journal, version));
    }
    size_t work = 0;
    size_t chain_depths = 0;
    while (wf_radix_least(stale) != UINT64_MAX) {
        wf_radix_entry next = wf_radix_pop(stale);
        wf_rank tail = (wf_rank)next.key;
        size_t depth = hierarchy->tree[tail].depth;
        ok = ok && wf_radix_reserve(stale, depth);
        if (!ok || work > most_work) {
            hierarchy->marks[next.item] = 0;
            continue;
        }
        if (depth >= chain_depths || hierarchy->chain[depth] != tail) {
            wf_list_chain(hierarchy, tail, hierarchy->chain);
            chain_depths = depth + 1;
        }
        work += take_turn(hierarchy, map, tail, next.item);
    }
    if (ok && work > most_work) {
        wf_customize(hierarchy, map);
    }
    return ok;
}
