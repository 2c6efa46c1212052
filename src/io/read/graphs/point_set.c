/* Point sets: read from a table or layer, and extended by candidate sites. */
#include "io/read/graphs/graph.h"

#include "base/memory.h"
#include "io/nodes/nodes.h"

#include <string.h>
#include <wayfield/places.h>

wf_status wf_finish_point_set(wf_loading *loading, wf_graph_builder *builder, wf_status status) {
    if (!status) {
        wf_note_reading(loading->dataset, "every two points are joined by a %s",
                        builder->lonlat ? "great circle, in metres" : "straight line");
        wf_nodes nodes = {builder->node_count, builder->positions, builder->lonlat};
        status = wf_points_create(&nodes, &loading->dataset->map, loading->error);
    }
    wf_free(builder->positions);
    return status;
}

bool wf_is_point_layer(const wf_loading *loading) {
    return loading->gis_kind == WF_GIS_LAYER;
}

wf_status wf_read_points(wf_loading *loading) {
    wf_dataset *dataset = loading->dataset;
    wf_graph_builder builder = {0};
    wf_status status = wf_read_node_table(loading, &loading->source, &builder);
    /* Points without ids are known by where they are. */
    dataset->first_id = 1;
    if (!dataset->ids.texts.count && !dataset->options.coords) {
        dataset->coords = WF_COORDS_WORLD;
    }
    return wf_finish_point_set(loading, &builder, status);
}

/* A new node keeps its record's id. If there is none or it is taken, the node is called after its
 * place, since a bare number would tell the user nothing. */
static bool name_node(wf_ids *ids, const char *wanted, wf_position at) {
    char spare[96];
    for (size_t tries = 0; !wanted || wf_ids_find(ids, wanted) != WF_NO_NODE; tries++) {
        (void)snprintf(spare, sizeof spare, tries ? "%s #%zu" : "%s", wf_position_text(at).text,
                       ids->texts.count + tries);
        wanted = spare;
    }
    return wf_ids_intern(ids, wanted) != WF_NO_NODE;
}

/* Fills `ids` and `all`, which start as copies of the dataset's own. */
static bool add_nodes(const wf_dataset *dataset, const wf_point_records *records, wf_node *nodes,
                      wf_ids *ids, wf_position *all, size_t *count) {
    for (wf_node node = 0; node < *count; node++) {
        wf_point_buffer buffer;
        if (wf_ids_intern(ids, wf_node_id(dataset, node, &buffer)) == WF_NO_NODE) {
            return false;
        }
    }
    for (size_t i = 0; i < records->count; i++) {
        wf_position at = records->positions[i];
        if (nodes[i] == WF_NO_NODE || at.x != all[nodes[i]].x || at.y != all[nodes[i]].y) {
            if (!name_node(ids, records->ids.count ? wf_texts_get(&records->ids, i) : NULL, at)) {
                return false;
            }
            nodes[i] = (wf_node)*count;
            all[(*count)++] = at;
        }
    }
    return true;
}

static wf_status copy_costs(const wf_map *old, wf_map *map, wf_error *error) {
    wf_map_info info = wf_map_describe(old);
    for (size_t i = 0; i < info.edge_count; i++) {
        wf_edge pair = wf_graph_edge(old, i);
        WF_TRY(wf_map_set_cost(map, pair.from, pair.to, pair.cost, error));
    }
    for (wf_node node = 0; node < info.node_count; node++) {
        double toll = wf_map_cost(old, node);
        WF_TRY(toll > 0 ? wf_map_set_cost(map, node, WF_NO_NODE, toll, error) : WF_OK);
    }
    return WF_OK;
}

wf_status wf_extend_point_set(wf_dataset *dataset, const wf_point_records *records, wf_node *nodes,
                              wf_error *error) {
    wf_map_info old = wf_map_describe(dataset->map);
    wf_position *all = wf_allocate(old.node_count + records->count, sizeof *all);
    if (!all) {
        return wf_no_memory(error);
    }
    memcpy(all, wf_graph_positions(dataset->map), old.node_count * sizeof *all);
    wf_nodes grown = {old.node_count, all, old.lonlat};
    wf_ids ids = {0};
    wf_map *map = NULL;
    wf_status status =
        add_nodes(dataset, records, nodes, &ids, all, &grown.count) ? WF_OK : wf_no_memory(error);
    if (!status && grown.count > old.node_count) {
        status = wf_points_create(&grown, &map, error);
    }
    wf_free(all);
    if (map) {
        status = copy_costs(dataset->map, map, error);
    }
    if (status || !map) {
        wf_map_free(map);
        wf_ids_free(&ids);
        return status;
    }
    wf_replace_map(dataset, map);
    wf_ids_free(&dataset->ids);
    dataset->ids = ids;
    return WF_OK;
}
