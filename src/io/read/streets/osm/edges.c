/* Cutting ways into edges.
 *
 * A *run* is a stretch of a way whose nodes are all in the file. An edge ends where its run does,
 * where a run passes a node that some run has passed before, and at a barrier. Each edge at a
 * barrier gets a node of its own there, so that streets lead up to it from every side but not
 * through. */
#include "io/read/streets/osm/network.h"

#include <inttypes.h>

typedef struct cutting {
    wf_osm_network *network;
    wf_graph_builder *builder;
    wf_ids *ids;
    bool seconds;
    size_t position_capacity;

    wf_position *bends;
    size_t bend_capacity;

    wf_short_text way_id;
    double rates[2]; /* the way's cost of a metre, by direction; 0 where that is closed */
    bool underground;
} cutting;

typedef struct run {
    const int64_t *refs;
    size_t count;
} run;

/* Takes the next run of two nodes or more off the `rest` of a way. False at the end. */
static bool next_run(const wf_osm_node *nodes, run *rest, run *found) {
    while (rest->count) {
        *found = (run){rest->refs, 0};
        while (found->count < rest->count && nodes[rest->refs[found->count]].placed) {
            found->count++;
        }
        size_t taken = found->count ? found->count : 1;
        *rest = (run){rest->refs + taken, rest->count - taken};
        if (found->count > 1) {
            return true;
        }
    }
    return false;
}

static run whole_way(const wf_osm_network *network, const wf_osm_way *way) {
    return (run){network->refs + way->first, way->count};
}

static bool is_complete(const wf_osm_node *nodes, run way) {
    for (size_t i = 0; i < way.count; i++) {
        if (!nodes[way.refs[i]].placed) {
            return false;
        }
    }
    return true;
}

static void mark_junctions(wf_osm_network *network, const wf_osm_way *way) {
    run rest = whole_way(network, way);
    network->bare_ways += way->count < 2;
    network->cut_ways += !is_complete(network->nodes, rest);
    for (run each; next_run(network->nodes, &rest, &each);) {
        for (size_t i = 0; i < each.count; i++) {
            wf_osm_node *node = &network->nodes[each.refs[i]];
            node->junction |= node->passed || node->barrier || i == 0 || i + 1 == each.count;
            node->passed = true;
        }
    }
}

static double length_of(const wf_osm_node *nodes, run stretch) {
    double metres = 0;
    for (size_t i = 1; i < stretch.count; i++) {
        metres +=
            wf_straight_length(nodes[stretch.refs[i - 1]].at, nodes[stretch.refs[i]].at, true);
    }
    return metres;
}

/* A ferry's duration is shared out by length, which takes the whole of its way. */
static void set_rates(cutting *state, const wf_osm_way *way) {
    const double seconds_a_metre = 3.6; /* at 1 km/h */
    const wf_osm_node *nodes = state->network->nodes;
    run whole = whole_way(state->network, way);
    double crossing =
        way->passage.duration > 0 && is_complete(nodes, whole) ? length_of(nodes, whole) : 0;
    for (int i = WF_OSM_FORWARD; i <= WF_OSM_BACKWARD; i++) {
        double speed = way->passage.speeds[i];
        if (speed == 0) {
            state->rates[i] = 0;
        } else if (!state->seconds) {
            state->rates[i] = 1;
        } else {
            state->rates[i] =
                crossing > 0 ? way->passage.duration / crossing : seconds_a_metre / speed;
        }
    }
}

/* The graph's node for the end of an edge. A barrier's are called 17, 17_2, 17_3 and so on. */
static wf_status find_end(cutting *state, int64_t ref, wf_node *end) {
    wf_osm_node *node = &state->network->nodes[ref];
    wf_graph_builder *builder = state->builder;
    if (node->number && !node->barrier) {
        *end = node->number - 1;
        return WF_OK;
    }
    if (builder->node_count == WF_MAX_NODES) {
        return wf_fail(state->network->error, WF_TOO_LARGE, "has more than %d junctions",
                       WF_MAX_NODES);
    }
    if (!wf_reserve(builder->positions, state->position_capacity, builder->node_count + 1)) {
        return wf_no_memory(state->network->error);
    }
    *end = (wf_node)builder->node_count++;
    builder->positions[*end] = node->at;
    node->number = 1 + (node->barrier ? node->number : *end);
    wf_short_text id;
    int length = snprintf(id.text, sizeof id.text, "%" PRId64, state->network->ids[ref]);
    if (node->barrier && node->number > 1) {
        (void)snprintf(id.text + length, sizeof id.text - length, "_%zu", (size_t)node->number);
    }
    return wf_add_id(state->ids, id.text, state->network->error);
}

static wf_status add_edge(cutting *state, wf_edge edge, run stretch, int direction) {
    wf_error *error = state->network->error;
    size_t count = stretch.count - 2;
    wf_graph_builder *builder = state->builder;
    if (!wf_reserve(state->bends, state->bend_capacity, count) ||
        !wf_reserve(builder->underground, builder->underground_capacity, builder->edge_count + 1)) {
        return wf_no_memory(error);
    }
    builder->underground[builder->edge_count] = state->underground;
    for (size_t i = 0; i < count; i++) {
        size_t along = direction == WF_OSM_FORWARD ? i + 1 : count - i;
        state->bends[i] = state->network->nodes[stretch.refs[along]].at;
    }
    WF_TRY(wf_add_edge(builder, edge, error));
    WF_TRY(wf_name_edge(builder, state->way_id.text, error));
    return wf_shape_edge(builder, state->bends, count, error);
}

/* Adds the stretch between two junctions, as one two-way edge if its directions are alike. */
static wf_status add_stretch(cutting *state, run stretch) {
    wf_node ends[2];
    WF_TRY(find_end(state, stretch.refs[0], &ends[0]));
    WF_TRY(find_end(state, stretch.refs[stretch.count - 1], &ends[1]));
    double metres = length_of(state->network->nodes, stretch);
    bool one_way = state->rates[WF_OSM_FORWARD] != state->rates[WF_OSM_BACKWARD];
    for (int i = WF_OSM_FORWARD; i <= (one_way ? WF_OSM_BACKWARD : WF_OSM_FORWARD); i++) {
        if (state->rates[i] > 0) {
            wf_edge edge = {ends[i], ends[1 - i], metres * state->rates[i], one_way};
            WF_TRY(add_edge(state, edge, stretch, i));
        }
    }
    return WF_OK;
}

static wf_status cut_way(cutting *state, const wf_osm_way *way) {
    const wf_osm_node *nodes = state->network->nodes;
    (void)snprintf(state->way_id.text, sizeof state->way_id.text, "%" PRId64, way->id);
    set_rates(state, way);
    state->underground = way->passage.underground;
    run rest = whole_way(state->network, way);
    for (run each; next_run(nodes, &rest, &each);) {
        size_t start = 0;
        for (size_t i = 1; i < each.count; i++) {
            if (nodes[each.refs[i]].junction) {
                WF_TRY(add_stretch(state, (run){each.refs + start, i + 1 - start}));
                start = i;
            }
        }
        assert(start + 1 == each.count);
    }
    return WF_OK;
}

wf_status wf_osm_make_edges(wf_osm_network *network, bool seconds, wf_graph_builder *builder,
                            wf_ids *ids) {
    for (size_t i = 0; i < network->way_count; i++) {
        mark_junctions(network, &network->ways[i]);
    }
    cutting state = {.network = network, .builder = builder, .ids = ids, .seconds = seconds};
    wf_status status = WF_OK;
    for (size_t i = 0; !status && i < network->way_count; i++) {
        status = cut_way(&state, &network->ways[i]);
    }
    wf_free(state.bends);
    return status;
}
