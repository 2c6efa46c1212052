/* Files of nodes, which give a graph or a point set its positions, ids and weights. */
#include "io/read/graphs/graph.h"

#include "base/memory.h"
#include "io/read/ground.h"

wf_status wf_read_nodes(wf_loading *loading, const char *usual, wf_node_reader *reader,
                        wf_graph_builder *builder) {
    const char *path = loading->dataset->options.nodes;
    if (!path && !(usual && wf_is_file(usual))) {
        if (loading->dataset->options.planar) {
            return wf_fail(loading->error, WF_INVALID, "--planar needs --nodes");
        }
        return WF_OK;
    }
    path = path ? path : usual;
    wf_note(loading->dataset, "nodes from", "%s", path);
    wf_source source;
    wf_status status = wf_open_input(loading->dataset, path, &source, loading->error);
    if (!status) {
        status = reader(loading, &source, builder);
    }
    wf_source_close(&source);
    return wf_name_file(status, path, loading->error);
}

wf_status wf_read_record_system(const char *text, wf_point_records *records, wf_error *error) {
    wf_system system;
    WF_TRY(wf_system_read(text, &system, error));
    records->surface = wf_surface_of(&system);
    records->coords = wf_is_in_degrees(&records->surface) ? WF_COORDS_LONLAT : WF_COORDS_AUTO;
    records->crs = wf_copy_text(system.wkt);
    free(system.wkt);
    return records->crs ? WF_OK : wf_no_memory(error);
}

wf_status wf_settle_system(wf_loading *loading, const wf_point_records *records, bool joined,
                           wf_graph_builder *builder) {
    wf_dataset *dataset = loading->dataset;
    const wf_load_options *options = &dataset->options;
    bool degrees = records->coords == WF_COORDS_LONLAT ||
                   (!records->crs && options->coords == WF_COORDS_LONLAT);
    builder->lonlat = degrees && !options->planar;
    if (!records->crs) {
        wf_consider_degrees(options, builder);
        if (builder->may_be_lonlat && records->from_osm) {
            wf_take_as_degrees(dataset, builder);
        }
        return WF_OK;
    }
    if (!options->planar) {
        WF_TRY(wf_settle_positions(loading, records->crs, &records->surface, joined,
                                   builder->positions, builder->node_count, &builder->lonlat));
        if (degrees) {
            return WF_OK;
        }
    }
    if (!builder->lonlat && records->surface.kind != WF_GEOGRAPHIC) {
        dataset->metres = records->surface.length;
    }
    return wf_dataset_set_crs(dataset, records->crs, loading->error);
}

/* Nodes are weighed only if they come to serve as farms, so a doubt about it is kept till then. */
static wf_status keep_weights(wf_loading *loading, const wf_source *source,
                              wf_point_records *records) {
    wf_dataset *dataset = loading->dataset;
    dataset->weights = records->weights;
    records->weights = NULL;
    dataset->loads = wf_take_numbers(&records->loads);
    dataset->only_loads = records->only_loads;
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

static wf_status add_ids(wf_loading *loading, const wf_point_records *records) {
    const wf_texts *ids = wf_record_node_ids(records);
    for (size_t i = 0; i < ids->count; i++) {
        wf_status status = wf_add_id(&loading->dataset->ids, wf_texts_get(ids, i), loading->error);
        if (wf_name_record(status, records, i, loading->error) == WF_INVALID) {
            wf_explain_more(loading->error, "; --column %s=NAME takes them from another column",
                            records->nodes.count ? "node" : "id");
        }
        if (status) {
            return status;
        }
    }
    return WF_OK;
}

wf_status wf_take_node_records(wf_loading *loading, const wf_source *source,
                               wf_point_records *records, wf_graph_builder *builder) {
    WF_TRY(add_ids(loading, records));
    builder->node_count = records->count;
    builder->positions = records->positions;
    records->positions = NULL;
    bool joined = source == &loading->source; /* the nodes are the whole map: a point set */
    if (*records->columns.text) {
        wf_note(loading->dataset, joined ? "columns" : "nodes' columns", "%s",
                records->columns.text);
    }
    WF_TRY(builder->positions ? wf_settle_system(loading, records, joined, builder) : WF_OK);
    return keep_weights(loading, source, records);
}

wf_status wf_read_node_table(wf_loading *loading, wf_source *source, wf_graph_builder *builder) {
    wf_point_records records = {0};
    wf_status status =
        wf_read_point_records(loading->dataset, source, WF_RECORDS_NODES, &records, loading->error);
    if (!status) {
        status = wf_take_node_records(loading, source, &records, builder);
    }
    wf_point_records_free(&records);
    return status;
}
