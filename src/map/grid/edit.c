/* Edits of a grid, each of which comes down to giving single cells a new price. */
#include "map/edit.h"

#include "base/error.h"
#include "base/memory.h"
#include "map/grid/relief.h"
#include "map/grid/rows.h"

static bool is_odd(const wf_grid *grid, double cost) {
    return cost < INFINITY && cost != grid->usual_cost;
}

/* Cannot fail, as the price has been admitted. */
WF_INLINE void put_cell(wf_map *map, wf_cell at, wf_price old, wf_price price) {
    wf_grid *grid = &map->grid;
    bool open = wf_price_now(price) < INFINITY;
    if (open != (wf_price_now(old) < INFINITY)) {
        wf_bits_flip(&grid->open, at.x, at.y, &grid->outline);
        wf_bits_put(&grid->columns, at.y, at.x, open);
    }
    if (grid->covered.words) {
        wf_bits_put(&grid->covered, at.x, at.y, price.blocked);
    }
    /* A wall keeps no old cost, which an undo could leave outside the map's range. */
    wf_store_put(grid, at, price.cost < INFINITY ? price.cost : 0);
    grid->odd_cells += (size_t)is_odd(grid, price.cost) - (size_t)is_odd(grid, old.cost);
    wf_floor_note(&map->floor, wf_node_of(grid, at), map->node_count, old.cost, price.cost);
    wf_journal_add_cell(&map->journal, at, wf_price_now(price) < wf_price_now(old));
}

static bool admit_cell(wf_map *map, wf_price price) {
    wf_grid *grid = &map->grid;
    bool converted = false;
    if ((price.blocked && !grid->covered.words &&
         !wf_bits_init(&grid->covered, grid->width, grid->height)) ||
        !wf_store_admit(grid, price.cost, grid->height, &converted)) {
        return false;
    }
    bool grew =
        !wf_range_holds(&grid->range, price.cost) && wf_range_include(&grid->range, price.cost);
    if (grew || converted) {
        wf_grid_rescale(map, converted);
    }
    return true;
}

static bool edit_cell(wf_map *map, wf_cell at, wf_edit edit) {
    wf_price old = wf_cell_price(&map->grid, at);
    wf_price price = wf_price_after(old, edit);
    if (wf_same_price(old, price) || wf_is_hole(&map->grid, at)) {
        return true;
    }
    wf_record record = {old.cost, wf_node_of(&map->grid, at), false, old.blocked};
    if (!admit_cell(map, price) || !wf_history_add(&map->history, record)) {
        return false;
    }
    put_cell(map, at, old, price);
    return true;
}

wf_status wf_edit_cells(wf_map *map, wf_node a, wf_node b, wf_edit edit, wf_error *error) {
    wf_cell from = wf_cell_of(&map->grid, a);
    wf_cell to = b == WF_NO_NODE ? from : wf_cell_of(&map->grid, b);
    wf_box box = wf_box_between(from, to);
    for (int y = box.y0; y <= box.y1; y++) {
        for (int x = box.x0; x <= box.x1; x++) {
            if (!edit_cell(map, (wf_cell){x, y}, edit)) {
                return wf_no_memory(error);
            }
        }
    }
    return WF_OK;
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
            wf_edit edit = {WF_SET_COST, wf_min(costs[i], INFINITY)}; /* NaN gives way */
            if (!edit_cell(map, (wf_cell){x + i, y}, edit)) {
                return wf_no_memory(error);
            }
        }
    }
    return WF_OK;
}

wf_status wf_grid_write(wf_map *grid, int x, int y, const wf_array *costs, wf_error *error) {
    wf_status status = wf_begin_edit(grid, error);
    if (status == WF_OK) {
        status = wf_check_window(grid, x, y, costs->width, costs->height, error);
    }
    if (status == WF_OK) {
        status = wf_check_array(costs, error);
    }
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

wf_status wf_assign_cells(wf_map *map, const wf_map *other, wf_error *error) {
    const wf_grid *theirs = &other->grid;
    if (map->grid.width != theirs->width || map->grid.height != theirs->height) {
        return wf_fail(error, WF_INVALID, "the new map is %dx%d, and the old one %dx%d",
                       theirs->width, theirs->height, map->grid.width, map->grid.height);
    }
    if (theirs->heights && !wf_same_heights(&map->grid, theirs)) {
        return wf_fail(error, WF_UNSUPPORTED,
                       "the new map has other heights, and only costs and walls can change");
    }
    double *row = wf_allocate((size_t)theirs->width, sizeof *row);
    wf_status status = row ? WF_OK : wf_no_memory(error);
    for (int y = 0; status == WF_OK && y < theirs->height; y++) {
        wf_store_read(theirs, 0, y, theirs->width, row);
        status = wf_edit_row(map, 0, y, theirs->width, row, error);
    }
    wf_free(row);
    return status;
}

void wf_restore_cell(wf_map *map, wf_record record) {
    wf_cell at = wf_cell_of(&map->grid, record.item);
    put_cell(map, at, wf_cell_price(&map->grid, at), (wf_price){record.cost, record.blocked});
}
