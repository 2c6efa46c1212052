/* Questions that any map answers. */
#include "map/map.h"

#include "base/error.h"
#include "base/memory.h"

#include <stdlib.h>

void wf_map_free(wf_map *map) {
    if (!map) {
        return;
    }
    if (map->kind == WF_GRID) {
        wf_grid_release(&map->grid);
    } else {
        wf_graph_release(&map->graph);
    }
    wf_free(map->floor.bounds);
    wf_free(map->journal.changes);
    wf_free(map->history.records);
    wf_free(map);
}

wf_map_info wf_map_describe(const wf_map *map) {
    wf_map_info info = {
        .kind = map->kind, .node_count = map->node_count, .version = map->journal.version};
    if (map->kind == WF_GRID) {
        info.width = map->grid.width;
        info.height = map->grid.height;
        info.grid = map->grid.options;
        info.symmetric = info.grid.step == WF_STEP_MEAN || wf_grid_is_uniform(&map->grid);
    } else {
        info.edge_count = map->graph.edge_count;
        info.lonlat = map->graph.lonlat;
        info.symmetric = map->graph.symmetric;
    }
    return info;
}

static wf_price price_of(const wf_map *map, wf_node node) {
    if (node >= map->node_count) {
        return (wf_price){INFINITY, false};
    }
    if (map->kind != WF_GRID) {
        return map->graph.nodes[node];
    }
    wf_cell cell = wf_cell_of(&map->grid, node);
    return wf_cell_price(&map->grid, cell.x, cell.y);
}

double wf_map_cost(const wf_map *map, wf_node node) {
    return wf_price_now(price_of(map, node));
}

double wf_map_own_cost(const wf_map *map, wf_node node) {
    return price_of(map, node).cost;
}

double wf_map_length(const wf_map *map, wf_node a, wf_node b) {
    if (map->kind != WF_GRID) {
        return wf_graph_length(&map->graph, a, b);
    }
    const wf_grid *grid = &map->grid;
    wf_cell from = wf_cell_of(grid, a);
    wf_cell to = wf_cell_of(grid, b);
    int row = (from.y + to.y) / 2;
    double across = (to.x - from.x) * grid->lengths[WF_ACROSS][row];
    double down = (to.y - from.y) * grid->lengths[WF_DOWN][row];
    return sqrt(across * across + down * down);
}

wf_status wf_check_node(const wf_map *map, wf_node node, const char *role, wf_error *error) {
    if (node < map->node_count) {
        return WF_OK;
    }
    if (map->kind == WF_GRID) {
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

wf_status wf_check_window(const wf_map *map, int x, int y, int width, int height, wf_error *error) {
    if (map->kind != WF_GRID) {
        return wf_fail(error, WF_UNSUPPORTED, "a graph has no cells");
    }
    const wf_grid *grid = &map->grid;
    if (x < 0 || y < 0 || width < 0 || height < 0 || width > grid->width - x ||
        height > grid->height - y) {
        return wf_fail(error, WF_INVALID,
                       "a window %d wide and %d high from column %d of row %d does not fit a grid "
                       "%d wide and %d high",
                       width, height, x, y, grid->width, grid->height);
    }
    return WF_OK;
}

bool wf_was_storm(const wf_map *map, uint64_t version) {
    double room =
        wf_journal_covers(&map->journal, version) ? wf_max((double)map->node_count / 64, 1024) : -1;
    for (; room >= 0 && version < map->journal.version; version++) {
        room -=
            map->kind == WF_GRID ? 16 + wf_box_area(wf_journal_at(&map->journal, version)->box) : 4;
    }
    return room < 0;
}
