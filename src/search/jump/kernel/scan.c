/* Scanning bits for the successors of a jump point. The grid has 8 moves and cuts no corner. */
#include "search/jump/scan.h"

/* A copy of what scans need, which can stay in registers. */
typedef struct scanner {
    wf_bits rows;
    wf_bits columns;
    uint32_t straight;
    uint32_t diagonal;
    wf_jump *end;
} scanner;

/* The steps along a line to its next jump point: the first cell beside which a wall has just ended.
 * If a wall comes first, minus the steps that are open. */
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

WF_INLINE void add_jump(scanner *scan, int x, int y, int move, uint32_t weight) {
    *scan->end++ = (wf_jump){(uint32_t)move, weight, (uint16_t)x, (uint16_t)y};
}

/* Gives the steps that are open, up to any jump point. */
WF_INLINE int scan_straight(scanner *scan, wf_cell from, int move, uint32_t weight) {
    int dx = wf_moves[move].to.x;
    int dy = wf_moves[move].to.y;
    int found = dx ? scan_line(&scan->rows, from.x, from.y, dx > 0)
                   : scan_line(&scan->columns, from.y, from.x, dy > 0);
    if (found <= 0) {
        return -found;
    }
    add_jump(scan, from.x + dx * found, from.y + dy * found, move,
             weight + (uint32_t)found * scan->straight);
    return found;
}

WF_INLINE void scan_diagonal(scanner *scan, wf_cell at, int move, int reach[WF_STRAIGHTS]) {
    const int sides[2] = {move - WF_STRAIGHTS, (move + 1) % WF_STRAIGHTS};
    int dx = wf_moves[move].to.x;
    int dy = wf_moves[move].to.y;
    int open[2] = {1, 1};
    for (int steps = 1; open[0] && open[1] && wf_bits_get(&scan->rows, at.x + dx, at.y + dy);
         steps++) {
        at = (wf_cell){at.x + dx, at.y + dy};
        uint32_t weight = (uint32_t)steps * scan->diagonal;
        if (at.x % WF_DIAGONAL_SPACING == 0) {
            add_jump(scan, at.x, at.y, move, weight);
            open[0] = open[1] = 0;
        } else {
            open[0] = scan_straight(scan, at, sides[0], weight);
            open[1] = scan_straight(scan, at, sides[1], weight);
        }
        reach[sides[0]] = wf_max_int(reach[sides[0]], steps + open[0]);
        reach[sides[1]] = wf_max_int(reach[sides[1]], steps + open[1]);
    }
}

static size_t scan_successors(const wf_grid *grid, wf_cell at, unsigned moves, wf_jump *jumps,
                              wf_box *box) {
    scanner scan = {grid->open, grid->columns, grid->steps.straight, grid->steps.diagonal, jumps};
    int reach[WF_STRAIGHTS] = {0};
    moves &= wf_compass_moves(grid, at);
#pragma GCC unroll 8
    for (int move = 0; move < WF_COMPASS; move++) {
        if (moves >> move & 1 && move < WF_STRAIGHTS) {
            reach[move] = scan_straight(&scan, at, move, 0);
        } else if (moves >> move & 1) {
            scan_diagonal(&scan, at, move, reach);
        }
    }
    *box = (wf_box){at.x - reach[WF_WEST], at.y - reach[WF_NORTH], at.x + reach[WF_EAST],
                    at.y + reach[WF_SOUTH]};
    return (size_t)(scan.end - jumps);
}

const wf_scan_kernel WF_AT_LEVEL(wf_scans) = {scan_successors};
