/* Scanning for jump points, and remembering what was found. */
#include "search/fans.h"

#include "base/memory.h"

enum {
    BLOCK = 16,                /* the side of the blocks in which edits are noted */
    MOST_REMEMBERED = 1 << 23, /* jumps; past this, remembering starts over */
};

void wf_fans_release(wf_fans *fans) {
    free(fans->edited);
    free(fans->keys);
    free(fans->fans);
    free(fans->labels);
    free(fans->table);
    free(fans->jumps);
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

static bool grow_table(wf_fans *fans) {
    int bits = wf_max_int(fans->table_bits + 1, 11);
    wf_stop_entry *table = wf_allocate_zeroed((size_t)1 << bits, sizeof *table);
    if (!table) {
        return false;
    }
    free(fans->table);
    fans->table = table;
    fans->table_bits = bits;
    for (uint32_t stop = 1; stop < fans->stop_count; stop++) {
        uint32_t key = fans->keys[stop];
        *find_entry(fans, key) = (wf_stop_entry){key, stop};
    }
    return true;
}

/* Makes room for all that one fan can add. */
static bool reserve(wf_fans *fans) {
    size_t stops = fans->stop_count + WF_MOST_JUMPS;
    size_t fan_capacity = WF_FANS_A_STOP * fans->stop_capacity;
    size_t key_capacity = fans->stop_capacity;
    return stops < UINT32_MAX / WF_FANS_A_STOP &&
           wf_reserve(fans->jumps, fans->jump_capacity, fans->jump_count + WF_MOST_JUMPS) &&
           wf_reserve(fans->fans, fan_capacity, WF_FANS_A_STOP * stops) &&
           wf_reserve(fans->keys, key_capacity, stops) &&
           wf_reserve(fans->labels, fans->stop_capacity, stops) &&
           (2 * stops <= (size_t)1 << fans->table_bits || grow_table(fans));
}

static void add_jump(wf_fans *fans, int x, int y, int move, uint32_t weight) {
    bool slanted = move >= WF_STRAIGHTS;
    uint32_t key = key_of(fans, x, y, slanted);
    wf_stop_entry *entry = find_entry(fans, key);
    if (!entry->stop) {
        uint32_t stop = (uint32_t)fans->stop_count++;
        *entry = (wf_stop_entry){key, stop};
        fans->keys[stop] = key;
        fans->labels[stop] = UINT64_MAX;
        memset(&fans->fans[(size_t)WF_FANS_A_STOP * stop], 0, WF_FANS_A_STOP * sizeof(wf_fan));
    }
    uint32_t fan = WF_FANS_A_STOP * entry->stop + (uint32_t)move % WF_FANS_A_STOP;
    fans->jumps[fans->jump_count++] = (wf_jump){fan, weight, (uint16_t)x, (uint16_t)y};
}

/* ---- Scans ---- */

/* The steps along a line to its next stop: the first cell beside which a wall has just ended. If a
 * wall comes first, minus the steps that are open. */
WF_INLINE int scan_line(const wf_bits *bits, int from, int line, bool forward) {
    /* Words are read from whole bytes, and overlap by one so that every cell has one before it. */
    const ptrdiff_t stride = bits->stride * (ptrdiff_t)sizeof *bits->words;
    const char *bytes = (const char *)wf_bits_row(bits, line) + (from >> 3) - (forward ? 0 : 7);
    uint64_t ahead = forward ? ~(uint64_t)1 << (from & 7) : UINT64_MAX >> (8 - (from & 7));
    for (int passed = forward ? -(from & 7) : (from & 7) - 7; passed < WF_LONGEST_SCAN;
         passed += 56, bytes += forward ? 7 : -7) {
        uint64_t rows[3];
        for (int i = 0; i < 3; i++) {
            memcpy(&rows[i], bytes + (i - 1) * stride, sizeof rows[i]);
        }
        uint64_t ends = ~rows[1];
        for (int i = 0; i < 3; i += 2) {
            ends |= rows[i] & ~(forward ? rows[i] << 1 : rows[i] >> 1);
        }
        if (ends & ahead) {
            int bit = forward ? __builtin_ctzll(ends & ahead) : 63 - __builtin_clzll(ends & ahead);
            int steps = passed + (forward ? bit : 63 - bit);
            return rows[1] >> bit & 1 ? steps : 1 - steps;
        }
        ahead = forward ? UINT64_MAX << 8 : UINT64_MAX >> 8;
    }
    return WF_LONGEST_SCAN;
}

/* Gives the steps that are open, up to any stop. */
WF_INLINE int scan_straight(wf_fans *fans, const wf_grid *grid, wf_cell from, int move,
                            uint32_t weight) {
    int dx = wf_move_x[move];
    int dy = wf_move_y[move];
    int found = dx ? scan_line(&grid->open, from.x, from.y, dx > 0)
                   : scan_line(&grid->columns, from.y, from.x, dy > 0);
    if (found <= 0) {
        return -found;
    }
    add_jump(fans, from.x + dx * found, from.y + dy * found, move,
             weight + (uint32_t)found * grid->straight);
    return found;
}

/* Raises `reach` to how far the scans got in each straight direction. */
WF_INLINE void scan_diagonal(wf_fans *fans, const wf_grid *grid, wf_cell at, int move,
                             int reach[WF_STRAIGHTS]) {
    const int sides[2] = {move - WF_STRAIGHTS, (move + 1) % WF_STRAIGHTS};
    int dx = wf_move_x[move];
    int dy = wf_move_y[move];
    int open[2] = {1, 1};
    for (int steps = 1; open[0] && open[1] && wf_grid_is_open(grid, at.x + dx, at.y + dy);
         steps++) {
        at = (wf_cell){at.x + dx, at.y + dy};
        uint32_t weight = (uint32_t)steps * grid->diagonal;
        if (at.x % WF_DIAGONAL_SPACING == 0) {
            add_jump(fans, at.x, at.y, move, weight);
            open[0] = open[1] = 0;
        } else {
            open[0] = scan_straight(fans, grid, at, sides[0], weight);
            open[1] = scan_straight(fans, grid, at, sides[1], weight);
        }
        reach[sides[0]] = wf_max_int(reach[sides[0]], steps + open[0]);
        reach[sides[1]] = wf_max_int(reach[sides[1]], steps + open[1]);
    }
}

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

static void scan_fan(wf_fans *fans, uint32_t index, wf_cell at, unsigned moves) {
    size_t first = fans->jump_count;
    const wf_grid *grid = &fans->map->grid;
    int reach[WF_STRAIGHTS] = {0};
    moves &= wf_grid_moves(grid, at.x, at.y);
#pragma GCC unroll 8
    for (int move = 0; move < WF_MOVES; move++) {
        if (moves >> move & 1 && move < WF_STRAIGHTS) {
            reach[move] = scan_straight(fans, grid, at, move, 0);
        } else if (moves >> move & 1) {
            scan_diagonal(fans, grid, at, move, reach);
        }
    }
    fans->fans[index] = (wf_fan){.first = (uint32_t)first,
                                 .count = (uint16_t)(fans->jump_count - first),
                                 .round = fans->round,
                                 .x0 = (uint16_t)(at.x - reach[WF_WEST]),
                                 .y0 = (uint16_t)(at.y - reach[WF_NORTH]),
                                 .x1 = (uint16_t)(at.x + reach[WF_EAST]),
                                 .y1 = (uint16_t)(at.y + reach[WF_SOUTH])};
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
    if (!reserve(fans)) {
        return false;
    }
    fans->dead_jumps += fans->fans[fan].count;
    uint32_t key = fans->keys[fan / WF_FANS_A_STOP];
    wf_cell at = wf_cell_of(&fans->map->grid, key / 2);
    int move = (int)(fan % WF_FANS_A_STOP) + (key % 2 ? WF_STRAIGHTS : 0);
    scan_fan(fans, fan, at, onward_moves(&fans->map->grid, at, move));
    return true;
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
                      .edited = calloc(blocks, sizeof *fans->edited),
                      .stop_count = 1,
                      .jump_count = WF_MOST_JUMPS};
    fans->map = fans->edited ? map : NULL;
    return fans->edited;
}

bool wf_fans_begin(wf_fans *fans, const wf_map *map, wf_cell start) {
    bool worn = !fans->map || !wf_journal_covers(&map->journal, fans->version) ||
                fans->round == UINT16_MAX || fans->jump_count > MOST_REMEMBERED ||
                fans->dead_jumps > fans->jump_count / 2 + MOST_REMEMBERED / 256;
    if ((worn && !start_over(fans, map)) || !reserve(fans)) {
        return false;
    }
    note_edits(fans);
    /* The start's jumps are not worth keeping, and have their own place at the front. */
    size_t remembered = fans->jump_count;
    fans->jump_count = 0;
    scan_fan(fans, 0, start, ~0U);
    fans->jump_count = remembered;
    return true;
}
