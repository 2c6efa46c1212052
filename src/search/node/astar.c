/* A* a node at a time. */
#include "search/node/astar.h"

#include "base/memory.h"

enum { MOST_IN_ROUND = 16 };

/* The hot loop's variants. */
typedef enum terrain { PLAIN_GRID, ANY_GRID, GRAPH } terrain;

/* Several nodes of a bucket are expanded at a time, so that their loads overlap. */
static size_t largest_round(const wf_map *map) {
    return map->kind != WF_POINTS && wf_most_arcs(map) < 4096 ? MOST_IN_ROUND : 1;
}

/* On a grid, rounds start small: taking ties one by one crosses open ground in a line. */
WF_INLINE size_t round_size(const wf_astar *search) {
    size_t most = largest_round(search->map);
    size_t grown = search->map->kind == WF_GRID ? 1 + search->reached_count / 1024 : most;
    return grown < most ? grown : most;
}

void wf_astar_release(wf_astar *search) {
    wf_free(search->offers);
    wf_free(search->labels);
    wf_free(search->reached);
    wf_free(search->scratch);
    wf_free(search->queue.entries);
    *search = (wf_astar){0};
}

/* Wide buckets make the queue fast, and narrow ones spare repeated expansions. Dijkstra's algorithm
 * repeats none while no step is lighter than a bucket is wide. */
static double first_width(const wf_map *map, bool has_target) {
    double width = map->scale.least_weight;
    if (map->kind == WF_GRAPH) {
        width = wf_max(width, map->graph.typical_cost * map->scale.per_cost / 2);
    }
    return has_target ? width / 2 : width;
}

bool wf_astar_begin(wf_astar *search, const wf_map *map, bool reverse, wf_target target,
                    double bound) {
    if (!search->map || search->mark >= UINT32_MAX - 2 * WF_MARK_STEP) {
        wf_astar_release(search);
        search->labels = wf_allocate_sparse(map->node_count, sizeof *search->labels);
        size_t arcs = wf_most_arcs(map) + WF_ARC_CHUNK;
        search->scratch = wf_calloc(arcs, sizeof *search->scratch);
        search->offers = wf_allocate(largest_round(map) * arcs, sizeof *search->offers);
        if (!search->labels || !search->scratch || !search->offers) {
            return false;
        }
        search->map = map;
    }
    search->reverse = reverse;
    search->target = target;
    search->bound = bound;
    search->best = WF_NO_NODE;
    search->mark += WF_MARK_STEP;
    search->reached_count = 0;
    search->per_bucket = wf_min(ldexp(1, -ilogb(first_width(map, target.is_set))), 1);
    search->expanded = search->reopened = 0;
    wf_radix_clear(&search->queue);
    return true;
}

/* Never falls as f rises. Sums too large for a whole number order by their bits. */
WF_INLINE uint64_t bucket_of(const wf_astar *search, double f) {
    double bucket = f * search->per_bucket;
    if (__builtin_expect(bucket < 0x1p62, true)) {
        return (uint64_t)(int64_t)bucket;
    }
    uint64_t bits = 0;
    memcpy(&bits, &bucket, sizeof bits);
    return ((uint64_t)1 << 62) + bits;
}

double wf_astar_least(wf_astar *search) {
    return wf_min((double)wf_radix_least(&search->queue), 0x1p62) / search->per_bucket;
}

WF_INLINE bool reserve(wf_astar *search, size_t more) {
    return wf_reserve(search->reached, search->reached_capacity, search->reached_count + more) &&
           wf_radix_reserve(&search->queue, more);
}

/* The node's label, reset if an earlier search wrote it. */
WF_INLINE wf_label *touch(wf_astar *search, wf_node node) {
    wf_label *label = &search->labels[node];
    bool is_new = label->mark < search->mark;
    search->reached[search->reached_count] = node;
    search->reached_count += is_new;
    label->mark = is_new ? search->mark | WF_MARK_OPEN : label->mark;
    return label;
}

WF_INLINE void open_node(wf_astar *search, wf_node node, double g, wf_node parent, double h) {
    wf_label *label = touch(search, node);
    search->reopened += !(label->mark & WF_MARK_OPEN);
    *label = (wf_label){g, parent, label->mark | WF_MARK_OPEN};
    if (g + h >= search->bound) {
        return;
    }
    if (label->mark & WF_MARK_GOAL) {
        search->bound = g;
        search->best = node;
    }
    wf_radix_push(&search->queue, bucket_of(search, g + h), node);
}

bool wf_astar_add_goal(wf_astar *search, wf_node goal) {
    if (!reserve(search, 1)) {
        return false;
    }
    wf_label *label = touch(search, goal);
    *label = (wf_label){INFINITY, WF_NO_NODE, label->mark | WF_MARK_GOAL};
    return true;
}

bool wf_astar_set(wf_astar *search, wf_node node, double g, wf_node parent) {
    if (!reserve(search, 2)) { /* each touch writes past the last node reached */
        return false;
    }
    touch(search, node)->mark |= WF_MARK_OPEN;
    open_node(search, node, g, parent, wf_estimate(search->map, &search->target, node));
    return true;
}

/* Gives up on wide buckets where they cause more than a few repeats. */
static bool narrow_buckets(wf_astar *search) {
    wf_radix *queue = &search->queue;
    wf_node *nodes = wf_allocate(queue->used, sizeof *nodes);
    if (!nodes) {
        return false;
    }
    size_t count = 0;
    while (wf_radix_least(queue) < UINT64_MAX) {
        nodes[count++] = wf_radix_pop(queue).item;
    }
    wf_radix_clear(queue);
    search->per_bucket = wf_min(8 * search->per_bucket, 1);
    search->expanded = search->reopened = 0;
    while (count--) {
        wf_node node = nodes[count];
        double f = search->labels[node].g + wf_estimate(search->map, &search->target, node);
        wf_radix_push(queue, bucket_of(search, f), node);
    }
    wf_free(nodes);
    return true;
}

/* Keeps an offer if it is better than its node's label, without a branch to mispredict. */
WF_INLINE wf_offer *add_offer(const wf_label *labels, uint32_t mark, wf_offer *end, wf_offer offer,
                              bool legal) {
    end->g = offer.g;
    end->node = offer.node;
    end->parent = offer.parent;
    return end + (legal & ((labels[offer.node].mark < mark) | (offer.g < labels[offer.node].g)));
}

WF_INLINE wf_offer *offer_moves(const wf_astar *search, wf_node node, bool plain,
                                wf_offer *restrict end) {
    const wf_grid *grid = &search->map->grid;
    wf_cell at = wf_cell_of(grid, node);
    unsigned moves = wf_grid_moves(grid, at.x, at.y);
    double g = search->labels[node].g;
#pragma GCC unroll 8
    for (int move = 0; move < WF_MOVES; move++) {
        /* A move that is not legal leads to the node itself, which it cannot better. */
        wf_node step =
            (wf_node)(wf_move_y[move] * grid->width + wf_move_x[move]) & -(moves >> move & 1);
        wf_offer offer = {g + wf_move_weight(grid, at, move, search->reverse, plain), node + step,
                          node};
        end = add_offer(search->labels, search->mark, end, offer, true);
    }
    return end;
}

/* The first few arcs of a node are tried whether or not it has that many, so that no branch depends
 * on its degree. */
WF_INLINE wf_offer *offer_arcs(const wf_astar *search, wf_node node, wf_offer *restrict end) {
    wf_arcs out = wf_graph_arcs(search->map, node, search->reverse, search->scratch);
    double g = search->labels[node].g;
    double bound = search->bound;
    size_t first = 0;
    do {
#pragma GCC unroll 4
        for (size_t i = first; i < first + WF_ARC_CHUNK; i++) {
            wf_offer offer = {g + out.arcs[i].weight, out.arcs[i].head, node};
            bool counts = (i < out.count) & (offer.g < bound);
            end = add_offer(search->labels, search->mark, end, offer, counts);
        }
        first += WF_ARC_CHUNK;
    } while (first < out.count);
    return end;
}

WF_INLINE void expand(wf_astar *search, const wf_node *nodes, size_t count, terrain kind) {
    wf_offer *end = search->offers;
    for (size_t i = 0; i < count; i++) {
        end = kind == GRAPH ? offer_arcs(search, nodes[i], end)
                            : offer_moves(search, nodes[i], kind == PLAIN_GRID, end);
    }
    for (const wf_offer *offer = search->offers; offer < end; offer++) {
        if (offer->g < wf_astar_g(search, offer->node)) {
            double h = wf_estimate(search->map, &search->target, offer->node);
            open_node(search, offer->node, offer->g, offer->parent, h);
        }
    }
}

/* Takes up to `most` open nodes from the first bucket of the queue. */
WF_INLINE size_t take_round(wf_astar *search, uint64_t last, size_t most, wf_node *nodes) {
    const wf_map *map = search->map;
    /* While no pair of points is edited, no route is cheaper than the straight line. */
    const bool direct = map->kind == WF_POINTS && map->graph.bent_pairs == 0;
    size_t count = 0;
    wf_radix_entry entry;
    do {
        entry = wf_radix_pop(&search->queue);
        wf_label *label = &search->labels[entry.item];
        if ((direct && label->parent != WF_NO_NODE) ||
            (entry.key == last &&
             label->g + wf_estimate(map, &search->target, entry.item) >= search->bound)) {
            continue;
        }
        if (map->kind == WF_GRAPH) {
            const wf_adjacency *side = &map->graph.sides[search->reverse];
            const wf_arc *arcs = &side->arcs[side->first[entry.item]];
            __builtin_prefetch(arcs);
            __builtin_prefetch(arcs + WF_ARC_CHUNK - 1);
        }
        nodes[count] = entry.item;
        count += label->mark & WF_MARK_OPEN;
        label->mark &= ~(uint32_t)WF_MARK_OPEN;
    } while (entry.next && count < most);
    return count;
}

WF_INLINE wf_status run(wf_astar *search, wf_work *work, terrain kind) {
    const size_t most_offers = largest_round(search->map) * wf_most_arcs(search->map);
    for (;;) {
        if (!reserve(search, most_offers) ||
            (search->reopened > search->expanded / 8 + 64 && !narrow_buckets(search))) {
            return WF_NO_MEMORY;
        }
        uint64_t last = bucket_of(search, wf_max(search->bound - 1, 0));
        if (wf_radix_least(&search->queue) > last) {
            wf_radix_clear(&search->queue);
            return WF_OK;
        }
        if (wf_work_is_spent(work)) {
            return WF_OUT_OF_BUDGET;
        }
        wf_node nodes[MOST_IN_ROUND];
        size_t count = take_round(search, last, round_size(search), nodes);
        work->expanded += count;
        search->expanded += count;
        expand(search, nodes, count, kind);
    }
}

wf_status wf_astar_run(wf_astar *search, wf_work *work) {
    const wf_map *map = search->map;
    return map->kind != WF_GRID           ? run(search, work, GRAPH)
           : wf_grid_is_plain(&map->grid) ? run(search, work, PLAIN_GRID)
                                          : run(search, work, ANY_GRID);
}
