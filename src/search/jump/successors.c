/* Remembering stops and their fans. */
#include "search/jump/successors.h"

#include "base/memory.h"

enum {
    BLOCK = 16,                /* the side of the blocks in which edits are noted */
    MOST_REMEMBERED = 1 << 23, /* jumps; past this, remembering starts over */
};

void wf_fans_release(wf_fans *fans) {
    wf_free(fans->edited);
    wf_free(fans->keys);
    wf_free(fans->fans);
    wf_free(fans->labels);
    wf_free(fans->table);
    wf_free(fans->jumps);
    memset(fans, 0, sizeof *fans);
}

/* ---- Stops ---- */

static uint32_t key_of(const wf_fans *fans, int x, int y, bool slanted) {
    return 2 * wf_node_of(&fans->map->grid, x, y) + slanted;
}

WF_INLINE wf_stop_entry *find_entry(const wf_fans *fans, uint32_t key) {
    uint32_t mask = ((uint32_t)1 << fans->table_bits) - 1;
    uint32_t at = (key * 0x9E3779B1U) >> (32 - fans->table_bits);
    while (fans->table[at].stop && fans->table[at].key != key) {
        at = (at + 1) & mask;
    }
    return &fans->table[at];
}

static bool grow_table(wf_fans *fans, size_t stops) {
    int bits = wf_max_int(ilogb((double)stops) + 2, 9);
    wf_stop_entry *table = wf_allocate_zeroed((size_t)1 << bits, sizeof *table);
    if (!table) {
        return false;
    }
    wf_free(fans->table);
    fans->table = table;
    fans->table_bits = bits;
    for (uint32_t stop = 1; stop < fans->stop_count; stop++) {
        uint32_t key = fans->keys[stop];
        *find_entry(fans, key) = (wf_stop_entry){key, stop};
    }
    return true;
}

static bool reserve_stops(wf_fans *fans, size_t more) {
    size_t stops = fans->stop_count + more;
    size_t key_capacity = fans->stop_capacity;
    return stops < UINT32_MAX / WF_FANS_A_STOP &&
           wf_reserve(fans->fans, fans->fan_capacity, WF_FANS_A_STOP * stops) &&
           wf_reserve(fans->keys, key_capacity, stops) &&
           wf_reserve(fans->labels, fans->stop_capacity, stops) &&
           (2 * stops <= (size_t)1 << fans->table_bits || grow_table(fans, stops));
}

/* Turns the move that a scan left in a jump into the fan that it arrives at. */
WF_INLINE void name_fan(wf_fans *fans, wf_jump *jump) {
    uint32_t key = key_of(fans, jump->x, jump->y, jump->fan >= WF_STRAIGHTS);
    wf_stop_entry *entry = find_entry(fans, key);
    if (!entry->stop) {
        uint32_t stop = (uint32_t)fans->stop_count++;
        *entry = (wf_stop_entry){key, stop};
        fans->keys[stop] = key;
        fans->labels[stop] = UINT64_MAX;
        memset(&fans->fans[(size_t)WF_FANS_A_STOP * stop], 0, WF_FANS_A_STOP * sizeof(wf_fan));
    }
    jump->fan = WF_FANS_A_STOP * entry->stop + jump->fan % WF_FANS_A_STOP;
}

/* ---- Fans ---- */

/* A bit for each move that a route may make after arriving with `move`. */
static unsigned onward_moves(const wf_grid *grid, wf_cell at, int move) {
    if (move >= WF_STRAIGHTS) {
        return 1U << move | 1U << (move - WF_STRAIGHTS) | 1U << (move + 1) % WF_STRAIGHTS;
    }
    unsigned moves = 1U << move;
    for (int turn = 1; turn < WF_STRAIGHTS; turn += 2) {
        int side = (move + turn) % WF_STRAIGHTS;
        int diagonal = WF_STRAIGHTS + (turn == 1 ? move : side);
        bool wall_ended = !wf_grid_is_open(grid, at.x + wf_move_x[side] - wf_move_x[move],
                                           at.y + wf_move_y[side] - wf_move_y[move]);
        moves |= wall_ended ? 1U << side | 1U << diagonal : 0;
    }
    return moves;
}

static bool scan_fan(wf_fans *fans, uint32_t index, wf_cell at, unsigned moves) {
    if (!wf_reserve(fans->jumps, fans->jump_capacity, fans->jump_count + WF_MOST_JUMPS)) {
        return false;
    }
    const wf_grid *grid = &fans->map->grid;
    wf_jump *jumps = fans->jumps + fans->jump_count;
    wf_box box;
    size_t count = WF_KERNEL(wf_scans, grid->options.cpu)->scan_fan(grid, at, moves, jumps, &box);
    if (!reserve_stops(fans, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        name_fan(fans, &jumps[i]);
    }
    fans->fans[index] = (wf_fan){.first = (uint32_t)fans->jump_count,
                                 .count = (uint16_t)count,
                                 .round = fans->round,
                                 .x0 = (uint16_t)box.x0,
                                 .y0 = (uint16_t)box.y0,
                                 .x1 = (uint16_t)box.x1,
                                 .y1 = (uint16_t)box.y1};
    fans->jump_count += count;
    return true;
}

/* ---- Edits ---- */

static int blocks_in(int cells) {
    return (cells + BLOCK - 1) / BLOCK;
}

static bool was_edited(const wf_fans *fans, const wf_fan *fan) {
    ptrdiff_t stride = blocks_in(fans->map->grid.width);
    for (int y = fan->y0 / BLOCK; y <= fan->y1 / BLOCK; y++) {
        for (int x = fan->x0 / BLOCK; x <= fan->x1 / BLOCK; x++) {
            if (fans->edited[y * stride + x] > fan->round) {
                return true;
            }
        }
    }
    return false;
}

bool wf_fans_refresh(wf_fans *fans, uint32_t fan) {
    if (fans->fans[fan].round && !was_edited(fans, &fans->fans[fan])) {
        fans->fans[fan].round = fans->round;
        return true;
    }
    fans->dead_jumps += fans->fans[fan].count;
    uint32_t key = fans->keys[fan / WF_FANS_A_STOP];
    wf_cell at = wf_cell_of(&fans->map->grid, key / 2);
    int move = (int)(fan % WF_FANS_A_STOP) + (key % 2 ? WF_STRAIGHTS : 0);
    return scan_fan(fans, fan, at, onward_moves(&fans->map->grid, at, move));
}

/* A scan looks at the cells next to those that it crosses, so edits count one cell further out. */
static void note_edits(wf_fans *fans) {
    const wf_map *map = fans->map;
    ptrdiff_t stride = blocks_in(map->grid.width);
    if (fans->version != map->journal.version) {
        fans->round++;
    }
    for (; fans->version < map->journal.version; fans->version++) {
        wf_box edit = wf_journal_at(&map->journal, fans->version)->box;
        wf_box box = wf_grid_around(&map->grid, edit, 1, 1);
        for (int y = box.y0 / BLOCK; y <= box.y1 / BLOCK; y++) {
            for (int x = box.x0 / BLOCK; x <= box.x1 / BLOCK; x++) {
                fans->edited[y * stride + x] = fans->round;
            }
        }
    }
}

static bool start_over(wf_fans *fans, const wf_map *map) {
    wf_fans_release(fans);
    size_t blocks = (size_t)blocks_in(map->grid.width) * (size_t)blocks_in(map->grid.height);
    *fans = (wf_fans){.version = map->journal.version,
                      .round = 1,
                      .edited = wf_calloc(blocks, sizeof *fans->edited),
                      .stop_count = 1,
                      .jump_count = WF_MOST_JUMPS};
    fans->map = fans->edited ? map : NULL;
    return fans->edited;
}

bool wf_fans_begin(wf_fans *fans, const wf_map *map, wf_cell start) {
    bool worn = !fans->map || !wf_journal_covers(&map->journal, fans->version) ||
                fans->round == UINT16_MAX || fans->jump_count > MOST_REMEMBERED ||
                fans->dead_jumps > fans->jump_count / 2 + MOST_REMEMBERED / 256;
    if (worn && !start_over(fans, map)) {
        return false;
    }
    note_edits(fans);
    /* The start's jumps are not worth keeping, and have their own place at the front. */
    size_t remembered = fans->jump_count;
    fans->jump_count = 0;
    bool done = scan_fan(fans, 0, start, ~0U);
    fans->jump_count = remembered;
    return done;
}
