/* Jump point search. */
#include "search/jump.h"

/* A label is base + g, then a flag and the heading of arrival. No route weighs 2^44. */
enum { HEADING_MASK = 3, WAITING = 4, FLAG_BITS = 3, WEIGHT_BITS = 44 };
static const uint64_t search_span = (uint64_t)1 << WEIGHT_BITS;
static const uint64_t first_base = (uint64_t)1 << (63 - FLAG_BITS);

const char *wf_jump_objection(const wf_map *map) {
    const wf_grid *grid = &map->grid;
    if (map->kind != WF_GRID) {
        return "a grid";
    }
    if (!wf_grid_is_uniform(grid)) {
        return "every passable cell to have the same cost";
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

void wf_jump_release(wf_jump_search *search) {
    wf_fans_release(&search->fans);
    free(search->queue.entries);
    free(search->goals);
}

WF_INLINE uint64_t octile(uint64_t straight, uint64_t diagonal, int dx, int dy) {
    return (uint64_t)wf_max_int(dx, dy) * straight +
           (uint64_t)wf_min_int(dx, dy) * (diagonal - straight);
}

WF_INLINE uint64_t estimate(uint64_t straight, uint64_t diagonal, wf_box target, int x, int y,
                            bool one_goal) {
    int dx =
        one_goal ? abs(x - target.x0) : wf_max_int(wf_max_int(target.x0 - x, x - target.x1), 0);
    int dy =
        one_goal ? abs(y - target.y0) : wf_max_int(wf_max_int(target.y0 - y, y - target.y1), 0);
    return octile(straight, diagonal, dx, dy);
}

/* Tries the way from a stop to a goal, diagonally and then straight. */
static void try_goal(wf_jump_search *search, const wf_grid *grid, uint32_t stop, wf_cell from,
                     uint64_t g, wf_cell goal) {
    g += octile(grid->straight, grid->diagonal, abs(goal.x - from.x), abs(goal.y - from.y));
    if (g < search->bound && wf_way_is_open(grid, from, goal)) {
        search->bound = g;
        search->best = wf_node_of(grid, goal.x, goal.y);
        search->last_stop = stop;
    }
}

bool wf_jump_begin(wf_jump_search *search, const wf_map *map, wf_node start, const wf_node *goals,
                   size_t goal_count, double max_cost) {
    const wf_grid *grid = &map->grid;
    if (!wf_reserve(search->goals, search->goal_capacity, goal_count)) {
        return false;
    }
    for (size_t i = 0; i < goal_count; i++) {
        search->goals[i] = wf_cell_of(grid, goals[i]);
    }
    search->goal_count = goal_count;
    search->target = wf_target_around(map, goals, goal_count).box;
    search->start = wf_cell_of(grid, start);
    double steps = max_cost / (grid->usual_cost * grid->options.cell_width);
    search->bound = (uint64_t)wf_min(steps * grid->straight + 1, (double)search_span);
    search->best = WF_NO_NODE;
    search->bucket_bits = 31 - __builtin_clz(grid->straight);
    if (search->base < 2 * search_span) {
        search->base = first_base;
        for (size_t stop = 0; stop < search->fans.stop_count && search->fans.stops; stop++) {
            search->fans.stops[stop].label = UINT64_MAX;
        }
    }
    search->base -= search_span;
    wf_radix_clear(&search->queue);

    /* A clear way to the only goal needs no scan at all. */
    if (goal_count == 1) {
        try_goal(search, grid, 0, search->start, 0, search->goals[0]);
        if (search->best != WF_NO_NODE) {
            return true;
        }
    }
    if (!wf_fans_begin(&search->fans, map, search->start) || !wf_radix_reserve(&search->queue, 1)) {
        return false;
    }
    search->fans.stops[0].label = search->base << FLAG_BITS | WAITING;
    wf_radix_push(&search->queue, 0, 0);
    return true;
}

WF_INLINE bool fan_holds(const wf_fan *fan, wf_box box) {
    return (box.x1 >= fan->x0) & (box.x0 <= fan->x1) & (box.y1 >= fan->y0) & (box.y0 <= fan->y1);
}

WF_INLINE void expand(wf_jump_search *search, uint32_t stop, const wf_fan *fan, bool one_goal) {
    const wf_grid *grid = &search->fans.map->grid;
    wf_stop *stops = search->fans.stops;
    const uint64_t straight = grid->straight;
    const uint64_t diagonal = grid->diagonal;
    const wf_box target = search->target;
    const uint64_t base = search->base;
    const uint64_t here = stops[stop].label >> FLAG_BITS;
    if (fan_holds(fan, target)) {
        for (size_t i = 0; i < search->goal_count; i++) {
            wf_cell goal = search->goals[i];
            if (fan_holds(fan, wf_box_of(goal.x, goal.y))) {
                try_goal(search, grid, stop, (wf_cell){stops[stop].x, stops[stop].y}, here - base,
                         goal);
            }
        }
    }
    const wf_jump *jump = &search->fans.jumps[fan->first];
    for (const wf_jump *end = jump + fan->count; jump < end; jump++) {
        uint32_t next = jump->fan / WF_FANS_A_STOP;
        uint64_t there = here + jump->weight;
        if (there < stops[next].label >> FLAG_BITS) {
            stops[next].label = there << FLAG_BITS | WAITING | (jump->fan & HEADING_MASK);
            stops[next].parent = stop;
            __builtin_prefetch(&search->fans.fans[jump->fan]);
            uint64_t f =
                there - base + estimate(straight, diagonal, target, jump->x, jump->y, one_goal);
            wf_radix_push(&search->queue, f >> search->bucket_bits, next);
        }
    }
}

WF_INLINE wf_status run(wf_jump_search *search, wf_work *work, bool one_goal) {
    wf_fans *fans = &search->fans;
    for (wf_radix_entry entry; search->bound;) {
        uint64_t last = (search->bound - 1) >> search->bucket_bits;
        if (!wf_radix_pop(&search->queue, last, &entry)) {
            break;
        }
        wf_stop *stop = &fans->stops[entry.item];
        const wf_grid *grid = &fans->map->grid;
        uint64_t g = (stop->label >> FLAG_BITS) - search->base;
        if (!(stop->label & WAITING) ||
            (entry.key == last && g + estimate(grid->straight, grid->diagonal, search->target,
                                               stop->x, stop->y, one_goal) >=
                                      search->bound)) {
            continue;
        }
        if (wf_work_is_spent(work)) {
            wf_radix_push(&search->queue, entry.key, entry.item);
            return WF_OUT_OF_BUDGET;
        }
        work->expanded++;
        stop->label -= WAITING;
        uint32_t fan = WF_FANS_A_STOP * entry.item + (stop->label & HEADING_MASK);
        if ((fans->fans[fan].round != fans->round && !wf_fans_refresh(fans, fan)) ||
            !wf_radix_reserve(&search->queue, fans->fans[fan].count + 1U)) {
            return WF_NO_MEMORY;
        }
        expand(search, entry.item, &fans->fans[fan], one_goal);
    }
    return WF_OK;
}

wf_status wf_jump_run(wf_jump_search *search, wf_work *work) {
    return search->goal_count == 1 ? run(search, work, true) : run(search, work, false);
}

bool wf_jump_trace(const wf_jump_search *search, const wf_map *map, wf_trail *trail) {
    const wf_stop *stops = search->fans.stops;
    wf_cell at = wf_cell_of(&map->grid, search->best);
    trail->count = 0;
    bool done = wf_trail_add(map, trail, at);
    for (uint32_t stop = search->last_stop; done; stop = stops[stop].parent) {
        wf_cell before = stop ? (wf_cell){stops[stop].x, stops[stop].y} : search->start;
        done = wf_trail_add(map, trail, wf_elbow(before, at)) && wf_trail_add(map, trail, before);
        at = before;
        if (!stop) {
            break;
        }
    }
    return done;
}

void wf_jump_explored(const wf_jump_search *search, uint8_t *explored) {
    const wf_fans *fans = &search->fans;
    for (size_t i = 0; fans->stops && i < fans->stop_count; i++) {
        const wf_stop *stop = &fans->stops[i];
        if (stop->label >> FLAG_BITS < search->base + search_span) {
            explored[wf_node_of(&fans->map->grid, stop->x, stop->y)] = 1;
        }
    }
}
