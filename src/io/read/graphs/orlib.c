/* OR-Library p-median instances: "nodes edges p", then two-way edges. */
#include "io/read/graphs/graph.h"

#include "base/memory.h"

#include <assert.h>
#include <string.h>

enum { NODES, EDGES, BARNS };

/* Up to this many rows of three numbers are more likely a narrow grid. */
enum { MOST_GRID_ROWS = 8 };

static bool parse_header(const wf_source *source, size_t *counts) {
    const char *text = wf_first_text(source);
    char line[128] = "";
    size_t length = strcspn(text, "\n");
    memcpy(line, text, length < sizeof line ? length : 0);
    char *words[3];
    return wf_split_words(line, words, 3) == 3 &&
           wf_parse_count(words[0], WF_MAX_NODES, &counts[NODES]) &&
           wf_parse_count(words[1], WF_MAX_NODES, &counts[EDGES]) &&
           wf_parse_count(words[2], counts[NODES], &counts[BARNS]) && counts[BARNS];
}

bool wf_is_orlib(const wf_loading *loading) {
    const wf_source *source = &loading->source;
    size_t counts[3];
    return source->filled_lines > MOST_GRID_ROWS && parse_header(source, counts) &&
           counts[EDGES] >= MOST_GRID_ROWS && counts[EDGES] + 1 >= counts[NODES];
}

/* Of the edges between two nodes the last counts. Each node lists its edges, latest first. */
static wf_status keep_last_edges(wf_graph_builder *builder, wf_error *error) {
    uint32_t *heads = wf_calloc(2 * (builder->node_count + 1) + builder->edge_count, sizeof *heads);
    if (!heads) {
        return wf_no_memory(error);
    }
    uint32_t *met_by = heads + builder->node_count + 1;
    uint32_t *next = met_by + builder->node_count + 1;
    for (uint32_t i = 0; i < builder->edge_count; i++) {
        wf_edge *edge = &builder->edges[i];
        if (edge->from > edge->to) {
            *edge = (wf_edge){edge->to, edge->from, edge->cost, false};
        }
        next[i] = heads[edge->from];
        heads[edge->from] = i + 1;
    }
    for (wf_node node = 1; node <= builder->node_count; node++) {
        for (uint32_t at = heads[node]; at; at = next[at - 1]) {
            assert(at <= builder->edge_count);
            wf_edge *edge = &builder->edges[at - 1];
            edge->from = met_by[edge->to] == node ? WF_NO_NODE : node;
            met_by[edge->to] = node;
        }
    }
    wf_free(heads);
    size_t rows = builder->edge_count;
    builder->edge_count = 0;
    for (size_t i = 0; i < rows; i++) {
        wf_edge edge = builder->edges[i];
        if (edge.from != WF_NO_NODE) {
            builder->edges[builder->edge_count++] =
                (wf_edge){edge.from - 1, edge.to - 1, edge.cost, false};
            WF_TRY(wf_name_edge_by_row(builder, NULL, i + 1, error));
        }
    }
    return WF_OK;
}

static wf_status read_edges(wf_loading *loading, size_t promised, wf_graph_builder *builder) {
    wf_source *source = &loading->source;
    for (char *line; (line = wf_next_line(source));) {
        char *words[3];
        if (wf_split_words(line, words, 3) != 3) {
            return wf_bad_line(source, loading->error, "expected two nodes and a cost");
        }
        WF_TRY(wf_add_numbered_edge(loading, builder, words, 1, builder->node_count));
    }
    WF_TRY(wf_check_counts(builder, promised, loading->error));
    return keep_last_edges(builder, loading->error);
}

wf_status wf_read_orlib(wf_loading *loading) {
    wf_source *source = &loading->source;
    size_t counts[3];
    bool sound = parse_header(source, counts);
    wf_next_line(source);
    if (!sound) {
        return wf_bad_line(source, loading->error,
                           "expected the numbers of nodes, edges and barns");
    }
    wf_graph_builder builder = {.node_count = counts[NODES]};
    wf_status status = read_edges(loading, counts[EDGES], &builder);
    loading->dataset->first_id = 1;
    loading->dataset->barns = counts[BARNS];
    wf_note(loading->dataset, "barns", "%zu", counts[BARNS]);
    return wf_finish_graph(loading, &builder, status);
}
