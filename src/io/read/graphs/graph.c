/* Gathering a graph's edges, and making the map of them. */
#include "io/read/graphs/graph.h"

#include "base/memory.h"
#include "io/frame.h"
#include "io/streets/streets.h"

#include <math.h>
#include <string.h>

/* Nodes that no edge touches take memory but no room in a file, so their number is limited. */
enum { MOST_LONE_NODES = 1000000 };

wf_status wf_add_edge(wf_graph_builder *builder, wf_edge edge, wf_error *error) {
    if (!wf_reserve(builder->edges, builder->edge_capacity, builder->edge_count + 1)) {
        return wf_no_memory(error);
    }
    builder->edges[builder->edge_count++] = edge;
    return WF_OK;
}

wf_status wf_name_edge(wf_graph_builder *builder, const char *id, wf_error *error) {
    assert(builder->edge_ids.count + 1 == builder->edge_count);
    return wf_texts_add(&builder->edge_ids, id) ? WF_OK : wf_no_memory(error);
}

/* printf would take as long as reading the row does. */
static bool add_number(wf_texts *texts, size_t number) {
    char digits[24] = "";
    char *first = digits + sizeof digits - 1;
    for (; number; number /= 10) {
        *--first = (char)('0' + number % 10);
    }
    return wf_texts_add(texts, first);
}

wf_status wf_name_edge_by_row(wf_graph_builder *builder, const char *id, size_t row,
                              wf_error *error) {
    wf_texts *ids = &builder->edge_ids;
    if (!ids->count) {
        size_t number = row;
        bool is_number = !id || (*id != '0' && wf_parse_count(id, WF_MAX_NODES, &number));
        if (is_number && number == builder->edge_count) {
            return WF_OK;
        }
    }
    while (ids->count + 1 < builder->edge_count) {
        if (!add_number(ids, ids->count + 1)) {
            return wf_no_memory(error);
        }
    }
    if (id) {
        return wf_name_edge(builder, id, error);
    }
    return add_number(ids, row) ? WF_OK : wf_no_memory(error);
}

wf_status wf_shape_edge(wf_graph_builder *builder, const wf_position *bends, size_t count,
                        wf_error *error) {
    size_t edge = builder->edge_count - 1;
    size_t first = edge ? builder->first_bend[edge] : 0;
    if (!wf_reserve(builder->first_bend, builder->first_bend_capacity, edge + 2) ||
        !wf_reserve(builder->bends, builder->bend_capacity, first + count + 1)) {
        return wf_no_memory(error);
    }
    builder->first_bend[edge] = first;
    builder->first_bend[edge + 1] = first + count;
    if (count) {
        memcpy(builder->bends + first, bends, count * sizeof *bends);
    }
    return WF_OK;
}

wf_status wf_add_numbered_edge(wf_loading *loading, wf_graph_builder *builder, char **words,
                               size_t least, size_t most) {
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
    return wf_add_edge(builder, edge, loading->error);
}

void wf_consider_degrees(const wf_load_options *options, wf_graph_builder *builder) {
    builder->may_be_lonlat = !builder->lonlat && !options->planar;
    for (size_t i = 0; builder->may_be_lonlat && i < builder->node_count; i++) {
        builder->may_be_lonlat = wf_may_be_degrees(builder->positions[i]);
    }
}

/* A road is seldom three times as long as the straight line, and never much shorter. On a plane
 * the ratio is near 1e-5, so these limits need no care, and a sample of the edges is enough. */
void wf_compare_length(wf_graph_builder *builder, wf_edge edge, double length) {
    enum { SAMPLE = 1000 };
    if (builder->measured < SAMPLE) {
        double metres =
            wf_straight_length(builder->positions[edge.from], builder->positions[edge.to], true);
        builder->measured += metres > 0;
        builder->in_metres += metres > 0 && length >= 0.8 * metres && length <= 3 * metres;
    }
}

void wf_take_as_degrees(wf_dataset *dataset, wf_graph_builder *builder) {
    builder->lonlat = true;
    builder->may_be_lonlat = false;
    wf_note_reading(dataset, "x and y are longitude and latitude (if not, say --planar)");
}

wf_status wf_check_counts(const wf_graph_builder *builder, size_t edge_count, wf_error *error) {
    if (builder->edge_count != edge_count) {
        return wf_fail(error, WF_INVALID, "the header promises %zu edges, but the file holds %zu",
                       edge_count, builder->edge_count);
    }
    if (builder->node_count > 2 * edge_count + MOST_LONE_NODES) {
        return wf_fail(error, WF_TOO_LARGE,
                       "%zu nodes for %zu edges is past the limit of %d nodes without an edge",
                       builder->node_count, edge_count, MOST_LONE_NODES);
    }
    return WF_OK;
}

static void note_directions(wf_dataset *dataset, const wf_graph_builder *builder) {
    size_t one_way = 0;
    for (size_t i = 0; i < builder->edge_count; i++) {
        one_way += builder->edges[i].one_way;
    }
    dataset->directed = one_way > 0;
    if (one_way && one_way < builder->edge_count) {
        wf_note_reading(dataset, "%zu of %zu edges are one-way", one_way, builder->edge_count);
    } else {
        wf_note_reading(dataset, "edges are %s-way", one_way ? "one" : "two");
    }
}

wf_status wf_finish_graph(wf_loading *loading, wf_graph_builder *builder, wf_status status) {
    if (!status && !builder->node_count) {
        status = wf_fail(loading->error, WF_INVALID, "holds no edges");
    }
    if (!status) {
        wf_source_close(&loading->source);
        note_directions(loading->dataset, builder);
        if (builder->may_be_lonlat && 2 * builder->in_metres > builder->measured) {
            wf_take_as_degrees(loading->dataset, builder);
        }
        wf_nodes nodes = {builder->node_count, builder->positions, builder->lonlat};
        status = wf_graph_create(&nodes, builder->edges, builder->edge_count,
                                 &loading->dataset->map, loading->error);
    }
    wf_free(builder->edges);
    loading->dataset->edge_ids = builder->edge_ids;
    if (!status && builder->first_bend) {
        wf_edge_details details = {NULL, true, builder->first_bend, builder->bends,
                                   builder->underground};
        status = wf_make_streets(loading->dataset, &details, loading->error);
    }
    wf_free(builder->first_bend);
    wf_free(builder->bends);
    wf_free(builder->underground);
    wf_free(builder->positions);
    return status;
}
