/* Cutting a graph's edges at stops, and the pieces that routes then take. */
#include "map/graph/stops.h"

#include "base/error.h"
#include "base/memory.h"
#include "map/edit.h"

void wf_wholes_free(wf_wholes *wholes) {
    if (wholes) {
        wf_free(wholes->edges);
        wf_free(wholes->first_piece);
        wf_free(wholes->of_piece);
        wf_free(wholes->ends);
        wf_free(wholes);
    }
}

/* ---- Pieces ---- */

static double begin_of(const wf_wholes *wholes, size_t piece) {
    bool is_first = !wholes || wholes->first_piece[wholes->of_piece[piece]] == piece;
    return is_first ? 0 : wholes->ends[piece - 1];
}

static double end_of(const wf_wholes *wholes, size_t piece) {
    return wholes ? wholes->ends[piece] : 1;
}

double wf_piece_cost(const wf_wholes *wholes, size_t piece, double cost) {
    double share = end_of(wholes, piece) - begin_of(wholes, piece);
    return cost > 0 ? wf_max(cost * share, WF_MIN_COST) : 0;
}

static wf_piece describe_piece(const wf_graph *graph, size_t piece) {
    return (wf_piece){.edge = wf_whole_of(graph, piece),
                      .from = graph->edges[piece].from,
                      .to = graph->edges[piece].to,
                      .begin = begin_of(graph->wholes, piece),
                      .end = end_of(graph->wholes, piece),
                      .cost = wf_price_now(wf_edge_price(graph, piece))};
}

static const wf_piece no_piece = {SIZE_MAX, WF_NO_NODE, WF_NO_NODE, 0, 1, INFINITY};

size_t wf_graph_piece_count(const wf_map *graph, size_t edge) {
    if (wf_map_grid(graph) || edge >= wf_whole_count(&graph->graph)) {
        return 0;
    }
    return wf_first_piece(&graph->graph, edge + 1) - wf_first_piece(&graph->graph, edge);
}

wf_piece wf_graph_piece(const wf_map *graph, size_t edge, size_t index) {
    if (index >= wf_graph_piece_count(graph, edge)) {
        return no_piece;
    }
    return describe_piece(&graph->graph, wf_first_piece(&graph->graph, edge) + index);
}

wf_piece wf_graph_step(const wf_map *graph, wf_node from, wf_node to) {
    wf_piece best = no_piece;
    if (!wf_map_has_adjacency(graph) || from >= graph->node_count) {
        return best;
    }
    const wf_adjacency *out = &graph->graph.sides[0];
    for (uint32_t i = out->first[from]; i < out->first[from + 1]; i++) {
        if (out->arcs[i].head == to) {
            wf_piece piece = describe_piece(&graph->graph, out->arcs[i].edge);
            best = best.edge == SIZE_MAX || piece.cost < best.cost ? piece : best;
        }
    }
    if (best.edge != SIZE_MAX && best.from != from) {
        return (wf_piece){best.edge, from, to, best.end, best.begin, best.cost};
    }
    return best;
}

/* ---- Cutting ---- */

typedef struct cutting {
    const wf_map *old;
    wf_edge_cut *cuts; /* in order, and then one past every edge */
    wf_position *positions;
    wf_wholes *wholes;
    wf_edge *pieces;
    size_t piece_count;
} cutting;

static int by_place(const void *first, const void *second) {
    const wf_edge_cut *a = first;
    const wf_edge_cut *b = second;
    if (a->edge != b->edge) {
        return a->edge < b->edge ? -1 : 1;
    }
    return (a->share > b->share) - (a->share < b->share);
}

static bool allocate_wholes(cutting *work, size_t pieces) {
    size_t count = wf_whole_count(&work->old->graph);
    work->pieces = wf_allocate(pieces, sizeof *work->pieces);
    wf_wholes *wholes = work->wholes = wf_calloc(1, sizeof *wholes);
    if (!wholes) {
        return false;
    }
    *wholes = (wf_wholes){.count = count,
                          .first_stop = wf_first_stop(work->old),
                          .edges = wf_allocate(count, sizeof *wholes->edges),
                          .first_piece = wf_allocate_zeroed(count + 1, sizeof *wholes->first_piece),
                          .of_piece = wf_allocate(pieces, sizeof *wholes->of_piece),
                          .ends = wf_allocate(pieces, sizeof *wholes->ends)};
    return work->pieces && wholes->edges && wholes->first_piece && wholes->of_piece && wholes->ends;
}

/* False if the piece would be empty. */
static bool add_piece(cutting *work, size_t whole, wf_node to, double end) {
    wf_wholes *wholes = work->wholes;
    size_t piece = work->piece_count++;
    wf_edge edge = wholes->edges[whole];
    wholes->of_piece[piece] = (uint32_t)whole;
    wholes->ends[piece] = end;
    wf_node from = piece == wholes->first_piece[whole] ? edge.from : work->pieces[piece - 1].to;
    work->pieces[piece] =
        (wf_edge){from, to, wf_piece_cost(wholes, piece, edge.cost), edge.one_way};
    return end > begin_of(wholes, piece);
}

static bool merge_cuts(cutting *work) {
    const wf_graph *old = &work->old->graph;
    const wf_edge_cut *cut = work->cuts;
    bool distinct = true;
    for (size_t whole = 0; whole < work->wholes->count; whole++) {
        work->wholes->edges[whole] = *wf_whole(old, whole);
        for (size_t i = wf_first_piece(old, whole); i < wf_first_piece(old, whole + 1); i++) {
            double end = end_of(old->wholes, i);
            for (; cut->edge == whole && cut->share < end; cut++) {
                wf_node stop = (wf_node)(work->old->node_count + cut->stop);
                distinct &= add_piece(work, whole, stop, cut->share);
            }
            distinct &= add_piece(work, whole, old->edges[i].to, end);
        }
        work->wholes->first_piece[whole + 1] = (uint32_t)work->piece_count;
    }
    return distinct;
}

static bool copy_edits(const wf_map *old, wf_map *map) {
    wf_graph *graph = &map->graph;
    for (wf_node node = 0; node < old->node_count; node++) {
        wf_price price = old->graph.nodes[node];
        if (price.cost > 0 || price.blocked) {
            if (!wf_graph_admit(map, price.cost, true)) {
                return false;
            }
            wf_graph_put_node(map, node, price);
        }
    }
    for (size_t piece = 0; piece < graph->edge_count; piece++) {
        if (wf_whole_price(&old->graph, wf_whole_of(graph, piece)).blocked) {
            wf_graph_put_edge(map, piece, (wf_price){graph->edges[piece].cost, true});
        }
    }
    return true;
}

/* Undo puts back a range of costs with each batch. Those of the old graph know nothing of the new
 * pieces, so all get one that holds whatever can be put back. */
static bool copy_history(const wf_map *old, wf_map *map) {
    wf_history *history = &map->history;
    *history = old->history;
    history->capacity = history->count;
    history->records = wf_allocate(history->count, sizeof *history->records);
    bool copied = history->records != NULL;
    for (size_t i = 0; copied && i < history->count; i++) {
        wf_record record = history->records[i] = old->history.records[i];
        copied = wf_admit_item(map, record.item, record.is_edge, record.cost);
    }
    for (size_t batch = 0; batch <= history->batches; batch++) {
        history->ranges[batch] = map->graph.range;
    }
    return copied;
}

static wf_status check_cuts(const wf_map *graph, size_t stop_count, const wf_edge_cut *cuts,
                            size_t cut_count, wf_error *error) {
    if (!wf_map_has_adjacency(graph) || !graph->graph.positions) {
        return wf_fail(error, WF_UNSUPPORTED, "stops need a graph whose nodes have positions");
    }
    if (stop_count > WF_MAX_NODES || cut_count > WF_MAX_NODES) {
        return wf_fail(error, WF_TOO_LARGE, "the stops are past the limit of %d", WF_MAX_NODES);
    }
    for (size_t i = 0; i < cut_count; i++) {
        if (cuts[i].edge >= wf_whole_count(&graph->graph) || cuts[i].stop >= stop_count ||
            !(cuts[i].share > 0 && cuts[i].share < 1)) {
            return wf_fail(error, WF_INVALID,
                           "cut %zu needs an edge, a stop, and a share between 0 and 1", i);
        }
    }
    return WF_OK;
}

static wf_status make_copy(cutting *work, size_t node_count, wf_map **copy, wf_error *error) {
    if (!merge_cuts(work)) {
        return wf_fail(error, WF_INVALID, "two cuts of an edge have the same share");
    }
    wf_nodes nodes = {node_count, work->positions, work->old->graph.lonlat};
    wf_status status = wf_graph_create(&nodes, work->pieces, work->piece_count, copy, error);
    if (status != WF_OK) {
        return status;
    }
    (*copy)->graph.wholes = work->wholes;
    (*copy)->graph.cpu = work->old->graph.cpu;
    work->wholes = NULL;
    if (!copy_edits(work->old, *copy) || !copy_history(work->old, *copy)) {
        wf_map_free(*copy);
        *copy = NULL;
        return wf_no_memory(error);
    }
    return WF_OK;
}

wf_status wf_graph_cut(const wf_map *graph, const wf_position *stops, size_t stop_count,
                       const wf_edge_cut *cuts, size_t cut_count, wf_map **copy, wf_error *error) {
    *copy = NULL;
    wf_status status = check_cuts(graph, stop_count, cuts, cut_count, error);
    if (status != WF_OK) {
        return status;
    }
    size_t old_count = graph->node_count;
    cutting work = {.old = graph,
                    .cuts = wf_allocate(cut_count + 1, sizeof *cuts),
                    .positions = wf_allocate(old_count + stop_count, sizeof *stops)};
    if (work.cuts && work.positions &&
        allocate_wholes(&work, graph->graph.edge_count + cut_count)) {
        for (size_t node = 0; node < old_count + stop_count; node++) {
            work.positions[node] =
                node < old_count ? graph->graph.positions[node] : stops[node - old_count];
        }
        for (size_t i = 0; i <= cut_count; i++) {
            work.cuts[i] = i < cut_count ? cuts[i] : (wf_edge_cut){.edge = SIZE_MAX};
        }
        qsort(work.cuts, cut_count, sizeof *cuts, by_place);
        status = make_copy(&work, old_count + stop_count, copy, error);
    } else {
        status = wf_no_memory(error);
    }
    wf_wholes_free(work.wholes);
    wf_free(work.pieces);
    wf_free(work.positions);
    wf_free(work.cuts);
    return status;
}
