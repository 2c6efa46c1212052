/* An order of elimination, by multiple minimum degree (Liu 1985) within a nested dissection.
 *
 * Each round eliminates an independent set of nodes of low degree, and writes out the graph that is
 * left. Taking many at once keeps the tree low. Nine tenths of a street map go in the first rounds,
 * with few neighbours. Only the rest is dissected, and each separator then waits for its parts. */
#include "map/hierarchy/hierarchy.h"

#include "base/memory.h"
#include "map/hierarchy/dissection.h"

/* A round takes degrees up to that of this share of the nodes that are due. More takes fewer
 * rounds, and adds more arcs. */
#define SHARE_IN_ROUND 0.1

/* The dissection comes once a round would go past this degree. At 7 it has half the nodes, and
 * takes nearly as long, and a query on a city follows a fifth more arcs. */
enum { PEELED_DEGREE = 4 };

/* A graph has no small separators if its hierarchy takes more arcs or more work than so much for
 * each of its own nodes and arcs, and a base. Street maps take a tenth of that or less. */
enum { MOST_ARCS_EACH = 8, BASE_ARCS = 1 << 22, MOST_WORK_EACH = 1000, BASE_WORK = 1 << 29 };

/* Crossings are numbered in 31 bits. */
#define MOST_ARCS ((size_t)INT32_MAX / 2)

/* The nodes that are left, numbered anew, with their neighbours whichever way the edges go. */
typedef struct remainder_graph {
    size_t count;
    wf_node *nodes; /* of the map */
    uint32_t *first;
    uint32_t *heads;
    size_t capacity;
} remainder_graph;

/* A node's fate in a round, unless it has its number in the next. */
#define UNDECIDED (UINT32_MAX - 3)
#define STAYS (UINT32_MAX - 2)
#define GOES (UINT32_MAX - 1)
#define FOLLOWS UINT32_MAX /* it goes right after a twin, and so joins no more nodes */

typedef struct eliminator {
    wf_elimination *made;
    size_t done;
    remainder_graph now;
    remainder_graph next;
    uint32_t *fates;
    uint32_t *listed_by; /* for each node of the next graph, 1 more than the last that listed it */
    uint32_t *by_degree;
    uint32_t *tallies; /* for each degree; then, for each node, ~ of the last that marked it */
    uint8_t *phases;   /* for each node that is left; it stays until that phase comes */
    uint8_t phase;
    bool is_dissected;
    size_t most_arcs;
    uint64_t most_work;
} eliminator;

static uint32_t degree_of(const remainder_graph *graph, size_t node) {
    return graph->first[node + 1] - graph->first[node];
}

/* ---- Writing the next graph ---- */

/* Adds a neighbour to the list of `node` that ends at `end`, unless it is there or is that node.
 * There is room. Gives the new end. */
WF_INLINE uint32_t list_once(eliminator *state, uint32_t node, uint32_t neighbour, uint32_t end) {
    assert(state->next.heads);
    state->next.heads[end] = neighbour;
    end += state->listed_by[neighbour] != node + 1;
    state->listed_by[neighbour] = node + 1;
    return end;
}

static void take_next(eliminator *state) {
    remainder_graph old = state->now;
    state->now = state->next;
    state->next = old;
    memset(state->listed_by, 0, state->now.count * sizeof *state->listed_by);
}

static bool start(eliminator *state, const wf_map *map) {
    remainder_graph *next = &state->next;
    const wf_adjacency *sides = map->graph.sides;
    bool is_two_way = sides[0].first == sides[1].first;
    size_t most = (size_t)sides[0].first[map->node_count] * (is_two_way ? 1 : 2);
    if (!wf_reserve(next->heads, next->capacity, most + 1)) {
        return false;
    }
    uint32_t end = 0;
    next->first[0] = 0;
    for (wf_node node = 0; node < map->node_count; node++) {
        state->listed_by[node] = node + 1;
        for (int reverse = 0; reverse <= !is_two_way; reverse++) {
            wf_arcs near = wf_stored_arcs(map, node, reverse);
            for (size_t i = 0; i < near.count; i++) {
                end = list_once(state, node, near.arcs[i].head, end);
            }
        }
        next->nodes[node] = node;
        next->first[node + 1] = end;
    }
    next->count = map->node_count;
    take_next(state);
    return true;
}

/* The same for the neighbours of a node that goes. */
static uint32_t list_neighbours(eliminator *state, uint32_t node, uint32_t gone, uint32_t end) {
    for (uint32_t k = state->now.first[gone]; k < state->now.first[gone + 1]; k++) {
        uint32_t fate = state->fates[state->now.heads[k]];
        end = fate == FOLLOWS ? end : list_once(state, node, fate, end);
    }
    return end;
}

/* A node keeps the neighbours that stay, and gains those of each that goes. */
static wf_status write_node(eliminator *state, uint32_t old) {
    const remainder_graph *now = &state->now;
    remainder_graph *next = &state->next;
    uint32_t node = state->fates[old];
    uint32_t end = next->first[node];
    if (end > state->most_arcs) {
        return WF_TOO_LARGE;
    }
    if (!wf_reserve(next->heads, next->capacity, (size_t)end + next->count)) {
        return WF_NO_MEMORY;
    }
    state->listed_by[node] = node + 1;
    for (uint32_t k = now->first[old]; k < now->first[old + 1]; k++) {
        uint32_t neighbour = now->heads[k];
        if (state->fates[neighbour] < GOES) {
            end = list_once(state, node, state->fates[neighbour], end);
        } else if (state->fates[neighbour] == GOES) {
            end = list_neighbours(state, node, neighbour, end);
        }
    }
    next->nodes[node] = now->nodes[old];
    state->phases[node] = state->phases[old];
    next->first[node + 1] = end;
    return WF_OK;
}

static wf_status write_next(eliminator *state) {
    state->next.count = 0;
    for (size_t node = 0; node < state->now.count; node++) {
        bool stays = state->fates[node] < GOES;
        state->fates[node] = stays ? (uint32_t)state->next.count : state->fates[node];
        state->next.count += stays;
    }
    wf_status status = WF_OK;
    state->next.first[0] = 0;
    for (uint32_t node = 0; status == WF_OK && node < state->now.count; node++) {
        status = state->fates[node] >= GOES ? WF_OK : write_node(state, node);
    }
    take_next(state);
    return status;
}

/* ---- A round ---- */

/* Lists the nodes that may go by rising degree, with a counting sort. Gives their number. */
static size_t list_candidates(eliminator *state) {
    const remainder_graph *now = &state->now;
    uint32_t *tallies = memset(state->tallies, 0, now->count * sizeof *tallies);
    size_t due = 0;
    for (size_t node = 0; node < now->count; node++) {
        bool is_due = state->phases[node] <= state->phase;
        tallies[degree_of(now, node)] += is_due;
        due += is_due;
        state->fates[node] = is_due ? UNDECIDED : STAYS;
    }
    uint32_t count = 0;
    uint32_t limit = 0;
    double share = state->phase > 0 ? 1 : SHARE_IN_ROUND;
    for (; count < share * (double)due; limit++) {
        uint32_t tally = tallies[limit];
        tallies[limit] = count;
        count += tally;
    }
    for (uint32_t node = 0; node < now->count; node++) {
        if (degree_of(now, node) < limit && state->fates[node] == UNDECIDED) {
            state->by_degree[tallies[degree_of(now, node)]++] = node;
        }
    }
    return count;
}

static bool eliminate_node(eliminator *state, uint32_t node, uint32_t fate) {
    const remainder_graph *now = &state->now;
    wf_elimination *made = state->made;
    uint32_t first = made->first[state->done];
    uint32_t end = first;
    if (!wf_reserve(made->neighbours, made->capacity, (size_t)end + degree_of(now, node) + 1)) {
        return false;
    }
    for (uint32_t k = now->first[node]; k < now->first[node + 1]; k++) {
        made->neighbours[end] = now->nodes[now->heads[k]];
        end += state->fates[now->heads[k]] < GOES;
    }
    state->fates[node] = fate;
    made->order[state->done++] = now->nodes[node];
    made->first[state->done] = end;
    made->work += (uint64_t)(end - first) * (end - first) / 2;
    return true;
}

/* Whether a neighbour of the node that has marked its own has just the same ones. */
static bool is_twin(const eliminator *state, uint32_t node, uint32_t neighbour) {
    const remainder_graph *now = &state->now;
    bool same = degree_of(now, neighbour) == degree_of(now, node);
    for (uint32_t k = now->first[neighbour]; same && k < now->first[neighbour + 1]; k++) {
        same = state->tallies[now->heads[k]] == ~node;
    }
    return same;
}

/* The nodes of a separator are mostly twins, and would otherwise take a round each. */
static bool eliminate_with_twins(eliminator *state, uint32_t node) {
    const uint32_t *first = state->now.heads + state->now.first[node];
    const uint32_t *end = first + degree_of(&state->now, node);
    bool seeks_twins = state->phase > 0;
    state->tallies[node] = ~node;
    for (const uint32_t *head = first; seeks_twins && head < end; head++) {
        state->tallies[*head] = ~node;
    }
    bool ok = eliminate_node(state, node, GOES);
    for (const uint32_t *head = first; ok && head < end; head++) {
        if (seeks_twins && state->fates[*head] == UNDECIDED && is_twin(state, node, *head)) {
            ok = eliminate_node(state, *head, FOLLOWS);
        } else {
            state->fates[*head] = STAYS;
        }
    }
    return ok;
}

static wf_status dissect(eliminator *state) {
    wf_skeleton core = {state->now.count, state->now.first, state->now.heads};
    state->is_dissected = true;
    return wf_dissect(&core, state->phases, &state->made->work, state->most_work) ? WF_OK
                                                                                  : WF_NO_MEMORY;
}

static wf_status run_round(eliminator *state) {
    wf_elimination *made = state->made;
    size_t count = list_candidates(state);
    if (count == 0) {
        state->phase++;
        return WF_OK;
    }
    if (!state->is_dissected &&
        degree_of(&state->now, state->by_degree[count - 1]) > PEELED_DEGREE) {
        return dissect(state);
    }
    made->work += state->now.count + state->now.first[state->now.count];
    for (size_t k = 0; k < count; k++) {
        uint32_t node = state->by_degree[k];
        if (state->fates[node] == UNDECIDED && !eliminate_with_twins(state, node)) {
            return WF_NO_MEMORY;
        }
        if (made->work > state->most_work || made->first[state->done] > state->most_arcs) {
            return WF_TOO_LARGE;
        }
    }
    return write_next(state);
}

/* ---- All rounds ---- */

static void carve_lists(eliminator *state, size_t count, wf_carving *block) {
    state->now.nodes = wf_carve(block, count, sizeof(wf_node));
    state->now.first = wf_carve(block, count + 1, sizeof(uint32_t));
    state->next.nodes = wf_carve(block, count, sizeof(wf_node));
    state->next.first = wf_carve(block, count + 1, sizeof(uint32_t));
    state->fates = wf_carve(block, count, sizeof *state->fates);
    state->listed_by = wf_carve(block, count, sizeof *state->listed_by);
    state->by_degree = wf_carve(block, count, sizeof *state->by_degree);
    state->tallies = wf_carve(block, count, sizeof *state->tallies);
    state->phases = wf_carve(block, count, sizeof *state->phases);
}

static bool open_eliminator(eliminator *state, size_t count, wf_carving *block) {
    state->made->order = wf_allocate(2 * count + 1, sizeof(uint32_t));
    carve_lists(state, count, block);
    if (!state->made->order || !wf_allocate_carving(block)) {
        return false;
    }
    carve_lists(state, count, block);
    state->made->first = state->made->order + count;
    state->made->first[0] = 0;
    memset(state->listed_by, 0, count * sizeof *state->listed_by);
    memset(state->phases, 0, count * sizeof *state->phases);
    return true;
}

wf_status wf_eliminate(const wf_map *map, uint64_t allowance, wf_elimination *elimination) {
    uint64_t size = map->node_count + (uint64_t)map->graph.sides[0].first[map->node_count];
    uint64_t most_arcs = BASE_ARCS + MOST_ARCS_EACH * size;
    uint64_t most_work = BASE_WORK + MOST_WORK_EACH * size;
    eliminator state = {.made = elimination,
                        .most_arcs = most_arcs < MOST_ARCS ? (size_t)most_arcs : MOST_ARCS,
                        .most_work = allowance < most_work ? allowance : most_work};
    wf_carving block = {0};
    wf_status status = open_eliminator(&state, map->node_count, &block) && start(&state, map)
                           ? WF_OK
                           : WF_NO_MEMORY;
    while (status == WF_OK && state.now.count > 0) {
        status = run_round(&state);
    }
    wf_free(state.now.heads);
    wf_free(state.next.heads);
    wf_free(block.memory);
    wf_return_freed(block.used);
    return status;
}

void wf_elimination_release(wf_elimination *elimination) {
    wf_free(elimination->order);
    wf_free(elimination->neighbours);
    *elimination = (wf_elimination){.work = elimination->work};
}
