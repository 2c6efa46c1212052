/* The search from both ends. */
#include "search/node/bidirectional.h"

#include "base/memory.h"

void wf_bidirectional_release(wf_bidirectional *search) {
    wf_tree_release(&search->sides[0]);
    wf_tree_release(&search->sides[1]);
    wf_free(search->shared);
    wf_free(search->rest.points);
}

bool wf_bidirectional_begin(wf_bidirectional *search, const wf_map *map, wf_node start,
                            const wf_node *goals, size_t goal_count, double bound) {
    search->side = 0;
    search->turn_end = 0;
    search->checked[0] = search->checked[1] = search->shared_count = 0;
    search->bound = bound;
    search->best = WF_NO_NODE;
    bool done =
        wf_tree_begin(&search->sides[0], map, &(wf_tree_plan){.bound = bound}) &&
        wf_tree_begin(&search->sides[1], map, &(wf_tree_plan){.reverse = true, .bound = bound}) &&
        wf_tree_set(&search->sides[0], start, 0, WF_NO_NODE);
    for (size_t i = 0; done && i < goal_count; i++) {
        done = wf_tree_set(&search->sides[1], goals[i], 0, WF_NO_NODE);
    }
    return done;
}

static bool find_best(wf_bidirectional *search) {
    const wf_astar *ours = &search->sides[search->side].nodes;
    const wf_astar *theirs = &search->sides[!search->side].nodes;
    for (size_t i = search->checked[search->side]; i < ours->reached_count; i++) {
        if (wf_astar_g(theirs, ours->reached[i]) < INFINITY) {
            if (!wf_reserve(search->shared, search->shared_capacity, search->shared_count + 1)) {
                return false;
            }
            search->shared[search->shared_count++] = ours->reached[i];
        }
    }
    search->checked[search->side] = ours->reached_count;
    for (size_t i = 0; i < search->shared_count; i++) {
        double weight = wf_astar_g(ours, search->shared[i]) + wf_astar_g(theirs, search->shared[i]);
        search->best = weight < search->bound ? search->shared[i] : search->best;
        search->bound = wf_min(weight, search->bound);
    }
    return true;
}

wf_status wf_bidirectional_run(wf_bidirectional *search, wf_work *work) {
    wf_astar *sides[2] = {&search->sides[0].nodes, &search->sides[1].nodes};
    for (;;) {
        wf_work turn = wf_work_until(work, search->turn_end);
        wf_status status = wf_astar_run(sides[search->side], &turn);
        work->expanded = turn.expanded;
        if (status == WF_OUT_OF_BUDGET && work->expanded < search->turn_end) {
            return status;
        }
        if (status == WF_NO_MEMORY || !find_best(search)) {
            return WF_NO_MEMORY;
        }
        if (status == WF_OK ||
            wf_astar_least(sides[0]) + wf_astar_least(sides[1]) >= search->bound) {
            return WF_OK;
        }
        search->side = !search->side;
        search->turn_end = work->expanded + work->expanded / 32 + 8;
    }
}

wf_status wf_bidirectional_trace(wf_bidirectional *search, wf_path *path) {
    if (search->best == WF_NO_NODE) {
        return WF_NO_PATH;
    }
    wf_status status = wf_tree_trace(&search->sides[1], search->best, path);
    wf_path_reverse(path);
    status =
        status == WF_OK ? wf_tree_trace(&search->sides[0], search->best, &search->rest) : status;
    return status == WF_OK && !wf_path_append(search->sides[0].map, path, &search->rest, 1)
               ? WF_NO_MEMORY
               : status;
}
