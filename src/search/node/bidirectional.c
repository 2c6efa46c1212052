/* Dijkstra's algorithm from both ends (Nicholson, 1966), for graphs whose positions give A* little
 * to go by.
 *
 * The sides take turns. Once the least keys of their queues add up to the lightest route through a
 * node that both have reached, no other route is lighter. */
#include "search/engine.h"
#include "search/node/astar.h"

/* A turn is a share of the work so far. Longer ones overshoot the meeting by more, and shorter ones
 * go through the shared nodes more often. */
enum { SHORTEST_TURN = 8, WORK_PER_TURN = 32 };

typedef struct bidirectional {
    wf_astar sides[2]; /* from the start, and from the goals */
    int side;          /* whose turn it is, or was last */
    uint64_t turn_end; /* in expansions */
    size_t checked[2]; /* how many of each side's nodes have been looked for in the other */
    wf_node *shared;
    size_t shared_count;
    size_t shared_capacity;
    double bound; /* falls to the weight of the best route found */
    wf_node best; /* a node of that route, or WF_NO_NODE */
    wf_path rest;
} bidirectional;

static void release(void *memory) {
    bidirectional *search = memory;
    wf_tree_release(&search->sides[0].tree);
    wf_tree_release(&search->sides[1].tree);
    wf_free(search->shared);
    wf_free(search->rest.legs);
}

static bool begin(void *memory, const wf_query *query) {
    bidirectional *search = memory;
    search->side = 0;
    search->turn_end = 0;
    search->checked[0] = search->checked[1] = search->shared_count = 0;
    search->bound = wf_query_bound(query);
    search->best = WF_NO_NODE;
    bool done = true;
    for (int side = 0; done && side < 2; side++) {
        wf_tree_plan plan = {.reverse = side == 1, .bound = search->bound};
        done = wf_tree_begin(&search->sides[side].tree, &wf_node_tree, query->map, &plan);
    }
    done = done && wf_tree_add_source(&search->sides[0].tree, query->start, 0);
    for (size_t i = 0; done && i < query->goal_count; i++) {
        done = wf_tree_add_source(&search->sides[1].tree, query->goals[i], 0);
    }
    return done;
}

static bool find_best(bidirectional *search) {
    const wf_astar *ours = &search->sides[search->side];
    const wf_astar *theirs = &search->sides[!search->side];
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

static wf_status run(void *memory, wf_work *work) {
    bidirectional *search = memory;
    wf_astar *sides = search->sides;
    for (;;) {
        wf_work turn = wf_work_until(work, search->turn_end);
        wf_status status = wf_tree_run(&sides[search->side].tree, &turn);
        work->expanded = turn.expanded;
        if (status == WF_OUT_OF_BUDGET && work->expanded < search->turn_end) {
            return status;
        }
        if (status == WF_NO_MEMORY || !find_best(search)) {
            return WF_NO_MEMORY;
        }
        if (status == WF_OK ||
            wf_astar_least(&sides[0]) + wf_astar_least(&sides[1]) >= search->bound) {
            return WF_OK;
        }
        search->side = !search->side;
        search->turn_end = work->expanded + work->expanded / WORK_PER_TURN + SHORTEST_TURN;
    }
}

static wf_status route(void *memory, wf_path *path) {
    bidirectional *search = memory;
    wf_status status = wf_tree_path(&search->sides[0].tree, search->best, path);
    if (status == WF_OK) {
        status = wf_tree_path(&search->sides[1].tree, search->best, &search->rest);
    }
    if (status == WF_OK && !wf_path_append(path, &search->rest, 1)) {
        return WF_NO_MEMORY;
    }
    return status;
}

static void explored(const void *memory, uint8_t *nodes) {
    const bidirectional *search = memory;
    wf_tree_explored(&search->sides[0].tree, nodes);
    wf_tree_explored(&search->sides[1].tree, nodes);
}

static bool is_untouched(const void *memory, uint64_t version) {
    const bidirectional *search = memory;
    return wf_tree_is_untouched(&search->sides[0].tree, version) &&
           wf_tree_is_untouched(&search->sides[1].tree, version);
}

static const wf_tree *exhausted(const void *memory) {
    const bidirectional *search = memory;
    return &search->sides[search->side].tree;
}

const wf_engine wf_bidirectional_engine = {
    .name = "bidirectional search",
    .size = sizeof(bidirectional),
    .begin = begin,
    .run = run,
    .route = route,
    .explored = explored,
    .release = release,
    .is_untouched = is_untouched,
    .exhausted = exhausted,
};
