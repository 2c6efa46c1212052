/* A* a node at a time. */
#include "search/node/astar.h"

#include "base/memory.h"
#include "map/steps/links.h"

enum {
    /* Several nodes of a bucket are expanded at a time, so that their loads overlap. More would
     * expand more that a better way is about to reach. */
    MOST_IN_ROUND = 16,
    LARGEST_HUB_IN_ROUND = 4096, /* each node of a round needs room for that many offers */
    REACHED_FOR_ONE_MORE = 1024, /* on a grid, rounds grow with the search */

    /* Buckets get narrower once more than a share of the expansions, and a few, were repeats. */
    EXPANSIONS_PER_REPEAT = 8,
    FEW_REPEATS = 64,
    NARROWING = 8,
};

/* The hot loop's variants. The first two are for the compass moves, without links. */
typedef enum variant { PLAIN_GRID, WEIGHTED_GRID, STORED_ARCS, ANY_MAP } variant;

static size_t largest_round(const wf_map *map) {
    return !wf_map_is_complete(map) && map->most_arcs < LARGEST_HUB_IN_ROUND ? MOST_IN_ROUND : 1;
}

/* On a grid, rounds start small: taking ties one by one crosses open ground in a line. */
WF_INLINE size_t round_size(const wf_astar *search) {
    size_t most = largest_round(search->tree.map);
    size_t grown = 1 + search->reached_count / REACHED_FOR_ONE_MORE;
    return wf_map_grid(search->tree.map) && grown < most ? grown : most;
}

/* Wide buckets make the queue fast, and narrow ones spare repeated expansions. Dijkstra's algorithm
 * repeats none while no step is lighter than a bucket is wide. */
static double first_width(const wf_map *map, bool has_target) {
    double width = wf_max(map->scale.least_weight, wf_map_typical_weight(map) / 2);
    return has_target ? width / 2 : width;
}

/* Labels of earlier searches are told by their marks, until those run out. */
static bool renew_labels(wf_astar *search) {
    const wf_map *map = search->tree.map;
    if (!search->labels || search->mark >= UINT32_MAX - 2 * WF_MARK_STEP) {
        wf_free(search->labels);
        search->labels = wf_allocate_sparse(map->node_count, sizeof *search->labels);
        search->mark = 0;
    }
    if (!search->offers) {
        size_t arcs = map->most_arcs + WF_ARC_CHUNK;
        search->offers = wf_allocate(largest_round(map) * arcs, sizeof *search->offers);
    }
    search->mark += WF_MARK_STEP;
    return search->labels && search->offers;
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
    if (g + h >= search->tree.bound) {
        return;
    }
    if (label->mark & WF_MARK_GOAL) {
        search->tree.bound = g;
        search->tree.best = node;
    }
    wf_radix_push(&search->queue, bucket_of(search, g + h), node);
}

bool wf_astar_begin(wf_tree *tree, const wf_tree_plan *plan) {
    wf_astar *search = (wf_astar *)tree;
    search->reached_count = search->listed = 0;
    search->per_bucket = wf_min(ldexp(1, -ilogb(first_width(tree->map, tree->target.is_set))), 1);
    search->expanded = search->reopened = 0;
    wf_radix_clear(&search->queue);
    if (!renew_labels(search) || !reserve(search, plan->goal_count + 1)) {
        return false;
    }
    for (size_t i = 0; i < plan->goal_count; i++) {
        wf_label *label = touch(search, plan->goals[i]);
        *label = (wf_label){INFINITY, WF_NO_NODE, label->mark | WF_MARK_GOAL};
    }
    return true;
}

bool wf_astar_set(wf_tree *tree, wf_node node, double g, wf_node parent) {
    wf_astar *search = (wf_astar *)tree;
    if (!reserve(search, 2)) { /* each touch writes past the last node reached */
        return false;
    }
    touch(search, node)->mark |= WF_MARK_OPEN;
    open_node(search, node, g, parent, wf_estimate(tree->map, &tree->target, node));
    return true;
}

bool wf_astar_settle(wf_tree *tree, wf_node node, double g, wf_node parent) {
    wf_astar *search = (wf_astar *)tree;
    if (!reserve(search, 2)) {
        return false;
    }
    *touch(search, node) = (wf_label){g, parent, search->mark};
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
    search->per_bucket = wf_min(search->per_bucket * (int)NARROWING, 1);
    search->expanded = search->reopened = 0;
    while (count--) {
        wf_node node = nodes[count];
        double f =
            search->labels[node].g + wf_estimate(search->tree.map, &search->tree.target, node);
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
    const wf_grid *grid = &search->tree.map->grid;
    wf_cell at = wf_cell_of(grid, node);
    unsigned moves = wf_compass_moves(grid, at);
    double g = search->labels[node].g;
    double weights[WF_COMPASS];
    wf_weigh_moves(grid, at, WF_COMPASS, search->tree.reverse, plain, weights);
#pragma GCC unroll 8
    for (int move = 0; move < WF_COMPASS; move++) {
        /* A move that is not legal leads to the node itself, which it cannot better. */
        wf_node step = wf_stride_of(grid, move) & -(moves >> move & 1);
        wf_offer offer = {g + weights[move], node + step, node};
        end = add_offer(search->labels, search->mark, end, offer, true);
    }
    return end;
}

/* The first few arcs of a node are tried whether or not it has that many, so that no branch depends
 * on its degree. */
WF_INLINE wf_offer *offer_stored_arcs(const wf_astar *search, wf_node node,
                                      wf_offer *restrict end) {
    wf_arcs out = wf_stored_arcs(search->tree.map, node, search->tree.reverse);
    double g = search->labels[node].g;
    double bound = search->tree.bound;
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

WF_INLINE wf_offer *offer_any_arcs(const wf_astar *search, wf_node node, wf_offer *restrict end) {
    const wf_tree *tree = &search->tree;
    wf_arcs out = wf_map_arcs(tree->map, node, tree->reverse, tree->scratch);
    double g = search->labels[node].g;
    for (size_t i = 0; i < out.count; i++) {
        wf_offer offer = {g + out.arcs[i].weight, out.arcs[i].head, node};
        end = add_offer(search->labels, search->mark, end, offer, offer.g < tree->bound);
    }
    return end;
}

WF_INLINE void expand(wf_astar *search, const wf_node *nodes, size_t count, variant kind) {
    wf_offer *end = search->offers;
    for (size_t i = 0; i < count; i++) {
        if (kind == STORED_ARCS) {
            end = offer_stored_arcs(search, nodes[i], end);
        } else if (kind == ANY_MAP) {
            end = offer_any_arcs(search, nodes[i], end);
        } else {
            end = offer_moves(search, nodes[i], kind == PLAIN_GRID, end);
        }
    }
    for (const wf_offer *offer = search->offers; offer < end; offer++) {
        if (offer->g < wf_astar_g(search, offer->node)) {
            double h = wf_estimate(search->tree.map, &search->tree.target, offer->node);
            open_node(search, offer->node, offer->g, offer->parent, h);
        }
    }
}

/* Takes up to `most` open nodes from the first bucket of the queue. */
WF_INLINE size_t take_round(wf_astar *search, uint64_t last, size_t most, variant kind,
                            wf_node *nodes) {
    const wf_map *map = search->tree.map;
    /* Where no detour is cheaper, only sources need expanding. */
    const bool direct = kind == ANY_MAP && wf_map_is_direct(map);
    size_t count = 0;
    wf_radix_entry entry;
    do {
        entry = wf_radix_pop(&search->queue);
        wf_label *label = &search->labels[entry.item];
        if ((direct && label->parent != WF_NO_NODE) ||
            (entry.key == last &&
             label->g + wf_estimate(map, &search->tree.target, entry.item) >= search->tree.bound)) {
            continue;
        }
        if (kind == STORED_ARCS) {
            const wf_arc *arcs = wf_stored_arcs(map, entry.item, search->tree.reverse).arcs;
            __builtin_prefetch(arcs);
            __builtin_prefetch(arcs + WF_ARC_CHUNK - 1);
        }
        nodes[count] = entry.item;
        count += label->mark & WF_MARK_OPEN;
        label->mark &= ~(uint32_t)WF_MARK_OPEN;
    } while (entry.next && count < most);
    return count;
}

WF_INLINE wf_status run(wf_astar *search, wf_work *work, variant kind) {
    const size_t most_offers = largest_round(search->tree.map) * search->tree.map->most_arcs;
    for (;;) {
        bool repeats = search->reopened > search->expanded / EXPANSIONS_PER_REPEAT + FEW_REPEATS;
        if (!reserve(search, most_offers) || (repeats && !narrow_buckets(search))) {
            return WF_NO_MEMORY;
        }
        uint64_t last = bucket_of(search, wf_max(search->tree.bound - 1, 0));
        if (wf_radix_least(&search->queue) > last) {
            wf_radix_clear(&search->queue);
            return WF_OK;
        }
        if (wf_work_is_spent(work)) {
            return WF_OUT_OF_BUDGET;
        }
        wf_node nodes[MOST_IN_ROUND];
        size_t count = take_round(search, last, round_size(search), kind, nodes);
        work->expanded += count;
        search->expanded += count;
        expand(search, nodes, count, kind);
    }
}

wf_status wf_astar_run(wf_tree *tree, wf_work *work) {
    wf_astar *search = (wf_astar *)tree;
    const wf_grid *grid = wf_map_grid(tree->map);
    if (wf_map_has_adjacency(tree->map)) {
        return run(search, work, STORED_ARCS);
    }
    if (!grid || grid->steps.count > WF_COMPASS || wf_grid_has_links(grid)) {
        return run(search, work, ANY_MAP);
    }
    return wf_grid_is_plain(grid) ? run(search, work, PLAIN_GRID)
                                  : run(search, work, WEIGHTED_GRID);
}
