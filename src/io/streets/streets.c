/* The ids and shapes of a dataset's edges. */
#include "io/streets/streets.h"

#include "base/memory.h"
#include "io/streets/stranded.h"

void wf_streets_free(wf_streets *streets) {
    if (streets) {
        wf_edge_shapes_release(&streets->shapes);
        wf_street_index_release(&streets->index);
        wf_free(streets->underground);
        wf_free(streets);
    }
}

/* A ring has one node, however large it is. */
static wf_graph_span measure_streets(const wf_edge_shapes *shapes, const wf_map *graph) {
    wf_graph_span span = wf_graph_measure(graph);
    for (size_t edge = 0; edge < shapes->count; edge++) {
        if (shapes->first[edge + 1] - shapes->first[edge] > 2) {
            double length =
                wf_straight_length(wf_point_at_share(shapes, edge, 0),
                                   wf_point_at_share(shapes, edge, 0.5), shapes->lonlat);
            span.longest_edge = fmax(span.longest_edge, length);
        }
    }
    span.diagonal = fmax(span.diagonal, span.longest_edge);
    return span;
}

static wf_status index_streets(wf_streets *streets, const wf_map *graph, const bool *underground,
                               wf_error *error) {
    size_t count = streets->shapes.count;
    streets->underground = wf_allocate(count, sizeof *streets->underground);
    for (size_t edge = 0; streets->underground && edge < count; edge++) {
        streets->underground[edge] = underground && underground[edge];
    }
    bool *usable = wf_allocate(count, sizeof *usable);
    bool done =
        usable && streets->underground && wf_find_usable_edges(graph, usable) &&
        wf_street_index_build(&streets->index, &streets->shapes, usable, streets->underground);
    wf_free(usable);
    streets->span = measure_streets(&streets->shapes, graph);
    return done ? WF_OK : wf_no_memory(error);
}

wf_status wf_make_streets(wf_dataset *dataset, const wf_edge_details *details, wf_error *error) {
    wf_streets *streets = wf_calloc(1, sizeof *streets);
    if (!streets) {
        return wf_no_memory(error);
    }
    wf_status status = wf_edge_shapes_build(&streets->shapes, dataset->map, details->first_bend,
                                            details->bends, error);
    if (!status) {
        status = index_streets(streets, dataset->map, details->underground, error);
    }
    if (status) {
        wf_streets_free(streets);
        return status;
    }
    dataset->streets = streets;
    return WF_OK;
}

wf_status wf_shapes_of_edges(const wf_dataset *dataset, wf_edge_shapes *own,
                             const wf_edge_shapes **shapes, wf_error *error) {
    *shapes = dataset->streets ? &dataset->streets->shapes : own;
    return dataset->streets ? WF_OK : wf_edge_shapes_build(own, dataset->map, NULL, NULL, error);
}

void wf_dataset_list_edges(wf_dataset *dataset) {
    dataset->lists_edges = true;
}

static wf_status check_details(const wf_dataset *dataset, const wf_edge_details *details,
                               wf_error *error) {
    wf_map_info map = wf_map_describe(dataset->map);
    if (map.kind != WF_GRAPH || dataset->streets || dataset->edge_ids.count) {
        return wf_fail(error, WF_INVALID,
                       "only a graph's edges take ids and shapes, and only once");
    }
    if (details->streets ? !wf_graph_positions(dataset->map)
                         : details->first_bend || details->underground) {
        return wf_fail(error, WF_INVALID,
                       "bends and tunnels need streets, and streets the nodes' positions");
    }
    for (size_t edge = 0; edge < map.edge_count; edge++) {
        if (details->first_bend && details->first_bend[edge] > details->first_bend[edge + 1]) {
            return wf_fail(error, WF_INVALID, "the bends of edge %zu end before they begin",
                           edge + 1);
        }
        if (details->ids && !wf_is_utf8(details->ids[edge])) {
            return wf_fail(error, WF_INVALID, "the id of edge %zu is not UTF-8", edge + 1);
        }
    }
    return WF_OK;
}

wf_status wf_dataset_set_edges(wf_dataset *dataset, const wf_edge_details *details,
                               wf_error *error) {
    WF_TRY(check_details(dataset, details, error));
    size_t count = details->ids ? wf_map_describe(dataset->map).edge_count : 0;
    wf_status status = WF_OK;
    for (size_t edge = 0; !status && edge < count; edge++) {
        status = wf_texts_add(&dataset->edge_ids, details->ids[edge]) ? WF_OK : wf_no_memory(error);
    }
    if (!status && details->streets) {
        status = wf_make_streets(dataset, details, error);
    }
    if (status) {
        wf_texts_free(&dataset->edge_ids);
    }
    return status;
}

const char *wf_edge_id(const wf_dataset *dataset, size_t edge, wf_point_buffer *buffer) {
    if (edge < dataset->edge_ids.count) {
        return wf_texts_get(&dataset->edge_ids, edge);
    }
    if (edge >= wf_map_describe(dataset->map).edge_count) {
        return "";
    }
    (void)snprintf(buffer->text, sizeof buffer->text, "%zu", edge + 1);
    return buffer->text;
}

size_t wf_edge_bends(const wf_dataset *dataset, size_t edge, const wf_position **bends) {
    *bends = NULL;
    if (!dataset->streets || edge >= dataset->streets->shapes.count) {
        return 0;
    }
    const wf_edge_shapes *shapes = &dataset->streets->shapes;
    *bends = shapes->points + shapes->first[edge] + 1;
    return shapes->first[edge + 1] - shapes->first[edge] - 2;
}

bool wf_edge_is_underground(const wf_dataset *dataset, size_t edge) {
    const wf_streets *streets = dataset->streets;
    return streets && edge < streets->shapes.count && streets->underground[edge];
}
