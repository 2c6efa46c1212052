/* The strongly connected components of a graph (Tarjan 1972), and those that are its network. */
#include "io/streets/stranded.h"

#include "base/memory.h"

#include <math.h>

/* Beside the longest component, another is a network of its own if it has more than half that
 * length or so many nodes, which is a small town: an island, or a second city in the file. */
enum { NODES_OF_A_TOWN = 1000 };

#define NO_COMPONENT UINT32_MAX

typedef struct components {
    const wf_map *graph;
    size_t node_count;
    size_t edge_count;

    uint32_t *first; /* of each node's arcs, and one more */
    wf_node *heads;

    uint32_t *next_arc;
    uint32_t *order; /* in which the search came to each node, from 1 */
    uint32_t *low;   /* the least order that it is known to lead back to */
    wf_node *path;
    wf_node *waiting; /* the nodes that have been seen, and have no component yet */
    size_t waiting_count;
    uint32_t seen;

    wf_node *of; /* each node's component, which goes by one of its nodes */
    uint32_t *sizes;
    double *lengths;
} components;

static bool is_open(const components *work, size_t edge) {
    return wf_graph_own_cost(work->graph, edge) < INFINITY;
}

static void list_arcs(components *work, bool both_ways) {
    uint32_t *first = work->first;
    for (size_t node = 0; node <= work->node_count; node++) {
        first[node] = 0;
    }
    for (size_t i = 0; i < work->edge_count; i++) {
        wf_edge edge = wf_graph_edge(work->graph, i);
        first[edge.from] += is_open(work, i);
        first[edge.to] += is_open(work, i) && (both_ways || !edge.one_way);
    }
    for (size_t node = 0; node < work->node_count; node++) {
        first[node + 1] += first[node];
    }
    for (size_t i = 0; i < work->edge_count; i++) {
        wf_edge edge = wf_graph_edge(work->graph, i);
        if (is_open(work, i)) {
            work->heads[--first[edge.from]] = edge.to;
        }
        if (is_open(work, i) && (both_ways || !edge.one_way)) {
            work->heads[--first[edge.to]] = edge.from;
        }
    }
}

static void enter(components *work, wf_node node) {
    work->order[node] = work->low[node] = ++work->seen;
    work->next_arc[node] = work->first[node];
    work->waiting[work->waiting_count++] = node;
}

static void close_component(components *work, wf_node root) {
    while (work->of[root] == NO_COMPONENT) {
        work->of[work->waiting[--work->waiting_count]] = root;
        work->sizes[root]++;
    }
}

static void lower(components *work, wf_node node, wf_node head) {
    if (work->of[head] == NO_COMPONENT && work->low[head] < work->low[node]) {
        work->low[node] = work->low[head];
    }
}

static void search_from(components *work, wf_node root) {
    size_t depth = 0;
    enter(work, root);
    work->path[depth++] = root;
    while (depth > 0) {
        wf_node node = work->path[depth - 1];
        if (work->next_arc[node] == work->first[node + 1]) {
            depth--;
            if (work->low[node] == work->order[node]) {
                close_component(work, node);
            } else {
                lower(work, work->path[depth - 1], node);
            }
            continue;
        }
        wf_node head = work->heads[work->next_arc[node]++];
        if (work->order[head]) {
            lower(work, node, head);
        } else {
            enter(work, head);
            work->path[depth++] = head;
        }
    }
}

static void find_components(components *work, bool both_ways) {
    list_arcs(work, both_ways);
    work->seen = 0;
    for (wf_node node = 0; node < work->node_count; node++) {
        work->order[node] = work->sizes[node] = 0;
        work->of[node] = NO_COMPONENT;
        work->lengths[node] = 0;
    }
    for (wf_node node = 0; node < work->node_count; node++) {
        if (!work->order[node]) {
            search_from(work, node);
        }
    }
}

/* Says whether most of the graph's length lies within components, and not between them. */
static bool mark_networks(components *work, bool *usable) {
    const wf_position *at = wf_graph_positions(work->graph);
    bool lonlat = wf_map_describe(work->graph).lonlat;
    double longest = 0;
    double balance = 0;
    for (size_t i = 0; i < work->edge_count; i++) {
        wf_edge edge = wf_graph_edge(work->graph, i);
        double length =
            is_open(work, i) ? wf_straight_length(at[edge.from], at[edge.to], lonlat) : 0;
        length *= edge.one_way ? 1 : 2; /* as for a street that has an edge each way */
        usable[i] = is_open(work, i) && work->of[edge.from] == work->of[edge.to];
        work->lengths[work->of[edge.from]] += usable[i] ? length : 0;
        longest = fmax(longest, work->lengths[work->of[edge.from]]);
        balance += usable[i] ? length : -length;
    }
    for (size_t i = 0; i < work->edge_count; i++) {
        wf_node component = work->of[wf_graph_edge(work->graph, i).from];
        usable[i] &= work->lengths[component] == longest ||
                     work->lengths[component] > longest / 2 ||
                     work->sizes[component] >= NODES_OF_A_TOWN;
    }
    return balance > 0;
}

bool wf_find_usable_edges(const wf_map *graph, bool *usable) {
    wf_map_info info = wf_map_describe(graph);
    components work = {graph, info.node_count, info.edge_count, .first = NULL};
    uint32_t **lists[] = {&work.first, &work.next_arc, &work.order, &work.low,
                          &work.path,  &work.waiting,  &work.of,    &work.sizes};
    enum { LISTS = sizeof lists / sizeof *lists };
    uint32_t *memory = wf_allocate(info.node_count + 1, LISTS * sizeof *memory);
    work.heads = wf_allocate(info.edge_count, 2 * sizeof *work.heads);
    work.lengths = wf_allocate(info.node_count, sizeof *work.lengths);
    bool ready = memory && work.heads && work.lengths;
    if (ready) {
        for (size_t i = 0; i < LISTS; i++) {
            *lists[i] = memory + i * (info.node_count + 1);
        }
        find_components(&work, false);
        /* Where there is seldom a way back, as on rivers, only what is cut off is stranded. */
        if (!mark_networks(&work, usable)) {
            find_components(&work, true);
            (void)mark_networks(&work, usable);
        }
    }
    wf_free(memory);
    wf_free(work.heads);
    wf_free(work.lengths);
    return ready;
}
