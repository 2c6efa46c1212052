/* Separators by inertial flow (Schild and Sommer 2015): lay a part along an axis, and take a least
 * cut between its two ends. The axes come from counts of hops, so no coordinates are needed.
 *
 * A node carries at most one unit of flow. So it has two states, before and after that unit, and
 * the cut is the nodes of which the last search for more flow reaches only the first. */
#include "map/hierarchy/dissection.h"

#include "base/memory.h"

#include <string.h>

/* Cuts nest so deep, and leave a part of so few nodes alone. Further down, minimum degree does
 * about as well, and sooner. */
enum { LEVELS = 20, SMALLEST_PART = 200 };

/* The share of a part at each end. A smaller one allows smaller cuts, and less even ones. */
#define END_SHARE 0.25

/* Two axes at about a right angle, and then their diagonals. */
enum { AXES = 4 };
static const int axis_weights[AXES][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};

#define NONE UINT32_MAX
#define SOURCE (UINT32_MAX - 1)

typedef struct node_state {
    uint32_t feeder; /* the node that its flow comes from, SOURCE or NONE */
    int8_t end;      /* -1 at the source's, 1 at the sink's, else 0 */
    bool has_sink;   /* of a source: its tree has reached one in this search */
    int32_t axes[2];
} node_state;

/* How a search came to a state, which is 2 * node, and 1 more after the node. */
typedef struct arrival {
    uint32_t from; /* a state, SOURCE, or NONE if it has not come */
    uint32_t root;
} arrival;

typedef struct dissector {
    const wf_skeleton *graph;
    uint8_t *phases;
    uint64_t *work;
    uint64_t most_work;

    uint32_t *part; /* the nodes of the one in hand */
    size_t size;
    uint32_t *queue;
    uint32_t *hops;
    uint8_t *levels; /* 1 more than the last at which a node's part has had its turn */
    node_state *nodes;
    arrival *arrivals;
    uint32_t *best; /* the best cut so far */
    size_t best_size;
    double best_ratio;
} dissector;

/* ---- Axes ---- */

/* Lists the nodes whose hops are NONE, outside separators, from the nearest on. Gives how many. */
static size_t count_hops(dissector *state, uint32_t from, uint32_t *queue) {
    const wf_skeleton *graph = state->graph;
    size_t end = 1;
    queue[0] = from;
    state->hops[from] = 0;
    for (size_t at = 0; at < end; at++) {
        uint32_t node = queue[at];
        for (uint32_t k = graph->first[node]; k < graph->first[node + 1]; k++) {
            uint32_t next = graph->heads[k];
            if (state->hops[next] == NONE && !state->phases[next]) {
                state->hops[next] = state->hops[node] + 1;
                queue[end++] = next;
            }
        }
        *state->work += graph->first[node + 1] - graph->first[node];
    }
    return end;
}

static void forget_hops(dissector *state) {
    for (size_t k = 0; k < state->size; k++) {
        state->hops[state->part[k]] = NONE;
    }
}

/* An axis is the hops from a node less those from the furthest one. */
static void lay_axis(dissector *state, int axis, uint32_t from) {
    for (int sign = 1; sign >= -1; sign -= 2) {
        count_hops(state, from, state->queue);
        for (size_t k = 0; k < state->size; k++) {
            int32_t *place = &state->nodes[state->part[k]].axes[axis];
            *place = (sign < 0 ? *place : 0) + sign * (int32_t)state->hops[state->part[k]];
        }
        from = state->queue[state->size - 1];
        /* The next axis starts from the furthest node that is about halfway along this. */
        for (size_t k = 0; sign < 0 && k < state->size; k++) {
            uint32_t node = state->queue[k];
            state->queue[0] = abs(state->nodes[node].axes[axis]) <= 1 ? node : state->queue[0];
        }
        forget_hops(state);
    }
}

static int32_t place_of(const dissector *state, uint32_t node, int axis) {
    const int32_t *axes = state->nodes[node].axes;
    return axis_weights[axis][0] * axes[0] + axis_weights[axis][1] * axes[1];
}

/* Marks the two ends of an axis, by a counting sort. No place is further out than twice the size.
 */
static void choose_ends(dissector *state, int axis) {
    int32_t low = 0;
    int32_t high = 0;
    for (size_t k = 0; k < state->size; k++) {
        int32_t place = place_of(state, state->part[k], axis);
        low = place < low ? place : low;
        high = place > high ? place : high;
    }
    uint32_t *before = memset(state->queue, 0, (size_t)(high - low + 2) * sizeof *before);
    for (size_t k = 0; k < state->size; k++) {
        before[place_of(state, state->part[k], axis) - low + 1]++;
    }
    for (int32_t place = 0; place < high - low; place++) {
        before[place + 1] += before[place];
    }
    size_t end_size = (size_t)(END_SHARE * (double)state->size);
    for (size_t k = 0; k < state->size; k++) {
        node_state *node = &state->nodes[state->part[k]];
        size_t rank = before[place_of(state, state->part[k], axis) - low]++;
        node->end = (int8_t)((rank >= state->size - end_size) - (rank < end_size));
        node->feeder = NONE;
    }
}

/* ---- Flow ---- */

static void augment(dissector *state, uint32_t at) {
    for (uint32_t from = 0; from != SOURCE; at = from) {
        from = state->arrivals[at].from;
        if (at % 2 == 0) {
            uint32_t feeder = from / 2 == at / 2 ? NONE : from / 2;
            state->nodes[at / 2].feeder = from == SOURCE ? SOURCE : feeder;
        }
    }
}

static size_t arrive(dissector *state, uint32_t at, uint32_t from, size_t end) {
    if (state->arrivals[at].from == NONE) {
        state->arrivals[at] = (arrival){from, state->arrivals[from].root};
        state->queue[end++] = at;
    }
    return end;
}

/* Queues the states that one leads to, and gives the new end of the queue. */
static size_t expand(dissector *state, uint32_t at, size_t end) {
    const wf_skeleton *graph = state->graph;
    uint32_t node = at / 2;
    uint32_t feeder = state->nodes[node].feeder;
    if (at % 2 == 0) {
        return feeder == SOURCE ? end
                                : arrive(state, 2 * (feeder == NONE ? node : feeder) + 1, at, end);
    }
    for (uint32_t k = graph->first[node]; k < graph->first[node + 1]; k++) {
        end = state->phases[graph->heads[k]] ? end : arrive(state, 2 * graph->heads[k], at, end);
    }
    *state->work += graph->first[node + 1] - graph->first[node];
    return feeder == NONE ? end : arrive(state, at - 1, at, end);
}

/* Grows a tree from each source. They share no state, so each can add a unit. Gives how many did.
 */
static size_t add_flow(dissector *state) {
    size_t end = 0;
    for (size_t k = 0; k < state->size; k++) {
        uint32_t node = state->part[k];
        bool is_source = state->nodes[node].end < 0;
        state->nodes[node].has_sink = false;
        state->arrivals[2 * (size_t)node] = (arrival){is_source ? SOURCE : NONE, node};
        state->arrivals[2 * node + 1].from = NONE;
        state->queue[end] = 2 * node;
        end += is_source;
    }
    size_t added = 0;
    for (size_t next = 0; next < end; next++) {
        uint32_t at = state->queue[next];
        node_state *root = &state->nodes[state->arrivals[at].root];
        if (root->has_sink) {
            continue;
        }
        if (at % 2 == 1 && state->nodes[at / 2].end > 0) {
            root->has_sink = true;
            state->queue[added++] = at;
        } else {
            end = expand(state, at, end);
        }
    }
    for (size_t k = 0; k < added; k++) {
        augment(state, state->queue[k]);
    }
    return added;
}

/* Keeps the least cut across an axis if it has the fewest nodes for those of its smaller side. */
static void try_axis(dissector *state, int axis) {
    choose_ends(state, axis);
    size_t flow = 0;
    for (size_t added = 1; added > 0; flow += added) {
        if ((double)flow >= state->best_ratio * (double)state->size / 2 ||
            *state->work > state->most_work) {
            return;
        }
        added = add_flow(state);
    }
    size_t near = 0;
    size_t cut = 0;
    for (size_t k = 0; k < state->size; k++) {
        const arrival *states = &state->arrivals[2 * (size_t)state->part[k]];
        near += states[1].from != NONE;
        state->queue[cut] = state->part[k];
        cut += states[0].from != NONE && states[1].from == NONE;
    }
    size_t far = state->size - near - cut;
    double ratio = (double)cut / (double)((near < far ? near : far) + 1);
    if (ratio < state->best_ratio) {
        state->best_ratio = ratio;
        state->best_size = cut;
        memcpy(state->best, state->queue, cut * sizeof *state->best);
    }
}

/* ---- Parts ---- */

static void cut_part(dissector *state, int level) {
    lay_axis(state, 0, state->part[state->size - 1]);
    lay_axis(state, 1, state->queue[0]);
    state->best_size = 0;
    state->best_ratio = 1;
    for (int axis = 0; axis < AXES; axis++) {
        try_axis(state, axis);
    }
    for (size_t k = 0; k < state->best_size; k++) {
        state->phases[state->best[k]] = (uint8_t)(LEVELS - level);
    }
}

static void cut_level(dissector *state, int level) {
    for (uint32_t node = 0; node < state->graph->count && *state->work <= state->most_work;
         node++) {
        if (state->phases[node] || state->levels[node] > level) {
            continue;
        }
        state->size = count_hops(state, node, state->part);
        forget_hops(state);
        bool is_small = state->size < SMALLEST_PART;
        for (size_t k = 0; k < state->size; k++) {
            state->levels[state->part[k]] = (uint8_t)(is_small ? LEVELS : level + 1);
        }
        if (!is_small) {
            cut_part(state, level);
        }
    }
}

bool wf_dissect(const wf_skeleton *graph, uint8_t *phases, uint64_t *work, uint64_t most_work) {
    size_t count = graph->count;
    dissector state = {
        .graph = graph,
        .most_work = most_work,
        .part = wf_allocate(count, sizeof *state.part),
        .queue = wf_allocate(4 * count + 2, sizeof *state.queue),
        .hops = wf_allocate(count, sizeof *state.hops),
        .levels = wf_allocate_zeroed(count, sizeof *state.levels),
        .nodes = wf_allocate_zeroed(count, sizeof *state.nodes),
        .arrivals = wf_allocate_zeroed(2 * count, sizeof *state.arrivals),
        .best = wf_allocate(count, sizeof *state.best),
    };
    state.phases = phases;
    state.work = work;
    bool ok = state.part && state.queue && state.hops && state.levels && state.nodes &&
              state.arrivals && state.best;
    if (ok) {
        memset(state.hops, UINT8_MAX, count * sizeof *state.hops);
    }
    for (int level = 0; ok && level < LEVELS; level++) {
        cut_level(&state, level);
    }
    wf_free(state.part);
    wf_free(state.queue);
    wf_free(state.hops);
    wf_free(state.levels);
    wf_free(state.nodes);
    wf_free(state.arrivals);
    wf_free(state.best);
    return ok;
}
