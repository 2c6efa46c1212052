/* Remembering jump points and their successors. */
#include "search/jump/successors.h"

#include "base/memory.h"

enum {
    BLOCK = 16,                /* the side of the blocks in which edits are noted */
    MOST_REMEMBERED = 1 << 23, /* jumps; past this, remembering starts over */
    FEW_DEAD_JUMPS = 1 << 15,  /* and also once more than half are dead, and these besides */
    LEAST_TABLE_BITS = 9,
};

void wf_jump_cache_release(wf_jump_cache *cache) {
    wf_free(cache->edited);
    wf_free(cache->keys);
    wf_free(cache->lists);
    wf_free(cache->labels);
    wf_free(cache->table);
    wf_free(cache->jumps);
    memset(cache, 0, sizeof *cache);
}

/* ---- Jump points ---- */

static uint32_t key_of(const wf_jump_cache *cache, int x, int y, bool slanted) {
    return 2 * wf_node_of(&cache->map->grid, (wf_cell){x, y}) + slanted;
}

WF_INLINE wf_point_entry *find_entry(const wf_jump_cache *cache, uint32_t key) {
    uint32_t mask = ((uint32_t)1 << cache->table_bits) - 1;
    uint32_t at = (key * 0x9E3779B1U) >> (32 - cache->table_bits);
    while (cache->table[at].point && cache->table[at].key != key) {
        at = (at + 1) & mask;
    }
    return &cache->table[at];
}

static bool grow_table(wf_jump_cache *cache, size_t points) {
    int bits = wf_max_int(ilogb((double)points) + 2, LEAST_TABLE_BITS);
    wf_point_entry *table = wf_allocate_zeroed((size_t)1 << bits, sizeof *table);
    if (!table) {
        return false;
    }
    wf_free(cache->table);
    cache->table = table;
    cache->table_bits = bits;
    for (uint32_t point = 1; point < cache->point_count; point++) {
        uint32_t key = cache->keys[point];
        *find_entry(cache, key) = (wf_point_entry){key, point};
    }
    return true;
}

static bool reserve_points(wf_jump_cache *cache, size_t more) {
    size_t points = cache->point_count + more;
    size_t key_capacity = cache->point_capacity;
    return points < UINT32_MAX / WF_HEADINGS &&
           wf_reserve(cache->lists, cache->list_capacity, WF_HEADINGS * points) &&
           wf_reserve(cache->keys, key_capacity, points) &&
           wf_reserve(cache->labels, cache->point_capacity, points) &&
           (2 * points <= (size_t)1 << cache->table_bits || grow_table(cache, points));
}

/* Turns the move that a scan left in a jump into the list that it arrives at. */
WF_INLINE void name_list(wf_jump_cache *cache, wf_jump *jump) {
    uint32_t key = key_of(cache, jump->x, jump->y, jump->list >= WF_STRAIGHTS);
    wf_point_entry *entry = find_entry(cache, key);
    if (!entry->point) {
        uint32_t point = (uint32_t)cache->point_count++;
        *entry = (wf_point_entry){key, point};
        cache->keys[point] = key;
        cache->labels[point] = UINT64_MAX;
        memset(&cache->lists[(size_t)WF_HEADINGS * point], 0, WF_HEADINGS * sizeof(wf_successors));
    }
    jump->list = WF_HEADINGS * entry->point + jump->list % WF_HEADINGS;
}

/* ---- Lists ---- */

/* A bit for each move that a route may make after arriving with `move`. */
static unsigned onward_moves(const wf_grid *grid, wf_cell at, int move) {
    if (move >= WF_STRAIGHTS) {
        return 1U << move | 1U << (move - WF_STRAIGHTS) | 1U << (move + 1) % WF_STRAIGHTS;
    }
    unsigned moves = 1U << move;
    for (int turn = 1; turn < WF_STRAIGHTS; turn += 2) {
        int side = (move + turn) % WF_STRAIGHTS;
        int diagonal = WF_STRAIGHTS + (turn == 1 ? move : side);
        wf_cell beside = wf_cell_after(at, side, 1);
        bool wall_ended = !wf_grid_is_open(grid, wf_cell_after(beside, move, -1));
        moves |= wall_ended ? 1U << side | 1U << diagonal : 0;
    }
    return moves;
}

static bool scan_successors(wf_jump_cache *cache, uint32_t index, wf_cell at, unsigned moves) {
    if (!wf_reserve(cache->jumps, cache->jump_capacity, cache->jump_count + WF_MOST_JUMPS)) {
        return false;
    }
    const wf_grid *grid = &cache->map->grid;
    wf_jump *jumps = cache->jumps + cache->jump_count;
    wf_box box;
    size_t count =
        WF_KERNEL(wf_scans, grid->options.cpu)->scan_successors(grid, at, moves, jumps, &box);
    if (!reserve_points(cache, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        name_list(cache, &jumps[i]);
    }
    cache->lists[index] = (wf_successors){.first = (uint32_t)cache->jump_count,
                                          .count = (uint16_t)count,
                                          .stamp = cache->stamp,
                                          .x0 = (uint16_t)box.x0,
                                          .y0 = (uint16_t)box.y0,
                                          .x1 = (uint16_t)box.x1,
                                          .y1 = (uint16_t)box.y1};
    cache->jump_count += count;
    return true;
}

/* ---- Edits ---- */

static int blocks_in(int cells) {
    return (cells + BLOCK - 1) / BLOCK;
}

static bool was_edited(const wf_jump_cache *cache, const wf_successors *list) {
    ptrdiff_t stride = blocks_in(cache->map->grid.width);
    for (int y = list->y0 / BLOCK; y <= list->y1 / BLOCK; y++) {
        for (int x = list->x0 / BLOCK; x <= list->x1 / BLOCK; x++) {
            if (cache->edited[y * stride + x] > list->stamp) {
                return true;
            }
        }
    }
    return false;
}

bool wf_jump_cache_refresh(wf_jump_cache *cache, uint32_t list) {
    if (cache->lists[list].stamp && !was_edited(cache, &cache->lists[list])) {
        cache->lists[list].stamp = cache->stamp;
        return true;
    }
    cache->dead_jumps += cache->lists[list].count;
    uint32_t key = cache->keys[list / WF_HEADINGS];
    wf_cell at = wf_cell_of(&cache->map->grid, key / 2);
    int move = (int)(list % WF_HEADINGS) + (key % 2 ? WF_STRAIGHTS : 0);
    return scan_successors(cache, list, at, onward_moves(&cache->map->grid, at, move));
}

/* A scan looks at the cells next to those that it crosses, so edits count one cell further out. */
static void note_edits(wf_jump_cache *cache) {
    const wf_map *map = cache->map;
    ptrdiff_t stride = blocks_in(map->grid.width);
    if (cache->version != map->journal.version) {
        cache->stamp++;
    }
    for (; cache->version < map->journal.version; cache->version++) {
        wf_box edit = wf_journal_at(&map->journal, cache->version)->box;
        wf_box box = wf_grid_around(&map->grid, edit, 1, 1);
        for (int y = box.y0 / BLOCK; y <= box.y1 / BLOCK; y++) {
            for (int x = box.x0 / BLOCK; x <= box.x1 / BLOCK; x++) {
                cache->edited[y * stride + x] = cache->stamp;
            }
        }
    }
}

static bool start_over(wf_jump_cache *cache, const wf_map *map) {
    wf_jump_cache_release(cache);
    size_t blocks = (size_t)blocks_in(map->grid.width) * (size_t)blocks_in(map->grid.height);
    *cache = (wf_jump_cache){.version = map->journal.version,
                             .stamp = 1,
                             .edited = wf_calloc(blocks, sizeof *cache->edited),
                             .point_count = 1,
                             .jump_count = WF_MOST_JUMPS};
    cache->map = cache->edited ? map : NULL;
    return cache->edited;
}

bool wf_jump_cache_begin(wf_jump_cache *cache, const wf_map *map, wf_cell start) {
    bool worn = !cache->map || !wf_journal_covers(&map->journal, cache->version) ||
                cache->stamp == UINT16_MAX || cache->jump_count > MOST_REMEMBERED ||
                cache->dead_jumps > cache->jump_count / 2 + FEW_DEAD_JUMPS;
    if (worn && !start_over(cache, map)) {
        return false;
    }
    note_edits(cache);
    /* The start's jumps are not worth keeping, and have their own place at the front. */
    size_t remembered = cache->jump_count;
    cache->jump_count = 0;
    bool done = scan_successors(cache, 0, start, ~0U);
    cache->jump_count = remembered;
    return done;
}
