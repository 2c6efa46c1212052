/* The tile search's queue and memory. */
#include "search/tiles/tiles.h"

#include "base/memory.h"

void wf_tiles_release(wf_tiles *tiles) {
    wf_heap_release(&tiles->queue);
    wf_free(tiles->slots);
    wf_free(tiles->reached);
    wf_free(tiles->stirred);
    wf_free(tiles->memory);
    *tiles = (wf_tiles){0};
}

static size_t tile_bytes(bool wide) {
    return WF_TILE_CELLS * (wide ? sizeof(double) : sizeof(uint32_t));
}

static bool reserve_cells(wf_tiles *tiles, size_t slots, bool wide) {
    size_t needed = slots * tile_bytes(wide) + WF_TILE_ALIGNMENT;
    if (needed <= tiles->memory_size) {
        return true;
    }
    size_t old_lead = tiles->memory ? (size_t)(tiles->cells - tiles->memory) : 0;
    if (!wf_reserve(tiles->memory, tiles->memory_size, needed)) {
        return false;
    }
    size_t lead = -(uintptr_t)tiles->memory % WF_TILE_ALIGNMENT;
    tiles->cells = tiles->memory + lead;
    if (lead != old_lead) {
        memmove(tiles->cells, tiles->memory + old_lead,
                tiles->slot_count * tile_bytes(tiles->wide));
    }
    return true;
}

/* Makes room for more tiles to be reached and queued. */
static bool reserve(wf_tiles *tiles, size_t more) {
    size_t slots = tiles->slot_count + more;
    slots =
        slots < wf_tile_count(&tiles->map->grid) + 1 ? slots : wf_tile_count(&tiles->map->grid) + 1;
    size_t capacity = tiles->slot_capacity;
    return wf_reserve(tiles->reached, capacity, slots) &&
           wf_reserve(tiles->stirred, tiles->slot_capacity, slots) &&
           reserve_cells(tiles, slots, tiles->wide) && wf_heap_reserve(&tiles->queue, WF_MOVES);
}

bool wf_tiles_reserve_all(wf_tiles *tiles) {
    return reserve(tiles, wf_tile_count(&tiles->map->grid));
}

static void choose_kernel(wf_tiles *tiles, bool wide) {
    wf_cpu cpu = tiles->map->grid.options.cpu;
    tiles->wide = wide;
    if (!wide) {
        tiles->kernel = WF_KERNEL(wf_narrow_tiles, cpu);
    } else if (tiles->map->scale.hides_steps) {
        tiles->kernel = WF_KERNEL(wf_rising_tiles, cpu);
    } else {
        tiles->kernel = WF_KERNEL(wf_wide_tiles, cpu);
    }
}

bool wf_tiles_begin(wf_tiles *tiles, const wf_map *map, bool reverse, wf_target target) {
    if (!tiles->map) {
        tiles->across = wf_tiles_in(map->grid.width);
        tiles->down = wf_tiles_in(map->grid.height);
        tiles->slots = wf_calloc(wf_tile_count(&map->grid), sizeof *tiles->slots);
        if (!tiles->slots || !wf_heap_init(&tiles->queue, wf_tile_count(&map->grid))) {
            wf_tiles_release(tiles);
            return false;
        }
        tiles->map = map;
    }
    for (size_t slot = 1; slot < tiles->slot_count; slot++) {
        tiles->slots[tiles->reached[slot]] = 0;
    }
    wf_heap_clear(&tiles->queue);
    tiles->slot_count = 0;
    tiles->reverse = reverse;
    tiles->target = target;
    tiles->guide = NULL;
    choose_kernel(tiles, !map->grid.whole);
    if (!reserve(tiles, 1 + WF_MOVES)) {
        return false;
    }
    tiles->kernel->clear(tiles->cells);
    tiles->slot_count = 1;
    return true;
}

/* Converts in place, from the last slot down, where each doubles onto slots already done. */
static bool widen(wf_tiles *tiles) {
    if (!reserve_cells(tiles, tiles->slot_count + WF_MOVES, true)) {
        return false;
    }
    for (size_t slot = tiles->slot_count; slot-- > 0;) {
        double cells[WF_TILE_CELLS];
        tiles->kernel->read(tiles->cells + slot * tile_bytes(false), cells);
        memcpy(tiles->cells + slot * tile_bytes(true), cells, sizeof cells);
    }
    choose_kernel(tiles, true);
    return true;
}

static uint32_t claim(wf_tiles *tiles, uint32_t tile) {
    if (!tiles->slots[tile]) {
        uint32_t slot = tiles->slots[tile] = (uint32_t)tiles->slot_count++;
        tiles->reached[slot] = tile;
        tiles->stirred[slot] = false;
        tiles->kernel->clear(wf_tiles_cells(tiles, slot));
    }
    return tiles->slots[tile];
}

/* Of equal keys the tile nearest the target goes first, which crosses open ground in a line. */
static void wake(wf_tiles *tiles, uint32_t tile, wf_cell corner, double key) {
    if (key < wf_heap_key(&tiles->queue, tile)) {
        wf_box middle = wf_box_of(corner.x + WF_TILE / 2, corner.y + WF_TILE / 2);
        double to_go = tiles->target.is_set
                           ? wf_grid_estimate_boxes(&tiles->map->grid, middle, tiles->target.box)
                           : 0;
        wf_heap_set(&tiles->queue, (wf_heap_entry){key, tile, (float)to_go});
    }
}

bool wf_tiles_set(wf_tiles *tiles, wf_cell at, double g) {
    const wf_grid *grid = &tiles->map->grid;
    bool fits = g < WF_NARROW_INFINITY || g == INFINITY;
    if ((!tiles->wide && !fits && !widen(tiles)) || !reserve(tiles, 1)) {
        return false;
    }
    uint32_t tile = wf_tile_of(grid, at);
    uint32_t slot = claim(tiles, tile);
    void *cells = wf_tiles_cells(tiles, slot);
    if (tiles->wide) {
        ((double *)cells)[wf_place_in_tile(at)] = g;
    } else {
        ((uint32_t *)cells)[wf_place_in_tile(at)] = (uint32_t)wf_min(g, WF_NARROW_INFINITY);
    }
    if (g < INFINITY) {
        tiles->stirred[slot] = true;
        double to_go = wf_estimate(tiles->map, &tiles->target, wf_node_of(grid, at.x, at.y));
        wake(tiles, tile, wf_tile_corner(grid, tile), g + to_go);
    }
    return true;
}

static bool relax(wf_tiles *tiles, uint32_t tile, wf_visit *visit) {
    int column = visit->x / WF_TILE;
    int row = visit->y / WF_TILE;
#pragma GCC unroll 8
    for (int move = 0; move < WF_MOVES; move++) {
        int x = column + wf_move_x[move];
        int y = row + wf_move_y[move];
        bool inside = x >= 0 && y >= 0 && x < tiles->across && y < tiles->down;
        visit->around[move] =
            wf_tiles_cells(tiles, inside ? tiles->slots[y * tiles->across + x] : 0);
    }
    visit->cells = wf_tiles_cells(tiles, tiles->slots[tile]);
    return tiles->kernel->relax(visit);
}

/* A tile's rows lie far apart in a large grid, where the processor does not foresee them. */
WF_INLINE void prefetch(const wf_tiles *tiles, uint32_t tile) {
    const wf_grid *grid = &tiles->map->grid;
    wf_cell corner = wf_tile_corner(grid, tile);
    ptrdiff_t size = grid->store == WF_STORE_LEVELS ? sizeof(uint16_t) : sizeof(double);
    for (int y = corner.y - 1; y <= corner.y + WF_TILE; y++) {
        __builtin_prefetch((const char *)wf_bits_row(&grid->open, y) + corner.x / 8);
        const char *row =
            (const char *)grid->values + (y * grid->value_stride + corner.x - 1) * size;
        for (ptrdiff_t byte = 0; byte < (WF_TILE + 2) * size; byte += 64) {
            __builtin_prefetch(row + byte);
        }
    }
}

static bool visit_first(wf_tiles *tiles, wf_work *work) {
    if (!reserve(tiles, WF_MOVES)) {
        return false;
    }
    uint32_t tile = tiles->queue.entries[0].item;
    wf_heap_remove(&tiles->queue, tile);
    if (tiles->queue.count >= 256 && tiles->map->grid.store != WF_STORE_NONE) {
        prefetch(tiles, tiles->queue.entries[0].item);
    }
    uint32_t slot = claim(tiles, tile);
    wf_cell corner = wf_tile_corner(&tiles->map->grid, tile);
    wf_visit visit = {.grid = &tiles->map->grid,
                      .x = corner.x,
                      .y = corner.y,
                      .reverse = tiles->reverse,
                      .stirred = tiles->stirred[slot],
                      .target = &tiles->target};
    tiles->stirred[slot] = false;
    work->expanded += (uint64_t)wf_min_int(visit.grid->width - corner.x, WF_TILE) *
                      (uint64_t)wf_min_int(visit.grid->height - corner.y, WF_TILE);
    wf_tile_guide guide;
    if (tiles->guide) {
        const wf_tiles *earlier = tiles->guide;
        earlier->kernel->read(wf_tiles_cells(earlier, earlier->slots[tile]), guide.cells);
        guide.target = earlier->target.box;
        guide.reach = wf_tiles_least(earlier);
        visit.guide = &guide;
    }
    while (!relax(tiles, tile, &visit)) {
        if (!widen(tiles)) {
            return false;
        }
        visit.stirred = true;
    }
    for (int move = 0; move < WF_MOVES; move++) {
        if (visit.keys[move] < INFINITY) {
            int dx = wf_move_x[move];
            int dy = wf_move_y[move];
            wake(tiles, tile + (uint32_t)(dy * tiles->across + dx),
                 (wf_cell){corner.x + dx * WF_TILE, corner.y + dy * WF_TILE}, visit.keys[move]);
        }
    }
    return true;
}

wf_status wf_tiles_run(wf_tiles *tiles, const double *bound, wf_work *work,
                       void (*visited)(void *context, uint32_t tile), void *context) {
    while (wf_tiles_least(tiles) < *bound) {
        if (wf_work_is_spent(work)) {
            return WF_OUT_OF_BUDGET;
        }
        uint32_t tile = wf_heap_first(&tiles->queue).item;
        if (!visit_first(tiles, work)) {
            return WF_NO_MEMORY;
        }
        visited(context, tile);
    }
    return WF_OK;
}

WF_INLINE bool leads_back(const wf_tiles *tiles, wf_cell at, double g, int move) {
    int dx = wf_move_x[move];
    int dy = wf_move_y[move];
    double before = wf_tiles_g(tiles, (wf_cell){at.x + dx, at.y + dy});
    return before < g &&
           before + wf_step_weight(&tiles->map->grid, at.x, at.y, dx, dy, !tiles->reverse) <= g;
}

int wf_tiles_way_back(const wf_tiles *tiles, wf_cell at, int preferred) {
    unsigned moves = wf_grid_moves(&tiles->map->grid, at.x, at.y);
    double g = wf_tiles_g(tiles, at);
    if (preferred >= 0 && moves >> preferred & 1 && leads_back(tiles, at, g, preferred)) {
        return preferred;
    }
#pragma GCC unroll 8
    for (int move = 0; move < WF_MOVES; move++) {
        if (moves >> move & 1 && leads_back(tiles, at, g, move)) {
            return move;
        }
    }
    return -1;
}
