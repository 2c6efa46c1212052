/* Replanning with a guide. */
#include "search/repair/guided.h"

#include "base/memory.h"

void wf_guided_release(wf_guided *search) {
    wf_tree_release(&search->guide);
    wf_tree_release(&search->ahead);
    wf_free(search->exits);
    wf_free(search->runs);
    wf_free(search->last_runs);
}

static bool guide_serves(const wf_guided *search, const wf_map *map, wf_node goal) {
    return search->guide.ready && search->goal == goal &&
           search->estimate_epoch == map->scale.estimate_epoch &&
           !wf_was_storm(map, search->version);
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
    wf_tree_plan plan = {true, true, bound, wf_target_around(map, &start, 1), &start, 1};
    return wf_tree_begin(&search->guide, map, &plan) &&
           wf_tree_set(&search->guide, goal, 0, WF_NO_NODE);
}

static bool pull(void *guide, wf_node node) {
    return wf_tree_pull(guide, node);
}

static bool lower_guide(wf_guided *search, const wf_map *map) {
    for (; search->version < map->journal.version; search->version++) {
        const wf_change *change = wf_journal_at(&map->journal, search->version);
        search->exact = search->paused = false;
        if (change->cheaper && !wf_for_changed_nodes(map, change, pull, &search->guide)) {
            return false;
        }
    }
    return true;
}

static wf_status run_guide(wf_guided *search, wf_work *work) {
    uint64_t before = work->expanded;
    wf_status status = wf_tree_run(&search->guide, work);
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

static bool add_leg(wf_guided *search, const wf_grid *grid, wf_cell from, wf_cell to, size_t next) {
    size_t steps = (size_t)wf_leg_steps(from, to);
    if (!wf_reserve(search->exits, search->exit_capacity, search->exit_count + steps) ||
        !wf_reserve(search->runs, search->run_capacity, search->run_count + steps)) {
        return false;
    }
    wf_cell step = wf_heading(from, to);
    wf_exit exit = search->exits[search->exit_count - 1];
    exit.next = (uint32_t)next;
    while (steps--) {
        exit.at = (wf_cell){exit.at.x - step.x, exit.at.y - step.y};
        exit.rest += wf_step_weight(grid, exit.at.x, exit.at.y, step.x, step.y, false);
        add_exit(search, grid, exit);
    }
    return true;
}

/* The farthest cell of a leg, back from its passable end, from which it is still open. */
static wf_cell open_since(const wf_grid *grid, wf_cell from, wf_cell to) {
    if (wf_leg_is_open(grid, to, from)) {
        return from;
    }
    wf_cell back = wf_heading(to, from);
    while (wf_leg_is_open(grid, to, (wf_cell){to.x + back.x, to.y + back.y})) {
        to = (wf_cell){to.x + back.x, to.y + back.y};
    }
    return to;
}

static bool find_exits(wf_guided *search, const wf_grid *grid, const wf_path *previous) {
    if (!search->last_runs) {
        search->last_runs = wf_calloc(wf_tile_count(grid), sizeof *search->last_runs);
    }
    if (!search->last_runs || !wf_reserve(search->exits, search->exit_capacity, 1) ||
        !wf_reserve(search->runs, search->run_capacity, 1)) {
        return false;
    }
    while (search->run_count) {
        search->last_runs[search->runs[--search->run_count].tile] = 0;
    }
    search->exit_count = 0;
    add_exit(search, grid, (wf_exit){wf_cell_of(grid, search->goal), 0, (uint32_t)previous->count});
    for (size_t next = previous->count; next-- > 1;) {
        wf_cell to = previous->points[next];
        wf_cell from = open_since(grid, previous->points[next - 1], to);
        if (!add_leg(search, grid, from, to, next)) {
            return false;
        }
        if (!wf_same_cell(from, previous->points[next - 1])) {
            break;
        }
    }
    return true;
}

/* Of equally good exits, the one that joins the previous route soonest is taken. */
static void try_exits(void *context, uint32_t tile) {
    wf_guided *search = context;
    for (size_t run = search->last_runs[tile]; run--; run = search->runs[run].earlier) {
        for (size_t i = search->runs[run].end; i-- > (run ? search->runs[run - 1].end : 0);) {
            double weight =
                wf_tiles_g(&search->ahead.tiles, search->exits[i].at) + search->exits[i].rest;
            if (weight < search->ahead.bound) {
                search->ahead.bound = weight;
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
    wf_tree_plan plan = {true, false, bound, wf_target_around(map, &search->goal, 1), NULL, 0};
    if (!find_exits(search, &map->grid, previous) || !wf_tree_begin(&search->ahead, map, &plan)) {
        return false;
    }
    search->ahead.tiles.guide = &search->guide.tiles;
    return wf_tree_set(&search->ahead, start, 0, WF_NO_NODE);
}

static wf_status run_ahead(wf_guided *search, wf_work *work) {
    uint64_t before = work->expanded;
    wf_status status =
        wf_tiles_run(&search->ahead.tiles, &search->ahead.bound, work, try_exits, search);
    search->stale_work += work->expanded - before;
    return status == WF_OK && search->best_exit == SIZE_MAX ? WF_NO_PATH : status;
}

static wf_status join_paths(wf_guided *search, const wf_map *map, const wf_path *previous,
                            wf_path *path) {
    wf_exit exit = search->exits[search->best_exit];
    wf_status status = wf_tree_trace(&search->ahead, wf_node_of_point(map, exit.at), path);
    if (status != WF_OK) {
        return status;
    }
    wf_path_reverse(path);
    size_t new_points = path->count;

    /* Even a perfect guide would have had to follow the new part, and look at tiles beside it. */
    uint64_t needed = 8 * WF_TILE_CELLS;
    for (size_t i = 1; i < new_points; i++) {
        needed += (uint64_t)wf_leg_steps(path->points[i - 1], path->points[i]) * 3 * WF_TILE;
    }
    search->stale_work -= needed < search->stale_work ? needed : search->stale_work;

    if (!wf_path_append(map, path, previous, exit.next)) {
        return WF_NO_MEMORY;
    }
    wf_path_straighten(map, path, new_points + 2);
    return WF_OK;
}

static wf_status trace_guide(const wf_guided *search, const wf_map *map, wf_path *path) {
    if (search->guide.best == WF_NO_NODE) {
        return WF_NO_PATH;
    }
    wf_status status = wf_tree_trace(&search->guide, search->guide_start, path);
    wf_path_straighten(map, path, SIZE_MAX);
    return status;
}

wf_status wf_guided_plan(wf_guided *search, const wf_map *map, wf_node start, wf_node goal,
                         double bound, const wf_path *previous, wf_work *work, wf_path *path) {
    bool worn = !search->paused && search->stale_work > search->guide_work;
    bool ready = guide_serves(search, map, goal) && !worn
                     ? lower_guide(search, map)
                     : begin_guide(search, map, start, goal, bound);
    wf_status status = ready ? run_guide(search, work) : WF_NO_MEMORY;
    search->guide.ready = status != WF_NO_MEMORY;
    if (status != WF_OK) {
        return status;
    }
    if (search->exact && start == search->guide_start) {
        search->ahead.ready = search->paused = false;
        return trace_guide(search, map, path);
    }
    bool going_on = search->paused && search->start == start;
    status = going_on || begin_ahead(search, map, start, bound, previous) ? run_ahead(search, work)
                                                                          : WF_NO_MEMORY;
    search->paused = status == WF_OUT_OF_BUDGET;
    return status == WF_OK ? join_paths(search, map, previous, path) : status;
}
