/* Questions that any map answers. */
#include "map/map.h"

#include "base/error.h"
#include "base/memory.h"

void wf_map_free(wf_map *map) {
    if (!map) {
        return;
    }
    map->kind->release(map);
    wf_free(map->floor.bounds);
    wf_free(map->journal.changes);
    wf_free(map->history.records);
    wf_free(map);
}

wf_map_info wf_map_describe(const wf_map *map) {
    wf_map_info info = {
        .kind = map->kind->name, .node_count = map->node_count, .version = map->journal.version};
    map->kind->describe(map, &info);
    return info;
}

static wf_price price_of(const wf_map *map, wf_node node) {
    if (node >= map->node_count) {
        return (wf_price){INFINITY, false};
    }
    const wf_grid *grid = wf_map_grid(map);
    return grid ? wf_cell_price(grid, wf_cell_of(grid, node)) : map->graph.nodes[node];
}

double wf_map_cost(const wf_map *map, wf_node node) {
    return wf_price_now(price_of(map, node));
}

double wf_map_own_cost(const wf_map *map, wf_node node) {
    return price_of(map, node).cost;
}

wf_status wf_check_node(const wf_map *map, wf_node node, const char *role, wf_error *error) {
    if (node < map->node_count) {
        return WF_OK;
    }
    if (wf_map_grid(map)) {
        return wf_fail(error, WF_INVALID, "the %s is off the %dx%d grid", role, map->grid.width,
                       map->grid.height);
    }
    return wf_fail(error, WF_INVALID, "the %s is not among the graph's %zu nodes", role,
                   map->node_count);
}

wf_status wf_check_current(const wf_map *map, wf_error *error) {
    for (; map->source; map = map->source) {
        if (map->source_version != map->source->journal.version) {
            return wf_fail(error, WF_INVALID,
                           "the inflated grid is behind its source: call wf_grid_follow first");
        }
    }
    return WF_OK;
}

/* A repair looks at each node that a change touches: a box and its rim, or a few of a graph's. It
 * is given up past a share of the map, but never for so few nodes that it is quick anyway. */
enum { NODES_IN_RIM = 16, NODES_IN_GRAPH_CHANGE = 4, NODES_PER_TOUCHED = 64, FEW_NODES = 1024 };

bool wf_too_much_changed(const wf_map *map, uint64_t version) {
    if (!wf_journal_covers(&map->journal, version)) {
        return true;
    }
    double room = wf_max((double)map->node_count / (int)NODES_PER_TOUCHED, (int)FEW_NODES);
    int each = wf_map_grid(map) ? NODES_IN_RIM : NODES_IN_GRAPH_CHANGE;
    for (; room >= 0 && version < map->journal.version; version++) {
        room -= each + wf_change_area(map, wf_journal_at(&map->journal, version));
    }
    return room < 0;
}
