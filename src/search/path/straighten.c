/* Of the many equally cheap routes on a grid, choosing one with few turns. */
#include "search/path/path.h"

static double cost_of_turn(const wf_grid *grid, wf_cell from, wf_stretch first, wf_stretch second) {
    return wf_leg_cost(grid, from, first) +
           wf_leg_cost(grid, wf_cell_after(from, first.move, first.count), second);
}

/* Replaces two legs by two others between the same ends, if those are open and cost no more. */
static bool replace_turn(const wf_grid *grid, wf_cell from, wf_leg turn[2], wf_stretch first,
                         wf_stretch second) {
    wf_cell bend = wf_cell_after(from, first.move, first.count);
    if (!wf_grid_holds(grid, bend)) {
        return false;
    }
    /* A straight leg is much quicker to check, so it goes first. */
    bool open = first.move < WF_STRAIGHTS
                    ? wf_leg_is_open(grid, from, first) && wf_leg_is_open(grid, bend, second)
                    : wf_leg_is_open(grid, bend, second) && wf_leg_is_open(grid, from, first);
    if (!open) {
        return false;
    }
    if (!wf_grid_is_same_all_over(grid)) {
        double before = cost_of_turn(grid, from, wf_stretch_of(turn[0]), wf_stretch_of(turn[1]));
        if (cost_of_turn(grid, from, first, second) > before * (1 + WF_SUM_ROUNDING)) {
            return false;
        }
    }
    turn[0] = wf_leg_to(wf_node_of(grid, bend), first.move, first.count);
    turn[1] = wf_leg_to(turn[1].to, second.move, second.count);
    return true;
}

/* Takes two legs in the other order. */
static bool swap_legs(const wf_grid *grid, wf_node from, wf_leg turn[2]) {
    return replace_turn(grid, wf_cell_of(grid, from), turn, wf_stretch_of(turn[1]),
                        wf_stretch_of(turn[0]));
}

static bool slants(wf_leg leg) {
    return leg.move < WF_MOVES && wf_moves[leg.move].span == WF_SLANT;
}

/* Where a diagonal is as short as a straight step, two diagonal legs can stand for a straight one.
 */
static void flatten(const wf_grid *grid, wf_path *path) {
    wf_leg *legs = path->legs;
    size_t kept = 1;
    for (size_t i = 1; i < path->count; i++) {
        wf_leg turn[2] = {legs[kept - 1], legs[i]};
        if (slants(turn[0]) && slants(turn[1])) {
            wf_cell from = wf_cell_of(grid, legs[kept - 2].to);
            wf_octile_way way = wf_octile_way_between(from, wf_cell_of(grid, turn[1].to));
            if (replace_turn(grid, from, turn, way.slant, way.straight) ||
                replace_turn(grid, from, turn, way.straight, way.slant)) {
                kept = wf_extend_legs(legs, kept - 1, turn[0]);
            }
        }
        kept = wf_extend_legs(legs, kept, turn[1]);
    }
    path->count = kept;
}

/* `next` has the move of the last kept leg but one, so the leg between them may be able to go last
 * or first. True if it can, and then the two have been joined. */
static bool join_around(const wf_grid *grid, wf_leg *legs, size_t *kept, wf_leg *next) {
    const wf_leg *last = &legs[*kept - 3];
    wf_leg later[2] = {last[2], *next};
    if (swap_legs(grid, last[1].to, later)) {
        *kept = wf_extend_legs(legs, *kept - 1, later[0]);
        *next = later[1];
        return true;
    }
    wf_leg earlier[2] = {last[1], last[2]};
    if (swap_legs(grid, last[0].to, earlier)) {
        *kept = wf_extend_legs(legs, *kept - 2, earlier[0]);
        next->count = (uint16_t)(next->count + earlier[1].count);
        return true;
    }
    return false;
}

/* A pass leaves the legs that it has just joined alone, so that a staircase halves in each pass
 * instead of being checked again for each of its steps. False if it joined none. */
static bool straighten_once(const wf_grid *grid, wf_path *path, size_t *count) {
    wf_leg *legs = path->legs;
    size_t kept = 1;
    size_t settled = 0;
    for (size_t i = 1; i < *count; i++) {
        wf_leg next = legs[i];
        bool is_stair = kept >= settled + 3 && legs[kept - 2].move == next.move &&
                        next.move != WF_LINK && legs[kept - 1].move != WF_LINK;
        if (is_stair && join_around(grid, legs, &kept, &next)) {
            settled = kept;
        }
        kept = wf_extend_legs(legs, kept, next);
    }
    if (kept == *count) {
        return false;
    }
    size_t rest = *count;
    *count = kept;
    for (; rest < path->count; rest++) {
        kept = wf_extend_legs(legs, kept, legs[rest]);
    }
    path->count = kept;
    return true;
}

void wf_path_straighten(const wf_map *map, wf_path *path, size_t count) {
    const wf_grid *grid = wf_map_grid(map);
    if (!grid) {
        return;
    }
    if (grid->options.diagonal == 1) {
        flatten(grid, path);
    }
    count = count < path->count ? count : path->count;
    while (straighten_once(grid, path, &count)) {
    }
}
