/* Jump point search: A* over the jump points of successors.h.
 *
 * Goals are not among them, which is what lets successors serve any query. Instead, each jump point
 * that is expanded tries the way to any goal within the box of its successors. The queue orders by
 * g + h in buckets, and the search ends only when nothing queued has g + h below the best route.
 *
 * Jump points are expanded a few at a time, in rounds, each part of the work in a loop of its own.
 * Whether a jump betters a label cannot be predicted, and this way no branch depends on it. */
#include "search/jump/jump.h"

#include "base/queues/ring.h"
#include "map/steps/links.h"
#include "search/jump/successors.h"

/* No route weighs this much. */
static const uint64_t search_span = (uint64_t)1 << 44;

enum {
    MOST_IN_ROUND = 10,         /* more overlap their loads better, but expand more in vain */
    ARRIVALS_FOR_ONE_MORE = 16, /* rounds grow with the search, so that a small one wastes little */
    CHUNK = 8,                  /* most lists are no longer, and are copied without a branch */
    MOST_CORNERS = 1 << 21,
    START = 1, /* its arrival; 0 ends a list */
};

/* A jump raises g + h by at most twice its weight, and a bucket is over half a step wide. */
_Static_assert(4 * (WF_LONGEST_SCAN + 64 + 2 * WF_DIAGONAL_SPACING) + 64 <= 64 * WF_RING_WORDS,
               "every queued key lies within one turn of the ring");

/* A way to a jump point that was the best when it was found. */
typedef struct arrival_record {
    uint64_t label; /* base + g */
    uint32_t list;
    uint16_t x;
    uint16_t y;
    uint32_t parent;
    uint32_t next; /* in its bucket of the queue */
} arrival_record;

typedef struct jump_search {
    const wf_grid *grid;
    wf_jump_cache cache;
    wf_ring queue;
    uint64_t base; /* added to every g; falls with each search, so older labels seem worse */
    int bucket_bits;
    arrival_record *arrivals;
    size_t arrival_count;
    size_t arrival_capacity;
    uint64_t *tries; /* of a round: an arrival in the upper half, and one of its jumps */
    size_t try_capacity;

    wf_cell *goals;
    size_t goal_count;
    size_t goal_capacity;
    wf_box target;
    uint64_t bound; /* falls to the weight of the best route found */
    wf_node best;   /* its goal, or WF_NO_NODE */
    uint32_t last;  /* and the arrival before that */
} jump_search;

static const char *objection(const wf_map *map) {
    const wf_grid *grid = wf_map_grid(map);
    if (!grid) {
        return "a grid";
    }
    if (grid->steps.slope) {
        return "a grid without --slope or --max-grade";
    }
    if (!wf_grid_is_uniform(grid)) {
        return "a grid made with the same cost in every passable cell, and no other since";
    }
    if (grid->steps.count != WF_COMPASS || grid->steps.corners != WF_CORNERS_NEVER) {
        return "8 moves and no corner cutting";
    }
    if (wf_grid_has_links(grid)) {
        return "a grid whose edges are not joined";
    }
    if (!grid->steps.square) {
        return "square cells";
    }
    if (grid->steps.diagonal <= grid->steps.straight ||
        grid->steps.diagonal >= 2 * grid->steps.straight) {
        return "a diagonal longer than 1 and shorter than 2, of few digits or the root of 2";
    }
    return NULL;
}

/* Specks, which have more corners to an edge than even a slanting wall, give jump points long lists
 * and are hardly in the way of tiles. And past some millions of corners, jump points take too much
 * memory. */
bool wf_jump_suits(const wf_grid *grid) {
    return 2 * grid->outline.corners <= grid->outline.edges && grid->outline.corners < MOST_CORNERS;
}

static void release(void *memory) {
    jump_search *search = memory;
    wf_jump_cache_release(&search->cache);
    wf_free(search->arrivals);
    wf_free(search->tries);
    wf_free(search->goals);
}

WF_INLINE uint64_t octile(uint64_t straight, uint64_t diagonal, int dx, int dy) {
    return (uint64_t)(dx + dy) * straight -
           (uint64_t)wf_min_int(dx, dy) * (2 * straight - diagonal);
}

/* What estimates need, copied so that it can stay in registers. */
typedef struct aim {
    uint64_t straight;
    uint64_t diagonal;
    uint64_t base;
    wf_box target;
    bool one_goal;
} aim;

WF_INLINE int gap(int at, int low, int high, bool is_point) {
    return is_point ? abs(at - low) : wf_max_int(wf_max_int(low - at, at - high), 0);
}

/* g + h */
WF_INLINE uint64_t promise(aim to, const arrival_record *arrival) {
    return arrival->label - to.base +
           octile(to.straight, to.diagonal,
                  gap(arrival->x, to.target.x0, to.target.x1, to.one_goal),
                  gap(arrival->y, to.target.y0, to.target.y1, to.one_goal));
}

/* Tries the way from an arrival to a goal, diagonally and then straight. */
static void try_goal(jump_search *search, const wf_grid *grid, uint32_t index, wf_cell goal) {
    const arrival_record *arrival = &search->arrivals[index];
    wf_cell from = {arrival->x, arrival->y};
    uint64_t g = arrival->label - search->base +
                 octile(grid->steps.straight, grid->steps.diagonal, abs(goal.x - from.x),
                        abs(goal.y - from.y));
    if (g < search->bound && wf_octile_way_is_open(grid, from, goal)) {
        search->bound = g;
        search->best = wf_node_of(grid, goal);
        search->last = index;
    }
}

/* Lowers the base, so that every older label seems worse than any of this search. */
static void renew_labels(jump_search *search) {
    wf_jump_cache *cache = &search->cache;
    if (search->base < 2 * search_span) {
        search->base = (uint64_t)1 << 63;
        for (size_t point = 0; point < cache->point_count && cache->labels; point++) {
            cache->labels[point] = UINT64_MAX;
        }
    }
    search->base -= search_span;
}

static bool take_goals(jump_search *search, const wf_query *query) {
    if (!wf_reserve(search->goals, search->goal_capacity, query->goal_count)) {
        return false;
    }
    for (size_t i = 0; i < query->goal_count; i++) {
        search->goals[i] = wf_cell_of(search->grid, query->goals[i]);
        wf_box box = wf_box_of(search->goals[i]);
        search->target = i ? wf_box_union(search->target, box) : box;
    }
    search->goal_count = query->goal_count;
    return true;
}

static bool begin(void *memory, const wf_query *query) {
    jump_search *search = memory;
    const wf_grid *grid = search->grid = &query->map->grid;
    if (!take_goals(search, query) ||
        !wf_reserve(search->arrivals, search->arrival_capacity, START + 1)) {
        return false;
    }
    double max_cost = query->max_cost * (1 + WF_SEARCH_SLACK);
    double steps = max_cost / (grid->usual_cost * grid->options.cell_width);
    search->bound = (uint64_t)wf_min(steps * grid->steps.straight + 1, (double)search_span);
    search->best = WF_NO_NODE;
    search->bucket_bits = 31 - __builtin_clz(grid->steps.straight);
    renew_labels(search);
    wf_ring_clear(&search->queue);
    wf_cell at = wf_cell_of(grid, query->start);
    search->arrivals[START] =
        (arrival_record){.label = search->base, .x = (uint16_t)at.x, .y = (uint16_t)at.y};
    search->arrival_count = START + 1;

    /* A clear way to the only goal needs no scan at all. */
    if (query->goal_count == 1) {
        try_goal(search, grid, START, search->goals[0]);
        if (search->best != WF_NO_NODE) {
            return true;
        }
    }
    if (!wf_jump_cache_begin(&search->cache, query->map, at)) {
        return false;
    }
    search->cache.labels[0] = search->base;
    aim to = {grid->steps.straight, grid->steps.diagonal, search->base, search->target, false};
    uint64_t key = promise(to, &search->arrivals[START]) >> search->bucket_bits;
    search->queue.word = key / 64;
    wf_ring_push(&search->queue, key, START);
    return true;
}

WF_INLINE bool may_reach(const wf_successors *list, wf_box box) {
    return wf_boxes_meet((wf_box){list->x0, list->y0, list->x1, list->y1}, box);
}

static void try_goals(jump_search *search, uint32_t index, const wf_successors *list) {
    for (size_t i = 0; i < search->goal_count; i++) {
        wf_cell goal = search->goals[i];
        if (may_reach(list, wf_box_of(goal))) {
            try_goal(search, search->grid, index, goal);
        }
    }
}

/* Takes the arrivals of a round from the buckets that are due, and gives their number. */
WF_INLINE size_t take_round(jump_search *search, uint64_t due, uint32_t taken[MOST_IN_ROUND]) {
    wf_ring *queue = &search->queue;
    uint32_t *heads = queue->heads[queue->word % WF_RING_WORDS];
    size_t most = 1 + search->arrival_count / ARRIVALS_FOR_ONE_MORE;
    most = most < MOST_IN_ROUND ? most : MOST_IN_ROUND;
    size_t count = 0;
    uint64_t left = due;
    for (; left && count < most; count++) {
        int bucket = __builtin_ctzll(left);
        taken[count] = heads[bucket];
        uint32_t next = search->arrivals[taken[count]].next;
        heads[bucket] = next;
        left &= left - (next == 0); /* without a branch, drops the bucket if that emptied it */
    }
    queue->filled[queue->word % WF_RING_WORDS] ^= due ^ left;
    return count;
}

/* Lists the jumps from the arrivals that still matter. SIZE_MAX when memory runs out. */
WF_INLINE size_t list_tries(jump_search *search, aim to, const uint32_t *taken, size_t count,
                            wf_work *work) {
    wf_jump_cache *cache = &search->cache;
    uint32_t firsts[MOST_IN_ROUND];
    uint32_t counts[MOST_IN_ROUND];
    uint64_t expanded = 0;
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        const arrival_record *arrival = &search->arrivals[taken[i]];
        firsts[i] = counts[i] = 0;
        if (search->best != WF_NO_NODE && promise(to, arrival) >= search->bound) {
            continue;
        }
        if (cache->lists[arrival->list].stamp != cache->stamp &&
            !wf_jump_cache_refresh(cache, arrival->list)) {
            return SIZE_MAX;
        }
        const wf_successors *list = &cache->lists[arrival->list];
        if (may_reach(list, to.target)) {
            try_goals(search, taken[i], list);
        }
        uint32_t is_best = cache->labels[arrival->list / WF_HEADINGS] == arrival->label;
        firsts[i] = list->first;
        counts[i] = list->count & -is_best;
        expanded += is_best;
        total += counts[i];
    }
    work->expanded += expanded;
    if (!wf_reserve(search->tries, search->try_capacity, total + CHUNK)) {
        return SIZE_MAX;
    }
    uint64_t *end = search->tries;
    for (size_t i = 0; i < count; i++) {
        uint64_t first = (uint64_t)taken[i] << 32 | firsts[i];
        for (size_t k = 0; k < CHUNK; k++) {
            end[k] = first + k;
        }
        for (size_t k = CHUNK; k < counts[i]; k++) {
            end[k] = first + k;
        }
        end += counts[i];
    }
    return total;
}

/* Adds an arrival for each jump that betters its jump point's label. */
WF_INLINE void try_jumps(jump_search *search, aim to, size_t count) {
    arrival_record *arrivals = search->arrivals;
    uint64_t *labels = search->cache.labels;
    const wf_jump *jumps = search->cache.jumps;
    const wf_successors *lists = search->cache.lists;
    arrival_record *first = arrivals + search->arrival_count;
    arrival_record *end = first;
    for (const uint64_t *try = search->tries; count--; try++) {
        uint32_t from = (uint32_t)(*try >> 32);
        wf_jump jump = jumps[(uint32_t)*try];
        uint64_t label = arrivals[from].label + jump.weight;
        uint64_t old = labels[jump.list / WF_HEADINGS];
        labels[jump.list / WF_HEADINGS] = label < old ? label : old;
        end->label = label;
        end->list = jump.list;
        end->x = jump.x;
        end->y = jump.y;
        end->parent = from;
        end += label < old;
    }
    const int bits = search->bucket_bits;
    uint32_t index = (uint32_t)search->arrival_count;
    for (; first < end; first++, index++) {
        __builtin_prefetch(&lists[first->list]);
        first->next = wf_ring_push(&search->queue, promise(to, first) >> bits, index);
    }
    search->arrival_count = index;
}

WF_INLINE wf_status run_rounds(jump_search *search, wf_work *work, bool one_goal) {
    const wf_grid *grid = search->grid;
    const aim to = {grid->steps.straight, grid->steps.diagonal, search->base, search->target,
                    one_goal};
    while (search->bound) {
        uint64_t due = wf_ring_due(&search->queue, (search->bound - 1) >> search->bucket_bits);
        if (!due) {
            break;
        }
        if (wf_work_is_spent(work)) {
            return WF_OUT_OF_BUDGET;
        }
        uint32_t taken[MOST_IN_ROUND];
        size_t count = list_tries(search, to, taken, take_round(search, due, taken), work);
        if (count == SIZE_MAX || search->arrival_count + count > UINT32_MAX ||
            !wf_reserve(search->arrivals, search->arrival_capacity,
                        search->arrival_count + count)) {
            return WF_NO_MEMORY;
        }
        try_jumps(search, to, count);
    }
    return WF_OK;
}

static wf_status run(void *memory, wf_work *work) {
    jump_search *search = memory;
    return search->goal_count == 1 ? run_rounds(search, work, true)
                                   : run_rounds(search, work, false);
}

WF_INLINE wf_leg back_along(const wf_grid *grid, wf_stretch leg, wf_cell to) {
    return wf_leg_to(wf_node_of(grid, to), wf_opposite(leg.move), leg.count);
}

static wf_status route(void *memory, wf_path *path) {
    const jump_search *search = memory;
    const wf_grid *grid = search->grid;
    if (search->best == WF_NO_NODE) {
        return WF_NO_PATH;
    }
    wf_cell at = wf_cell_of(grid, search->best);
    bool done = wf_path_begin(path, search->best);
    for (uint32_t index = search->last; done && index; index = search->arrivals[index].parent) {
        wf_cell before = {search->arrivals[index].x, search->arrivals[index].y};
        wf_octile_way way = wf_octile_way_between(before, at);
        wf_cell bend = wf_octile_bend(before, at);
        done = wf_path_add(path, back_along(grid, way.straight, bend)) &&
               wf_path_add(path, back_along(grid, way.slant, before));
        at = before;
    }
    if (!done) {
        return WF_NO_MEMORY;
    }
    wf_path_reverse(path);
    return WF_OK;
}

static void explored(const void *memory, uint8_t *nodes) {
    const jump_search *search = memory;
    for (size_t i = START; i < search->arrival_count; i++) {
        wf_cell at = {search->arrivals[i].x, search->arrivals[i].y};
        nodes[wf_node_of(search->grid, at)] = 1;
    }
}

/* Scans leave no record of the cells that they have seen, so it cannot go on past an edit. */
const wf_engine wf_jump_engine = {
    .algorithm = WF_JUMP,
    .name = "jump search",
    .size = sizeof(jump_search),
    .objection = objection,
    .begin = begin,
    .run = run,
    .route = route,
    .explored = explored,
    .release = release,
};
