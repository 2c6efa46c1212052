/* Counting what a map holds. */
#include "base/error.h"
#include "map/derived/regions.h"

static void note_cost(wf_map_survey *survey, double cost) {
    if (cost < INFINITY) {
        survey->cheapest = wf_min(survey->cheapest, cost);
        survey->dearest = wf_max(survey->dearest, cost);
    }
}

wf_status wf_map_take_survey(const wf_map *map, wf_map_survey *survey, wf_error *error) {
    wf_regions regions = {0};
    bool labelled = wf_regions_label(&regions, map);
    *survey = (wf_map_survey){.regions = regions.count, .cheapest = INFINITY};
    wf_regions_release(&regions);
    if (!labelled) {
        return wf_no_memory(error);
    }
    for (wf_node node = 0; node < map->node_count; node++) {
        double cost = wf_map_cost(map, node);
        survey->walls += cost == INFINITY;
        note_cost(survey, wf_map_grid(map) ? cost : INFINITY);
    }
    size_t edge_count = wf_map_has_adjacency(map) ? wf_map_describe(map).edge_count : 0;
    for (size_t edge = 0; edge < edge_count; edge++) {
        note_cost(survey, wf_graph_edge(map, edge).cost);
    }
    if (survey->cheapest == INFINITY) {
        survey->cheapest = survey->dearest = NAN;
    }
    return WF_OK;
}
