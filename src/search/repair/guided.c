/* Replanning with a guide. */
#include "search/repair/guided.h"

#include "map/steps/links.h"

void wf_guided_release(wf_guided *search) {
    wf_tree_release(&search->guide.tree);
    wf_tree_release(&search->ahead.tree);
    wf_free(search->exits);
    wf_free(search->runs);
    wf_free(search->last_runs);
}

static bool guide_serves(const wf_guided *search, const wf_map *map, wf_node goal) {
    return search->guide.tree.ready && search->goal == goal &&
           search->estimate_epoch == map->scale.estimate_epoch &&
           !wf_too_much_changed(map, search->version);
}

/* ---- The guide ---- */

static bool begin_guide(wf_guided *search, const wf_map *map, wf_node start, wf_node goal,
                        double bound) {
    search->goal = goal;
    search->guide_start = start;
    search->version = map->journal.version;
    search->estimate_epoch = map->scale.estimate_epoch;
    search->exact = true;
    search->paused = false;
    search->guide_work = search->stale_work = 0;
    wf_tree_plan plan = {.reverse = true,
                         .bound = bound,
                         .target = wf_target_around(map, &start, 1),
                         .goals = &start,
                         .goal_count = 1};
    return wf_tree_begin(&search->guide.tree, &wf_tile_tree, map, &plan) &&
           wf_tree_add_source(&search->guide.tree, goal, 0);
}

static bool pull(void *guide, wf_node node) {
    return wf_tree_pull(guide, node);
}

static bool lower_guide(wf_guided *search, const wf_map *map) {
    for (; search->version < map->journal.version; search->version++) {
        const wf_change *change = wf_journal_at(&map->journal, search->version);
        search->exact = search->paused = false;
        if (change->cheaper && !wf_for_changed_nodes(map, change, pull, &search->guide.tree)) {
            return false;
        }
    }
    return true;
}

static wf_status run_guide(wf_guided *search, wf_work *work) {
    uint64_t before = work->expanded;
    wf_status status = wf_tree_run(&search->guide.tree, work);
    search->guide_work += search->exact ? work->expanded - before : 0;
    return status;
}

/* ---- Exits ---- */

WF_INLINE void add_exit(wf_guided *search, const wf_grid *grid, wf_exit exit) {
    search->exits[search->exit_count++] = exit;
    uint32_t tile = wf_tile_of(grid, exit.at);
    if (!search->run_count || search->runs[search->run_count - 1].tile != tile) {
        search->runs[search->run_count++] =
            (wf_exit_run){.tile = tile, .earlier = search->last_runs[tile]};
        search->last_runs[tile] = (uint32_t)search->run_count;
    }
    search->runs[search->run_count - 1].end = (uint32_t)search->exit_count;
}

static bool reserve_exits(wf_guided *search, size_t more) {
    return wf_reserve(search->exits, search->exit_capacity, search->exit_count + more) &&
           wf_reserve(search->runs, search->run_capacity, search->run_count + more);
}

/* How many of a leg's last steps are legal. */
static int open_steps(const wf_grid *grid, wf_cell end, wf_stretch leg) {
    if (wf_leg_is_open(grid, wf_cell_after(end, leg.move, -leg.count), leg)) {
        return leg.count;
    }
    int steps = 0;
    while (
        wf_step_is_legal(grid, wf_stencil_at(wf_cell_after(end, leg.move, -steps - 1), leg.move))) {
        steps++;
    }
    return steps;
}

/* Adds the exits along leg `index`, back from the latest. False if that ends short of its start. */
static bool add_leg(wf_guided *search, const wf_grid *grid, const wf_path *previous, size_t index) {
    wf_stretch leg = wf_stretch_of(previous->legs[index]);
    wf_exit exit = search->exits[search->exit_count - 1];
    exit.leg = (uint32_t)index;
    exit.left = 0;
    if (leg.move == WF_LINK) {
        wf_cell from = wf_cell_of(grid, previous->legs[index - 1].to);
        exit.rest += wf_weight_between(grid, from, exit.at);
        exit.at = from;
        exit.left = 1;
        if (exit.rest < INFINITY) {
            add_exit(search, grid, exit);
        }
        return exit.rest < INFINITY;
    }
    int steps = open_steps(grid, exit.at, leg);
    for (int i = 0; i < steps; i++) {
        exit.at = wf_cell_after(exit.at, leg.move, -1);
        exit.rest += wf_step_weight(grid, wf_stencil_at(exit.at, leg.move), false);
        exit.left++;
        add_exit(search, grid, exit);
    }
    return steps == leg.count;
}

static bool find_exits(wf_guided *search, const wf_grid *grid, const wf_path *previous) {
    if (!search->last_runs) {
        search->last_runs = wf_calloc(wf_tile_count(grid), sizeof *search->last_runs);
    }
    if (!search->last_runs || !reserve_exits(search, 1)) {
        return false;
    }
    while (search->run_count) {
        search->last_runs[search->runs[--search->run_count].tile] = 0;
    }
    search->exit_count = 0;
    add_exit(search, grid,
             (wf_exit){wf_cell_of(grid, search->goal), 0, (uint32_t)previous->count, 0});
    for (size_t index = previous->count; index-- > 1;) {
        if (!reserve_exits(search, previous->legs[index].count)) {
            return false;
        }
        if (!add_leg(search, grid, previous, index)) {
            break;
        }
    }
    return true;
}

/* Of equally good exits, the one that joins the previous route soonest is taken. */
static void try_exits(void *context, uint32_t tile) {
    wf_guided *search = context;
    for (size_t number = search->last_runs[tile]; number > 0;) {
        const wf_exit_run *run = &search->runs[number - 1];
        size_t first = number > 1 ? run[-1].end : 0;
        number = run->earlier;
        for (size_t i = run->end; i-- > first;) {
            double weight = wf_tiles_g(&search->ahead, search->exits[i].at) + search->exits[i].rest;
            if (weight < search->ahead.tree.bound) {
                search->ahead.tree.bound = weight;
                search->best_exit = i;
            }
        }
    }
}

/* ---- The plan ---- */

static bool begin_ahead(wf_guided *search, const wf_map *map, wf_node start, double bound,
                        const wf_path *previous) {
    search->start = start;
    search->best_exit = SIZE_MAX;
    wf_tree_plan plan = {.bound = bound, .target = wf_target_around(map, &search->goal, 1)};
    if (!find_exits(search, &map->grid, previous) ||
        !wf_tree_begin(&search->ahead.tree, &wf_tile_tree, map, &plan)) {
        return false;
    }
    search->ahead.guide = &search->guide;
    return wf_tree_add_source(&search->ahead.tree, start, 0);
}

static wf_status run_ahead(wf_guided *search, wf_work *work) {
    uint64_t before = work->expanded;
    wf_status status = wf_tiles_run(&search->ahead, work, try_exits, search);
    search->stale_work += work->expanded - before;
    return status == WF_OK && search->best_exit == SIZE_MAX ? WF_NO_PATH : status;
}

/* Even a perfect guide would have had to look at the tiles around the start, and at a band three
 * tiles wide along the new part of the route. That work is not counted against the guide. */
static void excuse_work(wf_guided *search, const wf_path *new_part) {
    const uint64_t tiles_around = 8;
    uint64_t needed = tiles_around * WF_TILE_CELLS;
    for (size_t i = 1; i < new_part->count; i++) {
        needed += (uint64_t)new_part->legs[i].count * 3 * WF_TILE;
    }
    search->stale_work -= needed < search->stale_work ? needed : search->stale_work;
}

static bool go_on_from(wf_exit exit, const wf_path *previous, wf_path *path) {
    if (exit.leg == previous->count) {
        return true;
    }
    wf_leg leg = previous->legs[exit.leg];
    return wf_path_add(path, wf_leg_to(leg.to, leg.move, (int)exit.left)) &&
           wf_path_append(path, previous, exit.leg + 1);
}

static wf_status join_paths(wf_guided *search, const wf_map *map, const wf_path *previous,
                            wf_path *path) {
    wf_exit exit = search->exits[search->best_exit];
    wf_status status = wf_tree_path(&search->ahead.tree, wf_node_of(&map->grid, exit.at), path);
    if (status != WF_OK) {
        return status;
    }
    excuse_work(search, path);
    size_t new_legs = path->count;
    if (!go_on_from(exit, previous, path)) {
        return WF_NO_MEMORY;
    }
    wf_path_straighten(map, path, new_legs + 2);
    return WF_OK;
}

static wf_status trace_guide(const wf_guided *search, const wf_map *map, wf_path *path) {
    wf_status status = wf_tree_path(&search->guide.tree, search->guide.tree.best, path);
    if (status == WF_OK) {
        wf_path_straighten(map, path, SIZE_MAX);
    }
    return status;
}

wf_status wf_guided_plan(wf_guided *search, const wf_map *map, wf_node start, wf_node goal,
                         double bound, const wf_path *previous, wf_work *work, wf_path *path) {
    bool worn = !search->paused && search->stale_work > search->guide_work;
    bool ready = guide_serves(search, map, goal) && !worn
                     ? lower_guide(search, map)
                     : begin_guide(search, map, start, goal, bound);
    wf_status status = ready ? run_guide(search, work) : WF_NO_MEMORY;
    search->guide.tree.ready = status != WF_NO_MEMORY;
    if (status != WF_OK) {
        return status;
    }
    if (search->exact && start == search->guide_start) {
        search->ahead.tree.ready = search->paused = false;
        return trace_guide(search, map, path);
    }
    bool going_on = search->paused && search->start == start;
    ready = going_on || begin_ahead(search, map, start, bound, previous);
    status = ready ? run_ahead(search, work) : WF_NO_MEMORY;
    search->paused = status == WF_OUT_OF_BUDGET;
    return status == WF_OK ? join_paths(search, map, previous, path) : status;
}

void wf_guided_explored(const wf_guided *search, uint8_t *explored) {
    wf_tree_explored(search->ahead.tree.ready ? &search->ahead.tree : &search->guide.tree,
                     explored);
}
