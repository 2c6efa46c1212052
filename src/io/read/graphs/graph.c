/* Drafts of graphs, and files of nodes. */
#include "io/read/graphs/graph.h"

#include "base/memory.h"
#include "io/frame.h"
#include "io/read/ground.h"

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

void wf_doubt_plane(const wf_load_options *options, wf_draft *draft) {
    draft->may_be_lonlat = !draft->lonlat && !options->planar;
    for (size_t i = 0; draft->may_be_lonlat && i < draft->node_count; i++) {
        draft->may_be_lonlat = wf_may_be_degrees(draft->positions[i]);
    }
}

/* A road is seldom three times as long as the straight line, and never much shorter. On a plane
 * the ratio is near 1e-5, so these limits need no care, and a sample of the edges is enough. */
void wf_compare_length(wf_draft *draft, wf_edge edge, double length) {
    enum { SAMPLE = 1000 };
    if (draft->measured < SAMPLE) {
        double metres =
            wf_straight_length(draft->positions[edge.from], draft->positions[edge.to], true);
        draft->measured += metres > 0;
        draft->in_metres += metres > 0 && length >= 0.8 * metres && length <= 3 * metres;
    }
}

static void take_as_degrees(wf_dataset *dataset, wf_draft *draft) {
    draft->lonlat = true;
    draft->may_be_lonlat = false;
    wf_note_reading(dataset, "x and y are longitude and latitude (if not, say --planar)");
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
        if (draft->may_be_lonlat && 2 * draft->in_metres > draft->measured) {
            take_as_degrees(loading->dataset, draft);
        }
        wf_nodes nodes = {draft->node_count, draft->positions, draft->lonlat};
        status = wf_graph_create(&nodes, draft->edges, draft->edge_count, &loading->dataset->map,
                                 loading->error);
    }
    wf_free(draft->edges);
    wf_free(draft->positions);
    return status;
}

wf_status wf_read_nodes(wf_loading *loading, const char *usual, wf_node_reader *reader,
                        wf_draft *draft) {
    const char *path = loading->dataset->options.nodes;
    if (!path && !(usual && wf_is_file(usual))) {
        return loading->dataset->options.planar
                   ? wf_fail(loading->error, WF_INVALID, "--planar needs --nodes")
                   : WF_OK;
    }
    path = path ? path : usual;
    wf_note(loading->dataset, "nodes from", "%s", path);
    wf_source source;
    wf_status status = wf_open_input(loading->dataset, path, &source, loading->error);
    status = status ? status : reader(loading, &source, draft);
    wf_source_close(&source);
    return wf_name_file(status, path, loading->error);
}

/* Settles whether the draft's positions are in degrees, and may convert a layer's to them. */
static wf_status settle_system(wf_loading *loading, const wf_point_records *records, bool joined,
                               wf_draft *draft) {
    wf_dataset *dataset = loading->dataset;
    const wf_load_options *options = &dataset->options;
    bool degrees = records->coords == WF_COORDS_LONLAT ||
                   (!records->crs && options->coords == WF_COORDS_LONLAT);
    draft->lonlat = degrees && !options->planar;
    if (!records->crs) {
        wf_doubt_plane(options, draft);
        if (draft->may_be_lonlat && records->from_osm) {
            take_as_degrees(dataset, draft);
        }
        return WF_OK;
    }
    if (!options->planar) {
        wf_status status = wf_settle_positions(loading, records->crs, &records->surface, joined,
                                               draft->positions, draft->node_count, &draft->lonlat);
        if (status || degrees) {
            return status;
        }
    }
    return wf_dataset_set_crs(dataset, records->crs, loading->error);
}

/* Nodes are weighed only if they come to serve as farms, so a doubt about it is kept till then. */
static wf_status keep_weights(wf_loading *loading, const wf_source *source,
                              wf_point_records *records) {
    wf_dataset *dataset = loading->dataset;
    dataset->weights = records->weights;
    records->weights = NULL;
    if (source == &loading->source) {
        wf_note_reading(dataset, "%s", records->remark.text);
    }
    if (!*records->doubt.text) {
        return WF_OK;
    }
    wf_name_file(WF_INVALID, source->path, &records->doubt);
    dataset->weights_doubt = wf_copy_text(records->doubt.text);
    return dataset->weights_doubt ? WF_OK : wf_no_memory(loading->error);
}

wf_status wf_read_node_table(wf_loading *loading, wf_source *source, wf_draft *draft) {
    wf_dataset *dataset = loading->dataset;
    bool joined = source == &loading->source;
    wf_point_records records = {0};
    wf_status status =
        wf_read_point_records(dataset, source, WF_RECORDS_NODES, &records, loading->error);
    const wf_texts *ids = records.nodes.count ? &records.nodes : &records.ids;
    for (size_t i = 0; !status && i < ids->count; i++) {
        status = wf_add_id(&dataset->ids, wf_texts_get(ids, i), loading->error);
        if (wf_name_record(status, &records, i, loading->error) == WF_INVALID) {
            wf_explain_more(loading->error, "; --column %s=NAME takes them from another column",
                            records.nodes.count ? "node" : "id");
        }
    }
    draft->node_count = records.count;
    draft->positions = records.positions;
    records.positions = NULL;
    wf_note(dataset, joined ? "columns" : "nodes' columns", "%s", records.columns.text);
    status = status ? status : settle_system(loading, &records, joined, draft);
    status = status ? status : keep_weights(loading, source, &records);
    wf_point_records_free(&records);
    return status;
}
