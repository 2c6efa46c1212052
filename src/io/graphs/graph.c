/* Drafts of graphs, and files of nodes. */
#include "io/graphs/graph.h"

#include "base/memory.h"

#include <math.h>

/* Nodes that no edge touches take memory but no room in a file, so their number is limited. */
enum { MOST_LONE_NODES = 1000000 };

wf_status wf_add_edge(wf_draft *draft, wf_edge edge, wf_error *error) {
    if (!wf_reserve(draft->edges, draft->edge_capacity, draft->edge_count + 1)) {
        return wf_no_memory(error);
    }
    draft->edges[draft->edge_count++] = edge;
    return WF_OK;
}

wf_status wf_add_numbered_edge(wf_loading *loading, wf_draft *draft, char **words, size_t least,
                               size_t most) {
    size_t ends[2];
    for (int i = 0; i < 2; i++) {
        if (!wf_parse_count(words[i], most, &ends[i]) || ends[i] < least) {
            return wf_bad_line(&loading->source, loading->error, "%s is no node from %zu to %zu",
                               wf_quoted(words[i]).text, least, most);
        }
    }
    wf_edge edge = {(wf_node)ends[0], (wf_node)ends[1], 0, false};
    if (!wf_parse_finite(words[2], &edge.cost) || edge.cost < 0) {
        return wf_bad_line(&loading->source, loading->error,
                           "the edge from %zu to %zu has the cost %s, which is %s", ends[0],
                           ends[1], wf_quoted(words[2]).text,
                           edge.cost < 0 ? "negative" : "not a finite number");
    }
    return wf_add_edge(draft, edge, loading->error);
}

wf_status wf_check_counts(const wf_draft *draft, size_t edge_count, wf_error *error) {
    if (draft->edge_count != edge_count) {
        return wf_fail(error, WF_INVALID, "the header promises %zu edges, but the file holds %zu",
                       edge_count, draft->edge_count);
    }
    if (draft->node_count > 2 * edge_count + MOST_LONE_NODES) {
        return wf_fail(error, WF_TOO_LARGE,
                       "%zu nodes for %zu edges is past the limit of %d nodes without an edge",
                       draft->node_count, edge_count, MOST_LONE_NODES);
    }
    return WF_OK;
}

static void note_directions(wf_dataset *dataset, const wf_draft *draft) {
    size_t one_way = 0;
    for (size_t i = 0; i < draft->edge_count; i++) {
        one_way += draft->edges[i].one_way;
    }
    dataset->directed = one_way > 0;
    if (one_way && one_way < draft->edge_count) {
        wf_note_reading(dataset, "%zu of %zu edges are one-way", one_way, draft->edge_count);
    } else {
        wf_note_reading(dataset, "edges are %s-way", one_way ? "one" : "two");
    }
}

wf_status wf_finish_graph(wf_loading *loading, wf_draft *draft, wf_status status) {
    if (!status && !draft->node_count) {
        status = wf_fail(loading->error, WF_INVALID, "holds no edges");
    }
    if (!status) {
        wf_source_close(&loading->source);
        note_directions(loading->dataset, draft);
        wf_nodes nodes = {draft->node_count, draft->positions, draft->lonlat};
        status = wf_graph_create(&nodes, draft->edges, draft->edge_count, &loading->dataset->map,
                                 loading->error);
    }
    free(draft->edges);
    free(draft->positions);
    return status;
}

wf_status wf_read_nodes(wf_loading *loading, const char *usual, wf_node_reader *read,
                        wf_draft *draft) {
    const char *path = loading->dataset->options.nodes;
    if (!path && !(usual && wf_is_file(usual))) {
        return WF_OK;
    }
    path = path ? path : usual;
    wf_note(loading->dataset, "nodes from", "%s", path);
    wf_source source;
    wf_status status = wf_open_input(loading->dataset, path, &source, loading->error);
    status = status ? status : read(loading, &source, draft);
    wf_source_close(&source);
    return wf_name_file(status, path, loading->error);
}

wf_status wf_read_node_table(wf_loading *loading, wf_source *source, wf_draft *draft) {
    wf_dataset *dataset = loading->dataset;
    wf_spots spots = {0};
    wf_status status = wf_read_spots(source, NULL, &spots, loading->error);
    const wf_texts *ids = spots.nodes.count ? &spots.nodes : &spots.ids;
    for (size_t i = 0; !status && i < ids->count; i++) {
        status = wf_add_id(&dataset->ids, wf_texts_get(ids, i), loading->error);
        wf_name_spot(status, &spots, i, loading->error);
    }
    draft->node_count = spots.count;
    draft->positions = spots.positions;
    draft->lonlat = spots.coords == WF_COORDS_LONLAT ||
                    (!spots.crs && dataset->options.coords == WF_COORDS_LONLAT);
    if (!status && spots.crs && !draft->lonlat) {
        status = wf_dataset_set_crs(dataset, spots.crs, loading->error);
    }
    spots.positions = NULL;
    if (source == &loading->source) {
        dataset->weights = spots.weights;
        spots.weights = NULL;
        wf_note_reading(dataset, "%s", spots.remark.text);
    }
    wf_spots_free(&spots);
    return status;
}
