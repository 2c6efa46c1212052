/* Planes of bits. */
#include "map/grid/bits.h"

#include "base/memory.h"

#include <stdlib.h>

static size_t words_for(int bits) {
    return ((size_t)bits + 63) / 64;
}

bool wf_bits_init(wf_bits *bits, int row_length, int row_count) {
    /* An odd stride keeps the words of a column out of each other's cache sets. */
    size_t stride = (words_for(row_length) + 3) | 1;
    bits->memory =
        wf_calloc(stride * (64 * words_for(row_count) + 2 * WF_BITS_MARGIN), sizeof *bits->memory);
    bits->words = bits->memory ? bits->memory + WF_BITS_MARGIN * stride + 1 : NULL;
    bits->stride = (ptrdiff_t)stride;
    return bits->memory;
}

/* Swaps ever smaller off-diagonal blocks. */
static void transpose_block(uint64_t block[64]) {
    uint64_t low_halves = UINT32_MAX;
#pragma GCC unroll 6
    for (int size = 32; size > 0; size /= 2) {
        for (int first = 0; first < 64; first += 2 * size) {
            for (int i = first; i < first + size; i++) {
                uint64_t swapped = ((block[i] >> size) ^ block[i + size]) & low_halves;
                block[i] ^= swapped << size;
                block[i + size] ^= swapped;
            }
        }
        low_halves ^= low_halves << (size / 2);
    }
}

void wf_bits_transpose(const wf_bits *rows, int width, int height, wf_bits *columns) {
    for (int y = 0; y < height; y += 64) {
        for (int x = 0; x < width; x += 64) {
            uint64_t block[64];
            for (int i = 0; i < 64; i++) {
                block[i] = wf_bits_row(rows, y + i)[x / 64];
            }
            transpose_block(block);
            for (int i = 0; i < 64; i++) {
                wf_bits_row(columns, x + i)[y / 64] = block[i];
            }
        }
    }
}

/* Adds the blocks of 2x2 bits whose top left bits are those of `mask` in `upper`. */
static void add_blocks(wf_outline *outline, uint64_t upper, uint64_t lower, uint64_t mask) {
    uint64_t across = (upper ^ upper >> 1) & mask;
    uint64_t down = (upper ^ lower) & mask;
    uint64_t one_zero =
        (across & lower & lower >> 1) | ((lower ^ lower >> 1) & upper & upper >> 1 & mask);
    if (across | down | one_zero) {
        outline->edges += __builtin_popcountll(across) + __builtin_popcountll(down);
        outline->corners += __builtin_popcountll(one_zero);
    }
}

wf_outline wf_bits_outline(const wf_bits *bits, int width, int height) {
    const int stride = WF_BITS_READ - 1;
    wf_outline outline = {0};
    for (int y = -1; y < height; y++) {
        for (int x = -1; x < width; x += stride) {
            add_blocks(&outline, wf_bits_from(bits, x, y), wf_bits_from(bits, x, y + 1),
                       ((uint64_t)1 << stride) - 1);
        }
    }
    return outline;
}

void wf_bits_flip(wf_bits *bits, int x, int y, wf_outline *outline) {
    uint64_t above = wf_bits_from(bits, x - 1, y - 1);
    uint64_t level = wf_bits_from(bits, x - 1, y);
    uint64_t below = wf_bits_from(bits, x - 1, y + 1);
    /* Its eight neighbours clockwise from above, and the first again. */
    const uint64_t ring[9] = {above >> 1, above >> 2, level >> 2, below >> 2, below >> 1,
                              below,      level,      above,      above >> 1};
    /* What setting the bit does. Each block of 2x2 that is left with one zero has a corner. */
    int64_t edges = 4;
    int64_t corners = 0;
#pragma GCC unroll 4
    for (int side = 0; side < 8; side += 2) {
        uint64_t ones = (ring[side] & 1) + (ring[side + 1] & 1) + (ring[side + 2] & 1);
        edges -= 2 * (int64_t)(ring[side] & 1);
        corners += (ones == 2) - (ones == 3);
    }
    bool was_set = level & 2;
    outline->edges += was_set ? -edges : edges;
    outline->corners += was_set ? -corners : corners;
    wf_bits_put(bits, x, y, !was_set);
}
