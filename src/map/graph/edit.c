/* Edits of a graph, each of which comes down to giving single items, nodes or edges, a new price.
 */
#include "map/edit.h"

#include "base/error.h"
#include "map/graph/stops.h"

static wf_price item_price(const wf_graph *graph, size_t item, bool is_edge) {
    return is_edge ? wf_whole_price(graph, item) : graph->nodes[item];
}

static void put_item(wf_map *map, size_t item, bool is_edge, wf_price price) {
    wf_graph *graph = &map->graph;
    bool cheaper = wf_price_now(price) < wf_price_now(item_price(graph, item, is_edge));
    if (!is_edge) {
        wf_graph_put_node(map, (wf_node)item, price);
        wf_journal_add(&map->journal,
                       (wf_change){.cheaper = cheaper, .a = (wf_node)item, .b = WF_NO_NODE});
        return;
    }
    if (graph->wholes) {
        graph->wholes->edges[item].cost = price.cost;
    }
    for (size_t i = wf_first_piece(graph, item); i < wf_first_piece(graph, item + 1); i++) {
        wf_graph_put_edge(map, i,
                          (wf_price){wf_piece_cost(graph->wholes, i, price.cost), price.blocked});
        const wf_edge *piece = &graph->edges[i];
        wf_journal_add(&map->journal,
                       (wf_change){.cheaper = cheaper, .a = piece->from, .b = piece->to});
    }
}

bool wf_admit_item(wf_map *map, size_t item, bool is_edge, double cost) {
    const wf_graph *graph = &map->graph;
    if (!is_edge) {
        return wf_graph_admit(map, cost, true);
    }
    bool admitted = true;
    for (size_t i = wf_first_piece(graph, item); i < wf_first_piece(graph, item + 1); i++) {
        admitted = admitted && wf_graph_admit(map, wf_piece_cost(graph->wholes, i, cost), false);
    }
    return admitted;
}

static bool edit_item(wf_map *map, size_t item, bool is_edge, wf_edit edit) {
    wf_price old = item_price(&map->graph, item, is_edge);
    wf_price price = wf_price_after(old, edit);
    if (wf_same_price(old, price)) {
        return true;
    }
    wf_record record = {old.cost, (uint32_t)item, is_edge, old.blocked};
    if (!wf_admit_item(map, item, is_edge, price.cost) || !wf_history_add(&map->history, record)) {
        return false;
    }
    put_item(map, item, is_edge, price);
    return true;
}

/* Whether an edge comes to b, past any stops, when it is followed from the end `a` of a piece. */
static bool leads(const wf_graph *graph, size_t piece, wf_node a, wf_node b) {
    size_t whole = wf_whole_of(graph, piece);
    const wf_edge *pieces = graph->edges;
    bool onward = pieces[piece].from == a;
    bool back = pieces[piece].to == a && !pieces[piece].one_way;
    for (size_t i = wf_first_piece(graph, whole); i < wf_first_piece(graph, whole + 1); i++) {
        if ((onward && i >= piece && pieces[i].to == b) ||
            (back && i <= piece && pieces[i].from == b)) {
            return true;
        }
    }
    return false;
}

static wf_status edit_edges(wf_map *map, wf_node a, wf_node b, wf_edit edit, wf_error *error) {
    if (wf_map_is_complete(map)) {
        size_t edge = wf_points_edge(map, a, b);
        bool done = edge != SIZE_MAX && edit_item(map, edge, true, edit);
        return done ? WF_OK : wf_no_memory(error);
    }
    const wf_adjacency *out = &map->graph.sides[0];
    bool found = false;
    for (uint32_t i = out->first[a]; i < out->first[a + 1]; i++) {
        size_t piece = out->arcs[i].edge;
        if (leads(&map->graph, piece, a, b)) {
            found = true;
            if (!edit_item(map, wf_whole_of(&map->graph, piece), true, edit)) {
                return wf_no_memory(error);
            }
        }
    }
    return found ? WF_OK
                 : wf_fail(error, WF_INVALID, "no edge leads from the first node to the second");
}

wf_status wf_edit_graph(wf_map *map, wf_node a, wf_node b, wf_edit edit, wf_error *error) {
    if (b != WF_NO_NODE) {
        return edit_edges(map, a, b, edit, error);
    }
    return edit_item(map, a, false, edit) ? WF_OK : wf_no_memory(error);
}

wf_status wf_graph_block_edge(wf_map *graph, size_t edge, wf_error *error) {
    wf_status status = wf_begin_edit(graph, error);
    if (status != WF_OK) {
        return status;
    }
    if (wf_map_grid(graph) || edge >= wf_whole_count(&graph->graph)) {
        return wf_fail(error, WF_INVALID, "the map has no edge %zu", edge);
    }
    bool done = edit_item(graph, edge, true, (wf_edit){WF_BLOCK, 0});
    return wf_end_edit(graph, done ? WF_OK : wf_no_memory(error));
}

wf_status wf_assign_graph(wf_map *map, const wf_map *other, wf_error *error) {
    if (wf_map_is_complete(map)) {
        return wf_fail(error, WF_UNSUPPORTED, "a point set cannot be replaced by another");
    }
    const wf_graph *ours = &map->graph;
    const wf_graph *theirs = &other->graph;
    size_t count = wf_whole_count(ours);
    bool alike = wf_first_stop(map) == wf_first_stop(other) && count == wf_whole_count(theirs);
    for (size_t i = 0; alike && i < count; i++) {
        const wf_edge *a = wf_whole(ours, i);
        const wf_edge *b = wf_whole(theirs, i);
        alike = a->from == b->from && a->to == b->to && a->one_way == b->one_way;
    }
    if (!alike) {
        return wf_fail(error, WF_INVALID,
                       "the new graph must have the same nodes and edges, in the same order");
    }
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        done = edit_item(map, i, true,
                         (wf_edit){WF_SET_COST, wf_price_now(wf_whole_price(theirs, i))});
    }
    for (size_t i = 0; done && i < map->node_count; i++) {
        double toll = i < wf_first_stop(map) ? wf_price_now(theirs->nodes[i]) : 0;
        done = edit_item(map, i, false, (wf_edit){WF_SET_COST, toll});
    }
    return done ? WF_OK : wf_no_memory(error);
}

void wf_restore_item(wf_map *map, wf_record record) {
    put_item(map, record.item, record.is_edge, (wf_price){record.cost, record.blocked});
}
