/* The tile search's queue and memory. */
#include "search/tiles/tiles.h"

#include "base/memory.h"
#include "map/steps/links.h"

void wf_tiles_release(wf_tiles *tiles) {
    wf_heap_release(&tiles->queue);
    wf_free(tiles->slots);
    wf_free(tiles->reached);
    wf_free(tiles->stirred);
    wf_free(tiles->memory);
    wf_free(tiles->goals);
}

static bool reserve_cells(wf_tiles *tiles, size_t slots, bool wide) {
    size_t needed = slots * wf_tile_bytes(wide) + WF_TILE_ALIGNMENT;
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
                tiles->slot_count * wf_tile_bytes(tiles->wide));
    }
    return true;
}

/* Makes room for more tiles to be reached and queued. */
static bool reserve(wf_tiles *tiles, size_t more) {
    size_t most = (size_t)tiles->across * (size_t)tiles->down + 1;
    size_t slots = tiles->slot_count + more < most ? tiles->slot_count + more : most;
    size_t capacity = tiles->slot_capacity;
    return wf_reserve(tiles->reached, capacity, slots) &&
           wf_reserve(tiles->stirred, tiles->slot_capacity, slots) &&
           reserve_cells(tiles, slots, tiles->wide) && wf_heap_reserve(&tiles->queue, WF_COMPASS);
}

static const wf_tile_kernel *wide_kernel(const wf_tiles *tiles) {
    const wf_map *map = tiles->tree.map;
    wf_cpu cpu = map->grid.options.cpu;
    bool rising = map->scale.hides_steps || tiles->odd_sources;
    bool far = map->grid.steps.radius > 1;
    if (map->grid.steps.slope) {
        return far ? WF_KERNEL(wf_far_sloped_tiles, cpu) : WF_KERNEL(wf_sloped_tiles, cpu);
    }
    if (far) {
        return rising ? WF_KERNEL(wf_far_rising_tiles, cpu) : WF_KERNEL(wf_far_tiles, cpu);
    }
    return rising ? WF_KERNEL(wf_rising_tiles, cpu) : WF_KERNEL(wf_wide_tiles, cpu);
}

static void choose_kernel(wf_tiles *tiles, bool wide) {
    const wf_map *map = tiles->tree.map;
    tiles->wide = wide;
    tiles->kernel = wide ? wide_kernel(tiles) : WF_KERNEL(wf_narrow_tiles, map->grid.options.cpu);
}

static bool make_tables(wf_tiles *tiles, const wf_grid *grid) {
    tiles->across = wf_tiles_in(grid->width);
    tiles->down = wf_tiles_in(grid->height);
    if (!tiles->slots) {
        tiles->slots = wf_calloc(wf_tile_count(grid), sizeof *tiles->slots);
    }
    return tiles->slots && wf_heap_init(&tiles->queue, wf_tile_count(grid));
}

bool wf_tiles_begin(wf_tiles *tiles, bool everywhere) {
    const wf_grid *grid = &tiles->tree.map->grid;
    if (!tiles->queue.places && !make_tables(tiles, grid)) {
        return false;
    }
    for (size_t slot = 1; slot < tiles->slot_count; slot++) {
        tiles->slots[tiles->reached[slot]] = 0;
    }
    wf_heap_clear(&tiles->queue);
    tiles->slot_count = 0;
    tiles->guide = NULL;
    choose_kernel(tiles, !grid->steps.whole || tiles->odd_sources);
    /* Making room for the whole grid at once is faster than growing to it. */
    if (!reserve(tiles, 1 + (everywhere ? wf_tile_count(grid) : WF_COMPASS))) {
        return false;
    }
    tiles->kernel->clear(tiles->cells);
    tiles->slot_count = 1;
    return true;
}

/* Converts in place, from the last slot down, where each doubles onto slots already done. */
static bool widen(wf_tiles *tiles) {
    if (!reserve_cells(tiles, tiles->slot_count + WF_COMPASS, true)) {
        return false;
    }
    for (size_t slot = tiles->slot_count; slot-- > 0;) {
        double cells[WF_TILE_CELLS];
        tiles->kernel->read(tiles->cells + slot * wf_tile_bytes(false), cells);
        memcpy(tiles->cells + slot * wf_tile_bytes(true), cells, sizeof cells);
    }
    choose_kernel(tiles, true);
    return true;
}

WF_INLINE uint32_t claim(wf_tiles *tiles, uint32_t tile) {
    if (!tiles->slots[tile]) {
        uint32_t slot = tiles->slots[tile] = (uint32_t)tiles->slot_count++;
        tiles->reached[slot] = tile;
        tiles->stirred[slot] = false;
        tiles->kernel->clear(wf_tiles_cells(tiles, slot));
    }
    return tiles->slots[tile];
}

WF_INLINE double estimate(const wf_tiles *tiles, wf_cell at) {
    const wf_target *target = &tiles->tree.target;
    return target->is_set ? wf_grid_estimate(&tiles->tree.map->grid, wf_box_of(at), target->box)
                          : 0;
}

/* Of equal keys the tile nearest the target goes first, which crosses open ground in a line. */
static void wake(wf_tiles *tiles, uint32_t tile, wf_cell corner, double key) {
    if (key < wf_heap_key(&tiles->queue, tile)) {
        double to_go = estimate(tiles, wf_cell_plus(corner, (wf_cell){WF_TILE / 2, WF_TILE / 2}));
        wf_heap_set(&tiles->queue, (wf_heap_entry){key, tile, (float)to_go});
    }
}

WF_INLINE void put(wf_tiles *tiles, uint32_t slot, wf_cell at, double g) {
    void *cells = wf_tiles_cells(tiles, slot);
    if (tiles->wide) {
        ((double *)cells)[wf_place_in_tile(at)] = g;
    } else {
        ((uint32_t *)cells)[wf_place_in_tile(at)] = (uint32_t)wf_min(g, WF_NARROW_INFINITY);
    }
}

/* Gives a cell a finite g, and has its tile visited. */
WF_INLINE bool lower(wf_tiles *tiles, uint32_t tile, wf_cell at, double g) {
    if (!tiles->wide && g >= WF_NARROW_INFINITY && !widen(tiles)) {
        return false;
    }
    double key = wf_heap_key(&tiles->queue, tile);
    if ((key == INFINITY || !tiles->slots[tile]) && !reserve(tiles, 1)) {
        return false;
    }
    uint32_t slot = claim(tiles, tile);
    put(tiles, slot, at, g);
    tiles->stirred[slot] = true;
    double promise = g + estimate(tiles, at);
    if (promise < key) {
        wake(tiles, tile, (wf_cell){at.x & -WF_TILE, at.y & -WF_TILE}, promise);
    }
    return true;
}

bool wf_tiles_set(wf_tiles *tiles, wf_cell at, double g) {
    uint32_t tile = wf_tile_of(&tiles->tree.map->grid, at);
    if (g < INFINITY) {
        return lower(tiles, tile, at, g);
    }
    put(tiles, tiles->slots[tile], at, g); /* slot 0 is all infinity as it is */
    return true;
}

static bool relax(wf_tiles *tiles, uint32_t tile, wf_visit *visit) {
    wf_cell here = {visit->corner.x / WF_TILE, visit->corner.y / WF_TILE};
#pragma GCC unroll 8
    for (int move = 0; move < WF_COMPASS; move++) {
        wf_cell next = wf_cell_after(here, move, 1);
        bool inside = next.x >= 0 && next.y >= 0 && next.x < tiles->across && next.y < tiles->down;
        visit->around[move] =
            wf_tiles_cells(tiles, inside ? tiles->slots[next.y * tiles->across + next.x] : 0);
    }
    visit->cells = wf_tiles_cells(tiles, tiles->slots[tile]);
    return tiles->kernel->relax(visit);
}

/* A tile's rows lie far apart in a large grid, where the processor does not foresee them. */
WF_INLINE void prefetch(const wf_tiles *tiles, uint32_t tile) {
    const wf_grid *grid = &tiles->tree.map->grid;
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

/* The first link from `first` on that may lower its cell. In 32-bit lanes no step has overflowed,
 * or the search would have been widened, so infinity needs no special case. */
WF_INLINE const wf_link *next_lowering(const wf_tiles *tiles, uint32_t tile, wf_links links,
                                       bool wide) {
    const bool reverse = tiles->tree.reverse;
    const wf_link *link = links.first;
    for (; link < links.end; link++) {
        double from = wf_tiles_lane(tiles, tile, link->from_place, wide);
        if (from + link->weights[reverse] <
            wf_tiles_lane(tiles, link->to_tile, link->to_place, wide)) {
            break;
        }
    }
    return link;
}

static bool follow_links(wf_tiles *tiles, uint32_t tile) {
    for (wf_links links = wf_links_of_tile(&tiles->tree.map->grid, tile);; links.first++) {
        links.first = tiles->wide ? next_lowering(tiles, tile, links, true)
                                  : next_lowering(tiles, tile, links, false);
        if (links.first == links.end) {
            return true;
        }
        const wf_link *link = links.first;
        double offered = wf_after_step(wf_tiles_lane(tiles, tile, link->from_place, tiles->wide),
                                       link->weights[tiles->tree.reverse]);
        if (offered < wf_tiles_lane(tiles, link->to_tile, link->to_place, tiles->wide) &&
            !lower(tiles, link->to_tile, link->to, offered)) {
            return false;
        }
    }
}

static double least_key(const wf_tiles *tiles) {
    return wf_heap_first(&tiles->queue).key;
}

static void read_guide(const wf_tiles *earlier, uint32_t tile, wf_tile_guide *guide) {
    earlier->kernel->read(wf_tiles_cells(earlier, earlier->slots[tile]), guide->cells);
    guide->target = earlier->tree.target.box;
    guide->reach = least_key(earlier);
}

/* A front of fewer tiles stays in the cache, and then prefetching only costs. */
enum { LONG_FRONT = 256 };

static bool visit_tile(wf_tiles *tiles, uint32_t tile, wf_work *work) {
    const wf_grid *grid = &tiles->tree.map->grid;
    if (!reserve(tiles, WF_COMPASS)) {
        return false;
    }
    wf_heap_remove(&tiles->queue, tile);
    if (tiles->queue.count >= LONG_FRONT && grid->store != WF_STORE_NONE) {
        prefetch(tiles, tiles->queue.entries[0].item);
    }
    uint32_t slot = claim(tiles, tile);
    wf_cell corner = wf_tile_corner(grid, tile);
    wf_visit visit = {.grid = grid,
                      .corner = corner,
                      .reverse = tiles->tree.reverse,
                      .stirred = tiles->stirred[slot],
                      .target = &tiles->tree.target};
    tiles->stirred[slot] = false;
    work->expanded += (uint64_t)wf_min_int(grid->width - corner.x, WF_TILE) *
                      (uint64_t)wf_min_int(grid->height - corner.y, WF_TILE);
    wf_tile_guide guide;
    if (tiles->guide) {
        read_guide(tiles->guide, tile, &guide);
        visit.guide = &guide;
    }
    while (!relax(tiles, tile, &visit)) {
        if (!widen(tiles)) {
            return false;
        }
        visit.stirred = true;
    }
    for (int move = 0; move < WF_COMPASS; move++) {
        if (visit.keys[move] < INFINITY) {
            wf_cell way = wf_moves[move].to;
            assert(wf_grid_holds(grid, wf_cell_after(corner, move, WF_TILE)));
            wake(tiles, tile + (uint32_t)(way.y * tiles->across + way.x),
                 wf_cell_after(corner, move, WF_TILE), visit.keys[move]);
        }
    }
    return !wf_grid_has_links(grid) || follow_links(tiles, tile);
}

wf_status wf_tiles_run(wf_tiles *tiles, wf_work *work,
                       void (*visited)(void *context, uint32_t tile), void *context) {
    while (least_key(tiles) < tiles->tree.bound) {
        if (wf_work_is_spent(work)) {
            return WF_OUT_OF_BUDGET;
        }
        uint32_t tile = wf_heap_first(&tiles->queue).item;
        if (!visit_tile(tiles, tile, work)) {
            return WF_NO_MEMORY;
        }
        visited(context, tile);
    }
    return WF_OK;
}
