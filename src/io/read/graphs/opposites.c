/* Finding the edges that a table lists in both directions, in time proportional to its size. */
#include "io/read/graphs/graph.h"

#include "base/arithmetic.h"
#include "base/memory.h"

/* The least costs between one node and another, upward and downward by their numbers. */
typedef struct link {
    wf_node low; /* the node that they are for, plus 1 */
    double costs[2];
} link;

static wf_node lower_end(const wf_edge *edge) {
    return edge->from < edge->to ? edge->from : edge->to;
}

static wf_node upper_end(const wf_edge *edge) {
    return edge->from < edge->to ? edge->to : edge->from;
}

static bool is_two_way(const wf_edge *edge) {
    return !edge->one_way && edge->from != edge->to;
}

/* Lengths that were summed in opposite orders differ in their last digits. */
static void judge(wf_edge *edge, const link *both, bool split, wf_opposites *found) {
    const double tolerance = 1e-6;
    bool downward = edge->from > edge->to;
    double opposite = both->costs[!downward];
    if (isnan(opposite)) {
        found->single++;
        return;
    }
    found->paired++;
    edge->one_way = split;
    if (isnan(found->uneven.cost) && edge->cost * (1 + tolerance) < opposite) {
        found->uneven = *edge;
        found->dearer = opposite;
    }
}

/* `first` and `next` list each node's edges to higher nodes, counted from 1. */
static void compare(wf_graph_builder *builder, const uint32_t *first, const uint32_t *next,
                    link *links, bool split, wf_opposites *found) {
    for (wf_node node = 0; node < builder->node_count; node++) {
        for (uint32_t at = first[node]; at; at = next[at - 1]) {
            const wf_edge *edge = &builder->edges[at - 1];
            link *both = &links[upper_end(edge)];
            if (both->low != node + 1) {
                *both = (link){node + 1, {NAN, NAN}};
            }
            double *cost = &both->costs[edge->from > edge->to];
            *cost = wf_min(*cost, edge->cost); /* which takes the second for NaN */
        }
        for (uint32_t at = first[node]; at; at = next[at - 1]) {
            wf_edge *edge = &builder->edges[at - 1];
            judge(edge, &links[upper_end(edge)], split, found);
        }
    }
}

wf_status wf_find_opposites(wf_graph_builder *builder, bool split, wf_opposites *found,
                            wf_error *error) {
    *found = (wf_opposites){.uneven.cost = NAN};
    uint32_t *first = wf_allocate_zeroed(builder->node_count, sizeof *first);
    uint32_t *next = wf_allocate(builder->edge_count, sizeof *next);
    link *links = wf_allocate_zeroed(builder->node_count, sizeof *links);
    wf_status status = first && next && links ? WF_OK : wf_no_memory(error);
    for (uint32_t i = 0; !status && i < builder->edge_count; i++) {
        if (is_two_way(&builder->edges[i])) {
            next[i] = first[lower_end(&builder->edges[i])];
            first[lower_end(&builder->edges[i])] = i + 1;
        }
    }
    if (!status) {
        compare(builder, first, next, links, split, found);
    }
    wf_free(first);
    wf_free(next);
    wf_free(links);
    return status;
}
