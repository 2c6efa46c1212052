/* Edits. Each comes down to giving single cells, nodes or edges a new price, which is remembered
 * for undo and entered in the journal. An edit that runs out of memory stops between two. */
#include "base/error.h"
#include "base/memory.h"
#include "map/grid/rows.h"
#include "map/map.h"

#include <stdlib.h>

typedef enum action { BLOCK, UNBLOCK, SET_COST } action;

static wf_price apply(action what, double cost, wf_price price) {
    if (what == SET_COST) {
        return (wf_price){cost, false};
    }
    return (wf_price){price.cost, what == BLOCK && price.cost < INFINITY};
}

static bool same(wf_price a, wf_price b) {
    return a.cost == b.cost && a.blocked == b.blocked;
}

static wf_cost_range *range_of(wf_map *map) {
    return map->kind == WF_GRID ? &map->grid.range : &map->graph.range;
}

static void rescale(wf_map *map) {
    if (map->kind == WF_GRID) {
        wf_grid_rescale(map, false);
    } else {
        wf_graph_rescale(map);
    }
}

void wf_map_open_batch(wf_map *map) {
    wf_history_begin(&map->history, *range_of(map));
}

static wf_status begin_change(wf_map *map, wf_error *error) {
    if (map->source) {
        return wf_fail(error, WF_INVALID, "an inflated grid is edited through its source");
    }
    return wf_journal_begin(&map->journal) ? WF_OK : wf_no_memory(error);
}

/* An edit counts for undo before anything can refuse it. */
static wf_status begin_edit(wf_map *map, wf_error *error) {
    wf_map_open_batch(map);
    return begin_change(map, error);
}

static double cell_rate(const wf_map *map, size_t cell) {
    return wf_map_own_cost(map, (wf_node)cell);
}

wf_status wf_end_edit(wf_map *map, wf_status status) {
    bool grid = map->kind == WF_GRID;
    if (wf_floor_settle(&map->floor, map, grid ? map->node_count : map->graph.edge_count,
                        grid ? cell_rate : wf_edge_rate)) {
        if (grid && map->floor.value > 0 && map->floor.value < INFINITY) {
            map->grid.range.cheapest = map->floor.value;
            map->grid.range.zeros = 0;
        }
        rescale(map);
    }
    return status;
}

/* ---- Cells ---- */

static bool is_odd(const wf_grid *grid, double cost) {
    return cost < INFINITY && cost != grid->usual_cost;
}

/* Cannot fail, as the price has been admitted. */
static void put_cell(wf_map *map, int x, int y, wf_price old, wf_price price) {
    wf_grid *grid = &map->grid;
    bool open = wf_price_now(price) < INFINITY;
    if (open != (wf_price_now(old) < INFINITY)) {
        wf_bits_flip(&grid->open, x, y, &grid->outline);
        wf_bits_put(&grid->columns, y, x, open);
    }
    if (grid->covered.words) {
        wf_bits_put(&grid->covered, x, y, price.blocked);
    }
    /* A wall keeps no old cost, which an undo could leave outside the map's range. */
    wf_store_put(grid, x, y, price.cost < INFINITY ? price.cost : 0);
    grid->odd_cells += (size_t)is_odd(grid, price.cost) - (size_t)is_odd(grid, old.cost);
    wf_floor_note(&map->floor, wf_node_of(grid, x, y), map->node_count, old.cost, price.cost);
    wf_journal_add_cell(&map->journal, x, y, wf_price_now(price) < wf_price_now(old));
}

static bool admit_cell(wf_map *map, wf_price price) {
    wf_grid *grid = &map->grid;
    bool converted = false;
    if ((price.blocked && !grid->covered.words &&
         !wf_bits_init(&grid->covered, grid->width, grid->height)) ||
        !wf_store_admit(grid, price.cost, grid->height, &converted)) {
        return false;
    }
    if (wf_range_include(&grid->range, price.cost) || converted) {
        wf_grid_rescale(map, converted);
    }
    return true;
}

static bool edit_cell(wf_map *map, int x, int y, action what, double cost) {
    wf_price old = wf_cell_price(&map->grid, x, y);
    wf_price price = apply(what, cost, old);
    if (same(old, price)) {
        return true;
    }
    wf_record record = {old.cost, wf_node_of(&map->grid, x, y), false, old.blocked};
    if (!admit_cell(map, price) || !wf_history_add(&map->history, record)) {
        return false;
    }
    put_cell(map, x, y, old, price);
    return true;
}

static bool edit_rectangle(wf_map *map, wf_node a, wf_node b, action what, double cost) {
    wf_cell from = wf_cell_of(&map->grid, a);
    wf_cell to = b == WF_NO_NODE ? from : wf_cell_of(&map->grid, b);
    wf_box box = wf_box_union(wf_box_of(from.x, from.y), wf_box_of(to.x, to.y));
    for (int y = box.y0; y <= box.y1; y++) {
        for (int x = box.x0; x <= box.x1; x++) {
            if (!edit_cell(map, x, y, what, cost)) {
                return false;
            }
        }
    }
    return true;
}

wf_status wf_edit_row(wf_map *map, int x, int y, int count, const double *costs, wf_error *error) {
    const wf_grid *grid = &map->grid;
    for (int first = 0; first < count; first += WF_BITS_READ) {
        int cells = wf_min_int(count - first, WF_BITS_READ);
        double present[WF_BITS_READ];
        wf_store_read(grid, x + first, y, cells, present);
        uint64_t suspects = grid->covered.words ? wf_bits_from(&grid->covered, x + first, y) : 0;
        suspects &= ((uint64_t)1 << cells) - 1;
        if (memcmp(present, costs + first, (size_t)cells * sizeof *costs) != 0) {
            for (int i = 0; i < cells; i++) {
                suspects |= (uint64_t)(present[i] != costs[first + i]) << i;
            }
        }
        for (; suspects; suspects &= suspects - 1) {
            int i = first + __builtin_ctzll(suspects);
            if (!edit_cell(map, x + i, y, SET_COST, wf_min(costs[i], INFINITY))) {
                return wf_no_memory(error);
            }
        }
    }
    return WF_OK;
}

wf_status wf_grid_write(wf_map *grid, int x, int y, const wf_array *costs, wf_error *error) {
    wf_status status = begin_edit(grid, error);
    status =
        status == WF_OK ? wf_check_window(grid, x, y, costs->width, costs->height, error) : status;
    status = status == WF_OK ? wf_check_array(costs, error) : status;
    if (status != WF_OK) {
        return status;
    }
    double *scratch = wf_allocate(((size_t)costs->width + 1), sizeof *scratch);
    if (!scratch) {
        return wf_no_memory(error);
    }
    const wf_grid_options *options = &grid->grid.options;
    const wf_row_kernel *rows = WF_KERNEL(wf_rows, options->cpu);
    for (int row = 0; status == WF_OK && row < costs->height; row++) {
        const double *cells = rows->doubles(costs, row, scratch);
        wf_cost_range range = rows->survey(cells, costs->width, NULL);
        status = wf_check_row(cells, x, y + row, range, options->allow_zero, error);
    }
    for (int row = 0; status == WF_OK && row < costs->height; row++) {
        const double *cells = rows->doubles(costs, row, scratch);
        status = wf_edit_row(grid, x, y + row, costs->width, cells, error);
    }
    wf_free(scratch);
    return wf_end_edit(grid, status);
}

/* ---- Nodes and edges ---- */

static wf_price item_price(const wf_graph *graph, size_t item, bool is_edge) {
    return is_edge ? wf_edge_price(graph, item) : graph->nodes[item];
}

static void put_item(wf_map *map, size_t item, bool is_edge, wf_price price) {
    const wf_graph *graph = &map->graph;
    wf_change change = {.cheaper =
                            wf_price_now(price) < wf_price_now(item_price(graph, item, is_edge))};
    change.a = is_edge ? graph->edges[item].from : (wf_node)item;
    change.b = is_edge ? graph->edges[item].to : WF_NO_NODE;
    if (is_edge) {
        wf_graph_put_edge(map, item, price);
    } else {
        wf_graph_put_node(map, (wf_node)item, price);
    }
    wf_journal_add(&map->journal, change);
}

static bool edit_item(wf_map *map, size_t item, bool is_edge, action what, double cost) {
    wf_price old = item_price(&map->graph, item, is_edge);
    wf_price price = apply(what, cost, old);
    if (same(old, price)) {
        return true;
    }
    wf_record record = {old.cost, (uint32_t)item, is_edge, old.blocked};
    if (!wf_graph_admit(map, price.cost, !is_edge) || !wf_history_add(&map->history, record)) {
        return false;
    }
    put_item(map, item, is_edge, price);
    return true;
}

static wf_status edit_edges(wf_map *map, wf_node a, wf_node b, action what, double cost,
                            wf_error *error) {
    if (map->kind == WF_POINTS) {
        size_t edge = wf_points_edge(map, a, b);
        bool done = edge != SIZE_MAX && edit_item(map, edge, true, what, cost);
        return done ? WF_OK : wf_no_memory(error);
    }
    const wf_adjacency *out = &map->graph.sides[0];
    bool found = false;
    for (uint32_t i = out->first[a]; i < out->first[a + 1]; i++) {
        if (out->arcs[i].head == b) {
            found = true;
            if (!edit_item(map, out->arcs[i].edge, true, what, cost)) {
                return wf_no_memory(error);
            }
        }
    }
    return found ? WF_OK
                 : wf_fail(error, WF_INVALID, "no edge leads from the first node to the second");
}

/* ---- Any map ---- */

static wf_status edit(wf_map *map, wf_node a, wf_node b, action what, double cost,
                      wf_error *error) {
    wf_status status = begin_edit(map, error);
    if (status == WF_OK && !wf_cost_is_valid(cost)) {
        status = wf_refuse_cost(cost, "the edit", error);
    }
    status = status == WF_OK ? wf_check_node(map, a, "edited place", error) : status;
    if (status == WF_OK && b != WF_NO_NODE) {
        status = wf_check_node(map, b, "edited place", error);
    }
    if (status != WF_OK) {
        return status;
    }
    if (map->kind != WF_GRID && b != WF_NO_NODE) {
        return wf_end_edit(map, edit_edges(map, a, b, what, cost, error));
    }
    bool done = map->kind == WF_GRID ? edit_rectangle(map, a, b, what, cost)
                                     : edit_item(map, a, false, what, cost);
    return wf_end_edit(map, done ? WF_OK : wf_no_memory(error));
}

wf_status wf_map_block(wf_map *map, wf_node a, wf_node b, wf_error *error) {
    return edit(map, a, b, BLOCK, 0, error);
}

wf_status wf_map_unblock(wf_map *map, wf_node a, wf_node b, wf_error *error) {
    return edit(map, a, b, UNBLOCK, 0, error);
}

wf_status wf_map_set_cost(wf_map *map, wf_node a, wf_node b, double cost, wf_error *error) {
    return edit(map, a, b, SET_COST, cost, error);
}

wf_status wf_graph_block_edge(wf_map *graph, size_t edge, wf_error *error) {
    wf_status status = begin_edit(graph, error);
    if (status != WF_OK) {
        return status;
    }
    if (graph->kind == WF_GRID || edge >= graph->graph.edge_count) {
        return wf_fail(error, WF_INVALID, "the map has no edge %zu", edge);
    }
    return wf_end_edit(graph, edit_item(graph, edge, true, BLOCK, 0) ? WF_OK : wf_no_memory(error));
}

static wf_status assign_grid(wf_map *map, const wf_grid *other, wf_error *error) {
    if (map->grid.width != other->width || map->grid.height != other->height) {
        return wf_fail(error, WF_INVALID, "the new map is %dx%d, and the old one %dx%d",
                       other->width, other->height, map->grid.width, map->grid.height);
    }
    double *row = wf_allocate((size_t)other->width, sizeof *row);
    wf_status status = row ? WF_OK : wf_no_memory(error);
    for (int y = 0; status == WF_OK && y < other->height; y++) {
        wf_store_read(other, 0, y, other->width, row);
        status = wf_edit_row(map, 0, y, other->width, row, error);
    }
    wf_free(row);
    return status;
}

static wf_status assign_graph(wf_map *map, const wf_map *other, wf_error *error) {
    const wf_graph *ours = &map->graph;
    const wf_graph *theirs = &other->graph;
    bool alike = map->node_count == other->node_count && ours->edge_count == theirs->edge_count;
    for (size_t i = 0; alike && i < ours->edge_count; i++) {
        alike = ours->edges[i].from == theirs->edges[i].from &&
                ours->edges[i].to == theirs->edges[i].to &&
                ours->edges[i].one_way == theirs->edges[i].one_way;
    }
    if (!alike) {
        return wf_fail(error, WF_INVALID,
                       "the new graph must have the same nodes and edges, in the same order");
    }
    bool done = true;
    for (size_t i = 0; done && i < ours->edge_count; i++) {
        done = edit_item(map, i, true, SET_COST, wf_price_now(wf_edge_price(theirs, i)));
    }
    for (size_t i = 0; done && i < map->node_count; i++) {
        done = edit_item(map, i, false, SET_COST, wf_price_now(theirs->nodes[i]));
    }
    return done ? WF_OK : wf_no_memory(error);
}

wf_status wf_map_assign(wf_map *map, const wf_map *other, wf_error *error) {
    wf_status status = begin_edit(map, error);
    if (status != WF_OK) {
        return status;
    }
    if (map->kind != other->kind) {
        return wf_fail(error, WF_INVALID, "the new map is of another kind");
    }
    if (map->kind == WF_POINTS) {
        return wf_fail(error, WF_UNSUPPORTED, "a point set cannot be replaced by another");
    }
    return wf_end_edit(map, map->kind == WF_GRID ? assign_grid(map, &other->grid, error)
                                                 : assign_graph(map, other, error));
}

void wf_map_checkpoint(wf_map *map) {
    if (!map->source) {
        wf_history_end_batch(&map->history);
    }
}

wf_status wf_map_undo(wf_map *map, wf_error *error) {
    wf_status status = begin_change(map, error);
    if (status != WF_OK) {
        return status;
    }
    size_t count = 0;
    if (!wf_history_pop(&map->history, &count)) {
        return wf_fail(error, WF_INVALID, "there is no batch of edits to undo");
    }
    while (count--) {
        wf_record record = map->history.records[map->history.count + count];
        wf_price price = {record.cost, record.blocked};
        if (map->kind == WF_GRID) {
            wf_cell at = wf_cell_of(&map->grid, record.item);
            put_cell(map, at.x, at.y, wf_cell_price(&map->grid, at.x, at.y), price);
        } else {
            put_item(map, record.item, record.is_edge, price);
        }
    }
    *range_of(map) = map->history.ranges[map->history.batches];
    wf_end_edit(map, WF_OK);
    rescale(map);
    return WF_OK;
}
