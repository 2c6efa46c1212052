/* Jump point search. */
#include "search/jump/jump.h"

#include "base/memory.h"

/* No route weighs this much. */
static const uint64_t search_span = (uint64_t)1 << 44;

enum {
    MOST_IN_ROUND = 10,
    ARRIVALS_FOR_ONE_MORE = 16, /* rounds grow with the search, so that a small one wastes little */
    CHUNK = 8,
    MOST_CORNERS = 1 << 21,
    START = 1, /* its arrival; 0 ends a list */
};

/* A jump raises g + h by at most twice its weight, and a bucket is over half a step wide. */
_Static_assert(4 * (WF_LONGEST_SCAN + 64 + 2 * WF_DIAGONAL_SPACING) + 64 <= 64 * WF_RING_WORDS,
               "every queued key lies within one turn of the ring");

const char *wf_jump_objection(const wf_map *map) {
    const wf_grid *grid = &map->grid;
    if (map->kind != WF_GRID) {
        return "a grid";
    }
    if (!wf_grid_is_uniform(grid)) {
        return "a grid made with the same cost in every passable cell, and no other since";
    }
    if (grid->options.moves != 8 || grid->options.corners != WF_CORNERS_NEVER) {
        return "8 moves and no corner cutting";
    }
    if (!grid->square) {
        return "square cells";
    }
    if (grid->diagonal <= grid->straight || grid->diagonal >= 2 * grid->straight) {
        return "a diagonal longer than 1 and shorter than 2, of few digits or the root of 2";
    }
    return NULL;
}

/* Specks, which have more corners to an edge than even a slanting wall, give stops long fans and
 * are hardly in the way of tiles. And past some millions of corners, stops take too much memory. */
bool wf_jump_suits(const wf_map *map) {
    const wf_outline *outline = &map->grid.outline;
    return !wf_jump_objection(map) && 2 * outline->corners <= outline->edges &&
           outline->corners < MOST_CORNERS;
}

void wf_jump_release(wf_jump_search *search) {
    wf_fans_release(&search->fans);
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
WF_INLINE uint64_t promise(aim to, const wf_arrival *arrival) {
    return arrival->label - to.base +
           octile(to.straight, to.diagonal,
                  gap(arrival->x, to.target.x0, to.target.x1, to.one_goal),
                  gap(arrival->y, to.target.y0, to.target.y1, to.one_goal));
}

/* Tries the way from an arrival to a goal, diagonally and then straight. */
static void try_goal(wf_jump_search *search, const wf_grid *grid, uint32_t index, wf_cell goal) {
    const wf_arrival *arrival = &search->arrivals[index];
    wf_cell from = {arrival->x, arrival->y};
    uint64_t g = arrival->label - search->base +
                 octile(grid->straight, grid->diagonal, abs(goal.x - from.x), abs(goal.y - from.y));
    if (g < search->bound && wf_way_is_open(grid, from, goal)) {
        search->bound = g;
        search->best = wf_node_of(grid, goal.x, goal.y);
        search->last = index;
    }
}

bool wf_jump_begin(wf_jump_search *search, const wf_map *map, wf_node start, const wf_node *goals,
                   size_t goal_count, double max_cost) {
    const wf_grid *grid = &map->grid;
    if (!wf_reserve(search->goals, search->goal_capacity, goal_count) ||
        !wf_reserve(search->arrivals, search->arrival_capacity, START + 1)) {
        return false;
    }
    for (size_t i = 0; i < goal_count; i++) {
        search->goals[i] = wf_cell_of(grid, goals[i]);
    }
    search->goal_count = goal_count;
    search->target = wf_target_around(map, goals, goal_count).box;
    double steps = max_cost / (grid->usual_cost * grid->options.cell_width);
    search->bound = (uint64_t)wf_min(steps * grid->straight + 1, (double)search_span);
    search->best = WF_NO_NODE;
    search->bucket_bits = 31 - __builtin_clz(grid->straight);
    if (search->base < 2 * search_span) {
        search->base = (uint64_t)1 << 63;
        for (size_t stop = 0; stop < search->fans.stop_count && search->fans.labels; stop++) {
            search->fans.labels[stop] = UINT64_MAX;
        }
    }
    search->base -= search_span;
    wf_ring_clear(&search->queue);
    wf_cell at = wf_cell_of(grid, start);
    search->arrivals[START] =
        (wf_arrival){.label = search->base, .x = (uint16_t)at.x, .y = (uint16_t)at.y};
    search->arrival_count = START + 1;

    /* A clear way to the only goal needs no scan at all. */
    if (goal_count == 1) {
        try_goal(search, grid, START, search->goals[0]);
        if (search->best != WF_NO_NODE) {
            return true;
        }
    }
    if (!wf_fans_begin(&search->fans, map, at)) {
        return false;
    }
    search->fans.labels[0] = search->base;
    aim to = {grid->straight, grid->diagonal, search->base, search->target, false};
    uint64_t key = promise(to, &search->arrivals[START]) >> search->bucket_bits;
    search->queue.word = key / 64;
    wf_ring_push(&search->queue, key, START);
    return true;
}

WF_INLINE bool fan_holds(const wf_fan *fan, wf_box box) {
    return wf_boxes_meet((wf_box){fan->x0, fan->y0, fan->x1, fan->y1}, box);
}

static void try_goals(wf_jump_search *search, uint32_t index, const wf_fan *fan) {
    for (size_t i = 0; i < search->goal_count; i++) {
        wf_cell goal = search->goals[i];
        if (fan_holds(fan, wf_box_of(goal.x, goal.y))) {
            try_goal(search, &search->fans.map->grid, index, goal);
        }
    }
}

/* Takes the arrivals of a round from the buckets that are due, and gives their number. */
WF_INLINE size_t take_round(wf_jump_search *search, uint64_t due, uint32_t taken[MOST_IN_ROUND]) {
    wf_ring *queue = &search->queue;
    uint32_t *heads = queue->heads[queue->word % WF_RING_WORDS];
    size_t most = 1 + search->arrival_count / ARRIVALS_FOR_ONE_MORE;
    most = most < MOST_IN_ROUND ? most : MOST_IN_ROUND;
    size_t count = 0;
    uint64_t left = due;
    for (; left && count < most; count++) {
        int bucket = __builtin_ctzll(left);
        uint32_t next = search->arrivals[taken[count] = heads[bucket]].next;
        heads[bucket] = next;
        left &= left - (next == 0);
    }
    queue->filled[queue->word % WF_RING_WORDS] ^= due ^ left;
    return count;
}

/* Lists the jumps from the arrivals that still matter. SIZE_MAX when memory runs out. */
WF_INLINE size_t list_tries(wf_jump_search *search, aim to, const uint32_t *taken, size_t count,
                            wf_work *work) {
    wf_fans *fans = &search->fans;
    uint32_t firsts[MOST_IN_ROUND];
    uint32_t counts[MOST_IN_ROUND];
    uint64_t expanded = 0;
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        const wf_arrival *arrival = &search->arrivals[taken[i]];
        firsts[i] = counts[i] = 0;
        if (search->best != WF_NO_NODE && promise(to, arrival) >= search->bound) {
            continue;
        }
        if (fans->fans[arrival->fan].round != fans->round && !wf_fans_refresh(fans, arrival->fan)) {
            return SIZE_MAX;
        }
        const wf_fan *fan = &fans->fans[arrival->fan];
        if (fan_holds(fan, to.target)) {
            try_goals(search, taken[i], fan);
        }
        uint32_t is_best = fans->labels[arrival->fan / WF_FANS_A_STOP] == arrival->label;
        firsts[i] = fan->first;
        counts[i] = fan->count & -is_best;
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

/* Adds an arrival for each jump that betters its stop's label. */
WF_INLINE void try_jumps(wf_jump_search *search, aim to, size_t count) {
    wf_arrival *arrivals = search->arrivals;
    uint64_t *labels = search->fans.labels;
    const wf_jump *jumps = search->fans.jumps;
    const wf_fan *fans = search->fans.fans;
    wf_arrival *first = arrivals + search->arrival_count;
    wf_arrival *end = first;
    for (const uint64_t *try = search->tries; count--; try++) {
        uint32_t from = (uint32_t)(*try >> 32);
        wf_jump jump = jumps[(uint32_t)*try];
        uint64_t label = arrivals[from].label + jump.weight;
        uint64_t old = labels[jump.fan / WF_FANS_A_STOP];
        labels[jump.fan / WF_FANS_A_STOP] = label < old ? label : old;
        end->label = label;
        end->fan = jump.fan;
        end->x = jump.x;
        end->y = jump.y;
        end->parent = from;
        end += label < old;
    }
    const int bits = search->bucket_bits;
    uint32_t index = (uint32_t)search->arrival_count;
    for (; first < end; first++, index++) {
        __builtin_prefetch(&fans[first->fan]);
        first->next = wf_ring_push(&search->queue, promise(to, first) >> bits, index);
    }
    search->arrival_count = index;
}

WF_INLINE wf_status run(wf_jump_search *search, const wf_grid *grid, wf_work *work, bool one_goal) {
    const aim to = {grid->straight, grid->diagonal, search->base, search->target, one_goal};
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

wf_status wf_jump_run(wf_jump_search *search, const wf_map *map, wf_work *work) {
    return search->goal_count == 1 ? run(search, &map->grid, work, true)
                                   : run(search, &map->grid, work, false);
}

wf_status wf_jump_trace(const wf_jump_search *search, const wf_map *map, wf_path *path) {
    if (search->best == WF_NO_NODE) {
        return WF_NO_PATH;
    }
    wf_cell at = wf_cell_of(&map->grid, search->best);
    path->count = 0;
    bool done = wf_path_add(map, path, at);
    for (uint32_t index = search->last; done && index; index = search->arrivals[index].parent) {
        wf_cell before = {search->arrivals[index].x, search->arrivals[index].y};
        done = wf_path_add(map, path, wf_elbow(before, at)) && wf_path_add(map, path, before);
        at = before;
    }
    return done ? WF_OK : WF_NO_MEMORY;
}

void wf_jump_explored(const wf_jump_search *search, const wf_map *map, uint8_t *explored) {
    for (size_t i = START; i < search->arrival_count; i++) {
        explored[wf_node_of(&map->grid, search->arrivals[i].x, search->arrivals[i].y)] = 1;
    }
}
