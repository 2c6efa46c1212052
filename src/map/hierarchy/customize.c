/* The weights of a hierarchy's arcs.
 *
 * An arc's weight is the least of its edges' and of the ways round its lower triangles: down to a
 * node that has arcs to both its ends, and up from there. Of equals, an edge wins, and then the
 * lowest node. So the halves, and with them the routes, do not depend on the edits that led here.
 */
#include "map/hierarchy/hierarchy.h"

#include "base/memory.h"

static void clear_arc(wf_hierarchy *hierarchy, wf_rank tail, uint32_t arc) {
    hierarchy->weights[WF_UPWARD][arc] = hierarchy->weights[WF_DOWNWARD][arc] = INFINITY;
    hierarchy->contents[arc] =
        (wf_arc_contents){{{.minus_cost = -INFINITY}, {.minus_cost = -INFINITY}},
                          {hierarchy->nodes[hierarchy->heads[arc]], hierarchy->nodes[tail]}};
}

/* Before any triangle. Edges of one weight may differ in cost. */
static void try_edge(wf_hierarchy *hierarchy, const wf_map *map, uint32_t arc, wf_way way,
                     const wf_arc *edge) {
    wf_arc_contents *contents = &hierarchy->contents[arc];
    double cost =
        map->graph.edges[edge->edge].cost + map->graph.nodes[contents->leads_to[way]].cost;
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
                try_edge(hierarchy, map, arc, way, edge);
            }
        }
    }
}

void wf_customize(wf_hierarchy *hierarchy, const wf_map *map) {
    const wf_tree_node *tree = hierarchy->tree;
    for (wf_rank rank = 0; rank < hierarchy->node_count; rank++) {
        for (uint32_t arc = tree[rank].first_arc; arc < tree[rank + 1].first_arc; arc++) {
            hierarchy->arc_at_depth[hierarchy->head_depths[arc]] = arc;
            clear_arc(hierarchy, rank, arc);
        }
        weigh_edges(hierarchy, map, rank);
        for (uint32_t k = hierarchy->first_lower[rank]; k < hierarchy->first_lower[rank + 1]; k++) {
            wf_lower_arc low = hierarchy->lower[k];
            for (uint32_t high = low.arc + 1, end = tree[low.tail + 1].first_arc; high < end;
                 high++) {
                uint32_t top = hierarchy->arc_at_depth[hierarchy->head_depths[high]];
                try_triangle(hierarchy, (triangle){low.arc, high, top});
            }
        }
    }
}

/* ---- After edits ---- */

/* Stale arcs are weighed in the order of their tails, so their lower triangles are right by then.
 */
static void mark_stale(wf_hierarchy *hierarchy, wf_rank tail, uint32_t arc) {
    wf_heap_set(&hierarchy->stale, (wf_heap_entry){.key = tail, .item = arc});
}

static bool mark_edge(wf_hierarchy *hierarchy, wf_node a, wf_node b) {
    if (!wf_heap_reserve(&hierarchy->stale, 1)) {
        return false;
    }
    wf_rank ends[2] = {hierarchy->ranks[a], hierarchy->ranks[b]};
    wf_rank tail = ends[ends[1] < ends[0]];
    wf_rank head = ends[ends[1] > ends[0]];
    if (tail != head) {
        mark_stale(hierarchy, tail, wf_arc_to_depth(hierarchy, tail, hierarchy->tree[head].depth));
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

/* Gives the work that it took. */
static size_t weigh_arc(wf_hierarchy *hierarchy, const wf_map *map, wf_rank tail, uint32_t arc) {
    wf_rank head = hierarchy->heads[arc];
    clear_arc(hierarchy, tail, arc);
    for (wf_way way = WF_UPWARD; way <= WF_DOWNWARD; way++) {
        wf_arcs edges = wf_stored_arcs(map, hierarchy->nodes[tail], way == WF_DOWNWARD);
        for (const wf_arc *edge = edges.arcs; edge < edges.arcs + edges.count; edge++) {
            if (edge->head == hierarchy->nodes[head]) {
                try_edge(hierarchy, map, arc, way, edge);
            }
        }
    }
    /* The head may have far more lower arcs, so it is the tail's that are gone through. */
    const wf_lower_arc *first = hierarchy->lower + hierarchy->first_lower[tail];
    const wf_lower_arc *end = hierarchy->lower + hierarchy->first_lower[tail + 1];
    for (const wf_lower_arc *low = first; low < end; low++) {
        uint32_t high = wf_arc_to_depth(hierarchy, low->tail, hierarchy->head_depths[arc]);
        if (hierarchy->heads[high] == head) {
            try_triangle(hierarchy, (triangle){low->arc, high, arc});
        }
    }
    return (size_t)(end - first) + 1;
}

/* Whether the way round a triangle was the top arc's, or is now as light. */
static bool matters(const wf_hierarchy *hierarchy, triangle sides, wf_way way) {
    double weight = weight_round(hierarchy, sides, way);
    return (weight <= hierarchy->weights[way][sides.top] && weight < INFINITY) ||
           hierarchy->contents[sides.top].halves[way].crossings ==
               halves_round(sides, way).crossings;
}

/* Marks the tops of the triangles that a changed arc is a side of. */
static bool pass_on(wf_hierarchy *hierarchy, wf_rank tail, uint32_t arc) {
    uint32_t first = hierarchy->tree[tail].first_arc;
    uint32_t end = hierarchy->tree[tail + 1].first_arc;
    if (!wf_heap_reserve(&hierarchy->stale, end - first)) {
        return false;
    }
    for (uint32_t other = first; other < end; other++) {
        if (other == arc) {
            continue;
        }
        triangle sides = {other < arc ? other : arc, other < arc ? arc : other, 0};
        wf_rank middle = hierarchy->heads[sides.low];
        sides.top = wf_arc_to_depth(hierarchy, middle, hierarchy->head_depths[sides.high]);
        assert(hierarchy->heads[sides.top] == hierarchy->heads[sides.high]);
        if (matters(hierarchy, sides, WF_UPWARD) || matters(hierarchy, sides, WF_DOWNWARD)) {
            mark_stale(hierarchy, middle, sides.top);
        }
    }
    return true;
}

bool wf_recustomize(wf_hierarchy *hierarchy, const wf_map *map, uint64_t version) {
    /* Past so many triangles for each arc of the hierarchy, it is quicker to start afresh. */
    enum { MOST_WORK_EACH = 4, BASE_WORK = 1 << 16 };
    bool ok = true;
    for (; ok && version < map->journal.version; version++) {
        ok = mark_change(hierarchy, map, wf_journal_at(&map->journal, version));
    }
    for (size_t work = 0; ok && hierarchy->stale.count > 0;) {
        if (work > BASE_WORK + MOST_WORK_EACH * hierarchy->arc_count) {
            wf_customize(hierarchy, map);
            break;
        }
        wf_heap_entry next = wf_heap_first(&hierarchy->stale);
        wf_heap_remove(&hierarchy->stale, next.item);
        double up = hierarchy->weights[WF_UPWARD][next.item];
        double down = hierarchy->weights[WF_DOWNWARD][next.item];
        work += weigh_arc(hierarchy, map, (wf_rank)next.key, next.item);
        if (up != hierarchy->weights[WF_UPWARD][next.item] ||
            down != hierarchy->weights[WF_DOWNWARD][next.item]) {
            ok = pass_on(hierarchy, (wf_rank)next.key, next.item);
        }
    }
    wf_heap_clear(&hierarchy->stale);
    return ok;
}
